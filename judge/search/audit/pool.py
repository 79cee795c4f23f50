"""A sample of the inputs that an audit has met."""

from __future__ import annotations

import threading
from collections import Counter
from itertools import zip_longest
from random import Random

from judge.search.audit.inputs import Probe
from judge.units import MB

_KEPT_ALIKE = 8
_MOST_BYTES = 200 * MB


class ProbePool:
    def __init__(self, seed: int) -> None:
        self.seen = 0
        self._alike: dict[object, list[Probe]] = {}  # By behaviour.
        self._counts: Counter[object] = Counter()
        self._random, self._lock, self._bytes = Random(seed), threading.Lock(), 0

    def add(self, probe: Probe) -> bool:
        """Keep a fair sample of each behaviour. It returns whether this one is new."""
        with self._lock:
            self.seen += 1
            self._counts[probe.behaviour] += 1
            kept = self._alike.setdefault(probe.behaviour, [])
            at = self._random.randrange(self._counts[probe.behaviour])
            if len(kept) < _KEPT_ALIKE and self._bytes < _MOST_BYTES:
                kept.append(probe)
                self._bytes += len(probe.text)
            elif at < len(kept):
                kept[at] = probe
            return self._counts[probe.behaviour] == 1

    def varied(self) -> list[Probe]:
        """List one input of each behaviour, then a second of each, and so on."""
        with self._lock:
            rounds = zip_longest(*self._alike.values())
            return [probe for probes in rounds for probe in probes if probe]
