"""Integer keys that collide in the hash tables of C++ and Python."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, count, cycle, islice, pairwise
from typing import NamedTuple

from judge.input_spec.language.description import Variable
from judge.search.attacks.code import Calls, Code, Stage
from judge.search.attacks.draft import Draft, Fill, Unfit
from judge.search.attacks.targets import Kind, Targets

_FEWEST_COLLIDING = 100
_MOST_LISTS, _MOST_TABLES = 3, 2
_CALL = re.compile(r"\b(\w+)\.(reserve|rehash|max_load_factor) ?\(((?:[^();]|\(\)){1,60})\)")
_DECLARED = re.compile(r"unordered_\w+ ?<[^;(){}]{1,120}> ?(\w+)(?:\(([^(),;]{1,60})\))?")
_POWERS_OF_TWO = [Stage(2**bits // 4 + 1, 2**bits) for bits in range(8, 22)]
# With no more keys than this share of a power of two, no Python's table grows past that power.
_SAFE_LOAD = 0.29
_MOST_BITS = 22  # Of a table's size.
_CONTROL_SHIFT = 7
_SLOTS_IN_A_ROW = 10  # CPython's set tries these before it jumps.
_RUNNING_TOTALS = (
    (r"accumulate|\+=", operator.sub, "prefix sums"),
    (r"xor|\^=", operator.xor, "prefix xors"),
)


class Room(NamedTuple):
    """What one list allows."""

    low: int
    high: int
    length: int
    is_distinct: bool


Keys = Callable[[Draft, Room], tuple[list[int], str]]  # It also says what they are.


def against_unordered_map(code: Code, targets: Targets) -> Iterator[Fill]:
    for calls in _preparations(code):

        def keys(draft: Draft, room: Room, calls: _Written = calls) -> tuple[list[int], str]:
            return _multiples(code.stages(_worked_out(code, calls, room.length)), draft, room)

        yield from _fills(targets, keys)


def against_pb_ds(code: Code, targets: Targets) -> Iterator[Fill]:
    return _fills(targets, partial(_multiples, _POWERS_OF_TWO))


def against_dict(code: Code, targets: Targets) -> Iterator[Fill]:
    return _against_python(code, targets, _dict_slots)


def against_set(code: Code, targets: Targets) -> Iterator[Fill]:
    return _against_python(code, targets, _set_slots)


def against_pypy(code: Code, targets: Targets) -> Iterator[Fill]:
    return _against_python(code, targets, _pypy_slots)


def _fills(targets: Targets, keys: Keys) -> Iterator[Fill]:
    """Nothing tells which list holds the keys, so fill all of them, and then each one alone."""
    lists = [
        variable
        for variable in targets.lists
        if targets.highest(variable) >= _FEWEST_COLLIDING**2
        and variable not in targets.parents
        and not targets.has(variable, "permutation", "covering")
    ]
    alone = [[variable] for variable in lists[:_MOST_LISTS]] if len(lists) > 1 else []
    for chosen in filter(None, [lists, *alone]):
        for kind in targets.kinds(chosen[-1]):
            yield partial(_fill, chosen, kind, keys)


def _fill(variables: Sequence[Variable], first: Kind | None, keys: Keys, draft: Draft) -> str:
    draft.start(first=first)
    filled, words = list[str](), ""
    for variable in variables:
        low, high = draft.bounds(variable)
        is_distinct = draft.targets.has(variable, "distinct")
        items, own_words = keys(draft, Room(low, high, len(draft.items(variable)), is_distinct))
        if items:
            draft.put(variable, sorted(items) if draft.targets.has(variable, "sorted") else items)
            filled, words = [*filled, variable.name], words or own_words
    if not filled:
        raise Unfit
    return f"{words} in {', '.join(filled)}"


_Written = tuple[tuple[str, str], ...]  # Calls, with their arguments as the source has them.


def _preparations(code: Code) -> list[_Written]:
    """List what the source calls on each table before it is used. That changes its buckets."""
    tables: dict[str, list[tuple[str, str]]] = {
        name: [("rehash", size)] if size else [] for name, size in _DECLARED.findall(code.text)
    }
    is_known = bool(tables)  # An alias hides which names are tables.
    for name, method, argument in _CALL.findall(code.text):
        if name in tables or not is_known:
            tables.setdefault(name, []).append((method, argument))
    prepared = dict.fromkeys(tuple(calls) for calls in tables.values() if calls)
    return [*islice(prepared, _MOST_TABLES), ()]


def _worked_out(code: Code, calls: _Written, length: int) -> Calls:
    """Take a size that is not fixed, as in `reserve(2 * n)`, to be the list's length."""
    sizes = ((name, re.sub(r"\.size\(\)", "", argument)) for name, argument in calls)
    return tuple((name, value) for name, size in sizes for value in code.values(size, length)[:1])


