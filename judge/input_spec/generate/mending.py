"""Changing a finished input to meet rules that single choices cannot aim at.

Those are rules about one cell, as `row[r][c] = "."`, about a count, as `count(a = 0) = 1`, and
about a whole word or grid. The input is checked afterwards, since one change may undo another.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from judge.deadlines import check_time
from judge.input_spec.generate.chooser import Chooser
from judge.input_spec.generate.drawing import DeadEnd, draw
from judge.input_spec.language.bounds import MIRRORED
from judge.input_spec.language.description import Condition, Description, Variable
from judge.input_spec.language.expressions import (
    POSITION,
    Aggregate,
    Binary,
    Column,
    Constant,
    Element,
    Expression,
    Item,
    Name,
    Unary,
    Values,
    holds,
    parts_of,
    predicate_in,
    substituted,
    whole,
)
from judge.input_spec.language.format_tree import Scope
from judge.input_spec.language.predicates import BRACKETS

# Makes a line again, of another kind: its key, the kind, the row that holds it, and what is known.
Remake = Callable[[str, int, Values, Values], None]


class _Place(NamedTuple):
    holder: Any  # A row or an array,
    key: Any  # and a name or a position there.


class _Spot(NamedTuple):
    """The input itself or one of its rows, with the rows around it from the outermost."""

    rows: tuple[Values, ...]
    position: int = 0

    def known(self) -> Values:
        check_time()
        known = {key: value for row in self.rows for key, value in row.items()}
        return known | {POSITION: self.position}

    def inside(self, scope: Scope) -> Iterator[_Spot]:
        if len(scope) < len(self.rows):
            yield self
            return
        for position, row in enumerate(self.rows[-1][scope[len(self.rows) - 1]], 1):
            yield from _Spot((*self.rows, row), position).inside(scope)


class _Tally(NamedTuple):
    """What a condition counts: the items that pass a test, or a letter in some words."""

    counted: Expression
    sign: str
    limit: Expression
    condition: Condition


class _Rules(NamedTuple):
    shapes: list[tuple[Condition, Unary]]
    cells: list[tuple[Condition, Item | Element]]
    tallies: dict[tuple[Scope, Expression], list[_Tally]]


@lru_cache(64)
def _rules_of(description: Description) -> _Rules:
    rules = _Rules([], [], defaultdict(list))
    for condition in description.conditions:
        predicate = predicate_in(condition.test)
        if predicate and predicate.function != "prime":
            rules.shapes.append((condition, predicate))
        elif tally := _tally_in(condition):
            counted = tally.counted
            subject = counted.left if isinstance(counted, Binary) else counted
            rules.tallies[condition.scope, subject].append(tally)
    # A cell that must equal another is set after the other.
    for condition in sorted(description.conditions, key=_cells_in):
        if cell := _cell_in(condition.test):
            rules.cells.append((condition, cell))
    return rules


class Mender:
    def __init__(self, description: Description, chooser: Chooser, remake: Remake) -> None:
        self._description, self._chooser, self._remake = description, chooser, remake
        self._fixed: set[tuple[int, Any, int]] = set()  # The letters that a rule names.

    def mend(self, values: Values) -> Condition | None:
        """Change an input in place. It gives a rule that it worked for, if there is one."""
        top, worked_for, rules = _Spot((values,)), None, _rules_of(self._description)
        for worked_for, predicate in rules.shapes:
            for spot in top.inside(worked_for.scope):
                self._shape(predicate, spot)
        for worked_for, cell in rules.cells:
            for spot in top.inside(worked_for.scope):
                self._set_cell(worked_for, cell, spot)
        for (scope, subject), own in rules.tallies.items():
            for spot in top.inside(scope):
                if all(_is_met(tally.condition, spot) for tally in own):
                    continue
                worked_for = own[0].condition
                if isinstance(subject, Name):
                    self._count_letters(subject.name, own, spot)
                elif isinstance(subject, Aggregate):
                    self._count_items(subject.column, own, spot)
        return worked_for

    def _places(self, variable: Variable, spot: _Spot) -> list[_Place]:
        """List where a variable has a value in a row, or in the rows below it."""
        name, depth = variable.name, len(variable.slot.scope)
        rows = [inner.rows[depth] for inner in spot.inside(variable.slot.scope)]
        if variable.slot.array:
            arrays = [row[whole(name)] for row in rows if whole(name) in row]
            return [_Place(items, at) for items in arrays for at in range(len(items))]
        return [_Place(row, name) for row in rows if name in row]

    def _shape(self, predicate: Unary, spot: _Spot) -> None:
        operand = predicate.operand
        named = operand.item if isinstance(operand, Column) else operand
        if not isinstance(named, Name):
            return
        variable = self._description.variables[named.name.removesuffix("[]")]
        if predicate.function == "balanced":
            for holder, key in self._places(variable, spot):
                holder[key] = _balanced(holder[key])
            return
        rows = [list(row) for row in operand.value(spot.known())]
        if all(len(row) == len(rows) for row in rows):
            for at, row in enumerate(rows):
                row[:at] = [above[at] for above in rows[:at]]
            are_words = not named.name.endswith("[]")
            new = map("".join, rows) if are_words else (item for row in rows for item in row)
            for (holder, key), value in zip(self._places(variable, spot), new, strict=True):
                holder[key] = value

    def _locate(self, value: Expression, spot: _Spot, known: Values) -> tuple[Variable, _Place]:
        """Find where a name, or an item of its list, is kept. It may raise LookupError."""
        named = value.column.item if isinstance(value, Item) else value
        if not isinstance(named, Name) or (isinstance(value, Item) and value.has_gaps):
            raise LookupError
        variable = self._description.variables[named.name.removesuffix("[]")]
        if not isinstance(value, Item):
            return variable, _Place(spot.rows[len(variable.slot.scope)], variable.name)
        items, at = known[value.column.lists[0]], int(value.position.value(known)) - 1
        return variable, _Place(items[at], named.name) if isinstance(items[at], dict) else _Place(
            items, at
        )

    def _set_cell(self, condition: Condition, cell: Item | Element, spot: _Spot) -> None:
        known = spot.known()
        try:
            old = cell.value(known)
            variable, (holder, key) = self._locate(
                cell.sequence if isinstance(cell, Element) else cell, spot, known
            )
            is_met = holds(condition.test, known)
        except (LookupError, ArithmeticError):
            return
        if isinstance(cell, Element):
            at = int(cell.position.value(known)) - 1
            if isinstance(holder[key], list):
                holder, key = holder[key], at
            else:
                self._fixed.add((id(holder), key, at))
                letters = variable.pattern.alphabet if variable.pattern and not is_met else ""
                if fitting := [
                    c
                    for c in letters
                    if holds(substituted(condition.test, cell, Constant(c)), known)
                ]:
                    letter = fitting[self._chooser.pick(len(fitting))]
                    holder[key] = holder[key][:at] + letter + holder[key][at + 1 :]
                return
        if is_met or variable.name in self._description.counts:
            return
        wish = condition._replace(test=substituted(condition.test, cell, Name(variable.name)))
        known = holder | known if isinstance(holder, dict) else known
        known.pop(POSITION)
        new = draw(self._chooser, variable, known, extra=[wish])
        if any(
            rule.names == (variable.name,) and rule.kind != "sorted"
            for rule in self._description.properties
        ):
            for other, other_key in self._places(variable, spot):
                other[other_key] = old if other[other_key] == new else other[other_key]
        holder[key] = new

    def _count_items(self, column: Column, tallies: list[_Tally], spot: _Spot) -> None:
        slots, test = self._description.slots, column.item
        name = max(column.own, key=lambda name: slots[name].order)
        if name in self._description.counts:
            return
        least, most = _allowed(tallies, spot.known())
        items: list[tuple[_Place, Values, Values]] = []
        for inner in spot.inside(slots[name].scope):
            row, known = inner.rows[-1], inner.known()
            if not slots[name].array:
                items += [(_Place(row, name), known, {})] if column.own <= row.keys() else []
            for at in range(len(row.get(whole(name), ()))):
                own = {other: known[whole(other)][at] for other in column.own}
                items.append((_Place(row[whole(name)], at), known, own | {POSITION: at + 1}))
        passes = [holds(test, known | own) for _, known, own in items]
        must_pass = sum(passes) < least
        others = [item for item, passed in zip(items, passes, strict=True) if passed != must_pass]
        changes = least - sum(passes) if must_pass else sum(passes) - min(most, len(items))
        wish = tallies[0].condition._replace(
            test=test if must_pass else Binary("=", test, Constant(False))
        )
        if changes > len(others):
            raise DeadEnd(wish.clause)
        for at in self._chooser.positions(len(others), max(int(changes), 0)):
            (holder, key), known, own = others[at]
            if variable := self._description.variables.get(name):
                holder[key] = draw(self._chooser, variable, known | own, extra=[wish])
            elif kinds := [
                k for k in range(len(slots[name].first_words)) if holds(wish.test, {name: k})
            ]:
                self._remake(name, kinds[self._chooser.pick(len(kinds))], holder, known)

    def _count_letters(self, name: str, tallies: list[_Tally], spot: _Spot) -> None:
        variable, known = self._description.variables[name], spot.known()
        places = self._places(variable, spot)
        by_letter = defaultdict(list)
        for tally in tallies:
            assert isinstance(tally.counted, Binary)
            by_letter[tally.counted.right.value({})].append(tally)
        allowed = {letter: _allowed(own, known) for letter, own in by_letter.items()}
        for group in [[place] for place in places] if tallies[0].condition.arrays else [places]:
            words = [holder[key] for holder, key in group]
            starts = [0]
            for word in words:
                starts.append(starts[-1] + len(word))
            begin = {
                (id(holder), key): start
                for (holder, key), start in zip(group, starts, strict=False)
            }
            fixed = {begin[row, key] + at for row, key, at in self._fixed if (row, key) in begin}
            assert variable.pattern
            text = self._recounted("".join(words), variable.pattern.alphabet, allowed, fixed)
            for (holder, key), start, end in zip(group, starts, starts[1:], strict=False):
                holder[key] = text[start:end]

    def _recounted(
        self, text: str, alphabet: str, allowed: dict[str, tuple[int, float]], fixed: set[int]
    ) -> str:
        """Change few letters of a text, so that each letter's count is allowed."""
        counts, chooser = Counter(text), self._chooser
        if all(least <= counts[letter] <= most for letter, (least, most) in allowed.items()):
            return text
        letters = list(text)
        spare: list[int] = []  # The positions that must change,
        free: list[int] = []  # and those that may.
        missing = [
            c for c, (least, _) in allowed.items() for _ in range(min(least - counts[c], len(text)))
        ]
        for letter, count in counts.items():
            if letter not in allowed and not missing:
                continue
            least, most = allowed.get(letter, (0, count))
            own = [at for at, found in enumerate(text) if found == letter and at not in fixed]
            pinned = count - len(own)
            kept = len(own) if most >= count else max(int(most) - pinned, 0)
            needed = min(max(least - pinned, 0), kept)
            if kept == len(own) and not needed:
                free += own
                continue
            order = [own[at] for at in chooser.positions(len(own), kept)]
            free += order[needed:]
            spare += sorted(set(own) - set(order))
        for pool in (spare, free):
            for at in chooser.positions(len(pool), min(len(missing), len(pool))):
                letters[pool[at]] = missing.pop()
        spare = [at for at in spare if letters[at] == text[at]]
        fillers = "".join(c for c in alphabet if allowed.get(c, (0, math.inf))[1] >= len(text))
        if not fillers:
            now = Counter(letters)
            fill = "".join(
                c * max(min(int(allowed[c][1]), len(text)) - now[c], 0) for c in alphabet
            )
        else:
            fill = chooser.letters(fillers, len(spare))
        for at, letter in zip(spare, fill, strict=False):
            letters[at] = letter
        return "".join(letters)


