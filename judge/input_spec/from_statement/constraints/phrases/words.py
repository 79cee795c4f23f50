"""The usual English phrases about words: their lengths and their letters."""

from __future__ import annotations

import re
import string
from collections.abc import Iterable, Sequence

from judge.input_spec.from_statement.constraints.formulas import (
    one_of,
)
from judge.input_spec.from_statement.constraints.phrases.reader import (
    AMOUNT,
    NUMBER,
    Match,
    Phrase,
    PhraseReader,
)
from judge.input_spec.from_statement.constraints.subjects import (
    Subject,
)
from judge.input_spec.from_statement.constraints.terms import Term, Unreadable, joined, symbol_term

_CASE = r"(?:lower|upper) ?case|small|capital"
_CLASS = (
    rf"(?:(?:english|latin) )?(?:{_CASE})(?: (?:and|or|and / or) (?:{_CASE}))?"
    r"(?: (?:english|latin|alphabetic(?:al)?|ascii))* (?:letters?|characters?|alphabets?)"
    r"|zeroe?s and ones|(?:english|latin) letters?|(?:decimal )?digits?(?! (?:after|between|from))"
)
_SPAN = (
    r"(?:from |between )?L\d+ ?(?:-+|to|through|, X\d+,|, E\d+,) ?L\d+"
    r"|[a-z] (?:- |to |through )?[a-z]\b(?=[).,]|$)"
)
_OF_ALPHABET = r"(?: (?:from|of|in) the (?:english|latin) alphabet)?"
_NAMED_CLASS = rf"(?:{_CLASS}){_OF_ALPHABET}(?:,? \(?(?:{_SPAN})\)?| \(?L\d+\)?)?"
_MEMBER = (
    rf"(?:(?:{_CLASS}) L\d+(?= ?(?:,|and|or) )|{_NAMED_CLASS}|{_SPAN}|[LE]\d+(?: \([a-z ]+\))?)"
)
_MEMBERS = rf"{_MEMBER}(?:(?:,? (?:and / or|and|or)|,) (?:an? |the )?{_MEMBER}){{0,40}}"
_EXPLAINED = (
    r"(?: \([a-z ]+\)|,? (?:which means|meaning|for|if|denoting|describing|representing) [a-z ]+?)?"
)
_VALUE = rf"(?:an? )?[LEV]\d+{_EXPLAINED}"
_VALUES = rf"{_VALUE}(?:(?:,? (?:or|and)|,) {_VALUE}){{0,40}}"


def _as_words(reader: PhraseReader, subject: Subject) -> list[Term]:
    if not all(term.is_symbol for term in subject.terms):
        raise Unreadable
    if not reader.subjects.may_be_words(subject.names):
        raise Unreadable
    reader.claims.words.update(subject.names)
    length_of = reader.subjects.symbols.length_of
    return [joined(length_of(term.uses[0].names[0]), term) for term in subject.terms]


def _length(reader: PhraseReader, found: Match) -> None:
    subject, subjects = reader.subject(found, of_words=True), reader.subjects
    amounts = reader.number(found["exactly"]) if found["exactly"] else []
    if named := [
        name
        for name in subject.names
        if [f"len({symbol_term([name]).text})"] == [own.text for own in amounts]
    ]:
        _as_words(reader, Subject((symbol_term(named),)))
        return  # It only gives a name to the length.
    are_numbers = subjects.texts.isdisjoint(subject.names) and found["exactly"]
    if are_numbers and all(subjects.untyped.slots[name].array for name in subject.names):
        return  # It counts the items of an array, which the format does too.
    reader.bound(_as_words(reader, subject), found)


def _characters(reader: PhraseReader, found: Match) -> None:
    """Read "at most 100 characters", and leave the noun for the alphabet."""
    subject = reader.subject(found, of_words=True)
    lengths = [len(word) for name in subject.names for word in reader.subjects.words[name]]
    is_unseen_string = not lengths and not reader.subjects.texts.isdisjoint(subject.names)
    if max(lengths, default=1) == 1 and found["exactly"] and not is_unseen_string:
        return  # It counts words of one letter, which the format does too.
    reader.bound(_as_words(reader, subject), found)


def _non_empty(reader: PhraseReader, found: Match) -> None:
    reader.compare([Term("1")], "<=", _as_words(reader, reader.described(found, of_words=True)))


def _string(reader: PhraseReader, found: Match) -> None:
    if found["named"]:
        subject = Subject(reader.marked.pieces[found["named"]].terms)
    else:
        subject = reader.subject(found, of_words=True)
    _as_words(reader, subject)
    if found["binary"]:
        _set_alphabet(reader, subject.names, frozenset("01"))


