"""Random choices that go for bugs: ties, bounds, runs, repeated words, and odd trees and graphs."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from random import Random
from typing import Any

from judge.input_spec.generate import quick_random
from judge.input_spec.generate.chooser import Chooser, nth_simplest
from judge.input_spec.generate.sizes import Sizes
from judge.input_spec.language.description import GRAPH_PROPERTIES, Variable
from judge.input_spec.language.expressions import Values
from judge.input_spec.language.format_tree import MANY
from judge.input_spec.language.table import taken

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


def edges(
    random: Random, low: int, size: int, count: int, kinds: Collection[str]
) -> list[list[int]] | None:
    """Give the starts and the ends of `count` edges, or None if they cannot have these kinds.

    There are `size` vertices, and the first is `low`.
    """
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
    starts: list[int] = []
    ends: list[int] = []
    if is_spanning or "forest" in kinds or random.random() < 0.3:
        parent = random.choice(_TREES)
        starts, ends = [parent(random, own, used) for own in range(1, used)], list(range(1, used))
        if "forest" in kinds:
            chosen = quick_random.sample(random, len(ends), count)
            starts, ends = taken(starts, chosen), taken(ends, chosen)
        del starts[count:], ends[count:]
    elif random.random() < 0.4:
        _add(starts, ends, _cliques(random, used, count))
    is_full = len(ends) == count
    seen = set() if has_repeats or is_full else set(zip(starts, ends, strict=True))
    is_dense = 3 * count > used * used // 2  # Drawing would seldom find a free pair.
    if not has_repeats and is_dense and not is_full:
        before = (range(used if is_directed else b + 1) for b in range(used))
        every = ((a, b) for b, own in enumerate(before) for a in own if has_loops or a != b)
        free = [edge for edge in every if edge not in seen]
        _add(starts, ends, taken(free, quick_random.sample(random, len(free), count - len(ends))))
    while missing := count - len(ends):
        drawn = iter(quick_random.below(random, used, 2 * missing))
        found = [
            (a, b) if a < b else (b, a)
            for a, b in zip(drawn, drawn, strict=True)
            if has_loops or a != b
        ]
        if not has_repeats:
            found = [edge for edge in dict.fromkeys(found) if edge not in seen]
            seen.update(found if len(found) < missing else ())
        _add(starts, ends, found)
    if "acyclic" not in kinds and not (is_directed and is_dense) and random.random() < 0.5:
        for at in range(is_rooted * (size - 1), count):  # A tree's edges lead away from its root.
            if random.random() >= 0.5:
                starts[at], ends[at] = ends[at], starts[at]
    if random.random() >= 0.6:
        return [[low + vertex for vertex in column] for column in (starts, ends)]
    labels = array("i", quick_random.sample(random, min(size, 10**9), used))
    if is_rooted:
        labels[labels.index(0)], labels[0] = labels[0], 0
    order, columns = quick_random.order(random, count), (array("i", starts), array("i", ends))
    return [[low + labels[column[at]] for at in order] for column in columns]


def _add(starts: list[int], ends: list[int], found: list[Edge]) -> None:
    starts += [start for start, _ in found]
    ends += [end for _, end in found]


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
    def __init__(
        self, random: Random, vocabulary: Vocabulary, is_plain: bool, in_bulk: bool
    ) -> None:
        self._in_bulk = in_bulk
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
        if self._in_bulk and length >= _MANY_LETTERS:
            text = quick_random.text(random, chosen, weights, length)
        else:
            text = "".join(random.choices(chosen, weights, k=length))
        if shape < 0.3:
            return text[: length // 2] + text[: length - length // 2][::-1]
        return text


_SHORT_WORD = 30  # Up to this length, a word does not grow with the input.
_MANY_LETTERS = 100
_POOL = 5000  # Values that are chosen one by one. A longer list repeats them.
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
        in_bulk: bool = True,
    ) -> None:
        """With `is_full`, counts are as large as the size allows."""
        self.random, self._sizes, self._size, self._is_full = random, sizes, size, is_full
        self._vocabulary, self._options, self._is_plain = vocabulary, spreads, spreads is PLAIN
        self._usual = random.choice(spreads)
        self._is_mixed = random.random() < 0.6
        self._is_greedy = not self._is_plain and random.random() < 0.4
        self._width = random.choice((2, 2, 3, 4, 6))
        self._spreads: dict[str, Spread] = {}
        self._in_bulk = in_bulk
        self.words = WordStyle(random, vocabulary, self._is_plain, in_bulk)

    def pick(self, options: int) -> int:
        return self.random.randrange(options)

    def works_in_bulk(self, count: int) -> bool:
        return self._in_bulk and count >= MANY

    @property
    def may_be_sampled(self) -> bool:
        return type(self) is Style  # A subclass may have wishes for single items.

    def _random_for(self, count: int) -> Random:
        if not self.works_in_bulk(count):
            return self.random
        return quick_random.QuickRandom(self.random.getrandbits(64))

    def picks(self, options: int, count: int) -> list[int]:
        return self._uniform(0, options - 1, count)

    def _uniform(self, low: int, high: int, count: int) -> list[int]:
        if self.works_in_bulk(count):
            return quick_random.integers(self.random, low, high, count)
        return [self.random.randint(low, high) for _ in range(count)]

    def positions(self, length: int, count: int) -> list[int]:
        return list(quick_random.sample(self._random_for(count), length, count))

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

    def numbers(
        self, variable: Variable, low: int, high: int, count: int, known: Values
    ) -> list[int]:
        is_size = variable.name in self._sizes.names or self._sizes.are_numbers
        if not is_size and self._spread(variable) is Spread.UNIFORM:
            return self._uniform(low, high, count)
        pool = [self.number(variable, low, high, known) for _ in range(min(count, _POOL))]
        return pool if count == len(pool) else self.random.choices(pool, k=count)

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
            items = self._uniform(low, high, count)
        else:
            pool = [self._value(spread, variable, low, high) for _ in range(min(count, _POOL))]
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
            return edges(self._random_for(count), low, options, count, kinds)
        if count > options:
            return None
        width = (
            options if self._is_plain else min(options, random.choice((count, 2 * count, options)))
        )
        start = random.choice((min(max(low, 0), high - width + 1), high - width + 1))
        chosen: Collection[int]
        if width < 10**18 or self.works_in_bulk(count):
            chosen = quick_random.sample(self._random_for(count), width, count)
        else:
            chosen = drawn = dict[int, None]()
            while len(drawn) < count:
                drawn[random.randrange(width)] = None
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
