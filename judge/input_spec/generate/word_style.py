"""Random words that go for bugs: repeats, small alphabets, and words that the problem knows."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from judge.input_spec.generate.chooser import Chooser
from judge.input_spec.language.description import Variable
from judge.input_spec.language.expressions import Values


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
