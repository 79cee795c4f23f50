"""An input that is about to be changed, read by one of the search's descriptions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

from judge.input_spec.generate.generator import InputGenerator
from judge.input_spec.generate.input_edits import Cell, cells
from judge.input_spec.language.checking import values_of
from judge.input_spec.language.description import Variable
from judge.input_spec.language.expressions import Values
from judge.input_spec.language.format_tree import write
from judge.search.inputs import Input, RatedGenerator

_SIZE_OF_NEW_VALUES = 20
# See `Mix.descriptions`. They change while a validator is asked.
Descriptions = Callable[[], Sequence[tuple[InputGenerator, RatedGenerator]]]


class Parent(NamedTuple):
    generator: InputGenerator
    rated: RatedGenerator
    values: Values

    def numbers(self) -> dict[Variable, list[Cell]]:
        variables = self.generator.description.variables.values()
        places = {own: cells(self.values, own) for own in variables if not own.pattern}
        return {variable: found for variable, found in places.items() if found}

    def is_size(self, variable: Variable) -> bool:
        return variable.name in self.generator.sizes.names

    def rebuilt(self, random: Random, edit_at: int = 0) -> Values | None:
        """Make the other values fit one that has been changed."""
        style = self.generator.style(random, _SIZE_OF_NEW_VALUES)
        return self.generator.attempt(style, self.values, edit_at)

    def child(self, values: Values | None) -> Input | None:
        """Make an input of values that fit. It is trusted only as far as the description is."""
        if values is None:
            return None
        return Input(write(self.generator.description.format_tree, values), False, self.rated)


def read_parent(text: bytes | None, descriptions: Descriptions, random: Random) -> Parent | None:
    if text is None:
        return None
    pairs = descriptions()
    for generator, rated in random.sample(pairs, len(pairs)):
        if values := values_of(generator.description, text):
            return Parent(generator, rated, values)
    return None
