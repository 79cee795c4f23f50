"""Turning the lines of pasted `constraints` into the language of descriptions."""

from __future__ import annotations

from collections.abc import Sequence

from judge.input_spec.from_statement.constraints.claims import Claims
from judge.input_spec.from_statement.constraints.kinds import kinds_of
from judge.input_spec.from_statement.constraints.marking import marked
from judge.input_spec.from_statement.constraints.reading import claims_of
from judge.input_spec.from_statement.constraints.subjects import Subjects
from judge.input_spec.from_statement.constraints.symbols import Symbols
from judge.input_spec.from_statement.fitting import untyped
from judge.input_spec.from_statement.layout import Layout
from judge.input_spec.from_statement.sentences import Sentence
from judge.input_spec.infer.source_hints import SourceHints
from judge.model.statement import Statement

_LONGEST_LINE = 1000


def reworded(layout: Layout, lines: Sequence[Sentence]) -> dict[Sentence, list[str]]:
    """Give the constraints of each line that is wholly understood."""
    plain = untyped(layout.input_format)
    readable = {
        line: marked(line.text, Symbols(layout, plain, line))
        for line in lines
        if len(line.text) <= _LONGEST_LINE
    }
    rules = [rule.text for rule in layout.rules]
    claims: list[Claims] = []
    for _ in range(2):  # The first round shows which variables are words.
        texts = {name for own in claims for name in (*own.words, *own.alphabets)}
        texts |= {name for name in plain.variables if _has_length(name, rules)}
        # There are no samples. These stand for a word, and for any number.
        words = {name: ["a" if name in texts else "-1"] for name in plain.variables}
        subjects = Subjects(layout, plain, words, readable)
        claims = [claims_of(line, text, subjects, Statement()) for line, text in readable.items()]
    rules += [text for own in claims for text in own.constraints] + [line.text for line in lines]
    rows = [name for name in plain.variables if _has_length(name, rules)]
    decimals = {name for own in claims for name in own.decimals}
    return {
        own.sentence: _constraints(own, rows)
        for own in claims
        # "x is a real number" does not say how many digits it may have.
        if not own.doubt and all(name in decimals or _has_point(name, lines) for name in own.reals)
    }


def _has_length(name: str, rules: Sequence[str]) -> bool:
    return any(f"len({name})" in rule or f"|{name}|" in rule for rule in rules)


def _has_point(name: str, lines: Sequence[Sentence]) -> bool:
    return any(name in line.text and line.text.endswith(("decimal", "decimals")) for line in lines)


def _constraints(claims: Claims, rows: Sequence[str]) -> list[str]:
    # An empty word is no choice, so a set of letters is taken for the letters of a row.
    kinds = kinds_of(
        {name: [""] for name in (*rows, *claims.alphabets)}, (), [claims], SourceHints()
    )
    return [
        *(rule.text for name, rule in kinds.rules.items() if name not in kinds.guessed),
        *(f"{name} has {digits} decimals" for name, digits in claims.decimals.items()),
        *(text for text in claims.constraints if text not in kinds.used),
        *(f"len({name}) >= 1" for name in sorted(claims.words - {*rows, *claims.alphabets})),
    ]
