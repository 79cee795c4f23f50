"""Changes to the inputs that the guide has kept."""

from __future__ import annotations

from random import Random

from judge.input_spec.generate.drawing import as_value
from judge.input_spec.generate.input_edits import mutated
from judge.input_spec.language.bounds import span
from judge.input_spec.language.expressions import Values
from judge.search.guidance.guide import Guide
from judge.search.guidance.parents import Descriptions, Parent, read_parent
from judge.search.inputs import Input

_TRIES_A_ROUND = 12
_LARGEST_COUNT = 2000


class CoveredMutations:
    """Inputs that reached something new, changed a little."""

    def __init__(self, guide: Guide, descriptions: Descriptions) -> None:
        self._guide, self._descriptions = guide, descriptions
        self._tried: set[int] = set()

    def next(self, random: Random, number: int) -> Input | None:
        self._guide.learn()
        latest = None
        for _ in range(_TRIES_A_ROUND):  # One profiled run is cheaper than a round.
            parent = read_parent(self._guide.parent(random), self._descriptions, random)
            child = parent and parent.child(mutated(parent.generator, parent.values, random))
            if not child or hash(child.text) in self._tried:
                continue
            self._tried.add(hash(child.text))
            if self._guide.is_promising(child.text, random):
                self._guide.expect(child.text)
                return child
            latest = child
        return latest


class ComparedConstants:
    """The same inputs, with a value or a count at a constant that a program compares with."""

    def __init__(self, guide: Guide, descriptions: Descriptions) -> None:
        self._guide, self._descriptions = guide, descriptions

    def next(self, random: Random, number: int) -> Input | None:
        parent = read_parent(self._guide.parent(random), self._descriptions, random)
        return parent and parent.child(self._changed(parent, random))

    def _changed(self, parent: Parent, random: Random) -> Values | None:
        if not (numbers := parent.numbers()):
            return None
        variable = random.choice(list(numbers))
        low, high = span(variable, {})
        if parent.is_size(variable):
            low, high = low or 0, min(high or _LARGEST_COUNT, _LARGEST_COUNT)
        unit = 10 ** (variable.decimals or 0)
        # Every source tries the smallest numbers often.
        constants = (own * unit for own in self._guide.constants if abs(own) > 2)
        fitting = [
            own
            for own in constants
            if (low is None or own + 1 >= low) and (high is None or own - 1 <= high)
        ]
        if not fitting:
            return None
        holder, key = random.choice(numbers[variable])
        holder[key] = as_value(variable, random.choice(fitting) + random.choice((-1, 0, 0, 1)))
        return parent.rebuilt(random)
