"""Turning a formula such as `1 \\le u_i < v_i \\le N` into constraints."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, pairwise, product
from math import prod
from typing import NamedTuple

from judge.input_spec.from_statement.constraints.symbols import Symbols
from judge.input_spec.from_statement.constraints.terms import (
    SYMBOL,
    Term,
    TermParser,
    Unreadable,
    joined,
    shifted,
    without_dots,
)
from judge.input_spec.from_statement.constraints.tokens import DOTS, RELATIONS, Token

_MOST_TOKENS = 150
_SAME_LENGTH = re.compile(r"(?:\||len\()(\w+)[|)] = (?:\||len\()\1[|)]")


class Chain(NamedTuple):
    """Lists of terms with a relation between each two, as in `1 <= u, v <= n`."""

    sides: tuple[tuple[Term, ...], ...]
    signs: tuple[str, ...]

    @property
    def terms(self) -> list[Term]:
        return [term for side in self.sides for term in side]

    @property
    def is_about_indexes(self) -> bool:
        """Whether it only says which items are meant, as `1 <= i <= n` does."""
        letters = {letter for term in self.terms for letter in term.letters}
        has_items = any(use.subscript for term in self.terms for use in term.uses)
        is_inside = any(term.letters for side in self.sides[:2] for term in side)
        return is_inside and not has_items and all(map(str.islower, letters))


def chain_of(tokens: Sequence[Token], symbols: Symbols) -> Chain:
    if len(tokens) > _MOST_TOKENS:
        raise Unreadable
    parser = TermParser(tokens, symbols)
    sides, signs = [tuple(parser.terms())], []
    while sign := parser.take(*RELATIONS):
        signs.append(sign)
        sides.append(tuple(parser.terms()))
    if parser.next:
        raise Unreadable
    return Chain(tuple(sides), tuple(signs))


def constraints_of(chain: Chain, symbols: Symbols) -> list[str]:
    """Give the lines of `constraints` that say what a chain says. It may raise Unreadable."""
    lines = [line for rule in _rules(chain, symbols) for line in written(rule, symbols)]
    if not lines:
        raise Unreadable
    # `|s| = n` says nothing if `n` is only a name for that length.
    return [line for line in dict.fromkeys(lines) if not _SAME_LENGTH.fullmatch(line)]


def readable_parts(chain: Chain, symbols: Symbols) -> list[str]:
    """Give the single comparisons that are understood in a chain which is not."""
    lines: list[str] = []
    for sign, sides in zip(chain.signs, pairwise(chain.sides), strict=True):
        for left, right in islice(product(*sides), _MOST_TOKENS):
            with suppress(Unreadable):
                if sign != "=" and (left.uses or right.uses):
                    lines += constraints_of(Chain(((left,), (right,)), (sign,)), symbols)
    return lines


def written(rule: Term, symbols: Symbols) -> list[str]:
    """Write a rule with the names of variables, once for each meaning of its symbols."""
    if rule.letters or "[?]" in rule.text or DOTS in rule.text:
        raise Unreadable
    keys = list(dict.fromkeys(SYMBOL.findall(rule.text)))
    pieces, lines = SYMBOL.split(rule.text), []
    for names in symbols.readings([tuple(key.split()) for key in keys]):
        chosen = dict(zip(keys, names, strict=True))
        lines.append("".join(chosen[text] if at % 2 else text for at, text in enumerate(pieces)))
    if not lines:
        raise Unreadable
    return lines


def _rules(chain: Chain, symbols: Symbols) -> Iterator[Term]:
    if "in" in chain.signs:
        yield from _membership(chain)
    elif any(term.text == DOTS for term in chain.terms):
        yield from _along_list(chain, symbols)
    elif any(term.parts for term in chain.terms):
        yield from _between_tuples(chain)
    else:
        yield from _comparisons(chain, symbols)


def _membership(chain: Chain) -> Iterator[Term]:
    if chain.signs != ("in",) or len(chain.sides[1]) != 1:
        raise Unreadable
    (collection,) = chain.sides[1]
    for term in chain.sides[0]:
        if collection.is_set:
            yield one_of(term, collection.parts)
        elif len(collection.parts) == 2:
            form = "{} <= {} <= {}" if collection.is_closed else "{} < {} < {}"
            yield joined(form, collection.parts[0], term, collection.parts[1])
        else:
            raise Unreadable


def one_of(term: Term, values: Sequence[Term]) -> Term:
    """Say that a term has one of some values, which may be a run such as `1, 2, ..., n`."""
    texts = [value.text.strip('"') for value in values]
    if DOTS in texts:
        if len(texts) < 3 or texts.index(DOTS) != len(texts) - 2:
            raise Unreadable
        start = texts[:-2]
        if not all(re.fullmatch("-?[0-9]{1,9}", text) for text in start):
            raise Unreadable
        if any(int(after) - int(before) != 1 for before, after in pairwise(start)):
            raise Unreadable
        last = values[-1]._replace(text=texts[-1])
        return joined("{} <= {} <= {}", Term(start[0]), term, last)
    if term.is_symbol and all(re.fullmatch(r'-?[0-9]+|"[^"]+"', value.text) for value in values):
        listed = (text if re.fullmatch(r"-?\w+", text) else f'"{text}"' for text in texts)
        return Term(f"{term.text} in {{{', '.join(listed)}}}", term.uses)
    options = [joined("{} = {}", term, value) for value in values]
    return joined(" or ".join("{}" for _ in options), *options)


def _along_list(chain: Chain, symbols: Symbols) -> Iterator[Term]:
    """Read `0 <= x_1 < x_2 < ... < x_n <= 9`."""
    if any(len(side) > 1 for side in chain.sides):
        raise Unreadable
    terms = chain.terms
    dots = next(at for at, term in enumerate(terms) if term.text == DOTS)
    if not 0 < dots < len(terms) - 1:
        raise Unreadable
    item = terms[dots - 1].for_any_item()
    run = [at for at, term in enumerate(terms) if term.for_any_item().text == item.text]
    signs = set(chain.signs[run[0] : run[-1]])
    inside = without_dots(terms[run[0] : run[-1] + 1])
    if not item.is_symbol or len(signs) != 1 or len(inside) != 1 or run[-1] < dots:
        raise Unreadable
    rest = Chain(
        (*chain.sides[: run[0]], (item,), *chain.sides[run[-1] + 1 :]),
        chain.signs[: run[0]] + chain.signs[run[-1] :],
    )
    if rest.signs:
        yield from _comparisons(rest, symbols)
    yield from in_order(item, signs.pop())


def in_order(item: Term, sign: str) -> Iterator[Term]:
    """Compare each item of a list with the next."""
    if sign not in ("<", "<="):
        yield joined(f"{{}}[i] {sign} {{}}[i+1]", item, item)
        return
    yield joined("sorted({})", item)
    if sign == "<":
        yield joined("distinct({})", item)


def _between_tuples(chain: Chain) -> Iterator[Term]:
    if chain.signs != ("!=",) or len(chain.terms) != 2:
        raise Unreadable
    left, right = chain.terms
    if len(left.parts) != len(right.parts):
        raise Unreadable
    if _are_two_items(left, right) and all(part.is_symbol for part in left.parts):
        kind = "distinct_edges" if left.is_set else "distinct"
        yield Term(kind + left.text, left.uses)
    elif left.is_set or len({use.subscript for use in left.uses + right.uses if use[2]}) > 1:
        raise Unreadable
    else:
        pairs = [joined("{} != {}", *pair) for pair in zip(left.parts, right.parts, strict=True)]
        yield joined(" or ".join("{}" for _ in pairs), *pairs)


def _are_two_items(left: Term, right: Term) -> bool:
    """Whether these are like `a_i` and `a_j`."""
    is_any = all(use.is_any_item for use in left.uses + right.uses)
    return is_any and left.text == right.text and left.uses != right.uses


def _comparisons(chain: Chain, symbols: Symbols) -> Iterator[Term]:
    if len(chain.terms) == 2:
        left, right = chain.terms
        if left.is_symbol and chain.signs == ("!=",) and _are_two_items(left, right):
            yield joined("distinct({})", left)
            return
        if left.is_symbol and chain.signs == ("=",) and _are_two_items(left, right):
            if left.uses[0].subscript != right.uses[0].subscript[::-1]:
                raise Unreadable
            yield joined("symmetric({})", left)
            return
    if all(len(side) == 1 for side in chain.sides):
        for at, (left, right) in enumerate(pairwise(chain.terms)):
            if _are_neighbours(left, right):
                item = left.for_any_item()
                sides = (*chain.sides[:at], (item,), *chain.sides[at + 2 :])
                if signs := chain.signs[:at] + chain.signs[at + 1 :]:
                    yield from _comparisons(Chain(sides, signs), symbols)
                yield from in_order(item, chain.signs[at])
                return
    chain = _without_repeated_numbers(chain)
    if "!=" in chain.signs and len(chain.signs) > 1:  # As in `1 <= a != b <= n`.
        at = chain.signs.index("!=")
        both = chain.sides[at] + chain.sides[at + 1]
        sides = (*chain.sides[:at], both, *chain.sides[at + 2 :])
        yield from _comparisons(Chain(sides, chain.signs[:at] + chain.signs[at + 1 :]), symbols)
        yield from _comparisons(Chain(chain.sides[at : at + 2], ("!=",)), symbols)
        return
    has_meanings = any(len(use.names) > 1 for term in chain.terms for use in term.uses)
    has_letters = any(term.letters for term in chain.terms)
    # A comma after a number has no clear meaning in a description.
    is_mixed = any(len(side) > 1 and any(t.is_constant for t in side) for side in chain.sides)
    are_apart = has_meanings or has_letters or is_mixed or _has_two_items(chain.terms)
    for terms in product(*chain.sides):
        for left, right in pairwise(terms):
            _check_pair(left, right)
        if are_apart:
            sides = tuple((term,) for term in terms)
            yield _with_positions(_line(Chain(sides, chain.signs)), symbols)
    if not are_apart:
        yield _line(chain)


def _has_two_items(terms: Sequence[Term]) -> bool:
    uses = {use for term in terms for use in term.uses if use.is_any_item}
    return len(uses) > len({use.names for use in uses})


def _are_neighbours(left: Term, right: Term) -> bool:
    """Whether these are like `a_i` and `a_{i+1}`, which a browser copies as `ai+1`."""
    if not len(left.uses) == len(right.uses) == 1 or left.uses[0].names != right.uses[0].names:
        return False
    symbol = left.for_any_item().text.removesuffix("-1")
    first, second = (
        term.uses[0].subscript + term.for_any_item().text.removeprefix(symbol)
        for term in (left, right)
    )
    is_next = second == f"{first}+1" or first == f"{second}-1"
    return is_next and bool(SYMBOL.fullmatch(symbol)) and min(first, second) in tuple("ijk")


def _without_repeated_numbers(chain: Chain) -> Chain:
    """Read `n <= 2^{20} = 1048576` as `n <= 2^20`."""
    for at, sign in enumerate(chain.signs):
        if sign == "=" and all(term.is_constant for term in chain.sides[at] + chain.sides[at + 1]):
            sides = chain.sides[: at + 1] + chain.sides[at + 2 :]
            chain = Chain(sides, chain.signs[:at] + chain.signs[at + 1 :])
            break
    if not chain.signs or prod(map(len, chain.sides)) > _MOST_TOKENS:
        raise Unreadable
    return chain


def _check_pair(left: Term, right: Term) -> None:
    """Refuse `a_i < b_j`, since a description compares only the items at one position."""
    indexes = {use.subscript.replace(",", "") for use in left.uses + right.uses if use.is_any_item}
    longest = max(indexes, key=len, default="")
    if not all(map(longest.startswith, indexes)) or (left.is_symbol and left.text == right.text):
        raise Unreadable


def _line(chain: Chain) -> Term:
    sides = [", ".join("{}" for _ in side) for side in chain.sides]
    form = sides[0] + "".join(
        f" {s} {side}" for s, side in zip(chain.signs, sides[1:], strict=True)
    )
    line = joined(form, *chain.terms)
    if not re.search(r"\[i[-+]", line.text):
        return line
    # Beside a neighbour, an item needs its position too.
    items = {" ".join(use.names) for use in line.uses if use.is_any_item}
    placed = re.sub(
        rf"{SYMBOL.pattern}(?!\[)", lambda own: own[0] + "[i]" * (own[1] in items), line.text
    )
    return line._replace(text=placed)


def _with_positions(rule: Term, symbols: Symbols) -> Term:
    """Write the `i` of `p_i < i` as a position, which a description counts from 1."""
    for use in rule.uses:
        if use.is_any_item and use.subscript[-1] in rule.letters:
            position = shifted("i", symbols.first_index(use.names[0]) - 1)
            is_alone = re.search(r"(?:^|[<>=] )\u27ea.\u27eb(?:$|[-+ ])", rule.text)
            is_plain = position == "i" or (is_alone and len(rule.letters) == 1)
            rule = rule.with_position(use.subscript[-1], position if is_plain else f"({position})")
    return rule
