"""Climbing on the size of the answer, which is where an overflow or a missing modulo shows."""

from __future__ import annotations

import re
from random import Random
from typing import NamedTuple

from judge.input_spec.generate.input_edits import mutated
from judge.input_spec.language.expressions import Values
from judge.search.guidance.parents import Descriptions, Parent, read_parent
from judge.search.inputs import Answer, Input

_WHOLE_NUMBER = re.compile(rb"(?<![\w.])[0-9]{1,40}(?!\w)")
_READ_BYTES = 2000
_LARGEST_PARENT = 10_000
_QUICK_MS = 150
_PATIENCE = 120  # Inputs in a row that make no answer twice as large as the largest.
_CHANCE_TO_GROW = 0.4


class _Record(NamedTuple):
    answer: int
    text: bytes


class LargeAnswers:
    """The inputs with the largest answer for their length, changed a little or made longer."""

    def __init__(self, descriptions: Descriptions) -> None:
        self._descriptions = descriptions
        self._records: dict[int, _Record] = {}  # By the bits of the input's length.
        self._most_bits = self._fruitless = 0

    def note(self, answer: Answer) -> None:
        text = answer.input.text
        is_slow = any(result.cpu_ms > _QUICK_MS for result in answer.results)
        if len(text) > _LARGEST_PARENT or is_slow or answer.symptoms:
            return
        outputs = b" ".join(output.head(_READ_BYTES) for output in answer.trusted.values())
        largest = max(map(int, _WHOLE_NUMBER.findall(outputs)), default=0)
        record = self._records.get(length := len(text).bit_length())
        if largest >= (record.answer if record else 2):
            self._records[length] = _Record(largest, text)
        if largest.bit_length() > self._most_bits:
            self._most_bits, self._fruitless = largest.bit_length(), 0

    def next(self, random: Random, number: int) -> Input | None:
        records = sorted(self._records.copy().values())
        if not records or self._fruitless > _PATIENCE:
            return None
        self._fruitless += 1
        text = max(random.choices(records, k=3)).text
        if not (parent := read_parent(text, self._descriptions, random)):
            return None
        grown = _grown(parent, random) if random.random() < _CHANCE_TO_GROW else None
        return parent.child(grown or mutated(parent.generator, parent.values, random))


def _grown(parent: Parent, random: Random) -> Values | None:
    """Multiply one count. The new items are often copies of the old ones."""
    counts = [cells for variable, cells in parent.numbers().items() if parent.is_size(variable)]
    if not counts:
        return None
    holder, key = random.choice(random.choice(counts))
    old, holder[key] = holder[key], holder[key] * random.choice((2, 2, 3, 4))
    grown = parent.rebuilt(random, old)
    holder[key] = old
    return grown
