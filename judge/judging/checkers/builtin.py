"""The checkers that need no program: lines, trimmed, exact, tokens, float and unordered."""

from __future__ import annotations

import math
import re
from collections import Counter, deque
from collections.abc import Callable, Iterator
from itertools import zip_longest

from judge.content import Content, decode
from judge.data_class import DataClass
from judge.judging.checkers import streams
from judge.judging.checkers.excerpts import excerpt
from judge.judging.checkers.streams import Spot, first_difference
from judge.model.result import Difference

# Python's float() would also take nan, inf and 1_000.
NUMBER = re.compile(rb"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_INTEGER = re.compile(rb"[-+]?[0-9]+")
DEFAULT_TOLERANCE = "1e-6"
TRIMMED = "trimmed"
UNKNOWN = "unknown"  # Stands for a checker program that the judge cannot call. It names that file.


class Mismatch(DataClass, frozen=True):
    message: str
    difference: Difference


Comparator = Callable[..., Mismatch | None]  # Of the expected text, the output, and arguments.
Agreement = Callable[[bytes, bytes], bool]  # Whether a token that differs is still accepted.


def is_tolerance(text: str) -> bool:
    return bool(NUMBER.fullmatch(text.encode(errors="replace"))) and 0 <= float(text) < 1e300


def mismatch_at(
    message: str, expected: Content, wanted: Spot | None, output: Content, got: Spot | None
) -> Mismatch:
    return Mismatch(message, Difference(excerpt(expected, wanted), excerpt(output, got)))


def compare_exactly(expected: Content, output: Content) -> Mismatch | None:
    spot = first_difference(expected.chunks(), output.chunks())
    return None if spot is None else _explain(expected, output, spot)


def compare_lines(expected: Content, output: Content) -> Mismatch | None:
    spot = first_difference(streams.tidy_lines(expected), streams.tidy_lines(output))
    return None if spot is None else _explain(expected, output, spot)


def compare_trimmed(expected: Content, output: Content) -> Mismatch | None:
    """Ignore the whitespace at both ends of each line, and of the whole text."""
    ends = Spot(0, 0), Spot(0, 0)
    for wanted, got in zip_longest(_trimmed_lines(expected), _trimmed_lines(output)):
        if wanted is None or got is None:
            spots = (
                line[0] if line else end for line, end in zip((wanted, got), ends, strict=True)
            )
            message = (
                "it ends too early" if wanted else "it goes on after the expected output's end"
            )
            return mismatch_at(message, expected, next(spots), output, next(spots))
        if spot := first_difference([wanted[1]], [got[1]]):
            left, right = (Spot(at.line, at.offset + spot.offset) for at, _ in (wanted, got))
            message = f"first difference at line {right.line + 1:,}"
            return mismatch_at(message, expected, left, output, right)
        ends = Spot(wanted[0].line + 1, 0), Spot(got[0].line + 1, 0)
    return None


def _trimmed_lines(content: Content) -> Iterator[tuple[Spot, bytes]]:
    """Yield each trimmed line with its place, from the first that has text to the last."""
    last = None
    for number, line in enumerate(streams.whole_lines(content.chunks())):
        if text := line.strip():
            for blank in range(number if last is None else last + 1, number):
                yield Spot(blank, 0), b""
            yield Spot(number, len(line) - len(line.lstrip())), text
            last = number


def _explain(expected: Content, output: Content, spot: Spot) -> Mismatch:
    wanted, got = excerpt(expected, spot), excerpt(output, spot)
    message = f"first difference at line {got.line:,}, column {got.column:,}"
    if got.size == 0:
        message = "it printed nothing"
    elif not first_difference(streams.token_lines(expected), streams.token_lines(output)):
        forgiving = "tokens"
        if not first_difference(streams.tidy_lines(expected), streams.tidy_lines(output)):
            forgiving = "lines"
        if abs(wanted.size - got.size) == 1 and _ends_line(expected) != _ends_line(output):
            message += ", where only one of the two ends with a line break"
        message += f"; only whitespace differs, and the checker `{forgiving}` would accept it"
    elif got.line > got.total_lines:
        message = f"it ends after line {got.total_lines:,} of {wanted.total_lines:,}"
    elif wanted.line > wanted.total_lines:
        message = f"it goes on after the expected output's end, at line {got.line:,}"
    elif max(wanted.size, got.size) < 200:
        words = expected.read().split(), output.read().split()
        if len(words[0]) == len(words[1]) == 1:
            message = _contrast(words[0][0], words[1][0])
    return Mismatch(message, Difference(wanted, got))


def _ends_line(text: Content) -> bool:
    return any(last.endswith(b"\n") for last in deque(text.chunks(), maxlen=1))


def compare_tokens(expected: Content, output: Content) -> Mismatch | None:
    spot = first_difference(streams.token_lines(expected), streams.token_lines(output))
    return None if spot is None else _token_mismatch(expected, output, spot.line)


def compare_floats(
    expected: Content, output: Content, tolerance: str = DEFAULT_TOLERANCE
) -> Mismatch | None:
    return compare_each_token(expected, output, float_agreement(tolerance))


def float_agreement(tolerance: str = DEFAULT_TOLERANCE) -> Agreement:
    bound = float(tolerance)

    def agree(wanted: bytes, got: bytes) -> bool:
        allowed = 0.0 if _INTEGER.fullmatch(wanted) and _INTEGER.fullmatch(got) else bound
        return numbers_agree(wanted, got, allowed, allowed)

    return agree


def compare_each_token(expected: Content, output: Content, agree: Agreement) -> Mismatch | None:
    for index, (wanted, got) in enumerate(zip_longest(*map(streams.tokens, (expected, output)))):
        if wanted != got and (wanted is None or got is None or not agree(wanted, got)):
            return _token_mismatch(expected, output, index)
    return None


def numbers_agree(wanted: bytes, got: bytes, absolute: float, relative: float) -> bool:
    """Whether two numbers differ by at most one of the bounds.

    The relative bound is a share of the expected number.
    """
    if not (NUMBER.fullmatch(wanted) and NUMBER.fullmatch(got)):
        return False
    a, b = float(wanted), float(got)
    error, bound = abs(a - b), max(absolute, relative * abs(a))
    rounding = 1e-15 * (abs(a) + abs(b) + bound) + 1e-300
    if math.isfinite(rounding) and abs(error - bound) > rounding:
        return error < bound
    # Too close to call in binary, or too large for it.
    import decimal

    with decimal.localcontext(prec=1000, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN):
        try:
            x, y = decimal.Decimal(wanted.decode()), decimal.Decimal(got.decode())
            bounds = decimal.Decimal(repr(absolute)), decimal.Decimal(repr(relative)) * abs(x)
            return abs(x - y) <= max(bounds)
        except ArithmeticError:
            return False


def _token_mismatch(expected: Content, output: Content, index: int) -> Mismatch:
    (wanted_at, wanted), (got_at, got) = (streams.find_token(t, index) for t in (expected, output))
    if got is None:
        message = f"it ends before token {index + 1:,}, which should be {_quoted(wanted or b'')}"
    elif wanted is None:
        message = f"it goes on after the expected output's end, with {_quoted(got)}"
    else:
        message = f"token {index + 1:,}, at line {got_at.line + 1:,}: {_contrast(wanted, got)}"
    return mismatch_at(message, expected, wanted_at, output, got_at)


def compare_unordered(expected: Content, output: Content) -> Mismatch | None:
    owed = Counter(streams.whole_lines(streams.tidy_lines(expected)))
    for number, line in enumerate(streams.whole_lines(streams.tidy_lines(output))):
        if owed[line] == 0:
            fault = "is there too many times" if line in owed else "is not expected"
            message = f"line {number + 1:,}, {_quoted(line)}, {fault}"
            return mismatch_at(message, expected, None, output, Spot(number, 0))
        owed[line] -= 1
    for number, line in enumerate(streams.whole_lines(streams.tidy_lines(expected))):
        if owed[line]:
            message = f"the expected line {_quoted(line)} is missing"
            return mismatch_at(message, expected, Spot(number, 0), output, None)
    return None


def _contrast(wanted: bytes, got: bytes) -> str:
    contrast = f"expected {_quoted(wanted)}, got {_quoted(got)}"
    if max(len(wanted), len(got)) > 200 or not (NUMBER.fullmatch(wanted) and NUMBER.fullmatch(got)):
        return contrast
    if _INTEGER.fullmatch(wanted) and _INTEGER.fullmatch(got):
        gap = f"{int(got) - int(wanted):+d}"
    else:
        gap = f"{float(got) - float(wanted):+.6g}"
    return contrast if gap in ("+0", "+nan") else f"{contrast} (off by {gap})"


def _quoted(word: bytes) -> str:
    shown = decode(word[:60]) + ("…" if len(word) > 60 else "")
    return shown if NUMBER.fullmatch(word[:60]) else f"'{shown}'"
