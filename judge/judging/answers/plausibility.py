"""Telling a text that cannot be a day's answer, which is a number, a word or a short list."""

from __future__ import annotations

import re
from collections.abc import Iterable

from judge.judging.answers.block_letters import letters_in
from judge.judging.answers.lines import without_timings
from judge.judging.answers.picking import Pick

_LONGEST = 200
_SENTENCE = re.compile(r"\b[a-z]{2,} +\S+ +\S")
_SHORTEST_REPEAT = 5  # A shorter answer may be like the input by chance.


def implausible(answer: str, given: str = "") -> str | None:
    """Say why this is probably no answer to the input `given`. It is None if it may be one."""
    if letters_in(answer):
        return None
    if len(answer) > _LONGEST:
        return "it is too long for an answer"
    if _SENTENCE.search(answer):
        return "it is a sentence"
    words = re.findall(r"\w+", answer)
    if len("".join(words)) >= _SHORTEST_REPEAT and words == re.findall(r"\w+", given)[: len(words)]:
        return "it repeats the input"
    return None


def is_several_values(answer: str) -> bool:
    return "\n" not in answer.strip() and len(answer.split()) > 1


def stands_apart(found: Pick, others: Iterable[Pick]) -> bool:
    """Whether a line without a label is printed in another style than the other parts' answers.

    A script prints its answers alike, so one of these lines may be a remark.
    """
    texts = [other for other in (found, *others) if "\n" not in other.answer]  # No pictures.
    return not found.is_labelled and found in texts and len(set(map(_is_in_words, texts))) > 1


def _is_in_words(found: Pick) -> bool:
    around = without_timings(found.line).replace(found.answer, "")
    return not found.is_labelled and any(map(str.isalpha, around))
