"""The usual English phrases about sums, such as that of `n` over all tests."""

from __future__ import annotations

import re
from collections.abc import Sequence

from judge.input_spec.from_statement.constraints.phrases.reader import (
    RANGE,
    Match,
    Phrase,
    PhraseReader,
)
from judge.input_spec.from_statement.constraints.terms import Term, Unreadable, joined, symbol_term

_WORD = (
    r"of|the|an?|all|and|both|given|sums?|total|values?|lengths?|strings?|words|patterns|[VE]\d+"
    r"|over|overall|across|in|for|among|by|per|each|every|one|single|tests?|cases?|testcases?|queries"
    r"|input|file|data|sets?"
)
_OF_ONE_TEST = re.compile(r"\b(?:each|every|per|(?:a|one|single)(?= test ?case)) (?:test|quer)")
_COUNT_OF_TESTS = re.compile(r"V\d+(?= (?:given )?(?:test|quer))")


def _addends(reader: PhraseReader, words: str) -> list[Term]:
    subjects = reader.subjects
    pieces = reader.marked.within(_COUNT_OF_TESTS.sub("", words))
    terms = [term for piece in pieces for term in piece.terms]
    if "length" in words:
        texts = subjects.lists(sorted(subjects.texts)) or sorted(subjects.texts)
        terms = terms or [symbol_term([name]) for name in texts]
        terms = [
            joined(subjects.symbols.length_of(term.uses[0].names[0]), term)
            if term.is_symbol and term.uses[0].names[0] in subjects.texts
            else term
            for term in terms
        ]
    if not terms or not all(term.uses for term in terms):
        raise Unreadable
    return terms


def _within_test(reader: PhraseReader, term: Term) -> Term:
    symbols, names = reader.subjects.symbols, [n for use in term.uses for n in use.names]
    for _ in range(max(symbols.is_list(name) + symbols.is_grid(name) for name in names)):
        term = joined("sum({})", term)
    return term


def _sum(reader: PhraseReader, found: Match) -> None:
    """Where the words allow two meanings, take the one that allows fewer inputs."""
    reader.check_unconditional(found)
    words = found["words"]
    terms = [_within_test(reader, term) for term in _addends(reader, words)]
    if not re.search(r"\bsums\b|\bboth\b|\band (?:the )?(?:sum|total)", words):
        terms = [joined("+".join("{}" for _ in terms), *terms)]
    before = reader.clause_before(found)
    if reader.subjects.untyped.tests and not _OF_ONE_TEST.search(before + words):
        terms = [joined("sum({})", term) for term in terms]
    if any(term.is_symbol for term in terms):
        raise Unreadable
    reader.bound(terms, found)


PHRASES: Sequence[Phrase] = (
    (
        rf"(?P<words>(?:sums?|total)(?:,? (?:{_WORD})\b){{1,30}}),?"
        rf"(?: (?:is|are|will|must|should|be|guaranteed|to))* {RANGE}(?! (?!and|in|for)[a-z])",
        _sum,
    ),
)