def _multiples(stages: Sequence[Stage], draft: Draft, room: Room) -> tuple[list[int], str]:
    """Grow a table to the number of buckets that hurts most, and then use only one of them."""
    low, high, length = max(room.low, 1), room.high, room.length

    def split(stage: Stage, most_keys: int) -> tuple[int, int, int]:
        """Give the steps that the table will take, its other keys, and its colliding keys."""
        colliding = min((high - low) // stage.buckets, most_keys, length)
        others = max(stage.fewest_keys - colliding, 0)
        if others + colliding > length:
            return 0, 0, 0
        # Keys collide only once the table has this size.
        steps = (colliding**2 - (stage.fewest_keys - others) ** 2) // 2
        repeats = 0 if room.is_distinct else length - others - colliding
        return steps + repeats * colliding // 2, others, colliding

    ends = [stage.fewest_keys - 1 for stage in stages[1:]] + [length]
    options = [(split(stage, end), stage.buckets) for stage, end in zip(stages, ends, strict=False)]
    (_, others, colliding), buckets = max(options, default=((0, 0, 0), 0))
    if colliding < _FEWEST_COLLIDING:
        return [], ""
    step = buckets - draft.is_control
    first = -(-low // step) * step
    keys = range(first, first + colliding * step, step)
    spare = (key for key in count(low) if key % step)
    rest = spare if room.is_distinct else cycle(draft.random.sample(keys, colliding))
    return list(islice(chain(islice(spare, others), keys, rest), length)), f"multiples of {step}"


Slots = Callable[[int, int], Iterator[int]]  # Those that a key tries, in a table with this mask.


def _dict_slots(key: int, mask: int) -> Iterator[int]:
    slot, perturb = key & mask, key
    while True:
        yield slot
        perturb >>= 5
        slot = (5 * slot + perturb + 1) & mask


def _set_slots(key: int, mask: int) -> Iterator[int]:
    for slot in _dict_slots(key, mask):
        yield from range(slot, min(slot + _SLOTS_IN_A_ROW, mask + 1))


def _pypy_slots(key: int, mask: int) -> Iterator[int]:
    slot, perturb = key & mask, key
    while True:
        yield slot
        slot = (5 * slot + perturb + 1) & mask
        perturb >>= 5


def _against_python(code: Code, targets: Targets, slots: Slots) -> Iterator[Fill]:
    yield from _fills(targets, partial(_blocking, slots))
    for sign, step, totals in _RUNNING_TOTALS:
        if code.has(sign):
            yield from _fills(targets, partial(_as_steps, slots, step, totals))


def _as_steps(
    slots: Slots, step: Callable[[int, int], int], totals: str, draft: Draft, room: Room
) -> tuple[list[int], str]:
    """Make a list whose running totals are the keys. Only a zero can repeat a total."""
    if room.low > 0:
        return [], ""
    keys, words = _blocking(slots, draft, room._replace(low=0, high=room.high // 2))
    items = [step(key, before) for before, key in pairwise([0, *sorted(keys)])]
    return items, f"{words}, as the {totals} of the values"


def _blocking(slots: Slots, draft: Draft, room: Room) -> tuple[list[int], str]:
    """Fill each slot that one key will try, and then ask for that key again and again.

    The slots of a large table are also those of each smaller one, so its real size is not needed.
    """
    low = max(room.low, 0)
    size = 1 << min(max(room.high - low, 1).bit_length() - 1, _MOST_BITS)
    wanted = min(room.length // 2, int(size * _SAFE_LOAD))
    if wanted < _FEWEST_COLLIDING or room.is_distinct:
        return [], ""
    victim = low + size  # It starts at the slot of `low`, which is the first to be filled.
    keys = dict.fromkeys(
        low + (slot - low) % size for slot in islice(slots(victim, size - 1), wanted)
    )
    if draft.is_control:
        keys = dict.fromkeys(low + (key - low + _CONTROL_SHIFT) % size for key in keys)
    words = f"{len(keys):,} different values and then one value many times"
    return [*keys, *[victim] * (room.length - len(keys))], words