def _is_met(condition: Condition, spot: _Spot) -> bool:
    try:
        return not condition.arrays and holds(condition.test, spot.known())
    except KeyError:
        return False


def _cell_in(test: Expression) -> Item | Element | None:
    if isinstance(test, Binary) and test.function == "or":
        return _cell_in(test.left) or _cell_in(test.right)
    sides = (test.left, test.right) if isinstance(test, Binary) else ()
    return next((side for side in sides if isinstance(side, Item | Element)), None)


def _cells_in(condition: Condition) -> int:
    return sum(isinstance(part, Item | Element) for part in parts_of(condition.test))


def _is_letter_count(count: Expression) -> bool:
    match count:
        case Binary("count", Name(), Constant(str(letter))):
            return len(letter) == 1
    return False


def _tally_in(condition: Condition) -> _Tally | None:
    test = condition.test
    if not isinstance(test, Binary) or test.function not in MIRRORED:
        return None
    for side, sign, limit in (
        (test.left, test.function, test.right),
        (test.right, MIRRORED[test.function], test.left),
    ):
        while isinstance(side, Aggregate) and side.function == "sum":
            side = side.column.item
        if _is_letter_count(side) or (isinstance(side, Aggregate) and side.function == "count"):
            return _Tally(side, sign, limit, condition)
    return None


def _allowed(tallies: list[_Tally], known: Values) -> tuple[int, float]:
    least, most = 0, math.inf
    for _, sign, limit, _ in tallies:
        try:
            value = limit.value(known)
        except (KeyError, ArithmeticError):
            continue
        if sign[0] != "<":
            least = max(least, math.floor(value) + 1 if sign == ">" else math.ceil(value))
        if sign[0] != ">":
            most = min(most, math.ceil(value) - 1 if sign == "<" else math.floor(value))
    return least, most


def _balanced(word: str) -> str:
    """Turn as few brackets as are needed. Of an odd number of them, one is dropped."""
    openers = {closer: opener for opener, closer in BRACKETS.items()} | {b: b for b in BRACKETS}
    left = sum(letter in openers for letter in word)
    if left % 2:
        word, left = word.replace(next(c for c in word if c in openers), "", 1), left - 1
    letters: list[str] = []
    awaited: list[str] = []
    for letter in word:
        if letter in openers:
            if not awaited or (letter in BRACKETS and len(awaited) < left - 1):
                letter = openers[letter]
                awaited.append(BRACKETS[letter])
            else:
                letter = awaited.pop()
            left -= 1
        letters.append(letter)
    return "".join(letters)
