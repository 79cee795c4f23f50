"""Giving each word of a format block a variable, and finding the variables that a count names."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from itertools import count

from judge.input_spec.from_statement.blocks.loops import Loop
from judge.input_spec.from_statement.blocks.words import BadBlock, Word
from judge.input_spec.from_statement.layout import Unread
from judge.input_spec.from_statement.sentences import Sentence

_MOST_VARIABLES = 100


@dataclass(frozen=True)
class Scope:
    """A place in the format."""

    variables: dict[str, str] = field(default_factory=dict)  # The single values there, by key.
    depth: int = 0
    first: int | None = None  # The first index of the loop around it.
    shared: dict[str, str] | None = None  # Kinds of lines share a variable if they write it alike.

    def inner(self, loop: Loop | None = None) -> Scope:
        return Scope(dict(self.variables), self.depth + 1, loop.first if loop else None)

    def within_line(self, loop: Loop, is_word: bool) -> Scope:
        first = self.first if is_word and self.depth else loop.first
        return replace(self, variables={}, first=first)

    def kind(self, shared: dict[str, str]) -> Scope:
        return replace(self, variables=dict(self.variables), shared=shared)

    def find(self, key: str) -> str:
        """Give the variable with this key, or else with this key in the other case."""
        return self.variables.get(key) or self.variables.get(key.swapcase(), "")


class Variables:
    def __init__(self) -> None:
        self.names: dict[str, str] = {}
        self.introduced: dict[Sentence, dict[str, None]] = {}
        self.first_index: dict[str, int] = {}
        self.unread: list[Unread] = []
        self.counts: set[str] = set()
        self.local_names: dict[Sentence, dict[str, str]] = {}
        self._lists: set[str] = set()
        self._taken: set[str] = set()

    def add(self, word: Word, scope: Scope, sentence: Sentence, shape: str) -> str:
        """`shape` is empty for a single value."""
        fixed = [
            index
            for at, index in enumerate(word.indexes)
            if at not in word.running and not (scope.depth and index in ("i", "j", "k", "q"))
        ]
        symbol = "_".join([word.base, *fixed])
        shared = {} if scope.shared is None else scope.shared
        if not (name := shared.get(symbol + shape, "")):
            spelled = word.base + "".join(fixed) if word.is_flat else symbol
            name = shared[symbol + shape] = self.add_unnamed(spelled, sentence)
            self._name(symbol, name, bool(word.running), sentence)
            self.names.setdefault(spelled.strip("|"), name)
        self.introduced.setdefault(sentence, {})[name] = None
        if scope.first not in (None, 1) and word.running:
            self.first_index[name] = scope.first or 0
        scope.variables[word.key] = name
        if word.indexes and not fixed:
            scope.variables.setdefault(word.base, name)  # As in `k_1 a_1 ... a_k`.
        return name

    def _name(self, symbol: str, name: str, is_list: bool, sentence: Sentence) -> None:
        self._lists.update([name] if is_list else ())
        if (other := self.names.setdefault(symbol, name)) == name:
            return
        if is_list != (other in self._lists):  # As `n` and `n_i` may be in one block.
            self.names[symbol], listed = (other, name) if is_list else (name, other)
            symbol, name = f"{symbol}_i", listed
            if self.names.setdefault(symbol, name) == name:
                return
        if self.local_names.setdefault(sentence, {}).setdefault(symbol, name) != name:
            self.unread.append(Unread(sentence.text, f"`{symbol}` has too many meanings"))

    def add_unnamed(self, wish: str, sentence: Sentence) -> str:
        """Add a variable that no symbol stands for."""
        if len(self._taken) >= _MOST_VARIABLES:
            raise BadBlock(f"a format may have {_MOST_VARIABLES} variables")
        stem = re.sub(r"\W+", "_", wish.replace("'", "")).strip("_")
        stem = stem if re.match(r"[^\W\d]", stem) else f"x{stem}"
        prime = "'" * ("'" in wish)
        names = (f"{stem}{number if number > 1 else ''}{prime}" for number in count(1))
        name = next(name for name in names if name not in self._taken)
        self._taken.add(name)
        self.introduced.setdefault(sentence, {})[name] = None
        return name

    def free_counts(self, scope: Scope) -> list[str]:
        """List the single values that do not count anything yet."""
        return [name for name in dict.fromkeys(scope.variables.values()) if name not in self.counts]
