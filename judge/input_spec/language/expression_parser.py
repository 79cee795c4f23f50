"""Parsing the arithmetic of a description."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from decimal import Decimal
from functools import reduce

from judge.errors import JudgeError, suggest
from judge.input_spec.language.expressions import (
    POSITION,
    Aggregate,
    Binary,
    Column,
    Constant,
    Expression,
    Item,
    Name,
    Unary,
    whole,
)
from judge.input_spec.language.format_tree import Slot
from judge.input_spec.language.notation import NAME, QUOTED, Clause

_NUMBER = r"[0-9]+(?:_[0-9]{3})*(?:\.[0-9]+)?(?:[eE][-+]?[0-9]{1,3}(?![0-9]))?"
_TOKEN = re.compile(rf"{_NUMBER}|{NAME}|{QUOTED}|[<>=!]=|\S")
_CLOSING = {"(": ")", "{": "}", "[": "]"}
_FUNCTIONS = ("sum", "min", "max", "len", "abs", "count")
_INDEXES = frozenset("ijk,")
_MOST_TOKENS = 200  # It bounds the depth of the recursion.


class ExpressionParser:
    def __init__(
        self,
        text: str,
        clause: Clause,
        slots: Mapping[str, Slot],
        texts: Collection[str] = (),
    ) -> None:
        """`texts` names the variables that are not numbers."""
        self._clause, self._slots, self._texts = clause, slots, texts
        self._tokens = [piece for token in _TOKEN.findall(text) for piece in self._split(token)]
        self._subscripts: dict[str, list[str]] = {}
        if len(self._tokens) > _MOST_TOKENS or len(text) > 10 * _MOST_TOKENS:
            raise clause.error("this is too long", "Split it into several lines.")

    def _split(self, token: str) -> list[str]:
        """Split `a_i` into a name, the sign and a subscript."""
        name, sign, subscript = token.rpartition("_")
        if token in self._slots or name not in self._slots:
            return ["=" if token == "==" else token]
        return [name, sign, subscript] if subscript else [name, sign]

    @property
    def next(self) -> str:
        return self._tokens[0] if self._tokens else ""

    def take(self, *wanted: str) -> str:
        """Take the next token if it is one of these, and give it."""
        return self._tokens.pop(0) if self.next and self.next in wanted else ""

    def expect(self, wanted: str) -> None:
        if not self.take(wanted):
            raise self.unexpected(f"`{wanted}`")

    def finish(self) -> None:
        if self.next:
            raise self.unexpected("the end")

    def unexpected(self, wanted: str, hint: str = "") -> JudgeError:
        hint = "Write it without this TeX command." if self.next == "\\" else hint
        found = f"found `{self.next}`" if self.next else "the line ends"
        return self._clause.error(f"expected {wanted}, but {found}", hint)

    def is_text(self, expression: Expression) -> bool:
        if isinstance(expression, Item):
            return self.is_text(expression.column.item)
        if isinstance(expression, Constant):
            return isinstance(expression.constant, str)
        return isinstance(expression, Name) and expression.name in self._texts

    def expressions(self) -> list[Expression]:
        found = [self.expression()]
        while self.take(","):
            found.append(self.expression())
        return found

    def expression(self) -> Expression:
        left = self._product()
        while sign := self.take("+", "-"):
            left = self._arithmetic(sign, left, self._product())
        return left

    def _product(self) -> Expression:
        left = self._signed()
        while True:
            sign = self.take("*", "/", "%", "mod").replace("mod", "%")
            is_implied = self.next == "(" or (
                isinstance(left, Constant) and self.next in self._slots
            )
            if not sign and not is_implied:
                return left
            left = self._arithmetic(sign or "*", left, self._signed())

    def _signed(self) -> Expression:
        if sign := self.take("-", "+"):
            return self._arithmetic(sign, Constant(0), self._signed())
        base = self._atom()
        return self._arithmetic("^", base, self._signed()) if self.take("^") else base

    def _number(self, expression: Expression) -> Expression:
        if self.is_text(expression):
            raise self._clause.error("a word is used as a number", "For its length, use len(s).")
        return expression

    def _arithmetic(self, function: str, left: Expression, right: Expression) -> Expression:
        result = Binary(function, self._number(left), self._number(right))
        try:
            value = result.value({}) if not result.names else None
        except ArithmeticError:
            raise self._clause.error("a number is too large, or is divided by zero") from None
        if value is not None and abs(value) >= 10**4000:
            raise self._clause.error("a number is too large")
        if function != "-" and isinstance(value, Decimal) and value == int(value):
            value = int(value)  # As in 2.5*10^5.
        return result if value is None else Constant(value)

    def _atom(self) -> Expression:
        token = self.next
        if opening := self.take("(", "{"):
            inner = self.expression()
            self.expect(_CLOSING[opening])
            return inner
        if self.take("|"):
            inner = self.expression()
            self.expect("|")
            return Unary("len" if self.is_text(inner) else "abs", inner)
        if not re.fullmatch(f"{_NUMBER}|{NAME}|{QUOTED}", token):
            raise self.unexpected("a number or a name")
        self.take(token)
        if token[0] == '"':
            return Constant(token[1:-1])
        if token[0] in "0123456789":
            number = Decimal(token)
            is_whole = number == int(number) and ("." not in token or "e" in token.lower())
            return Constant(int(number) if is_whole else number)
        if token in _FUNCTIONS and self.take("("):
            arguments = self.expressions()
            self.expect(")")
            return self._call(token, arguments)
        return self._variable(token)

    def _variable(self, name: str) -> Expression:
        if name not in self._slots:
            if name == "i":
                return Name(POSITION)
            known = [name for name in self._slots if re.fullmatch(NAME, name)]
            hint = suggest(name.swapcase() if name.swapcase() in known else name, known)
            raise self._clause.error(f"`{name}` is not a variable that is known here", hint)
        indexes: list[str] = []
        while self.next in ("_", "["):
            self.take("_")
            closing = _CLOSING.get(self.take("{", "["), "")
            length = self._tokens.index(closing) if closing in self._tokens else 1
            subscript = self._tokens[:length]
            if not subscript or not all(set(index) <= _INDEXES for index in subscript):
                return self._item(name, closing)
            del self._tokens[: length + bool(closing)]
            indexes += subscript
        if indexes and self._subscripts.setdefault(name, indexes) != indexes:
            raise self._two_items(name)
        return Name(name)

    def _item(self, name: str, closing: str) -> Expression:
        position = self._number(self.expression() if closing else self._atom())
        if closing:
            self.expect(closing)
        if POSITION in position.names:
            raise self._two_items(name)
        if position == Constant(0):
            raise self._clause.error("positions count from 1", f"Write {name}[1].")
        return Item(self.column(Name(name)), position)

    def _two_items(self, name: str) -> JudgeError:
        hint = f"Write distinct({name}) or sorted({name})."
        return self._clause.error(f"it compares two items of `{name}`", hint)

    def _call(self, function: str, arguments: list[Expression]) -> Expression:
        first, are_texts = arguments[0], list(map(self.is_text, arguments))
        if function == "len" and len(arguments) == 1 and isinstance(first, Name):
            slot = self._slots.get(first.name)
            if slot and slot.array:
                return slot.array.length or Name(f"len({first.name})")
        if function == "len" and are_texts == [True]:
            return Unary(function, first)
        if function == "count" and are_texts == [True, True]:
            return Binary(function, first, arguments[1])
        if function in ("min", "max") and len(arguments) > 1:
            return reduce(lambda a, b: self._arithmetic(function, a, b), arguments)
        if function == "abs" and are_texts == [False]:
            return Unary(function, first)
        if function in ("sum", "min", "max") and are_texts == [False]:
            return Aggregate(function, self.column(first))
        hint = 'These work: sum(a), min(a), max(n, 5), abs(x), len(s), count(s, "#").'
        raise self._clause.error(f"`{function}` cannot take these arguments", hint)

    def column(self, item: Expression) -> Column:
        """Take an expression along the innermost list that it is in."""
        slots = {name: self._slots[name] for name in sorted(item.names - {POSITION})}
        scope = innermost(slots, self._clause)
        if arrays := [name for name, slot in slots.items() if slot.array]:
            return Column(item, tuple(map(whole, arrays)), frozenset(arrays))
        if not scope:
            hint = "It must be an array, or be on repeated lines."
            raise self._clause.error("a list is needed, but this is a single value", hint)
        own = frozenset(name for name, slot in slots.items() if slot.scope == scope)
        return Column(item, scope[-1:], own)


def innermost(slots: Mapping[str, Slot], clause: Clause) -> tuple[str, ...]:
    """Find the scope in which all of these names have a value at once."""
    scope = max((slot.scope for slot in slots.values()), key=len, default=())
    arrays = [slot for slot in slots.values() if slot.array]
    shapes = {(slot.scope, slot.array and (slot.array.length or slot.array)) for slot in arrays}
    is_apart = any(slot.scope != scope[: len(slot.scope)] for slot in slots.values())
    if is_apart or len(shapes) > 1 or any(slot.scope != scope for slot in arrays):
        hint = "To compare whole lists, use min and max, as in max(a) < min(b)."
        raise clause.error("its variables are in different lists", hint)
    return scope
