"""A layout that is partly read, with the cost of what it leaves unexplained."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import count as numbers_from
from typing import NamedTuple

from judge.errors import JudgeError
from judge.input_spec.from_statement.layout import rescaled
from judge.input_spec.from_statement.prose.mentions import (
    Count,
    Mention,
    Symbol,
)
from judge.input_spec.from_statement.prose.outline import (
    Length,
    Line,
    Loop,
    Outline,
    input_format,
)
from judge.input_spec.from_statement.sentences import Sentence
from judge.input_spec.language.expression_parser import ExpressionParser
from judge.input_spec.language.expressions import Name, substituted
from judge.input_spec.language.format_tree import Slot
from judge.input_spec.language.notation import RESERVED, Clause

BEAM = 16
DOUBTFUL = 2.0  # A step that costs this much goes against the statement, so the layout is doubted.
UNTOLD = 3.0  # The cost of something that only the samples show.


class Introduced(NamedTuple):
    variable: str
    symbol: str  # It is empty if the statement has none.
    mention: Mention
    factor: int = 1

    @property
    def is_string(self) -> bool:
        """Whether the words say so. A sample that has the variable tells it better."""
        if not self.symbol:
            return bool(self.mention.length) or self.mention.noun == "row"
        named = rf"\b(?:string|word) \${re.escape(self.symbol)}(?:_[^$]+)?\$"
        return re.search(named, self.mention.sentence.wording) is not None


@dataclass(frozen=True)
class Draft:
    outline: Outline
    cost: float = 0
    variables: tuple[Introduced, ...] = ()
    doubts: tuple[Sentence, ...] = ()
    # For the innermost loop, the statement counts lines, so its body should be one line.
    is_one_line: bool = False
    # The counts and symbols of the current mention that have been used.
    used: frozenset[Count | Symbol] = field(default_factory=frozenset)

    @property
    def names(self) -> dict[str, str]:
        return {own.symbol: own.variable for own in self.variables if own.symbol}

    @property
    def factors(self) -> dict[str, int]:
        return {own.symbol: own.factor for own in self.variables if own.factor > 1}

    def paying(self, cost: float, mention: Mention) -> Draft:
        doubts = (*self.doubts, mention.sentence) if cost >= DOUBTFUL else self.doubts
        return replace(self, cost=self.cost + cost, doubts=doubts)

    def using(self, *parts: Count | Symbol | None) -> Draft:
        return replace(self, used=self.used.union(filter(None, parts)))

    def length(self, formula: str) -> Length | None:
        """Read a count, if it needs only values that come before it."""
        visible = self.outline.visible
        names = {symbol: name for symbol, name in self.names.items() if name in visible}
        formula = rescaled(formula, self.factors).strip()
        return length_of(formula, tuple(names.items()), self.outline.depth > 0)

    def naming(self, symbols: Sequence[Symbol | None], mention: Mention) -> tuple[Draft, list[str]]:
        """Make a variable for each symbol. None stands for a value that has no symbol."""
        variables, written = list(self.variables), {symbol.name for symbol in mention.symbols}
        noun = mention.noun if symbols.count(None) == 1 else ""
        for symbol in symbols:
            taken = {*RESERVED, *(own.variable for own in variables)}
            stem = re.sub(r"\W", "", symbol.name) if symbol else noun or "value"
            factor = symbol.factor if symbol else 1
            if symbol and stem == "i":  # A description keeps that name for a position.
                stem = "I" if symbol.is_declared else mention.noun or "value"
            stem += f"_times_{factor}" * (factor > 1)
            options = (f"{stem}{number if number > 1 else ''}" for number in numbers_from(1))
            name = next(n for n in options if n not in taken and (n == stem or n not in written))
            variables.append(Introduced(name, symbol.name if symbol else "", mention, factor))
        names = [own.variable for own in variables[len(self.variables) :]]
        return replace(self, variables=tuple(variables)).using(*symbols), names

    def repeating(self, nodes: Sequence[Line | Loop], mention: Mention) -> Draft | None:
        """Add some lines again, with new variables for the same symbols."""
        old = [own for own in self.variables if own.variable in set(_defined(nodes))]
        symbols = [Symbol(own.symbol, 0, False, True) if own.symbol else None for own in old]
        draft, new = self.naming(symbols, mention)
        names = {own.variable: own.variable for own in self.variables}
        names |= {own.variable: name for own, name in zip(old, new, strict=True)}
        outline: Outline | None = self.outline
        for node in nodes:
            outline = outline and outline.then(_renamed(node, names))
        return replace(draft, outline=outline) if outline else None


def _defined(nodes: Sequence[Line | Loop]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, Loop):
            yield from _defined(node.body)
        else:
            yield from (name for row in node.kinds for name in row.names)


def _renamed(node: Line | Loop, names: Mapping[str, str]) -> Line | Loop:
    def length(old: Length) -> Length:
        expression = old.expression
        for name in old.expression.names & names.keys():
            expression = substituted(expression, Name(name), Name(names[name]))
        return Length(re.sub(r"\w+", lambda own: names.get(own[0], own[0]), old.text), expression)

    if isinstance(node, Loop):
        until = length(node.until) if isinstance(node.until, Length) else node.until
        return node._replace(until=until, body=tuple(_renamed(own, names) for own in node.body))
    return Line(
        tuple(
            row._replace(
                fields=tuple(names[name] for name in row.fields),
                array=names.get(row.array, ""),
                length=row.length and length(row.length),
            )
            for row in node.kinds
        )
    )


def cheapest(drafts: list[Draft]) -> list[Draft]:
    """Keep the best draft of each shape, whatever its names."""
    best: dict[object, Draft] = {}
    for draft in sorted(drafts, key=lambda draft: draft.cost):
        places = {own.variable: f"#{at}" for at, own in enumerate(draft.variables)}
        words = re.findall(r"\w+|\W", _shape(draft.outline))
        best.setdefault(tuple(places.get(word, word) for word in words), draft)
    return list(best.values())[:BEAM]


def _shape(outline: Outline) -> str:
    return f"{_shape(outline.outer) if outline.outer else ''}({input_format([outline.loop])}"


def count_of(variable: str) -> Length:
    return Length(variable, Name(variable))


@lru_cache(maxsize=4096)
def length_of(formula: str, names: tuple[tuple[str, str], ...], is_in_loop: bool) -> Length | None:
    variables = dict(names)

    def variable(found: re.Match[str]) -> str:
        written = re.sub(r"[\\{}]", "", found[0])
        base = written.partition("_")[0]
        if known := variables.get(written) or variables.get(base):
            return known
        if written == "i" and is_in_loop:
            return written
        return "*".join(variables.get(letter, "?") for letter in written)

    text = re.sub(r"\\?[^\W\d_]+(?:_(?:\{[^{}]*\}|\w))?", variable, formula)
    text = re.sub(r"(?<=\w) +(?=\w)|(?<![\w])([0-9]+)(?=[^\W\d])", r"\1*", text)
    text = text.replace(" ", "").replace("{", "(").replace("}", ")")
    text = re.sub(r"^\(([^()]*)\)$", r"\1", text)
    clause = Clause(text)
    slots = {name: Slot((), at, clause) for at, name in enumerate(variables.values())}
    try:
        parser = ExpressionParser(text, clause, slots)
        expression = parser.expression()
        parser.finish()
    except JudgeError:
        return None
    return Length(text, expression)
