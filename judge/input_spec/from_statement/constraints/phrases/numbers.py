"""The usual English phrases about numbers: their ranges, digits and divisors."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import combinations

from judge.input_spec.from_statement.constraints.formulas import one_of
from judge.input_spec.from_statement.constraints.phrases.reader import (
    AMOUNT,
    AT_MOST,
    INCLUSIVE,
    NUMBER,
    RANGE,
    Match,
    Phrase,
    PhraseReader,
)
from judge.input_spec.from_statement.constraints.terms import Term, Unreadable, joined, symbol_term

_TESTS = r"(?:test ?cases|tests|data ?sets)"


def _harmless(reader: PhraseReader, _: Match) -> None:
    """Read words that restrict nothing."""


def _length_of_edge(reader: PhraseReader, _: Match) -> None:
    """Read the words that say what a number on an edge's line means."""
    own = reader.subjects.introduced(reader.sentence)
    if not any(pair[0] in own for pair in reader.subjects.pairs):
        raise Unreadable


def _tests(reader: PhraseReader, found: Match) -> None:
    if not (tests := reader.subjects.untyped.tests) or len(tests.count.names) != 1:
        raise Unreadable
    reader.bound([symbol_term(list(tests.count.names))], found)


def _range(reader: PhraseReader, found: Match) -> None:
    after = reader.text[found.end() :]
    is_end = re.match(r" ?(?:$|[,.;:()~])| (?:and|in|for|each|over|that|which|with)\b", after)
    if not is_end:
        raise Unreadable  # It counts something, as in "at most 5 roads".
    subject = reader.subject(found)
    limits = {name for piece in reader.marked.within(found[0]) for name in piece.names}
    if any(limits == set(pair) for pair in reader.subjects.pairs) and not subject.is_named:
        raise Unreadable  # It tells of an edge, as in "a road from u to v".
    terms = subject.terms
    if not subject.is_named:
        terms = tuple(term for term in terms if term.uses[0].names[0] not in limits) or terms
    if not subject.is_named and limits and not reader.subjects.introduced(reader.sentence):
        terms = _without_weights(reader, terms)
    is_total = re.search(
        r"\b(?:sums?|total|product|difference)\b[^,:(~]*~? ?[a-z ]*$", reader.clause_before(found)
    )
    if is_total and not terms[0].text.startswith("sum("):
        raise Unreadable
    if found["abs"] or found["abs_after"]:
        terms = tuple(joined("abs({})", term) for term in terms)
    elif not subject.is_named and (own := _without_formula(reader, terms)):
        terms = own
    reader.bound(terms, found)


def _without_weights(reader: PhraseReader, terms: Sequence[Term]) -> tuple[Term, ...]:
    """Leave out what stands beside the ends of an edge, since "from 1 to n" is about those."""
    ends = {name for pair in reader.subjects.pairs for name in pair}
    named = ends.intersection(term.uses[0].names[0] for term in terms)
    weights = {name for row in reader.subjects.rows if named & {*row} for name in row} - ends
    return tuple(term for term in terms if term.uses[0].names[0] not in weights)


def _fits(reader: PhraseReader, found: Match) -> None:
    """Read "the values fit in a signed 32-bit integer"."""
    (bits,) = reader.number(found["bits"])
    is_derived = re.search(r"\b(?:answer|output|result|sum|total|product)", reader.text)
    if bits.text not in ("16", "32", "64") or is_derived:
        raise Unreadable
    terms = reader.subject(found).terms
    if "unsigned" in found[0]:
        reader.compare([Term("0")], "<=", terms, "<", [Term(f"2^{bits.text}")])
    else:
        limit = f"2^{int(bits.text) - 1}"
        reader.compare([Term(f"-{limit}")], "<=", terms, "<", [Term(limit)])


def _cell_values(reader: PhraseReader, found: Match) -> None:
    """Read "each cell holds a 0 or a 1", where the input has one table of numbers."""
    reader.check_unconditional(found)
    subjects = reader.subjects
    grids = [name for name in subjects.words if subjects.symbols.is_grid(name)]
    values = [term for piece in reader.marked.within(found["values"]) for term in piece.terms]
    if len(grids) != 1 or subjects.texts or not all(term.text.isdigit() for term in values):
        raise Unreadable
    if grids[0] in subjects.bounded:
        raise Unreadable
    reader.add(one_of(symbol_term(grids), values))


def _without_formula(reader: PhraseReader, terms: Sequence[Term]) -> tuple[Term, ...]:
    """Leave out the variables that this sentence bounds with a formula."""
    named = {name for p in reader.marked.pieces.values() if p.chain for name in p.names}
    return tuple(term for term in terms if term.uses[0].names[0] not in named)


def _length_is(reader: PhraseReader, found: Match) -> None:
    subject = reader.subject(found)
    if not all(term.text.startswith(("len(", "|", "sum(")) for term in subject.terms):
        raise Unreadable
    if subject.terms[0].text.startswith(("len(", "sum(len(")):
        if not reader.subjects.may_be_words(subject.names):
            raise Unreadable
        reader.claims.words.update(subject.names)
    reader.bound(subject.terms, found)


