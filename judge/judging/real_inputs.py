"""Keeping a solution from its author's own input files, and noticing when that has failed.

A solution must answer the case. One that reads `input.txt` from its real folder, or has it compiled
in, answers another question, and any verdict on that would be false.
"""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from judge.content import Content, RawFile
from judge.errors import JudgeError, short_path
from judge.files import names_in
from judge.judging.scratch_folder import DATA_ENDINGS, RunFiles
from judge.model.problem import STDIN, Case, Solution, Source
from judge.names.data_files import is_like_an_input
from judge.sandbox import reads
from judge.sandbox.policy import FilePolicy
from judge.sandbox.sandbox import Sandbox
from judge.yaml_io.writing import word

_INPUT_FOLDERS = ("in", "input", "inputs", "data")
_FOLDERS_ABOVE = 2


def real_inputs(solution: Solution) -> list[Path]:
    """The user's files that are where the solution looks for its input."""
    file_usage = solution.file_usage
    paths = [folder / name for folder in file_usage.folders for name in solution.input_files]
    paths += map(Path, file_usage.absolute_inputs)
    return [path.resolve() for path in paths if os.path.isfile(path)]


def source_for(solution: Solution, case: Case, policy: FilePolicy) -> Source:
    """The source to build for a case: with the case's input in place of an embedded input file."""
    if places := solution.file_usage.may_embed:
        given = tuple((str(place), case.input) for place in places)
        return replace(solution.source, embedded=given, disposable=case.place is None)
    if not solution.file_usage.embedded:
        return solution.source
    files: dict[str, Content] = {}
    policy = policy.for_source(solution.source)
    for name in solution.file_usage.embedded:
        if name in solution.input_files:
            files[name] = case.input
        elif policy.shows(path := solution.file_usage.folders[0] / name):
            files[name] = RawFile(path)
    disposable = solution.embeds_input and case.place is None
    return replace(solution.source, embedded=tuple(files.items()), disposable=disposable)


def unreachable_input(solution: Solution, sandbox: Sandbox, stderr: str) -> str | None:
    """Explain a crash, if the solution wanted an input file that the judge could not give it."""
    named = [Path(path) for path in solution.file_usage.absolute_inputs]
    named += [path for path in real_inputs(solution) if str(path) in stderr]
    for path in named:
        if not sandbox.replaces(path.resolve()):
            return (
                f"it reads {path}, and the judge cannot put the case's input there.\n"
                "Make that path relative, or read standard input."
            )
    return None


def check_guessed_input(solution: Solution, staged: RunFiles, sandbox: Sandbox) -> None:
    """Refuse a run that read standard input, and also a file that was only guessed to be its input.

    That file may be a table, in whose place the run found the case's input.
    """
    usage = solution.file_usage
    if solution.input_file or not usage.may_be_data or not sandbox.read_stdin():
        return
    for path in usage.may_be_data:
        if path in usage.embedded or reads.was_read(sandbox.scratch / staged.folder / path):
            raise JudgeError(
                f"it reads both standard input and {path}, so the judge cannot tell which is its"
                f" input.\nIf {path} is fixed data, set"
                f" `solutions: {{{word(solution.name)}: {{input_file: '{STDIN}'}}}}`, or give"
                f" --input-file {STDIN}. If it is the input, write its path in place of {STDIN}."
            )


def other_input(solution: Solution, case_files: Sequence[Path], read: str | None) -> str | None:
    """Say why a run that never read the case has probably answered another input.

    `read` is a data file that the run did read.
    """
    file_usage = solution.file_usage
    lead = "it never read the case's input"
    setting = f"set `solutions: {{{word(solution.name)}: {{input_file: PATH}}}}`"
    if file_usage.start and read:
        return f"{lead}, and read {read} instead.\nMake it open {solution.input_files[0]}."
    if file_usage.embeds_files:
        return (
            f"{lead}, and it has a file compiled in.\nIf its source spells that file's path out,"
            f" {setting}. If the path is computed, write it out, or read standard input."
        )
    if not file_usage.may_open_files:
        return None
    other_causes = " If it needs no input, make it read a line anyway."
    if not file_usage.script:
        other_causes += " If its input is compiled in, judge its source instead."
    if paths := [*file_usage.absolute_inputs, *solution.input_files]:
        return (
            f"{lead}, although that was on standard input and in {paths[0]}.\n"
            f"It may read another path.{other_causes}"
        )
    if found := next(_inputs_nearby(solution, case_files), None):
        path = os.path.relpath(found, file_usage.folders[0])
        return (
            f"{lead}, so it may have read {short_path(found)}.\n"
            f"If that is its input, {setting.replace('PATH', word(path))}. If not, set that to the"
            f" path that it opens.{other_causes}"
        )
    return None


def _inputs_nearby(solution: Solution, case_files: Sequence[Path]) -> Iterator[Path]:
    file_usage = solution.file_usage
    folders = (
        file_usage.script.parents[: _FOLDERS_ABOVE + 1] if file_usage.script else file_usage.folders
    )
    cases = {path.resolve() for path in set(case_files)}
    for folder in folders:
        for name in filter(is_like_an_input, names_in(folder)):
            entry = folder / name
            holds_inputs = name.lower() in _INPUT_FOLDERS and entry.is_dir()
            for path in [entry / inner for inner in names_in(entry)] if holds_inputs else [entry]:
                is_data = path.suffix in ("", *DATA_ENDINGS) and path.is_file()
                is_program = not path.suffix and os.access(path, os.X_OK)
                if is_data and not is_program and path.resolve() not in cases:
                    yield path
