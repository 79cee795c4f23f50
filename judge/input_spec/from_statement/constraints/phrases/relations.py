"""Reading the formulas of a sentence, as far as the words around them make them rules."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from judge.input_spec.from_statement.constraints.formulas import (
    Chain,
    one_of,
)
from judge.input_spec.from_statement.constraints.phrases.reader import (
    CONDITION,
    Match,
    Phrase,
    PhraseReader,
)
from judge.input_spec.from_statement.constraints.subjects import (
    READ,
)
from judge.input_spec.from_statement.constraints.terms import Unreadable

_NEGATED = {"=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}


def _formula(reader: PhraseReader, found: Match) -> None:
    piece, before = reader.marked.pieces[found[0]], reader.clause_before(found)
    if not piece.chain:
        raise Unreadable
    after = reader.text[found.end() :]
    is_bracketed = before.count("(") > before.count(")")
    near = before.rpartition("(")[2] if is_bracketed else before
    is_range = len(piece.chain.signs) > 1 and "=" not in piece.chain.signs
    if _is_own(reader, piece.names):  # As in "two integers a and b such that a < b".
        near = re.sub(r"(?<=V\d),? such that|(?<=V\d\d),? such that", "", near)
    if re.search(r"\b(?:answer|output|print|exists?|such that|no pair|possible that)\b", near):
        raise Unreadable
    if CONDITION.search(near) and not (is_range and _is_own(reader, piece.names)):
        raise Unreadable
    if re.match(r",? \(?(?:if|when|unless)\b", after):
        raise Unreadable
    is_declared = is_range and re.search(r"\b(?:integer|number)s? \(?$", before)
    if not is_declared and re.match(
        r",? \(?(?:means|denotes|indicates|represents|implies)\b", after
    ):
        raise Unreadable
    is_case = piece.chain.signs == ("=",) and reader.sentence.section == "input"
    if piece.chain.signs == ("=",) and re.search(rf"R\d+{READ} \($", before):
        raise Unreadable  # It says when the formula before it holds.
    if is_case and re.match(r" for (?!all|each|every)", after):
        raise Unreadable
    reader.claims.parts += piece.parts
    if found[0][0] == "U":
        raise Unreadable
    reader.claims.constraints += piece.constraints
    for term in piece.chain.terms:
        if re.fullmatch(r"\|[^|*+-]+\|", term.text) and len(term.uses) == 1:
            _note_length(reader, term.uses[0].names, piece.chain)


def _note_length(reader: PhraseReader, names: Sequence[str], chain: Chain) -> None:
    """Tell whether `|s|` is the length of a word of digits, and not an absolute value."""
    has_least = chain.terms[0].text in ("1", "2", "3", "4")
    for name in names:
        seen = reader.subjects.words[name]
        is_long = any(len(word) > 3 for word in seen)
        if all(map(str.isdigit, seen)) and (chain.signs == ("=",) or (has_least and is_long)):
            reader.claims.words.add(name)


def _is_own(reader: PhraseReader, names: Iterable[str]) -> bool:
    return any(name in reader.subjects.introduced(reader.sentence) for name in names)


def _simple(reader: PhraseReader, mark: str) -> str:
    constraints = reader.marked.pieces[mark].constraints
    if len(constraints) != 1 or not re.search("[<>=]", constraints[0]):
        raise Unreadable
    return constraints[0]


def _if(reader: PhraseReader, found: Match) -> None:
    condition = _simple(reader, found[1]).split(" ")
    if len(condition) != 3 or reader.sentence.section != "constraints":
        raise Unreadable
    unless = f"{condition[0]} {_NEGATED[condition[1]]} {condition[2]}"
    marks = re.findall(r"R\d+", found[2])
    reader.claims.constraints += [f"{unless} or {_simple(reader, mark)}" for mark in marks]


def _either(reader: PhraseReader, found: Match) -> None:
    reader.check_unconditional(found)
    marks = re.findall(r"R\d+", found[0])
    chains = [chain for mark in marks if (chain := reader.marked.pieces[mark].chain)]
    distinct = ["".join(reader.marked.pieces[mark].constraints[:1]) for mark in marks]
    if all(text.startswith("distinct(") for text in distinct):
        names = ", ".join(text.removeprefix("distinct(")[:-1] for text in distinct)
        reader.claims.constraints.append(f"distinct({names})")
    elif all(c.signs == ("=",) and c.sides[0] == chains[0].sides[0] for c in chains):
        values = [term for chain in chains for term in chain.sides[1]]
        reader.add(*(one_of(term, values) for term in chains[0].sides[0]))
    elif " or R" in found[0] and not re.search(r"\b(?:for|if)\b", found[0]):
        reader.claims.constraints.append(" or ".join(_simple(reader, mark) for mark in marks))
    else:
        raise Unreadable


def _indexes(reader: PhraseReader, _: Match) -> None:
    """Read the words that only say which items are meant."""


PHRASES: Sequence[Phrase] = (
    (r"(?:if|when|for) (?:all )?I\d+,?(?: then)?|I\d+ implies", _indexes),
    (r"^(?:if|when) (R\d+),? (?:then )?(R\d+(?:(?:,| and) R\d+)*)\.?$", _if),
    (r"(?:either )?R\d+(?:,? or R\d+)+", _either),
    (r"R\d+ (?:for|if) [a-z ]+(?:(?:,| and| or|, and|, or) R\d+ (?:for|if) [a-z ]+)+", _either),
    (r"[RU]\d+", _formula),
)
