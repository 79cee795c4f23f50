"""A digest of all that a script printed, to guard a day whose answer is not plainly on one line."""

from __future__ import annotations

import re

from judge.answers.lines import without_timings
from judge.content import Content, digest_of

_LARGEST = 16 << 20
# As in `Time taken: 2`. It could be a timing, or the answer to a puzzle about time.
_MAYBE_A_TIMING = re.compile(
    r"(?:time taken|elapsed|run ?time|duration|execution time)\D*\b\d", re.I
)
# Only such a line can hold a timing. Testing this first makes a long output much quicker.
_HAS_TIME = re.compile(r"time|took|elapsed|duration|\d ?[nuµμm]?s|second|\d\.\d{9}|\d:\d\d", re.I)


def output_digest(output: Content, scratch: str) -> str | None:
    """Digest an output without its timings, and without paths in the run's own folder.

    It is None for an output that is very long, or that has something which may be a timing.
    """
    data = output.head(_LARGEST + 1)
    if len(data) > _LARGEST:
        return None
    text = re.sub(rf"{re.escape(scratch)}\S*", "", data.decode(errors="surrogateescape"))
    lines = [without_timings(line) if _HAS_TIME.search(line) else line for line in text.split("\n")]
    if any(map(_MAYBE_A_TIMING.search, lines)):
        return None
    kept = "\n".join(filter(None, map(str.rstrip, lines)))
    return digest_of([kept.encode(errors="surrogateescape")])
