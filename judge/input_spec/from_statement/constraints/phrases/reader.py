"""Finding phrases in a sentence, and what they are about."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence

from judge.input_spec.from_statement.constraints.claims import Claims
from judge.input_spec.from_statement.constraints.formulas import (
    Chain,
    constraints_of,
    written,
)
from judge.input_spec.from_statement.constraints.marking import Marked
from judge.input_spec.from_statement.constraints.subjects import (
    NUMBERS,
    READ,
    TUPLES,
    WORDS,
    Subject,
    Subjects,
)
from judge.input_spec.from_statement.constraints.terms import Term, Unreadable
from judge.input_spec.from_statement.sentences import Sentence

Match = re.Match[str]
# A pattern, and a function that makes claims of its match or raises Unreadable.
Phrase = tuple[str, Callable[["PhraseReader", Match], None]]
_NUMERALS = {
    word: str(value)
    for value, word in enumerate(
        ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
    )
}
NUMBER = rf"(?:[EV]\d+|(?:{'|'.join(_NUMERALS)})\b)"
INCLUSIVE = r"(?:,? ?\(?(?:both )?(?:inclusive|included)(?:ly)?\)?)?"
AT_MOST = (
    r"at most|up to|(?:no|not) (?:be )?(?:more|greater|larger|longer|bigger|higher) than"
    r"|(?:(?:does|do|will|must) not|doesn't|don't|won't|not|never|cannot) exceed(?:s|ing)?"
    r"|(?:less|smaller) than or equal to|bounded by|a maximum of"
)
_AT_LEAST = (
    r"at least|(?:no|not) (?:be )?(?:less|smaller|fewer|shorter) than"
    r"|(?:greater|larger) than or equal to"
)
RANGE = (
    rf"(?:(?P<strictly>strictly )?(?:between|(?:rang\w+ |(?:in|within) the range )?from"
    rf"|in the range(?: of)?) (?P<low>{NUMBER}) (?:and|to|through) (?P<high>{NUMBER}){INCLUSIVE}"
    rf"|(?:in|within|from) the (?:closed |inclusive )?(?:range|interval)"
    rf" (?P<interval>E\d+){INCLUSIVE}"
    rf"|(?:{_AT_LEAST}) (?P<least>{NUMBER})(?:,? (?:and|but) (?:{AT_MOST}) (?P<and_most>{NUMBER}))?"
    rf"|(?:{AT_MOST}) (?P<most>{NUMBER})"
    rf"|(?:strictly )?(?:less|smaller|fewer) than (?P<below>{NUMBER})"
    rf"|(?:strictly )?(?:greater|larger|more) than (?P<above>{NUMBER}))"
)
AMOUNT = rf"(?:{RANGE}|(?:exactly |equal to )?(?P<exactly>{NUMBER}))"
CONDITION = re.compile(r"\b(?:if|when|whenever|unless|otherwise|except|in case|implies|else)\b")
# A letter of the same clause. What follows "and" may be another rule.
ANY = r"(?:(?! (?:and|but) (?![VT]\d|itself))[a-z~VT\d '])"


class PhraseReader:
    """Reads a sentence. What it has read, it replaces in `text`."""

    def __init__(self, sentence: Sentence, marked: Marked, subjects: Subjects) -> None:
        self.sentence, self.marked, self.subjects = sentence, marked, subjects
        self.claims = Claims(sentence)
        self.text = marked.text

    def read(self, phrases: Iterable[Phrase]) -> None:
        for pattern, read in phrases:
            self._each(pattern, read)

    def _each(self, pattern: str, read: Callable[[PhraseReader, Match], None]) -> None:
        at = 0
        while found := re.compile(rf"(?<![A-Za-z])(?:{pattern})(?!\w)").search(self.text, at):
            at, count = found.end(), len(self.claims.constraints)
            try:
                read(self, found)
            except Unreadable:
                del self.claims.constraints[count:]
                continue
            # A formula stays in sight, since a later phrase may be about its variable.
            is_formula = re.fullmatch(r"R\d+", found[0])
            left = f"{found[0]}{READ}" if is_formula else READ
            self.text = self.text[: found.start()] + left + self.text[found.end() :]
            at = found.start() + len(left)

    def add(self, *rules: Term) -> None:
        for rule in rules:
            self.claims.constraints += written(rule, self.subjects.symbols)

    def compare(self, *chain: Sequence[Term] | str) -> None:
        sides = tuple(tuple(side) for side in chain if not isinstance(side, str))
        signs = tuple(sign for sign in chain if isinstance(sign, str))
        self.claims.constraints += constraints_of(Chain(sides, signs), self.subjects.symbols)

    def number(self, mark: str) -> list[Term]:
        if mark in _NUMERALS:
            return [Term(_NUMERALS[mark])]
        if len(terms := self.marked.pieces[mark].terms) != 1:
            raise Unreadable
        return list(terms)

    def clause_before(self, found: Match) -> str:
        return re.split(r"[;.]", self.text[: found.start()])[-1]

    def check_unconditional(self, found: Match) -> None:
        before = re.sub(r"\b(?:may|can)(?: also| safely)? assume", "", self.clause_before(found))
        is_negated = re.search(r"\b(?:not|no|never|necessarily|may|might|can|or)\b[^,(]*$", before)
        if is_negated or CONDITION.search(re.sub(r"\([^()]*\)", "", before)):
            raise Unreadable

    def subject(self, found: Match, of_words: bool = False) -> Subject:
        self.check_unconditional(found)
        before = re.sub(rf"(?<=\d){READ}", "", self.clause_before(found))
        if not (subject := self.subjects.before(self.sentence, before, of_words)):
            raise Unreadable
        return subject

    def described(self, found: Match, of_words: bool = False) -> Subject:
        """Find the subject of an adjective, which comes after a verb or before a noun."""
        before, after = self.clause_before(found), self.text[found.end() :]
        if before.endswith("number of "):
            raise Unreadable  # It says what is counted.
        is_predicate = re.search(r"\b(?:is|are|be|all|both|each)(?: an?| all| ~| and)* $", before)
        if is_predicate or not re.match(r" [a-z~VE]", after) or re.match(r" (?:and|in) ", after):
            return self.subject(found, of_words)
        self.check_unconditional(found)
        if not re.match(
            rf"(?: [a-z~-]+| E\d+){{0,2}}? (?:{NUMBERS}|{WORDS}|{TUPLES})\b| V\d", after
        ):
            raise Unreadable
        if not (subject := self.subjects.after(self.sentence, after, of_words)):
            raise Unreadable
        return subject

    def bound(self, terms: Sequence[Term], found: Match) -> None:
        groups = found.groupdict()
        if groups["interval"]:
            (interval,) = self.number(groups["interval"])
            if not interval.is_closed:
                raise Unreadable
            self.compare(terms, "in", [interval])
        for names, sign in (
            (("low", "least"), "<" if groups["strictly"] else "<="),
            (("above",), "<"),
        ):
            if low := next(filter(None, map(groups.get, names)), None):
                high = groups["high"] or groups["and_most"]
                rest: list[Sequence[Term] | str] = [sign, self.number(high)] if high else []
                self.compare(self.number(low), sign, terms, *rest)
        for name, sign in (("most", "<="), ("below", "<"), ("exactly", "=")):
            if groups.get(name):
                self.compare(terms, sign, self.number(groups[name]))
