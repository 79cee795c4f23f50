"""The settings that DOMjudge and BAPCtools keep outside problem.yaml."""

from __future__ import annotations

import re

from judge.errors import JudgeError, Place
from judge.formats.icpc.folder import Package
from judge.units import parse_seconds
from judge.yaml_io.tree import read_text

_FILES = {
    ".timelimit": re.compile(r"^\s*(\S.*?)\s*$", re.MULTILINE),
    "domjudge-problem.ini": re.compile(
        r"""^[ \t]*timelimit[ \t]*=[ \t]*['"]?([^'";#\n]*)""", re.MULTILINE
    ),
}
_SPECIAL = re.compile(r"""^[ \t]*(special_\w+)[ \t]*=[ \t'"]*[^\s'";#]""", re.MULTILINE)


def note_special_programs(package: Package) -> None:
    """DOMjudge's own keys name programs that only its server has."""
    path = package.root / "domjudge-problem.ini"
    for key in _SPECIAL.findall(read_text(package.inside(path)) if path.is_file() else ""):
        package.unsupported(path, f"'{key}' is not supported")


def time_limit_beside(package: Package) -> float | None:
    """The limit in `.timelimit`, or else the one in `domjudge-problem.ini`."""
    for name, pattern in _FILES.items():
        path = package.root / name
        text = read_text(package.inside(path)) if path.is_file() else ""
        if found := pattern.search(text):
            try:
                return parse_seconds(found[1])
            except ValueError as error:
                line = text.count("\n", 0, found.start(1)) + 1
                raise JudgeError(str(error), Place(path, line)) from None
    return None
