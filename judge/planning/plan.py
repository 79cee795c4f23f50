"""Turning a selection into rows, and a row into jobs."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from judge.building.cache import key_of
from judge.content import Content, RawFile
from judge.data_class import DataClass
from judge.files import RESULTS_FOLDER
from judge.judging.job import Job, Rules
from judge.judging.real_inputs import real_inputs
from judge.model.problem import Case, Part, Problem, Solution
from judge.model.result import Outcome, Result, ResultKey
from judge.planning.selection import Selection
from judge.sandbox.policy import FilePolicy
from judge.sandbox.pool import temporary_folder


class Plan:
    """The work for one problem. Jobs are made only when they are needed, as there may be many."""

    def __init__(
        self, selection: Selection, state_folder: Path, reference_seconds: float | None = None
    ) -> None:
        """`reference_seconds` is a time limit for the reference alone."""
        self._reference_seconds = reference_seconds
        self.selection = selection
        self.problem = problem = selection.problem
        solutions = [*selection.solutions, *filter(None, [problem.reference])]
        self.rules = Rules(
            parts=problem.parts,
            interactor=problem.interactor,
            passes=problem.passes,
            is_interactive=problem.is_interactive,
            checker_sees_solution=problem.checker_sees_solution,
            has_reference=problem.reference is not None,
            policy=_file_policy(problem, solutions, state_folder),
            case_files=tuple(case.place.path for case in selection.cases if case.place),
            answer_files={
                case.name: answer.path
                for case in selection.cases
                if isinstance(answer := case.expected.get(None), RawFile)
            },
        )

    def rows(self) -> list[Row]:
        selection = self.selection
        solutions = {part: selection.solutions_for(part) for part in selection.parts}
        return [
            Row(self, index, case, part, solutions[part])
            for index, case in enumerate(selection.cases)
            for part in case.parts_among(selection.parts)
            if solutions[part]
        ]

    def job(
        self,
        solution: Solution,
        case: Case,
        part: Part,
        later: Sequence[Part] = (),
        kept_as: str = "",
    ) -> Job:
        """Make a job. `later` are parts that its run is to answer too, as it prints every part."""
        is_last_part = part is None or part == case.parts_among(self.selection.parts)[-1]
        if self._reference_seconds and solution == self.problem.reference:
            case = replace(case, limits=replace(case.limits, time=self._reference_seconds))
        job = Job(solution, case, part, self.rules, is_last_part, kept_as=kept_as)
        if not later:
            return job
        jobs = (self.job(solution, case, other, kept_as=kept_as) for other in later)
        return structs.replace(job, later=tuple(structs.replace(j, is_later=True) for j in jobs))

    def answers_at_once(self, solution: Solution) -> bool:
        """Whether one run of this solution gives the answers to all parts."""
        has_parts = len(self.problem.parts) > 1 and not self.problem.is_interactive
        return has_parts and not solution.knows_part


class Row(DataClass, frozen=True, eq=False):
    """One part of one case, with the solutions that are to run on it."""

    plan: Plan
    index: int  # Of the case in its selection.
    case: Case
    part: Part
    solutions: Sequence[Solution]

    def key(self, solution: Solution) -> ResultKey:
        return self.plan.problem.name, solution.name, self.case.name, self.part

    def kept_as(self, solution: Solution) -> str:
        """Name the place for the reference's answer to a generated case. It is empty for others."""
        problem, case = self.plan.problem, self.case
        is_reference = problem.reference and problem.reference.name == solution.name
        if not is_reference or not case.recipe or case.is_checked:
            return ""
        return key_of(problem.name, solution.path, case.recipe, case.arguments, case.environment)

    def result_keys(self) -> list[ResultKey]:
        return list(map(self.key, self.solutions))


class JudgedRow(NamedTuple):
    row: Row
    case: Case  # With the texts that were judged.
    results: list[Result]  # In the order of the solutions. If the run stopped, some are missing.
    trusted: Content | None = None  # The reference's answer, or that of a majority of several.
    reference: Outcome | None = None
    outputs: Mapping[str, Content] = {}  # By solution, where an attempt has kept one.


def _file_policy(problem: Problem, solutions: Sequence[Solution], state_folder: Path) -> FilePolicy:
    """Hide the folders of answers, or just the files where a folder holds something needed."""
    needed = [solution.source.path for solution in solutions if not solution.source.command]
    named = (word for solution in solutions for word in solution.source.command if word[:1] == "/")
    needed += [
        state_folder,
        *map(Path, [*named, tempfile.gettempdir(), temporary_folder(), *os.get_exec_path()]),
    ]
    needed = [path.resolve() for path in needed]
    folders: list[Path] = []
    for folder in problem.answer_folders:
        inside_another = any(map(folder.is_relative_to, folders))
        if not inside_another and not any(path.is_relative_to(folder) for path in needed):
            folders.append(folder)
    prefixes = tuple(f"{folder}/" for folder in folders)
    files = [path for path in problem.answer_files if not str(path).startswith(prefixes)]
    # Stored results hold right answers too.
    hidden = frozenset(map(str, [*folders, *files, (state_folder / RESULTS_FOLDER).resolve()]))
    # However a solution finds its author's own input file, it reads the case's input there.
    trusted = (solution for solution in solutions if not solution.source.untrusted)
    real = {str(path) for solution in trusted for path in real_inputs(solution)} - hidden
    replaced = frozenset(path for path in real if not path.startswith(prefixes))
    return FilePolicy(hidden, replaced=replaced, private=_private(problem, solutions))


def _private(problem: Problem, solutions: Sequence[Solution]) -> frozenset[str]:
    """List the programs that an untrusted solution must not see, wherever they are."""
    if not any(solution.source.untrusted for solution in solutions):
        return frozenset()
    others = (
        path
        for solution in (*problem.solutions, *solutions)
        for path in (
            [solution.source.home]
            if solution.source.home
            else [solution.path, solution.source.path]
        )
    )
    tools = (
        source.path
        for source in (*problem.tools(), *(call.source for call in problem.generators()))
    )
    return frozenset(map(os.path.realpath, (*others, *tools)))
