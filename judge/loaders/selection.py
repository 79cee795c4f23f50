"""From what the user asked for to the problems, solutions and cases to judge."""

from __future__ import annotations

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from judge.errors import JudgeError, Place, short_path, suggest
from judge.loaders.project import Project
from judge.loaders.solutions import make_solution, name_all
from judge.loaders.targets import is_path, load_targets, solution_paths
from judge.model.problem import Case, Checker, Problem, Solution, Source, matches


@dataclass(frozen=True)
class Selection:
    targets: tuple[str, ...] = ()  # Problems' names, or paths.
    solutions: tuple[str, ...] = ()  # Names, globs or paths.
    cases: tuple[str, ...] = ()  # Globs.
    parts: tuple[int, ...] = ()
    other_cases: Path | None = None
    input: Case | None = None
    time_limit: float | None = None
    memory_limit: int | None = None
    checker: Checker | None = None
    input_file: str | None = None
    generator: Source | None = None
    reference: str | None = None  # A name or a path.
    echo: tuple[str, ...] = ()  # Options that a command to run it again must repeat.


def select(project: Project, selection: Selection) -> list[Problem]:
    if selection.other_cases and not selection.other_cases.exists():
        raise JudgeError("there is no such file or folder", Place(selection.other_cases))
    moved = solution_paths(project, selection.targets)
    named = tuple(target for target in selection.targets if target not in moved)
    selection = replace(selection, solutions=selection.solutions + moved)
    has_inputs = bool(selection.input or selection.generator)
    problems = load_targets(project, named, selection.solutions, selection.other_cases, has_inputs)
    whole = {problem.name: problem for problem in problems}
    problems = _choose_solutions(project, problems, selection.solutions)
    if selection.reference:
        problems = [
            _with_reference(project, p, whole[p.name], selection.reference) for p in problems
        ]
    if (selection.input or selection.other_cases) and len(problems) > 1:
        names = ", ".join(problem.name for problem in problems)
        raise JudgeError("say which problem these cases are for", cure=f"Choose from: {names}.")
    if selection.input:
        given = selection.input
        cases = (problems[0].new_case(given.name, given.input, given.place),)
        problems = [replace(problems[0], cases=cases, complete=False)]
    problems = _choose_parts(_choose_cases(problems, selection.cases), selection.parts)
    return [_with_files(_overridden(one, selection), selection.input_file) for one in problems]


def _with_files(problem: Problem, input_file: str | None) -> Problem:
    """The command line beats a solution's setting, which beats the problem's."""

    def completed(one: Solution) -> Solution:
        return replace(
            one,
            input_file=input_file or one.input_file or problem.input_file,
            output_file=one.output_file or problem.output_file,
        )

    reference = problem.reference and completed(problem.reference)
    return replace(problem, solutions=tuple(map(completed, problem.solutions)), reference=reference)


def solutions_matching(problem: Problem, pattern: str) -> list[Solution]:
    if is_path(pattern):
        wanted = Path(pattern).resolve()
        return [one for one in problem.solutions if one.path.resolve() == wanted]
    exact = [one for one in problem.solutions if one.name == pattern]
    return exact or [
        one
        for one in problem.solutions
        if matches(one.name, pattern) or matches(one.path.name, pattern)
    ]


def find_solution(project: Project, problem: Problem, pattern: str) -> Solution:
    """The one solution that a name or a path means."""
    found = _choose_solutions(project, [problem], (pattern,))[0].solutions
    if len(found) > 1:
        raise JudgeError(f"'{pattern}' matches {len(found)} solutions; name one")
    return found[0]


def _with_reference(project: Project, chosen: Problem, whole: Problem, pattern: str) -> Problem:
    """The reference may be among the chosen solutions, among the others, or a file elsewhere."""
    others = tuple(one for one in whole.solutions if one not in chosen.solutions)
    everyone = replace(whole, solutions=chosen.solutions + others)
    return replace(chosen, reference=find_solution(project, everyone, pattern))


