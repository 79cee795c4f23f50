"""Finding the programs and cases among a repository's files that `judge.yaml` misses."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator, Sequence, Set
from dataclasses import replace
from functools import cache
from pathlib import Path

from judge.content import RawFile
from judge.formats.judge_yaml.answers import UnusedAnswer, unused_answers
from judge.formats.judge_yaml.matching import JudgeYaml
from judge.formats.judge_yaml.patterns import Pattern
from judge.formats.loaded import IgnoredFile, IntendedAs, LoadedProblem
from judge.formats.project import reporter_among
from judge.model.problem import Problem, Solution, Source
from judge.names.cases import UNNAMED, find_cases
from judge.names.sources import is_aside, is_tool
from judge.programs.extensions import is_data_or_document, is_program_or_document
from judge.programs.scan import scan

_DEFINES = re.compile(r"\b(?:def|class|function|module|exports?|sub)\b")
_STEP = "Add a pattern for it to judge.yaml, or name it under `ignore` there."


def with_leftovers(judge_yaml: JudgeYaml, problems: Sequence[LoadedProblem]) -> list[LoadedProblem]:
    """Let one of a project's problems report the answers, programs and cases that none uses."""
    unused, unplaced = leftovers(judge_yaml, [loaded.problem for loaded in problems])
    reporter = problems[reporter_among(problems)]
    strays = (*reporter.strays, *(answer.gap for answer in unused))
    complete = replace(reporter, ignored=(*reporter.ignored, *unplaced), strays=strays)
    return [complete if loaded is reporter else loaded for loaded in problems]


def leftovers(
    judge_yaml: JudgeYaml, problems: Sequence[Problem]
) -> tuple[list[UnusedAnswer], list[IgnoredFile]]:
    """Find the unused answer files, and the other files that none of a project's problems takes."""
    used = {path for problem in problems for path in problem.answer_files}
    unused = list(unused_answers(judge_yaml, used))
    return unused, _unplaced_files(judge_yaml, problems, {answer.path for answer in unused})


def _unplaced_files(
    judge_yaml: JudgeYaml, problems: Sequence[Problem], reported: Set[Path]
) -> list[IgnoredFile]:
    """`reported` are answer files that have a gap already."""
    solutions = [solution for problem in problems for solution in problem.solutions]
    inputs = {path for problem in problems for path in _inputs_of(problem)}
    placed = {match.path for found in judge_yaml.problems.values() for match in found}
    folders = {path.parent for path in (*placed, *inputs)} | _folders_of_patterns(judge_yaml)
    folders -= judge_yaml.ignored_folders
    known = placed | inputs | {file.path for file in judge_yaml.ignored}
    known |= {source.path for problem in problems for source in _tools_of(problem)}
    files = [file for folder in sorted(folders) for file in judge_yaml.repository.in_folder(folder)]
    programs = [file for file in files if file not in known and _is_program(judge_yaml, file)]
    if programs:
        loaded = {path for solution in solutions for path in _loaded_by(judge_yaml, solution)}
        programs = [file for file in programs if loaded.isdisjoint((file, file.resolve()))]
    known |= {*_inputs_of_ignored(judge_yaml)}
    cases = [
        (given, answers[0])
        for given, answers in _pairs(judge_yaml, folders, known)
        if reported.isdisjoint(answers) and not any(map(judge_yaml.ignores_file, (given, *answers)))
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


def _inputs_of_ignored(judge_yaml: JudgeYaml) -> Iterator[Path]:
    for match in judge_yaml.ignored_matches:
        for pattern in (*match.entry.inputs, *match.entry.examples):
            yield from (path for path, _ in pattern.matches(judge_yaml.repository, match.fields))


def _folders_of_patterns(judge_yaml: JudgeYaml) -> set[Path]:
    entries = judge_yaml.definition.entries
    texts = {
        os.path.dirname(p.text) for entry in entries for p in (*entry.solutions, *entry.inputs)
    }
    return {path for text in texts for path, _ in Pattern(text).matches(judge_yaml.repository, {})}


def _is_program(judge_yaml: JudgeYaml, file: Path) -> bool:
    if is_data_or_document(file.name) or judge_yaml.ignores_file(file):
        return False
    if is_tool(file.stem) or is_aside(os.path.relpath(file, judge_yaml.root)):
        return False
    language = judge_yaml.languages.of_file(file) if _is_readable(file) else None
    if language is None or file.stem == "__init__":
        return False
    if scan(file).is_program(language):
        return True
    # A script that defines nothing is no library, even if it does not plainly print.
    code = "" if language.compiler else scan(file).code
    return bool(code.strip()) and not _DEFINES.search(code)


def _loaded_by(judge_yaml: JudgeYaml, solution: Solution) -> tuple[Path, ...]:
    found = judge_yaml.languages.manifest(solution.source)
    return (
        *found.code,
        *solution.source.also_loads,
        *solution.file_usage.companions,
    )


def _pairs(
    judge_yaml: JudgeYaml, folders: Collection[Path], known: Collection[Path]
) -> Iterator[tuple[Path, list[Path]]]:
    """Pair the unknown files of these folders, and those anywhere in one problem's own folder."""
    repository = judge_yaml.repository
    is_near = cache(
        lambda folder: (
            folder in folders or not all(map(judge_yaml.is_shared, (folder, *folder.parents)))
        )
    )
    files = {
        os.path.relpath(file, judge_yaml.root): file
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
