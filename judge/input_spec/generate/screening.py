"""Finding the few items of a long list that may not fit, so that the builder skips the others."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from judge.input_spec.language.checking import identities
from judge.input_spec.language.description import Description, Property, Variable
from judge.input_spec.language.expressions import (
    Binary,
    Expression,
    Name,
    Unary,
    Values,
    whole,
)
from judge.input_spec.language.format_tree import Array, Line, Literal, Repeat
from judge.input_spec.language.patterns import as_run
from judge.input_spec.language.table import NO_VALUE, Table, repeated, tables_of

UNIQUE = ("distinct", "simple", "distinct_edges", "permutation")


def tests_of(variable: Variable) -> list[Expression]:
    """List all that `draw` asks of a value, apart from its pattern or its list of choices."""
    own: Expression = Unary("len", Name(variable.name)) if variable.pattern else Name(variable.name)
    tests = [Binary("<" if b.is_strict else "<=", b.limit, own) for b in variable.lower]
    tests += [Binary("<" if b.is_strict else "<=", own, b.limit) for b in variable.upper]
    if variable.pattern and (run := as_run(variable.pattern.piece)):
        tests += [Binary("<=", run.least, own), Binary("<=", own, run.most)]
    return list(dict.fromkeys([*tests, *(condition.test for condition in variable.filters)]))


def reach(variables: Iterable[Variable]) -> int:
    """Give how many later items may no longer fit when one item changes."""
    return max((test.reach for own in variables for test in tests_of(own)), default=0)


def doubtful_items(
    variable: Variable, table: Table, rules: Sequence[Property], is_edited: bool
) -> set[int]:
    """Give the indexes in an array that may not fit. Words must match only if `is_edited`."""
    try:
        return {*_misfits(variable, table, is_edited), *repeats(table, rules)}
    except NO_VALUE:
        return set(range(len(table)))


def doubtful_rows(
    description: Description,
    repeat: Repeat,
    rows: list[Values],
    rules: Sequence[Property],
    known: Values,
    is_edited: bool,
) -> tuple[set[int], int]:
    """Give the indexes of the rows that may not fit, and how many items the rows' arrays have."""
    found: set[int] = set()
    items = 0
    try:
        for table in tables_of(repeat.body, rows, known):
            first, keys, own = rows[table.positions[0] - 1], set(), set(repeats(table, rules))
            for line in repeat.body:
                if not isinstance(line, Line):
                    raise KeyError(line.key)
                keys |= {line.key} if len(line.kinds) > 1 else set()
                for word in (word for word in line.words(first) if not isinstance(word, Literal)):
                    variable = description.variables[word.name]
                    if isinstance(word, Array):
                        own.update(_misfit_arrays(description, word, table, is_edited))
                        items += sum(map(len, table.columns[whole(word.name)]))
                    else:
                        own.update(_misfits(variable, table, is_edited))
                    keys.add(whole(word.name) if isinstance(word, Array) else word.name)
            if is_edited and any(len(rows[at - 1]) != len(keys) for at in table.positions):
                raise KeyError(repeat.key)  # A row has values of another kind of line.
            found.update(table.positions[at] - 1 for at in own)
    except NO_VALUE:
        return set(range(len(rows))), 0
    return found, items


def repeats(table: Table, rules: Sequence[Property]) -> Iterator[int]:
    """Yield the indexes of the items that must be new, and are not."""
    for rule in rules:
        if rule.kind not in UNIQUE or not table.columns.keys() >= set(rule.names):
            continue
        columns = [table.columns[name] for name in rule.names]
        if rule.kind == "simple":
            yield from table.doubtful(Binary("!=", *map(Name, rule.names)))
        keys = identities(rule.kind, columns)
        if len(set(keys)) < len(keys):
            first: dict[Any, int] = {}
            yield from (at for at, key in enumerate(keys) if first.setdefault(key, at) != at)


def _misfits(variable: Variable, table: Table, is_edited: bool) -> Iterator[int]:
    column = table.columns[variable.name]
    if is_edited and None in column:
        raise KeyError(variable.name)
    for test in tests_of(variable):
        if table.knows(test):  # Or else it is about a later value, which must suit this one.
            yield from table.doubtful(test)
    if variable.choices and (unlisted := set(column) - set(variable.choices)):
        yield from (at for at, value in enumerate(column) if value in unlisted)
    if (pattern := variable.pattern) and is_edited:
        if not (pattern.names <= table.known.keys() or as_run(pattern.piece)):
            raise KeyError(variable.name)
        matches = pattern.matcher(table.known)
        odd = {word for word in set(column) if word.split() != [word] or not matches(word)}
        yield from (at for at, word in enumerate(column) if word in odd) if odd else ()


def _misfit_arrays(
    description: Description, array: Array, table: Table, is_edited: bool
) -> Iterator[int]:
    variable = description.variables[array.name]
    if not array.length or any(array.name in rule.names for rule in description.properties):
        raise KeyError(array.name)
    lengths = list(table.values(array.length))
    items = table.of_items(lengths, {array.name, *names_needed(variable)})
    if misfits := list(_misfits(variable, items, is_edited)):
        owners = repeated(range(len(table)), lengths)
        yield from (owners[at] for at in misfits)


def names_needed(variable: Variable) -> frozenset[str]:
    return variable.needs | (variable.pattern.names if variable.pattern else frozenset())
