"""Making the input of a shape at some size, and saying in words what it is like."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import partial
from random import Random
from typing import Any, NamedTuple

from judge.input_spec.generate import quick_random
from judge.input_spec.generate.chooser import Chooser
from judge.input_spec.generate.generator import InputGenerator
from judge.input_spec.generate.shapes import graphs, lists, words
from judge.input_spec.generate.shapes.extent import Extent
from judge.input_spec.generate.shapes.traits import DISTINCT, GRAPHS, Aspect, Shape, Trait, Traits
from judge.input_spec.language.description import GRAPH_PROPERTIES, Description, Variable
from judge.input_spec.language.expressions import POSITION, Neighbour, Values, parts_of
from judge.input_spec.language.format_tree import (
    MANY,
    Line,
    Repeat,
    Slot,
    holders,
    nodes_of,
    write,
)
from judge.input_spec.language.patterns import Either, Piece, lengths

PLAIN_WORDS = "random values"
_SHORT_WORD = 8  # A small size does not make words shorter than this.
_KEYWORD = 16  # Its longest length.
_MODEL_WORDS = 300
_MOST_NUMBERS, _MOST_PHRASES = 4, 4
_SPANNING = {"tree", "connected", "reachable"}


class Shaped(NamedTuple):
    text: bytes
    size: int  # That it really has.
    name: str  # Such as "n = 1,000, k = 3; a: all equal".


class ShapeMaker:
    def __init__(self, generator: InputGenerator, is_for_growth: bool = False) -> None:
        """With `is_for_growth`, names hold at any size, and with no list, a number is the size."""
        self.generator, description = generator, generator.description
        self.traits = Traits(description, generator.sizes)
        self.extent = Extent(description, generator.sizes)
        self.scales_numbers = is_for_growth and generator.sizes.are_numbers
        self._shows_numbers = not is_for_growth

    def make(self, shape: Shape, size: int) -> Shaped | None:
        """It is None if the constraints do not allow this shape."""
        chooser, description = _ShapeChooser(self, shape, size), self.generator.description
        if (values := self.generator.attempt(chooser)) is None:
            return None
        text, singles = write(description.format_tree, values), _singles(description, values)
        phrases: defaultdict[str, list[str]] = defaultdict(list)
        for trait, label in chooser.used.items():
            if trait.aspect is Aspect.TESTS:
                phrases[""].append(label)
            elif not (self._shows_numbers and trait.subject in singles):
                phrases[self.traits.titles.get(trait.subject, trait.subject)].append(label)
        said = [f"{name}: {', '.join(own)}".removeprefix(": ") for name, own in phrases.items()]
        said = said[:_MOST_PHRASES] + ["..."] * (len(said) > _MOST_PHRASES)
        if not said and (not self._shows_numbers or not self.generator.sizes.are_numbers):
            said = [PLAIN_WORDS]
        shown = ", ".join(f"{name} = {value:,}" for name, value in singles.items())
        whole_name = "; ".join(filter(None, [shown * self._shows_numbers, *said]))
        return Shaped(text, min(self.extent.size_with(chooser.counts), len(text)), whole_name)


def _singles(description: Description, values: Values) -> Values:
    """Give the first few numbers that occur only once, and the lengths of such words."""
    found: Values = {}
    for name, variable in description.variables.items():
        rows = [] if len(found) == _MOST_NUMBERS else holders(values, variable.slot.scope)
        if len(rows) != 1 or name not in rows[0]:
            continue
        if not variable.pattern:
            found[name] = rows[0][name]
        elif not variable.pattern.names and len(rows[0][name]) > _KEYWORD:
            found[f"len({name})"] = len(rows[0][name])
    return found


class _ShapeChooser(Chooser):
    retries = 12

    def __init__(self, maker: ShapeMaker, shape: Shape, size: int) -> None:
        self._maker, self._size, self._seed = maker, size, shape.seed
        self._description, self._sizes = maker.generator.description, maker.generator.sizes
        self._counted = maker.traits.counts
        self._labels = dict(shape.options)
        self._random = Random(shape.seed)
        self._randoms: dict[str, Random] = {}
        self._repeats = {
            node.key: node
            for node in nodes_of(self._description.format_tree)
            if isinstance(node, Repeat)
        }
        self._asked: tuple[str, int, int] | None = None
        self._spelled = ""  # The variable whose word is being made.
        self._models: defaultdict[tuple[str, int, int], list[str]] = defaultdict(list)
        self._keywords: dict[tuple[str, int, int], list[str]] = {}
        self._first_words: dict[str, str] = {}
        self.used: dict[Trait, str] = {}  # The options that had a say.
        self.counts: dict[str, int] = {}

    def _option(self, aspect: Aspect, subject: str) -> Any:
        if not self._labels or (label := self._labels.get(trait := Trait(aspect, subject))) is None:
            return None
        self.used[trait] = label
        return self._maker.traits.options[trait][label]

    def _random_for(self, subject: str) -> Random:
        """Each subject has its own, so that a change of one trait leaves the others as they are."""
        if subject not in self._randoms:
            self._randoms[subject] = Random(f"{self._seed} {subject}")
        return self._randoms[subject]

    def pick(self, options: int) -> int:
        return self._random.randrange(options)

    def works_in_bulk(self, count: int) -> bool:
        return count >= MANY

    def picks(self, options: int, count: int) -> list[int]:
        return quick_random.integers(self._random, 0, options - 1, count)

    def positions(self, length: int, count: int) -> list[int]:
        return self._random.sample(range(length), count)

    def kind(self, line: Line, known: Values) -> int:
        return self._kind(line.key, len(line.kinds), self._description.slots[line.key], known)

    def choice(self, variable: Variable, options: Sequence[int], known: Values) -> int:
        wanted = self._kind(variable.name, len(variable.choices), variable.slot, known)
        value = variable.choices[wanted]
        self.counts[variable.name] = value = value if value in options else options[-1]
        return value

    def _kind(self, subject: str, kinds: int, slot: Slot, known: Values) -> int:
        kind: int | None = None
        if mixture := self._option(Aspect.KINDS, subject):
            count = slot.array.length if slot.array else None
            count = count or (self._repeats[slot.scope[-1]].count if slot.scope else None)
            total = count.value(known) if count and count.names <= known.keys() else 1
            kind = mixture(self._random, known.get(POSITION, 0) / max(total, 1))
        return self.pick(kinds) if kind is None else kind

    def number(self, variable: Variable, low: int, high: int, known: Values) -> int:
        name, random = variable.name, self._random_for(variable.name)
        is_refused = name in known and self._asked == (name, low, high)
        self._asked = name, low, high
        if name in self._counted:
            count = self._tests(name, high) if name in self._sizes.tests else None
            count = max(self._count(name, high, known) if count is None else count, low)
            self.counts[name] = count = random.randint(low, count) if is_refused else count
            return count
        if self._maker.scales_numbers:
            high = min(high, max(self._size, low))
        is_single = Trait(Aspect.VALUE, name) in self._maker.traits.options
        spread = self._option(Aspect.VALUE if is_single else Aspect.SPREAD, name)
        if is_refused or not (spread or is_single):
            return lists.uniform(random, low, high)
        if not spread and self._maker.scales_numbers:
            return high
        return min(max((spread or lists.upper_half)(random, low, high), low), high)

    def _tests(self, name: str, high: int) -> int:
        if many := self._option(Aspect.TESTS, name):
            return int(many(min(high, self._size)))
        if self._maker.scales_numbers:
            return 1
        return min(max(self._size // self._maker.extent.of_one_test, 1), high)

    def _count(self, name: str, high: int, known: Values, least_room: int = 1) -> int:
        share = self._option(Aspect.COUNT, name)
        room = self._maker.extent.room(name, self._size, known, share is lists.GREEDY_COUNT)
        most = min(max(room, least_room), high)
        return int(share(self._random_for(name), most)) if share else most

    def mend(self, variable: Variable, wanted: int, low: int, high: int, known: Values) -> int:
        name, labels = variable.name, self._labels
        is_arranged = any(Trait(own, name) in labels for own in (Aspect.ORDER, Aspect.REPETITION))
        if is_arranged or name in self._counted:
            return super().mend(variable, wanted, low, high, known)
        return self.number(variable, low, high, known)

    def column(self, variable: Variable, low: int, high: int, count: int) -> list[int] | None:
        name, random = variable.name, self._random_for(variable.name)
        if Trait(Aspect.SPREAD, name) not in self._maker.traits.options or _is_positional(variable):
            return None
        draw = partial(lists.uniform, random, low, high)
        if spread := self._option(Aspect.SPREAD, name):
            draw = partial(_within, spread, random, low, high)
        if repetition := self._option(Aspect.REPETITION, name):
            items = repetition(random, draw, range(low, high + 1), count)
            if spread and repetition in lists.COUNTING:
                del self.used[Trait(Aspect.SPREAD, name)]
        else:
            items = self.numbers(variable, low, high, count, {})
        if count > 1 and variable.needs <= self._counted and min(items) == max(items):
            self.used[Trait(Aspect.REPETITION, name)] = lists.ALL_EQUAL
            return list(items)
        order = self._option(Aspect.ORDER, name)
        return list(order(random, items) if order else items)

    def columns(
        self, kinds: Collection[str], low: int, high: int, count: int
    ) -> list[list[int]] | None:
        if any(kind in GRAPH_PROPERTIES for kind in kinds):
            return self._graph(kinds, low, high, count)
        random, allowed = self._random_for(DISTINCT), range(low, high + 1)
        if count > high - low + 1:
            return None
        if count <= high - low and count and (packing := self._option(Aspect.PACKING, DISTINCT)):
            allowed = packing(allowed, count)
        chosen = dict.fromkeys(random.sample(allowed, count) if high - low < 10**18 else ())
        while len(chosen) < count:
            chosen[random.randrange(allowed.start, allowed.stop)] = None
        order = self._option(Aspect.ORDER, DISTINCT)
        return [order(random, list(chosen)) if order else list(chosen)]

    def _graph(
        self, kinds: Collection[str], low: int, high: int, count: int
    ) -> list[list[int]] | None:
        random, size = self._random_for(GRAPHS), high - low + 1
        is_spanning = not _SPANNING.isdisjoint(kinds)
        if size < 1 or count > size * (size - 1) // 2 or (is_spanning and count < size - 1):
            return self._maker.generator.style(random, self._size).columns(kinds, low, high, count)
        size = size if is_spanning else min(size, 2 * count + 2)
        skeleton = self._option(Aspect.SKELETON, GRAPHS)
        skeleton = skeleton or (graphs.random_tree if is_spanning or "forest" in kinds else None)
        filling = None if skeleton and count < size else self._option(Aspect.FILLING, GRAPHS)
        edges = graphs.simple_graph(random, size, count, filter(None, (skeleton, filling)))
        edges = (self._option(Aspect.NUMBERING, GRAPHS) or graphs.shuffled)(random, edges, size)
        return [[low + edge[end] for edge in edges] for end in (0, 1)]

    def word(self, variable: Variable, shortest: int, longest: int, known: Values) -> str:
        """Spelling is slow, so a long list of few keywords is drawn from its first ones."""
        key = variable.name, shortest, longest
        if key in self._keywords:
            return self._random.choice(self._keywords[key])
        word = self._new_word(variable, shortest, longest, known)
        if longest <= _KEYWORD and len(models := self._models[key]) < _MODEL_WORDS:
            models.append(word)
            if len(models) == _MODEL_WORDS and len(set(models)) < _MODEL_WORDS // 10:
                self._keywords[key] = models
        return word

    def _new_word(self, variable: Variable, shortest: int, longest: int, known: Values) -> str:
        assert variable.pattern
        self._spelled = name = variable.name
        length = shortest
        if shortest < longest:
            length = max(self._count(name, longest, known, _SHORT_WORD), shortest, 1)
        self.counts[name] = length
        word = self.spell(variable.pattern.piece, length, known)
        first = self._first_words.setdefault(name, word)
        if len(first) == len(word) and (own := self._option(Aspect.LIKENESS, name)) is not None:
            shared = max(len(word) - own, 0)
            ending = words.random_letters(
                self._random, variable.pattern.alphabet, len(word) - shared
            )
            alike = first[:shared] + ending
            return alike if variable.pattern.matcher(known)(alike) else word
        return word

    def spell(self, piece: Piece, length: int, known: Values) -> str:
        is_choice = isinstance(piece, Either) and len(piece.options) > 1
        if isinstance(piece, Either) and is_choice and lengths(piece, known)[1] <= _KEYWORD:
            at = self.pick(len(piece.options))  # By its length, it would always be the longest.
            if self._labels.get(Trait(Aspect.SPELLING, self._spelled)) == words.ONE_LETTER:
                self.used[Trait(Aspect.SPELLING, self._spelled)] = "always the same"
                at = self._option(Aspect.LETTER, self._spelled) or 0
            piece = Either((piece.options[at % len(piece.options)],))
        return super().spell(piece, length, known)

    def letters(self, alphabet: str, length: int) -> str:
        random = self._random_for(self._spelled)
        if not (spelling := self._option(Aspect.SPELLING, self._spelled)):
            return words.random_letters(random, alphabet, length)
        at = (self._option(Aspect.LETTER, self._spelled) or 0) % len(alphabet)
        return str(spelling(random, alphabet[at:] + alphabet[:at], length))


def _within(spread: lists.Spread, random: Random, low: int, high: int) -> int:
    value = spread(random, low, high)
    return low if value < low else high if value > high else value


def _is_positional(variable: Variable) -> bool:
    """Whether its range grows along the list, as a parent's does."""
    limits = [bound.limit for bound in (*variable.lower, *variable.upper)]
    has_neighbour = any(isinstance(part, Neighbour) for own in limits for part in parts_of(own))
    return not has_neighbour and any(POSITION in own.names for own in limits)
