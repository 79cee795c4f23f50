"""Translating the arithmetic of a statement into that of a description."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from judge.input_spec.from_statement.constraints.symbols import Symbols
from judge.input_spec.from_statement.constraints.tokens import DOTS, Token, formula_tokens

OPENING = {"(": ")", "{": "}", "[": "]", "\u2983": "\u2984", "\u230a": "\u230b"}
FUNCTIONS = ("min", "max", "abs", "len", "sum", "gcd")
# In a term's text, a symbol is written as all of the variables that it may stand for.
SYMBOL = re.compile("\u27e6([^\u27e7]*)\u27e7")
_LETTER = re.compile("\u27ea([^\u27eb]*)\u27eb")  # A letter that is no variable, such as `i`.
_POSITION = re.compile(r"\[[^\[\]]*\]")
_DEEPEST = 20
_HIGHEST_POWER = "1000"


class Unreadable(Exception):
    """A formula says something that a description cannot."""


class Use(NamedTuple):
    """A symbol in a term."""

    names: tuple[str, ...]
    subscript: str
    is_any_item: bool


class Term(NamedTuple):
    text: str
    uses: tuple[Use, ...] = ()
    parts: tuple[Term, ...] = ()  # Of a tuple or a set.
    is_set: bool = False
    is_closed: bool = False  # It has square brackets, as an interval with its ends does.

    @property
    def is_symbol(self) -> bool:
        return bool(SYMBOL.fullmatch(self.text))

    @property
    def letters(self) -> list[str]:
        return _LETTER.findall(self.text)

    @property
    def is_constant(self) -> bool:
        return not self.uses and not self.letters and self.text != DOTS

    def for_any_item(self) -> Term:
        """Make `a_1` or `a_n` into `a_i`."""
        uses = tuple(Use(use.names, "i", True) if use.subscript else use for use in self.uses)
        parts = tuple(part.for_any_item() for part in self.parts)
        return Term(_POSITION.sub("", self.text), uses, parts, self.is_set)

    def with_position(self, letter: str, position: str) -> Term:
        return self._replace(text=self.text.replace(f"\u27ea{letter}\u27eb", position))


def symbol_term(names: Sequence[str], subscript: str = "", is_any_item: bool = False) -> Term:
    return Term(f"\u27e6{' '.join(names)}\u27e7", (Use(tuple(names), subscript, is_any_item),))


def joined(form: str, *terms: Term) -> Term:
    uses = tuple(use for term in terms for use in term.uses)
    return Term(form.format(*(term.text for term in terms)), uses)


def without_dots(terms: Sequence[Term]) -> list[Term]:
    """Make `a_1, a_2, ..., a_n` into `a_i`. A run of numbers keeps its dots."""
    if all(term.text != DOTS for term in terms) or not any(term.uses for term in terms[:1]):
        return list(terms)
    items = (term.for_any_item() for term in terms if term.text != DOTS)
    return list({item.text: item for item in items}.values())


def grouped(term: Term) -> Term:
    text = _LETTER.sub("x", SYMBOL.sub("x", term.text))
    depths = list(accumulate((letter == "(") - (letter == ")") for letter in text))
    is_atom = re.fullmatch(r"[\w.]+", text) or (text[0] == "(" and all(depths[:-1]))
    return term if is_atom else joined("({})", term)


class TermParser:
    def __init__(self, tokens: Sequence[Token], symbols: Symbols, depth: int = 0) -> None:
        self._tokens, self._symbols, self._depth = list(reversed(tokens)), symbols, depth
        self._is_in_bars = False

    @property
    def next(self) -> str:
        return self._tokens[-1].text if self._tokens else ""

    def take(self, *wanted: str) -> str:
        return self._tokens.pop().text if self._tokens and self.next in wanted else ""

    def expect(self, wanted: str) -> None:
        if not self.take(wanted):
            raise Unreadable

    def terms(self) -> list[Term]:
        found = [self._sum()]
        while (
            self.take(",") or self.next == DOTS or (found[-1].text == DOTS and self._starts_term())
        ):
            found.append(self._sum())
        return without_dots(found)

    def _sum(self) -> Term:
        terms, signs = [self._product()], []
        while sign := self.take("+", "-"):
            terms.append(self._product())
            signs.append(sign)
        if len(terms) == 1:
            return terms[0]
        if any(term.text == DOTS for term in terms):
            items = without_dots(terms)
            if len(items) != 1 or "-" in signs:
                raise Unreadable
            return _total(items[0])
        return joined("{}" + "".join(f"{sign}{{}}" for sign in signs), *terms)

    def _product(self) -> Term:
        left = self._signed()
        while left.text != DOTS:
            sign = self.take("*", "/", "%", "mod").replace("mod", "%")
            if not sign and not self._starts_factor():
                break
            right = self._signed()
            if left.parts or right.parts or right.text == DOTS:
                raise Unreadable
            left = joined(f"{{}}{sign or '*'}{{}}", left, right)
        return left

    def _starts_term(self) -> bool:
        return self._starts_factor() or bool(self._tokens and self._tokens[-1].kind == "number")

    def _starts_factor(self) -> bool:
        if self.next == "|":
            return not self._is_in_bars
        return self.next in ("(", "{", "\u230a") or bool(
            self._tokens and self._tokens[-1].kind == "symbol"
        )

    def _signed(self) -> Term:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise Unreadable
        if sign := self.take("-", "+"):
            term = joined(sign.strip("+") + "{}", self._signed())
        else:
            term = self._atom()
            if self.take("^"):
                exponent = grouped(self._signed())
                if re.fullmatch("[1-9][0-9]{3,}", exponent.text):  # A narrower range is valid too.
                    exponent = Term(_HIGHEST_POWER)
                term = joined("{}^{}", term, exponent)
        self._depth -= 1
        return term

    def _atom(self) -> Term:
        if not self._tokens:
            raise Unreadable
        token = self._tokens.pop()
        text = token.text.lstrip("\\")
        if token.kind == "literal":
            if '"' in text:
                raise Unreadable
            return Term(f'"{token.text}"')
        if token.kind == "number" or text == DOTS:
            return Term(text)
        if text in OPENING:
            return self._bracket(text)
        if text == "|":
            self._is_in_bars = True
            inner = self._sum()
            self.expect("|")
            self._is_in_bars = False
            return joined("|{}|", inner)
        if text == "\u2211":
            if self.take("^"):
                self._atom()
            return _total(self._product())
        if token.kind != "symbol":
            raise Unreadable
        if token.text == "\\frac":
            return joined("({}/{})", grouped(self._atom()), grouped(self._atom()))
        if token.text == "\\binom":
            top, bottom = grouped(self._atom()), self._atom()
            if bottom.text != "2":
                raise Unreadable
            return joined("({}*({}-1)/2)", top, top)
        if text in FUNCTIONS and self.next in OPENING:
            inner = self._atom()
            arguments = inner.parts or (inner,)
            return joined(f"{text}({', '.join('{}' for _ in arguments)})", *arguments)
        return self._symbol(token)

    def _bracket(self, opening: str) -> Term:
        was_in_bars, self._is_in_bars = self._is_in_bars, False
        terms = self.terms()
        self._is_in_bars = was_in_bars
        self.expect(OPENING[opening])
        if len(terms) > 1 or opening == "\u2983":
            whole = joined(f"({', '.join('{}' for _ in terms)})", *terms)
            return whole._replace(
                parts=tuple(terms), is_set=opening in "{\u2983", is_closed=opening == "["
            )
        if opening == "\u230a":
            return joined("({}-{}%1)", terms[0], grouped(terms[0]))
        return grouped(terms[0])

    def _symbol(self, token: Token) -> Term:
        symbols = self._symbols
        names, subscript = symbols.variables(token.text, token.subscript)
        if not names and token.text in symbols.lengths:
            return joined("len({})", symbol_term([symbols.lengths[token.text]]))
        if not names:
            if len(token.text) > 1 or subscript:
                raise Unreadable
            return Term(f"\u27ea{token.text}\u27eb")
        if not subscript and self.next == "(" and symbols.is_list(names[0]):
            subscript = self._arguments()
        if not subscript or symbols.is_any_index(subscript):
            return symbol_term(names, subscript, bool(subscript))
        term = symbol_term(names, subscript)
        indexes = subscript.split(",")
        if len(subscript) == 2 and subscript[0] == subscript[1] and symbols.is_grid(names[0]):
            indexes = list(subscript)
        positions = [self._position(names[0], index) for index in indexes]
        if symbols.is_grid(names[0]) > (len(indexes) == 2):
            positions = ["?"]
        return term._replace(text=term.text + "".join(f"[{own}]" for own in positions))

    def _arguments(self) -> str:
        """Take the indexes of `f(i)` or `A(i, j)`."""
        texts = "".join(token.text for token in reversed(self._tokens[-5:]))
        if not (found := re.match(r"\(([a-z](?:,[a-z])?)\)", texts)):
            return ""
        del self._tokens[-len(found[0]) :]
        return found[1]

    def _position(self, name: str, index: str) -> str:
        """Count a position from 1. It is `?` if a description cannot name that item."""
        shift = 1 - self._symbols.first_index(name)
        if re.fullmatch("[0-9]{1,8}", index):
            return str(int(index) + shift)
        if re.fullmatch("i(?:[-+][1-9])?", index):
            return index
        parser = TermParser(formula_tokens(index), self._symbols, self._depth)
        try:
            term, *others = parser.terms()
        except Unreadable:
            return "?"
        if parser.next or others or term.letters or any(use.subscript for use in term.uses):
            return "?"
        is_last = shift == 1 and term.text.endswith("-1")
        return term.text.removesuffix("-1") if is_last else shifted(term.text, shift)


def shifted(text: str, shift: int) -> str:
    return f"{text}{shift:+}" if shift else text


def _total(item: Term) -> Term:
    """Sum a term along its list. The result is one number, whatever the subscripts were."""
    if not item.uses or item.letters:
        raise Unreadable
    uses = tuple(Use(use.names, "", False) for use in item.uses)
    return Term(f"sum({item.text})", uses)
