"""A zip of cases, as contest sites hand them out."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from judge.archive import MOST_BYTES, unpack
from judge.content import TextFile
from judge.errors import JudgeError, Place
from judge.formats.importers.draft import Draft, Sample, one_line
from judge.model.gaps import GapKind, counted_gap
from judge.names.cases import Side, find_cases
from judge.names.folders import own_files
from judge.names.sources import Purpose, source_name
from judge.programs.extensions import is_data_or_document
from judge.units import count, show_bytes


def read_zip(archive: Path, scratch: Path) -> Draft:
    """Read a zip of cases. The draft's texts are files in `scratch`."""
    unpack(archive, scratch)
    files = {
        file: file.relative_to(scratch).as_posix() for file in own_files(scratch) if file.is_file()
    }
    # A link takes no room in the zip, but becomes a copy in the project.
    if sum(file.stat().st_size for file in files) > MOST_BYTES:
        cause = f"it holds more than the limit of {show_bytes(MOST_BYTES)}"
        raise JudgeError(cause, Place(archive))

    def digest(file: Path) -> str:
        try:
            return TextFile(file).digest()
        except JudgeError as error:  # Only here can a bad encoding be blamed on the zip's entry.
            raise JudgeError(f"{files[file]}: {error.cause}", Place(archive)) from None

    def only(side: Side, copies: Sequence[Path]) -> TextFile:
        if len(distinct := list({digest(file): files[file] for file in copies}.values())) > 1:
            cause = f"{distinct[0]} and {distinct[1]} differ, but are the {side} of one case"
            raise JudgeError(cause, Place(archive), "Remove one of the two.")
        return TextFile(copies[0])

    found = find_cases({name: file for file, name in files.items()})
    if not (cases := [case for case in found if case.inputs]):
        hint = "It needs NAME.in beside NAME.out or NAME.ans, or input/ and output/ folders."
        raise JudgeError("there are no cases in it", Place(archive), hint)
    shared = len(Path(os.path.commonpath([os.path.dirname(case.name) for case in cases])).parts)
    samples = [
        Sample(
            one_line("-".join(PurePosixPath(case.name).parts[shared:])) or "case",
            only(Side.INPUT, case.inputs),
            only(Side.ANSWER, case.answers) if case.answers else None,
        )
        for case in cases
    ]
    others = files.keys() - {file for case in found for file in (*case.inputs, *case.answers)}
    warnings = [
        f"{count(len(own), 'file')} {fate}, such as {min(files[file] for file in own)}"
        for fate, own in (
            ("with no answer to check", {case.inputs[0] for case in cases if not case.answers}),
            ("ignored, because it is not named like an input or an answer", others),
        )
        if own
    ]
    lone = sorted(files[case.answers[0]] for case in found if not case.inputs)
    fate, step = "with no input", "Put each input in the zip, and import it again."
    gap = counted_gap(GapKind.IGNORED_FILE, len(lone), "answer", fate, lone, step)
    return Draft(
        one_line(archive.stem),
        samples,
        unknown_checker=min((file.name for file in others if _is_checker(file)), default=""),
        warnings=warnings,
        gaps=(gap,) if lone else (),
        titled_by_file=True,
    )


def _is_checker(file: Path) -> bool:
    is_source = bool(file.suffix) and not is_data_or_document(file.name)
    return is_source and source_name(file.stem).purpose is Purpose.CHECKER
