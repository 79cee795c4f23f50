"""Correcting a guess by asking a validator about inputs at its edges."""

from __future__ import annotations

import time
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from random import Random

from judge import log
from judge.errors import JudgeError
from judge.input_spec.generate.drawing import as_value
from judge.input_spec.generate.generator import InputGenerator
from judge.input_spec.generate.input_edits import cells, mutated
from judge.input_spec.generate.style import ANY_SPREAD, LOW_SPREAD, PLAIN
from judge.input_spec.infer.guess import CLASSES, Guess, Letters, Range, Rule, Widening
from judge.input_spec.language.checking import values_of
from judge.input_spec.language.expressions import Values
from judge.input_spec.language.format_tree import copied, write
from judge.input_spec.language.reading import Invalid, read

Accepts = Callable[[bytes], bool]
QUICK_SIZE = 1000  # Longer lists are slow to make, so they are asked about last.
_ROUND = (
    *(0, 1, 2, 3, 4, 5, 6, 8, 9, 10, 12, 15, 20, 25, 30, 40, 50, 100, 200, 300, 500),
    *(factor * 10**power for power in range(3, 7) for factor in (1, 2, 3, 5)),
    *(10**power for power in (7, 8, 9, 10, 11, 12, 15, 18)),
)
_SLOW_PROBE_SECONDS = 5  # The next size would take several times as long.
_LARGE_SIZES = (2000, 5000, 10**4, 5 * 10**4, 10**5, 2 * 10**5, 10**6)
_TRIES = 3
_RULE_TRIES = 6
_MOST_GUESSES = 6


def best_guess(guesses: Iterable[Guess], accepts: Accepts) -> Guess | None:
    """Choose the first guess whose inputs are mostly accepted, or else the best of a few."""
    shares: list[tuple[float, Guess]] = []
    for guess in islice(_with_variants(guesses), _MOST_GUESSES):
        # Counts must vary for a wrong format to show, and chance rules would hold them still.
        rules = tuple(rule for rule in guess.rules if rule.kept_until > Widening.SAMPLES)
        kinds = {name: _with_room(kind) for name, kind in guess.kinds.items()}
        generator, random = (
            InputGenerator(replace(guess, kinds=kinds, rules=rules).description()),
            Random(0),
        )
        made = (generator.random(random, 12, spreads=LOW_SPREAD) for _ in range(8))
        answers = [
            accepts(write(generator.description.format_tree, values)) for values in made if values
        ]
        shares.append((sum(answers) / 8, guess))
        if shares[-1][0] >= 0.7:
            break
    return max(shares, key=lambda pair: pair[0])[1] if shares else None


def _with_variants(guesses: Iterable[Guess]) -> Iterator[Guess]:
    """After each guess, give it again without words whose length equals a number only by chance."""
    for guess in guesses:
        yield guess
        fixed = {
            n for n, k in guess.kinds.items() if isinstance(k, Letters) and k.length.is_category
        }
        if any(rule.bounds in fixed for rule in guess.rules):
            yield replace(
                guess, rules=tuple(rule for rule in guess.rules if rule.bounds not in fixed)
            )


def _with_room(kind: Range | Letters | str) -> Range | Letters | str:
    return replace(kind, high=kind.high + 3) if isinstance(kind, Range) and kind.is_size else kind


