"""A zip of cases, in the layouts that contest sites hand out."""

from __future__ import annotations

import os
import re
from pathlib import Path, PurePosixPath

from judge.archive import MOST_BYTES, unpack
from judge.content import TextFile
from judge.errors import JudgeError, Place
from judge.importers.draft import Draft, Sample
from judge.importers.names import one_line
from judge.units import count, show_bytes

_ROLES = dict.fromkeys(("in", "input", "inputs"), "input") | dict.fromkeys(
    ("out", "output", "outputs", "ans", "answer", "answers", "expected"), "answer"
)
_ROLE_FIRST = re.compile(rf"({'|'.join(_ROLES)})(?:[._-]+|(?=[0-9])|$)(.*)", re.I | re.A)
_JUNK = ("__macosx", "thumbs.db", "desktop.ini")


def read_zip(archive: Path, scratch: Path) -> Draft:
    """The draft's texts are files in `scratch`."""
    unpack(archive, scratch)
    unpacked = _Unpacked(archive, scratch)
    inputs, answers = unpacked.by_role["input"], unpacked.by_role["answer"]
    if not inputs:
        cure = "It needs NAME.in beside NAME.out or NAME.ans, or input/ and output/ folders."
        raise JudgeError("there are no cases in it", Place(archive), cure)
    shared = len(Path(os.path.commonpath([case.parent for case in inputs])).parts)
    samples = [
        Sample(one_line("-".join(case.parts[shared:])) or "case", inputs[case], answers.get(case))
        for case in sorted(inputs, key=_natural_order)
    ]
    warnings = [
        f"{count(len(files), 'file')} {fate}, such as {min(map(unpacked.name_of, files))}"
        for fate, files in {
            "with no answer to check": [inputs[c] for c in inputs.keys() - answers.keys()],
            "passed over for want of an input": [
                answers[c] for c in answers.keys() - inputs.keys()
            ],
            "passed over as neither input nor answer": unpacked.others,
        }.items()
        if files
    ]
    return Draft(one_line(archive.stem), samples, warnings=warnings, titled_by_file=True)


class _Unpacked:
    """The files of a zip, sorted by what they are for."""

    def __init__(self, archive: Path, folder: Path) -> None:
        self._place, self._folder = Place(archive), folder
        self.by_role: dict[str, dict[PurePosixPath, TextFile]] = {"input": {}, "answer": {}}
        self.others: list[TextFile] = []
        paths = sorted(Path(top, name) for top, _, names in os.walk(folder) for name in names)
        files = [TextFile(path) for path in paths if path.is_file()]
        # A link takes no room in the zip, but becomes a copy in the project.
        if sum(file.path.stat().st_size for file in files) > MOST_BYTES:
            raise JudgeError(
                f"it holds more than the limit of {show_bytes(MOST_BYTES)}", self._place
            )
        for file in files:
            self._sort(file)

    def name_of(self, file: TextFile) -> str:
        return file.path.relative_to(self._folder).as_posix()

    def _sort(self, file: TextFile) -> None:
        name = PurePosixPath(self.name_of(file))
        if any(part.startswith(".") or part.lower() in _JUNK for part in name.parts):
            return
        role, case = _role_and_case(name)
        if role is None:
            self.others.append(file)
            return
        digest = self._digest(file)
        first = self.by_role[role].setdefault(case, file)
        if first is not file and self._digest(first) != digest:
            cause = f"{self.name_of(first)} and {name} differ, but are the {role} of one case"
            raise JudgeError(cause, self._place, "Remove one of the two.")

    def _digest(self, file: TextFile) -> str:
        """A broken encoding shows here, where the error can still name the entry."""
        try:
            return file.digest()
        except JudgeError as error:
            raise JudgeError(f"{self.name_of(file)}: {error.cause}", self._place) from None


def _role_and_case(name: PurePosixPath) -> tuple[str | None, PurePosixPath]:
    """`1.in`, `input/1.txt` and `input/input1.txt` are each the input of the case `1`."""
    folders = [part for part in name.parent.parts if part.lower() not in _ROLES]
    marks = [part for part in name.parent.parts if part.lower() in _ROLES]
    if name.suffix.lower() == ".txt":
        name = name.with_suffix("")
    stem, ending = name.name, name.suffix[1:].lower()
    if ending in _ROLES:
        stem = name.stem
    # Not input.py or output.cpp, which are programs.
    if (found := _ROLE_FIRST.fullmatch(stem)) and (ending in _ROLES or not ending.isalpha()):
        marks.append(found[1])
        stem = found[2]
    if ending in _ROLES:
        marks.append(ending)
    return _ROLES[marks[-1].lower()] if marks else None, PurePosixPath(*folders, stem or "case")


def _natural_order(case: PurePosixPath) -> str:
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(20), str(case))
