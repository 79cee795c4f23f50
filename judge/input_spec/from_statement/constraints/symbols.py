"""Which variables the symbols of a formula stand for."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product
from math import prod

from judge.input_spec.from_statement.constraints.tokens import Token
from judge.input_spec.from_statement.layout import Layout
from judge.input_spec.from_statement.sentences import Sentence
from judge.input_spec.language.description import Description
from judge.input_spec.language.format_tree import Line, Literal, nodes_of

_INDEX = re.compile(r"[a-z](?:,?[a-z]){0,2}")
_MOST_READINGS = 64
_WORD, _LENGTH = r"(?P<word>[A-Za-z])", r"(?P<length>[A-Za-z])"
_LENGTHS = (
    rf"\|{_WORD}\| ?= ?{_LENGTH}(?:\$|$)",
    rf"(?:\$|^){_LENGTH} ?= ?\|{_WORD}\|",
    rf"string \$?{_WORD}\$? of length \$?{_LENGTH}(?:\$|[ ,.])",
    rf"\b{_LENGTH}\$? (?:be|is|denotes?) the length of (?:the string )?\$?{_WORD}\b",
)
_BARE_LENGTH = re.compile(
    rf"\b(?:string|pattern|word|sequence) (?:of length \$?{_LENGTH}(?:\$|[ ,.])"
    r"|[a-z ]{0,20}?\$(?P<count>[A-Za-z])\$ characters)"
)


def with_lengths(layout: Layout, sentences: Sequence[Sentence]) -> Layout:
    """Learn the `N` of "a string S of length N", if the input does not give it."""
    names = dict(layout.names)
    for sentence in sentences:
        for found in (own for form in _LENGTHS for own in re.finditer(form, sentence.wording)):
            if found["word"] in layout.names:
                names.setdefault(found["length"], f"len({names[found['word']]})")
        own = layout.introduced.get(sentence, ())
        for found in _BARE_LENGTH.finditer(sentence.wording) if own else ():
            symbol = found["length"] or found["count"]
            if len(own) == 1 and symbol not in names:
                names[symbol] = f"len({own[0]})"
    return replace(layout, names=names)


class Symbols:
    def __init__(self, layout: Layout, untyped: Description, sentence: Sentence | None) -> None:
        self._untyped, self._first_index = untyped, layout.first_index
        meanings: dict[str, dict[str, None]] = {}
        for names in (layout.names, *layout.local_names.values()):
            for symbol, name in names.items():
                meanings.setdefault(symbol, {})[name] = None
        if sentence and (sentence in layout.introduced or sentence in layout.local_names):
            own = layout.introduced.get(sentence, ())
            local = layout.local_names.get(sentence, {})
            for symbol, name in layout.names_in(sentence).items():
                if name in own or symbol in local:
                    meanings[symbol] = {name: None}
        # The symbols that stand for the length of a word, or of a list.
        self.lengths = {
            symbol: name[4:-1] for symbol, name in layout.names.items() if name.startswith("len(")
        }
        self._meanings: Mapping[str, tuple[str, ...]] = {
            symbol: known
            for symbol, names in meanings.items()
            if (known := tuple(name for name in names if name in untyped.variables))
        }

    def is_list(self, name: str) -> bool:
        """Whether a variable has several values within one test."""
        slot, tests = self._untyped.slots[name], self._untyped.tests
        return bool(slot.array) or slot.scope not in ((), (tests and tests.key,))

    def twins(self, name: str) -> list[str]:
        """List the other variables that have the symbol of this one."""
        bases = {key.removesuffix("_i") for key, names in self._meanings.items() if name in names}
        groups = (names for key, names in self._meanings.items() if key.removesuffix("_i") in bases)
        return [other for names in groups for other in names if other != name]

    def is_grid(self, name: str) -> bool:
        slot, tests = self._untyped.slots[name], self._untyped.tests
        return len(set(slot.scope) - {tests and tests.key}) + bool(slot.array) > 1

    def length_of(self, name: str) -> str:
        """Give the form for a word's length. `len` of an array would be its number of words."""
        return "|{}|" if self._untyped.slots[name].array else "len({})"

    def first_index(self, name: str) -> int:
        return self._first_index.get(name, 1)

    def is_any_index(self, subscript: str) -> bool:
        """Whether a subscript stands for every position, as `i` does and `n` does not."""
        if not _INDEX.fullmatch(subscript) or re.search(r"([a-z]).*\1", subscript):
            return False
        meanings = self._meanings.get(subscript, ())
        return subscript in "ijk" or not meanings or any(map(self.is_list, meanings))

    def variables(self, symbol: str, subscript: str = "") -> tuple[tuple[str, ...], str]:
        """Give what a symbol may stand for, and the subscript unless that is part of its name."""
        symbol = symbol.lstrip("\\")
        bare = re.sub(r"[{}\\]", "", subscript)
        for spelling in (symbol, "ell" if symbol == "l" else symbol.swapcase()):
            for whole in (f"{spelling}_{bare}", spelling + bare) if bare else ():
                if whole in self._meanings and (whole[len(spelling)] == "_" or bare.isdigit()):
                    names = self._meanings[whole]
                    is_item = self.is_any_index(bare) and self.is_list(names[0])
                    return names, bare if is_item else ""
            if spelling in self._meanings:
                return self._meanings[spelling], subscript
            family = [
                name
                for whole, names in self._meanings.items()
                if whole.startswith(f"{spelling}_")
                for name in names
            ]
            if family and (not subscript or self.is_any_index(subscript)):
                return tuple(dict.fromkeys(family)), subscript
            if not subscript:
                break  # `n` and `N` may well differ, but `v_i` for `V_i` is a slip.
        return (), subscript

    def split(self, token: Token) -> list[Token] | None:
        """Read letters as known symbols: `n`, the product `nm`, or `ai` that lost its subscript."""
        text, token = token.text, token._replace(kind="symbol")
        if self.variables(text, token.subscript)[0] or text in self.lengths:
            return [token]
        if len(text) > 6 or token.subscript.isdigit():
            return None
        for at in range(len(text) - 1, 0, -1):
            head, tail = text[:at], text[at:]
            names, _ = self.variables(head, tail)
            if not names or token.subscript or not self.variables(head)[0]:
                continue
            is_item = all(map(self.is_list, names)) and (tail in self._meanings or len(tail) == 1)
            if is_item or re.fullmatch("[ijk]{1,3}", tail) or not self.variables(head, tail)[1]:
                is_product = token.in_formula and tail in self._meanings and tail not in "ijk"
                if not is_product and (is_item or tail not in self._meanings):
                    return [token._replace(text=head, subscript=tail)]
        if not all(self.variables(letter)[0] for letter in text):
            return None
        factors = [token._replace(text=letter, subscript="", is_apart=False) for letter in text]
        factors[0] = factors[0]._replace(is_apart=token.is_apart)
        return [*factors[:-1], factors[-1]._replace(subscript=token.subscript)]

    @cached_property
    def _kinds(self) -> Mapping[str, tuple[str, int]]:
        """Give the line and the kind of each variable that is on one of several kinds of line."""
        return {
            word.name: (line.key, kind)
            for line in nodes_of(self._untyped.format_tree)
            if isinstance(line, Line) and len(line.kinds) > 1
            for kind, words in enumerate(line.kinds)
            for word in words
            if not isinstance(word, Literal)
        }

    def readings(self, meanings: Sequence[tuple[str, ...]]) -> list[tuple[str, ...]]:
        """Choose a variable for each of some symbols, in every way that belongs together."""
        several = [names for names in meanings if len(names) > 1]
        if prod(map(len, several)) > _MOST_READINGS**2:
            return []
        found = []
        for names in product(*meanings):
            kinds = {self._kinds[name] for name in names if name in self._kinds}
            if len(kinds) == len({line for line, _ in kinds}):
                found.append(names)
        if len(several) > 1 and len(found) > max(map(len, several)):
            lines = [{self._untyped.slots[n].clause for n in names} for names in found]
            fewest = min(map(len, lines))
            found = [names for names, own in zip(found, lines, strict=True) if len(own) == fewest]
        if len(several) > 1 and len(found) > len(several[0]) and len({*map(len, several)}) == 1:
            # As in `x_i < y_i`, about `x_1 y_1 x_2 y_2`.
            places = range(len(several[0]))
            return [tuple(names[at % len(names)] for names in meanings) for at in places]
        return found[:_MOST_READINGS]