class Prober:
    """Holds a guess that gets better with each answer, so it can be stopped at any time."""

    def __init__(
        self, guess: Guess, samples: Sequence[bytes], accepts: Accepts, numbers: Iterable[int]
    ) -> None:
        """`numbers` are those in the validator's source."""
        self.guess, self._accepts, self._random = guess, accepts, Random(0)
        self._samples = sorted(samples, key=len)[:_TRIES]
        self._named = {number for number in numbers if number <= 10**19}
        self._ladder = sorted({*_ROUND, *self._named})
        self._has_asked_sizes = False

    def learn(self) -> None:
        """Learn all but how long the longest lists may be."""
        settled: set[str] = set()
        for _ in range(2):  # A rule may hide a range, and a range may hide a rule.
            before = self.guess.rules
            for rule in self.guess.rules:
                if rule.text not in settled and (holds := self._is_needed(rule)) is not None:
                    log.debug(
                        "the validator %s `%s`", "needs" if holds else "does not need", rule.text
                    )
                    settled.add(rule.text)
                    self.guess = self.guess if holds else _without(self.guess, rule)
            if self.guess.rules != before:
                settled -= self.guess.kinds.keys()
            for name in self.guess.kinds:
                is_tied = any(rule.bounds == name for rule in self.guess.rules)
                if name not in settled:
                    self._learn_kind(name, is_tied)
                    settled |= set() if is_tied else {name}

    def learn_sizes(self) -> None:
        for name in self.guess.kinds:
            span = _span(self.guess.kinds[name])
            if span and span.is_size and span.high == QUICK_SIZE:
                named = sorted(n for n in self._named if QUICK_SIZE < n <= _LARGE_SIZES[-1])
                for size in named or _LARGE_SIZES:
                    deadline = time.monotonic() + _SLOW_PROBE_SECONDS
                    if not self._allows(name, size) or time.monotonic() > deadline:
                        break
        self._has_asked_sizes = True

    @property
    def knows_sizes(self) -> bool:
        """Whether the validator names each size that was learned, so no unknown rule ended it.

        In an input with no list, the numbers are the sizes.
        """
        tied = {rule.bounds for rule in self.guess.rules}
        free = (_span(kind) for name, kind in self.guess.kinds.items() if name not in tied)
        spans = [span for span in free if span and not span.is_category]
        sizes = [span.high for span in spans if span.is_size] or [span.high for span in spans]
        is_open = any(span.is_size and span.high == QUICK_SIZE for span in spans)
        if is_open and not self._has_asked_sizes:
            return False
        return all({size, size + 1} & self._named for size in sizes)

    def hopeful(self, longest: int = QUICK_SIZE) -> Guess:
        """Allow more than was learned, as an unknown rule may have refused the probes."""
        rules = tuple(rule for rule in self.guess.rules if not rule.text.startswith("connected("))
        guess = replace(self.guess, rules=rules)
        quick = [number for number in self._named if number <= longest]
        for name, kind in self.guess.kinds.items():
            span = _span(kind)
            if span and span.is_size and span.high < longest and span.high not in self._named:
                guess = _with_span(guess, name, min(span.low, 1), max([4 * span.high, *quick]))
        return guess

    def _is_needed(self, rule: Rule) -> bool | None:
        """Whether inputs that break only this rule are refused. It is None if none can be made."""
        strict, refused = self.guess, 0
        for widening in (Widening.SAMPLES, Widening.LONGER, Widening.ROUNDER):
            wide = replace(strict.widened(widening), rules=strict.rules)
            bounds = (tie for tie in strict.rules if tie.bounds and tie != rule)
            with_rule = replace(wide, rules=(*bounds, rule)).description()
            broken = (
                text
                for text in self._inputs(_without(wide, rule))
                if values_of(with_rule, text) is None
            )
            for text in islice(broken, _RULE_TRIES - refused if widening else _RULE_TRIES // 2):
                if self._accepts(text):
                    return False
                refused += 1
        return True if refused else None

    def _inputs(self, guess: Guess) -> Iterator[bytes]:
        generator = InputGenerator(guess.description())
        samples = self._read(generator)
        for tried in range(60):
            if tried % 2 and samples:
                values = mutated(generator, self._random.choice(samples), self._random)
            else:
                values = generator.random(self._random, 8, spreads=ANY_SPREAD)
            if values is not None:
                yield write(generator.description.format_tree, values)

    def _read(self, generator: InputGenerator) -> list[Values]:
        try:
            return [read(generator.description, sample) for sample in self._samples]
        except Invalid:
            return []

    def _learn_kind(self, name: str, is_tied: bool) -> None:
        if isinstance(self.guess.kinds[name], Letters):
            self._learn_alphabet(name)
            if is_tied:
                return
        if (span := _span(self.guess.kinds[name])) is None:
            return
        if not is_tied:
            top = QUICK_SIZE if span.is_size else self._ladder[-1]
            self._extend(name, [step for step in self._ladder if span.high < step <= top], 1)
        high = max((_span(self.guess.kinds[name]) or span).high, 1)
        if span.low < 0 or (not span.is_size and not is_tied and self._allows(name, -1)):
            self._allows(name, -high)
            low = (_span(self.guess.kinds[name]) or span).low
            self._extend(name, [-step for step in self._ladder if -step < low], -1)
        else:
            floor = isinstance(self.guess.kinds[name], Letters)
            self._extend(
                name, [step for step in self._ladder[::-1] if floor <= step < span.low], -1
            )

    def _extend(self, name: str, steps: list[int], direction: int) -> None:
        """Move one end of a range along these steps, as far as the validator allows."""
        if not steps or not self._allows(name, steps[0]):
            refused = 0
        else:
            refused = bisect_left(steps, True, 1, key=lambda value: not self._allows(name, value))
        if refused == len(steps) or (span := _span(self.guess.kinds[name])) is None:
            return
        end = span.high if direction > 0 else span.low
        between = range(end + direction, steps[refused], direction)
        if between and self._allows(name, between[0]) and not self._allows(name, between[-1]):
            bisect_left(between[:4096], True, key=lambda value: not self._allows(name, value))

    def _allows(self, name: str, value: int) -> bool:
        """Whether some valid input has this value, or this length. If so, the range grows to it."""
        span = _span(self.guess.kinds[name])
        assert span
        wider = _with_span(self.guess, name, min(span.low, value), max(span.high, value))
        is_allowed = any(map(self._accepts, self._inputs_with(wider, name, value)))
        self.guess = wider if is_allowed else self.guess
        return is_allowed

    def _inputs_with(self, wider: Guess, name: str, value: int) -> Iterator[bytes]:
        """Yield a few inputs that have this value, and are otherwise like the samples."""
        span = _span(wider.kinds[name])
        assert span
        for rule in wider.rules:  # With `l <= r`, a large `l` needs as large an `r`.
            words = rule.text.split()
            for other in (
                {words[0], words[-1]} - {name} if name in words[::2] and not rule.bounds else ()
            ):
                if isinstance(own := wider.kinds.get(other), Range) and (
                    not own.is_size or span.is_size
                ):
                    wider = _with_span(wider, other, min(own.low, value), max(own.high, value + 1))
        try:
            edited = InputGenerator(wider.description())
            fixed = InputGenerator(_with_span(wider, name, value, value).description())
        except JudgeError:
            return
        variable, format_tree = edited.description.variables[name], edited.description.format_tree
        is_large = span.is_size and value > QUICK_SIZE
        wanted = as_value(variable, value * 10 ** (variable.decimals or 0))
        for sample in [] if is_large or variable.pattern else self._read(edited)[-2:]:
            if found := cells(hints := copied(sample), variable):
                holder, key = self._random.choice(found)
                holder[key] = wanted
                values = edited.attempt(edited.style(self._random, 4, spreads=PLAIN), hints)
                if values and any(row[at] == wanted for row, at in cells(values, variable)):
                    yield write(format_tree, values)
        for spreads in (PLAIN,) if is_large else (PLAIN, LOW_SPREAD):
            values = fixed.random(self._random, 3, spreads=spreads)
            if values is None and span.is_size:  # Many edges need many vertices.
                values = fixed.random(self._random, value, is_full=True, spreads=PLAIN)
            # An index keeps the range that its rule gives it, so the value may not be there.
            if values and any(
                variable.pattern or row[at] == wanted for row, at in cells(values, variable)
            ):
                yield write(format_tree, values)

    def _learn_alphabet(self, name: str) -> None:
        generator = InputGenerator(self.guess.description())
        variable = generator.description.variables[name]
        samples = [
            values
            for values in self._read(generator)
            if any(row[at] for row, at in cells(values, variable))
        ]

        def allows(letter: str) -> bool:
            values = copied(samples[0])
            holder, key = next((row, at) for row, at in cells(values, variable) if row[at])
            holder[key] = holder[key][:-1] + letter
            return self._accepts(write(generator.description.format_tree, values))

        for members in CLASSES.values() if samples else ():
            kind = self.guess.kinds[name]
            assert isinstance(kind, Letters)
            unseen = [letter for letter in members if letter not in kind.alphabet]
            if len(unseen) < len(members) and all(map(allows, unseen[:1] + unseen[-1:])):
                self.guess = self.guess.with_kind(
                    name, replace(kind, alphabet=kind.alphabet | {*members})
                )


def _without(guess: Guess, rule: Rule) -> Guess:
    return replace(guess, rules=tuple(kept for kept in guess.rules if kept != rule))


def _span(kind: Range | Letters | str) -> Range | None:
    return kind.length if isinstance(kind, Letters) else kind if isinstance(kind, Range) else None


def _with_span(guess: Guess, name: str, low: int, high: int) -> Guess:
    kind, span = guess.kinds[name], _span(guess.kinds[name])
    assert span
    span = replace(span, low=low, high=high)
    return guess.with_kind(name, replace(kind, length=span) if isinstance(kind, Letters) else span)
