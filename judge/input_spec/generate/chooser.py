"""The choices that a builder needs, and the simplest way to make them."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any

from judge.input_spec.language.description import Variable
from judge.input_spec.language.expressions import Values
from judge.input_spec.language.format_tree import Line
from judge.input_spec.language.patterns import Either, Letters, Piece, lengths


class Chooser:
    """Makes every choice through `pick`, where 0 is the simplest. This base class picks 0."""

    retries = 0  # How often to choose again, when a value breaks a constraint.

    def pick(self, options: int) -> int:
        return 0

    def kind(self, line: Line, known: Values) -> int:
        """Choose among the kinds of a line. Shapes override this, and `choice`."""
        return self.pick(len(line.kinds))

    def choice(self, variable: Variable, options: Sequence[int], known: Values) -> int:
        return options[self.pick(len(options))]

    def works_in_bulk(self, count: int) -> bool:
        """Whether a list of this length is made a column at a time."""
        return False

    @property
    def may_be_sampled(self) -> bool:
        """Whether a few choices show what all are like. If not, it is asked about each item."""
        return False

    def picks(self, options: int, count: int) -> list[int]:
        return [self.pick(options) for _ in range(count)]

    def positions(self, length: int, count: int) -> list[int]:
        """Choose `count` different positions in a list."""
        moved: dict[int, int] = {}
        for at in range(count):
            other = at + self.pick(length - at)
            moved[at], moved[other] = moved.get(other, other), moved.get(at, at)
        return [moved[at] for at in range(count)]

    def number(self, variable: Variable, low: int, high: int, known: Values) -> int:
        return nth_simplest(self.pick(high - low + 1), low, high)

    def numbers(
        self, variable: Variable, low: int, high: int, count: int, known: Values
    ) -> list[int]:
        """Choose many numbers, if it `may_be_sampled`. Unlike a `column`, they have no shape."""
        return [low + pick for pick in self.picks(high - low + 1, count)]

    def mend(self, variable: Variable, wanted: int, low: int, high: int, known: Values) -> int:
        """Replace a value that is out of range."""
        return min(max(wanted, low), high)

    def word(self, variable: Variable, shortest: int, longest: int, known: Values) -> str:
        assert variable.pattern
        length = shortest + self.pick(longest - shortest + 1)
        return self.spell(variable.pattern.piece, length, known)

    def letters(self, alphabet: str, length: int) -> str:
        return "".join([alphabet[pick] for pick in self.picks(len(alphabet), length)])

    def column(self, variable: Variable, low: int, high: int, count: int) -> list[int] | None:
        """Plan a whole list of numbers. With None, they are chosen one by one."""
        return None

    def columns(
        self, kinds: Collection[str], low: int, high: int, count: int
    ) -> list[list[int]] | None:
        """Plan the lists of a graph, of a permutation, or of distinct values."""
        return None

    def new_items(self, items: list[Any], count: int) -> list[Any]:
        """Give the items that make a list longer. Each None is chosen afresh."""
        return [None] * count

    def spell(self, piece: Piece, length: int, known: Values) -> str:
        """Make a text that matches a pattern, and is as near to this length as it easily can be."""
        if isinstance(piece, Letters):
            return self.letters(piece.alphabet, 1)
        if isinstance(piece, Either):
            spans = [(option, lengths(Either((option,)), known)) for option in piece.options]
            fitting = [option for option, (low, high) in spans if low <= length <= high]
            options = fitting or piece.options
            return self._spell_all(options[self.pick(len(options))], length, known)
        (least, most), (short, long) = piece.counts(known), lengths(piece.piece, known)
        fewest = min(max(least, -(-length // max(long, 1))), most)
        count = fewest + self.pick(max(min(most, length // max(short, 1)) - fewest, 0) + 1)
        if isinstance(piece.piece, Letters):
            return self.letters(piece.piece.alphabet, count)
        return self._spell_all((piece.piece,) * count, length, known)

    def _spell_all(self, pieces: tuple[Piece, ...], length: int, known: Values) -> str:
        spans = [lengths(piece, known) for piece in pieces]
        least, most = sum(low for low, _ in spans), sum(high for _, high in spans)
        texts = []
        for piece, (short, long) in zip(pieces, spans, strict=True):
            least, most = least - short, most - long
            low, high = max(short, length - most), min(long, length - least)
            own = min(low, long) + self.pick(max(high - low, 0) + 1)
            texts.append(self.spell(piece, own, known))
            length -= len(texts[-1])
        return "".join(texts)


class Even(Chooser):
    """Takes its picks from another chooser, and has none of that one's habits."""

    def __init__(self, other: Chooser) -> None:
        self._other = other

    @property
    def may_be_sampled(self) -> bool:
        return True

    def pick(self, options: int) -> int:
        return self._other.pick(options)

    def picks(self, options: int, count: int) -> list[int]:
        return self._other.picks(options, count)


def nth_simplest(rank: int, low: int, high: int) -> int:
    """Count through a range outwards from zero: 0, 1, -1, 2, -2 and so on."""
    if low >= 0 or high <= 0:
        return low + rank if low >= 0 else high - rank
    both = min(-low, high)
    if rank <= 2 * both:
        return (rank + 1) // 2 if rank % 2 else -(rank // 2)
    return rank - both if high > both else both - rank
