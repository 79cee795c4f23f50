"""Choosing the answers of the cases in a folder where people also run programs by hand."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from judge.content import TextFile
from judge.files import names_in
from judge.formats.listing import is_yaml
from judge.formats.loaded import IgnoredFile, IntendedAs
from judge.formats.native.pairs import BY_HAND, NO_INPUT, Pair, checked
from judge.judging.checkers.streams import identical, is_blank
from judge.names.cases import (
    CaseFiles,
    is_anonymous,
    is_compiled,
    says_right_answer,
    sides_of,
    style_of,
)
from judge.programs.extensions import is_program_or_document


def pairs_from(
    cases: Sequence[CaseFiles], written: Collection[str], ignored: list[IgnoredFile]
) -> list[Pair]:
    """Choose each case's answer. `written` names the files that the solutions write themselves."""
    pairs = []
    for case in cases:
        answers = tuple(_right_answers(case, written, ignored))
        if len(case.inputs) == 1:
            name = case.inputs[0].name if case.is_scratch else case.name
            if answers or not case.is_scratch or len(cases) == 1:
                pairs.append(checked(Pair(name, case.inputs[0], answers)))
            else:
                ignored.append(_unused_scratch(case, cases, written))
        elif case.inputs:
            reason = f"it and {case.inputs[1].name} both look like the input of one case"
            ignored.append(IgnoredFile(case.inputs[0], reason, IntendedAs.CASE))
        elif answers:
            meant = None if _is_leftover(answers[0], case, cases) else IntendedAs.CASE
            ignored.append(IgnoredFile(answers[0], NO_INPUT, meant))
    ignored += _misnamed_answers([pair.input for pair in pairs if not pair.answers])
    return pairs


def _is_leftover(answer: Path, case: CaseFiles, cases: Sequence[CaseFiles]) -> bool:
    """Whether an answer with no input is rather the output of a run by hand."""
    others = [path for other in cases if other.inputs for path in other.answers]
    is_in_series = style_of(answer.name) in {style_of(path.name) for path in others}
    if is_in_series or case.is_in_case_folder or says_right_answer(answer):
        return False
    if is_anonymous(case.label) and any(other.is_scratch and other.inputs for other in cases):
        return True  # As a stress script leaves in.txt, out1.txt and out2.txt.
    text = TextFile(answer)
    return is_blank(text) or any(identical(text, TextFile(path)) for path in others)


def _misnamed_answers(inputs: Sequence[Path]) -> Iterator[IgnoredFile]:
    """Find files such as `a2.otu`, beside inputs that have no answer."""
    by_stem = {(path.parent, path.stem): path for path in inputs}
    for folder in dict.fromkeys(path.parent for path in inputs):
        names = names_in(folder)
        for name in sorted(set(names) - sides_of(names).keys()):
            path = folder / name
            given = by_stem.get((folder, path.stem)) or by_stem.get((folder, Path(path.stem).stem))
            is_other = is_program_or_document(name) or is_yaml(name) or name.endswith("~")
            if not given or is_other or name.startswith(given.name) or not path.is_file():
                continue
            if not is_compiled(path):
                reason = f"to be the answer for {given.name}, it must end in .out or .ans"
                yield IgnoredFile(path, reason, IntendedAs.CASE)


def _unused_scratch(
    case: CaseFiles, cases: Sequence[CaseFiles], written: Collection[str]
) -> IgnoredFile:
    """Say why a plain `input.txt` is not run. It counts as a missed case if it may be a new one."""
    given = case.inputs[0]
    others = (path for other in cases if other is not case for path in other.inputs)
    may_have_answer = any(path.name not in written for path in case.answers)
    is_missed = may_have_answer and not any(identical(TextFile(given), TextFile(p)) for p in others)
    return IgnoredFile(given, BY_HAND, IntendedAs.CASE if is_missed else None)


def _right_answers(
    case: CaseFiles, written: Collection[str], ignored: list[IgnoredFile]
) -> Iterator[Path]:
    """Leave out what may be a solution's own output. Judging by that would give a false AC."""
    for path in (likely := case.likely_answers) or case.answers:
        if path.name in written:
            reason = "the solution writes this file, so it may not hold the right answer"
        elif not likely:
            reason = "it may be a solution's own output. If it is right, name it expected.txt"
        else:
            yield path
            continue
        ignored.append(IgnoredFile(path, reason))
