"""The classes of a Java source. javac and java need their names, whatever the file is called."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import count
from typing import NamedTuple

_LANDMARK = re.compile(
    r"(?P<public>\bpublic\s+(?:(?:final|abstract|strictfp|sealed)\s+)*)?"
    r"(?<![.\w])(?:class|interface|enum|record)\s+(?P<type>[\w$]+)"
    r"|(?P<main>\bvoid\s+main\s*\(\s*(?:\)|(?:final\s+)?[\w.]*String))"
    r"|[{}]"
)
_PACKAGE = re.compile(r"^[ \t\ufeff]*package\s+([\w.]+)\s*;", re.MULTILINE)


class Classes(NamedTuple):
    public: str | None
    main: str | None  # With its package.
    package: str
    declared: frozenset[str]
    at_top: frozenset[str]


@lru_cache(maxsize=8192)
def classes_in(code: str) -> Classes:
    """`code` has no comments, and nothing in its strings."""
    public, declared = None, None
    scopes: list[str | None] = []
    mains, types, at_top = [], set(), set()
    for found in _LANDMARK.finditer(code):
        if found["type"]:
            types.add(declared := found["type"])
            if not scopes:
                at_top.add(declared)
                public = declared if found["public"] else public
        elif found["main"]:
            mains.append("$".join(filter(None, scopes)))
        elif found[0] == "{":
            scopes.append(declared)
            declared = None
        elif scopes:
            scopes.pop()
    package = named[1] if (named := _PACKAGE.search(code)) else ""
    main = next((name for name in (public, "Main", *mains) if name in mains), None)
    if "" in mains:  # With a method at the top, the whole file is one class, named after the file.
        public = main = next(n for n in ("Main" + "_" * n for n in count()) if n not in types)
    elif main and package:
        main = f"{package}.{main}"
    return Classes(public, main, package, frozenset(types), frozenset(at_top))
