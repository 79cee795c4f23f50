"""Cases kept as two files: NAME.in beside NAME.out or NAME.ans, or in another usual layout."""

from __future__ import annotations

import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from judge.content import RawFile, TextFile
from judge.errors import JudgeError, Place
from judge.formats.listing import Found, misnamed_yaml, natural_key
from judge.formats.loaded import IgnoredFile, IntendedAs
from judge.judging.checkers.streams import identical
from judge.names.cases import UNNAMED, Member, Role, members_of
from judge.programs.extensions import is_program_or_document

SAVED_TEXTS = "regressions"  # The folder of the long texts that saved cases name.
_ANSWERS = ("out", "ans")
# These can only mean the right answer, while a NAME.out beside one may be left from a run by hand.
_RIGHT_ANSWERS = ("expected", "exp", "correct", "cor", "ok")
# ELF; Mach-O for 64 bits, for 32 bits and for several processors; Windows.
_PROGRAM_STARTS = (
    b"\x7fELF",
    b"\xcf\xfa\xed\xfe",
    b"\xce\xfa\xed\xfe",
    b"\xca\xfe\xba\xbe",
    b"MZ\x90\0",
)
_NOT_A_CASE = "it is not YAML, nor the input or the answer of a case"
BY_HAND = (
    "it looks like a leftover from running a solution by hand."
    " To make it a case, put a number in its name"
)


class Pair(NamedTuple):
    name: str
    input: Path
    answers: tuple[Path, ...]  # All alike.


def pair_up(
    files: Sequence[Found], used: Collection[Path], has_other_cases: bool
) -> tuple[list[Pair], list[IgnoredFile]]:
    """The pairs, and the files left over. `used` are files that a YAML file names."""
    pairs = {pair.name: pair for pair in _plain_pairs(files)}
    answered = {name for name, pair in pairs.items() if pair.answers}
    free = [
        file
        for file in files
        if _split(file.name)[0] not in answered
        and file.path not in used
        and not file.name.startswith(f"{SAVED_TEXTS}/")
    ]
    for pair in _other_pairs(free, has_other_cases or bool(answered)):
        if pair.name not in answered:
            pairs[pair.name] = pair
    found = [checked(pairs[name]) for name in sorted(pairs, key=natural_key)]
    taken = {*used, *(path for pair in found for path in (pair.input, *pair.answers))}
    left_over = [file for file in files if file.path not in taken]
    return found, _ignored(files, left_over, found)


def _plain_pairs(files: Sequence[Found]) -> list[Pair]:
    """Every NAME.in, with its NAME.out and NAME.ans, and what they must agree with."""
    by_stem: defaultdict[str, dict[str, Path]] = defaultdict(dict)
    for name, path in files:
        stem, ending = _split(name)
        by_stem[stem].setdefault(ending, path)
    pairs = []
    for stem, found in by_stem.items():
        if stem and "in" in found:
            endings = _ANSWERS + _RIGHT_ANSWERS if found.keys() & _ANSWERS else ()
            answers = tuple(found[ending] for ending in endings if ending in found)
            pairs.append(Pair(stem, found["in"], answers))
    return pairs


def _other_pairs(files: Sequence[Found], has_other_cases: bool) -> list[Pair]:
    paths = dict(files)
    by_case: defaultdict[PurePosixPath, dict[Role, list[str]]] = defaultdict(dict)
    for name, (role, case) in sorted(members_of(paths).items()):
        if not is_program(paths[name]):
            by_case[case].setdefault(role, []).append(name)
    # Beside other cases, a plain input.txt and output.txt are the files of a run by hand.
    if (has_other_cases or len(by_case) > 1) and not _unnamed_starts_a_series(by_case):
        by_case.pop(UNNAMED, None)
    pairs = []
    for case, found in by_case.items():
        if len(inputs := found.get(Role.INPUT, [])) == 1:
            stem, ending = _split(inputs[0])
            answers = tuple(paths[name] for name in found.get(Role.ANSWER, ()))
            pairs.append(Pair(stem if ending == "in" else str(case), paths[inputs[0]], answers))
    return pairs if any(pair.answers for pair in pairs) or not has_other_cases else []


