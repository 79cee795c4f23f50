"""Making a long list a column at a time, where the builder would make it a value at a time.

A draft need not be right. The builder keeps the items that fit, and makes the others again. But
each of those takes about as long as fifty that fit.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, compress, count, pairwise
from operator import not_
from typing import Any, NamedTuple

from judge.deadlines import check_time
from judge.input_spec.generate.chooser import Chooser, Even
from judge.input_spec.generate.drawing import RARE_LENGTH, range_of
from judge.input_spec.generate.planning import Plan, as_values, plan_by_rules, snapped_column
from judge.input_spec.generate.screening import names_needed, repeats
from judge.input_spec.generate.sums import Sums, is_summed
from judge.input_spec.language.bounds import span
from judge.input_spec.language.description import Bound, Description, Property, Variable
from judge.input_spec.language.expressions import POSITION, Values, whole
from judge.input_spec.language.format_tree import Array, Field, Line, Repeat, Word, merged
from judge.input_spec.language.patterns import as_run
from judge.input_spec.language.table import NO_VALUE, Table, rows_of, taken

_MANY_TESTS = 2000  # Fewer are made one by one, so that each has a shape of its own.
_LONG_ROW = 200  # So are rows with this many values.
_MODEL_WORDS = 100  # They are made one by one, and the other words are like them.
_LETTERS_A_PIECE = 2000
_ROUNDS_FOR_REPEATS = 6
_ITEMS_A_CHECK = 1000


class _Unsuitable(Exception):
    """The list must be made a value at a time."""


class _Ranges(NamedTuple):
    """What each item may be, in units or as a length. None stands for the same bound for all."""

    low: int
    high: int
    lows: list[int] | None
    highs: list[int] | None

    def ends(self, length: int) -> tuple[list[int], list[int]]:
        return self.lows or [self.low] * length, self.highs or [self.high] * length


class Drafter:
    def __init__(
        self, description: Description, chooser: Chooser, known: Values, sums: Sums, room: int
    ) -> None:
        """`room` is how many values the input may still have."""
        self._description, self._chooser, self._sums = description, chooser, sums
        self._known = {name: value for name, value in known.items() if name != POSITION}
        self._room = room
        self._is_even = False  # Then values have no habits.

    @property
    def _asks_each(self) -> bool:
        return not (self._is_even or self._chooser.may_be_sampled)

    def _each(self, table: Table) -> Iterator[Values]:
        """Yield what a chooser may know at each item."""
        local = dict(self._known)
        for local[POSITION] in table.positions:
            if not local[POSITION] % _ITEMS_A_CHECK:
                check_time()
            yield local

    def array(
        self, variable: Variable, table: Table, rules: Sequence[Property], plan: Plan
    ) -> list[Any] | None:
        """Make an array beside those in the table. `plan` gains the arrays that rules tie to it."""
        try:
            if variable.name not in plan:
                plan |= self._plan([variable], rules, len(table))
            planned = {variable.name: plan.pop(variable.name)} if variable.name in plan else {}
            self._fill([Field(variable.name)], table, rules, planned)
        except (_Unsuitable, *NO_VALUE):
            return None
        return list(table.columns[variable.name])

    def rows(self, repeat: Repeat, length: int, rules: Sequence[Property]) -> list[Values] | None:
        lines = [node for node in repeat.body if isinstance(node, Line)]
        words = [word for line in lines for word in line.kinds[0]]
        is_flat = len(lines) == 1 and not any(isinstance(word, Array) for word in words)
        if len(lines) < len(repeat.body) or (
            repeat.are_tests and not is_flat and length < _MANY_TESTS
        ):
            return None
        table = Table.of_list(length, {}, self._known)
        try:
            if all(len(line.kinds) == 1 for line in lines):
                fields = [self._description.variables[w.name] for w in words if type(w) is Field]
                self._fill(words, table, rules, self._plan(fields, rules, length))
                return _rows(table)
            if len(lines) == 1 and not rules and not self._sums:
                return self._rows_of_kinds(lines[0], table)
        except (_Unsuitable, *NO_VALUE):
            pass
        return None

    def _rows_of_kinds(self, line: Line, table: Table) -> list[Values]:
        if self._asks_each:
            kinds = [self._chooser.kind(line, local) for local in self._each(table)]
        else:
            kinds = self._chooser.picks(len(line.kinds), len(table))
        groups = []
        for kind, words in enumerate(line.kinds):
            own = Table({POSITION: list(compress(count(1), map(kind.__eq__, kinds)))}, self._known)
            own.columns[line.key] = [kind] * len(own)
            if len(own):
                self._fill(words, own, (), {})
            groups.append(_rows(own))
        return merged(groups, kinds)

    def _plan(self, variables: Sequence[Variable], rules: Sequence[Property], length: int) -> Plan:
        description = self._description
        plan = plan_by_rules(description, self._chooser, variables, rules, length, self._known)
        if any(map(self._sums.is_about, plan)):
            raise _Unsuitable
        return {name: as_values(description.variables[name], own) for name, own in plan.items()}

    def _fill(
        self, words: Sequence[Word], table: Table, rules: Sequence[Property], plan: Plan
    ) -> None:
        """Add a column for each word of a line."""
        names = {word.name for word in words if isinstance(word, Field)}
        # The builder shares a size among counts that multiply.
        if len(names & self._description.counts) > 1 or not self._sums.are_plain(names):
            raise _Unsuitable
        for word in words:
            if isinstance(word, Array):
                table.columns[whole(word.name)] = self._arrays(word, table)
            elif isinstance(word, Field):
                variable = self._description.variables[word.name]
                table.columns[word.name] = plan.get(word.name) or self._column(variable, table)
        if not plan and not self._sums and names.isdisjoint(self._description.counts):
            self._replace_repeats(words, table, rules)

    def _replace_repeats(
        self, words: Sequence[Word], table: Table, rules: Sequence[Property]
    ) -> None:
        """Make the items that must be new again, without the habits that made them alike."""
        made = {word.name for word in words if isinstance(word, Field)}
        self._is_even = True
        for _ in range(_ROUNDS_FOR_REPEATS):
            if not (indexes := list(repeats(table, rules))):
                break
            part = table.part(indexes)
            for name in made:
                del part.columns[name]
            for name in (word.name for word in words if isinstance(word, Field)):
                part.columns[name] = self._column(self._description.variables[name], part)
                table.columns[name] = _put(table.columns[name], indexes, part.columns[name])
        self._is_even = False

    def _arrays(self, array: Array, table: Table) -> list[list[Any]]:
        """Make the short arrays of all rows as one column, and cut that up."""
        variable, description = self._description.variables[array.name], self._description
        is_ruled = any(array.name in rule.names for rule in description.properties)
        if not array.length or is_ruled or is_summed(description, whole(array.name)):
            raise _Unsuitable
        lengths = list(table.values(array.length))
        self._room -= sum(lengths)
        if min(lengths) < 0 or self._room < 0 or sum(lengths) > _LONG_ROW * len(table):
            raise _Unsuitable
        items = table.of_items(lengths, names_needed(variable))
        column = self._column(variable, items) if len(items) else []
        return _cut(column, lengths)

    def _column(self, variable: Variable, table: Table) -> list[Any]:
        check_time()
        ranges = self._ranges(variable, table)
        if variable.pattern:
            if self._asks_each:
                return self._each_word(variable, ranges, table)
            return self._words(variable, ranges, len(table))
        if variable.choices:
            options = [own for own in variable.choices if ranges.low <= own <= ranges.high]
            if not options or self._sums.is_about(variable.name):
                raise _Unsuitable
            if self._asks_each:
                return [self._chooser.choice(variable, options, own) for own in self._each(table)]
            return taken(options, self._chooser.picks(len(options), len(table)))
        if self._asks_each:
            units = self._each_number(variable, ranges, table)
        else:
            units = self._units(variable, ranges, len(table))
        units = self._sums.fitted(variable, units, *ranges.ends(len(table)))
        return as_values(variable, self._filtered(variable, units, ranges, table))

    def _ranges(self, variable: Variable, table: Table) -> _Ranges:
        lower, upper = list(variable.lower), list(variable.upper)
        if variable.pattern and table.columns.keys() & variable.pattern.names:
            if not (run := as_run(variable.pattern.piece)):
                raise _Unsuitable
            lower.append(Bound(run.least, False, variable.slot.clause))
            upper.append(Bound(run.most, False, variable.slot.clause))
        low, high = range_of(variable, self._known)
        stated_low, stated_high = span(variable, self._known)
        scale = 10 ** (variable.decimals or 0)
        lows = _tightest(table, lower, low if variable.pattern else stated_low, scale, 1)
        highs = _tightest(table, upper, stated_high, scale, -1)
        if lows and not highs and stated_high is None and not variable.pattern:
            high = max(high, 2 * max(lows))
        low, high = min(lows) if lows else low, max(highs) if highs else high
        if low > high:
            raise _Unsuitable
        return _Ranges(low, high, lows, highs)

    def _each_number(self, variable: Variable, ranges: _Ranges, table: Table) -> list[int]:
        chooser, items = (
            self._chooser,
            zip(*ranges.ends(len(table)), self._each(table), strict=True),
        )
        if (column := chooser.column(variable, ranges.low, ranges.high, len(table))) is None:
            return [chooser.number(variable, low, max(low, high), own) for low, high, own in items]
        column = snapped_column(variable, column, self._known)
        return [
            units
            if low <= units <= high or low > high
            else chooser.mend(variable, units, low, high, own)
            for units, (low, high, own) in zip(column, items, strict=True)
        ]

    def _each_word(self, variable: Variable, ranges: _Ranges, table: Table) -> list[str]:
        pattern = variable.pattern
        assert pattern
        if ranges.lows or ranges.highs or self._sums or " " in pattern.alphabet:
            raise _Unsuitable
        ends = ranges.low, ranges.high
        words = [self._chooser.word(variable, *ends, local) for local in self._each(table)]
        if not all(words) or not all(map(pattern.matcher(self._known), words)):
            raise _Unsuitable
        return words

    def _units(self, variable: Variable, ranges: _Ranges, length: int) -> list[int]:
        chooser, (low, high, _, _) = self._chooser, ranges

        def fresh(wanted: int) -> list[int]:
            own = Even(chooser) if self._is_even else chooser
            return own.numbers(variable, low, high, wanted, self._known)

        column = None if self._is_even else chooser.column(variable, low, high, length)
        column = snapped_column(variable, column or fresh(length), self._known)
        return _within(column, ranges, fresh)

    def _filtered(
        self, variable: Variable, units: list[int], ranges: _Ranges, table: Table
    ) -> list[int]:
        """Move the numbers that fail a filter: by a step, or else ever nearer to a bound."""
        tests = [own.test for own in variable.filters if not own.test.reach]
        table = Table({**table.columns, variable.name: units}, table.known)
        if not (tests := [test for test in tests if table.knows(test)]):
            return units

        def failing(part: Table, column: list[int]) -> list[int]:
            check_time()
            part.columns[variable.name] = as_values(variable, column)
            return sorted({at for test in tests for at in part.doubtful(test)})

        indexes, (lows, highs) = failing(table, units), ranges.ends(len(table))
        for tried in range((ranges.high - ranges.low).bit_length() + 4):
            if not indexes:
                break
            ends = zip(taken(lows, indexes), taken(highs, indexes), strict=True)
            if tried < 2:
                near = zip(taken(units, indexes), ends, strict=True)
                moved = [min(max(own + 1 - 2 * tried, low), high) for own, (low, high) in near]
            else:
                picks = self._chooser.picks(ranges.high - ranges.low + 1, len(indexes))
                shift, is_down = (tried - 2) // 2 * 2, tried % 2
                moved = [
                    high - step if is_down else low + step
                    for pick, (low, high) in zip(picks, ends, strict=True)
                    for step in [pick % (max(high - low, 0) + 1) >> shift]
                ]
            still = failing(table.part(indexes), moved)
            for at in set(range(len(indexes))).difference(still):
                units[indexes[at]] = moved[at]
            indexes = taken(indexes, still)
        return units

    def _words(self, variable: Variable, ranges: _Ranges, length: int) -> list[str]:
        assert variable.pattern
        chooser, known, run = self._chooser, self._known, as_run(variable.pattern.piece)
        low, high = max(ranges.low, bool(variable.slot.array)), ranges.high
        if self._is_even:
            chooser, high = Even(chooser), min(high, low + RARE_LENGTH)
        if low > high or " " in variable.pattern.alphabet:
            raise _Unsuitable
        if not run:
            if self._is_even or self._sums.is_about(variable.name):
                raise _Unsuitable
            return self._other_words(variable, low, high, length)
        first = chooser.word(variable, low, high, known)
        if len(first) > _LONG_ROW and not self._sums:
            raise _Unsuitable
        wanted = min(length, _MODEL_WORDS) - 1
        models = [first, *(chooser.word(variable, low, high, known) for _ in range(wanted))]
        likes = taken(models, chooser.picks(len(models), length))
        lengths = _within(list(map(len, likes)), ranges, lambda n: list(map(len, likes[:n])))
        lengths = self._sums.fitted(variable, lengths, *ranges.ends(length))
        pieces = range(0, sum(lengths), _LETTERS_A_PIECE)
        text = "".join(chooser.letters(variable.pattern.alphabet, _LETTERS_A_PIECE) for _ in pieces)
        words = _cut(text, lengths)
        # Words come again as often as the models did.
        if (again := len(models) - len(set(models))) and not self._is_even:
            picks = chooser.picks(len(models), length)
            words = [
                like if pick < again and len(like) == len(word) else word
                for pick, like, word in zip(picks, likes, words, strict=True)
            ]
        return words

    def _other_words(self, variable: Variable, low: int, high: int, length: int) -> list[str]:
        """Spell words for as long as new ones come. Those of a short list soon run out."""
        assert variable.pattern
        matches, words = variable.pattern.matcher(self._known), list[str]()
        seen: set[str] = set()
        while len(words) < length:
            check_time()
            batch = [self._chooser.word(variable, low, high, self._known) for _ in range(200)]
            words += filter(matches, batch)
            if seen.issuperset(words[-len(batch) :]):
                break
            seen.update(batch)
        if not words:
            raise _Unsuitable
        missing = max(length - len(words), 0)
        return words[:length] + taken(words, self._chooser.picks(len(words), missing))


def _tightest(
    table: Table, bounds: Iterable[Bound], fixed: int | None, scale: int, sign: int
) -> list[int] | None:
    """Give each item's lower bound, or with the sign -1 its upper one. None if all are alike."""
    found: list[int] | None = None
    inward, outward = (math.ceil, math.floor) if sign > 0 else (math.floor, math.ceil)
    for limit, is_strict in dict.fromkeys(bound[:2] for bound in bounds):
        if limit.reach:
            raise _Unsuitable
        if not (table.varies(limit) and table.knows(limit)):
            continue
        ends = list(table.values(limit))
        if scale > 1 or set(map(type, ends)) != {int}:
            ends = [(outward if is_strict else inward)(end * scale) for end in ends]
        ends = [end + sign for end in ends] if is_strict else ends
        found = _tighter(found, ends, sign) if found else ends
    return _tighter(found, [fixed] * len(found), sign) if found and fixed is not None else found


