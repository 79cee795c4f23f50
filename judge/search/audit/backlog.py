"""The new inputs that each change has not met yet.

While inputs keep coming, each gets a short time, and so meets only some changes. If they run out,
the time that is left goes to the pairs that were left out.
"""

from __future__ import annotations

import threading
from collections import defaultdict
from collections.abc import Iterable

from judge.search.audit.inputs import Probe
from judge.search.audit.mutants import Mutant
from judge.units import MB

_MOST_INPUTS, _MOST_BYTES = 1000, 20 * MB


class Backlog:
    def __init__(self) -> None:
        self._probes: dict[Probe, None] = {}
        self._met: defaultdict[Mutant, set[Probe]] = defaultdict(set)
        self._lock, self._bytes = threading.Lock(), 0

    def add(self, probe: Probe) -> None:
        with self._lock:
            if len(self._probes) < _MOST_INPUTS and self._bytes < _MOST_BYTES:
                self._probes[probe] = None
                self._bytes += len(probe.text)

    def remove(self, probe: Probe, mutant: Mutant) -> None:
        with self._lock:
            if probe in self._probes:
                self._met[mutant].add(probe)

    def has_any(self, mutants: Iterable[Mutant]) -> bool:
        with self._lock:
            return any(len(self._met[mutant]) < len(self._probes) for mutant in mutants)

    def take(self, mutants: Iterable[Mutant]) -> tuple[Probe, Mutant] | None:
        """Remove a pair, for the change that has met the fewest inputs."""
        with self._lock:
            mutant = min(mutants, key=lambda one: len(self._met[one]), default=None)
            if mutant is None or len(met := self._met[mutant]) == len(self._probes):
                return None
            probe = next(one for one in self._probes if one not in met)
            met.add(probe)
            return probe, mutant
