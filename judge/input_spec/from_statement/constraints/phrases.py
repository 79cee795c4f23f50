"""Turning the formulas and the usual English phrases of a sentence into claims."""

from __future__ import annotations

import re
import string
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from operator import eq

from judge.input_spec.from_statement.constraints.claims import Claims
from judge.input_spec.from_statement.constraints.formulas import (
    Chain,
    constraints_of,
    in_order,
    one_of,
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
from judge.input_spec.from_statement.constraints.terms import Term, Unreadable, joined, symbol_term
from judge.input_spec.from_statement.sentences import Sentence

Match = re.Match[str]
_NUMERALS = {
    word: str(value)
    for value, word in enumerate(
        ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
    )
}
_N = rf"(?:[EV]\d+|(?:{'|'.join(_NUMERALS)})\b)"
_INCLUSIVE = r"(?:,? ?\(?(?:both )?(?:inclusive|included)(?:ly)?\)?)?"
_AT_MOST = (
    r"at most|up to|(?:no|not) (?:be )?(?:more|greater|larger|longer|bigger|higher) than"
    r"|(?:(?:does|do|will|must) not|doesn't|don't|won't|not|never|cannot) exceed(?:s|ing)?"
    r"|(?:less|smaller) than or equal to|bounded by|a maximum of"
)
_AT_LEAST = (
    r"at least|(?:no|not) (?:be )?(?:less|smaller|fewer|shorter) than"
    r"|(?:greater|larger) than or equal to"
)
_RANGE = (
    rf"(?:(?P<strictly>strictly )?(?:between|(?:rang\w+ |(?:in|within) the range )?from"
    rf"|in the range(?: of)?) (?P<low>{_N}) (?:and|to|through) (?P<high>{_N}){_INCLUSIVE}"
    rf"|(?:{_AT_LEAST}) (?P<least>{_N})(?:,? (?:and|but) (?:{_AT_MOST}) (?P<and_most>{_N}))?"
    rf"|(?:{_AT_MOST}) (?P<most>{_N})"
    rf"|(?:strictly )?(?:less|smaller|fewer) than (?P<below>{_N})"
    rf"|(?:strictly )?(?:greater|larger|more) than (?P<above>{_N}))"
)
_AMOUNT = rf"(?:{_RANGE}|(?:exactly |equal to )?(?P<exactly>{_N}))"
_CASE = r"(?:lower|upper) ?case|small|capital"
_CLASS = (
    rf"(?:(?:english|latin) )?(?:{_CASE})(?: (?:and|or|and / or) (?:{_CASE}))?"
    r"(?: (?:english|latin|alphabetic(?:al)?|ascii))* (?:letters?|characters?|alphabets?)"
    r"|(?:english|latin) letters?|(?:decimal )?digits?(?! (?:after|between|from))"
)
_SPAN = (
    r"(?:from |between )?L\d+ ?(?:-+|to|through|, X\d+,|, E\d+,) ?L\d+|[a-z] ?-? [a-z]\b(?=[).,]|$)"
)
_OF_ALPHABET = r"(?: (?:from|of|in) the (?:english|latin) alphabet)?"
_NAMED_CLASS = rf"(?:{_CLASS}){_OF_ALPHABET}(?:,? \(?(?:{_SPAN})\)?| \(?L\d+\)?)?"
_MEMBER = rf"(?:{_NAMED_CLASS}|{_SPAN}|[LE]\d+(?: \([a-z ]+\))?)"
_MEMBERS = rf"{_MEMBER}(?:(?:,? (?:and / or|and|or)|,) (?:an? |the )?{_MEMBER}){{0,40}}"
_EXPLAINED = r"(?: \([a-z ]+\)|,? (?:which means|meaning|for|if|denoting|representing) [a-z ]+?)?"
_VALUE = rf"(?:an? )?[LEV]\d+{_EXPLAINED}"
_VALUES = rf"{_VALUE}(?:(?:,? (?:or|and)|,) {_VALUE}){{0,40}}"
_CONDITION = re.compile(r"\b(?:if|when|whenever|unless|otherwise|except|in case|implies|else)\b")
_NEGATED = {"=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_MORE_THAN_CONNECTED = r"\b(?:always|remains?|after|strongly|binary|directed|spanning)\b"
_PLACE = r"(?:coordinates|(?:point|position|location|place|spot|cell|square)s?)"
_TESTS = r"(?:test ?cases|tests|data ?sets)"
_MONOTONE = r"(?:(?:non ?)?(?:in|de)creasing|(?:a|de)scending)"
_LOOPS = r"(?:self ?)?loops?"
_REPEATS = (
    r"(?:multiple|multi|double|parallel|duplicated?|repeated) ?"
    r"(?:edges?|roads?|connections?|links?|arcs?)"
)
_DIFFERENT = r"(?:pairwise |mutually )?(?:distinct|different|unique)"


class PhraseReader:
    """Reads a sentence. What it has read, it replaces in `text`."""

    def __init__(self, sentence: Sentence, marked: Marked, subjects: Subjects) -> None:
        self._sentence, self._marked, self._subjects = sentence, marked, subjects
        self.claims = Claims(sentence)
        self.text = marked.text

    def read_formulas(self) -> None:
        self._each(r"(?:if|when|for) (?:all )?I\d+,?(?: then)?|I\d+ implies", lambda _: None)
        self._each(r"^(?:if|when) (R\d+),? (?:then )?(R\d+(?:(?:,| and) R\d+)*)\.?$", self._if)
        self._each(r"(?:either )?R\d+(?:,? or R\d+)+", self._either)
        self._each(
            r"R\d+ (?:for|if) [a-z ]+(?:(?:,| and| or|, and|, or) R\d+ (?:for|if) [a-z ]+)+",
            self._either,
        )
        self._each(r"[RU]\d+", self._formula)

    def read_phrases(self) -> None:
        for pattern, read in _PHRASES:
            self._each(pattern, lambda found, read=read: read(self, found))  # type: ignore[misc]

    def read_graph(self) -> None:
        """Read only what a task says about the graph that it gives."""
        self._each("trees?", self._tree)
        self._each(rf"given an? {_GRAPH_KIND}", self._graph_kind)

    def _each(self, pattern: str, read: Callable[[Match], None]) -> None:
        at = 0
        while found := re.compile(rf"(?<![A-Za-z])(?:{pattern})(?!\w)").search(self.text, at):
            at, count = found.end(), len(self.claims.constraints)
            try:
                read(found)
            except Unreadable:
                del self.claims.constraints[count:]
                continue
            # A formula stays in sight, since a later phrase may be about its variable.
            is_formula = re.fullmatch(r"R\d+", found[0])
            left = f"{found[0]}{READ}" if is_formula else READ
            self.text = self.text[: found.start()] + left + self.text[found.end() :]
            at = found.start() + len(left)

    def _add(self, *rules: Term) -> None:
        for rule in rules:
            self.claims.constraints += written(rule, self._subjects.symbols)

    def _compare(self, *chain: Sequence[Term] | str) -> None:
        sides = tuple(tuple(side) for side in chain if not isinstance(side, str))
        signs = tuple(sign for sign in chain if isinstance(sign, str))
        self.claims.constraints += constraints_of(Chain(sides, signs), self._subjects.symbols)

    def _number(self, mark: str) -> list[Term]:
        if mark in _NUMERALS:
            return [Term(_NUMERALS[mark])]
        if len(terms := self._marked.pieces[mark].terms) != 1:
            raise Unreadable
        return list(terms)

    def _clause_before(self, found: Match) -> str:
        return re.split(r"[;.]", self.text[: found.start()])[-1]

    def _check_unconditional(self, found: Match) -> None:
        before = self._clause_before(found)
        is_negated = re.search(r"\b(?:not|no|never|necessarily|may|might|can|or)\b[^,(]*$", before)
        if is_negated or _CONDITION.search(re.sub(r"\([^()]*\)", "", before)):
            raise Unreadable

    def _subject(self, found: Match, of_words: bool = False) -> Subject:
        self._check_unconditional(found)
        before = re.sub(rf"(?<=\d){READ}", "", self._clause_before(found))
        if not (subject := self._subjects.before(self._sentence, before, of_words)):
            raise Unreadable
        return subject

    def _described(self, found: Match, of_words: bool = False) -> Subject:
        """Find the subject of an adjective, which comes after a verb or before a noun."""
        before, after = self._clause_before(found), self.text[found.end() :]
        is_predicate = re.search(r"\b(?:is|are|be|all|both|each)(?: an?| all| ~| and)* $", before)
        if is_predicate or not re.match(r" [a-z~VE]", after) or re.match(r" (?:and|in) ", after):
            return self._subject(found, of_words)
        self._check_unconditional(found)
        if not re.match(
            rf"(?: [a-z~-]+| E\d+){{0,2}}? (?:{NUMBERS}|{WORDS}|{TUPLES})\b| V\d", after
        ):
            raise Unreadable
        if not (subject := self._subjects.after(self._sentence, after, of_words)):
            raise Unreadable
        return subject

    def _formula(self, found: Match) -> None:
        piece, before = self._marked.pieces[found[0]], self._clause_before(found)
        if not piece.chain:
            raise Unreadable
        after = self.text[found.end() :]
        is_bracketed = before.count("(") > before.count(")")
        near = before.rpartition("(")[2] if is_bracketed else before
        is_range = len(piece.chain.signs) > 1 and "=" not in piece.chain.signs
        if re.search(r"\b(?:answer|output|print|exists?|such that|no pair)\b", near):
            raise Unreadable
        if _CONDITION.search(near) and not (is_range and self._is_own(piece.names)):
            raise Unreadable
        if re.match(
            r",? \(?(?:if|when|unless|means|denotes|indicates|represents|implies)\b", after
        ):
            raise Unreadable
        is_case = piece.chain.signs == ("=",) and self._sentence.section == "input"
        if piece.chain.signs == ("=",) and re.search(rf"R\d+{READ} \($", before):
            raise Unreadable  # It says when the formula before it holds.
        if is_case and re.match(r" for (?!all|each|every)", after):
            raise Unreadable
        self.claims.parts += piece.parts
        if found[0][0] == "U":
            raise Unreadable
        self.claims.constraints += piece.constraints
        for term in piece.chain.terms:
            if re.fullmatch(r"\|[^|*+-]+\|", term.text) and len(term.uses) == 1:
                self._note_length(term.uses[0].names, piece.chain)

    def _note_length(self, names: Sequence[str], chain: Chain) -> None:
        """Tell whether `|s|` is the length of a word of digits, and not an absolute value."""
        has_least = chain.terms[0].text in ("1", "2", "3", "4")
        for name in names:
            seen = self._subjects.words[name]
            is_long = any(len(word) > 3 for word in seen)
            if all(map(str.isdigit, seen)) and (chain.signs == ("=",) or (has_least and is_long)):
                self.claims.words.add(name)

    def _is_own(self, names: Iterable[str]) -> bool:
        return any(name in self._subjects.introduced(self._sentence) for name in names)

    def _simple(self, mark: str) -> str:
        constraints = self._marked.pieces[mark].constraints
        if len(constraints) != 1 or not re.search("[<>=]", constraints[0]):
            raise Unreadable
        return constraints[0]

    def _if(self, found: Match) -> None:
        condition = self._simple(found[1]).split(" ")
        if len(condition) != 3 or self._sentence.section != "constraints":
            raise Unreadable
        unless = f"{condition[0]} {_NEGATED[condition[1]]} {condition[2]}"
        marks = re.findall(r"R\d+", found[2])
        self.claims.constraints += [f"{unless} or {self._simple(mark)}" for mark in marks]

    def _either(self, found: Match) -> None:
        self._check_unconditional(found)
        marks = re.findall(r"R\d+", found[0])
        chains = [chain for mark in marks if (chain := self._marked.pieces[mark].chain)]
        distinct = ["".join(self._marked.pieces[mark].constraints[:1]) for mark in marks]
        if all(text.startswith("distinct(") for text in distinct):
            names = ", ".join(text.removeprefix("distinct(")[:-1] for text in distinct)
            self.claims.constraints.append(f"distinct({names})")
        elif all(c.signs == ("=",) and c.sides[0] == chains[0].sides[0] for c in chains):
            values = [term for chain in chains for term in chain.sides[1]]
            self._add(*(one_of(term, values) for term in chains[0].sides[0]))
        elif " or R" in found[0] and not re.search(r"\b(?:for|if)\b", found[0]):
            self.claims.constraints.append(" or ".join(map(self._simple, marks)))
        else:
            raise Unreadable

    def _bound(self, terms: Sequence[Term], found: Match) -> None:
        groups = found.groupdict()
        for names, sign in (
            (("low", "least"), "<" if groups["strictly"] else "<="),
            (("above",), "<"),
        ):
            if low := next(filter(None, map(groups.get, names)), None):
                high = groups["high"] or groups["and_most"]
                rest: list[Sequence[Term] | str] = [sign, self._number(high)] if high else []
                self._compare(self._number(low), sign, terms, *rest)
        for name, sign in (("most", "<="), ("below", "<"), ("exactly", "=")):
            if groups.get(name):
                self._compare(terms, sign, self._number(groups[name]))

    def _range(self, found: Match) -> None:
        after = self.text[found.end() :]
        is_end = re.match(r" ?(?:$|[,.;:()~])| (?:and|in|for|each|over|that|which|with)\b", after)
        if not is_end:
            raise Unreadable  # It counts something, as in "at most 5 roads".
        subject = self._subject(found)
        terms = subject.terms
        if found["abs"] or found["abs_after"]:
            terms = tuple(joined("abs({})", term) for term in terms)
        elif not subject.is_named and (own := self._without_formula(terms)):
            terms = own
        self._bound(terms, found)

    def _without_formula(self, terms: Sequence[Term]) -> tuple[Term, ...]:
        """Leave out the variables that this sentence bounds with a formula."""
        named = {name for p in self._marked.pieces.values() if p.chain for name in p.names}
        return tuple(term for term in terms if term.uses[0].names[0] not in named)

    def _tests(self, found: Match) -> None:
        if not (tests := self._subjects.untyped.tests) or len(tests.count.names) != 1:
            raise Unreadable
        self._bound([symbol_term(list(tests.count.names))], found)

    def _numbered(self, found: Match) -> None:
        """Read "the rooms are numbered from 1 to n", which bounds the ends of the edges."""
        low, high = self._number(found["low"]), self._number(found["high"])
        ends = (name for pair in self._subjects.pairs for name in pair)
        count = len(self.claims.constraints)
        for name in (name for name in ends if name not in self._subjects.bounded and high[0].uses):
            self._compare(low, "<=", [symbol_term([name])], "<=", high)
        self.claims.asides.update(self.claims.constraints[count:])

    def _as_words(self, subject: Subject) -> list[Term]:
        if not all(term.is_symbol for term in subject.terms):
            raise Unreadable
        if not self._subjects.may_be_words(subject.names):
            raise Unreadable
        self.claims.words.update(subject.names)
        length_of = self._subjects.symbols.length_of
        return [joined(length_of(term.uses[0].names[0]), term) for term in subject.terms]

    def _length(self, found: Match) -> None:
        self._bound(self._as_words(self._subject(found, of_words=True)), found)

    def _characters(self, found: Match) -> None:
        """Read "at most 100 characters", and leave the noun for the alphabet."""
        subject = self._subject(found, of_words=True)
        lengths = [len(word) for name in subject.names for word in self._subjects.words[name]]
        if max(lengths, default=1) == 1 and found["exactly"]:
            return  # It counts words of one letter, which the format does too.
        self._bound(self._as_words(subject), found)

    def _length_is(self, found: Match) -> None:
        subject = self._subject(found)
        if not all(term.text.startswith(("len(", "|", "sum(")) for term in subject.terms):
            raise Unreadable
        if subject.terms[0].text.startswith(("len(", "sum(len(")):
            self.claims.words.update(subject.names)
        self._bound(subject.terms, found)

    def _non_empty(self, found: Match) -> None:
        self._compare([Term("1")], "<=", self._as_words(self._described(found, of_words=True)))

    def _string(self, found: Match) -> None:
        if found["named"]:
            subject = Subject(self._marked.pieces[found["named"]].terms)
        else:
            subject = self._subject(found, of_words=True)
        self._as_words(subject)
        if found["binary"]:
            self._set_alphabet(subject.names, frozenset("01"))

    def _set_alphabet(self, names: Iterable[str], letters: frozenset[str]) -> None:
        if not self._subjects.may_be_words(names := list(names)) and not letters <= {
            *string.digits
        }:
            raise Unreadable
        for name in names:
            self.claims.words.add(name)
            self.claims.alphabets[name] = letters

    def _alphabet(self, found: Match) -> None:
        text, letters = found["members"], set[str]()
        for words, members in (
            ("lower ?case|small", string.ascii_lowercase),
            ("upper ?case|capital", string.ascii_uppercase),
            ("digit", string.digits),
        ):
            letters.update(members if re.search(words, text) else "")
        if not letters - set(string.digits) and "letter" in text:
            letters.update(string.ascii_letters)
        spans = [span[0] for span in re.finditer(_SPAN, text)]
        for span in spans:
            ends = [piece.literal for piece in self._marked.within(span) if piece.literal]
            first, last = ends or (span[0], span[-1])
            if len(first) != 1 or len(last) != 1 or first >= last:
                raise Unreadable
            if ends or not letters:
                between = set(map(chr, range(ord(first), ord(last) + 1)))
                classes = (string.ascii_lowercase, string.ascii_uppercase, string.digits)
                letters -= next((set(own) for own in classes if first in own), set())
                letters |= between
            text = text.replace(span, "")
        for piece in self._marked.within(text):
            for value in [term.text for term in piece.terms] or [piece.literal]:
                if re.fullmatch(r"\w-+\w", value):
                    letters.update(map(chr, range(ord(value[0]), ord(value[-1]) + 1)))
                elif len(value) == 1:
                    letters.add(value)
                else:
                    raise Unreadable
        subject = self._subject(found, of_words=True)
        if not letters or " " in letters or not all(term.is_symbol for term in subject.terms):
            raise Unreadable
        self._set_alphabet(subject.names, frozenset(letters))

    def _one_letter(self, found: Match) -> None:
        if found["members"].startswith(("digit", "L", "E")):
            raise Unreadable
        self._alphabet(found)

    def _choice(self, found: Match) -> None:
        values: list[Term] = []
        for piece in self._marked.within(found["values"]):
            values += piece.terms or [Term(f'"{piece.literal}"')]
        is_told = re.match("either|one of", found[0]) or " or " in found[0]
        if len(values) < 2 or not is_told or any(t.text.count('"') > 2 for t in values):
            raise Unreadable
        are_words = any(re.fullmatch(r'"(?!-?\d+").*', value.text) for value in values)
        try:
            subject = self._subject(found, are_words)
        except Unreadable:
            subject = self._subject(found, not are_words)
        self._add(*(one_of(term, values) for term in subject.terms))

    def _occurrences(self, found: Match) -> None:
        """Read "exactly one `S`"."""
        self._check_unconditional(found)
        letter = self._marked.pieces[found["letter"]].literal
        words, texts = self._subjects.words, self._subjects.texts
        named = [name for piece in self._marked.pieces.values() for name in piece.names]
        holders = [name for name in words if any(letter in word for word in words[name])]
        holders = [name for name in holders if name in texts] or [n for n in holders if n in named]
        if len(letter) != 1 or len(holders) != 1 or letter == '"':
            raise Unreadable
        count = joined("count({}, {})", symbol_term(holders), Term(f'"{letter}"'))
        is_list = self._subjects.lists(holders)
        if is_list and re.search(r"\b(?:each|every)\b", self.text):
            raise Unreadable
        sign = {"exactly": "=", "at least": ">=", "at most": "<="}[found["how"]]
        times = self._number(found["times"].replace("once", "one"))
        self._compare([joined("sum({})", count) if is_list else count], sign, times)

    def _sign(self, found: Match) -> None:
        terms = self._described(found).terms
        sign = {"positive": "<", "nonnegative": "<=", "nonzero": "!=", "negative": ">"}
        self._compare([Term("0")], sign[re.sub("strictly| ", "", found[0])], terms)

    def _parity(self, found: Match) -> None:
        form = f"{{}} % 2 = {int(found[0].endswith('odd'))}"
        if found["either"]:
            self._check_unconditional(found)
            terms = [term for piece in self._marked.within(found[0]) for term in piece.terms]
            self._add(joined(" or ".join(form for _ in terms), *terms))
        else:
            self._add(*(joined(form, _operand(term)) for term in self._described(found).terms))

    def _multiple(self, found: Match) -> None:
        (other,) = self._number(found["other"])
        for term in self._subject(found).terms:
            pair = (other, term) if found["divides"] else (term, other)
            self._add(joined("{} % {} = 0", *map(_operand, pair)))

    def _prime(self, found: Match) -> None:
        self._add(*(joined("prime({})", term) for term in self._described(found).terms))

    def _real(self, found: Match) -> None:
        self.claims.reals.update(self._described(found).names)

    def _decimals(self, found: Match) -> None:
        (count,) = self._number(found["count"])
        words = self._subjects.words
        pointed = [name for name in words if any(re.search(r"\d\.\d", w) for w in words[name])]
        try:
            subject = self._subject(found)
            names = [n for n in subject.names if subject.is_named or n in pointed]
        except Unreadable:
            names = []
        if not count.text.isdigit() or not (names := names or pointed):
            raise Unreadable
        is_exact = not found["how"] or found["how"].startswith("exactly")
        for name in names:
            self.claims.decimals[name] = count.text if is_exact else f"up to {count.text}"

    def _list(self, subject: Subject) -> Term:
        """Give the one list that a subject is."""
        lists = [t for t in subject.terms if t.is_symbol and self._subjects.lists(t.uses[0].names)]
        if len(lists) != 1 or (subject.is_named and len(subject.terms) > 1):
            raise Unreadable
        return lists[0]

    def _distinct(self, found: Match) -> None:
        try:
            subject = self._described(found)
        except Unreadable:
            subject = self._described(found, of_words=True)
        is_few = re.search(r"\b(?:two|three|four) $", self._clause_before(found))
        if is_few and not subject.is_named and len(subject.terms) > 2:
            self._graph("loopless")
        elif is_few or not self._subjects.lists(subject.names):
            if len(subject.terms) < 2 or len(subject.terms) > 8 or subject.is_tuple:
                raise Unreadable
            for left, right in combinations(subject.terms, 2):
                self._compare([left], "!=", [right])
        else:
            self._all_different(subject)

    def _all_different(self, subject: Subject) -> None:
        if subject.is_tuple and all(term.is_symbol for term in subject.terms):
            self._add(joined(f"distinct({', '.join('{}' for _ in subject.terms)})", *subject.terms))
        else:
            self._add(joined("distinct({})", self._list(subject)))

    def _no_repeats(self, found: Match) -> None:
        """Read "no id appears twice", and "no two points are equal"."""
        noun = found["noun"].strip()
        if re.search(r"\b(?:pair|edge|road|connection|link)", noun):
            self._graph("simple")
            return
        if re.search("adjacent|neighbo|consecutive", noun):
            raise Unreadable
        subjects = (self._subjects.before(self._sentence, noun, kind) for kind in (False, True))
        if not (subject := next(filter(None, subjects), None)):
            raise Unreadable
        self._all_different(subject)

    def _permutation(self, found: Match) -> None:
        if not found["ends"] and not found["low"] and self._sentence.section == "story":
            raise Unreadable
        named = self._marked.pieces[found["named"]] if found["named"] else None
        item = self._list(Subject(named.terms) if named else self._subject(found))
        ends = self._marked.pieces[found["ends"]].terms if found["ends"] else ()
        ends = (ends[0].parts or ends) if ends else ()
        if found["low"]:
            self._compare(
                self._number(found["low"]), "<=", [item], "<=", self._number(found["high"])
            )
        elif ends:
            self._add(one_of(item, ends))
        elif "0" in self._subjects.words[item.uses[0].names[0]]:
            self._compare([Term("0")], "<=", [item])
        self._add(joined("permutation({})", item))

    def _sorted(self, found: Match) -> None:
        item = self._list(self._described(found))
        is_weak = re.search("non ?(?:in|de)creasing|sorted$", found[0])
        falls = re.search("non ?increasing|(?<!non)(?<!non )decreasing|descending", found[0])
        # Lists "in increasing order" often have equal items, which the samples may show.
        sign = (">" if falls else "<") + "=" * bool(is_weak)
        self.claims.parts += [
            line
            for rule in in_order(item, sign[0] + "=")
            for line in written(rule, self._subjects.symbols)
        ]
        self._add(*in_order(item, sign))

    def _coprime(self, found: Match) -> None:
        terms = self._described(found).terms
        if not 1 < len(terms) < 5:
            raise Unreadable
        self._add(*(joined("gcd({}, {}) = 1", *pair) for pair in combinations(terms, 2)))

    def _balanced(self, found: Match) -> None:
        self._check_unconditional(found)
        words = self._subjects.words
        names = [name for name in self._subjects.texts if set("".join(words[name])) <= set("()")]
        if len(names) != 1 or self._sentence.section == "story":
            raise Unreadable
        self._set_alphabet(names, frozenset("()"))
        self.claims.constraints.append(f"balanced({names[0]})")

    def _some_query(self, found: Match) -> None:
        """Read "at least one query of type 2"."""
        piece = self._marked.pieces[found["tag"] or found["early_tag"]]
        tag = piece.literal or "".join(term.text for term in piece.terms if term.is_constant)
        if not re.fullmatch(r"[^\s\"]+", tag):
            raise Unreadable
        self.claims.constraints.append(f'count("{tag}") >= 1')

    def _acyclic(self, found: Match) -> None:
        self._check_unconditional(found)
        self._graph("acyclic" if self._subjects.is_directed else "forest")

    def _graph(self, *kinds: str) -> None:
        named = [p.names for mark, p in self._marked.pieces.items() if mark[0] == "T"]
        ends = next((n for n in named if len(n) == 2), None) or self._subjects.edges(self._sentence)
        if not ends:
            raise Unreadable
        for kind in kinds:
            if kind == "loopless":
                self.claims.constraints.append(f"{ends[0]} != {ends[1]}")
            elif kind == "simple" and self._subjects.has_ordered_edges:
                self.claims.constraints.append(f"distinct({ends[0]}, {ends[1]})")
            elif kind == "simple" and any(map(eq, *(self._subjects.words[end] for end in ends))):
                self.claims.constraints.append(f"distinct_edges({ends[0]}, {ends[1]})")
            else:
                self.claims.constraints.append(f"{kind}({ends[0]}, {ends[1]})")

    def _graph_kind(self, found: Match) -> None:
        self._check_unconditional(found)
        kinds = [kind for kind in ("simple", "connected", "tree") if kind in found[0]]
        if kinds != ["simple"] and re.search(_MORE_THAN_CONNECTED, self.text):
            raise Unreadable
        if "simple" in kinds and self._subjects.has_ordered_edges:
            kinds.append("loopless")
        self._graph(*kinds)

    def _tree(self, _: Match) -> None:
        """Any mention of a tree will do, if there is one edge fewer than there are vertices."""
        trees = self._subjects.trees()
        if not trees or self._subjects.is_directed or re.search(_MORE_THAN_CONNECTED, self.text):
            raise Unreadable
        self.claims.constraints += [f"tree({u}, {v})" for u, v in trees]

    def _without(self, found: Match) -> None:
        kinds = {"simple": _REPEATS, "loopless": _LOOPS}
        self._graph(*(kind for kind, words in kinds.items() if re.search(words, found[0])))

    def _simple_graph(self, _: Match) -> None:
        self._graph("simple")

    def _loopless(self, _: Match) -> None:
        self._graph("loopless")

    def _apart(self, found: Match) -> None:
        """Read "no two trees are at the same point"."""
        points = self._subjects.points()
        if len(points) != 1 or _CONDITION.search(self._clause_before(found)):
            raise Unreadable
        self.claims.constraints.append(f"distinct({', '.join(points[0])})")

    def _reachable(self, _: Match) -> None:
        if self._subjects.is_directed:
            raise Unreadable
        self._graph("connected")

    def _nothing(self, _: Match) -> None:
        """Read words that restrict nothing."""


def _operand(term: Term) -> Term:
    return joined("({})", term) if re.search(r"[-+*/]", term.text) else term


_R = PhraseReader
_ANY = r"[a-z~VT\d ']"
_GRAPH_KIND = (
    r"(?:(?:simple|connected|undirected|weighted|unweighted|and),? ){0,4}(?:simple|connected)"
    r"(?:,? (?:undirected|directed|weighted|unweighted))* (?:graphs?|network)"
)
_PHRASES: Sequence[tuple[str, Callable[[PhraseReader, Match], None]]] = (
    (
        r"(?:over|across|in|for|among) all (?:the )?(?:test ?cases|tests|cases)(?: in [a-z ]+)?",
        _R._nothing,
    ),
    (r"\(?without (?:any )?leading zero(?:e?s)?\)?|,? possibly with leading zeroe?s", _R._nothing),
    (
        rf"(?:numbered|labell?ed|indexed)(?: with)?(?: integers)?(?: from| between)?"
        rf" (?P<low>{_N}) (?:to|through|and) (?P<high>{_N}){_INCLUSIVE}",
        _R._numbered,
    ),
    (
        rf"(?P<how>(?:{_AT_MOST}|exactly) )?(?P<count>{_N}) (?:(?:decimal )?(?:digits?|places?)"
        r" (?:after|past|following) the (?:decimal )?(?:point|separator|comma)"
        r"|decimals?(?: places?| digits?)?(?! (?:number|integer)))",
        _R._decimals,
    ),
    (r"(?:real|floating point|decimal)(?= (?:number|value))", _R._real),
    (rf"(?:of|with|has|have|having)(?: an?)? lengths?(?: of| is)? {_AMOUNT}", _R._length),
    (rf"(?:is |are )?{_AMOUNT} (?:characters?|letters?|digits?) long", _R._length),
    (
        rf"{_AMOUNT}(?= (?:(?:{_CASE}|english|latin) ){{0,3}}(?:characters|letters)\b)",
        _R._characters,
    ),
    (r"non ?empty", _R._non_empty),
    (rf"{_RANGE} {_TESTS}", _R._tests),
    (rf"the number of {_TESTS}(?: in the input)? (?:is |will be )?{_RANGE}", _R._tests),
    (
        r"(?:(?:consist|compos|compris|made up|contain|form)\w* (?:only |solely |entirely )?"
        r"(?:of |from |by )?|(?<=string )of |(?<=strings )of |(?<=~ )(?=[a-z ]*letters))"
        r"(?:only )?(?:~ )?(?:the )?(?:following )?(?:(?:characters|letters|symbols|digits):? "
        r"(?:from )?)?"
        rf"(?P<members>{_MEMBERS})(?: only)?",
        _R._alphabet,
    ),
    (rf"(?<=\b(?:is|be) )an? (?P<members>{_MEMBERS})", _R._one_letter),
    (rf"(?:(?<=\bis )|(?<=\bare ))(?P<members>{_MEMBERS})", _R._one_letter),
    (
        r"(?:either |one of (?:the )?(?:following )?(?:[a-z]+s:? )?|(?<=\bis )|(?<=\bare )|"
        r"(?<=\bbe )"
        rf"|(?<=integers ))(?P<values>{_VALUES})(?= ?(?:$|[,.;:)(]|and|sep))",
        _R._choice,
    ),
    (r"(?P<binary>binary )?strings?(?= (?P<named>V\d+))", _R._string),
    (r"(?:(?P<binary>binary )|(?<=is a )|(?<=are ))strings?(?P<named>)", _R._string),
    (
        rf"(?P<how>exactly|at least|at most) (?P<times>{_N})(?: of V\d+| [a-z]+){{0,6}}? "
        r"(?P<letter>L\d+)",
        _R._occurrences,
    ),
    (
        r"(?P<letter>L\d+) (?:occurs|appears) (?P<how>exactly|at least|at most) (?P<times>once"
        rf"|{_N})"
        r"(?: times)?(?: in the (?:whole )?(?:grid|map|string))?",
        _R._occurrences,
    ),
    (
        rf"(?P<abs>absolute values?(?: of| is| are)? )?{_RANGE}"
        r"(?P<abs_after> (?:in|by) (?:absolute value|magnitude))?",
        _R._range,
    ),
    (rf"(?<=\bis ){_AMOUNT}(?=\.?$)", _R._length_is),
    (r"(?:strictly )?positive|non ?negative|non ?zero", _R._sign),
    (r"(?P<either>V\d+ or V\d+ (?:is )?)?(?:even|odd)", _R._parity),
    (
        r"(?:a multiple of|multiples of|divisible by|(?P<divides>a divisor of|divides)) "
        rf"(?P<other>{_N})",
        _R._multiple,
    ),
    (r"(?:pairwise )?(?:co ?prime|relatively prime)", _R._coprime),
    (r"primes?", _R._prime),
    (
        r"(?:balanced|correct|regular|valid) (?:bracket|parenthes[ei]s) (?:sequence|string)",
        _R._balanced,
    ),
    (
        r"at least one (?:(?:query|operation) (?:is )?(?:of|with) (?:the )?type (?P<tag>[EL]\d+)"
        r"|(?:type )?(?P<early_tag>[EL]\d+) (?:query|operation))",
        _R._some_query,
    ),
    (r"(?<=is )(?:acyclic|a forest|a dag)|(?:a )?directed acyclic graph|no cycles?", _R._acyclic),
    (
        rf"(?:no|neither|without|not (?:contain|have)(?: any)?) (?:{_LOOPS}|{_REPEATS})"
        rf"(?:,? (?:or|nor|and)(?: no)? (?:{_LOOPS}|{_REPEATS}))?(?: between {_ANY}+)?",
        _R._without,
    ),
    (rf"no {_ANY}{{1,60}} (?:to|with|and) itself", _R._loopless),
    (
        rf"(?:for|between) (?:each|every|any) (?:pair of|two) {_ANY}{{1,40}} at most one {_ANY}+"
        rf"|at most one [a-z ]{{1,40}} (?:between|connect\w+) (?:each|every|any|the same|a) {_ANY}+"
        rf"|(?:each|every) (?:pair|edge|road) {_ANY}{{0,40}}(?:listed|given|appears?|occurs?)"
        r" (?:exactly|at most|only) once"
        r"|no two [a-z]+ connect the same (?:pair of|two) [a-z]+",
        _R._simple_graph,
    ),
    (
        r"no (?P<noun>[a-z ]{1,40}?)(?: [TV]\d+)? (?:will )?(?:appears?|occurs?|(?:is|be) "
        r"(?:given|listed))"
        r" (?:twice|more than once)",
        _R._no_repeats,
    ),
    (
        r"no two (?P<noun>[a-zV\d ]{1,40}?) (?:(?:are|will be) (?:equal|identical|the same)"
        r"|coincide)",
        _R._no_repeats,
    ),
    (
        rf"{_GRAPH_KIND}"
        r"|(?:(?<=graph is )|(?<=graph will be )|(?<=network is ))(?:simple|connected)(?: and "
        r"(?:simple|connected))?"
        r"|(?:is|are|forms?|given|be)(?: an?)?(?: undirected| weighted| unweighted)* trees?",
        _R._graph_kind,
    ),
    (
        r"(?:possible to|can) (?:travel|get|go|reach|walk|move)[a-z ]{0,20} (?:any|every|each|all)"
        r" [a-z ]{1,30}(?:any|every|each|all) other[a-z ]*"
        r"|(?:any|every|each) [a-z]+ (?:can be reached|is reachable) from (?:any|every) [a-z ]+",
        _R._reachable,
    ),
    (
        r"permutations?(?: (?P<named>V\d+))?(?: of(?: the)?(?: integers| numbers)?"
        rf"(?:(?: from)? (?P<low>{_N}) (?:to|through) (?P<high>{_N})| (?P<ends>E\d+)))?(?! of)",
        _R._permutation,
    ),
    (
        r"(?:(?:the|a) )?trees?|(?:exactly one|a unique) (?:simple )?(?:path|route|way)"
        r" (?:between|from) (?:each|every|any) [a-z ]+",
        _R._tree,
    ),
    (
        rf"no two [a-z ]{{1,50}} the (?:exact )?same {_PLACE}"
        rf"|(?:all|the) [a-z ]{{1,40}} (?:at|in|on|have) {_DIFFERENT} {_PLACE}",
        _R._apart,
    ),
    (rf"{_DIFFERENT}(?: from each other)?(?! from)", _R._distinct),
    (
        rf"(?:sorted )?in (?:strictly )?{_MONOTONE} order|(?:strictly )?{_MONOTONE}"
        r"|sorted(?! (?:by|in))",
        _R._sorted,
    ),
)
