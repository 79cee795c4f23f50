"""Shrinking an input by shrinking the random choices that made it.

Every candidate is printed by the generator itself, so it is valid, and a count stays in step with
its list. A candidate is kept if its text is smaller, or as small with simpler choices.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from judge.input_spec.shrink import choices as edits
from judge.input_spec.shrink.text import size_of, spans
from judge.model.generation import Choice

Choices = Sequence[Choice]


def places_by_site(choices: Choices, start: int = 0) -> dict[int, list[int]]:
    places = defaultdict(list)
    for at in range(start, len(choices)):
        places[choices[at].site].append(at)
    return places


def with_values(choices: Choices, values: dict[int, int], without: Iterable[int] = ()) -> Choices:
    gone = set(without)
    kept = ((at, choice) for at, choice in enumerate(choices) if at not in gone)
    return [choice.at(values[at]) if at in values else choice for at, choice in kept]


class Count:
    """A choice that decides how many others are drawn, or how large they may be.

    What it governs is learned from `probe`: the choices drawn when it is one lower.
    """

    def __init__(self, choices: Choices, at: int, probe: Choices) -> None:
        self._choices, self._at, self.value = choices, at, choices[at].value
        lost = Counter(c.site for c in choices[at + 1 :]) - Counter(c.site for c in probe[at + 1 :])
        later = places_by_site(choices, at + 1)
        self._governed = {site: places for site, places in later.items() if site in lost}
        self._each = lost
        bounds = {(choice.site, choice.bound) for choice in choices}
        narrowed = {choice.site for choice in probe if (choice.site, choice.bound) not in bounds}
        self._labels = [place for site in narrowed for place in later.get(site, ())]

    def __bool__(self) -> bool:
        return bool(self._governed or self._labels)

    def _lowered(self, by: int, without: Iterable[int] = ()) -> Choices:
        return with_values(self._choices, {self._at: max(self.value - by, 0)}, without)

    def removals(self) -> Iterator[Choices]:
        """Lower a count, and remove the draws of as many items, from anywhere among them."""
        items = max((len(p) // self._each[site] for site, p in self._governed.items()), default=0)
        for start, end in spans(min(items, self.value + 4)):
            if (by := end - start) > self.value:
                continue
            rows, columns = [], []
            for site, places in self._governed.items():
                each = self._each[site]
                rows += places[start * each : end * each]
                width = max(len(places) // each, 1)
                columns += [p for at, p in enumerate(places) if start <= at % width < end]
            ways = [rows, self._whole_items(start, end), columns]
            for without in dict.fromkeys(map(frozenset, ways)):
                yield self._lowered(by, without)

    def _whole_items(self, start: int, end: int) -> list[int]:
        """Remove whole items of unequal length, such as the tests in one input."""
        first = next(iter(self._governed.values()))
        bounds = [*first, len(self._choices)]
        span = range(bounds[min(start, len(first))], bounds[min(end, len(first))])
        return [at for at in span if self._choices[at].site in self._governed]

    def relabellings(self) -> Iterator[Choices]:
        """Renumber values as a graph's vertices: drop those that are unused, or merge one into the
        last.
        """
        used = sorted({self._choices[at].value for at in self._labels})
        if not used:
            return
        ranks = {at: used.index(self._choices[at].value) for at in self._labels[:2000]}
        unused = min(self._choices[at].bound for at in self._labels) - len(used)
        if unused > 0:
            yield with_values(self._choices, ranks | {self._at: max(self.value - unused, 0)})
        for label in range(min(used[-1], 12)):
            higher = {at: v - 1 for at in self._labels if (v := self._choices[at].value) > label}
            yield with_values(self._choices, higher | {self._at: self.value - 1})

    def extremes(self) -> Iterator[Choices]:
        """Try fewer items that are all as large, or all as small, as they can be."""
        places = [at for own in self._governed.values() for at in own]
        for value in range(min(self.value, 4)) if places else ():
            for drop in (1, 2, None):
                values = {
                    at: max(self._choices[at].bound - drop, 0) if drop else 0 for at in places
                }
                yield with_values(self._choices, values | {self._at: value})


def deletions(choices: Choices) -> Iterator[Choices]:
    """Delete choices.

    This helps with loops that have no count, and with draws that were thrown away.
    """
    for start, end in spans(len(choices)):
        if end - start > len(choices) // 32:
            yield [*choices[:start], *choices[end:]]
    for size in (2, 3) if len(choices) <= 24 else ():
        yield from ([*choices[:at], *choices[at + size :]] for at in range(len(choices) - size))


def flattenings(choices: Choices) -> Iterator[Choices]:
    """Set many values at once. A large draw can be the simple one, as in `random() < 0.3`."""
    for places in places_by_site(choices).values():
        ranks = {
            value: rank for rank, value in enumerate(sorted({choices[p].value for p in places}))
        }
        yield with_values(choices, dict.fromkeys(places, 0))
        yield with_values(choices, {at: ranks[choices[at].value] for at in places})
        for order in (places, places[::-1]):
            yield with_values(choices, {at: rank for rank, at in enumerate(order)})
        for start, end in spans(len(places)):
            if end - start > len(places) // 32:
                yield with_values(choices, dict.fromkeys(places[start:end], 0))
                if choices[places[start]].bound == 1 << 53:
                    yield with_values(choices, dict.fromkeys(places[start:end], (1 << 53) - 1))


def mutation(choices: Choices, counts: list[int], random: Random) -> Choices:
    """Lower one count and draw some other values again, to get out of a local minimum."""
    share = random.choice((0.2, 0.5, 1.0))
    values = {
        at: random.randrange(random.choice((choice.bound, choice.bound, min(choice.bound, 4))))
        for at, choice in enumerate(choices)
        if at not in counts and random.random() < share
    }
    lowered = random.choice(counts)
    values[lowered] = random.choice((choices[lowered].value - 1, choices[lowered].value // 2))
    return with_values(choices, values)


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
