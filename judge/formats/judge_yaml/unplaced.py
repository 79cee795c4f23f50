"""Finding the programs and cases that lie among a layout's files, but that its patterns miss."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator, Sequence, Set
from functools import cache
from pathlib import Path

from judge.content import RawFile
from judge.formats.judge_yaml.matching import Layout
from judge.formats.judge_yaml.patterns import Pattern
from judge.formats.loaded import IgnoredFile, IntendedAs
from judge.model.problem import Problem, Solution, Source
from judge.names.cases import UNNAMED, find_cases
from judge.names.sources import is_aside, is_tool
from judge.programs.extensions import is_data_or_document, is_program_or_document
from judge.programs.scan import scan

_DEFINES = re.compile(r"\b(?:def|class|function|module|exports?|sub)\b")
_STEP = "Add a pattern for it to judge.yaml, or name it under `ignore` there."


def unplaced_files(
    layout: Layout, problems: Sequence[Problem], reported: Set[Path] = frozenset()
) -> list[IgnoredFile]:
    """`problems` are all of the project's. `reported` are answer files that have a gap already."""
    solutions = [solution for problem in problems for solution in problem.solutions]
    inputs = {path for problem in problems for path in _inputs_of(problem)}
    placed = {match.path for found in layout.problems.values() for match in found}
    folders = {path.parent for path in (*placed, *inputs)} | _folders_of_patterns(layout)
    folders -= layout.ignored_folders
    known = placed | inputs | {file.path for file in layout.ignored}
    known |= {source.path for problem in problems for source in _tools_of(problem)}
    files = [file for folder in sorted(folders) for file in layout.repository.in_folder(folder)]
    programs = [file for file in files if file not in known and _is_program(layout, file)]
    if programs:
        loaded = {path for solution in solutions for path in _loaded_by(layout, solution)}
        programs = [file for file in programs if loaded.isdisjoint((file, file.resolve()))]
    known |= {*_inputs_of_ignored(layout)}
    cases = [
        (given, answers[0])
        for given, answers in _pairs(layout, folders, known)
        if reported.isdisjoint(answers) and not any(map(layout.ignores_file, (given, *answers)))
    ]
    reason = "it is a program, but no `solution` in judge.yaml takes it"
    missed = [IgnoredFile(file, reason, IntendedAs.SOLUTION, _STEP) for file in programs]
    for given, answer in cases:
        reason = f"it is a case with {answer.name}, but no `input` in judge.yaml takes it"
        missed.append(IgnoredFile(given, reason, IntendedAs.CASE, _STEP))
    return missed


def _inputs_of(problem: Problem) -> Iterator[Path]:
    yield from (case.input.path for case in problem.cases if isinstance(case.input, RawFile))
    yield from (path for solution in problem.solutions for path in solution.input_places)


def _tools_of(problem: Problem) -> Iterator[Source]:
    yield from problem.tools()
    yield from (call.source for call in problem.generators())
    yield from (own.source for own in (*problem.solutions, problem.reference) if own)


def _inputs_of_ignored(layout: Layout) -> Iterator[Path]:
    for match in layout.ignored_matches:
        for pattern in (*match.entry.inputs, *match.entry.examples):
            yield from (path for path, _ in pattern.matches(layout.repository, match.fields))


def _folders_of_patterns(layout: Layout) -> set[Path]:
    entries = layout.definition.entries
    texts = {
        os.path.dirname(p.text) for entry in entries for p in (*entry.solutions, *entry.inputs)
    }
    return {path for text in texts for path, _ in Pattern(text).matches(layout.repository, {})}


def _is_program(layout: Layout, file: Path) -> bool:
    if is_data_or_document(file.name) or layout.ignores_file(file):
        return False
    if is_tool(file.stem) or is_aside(os.path.relpath(file, layout.root)):
        return False
    language = layout.languages.of_file(file) if _is_readable(file) else None
    if language is None or file.stem == "__init__":
        return False
    if scan(file).is_program(language):
        return True
    # A script that defines nothing is no library, even if it does not plainly print.
    code = "" if language.compiler else scan(file).code
    return bool(code.strip()) and not _DEFINES.search(code)


def _loaded_by(layout: Layout, solution: Solution) -> tuple[Path, ...]:
    found = layout.languages.manifest(solution.source)
    return (
        *found.code,
        *solution.source.also_loads,
        *solution.file_usage.companions,
    )


def _pairs(
    layout: Layout, folders: Collection[Path], known: Collection[Path]
) -> Iterator[tuple[Path, list[Path]]]:
    """Pair the unknown files of these folders, and those anywhere in one problem's own folder."""
    repository = layout.repository
    is_near = cache(
        lambda folder: (
            folder in folders or not all(map(layout.is_shared, (folder, *folder.parents)))
        )
    )
    files = {
        os.path.relpath(file, layout.root): file
        for file in repository.files
        if file not in known and is_near(file.parent) and not is_program_or_document(file.name)
    }
    for case in find_cases(files):
        answers = [file for file in case.answers if _is_readable(file) and os.path.getsize(file)]
        # A plain `input.txt` and `output.txt` are the files of a run by hand.
        if (
            answers
            and os.path.basename(case.name) != UNNAMED
            and "template" not in case.name.lower()
        ):
            yield from ((given, answers) for given in case.inputs)


def _is_readable(file: Path) -> bool:
    return os.path.isfile(file) and os.access(file, os.R_OK)
