"""Choosing more inputs for a suite that has few.

The smallest input that catches one bug seldom catches the next. So these are chosen to differ from
each other: in their size, in their answer, and in which mutants they kill.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from random import Random

from judge.execution.threads import in_parallel
from judge.search.audit.analysis import MutationAnalysis
from judge.search.audit.mutant_runs import Mutant
from judge.search.budget import Budget
from judge.search.inputs import Answer
from judge.units import MB

_PANEL = 16
_MOST_STUDIED = 600
_FEW_ALIKE = 3
_LARGE_SHARE = 0.2
_MOST_BYTES = 20 * MB
Traits = frozenset[object]


class Variety:
    def __init__(self, analysis: MutationAnalysis, seed: int) -> None:
        self._analysis, self._inputs = analysis, analysis.inputs
        self._traits: dict[Answer, Traits] = {}
        self._studied: Counter[object] = Counter()  # By output.
        random = Random(seed)
        # The bugs that the cases miss say the most about an input. An endless loop is slow to try.
        survivors = [m for m, kill in analysis.survivors().items() if not kill.is_timeout]
        killed = [m for m in analysis.mutants.all if m.killed_by and m.timed_out_at is None]
        groups = (_spread(random.sample(group, len(group))) for group in (survivors, killed))
        self._panel = [mutant for group in groups for mutant in group][:_PANEL]

    def study(self, budget: Budget) -> None:
        """Learn which mutants the inputs so far kill, and then go on with new inputs."""
        known, session = iter(self._inputs.kept()), self._inputs.oracle.session

        def step(_: int) -> None:
            if answer := next(known, None):
                self._study(answer)
            elif not self._inputs.has_run_out:
                self._inputs.try_next(self._study, budget)
            session.observer.progress("choosing cases; inputs:", len(self._traits), None)

        in_parallel(session, step, takewhile(lambda _: not budget.is_spent(), range(_MOST_STUDIED)))

    def _study(self, answer: Answer) -> bool:
        # Most inputs may have one dull output, such as "impossible". It gets half of the time.
        alike = self._studied[answer.digests]
        is_common = alike >= _FEW_ALIKE + sum([*self._studied.values()]) - alike
        panel = () if answer.input.is_large or is_common else self._panel
        self._studied[answer.digests] += bool(panel)
        killed = [m for m in panel if self._analysis.finder.unconfirmed(m, answer)]
        self._traits[answer] = frozenset([*killed, *plain_traits(answer)])
        return False  # Whatever it kills, its validity matters only if it is chosen.

    def choices(self, chosen: Sequence[Answer], wanted: int) -> Iterator[Answer]:
        traits = {answer: plain_traits(answer) for answer in self._inputs.kept()}
        return most_varied(traits | self._traits, chosen, wanted)


def most_varied(
    traits: Mapping[Answer, Traits], chosen: Sequence[Answer], wanted: int
) -> Iterator[Answer]:
    """Yield inputs, the most useful first. Each is taken to join the chosen ones."""
    often = Counter(trait for own in traits.values() for trait in own)
    covered = Counter(trait for answer in chosen for trait in plain_traits(answer))
    outputs = Counter(answer.digests for answer in chosen)
    large, room = max(round(_LARGE_SHARE * wanted), 1), _MOST_BYTES

    def gain(answer: Answer) -> tuple[float, int]:
        worths = (
            (1 + math.log(len(traits) / often[trait] + 1)) / (1 + covered[trait]) ** 2
            for trait in traits[answer]
        )
        return sum(worths) / (1 + outputs[answer.digests]), len(answer.input.text)

    waiting = [answer for answer in traits if answer.input.is_validated]
    while waiting := [answer for answer in waiting if len(answer.input.text) <= room]:
        # A large input has no list of what it kills, so a share is kept for those.
        fitting = [answer for answer in waiting if answer.input.is_large == (large > 0)] or waiting
        best = max(fitting, key=gain)
        waiting.remove(best)
        covered.update(traits[best])
        outputs[best.digests] += 1
        large, room = large - 1, room - len(best.input.text)
        yield best


def plain_traits(answer: Answer) -> Traits:
    """Give the traits that need no run of a mutant."""
    size = len(answer.input.text).bit_length()
    behaviours = answer.behaviour, ("behaviour", answer.behaviour, size)
    return frozenset([*behaviours, ("size", size), ("answer", answer.digests)])


def _spread(mutants: Sequence[Mutant]) -> list[Mutant]:
    """Put one mutant of each line first."""
    seen: Counter[int] = Counter()
    ranks = {}
    for mutant in mutants:
        ranks[mutant] = seen[mutant.change.line]
        seen[mutant.change.line] += 1
    return sorted(mutants, key=ranks.__getitem__)
