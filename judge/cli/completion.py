"""Shell completion. A project that cannot be read just offers nothing."""

from __future__ import annotations

from pathlib import Path

from typer import Context

from judge.errors import JudgeError
from judge.formats.project import ProjectFiles
from judge.model.problem import Problem


def _project(context: Context) -> ProjectFiles:
    folder = context.params.get("folder")
    try:
        return ProjectFiles.find(Path(folder) if folder else None)
    except JudgeError:
        return ProjectFiles(None)


def _named_problems(context: Context) -> list[Problem]:
    project, given = _project(context), context.params
    words = [
        *context.args,
        *(given.get("targets") or ()),
        given.get("target"),
        given.get("problem_name"),
    ]
    problems = []
    for name in [name for name in project.paths if name in words] or project.paths:
        try:
            problems.append(project.load(name).problem)
        except JudgeError:
            continue
    return problems


def _starting(names: list[str], incomplete: str) -> list[str]:
    return [
        name for name in dict.fromkeys(names) if name.startswith(incomplete) and name.isprintable()
    ]


def problems(context: Context, incomplete: str) -> list[str]:
    return _starting(list(_project(context).paths), incomplete)


def solutions(context: Context, incomplete: str) -> list[str]:
    return _starting(
        [s.name for one in _named_problems(context) for s in one.solutions], incomplete
    )


def cases(context: Context, incomplete: str) -> list[str]:
    return _starting([c.name for one in _named_problems(context) for c in one.cases], incomplete)
