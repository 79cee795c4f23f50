"""Building an input's values in the order of its format.

A builder may be given hints: the values of an input that has been edited. It keeps each hint that
still fits. So one piece of code generates inputs, and keeps counts and indexes consistent for
mutation and shrinking.
"""

from __future__ import annotations

from collections.abc import Iterable
from operator import itemgetter
from typing import Any

from judge.input_spec.generate.chooser import Chooser, Even
from judge.input_spec.generate.drafting import Drafter
from judge.input_spec.generate.drawing import RARE_LENGTH, DeadEnd, as_value, draw, fits, range_of
from judge.input_spec.generate.mending import Mender
from judge.input_spec.generate.planning import (
    needs_no_check,
    plan_lists,
    swap_into_place,
    with_every_value,
)
from judge.input_spec.generate.screening import UNIQUE, doubtful_items, doubtful_rows, reach
from judge.input_spec.generate.sums import Shares, Sums
from judge.input_spec.language.bounds import span
from judge.input_spec.language.checking import identity, vertex_range, violation
from judge.input_spec.language.description import Description, Property, Variable
from judge.input_spec.language.expressions import (
    POSITION,
    Expression,
    Name,
    Values,
    whole,
)
from judge.input_spec.language.format_tree import (
    MANY,
    Array,
    Field,
    FormatTree,
    Line,
    Repeat,
    copied,
    nodes_of,
    write,
)
from judge.input_spec.language.notation import Clause
from judge.input_spec.language.reading import Invalid, read
from judge.input_spec.language.table import Table, rows_of

MOST_VALUES = 5_000_000


class TooLarge(DeadEnd):
    """The counts so far need more than `MOST_VALUES` values."""


def build(
    description: Description, chooser: Chooser, hints: Values | None = None, edit_at: int = 0
) -> Values:
    """Give the values of a valid input, or raise DeadEnd.

    A hinted list of the wrong length loses or gains its items at the position `edit_at`.
    """
    builder = _Builder(description, chooser, edit_at)
    try:
        values = builder.block(description.format_tree, hints or {}, {})
        if mended := Mender(description, chooser, builder.remake).mend(values):
            try:  # A changed word may no longer fit its pattern, or a changed list its counts.
                values = read(description, write(description.format_tree, values))
            except Invalid:
                raise DeadEnd(mended.clause) from None
    except ArithmeticError:
        raise DeadEnd(description.format_tree[0].clause) from None
    if found := violation(description, values):
        raise DeadEnd(found.clause)
    return values


