"""Trying the readings of a block, from the most literal one."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")


class Choices:
    """One reading. At each doubt it takes the first option, unless its plan names another."""

    def __init__(self, plan: dict[int, int] | None = None) -> None:
        self._plan = plan or {}
        self._widths: list[int] = []
        self.departures = 0

    def pick(self, options: Sequence[T]) -> T:
        self._widths.append(len(options))
        return options[self._plan.get(len(self._widths) - 1, 0)]

    def departs(self) -> bool:
        """Tell whether to read something in another way than it is written."""
        self.departures += (does := self.pick((False, True)))
        return does

    def again(self) -> Choices:
        return Choices(self._plan)

    def variants(self) -> Iterator[Choices]:
        """Yield the readings that also differ at one later doubt."""
        for at in range(max(self._plan, default=-1) + 1, len(self._widths)):
            for option in range(1, self._widths[at]):
                yield Choices({**self._plan, at: option})


def readings(most: int) -> Iterator[Choices]:
    """Yield readings, those with fewer departures first. Use each before you take the next."""
    pending = deque([Choices()])
    for _ in range(most):
        if not pending:
            return
        yield (choices := pending.popleft())
        if len(pending) < most:
            pending.extend(choices.variants())
