"""Random choices that go for bugs: ties, bounds, runs, repeated words, and odd trees and graphs."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from random import Random
from typing import Any

from judge.input_spec.generate.chooser import Chooser, nth_simplest
from judge.input_spec.generate.sizes import Sizes
from judge.input_spec.language.description import GRAPH_PROPERTIES, Variable
from judge.input_spec.language.expressions import Values

Edge = tuple[int, int]
# Each gives the parent of a vertex, among the vertices before it.
_TREES: list[Callable[[Random, int, int], int]] = [
    lambda random, vertex, size: vertex - 1,  # A path.
    lambda random, vertex, size: 0,  # A star.
    lambda random, vertex, size: (vertex - 1) // 2,  # A binary tree.
    lambda random, vertex, size: random.randrange(vertex),
    lambda random, vertex, size: random.randrange(vertex),
    lambda random, vertex, size: max(vertex - random.randint(1, 3), 0),  # A deep tree.
    lambda random, vertex, size: min(vertex - 1, size // 2),  # A broom.
    lambda random, vertex, size: vertex - 1 if vertex <= size // 2 else vertex - size // 2 - 1,
]


def edges(random: Random, size: int, count: int, kinds: Collection[str]) -> list[Edge] | None:
    """Make `count` edges on vertices 0 to `size` - 1, or None if they cannot have these kinds."""
    is_rooted = "reachable" in kinds
    is_spanning = is_rooted or "tree" in kinds or "connected" in kinds
    has_loops = not {"simple", "acyclic", "loopless"} & set(kinds)
    has_repeats = not {"simple", "distinct_edges", "distinct"} & set(kinds)
    pairs = size * (size - 1) // 2 + size * has_loops
    is_directed = "distinct" in kinds and not {"simple", "distinct_edges", "acyclic"} & set(kinds)
    if size < 1 or (is_spanning and count < size - 1) or (count and not pairs):
        return None
    if "forest" in kinds and count >= size:
        return None
    if not has_repeats and count > pairs + is_directed * (size * (size - 1) // 2):
        return None
    used = size if is_spanning else min(size, 2 * count + 2)
    found: list[Edge] = []
    if is_spanning or "forest" in kinds or random.random() < 0.3:
        parent = random.choice(_TREES)
        found = [(parent(random, vertex, used), vertex) for vertex in range(1, used)]
        found = random.sample(found, count) if "forest" in kinds else found[:count]
    elif random.random() < 0.4:
        found = _cliques(random, used, count)
    seen = set(found)
    if not has_repeats and 3 * count > used * used // 2:  # Drawing would seldom find a free pair.
        starts = (range(used if is_directed else b + 1) for b in range(used))
        every = ((a, b) for b, own in enumerate(starts) for a in own if has_loops or a != b)
        found += random.sample([edge for edge in every if edge not in seen], count - len(found))
    while len(found) < count:
        low, high = sorted((random.randrange(used), random.randrange(used)))
        if (has_loops or low != high) and (has_repeats or (low, high) not in seen):
            seen.add((low, high))
            found.append((low, high))
    if (
        "acyclic" not in kinds
        and not (is_directed and 3 * count > used * used // 2)
        and random.random() < 0.5
    ):
        kept = is_rooted * (size - 1)  # The edges of the tree lead away from its root.
        found[kept:] = [edge if random.random() < 0.5 else edge[::-1] for edge in found[kept:]]
    if random.random() < 0.6:
        labels = random.sample(range(min(size, 10**9)), used)
        if is_rooted:
            labels[labels.index(0)], labels[0] = labels[0], 0
        found = [(labels[a], labels[b]) for a, b in found]
        random.shuffle(found)
    return found


def _cliques(random: Random, size: int, count: int) -> list[Edge]:
    """Fill separate groups of vertices with all of their edges."""
    found: list[Edge] = []
    start = 0
    while len(found) < count and start < size - 1:
        largest = int((1 + (1 + 8 * (count - len(found))) ** 0.5) / 2)
        end = min(start + random.choice((largest, random.randint(2, largest))), size)
        found += [(a, b) for b in range(start, end) for a in range(start, b)]
        start = end
    return found


@dataclass(frozen=True)
class Vocabulary:
    """Values that may mean something to the problem."""

    numbers: Sequence[int] = ()
    words: Sequence[str] = ()
    seen: Mapping[str, Sequence[str]] = field(default_factory=dict)  # Each word's sample values.


class WordStyle(Chooser):
    def __init__(self, random: Random, vocabulary: Vocabulary, is_plain: bool) -> None:
        self.random, self._vocabulary, self._is_plain = random, vocabulary, is_plain
        self._alphabets: dict[str, tuple[str, list[float]]] = {}
        self._earlier: dict[str, list[str]] = {}
        self._reuse = 0 if is_plain else random.choice((0, 0, 0.2, 0.5, 0.9))
        self._borrow = 0 if is_plain else random.choice((0, 0.1, 0.5, 0.9))

    def pick(self, options: int) -> int:
        return self.random.randrange(options)

    def of_length(self, variable: Variable, allowed: range, wanted: int, known: Values) -> str:
        """Repeat an earlier word, borrow a known one, or else spell one of the wanted length."""
        assert variable.pattern
        random, earlier = self.random, self._earlier.setdefault(variable.name, [])
        word = None
        if earlier and random.random() < self._reuse:
            word = random.choice(earlier)
            word = self.changed(word, variable) if random.random() < 0.3 else word
        elif random.random() < self._borrow:
            word = self._borrowed(variable, wanted)
        if word is None or len(word) not in allowed or not variable.pattern.matcher(known)(word):
            word = self.spell(variable.pattern.piece, wanted, known)
        earlier.append(word)
        return word

    def _borrowed(self, variable: Variable, most: int) -> str | None:
        """Use a word from the samples or the sources: whole, slightly changed, or among others."""
        if not (word := self.known_word(variable)):
            return None
        if self.random.random() < 0.4:
            word = self._mistyped(word, variable)
        while self.random.random() < 0.3:
            word = self.changed(word, variable)
        while len(word) < most and self.random.random() < 0.3:
            word += self.known_word(variable)
        return word

    def _mistyped(self, word: str, variable: Variable) -> str:
        """Drop, swap, add or replace one letter, which gives a word that nearly matches."""
        assert variable.pattern
        at, letter = self.random.randrange(len(word)), self.letters(variable.pattern.alphabet, 1)
        pair = word[at : at + 2]
        new = self.random.choice((pair[1:], pair[::-1], letter + pair, letter + pair[1:]))
        return word[:at] + new + word[at + 2 :]

    def known_word(self, variable: Variable) -> str:
        assert variable.pattern
        letters = set(variable.pattern.alphabet)
        named = [word for word in self._vocabulary.words if letters.issuperset(word)]
        groups = [group for group in (self._vocabulary.seen.get(variable.name), named) if group]
        return self.random.choice(self.random.choice(groups)) if groups else ""

    def changed(self, word: str, variable: Variable) -> str:
        """Insert, remove, replace, swap or repeat a part of a word."""
        assert variable.pattern
        random = self.random
        start = random.choice(
            (0, len(word), random.randint(0, len(word)), random.randint(0, len(word)))
        )
        end = min(start + random.choice((1, 1, 2, random.randint(1, len(word) + 1))), len(word))
        part, letter = word[start:end], self.letters(variable.pattern.alphabet or " ", 1)
        known = self.known_word(variable)
        new = random.choice(("", letter, letter + part, part[::-1], part * 2, known, known + part))
        return word[:start] + new + word[end:]

    def letters(self, alphabet: str, length: int) -> str:
        random = self.random
        if alphabet not in self._alphabets:
            few = "".join(random.sample(alphabet, min(random.randint(1, 3), len(alphabet))))
            chosen = (
                alphabet
                if self._is_plain
                else random.choice((alphabet, alphabet, alphabet[:2], alphabet[:3], few))
            )
            skew = 0 if self._is_plain else random.choice((0, 0, 3))
            self._alphabets[alphabet] = chosen, [random.random() ** skew + 0.001 for _ in chosen]
        chosen, weights = self._alphabets[alphabet]
        shape = 1.0 if self._is_plain or length < 4 else random.random()
        if shape < 0.2:  # It repeats itself.
            unit = "".join(random.choices(chosen, weights, k=random.randint(1, 4)))
            return (unit * length)[:length]
        text = "".join(random.choices(chosen, weights, k=length))
        if shape < 0.3:
            return text[: length // 2] + text[: length - length // 2][::-1]
        return text


_SHORT_WORD = 30  # Up to this length, a word does not grow with the input.
_SMALL_SIZE = 16
_ALWAYS_ROOM = 6  # A small size bounds each count, and not their product.


class Spread(Enum):
    """Where in its range a variable's values lie."""

    TINY = auto()
    SMALL = auto()
    UNIFORM = auto()
    ANY_MAGNITUDE = auto()
    BOUNDS = auto()
    NEAR_THE_TOP = auto()
    SPECIAL = auto()  # Near a power of 2 or 10, or a number that the sources name.


