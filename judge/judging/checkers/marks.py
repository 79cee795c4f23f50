"""Which parts of two texts their checker rejects. The terminal and the page both mark these.

Only excerpts are at hand. Where they cannot show that a part is wrong, it is left unmarked.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from operator import eq
from typing import NamedTuple

from judge.judging.checkers.builtin import TRIMMED, UNKNOWN
from judge.judging.checkers.excerpts import is_cut, is_whole
from judge.judging.checkers.registry import is_built_in, token_agreement
from judge.model.result import Difference, Excerpt

_TOKEN = re.compile(r"[^ \t\r\v\f]+")
_TOKEN_OR_GAP = re.compile(r"[^ \t\r\v\f]+|[ \t\r\v\f]+")
_NUMBER_OR_WORD = re.compile(r"[-+]?[0-9]{1,19}(\.[0-9]+)?|[^\W\d]{1,12}")
_SHORTEST_ROW = 5
_MOST_PAIRS_TO_MATCH = 20_000


class Piece(NamedTuple):
    """A part of one of an excerpt's lines."""

    line: int  # Its number in the whole text.
    start: int
    text: str


class Marks(NamedTuple):
    expected: list[Piece]
    actual: list[Piece]


Pair = tuple[Piece | None, Piece | None]  # What is expected, and what stands in its place.
Agree = Callable[[str, str], bool]


def marks_of(difference: Difference) -> Marks:
    expected, actual, checker = difference.expected, difference.actual, difference.checker
    if not checker or not is_built_in(checker[0]):  # A program's verdict names no places.
        return Marks([], [])
    if checker[0] == "unordered":
        return Marks(_surplus(expected, actual), _surplus(actual, expected))
    if agree := token_agreement(["tokens"] if checker[0] in (TRIMMED, UNKNOWN) else checker):
        pairs = _wrong_tokens(expected, actual, lambda a, b: agree(a.encode(), b.encode()))
        if not pairs:  # Then it is the whitespace that is wrong.
            pairs = [(_blank(a), _blank(b)) for a, b in _wrong_words(expected, actual, True)]
    else:
        pairs = list(_wrong_words(expected, actual, is_exact=checker[0] == "exact"))
    if not any(word.startswith("float") for word in checker):  # With a tolerance, digits are moot.
        is_grid = _is_rectangle(expected)
        pairs = [cells for pair in pairs for cells in _wrong_cells(pair, is_grid)]
    return Marks([a for a, _ in pairs if a], [b for _, b in pairs if b])


def _lines(text: Excerpt, first: int = 1, is_exact: bool = False) -> list[Piece]:
    """List the lines from `first` on, without the whitespace that most checkers ignore."""
    lines = [
        Piece(number, 0, line if is_exact else line.removesuffix("\r").rstrip(" "))
        for number, line in enumerate(text.lines, text.first_line)
        if number >= first
    ]
    while lines and not lines[-1].text and _has_the_end(text) and not is_exact:
        lines.pop()
    return lines


def _has_the_end(text: Excerpt) -> bool:
    return text.first_line + len(text.lines) > text.total_lines


def _split(line: Piece, pattern: re.Pattern[str], start: int = 0) -> list[Piece]:
    """Split a line. If it was cut, its last piece may not be whole, so that one is left out."""
    pieces = [
        Piece(line.line, match.start(), match[0]) for match in pattern.finditer(line.text, start)
    ]
    return pieces[:-1] if is_cut(line.text) and len(pieces) > 1 else pieces


def _wrong_pairs(
    wanted: Sequence[Piece], got: Sequence[Piece], agree: Agree, is_in_step: bool, has_ends: bool
) -> list[Pair]:
    """Pair up the pieces that differ. One piece too many does not make all later ones wrong."""

    def differing(pairs: Iterator[tuple[Piece, Piece]]) -> list[Pair]:
        return [(a, b) for a, b in pairs if not agree(a.text, b.text)]

    by_place = differing(zip(wanted, got, strict=False))
    if is_in_step:
        return by_place
    if not has_ends or len(wanted) * len(got) > _MOST_PAIRS_TO_MATCH:
        compared = sum(not piece.text.isspace() for piece in wanted[: len(got)])
        if not compared:  # One text has ended.
            return [(a, None) for a in wanted[:1]] + [(None, b) for b in got[:1]]
        return by_place if 2 * len(by_place) < compared else list(map(_cause, by_place[:1]))
    from difflib import SequenceMatcher

    pairs: list[Pair] = []
    # A piece that agrees with an expected one is spelled like it, so that the two can be matched.
    names = [piece.text for piece in wanted]
    spelled = [
        piece.text
        if piece.text in names
        else next((n for n in names if agree(n, piece.text)), piece.text)
        for piece in got
    ]
    matcher = SequenceMatcher(None, names, spelled, autojunk=False)
    for change, a_start, a_end, b_start, b_end in matcher.get_opcodes():
        if change != "equal":
            left, right = wanted[a_start:a_end], got[b_start:b_end]
            pairs += differing(zip(left, right, strict=False))
            pairs += [(piece, None) for piece in left[len(right) :]]
            pairs += [(None, piece) for piece in right[len(left) :]]
    return pairs


