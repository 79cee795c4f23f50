"""Generators, and the inputs that are made only when they are needed."""

from __future__ import annotations

import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from judge.content import Content
from judge.data_class import DataClass
from judge.errors import JudgeError


class Choice(NamedTuple):
    """One random draw of a generator: a value below a bound, where 0 is the simplest."""

    site: int  # The place in the script that asked for it.
    value: int
    bound: int

    def at(self, value: int) -> Choice:
        return Choice(self.site, value, self.bound)


if TYPE_CHECKING:
    from judge.model.problem import Source

SEED, SIZE = "{seed}", "{size}"
SEED_FILE = "{seed_file}"  # The name of a file that holds the seed.
SEED_FILE_NAME = "seeds.txt"


class GeneratorCall(DataClass, frozen=True):
    """A generator with its arguments. With none, it is given a seed, and a size if there is one."""

    source: Source
    arguments: tuple[str, ...] = ()
    files: tuple[tuple[str, Path], ...] = ()  # Those that its arguments name, for its folder.

    def has(self, field: str) -> bool:
        return any(field in word for word in self.arguments)

    @property
    def takes_seed(self) -> bool:
        return not self.arguments or self.has(SEED) or self.has(SEED_FILE)

    @property
    def takes_size(self) -> bool:
        return not self.arguments or self.has(SIZE)

    def arguments_for(self, seed: int, size: int | None) -> list[str]:
        if not self.arguments:
            return [str(seed)] if size is None else [str(seed), str(size)]
        return [
            word.replace(SEED, str(seed))
            .replace(SIZE, str(size))
            .replace(SEED_FILE, SEED_FILE_NAME)
            for word in self.arguments
        ]

    def command_for(self, seed: int, size: int | None) -> str:
        return shlex.join([self.source.path.name, *self.arguments_for(seed, size)])


class Recipe(DataClass, frozen=True):
    """How one case's input is made."""

    generator: GeneratorCall | None  # None makes it from the problem's description.
    seed: int
    size: int | None = None


class GeneratedInput(Content):
    """An input that cannot be read until `execution/generated` has made it or found it."""

    __slots__ = ("recipe", "text")

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self.text: Content | None = None

    def chunks(self) -> Iterator[bytes]:
        if self.text is None:
            raise JudgeError("a case's input is needed, but has not been generated")
        return self.text.chunks()
