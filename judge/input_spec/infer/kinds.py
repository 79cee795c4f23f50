"""Guessing what one variable may be, from its values in the samples."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Sequence
from decimal import Decimal

from judge.input_spec.infer.guess import Letters, Range
from judge.input_spec.infer.shapes import is_number
from judge.input_spec.language.reading import INTEGER

_MOST_CHOICES = 12
_RUN = re.compile(r"[0-9]+|[^0-9]+")


def kind_of(name: str, words: Sequence[str], named: Collection[str]) -> Range | Letters | str:
    """`named` holds the words that the solutions' sources name."""
    distinct = list(dict.fromkeys(words))
    if all(map(is_number, words)) and not _are_digit_strings(distinct):
        numbers = list(map(Decimal, distinct))
        low, high = math.floor(min(numbers, default=1)), math.ceil(max(numbers, default=1))
        if not all(map(INTEGER.fullmatch, distinct)):
            return Range(low, high, max(max(len(one.partition(".")[2]) for one in distinct), 1))
        is_category = 0 < high - low < 4 and len(words) >= 4 * (high - low + 1)
        return Range(low, high, is_category=is_category)
    alphabet = frozenset("".join(distinct))
    is_listable = len(distinct) <= _MOST_CHOICES and all(one.isalpha() for one in distinct)
    is_named = 2 * sum(one in named for one in distinct) >= len(distinct)
    lengths = list(map(len, distinct))
    if (
        is_listable
        and max(lengths) > 1
        and (is_named or len(words) >= 3 * len(distinct) > 3)
        and len(set(lengths)) > 1
    ):
        return f"{name} in {{{', '.join(distinct)}}}"
    if " " not in alphabet and (pattern := _shape(distinct)):
        return f"{name} matches {pattern}"
    is_fixed = len(set(lengths)) == 1 and (len(words) > 2 or lengths[0] == 1)
    return Letters(alphabet, Range(min(lengths), max(lengths), is_size=True, is_category=is_fixed))


def _are_digit_strings(words: Sequence[str]) -> bool:
    """Whether these are rather strings of bits, or of many digits, than numbers."""
    are_bits = all(set(word) <= {"0", "1"} for word in words)
    return bool(words) and are_bits and any(len(word) > 2 and "1" in word[1:] for word in words)


def _shape(words: Sequence[str]) -> str | None:
    """Give a pattern for words such as `C#4` or `+d6`, which have numbers at fixed places."""
    runs = [_RUN.findall(word) for word in words]
    shapes = {tuple(run[0] in "0123456789" for run in own) for own in runs}
    if len(shapes) > 1 or not 1 < len(shape := shapes.pop()) < 8:
        return None
    pieces = []
    for is_digits, column in zip(shape, zip(*runs, strict=True), strict=True):
        options = sorted(set(column))
        if not is_digits:
            escaped = [re.sub(r"[][(){}|*+?.\\^$]", r"\\\g<0>", one) for one in options]
            pieces.append(escaped[0] if len(options) == 1 else f"({'|'.join(escaped)})")
        elif any(one[0] == "0" for one in options) or len(options) <= _MOST_CHOICES:
            pieces.append(f"({'|'.join(options)})")
        else:
            pieces.append(f"[1-9][0-9]{{0,{max(map(len, options)) - 1}}}")
    return "".join(pieces)
