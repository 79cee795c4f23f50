"""Putting the `random` module under the judge's control.

Every function of the module, and every `Random` object, draws from one stream, which the script
cannot seed again. A draw is a whole number below a bound, where 0 is the simplest. To replay, each
place in the script gets its own queue of draws, so that a shorter list does not shift the next one.
"""

import os
import random
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Draws = list[tuple[int, int, int]]

FLOATS = 1 << 53
_CALLERS = 4  # Enough to tell apart the uses of a helper function.
_OWN_FILES = (__file__, random.__file__)
_stream = random.Random()
_seed, _random, _getrandbits = _stream.seed, _stream.random, _stream.getrandbits


class Tape:
    """Replays queues of draws, and records those made. Without queues it only records."""

    def __init__(self, queues: "dict[int, list[int]] | None", most: int) -> None:
        self.queues = {site: iter(values) for site, values in (queues or {}).items()}
        self.replaying = queues is not None
        self.most = most
        self.draws: Draws = []

    def draw(self, bound: int, fresh: int) -> int:
        frame: Any = sys._getframe(1)
        site = callers = 0
        while frame and callers < _CALLERS:
            if frame.f_code.co_filename not in _OWN_FILES:
                site, callers = hash((site, frame.f_lineno or 0, frame.f_lasti)), callers + 1
            frame = frame.f_back
        if self.replaying:
            fresh = min(next(self.queues.get(site, iter(())), 0), bound - 1)
        if len(self.draws) >= self.most:
            os._exit(3)  # A loop that waits for a lucky draw, which a replay may never give.
        self.draws.append((site, fresh, bound))
        return fresh


def take_over(seed: int, tape: "Tape | None") -> None:
    """Replace the functions of the `random` module.

    The draws are those that `random.seed(seed)` would give, with a tape or without.
    """
    _seed(seed)
    random._inst.gauss_next = None  # type: ignore[attr-defined]
    methods: Any = {
        "seed": lambda *_, **__: None,
        "random": lambda _: _random(),
        "getrandbits": lambda _, bits: _getrandbits(bits),
    }
    methods.update(_taped_methods(tape) if tape else {})
    for kind in (random.Random, random.SystemRandom):
        for name, method in methods.items():
            setattr(kind, name, method)
    for name in set(methods) & set(random.__all__):
        setattr(random, name, getattr(_stream, name))


def _taped_methods(tape: Tape) -> "dict[str, Any]":
    draw = tape.draw

    def below(bound: int) -> int:
        bits = bound.bit_length()
        value = _getrandbits(bits)
        while value >= bound > 0:
            value = _getrandbits(bits)
        return value

    def randrange(_: object, start: int, stop: "int | None" = None, step: int = 1) -> int:
        start, stop = (0, start) if stop is None else (start, stop)
        if (int(start), int(stop), int(step)) != (start, stop, step):
            raise TypeError("randrange() takes whole numbers")
        start, stop, step = int(start), int(stop), int(step)
        size = (stop - start + step - (1 if step > 0 else -1)) // step
        if size <= 0:
            raise ValueError(f"empty range for randrange({start}, {stop}, {step})")
        zero = min(max(-start // step, 0), size - 1)
        rank = draw(size, _rank_of(below(size), zero, size))
        return start + step * _index_of(rank, zero, size)

    return {
        "random": lambda _: draw(FLOATS, int(_random() * FLOATS)) / FLOATS,
        "getrandbits": lambda _, bits: draw(1 << bits, _getrandbits(bits)),
        "_randbelow": lambda _, bound: draw(bound, below(bound)) if bound else 0,
        "randrange": randrange,
    }


def _rank_of(index: int, zero: int, size: int) -> int:
    """Rank a value of a range by its distance from zero: 0, 1, -1, 2, -2 and so on."""
    distance, both_sides = abs(index - zero), min(zero, size - 1 - zero)
    return 2 * distance - (index > zero) if distance <= both_sides else distance + both_sides


def _index_of(rank: int, zero: int, size: int) -> int:
    both_sides = min(zero, size - 1 - zero)
    if rank <= 2 * both_sides:
        return zero + (rank + 1) // 2 if rank % 2 else zero - rank // 2
    return zero + (rank - both_sides) * (1 if zero == both_sides else -1)
