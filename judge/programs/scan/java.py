"""The class names that javac and java must be told, whatever the file is called."""

from __future__ import annotations

import re
from itertools import count
from typing import NamedTuple

_NOT_CODE = re.compile(
    r'""".*?"""|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])*\'|//[^\n]*|/\*.*?\*/', re.DOTALL
)
_LANDMARK = re.compile(
    r"(?P<public>\bpublic\s+(?:(?:final|abstract|strictfp|sealed)\s+)*)?"
    r"(?<![.\w])(?:class|interface|enum|record)\s+(?P<type>[\w$]+)"
    r"|(?P<main>\bvoid\s+main\s*\(\s*(?:\)|(?:final\s+)?[\w.]*String))"
    r"|[{}]"
)
_PACKAGE = re.compile(r"^\s*package\s+([\w.]+)\s*;", re.MULTILINE)


class Classes(NamedTuple):
    public: str | None
    main: str | None


def code_in(text: str) -> str:
    """Remove the comments and the strings."""
    return _NOT_CODE.sub(" ", text)


def package_of(text: str) -> str:
    return found[1] if (found := _PACKAGE.search(text)) else ""


def classes_in(text: str) -> Classes:
    code = code_in(text)
    public, declared = None, None
    scopes: list[str | None] = []
    mains, types = [], set()
    for found in _LANDMARK.finditer(code):
        if found["type"]:
            types.add(declared := found["type"])
            if found["public"] and not scopes:
                public = declared
        elif found["main"]:
            mains.append("$".join(filter(None, scopes)))
        elif found[0] == "{":
            scopes.append(declared)
            declared = None
        elif scopes:
            scopes.pop()
    if "" in mains:  # With a method at the top, the whole file is one class, named after the file.
        name = next(name for name in ("Main" + "_" * n for n in count()) if name not in types)
        return Classes(name, name)
    main = next((name for name in (public, "Main", *mains) if name in mains), None)
    if main and (package := package_of(code)):
        main = f"{package}.{main}"
    return Classes(public, main)
