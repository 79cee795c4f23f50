"""Reading each sentence of a statement in the way that its section calls for."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from judge.input_spec.from_statement.constraints.claims import Claims, Doubt
from judge.input_spec.from_statement.constraints.leftovers import (
    ABOUT_GRAPH,
    ABOUT_LETTERS,
    ABOUT_LIST,
    DEFINITION,
    FOREIGN_PROMISE,
    TASK,
    doubt_about_constraint,
    doubt_about_input,
    gives_special_object,
    is_promise,
    is_remark,
)
from judge.input_spec.from_statement.constraints.marking import Marked
from judge.input_spec.from_statement.constraints.phrases import (
    graphs,
    lists,
    numbers,
    relations,
    sums,
    words,
)
from judge.input_spec.from_statement.constraints.phrases.reader import PhraseReader
from judge.input_spec.from_statement.constraints.subjects import READ, Subjects
from judge.input_spec.from_statement.cues import VAGUE, hinted_promises
from judge.input_spec.from_statement.sentences import Sentence
from judge.model.statement import Statement, Verbatim

_PHRASES = (*sums.PHRASES, *graphs.PHRASES, *words.PHRASES, *lists.PHRASES, *numbers.PHRASES)
_PERMUTATION = re.compile(r"(?:(?<=the )|(?<=of ))permutation\b")
_LISTED = re.compile(r"\bintegers? ([VE]\d+(?:(?:,| and|, and) [VE]\d+)*)")
_CUT_BOUND = re.compile(r"(?:[<\u2264]=?|\\leq?) ?\d{1,3}\$?, \d{3} [a-z]{2}")  # `n < 2, 500 and`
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
        claims.quoted = [own.literal for own in marked.pieces.values() if own.literal]
    if is_remark(sentence.wording):
        return claims
    if not statement.is_english:
        is_promised = is_promise(marked.text) or FOREIGN_PROMISE.search(sentence.text)
        if is_about_input:
            reader.read(relations.PHRASES)
            has_words = re.search(r"[^\W\dA-Z]{2}|\bU\d|\bR\d+\b(?!~)", reader.text)
            is_likely = (
                "guarant" in marked.text
                or hinted_promises(sentence.text) - VAGUE
                or re.search(r"\bU\d", reader.text)
            )
            doubt = Doubt.LIKELY if is_likely else Doubt.POSSIBLE
            claims.doubt = doubt if has_words else Doubt.NONE
        elif sentence.section == "story":
            _read_ranges(claims, marked, subjects)
        if is_promised and not is_about_input:
            claims.doubt = Doubt.LIKELY
        if sentence.translation and is_about_input:
            _read_translation(reader)
    elif is_about_input or is_promise(marked.text):
        reader.read(relations.PHRASES)
        reader.read(_PHRASES)
        if f"{READ} and " in reader.text:  # As in "odd and distinct", which share a subject.
            reader.read(_PHRASES)
        claims.doubt = _doubt(reader.text, sentence, subjects)
        if claims.doubt and not _doubt(_PERMUTATION.sub("array", reader.text), sentence, subjects):
            claims.settled_by = "permutation"
        is_cut = _CUT_BOUND.search(sentence.wording)
        if is_cut or (subjects.introduced(sentence) and _bounds_unknown_value(marked)):
            claims.doubt, claims.settled_by = Doubt.CERTAIN, ""
    elif sentence.section == "story":
        _read_story(reader, subjects, statement)
        _read_ranges(claims, marked, subjects)
    return claims


def _read_translation(reader: PhraseReader) -> None:
    """Read the phrases that a glossary knows. The sentence stays in doubt, for its other words."""
    claims, count = reader.claims, len(reader.claims.constraints)
    reader.read(_PHRASES)
    claims.asides.update(claims.constraints[count:])


def _bounds_unknown_value(marked: Marked) -> bool:
    """Whether a range that looks like an index's is about a value that the layout lacks."""
    listed = (piece for names in _LISTED.findall(marked.text) for piece in marked.within(names))
    values = {letter for piece in listed for term in piece.terms for letter in term.letters}
    ranges = (piece.chain for mark, piece in marked.pieces.items() if mark[0] == "I")
    return any(values & {*term.letters} for chain in ranges if chain for term in chain.terms)


def _doubt(text: str, sentence: Sentence, subjects: Subjects) -> Doubt:
    if sentence.section != "input":
        return doubt_about_constraint(text)
    introduces = bool(subjects.introduced(sentence))
    return doubt_about_input(text, introduces, bool(subjects.pairs), bool(subjects.tags))


def _read_story(reader: PhraseReader, subjects: Subjects, statement: Statement) -> None:
    """Read a sentence that may describe the input, though it makes no promise."""
    cues = [ABOUT_GRAPH] * bool(subjects.pairs) + [ABOUT_LIST] * bool(
        subjects.lists(subjects.words)
    )
    if DEFINITION.match(reader.text):
        return
    if task := TASK.search(reader.text):
        reader.read(graphs.GIVEN)
        task = TASK.search(reader.text) or task
        is_given = "given" in reader.text[: task.start()]
        reader.text = reader.text[: task.start()] if is_given else ""
    reader.read(numbers.CELLS)
    if "given" in reader.text:
        reader.read(numbers.GIVEN)
        reader.read(words.GIVEN if len(subjects.texts) == 1 else ())
    if any(cue.search(reader.text) for cue in cues) or "numbered" in reader.text:
        reader.read(_PHRASES)
        # The constraints of a format block are meant to be complete. Prose leans on the story.
        has_block = any(isinstance(block, Verbatim) for block in statement.input)
        is_trusted = has_block and statement.constraints and "given" not in reader.text
        if not is_trusted and any(cue.search(reader.text) for cue in cues):
            reader.claims.doubt = Doubt.POSSIBLE
            if not ABOUT_LIST.search(reader.text):
                reader.claims.settled_by = "tree"
            elif not ABOUT_LIST.search(re.sub(r"\bpermutation\b", "", reader.text)):
                reader.claims.settled_by = "permutation"
    if gives_special_object(reader.text) or (subjects.texts and ABOUT_LETTERS.search(reader.text)):
        reader.claims.doubt = Doubt.POSSIBLE


def _read_ranges(claims: Claims, marked: Marked, subjects: Subjects) -> None:
    """Take the formulas of a story that state a fact, or bound what has no bounds elsewhere."""
    is_fact = _FACT.search(marked.text) and not TASK.search(marked.text)
    for mark, piece in marked.pieces.items():
        if mark[0] == "R" and piece.chain and "=" not in piece.chain.signs:
            is_range = len(piece.chain.signs) > 1 and piece.chain.terms[0].is_constant
            if is_fact or (is_range and not subjects.bounded_above.issuperset(piece.names)):
                claims.constraints += piece.constraints
    claims.asides.update(claims.constraints)
