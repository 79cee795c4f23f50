"""Finding the output that a solution wrote to a file, or saying why there is none."""

from __future__ import annotations

import os
from pathlib import Path

from judge.content import RawFile
from judge.judging.invocation import Invocation
from judge.names.data_files import is_like_an_output
from judge.programs.python_source import why_silent
from judge.sandbox.sandbox import Sandbox


def found_output_file(sandbox: Sandbox, invocation: Invocation, printed: bool) -> str | None:
    """The file that holds the output: `cow.out` after `cow.in`, or any if nothing was printed."""
    inputs = invocation.solution.input_files
    partners = [name.removesuffix(".in") + ".out" for name in inputs if name.endswith(".in")]
    if printed and not partners:
        return None
    name = _output_among(written_files(sandbox, invocation))
    return name if not printed or name in partners else None


def written_files(sandbox: Sandbox, invocation: Invocation) -> dict[str, RawFile]:
    """The files that the run left where it started, or at a path that its source names."""
    stage, file_usage = invocation.stage, invocation.solution.file_usage
    start = sandbox.scratch / stage.folder
    if not file_usage.may_open_files or not os.access(start, os.R_OK | os.X_OK):
        return {}
    paths = {
        name: os.path.normpath(os.path.join(stage.folder, name))
        for name in sorted({*os.listdir(start), *file_usage.outputs})
    }
    return {
        name: file
        for name, path in paths.items()
        if path not in stage.files and (file := sandbox.left_file(path))
    }


def _output_among(written: dict[str, RawFile]) -> str | None:
    """The one file with a name such as `cow.out` or `output.txt`."""
    names = [name for name in written if is_like_an_output(os.path.basename(name))]
    return names[0] if len(names) == 1 else None


def missing_output_advice(
    invocation: Invocation, written: dict[str, RawFile], printed: bool
) -> str | None:
    """Say where the right answer may have gone, or why nothing was printed."""
    if name := _output_among(written) or (None if printed else next(iter(written), None)):
        return f"It wrote {name}. If that is its output, give --output-file {name}."
    if printed or not invocation.program.language.python:
        return None
    why = why_silent(RawFile(invocation.program.main).read())
    return why and f"{why[0].upper()}{why[1:]}."


def overwritten_answer(sandbox: Sandbox, invocation: Invocation) -> str | None:
    """Name the case's answer file, if the solution would overwrite it when it is run by hand."""
    answer = invocation.job.rules.answer_files.get(invocation.case.name)
    if answer is None or not invocation.case.expected:
        return None
    for name in written_files(sandbox, invocation):
        paths = (folder / name for folder in invocation.solution.file_usage.folders)
        if answer.resolve() in map(Path.resolve, paths):
            return name
    return None
