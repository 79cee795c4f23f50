"""Finding the rules that hold in every sample, and how far each can be trusted."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, pairwise
from typing import Any

from judge.errors import JudgeError
from judge.input_spec.generate.input_edits import cells, lists_of
from judge.input_spec.generate.sizes import Sizes
from judge.input_spec.infer import promises
from judge.input_spec.infer.guess import Guess, Letters, Range, Rule, Widening
from judge.input_spec.language.checking import violation
from judge.input_spec.language.description import Variable
from judge.input_spec.language.expressions import Binary, Constant, Name, Values
from judge.input_spec.language.format_tree import Field, Line, Literal, Repeat, nodes_of

_STRONG = 5  # A comparison that holds this many times is seldom chance.
_MOST_VARIABLES = 24
_FEW_LETTERS = 4
_LENGTHS = ("{}", "{}-1", "{}+1", "2*{}", "2*{}+1", "2*{}-1")


class RuleFinder:
    def __init__(self, guess: Guess, samples: Sequence[Values]) -> None:
        self.guess, self._samples = guess, samples
        self._description = guess.description()
        self._variables = list(self._description.variables.values())[:_MOST_VARIABLES]
        self._sizes = Sizes(self._description).names
        self._indexes: dict[str, str] = {}  # What each index counts up to.
        nodes = list(nodes_of(self._description.format_tree))
        self._counts = {node.key: node.count for node in nodes if isinstance(node, Repeat)}
        self._lines = [node for node in nodes if isinstance(node, Line)]

    def run(self) -> Guess:
        for variable in self._variables:
            self.tie_length(variable.name)
        for variable in self._variables:
            self._find_index(variable)
        for variable in self._variables:
            if isinstance(self.guess.kinds[variable.name], Letters):
                self._compare_lengths(variable)
            self._compare_with_earlier(variable)
            self._find_properties(variable)
            if (own := self._range(variable)) and own.low < 0:
                self._keep(f"{variable.name} != 0", Widening.LONGER)
            self._find_promises(variable)
        for line in self._lines:
            for words in line.kinds:
                names = [word.name for word in words if isinstance(word, Field)]
                self._relate([variable for variable in self._variables if variable.name in names])
                self._find_cells(names)
                if len(line.kinds) > 1 and isinstance(words[0], Literal):
                    self._keep(f'count("{words[0].text}") >= 1', Widening.LONGER)
        arrays = [v for v in self._variables if v.slot.array and self._range(v)]
        for array, other in combinations(arrays, 2):
            surprise = min(0.4 * len(self._values(array)), 4)
            texts = (f"{array.name} {sign} {other.name}" for sign in ("<", ">", "<=", ">=", "!="))
            any(self._keep(*rule) for text in texts for rule in promises.trusted(text, surprise))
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
        # The other rules are known to hold. Only the bounds matter, as they name the vertices.
        ties = (rule for rule in self.guess.rules if rule.bounds)
        stricter = replace(self.guess, rules=(*ties, Rule(text, Widening.SAMPLES)))
        try:
            description = stricter.description()
        except JudgeError:  # The variables are not in one list.
            return False
        own = tuple(rule for rule in description.conditions if rule.clause.text == text)
        description = replace(description, conditions=own)
        return not any(violation(description, sample) for sample in self._samples)

    def _keep(self, text: str, until: Widening, bounds: str | None = None) -> bool:
        if holds := self._holds(text):
            self.guess = replace(self.guess, rules=(*self.guess.rules, Rule(text, until, bounds)))
        return holds

    def _values(self, variable: Variable) -> list[Any]:
        return [holder[key] for sample in self._samples for holder, key in cells(sample, variable)]

    def _beside(self, variable: Variable) -> list[Variable]:
        """List the variables on a variable's line, or on its kind of line."""
        kinds = (words for line in self._lines for words in line.kinds)
        named = ([word.name for word in words if not isinstance(word, Literal)] for words in kinds)
        names = next((names for names in named if variable.name in names), [variable.name])
        return [self._description.variables[name] for name in names]

    def _is_tied(self, variable: Variable) -> bool:
        return any(rule.bounds == variable.name for rule in self.guess.rules)

    def _find_promises(self, variable: Variable) -> None:
        slot, is_listed = variable.slot, self._is_listed(variable)
        lists = (
            lists_of(self._samples, variable)
            if is_listed
            else [[v] for v in self._values(variable)]
        )
        count = self._counts[slot.scope[-1]] if self._is_on_lines(variable) else None
        rows = count.name if isinstance(count, Name) else ""
        rows = str(count.constant) if isinstance(count, Constant) else rows
        seen = promises.Observed(variable, lists, is_listed, self._is_tied(variable), rows)
        if slot.is_counter or not seen.values:
            return
        offered = list(promises.of_grids(seen))
        if isinstance(self.guess.kinds[variable.name], Letters):
            offered += promises.of_words(seen)
        elif self._range(variable) and not seen.is_tied:
            offered += promises.of_numbers(seen)
        is_first = is_listed and variable is self._beside(variable)[0] and not slot.is_partial
        if is_first and variable.name not in self._indexes and not variable.pattern:
            length = slot.array.length if slot.array else count
            lacks_root = isinstance(length, Binary) and length.function == "-"
            any(self._keep(*rule) for rule in promises.of_indexes(seen, lacks_root))
        for rule in offered:
            self._keep(*rule)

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
                and (not other.slot.is_partial or other in self._beside(variable))
            ):
                yield other

    def _is_listed(self, variable: Variable) -> bool:
        return bool(variable.slot.array) or self._is_on_lines(variable)

    def _is_on_lines(self, variable: Variable) -> bool:
        tests = self._description.tests
        return variable.slot.scope not in ((), (tests and tests.key,))

    def tie_length(self, name: str) -> bool:
        """Look for a number that gives the length of a word."""
        variable, kind = self._description.variables[name], self.guess.kinds.get(name)
        if not isinstance(kind, Letters) or " " in kind.alphabet or variable.slot.array:
            return False
        earlier = sorted(self._earlier(variable), key=lambda other: other.name in self._sizes)
        is_varied = kind.length.low < kind.length.high
        for form in _LENGTHS if is_varied else _LENGTHS[:1]:
            for other in earlier:
                if self._keep(f"len({name}) = {form.format(other.name)}", Widening.LARGE, name):
                    self._sizes.append(other.name)
                    return True
        return False

    def _compare_lengths(self, variable: Variable) -> None:
        """Compare a word's length with that of an earlier word, or with a number."""
        name, slot = variable.name, variable.slot
        if self._is_tied(variable) or slot.array:
            return
        for other in self._variables:
            kind, lengths = self.guess.kinds[other.name], f"len({other.name})"
            is_beside = other.slot.scope == slot.scope and other.slot.order < slot.order
            if not is_beside or not isinstance(kind, Letters) or other.slot.array:
                continue
            until = Widening.LARGE if kind.length.low < kind.length.high else Widening.LONGER
            if self._keep(f"len({name}) = {lengths}", until):
                return
            any(
                self._keep(f"len({name}) {sign} {lengths}", Widening.LONGER)
                for sign in ("<=", ">=")
            )
        for other in self._variables:
            if (
                self._range(other)
                and other.name not in self._sizes
                and not self._is_listed(variable)
            ):
                self._keep(f"{other.name} <= len({name})", Widening.ROUNDER)

    def _find_index(self, variable: Variable) -> None:
        """Find the numbers that bound a list's values, as in `1 <= u <= n`."""
        own, name = self._range(variable), variable.name
        if not own or own.low < 0 or not self._is_listed(variable) or variable.slot.is_counter:
            return
        if own.is_category and own.high == 1:
            self._keep(f"count({name} = 1) >= 1", Widening.SAMPLES)
            return
        beside = self._beside(variable)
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
        is_bounded = False
        for other in sorted(earlier, key=lambda count: count.name not in shared):
            limit = self._range(other)
            if not limit:
                continue
            is_far = 2 * own.high + 1 < limit.low and other.name not in shared
            if name in self._indexes:
                # A pair may be a cell of a grid. In a graph, a second bound would hide vertices.
                count = self._counts[variable.slot.scope[-1]].names
                is_cell = variable is beside[1] and not variable.slot.is_partial
                if is_cell and not count & {other.name, self._indexes[name]}:
                    self._keep(f"{name} <= {other.name}", Widening.LONGER)
                return
            if name in self._sizes or is_far:
                is_bounded = is_bounded or self._keep(f"{name} <= {other.name}", Widening.LONGER)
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
                if low == 0 < own.low:
                    is_often = len(self._values(variable)) > 2 * _STRONG
                    self._keep(f"{name} >= 1", Widening.LONGER if is_often else Widening.SAMPLES)

    def _compare_with_earlier(self, variable: Variable) -> None:
        """Compare single integers on one line, or with a count, as in `k <= n`."""
        if not self._range(variable) or self._is_listed(variable) or variable.slot.is_counter:
            return
        earlier, beside = list(self._earlier(variable)), self._beside(variable)
        near = [other for other in earlier if other in beside][-4:]
        for other in dict.fromkeys([*near, *earlier[:4]]):
            are_sizes = [compared.name in self._sizes for compared in (other, variable)]
            if other not in beside and not any(are_sizes) and other not in earlier[-1:]:
                continue
            until = Widening.LONGER if all(are_sizes) else Widening.LARGE
            is_equal = self._holds(f"{other.name} = {variable.name}")
            if not any(are_sizes) and (is_equal or other not in beside):
                until = Widening.LONGER
            if is_equal and any(are_sizes) and other in beside:
                # The samples do not show which of the two is the count.
                self._keep(f"{variable.name} = {other.name}", Widening.LONGER)
                self._sizes += [variable.name, other.name]
                continue
            if all(are_sizes) and len(self._samples) == 1:
                until = Widening.SAMPLES
            for sign in "<>" if are_sizes[0] == are_sizes[1] else ">" if are_sizes[0] else "<":
                if len(self._values(variable)) > 1:
                    self._keep(f"{other.name} {sign} {variable.name}", min(until, Widening.LONGER))
                self._keep(f"{other.name} {sign}= {variable.name}", until)
            texts = (f"{other.name} {sign} {variable.name}" for sign in "<>")
            if other in near[-1:] and not any(are_sizes) and not any(map(self._holds, texts)):
                self._keep(f"{other.name} != {variable.name}", Widening.LONGER)  # As with s and t.
        is_after_grid = len(earlier) == 2 and all(other.name in self._sizes for other in earlier)
        if is_after_grid and not any(self._holds(f"{variable.name} <= {o.name}") for o in earlier):
            self._keep(f"{variable.name} <= {earlier[0].name} * {earlier[1].name}", Widening.LONGER)

    def _find_properties(self, variable: Variable) -> None:
        name, own = variable.name, self._range(variable)
        lengths = (
            list(map(len, lists_of(self._samples, variable))) if self._is_listed(variable) else []
        )
        is_query = variable.slot.is_partial and not variable.slot.array
        if name in self._sizes or is_query or max(lengths, default=0) < 2:
            return
        surprise = sum(math.lgamma(length + 1) for length in lengths)  # Of a sorted order, in nats.
        is_alone = len(self._beside(variable)) == 1
        if (
            own
            and own.low in (0, 1)
            and max(lengths) > (2 if is_alone else 3)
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
            if is_alone or (variable.pattern and variable is self._beside(variable)[0])
            else Widening.SAMPLES,
        )
        if own and len(set(self._values(variable))) > 1:
            until = Widening.LONGER if is_alone or surprise > 3 else Widening.SAMPLES
            until = Widening.LARGE if surprise > (4 if is_alone else 8) else until
            if not self._keep(f"sorted({name})", until) and surprise > 1.5:
                self._keep(f"{name}[i] >= {name}[i+1]", until)
            for other in self._earlier(variable) if len(self._values(variable)) > 3 else ():
                if not is_index or len(lengths) > 1:
                    self._keep(
                        f"sum({name}) = {other.name}",
                        Widening.LARGE if len(lengths) > 1 else Widening.LONGER,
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
            spans = [span for span in map(self._range, (variable, other)) if span]
            are_near = max(span.high for span in spans) <= 4 * min(span.high for span in spans) + 4
            do_overlap = max(span.low for span in spans) <= min(span.high for span in spans)
            if not are_alike and (do_overlap or are_near or (variable, other) == tuple(fields[:2])):
                offered = promises.trusted("", 0.6 * seen if do_overlap else min(0.7 * seen, 2))
                until = next((rule.kept_until for rule in offered), until)
            for sign in "<>":
                # Equal values are rare in a sample, even where they are allowed.
                is_strict = self._keep(
                    f"{variable.name} {sign} {other.name}",
                    until if are_alike else min(until, Widening.LONGER),
                )
                if (not is_strict or (not are_alike and until > Widening.LONGER)) and self._keep(
                    f"{variable.name} {sign}= {other.name}", until
                ):
                    break
        if len(fields) >= 4:
            a, b, c, d = (field.name for field in fields[:4])
            self._keep(f"({a}, {b}) != ({c}, {d})", Widening.ROUNDER)
        start, end = fields[0].name, fields[1].name
        if self._range(fields[0]) and self._holds(f"{start} <= {end}"):  # Intervals in a row.
            steps = sum(max(len(items) - 1, 0) for items in lists_of(self._samples, fields[0]))
            texts = (f"{end}[i] {sign} {start}[i+1]" for sign in ("<", "<="))
            any(self._keep(*rule) for text in texts for rule in promises.trusted(text, steps))
        self._find_graph(*fields[:2])

    def _find_cells(self, names: list[str]) -> None:
        """Find pairs of numbers that always name a cell with one letter, such as a free one."""
        for grid in (v for v in self._variables if v.pattern and self._is_on_lines(v)):
            rows, letters = self._counts[grid.slot.scope[-1]], "".join(self._values(grid))
            tie = next((rule.text for rule in self.guess.rules if rule.bounds == grid.name), "")
            if not tie or not isinstance(rows, Name) or len(set(letters)) > _FEW_LETTERS:
                continue
            for row, column in pairwise(name for name in names if name not in self._sizes):
                inside = f"1 <= {row} <= {rows.name}", f"1 <= {column} <= {tie.split()[-1]}"
                if all(map(self._holds, inside)):
                    for text in inside:
                        self._keep(text, Widening.LARGE)
                    cell = f"{grid.name}[{row}][{column}]"
                    for letter in dict.fromkeys(letters):
                        self._keep(f'{cell} = "{letter}"', Widening.ROUNDER)

    def _find_graph(self, start: Variable, end: Variable) -> None:
        ends, vertices = f"{start.name}, {end.name}", self._indexes.get(start.name)
        if not vertices or vertices != self._indexes.get(end.name):
            self._keep(f"distinct({ends})", Widening.ROUNDER)
            return
        if start.slot.is_partial:  # These are queries, and not edges.
            self._keep(f"{start.name} != {end.name}", Widening.LONGER)
            return
        if self._counts[start.slot.scope[-1]] != Binary("-", Name(vertices), Constant(1)):
            self._keep(f"tree({ends})", Widening.LONGER)
        elif self._keep(f"tree({ends})", Widening.LARGE):
            return
        self._keep(f"connected({ends})", Widening.ROUNDER)
        if not any(self._holds(f"{start.name} {sign} {end.name}") for sign in "<>"):
            self._keep(f"acyclic({ends})", Widening.LONGER)
        if not self._keep(f"simple({ends})", Widening.LARGE):
            # A graph that is not simple in one way often need not be so in the other.
            self._keep(f"{start.name} != {end.name}", Widening.ROUNDER)
            self._keep(f"distinct({ends})", Widening.ROUNDER)
