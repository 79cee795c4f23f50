"""Reading each sentence of a statement in the way that its section calls for."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from judge.input_spec.from_statement.constraints.claims import Claims, Doubt
from judge.input_spec.from_statement.constraints.gaps import hinted_kinds
from judge.input_spec.from_statement.constraints.leftovers import (
    ABOUT_GRAPH,
    ABOUT_LIST,
    PROMISE,
    TASK,
    doubt_about_constraint,
    doubt_about_input,
    gives_special_object,
)
from judge.input_spec.from_statement.constraints.marking import Marked
from judge.input_spec.from_statement.constraints.phrases import (
    graphs,
    lists,
    numbers,
    relations,
    words,
)
from judge.input_spec.from_statement.constraints.phrases.reader import PhraseReader
from judge.input_spec.from_statement.constraints.subjects import Subjects
from judge.input_spec.from_statement.sentences import Sentence
from judge.model.statement import Statement

_PHRASES = (*graphs.PHRASES, *words.PHRASES, *lists.PHRASES, *numbers.PHRASES)
_FACT = re.compile(r"^\W*R\d+\W*$|\b(?:knows?|known|note|holds|always|given)\b[^.]*R\d")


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
    if is_about_input:
        claims.letters = {own.literal for own in marked.pieces.values() if len(own.literal) == 1}
    if not statement.is_english:
        if is_about_input:
            reader.read(relations.PHRASES)
            has_words = re.search(r"[^\W\dA-Z]{2}|\bU\d|\bR\d+\b(?!~)", reader.text)
            is_likely = hinted_kinds(sentence.text) or re.search(r"\bU\d|[gG]arant", reader.text)
            doubt = Doubt.LIKELY if is_likely else Doubt.POSSIBLE
            claims.doubt = doubt if has_words else Doubt.NONE
        elif sentence.section == "story":
            _read_ranges(claims, marked, subjects)
    elif is_about_input or PROMISE.search(marked.text):
        reader.read(relations.PHRASES)
        reader.read(_PHRASES)
        claims.doubt = (
            doubt_about_input(
                reader.text, bool(subjects.introduced(sentence)), bool(subjects.pairs)
            )
            if sentence.section == "input"
            else doubt_about_constraint(reader.text)
        )
    elif sentence.section == "story":
        _read_story(reader, subjects, statement)
        _read_ranges(claims, marked, subjects)
    return claims


def _read_story(reader: PhraseReader, subjects: Subjects, statement: Statement) -> None:
    """Read a sentence that may describe the input, though it makes no promise."""
    cues = [ABOUT_GRAPH] * bool(subjects.pairs) + [ABOUT_LIST] * bool(
        subjects.lists(subjects.words)
    )
    if task := TASK.search(reader.text):
        reader.read(graphs.GIVEN)
        task = TASK.search(reader.text) or task
        is_given = "given" in reader.text[: task.start()]
        reader.text = reader.text[: task.start()] if is_given else ""
    if any(cue.search(reader.text) for cue in cues) or "numbered" in reader.text:
        reader.read(_PHRASES)
        # A list of constraints is meant to be complete. Prose often leans on the story.
        is_trusted = statement.constraints and "given" not in reader.text
        if not is_trusted and any(cue.search(reader.text) for cue in cues):
            reader.claims.doubt = Doubt.POSSIBLE
            reader.claims.is_about_graph = not ABOUT_LIST.search(reader.text)
    if gives_special_object(reader.text):
        reader.claims.doubt = Doubt.POSSIBLE


def _read_ranges(claims: Claims, marked: Marked, subjects: Subjects) -> None:
    """Take the formulas of a story that state a fact, or bound what has no bounds elsewhere."""
    is_fact = _FACT.search(marked.text) and not TASK.search(marked.text)
    for mark, piece in marked.pieces.items():
        if mark[0] == "R" and piece.chain and "=" not in piece.chain.signs:
            is_range = len(piece.chain.signs) > 1 and piece.chain.terms[0].is_constant
            if is_fact or (is_range and not subjects.bounded.issuperset(piece.names)):
                claims.constraints += piece.constraints
    claims.asides.update(claims.constraints)
