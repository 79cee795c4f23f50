"""A problem in the judge's own format: case files, and a folder of solutions."""

from __future__ import annotations

import gc
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from judge.documents.fields import entries_of
from judge.errors import short_path, suggest
from judge.languages.table import Languages
from judge.loaders.case_set import CaseSet, limits_from, read_case_set
from judge.loaders.solutions import discover, make_solution
from judge.loaders.subtasks import with_subtasks
from judge.model.limits import Limits
from judge.model.problem import Checker, Problem, Solution, Source, Validator


@contextmanager
def _without_collection() -> Iterator[None]:
    """The garbage collector's passes over so many new nodes would double the time to load."""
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
) -> Problem:
    """`other_cases` takes the place of the cases in `paths`, and its settings win."""
    own = chosen = read_case_set(paths)
    if other_cases:
        chosen = read_case_set([other_cases])
        own.settings |= chosen.settings
        own.setting_nodes |= chosen.setting_nodes
    settings = own.settings
    parts = settings.get("parts") or max(own.named_parts(), chosen.named_parts())
    limits, checker = limits_from(settings, Limits()), settings.get("checker", Checker())
    solutions = _solutions(own, solutions_folder, languages)
    sets = [own, chosen] if other_cases else [own]
    folders = [path for path in (*paths, other_cases) if path and path.is_dir()]
    problem = Problem(
        name=name,
        title=" ".join(settings.get("title", "").split()),
        parts=tuple(range(1, parts + 1)) or (None,),
        cases=chosen.cases(parts, limits, checker),
        solutions=tuple(solutions.values()),
        limits=limits,
        checker=checker,
        reference=_reference(own, solutions, languages),
        generator=settings.get("generator"),
        validators=(Validator(settings["validator"]),) if "validator" in settings else (),
        input_file=settings.get("input_file"),
        output_file=settings.get("output_file"),
        visualizer=settings.get("visualizer"),
        answer_folders=tuple(folder.resolve() for folder in folders),
        answer_files=tuple(path for found in sets for path in found.answer_files()),
        warnings=tuple(warning for found in sets for warning in found.warnings),
        passed_over=tuple(item for found in sets for item in found.passed_over),
        complete=other_cases is None,
        interactor=settings.get("interactor"),
    )
    if problem.interactor:
        problem = replace(problem, cases=tuple(map(problem.completed, problem.cases)))
    if "subtasks" in chosen.settings:
        groups, cases = with_subtasks(settings["subtasks"], problem.cases)
        problem = replace(problem, groups=groups, cases=cases)
    return problem


def _solutions(found: CaseSet, folder: Path | None, languages: Languages) -> dict[str, Solution]:
    paths = discover(folder, languages, found.passed_over) if folder else {}
    sources = {name: Source(path) for name, path in paths.items()}
    settings: dict[str, Mapping[str, Any]] = {}
    for written, entry in found.settings.get("solutions", {}).items():
        name = _name_meant(written, paths)
        node = entries_of(found.setting_nodes["solutions"])[written]
        if "command" in entry:
            sources[name] = entry["command"]
        elif name not in sources and folder:
            cause = f"there is no solution '{written}' in {short_path(folder)}"
            raise node.error(cause, suggest(written, sources))
        if entry.get("language", "c") not in languages.by_name:
            cure = suggest(entry["language"], languages.by_name)
            raise entry.nodes["language"].error(f"unknown language '{entry['language']}'", cure)
        if settings.setdefault(name, entry) is not entry:
            raise node.error(f"the solution '{name}' has settings twice", "Keep one entry.")
    return {
        name: make_solution(name, source, settings.get(name, {}), languages)
        for name, source in sources.items()
    }


def _name_meant(written: str, paths: Mapping[str, Path]) -> str:
    """A solution also goes by its file's name."""
    return next((name for name, path in paths.items() if path.name == written), written)


def _reference(
    found: CaseSet, solutions: dict[str, Solution], languages: Languages
) -> Solution | None:
    if (written := found.settings.get("reference")) is None:
        return None
    node = found.setting_nodes["reference"]
    name = _name_meant(written, {name: one.source.path for name, one in solutions.items()})
    if name in solutions:
        return solutions[name]
    if written and (path := node.document.path.parent / written).exists():
        return make_solution(path.name, Source(path.resolve()), {}, languages)
    raise node.error(f"the reference '{written}' is not a solution", suggest(written, solutions))
