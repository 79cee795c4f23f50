"""Telling inputs from answers by their file names, in the layouts that sites and tools use."""

from __future__ import annotations

import re
from collections.abc import Iterable
from enum import StrEnum
from pathlib import PurePosixPath
from typing import NamedTuple


class Role(StrEnum):
    INPUT = "input"
    ANSWER = "answer"


class Member(NamedTuple):
    role: Role
    case: PurePosixPath


UNNAMED = PurePosixPath("case")  # The case of a plain `input.txt`.
_WORDS = dict.fromkeys(("in", "input", "inputs", "stdin"), Role.INPUT) | dict.fromkeys(
    ("out", "output", "outputs", "ans", "answer", "answers", "expected", "correct", "stdout"),
    Role.ANSWER,
)
_ENDINGS = (
    _WORDS
    | {"inp": Role.INPUT}
    | dict.fromkeys(("a", "sol", "ok", "res", "exp", "cor"), Role.ANSWER)
)
_ANY_WORD = "|".join(_WORDS)
_WORD_FIRST = re.compile(rf"()({_ANY_WORD})(?:[._-]+|(?=[0-9])|$)(.*)", re.I | re.A)
_WORD_LAST = re.compile(rf"(.*?[._-]|.*?[0-9])({_ANY_WORD})[._-]*([0-9]\w*|)", re.I | re.A)
_LETTER_FIRST = re.compile(r"([IO])\.([0-9]+)")  # As USACO's older archives have it.
_DESCRIPTIONS = ("format", "description", "spec", "specification")  # As in `input_format.txt`.
_PLAIN_ENDINGS = ("", ".txt", ".dat")


def members_of(names: Iterable[str]) -> dict[str, Member]:
    """Each name's role and case. Names that are no part of a case are left out."""
    found = {name: _member(PurePosixPath(name)) for name in names}
    members = {name: member for name, member in found.items() if member}
    cases = {role: {m.case for m in members.values() if m.role is role} for role in Role}
    lacking_input = cases[Role.ANSWER] - cases[Role.INPUT]
    for name in found.keys() - members.keys():  # As Polygon's `01`, beside `01.a`.
        path = PurePosixPath(name)
        if path.suffix.lower() in _PLAIN_ENDINGS and path.with_suffix("") in lacking_input:
            members[name] = Member(Role.INPUT, path.with_suffix(""))
    return members


def _member(name: PurePosixPath) -> Member | None:
    """Tell a file's role and case from its name.

    `1.in`, `input/1.txt` and `input/input1.txt` are each the input of the case `1`.
    """
    folders = [part for part in name.parent.parts if part.lower() not in _WORDS]
    marks = [part for part in name.parent.parts if part.lower() in _WORDS]
    if letter := _LETTER_FIRST.fullmatch(name.name):
        name = name.with_name(letter[2] + (".in" if letter[1] == "I" else ".out"))
    if name.suffix.lower() == ".txt":
        name = name.with_suffix("")
    stem, ending = name.name, name.suffix[1:].lower()
    if ending in _ENDINGS:
        stem = name.stem
    found = _WORD_FIRST.fullmatch(stem) or _WORD_LAST.fullmatch(stem)
    # Not input.py or output.cpp, which are programs.
    if found and (ending in _ENDINGS or not ending.isalpha()):
        marks.append(found[2])
        stem = (found[1] + found[3]).rstrip("._-")
        if found[2].lower() in ("expected", "correct") and (again := _WORD_FIRST.fullmatch(stem)):
            stem = again[3]  # As in `expected_output2.txt`.
    if ending in _ENDINGS:
        marks.append(ending)
    if not marks or (stem.lower() in _DESCRIPTIONS and ending not in _ENDINGS):
        return None
    return Member(_ENDINGS[marks[-1].lower()], PurePosixPath(*folders, stem or UNNAMED))
