"""A problem in the judge's own format: case files, and a folder of solutions."""

from __future__ import annotations

import gc
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from judge.building.table import Languages
from judge.errors import short_path, suggest
from judge.formats.loaded import LoadedProblem
from judge.formats.native.case_format import JUDGING_KEYS
from judge.formats.native.case_set import CaseSet, limits_from, read_case_set
from judge.formats.native.input_description import description_from
from judge.formats.solution_folder import discover
from judge.formats.solutions import make_solution, names_of
from judge.model.gaps import GapKind
from judge.model.limits import Limits
from judge.model.problem import Case, Checker, Problem, Solution, Source, Validator, matches
from judge.model.scoring import TOTAL, Group, Member, ScorePolicy
from judge.names.statements import likeliest_first
from judge.yaml_io.fields import Record


@contextmanager
def _without_collection() -> Iterator[None]:
    """Pause the garbage collector, whose passes over new nodes would double the time to load."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


@_without_collection()
def load_problem(
    name: str,
    paths: Sequence[Path],
    solutions_folder: Path | None,
    languages: Languages,
    other_cases: Path | None = None,
    root: Path | None = None,
    statements: Sequence[Path] = (),
) -> LoadedProblem:
    """Load a problem. `other_cases` replaces the cases in `paths`, and its settings win."""
    own, other = read_case_set(paths), read_case_set([other_cases]) if other_cases else None
    own.statements += statements
    loaded = problem_from(name, own, other, solutions_folder, languages, root)
    folders = tuple(path.resolve() for path in (*paths, other_cases) if path and path.is_dir())
    return replace(loaded, problem=replace(loaded.problem, answer_folders=folders))


def problem_from(
    name: str,
    own: CaseSet,
    other: CaseSet | None,
    solutions_folder: Path | None,
    languages: Languages,
    root: Path | None = None,
) -> LoadedProblem:
    """Make a problem from the settings and cases that have been read. `root` is the project's."""
    chosen, sets = other or own, [own, other] if other else [own]
    solutions, spare = _solutions(sets, solutions_folder, languages, root)
    own.settings |= chosen.settings
    own.setting_nodes |= chosen.setting_nodes
    settings = own.settings
    parts = settings.get("parts") or max(own.named_parts(), chosen.named_parts())
    limits, checker = limits_from(settings, Limits()), settings.get("checker", Checker())

    def outside_solution(
        name: str, path: Path, entry: str | None = None, language: str | None = None
    ) -> Solution:
        own_settings: Mapping[str, Any] = next(
            (spare[key] for key in names_of(name, path) if key in spare), {}
        )
        return make_solution(name, Source(path, language, entry), own_settings, languages)

    generator = settings.get("generator")
    description = description_from(own.setting_nodes, own.warnings.append)
    statements = likeliest_first(path for found in sets for path in found.statements)
    is_described = bool(description or statements or "statement" in settings)
    problem = Problem(
        name=name,
        title=" ".join(settings.get("title", "").split()),
        parts=tuple(range(1, parts + 1)) or (None,),
        cases=chosen.cases(parts, limits, checker, generator, is_described),
        solutions=tuple(solutions.values()),
        limits=limits,
        checker=checker,
        reference=_reference(own, solutions, languages),
        generator=generator,
        validators=(Validator(settings["validator"]),) if "validator" in settings else (),
        description=description,
        statement=settings.get("statement"),
        extra_constraints=tuple(settings.get("extra_constraints", ())),
        input_file=settings.get("input_file"),
        output_file=settings.get("output_file"),
        visualizer=settings.get("visualizer"),
        answer_files=tuple(path for found in sets for path in found.answer_files()),
        interactor=settings.get("interactor"),
        objective=settings.get("objective"),
        lowest_score=settings.get("lowest_score"),
        allow=frozenset(map(GapKind, settings.get("allow", ()))),
    )
    if problem.interactor and not problem.objective:
        problem = replace(problem, cases=tuple(map(problem.completed, problem.cases)))
    if "subtasks" in chosen.settings:
        groups, cases = _with_subtasks(settings["subtasks"], problem.cases)
        problem = replace(problem, groups=groups, cases=cases)
    return LoadedProblem(
        problem,
        outside_solution,
        spare_settings={name: entry.node.place for name, entry in spare.items()},
        other_cases=problem.cases if other else None,
        warnings=tuple(warning for found in sets for warning in found.warnings),
        gaps=tuple(gap for found in sets for gap in found.gaps()),
        ignored=tuple(item for found in sets for item in found.ignored),
        possible_statements=tuple(statements),
        settings=frozenset(settings),
        case_settings={
            record.node.place: JUDGING_KEYS.intersection(record)
            for record in chosen.records
            if not JUDGING_KEYS.isdisjoint(record)
        },
    )


