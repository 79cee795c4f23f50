"""What has been learned about a failure, and how that is written out."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from judge.building.program import Program
from judge.building.traces import Crash
from judge.content import TextFile, decode
from judge.errors import JudgeError, Place
from judge.units import MB

_LONGEST_LINE = 200


class Clue(NamedTuple):
    text: str
    place: Place | None = None
    is_aside: bool = False  # It says only where the cause was not found.


def clues_from(crash: Crash, program: Program) -> list[Clue]:
    """Give a crash's line. If that is in a helper, also give the line that called the helper."""
    sources = {source.resolve() for source in program.sources}
    first = crash.places[0] if crash.places else None
    caller = next((place for place in crash.places if place.path.resolve() in sources), first)
    callers = [Clue("that is called from here", caller)] if caller != first else []
    return [Clue(crash.cause, first), *callers]


def written_out(clues: Iterable[Clue]) -> str:
    """Write the clues as lines of text. Only a quoted line of source starts with a space."""
    return "\n".join(line for clue in dict.fromkeys(clues) for line in _lines(clue))


def _lines(clue: Clue) -> Iterator[str]:
    if clue.place is None:
        yield clue.text
        return
    yield f"{clue.place}: {clue.text}"
    if code := _source_line(clue.place):
        yield f"  {clue.place.line} | {code[:_LONGEST_LINE]}"


def _source_line(place: Place) -> str:
    try:
        lines = TextFile(place.path).head(4 * MB).split(b"\n")
    except JudgeError:
        return ""
    return decode(lines[place.line - 1]).strip() if place.line and place.line <= len(lines) else ""
