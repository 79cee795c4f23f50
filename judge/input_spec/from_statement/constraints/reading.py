"""Reading each sentence of a statement in the way that its section calls for."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from judge.input_spec.from_statement.constraints.claims import Claims, Doubt
from judge.input_spec.from_statement.constraints.leftovers import (
    PROMISE,
    STRUCTURE,
    TASK,
    doubt_about_constraint,
    doubt_about_input,
)
from judge.input_spec.from_statement.constraints.marking import Marked
from judge.input_spec.from_statement.constraints.phrases import PhraseReader
from judge.input_spec.from_statement.constraints.subjects import Subjects
from judge.input_spec.from_statement.sentences import Sentence
from judge.model.statement import Statement


def rule_sentences(sentences: Sequence[Sentence]) -> Iterator[Sentence]:
    """Leave out format blocks, and split a block of constraints into its lines."""
    for sentence in sentences:
        if not sentence.is_verbatim:
            yield sentence
        elif sentence.section == "constraints":
            for line in filter(str.strip, sentence.text.split("\n")):
                yield sentence._replace(text=line.strip(), is_verbatim=False)


def claims_of(
    sentence: Sentence, marked: Marked, subjects: Subjects, statement: Statement
) -> Claims:
    reader = PhraseReader(sentence, marked, subjects)
    claims = reader.claims
    is_about_input = sentence.section in ("input", "constraints")
    if not statement.is_english:
        if is_about_input:
            reader.read_formulas()
            has_words = re.search(r"[^\W\dA-Z]{2}|\bU\d|\bR\d+\b(?!~)", reader.text)
            claims.doubt = Doubt.POSSIBLE if has_words else Doubt.NONE
        elif sentence.section == "story":
            _read_ranges(claims, marked, subjects)
    elif is_about_input or PROMISE.search(marked.text):
        reader.read_formulas()
        reader.read_phrases()
        claims.doubt = (
            doubt_about_input(reader.text, bool(subjects.introduced(sentence)))
            if sentence.section == "input"
            else doubt_about_constraint(reader.text)
        )
    elif sentence.section == "story":
        if STRUCTURE.search(marked.text) and not TASK.search(marked.text):
            reader.read_phrases()
            # A list of constraints is meant to be complete. Prose often leans on the story.
            is_open = STRUCTURE.search(reader.text) and not statement.constraints
            claims.doubt = Doubt.POSSIBLE if is_open else Doubt.NONE
        elif "numbered" in marked.text:
            reader.read_phrases()
        _read_ranges(claims, marked, subjects)
    return claims


def _read_ranges(claims: Claims, marked: Marked, subjects: Subjects) -> None:
    """Take the bounds in a story, for the variables that have none elsewhere."""
    claims.is_aside = True
    for mark, piece in marked.pieces.items():
        if mark[0] == "R" and piece.chain and len(piece.chain.signs) > 1:
            is_new = not subjects.bounded.issuperset(piece.names)
            if is_new and piece.chain.terms[0].is_constant:
                claims.constraints += piece.constraints