def _choose_solutions(
    project: Project, problems: list[Problem], patterns: tuple[str, ...]
) -> list[Problem]:
    if not patterns:
        return problems
    outsiders = []
    for pattern in patterns:
        if any(solutions_matching(problem, pattern) for problem in problems):
            continue
        if not os.path.exists(pattern):
            names = dict.fromkeys(one.name for problem in problems for one in problem.solutions)
            raise JudgeError(f"no solution or file is '{pattern}'", cure=suggest(pattern, names))
        if len(problems) > 1:
            cure = f"Choose from: {', '.join(problem.name for problem in problems)}."
            raise JudgeError(f"say which problem {pattern} solves", cure=cure)
        outsiders.append(Path(os.path.abspath(pattern)))
    chosen = []
    for problem in problems:
        wanted = {one.name for pattern in patterns for one in solutions_matching(problem, pattern)}
        solutions = [one for one in problem.solutions if one.name in wanted]
        taken = {one.name for one in (*problem.solutions, problem.reference) if one}
        for name, path in name_all(list(dict.fromkeys(outsiders))).items():
            address = short_path(path) if "." in short_path(path) else f"./{short_path(path)}"
            name = f"./{name}" if name in taken else name
            if problem.admit:
                solution = problem.admit(name, path)
            else:
                solution = make_solution(name, Source(path), {}, project.languages)
            solutions.append(replace(solution, address=address))
        if solutions:
            chosen.append(replace(problem, solutions=tuple(solutions)))
    return chosen


def _choose_cases(problems: list[Problem], patterns: tuple[str, ...]) -> list[Problem]:
    if not patterns:
        return problems
    names = dict.fromkeys(case.name for problem in problems for case in problem.cases)
    wanted = set()
    for pattern in patterns:
        found = [pattern] if pattern in names else [n for n in names if matches(n, pattern)]
        if not found:
            raise JudgeError(f"no case matches '{pattern}'", cure=suggest(pattern, names))
        wanted.update(found)
    chosen = []
    for problem in problems:
        if cases := tuple(case for case in problem.cases if case.name in wanted):
            complete = problem.complete and len(cases) == len(problem.cases)
            chosen.append(replace(problem, cases=cases, complete=complete))
    return chosen


def _choose_parts(problems: list[Problem], parts: tuple[int, ...]) -> list[Problem]:
    if not parts:
        return problems
    for part in parts:
        if not any(part in problem.parts for problem in problems):
            raise JudgeError(f"no problem chosen has a part {part}")
    chosen = []
    for problem in problems:
        if kept := tuple(part for part in problem.parts if part in parts):
            complete = problem.complete and kept == problem.parts
            chosen.append(replace(problem, chosen_parts=kept, complete=complete))
    return chosen


def _overridden(problem: Problem, selection: Selection) -> Problem:
    """The command line wins over a problem's settings and a case's own."""
    given: dict[str, Any] = {"time": selection.time_limit, "memory": selection.memory_limit}
    limits = {name: value for name, value in given.items() if value}
    checker = selection.checker
    generator = selection.generator or problem.generator
    problem = replace(problem, address=problem.address + selection.echo, generator=generator)
    if not limits and not checker:
        return problem
    changed = {old: replace(old, **limits) for old in {case.limits for case in problem.cases}}
    cases = tuple(
        replace(case, limits=changed[case.limits], checker=checker or case.checker)
        for case in problem.cases
    )
    new_limits = replace(problem.limits, **limits)
    if timing := problem.timing:  # Its cases are run to set the limit, and their results are kept.
        own = (
            replace(c, limits=replace(c.limits, **limits), checker=checker or c.checker)
            for c in timing.cases
        )
        problem = replace(
            problem, timing=None if selection.time_limit else replace(timing, cases=tuple(own))
        )
    return replace(problem, cases=cases, limits=new_limits, checker=checker or problem.checker)