def _blank(piece: Piece | None) -> Piece | None:
    return piece if piece and not piece.text.strip() else None


def _cause(pair: Pair) -> Pair:
    """Where a gap stands in the place of a word, the word has only been moved."""
    a, b = map(_blank, pair)
    return (a, b) if a or b else pair


def _wrong_words(expected: Excerpt, actual: Excerpt, is_exact: bool) -> Iterator[Pair]:
    wanted, got = (_lines(text, expected.line, is_exact) for text in (expected, actual))
    has_ends = _has_the_end(expected) and _has_the_end(actual)
    in_step = len(wanted) == len(got) if has_ends else expected.total_lines == actual.total_lines
    for a, b in _wrong_pairs(wanted, got, eq, in_step, has_ends):
        if a and b:
            left, right = _split(a, _TOKEN_OR_GAP), _split(b, _TOKEN_OR_GAP)
            is_seen = not (is_cut(a.text) or is_cut(b.text))
            yield from _wrong_pairs(left, right, eq, is_seen and len(left) == len(right), is_seen)
        else:
            yield a, b


def _wrong_tokens(expected: Excerpt, actual: Excerpt, agree: Agree) -> list[Pair]:
    (wanted, wanted_ends), (got, got_ends) = _tokens(expected), _tokens(actual)
    has_ends = wanted_ends and got_ends
    return _wrong_pairs(wanted, got, agree, has_ends and len(wanted) == len(got), has_ends)


def _tokens(text: Excerpt) -> tuple[list[Piece], bool]:
    """List the tokens from the first wrong one until one is not shown. Say if those are all."""
    tokens: list[Piece] = []
    for line in _lines(text, text.line, is_exact=True):
        if line.line > text.line and text.first_column > 1:
            return tokens, False
        tokens += _split(line, _TOKEN, (text.column - text.first_column) * (line.line == text.line))
        if is_cut(line.text):
            return tokens, False
    return tokens, _has_the_end(text)


def _is_rectangle(text: Excerpt) -> bool:
    lengths = [len(line.text) for line in _lines(text)]
    return len(lengths) > 1 and len(set(lengths)) == 1


def _wrong_cells(pair: Pair, is_grid: bool) -> Iterator[Pair]:
    """Narrow a wrong row of a grid down to its wrong cells. A number or a word stays whole."""
    a, b = pair
    if not (a and b) or (_reads_as_one(a.text) and not (is_grid and len(a.text) == len(b.text))):
        yield pair
        return
    left, right = (
        [Piece(piece.line, at, cell) for at, cell in enumerate(piece.text, piece.start)]
        for piece in (a, b)
    )
    is_seen = not (is_cut(a.text) or is_cut(b.text))
    if not is_seen and (b.text.startswith(a.text) or a.text.startswith(b.text)):
        left, right = left[len(right) :], right[len(left) :]  # One ends, and the other goes on.
    elif not is_seen:
        left, right = left[:-1], right[:-1]
    if len(left) == len(right) or not is_seen:
        yield from _wrong_pairs(left, right, eq, is_seen, has_ends=False)
        return
    while left and right and left[0].text == right[0].text:
        left, right = left[1:], right[1:]
    while left and right and left[-1].text == right[-1].text:
        left, right = left[:-1], right[:-1]
    yield from ((cell, None) for cell in left)
    yield from ((None, cell) for cell in right)


def _reads_as_one(token: str) -> bool:
    is_like_a_row = len(token) >= _SHORTEST_ROW and len(set(token)) <= 2
    return bool(_NUMBER_OR_WORD.fullmatch(token)) and not is_like_a_row


def _surplus(own: Excerpt, other: Excerpt) -> list[Piece]:
    """Find the lines that a text has more often than the other one."""
    if not (is_whole(own) and is_whole(other)):
        return [line for line in _lines(own) if line.line == own.line]
    owed, surplus = Counter(line.text for line in _lines(other)), []
    for line in _lines(own):
        owed[line.text] -= 1
        surplus += [line] if owed[line.text] < 0 else []
    return surplus
