"""Finding the rules that hold in every sample, and how far each can be trusted."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from judge.errors import JudgeError
from judge.input_spec.generate.input_edits import cells
from judge.input_spec.generate.sizes import Sizes
from judge.input_spec.infer.guess import Guess, Letters, Range, Rule, Widening
from judge.input_spec.language.checking import violation
from judge.input_spec.language.description import Variable
from judge.input_spec.language.expressions import Binary, Constant, Name, Values, whole
from judge.input_spec.language.format_tree import Field, Line, Repeat, holders, nodes_of

_STRONG = 5  # A comparison that holds this many times is seldom chance.
_MOST_VARIABLES = 24


class RuleFinder:
    def __init__(self, guess: Guess, samples: Sequence[Values]) -> None:
        self.guess, self._samples = guess, samples
        self._description = guess.description()
        self._variables = list(self._description.variables.values())[:_MOST_VARIABLES]
        self._sizes = Sizes(self._description).names
        self._indexes: dict[str, str] = {}  # What each index counts up to.

    def run(self) -> Guess:
        for variable in self._variables:
            self.tie_length(variable.name)
        for variable in self._variables:
            self._find_index(variable)
        for variable in self._variables:
            self._compare_with_earlier(variable)
            self._find_properties(variable)
            if (own := self._range(variable)) and own.low < 0:
                self._keep(f"{variable.name} != 0", Widening.LONGER)
        for node in nodes_of(self._description.format_tree):
            for words in node.kinds if isinstance(node, Line) else ():
                names = [word.name for word in words if isinstance(word, Field)]
                self._relate([variable for variable in self._variables if variable.name in names])
        return self.with_sizes()

    def with_sizes(self) -> Guess:
        """Mark the numbers that decide how large an input is."""
        for name in {*self._sizes, *self._indexes.values()}:
            if isinstance(kind := self.guess.kinds[name], Range):
                self.guess = self.guess.with_kind(
                    name, replace(kind, is_size=True, is_category=False)
                )
        return self.guess

    def _holds(self, text: str) -> bool:
        """Whether a rule holds in every sample."""
        stricter = replace(self.guess, rules=(*self.guess.rules, Rule(text, Widening.SAMPLES)))
        try:
            description = stricter.description()
        except JudgeError:  # The variables are not in one list.
            return False
        return not any(violation(description, sample) for sample in self._samples)

    def _keep(self, text: str, until: Widening, bounds: str | None = None) -> bool:
        if holds := self._holds(text):
            self.guess = replace(self.guess, rules=(*self.guess.rules, Rule(text, until, bounds)))
        return holds

    def _values(self, variable: Variable) -> list[object]:
        return [holder[key] for sample in self._samples for holder, key in cells(sample, variable)]

    def _range(self, variable: Variable) -> Range | None:
        kind = self.guess.kinds.get(variable.name)
        return kind if isinstance(kind, Range) and kind.decimals is None else None

    def _earlier(self, variable: Variable) -> Iterator[Variable]:
        """Yield the single integers that are known before a variable, outside its own list."""
        slot = variable.slot
        tests = self._description.tests
        for other in self._variables:
            is_outside = (
                other.slot.scope == slot.scope[: len(other.slot.scope)] and not other.slot.array
            )
            is_test_count = tests and other.name in tests.count.names
            if (
                other.slot.order < slot.order
                and is_outside
                and self._range(other)
                and not is_test_count
                and not other.slot.is_counter
            ):
                yield other

    def _is_listed(self, variable: Variable) -> bool:
        tests = self._description.tests
        return bool(variable.slot.array) or variable.slot.scope not in ((), (tests and tests.key,))

    def tie_length(self, name: str) -> bool:
        """Look for a number that gives the length of a word."""
        variable, kind = self._description.variables[name], self.guess.kinds.get(name)
        if not isinstance(kind, Letters) or " " in kind.alphabet:
            return False
        for other in sorted(
            self._earlier(variable), key=lambda variable: variable.name in self._sizes
        ):
            if self._keep(f"len({variable.name}) = {other.name}", Widening.LARGE, variable.name):
                self._sizes.append(other.name)
                return True
        return False

    def _find_index(self, variable: Variable) -> None:
        """Find the numbers that bound a list's values, as in `1 <= u <= n`."""
        own, name = self._range(variable), variable.name
        if not own or own.low < 0 or not self._is_listed(variable) or name in self._sizes:
            return
        if own.is_category and own.high == 1:
            return
        beside = [
            neighbour
            for neighbour in self._variables
            if neighbour.slot.clause == variable.slot.clause
        ]
        pair = [found for neighbour in beside[:2] if (found := self._range(neighbour))]
        is_paired = len(pair) == 2 and variable in beside[:2] and not variable.slot.array
        is_paired &= all(span.low >= 0 and span.high <= 4 * own.high + 4 for span in pair)
        low = min(1, *(span.low for span in pair)) if is_paired else min(own.low, 1)
        shared = {self._indexes.get(neighbour.name) for neighbour in beside}
        earlier = (
            earlier
            for earlier in self._earlier(variable)
            if earlier.slot.scope != variable.slot.scope or variable.slot.array
        )
        for other in sorted(earlier, key=lambda count: count.name not in shared):
            limit = self._range(other)
            if not limit or (2 * own.high + 1 < limit.low and other.name not in shared):
                continue
            # A number that counts no list is probably there to be a bound.
            until = (
                Widening.LARGE if is_paired or other.name not in self._sizes else Widening.ROUNDER
            )
            if len(self._values(variable)) < 3 or (len(beside) > 2 and variable not in beside[:2]):
                until = Widening.LONGER
            # Values that never come near the number may have a bound of their own.
            is_index = is_paired or not self._holds(f"{name} < {other.name} - 1")
            signs = ("<", "<=") if low == 0 else ("<=",)
            rules = (f"{name} {sign} {other.name}" for sign in signs)
            if (
                any(self._keep(rule, until, name if is_index else None) for rule in rules)
                and is_index
            ):
                kind = replace(own, low=low, is_category=own.is_category and not is_paired)
                self.guess = self.guess.with_kind(name, kind)
                if is_paired and until is Widening.LARGE:
                    self._indexes[name] = other.name
                    return

    def _compare_with_earlier(self, variable: Variable) -> None:
        """Compare single integers on one line, or with a count, as in `k <= n`."""
        if not self._range(variable) or self._is_listed(variable) or variable.slot.is_counter:
            return
        for other in list(self._earlier(variable))[:4]:
            are_sizes = [compared.name in self._sizes for compared in (other, variable)]
            if other.slot.clause == variable.slot.clause or any(are_sizes):
                until = Widening.SAMPLES if all(are_sizes) else Widening.LARGE
                if not any(are_sizes) and self._holds(f"{other.name} = {variable.name}"):
                    until = Widening.LONGER
                for sign in (
                    ("<=", ">=") if not any(are_sizes) else (">=",) if are_sizes[0] else ("<=",)
                ):
                    self._keep(f"{other.name} {sign} {variable.name}", until)

    def _lists(self, variable: Variable) -> list[int]:
        """Give the length of each list that a variable makes."""
        scope, is_array = variable.slot.scope, variable.slot.array
        key = whole(variable.name) if is_array else scope[-1]
        rows = (
            row
            for sample in self._samples
            for row in holders(sample, scope if is_array else scope[:-1])
        )
        return [len(row.get(key, ())) for row in rows]

    def _find_properties(self, variable: Variable) -> None:
        name, own = variable.name, self._range(variable)
        if not self._is_listed(variable) or name in self._sizes or max(self._lists(variable)) < 2:
            return
        lengths = self._lists(variable)
        surprise = sum(math.lgamma(length + 1) for length in lengths)  # Of a sorted order, in nats.
        is_alone = (
            sum(beside.slot.clause == variable.slot.clause for beside in self._variables) == 1
        )
        if (
            own
            and own.low <= 1
            and self._keep(
                f"permutation({name})",
                Widening.LARGE if surprise > 2 and is_alone else Widening.LONGER,
            )
        ):
            self.guess = (
                self.guess.with_kind(name, f"{own.low} <= {name}")
                if not any(r.bounds == name for r in self.guess.rules)
                else self.guess
            )
            return
        is_index = any(rule.bounds == name for rule in self.guess.rules)
        self._keep(
            f"distinct({name})",
            Widening.ROUNDER
            if is_index and is_alone
            else Widening.LONGER
            if is_alone
            else Widening.SAMPLES,
        )
        if own and len(set(self._values(variable))) > 1:
            is_sure = surprise > 4 and is_alone
            self._keep(
                f"sorted({name})",
                Widening.LARGE if is_sure else Widening.LONGER if is_alone else Widening.SAMPLES,
            )

    def _relate(self, fields: list[Variable]) -> None:
        """Find the rules among the fields of one repeated line."""
        if len(fields) < 2 or not self._is_listed(fields[0]):
            return
        seen = len(self._values(fields[0]))
        for variable, other in combinations(
            [field for field in fields[:4] if self._range(field)], 2
        ):
            are_alike = self._indexes.get(variable.name, 0) == self._indexes.get(other.name, 1)
            until = (
                Widening.SAMPLES
                if not are_alike
                else Widening.LARGE
                if seen >= _STRONG
                else Widening.ROUNDER
            )
            if not are_alike and (variable, other) == tuple(fields[:2]) and seen >= _STRONG:
                until = Widening.LONGER
            any(
                self._keep(f"{variable.name} {sign} {other.name}", until)
                for sign in ("<", ">", "<=", ">=")
            )
        ends = f"{fields[0].name}, {fields[1].name}"
        if self._indexes.get(fields[0].name, 0) != self._indexes.get(fields[1].name, 1):
            self._keep(f"distinct({ends})", Widening.ROUNDER)
            return
        repeats = (
            node for node in nodes_of(self._description.format_tree) if isinstance(node, Repeat)
        )
        count = next(repeat.count for repeat in repeats if repeat.key == fields[0].slot.scope[-1])
        is_tree_by_format = count == Binary("-", Name(self._indexes[fields[0].name]), Constant(1))
        if (
            self._keep(f"tree({ends})", Widening.LARGE if is_tree_by_format else Widening.LONGER)
            and is_tree_by_format
        ):
            return
        self._keep(f"connected({ends})", Widening.ROUNDER)
        if not self._keep(f"simple({ends})", Widening.LARGE):
            self._keep(f"{fields[0].name} != {fields[1].name}", Widening.LARGE)
            self._keep(f"distinct({ends})", Widening.LARGE)
