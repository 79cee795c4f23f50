"""How an attack's input was made, so that it can be made again: smaller, or harmless."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

from judge.input_spec.language.checking import objection
from judge.search.attacks.draft import Draft, Fill, Unfit
from judge.search.attacks.strings import spoiled
from judge.search.attacks.table import Attack
from judge.search.attacks.targets import Targets
from judge.search.inputs import Input, RatedGenerator

_SPOILED_CONTROLS = 3  # A wrong program may pass one by chance.


@dataclass(frozen=True, eq=False)
class Recipe:
    attack: Attack
    fill: Fill
    description: RatedGenerator
    size: int
    seed: int
    solutions: frozenset[str]  # Those whose sources suggest it.
    colliding: tuple[str, ...] = ()  # The strings in its input that must stay as they are.

    def make(self, is_control: bool = False) -> Input | None:
        """Make an input that fits the description, if one can."""
        draft = Draft(Targets(self.description), self.size, self.seed, is_control)
        try:
            shape, text = self.fill(draft), draft.text()
        except Unfit:
            return None
        colliding = tuple(string for string in draft.colliding if string.encode() in text)
        recipe = replace(self, colliding=colliding)
        return Input(text, False, self.description, shape=shape, recipe=recipe)

    def controls(self, text: bytes) -> Iterator[bytes | None]:
        """Yield inputs like this one, but without the attack. None is one that cannot be made."""
        if not self.colliding:
            control = self.make(is_control=True)
            yield control.text if control else None
            return
        for seed in range(_SPOILED_CONTROLS):
            changed = spoiled(text, self.colliding, Random(seed))
            yield None if objection(self.description.description, changed) else changed

    def smaller(self, given: Input) -> Iterator[Input]:
        """Yield the same attack at half the size, then at a quarter, and so on."""
        size, text = self.size, given.text
        while (size := size // 2) and (made := replace(self, size=size).make()):
            if len(made.text) >= len(text):
                return
            yield replace(made, is_validated=given.is_validated)
            text = made.text

    def is_kept_in(self, text: bytes) -> bool:
        return all(string.encode() in text for string in self.colliding)
