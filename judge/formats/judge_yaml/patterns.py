"""Paths with fields in them, such as `{year}/day{day}.py`."""

from __future__ import annotations

import os
import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from pathlib import Path

from judge.errors import JudgeError
from judge.programs.repository import Repository
from judge.user_patterns import SlowPattern, UserPattern

Fields = Mapping[str, str]
FIELD = re.compile(r"\{([a-z_][a-z_0-9]*)(?::(0\d|d))?\}")
_TOKEN = re.compile(rf"{FIELD.pattern}|\*")
_PARTS = {"a": 1, "b": 2, "c": 3, "one": 1, "two": 2, "three": 3, "i": 1, "ii": 2}
_NUMBERS = {"year": r"\d{4}|\d{2}", "day": r"\d+", "number": r"\d+"}
COUNTING_FIELDS = {*_NUMBERS, "part"}
_PART = rf"0?[1-9]|(?i:{'|'.join(_PARTS)})"
_DEEPEST = 12
_MOST_PATHS = 100_000
_MOST_UNTIMED_TOKENS = 3


def part_number(text: str) -> int:
    return int(text) if text.isdigit() else _PARTS[text.lower()]


def filled(text: str, fields: Fields) -> str:
    """Put in the fields that are known. `{day:02}` pads with zeros, and `{day:d}` removes them."""

    def value(found: re.Match[str]) -> str:
        known = fields.get(found[1])
        if known is None or not found[2] or not known.isdecimal():
            return found[0] if known is None else known
        return str(int(known)).zfill(0 if found[2] == "d" else int(found[2]))

    return FIELD.sub(value, text)


@dataclass(frozen=True)
class Pattern:
    text: str

    @classmethod
    def parse(cls, text: str) -> Pattern:
        """Raise ValueError for a text that cannot be a pattern."""
        if not text.strip() or {*"{}"} & {*FIELD.sub("", text)}:
            raise ValueError(f"'{text}' is not a pattern; write a field like {{day}} or {{day:02}}")
        return cls(os.path.normpath(text))

    @cached_property
    def fields(self) -> list[str]:
        return list(dict.fromkeys(found[1] for found in FIELD.finditer(self.text)))

    def path_for(self, root: Path, known: Fields) -> Path:
        """Give the path that it stands for. What is not known stays as it is written."""
        return Path(os.path.normpath(root / os.path.expanduser(filled(self.text, known))))

    def is_settled_by(self, known: Fields) -> bool:
        """Whether it can stand for only one file."""
        return "*" not in self.text and set(self.fields) <= known.keys()

    def matches(
        self, repository: Repository, known: Fields, numbers_only: bool = True
    ) -> list[tuple[Path, Fields]]:
        """Find the files and folders that fit. A number fits with or without leading zeros."""
        whole = Path(os.path.expanduser(self.text))
        top = Path(whole.anchor) if whole.is_absolute() else repository.root
        names = whole.parts[whole.is_absolute() :]
        try:
            return _Search(repository, numbers_only).below(top, names, known)
        except (_TooManyWays, SlowPattern):
            cause = f"the pattern '{self.text}' can fit in too many ways to try them all"
            raise JudgeError(cause, hint="Give it fewer fields and stars.") from None


class _TooManyWays(Exception):
    pass


@dataclass(frozen=True)
class _Search:
    repository: Repository
    numbers_only: bool

    def below(self, top: Path, names: tuple[str, ...], known: Fields) -> list[tuple[Path, Fields]]:
        """Go down one name at a time. A place that is reached in several ways is kept once."""
        places = [(top, known)]
        for name in names:
            reached = {}
            for place in places:
                for path, fields in self._next(name, *place):
                    reached[path, *fields.items()] = path, fields
                    if len(reached) > _MOST_PATHS:
                        raise _TooManyWays
            places = list(reached.values())
        return places

    def _next(self, name: str, path: Path, known: Fields) -> Iterator[tuple[Path, Fields]]:
        if name == "..":
            yield path.parent, known
        elif name == "**":
            yield from ((folder, known) for folder in self._folders(path, [_real(path)]))
        elif not _TOKEN.search(name):
            if self.repository.has(path, name):
                yield path / name, known
        else:
            expression = self._expression(name, known)
            # A time limit needs a library that is slow to load, and few stars cannot take long.
            is_simple = len(_TOKEN.findall(name)) <= _MOST_UNTIMED_TOKENS
            pattern = re.compile(expression) if is_simple else UserPattern(expression)
            for entry in _starting_with(_known_start(name, known), self.repository.listing(path)):
                if (found := pattern.fullmatch(entry)) and (entry[0] != "." or name[0] == "."):
                    yield path / entry, {**known, **found.groupdict()}

    def _folders(self, folder: Path, entered: list[Path], depth: int = 0) -> Iterator[Path]:
        """Yield a folder and those in it. A link is followed only to a tree that is not entered."""
        yield folder
        for name in self.repository.listing(folder) if depth < _DEEPEST else ():
            if not self.repository.is_own_folder(inner := folder / name):
                continue
            if inner.is_symlink():
                target = _real(inner)
                if any(target.is_relative_to(top) or top.is_relative_to(target) for top in entered):
                    continue
                entered.append(target)
            yield from self._folders(inner, entered, depth + 1)

    def _expression(self, name: str, known: Fields) -> str:
        pieces, end, seen = [], 0, set()
        for token in _TOKEN.finditer(name):
            field = token[1]
            if field is None:
                piece = ".*"
            elif field in known:
                piece = _same_as(field, known[field])
            else:
                piece = f"(?P={field})" if field in seen else f"(?P<{field}>{self._any(field)})"
            seen.add(field)
            if field in _NUMBERS:  # So that `{day}*` and `{day}{part}` never take 12 for day 1.
                piece += r"(?!\d)" if name[token.end() :].startswith(("*", "{part")) else ""
                piece = (r"(?<!\d)" if name[: token.start()].endswith("*") else "") + piece
            pieces += [re.escape(name[end : token.start()]), piece]
            end = token.end()
        return "".join([*pieces, re.escape(name[end:])])

    def _any(self, field: str) -> str:
        if field == "part":
            return _PART
        return _NUMBERS.get(field, ".+") if self.numbers_only else ".+"


def _known_start(name: str, known: Fields) -> str:
    """Give the text with which every name that fits must start."""
    exact = {field: value for field, value in known.items() if field not in COUNTING_FIELDS}
    free = (token.start() for token in _TOKEN.finditer(name) if token[1] not in exact or token[2])
    return filled(name[: next(free, len(name))], exact)


def _starting_with(start: str, sorted_names: Sequence[str]) -> Iterator[str]:
    rest = map(sorted_names.__getitem__, range(bisect_left(sorted_names, start), len(sorted_names)))
    return takewhile(lambda name: name.startswith(start), rest)


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # Unlike `resolve`, it accepts a loop of links.


def _same_as(field: str, value: str) -> str:
    if field == "part":
        words = (word for word, number in _PARTS.items() if number == part_number(value))
        return f"(?i:{'|'.join([f'0?{part_number(value)}', *words])})"
    if not value.isdecimal() or field not in _NUMBERS:
        return re.escape(value)
    if field == "year":
        return f"(?:{value}|{value[-2:]}|20{value})"
    return f"0*{int(value)}"