def _solutions(
    sets: Sequence[CaseSet], folder: Path | None, languages: Languages, root: Path | None
) -> tuple[dict[str, Solution], dict[str, Record]]:
    """The solutions, and the settings that are left for files on the command line."""
    paths = discover(folder, languages, sets[0].ignored) if folder else {}
    sources = {name: Source(path) for name, path in paths.items()}
    settings: dict[str, dict[str, Any]] = {}
    placed: dict[str, Solution] = {}
    for name, (solution, entry) in sets[0].placed_solutions.items():
        name = solution.path.name if name in sources else name
        _check_language(entry, languages)
        paths[name], placed[name] = solution.path, replace(solution, name=name)
        sources[name], settings[name] = entry.get("command", solution.source), dict(entry)
    spare: dict[str, Record] = {}
    by_file = _names_by_file(paths)
    for found in sets:
        seen = set()
        for written, entry in found.settings.get("solutions", {}).items():
            name = by_file.get(written, written)
            _check_language(entry, languages)
            if name in seen:
                raise entry.node.error(
                    f"the solution '{name}' has settings twice", "Keep one entry."
                )
            seen.add(name)
            if "command" in entry and "source" in entry:
                raise entry.node.error("a solution has `source` or `command`, not both")
            if "command" in entry:
                sources[name] = entry["command"]
            if source := entry.get("source"):
                sources[name] = replace(source, repository=_repository_of(source.path, root))
            if name in sources:
                settings.setdefault(name, {}).update(entry)
            elif (folder or placed) and found is sets[0]:
                where = f" in {short_path(folder)}" if folder and not placed else ""
                cause = f"there is no solution '{written}'{where}"
                raise entry.node.error(cause, suggest(written, sources))
            else:
                spare[name] = entry
    solutions = {
        name: make_solution(name, source, settings.get(name, {}), languages, placed.get(name))
        for name, source in sources.items()
    }
    return solutions, spare


def _repository_of(path: Path, root: Path | None) -> Path:
    """Find the folder in which a source's helpers may be: the project, or its own repository."""
    if root and path.is_relative_to(root):
        return root
    return next((up for up in path.parents if (up / ".git").exists()), path.parent)


def _check_language(entry: Record, languages: Languages) -> None:
    if entry.get("language", "c") not in languages.by_name:
        hint = suggest(entry["language"], languages.by_name)
        raise entry.nodes["language"].error(f"unknown language '{entry['language']}'", hint)


def _names_by_file(paths: Mapping[str, Path]) -> dict[str, str]:
    """A setting may call a solution by its file's name too."""
    return {path.name: name for name, path in reversed(list(paths.items()))}


def _reference(
    found: CaseSet, solutions: dict[str, Solution], languages: Languages
) -> Solution | None:
    if (written := found.settings.get("reference")) is None:
        return None
    node = found.setting_nodes["reference"]
    paths = {name: solution.source.path for name, solution in solutions.items()}
    name = _names_by_file(paths).get(written, written)
    if name in solutions:
        return solutions[name]
    if written and (path := node.document.path.parent / written).exists():
        return make_solution(path.name, Source(path.resolve()), {}, languages)
    raise node.error(f"the reference '{written}' is not a solution", suggest(written, solutions))


def _with_subtasks(
    subtasks: Mapping[str, Record], cases: Sequence[Case]
) -> tuple[tuple[Group, ...], tuple[Case, ...]]:
    """Make the groups, and put each case in its group.

    A case may be in several subtasks. The first one that takes scores sets what its checker may
    give.
    """
    groups: dict[str, Group] = {}
    owners: dict[str, str] = {}
    worths: dict[str, float] = {}
    for name, entry in subtasks.items():
        if "score" not in entry or name == TOTAL:
            raise entry.node.error(f"a subtask needs a `score`, and a name other than '{TOTAL}'")
        for required in entry.get("requires", ()):
            if required not in groups:
                cause = f"'{required}' is not an earlier subtask"
                raise entry.nodes["requires"].error(cause, suggest(required, groups))
        patterns = entry.get("cases", (f"{name}/*",))
        for pattern in patterns:
            if not any(matches(case.name, pattern) for case in cases):
                raise entry.node.error(f"no case matches '{pattern}', in the subtask '{name}'")
        names = [case.name for case in cases if any(matches(case.name, p) for p in patterns)]
        aggregation, best = entry.get("aggregation", "pass-fail"), entry["score"]
        each = best / len(names) if aggregation == "sum" else best
        if aggregation != "pass-fail" and each > 0:
            worths = dict.fromkeys(names, each) | worths
        members = tuple(Member(case, scale=each / worths.get(case, 1)) for case in names)
        groups[name] = Group(
            name, members, aggregation, best, each, requires=entry.get("requires", ())
        )
        owners = dict.fromkeys(names, name) | owners
    best = sum(group.best or 0 for group in groups.values())
    total = Group(TOTAL, tuple(Member(name, True) for name in groups), "sum", best)
    placed = (
        replace(
            case,
            group=owners.get(case.name),
            score_policy=ScorePolicy("bounded", worths[case.name])
            if case.name in worths
            else ScorePolicy(),
        )
        for case in cases
    )
    return (*groups.values(), total), tuple(placed)
