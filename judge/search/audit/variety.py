"""Choosing more inputs for a suite that has few.

The smallest input that catches one bug seldom catches the next. So these are chosen to differ from
each other: in their size, in their answer, and in which of the changes they catch.
"""

from __future__ import annotations

import math
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, takewhile
from random import Random

from judge.execution.threads import in_parallel
from judge.judging.session import Session
from judge.search.audit.hunt import Hunt
from judge.search.audit.inputs import Probe
from judge.search.audit.mutants import Mutant
from judge.units import MB

_PANEL = 16
_MOST_CANDIDATES = 600
_FEW_ALIKE = 3
_LARGE_SHARE = 0.2
_MOST_BYTES = 20 * MB
Traits = frozenset[object]


class Variety:
    def __init__(self, session: Session, hunt: Hunt, mutants: Sequence[Mutant], seed: int) -> None:
        self._session, self._hunt = session, hunt
        self._traits: dict[Probe, Traits] = {}
        self._studied: Counter[object] = Counter()  # By answer.
        random = Random(seed)
        # The bugs that the cases miss say the most about an input. An endless loop is slow to try.
        survivors = [m for m, w in hunt.survivors().items() if not w.is_timeout]
        caught = [one for one in mutants if one.killed_by and one.timed_out_at is None]
        groups = (_spread(random.sample(group, len(group))) for group in (survivors, caught))
        self._panel = [mutant for group in groups for mutant in group][:_PANEL]

    def explore(self, deadline: float) -> None:
        """Learn what the inputs so far catch, and make more of them."""
        known = iter(self._hunt.pool.varied())
        self._hunt.inputs.receive, has_inputs = self._study, True

        def step(number: int) -> None:
            nonlocal has_inputs
            if (number % 2 or not has_inputs) and (probe := next(known, None)):
                self._study(probe)
            elif has_inputs:
                has_inputs &= self._hunt.inputs.make_one(deadline)
            self._session.observer.progress("choosing cases; inputs:", len(self._traits), None)

        def goes_on(number: int) -> bool:
            return time.monotonic() < deadline and number < _MOST_CANDIDATES

        in_parallel(self._session, step, takewhile(goes_on, count()))

    def _study(self, probe: Probe) -> None:
        # Most inputs may have one dull answer, such as "impossible". It gets half of the time.
        alike = self._studied[probe.answer_digests]
        is_common = alike >= _FEW_ALIKE + sum([*self._studied.values()]) - alike
        panel = () if probe.is_large or is_common else self._panel
        self._studied[probe.answer_digests] += bool(panel)
        caught = (mutant for mutant in panel if self._hunt.prover.difference(mutant, probe))
        self._traits[probe] = frozenset([*caught, *_plain_traits(probe)])

    def choices(self, chosen: Sequence[Probe], wanted: int) -> Iterator[Probe]:
        """Yield inputs, the most useful first. Each is taken to join the chosen ones."""
        traits = {probe: _plain_traits(probe) for probe in self._hunt.pool.varied()} | self._traits
        often = Counter(trait for own in traits.values() for trait in own)
        covered = Counter(trait for probe in chosen for trait in _plain_traits(probe))
        answers = Counter(probe.answer_digests for probe in chosen)
        large, room = max(round(_LARGE_SHARE * wanted), 1), _MOST_BYTES

        def gain(probe: Probe) -> float:
            worths = (
                (1 + math.log(len(traits) / often[t] + 1)) / (1 + covered[t]) ** 2
                for t in traits[probe]
            )
            return sum(worths) / (1 + answers[probe.answer_digests])

        waiting = [probe for probe in traits if probe.is_vouched]
        while waiting := [probe for probe in waiting if len(probe.text) <= room]:
            # A large input has no list of what it catches, so a share is kept for those.
            fitting = [probe for probe in waiting if probe.is_large == (large > 0)] or waiting
            best = max(fitting, key=lambda probe: (gain(probe), len(probe.text)))
            waiting.remove(best)
            covered.update(traits[best])
            answers[best.answer_digests] += 1
            large, room = large - 1, room - len(best.text)
            yield best


def _plain_traits(probe: Probe) -> Traits:
    size = len(probe.text).bit_length()
    behaviours = probe.behaviour, ("behaviour", probe.behaviour, size)
    return frozenset([*behaviours, ("size", size), ("answer", probe.answer_digests)])


def _spread(mutants: Sequence[Mutant]) -> list[Mutant]:
    """Put one change of each line first."""
    seen: Counter[int] = Counter()
    ranks = {}
    for mutant in mutants:
        ranks[mutant] = seen[mutant.change.line]
        seen[mutant.change.line] += 1
    return sorted(mutants, key=ranks.__getitem__)
