"""The arithmetic of indexes, such as the `N-1` of `A_{N-1}`.

An index is flat text, with no braces or underscores, as it is in a copied page. So `K_1` is `K1`,
and only the block's own words, its *keys*, tell that from `K` and `1`.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass

Term = tuple[str, ...]  # The tokens of a product. That of the constant is empty.
_TOKEN = re.compile(r"[0-9]+|\|[^|]+\||.")
_SIGNS = "+-*/^"


@dataclass(frozen=True)
class Sum:
    terms: tuple[tuple[Term, int], ...] = ()

    @staticmethod
    def of(factor: int, *term: str) -> Sum:
        return Sum(((term, factor),) if factor else ())

    def plus(self, other: Sum, times: int = 1) -> Sum:
        total = Counter(dict(self.terms))
        for term, factor in other.terms:
            total[term] += times * factor
        return Sum(tuple((term, factor) for term, factor in total.items() if factor))

    def minus(self, other: Sum) -> Sum:
        return self.plus(other, -1)

    @property
    def constant(self) -> int | None:
        return None if any(term for term, _ in self.terms) else sum(n for _, n in self.terms)

    def tokens(self) -> list[str]:
        found: list[str] = []
        for term, factor in sorted(self.terms, key=lambda pair: (pair[1] < 0, not pair[0])):
            found.append("-" if factor < 0 else "+")
            if abs(factor) != 1 or not term:
                found += [str(abs(factor)), "*"] if term else [str(abs(factor))]
            found += term
        return found[found[0] == "+" :] if found else ["0"]


ONE = Sum.of(1)


def is_symbol(token: str) -> bool:
    return token[0].isalpha() or (token[0] == "|" and len(token) > 1)


def tokens_of(index: str, keys: Collection[str]) -> Iterator[str]:
    at = 0
    while at < len(index):
        rests = (index[at:end] for end in range(len(index), at, -1))
        token = next((rest for rest in rests if rest in keys), "")
        token = token or _TOKEN.findall(index[at:])[0]
        yield token
        at += len(token)


def sum_of(index: str, keys: Collection[str]) -> Sum:
    total, sign, depth = Sum(), 1, 0
    term: list[str] = []
    for token in [*tokens_of(index, keys), ""]:
        if not token or (token in "+-" and not depth):
            if term and term[0].isdecimal() and term[1:2] in ([], ["*"]):
                total = total.plus(Sum.of(int(term[0]), *term[2:]), sign)
            elif term:
                total = total.plus(Sum.of(1, *term), sign)
            sign, term = -1 if token == "-" else 1, []
            continue
        depth += (token == "(") - (token == ")")
        term += ["*", token] if term and _are_apart(term[-1], token) else [token]
    return total


def split(index: str, count: int, keys: Collection[str]) -> tuple[str, ...] | None:
    """Split indexes that have no comma between them, as in `a_{1W}` and `a_{11}`."""
    parts: list[str] = []
    depth = 0
    for whole in tokens_of(index, keys):
        for token in whole if whole.isdecimal() else [whole]:
            if parts and (depth or not _are_apart(parts[-1], token)):
                parts[-1] += token
            else:
                parts.append(token)
            depth += (token == "(") - (token == ")")
    while len(parts) > count:
        # A zero ends a number such as 10. Otherwise, a digit is a factor, as in 2N.
        places = [at for at in range(1, len(parts)) if parts[at - 1].isdecimal()]
        if not places:
            return None
        at = min(places, key=lambda at: (parts[at] != "0", parts[at - 1] == "1", -at))
        parts[at - 1 : at + 1] = [parts[at - 1] + parts[at]]
    return tuple(parts) if len(parts) == count else None


def _are_apart(left: str, right: str) -> bool:
    return left[-1] not in _SIGNS + "(" and right[0] not in _SIGNS + ")"
