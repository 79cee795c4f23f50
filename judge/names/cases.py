"""Pairing inputs with answers by their file names, and telling whose case a pair is."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from enum import StrEnum
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from judge.lazy_pattern import lazy_pattern
from judge.names.folders import CASE_FOLDERS, natural_key


class Side(StrEnum):
    INPUT = "input"
    ANSWER = "answer"


class _Half(NamedTuple):
    side: Side
    case: str


_Sides = tuple[list[str], list[str]]  # The names of inputs, and of answers.

UNNAMED = "case"  # The case of a plain `input.txt`.
_WORDS = dict.fromkeys(("in", "input", "inputs", "stdin"), Side.INPUT) | dict.fromkeys(
    ("out", "output", "outputs", "ans", "answer", "answers", "expected", "correct", "stdout"),
    Side.ANSWER,
)
# These can only mean the right answer, while a NAME.out may be left from a run by hand.
RIGHT_ENDINGS = ("ans", "expected", "exp", "correct", "cor", "ok", "ref")
ANSWER_ENDINGS = (*RIGHT_ENDINGS, "out", "output", "answer", "sol", "res")
_ENDINGS = _WORDS | {"inp": Side.INPUT} | dict.fromkeys(("a", *ANSWER_ENDINGS), Side.ANSWER)
_ANY_WORD = "|".join(_WORDS)
_WORD_FIRST = lazy_pattern(rf"()({_ANY_WORD})(?:[._-]+|(?=[0-9])|$)(.*)", re.I | re.A)
_WORD_LAST = lazy_pattern(rf"(.*?[._-]|.*?[0-9])({_ANY_WORD})[._-]*([0-9]\w*|)", re.I | re.A)
_LETTER_FIRST = lazy_pattern(r"([IO])\.([0-9]+)")  # As USACO's older archives have it.
_DESCRIPTIONS = ("format", "description", "spec", "specification")  # As in `input_format.txt`.
_PLAIN_ENDINGS = ("", ".txt", ".dat")
_RIGHT_WORD = lazy_pattern(rf"(?<![a-z])(?:answer|{'|'.join(RIGHT_ENDINGS)})(?![a-z])", re.I)
# ELF; Mach-O for 64 bits, for 32 bits and for several processors; Windows.
_PROGRAM_STARTS = (
    *(b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xce\xfa\xed\xfe", b"\xca\xfe\xba\xbe"),
    b"MZ\x90\0",
)
_ANONYMOUS = lazy_pattern(r"(?:[0-9._ /-]|sample|test|example|case|custom|secret|txt|(?<=[et])s)*")
_NUMBER = lazy_pattern(r"[0-9]+(?:[._ -].*)?")
_LABEL = lazy_pattern(r"(?:[a-z]{3})?[0-9]{2,}_?[a-z][0-9]?|[0-9]*[a-z]{1,2}[0-9]?")
_VERSION_LABEL = lazy_pattern(r"[0-9]*[a-h][0-9]")  # As in c1 and c2, an easy and a hard version.


class CaseFiles(NamedTuple):
    """The files whose names say that they are one case."""

    name: str
    inputs: tuple[Path, ...]  # There should be one.
    answers: tuple[Path, ...]
    is_scratch: bool = False  # It is a plain `input.txt` or `in.txt`, which people overwrite.

    @property
    def likely_answers(self) -> tuple[Path, ...]:
        """Its answers, without those that may be left from a run by hand.

        That is `1.out` beside `1.ans`, and a plain `output.txt`.
        """
        sure = tuple(path for path in self.answers if not _says_only_output(path))
        return sure if sure or self.is_scratch else self.answers

    @property
    def is_in_case_folder(self) -> bool:
        return self.name.lower().partition("/")[0] in CASE_FOLDERS

    @property
    def is_whole(self) -> bool:
        """Whether it has an input and an answer, and is not left from a run by hand."""
        return bool(self.inputs and self.answers) and not self.is_scratch

    @property
    def is_promise(self) -> bool:
        """Whether it looks like a case that someone means to run, or like the answer of one."""
        if self.inputs:
            return self.is_whole
        is_numbered = "#" in style_of(self.label) and not is_anonymous(self.label)
        return is_numbered or any(map(says_right_answer, self.answers))

    @property
    def label(self) -> str:
        """The part of its name that may tell its problem, in lower case."""
        name = self.name.lower()
        return name.partition("/")[2] if self.is_in_case_folder else name


def find_cases(files: Mapping[str, Path]) -> list[CaseFiles]:
    """Pair inputs with answers. The keys are the files' paths from some folder, with slashes.

    The cases come in natural order. A case may lack a side, and a file may be in no case.
    """
    halves = _halves(files)
    groups = defaultdict(list)
    for name in sorted(halves):
        if not is_compiled(files[name]):
            groups[halves[name].case].append(name)

    found = []
    for case, names in groups.items():
        inputs = [name for name in names if halves[name].side is Side.INPUT]
        answers = [name for name in names if halves[name].side is Side.ANSWER]
        for title, sides in _named_apart(case, _split(inputs, answers)).items():
            given, wanted = map(files.__getitem__, sides[0]), map(files.__getitem__, sides[1])
            found.append(CaseFiles(title, tuple(given), tuple(wanted), case == UNNAMED))
    return sorted(found, key=lambda case: natural_key(case.name))


def sides_of(names: Iterable[str]) -> dict[str, Side]:
    """Tell which names are those of inputs or answers. The others are left out."""
    return {name: half.side for name, half in _halves(names).items()}


def stem_and_ending(name: str) -> tuple[str, str]:
    """Split `1.in` into `1` and `in`. A `.txt` that an editor has added does not count."""
    stem, _, ending = name.removesuffix(".txt").rpartition(".")
    return (stem, ending.lower()) if stem else (name.removesuffix(".txt"), "")


def says_right_answer(answer: Path) -> bool:
    return bool(_RIGHT_WORD.search(answer.name))


def is_compiled(path: Path) -> bool:
    """Whether a file is a compiled program, such as `a.out`.

    Its mode does not tell, since some disks mark every file as executable, and a copy may lose
    that mark.
    """
    suffix = path.suffix
    if suffix not in ("", ".out") and (suffix == ".in" or not os.access(path, os.X_OK)):
        return False
    try:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            return os.read(descriptor, 4) in _PROGRAM_STARTS
        finally:
            os.close(descriptor)
    except OSError:
        return False  # Whoever needs the file says why it cannot be read.


def _says_only_output(answer: Path) -> bool:
    """Whether a file is named like `a.out` or `out1.txt`, and not like `a.ans` or `ans1.txt`."""
    name = answer.name.lower()
    is_output = "out" in name and not re.search("expected|correct", name)
    return is_output and not answer.suffix[1:].lower().startswith(RIGHT_ENDINGS)


def _split(inputs: list[str], answers: list[str]) -> list[_Sides]:
    """Tell apart the cases among files that all give the same name to theirs."""
    if len(inputs) < 2:
        return [(inputs, answers)]
    paired = set(map(_stem, inputs)) & set(map(_stem, answers)) - {""}
    keys: tuple[Callable[[str], object], ...] = (
        lambda name: _stem(name) if _stem(name) in paired else None,  # `1.in`, `input1.in`
        lambda name: name.endswith(".txt"),  # `in/1.in`, `in1.txt`
        _stem,
    )
    for key in keys:
        if len(set(map(key, inputs))) > 1:
            parts: dict[object, _Sides] = defaultdict(lambda: ([], []))
            for side, names in enumerate((inputs, answers)):
                for name in names:
                    parts[key(name)][side].append(name)
            return [sides for part in parts.values() for sides in _split(*part)]
    return [(inputs, answers)]


def _named_apart(case: str, parts: list[_Sides]) -> dict[str, _Sides]:
    if len(parts) == 1:
        return {case: parts[0]}
    named: dict[str, _Sides] = {}
    for inputs, answers in sorted(parts, key=lambda part: [*part[0], ""][0].endswith(".txt")):
        first = (inputs or answers)[0]
        usual = (f"{case}.txt",) if first.endswith(".txt") else (_stem(first) or case, case)
        named[next(name for name in (*usual, first) if name not in named)] = inputs, answers
    return named


def _stem(name: str) -> str:
    """Give the `1` of `1.in`. It is empty for a name like `in1.txt`, whose ending says nothing."""
    stem, ending = stem_and_ending(name)
    return stem if ending in _ENDINGS else ""


def _halves(names: Iterable[str]) -> dict[str, _Half]:
    found = {name: _half(name) for name in names}
    halves = {name: half for name, half in found.items() if half}
    cases = {side: {half.case for half in halves.values() if half.side is side} for side in Side}
    lacking_input = cases[Side.ANSWER] - cases[Side.INPUT]
    for name in found.keys() - halves.keys():  # As Polygon's `01`, beside `01.a`.
        path = PurePosixPath(name)
        if path.suffix.lower() in _PLAIN_ENDINGS and str(path.with_suffix("")) in lacking_input:
            halves[name] = _Half(Side.INPUT, str(path.with_suffix("")))
    return halves


def _without_ending(name: str) -> tuple[str, str]:
    """Split as `Path.stem` and `Path.suffix` do. `Path` is too slow for thousands of cases."""
    stem, _, ending = name.rpartition(".")
    return (stem, ending.lower()) if stem and ending else (name, "")


def _half(path: str) -> _Half | None:
    """Tell a file's side and case from its name.

    `1.in`, `input/1.txt` and `input/input1.txt` are each the input of the case `1`.
    """
    *parents, name = path.split("/")
    folders: list[str] = []
    marks: list[str] = []
    for part in parents:
        if part != ".":
            (marks if part.lower() in _WORDS else folders).append(part)
    if letter := _LETTER_FIRST.fullmatch(name):
        name = letter[2] + (".in" if letter[1] == "I" else ".out")
    stem, ending = _without_ending(name)
    if ending == "txt":
        name = stem
        stem, ending = _without_ending(name)
    if ending not in _ENDINGS:
        stem = name
    found = None if stem.isdigit() else _WORD_FIRST.fullmatch(stem) or _WORD_LAST.fullmatch(stem)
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
    return _Half(_ENDINGS[marks[-1].lower()], "/".join([*folders, stem or UNNAMED]))


def owners_of(case: str, problems: Collection[str]) -> list[str]:
    """Find the problems that a case may be named after. The longest name, which wins, is first."""
    splits = ((case[:end], case[end:]) for end in range(len(case), 0, -1))
    return [name for name, rest in splits if name in problems and _may_follow(name, rest)]


def _may_follow(problem: str, rest: str) -> bool:
    if not rest or rest[0] in "._ -/":
        return True
    # `day10` is not a case of `day1`, but `c12` is one of `c1`.
    takes_number = not problem[-1].isdigit() or _VERSION_LABEL.fullmatch(problem)
    return bool(takes_number and _NUMBER.fullmatch(rest))


def is_anonymous(case: str) -> bool:
    """Whether a case's name, such as `1` or `sample-2`, says nothing of its problem."""
    return bool(_ANONYMOUS.fullmatch(case))


def series_of(case: str) -> str:
    """Give a case's name without its number: `b` for `b1`, and `hello` for `hello.02`."""
    return re.sub(r"[._ -]*[0-9]*$", "", case.partition("/")[0])


def style_of(case: str) -> str:
    """Give what the names in one series share: `a#_#` for both `a1_2` and `a10_3`."""
    return re.sub("[0-9]+", "#", case)


def is_label(name: str) -> bool:
    """Whether a name is like those that contests give to problems: `b`, `c2` or `1934d`."""
    return bool(_LABEL.fullmatch(name))


def numbered(problem: str, number: int) -> str:
    return f"{problem}-{number}" if problem[-1:].isdigit() else f"{problem}{number}"
