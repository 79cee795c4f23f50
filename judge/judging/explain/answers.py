"""Comparing a wrong answer, whole, with the right one."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from judge.content import decode
from judge.errors import Place
from judge.judging.checkers.builtin import NUMBER
from judge.judging.checkers.excerpts import is_whole
from judge.judging.explain.failed_run import Clue, FailedRun
from judge.model.result import Excerpt
from judge.programs.scan import scan
from judge.units import MB, count

_LARGEST = 8 * MB
_INTEGER = re.compile(r"[-+]?[0-9]{1,4000}")
_WIDTHS = (64, 32)
_MODULI = {10**9 + 7: "10^9+7", 998244353: "998244353", 10**9 + 9: "10^9+9"}
_EXACT_IN_A_DOUBLE = 2**53
_CLOSE = 0.01


def answer_clues(failed: FailedRun) -> list[Clue]:
    texts = _both_texts(failed)
    # The integers of Python, Ruby and most other interpreted languages grow as needed.
    may_overflow = bool(failed.program().language.compiler)
    if not (miss := texts and near_miss(*texts, may_overflow)):
        return []
    printer = _line_that_prints(miss.extra, failed)
    return [Clue(miss.text), *([Clue("this line may print it", printer)] if printer else [])]


def _both_texts(failed: FailedRun) -> tuple[str, str] | None:
    """Give the expected output and the answer. A result has only a part of a long one."""
    difference, job = failed.result.difference, failed.job
    if difference is None or job.rules.is_interactive:
        return None
    wanted, got = _whole(difference.expected), _whole(difference.actual)
    if wanted is not None and got is not None:
        return wanted, got
    if (expected := job.case.expected.get(job.part)) is None:
        return None
    answer = failed.rerun(failed.program(), replace(job.case, expected={})).attempt.answer
    texts = [text.head(_LARGEST) for text in (expected, answer) if text]
    if len(texts) < 2 or any(len(text) == _LARGEST for text in texts):
        return None
    return decode(texts[0]), decode(texts[1])


def _whole(excerpt: Excerpt) -> str | None:
    return "\n".join(excerpt.lines) if is_whole(excerpt) else None


def _line_that_prints(printed: str, failed: FailedRun) -> Place | None:
    """Find the one line with a string that starts as this text does."""
    if not (word := re.match(r"\W*[A-Za-z_]+", printed)):
        return None
    literal = re.compile(rf"""["'`]\s*{re.escape(word[0])}(?![A-Za-z])""")
    places = [
        Place(file, number)
        for file in failed.program().manifest.sources
        for number, line in enumerate(scan(file).text.split("\n"), start=1)
        if literal.search(line) and not line.lstrip().startswith(("//", "# "))
    ]
    return places[0] if len(places) == 1 else None


class NearMiss(NamedTuple):
    text: str
    extra: str = ""  # Something that was printed, and should not have been.


def near_miss(expected: str, output: str, may_overflow: bool = True) -> NearMiss | None:
    """Name the near miss. `may_overflow` says that the language's integers have a fixed size."""
    wanted, got = expected.split(), output.split()
    if not wanted or not got:
        return None
    if wanted == got:
        return NearMiss("The words are right. Only the spaces or the line breaks differ.")
    if len(wanted) != len(got):
        return _extra_lines(_lines(expected), _lines(output)) or _extra_words(expected, output)
    pairs = [(a, b) for a, b in zip(wanted, got, strict=True) if a != b]
    finders: Sequence[Callable[[list[tuple[str, str]]], str | None]]
    finders = _letter_case, partial(_integers, may_overflow=may_overflow), _precision
    text = _order(expected, output) or next(filter(None, (find(pairs) for find in finders)), None)
    return NearMiss(text) if text else None


def _lines(text: str) -> list[str]:
    return [" ".join(line.split()) for line in text.rstrip().split("\n")]


def _order(expected: str, output: str) -> str | None:
    for kind, split in (("lines", _lines), ("values", str.split)):
        wanted, got = split(expected), split(output)
        if sorted(wanted) == sorted(got):
            order = "reverse" if wanted == got[::-1] else "another"
            return f"It prints the right {kind}, but in {order} order."
    return None


def _letter_case(pairs: list[tuple[str, str]]) -> str | None:
    if any(a.lower() != b.lower() for a, b in pairs):
        return None
    wanted, got = pairs[0]
    return f"Only the letter case differs: it prints '{got[:40]}' for '{wanted[:40]}'."


