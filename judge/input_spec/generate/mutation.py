"""Changing an input a little, so that it still fits its description."""

from __future__ import annotations

from random import Random
from typing import Any

from judge.input_spec.generate.drawing import as_units, as_value
from judge.input_spec.generate.generator import InputGenerator
from judge.input_spec.generate.style import Style
from judge.input_spec.language.description import Variable
from judge.input_spec.language.expressions import Values, whole
from judge.input_spec.language.layout import copied, holders

Cell = tuple[Any, Any]  # A dictionary and a name, or an array and a position.


def cells(values: Values, variable: Variable) -> list[Cell]:
    """List every place where a variable has a value."""
    rows, name = holders(values, variable.slot.scope), variable.name
    if variable.slot.array:
        arrays = [row[whole(name)] for row in rows if whole(name) in row]
        return [(items, at) for items in arrays for at in range(len(items))]
    return [(row, name) for row in rows if name in row]


def mutated(generator: InputGenerator, values: Values, random: Random) -> Values | None:
    values = copied(values)
    style = generator.style(random, random.choice((3, 8, 20)))
    variables = list(generator.description.variables.values())
    places = {variable: found for variable in variables if (found := cells(values, variable))}
    for _ in range(random.choice((1, 1, 1, 2, 3, 6)) if places else 0):
        variable = random.choices(list(places), [len(one) ** 0.5 for one in places.values()])[0]
        (holder, key), (other, other_key) = random.choices(places[variable], k=2)
        if holder[key] is None or other[other_key] is None:
            continue
        if variable.name in generator.sizes.names:
            old = holder[key]
            holder[key] += random.choice((-1, 1, 1, 2, old, -old // 2))
        elif (way := random.random()) < 0.15:
            holder[key] = other[other_key]
        elif way < 0.25:
            holder[key], other[other_key] = other[other_key], holder[key]
        elif way < 0.35:  # New values in the same structure.
            for row, at in places[variable]:
                row[at] = None
        elif way < 0.55:
            holder[key] = None  # The builder chooses it afresh.
        else:
            holder[key] = _nudged(style, variable, holder[key])
    longest = max(map(len, places.values()), default=0)
    return generator.attempt(style, values, random.randint(0, longest))


def _nudged(style: Style, variable: Variable, value: Any) -> Any:
    if variable.pattern:
        return style.words.changed(value, variable)
    units, random = as_units(variable, value), style.random
    step = random.choice((1, 1, 2, random.randint(1, 10), abs(units) // 10 + 1))
    options = (
        units + step,
        units - step,
        units + step,
        units - step,
        units * 2,
        units // 2,
        units * 10,
        -units,
    )
    return as_value(variable, random.choice(options))
