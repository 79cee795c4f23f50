"""A digest of all that a script printed, to guard a day whose answer is not plainly on one line.

It has the form `TEXT-MARK-MARK`. TEXT is for the output without its timings. Each MARK is for
something that looks like a timing and may be an answer, such as `4409s` in a run of one second.
"""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from judge.content import Content, digest_of
from judge.judging.answers.lines import durations_in, without_timings

_MARK_LENGTH = 8
_LARGEST = 16 << 20
# As in `Time taken: 2`. It could be a timing, or the answer to a puzzle about time.
_MAYBE_A_TIMING = re.compile(
    r"(?:time taken|elapsed|run ?time|duration|execution time)\D{0,200}+\b\d", re.I
)
# Only such a line can hold a timing. Testing this first makes a long output much quicker.
_HAS_TIME = re.compile(r"time|took|elapsed|duration|\d ?[nuµμm]?s|second|\d\.\d{9}|\d:\d\d", re.I)


def output_digest(output: Content, scratch: str, marks_above: float = math.inf) -> str | None:
    """Digest an output without its timings, and without paths in the run's own folder.

    Durations of more than `marks_above` seconds get marks. It is None for an output that is very
    long, or that has something without a unit which may be a timing.
    """
    data = output.head(_LARGEST + 1)
    if len(data) > _LARGEST:
        return None
    text = re.sub(rf"{re.escape(scratch)}\S*", "", data.decode(errors="surrogateescape"))
    rows = text.split("\n")
    timed = {row: without_timings(row) for row in rows if _HAS_TIME.search(row)}
    lines = [timed.get(row, row) for row in rows]
    if any(map(_MAYBE_A_TIMING.search, lines)):
        return None
    kept = "\n".join(filter(None, map(str.rstrip, lines)))
    marks = _marks((row for row in rows if timed.get(row, row) != row), marks_above)
    return "-".join([digest_of([kept.encode(errors="surrogateescape")]), *marks])


def steady_digest(first: str, second: str) -> str | None:
    """Keep what the digests of two runs share. It is None if more than their timings differ."""
    (text, *marks), others = first.split("-"), set(second.split("-"))
    return "-".join([text, *filter(others.__contains__, marks)]) if text in others else None


def still_holds(recorded: str, today: str | None) -> bool:
    return today is not None and steady_digest(recorded, today) == recorded


def rows_with_durations(output: str, above: float) -> list[str]:
    """Find the rows with something that is taken for a timing of more than so many seconds."""
    timed = filter(_HAS_TIME.search, output.split("\n"))
    return [row for row in timed if max(durations_in(row), default=0) > above]


def _marks(rows: Iterable[str], above: float) -> Iterator[str]:
    """Digest the long durations. Rows with the same words share a mark, so a log gives few."""
    columns = defaultdict(list)
    for row in rows:
        words = re.sub(r"[\W\d]+", "", re.sub(r"\d ?[nuµμm]?s\b", "", row))
        for position, seconds in enumerate(durations_in(row)):
            columns[words, position].append(seconds)
    for column, durations in columns.items():
        if max(durations) > above:
            yield digest_of([ascii((column, durations)).encode()])[:_MARK_LENGTH]
