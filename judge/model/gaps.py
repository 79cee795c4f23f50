"""What a command left unchecked, and the exit status that follows. Every command shares these."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from enum import IntEnum, StrEnum

from msgspec import Struct, structs

_MOST_NAMES = 12


class GapKind(StrEnum):
    """The words that `--allow` and `allow:` take."""

    MISSING_INPUT = "missing-input"
    MISSING_LANGUAGE = "missing-language"
    MISSING_SOLUTION = "missing-solution"  # Nothing is run for an answer, a part or a declaration.
    MISSING_ANSWER = "missing-answer"  # Nothing could say whether an output is right.
    MISSING_CHECKER = "missing-checker"  # An output differs, but several outputs are right.
    UNUSED_RECORD = "unused-record"
    DOUBTFUL_ANSWER = "doubtful-answer"
    UNCONFIRMED_INPUT = "unconfirmed-input"  # A solution fails on an input that may be invalid.
    IGNORED_FILE = "ignored-file"
    DOUBTFUL_FILE = "doubtful-file"  # It was read, but may not say what its author meant.
    LOOSE_CHECKER = "loose-checker"
    UNSUPPORTED = "unsupported"  # A package asks for something that the judge does not do.
    UNLIKE_RUNS = "unlike-runs"  # Runs are compared or merged, though their settings differ.
    WEAK_SEARCH = "weak-search"
    WEAK_TIMING = "weak-timing"


class Gap(Struct, frozen=True, omit_defaults=True):
    """Something that was not checked, or that rests on a guess."""

    kind: GapKind | None  # None if the user's own choice left it out, as `skip` does.
    text: str
    step: str = ""  # A sentence with the one step that would settle it.
    allowed: bool = False
    label: str = ""  # Its word among the counts in a report's last line, if it has one.
    number: int = 1  # What it adds to that count.

    @property
    def is_open(self) -> bool:
        return self.kind is not None and not self.allowed


def counted_gap(
    kind: GapKind | None,
    number: int,
    noun: str,
    fate: str,
    names: Sequence[str],
    step: str = "",
    label: str = "",
) -> Gap:
    """Make a gap with a text like "2 runs skipped: a, b"."""
    listed = ", ".join(names[:_MOST_NAMES])
    if len(names) > _MOST_NAMES:
        listed += f" and {len(names) - _MOST_NAMES:,} more"
    text = f"{number:,} {noun}{'s' if number > 1 else ''} {fate}: {listed}"
    return Gap(kind, text, step, label=label, number=number)


def allowing(gaps: Iterable[Gap], kinds: Collection[GapKind]) -> tuple[Gap, ...]:
    """Mark the gaps of these kinds as accepted by the user."""
    marked = (structs.replace(gap, allowed=True) if gap.kind in kinds else gap for gap in gaps)
    return tuple(dict.fromkeys(marked))


class Status(IntEnum):
    """A command's outcome. Its value is the exit status."""

    OK = 0
    FAILED = 1
    NOT_JUDGED = 2
    UNSURE = 3
    INTERRUPTED = 130

    @property
    def title(self) -> str:
        return self.name.replace("_", " ")


def status_of(
    gaps: Iterable[Gap], *, interrupted: bool = False, broken: bool = False, failed: bool = False
) -> Status:
    """Decide an outcome. `broken` says that the judge could not do its work."""
    if interrupted:
        return Status.INTERRUPTED
    if broken:
        return Status.NOT_JUDGED
    if failed:
        return Status.FAILED
    return Status.UNSURE if any(gap.is_open for gap in gaps) else Status.OK