ANY_SPREAD = (*Spread, Spread.UNIFORM)
LOW_SPREAD = (Spread.TINY, Spread.SMALL)  # Even a slow reference can answer these.
PLAIN = (Spread.UNIFORM,)  # Also with no ties, runs or other shapes, and with a single test.


class Style(Chooser):
    """The habits of one input. Each variable keeps its habit throughout."""

    retries = 12

    def __init__(
        self,
        random: Random,
        sizes: Sizes,
        size: int,
        vocabulary: Vocabulary,
        is_full: bool = False,
        spreads: Sequence[Spread] = ANY_SPREAD,
    ) -> None:
        """With `is_full`, counts are as large as the size allows."""
        self.random, self._sizes, self._size, self._is_full = random, sizes, size, is_full
        self._vocabulary, self._options, self._is_plain = vocabulary, spreads, spreads is PLAIN
        self._usual = random.choice(spreads)
        self._is_mixed = random.random() < 0.6
        self._is_greedy = not self._is_plain and random.random() < 0.4
        self._width = random.choice((2, 2, 3, 4, 6))
        self._spreads: dict[str, Spread] = {}
        self.words = WordStyle(random, vocabulary, self._is_plain)

    def pick(self, options: int) -> int:
        return self.random.randrange(options)

    def positions(self, length: int, count: int) -> list[int]:
        return self.random.sample(range(length), count)

    def number(self, variable: Variable, low: int, high: int, known: Values) -> int:
        if variable.name in self._sizes.tests:
            many = min(
                high, max(low, self._size if self._is_full else self.random.choice((3, 3, 12)))
            )
            is_single = self._is_plain or self.random.random() < (0.6 if self._is_full else 0.3)
            return max(low, min(1, high)) if is_single else self._count(low, many)
        if variable.name in self._sizes.names:
            most = self._most(variable, low, high, known)
            # Counts that multiply must not all be at their bounds, or the input would be huge.
            is_near = high <= 4 * min(self._size, max(most, _SMALL_SIZE))
            is_dense = not self._is_plain and is_near and self.random.random() < 0.2
            return high if is_dense else self._count(low, most)
        if self._is_plain and self._is_full and self._sizes.are_numbers:
            return min(max(self._size, low), high)  # With no list, a number is the size.
        return self._value(self._spread(variable), variable, low, high)

    def mend(self, variable: Variable, wanted: int, low: int, high: int, known: Values) -> int:
        if variable.name in self._sizes.names:
            return super().mend(variable, wanted, low, high, known)
        return self.number(variable, low, high, known)

    def _most(self, variable: Variable, low: int, high: int, known: Values) -> int:
        share = self._sizes.share(variable.name, self._size, known, self._is_greedy)
        # Counts multiply, so deep lists get no more room in all than four levels would.
        room = int(_ALWAYS_ROOM ** min(1, 4 / self._sizes.depth(variable.name)))
        return min(high, max(low + (not self._is_full), share, min(self._size, room)))

    def _count(self, low: int, most: int) -> int:
        if self._is_plain or (self._is_full and self.random.random() < 0.85):
            return most
        return max(self.random.randint(low, most), self.random.randint(low, most))

    def _spread(self, variable: Variable) -> Spread:
        if variable.name not in self._spreads:
            is_own = self._is_mixed and self.random.random() < 0.7
            self._spreads[variable.name] = (
                self.random.choice(self._options) if is_own else self._usual
            )
        return self._spreads[variable.name]

    def _value(self, spread: Spread, variable: Variable, low: int, high: int) -> int:
        random, options = self.random, high - low + 1
        unit: int = 10 ** (variable.decimals or 0)
        if spread in (Spread.TINY, Spread.SMALL):
            step = 1 if unit == 1 else unit if high - low > 4 * unit else max(unit // 4, 1)
            first, last = -(-low // step), high // step
            width = self._width * (1 if spread is Spread.TINY else 5) + (low < 0)
            if first <= last:
                return step * nth_simplest(
                    random.randrange(min(last - first + 1, width)), first, last
                )
        if spread is Spread.ANY_MAGNITUDE:
            rank = random.getrandbits(random.randint(1, options.bit_length()))
            return nth_simplest(min(rank, options - 1), low, high)
        if spread is Spread.BOUNDS:
            wanted = random.choice((low, low, low + 1, 0, high - 1, high, high))
        elif spread is Spread.NEAR_THE_TOP:
            wanted = high - random.randrange(self._width) * (self._width > 2)
        elif spread is Spread.SPECIAL:
            base, digits = random.choice(((2, 1), (2, 1), (10, 3)))
            wanted = base ** random.randint(0, max(max(high, -low).bit_length() // digits, 1))
            if self._vocabulary.numbers and random.random() < 0.4:
                wanted = random.choice(self._vocabulary.numbers) * unit
            wanted = (wanted + random.randint(-1, 1)) * (random.choice((1, -1)) if low < 0 else 1)
        else:
            return random.randint(low, high)
        return wanted if low <= wanted <= high else random.randint(low, high)

    def column(self, variable: Variable, low: int, high: int, count: int) -> list[int] | None:
        if variable.name in self._sizes.names:
            return None
        random, spread = self.random, self._spread(variable)
        shape = 1.0 if self._is_plain else random.random()
        if shape < 0.25:  # All equal, or a few values.
            pool = [self._value(spread, variable, low, high) for _ in range(random.randint(1, 3))]
            items = random.choices(pool, k=count)
        elif shape < 0.35:  # Counting up, once or again and again.
            period = min(high - low + 1, random.choice((count, count, count // 2, 2, 3)) or 1)
            start = min(self._value(spread, variable, low, high), high - period + 1)
            items = [start + at % period for at in range(count)]
        elif spread is Spread.UNIFORM:
            items = [random.randint(low, high) for _ in range(count)]
        else:
            pool = [self._value(spread, variable, low, high) for _ in range(min(count, 5000))]
            items = pool if count == len(pool) else random.choices(pool, k=count)
        return self._arranged(items, low, high)

    def _arranged(
        self, items: list[int], low: int, high: int, are_distinct: bool = False
    ) -> list[int]:
        order = 1.0 if self._is_plain else self.random.random()
        if order < 0.25:
            items.sort(reverse=order < 0.1)
        elif order < 0.3:  # Up, and then down.
            items.sort()
            items = items[::2] + items[1::2][::-1]
        if (
            items
            and not are_distinct
            and self._options is ANY_SPREAD
            and self.random.random() < 0.15
        ):
            at = self.random.choice((0, -1, self.pick(len(items))))
            items[at] = self.random.choice((low, high, self.random.randint(low, high)))
        return items

    def columns(
        self, kinds: Collection[str], low: int, high: int, count: int
    ) -> list[list[int]] | None:
        random, options = self.random, high - low + 1
        if any(kind in GRAPH_PROPERTIES for kind in kinds):
            found = edges(random, options, count, kinds)
            return (
                None if found is None else [[low + edge[end] for edge in found] for end in (0, 1)]
            )
        if count > options:
            return None
        width = (
            options if self._is_plain else min(options, random.choice((count, 2 * count, options)))
        )
        start = random.choice((min(max(low, 0), high - width + 1), high - width + 1))
        chosen = dict.fromkeys(random.sample(range(width), count) if width < 10**18 else ())
        while len(chosen) < count:
            chosen[random.randrange(width)] = None
        return [self._arranged([start + offset for offset in chosen], low, high, are_distinct=True)]

    def new_items(self, items: list[Any], count: int) -> list[Any]:
        if items and self.random.random() < 0.5:
            start = self.pick(len(items))
            return [items[(start + at) % len(items)] for at in range(count)]
        return [None] * count

    def word(self, variable: Variable, shortest: int, longest: int, known: Values) -> str:
        if longest > _SHORT_WORD:
            wanted = self._count(shortest, self._most(variable, shortest, longest, known))
        else:
            wanted = self.random.randint(shortest, longest)
        return self.words.of_length(variable, range(shortest, longest + 1), wanted, known)

    def letters(self, alphabet: str, length: int) -> str:
        return self.words.letters(alphabet, length)
