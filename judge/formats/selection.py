"""From what the user asked for to the problems, solutions and cases to judge."""

from __future__ import annotations

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from judge.checkers.registry import doubt_about
from judge.errors import JudgeError, Place, short_path, suggest
from judge.formats.discovery import name_all
from judge.formats.project import ProjectFiles
from judge.formats.solutions import names_of
from judge.formats.targets import is_path, load_targets, solution_paths
from judge.model.problem import Case, Checker, IntendedAs, Problem, Solution, Source, matches

_MOST_WARNINGS = 10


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
    output_file: str | None = None
    generator: Source | None = None
    reference: str | None = None  # A name or a path.
    echo: tuple[str, ...] = ()  # Options that a command to run it again must repeat.


def select(project: ProjectFiles, selection: Selection) -> list[Problem]:
    if selection.other_cases and not selection.other_cases.exists():
        raise JudgeError("there is no such file or folder", Place(selection.other_cases))
    moved = solution_paths(project, selection.targets)
    named = tuple(target for target in selection.targets if target not in moved)
    selection = replace(selection, solutions=selection.solutions + moved)
    has_inputs = bool(selection.input or selection.generator)
    problems = load_targets(project, named, selection.solutions, selection.other_cases, has_inputs)
    whole = {problem.name: problem for problem in problems}
    problems = _choose_solutions(problems, selection.solutions)
    if selection.reference:
        problems = [_with_reference(p, whole[p.name], selection.reference) for p in problems]
    if (selection.input or selection.other_cases) and len(problems) > 1:
        names = ", ".join(problem.name for problem in problems)
        raise JudgeError("say which problem these cases are for", hint=f"Choose from: {names}.")
    if selection.input:
        given = selection.input
        cases = (problems[0].new_case(given.name, given.input, given.place),)
        problems = [replace(problems[0], cases=cases, complete=False)]
    problems = _choose_parts(_choose_cases(problems, selection.cases), selection.parts)
    problems = [_with_files(_overridden(one, selection), selection) for one in problems]
    return [_with_warnings(problem, selection) for problem in problems]


def _with_warnings(problem: Problem, selection: Selection) -> Problem:
    """Warn of each ignored file that would have been part of what the user chose."""
    narrowed = {
        IntendedAs.SOLUTION: bool(selection.solutions),
        IntendedAs.CASE: bool(selection.cases or selection.input),
    }
    ignored = tuple(
        one._replace(intended_as=None) if one.intended_as and narrowed.get(one.intended_as) else one
        for one in problem.ignored
    )
    missed = [one.warning for one in ignored if one.intended_as]
    if len(missed) > _MOST_WARNINGS:
        more = f"{len(missed) - _MOST_WARNINGS:,} more files are ignored; `judge list` shows them"
        missed[_MOST_WARNINGS:] = [more]
    checkers = dict.fromkeys(
        [problem.checker, *{id(c.checker): c.checker for c in problem.cases}.values()]
    )
    doubts = filter(None, map(doubt_about, checkers))
    warnings = (*problem.warnings, *missed, *doubts, *_unused_settings(problem))
    return replace(problem, ignored=ignored, warnings=tuple(dict.fromkeys(warnings)))


def _with_files(problem: Problem, selection: Selection) -> Problem:
    solutions = tuple(_with_file_settings(one, problem, selection) for one in problem.solutions)
    reference = problem.reference and _with_file_settings(problem.reference, problem, selection)
    return replace(problem, solutions=solutions, reference=reference)


def _with_file_settings(solution: Solution, problem: Problem, selection: Selection) -> Solution:
    """The command line beats a solution's setting, which beats the problem's."""
    return replace(
        solution,
        input_file=selection.input_file or solution.input_file or problem.input_file,
        output_file=selection.output_file or solution.output_file or problem.output_file,
    )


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


def find_solution(problem: Problem, pattern: str) -> Solution:
    """The one solution that a name or a path means, with the problem's file settings."""
    found = _choose_solutions([problem], (pattern,))[0].solutions
    if len(found) > 1:
        raise JudgeError(f"'{pattern}' matches {len(found)} solutions; name one")
    return _with_file_settings(found[0], problem, Selection())


def _with_reference(chosen: Problem, whole: Problem, pattern: str) -> Problem:
    """The reference may be among the chosen solutions, among the others, or a file elsewhere."""
    others = tuple(one for one in whole.solutions if one not in chosen.solutions)
    everyone = replace(whole, solutions=chosen.solutions + others)
    return replace(chosen, reference=find_solution(everyone, pattern))


def _choose_solutions(problems: list[Problem], patterns: tuple[str, ...]) -> list[Problem]:
    if not patterns:
        return problems
    outsiders = []
    for pattern in patterns:
        if any(solutions_matching(problem, pattern) for problem in problems):
            continue
        if not os.path.exists(pattern):
            names = dict.fromkeys(one.name for problem in problems for one in problem.solutions)
            raise JudgeError(f"no solution or file is '{pattern}'", hint=suggest(pattern, names))
        if len(problems) > 1:
            hint = f"Choose from: {', '.join(problem.name for problem in problems)}."
            raise JudgeError(f"say which problem {pattern} solves", hint=hint)
        outsiders.append(Path(os.path.abspath(pattern)))
    chosen = []
    for problem in problems:
        wanted = {one.name for pattern in patterns for one in solutions_matching(problem, pattern)}
        solutions = [one for one in problem.solutions if one.name in wanted]
        taken = {one.name for one in (*problem.solutions, problem.reference) if one}
        for name, path in name_all(list(dict.fromkeys(outsiders))).items():
            address = short_path(path) if "." in short_path(path) else f"./{short_path(path)}"
            name = f"./{name}" if name in taken else name
            assert problem.admit
            solutions.append(replace(problem.admit(name, path), address=address))
        if solutions:
            chosen.append(replace(problem, solutions=tuple(solutions)))
    return chosen


def _unused_settings(problem: Problem) -> list[str]:
    """Settings that match no solution, while some solution has none that match: a likely slip."""
    spare = problem.spare_settings
    everyone = [*problem.solutions, *filter(None, [problem.reference])]
    used = [spare.keys() & names_of(one.name, one.path) for one in everyone]
    return [
        f"{place}: the settings for '{name}' are not used, since no solution has that name"
        for name, place in spare.items()
        if not all(used) and not any(name in names for names in used)
    ]


def _choose_cases(problems: list[Problem], patterns: tuple[str, ...]) -> list[Problem]:
    if not patterns:
        return problems
    names = dict.fromkeys(case.name for problem in problems for case in problem.cases)
    wanted = set()
    for pattern in patterns:
        found = [pattern] if pattern in names else [n for n in names if matches(n, pattern)]
        if not found:
            raise JudgeError(f"no case matches '{pattern}'", hint=suggest(pattern, names))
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