def _set_alphabet(reader: PhraseReader, names: Iterable[str], letters: frozenset[str]) -> None:
    if not reader.subjects.may_be_words(names := list(names)) and not letters <= {*string.digits}:
        raise Unreadable
    for name in names:
        reader.claims.words.add(name)
        reader.claims.alphabets[name] = letters


def _alphabet(reader: PhraseReader, found: Match) -> None:
    text, letters = found["members"], set[str]()
    if re.search(r"\bE\d+$", text) and re.match(
        r" (?:or|integer|number|character|letter|digit)", reader.text[found.end() :]
    ):
        raise Unreadable  # It counts something.
    for words, members in (
        ("lower ?case|small", string.ascii_lowercase),
        ("upper ?case|capital", string.ascii_uppercase),
        ("digit", string.digits),
        ("zeroe?s and ones", "01"),
    ):
        letters.update(members if re.search(words, text) else "")
    if not letters - set(string.digits) and "letter" in text:
        letters.update(string.ascii_letters)
    if re.fullmatch(r"[a-z ]*letters L\d+(?:(?:,| and|, and| or) L\d+)*", text):
        letters.clear()  # The quoted ones are all that there are.
    spans = [span[0] for span in re.finditer(_SPAN, text)]
    for span in spans:
        ends = [piece.literal for piece in reader.marked.within(span) if piece.literal]
        first, last = ends or (span[0], span[-1])
        if len(first) != 1 or len(last) != 1 or first >= last:
            raise Unreadable
        if ends or not letters:
            between = set(map(chr, range(ord(first), ord(last) + 1)))
            classes = (string.ascii_lowercase, string.ascii_uppercase, string.digits)
            letters -= next((set(own) for own in classes if first in own), set())
            letters |= between
        text = text.replace(span, "")
    for piece in reader.marked.within(text):
        for value in [term.text for term in piece.terms] or [piece.literal]:
            if re.fullmatch(r"\w-+\w", value):
                letters.update(map(chr, range(ord(value[0]), ord(value[-1]) + 1)))
            elif len(value) == 1 or (piece.literal and re.search("set|alphabet ", found[0])):
                letters.update(value)
            else:
                raise Unreadable
    subject = reader.subject(found, of_words=True)
    if not letters or " " in letters or not all(term.is_symbol for term in subject.terms):
        raise Unreadable
    _set_alphabet(reader, subject.names, frozenset(letters))


def _one_letter(reader: PhraseReader, found: Match) -> None:
    if found["members"].startswith(("digit", "L", "E")):
        raise Unreadable
    _alphabet(reader, found)


def _choice(reader: PhraseReader, found: Match) -> None:
    values: list[Term] = []
    for piece in reader.marked.within(found["values"]):
        values += piece.terms or [Term(f'"{piece.literal}"')]
    is_told = re.match("either|one of", found[0]) or " or " in found[0]
    if len(values) < 2 or not is_told or any(t.text.count('"') > 2 for t in values):
        raise Unreadable
    are_words = any(re.fullmatch(r'"(?!-?\d+").*', value.text) for value in values)
    try:
        subject = reader.subject(found, are_words)
    except Unreadable:
        subject = reader.subject(found, not are_words)
    reader.add(*(one_of(term, values) for term in subject.terms))


def _occurrences(reader: PhraseReader, found: Match) -> None:
    """Read "exactly one `S`"."""
    reader.check_unconditional(found)
    _count_letter(reader, found["letter"], found["how"], found["times"].replace("once", "one"))
    for times, mark in re.findall(rf"({NUMBER}) (L\d+)", found.groupdict().get("more") or ""):
        _count_letter(reader, mark, found["how"], times)


def _count_letter(reader: PhraseReader, mark: str, how: str, times: str) -> None:
    letter = reader.marked.pieces[mark].literal
    words, texts = reader.subjects.words, reader.subjects.texts
    named = [name for piece in reader.marked.pieces.values() for name in piece.names]
    holders = [name for name in words if any(letter in word for word in words[name])]
    holders = [name for name in holders if name in texts] or [n for n in holders if n in named]
    holders = holders or list(dict.fromkeys(named)) or list(texts)  # No sample has the letter.
    if len(letter) != 1 or len(holders) != 1 or letter == '"':
        raise Unreadable
    count = joined("count({}, {})", symbol_term(holders), Term(f'"{letter}"'))
    is_list = reader.subjects.lists(holders)
    if is_list and re.search(r"\b(?:each|every)\b", reader.text):
        raise Unreadable
    sign = {"exactly": "=", "precisely": "=", "at least": ">=", "at most": "<="}[how]
    reader.compare([joined("sum({})", count) if is_list else count], sign, reader.number(times))


def _balanced(reader: PhraseReader, found: Match) -> None:
    reader.check_unconditional(found)
    words = reader.subjects.words
    names = [name for name in reader.subjects.texts if set("".join(words[name])) <= set("()")]
    if len(names) != 1 or reader.sentence.section == "story":
        raise Unreadable
    _set_alphabet(reader, names, frozenset("()"))
    reader.claims.constraints.append(f"balanced({names[0]})")


