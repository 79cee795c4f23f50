"""The names that a Go source declares and uses."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

_NAMES = r"(\w+(?: *, *\w+){0,20})"
_DECLARED = re.compile(rf"\b(?:func|var|const|type) +{_NAMES}")
_DECLARED_IN_GROUP = re.compile(rf"[\n;][ \t]*{_NAMES}")
_LOCAL = re.compile(rf"\b{_NAMES} *:=|\bvar +{_NAMES}")
_RECEIVER = re.compile(r"^[ \t]*func *\((?:\w+\b *)??\*? *(\w+) *[)\[]", re.MULTILINE)
_RUN_AT_START = {"init", "_"}


class Names(NamedTuple):
    declared: frozenset[str]  # At the top level.
    used: frozenset[str]  # And declared elsewhere.
    extended: frozenset[str]  # Types that it gives methods to, and whatever its `init` may change.


@lru_cache(maxsize=8192)
def names_in_source(code: str) -> Names:
    """`code` has no comments, and nothing in its strings."""
    declared = set(re.findall(r"\w+", " ".join(_declared_lists(code))))
    local = re.findall(r"\w+", " ".join(map(" ".join, _LOCAL.findall(code))))
    used = frozenset(re.findall(r"(?<![\w.])\w+|(?<=\.\.\.)\w+", code)) - declared - {*local}
    extended = used if declared & _RUN_AT_START else frozenset(_RECEIVER.findall(code))
    return Names(frozenset(declared - _RUN_AT_START), used, extended - {"main"})


def _declared_lists(code: str) -> Iterator[str]:
    """Yield the names that are declared outside all brackets, or in a group such as `var (...)`."""
    depth, in_group = 0, False
    for bracket, text in re.findall(r"([(){}]|^)([^(){}]*)", code):
        depth += (bracket in ("(", "{")) - (bracket in (")", "}"))
        if depth == 0:
            yield from _DECLARED.findall(text)
            in_group = text.split()[-1:] in (["var"], ["const"], ["type"])
        elif depth == 1 and in_group:
            yield from _DECLARED_IN_GROUP.findall(f";{text}" if bracket == "(" else text)