def _sign(reader: PhraseReader, found: Match) -> None:
    terms = reader.described(found).terms
    sign = {"positive": "<", "nonnegative": "<=", "nonzero": "!=", "negative": ">"}
    reader.compare([Term("0")], sign[re.sub("strictly| ", "", found[0])], terms)


def _parity(reader: PhraseReader, found: Match) -> None:
    form = f"{{}} % 2 = {int(found[0].endswith('odd'))}"
    if found["either"]:
        reader.check_unconditional(found)
        terms = [term for piece in reader.marked.within(found[0]) for term in piece.terms]
        reader.add(joined(" or ".join(form for _ in terms), *terms))
    else:
        reader.add(*(joined(form, _operand(term)) for term in reader.described(found).terms))


def _multiple(reader: PhraseReader, found: Match) -> None:
    (other,) = reader.number(found["other"])
    for term in reader.subject(found).terms:
        pair = (other, term) if found["divides"] else (term, other)
        reader.add(joined("{} % {} != 0" if found["no"] else "{} % {} = 0", *map(_operand, pair)))


def _prime(reader: PhraseReader, found: Match) -> None:
    reader.add(*(joined("prime({})", term) for term in reader.described(found).terms))


def _coprime(reader: PhraseReader, found: Match) -> None:
    terms = reader.described(found).terms
    if not 1 < len(terms) < 5:
        raise Unreadable
    reader.add(*(joined("gcd({}, {}) = 1", *pair) for pair in combinations(terms, 2)))


def _real(reader: PhraseReader, found: Match) -> None:
    reader.claims.reals.update(reader.described(found).names)


def _decimals(reader: PhraseReader, found: Match) -> None:
    (count,) = reader.number(found["count"])
    words = reader.subjects.words
    pointed = [name for name in words if any(re.search(r"\d\.\d", w) for w in words[name])]
    try:
        subject = reader.subject(found)
        names = [n for n in subject.names if subject.is_named or n in pointed]
    except Unreadable:
        names = []
    if not count.text.isdigit() or not (names := names or pointed):
        raise Unreadable
    is_exact = not found["how"] or found["how"].startswith("exactly")
    for name in names:
        reader.claims.decimals[name] = count.text if is_exact else f"up to {count.text}"


def _operand(term: Term) -> Term:
    return joined("({})", term) if re.search(r"[-+*/]", term.text) else term


# What a story says about the numbers that it gives.
GIVEN: Sequence[Phrase] = (
    (r"(?P<either>)(?:even|odd)(?= (?:integer|number)s? V\d)", _parity),
    (r"prime(?= (?:integer|number)s? V\d| V\d)", _prime),
)
CELLS: Sequence[Phrase] = (
    (
        r"(?:^|(?:matrix|grid|table|board),? (?:where|in which) )(?:each|every)"
        r" (?:cell|square|entry|element)(?: (?:of|in) the (?:matrix|grid|table|board))?"
        r" (?:contains|holds|has|is) (?:either )?"
        r"(?P<values>(?:an? )?E\d+(?:, (?:an? )?E\d+)*,? or (?:an? )?E\d+)(?=\.?$)",
        _cell_values,
    ),
)
PHRASES: Sequence[Phrase] = (
    (
        r"(?:over|across|in|for|among) all (?:the )?(?:test ?cases|tests|cases)"
        r"(?: in (?:the|a|one) (?:single )?(?:test|input)(?: file)?)?",
        _harmless,
    ),
    (r"(?:its|whose) length is V\d+", _length_of_edge),
    (r"possibly with leading zeroe?s", _harmless),
    (
        rf"(?P<how>(?:{AT_MOST}|exactly) )?(?P<count>{NUMBER}) (?:(?:decimal )?(?:digits?|places?)"
        r" (?:after|past|following) the (?:decimal )?(?:point|separator|comma)"
        r"|decimals?(?: places?| digits?)?(?! (?:number|integer)))",
        _decimals,
    ),
    (r"(?:real|floating point|decimal)(?= (?:number|value))", _real),
    (rf"{RANGE} {_TESTS}", _tests),
    (rf"the number of {_TESTS}(?: in the input)? (?:is |will be )?{RANGE}", _tests),
    (
        rf"(?P<abs>absolute values?(?: of| is| are)? )?{RANGE}"
        r"(?P<abs_after> (?:in|by) (?:absolute value|magnitude))?",
        _range,
    ),
    (rf"(?<=\bis ){AMOUNT}(?=\.?$)", _length_is),
    (rf"{AMOUNT} (?:characters|letters){INCLUSIVE}(?=\.?$)", _length_is),
    (
        r"fits? in(?:to)? an? (?:(?:un)?signed )?(?P<bits>E\d+) bit (?:(?:un)?signed )?integer",
        _fits,
    ),
    (r"(?:strictly )?positive|non ?negative|non ?zero", _sign),
    (r"(?P<either>V\d+ or V\d+ (?:is )?)?(?:even|odd)", _parity),
    (
        r"(?P<no>not )?"
        r"(?:a multiple of|multiples of|divisible by|(?P<divides>a divisors? of|divides)) "
        rf"(?P<other>{NUMBER})",
        _multiple,
    ),
    (r"(?:pairwise )?(?:co ?prime|relatively prime)", _coprime),
    (r"primes?", _prime),
)
