"""Finding where each test starts, in samples whose first line is the number of tests.

This looks only at how many lines a test has. What is on the lines is found afterwards, from all
of the tests at once, which leaves much less to chance than the first test alone.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from judge.input_spec.infer.shapes import Words

_MOST_STEPS = 8
_MOST_REPEATS = 3
_MOST_OUTLINES = 20_000
_COUNTS_ON_A_LINE = 4


class _Repeat(NamedTuple):
    """As many lines as a word says, plus `offset`. The word is on an earlier single line."""

    line: int
    word: int
    offset: int


Outline = tuple[_Repeat | None, ...]  # None is a single line.
Split = list[list[Sequence[Words]]]  # The tests of each sample.


def splits(samples: Sequence[Sequence[Words]]) -> Iterator[Split]:
    """Yield each way to cut all of the samples into their tests, the simplest first."""
    if not all(len(lines[0]) == 1 and _count(lines[0][0]) for lines in samples):
        return
    outlines: list[Outline] = [(None,)]
    seen = set()
    for outline in outlines:  # It grows meanwhile, so that short outlines come first.
        split = [_tests(outline, lines) for lines in samples]
        if (
            all(split)
            and (key := tuple(len(test) for tests in split for test in tests)) not in seen
        ):
            seen.add(key)
            yield split
        if len(outline) < _MOST_STEPS and len(outlines) < _MOST_OUTLINES:
            outlines += _longer(outline, samples)


def _longer(outline: Outline, samples: Sequence[Sequence[Words]]) -> Iterator[Outline]:
    firsts = [_follow(outline, lines, 1) for lines in samples]
    if not all(firsts):
        return
    yield (*outline, None)
    singles = firsts[0][1] if firsts[0] and sum(map(bool, outline)) < _MOST_REPEATS else []
    for line, words in enumerate(singles):
        # Counts are on the first line, or else alone just before what they count.
        if not line or (len(words) == 1 and line == len(singles) - 1):
            for word in range(min(len(words), _COUNTS_ON_A_LINE)):
                yield from ((*outline, _Repeat(line, word, offset)) for offset in (0, -1))


def _tests(outline: Outline, lines: Sequence[Words]) -> list[Sequence[Words]]:
    tests, start = [], 1
    for _ in range(_count(lines[0][0]) or 0):
        if (followed := _follow(outline, lines, start)) is None:
            return []
        tests.append(lines[start : followed[0]])
        start = followed[0]
    return tests if start == len(lines) else []


def _follow(outline: Outline, lines: Sequence[Words], at: int) -> tuple[int, list[Words]] | None:
    """Give the end of the test that starts at a line, and its single lines."""
    singles: list[Words] = []
    for step in outline:
        if step is None:
            singles += lines[at : at + 1]
            at += 1
        else:
            words = singles[step.line]
            count = _count(words[step.word]) if step.word < len(words) else None
            if count is None or count + step.offset < 0:
                return None
            at += count + step.offset
        if at > len(lines):
            return None
    return at, singles


def _count(word: str) -> int | None:
    return int(word) if word.isascii() and word.isdigit() and len(word) < 8 else None
