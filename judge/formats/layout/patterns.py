"""Paths with fields in them, such as `{year}/day{day}.py`."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from judge.languages.repository import Repository

Fields = Mapping[str, str]
FIELD = re.compile(r"\{([a-z_][a-z_0-9]*)(?::(0\d|d))?\}")
_TOKEN = re.compile(rf"{FIELD.pattern}|\*")
_PARTS = {"a": 1, "b": 2, "c": 3, "one": 1, "two": 2, "three": 3, "i": 1, "ii": 2}
_NUMBERS = {"year": r"\d{4}|\d{2}", "day": r"\d+", "number": r"\d+"}
_PART = rf"0?[1-9]|(?i:{'|'.join(_PARTS)})"
_DEEPEST = 12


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
        return list(_Search(repository, numbers_only).below(top, names, known))


@dataclass(frozen=True)
class _Search:
    repository: Repository
    numbers_only: bool

    def below(
        self, path: Path, names: tuple[str, ...], known: Fields, depth: int = 0
    ) -> Iterator[tuple[Path, Fields]]:
        if not names:
            yield path, known
        elif names[0] == "..":
            yield from self.below(path.parent, names[1:], known)
        elif names[0] == "**":
            yield from self.below(path, names[1:], known)
            for name in self.repository.listing(path) if depth < _DEEPEST else ():
                if name[0] != "." and self.repository.is_own_folder(path / name):
                    yield from self.below(path / name, names, known, depth + 1)
        elif not _TOKEN.search(names[0]):
            if self.repository.has(path, names[0]):
                yield from self.below(path / names[0], names[1:], known)
        else:
            fits = re.compile(self._expression(names[0], known)).fullmatch
            for name in self.repository.listing(path):
                if (found := fits(name)) and (name[0] != "." or names[0][0] == "."):
                    yield from self.below(path / name, names[1:], {**known, **found.groupdict()})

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


def _same_as(field: str, value: str) -> str:
    if field == "part":
        words = (word for word, number in _PARTS.items() if number == part_number(value))
        return f"(?i:{'|'.join([f'0?{part_number(value)}', *words])})"
    if not value.isdecimal() or field not in _NUMBERS:
        return re.escape(value)
    if field == "year":
        return f"(?:{value}|{value[-2:]}|20{value})"
    return f"0*{int(value)}"
