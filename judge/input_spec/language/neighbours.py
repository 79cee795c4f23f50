"""Rewriting a test about neighbours, such as `a[i] < a[i+1]`, so that it only looks back.

Then it holds at an item as soon as that item is chosen, as every other test does.
"""

from __future__ import annotations

from collections.abc import Mapping

from judge.input_spec.language.expressions import (
    POSITION,
    Binary,
    Constant,
    Expression,
    Name,
    Neighbour,
    parts_of,
    rewritten,
    whole,
)
from judge.input_spec.language.format_tree import Slot
from judge.input_spec.language.notation import Clause


def neighbour(name: str, offset: int, slot: Slot) -> Expression:
    key = whole(name) if slot.array else slot.scope[-1]
    return Neighbour(name, key, offset) if offset else Name(name)


def looking_back(test: Expression, slots: Mapping[str, Slot], clause: Clause) -> Expression:
    neighbours = [part for part in parts_of(test) if isinstance(part, Neighbour)]
    if not neighbours:
        return test
    first = slots[neighbours[0].name]
    names = test.names - {POSITION} | {other.name for other in neighbours}
    if first.array:
        listed = {name for name in names if slots[name].array}
    else:
        listed = {name for name in names if slots[name].scope[: len(first.scope)] == first.scope}
    shapes = {
        (slot.scope, name.endswith("[]"), slot.array and (slot.array.length or slot.array))
        for name in listed | {other.name for other in neighbours}
        if (slot := slots[name])
    }
    if len(shapes) > 1:
        raise clause.error("its neighbours are not in one list")
    if any(slots[name].is_partial and not first.array for name in listed):
        raise clause.error("only some kinds of line have this value, so it has no neighbour")
    offsets = {other.offset for other in neighbours} | ({0} if test.names & listed else set())
    shift = max(offsets)

    def shifted(part: Expression) -> Expression | None:
        if isinstance(part, Neighbour):
            return neighbour(part.name, part.offset - shift, slots[part.name])
        if isinstance(part, Name) and part.name in listed:
            return neighbour(part.name, -shift, slots[part.name])
        if part == Name(POSITION) and shift:
            if len(offsets) == 1:
                raise clause.error("it is not clear where `i` starts", "Write it about item i.")
            return Binary("-", part, Constant(shift))
        return None

    return rewritten(test, shifted)
