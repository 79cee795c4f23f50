"""Parsing the arithmetic and the tests of a description."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping
from decimal import Decimal
from functools import partial, reduce
from itertools import accumulate, product
from typing import NamedTuple

from judge.errors import JudgeError, suggest
from judge.input_spec.language.expressions import (
    COMPARISONS,
    POSITION,
    PREDICATES,
    Aggregate,
    Binary,
    Column,
    Constant,
    Element,
    Expression,
    Item,
    Name,
    Neighbour,
    Unary,
    whole,
)
from judge.input_spec.language.format_tree import Slot
from judge.input_spec.language.neighbours import looking_back, neighbour
from judge.input_spec.language.notation import FUNCTIONS, NAME, QUOTED, Clause

_NUMBER = r"[0-9]+(?:_[0-9]{3})*(?:\.[0-9]+)?(?:[eE][-+]?[0-9]{1,3}(?![0-9]))?"
_TOKEN = re.compile(rf"{_NUMBER}|{NAME}|{QUOTED}|[<>=!]=|\S")
_CLOSING = {"(": ")", "{": "}", "[": "]"}
_RUNNING = re.compile(r"([ijk])(?: ([-+]) ([0-9]{1,3}))?")
_MOST_TOKENS = 200  # It bounds the depth of the recursion.
EXAMPLES = (
    'Constraints look like `1 <= n <= 100`, `s matches [a-z]+`, `count(s, "#") = 1` and'
    " `distinct(a)`."
)


class _Running(NamedTuple):
    """An index that stands for every position, such as `i` or `i+1`."""

    letter: str
    offset: int = 0


_Index = _Running | Expression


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
        self._meanings_of_i: set[str] = set()
        self.compared: list[tuple[Expression, Expression]] = []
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
        if isinstance(expression, Element):
            return self.is_text(expression.sequence)
        if isinstance(expression, Constant):
            return isinstance(expression.constant, str)
        return isinstance(expression, Name | Neighbour) and expression.name in self._texts

    def tests(self) -> list[Expression]:
        """Read comparisons with `and` and `or`, as tests that must all hold."""
        options = [self._all_of()]
        while self.take("or"):
            options.append(self._all_of())
        if len(options) > 1:
            options = [[_joined("or", [_joined("and", tests) for tests in options])]]
        if {"line", "item"} <= self._meanings_of_i:
            raise self._clause.error("`i` cannot be both a line's position and an item's")
        return [looking_back(test, self._slots, self._clause) for test in options[0]]

    def _all_of(self) -> list[Expression]:
        inside = self._bracketed(0)
        if self.next in PREDICATES and self._tokens[1:2] == ["("] and self.next not in self._slots:
            tests = self._predicates()
        elif any(token in COMPARISONS for token, depth in inside if depth == 1):
            self.expect("(")
            tests = self.tests()
            self.expect(")")
        elif (",", 1) in inside:
            tests = self._tuples()
        else:
            tests = self._chain()
        return tests + self._all_of() if self.take("and") else tests

    def _bracketed(self, start: int) -> list[tuple[str, int]]:
        """Give the tokens in the round brackets that open at a position, each with its depth."""
        tokens = self._tokens[start:]
        steps = ((token in _CLOSING) - (token in _CLOSING.values()) for token in tokens)
        depths = [*accumulate(steps), 0]
        inside = zip(tokens, depths[: depths.index(0)], strict=False)
        return list(inside) if tokens[:1] == ["("] else []

    def _predicates(self) -> list[Expression]:
        function = self._tokens.pop(0)
        tests: list[Expression] = []
        for operand in self._arguments():
            if function == "symmetric":
                operand = self._rows_of(operand.name if isinstance(operand, Name) else "")
            elif function == "prime":
                self._number(operand)
            elif not self.is_text(operand):
                raise self._clause.error(f"`{function}` takes a word", "Add `s matches [()]+`.")
            tests.append(Binary("=", Unary(function, operand), Constant(True)))
        return tests

    def _tuples(self) -> list[Expression]:
        """Read `(a, b) != (c, d)`."""
        lefts = self._arguments()
        if not (sign := self.take("=", "!=")):
            raise self.unexpected("`=` or `!=`")
        if len(rights := self._arguments()) != len(lefts):
            raise self._clause.error("the two sides have different numbers of values")
        tests = list(map(partial(self._comparison, sign), lefts, rights))
        return tests if sign == "=" else [_joined("or", tests)]

    def _chain(self) -> list[Expression]:
        """Read a chain such as `1 <= u, v <= n`, as one test for each pair."""
        tests: list[Expression] = []
        lefts = self.expressions()
        if self.next not in COMPARISONS:
            raise self.unexpected("a comparison such as `<=`", EXAMPLES)
        while sign := self.take(*COMPARISONS):
            rights = self.expressions()
            tests += [self._comparison(sign, *sides) for sides in product(lefts, rights)]
            if len(rights) > 1 and not all(expression.names for expression in rights):
                hint = "Write one constraint on each line, and numbers without commas."
                raise self._clause.error("a comma here has no clear meaning", hint)
            lefts = rights
        return tests

    def _comparison(self, sign: str, left: Expression, right: Expression) -> Expression:
        if self.is_text(left) != self.is_text(right):
            hint = "Put a word in double quotes. For its length, use len(s)."
            raise self._clause.error("it compares a word with a number", hint)
        if not left.names and not right.names:
            hint = "Write one constraint on each line."
            raise self._clause.error("it compares two fixed values", hint)
        self.compared += [(left, right), (right, left)]
        return Binary(sign, left, right)

    def _arguments(self) -> list[Expression]:
        self.expect("(")
        arguments = self.expressions()
        self.expect(")")
        return arguments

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
        if token == "count" and any(
            inner in (*COMPARISONS, *PREDICATES) for inner, depth in self._bracketed(0) if depth
        ):
            self.expect("(")
            test = _joined("and", self.tests())
            self.expect(")")
            return Aggregate(token, self.column(test))
        if token in FUNCTIONS and self.next == "(":
            return self._call(token, self._arguments())
        return self._variable(token)

    def _variable(self, name: str) -> Expression:
        if name not in self._slots:
            if name == "i":
                if any(letters[1:] and letters[0] == "i" for letters in self._subscripts.values()):
                    self._meanings_of_i |= {"line", "item"}
                return Name(POSITION)
            known = [name for name in self._slots if re.fullmatch(NAME, name)]
            hint = suggest(name.swapcase() if name.swapcase() in known else name, known)
            raise self._clause.error(f"`{name}` is not a variable that is known here", hint)
        slot, indexes = self._slots[name], self._indexes()
        running = [index for index in indexes if isinstance(index, _Running)]
        letters = [index.letter for index in running]
        if letters and self._subscripts.setdefault(name, letters) != letters:
            raise self._two_items(name)
        if letters == ["i", "i"] and not any(index.offset for index in running):
            self._meanings_of_i.add("line")
            return self._inside(name, Name(POSITION))
        if len(running) == len(indexes) and len(set(letters)) == len(letters):
            self._meanings_of_i |= {"item"} if slot.array else set()
            offset = running[-1].offset if running else 0
            is_letter = name in self._texts and not slot.array and len(running) > 1
            is_listed = slot.array or (self._is_on_lines(slot) and not is_letter)
            if any(index.offset for index in running[:-1]) or (offset and not is_listed):
                raise self._clause.error(f"only the items of a list have neighbours, not `{name}`")
            return neighbour(name, offset, slot) if offset else Name(name)
        match indexes:
            case [Expression() as position]:
                if name in self._texts and not slot.array and not self._is_on_lines(slot):
                    return Element(Name(name), position)
                return Item(self.column(Name(name)), position, slot.is_partial and not slot.array)
            case [_Running(offset=0), Expression() as position]:
                is_word_in_array = slot.array and name in self._texts
                return (
                    Element(Name(name), position)
                    if is_word_in_array
                    else self._inside(name, position)
                )
            case [Expression() as row, Expression() as position]:
                return Element(Item(self._rows_of(name), row, slot.is_partial), position)
        hint = f"These work: {name}[r][c], {name}[i][1], {name}[i][i] and {name}[i][j]."
        raise self._clause.error(f"`{name}` cannot have these indexes", hint)

    def _is_on_lines(self, slot: Slot) -> bool:
        """Whether a value is repeated other than by being in each test."""
        repeat = self._slots.get(slot.scope[-1]) if slot.scope else None
        return repeat is not None and not repeat.are_tests

    def _inside(self, name: str, position: Expression) -> Expression:
        """Give a cell in the row of a grid that is in hand."""
        self._rows_of(name)
        if self._slots[name].array:
            return Item(self.column(Name(name)), position)
        return Element(Name(name), position)

    def _rows_of(self, name: str) -> Column:
        slot = self._slots.get(name)
        if (
            slot
            and slot.array
            and slot.scope
            and (self._is_on_lines(slot) or name not in self._texts)
        ):
            return self.column(Name(whole(name)))
        if slot and name in self._texts and (slot.scope or slot.array):
            return self.column(Name(name))
        hint = "A grid is `a[h][w]`, or `h lines: row` with `row matches [.#]{w}`."
        raise self._clause.error(f"`{name}` is not a grid" if name else "it needs a grid", hint)

    def _indexes(self) -> list[_Index]:
        """Read subscripts such as `[i][j]`, `_1` and `_{r,c}`."""
        indexes: list[_Index] = []
        while self.next in ("_", "["):
            is_subscript = bool(self.take("_"))
            closing = _CLOSING.get(self.take("{", "["), "")
            while True:
                ends = (at for at, token in enumerate(self._tokens) if token in (",", closing))
                length = next(ends, 0) if closing else 1
                written = " ".join(self._tokens[:length])
                # In `a[k]`, k may be a variable. In `a_k` and `a[i][j]`, it is not meant.
                is_variable = written[:1] in ("j", "k") and written[:1] in self._slots
                is_variable &= not is_subscript and _Running("i") not in indexes
                if re.fullmatch("[ijk]{2,}", written) and written not in self._slots:
                    indexes += map(_Running, written)
                    del self._tokens[:length]
                elif (found := _RUNNING.fullmatch(written)) and not is_variable:
                    indexes.append(_Running(found[1], int(found[2] + found[3]) if found[2] else 0))
                    del self._tokens[:length]
                else:
                    indexes.append(self._position(self.expression if closing else self._atom))
                if not (closing and self.take(",")):
                    break
            if closing:
                self.expect(closing)
        return indexes

    def _position(self, read: Callable[[], Expression]) -> Expression:
        position = self._number(read())
        if POSITION in position.names:
            raise self._clause.error("an index with `i` must be like `i`, `i+1` or `i-1`")
        if position == Constant(0):
            raise self._clause.error("positions count from 1", "The first item is a[1].")
        return position

    def _two_items(self, name: str) -> JudgeError:
        hint = f"Write distinct({name}), sorted({name}) or symmetric({name}), or use {name}[i+1]."
        return self._clause.error(f"it compares two items of `{name}`", hint)

    def _lines_of_kind(self, first_word: str) -> Expression:
        """Count the lines that start with a fixed text."""
        keys = [key for key, slot in self._slots.items() if first_word in slot.first_words]
        if len(keys) != 1 or not first_word:
            lines = "several lines have" if keys else "no line has"
            cause = f"{lines} a kind that starts with `{first_word}`"
            raise self._clause.error(cause, "Kinds of line look like `q lines: 1 x | 2 l r`.")
        words = enumerate(self._slots[keys[0]].first_words)
        kinds = [Constant(kind) for kind, word in words if word == first_word]
        test = _joined("or", [Binary("=", Name(keys[0]), kind) for kind in kinds])
        return Aggregate("count", self.column(test))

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
        if function == "count" and len(arguments) == 1 and isinstance(first, Constant):
            return self._lines_of_kind(str(first.constant))
        if function in ("min", "max", "gcd") and len(arguments) > 1:
            return reduce(lambda a, b: self._arithmetic(function, a, b), arguments)
        if function == "abs" and are_texts == [False]:
            return Unary(function, first)
        if function in ("sum", "min", "max") and are_texts == [False]:
            return Aggregate(function, self.column(first))
        hint = 'These work: sum(a), min(a), max(n, 5), abs(x), len(s), count(s, "#"), count(a > 0).'
        raise self._clause.error(f"`{function}` cannot take these arguments", hint)

    def column(self, item: Expression) -> Column:
        """Take an expression along the innermost list that it is in."""
        item = looking_back(item, self._slots, self._clause)
        slots = {name: self._slots[name] for name in sorted(item.names - {POSITION})}
        scope = innermost(slots, self._clause)
        if arrays := [name for name, slot in slots.items() if slot.array]:
            return Column(item, tuple(map(whole, arrays)), frozenset(arrays))
        if not scope:
            hint = "It must be an array, or be on repeated lines."
            raise self._clause.error("a list is needed, but this is a single value", hint)
        own = frozenset(name for name, slot in slots.items() if slot.scope == scope)
        return Column(item, scope[-1:], own)


def _joined(function: str, tests: list[Expression]) -> Expression:
    return reduce(partial(Binary, function), tests)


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
