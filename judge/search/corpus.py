"""The inputs that a search keeps, grouped by how the solutions behave on them."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from random import Random

from judge.search.inputs import Answer

_PARENTS_A_GROUP, _LARGEST_PARENT, _MOST_PARENT_GROUPS = 4, 20_000, 400
_ANSWERS_A_GROUP = 8
_SAMPLE_CHANCE = 0.15


@dataclass
class _Group:
    parents: list[bytes] = field(default_factory=list)  # Recent ones, so that mutation moves on.
    answers: list[Answer] = field(default_factory=list)  # A fair sample of the agreed ones.
    agreed: int = 0


class Corpus:
    def __init__(self, samples: Sequence[bytes] = (), room: int = 0) -> None:
        """`room` is for whole answers, in bytes of input. With none, only parents are kept."""
        self._samples, self._room, self._keeps_answers = samples, room, room > 0
        self._groups: dict[object, _Group] = {}
        self._with_parents: list[_Group] = []
        self._lock = threading.Lock()

    def add(self, answer: Answer, random: Random) -> None:
        with self._lock:
            group = self._groups.setdefault(answer.behaviour, _Group())
            if group.parents or len(self._with_parents) < _MOST_PARENT_GROUPS:
                kept = min(len(group.parents), _PARENTS_A_GROUP - 1)
                self._set_parents(group, answer.input.text, random.sample(group.parents, kept))
            if self._keeps_answers and answer.is_agreed:
                group.agreed += 1
                if len(group.answers) < _ANSWERS_A_GROUP and self._room > 0:
                    group.answers.append(answer)
                    self._room -= len(answer.input.text)
                elif (at := random.randrange(group.agreed)) < len(group.answers):
                    group.answers[at] = answer

    def favour(self, text: bytes) -> None:
        """Give an input as much attention as a whole behaviour gets."""
        with self._lock:
            self._set_parents(self._groups.setdefault(text, _Group()), text, [])

    def _set_parents(self, group: _Group, newest: bytes, older: list[bytes]) -> None:
        if len(newest) <= _LARGEST_PARENT:
            is_first, group.parents = not group.parents, [newest, *older]
            self._with_parents += [group] if is_first else []

    def parent(self, random: Random) -> bytes | None:
        """Choose an input to mutate. Each behaviour is as likely, so rare ones are explored."""
        if self._samples and (not self._with_parents or random.random() < _SAMPLE_CHANCE):
            return random.choice(self._samples)
        groups = self._with_parents
        return random.choice(random.choice(groups).parents) if groups else None

    def answers(self) -> list[Answer]:
        """List one answer of each behaviour, then a second of each, and so on."""
        with self._lock:
            rounds = zip_longest(*(group.answers for group in self._groups.values()))
            return [answer for answers in rounds for answer in answers if answer]
