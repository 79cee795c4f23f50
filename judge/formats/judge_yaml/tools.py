"""Telling by their names the programs of a repository that solve nothing."""

from __future__ import annotations

import re
from pathlib import PurePath

from judge.programs.runnable import is_test

_CONTEST_TOOL = re.compile(
    r"(?:^|[_-])(?:gen|generator|template|checker|validator|interactor|stress|tester)\d*$"
    r"|^gen(?:erate|erator)?[_-]|^(?:run|tests?|run[_-]?tests?)$|^testing[_-]tool$",
    re.I,
)
_DAY_TOOL = re.compile(
    r"template|skeleton|bench|visuali[sz]|^(?:vis|viz|plot|gen|setup|build)\b", re.I
)


def is_contest_tool(file: PurePath) -> bool:
    return bool(_CONTEST_TOOL.search(file.stem))


def is_day_tool(file: PurePath) -> bool:
    return bool(_DAY_TOOL.search(file.name))


def is_aside(path: str) -> bool:
    """Whether a path from the root is that of a test, a template or a tool for days."""
    file = PurePath(path)
    in_tests = any(folder.lower() in ("test", "tests", "benches") for folder in file.parts[:-1])
    return in_tests or is_test(file) or is_day_tool(file) or "template" in path.lower()
