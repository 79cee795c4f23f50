"""A description of an input, after it has been parsed."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from judge.input_spec.language.expressions import Column, Expression
from judge.input_spec.language.format_tree import (
    Array,
    FormatTree,
    Line,
    Repeat,
    Scope,
    Slot,
    nodes_of,
)
from judge.input_spec.language.notation import Clause
from judge.input_spec.language.patterns import Pattern

LIST_PROPERTIES = ("distinct", "sorted", "permutation", "covering")
GRAPH_PROPERTIES = (
    "tree",
    "forest",
    "connected",
    "simple",
    "distinct_edges",
    "acyclic",
    "reachable",
)


class Bound(NamedTuple):
    limit: Expression
    is_strict: bool
    clause: Clause


@dataclass(eq=False)
class Variable:
    name: str
    slot: Slot
    pattern: Pattern | None = None  # A word has one, and a number has none.
    rule: Clause | None = None  # The constraint that gave its pattern, values or decimals.
    choices: tuple[int, ...] = ()  # The only values that it may have.
    decimals: int | None = None  # The most digits after its point. An integer has None.
    fewest_decimals: int = 0
    has_any_decimals: bool = False  # Then `decimals` is only how many are generated.
    # For a word, these bound its length.
    lower: list[Bound] = field(default_factory=list)
    upper: list[Bound] = field(default_factory=list)
    filters: list[Condition] = field(default_factory=list)  # What the bounds do not cover.

    @cached_property
    def needs(self) -> frozenset[str]:
        """The other names that its bounds and filters use."""
        parts = [bound.limit for bound in (*self.lower, *self.upper)]
        parts += [condition.test for condition in self.filters]
        return frozenset(name for part in parts for name in part.names) - {self.name}

    @property
    def takes_spaces(self) -> bool:
        return bool(self.pattern and " " in self.pattern.alphabet and not self.slot.array)


class Condition(NamedTuple):
    test: Expression
    clause: Clause
    scope: Scope
    arrays: tuple[str, ...] = ()  # It must hold at each item of these.


class Property(NamedTuple):
    """A rule about a whole list, such as `distinct(a)` or `tree(u, v)`."""

    kind: str
    names: tuple[str, ...]
    columns: tuple[Column, ...]
    clause: Clause
    scope: Scope  # That holds the list.

    @property
    def list_key(self) -> str:
        return self.columns[0].lists[0]


@dataclass(frozen=True, eq=False)
class Description:
    input_format: str
    constraints: str
    format_tree: FormatTree
    slots: Mapping[str, Slot]
    variables: Mapping[str, Variable]
    conditions: tuple[Condition, ...]
    properties: tuple[Property, ...]

    @cached_property
    def counts(self) -> frozenset[str]:
        """The names that say how long a list or a word is."""
        found = [v.pattern.names for v in self.variables.values() if v.pattern]
        for node in nodes_of(self.format_tree):
            words = [word for kind in node.kinds for word in kind] if isinstance(node, Line) else []
            found += [
                word.length.names for word in words if isinstance(word, Array) and word.length
            ]
            found += [node.count.names] if isinstance(node, Repeat) else []
        counters = (name for name, slot in self.slots.items() if slot.is_counter)
        return frozenset(counters).union(*found)

    @cached_property
    def tests(self) -> Repeat | None:
        """The repeat that holds the input's independent tests."""
        repeats = (node for node in self.format_tree if isinstance(node, Repeat))
        return next((repeat for repeat in repeats if repeat.are_tests), None)
