"""Which of a folder's Go files one program needs, where they cannot be built as one package."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from judge.programs.manifest.following import reached_from

_NOT_CODE = re.compile(
    r"""`[^`]*`|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|//[^\n]*|/\*.*?\*/""", re.DOTALL
)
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


@lru_cache(maxsize=1024)
def names_in_source(text: str) -> Names:
    code = _NOT_CODE.sub('""', text)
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


def needed_by(main: Path, names: Mapping[Path, Names]) -> list[Path]:
    """List the helpers of `main`. `names` has each file of `package main` in its folder.

    Of two files that declare the same name, `help1.go` goes with `main1.go`.
    """
    mains = [file for file in names if "main" in names[file].declared and file != main]
    ranks: dict[int, list[Path]] = {}
    for file in names.keys() - {main, *mains}:
        rival = max((_likeness(file, other) for other in mains), default=0)
        ranks.setdefault(rival - _likeness(file, main), []).append(file)
    usable: list[Path] = []
    taken = set(names[main].declared)
    for _, files in sorted(ranks.items()):
        usable += sorted(file for file in files if taken.isdisjoint(names[file].declared))
        taken.update(*(names[file].declared for file in usable))

    def uses(file: Path) -> Iterator[Path]:
        own = names[file]
        for other in usable:
            if own.used & names[other].declared or own.declared & names[other].extended:
                yield other

    return reached_from([main], uses)[1:]


def _likeness(file: Path, other: Path) -> int:
    """Count the words and numbers that two files' names share."""
    words = (set(re.findall(r"[a-z]+|\d+", path.stem.lower())) for path in (file, other))
    return len(set.intersection(*words))
