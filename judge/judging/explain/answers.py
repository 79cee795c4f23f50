"""Comparing a wrong answer, whole, with the right one."""

from __future__ import annotations

import re
from dataclasses import replace

from judge.content import decode
from judge.errors import Place
from judge.judging.checkers.excerpts import is_whole
from judge.judging.explain.clues import Clue
from judge.judging.explain.near_misses import near_miss
from judge.judging.explain.suspect import Suspect
from judge.model.result import Excerpt
from judge.programs.entry_points import source_text
from judge.units import MB

_LARGEST = 8 * MB


def answer_clues(suspect: Suspect) -> list[Clue]:
    texts = _both_texts(suspect)
    # The integers of Python, Ruby and most other interpreted languages grow as needed.
    may_overflow = bool(suspect.program().language.compiler)
    if not (miss := texts and near_miss(*texts, may_overflow)):
        return []
    printer = _line_that_prints(miss.extra, suspect)
    return [Clue(miss.text), *([Clue("this line may print it", printer)] if printer else [])]


def _both_texts(suspect: Suspect) -> tuple[str, str] | None:
    """Give the expected output and the answer. A result has only a part of a long one."""
    difference, job = suspect.result.difference, suspect.job
    if difference is None or job.rules.is_interactive:
        return None
    wanted, got = _whole(difference.expected), _whole(difference.actual)
    if wanted is not None and got is not None:
        return wanted, got
    if (expected := job.case.expected.get(job.part)) is None:
        return None
    answer = suspect.rerun(suspect.program(), replace(job.case, expected={})).attempt.answer
    texts = [text.head(_LARGEST) for text in (expected, answer) if text]
    if len(texts) < 2 or any(len(text) == _LARGEST for text in texts):
        return None
    return decode(texts[0]), decode(texts[1])


def _whole(excerpt: Excerpt) -> str | None:
    return "\n".join(excerpt.lines) if is_whole(excerpt) else None


def _line_that_prints(printed: str, suspect: Suspect) -> Place | None:
    """Find the one line with a string that starts as this text does."""
    if not (word := re.match(r"\W*[A-Za-z_]+", printed)):
        return None
    literal = re.compile(rf"""["'`]\s*{re.escape(word[0])}(?![A-Za-z])""")
    places = [
        Place(file, number)
        for file in suspect.program().sources
        for number, line in enumerate(source_text(file).split("\n"), start=1)
        if literal.search(line) and not line.lstrip().startswith(("//", "# "))
    ]
    return places[0] if len(places) == 1 else None
