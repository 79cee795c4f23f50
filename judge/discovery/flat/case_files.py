"""Pairing the inputs and answers in a folder where people also run programs by hand."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from judge.content import TextFile
from judge.files import names_in
from judge.formats.listing import is_yaml, natural_key
from judge.formats.loaded import IgnoredFile, IntendedAs
from judge.formats.native.pairs import BY_HAND, Pair, checked, is_program
from judge.judging.checkers.streams import identical, is_blank
from judge.names.cases import UNNAMED, Role, members_of
from judge.names.sources import CASE_FOLDERS, is_anonymous, style_of
from judge.programs.extensions import is_program_or_document

_RIGHT_ANSWER = re.compile("ans|exp|cor|ok", re.IGNORECASE)
NO_INPUT = "the judge found no input that goes with it"


class CaseFiles(NamedTuple):
    name: str
    inputs: tuple[Path, ...]  # There should be one.
    answers: tuple[Path, ...]
    is_scratch: bool  # It is a plain `input.txt` or `in.txt`, which people overwrite by hand.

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
        return is_numbered or any(map(_says_right_answer, self.answers))

    @property
    def label(self) -> str:
        """The part of its name that may tell its problem."""
        name = self.name.lower()
        return name.partition("/")[2] if self.is_in_case_folder else name


def case_files_among(folder: Path, names: Sequence[str]) -> list[CaseFiles]:
    """Group files by their case. The names are relative to the folder."""
    by_case: defaultdict[PurePosixPath, dict[Role, list[Path]]] = defaultdict(dict)
    for name, (role, case) in sorted(members_of(names).items()):
        if not is_program(folder / name):
            by_case[case].setdefault(role, []).append(folder / name)
    found = []
    for case, files in by_case.items():
        inputs, answers = files.get(Role.INPUT, []), files.get(Role.ANSWER, [])
        if len(inputs) > 1 and len({path.suffix == ".txt" for path in inputs}) > 1:
            # `1.in` with `1.out`, and `in1.txt` with `out1.txt`, are two cases.
            for name, is_text in ((str(case), False), (f"{case}.txt", True)):
                own = (
                    tuple(path for path in paths if (path.suffix == ".txt") == is_text)
                    for paths in (inputs, answers)
                )
                found.append(CaseFiles(name, next(own), next(own), case == UNNAMED))
        else:
            found.append(CaseFiles(str(case), tuple(inputs), tuple(answers), case == UNNAMED))
    return sorted(found, key=lambda one: natural_key(one.name))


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
    if is_in_series or case.is_in_case_folder or _says_right_answer(answer):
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
        for name in sorted(set(names) - members_of(names).keys()):
            path = folder / name
            given = by_stem.get((folder, path.stem)) or by_stem.get((folder, Path(path.stem).stem))
            is_other = is_program_or_document(name) or is_yaml(name) or name.endswith("~")
            if not given or is_other or name.startswith(given.name) or not path.is_file():
                continue
            if not is_program(path):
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
    sure = [path for path in case.answers if not _says_only_output(path)]
    for path in sure or case.answers:
        if path.name in written:
            reason = "the solution writes this file, so it may not hold the right answer"
        elif case.is_scratch and not sure:
            reason = "it may be a solution's own output. If it is right, name it expected.txt"
        else:
            yield path
            continue
        ignored.append(IgnoredFile(path, reason))


def _says_right_answer(answer: Path) -> bool:
    return bool(
        re.search(r"(?<![a-z])(?:ans|answer|exp|expected|correct)(?![a-z])", answer.name.lower())
    )


def _says_only_output(answer: Path) -> bool:
    """Whether a file is named like `a.out` or `out1.txt`, and not like `a.ans` or `ans1.txt`."""
    name = answer.name.lower()
    is_output = "out" in name and not re.search("expected|correct", name)
    return is_output and not _RIGHT_ANSWER.match(answer.suffix[1:])
