"""Climbing to the worst shape, at several sizes side by side.

Most trials are small, where a run is cheap. As in successive halving, a shape moves up a rung if it
costs more than those before it. Where inputs are short, the slowest ones are also edited directly.
"""

from __future__ import annotations

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

from judge import log
from judge.input_spec.generate.input_edits import mutated, mutated_text
from judge.input_spec.generate.shapes.traits import Shape
from judge.input_spec.language.checking import values_of
from judge.input_spec.language.format_tree import write
from judge.search.budget import TimeShares
from judge.search.inputs import Answer, Input
from judge.search.oracle import Oracle
from judge.search.slow.costs import Costs
from judge.search.slow.families import Family, Made
from judge.search.slow.rungs import COUNT, CPU, Measure, Rung, Trial

_SHARES = (4, 3, 2, 1, 0.5)  # Of the rungs, from the highest down.
_SHARE_IF_FLAT = 0.25
_SHARES_OF_EDITS = 0.15, 6  # Where inputs can be large, and where all are short.
_USUAL_CHANCE, _TEXT_EDIT_CHANCE = 0.7, 0.25
_MOST_MISSES = 200  # Inputs in a row that had been made before, or could not be made.
_TRIES_FOR_A_NEW_SHAPE = 10
_REFUSALS_TO_STEP_BACK, _LEAST_STEP = 3, 1.6
_MOST_BYTES = 50_000_000
_MOST_PENDING = 256
_MEASURABLE_MS = 8
_TRIALS_BEFORE_COUNTS = 150  # A build takes as long as many trials, which often are enough.
_SECONDS_WITHOUT_A_TURN = 1.5
_STANDS_OUT = 1.3  # Times the plain shape's time.
_CLEARLY_SLOW = 4  # Times the limit.
_EDITED = "changed value by value"


class _Pending(NamedTuple):
    rung: Rung
    shape: Shape | None
    reach: float
    started: float
    made_at: float
    is_checked: bool


