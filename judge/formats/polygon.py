"""Cases in a Polygon package. Of its problem.xml, only what a verdict cannot do without is read."""

from __future__ import annotations

import shlex
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, fromstring

from judge.content import RawFile
from judge.errors import JudgeError, Place, short_path
from judge.formats.loaded import LoadedProblem
from judge.model.gaps import Gap, GapKind
from judge.model.limits import Limits
from judge.model.problem import Checker


def with_description(
    loaded: LoadedProblem, file: Path, checker: Checker | None, interactor: Checker | None
) -> LoadedProblem:
    """Refuse a problem that lacks the tools that `file` names. The two are the command line's."""
    try:
        root = fromstring(RawFile(file).read())
    except (ParseError, LookupError, ValueError) as error:
        raise JudgeError(f"it is not valid XML: {error}", Place(file)) from None
    problem = loaded.problem
    is_set = {
        "checker": checker or problem.checker != Checker(),
        "interactor": interactor or problem.interactor,
    }
    named = {role: tool for role in is_set if (tool := root.find(f"assets/{role}")) is not None}
    if lacking := [role for role in named if not is_set[role]]:
        options = " ".join(_option(role, named[role], file.parent) for role in lacking)
        cause = f"it names a Polygon {lacking[0]}, but the judge does not read Polygon packages"
        raise JudgeError(cause, Place(file), f"Name the program yourself, with: {options}")
    tests = root.find("judging/testset")
    return loaded if tests is None else _with_test_set(loaded, tests, file)


def _option(role: str, tool: Element, folder: Path) -> str:
    source = tool.find("source")
    path = "FILE" if source is None else short_path(folder / source.get("path", "FILE"))
    return f"--{role} {shlex.quote(f'testlib {shlex.quote(path)}')}"


def _with_test_set(loaded: LoadedProblem, tests: Element, file: Path) -> LoadedProblem:
    """Give the package's limits where the user set none, and look for tests that are missing."""
    milliseconds, memory, promised = (
        int(text) if (text := tests.findtext(key, "").strip()).isdecimal() else 0
        for key in ("time-limit", "memory-limit", "test-count")
    )
    usual, problem = Limits(), loaded.problem

    def limited(limits: Limits) -> Limits:
        return replace(
            limits,
            time=milliseconds / 1000 if milliseconds and limits.time == usual.time else limits.time,
            memory=memory if memory and limits.memory == usual.memory else limits.memory,
        )

    cases = tuple(replace(case, limits=limited(case.limits)) for case in problem.cases)
    folder = (file.parent / tests.findtext("input-path-pattern", "tests/%02d")).parent.resolve()
    found = sum(case.place is not None and case.place.path.parent == folder for case in cases)
    text = f"{short_path(file)} lists {promised:,} tests, but only {found:,} of them are here"
    step = "Run the package's doall.sh, which generates them."
    missing = [Gap(GapKind.MISSING_INPUT, text, step)] if found < promised else []
    return replace(
        loaded,
        problem=replace(problem, cases=cases, limits=limited(problem.limits)),
        other_cases=loaded.other_cases and cases,
        gaps=(*loaded.gaps, *missing),
    )