def _integers(pairs: list[tuple[str, str]], may_overflow: bool) -> str | None:
    if not all(_INTEGER.fullmatch(word) for pair in pairs for word in pair):
        return None
    numbers = [(int(a), int(b)) for a, b in pairs]
    gaps = {got - wanted for wanted, got in numbers}
    wanted, got = numbers[0]
    if gaps == {0}:
        return f"The values are right, but it writes {pairs[0][1][:40]} for {pairs[0][0][:40]}."
    if text := _too_wide(numbers, may_overflow):
        return text
    for modulus, name in _MODULI.items():
        if all(gap % modulus == 0 for gap in gaps):
            cause = "The last `%` may be missing."
            if not 0 <= wanted < modulus:
                cause = "The expected answer is not reduced by that."
            elif got < 0:
                cause = "It is negative: after a subtraction, add the modulus."
            return f"The answer is right modulo {name}. {cause}"
    if all(abs(a) > _EXACT_IN_A_DOUBLE and abs(a - b) * 10**14 < abs(a) for a, b in numbers):
        return "Only the last digits are wrong, so a floating-point step may have lost precision."
    if len(numbers) > 2 and gaps in ({1}, {-1}):
        side = "large" if got > wanted else "small"
        return f"All {len(numbers):,} wrong values are too {side} by 1."
    return None


def _too_wide(numbers: list[tuple[int, int]], may_overflow: bool) -> str | None:
    """Recognise what is left of values that do not fit in an integer type."""
    for bits in _WIDTHS:
        least, most = -(2 ** (bits - 1)), 2 ** (bits - 1) - 1
        wider = " Use a 64-bit type, such as long long or long." if bits == 32 else ""
        if all((got - wanted) % 2**bits == 0 for wanted, got in numbers):
            # What an overflow leaves fits in the type, whether that is signed or not.
            fits = may_overflow and all(least <= got < 2**bits for _, got in numbers)
            cause = f", so an integer has probably overflowed.{wider}" if fits else "."
            return f"The answer is right modulo 2^{bits}{cause}"
        if may_overflow and all(got == min(max(wanted, least), most) for wanted, got in numbers):
            got = numbers[0][1]
            return (
                f"It prints {got}, the {'largest' if got > 0 else 'smallest'} {bits}-bit integer."
                f" It may read or convert a value that does not fit in that type.{wider}"
            )
    return None


def _precision(pairs: list[tuple[str, str]]) -> str | None:
    if not all(NUMBER.fullmatch(word.encode()) for pair in pairs for word in pair):
        return None
    if any(_INTEGER.fullmatch(a) and _INTEGER.fullmatch(b) for a, b in pairs):
        return None
    errors = [abs(float(a) - float(b)) / max(abs(float(a)), 1) for a, b in pairs]
    if not all(error <= _CLOSE for error in errors):
        return None
    wanted, got = (word[:40] for word in pairs[errors.index(max(errors))])
    if _INTEGER.fullmatch(wanted):
        return f"It prints the floating-point number {got} for the integer {wanted}."
    advice = "Print more digits. " if len(got) < len(wanted) or "e" in got.lower() else ""
    size = f"an error of {max(errors):.1g}" if max(errors) else "the same value"
    return (
        f"Only the precision differs: it prints {got} for {wanted}, which is {size}. {advice}"
        "If the problem allows an error, give a tolerance, as in --checker 'float 1e-6'."
    )


def _extra_lines(wanted: list[str], got: list[str]) -> NearMiss | None:
    if not (extra := _left_over(wanted, got)):
        return None
    first = next((at for at in extra if got[at]), extra[0])
    return NearMiss(
        f"All the expected lines are there, with {count(len(extra), 'extra line')}. Line"
        f" {first + 1:,} is '{got[first][:60]}'.",
        got[first],
    )


def _extra_words(expected: str, output: str) -> NearMiss | None:
    """Recognise a prompt or a label around the answer. Extra numbers alone are just wrong."""
    got = output.split()
    extra = [got[at] for at in _left_over(expected.split(), got) or ()]
    if not extra or not re.search("[A-Za-z]{2}", extra[0]):
        return None
    words = " ".join(extra)
    return NearMiss(f"The answer is there, but it also prints '{words[:60]}'.", words)


def _left_over(wanted: list[str], got: list[str]) -> list[int] | None:
    """Give the places of the items that are not wanted. It is None if a wanted one is missing."""
    extra, owed = [], wanted.copy()
    for at in reversed(range(len(got))):  # The answer usually comes after what is printed too.
        if owed and got[at] == owed[-1]:
            owed.pop()
        else:
            extra.append(at)
    return None if owed else extra[::-1]