def _tighter(ends: list[int], others: list[int], sign: int) -> list[int]:
    pairs = zip(ends, others, strict=True)
    if sign > 0:
        return [end if end > other else other for end, other in pairs]
    return [end if end < other else other for end, other in pairs]


def _within(column: list[int], ranges: _Ranges, fresh: Callable[[int], list[int]]) -> list[int]:
    """Replace the numbers that are out of their own ranges.

    A fresh number keeps its distance from the nearer end, so a habit such as "near the top" holds.
    """
    least, most = ranges.low, ranges.high
    if not (ranges.lows or ranges.highs) and least <= min(column) and max(column) <= most:
        return column
    lows, highs = ranges.ends(len(column))
    fits = [low <= own <= high for own, low, high in zip(column, lows, highs, strict=True)]
    indexes, middle = list(compress(count(), map(not_, fits))), (least + most) // 2
    for at, new in zip(indexes, fresh(len(indexes)) if indexes else (), strict=True):
        low, high = lows[at], highs[at]
        if low <= high:
            options = high - low + 1
            column[at] = (
                low + (new - least) % options if new <= middle else high - (most - new) % options
            )
    return column


def _rows(table: Table) -> list[Values]:
    return rows_of({key: own for key, own in table.columns.items() if key != POSITION}, len(table))


def _cut(items: Any, lengths: Iterable[int]) -> list[Any]:
    return [items[start:end] for start, end in pairwise(accumulate(lengths, initial=0))]


def _put(column: Sequence[Any], indexes: Iterable[int], items: Iterable[Any]) -> list[Any]:
    changed = list(column)
    for at, item in zip(indexes, items, strict=True):
        changed[at] = item
    return changed
