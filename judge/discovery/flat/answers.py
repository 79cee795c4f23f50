"""Choosing the answers of the cases in a folder where people also run programs by hand."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from judge.content import TextFile
from judge.discovery.flat.folder import FlatFolder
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
from judge.programs.scan import scan


def pairs_from(
    folder: FlatFolder,
    cases: Sequence[CaseFiles],
    solutions: Sequence[Path],
    ignored: list[IgnoredFile],
) -> list[Pair]:
    """Choose the answer of each of a problem's cases."""
    written = _written_by(solutions, cases)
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
    ignored += _misnamed_answers(folder, [pair.input for pair in pairs if not pair.answers])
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


def _written_by(sources: Sequence[Path], cases: Sequence[CaseFiles]) -> set[str]:
    """Find the answer files that a source names, as in `freopen("a.out", "w", stdout)`."""
    names = {path.name for case in cases for path in case.answers}
    # Comments count too: the file may be left from a run before the line became a comment.
    return {
        name
        for facts in map(scan, sources)
        for name in names
        if facts.names_file(name, comments_count=True)
    }


def _misnamed_answers(folder: FlatFolder, inputs: Sequence[Path]) -> Iterator[IgnoredFile]:
    """Find files such as `a2.otu`, beside inputs that have no answer."""
    for given in inputs:
        alike = folder.files_named(given.stem, given.parent)
        halves = sides_of(path.name for path in alike)
        for path in alike:
            name = path.name
            is_other = is_program_or_document(name) or is_yaml(name) or name.endswith("~")
            if is_other or name in halves or name.startswith(given.name) or not path.is_file():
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