class Climb:
    """An `InputSource` that learns from `note`. Its inputs may still need a validator."""

    def __init__(
        self,
        oracle: Oracle,
        families: Callable[[], Sequence[Family]],
        seed: int,
        counts_after: float = math.inf,
        may_edit: bool = True,
    ) -> None:
        """After `counts_after` seconds, it builds programs that count."""
        self._oracle, self._families, self._seed = oracle, families, seed
        self._counts_at, self._costs = time.monotonic() + counts_after, Costs(oracle)
        self._lock = threading.RLock()
        self._ladders: dict[Family, list[Rung]] = {}
        self._edits, self._may_edit = Rung(None, 1), may_edit
        self._shares: TimeShares[Rung] = TimeShares()
        self._urgent: deque[tuple[Rung, Shape]] = deque()
        self._pending: dict[int, _Pending] = {}  # By the input's hash.
        self._seen: set[int] = set()
        self._misses, self._has_been_refused = 0, False
        self.reached: dict[Family, tuple[float, int]] = {}  # The highest reach, and its bytes.

    @property
    def is_exhausted(self) -> bool:
        is_idle = self._misses >= _MOST_MISSES and self._ladders.keys() >= {*self._families()}
        return is_idle or not self._families()

    def next(self, random: Random, number: int) -> Input | None:
        started = time.monotonic()
        with self._lock:
            if not (chosen := self._choose(random)):
                self._misses += 1
                return None
            rung, shape, parent = chosen
            deposit = self._expected_seconds(rung)
            # A validator often takes longer than the solution, so it may see only the records.
            is_trusted = rung.is_trusted or (bool(self.reached) and not self._has_been_refused)
        with self._shares.timing(rung, deposit):
            if rung.family and shape:
                made = rung.family.make(shape, rung.size)
            else:
                made = self._edited(parent, random) if parent else None
            with self._lock:
                is_new = made is not None and hash(made.input.text) not in self._seen
                self._seen.add(hash(made and made.input.text))
                self._misses = 0 if is_new else self._misses + 1
            if made and is_new and (is_trusted or self._is_valid(made.input, rung)):
                now = time.monotonic()
                with self._lock:
                    if len(self._pending) >= _MOST_PENDING:  # Those were never run.
                        del self._pending[next(iter(self._pending))]
                    pending = _Pending(rung, shape, made.reach, started, now, not is_trusted)
                    self._pending[hash(made.input.text)] = pending
                return made.input
        if not made:
            self._note_validity(rung, False)
        rung.seconds = max(time.monotonic() - started, rung.seconds / 2)
        return None

    def note(self, answer: Answer) -> None:
        """Learn from a run. An input from elsewhere, such as a sample, may be worth editing."""
        given = answer.input
        pending = self._pending.pop(hash(given.text), None)
        if not pending and given.is_large:
            return
        rung, costs = pending.rung if pending else self._edits, self._costs.times(answer)
        if time.monotonic() >= self._counts_at and len(self._seen) >= _TRIALS_BEFORE_COUNTS:
            costs |= self._costs.counts(answer, costs)
        short = None if given.is_large else given
        trial = Trial(pending and pending.shape, costs, len(given.text), short)
        with self._lock:
            self._measure_growth(rung, trial)
            is_further = pending and pending.reach > self._reach_of(rung)[0]
            is_record = rung.records_of(trial) or (short and self._edits.records_of(trial))
            is_notable = bool(is_record or is_further)
        if not is_notable or (pending and pending.is_checked) or self._is_valid(given, rung):
            self._add(rung, trial, pending.reach if pending else 0)
        if pending:
            now = time.monotonic()
            self._shares.charge(rung, now - pending.made_at)
            rung.seconds = now - pending.started
            self._send_plain_up(rung, trial)
            log.debug("size %d took %.0fms: %s", rung.size, trial.cpu_ms, given.shape)

    def worst_shape(self, family: Family, solution: str) -> Shape | None:
        """Give the shape that stands out most from the plain one, if any does clearly."""
        measure, plain = Measure(solution, CPU), next(family.usual(self._seed))
        found, most, plain_ms, plain_size = None, _STANDS_OUT, math.inf, 1
        for rung in self._ladders.get(family, ()):
            if (usual := rung.trials.get(plain)) and measure in usual.costs:
                plain_ms, plain_size = usual.costs[measure], rung.size
            if worst := rung.records.get(measure):
                ms, usual_ms = worst.costs[measure], plain_ms * rung.size / plain_size
                is_clear = self._costs.work_ms(solution, ms) > _MEASURABLE_MS
                if is_clear and ms > most * usual_ms:
                    found, most = worst.shape, ms / max(usual_ms, 1)
        return found

    def _add(self, rung: Rung, trial: Trial, reach: float) -> None:
        with self._lock:
            self._hurry_if_slow(rung, trial)
            rung.add(trial)
            if trial.shape and (below := self._below(rung)):
                below.note_tried_above(trial.shape)
            if trial.short_input and rung is not self._edits:
                self._edits.add(replace(trial, shape=None))
            if rung.family and reach > self._reach_of(rung)[0]:
                self.reached[rung.family] = reach, trial.input_bytes

    def _reach_of(self, rung: Rung) -> tuple[float, int]:
        return self.reached.get(rung.family, (0, 0)) if rung.family else (0, 0)

    def _choose(self, random: Random) -> tuple[Rung, Shape | None, Input | None] | None:
        if self._urgent:
            rung, urgent = self._urgent.popleft()
            rung.tried.add(urgent)
            return rung, urgent, None
        if not (shares := dict(self._open_rungs())):
            return None
        rung = self._shares.furthest_behind(shares, self._expected_seconds)
        if rung.family is None:
            parent = rung.parent(random)
            return rung, None, parent.short_input if parent else None
        for _ in range(_TRIES_FOR_A_NEW_SHAPE):
            if (shape := self._shape_for(rung, rung.family, random)) not in rung.tried:
                break
        rung.tried.add(shape)
        return rung, shape, None

    def _open_rungs(self) -> Iterator[tuple[Rung, float]]:
        """Yield each rung that may have a turn, with its share of the time."""
        families = self._families()
        for family in families:
            if family not in self._ladders:
                self._ladders[family] = [self._rung(family, size) for size in family.sizes]
                self._misses = 0
            rungs = [rung for rung in self._ladders[family] if self._is_open(rung)]
            rank = len(self._ladders[family]) - len(rungs) and 1
            for rung in reversed(rungs):
                valid_part = (rung.valid + 1) / (rung.valid + rung.refused + 1)
                share = _SHARES[min(rank, len(_SHARES) - 1)] * max(min(2 * valid_part, 1), 0.1)
                # The two highest are where a time can show, if it shows anywhere.
                yield rung, share * (_SHARE_IF_FLAT if rank > 1 and rung.shows_nothing else 1)
                rank += rung.valid > 0 or rung.refused < _REFUSALS_TO_STEP_BACK
        if (
            self._may_edit
            and self._edits.records
            and any(family.description for family in families)
        ):
            current = [rung for family in families for rung in self._ladders[family]]
            records = (trial for rung in current for trial in rung.records.values())
            is_short = all(rung.tried for rung in current if self._is_open(rung))
            is_short = is_short and all(trial.short_input for trial in records)
            yield self._edits, _SHARES_OF_EDITS[is_short]

    def _rung(self, family: Family, size: int) -> Rung:
        return Rung(family, size, family.usual(self._seed))

    def _below(self, rung: Rung) -> Rung | None:
        rungs = self._ladders[rung.family] if rung.family else [rung]
        return rungs[at - 1] if (at := rungs.index(rung)) else None

    def _is_open(self, rung: Rung) -> bool:
        """A rung waits for the one below it, which tells how long and how large its inputs are."""
        if rung.tried or not (below := self._below(rung)):
            return True
        if not below.trials:
            return below.refused >= _REFUSALS_TO_STEP_BACK and not self._below(below)
        return self._bytes_of(below) * self._growth(below, rung) < _MOST_BYTES

    @staticmethod
    def _bytes_of(rung: Rung) -> int:
        return max((trial.input_bytes for trial in rung.records.values()), default=1)

    def _growth(self, below: Rung, rung: Rung) -> float:
        """Guess how much longer the inputs get. A generator's size may be the side of a grid."""
        ratio, lower = rung.size / below.size, self._below(below)
        if not lower or not lower.trials or (rung.family and rung.family.description):
            return ratio if ratio < _MOST_BYTES**0.2 else 1
        seen = self._bytes_of(below) / self._bytes_of(lower)
        return float(ratio ** math.log(seen, below.size / lower.size))

    def _expected_seconds(self, rung: Rung) -> float:
        below = None if rung.seconds else self._below(rung)
        return below.seconds * self._growth(below, rung) / 2 if below else rung.seconds / 2

    def _shape_for(self, rung: Rung, family: Family, random: Random) -> Shape:
        below = self._below(rung)
        if rung.tried and below and (promoted := below.promoted(rung)):
            return promoted
        parents = [own.parent(random) for own in (rung, random.choice((rung, below or rung)))]
        first, mate = (parent and parent.shape for parent in parents)
        if (not first or random.random() < _USUAL_CHANCE) and (usual := next(rung.usual, None)):
            return usual
        plain = Shape(random.randrange(10**9))
        return family.varied(first or mate or plain, mate or plain, random)

    def _edited(self, parent: Input, random: Random) -> Made | None:
        is_checked = bool(self._oracle.validators)
        described = (family.description for family in reversed(self._families()))
        name = parent.shape if parent.shape.endswith(_EDITED) else ""
        name = name or f"from {parent.shape or 'a sample'}, {_EDITED}"
        if not (is_checked and random.random() < _TEXT_EDIT_CHANCE):
            for rated in filter(
                None, [*described] if is_checked else [parent.description, *described]
            ):
                if (values := values_of(rated.description, parent.text)) is not None:
                    if (values := mutated(rated, values, random)) is None:
                        return None
                    text = write(rated.description.format_tree, values)
                    return Made(replace(rated.input(text), shape=name))
        text = mutated_text(parent.text, [parent.text], random, is_cautious=False)
        return Made(Input(text, shape=name)) if is_checked and self._oracle.is_valid(text) else None

    def _is_valid(self, given: Input, rung: Rung) -> bool:
        self._note_validity(rung, is_valid := self._oracle.is_accepted(given.text))
        self._has_been_refused |= not is_valid
        return is_valid

    def _note_validity(self, rung: Rung, is_valid: bool) -> None:
        """If a size is always refused, look for the largest valid one below it."""
        with self._lock:
            rung.note_validity(is_valid)
            below = self._below(rung)
            is_stuck = not rung.valid and rung.refused % _REFUSALS_TO_STEP_BACK == 0
            if is_stuck and below and below.valid and rung.size > _LEAST_STEP * below.size + 1:
                assert rung.family
                rungs, size = self._ladders[rung.family], math.isqrt(rung.size * below.size)
                if size > below.size:
                    rungs.insert(rungs.index(rung), self._rung(rung.family, size))

    def _measure_growth(self, rung: Rung, trial: Trial) -> None:
        below = self._below(rung)
        if not (below and trial.shape and (smaller := below.trials.get(trial.shape))):
            return
        grown = max(trial.input_bytes / max(smaller.input_bytes, 1), 1)
        for measure in trial.costs.keys() & smaller.costs.keys():
            now, before = trial.costs[measure], smaller.costs[measure]
            if measure.what == CPU:
                now, before = (self._costs.work_ms(measure.solution, ms) for ms in (now, before))
            if measure.what in (CPU, COUNT):
                trial.steepness = max(trial.steepness, now / (before + 1) / grown)

    def _send_plain_up(self, rung: Rung, trial: Trial) -> None:
        """Most slow solutions are slow on any large input, so the first shape waits for no turn."""
        with self._lock:
            rungs = self._ladders[rung.family] if rung.family else [rung]
            is_first = len(rung.trials) == 1 and trial.shape in rung.trials
            if trial.shape and is_first and rung is not rungs[-1]:
                above = rungs[rungs.index(rung) + 1]
                is_new = not above.tried and not self._urgent and self._is_open(above)
                if is_new and self._expected_seconds(above) < _SECONDS_WITHOUT_A_TURN:
                    self._urgent.append((above, trial.shape))

    def _hurry_if_slow(self, rung: Rung, trial: Trial) -> None:
        """Skip rungs for a shape that will exceed the limit, or it might only just exceed it."""
        times = [measure for measure in rung.records_of(trial) if measure.what == CPU]
        if not (times and rung.family and trial.shape and trial.cpu_ms > self._hurried_ms(rung)):
            return
        work = max(self._costs.work_ms(own.solution, trial.costs[own]) for own in times)
        is_steep = trial.steepness > 2 or trial.cpu_ms > 2 * rung.usual_cpu_ms() > 0
        limit_ms, rungs = 1000 * self._oracle.problem.limits.time, self._ladders[rung.family]
        hopeful = [r for r in rungs[rungs.index(rung) + 1 :] if r.valid or not r.refused]
        if work < _MEASURABLE_MS or not rung.family.description:
            return
        for above in hopeful:
            expected = work * (above.size / rung.size) ** (1 + is_steep)
            is_enough = expected > (1 if above is hopeful[-1] else _CLEARLY_SLOW) * limit_ms
            if is_enough and trial.shape not in above.tried:
                self._urgent.append((above, trial.shape))
                return

    @staticmethod
    def _hurried_ms(rung: Rung) -> float:
        return 1.5 * max((trial.cpu_ms for trial in rung.records.values()), default=0)
