"""Whether a format fits the samples, before any constraint is known."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from judge.errors import JudgeError
from judge.input_spec.language.checking import values_of
from judge.input_spec.language.constraint_parser import parse_description
from judge.input_spec.language.description import Description, Variable
from judge.input_spec.language.expressions import Column, Constant, Expression, Name, whole
from judge.input_spec.language.format_parser import parse_format
from judge.input_spec.language.format_tree import Array, FormatTree, Repeat, holders, nodes_of
from judge.input_spec.language.notation import NAME, Clause, Passage
from judge.input_spec.language.patterns import parse_pattern
from judge.input_spec.language.reading import Invalid, read

_ANY_WORD = parse_pattern(r"\S+", Clause(""), lambda _: Constant(1))


def words_of(input_format: str, samples: Sequence[bytes]) -> dict[str, list[str]] | None:
    """Give each variable's words in all the samples, in order.

    It is None if the format is bad or a sample does not fit. A variable in a count must be an
    integer, and any other may be any word.
    """
    try:
        description = untyped(input_format)
        inputs = [read(description, sample) for sample in samples]
    except (JudgeError, Invalid):
        return None
    return {
        name: [
            str(word)
            for values in inputs
            for row in holders(values, variable.slot.scope)
            for word in row.get(whole(name), [row[name]] if name in row else ())
        ]
        for name, variable in description.variables.items()
    }


def fits(input_format: str, rules: Sequence[str], samples: Sequence[bytes]) -> bool:
    """Tell whether the samples fit a format, and rules about the lengths of its words."""
    if words_of(input_format, samples) is None:
        return False
    if not rules:
        return True
    counts = {name for rule in rules for name in re.findall(NAME, rule.partition("=")[2])}
    kinds = [
        f"{name} matches \\S+" if variable.pattern and name not in counts else f"{name} >= 0"
        for name, variable in untyped(input_format).variables.items()
        if not variable.slot.is_counter
    ]
    try:
        description = parse_description(Passage(input_format), Passage("\n".join([*kinds, *rules])))
    except JudgeError:
        return False
    return all(values_of(description, sample) is not None for sample in samples)


def untyped(input_format: str) -> Description:
    """Describe a format with no constraints, only to read inputs. It may raise JudgeError."""
    format_tree, slots = parse_format(Passage(input_format))
    counts = counting_names(format_tree)
    variables = {
        name: Variable(name, slot, None if name in counts or slot.is_counter else _ANY_WORD)
        for name, slot in slots.items()
        if name[0] != "#" and not name.endswith("[]")
    }
    return Description(input_format, "", format_tree, slots, variables, (), ())


def counting_names(format_tree: FormatTree) -> set[str]:
    """Give the variables that say how many lines or words there are."""
    counts: list[Expression] = []
    for node in nodes_of(format_tree):
        if isinstance(node, Repeat):
            counts.append(node.count)
            continue
        arrays = (word for words in node.kinds for word in words if isinstance(word, Array))
        counts += [array.length for array in arrays if array.length]
    return {name for count in counts for name in _names_in(count)}


def _names_in(expression: Expression) -> Iterator[str]:
    if isinstance(expression, Name):
        yield expression.name
    elif isinstance(expression, Column):
        yield from _names_in(expression.item)
    else:
        for part in vars(expression).values():
            if isinstance(part, Expression):
                yield from _names_in(part)
