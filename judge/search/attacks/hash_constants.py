"""Reading the bases and moduli of polynomial hashes from a source."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice, product

from judge.search.attacks.code import Code
from judge.search.attacks.collisions import Hash

_WORD_SIZE = 2**64
_JAVAS_HASH = Hash(31, 2**32)
_LEAST_MODULUS = 1000
_LEAST_BASE_WITHOUT_MODULUS = 11  # Smaller factors are those of indexes and of digits.
_MOST_JOINED, _MOST_ALONE = 3, 4
_LONGEST_STATEMENT = 300
_FACTOR = re.compile(
    r"\b(\w+)(?=(?:\[\w+\])? ?\*(?!\*))|(?:(?<!\*)\*=? ?|wrapping_mul\()(?:\w+(?:\.|::))?(\w+)"
)
_MODULUS = re.compile(r"%=? ?(?:\w+(?:\.|::))?([\w']+|\((?:[^()]|\([^()]*\))*\))")
_BASE_NAME = re.compile(r"(?i)\w*(?:base|seed|radix)\w*|[bp]_?\d?")
_MODULUS_NAME = re.compile(r"(?i)\w*mod\w*|[mp]_?\d?")


def fixed_hashes(code: Code) -> list[tuple[Hash, ...]]:
    """List the sets of hashes that the source may compare strings by, the likeliest first."""
    steps = list(dict.fromkeys(_in_steps(code)))
    bases = _named(code, _BASE_NAME, 2)
    moduli = [*_moduli(code, code.text), *_named(code, _MODULUS_NAME, _LEAST_MODULUS)]
    moduli = list(dict.fromkeys(moduli))
    bases = [base for base in bases if base not in moduli] or bases
    # A helper such as mul(h, BASE), or a class of residues, hides which belong together.
    named = [Hash(*pair) for pair in product(bases, moduli) if pair[0] != pair[1]]
    in_order = [Hash(*pair) for pair in zip(bases, moduli, strict=False)]
    with_modulus = [own for own in steps if own.modulus != _WORD_SIZE]
    joined = (with_modulus or (in_order if len(in_order) > 1 else named), steps)
    found = [tuple(own) for own in joined if 1 < len(own) <= _MOST_JOINED]
    alone = dict.fromkeys([*with_modulus, *named, *steps])
    return list(dict.fromkeys([*found, *((own,) for own in islice(alone, _MOST_ALONE))]))


def _in_steps(code: Code) -> Iterator[Hash]:
    """Yield the constants of each statement like `h = (h * BASE + letter) % MOD`."""
    if code.has(r"\.hashCode\("):
        yield _JAVAS_HASH
    for statement in re.split(r"[;\n]", code.text):
        if len(statement) > _LONGEST_STATEMENT or not re.search(r"\+|_add", statement):
            continue
        moduli = _moduli(code, statement)
        factors = (left or right for left, right in _FACTOR.findall(statement))
        values = (int(value) for factor in factors for value in code.values(factor))
        bases = list(dict.fromkeys(base for base in values if base > 1 and base not in moduli))
        if len(bases) == len(moduli):
            yield from map(Hash, bases, moduli)
        elif moduli:
            yield from (Hash(*pair) for pair in product(bases, moduli))
        elif "%" not in statement:
            yield from (Hash(b, _WORD_SIZE) for b in bases if b >= _LEAST_BASE_WITHOUT_MODULUS)


def _moduli(code: Code, text: str) -> list[int]:
    values = (value for found in _MODULUS.findall(text) for value in code.values(found))
    return list(dict.fromkeys(int(value) for value in values if value >= _LEAST_MODULUS))


def _named(code: Code, pattern: re.Pattern[str], least: int) -> list[int]:
    named = (values for name, values in code.constants.items() if pattern.fullmatch(name))
    return list(dict.fromkeys(int(own) for values in named for own in values if own >= least))
