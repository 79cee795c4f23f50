"""The trials of one family at one size, and which of them deserve a larger size."""

from __future__ import annotations

import math
import statistics
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from random import Random
from typing import NamedTuple

from judge.input_spec.generate.shapes.traits import Shape
from judge.search.inputs import Input
from judge.search.slow.families import Family

CPU, COUNT = "cpu", "count"
_CPU_NOISE_MS = 2
_CLEAR_GAIN = 1.25
_TIE = 0.02
_MOST_WAITING, _MOST_TRIALS = 40, 5000
_TRIALS_TO_TELL = 4
_TRUSTED_AFTER = 4  # Valid inputs in a row.


class Measure(NamedTuple):
    solution: str
    what: str | int  # `CPU`, `COUNT`, or a location in the program.


@dataclass(eq=False)
class Trial:
    shape: Shape | None  # None if its input cannot be made again at another size.
    costs: dict[Measure, float]  # Times are in milliseconds.
    input_bytes: int
    short_input: Input | None = None  # Kept to be edited.
    steepness: float = 1  # How much more its cost grew than its size did, from the rung below.

    @property
    def cpu_ms(self) -> float:
        return max((cost for own, cost in self.costs.items() if own.what == CPU), default=0)

    @property
    def complexity(self) -> float:
        return len(self.shape.options) if self.shape else math.inf


@dataclass(eq=False)
class Rung:
    family: Family | None  # None for the edits of short inputs.
    size: int
    usual: Iterator[Shape] = field(default_factory=lambda: iter(()))
    trials: dict[Shape, Trial] = field(default_factory=dict)
    # As in PerfFuzz, the most at each location counts: a steep term may hide in a flat total.
    records: dict[Measure, Trial] = field(default_factory=dict)
    tried: set[Shape] = field(default_factory=set)
    seconds: float = 0  # That its last trial took.
    valid: int = 0
    refused: int = 0
    _valid_in_a_row: int = 0
    _waiting: list[Trial] = field(default_factory=list)  # For the next rung.
    _promoted: dict[Measure, float] = field(default_factory=dict)  # The most that went there.

    @property
    def is_trusted(self) -> bool:
        """Whether its inputs are valid so often that only the records need a validator."""
        return self._valid_in_a_row >= _TRUSTED_AFTER and self.valid > 4 * self.refused

    def note_validity(self, is_valid: bool) -> None:
        self.valid += is_valid
        self.refused += not is_valid
        self._valid_in_a_row = self._valid_in_a_row + 1 if is_valid else 0

    def records_of(self, trial: Trial) -> list[Measure]:
        """List where it beats all others. In a tie the simpler shape wins, for a shorter name."""

        def beats(other: Trial, measure: Measure) -> bool:
            cost, most = trial.costs[measure], other.costs[measure]
            if trial.complexity < other.complexity:
                return cost > most * (1 - _TIE)
            if measure.what == CPU:
                return cost > most * (1 + _TIE) + _CPU_NOISE_MS / 4
            return cost > most * (1 + _TIE * bool(self.family))  # An edit gains little at a time.

        return [m for m in trial.costs if m not in self.records or beats(self.records[m], m)]

    def add(self, trial: Trial) -> None:
        records = self.records_of(trial)
        self.records.update(dict.fromkeys(records, trial))
        if trial.shape and (records or len(self.trials) < _MOST_TRIALS):
            self.trials[trial.shape] = trial
            if records or trial.steepness > _CLEAR_GAIN:
                self._waiting = [*self._waiting[-_MOST_WAITING:], trial]

    def parent(self, random: Random) -> Trial | None:
        """Choose one that holds a record. Those of whole programs count most."""
        weights = [1 if isinstance(own.what, int) else 6 for own in self.records]
        return random.choices([*self.records.values()], weights)[0] if weights else None

    def usual_cpu_ms(self) -> float:
        first = islice(self.trials.values(), _MOST_WAITING)
        return statistics.median([trial.cpu_ms for trial in first] or [0])

    @property
    def shows_nothing(self) -> bool:
        """Whether its shapes take about the same time, and no counts tell them apart."""
        if len(self.trials) < _TRIALS_TO_TELL or any(own.what == COUNT for own in self.records):
            return False
        most = max((trial.cpu_ms for trial in self.records.values()), default=0)
        return most < _CLEAR_GAIN * self.usual_cpu_ms() + _CPU_NOISE_MS

    def note_tried_above(self, shape: Shape) -> None:
        for measure, cost in self.trials[shape].costs.items() if shape in self.trials else ():
            self._promoted[measure] = max(self._promoted.get(measure, 0), cost)

    def promoted(self, above: Rung) -> Shape | None:
        """Give a shape that costs clearly more, or grows faster, than those that went up."""
        self._waiting = [trial for trial in self._waiting if trial.shape not in above.tried]
        best = max(self._waiting, key=self._promise, default=None)
        return best.shape if best and self._promise(best) > _CLEAR_GAIN else None

    def _promise(self, trial: Trial) -> float:
        def gain(measure: Measure, cost: float) -> float:
            noise = _CPU_NOISE_MS if measure.what == CPU else 1
            if isinstance(measure.what, int):  # Each location runs about once for each item.
                noise = min(2 * self.size, trial.input_bytes)
            return (cost + noise) / (self._promoted.get(measure, 0) + noise)

        gains = (gain(measure, cost) for measure, cost in trial.costs.items())
        return max(gains, default=0) * math.sqrt(trial.steepness)
