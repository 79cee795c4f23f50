"""Orders in which each step of a quicksort splits off only one or two items."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial

from judge.input_spec.language.description import Variable
from judge.search.attacks.code import Code
from judge.search.attacks.draft import Draft, Fill, Unfit
from judge.search.attacks.targets import Targets

_FEWEST_VALUES = 1000
_MEDIAN = (
    r"(?i)median|med3|three|\[ ?m(?:id(?:dle)?)? ?\] ?[<>]|[<>]=? ?\w+\[ ?m(?:id(?:dle)?)? ?\]"
)
Ranks = Callable[[int], list[int]]  # It gives an order of the numbers below a length.


def against_pivots(code: Code, targets: Targets) -> Iterator[Fill]:
    orders: list[tuple[str, Ranks]] = [
        ("in rising order", lambda length: list(range(length))),
        ("in falling order", lambda length: list(range(length))[::-1]),
    ]
    pivots = [("the middle item", 1), ("the median of the first, middle and last items", 2)]
    for pivot, taken in pivots[::-1] if code.has(_MEDIAN) else pivots:
        words = f"in an order that makes {pivot} a bad pivot at each step"
        for is_upper in (False, True):
            orders += [
                (words, partial(_against_swaps, taken, is_upper)),
                (words, partial(_against_stable_split, taken, is_upper)),
                (words, partial(_mirrored, partial(_against_swaps, taken, not is_upper))),
            ]
    lists = [own for own in _sortable(targets) if targets.highest(own) >= _FEWEST_VALUES]
    for words, ranks in orders if lists else ():
        yield partial(_ordered, lists, words, ranks)


def equal_values(code: Code, targets: Targets) -> Iterator[Fill]:
    lists = [own for own in _sortable(targets) if not targets.has(own, "distinct", "permutation")]
    if lists:
        yield partial(_equal, lists)


def _sortable(targets: Targets) -> list[Variable]:
    """List the arrays, or else the lists on repeated lines. Those are often queries."""
    free = [own for own in targets.lists if not targets.has(own, "sorted", "covering")]
    free = [own for own in free if own not in targets.parents]
    return [own for own in free if own.slot.array] or free


def _ordered(variables: list[Variable], words: str, ranks: Ranks, draft: Draft) -> str:
    draft.start()
    for variable in variables:
        (low, high), length = draft.bounds(variable), len(draft.items(variable))
        if length < 2:
            raise Unfit
        width = min(high - low + 1, length)
        start = min(max(low, 0), high - width + 1)
        items = [start + rank * width // length for rank in ranks(length)]
        if draft.is_control:
            draft.random.shuffle(items)
        draft.put(variable, items)
    return f"the values of {', '.join(own.name for own in variables)} {words}"


def _equal(variables: list[Variable], draft: Draft) -> str:
    draft.start()
    for variable in () if draft.is_control else variables:
        items = draft.items(variable)
        draft.put(variable, items[:1] * len(items))
    return f"all values of {', '.join(own.name for own in variables)} equal"


def _against_swaps(taken: int, is_upper: bool, length: int) -> list[int]:
    """Follow a sort that swaps its pivot to the end, and let each pivot be as large as it can.

    A median of three takes two items away: itself, and the larger one at the end.
    """
    places, ranks = list(range(length)), [0] * length
    for left in range(length, 0, -taken):
        middle, end = (left - 1 + is_upper) // 2, max(left - taken, 0)
        if middle < end:
            places[middle], places[end] = places[end], places[middle]
    for rank, place in enumerate(places):
        ranks[place] = rank
    return ranks


def _against_stable_split(taken: int, is_upper: bool, length: int) -> list[int]:
    """The same for a sort that keeps the order of the other items."""
    front, back, ranks = deque[int](), deque(range(length)), [0] * length
    for left in range(length, 0, -taken):
        while len(front) > (middle := (left - 1 + is_upper) // 2):
            back.appendleft(front.pop())
        while len(front) < middle:
            front.append(back.popleft())
        ranks[back.popleft()] = left - 1
        if taken == 2 and left > 1:
            ranks[(back or front).pop()] = left - 2
    return ranks


def _mirrored(ranks: Ranks, length: int) -> list[int]:
    """Turn an order against a sort that moves its pivot to the front."""
    return [length - 1 - rank for rank in reversed(ranks(length))]