def _unnamed_starts_a_series(by_case: dict[PurePosixPath, dict[Role, list[str]]]) -> bool:
    """Whether input.txt is the first case, as it is before input2.txt if there is no input1.txt."""
    has_answer = Role.ANSWER in by_case.get(UNNAMED, {})
    return has_answer and PurePosixPath("2") in by_case and PurePosixPath("1") not in by_case


def _ignored(
    files: Sequence[Found], left_over: Sequence[Found], pairs: Sequence[Pair]
) -> list[IgnoredFile]:
    """Say of each unused file why it is not used, and whether it looks like part of a case."""
    members = members_of(name for name, _ in files) if left_over else {}
    by_input = {pair.input: pair for pair in pairs}
    by_case = {members[n].case: by_input[p] for n, p in files if p in by_input and n in members}
    unanswered = {pair.name for pair in pairs if not pair.answers}
    suspects = {
        name
        for name, path in left_over
        if not (name.startswith(f"{SAVED_TEXTS}/") or is_program(path))
    }
    numbers = {name: _numbers_in(name) for name in suspects if not is_program_or_document(name)}
    uses = Counter(numbers.values())
    hides_a_case = _is_unnamed_case(left_over, members, pairs)

    def concern(name: str, path: Path) -> str | None:
        (stem, ending), member = _split(name), members.get(name)
        if member and member.role is Role.ANSWER and (pair := by_case.get(member.case)):
            if pair.answers and identical(TextFile(pair.answers[0]), TextFile(path)):
                return None
            if pair.answers:
                return f"it differs from {pair.answers[0].name}, which is taken as the answer"
        if stem in unanswered:
            return f"to be the answer of the case {stem}, it must end in .out or .ans"
        if ending in _ANSWERS or (member and member.case != UNNAMED and ending != "a"):
            lacking = "answer" if member and member.role is Role.INPUT else "input"
            return f"the judge found no {lacking} that goes with it"
        if numbers.get(name) and uses[numbers[name]] > 1:
            return "it looks like half of a case, but is not named like NAME.in or NAME.out"
        return None

    def explained(name: str, path: Path) -> IgnoredFile:
        if name in suspects and (reason := concern(name, path)):
            return IgnoredFile(path, reason, IntendedAs.CASE)
        if name in members and members[name].case == UNNAMED:
            return IgnoredFile(path, BY_HAND, IntendedAs.CASE if hides_a_case else None)
        return misnamed_yaml(path) or IgnoredFile(path, _NOT_A_CASE)

    return [explained(name, path) for name, path in left_over]


def _is_unnamed_case(
    left_over: Sequence[Found], members: dict[str, Member], pairs: Sequence[Pair]
) -> bool:
    """Whether input.txt has an answer, is named like the other inputs, and is a copy of none."""
    unnamed = {
        members[n].role: p for n, p in left_over if n in members and members[n].case == UNNAMED
    }
    if len(unnamed) < len(Role):
        return False
    given = unnamed[Role.INPUT]
    alike = [pair.input for pair in pairs if pair.input.name.startswith(given.stem)]
    return bool(alike) and not any(identical(TextFile(given), TextFile(one)) for one in alike)


def _numbers_in(name: str) -> tuple[str, ...]:
    return tuple(re.findall("[0-9]+", name))


def _split(name: str) -> tuple[str, str]:
    stem, _, ending = name.removesuffix(".txt").rpartition(".")
    return (stem, ending.lower()) if stem else (name.removesuffix(".txt"), "")


def is_program(path: Path) -> bool:
    """Whether a file is a compiled program, such as `a.out`.

    Its mode does not tell, since some disks mark every file as executable, and a copy may lose
    that mark.
    """
    may_be = path.suffix in ("", ".out") or os.access(path, os.X_OK)
    return may_be and RawFile(path).head(4) in _PROGRAM_STARTS


def checked(pair: Pair) -> Pair:
    """Refuse a pair whose answer files differ."""
    for other in pair.answers[1:]:
        if not identical(TextFile(pair.answers[0]), TextFile(other)):
            cause = f"it differs from {other.name}, so the expected output is not clear"
            raise JudgeError(cause, Place(pair.answers[0]), "Remove one of the two.")
    return pair
