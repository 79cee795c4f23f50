"""A zip of cases, in the layouts that contest sites hand out."""

from __future__ import annotations

import os
import re
from pathlib import Path, PurePosixPath

from judge.archive import MOST_BYTES, unpack
from judge.content import TextFile
from judge.errors import JudgeError, Place
from judge.formats.importers.draft import Draft, Sample
from judge.formats.importers.names import one_line
from judge.model.gaps import GapKind, counted_gap
from judge.names.cases import Member, Role, members_of
from judge.units import count, show_bytes

_JUNK = ("__macosx", "thumbs.db", "desktop.ini")
_CHECKER = re.compile(
    r"(?:check|checker|chk|scorer|spj)\.(?:cpp|cc|c|py|java|pas|dpr)", re.IGNORECASE
)


def read_zip(archive: Path, scratch: Path) -> Draft:
    """Read a zip of cases. The draft's texts are files in `scratch`."""
    unpack(archive, scratch)
    unpacked = _Unpacked(archive, scratch)
    inputs, answers = unpacked.by_role[Role.INPUT], unpacked.by_role[Role.ANSWER]
    if not inputs:
        hint = "It needs NAME.in beside NAME.out or NAME.ans, or input/ and output/ folders."
        raise JudgeError("there are no cases in it", Place(archive), hint)
    shared = len(Path(os.path.commonpath([case.parent for case in inputs])).parts)
    samples = [
        Sample(one_line("-".join(case.parts[shared:])) or "case", inputs[case], answers.get(case))
        for case in sorted(inputs, key=_natural_order)
    ]
    warnings = [
        f"{count(len(files), 'file')} {fate}, such as {min(map(unpacked.name_of, files))}"
        for fate, files in {
            "with no answer to check": [inputs[c] for c in inputs.keys() - answers.keys()],
            "ignored, because it is not named like an input or an answer": unpacked.others,
        }.items()
        if files
    ]
    lone = sorted(unpacked.name_of(answers[case]) for case in answers.keys() - inputs.keys())
    fate, step = "with no input", "Put each input in the zip, and import it again."
    gap = counted_gap(GapKind.IGNORED_FILE, len(lone), "answer", fate, lone, step)
    checkers = [name for file in unpacked.others if _CHECKER.fullmatch(name := file.path.name)]
    return Draft(
        one_line(archive.stem),
        samples,
        unknown_checker=min(checkers, default=""),
        warnings=warnings,
        gaps=(gap,) if lone else (),
        titled_by_file=True,
    )


class _Unpacked:
    """The files of a zip, sorted by what they are for."""

    def __init__(self, archive: Path, folder: Path) -> None:
        self._place, self._folder = Place(archive), folder
        self.by_role: dict[Role, dict[PurePosixPath, TextFile]] = {role: {} for role in Role}
        self.others: list[TextFile] = []
        paths = sorted(Path(top, name) for top, _, names in os.walk(folder) for name in names)
        files = [TextFile(path) for path in paths if path.is_file()]
        # A link takes no room in the zip, but becomes a copy in the project.
        if sum(file.path.stat().st_size for file in files) > MOST_BYTES:
            raise JudgeError(
                f"it holds more than the limit of {show_bytes(MOST_BYTES)}", self._place
            )
        named = {name: file for file in files if not _is_junk(name := self.name_of(file))}
        members = members_of(named)
        for name, file in named.items():
            if name in members:
                self._sort(file, members[name])
            else:
                self.others.append(file)

    def name_of(self, file: TextFile) -> str:
        return file.path.relative_to(self._folder).as_posix()

    def _sort(self, file: TextFile, member: Member) -> None:
        role, case = member
        digest = self._digest(file)
        first = self.by_role[role].setdefault(case, file)
        if first is not file and self._digest(first) != digest:
            both = f"{self.name_of(first)} and {self.name_of(file)}"
            cause = f"{both} differ, but are the {role} of one case"
            raise JudgeError(cause, self._place, "Remove one of the two.")

    def _digest(self, file: TextFile) -> str:
        """Digest an entry.

        A bad encoding is found here, while the error can still name the entry.
        """
        try:
            return file.digest()
        except JudgeError as error:
            raise JudgeError(f"{self.name_of(file)}: {error.cause}", self._place) from None


def _is_junk(name: str) -> bool:
    return any(part.startswith(".") or part.lower() in _JUNK for part in name.split("/"))


def _natural_order(case: PurePosixPath) -> str:
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(20), str(case))
