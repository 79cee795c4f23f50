"""Climbing on the size of the answer, which is where an overflow or a missing modulo shows."""

from __future__ import annotations

import re
from collections.abc import Iterable
from random import Random
from typing import NamedTuple

from judge.content import Content
from judge.input_spec.generate.input_edits import mutated
from judge.input_spec.language.expressions import Values
from judge.search.guidance.parents import Descriptions, Parent, read_parent
from judge.search.inputs import Answer, Input

_WHOLE_NUMBER = re.compile(rb"(?<![\w.])[0-9]{1,40}(?!\w)")
_READ_BYTES = 2000
_LARGEST_PARENT = 10_000
_PATIENCE = 120  # Inputs in a row that make no answer twice as large as the largest.
_CHANCE_OF_A_RECORD, _CHANCE_TO_GROW = 0.6, 0.5
_TRIES_TO_GROW = 3


class _Record(NamedTuple):
    answer: int
    text: bytes


class LargeAnswers:
    """The inputs with the largest answer for their length, changed a little or made longer."""

    def __init__(self, descriptions: Descriptions) -> None:
        self._descriptions = descriptions
        self._records: dict[int, _Record] = {}  # By the bits of the input's length.
        self._latest: dict[int, bytes] = {}  # The same, with any answer but 0.
        self._most_bits = self._fruitless = 0

    def note(self, answer: Answer) -> None:
        text = answer.input.text
        if len(text) > _LARGEST_PARENT or not answer.is_quick or answer.symptoms:
            return
        if not (largest := largest_number(answer.trusted.values())):
            return
        record = self._records.get(length := len(text).bit_length())
        self._latest[length] = text
        if not record or largest >= record.answer:
            self._records[length] = _Record(largest, text)
        if largest.bit_length() > self._most_bits:
            self._most_bits, self._fruitless = largest.bit_length(), 0

    def next(self, random: Random, number: int) -> Input | None:
        records = sorted(self._records.copy().values())
        if not records or self._fruitless > _PATIENCE:
            return None
        self._fruitless += 1
        # An input with a small answer may grow faster than the record, as one long path does.
        is_record = random.random() < _CHANCE_OF_A_RECORD
        latest = [*self._latest.copy().values()]
        text = max(random.choices(records, k=3)).text if is_record else random.choice(latest)
        if not (parent := read_parent(text, self._descriptions, random)):
            return None
        grows = not is_record or random.random() < _CHANCE_TO_GROW
        grown = _grown(parent, random) if grows else None
        return parent.child(grown or mutated(parent.generator, parent.values, random))


def largest_number(outputs: Iterable[Content]) -> int:
    starts = b" ".join(output.head(_READ_BYTES) for output in outputs)
    return max(map(int, _WHOLE_NUMBER.findall(starts)), default=0)


def _grown(parent: Parent, random: Random) -> Values | None:
    """Multiply one count. The new items are often copies of the old ones."""
    counts = [cells for variable, cells in parent.numbers().items() if parent.is_size(variable)]
    for _ in range(_TRIES_TO_GROW if counts else 0):
        holder, key = random.choice(random.choice(counts))
        old, holder[key] = holder[key], holder[key] * random.choice((2, 3, 4, 8))
        grown = parent.rebuilt(random, old)
        holder[key] = old
        if grown:
            return grown
    return None
