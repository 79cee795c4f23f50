"""What a sentence seems to say about a variable, though it was not read as a rule."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from judge.input_spec.from_statement.constraints.formulas import Chain, constraints_of
from judge.input_spec.from_statement.constraints.marking import Marked
from judge.input_spec.from_statement.constraints.phrases.reader import AT_MOST
from judge.input_spec.from_statement.constraints.subjects import Subjects
from judge.input_spec.from_statement.constraints.terms import Term, Unreadable, joined, symbol_term
from judge.input_spec.from_statement.sentences import Sentence

_IN_WORDS = re.compile(
    r"(?:between|from|range(?: of)?) (?P<low>E\d+) (?:and|to|through) (?P<high>[EV]\d+)"
    rf"|(?:{AT_MOST}|(?P<strict>(?:less|smaller|fewer) than)) (?P<most>E\d+)"
)
_OF_LETTERS = re.compile(r"(?: [a-z]+){0,2}? (?:characters|letters|digits)\b")
_OF_THINGS = re.compile(r" (?!(?:is|as|has)\b)(?:[a-z]+ )?[a-z]+s\b")

_DIVISIBILITY = {
    r"\b(?:is|are|be) (?:always |all |both |an )?odd\b": "{} % 2 = 1",
    r"\b(?:is|are|be) (?:always |all |both |an )?even\b": "{} % 2 = 0",
    r"\bprimes?\b": "prime({})",
}
_MULTIPLE = re.compile(r"\b(?:divi[sd]|multip|delbar|teilbar)\w* (?:[a-z]+ ){1,2}(E\d+)")


class Hint(NamedTuple):
    """Each bound is a constraint, or else it is empty."""

    lower: str
    upper: str
    is_named: bool  # The sentence says that it is about this variable.


class _Ends(NamedTuple):
    low: Term | None
    high: Term | None
    signs: tuple[str, str] = ("<=", "<=")
    names: tuple[str, ...] = ()


def hints_for(name: str, is_word: bool, subjects: Subjects) -> list[Hint]:
    """List the likeliest first. Those for a word are about its length."""
    term = symbol_term([name])
    term = joined(subjects.symbols.length_of(name), term) if is_word else term
    hints = []
    for sentence, marked in subjects.sentences.items():
        if sentence.section not in ("input", "constraints"):
            continue
        is_near = name in subjects.latest(sentence) or sentence.section == "constraints"
        found = [*(() if is_word else _in_formulas(marked)), *_in_words(marked, is_word)]
        for low, high, signs, names in found:
            if name in names or (is_near and not names):
                lower = _written(low, signs[0], term, subjects)
                hints.append(Hint(lower, _written(term, signs[1], high, subjects), bool(names)))
    return sorted(hints, key=lambda hint: (not hint.is_named, not (hint.lower and hint.upper)))


def divisor_hints(sentence: Sentence, subjects: Subjects) -> Iterator[str]:
    """Guess at the rules of a sentence that speaks of divisors, for the numbers that it names."""
    if not (marked := subjects.sentences.get(sentence)):
        return
    named = (piece.names for mark, piece in marked.pieces.items() if mark[0] == "V")
    forms = [form for cue, form in _DIVISIBILITY.items() if re.search(cue, marked.text)]
    for found in _MULTIPLE.finditer(marked.text):
        terms = marked.pieces[found[1]].terms
        forms += [f"{{}} % {term.text} = 0" for term in terms if term.text.isdigit()]
    for name in dict.fromkeys(name for names in named for name in names):
        yield from (form.format(name) for form in forms)


def subtask_bounds(name: str, subjects: Subjects) -> list[str]:
    """List the fixed upper bounds that subtasks give a number."""
    ends = (own for marked in subjects.subtasks for own in _in_formulas(marked))
    bounds = (
        _written(symbol_term([name]), own.signs[1], own.high, subjects)
        for own in ends
        if name in own.names and own.high and own.high.is_constant
    )
    return list(dict.fromkeys(filter(None, bounds)))


def _written(left: Term | None, sign: str, right: Term | None, subjects: Subjects) -> str:
    if not left or not right:
        return ""
    try:
        return constraints_of(Chain(((left,), (right,)), (sign,)), subjects.symbols)[0]
    except Unreadable:
        return ""


def _in_formulas(marked: Marked) -> Iterator[_Ends]:
    for mark, piece in marked.pieces.items():
        if mark[0] == "E" and len(piece.terms) == 1 and piece.terms[0].is_closed:
            yield _Ends(piece.terms[0].parts[0], piece.terms[0].parts[-1])
        if not piece.chain or any(sign[0] != "<" for sign in piece.chain.signs):
            continue
        (first, *_, last), signs = piece.chain.sides, piece.chain.signs
        low = first[0] if first[0].is_constant else None
        high = last[0] if last[0].is_constant or len(signs) > 1 else None
        inner = [term for term in piece.chain.terms if term not in (low, high)]
        names = tuple(name for own in inner if own.is_symbol for name in own.uses[0].names)
        # A letter that the layout lacks may be the name of a value that has none there.
        is_unknown = all(
            own.letters and not own.uses and own.letters[0] not in "ijk" for own in inner
        )
        if names or is_unknown:
            yield _Ends(low, high, (signs[0], signs[-1]), names)


def _in_words(marked: Marked, is_word: bool) -> Iterator[_Ends]:
    for found in _IN_WORDS.finditer(marked.text):
        before, after = marked.text[: found.start()], marked.text[found.end() :]
        is_length = bool(_OF_LETTERS.match(after) or re.search(r"\blengths?\b[^,]*$", before))
        is_other = re.search(r"\b(?:sum|total|answer|numbered|number of)\b[^,]*$", before)
        if is_length != is_word or is_other or (not is_word and _OF_THINGS.match(after)):
            continue
        marks = (found["low"], found["high"] or found["most"])
        low, high = (next(iter(marked.pieces[own].terms), None) if own else None for own in marks)
        yield _Ends(low, high, ("<=", "<" if found["strict"] else "<="))
