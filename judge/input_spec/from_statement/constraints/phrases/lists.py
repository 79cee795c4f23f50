"""The usual English phrases about lists: their order, and which items differ."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import combinations

from judge.input_spec.from_statement.constraints.formulas import (
    in_order,
    one_of,
    written,
)
from judge.input_spec.from_statement.constraints.phrases.graphs import add_graph
from judge.input_spec.from_statement.constraints.phrases.reader import (
    CONDITION,
    INCLUSIVE,
    NUMBER,
    Match,
    Phrase,
    PhraseReader,
)
from judge.input_spec.from_statement.constraints.subjects import (
    WORDS,
    Subject,
)
from judge.input_spec.from_statement.constraints.terms import Term, Unreadable, joined, symbol_term

_ORDINALS = ("first", "second", "third", "fourth")
_PLACE = r"(?:coordinates|(?:point|position|location|place|spot|cell|square)s?)"
_MONOTONE = r"(?:(?:non ?)?(?:in|de)creasing|(?:a|de)scending)"
_DIFFERENT = r"(?:pairwise |mutually )?(?:distinct|different|unique)"


def _list(reader: PhraseReader, subject: Subject) -> Term:
    """Give the one list that a subject is."""
    lists = [t for t in subject.terms if t.is_symbol and reader.subjects.lists(t.uses[0].names)]
    if len(lists) != 1 or (subject.is_named and len(subject.terms) > 1):
        raise Unreadable
    return lists[0]


def _distinct(reader: PhraseReader, found: Match) -> None:
    try:
        subject = reader.described(found)
    except Unreadable:
        if reader.sentence.section == "story" and not re.search(rf"\b{WORDS}\b", reader.text):
            raise
        subject = reader.described(found, of_words=True)
    is_few = re.search(r"\b(?:two|three|four) $", reader.clause_before(found))
    if is_few or not reader.subjects.lists(subject.names):
        is_meant = subject.is_named or {*subject.names} <= {
            *reader.subjects.latest(reader.sentence)
        }
        if not subject.is_named and len(subject.terms) > 2:  # They may be the parts of points.
            is_meant &= not re.search(rf"\b{_PLACE}", reader.text)
        if not is_meant or len(subject.terms) < 2 or len(subject.terms) > 8 or subject.is_tuple:
            raise Unreadable
        for left, right in combinations(subject.terms, 2):
            reader.compare([left], "!=", [right])
    else:
        _all_different(reader, subject)


def _all_different(reader: PhraseReader, subject: Subject) -> None:
    if subject.is_tuple and all(term.is_symbol for term in subject.terms):
        reader.add(joined(f"distinct({', '.join('{}' for _ in subject.terms)})", *subject.terms))
    else:
        reader.add(joined("distinct({})", _list(reader, subject)))


def _no_repeats(reader: PhraseReader, found: Match) -> None:
    """Read "no id appears twice", and "no two points are equal"."""
    noun = found["noun"].strip()
    rows = [row for row in reader.subjects.rows if len(row) == 2]
    if re.fullmatch("(?:range|segment|interval)s?", noun) and len(rows) == 1:
        reader.claims.constraints.append(f"distinct({', '.join(rows[0])})")
        return
    if re.search(r"\b(?:pair|edge|road|connection|link)", noun):
        add_graph(reader, "unrepeated")
        return
    if re.search("adjacent|neighbo|consecutive", noun):
        raise Unreadable
    subjects = (reader.subjects.before(reader.sentence, noun, kind) for kind in (False, True))
    if not (subject := next(filter(None, subjects), None)):
        raise Unreadable
    _all_different(reader, subject)


def _permutation(reader: PhraseReader, found: Match) -> None:
    is_story = reader.sentence.section == "story"
    is_given = re.search(r"\b(?:given|you have)\b", reader.clause_before(found))
    if is_story and not (found["ends"] or found["low"] or (is_given and found["named"])):
        raise Unreadable
    named = reader.marked.pieces[found["named"]] if found["named"] else None
    reader.check_unconditional(found)
    own = reader.subjects.after(reader.sentence, "")  # What the sentence introduces.
    if is_story and is_given and len(lists := reader.subjects.lists(reader.subjects.words)) == 1:
        own = Subject((symbol_term(lists),))
    if not own and " form " in found[0]:
        latest = reader.subjects.latest(reader.sentence)
        own = Subject(tuple(symbol_term([name]) for name in latest), is_named=False)
    item = _list(reader, Subject(named.terms) if named else own or reader.subject(found))
    ends = reader.marked.pieces[found["ends"]].terms if found["ends"] else ()
    ends = (ends[0].parts or ends) if ends else ()
    if found["low"]:
        reader.compare(
            reader.number(found["low"]), "<=", [item], "<=", reader.number(found["high"])
        )
    elif ends:
        reader.add(one_of(item, ends))
    elif "0" in reader.subjects.words[item.uses[0].names[0]]:
        reader.compare([Term("0")], "<=", [item])
    reader.add(joined("permutation({})", item))


def _every_value(reader: PhraseReader, found: Match) -> None:
    """Read "every number from 1 to k appears at least once"."""
    reader.check_unconditional(found)
    subjects = reader.subjects
    named = reader.marked.pieces[found["named"]].names if found["named"] else ()
    lists = subjects.lists(named or subjects.latest(reader.sentence) or subjects.words)
    if len(lists) != 1 or subjects.symbols.is_grid(lists[0]):
        raise Unreadable
    item = symbol_term(lists)
    reader.compare(reader.number(found["low"]), "<=", [item], "<=", reader.number(found["high"]))
    reader.add(joined("permutation({})" if found["how"] == "exactly" else "covering({})", item))


def _sorted(reader: PhraseReader, found: Match) -> None:
    item = _list(reader, reader.described(found))
    is_weak = re.search("non ?(?:in|de)creasing|sorted$", found[0])
    falls = re.search("non ?increasing|(?<!non)(?<!non )decreasing|descending", found[0])
    # Lists "in increasing order" often have equal items, which the samples may show.
    sign = (">" if falls else "<") + "=" * bool(is_weak)
    reader.claims.parts += [
        line
        for rule in in_order(item, sign[0] + "=")
        for line in written(rule, reader.subjects.symbols)
    ]
    reader.add(*in_order(item, sign))


def _apart(reader: PhraseReader, found: Match) -> None:
    """Read "no two trees are at the same point"."""
    points = reader.subjects.points()
    if len(points) != 1 or CONDITION.search(reader.clause_before(found)):
        raise Unreadable
    reader.claims.constraints.append(f"distinct({', '.join(points[0])})")


def _some_query(reader: PhraseReader, found: Match) -> None:
    """Read "at least one query of type 2"."""
    if found["place"]:
        tags = reader.subjects.tags
        ordered = sorted(tags) if all(map(str.isdigit, tags)) else tags
        tag = dict(zip(_ORDINALS, ordered, strict=False)).get(found["place"], "")
    else:
        piece = reader.marked.pieces[found["tag"] or found["early_tag"]]
        tag = piece.literal or "".join(term.text for term in piece.terms if term.is_constant)
    if not re.fullmatch(r"[^\s\"]+", tag):
        raise Unreadable
    reader.claims.constraints.append(f'count("{tag}") >= 1')


PHRASES: Sequence[Phrase] = (
    (
        rf"(?:each|every|all) [a-z]+ (?:from|between) (?P<low>{NUMBER}) (?:to|and|through)"
        rf" (?P<high>{NUMBER}){INCLUSIVE} (?:appears?|occurs?)(?: in (?P<named>V\d+))?"
        r" (?P<how>at least|exactly) once",
        _every_value,
    ),
    (
        r"(?:exists )?at least one (?:(?:query|operation|of the queries) (?:is )?(?:of|with)"
        r" (?:the )?"
        rf"(?:type (?P<tag>[EL]\d+)|(?P<place>{'|'.join(_ORDINALS)}) type)"
        r"|(?:type )?(?P<early_tag>[EL]\d+) (?:query|operation))",
        _some_query,
    ),
    (
        r"no (?P<noun>[a-z ]{1,40}?)(?: [TV]\d+)? (?:will )?(?:appears?|occurs?|(?:is|be) "
        r"(?:given|listed))"
        r" (?:twice|more than once)",
        _no_repeats,
    ),
    (
        r"no two (?P<noun>[a-zV\d ]{1,40}?) (?:(?:are|will be) (?:equal|identical|the same)"
        r"|coincide)",
        _no_repeats,
    ),
    (
        r"(?:(?:numbers|integers|they) form an? )?permutations?(?: X\d+)?(?:"
        r" (?P<named>V\d+))?(?: of (?:length|size) V\d+)?"
        r"(?: of(?: the)?(?: integers| numbers| set)?"
        rf"(?:(?: from)? (?P<low>{NUMBER}) (?:to|through) (?P<high>{NUMBER})| (?P<ends>E\d+)))?"
        r"(?! of)",
        _permutation,
    ),
    (
        rf"no two [a-z ]{{1,50}} the (?:exact )?same {_PLACE}"
        rf"|(?:all|the) [a-z ]{{1,40}} (?:at|in|on|have) {_DIFFERENT} {_PLACE}",
        _apart,
    ),
    (rf"{_DIFFERENT}(?: from each other)?(?! from)", _distinct),
    (
        rf"(?:sorted )?in (?:strictly )?{_MONOTONE} order|(?:strictly )?{_MONOTONE}"
        r"|sorted(?! (?:by|in))",
        _sorted,
    ),
)
