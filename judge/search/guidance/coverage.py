"""The inputs on which a program did something new, as AFL and Zest keep them."""

from __future__ import annotations

import math
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from judge.judging.profiling import Profile
from judge.judging.profiling.counts import EQUAL, GREATER, LESS

Feature = tuple[int, int, int]  # A program, a location, and its count's bucket or its sides.
_MOST_KEPT, _FEATURES_AN_INPUT = 1000, 16
_CONTESTANTS = 3


class _Kept(NamedTuple):
    text: bytes
    features: Sequence[Feature]  # Some of those that it was the first to show.


class Coverage:
    def __init__(self) -> None:
        self._hits: Counter[Feature] = Counter()
        self._kept: list[_Kept] = []
        self._lock = threading.Lock()

    @property
    def is_empty(self) -> bool:
        return not self._kept

    def add(self, text: bytes, profiles: Sequence[Profile | None]) -> bool:
        """Keep an input if its profiles, one for each program, show something new."""
        features = [own for at, p in enumerate(profiles) if p for own in _features(at, p)]
        with self._lock:
            new = [feature for feature in features if feature not in self._hits]
            self._hits.update(features)
            if new:
                self._kept.append(_Kept(text, new[-_FEATURES_AN_INPUT:]))
                del self._kept[:-_MOST_KEPT]
        return bool(new)

    def is_new(self, program: int, profile: Profile) -> bool:
        """Whether a run shows something new. If not, it makes what it shows less rare."""
        features = list(_features(program, profile))
        with self._lock:
            if not (is_new := any(feature not in self._hits for feature in features)):
                self._hits.update(features)
        return is_new

    def has_been_equal(self, program: int, location: int) -> bool:
        every_mix = range((LESS | EQUAL | GREATER) + 1)
        return any((program, location, -own) in self._hits for own in every_mix if own & EQUAL)

    def parent(self, random: Random) -> bytes | None:
        """Choose an input to change. One that does something rare is likelier."""
        with self._lock:
            if not self._kept:
                return None
            return min(random.choices(self._kept, k=_CONTESTANTS), key=self._commonness).text

    def _commonness(self, kept: _Kept) -> float:
        # A change to a long input seldom touches the part that matters.
        return min(self._hits[feature] for feature in kept.features) * math.sqrt(len(kept.text))


def _features(program: int, profile: Profile) -> Iterator[Feature]:
    for location, count in profile.counts.items():
        yield program, location, _bucket(count)
    for location, sides in profile.sides.items():
        # All of a run's sides together, since "never less" may be as rare as "equal".
        yield program, location, -sides


def _bucket(count: int) -> int:
    """Tell 1, 2 and 3 apart, and then powers of 2 up to 128."""
    return count if count < 4 else min(count.bit_length(), 8) + 1
