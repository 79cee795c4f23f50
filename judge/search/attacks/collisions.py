"""Finding two strings that have the same polynomial hash."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

_MOST_DIMENSIONS = 40  # Of a lattice. A larger one takes seconds to reduce.
_TREE_DEPTHS = range(5, 15)


class Hash(NamedTuple):
    base: int
    modulus: int


def thue_morse(letters: str, order: int) -> tuple[str, str]:
    """From the order 10, these collide modulo 2^64 with each odd base."""
    first, second = letters[0], letters[1]
    for _ in range(order):
        first, second = first + second, second + first
    return first, second


@lru_cache(64)
def colliding(
    hashes: tuple[Hash, ...], letters: str, longest: int, is_mirrored: bool
) -> tuple[str, str] | None:
    """Find strings that collide in all hashes, where the first letter has the lowest power.

    Mirrored strings are each other's reverse, so they collide in both directions, and look like
    palindromes to the hash. The codes of three or more `letters` must follow one another.
    """
    if not (differences := _differences(hashes, len(letters) - 1, longest, is_mirrored)):
        return None
    first, second = ("".join(letters[max(sign * d, 0)] for d in differences) for sign in (1, -1))
    return (first + second[::-1], second + first[::-1]) if is_mirrored else (first, second)


def _differences(
    hashes: Sequence[Hash], widest: int, longest: int, is_mirrored: bool
) -> list[int] | None:
    """Find small numbers, not all zero, whose sum with each hash's weights is zero."""

    def weights(length: int) -> list[list[int]]:
        return [
            [(pow(b, at, m) - is_mirrored * pow(b, 2 * length - 1 - at, m)) % m for b, m in hashes]
            for at in range(length)
        ]

    longest //= 1 + is_mirrored
    moduli = [modulus for _, modulus in hashes]
    length = math.ceil(math.log2(math.prod(moduli)) / math.log2(2 * widest + 1))
    while length < min(longest, _MOST_DIMENSIONS):
        length = min(length + 1 + length // 4, longest, _MOST_DIMENSIONS)
        if found := _by_lattice(weights(length), moduli, widest):
            return found
    for length in (2**depth for depth in _TREE_DEPTHS if 2**depth <= longest):
        room = max(moduli) * length  # So that no sum carries over into that of the next hash.
        packed = [sum(w * room**at for at, w in enumerate(own)) for own in weights(length)]
        if found := _by_tree(packed):
            return found
    return None


def _by_tree(weights: list[int]) -> list[int] | None:
    """Sort the numbers, and replace neighbours by their difference, until one is zero."""
    level = [(weight, [at], list[int]()) for at, weight in enumerate(weights)]
    while level:
        level.sort(key=lambda node: node[0])
        if level[0][0] == 0:
            added, taken = map(set, level[0][1:])
            return [(at in added) - (at in taken) for at in range(len(weights))]
        pairs = zip(level[::2], level[1::2], strict=False)
        level = [(high[0] - low[0], high[1] + low[2], high[2] + low[1]) for low, high in pairs]
    return None


def _by_lattice(weights: list[list[int]], moduli: list[int], widest: int) -> list[int] | None:
    """Look among the short vectors of a lattice whose last columns hold the hashes."""
    length, penalty = len(weights), 64 * widest
    rows = [
        [*(int(at == other) for other in range(length)), *(penalty * weight for weight in own)]
        for at, own in enumerate(weights)
    ]
    rows += [
        [0] * length + [penalty * modulus * (at == other) for other in range(len(moduli))]
        for at, modulus in enumerate(moduli)
    ]
    _reduce(rows)
    small = (row[:length] for row in rows if not any(row[length:]) and max(map(abs, row)) <= widest)
    return next(small, None)


def _reduce(rows: list[list[int]]) -> None:
    """Reduce a basis in place, by the LLL algorithm in whole numbers."""
    # The Gram-Schmidt coefficient of the rows k and j is scaled[k][j] / volumes[j + 1].
    volumes, scaled = [1], list[list[int]]()

    def add_row(k: int) -> None:
        scaled.append([])
        for j in range(k + 1):
            product = sum(x * y for x, y in zip(rows[k], rows[j], strict=True))
            for i in range(j):
                product = (volumes[i + 1] * product - scaled[k][i] * scaled[j][i]) // volumes[i]
            (scaled[k] if j < k else volumes).append(product)

    def shorten(k: int, j: int) -> None:
        if times := (2 * scaled[k][j] + volumes[j + 1]) // (2 * volumes[j + 1]):
            rows[k] = [x - times * y for x, y in zip(rows[k], rows[j], strict=True)]
            scaled[k][:j] = [x - times * y for x, y in zip(scaled[k], scaled[j], strict=False)]
            scaled[k][j] -= times * volumes[j + 1]

    def swap(k: int, volume: int) -> None:
        shared = scaled[k][k - 1]
        rows[k - 1], rows[k] = rows[k], rows[k - 1]
        scaled[k - 1], scaled[k] = scaled[k][:-1], [*scaled[k - 1], shared]
        for later in scaled[k + 1 :]:
            old = later[k]
            later[k] = (volumes[k + 1] * later[k - 1] - shared * old) // volumes[k]
            later[k - 1] = (volume * old + shared * later[k]) // volumes[k + 1]
        volumes[k] = volume

    k = 1
    while k < len(rows):
        while len(scaled) <= k:
            add_row(len(scaled))
        shorten(k, k - 1)
        volume = (volumes[k - 1] * volumes[k + 1] + scaled[k][k - 1] ** 2) // volumes[k]
        if 100 * volume < 99 * volumes[k]:
            swap(k, volume)
            k = max(k - 1, 1)
        else:
            for j in reversed(range(k - 1)):
                shorten(k, j)
            k += 1
