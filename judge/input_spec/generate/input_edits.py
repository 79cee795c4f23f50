"""Changing an input a little: by its description, or as text when that is not known."""

from __future__ import annotations

import re
from collections.abc import Sequence
from random import Random
from typing import Any

from judge.input_spec.generate.drawing import as_units, as_value
from judge.input_spec.generate.generator import InputGenerator
from judge.input_spec.generate.style import Style
from judge.input_spec.language.description import Variable
from judge.input_spec.language.expressions import Values, whole
from judge.input_spec.language.format_tree import copied, holders

Cell = tuple[Any, Any]  # A dictionary and a name, or an array and a position.


def lists_of(inputs: Sequence[Values], variable: Variable) -> list[list[Any]]:
    """Give each list that a variable makes in some inputs."""
    name, scope = variable.name, variable.slot.scope
    if variable.slot.array:
        return [row.get(whole(name), []) for values in inputs for row in holders(values, scope)]
    outer = (row for values in inputs for row in holders(values, scope[:-1]))
    return [[row[name] for row in holder[scope[-1]] if name in row] for holder in outer]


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
        variable = random.choices(list(places), [len(place) ** 0.5 for place in places.values()])[0]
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


Rows = list[list[bytes]]
_NUMBER = re.compile(rb"-?[0-9]{1,30}")


def mutated_text(text: bytes, others: Sequence[bytes], random: Random, is_cautious: bool) -> bytes:
    """Change a text, with words and lines from `others`. A cautious change invents no value.

    Many of the results are not valid inputs.
    """
    rows = _rows(text)
    donors = [row for other in (text, random.choice(others)) for row in _rows(other)]
    for _ in range(random.choice((1, 1, 2, 4))):
        at, way = random.randrange(len(rows)), random.random()
        if way < 0.25:
            rows = _with_line_count_changed(rows, at, donors, random)
        elif way < 0.4 and len(rows[at]) > 1:
            _change_word_count(rows, at, random)
        else:
            column = random.randrange(len(rows[at]))
            alike = [row[column] for row in donors if len(row) == len(rows[at])] + rows[at]
            word = random.choice(alike)
            if not is_cautious and random.random() < 0.7:
                word = _changed(rows[at][column], word, random)
            rows[at][column] = word
    return b"\n".join(map(b" ".join, rows)) + b"\n"


def _rows(text: bytes) -> Rows:
    return [line.split(b" ") for line in text.removesuffix(b"\n").split(b"\n")]


def _with_line_count_changed(rows: Rows, at: int, donors: Rows, random: Random) -> Rows:
    start = end = at
    while start and len(rows[start - 1]) == len(rows[at]):
        start -= 1
    while end < len(rows) and len(rows[end]) == len(rows[at]):
        end += 1
    change = random.choice((1, -1)) if len(rows) > 1 else 1
    _step_a_count(rows[: start + 1], range(end - start - 1, end - start + 2), change, random)
    alike = [row for row in donors if len(row) == len(rows[at])] or [rows[at]]
    added = [list(random.choice(alike)), rows[at]] if change > 0 else []
    return [*rows[:at], *added, *rows[at + 1 :]]


def _change_word_count(rows: Rows, at: int, random: Random) -> None:
    row, change = rows[at], random.choice((1, -1))
    _step_a_count(rows[: at + 1], range(len(row) - 1, len(row) + 2), change, random)
    column = random.randrange(1, len(row))
    row[column : column + 1] = [row[column], random.choice(row)] if change > 0 else []


def _step_a_count(rows: Rows, counts: range, change: int, random: Random) -> None:
    """Change one number that may count the items."""
    wanted = {b"%d" % count for count in counts}
    places = [(row, at) for row in rows for at, word in enumerate(row[:4]) if word in wanted]
    if places:
        row, at = random.choice(places)
        row[at] = b"%d" % (int(row[at]) + change)


def _changed(word: bytes, other: bytes, random: Random) -> bytes:
    if found := list(_NUMBER.finditer(word)):
        number = random.choice(found)
        old = int(number[0])
        new = random.choice(
            (
                old + 1,
                old - 1,
                old * 2,
                old // 2,
                0,
                1,
                random.randint(0, 2 * abs(old) + 2),
                10 ** random.randint(1, 9),
            )
        )
        if number[0] == word or random.random() < 0.5:
            return word[: number.start()] + b"%d" % new + word[number.end() :]
    at, letter = random.randint(0, len(word)), bytes(random.choices(other + word or b"a"))
    return (
        word[:at]
        + random.choice((letter, letter, b"", letter + word[at : at + 1]))
        + word[at + 1 :]
    )
