"""Reading an `input_format` that is a statement's format block."""

from __future__ import annotations

import re
from collections.abc import Sequence

from judge.errors import JudgeError
from judge.input_spec.from_statement.blocks.choices import readings
from judge.input_spec.from_statement.blocks.parts import Parts
from judge.input_spec.from_statement.blocks.words import BadBlock
from judge.input_spec.from_statement.blocks.writing import Writer
from judge.input_spec.from_statement.fitting import untyped
from judge.input_spec.from_statement.layout import Layout
from judge.input_spec.from_statement.sentences import Sentence
from judge.input_spec.language.notation import Clause

_MOST_READINGS = 30
_OWN_NOTATION = re.compile(r'\b(?:lines?|tests?)\b(?: until .*)? *:|\]\[|\[\]|"| \| ')
_DOTS = re.compile(r"\.\.|\. \.|^[.:]$|dots|[\u2025\u2026\u22ee\u22ef\uff0e\uff1a]")
_INTRODUCTION = re.compile(r"\b(?:formats?|forms?|follows?|following|below)\b.{0,20}$")
_HINT = "Write a list on one line as a[n], and repeated lines as `n lines: u v`."


def has_dots(clauses: Sequence[Clause]) -> bool:
    return any(_DOTS.search(clause.text) for clause in clauses)


def may_be_block(clauses: Sequence[Clause]) -> bool:
    """Tell a block from a format that is written for the judge, and has a mistake."""
    return any(
        re.search(r"[_\\$0-9]|[^ -~]|\|\w+\|", c.text) or has_dots([c]) for c in clauses
    ) and not any(_OWN_NOTATION.search(clause.text) for clause in clauses)


def pasted_layout(clauses: Sequence[Clause], constraints: Sequence[Sentence]) -> Layout:
    """Read a block as it is written, with no guess. It may raise JudgeError."""
    try:
        return _layout(_paragraphs(clauses, at_gaps=False), constraints)
    except JudgeError:
        # An empty line may come before the shape of `query_i`.
        return _layout(_paragraphs(clauses, at_gaps=True), constraints)


def _paragraphs(clauses: Sequence[Clause], at_gaps: bool) -> dict[Sentence, list[Clause]]:
    """Split the lines into blocks, and sentences such as "Each query has this form:"."""
    groups: list[list[Clause]] = []
    for before, clause in zip([None, *clauses], clauses, strict=False):
        lines = [own.place.line or 0 for own in (before, clause) if own and own.place]
        is_apart = at_gaps and len(lines) == 2 and lines[1] > lines[0] + 1
        if not before or is_apart or _is_introduction(before) or _is_introduction(clause):
            groups.append([])
        groups[-1].append(clause)
    return {
        Sentence(
            "\n".join(clause.text for clause in group),
            "input",
            number - len(groups),
            is_verbatim=not _is_introduction(group[0]),
        ): group
        for number, group in enumerate(groups)
    }


def _is_introduction(clause: Clause) -> bool:
    return len(clause.text.split()) > 3 and bool(_INTRODUCTION.search(clause.text))


def _layout(paragraphs: dict[Sentence, list[Clause]], constraints: Sequence[Sentence]) -> Layout:
    parts = Parts([*paragraphs, *constraints], ())
    for sentence in parts.block_sentences[: len(parts.blocks) + 1]:
        try:
            parts.block(sentence.text, sentence)
        except BadBlock as bad:
            raise paragraphs[sentence][bad.line].error(bad.cause, _HINT) from None
    errors = []
    for choices in readings(_MOST_READINGS if parts.blocks else 0):
        writer = Writer(parts.blocks, parts, choices)
        try:
            layout = writer.layout()
            untyped(layout.input_format)
        except (BadBlock, JudgeError) as bad:
            sentence, line = writer.place
            errors.append(paragraphs[sentence][line].error(bad.cause, _HINT))
            continue
        if not layout.unread and not choices.departures:
            return layout
        for unread, (sentence, line) in list(writer.doubts.items())[:1]:
            errors.append(paragraphs[sentence][line].error(unread.cause or "it is not used", _HINT))
    raise (errors or [next(iter(paragraphs.values()))[0].error("it shows no format", _HINT)])[0]
