"""Choosing the problems, solutions and cases that the user asked for."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import filterfalse
from pathlib import Path
from typing import TYPE_CHECKING

from judge.building.table import Languages, UnknownLanguage
from judge.data_class import DataClass, field
from judge.discovery.targets import (
    Targets,
    is_path,
    load_targets,
    may_be_collection,
    solution_paths,
)
from judge.errors import JudgeError, Place, short_path, suggest
from judge.files import BEST_SCORES
from judge.formats.loaded import IntendedAs, LoadedProblem
from judge.formats.project import ProjectFiles
from judge.formats.solution_folder import name_all
from judge.formats.solutions import names_of
from judge.model.gaps import GapKind, allowing
from judge.model.problem import Case, Role, Solution, matches
from judge.planning.overrides import Overrides, with_flags
from judge.planning.promises import (
    asks_for_answers,
    gaps_of_files,
    gaps_of_solutions,
    with_promised_runs,
)
from judge.planning.selection import Selection

if TYPE_CHECKING:
    from judge.planning.submissions import Collections


class Criteria(DataClass, frozen=True):
    """What the user asked for. An empty field means everything."""

    targets: tuple[str, ...] = ()  # Problems' names, or paths.
    solutions: tuple[str, ...] = ()  # Names, globs or paths.
    cases: tuple[str, ...] = ()  # Globs.
    parts: tuple[int, ...] = ()
    authors: tuple[str, ...] = ()  # The patterns of `--authors`.
    other_cases: Path | None = None
    input: Case | None = None
    reference: str | None = None  # A name or a path.
    all_examples: bool = False  # Also those that have no answer yet.
    as_one: bool = False  # The command works on one problem.
    is_grading: bool = False  # Any solution from outside is a submission.
    overrides: Overrides = field(default_factory=Overrides)
    rerun_options: tuple[str, ...] = ()  # Options that a command to run it again must repeat.


def select(project: ProjectFiles, criteria: Criteria) -> list[Selection]:
    if criteria.other_cases and not criteria.other_cases.exists():
        raise JudgeError("there is no such file or folder", Place(criteria.other_cases))
    moved = solution_paths(project, criteria.targets)
    named = tuple(filterfalse(set(moved).__contains__, criteria.targets))
    criteria = replace(criteria, solutions=criteria.solutions + moved)
    has_input, has_generator = bool(criteria.input), bool(criteria.overrides.generator)
    targets = Targets(
        named,
        criteria.solutions,
        criteria.other_cases,
        has_input,
        has_generator,
        criteria.as_one,
        criteria.overrides.checker,
        criteria.overrides.interactor,
        criteria.overrides.untrusted,
        bool(criteria.authors),
        bool(criteria.overrides.statement),
        criteria.is_grading,
    )
    problems = _with_statements(load_targets(project, targets), criteria)
    loaded = {loaded.problem.name: loaded for loaded in problems}
    chosen = _choose_solutions(
        problems, criteria.solutions, project.languages, criteria.authors, project.paths
    )
    if pattern := criteria.reference:
        chosen = [
            selection.with_reference(
                _reference(loaded[selection.name], selection, pattern, project.languages)
            )
            for selection in chosen
        ]
    if (criteria.input or criteria.other_cases) and len(chosen) > 1:
        raise JudgeError("say which problem these cases are for", hint=choose_from(chosen))
    if given := criteria.input:
        case = chosen[0].problem.new_case(given.name, given.input, given.place)
        chosen = [replace(chosen[0], cases=(case,), complete=False)]
    if not criteria.cases and not criteria.all_examples:
        chosen = list(map(_without_open_examples, chosen))
    chosen = _choose_parts(_choose_cases(chosen, criteria.cases), criteria.parts)
    chosen = [
        criteria.overrides.apply(replace(selection, home=loaded[selection.name].home))
        for selection in chosen
    ]
    chosen = [
        _finished(selection, loaded[selection.name], criteria, len(problems) == 1)
        for selection in chosen
    ]
    flags = criteria.overrides.flags
    return with_flags(chosen, flags, project.languages) if flags else chosen


def _with_statements(problems: list[LoadedProblem], criteria: Criteria) -> list[LoadedProblem]:
    overrides = criteria.overrides
    if overrides.statement and len(problems) > 1:
        names = ", ".join(loaded.problem.name for loaded in problems)
        raise JudgeError("say which problem this statement is for", hint=f"Choose from: {names}.")

    def stated(loaded: LoadedProblem) -> LoadedProblem:
        is_named = loaded.problem.statement and not loaded.read_only_folder
        may_have_one = overrides.statement or is_named or loaded.possible_statements
        if not may_have_one and (loaded.problem.cases or criteria.input):
            return loaded
        from judge.planning.statements import with_statement

        return with_statement(loaded, overrides)

    return list(map(stated, problems))


def choose_from(selections: Sequence[Selection]) -> str:
    return f"Choose from: {', '.join(selection.name for selection in selections)}."


def solutions_matching(solutions: Sequence[Solution], pattern: str) -> list[Solution]:
    if is_path(pattern):
        wanted = Path(pattern).resolve()
        return [solution for solution in solutions if solution.path.resolve() == wanted]
    exact = [solution for solution in solutions if solution.name == pattern]
    return exact or [
        solution
        for solution in solutions
        if matches(solution.name, pattern) or matches(solution.path.name, pattern)
    ]


def _matching(
    selections: Sequence[Selection], patterns: Sequence[str]
) -> dict[str, list[tuple[str, str]]]:
    """Give the problem and the name of each solution that each pattern means."""
    paths = {pattern: Path(pattern).resolve() for pattern in patterns if is_path(pattern)}
    by_path = defaultdict(list)  # A shell's glob may give a thousand paths.
    for selection in selections if paths else ():
        for solution in selection.solutions:
            by_path[solution.path.resolve()].append((selection.name, solution.name))
    return {
        pattern: by_path[paths[pattern]]
        if pattern in paths
        else [
            (selection.name, solution.name)
            for selection in selections
            for solution in solutions_matching(selection.solutions, pattern)
        ]
        for pattern in patterns
    }


def _everything_in(loaded: LoadedProblem) -> Selection:
    whole = Selection.whole(loaded.problem)
    if loaded.other_cases is None:
        return whole
    return replace(whole, cases=loaded.other_cases, complete=False)


def _choose_solutions(
    problems: list[LoadedProblem],
    patterns: tuple[str, ...],
    languages: Languages,
    authors: tuple[str, ...] = (),
    known_problems: Collection[str] = (),
) -> list[Selection]:
    selections = list(map(_everything_in, problems))
    if not patterns and not authors:
        return selections
    matching = _matching(selections, patterns)
    foreign = [pattern for pattern in patterns if not matching[pattern]]
    collections = _collections(foreign, patterns, selections, languages, authors, known_problems)
    outsiders = []
    for pattern in foreign:
        if collections and pattern in collections.patterns:
            continue
        if not os.path.exists(pattern):
            names = dict.fromkeys(
                own.name for selection in selections for own in selection.solutions
            )
            hint = suggest(pattern, [*(collections.authors if collections else ()), *names])
            raise JudgeError(f"no solution or file is '{pattern}'", hint=hint)
        if len(selections) > 1:
            raise JudgeError(f"say which problem {pattern} solves", hint=choose_from(selections))
        outsiders.append(Path(os.path.abspath(pattern)))
    wanted = {
        found
        for pattern in patterns
        if not (collections and pattern in collections.patterns)
        for found in matching[pattern]
    }
    chosen = []
    for loaded, selection in zip(problems, selections, strict=True):
        own = selection.solutions
        submitted = collections.solutions(loaded) if collections else []
        solutions = [solution for solution in own if (selection.name, solution.name) in wanted]
        taken = {solution.name for solution in (*own, loaded.problem.reference) if solution}
        paths = {}
        for name, path in name_all(list(dict.fromkeys(outsiders))).items():
            name, shown = f"./{name}" if name in taken else name, short_path(path)
            paths[name] = shown if "." in shown else f"./{shown}"
            solutions.append(_outside_solution(loaded, name, path, collections))
        taken.update(paths)
        for solution in submitted:
            name = solution.name
            while name in taken:
                name = f"{name} (submitted)"
            taken.add(name)
            paths[name] = solution.name
            solutions.append(replace(solution, name=name))
        if solutions:
            chosen.append(
                replace(
                    selection,
                    solutions=tuple(solutions),
                    outside_paths=paths,
                    warnings=collections.warnings if collections else (),
                    gaps=collections.gaps(loaded, submitted) if collections else (),
                )
            )
    return chosen


def _outside_solution(
    loaded: LoadedProblem, name: str, path: Path, collections: Collections | None
) -> Solution:
    try:
        return loaded.outside_solution(name, path)
    except UnknownLanguage as error:
        if not collections or not path.is_dir():
            raise
        hint = "\n".join(filter(None, (error.hint, collections.advice_for(path))))
        raise UnknownLanguage(error.cause, error.place, hint) from None


def _collections(
    foreign: Sequence[str],
    patterns: Sequence[str],
    selections: Sequence[Selection],
    languages: Languages,
    authors: Sequence[str],
    known_problems: Collection[str],
) -> Collections | None:
    """Open the folders and zips of submissions, among the patterns that name no solution."""
    if not (paths := list(filter(may_be_collection, foreign))):
        if authors:
            raise JudgeError("--authors needs a folder or a zip of submissions, given with -s")
        return None
    from judge.planning.submissions import Collections

    names = [selection.name for selection in selections]
    found = Collections(paths, patterns, names, languages, authors, known_problems)
    if found.entries and len(selections) > 1 and not found.names_any_problem():
        cause = f"say which problem {next(iter(found.entries))} solves"
        raise JudgeError(cause, hint=choose_from(selections))
    return found


def _reference(
    loaded: LoadedProblem, selection: Selection, pattern: str, languages: Languages
) -> Solution:
    """Find the reference: among the chosen solutions, among the others, or in a file elsewhere."""
    names = {solution.name for solution in selection.solutions}
    others = tuple(own for own in loaded.problem.solutions if own.name not in names)
    problem = replace(loaded.problem, solutions=selection.solutions + others)
    (chosen,) = _choose_solutions([replace(loaded, problem=problem)], (pattern,), languages)
    if len(found := chosen.solutions) > 1:
        raise JudgeError(f"'{pattern}' matches {len(found)} solutions; name one")
    return found[0]


def _without_open_examples(selection: Selection) -> Selection:
    if not selection.problem.in_layout:
        return selection
    kept = tuple(case for case in selection.cases if case.role is not Role.EXAMPLE or case.expected)
    return replace(selection, cases=kept or selection.cases)


def _choose_cases(selections: list[Selection], patterns: tuple[str, ...]) -> list[Selection]:
    if not patterns:
        return selections
    names = dict.fromkeys(case.name for selection in selections for case in selection.cases)
    wanted = set()
    for pattern in patterns:
        found = [pattern] if pattern in names else [n for n in names if matches(n, pattern)]
        if not found:
            raise JudgeError(f"no case matches '{pattern}'", hint=suggest(pattern, names))
        wanted.update(found)
    chosen = []
    for selection in selections:
        if cases := tuple(case for case in selection.cases if case.name in wanted):
            complete = selection.complete and len(cases) == len(selection.cases)
            chosen.append(replace(selection, cases=cases, complete=complete))
    return chosen


def _choose_parts(selections: list[Selection], parts: tuple[int, ...]) -> list[Selection]:
    if not parts:
        return selections
    for part in parts:
        if not any(part in selection.parts for selection in selections):
            raise JudgeError(f"no problem chosen has a part {part}")
    chosen = []
    for selection in selections:
        if kept := tuple(part for part in selection.parts if part in parts):
            complete = selection.complete and kept == selection.parts
            chosen.append(replace(selection, parts=kept, complete=complete))
    return chosen


def _finished(
    selection: Selection, loaded: LoadedProblem, criteria: Criteria, is_alone: bool
) -> Selection:
    """Add what the loader learned, and the gaps in what the user chose."""
    narrowed = {
        IntendedAs.SOLUTION: bool(criteria.solutions),
        IntendedAs.CASE: bool(criteria.cases or criteria.input),
    }
    ignored = tuple(
        ignored_file._replace(intended_as=None)
        if ignored_file.intended_as and narrowed.get(ignored_file.intended_as)
        else ignored_file
        for ignored_file in loaded.ignored
    )
    selection = with_promised_runs(replace(selection, ignored=ignored))
    is_named = len(criteria.targets or criteria.solutions) == 1 and is_alone and not criteria.as_one
    if criteria.input or (is_named and asks_for_answers(selection)):
        # The user wants to see an answer that nobody knows yet.
        allow = selection.problem.allow | {GapKind.MISSING_ANSWER}
        selection = replace(selection, problem=replace(selection.problem, allow=allow))
    is_narrowed = any(narrowed.values()) or bool(criteria.parts or criteria.other_cases)
    of_loader = (*loaded.gaps, *(() if is_narrowed else loaded.strays))
    found = allowing(
        (*of_loader, *selection.gaps, *gaps_of_files(selection)), selection.problem.allow
    )
    unsolved = () if criteria.solutions else gaps_of_solutions(selection, loaded)
    gaps = allowing((*found, *unsolved), selection.problem.allow)
    # What a reader of files finds is shown at once, as the runs may take long.
    open_gaps = (gap.text for gap in found if gap.is_open)
    unused = _unused_settings(selection, loaded) if criteria.solutions else ()
    warnings = (*loaded.warnings, *selection.warnings, *open_gaps, *unused)
    notes = () if criteria.input or criteria.other_cases else loaded.notes
    return replace(
        selection,
        gaps=gaps,
        warnings=tuple(dict.fromkeys(warnings)),
        rerun_arguments=loaded.rerun_arguments + criteria.rerun_options,
        outside_paths={**loaded.solution_paths, **selection.outside_paths},
        notes=(*filter(None, [loaded.statement_note]), *notes),
        statement_note=loaded.statement_note,
        brute_force=loaded.brute_force,
        read_only_folder=loaded.read_only_folder,
        best_scores=_best_scores_file(loaded, criteria) if selection.problem.objective else None,
    )


def _best_scores_file(loaded: LoadedProblem, criteria: Criteria) -> Path | None:
    if loaded.read_only_folder or criteria.overrides.changes_scoring(loaded.problem):
        return None
    return (loaded.home.folder if loaded.home else Path.cwd()) / BEST_SCORES


def _unused_settings(selection: Selection, loaded: LoadedProblem) -> list[str]:
    """Warn of settings that match no solution, while some solution has none. It may be a typo."""
    spare = loaded.spare_settings
    everyone = [*selection.solutions, *filter(None, [selection.problem.reference])]
    names = [names_of(solution.name, solution.path) for solution in everyone]
    if all(any(name in spare for name in own) for own in names):
        return []
    used = {name for own in names for name in own}
    return [
        f"{place}: the settings for '{name}' are not used, since no solution has that name"
        for name, place in spare.items()
        if name not in used
    ]