class _Builder:
    def __init__(self, description: Description, chooser: Chooser, edit_at: int) -> None:
        self._description, self._chooser, self._edit_at = description, chooser, edit_at
        self._variables = description.variables
        self._values_left = MOST_VALUES
        self._shares: Shares = {}  # For each variable, what is left of a sum.
        self._planned: dict[str, list[Any]] = {}

    def block(self, format_tree: FormatTree, hints: Values, known: Values) -> Values:
        values: Values = {}
        for node in format_tree:
            if isinstance(node, Line):
                self._line(node, hints, known, values)
                continue
            if node.counter:
                values[node.counter] = self._draw(self._variables[node.counter], hints, known)
            values[node.key] = known[node.key] = self._rows(node, hints.get(node.key), known)
        return values

    def remake(self, key: str, kind: int, row: Values, known: Values) -> None:
        """Put another kind of line in a finished row."""
        nodes = nodes_of(self._description.format_tree)
        line = next(node for node in nodes if isinstance(node, Line) and node.key == key)
        old = {}
        for name in (word.name for word in line.words(row) if isinstance(word, Field | Array)):
            for own in (name, whole(name), f"len({name})"):
                old[own] = row.pop(own, None)
                known.pop(own, None)
        self._line(line, old | {key: kind}, known, row)

    def _anywhere(self, variable: Variable, known: Values) -> Any:
        """Give a hint without the chooser's habits, since those gave a value that is taken."""
        low, high = range_of(variable, known)
        if low > high:
            return None
        if variable.pattern:
            return Even(self._chooser).word(variable, low, min(high, low + RARE_LENGTH), known)
        return as_value(variable, low + self._chooser.pick(high - low + 1))

    def _placed(self, variable: Variable, key: str, items: list[Any], known: Values) -> list[Any]:
        """Reorder the items of a permutation, or distinct ones, to suit their positions."""
        beside = [name for name in variable.needs if len(known.get(whole(name), ())) == len(items)]
        if None in items or variable.pattern or not (POSITION in variable.needs or beside):
            return items
        items = list(items)
        local = {**known, key: items}

        def suits(at: int) -> bool:
            local.update({name: known[whole(name)][at] for name in beside})
            local[POSITION] = at + 1
            return fits(variable, items[at], local)

        doubtful: Iterable[int] = range(len(items))
        if len(items) >= MANY and not reach([variable]):
            columns = {name: known[whole(name)] for name in beside} | {variable.name: items}
            table = Table.of_list(len(items), dict(columns), known)
            doubtful = sorted(doubtful_items(variable, table, (), is_edited=False))
        swap_into_place(self._chooser, items, suits, doubtful)
        return items

    def _draw(self, variable: Variable, hints: Values, known: Values) -> Any:
        name = variable.name
        extra = self._shares.get(name, ())
        return draw(self._chooser, variable, known, hints.get(name), extra, self._edit_at)

    def _line(self, line: Line, hints: Values, known: Values, values: Values) -> None:
        if len(line.kinds) > 1:
            hinted = hints.get(line.key)
            values[line.key] = self._chooser.kind(line, known) if hinted is None else hinted
        for word in line.words(values):
            if isinstance(word, Field):
                values[word.name] = self._draw(self._variables[word.name], hints, known)
            elif isinstance(word, Array):
                if word.length is None:
                    counter = self._variables[f"len({word.name})"]
                    values[counter.name] = self._draw(counter, hints, known)
                length = word.length.value(known) if word.length else values[counter.name]
                key, count = whole(word.name), self._counted(length, line.clause)
                values[key] = known[key] = self._array(word.name, count, hints.get(key), known)

    def _counted(self, count: Any, clause: Clause) -> int:
        self._values_left -= count
        if count < 0 or count != int(count):
            raise DeadEnd(clause)
        if self._values_left < 0:
            raise TooLarge(clause)
        return int(count)

    def _fewest_values(self, format_tree: FormatTree, known: Values) -> int:
        """Count the rows and items that a format must have, as far as the known values tell."""
        total = 0
        for node in format_tree:
            if isinstance(node, Repeat):
                total += self._least(node.count, known) * (
                    1 + self._fewest_values(node.body, known)
                )
            elif len(node.kinds) == 1:
                arrays = (word for word in node.kinds[0] if isinstance(word, Array))
                total += sum(self._least(word.length, known) for word in arrays if word.length)
        return total

    def _least(self, count: Expression, known: Values) -> int:
        if count.names <= known.keys() - {POSITION}:
            return max(int(count.value(known)), 0)
        if isinstance(count, Name) and count.name in self._variables:
            return max(span(self._variables[count.name], {})[0] or 0, 0)
        return 0

    def _resized(self, items: list[Any], count: int) -> list[Any]:
        start, extra = min(self._edit_at, count, len(items)), len(items) - count
        added = self._chooser.new_items(items, -extra) if extra < 0 else []
        return [*items[:start], *added, *items[start + max(extra, 0) :]]

    def _array(self, name: str, count: int, hints: list[Any] | None, known: Values) -> list[Any]:
        variable, key = self._variables[name], whole(name)
        rules, sums = self._rules(key), Sums(self._description, key, known, hints is None)
        beside = {k[:-2]: v for k, v in known.items() if k.endswith("[]") and len(v) == count}
        beside = {other: items for other, items in beside.items() if other in variable.needs}
        is_edited = hints is not None
        if hints is None and self._chooser.works_in_bulk(count):
            table = Table.of_list(count, beside, known)
            hints = self._drafter(known, sums).array(variable, table, rules, self._planned)
        is_screened = hints is not None and count >= MANY
        if hints is None:
            if name not in self._planned:
                self._planned |= plan_lists(
                    self._description, self._chooser, [variable], rules, count, known
                )
            hints = self._planned.pop(name, None)
            if hints and not sums and needs_no_check([variable], rules, known):
                return _ordered(self._covering(variable, hints, known), rules)
        hints = self._resized(hints or [], count)
        if any(rule.kind == "permutation" for rule in rules) and None not in hints:
            hints = _as_ranks(hints, range_of(variable, known)[0])
        if is_unique := any(rule.kind != "sorted" and rule.names == (name,) for rule in rules):
            hints = self._placed(variable, key, hints, known)
        if is_screened:
            table = Table.of_list(count, beside | {name: hints}, known)
            own_rules = [rule for rule in rules if rule.names == (name,)]
            doubtful = doubtful_items(variable, table, own_rules, is_edited)
            if not doubtful:
                return _ordered(self._covering(variable, hints, known), rules)
        if sums or not is_screened:
            doubtful = set(range(count))
        items: list[Any] = []
        local, looks_back = {**known, key: items}, reach([variable]) if is_screened else 0
        seen = {hint for at, hint in enumerate(hints) if at not in doubtful} if is_unique else set()
        for at, hint in enumerate(hints):
            if at not in doubtful:
                items.append(hint)
                continue
            local[POSITION] = at + 1
            self._shares |= sums.shares(count - at - 1, count)
            local.update({other: others[at] for other, others in beside.items()})
            for _ in range(self._chooser.retries + 1):
                item = self._draw(variable, {name: hint}, local)
                if not is_unique or item not in seen:
                    break
                hint = self._anywhere(variable, local) if self._chooser.retries else None
            else:
                raise DeadEnd(rules[0].clause)
            seen.add(item)
            items.append(item)
            sums.spend(local)
            for later in range(at + 1, min(at + 1 + looks_back, count)):
                if later not in doubtful and item != hints[at]:
                    doubtful.add(later)
                    seen.discard(hints[later])
        sums.forget(self._shares)
        return _ordered(self._covering(variable, items, known), rules)

    def _drafter(self, known: Values, sums: Sums) -> Drafter:
        return Drafter(self._description, self._chooser, known, sums, self._values_left)

    def _rows(self, repeat: Repeat, hints: list[Values] | None, known: Values) -> list[Values]:
        count = self._counted(repeat.count.value(known), repeat.clause)
        if count and count * self._fewest_values(repeat.body, known) > self._values_left:
            raise TooLarge(repeat.clause)
        rules = self._rules(repeat.key)
        sums = Sums(self._description, repeat.key, known, hints is None)
        scope = (*self._description.slots[repeat.key].scope, repeat.key)
        own = [variable for variable in self._variables.values() if variable.slot.scope == scope]
        is_edited = hints is not None
        if hints is None and self._chooser.works_in_bulk(count):
            hints = self._drafter(known, sums).rows(repeat, count, rules)
        is_screened = hints is not None and count >= MANY
        if hints is None:
            line = repeat.body[0]
            is_plain = len(repeat.body) == 1 and isinstance(line, Line) and len(line.kinds) == 1
            fields = [variable for variable in own if not variable.slot.array]
            plan = plan_lists(self._description, self._chooser, fields, rules, count, known)
            hints = rows_of(dict(plan), len(next(iter(plan.values()), ())))
            if (
                is_plain
                and hints
                and len(plan) == len(own)
                and not sums
                and needs_no_check(own, rules, known)
            ):
                return _ordered(self._covering_rows(repeat, hints, known), rules)
        hints = self._resized(hints, count)
        for rule in rules:
            if rule.kind == "permutation" and all(
                row and row.get(rule.names[0]) is not None for row in hints
            ):
                name, low = rule.names[0], range_of(self._variables[rule.names[0]], known)[0]
                ranks = _as_ranks([row[name] for row in hints], low)
                ranks = self._placed(self._variables[name], repeat.key, ranks, known)
                hints = [row | {name: rank} for row, rank in zip(hints, ranks, strict=True)]
        doubtful = None
        if is_screened:
            description = self._description
            doubtful, items = doubtful_rows(description, repeat, hints, rules, known, is_edited)
            self._counted(items, repeat.clause)
            if is_edited:  # The caller's rows must not change.
                copy = copied if any(variable.slot.array for variable in own) else dict.copy
                hints = [row if at in doubtful else copy(row) for at, row in enumerate(hints)]
        if doubtful is None or (doubtful and sums):
            doubtful = set(range(count))
        if doubtful:
            looks_back = reach(own) if len(doubtful) < count else 0
            hints = self._mended_rows(repeat, hints, doubtful, looks_back, sums, known)
        return _ordered(self._covering_rows(repeat, hints, known), rules)

    def _mended_rows(
        self,
        repeat: Repeat,
        hints: list[Values],
        doubtful: set[int],
        looks_back: int,
        sums: Sums,
        known: Values,
    ) -> list[Values]:
        """Make the doubtful rows one by one, and the `looks_back` rows after each that changes."""
        unique = [rule for rule in self._rules(repeat.key) if rule.kind in UNIQUE]
        count, rows = len(hints), list[Values]()
        kept = (row for at, row in enumerate(hints) if at not in doubtful) if unique else ()
        seen = {_identity(rule, row, set()) for row in kept for rule in unique}
        for at, hint in enumerate(hints):
            if at not in doubtful:
                rows.append(hint)
                continue
            self._shares |= sums.shares(count - at - 1, count)
            for tries_left in reversed(range(self._chooser.retries + 1)):
                local = {**known, POSITION: at + 1, repeat.key: rows}
                try:
                    row = self.block(repeat.body, hint or {}, local)
                    keys = [_identity(rule, row, seen) for rule in unique]
                    break
                except DeadEnd:
                    if not tries_left or len(repeat.body) > 1:
                        raise
                    names = {name: None for rule in unique for name in rule.names}
                    outer = {**known, POSITION: at + 1, repeat.key: rows}
                    hint = {name: self._anywhere(self._variables[name], outer) for name in names}
            seen.update(keys)
            rows.append(row)
            sums.spend(local)
            for later in range(at + 1, min(at + 1 + looks_back, count)):
                if later not in doubtful and row != hints[at]:
                    doubtful.add(later)
                    seen -= {_identity(rule, hints[later], set()) for rule in unique}
        sums.forget(self._shares)
        return rows

    def _covering(self, variable: Variable, items: list[Any], known: Values) -> list[Any]:
        """Put the values that must occur in the place of repeated ones."""
        for rule in self._description.properties:
            if (rule.kind, rule.names) == ("covering", (variable.name,)):
                ends = vertex_range(self._description, rule, known, len(items))
                return with_every_value(self._chooser, items, *ends)
        return items

    def _covering_rows(self, repeat: Repeat, rows: list[Values], known: Values) -> list[Values]:
        for rule in self._description.properties:
            if (rule.kind, rule.list_key) == ("covering", repeat.key):
                name = rule.names[0]
                holders = [row for row in rows if name in row]
                items = self._covering(self._variables[name], [row[name] for row in holders], known)
                for row, item in zip(holders, items, strict=True):
                    row[name] = item
        return rows

    def _rules(self, key: str) -> list[Property]:
        """List the properties that shape a list while it is made."""
        properties = (prop for prop in self._description.properties if prop.kind != "covering")
        return [prop for prop in properties if any(key in c.lists for c in prop.columns)]


def _ordered(items: list[Any], rules: list[Property]) -> list[Any]:
    """Sort an array's items, or a repeat's rows, if a rule says that they are sorted."""
    for names in (rule.names for rule in rules if rule.kind == "sorted"):
        if not any(isinstance(item, dict) for item in items[:1]):
            if len(names) == 1:
                items.sort()
        elif all(name in row for row in items for name in names):
            items.sort(key=itemgetter(*names))
    return items


def _identity(rule: Property, row: Values, seen: set[object]) -> object:
    """Give what must differ between rows. It raises DeadEnd if this row is not new."""
    if not all(name in row for name in rule.names):
        return None
    items = [row[name] for name in rule.names]
    key = rule.clause, identity(rule.kind, items)
    if key in seen or (rule.kind == "simple" and items[0] == items[1]):
        raise DeadEnd(rule.clause)
    return key


def _as_ranks(items: list[Any], low: int) -> list[int]:
    if len(items) >= MANY and set(items) == set(range(low, low + len(items))):
        return items
    ranks = [0] * len(items)
    for rank, at in enumerate(sorted(range(len(items)), key=items.__getitem__), start=low):
        ranks[at] = rank
    return ranks
