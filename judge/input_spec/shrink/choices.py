"""Shrinking an input by shrinking the random choices that made it.

Every candidate is printed by the generator itself, so it is valid, and a count stays in step with
its list. A candidate is kept if its text is smaller, or as small with simpler choices.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from random import Random
from typing import NamedTuple

from judge.input_spec.shrink import edits
from judge.input_spec.shrink.edits import Choices, Count, with_values
from judge.input_spec.shrink.size import size_of

_MUTATIONS = 120
_MOST_PROBES = 40
_BISECTIONS = 6  # A value's last digits do not make an input smaller.


class Replay(NamedTuple):
    text: bytes
    choices: Choices


def _rank(replay: Replay) -> tuple[object, ...]:
    return size_of(replay.text), len(replay.choices), [choice.value for choice in replay.choices]


class ChoiceShrinker:
    def __init__(
        self,
        start: Replay,
        replay: Callable[[Choices], Replay | None],
        fails: Callable[[bytes], bool],
        seed: int,
    ) -> None:
        """`fails` is called for every smaller input that is tried. It must keep the best one."""
        self.best = start
        self._replay = replay
        self._fails = fails
        self._random = Random(seed)
        self._replayed: dict[int, Replay | None] = {}
        self._bounds_nothing: Counter[int] = Counter()  # Fruitless probes, by site.

    def run(self) -> None:
        while True:
            while self._shorten() or self._first(edits.deletions(self.best.choices)):
                pass
            before = size_of(self.best.text)
            if self._mutate():
                continue
            self._simplify()
            if size_of(self.best.text) == before:
                return

    def _outcome(self, choices: Choices) -> Replay | None:
        key = hash(tuple(choice[:2] for choice in choices))
        if key in self._replayed:
            return self._replayed[key]
        outcome = self._replay(choices)
        if len(choices) < 1000:
            self._replayed[key] = outcome
        return outcome

    def _try(self, choices: Choices) -> bool:
        outcome = self._outcome(choices)
        if outcome is None or not _rank(outcome) < _rank(self.best):
            return False
        if outcome.text != self.best.text and not self._fails(outcome.text):
            return False
        self.best = outcome
        return True

    def _first(self, candidates: Iterable[Choices]) -> bool:
        return any(map(self._try, candidates))

    def _counts(self) -> Iterator[tuple[int, Count]]:
        """Find the choices that are counts.

        The rarest call sites are tried first, because a count is drawn less often than what it
        counts.
        """
        choices = self.best.choices
        sites = sorted(edits.places_by_site(choices).items(), key=lambda site: len(site[1]))
        places = [at for _, own in sites for at in own[:_MOST_PROBES] if choices[at].value]
        for at in places:
            site = choices[at].site
            if self._bounds_nothing[site] >= 3:
                continue
            probe = self._outcome(with_values(choices, {at: choices[at].value - 1}))
            if probe and (count := Count(choices, at, probe.choices)):
                self._bounds_nothing[site] = -_MOST_PROBES
                yield at, count
            elif probe:
                self._bounds_nothing[site] += 1

    def _shorten(self) -> bool:
        known = []
        for at, count in self._counts():
            if self._lower([at]):
                return True
            known.append(count)
        ways = (Count.extremes, Count.relabellings, Count.removals)
        return any(self._first(way(count)) for way in ways for count in known)

    def _mutate(self) -> bool:
        counts = [at for at, _ in self._counts()]
        tries = range(_MUTATIONS if counts and len(self.best.choices) < 200 else 0)
        return self._first(edits.mutation(self.best.choices, counts, self._random) for _ in tries)

    def _simplify(self) -> None:
        while self._first(edits.flattenings(self.best.choices)):
            pass
        repeated = Counter(choice.value for choice in self.best.choices)
        for value in (value for value, times in repeated.items() if times > 1):
            self._lower([at for at, own in enumerate(self.best.choices) if own.value == value])
        at = 0
        while at < len(self.best.choices):
            self._lower([at])
            at += 1

    def _lower(self, places: list[int]) -> bool:
        """Lower equal values together: try the smallest few, and then bisect."""
        if not places:
            return False
        choices = self.best.choices
        low, high = 0, choices[places[0]].value

        def works(value: int) -> bool:
            return self._try(with_values(choices, dict.fromkeys(places, value)))

        while low < min(high, 3):
            if works(low):
                return True
            low += 1
        for _ in range(_BISECTIONS + (high.bit_length() - 1).bit_length()):
            if low >= high:
                break
            middle = int((low * high) ** 0.5) if 4 * low < high < 1 << 500 else (low + high) // 2
            low, high = (low, middle) if works(middle) else (middle + 1, high)
        return self.best.choices is not choices
