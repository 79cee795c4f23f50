"""The pairs of files in a folder that is meant for cases, where any doubt is reported."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from judge.content import TextFile
from judge.errors import JudgeError, Place
from judge.formats.listing import Found, misnamed_yaml
from judge.formats.loaded import IgnoredFile, IntendedAs
from judge.judging.checkers.streams import identical
from judge.names.cases import RIGHT_ENDINGS, CaseFiles, find_cases, is_compiled, stem_and_ending
from judge.names.folders import natural_key
from judge.programs.extensions import is_program_or_document

SAVED_TEXTS = "regressions"  # The folder of the long texts that saved cases name.
_USUAL_ANSWERS = ("out", "ans")
_NOT_A_CASE = "it is not YAML, nor the input or the answer of a case"
NO_INPUT = "the judge found no input that goes with it"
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
    # Links are resolved last, since their own names count, and several may lead to one file.
    by_link = {file.link: file for file in files}
    cases = find_cases(
        {
            file.name: file.link
            for file in files
            if not ((used and file.path in used) or file.name.startswith(f"{SAVED_TEXTS}/"))
            or _ending(file.link) in ("in", *_USUAL_ANSWERS)
        }
    )
    plain = [(case, _plain_pair(case, by_link, len(cases) == 1)) for case in cases]
    pairs = {case: pair for case, pair in plain if pair}
    has_other_cases = has_other_cases or any(pair.answers for pair in pairs.values())
    pairs |= _other_pairs([case for case, pair in plain if not pair], cases, has_other_cases)
    taken = {link for pair in pairs.values() for link in (pair.input, *pair.answers)}
    left_over = [file for file in files if file.link not in taken and file.path not in used]
    found = sorted(pairs.values(), key=lambda pair: natural_key(pair.name))
    if any(file.link is not file.path for file in files):
        found = [
            Pair(name, by_link[given].path, tuple(by_link[answer].path for answer in answers))
            for name, given, answers in found
        ]
    found = list(map(checked, found))
    return found, _ignored(left_over, cases, pairs) if left_over else []


def checked(pair: Pair) -> Pair:
    """Refuse a pair whose answer files differ."""
    for other in pair.answers[1:]:
        if not identical(TextFile(pair.answers[0]), TextFile(other)):
            cause = f"it differs from {other.name}, so the expected output is not clear"
            raise JudgeError(cause, Place(pair.answers[0]), "Remove one of the two.")
    return pair


def _plain_pair(case: CaseFiles, files: Mapping[Path, Found], is_alone: bool) -> Pair | None:
    """A NAME.in is always a case, and is called NAME. NAME.out and NAME.ans are its answer."""
    if len(case.inputs) == len(case.answers) == 1:  # Nearly every case.
        stem, answer = f"{case.name}.", files[case.answers[0]].name
        if files[case.inputs[0]].name == f"{stem}in" and answer in (f"{stem}out", f"{stem}ans"):
            return Pair(case.name, case.inputs[0], case.answers)
    if not (given := next((path for path in case.inputs if _ending(path) == "in"), None)):
        return None
    stem = stem_and_ending(files[given].name)[0]
    own = {_ending(p): p for p in case.answers if stem_and_ending(files[p].name)[0] == stem}
    answers = tuple(own[ending] for ending in ("out", *RIGHT_ENDINGS) if ending in own)
    name = case.name if case.name.startswith(f"{stem}.") else stem
    if own.keys() & _USUAL_ANSWERS:
        return Pair(name, given, answers)
    return Pair(
        name, given, case.likely_answers if case.is_scratch and not is_alone else case.answers
    )


def _other_pairs(
    others: Sequence[CaseFiles], cases: Sequence[CaseFiles], has_other_cases: bool
) -> dict[CaseFiles, Pair]:
    # Beside other cases, input.txt is from a run by hand, unless it stands for input1.txt.
    is_alone = not has_other_cases and len(cases) == 1
    is_first = any(case.name == "2" for case in others) and all(case.name != "1" for case in cases)
    pairs = {
        case: Pair(case.name, case.inputs[0], case.answers)
        for case in others
        if len(case.inputs) == 1
        if not case.is_scratch or is_alone or (is_first and case.answers)
    }
    return pairs if any(pair.answers for pair in pairs.values()) or not has_other_cases else {}


def _ignored(
    left_over: Sequence[Found], cases: Sequence[CaseFiles], pairs: Mapping[CaseFiles, Pair]
) -> list[IgnoredFile]:
    """Say of each unused file why it is not used, and whether it looks like part of a case."""
    case_of = {link: case for case in cases for link in (*case.inputs, *case.answers)}
    unanswered = {pair.name for pair in pairs.values() if not pair.answers}
    suspects = {
        file
        for file in left_over
        if not (file.name.startswith(f"{SAVED_TEXTS}/") or is_compiled(file.path))
    }
    numbers = {
        file: tuple(re.findall("[0-9]+", file.name))
        for file in suspects
        if not is_program_or_document(file.name)
    }
    uses = Counter(numbers.values())

    def concern(file: Found) -> str | None:
        (stem, ending), case = stem_and_ending(file.name), case_of.get(file.link)
        if case and file.link in case.answers and case in pairs and pairs[case].answers:
            if identical(TextFile(answer := pairs[case].answers[0]), TextFile(file.path)):
                return None
            return f"it differs from {answer.name}, which is taken as the answer"
        if stem in unanswered:
            return f"to be the answer of the case {stem}, it must end in .out or .ans"
        if ending in _USUAL_ANSWERS or (case and not case.is_scratch and ending != "a"):
            is_input = case and file.link in case.inputs
            return "the judge found no answer that goes with it" if is_input else NO_INPUT
        if numbers.get(file) and uses[numbers[file]] > 1:
            return "it looks like half of a case, but is not named like NAME.in or NAME.out"
        return None

    def explained(file: Found) -> IgnoredFile:
        if file in suspects and (reason := concern(file)):
            return IgnoredFile(file.path, reason, IntendedAs.CASE)
        if (case := case_of.get(file.link)) and case.is_scratch:
            is_missed = _may_be_new_case(case, pairs.values())
            return IgnoredFile(file.path, BY_HAND, IntendedAs.CASE if is_missed else None)
        return misnamed_yaml(file.path) or IgnoredFile(file.path, _NOT_A_CASE)

    return list(map(explained, left_over))


def _may_be_new_case(scratch: CaseFiles, pairs: Collection[Pair]) -> bool:
    """Whether input.txt has an answer, is named like the other inputs, and is a copy of none."""
    if not (scratch.inputs and scratch.answers):
        return False
    given = scratch.inputs[0]
    alike = [pair.input for pair in pairs if pair.input.name.startswith(given.stem)]
    return bool(alike) and not any(identical(TextFile(given), TextFile(path)) for path in alike)


def _ending(path: Path) -> str:
    return stem_and_ending(path.name)[1]