def _first_letter(reader: PhraseReader, found: Match) -> None:
    """Read "the first digit of x is 2"."""
    reader.check_unconditional(found)
    subject = Subject(reader.marked.pieces[found["named"]].terms)
    piece = reader.marked.pieces[found["letter"]]
    letter = piece.literal or "".join(term.text for term in piece.terms)
    if not re.fullmatch(r'[^"]', letter) or reader.subjects.lists(subject.names):
        raise Unreadable
    _as_words(reader, subject)
    reader.add(*(joined("{}[1] = {}", term, Term(f'"{letter}"')) for term in subject.terms))


def _no_leading_zero(reader: PhraseReader, _: Match) -> None:
    """An integer never has one. A word of digits needs a rule."""
    for name, seen in reader.subjects.words.items():
        is_named = any(name in piece.names for piece in reader.marked.pieces.values())
        is_meant = is_named or name in reader.subjects.latest(reader.sentence)
        if is_meant and all(map(str.isdigit, seen)) and reader.subjects.may_be_words([name]):
            reader.claims.words.add(name)
            reader.claims.constraints.append(f'{name}[1] != "0"')


_BINARY = r"(?P<binary>binary|bit) strings?(?: (?P<named>V\d+))?"
_CONSISTING = (
    r"(?:(?:consist|compos|compris|made up|contain|form(?=ed))\w* (?:only |solely |entirely )?"
    r"(?:of |from |by )?|(?:with|using) (?=only )|(?:from|over) the (?:set|alphabet) "
    r"|(?<=string )of |(?<=strings )of |(?<=~ )(?=[a-z ]*letters|characters between))"
    r"(?:only )?(?:~ )?(?:the )?(?:following )?(?:(?:characters|letters|symbols|digits):? "
    r"(?:from |between (?=L\d+(?! and)))?)?"
    rf"(?P<members>{_MEMBERS})(?: only)?"
)
# What a story says about the word that it gives.
GIVEN: Sequence[Phrase] = ((_CONSISTING, _alphabet), (_BINARY, _string))
PHRASES: Sequence[Phrase] = (
    (
        r"the first (?:digit|character|letter) of (?P<named>V\d+) is (?P<letter>[EL]\d+)(?=\.?$)",
        _first_letter,
    ),
    (r"(?:without|no|not (?:have|contain))(?: any)? leading zero(?:e?s)?", _no_leading_zero),
    (rf"(?:of|with|has|have|having)(?: an?)? lengths?(?: of| is)? {AMOUNT}", _length),
    (rf"(?:is |are )?{AMOUNT} (?:characters?|letters?|digits?) long", _length),
    (
        rf"{AMOUNT}(?= (?:(?:{_CASE}|english|latin) ){{0,3}}(?:characters|letters)\b)",
        _characters,
    ),
    (r"non ?empty", _non_empty),
    (_CONSISTING, _alphabet),
    (r"(?<=\bis )(?:one of|between) (?P<members>L\d+(?: ?- ?L\d+)?)(?=\.|$)", _alphabet),
    (rf"(?<=\b(?:is|be) )(?:either )?an? (?P<members>{_MEMBERS})", _one_letter),
    (rf"(?:(?<=\bis )|(?<=\bare ))(?P<members>{_MEMBERS})", _one_letter),
    (
        r"(?:either |one of (?:the )?(?:following )?(?:[a-z]+s:? )?|(?<=\bis )|(?<=\bare )|"
        r"(?<=\bbe )"
        rf"|(?<=integers ))(?P<values>{_VALUES})(?= ?(?:$|[,.;:)(\u2014-]|and|sep))",
        _choice,
    ),
    (r"(?P<binary>binary |bit )?strings?(?= (?P<named>V\d+))", _string),
    (r"(?:(?P<binary>binary |bit )|(?<=is a )|(?<=are ))strings?(?P<named>)", _string),
    (
        rf"(?P<how>exactly|precisely|at least|at most) (?P<times>{NUMBER})"
        r"(?: of V\d+| [a-z]+){0,6}? "
        rf"(?P<letter>L\d+)(?P<more>(?:,? (?:and )?{NUMBER} L\d+)*)",
        _occurrences,
    ),
    (
        r"(?P<letter>L\d+) (?:occurs|appears) (?P<how>exactly|at least|at most) (?P<times>once"
        rf"|{NUMBER})"
        r"(?: times)?(?: in the (?:whole )?(?:grid|map|string))?",
        _occurrences,
    ),
    (
        r"(?:balanced|correct|regular|valid) (?:bracket|parenthes[ei]s) (?:sequence|string)",
        _balanced,
    ),
)
