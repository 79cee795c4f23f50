"""Which variables a phrase is about: those that it names, or those that a noun refers to."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from judge.input_spec.from_statement.constraints.marking import MARK, Marked
from judge.input_spec.from_statement.constraints.symbols import Symbols
from judge.input_spec.from_statement.constraints.terms import Term, joined, symbol_term
from judge.input_spec.from_statement.layout import Layout
from judge.input_spec.from_statement.sentences import Sentence
from judge.input_spec.infer.shapes import is_number
from judge.input_spec.language.description import Description
from judge.input_spec.language.expressions import Binary, Constant, Expression
from judge.input_spec.language.format_tree import Array, Field, Line, Repeat, nodes_of

READ = "~"  # Takes the place of words that have been read.
NUMBERS = "(?:integer|number|value|real|float|element|item|entry|entrie|digit)s?"
WORDS = "(?:string|word|name|character|letter|row|cell|square|grid|map)s?"
TUPLES = "(?:pair|point|edge|coordinate|position|location|triple|tuple|place|spot)s?"
_PLACES = "(?:point|coordinate|position|location)s?"
_NOUN = re.compile(f"{NUMBERS}|{WORDS}|lines?|sequence|array|list")
_LINK = re.compile(
    r"is|are|be|being|will|must|shall|an?|all|each|both|and|[,(:~-]|has|have|having|that|which"
    r"|only|guaranteed|to|always|also|pairwise|mutually|with|whose|given|listed|lies?|satisf\w+"
    r"|single|space|separated|non|empty|nonempty|positive|negative|distinct|it|they|these|this|them"
    r"|in|the|input|of|contains?|containing|consists?|consisting|written|as|does|do|i\.?e\.?|I\d+"
)
_LIST = r"(?:[VET]\d+(?:,? and |, | or )(?:each |all )?){0,12}[VET]\d+"
_NAMED = re.compile(rf"{_LIST}$")
_NAMED_AFTER = re.compile(
    rf"(?:[a-z~-]+ |E\d+ ){{0,3}}?(?:{NUMBERS}|{WORDS}|{TUPLES})[,:]? \(?({_LIST}|R\d+)"
)
_MEASURE = re.compile(
    r"\b(?:(?P<sum>sum|total)(?: of)?(?: all| the)* ?\(?)?"
    r"(?:(?:the )?(?P<len>(?:lengths?|number of (?:characters|letters))(?: of| in)?)"
    r"|(?P<abs>absolute values? of))?(?: ?\b(?:all|each|every|any|the|an?|given|input)\b)*"
    rf"(?: ?(?:{NUMBERS}|{WORDS}))? ?\(?$"
)
_DERIVED = re.compile(r"\b(?:number of|answer|output|product|difference|distance|result|average)")
_GRAPH = re.compile(
    r"\b(?:graph|edge|road|vert|node|connect|friend|arête|kant|väg|bridge|tunnel|flight|street|cable|corridor|highway)"
)
_INTERVALS = re.compile(
    r"\b(?:interval|range|segment|sub(?:str|arr|seq)|inclusive|quer[yi]|period)"
)
_HIERARCHY = re.compile(
    r"\b(?:tree|root|parent|father|boss|manager|supervisor|superior|subordinate|hierarch|chef"
    r"|förälder)"
)
_REPEATS_ALLOWED = re.compile(
    r"\b(?:may|can|might)\b[a-z ]{0,30} (?:multiple|parallel|several|more than one|self|loops"
    r"|itself)"
)
_FROM_TO = re.compile(r"\bfrom (?:[a-z]+ ){0,2}V\d+ to (?:[a-z]+ ){0,2}V\d")
_BOTH_WAYS = re.compile(r"\b(?:undirected|bidirectional|two way|both (?:directions|ways))")
_PRONOUN = re.compile(r"\b(?:it|they|(?:each|both|all) of them)(?: only| is| are)? $")
_NUMBERING = re.compile(r"\bnumbered (?:from )?E\d+(?: (?:to|through) V\d+)?")
_FAR = 200


def _is_one_fewer(count: Expression | None) -> bool:
    return isinstance(count, Binary) and (count.function, count.right) == ("-", Constant(1))


class Subject(NamedTuple):
    terms: tuple[Term, ...]
    is_tuple: bool = False
    is_named: bool = True  # If not, it may have more variables than were meant.

    @property
    def names(self) -> list[str]:
        return [name for term in self.terms for use in term.uses for name in use.names]


class Subjects:
    """What the whole statement shows about its variables."""

    def __init__(
        self,
        layout: Layout,
        untyped: Description,
        words: Mapping[str, Sequence[str]],
        sentences: Mapping[Sentence, Marked],
        subtasks: Sequence[Marked] = (),
    ) -> None:
        self.untyped, self.words, self.subtasks = untyped, words, subtasks
        self.symbols = Symbols(layout, untyped, None)
        self._introduced, self.sentences = layout.introduced, sentences
        self.texts = {name for name in words if not all(map(is_number, words[name]))}
        self.texts |= layout.texts
        ranges = [
            piece
            for sentence, marked in sentences.items()
            for piece in marked.pieces.values()
            if piece.chain and piece.chain.signs[0][0] == "<"
            if sentence.section in ("input", "constraints")
        ]
        # The variables that a formula of the input or of the constraints is about.
        self.bounded = {name for piece in ranges for name in piece.names}
        # Those that get an upper bound there. The `n` of `u <= n` does not.
        sides = (side for piece in ranges if piece.chain for side in piece.chain.sides[:-1])
        uses = (use for side in sides for term in side for use in term.uses)
        self.bounded_above = {name for use in uses for name in use.names}
        text = " ".join(marked.text for marked in sentences.values())
        self.is_directed = bool(
            re.search(r"\b(?:directed|one way|unidirectional|(?:each|one) direction)", text)
        )
        edges = [
            marked.text
            for sentence, marked in sentences.items()
            if self.pairs and self.pairs[0][0] in self.introduced(sentence)
        ]
        self.may_be_directed = self.is_directed or bool(
            any(map(_FROM_TO.search, edges)) and not _BOTH_WAYS.search(text)
        )
        # A task may be to direct the edges of a graph that is not directed.
        is_between = "undirected" in text and any("between" in edge for edge in edges)
        self.has_ordered_edges = (self.may_be_directed and not is_between) or "bipartite" in text
        self.allows_repeats = bool(_REPEATS_ALLOWED.search(text))
        self.is_graph = self.is_directed or bool(_GRAPH.search(text))
        self.has_intervals = bool(_INTERVALS.search(text))
        self.has_hierarchy = bool(_HIERARCHY.search(text))

    def may_be_words(self, names: Iterable[str]) -> bool:
        """Whether no formula bounds these as numbers, unless the samples show that they are not."""
        chains = (piece.chain for m in self.sentences.values() for piece in m.pieces.values())
        terms = (term for own in chains if own and own.signs[0][0] == "<" for term in own.terms)
        numbers = {name for term in terms if term.is_symbol for name in term.uses[0].names}
        return (numbers - self.texts).isdisjoint(names)

    def introduced(self, sentence: Sentence) -> tuple[str, ...]:
        return self._introduced.get(sentence, ())

    def latest(self, sentence: Sentence) -> tuple[str, ...]:
        """Give the variables of this sentence, or else of the last one before it that has any."""
        earlier = [own for own in self._introduced if own.number <= sentence.number]
        is_near = earlier and sentence.section == "input"
        return self._introduced[max(earlier, key=lambda own: own.number)] if is_near else ()

    def lists(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if self.symbols.is_list(name)]

    @cached_property
    def rows(self) -> list[list[str]]:
        """List the numbers on each repeated line."""
        lines = (node for node in nodes_of(self.untyped.format_tree) if isinstance(node, Line))
        rows = (line.kinds[0] for line in lines if len(line.kinds) == 1)
        fields = (self.lists(word.name for word in row if isinstance(word, Field)) for row in rows)
        return [[name for name in names if name not in self.texts] for names in fields]

    @cached_property
    def tags(self) -> list[str]:
        """List the first words of the kinds of line."""
        return next((list(s.first_words) for s in self.untyped.slots.values() if s.first_words), [])

    @cached_property
    def sizes(self) -> set[str]:
        """Find the numbers on the lines that say how many lines follow, such as `n m`."""
        repeats = (node for node in nodes_of(self.untyped.format_tree) if isinstance(node, Repeat))
        counts = {name for repeat in repeats for name in repeat.count.names}
        return {name for row in self.rows if counts.intersection(row) for name in row}

    @cached_property
    def numbering(self) -> str | None:
        """Find the `n` of "numbered from 1 to n", if there is only one."""
        found = {
            name
            for marked in self.sentences.values()
            for phrase in _NUMBERING.findall(marked.text)
            for piece in marked.within(phrase)
            for name in piece.names
        }
        return found.pop() if len(found) == 1 else None

    @cached_property
    def _indexes(self) -> set[str]:
        """Find the variables whose upper bound is another, as with `u <= n`."""
        pieces = (piece for marked in self.sentences.values() for piece in marked.pieces.values())
        chains = (piece.chain for piece in pieces if piece.chain)
        return {
            name
            for chain in chains
            for at, sign in enumerate(chain.signs)
            if sign[0] == "<"
            if any(
                self.sizes.issuperset(self.lists(use.names))
                for term in chain.sides[at + 1]
                for use in term.uses
            )
            for side in chain.sides[: at + 1]
            for term in side
            for use in term.uses
            for name in use.names
        }

    @cached_property
    def pairs(self) -> list[tuple[str, str]]:
        """List the pairs on repeated lines that may be the ends of an edge."""
        items = [row for row in self.rows if self.sizes.isdisjoint(row)]
        rows = [[name for name in row if name in self._indexes] for row in items]
        if all(len(row) < 2 for row in rows):
            amounts = self.bounded - self._indexes
            rows = [[name for name in row if name not in amounts] for row in items]
        return [(row[0], row[1]) for row in rows if len(row) > 1]

    def trees(self) -> list[tuple[str, str]]:
        """List the pairs that are on `n - 1` lines."""
        return [pair for pair in self.pairs if self._is_on_all_but_one(pair[0])]

    def parents(self) -> list[str]:
        """List what may be the parent of each vertex but the first: `n - 1` numbers."""
        ends = {name for pair in self.pairs for name in pair}
        firsts = [row[0] for row in self.rows if row and row[0] not in ends]
        lines = (node for node in nodes_of(self.untyped.format_tree) if isinstance(node, Line))
        arrays = [word for line in lines for word in line.kinds[0] if isinstance(word, Array)]
        names = [name for name in firsts if self._is_on_all_but_one(name)]
        names += [array.name for array in arrays if _is_one_fewer(array.length)]
        return [] if self.trees() else [name for name in names if name not in self.texts][:1]

    def _is_on_all_but_one(self, name: str) -> bool:
        repeats = (node for node in nodes_of(self.untyped.format_tree) if isinstance(node, Repeat))
        key = self.untyped.slots[name].scope[-1]
        return any(repeat.key == key and _is_one_fewer(repeat.count) for repeat in repeats)

    def is_query(self, name: str) -> bool:
        """Whether the sentence that brings in a variable calls its line a query."""
        sentences = (own.wording for own, names in self._introduced.items() if name in names)
        return any(re.search(r"\bquer(?:y|ies)\b", text) for text in sentences)

    def points(self) -> list[list[str]]:
        """List the coordinates on each repeated line that has some."""
        rows = ([name for name in row if name[0] in "xyzXYZ"] for row in self.rows)
        return [row for row in rows if len({name[0] for name in row}) == len(row) > 1]

    def edges(self, sentence: Sentence) -> tuple[str, str] | None:
        pairs = self.pairs
        are_queries = any(
            other.section == "input"
            and other.number < sentence.number
            and re.search(r"\blines\b.*\bqueries", other.wording)
            for other in self.sentences
        )
        near = self.introduced(sentence) if are_queries else self.latest(sentence)
        own = (pair for pair in pairs if pair[0] in near)
        return next(own, None) or next(iter(pairs), None)

    def before(self, sentence: Sentence, text: str, of_words: bool = False) -> Subject | None:
        """Find the subject of a phrase, given the text before the phrase."""
        marked = self.sentences[sentence]
        if of_words and _PRONOUN.search(text) and (own := self.latest(sentence)):
            return self._of_kind(own, of_words)
        words = re.findall(r"[A-Z]\d+|[a-z']+|\S", text[-_FAR:])
        passed: list[str] = []
        while words and (_LINK.fullmatch(words[-1]) or _NOUN.fullmatch(words[-1])):
            passed.append(words.pop())
            if passed[-1] == "of" and words and words[-1] == "number":
                return None
            if words and words[-1] == ")" and "(" in words:
                del words[len(words) - 1 - words[::-1].index("(") :]
        if not passed and words[-1:] == [")"] and "(" in words:
            return self.before(sentence, text[: text.rindex("(")], of_words)
        head = " ".join(words).replace(" ,", ",")
        is_count = bool(passed) and not re.fullmatch(
            r"is|are|will|must|shall|[,(:~-]|ha\w+|con\w+|each|all|both|that|which|with|only"
            r"|lies?|satisf\w+|do|does|in|of|I\d+",
            passed[-1],
        )
        is_count |= len(passed) > 1 and passed[-1] == READ and bool(_NOUN.fullmatch(passed[-2]))
        if words and words[-1][0] == "R" and MARK.fullmatch(words[-1]):
            chain = marked.pieces[words[-1]].chain
            assert chain
            sides = (side for side in chain.sides if all(term.is_symbol for term in side))
            return Subject(side) if (side := next(sides, None)) else None
        if not is_count and (named := _NAMED.search(head)):
            return self._measured(self._named(marked, named[0]), head[: named.start()])
        phrase = re.split(r"[,;:(]| that ", " ".join([*words, *reversed(passed)]))
        return self._unnamed(sentence, words, passed, of_words, max(phrase[-2:], key=len))

    def after(self, sentence: Sentence, text: str, of_words: bool = False) -> Subject | None:
        """Find what an adjective describes, given the text after it."""
        marked, text = self.sentences[sentence], text.lstrip()
        found = _NAMED_AFTER.match(text) or re.match(rf"({_LIST})", text)
        if found and found[1][0] != "R":
            subject = self._named(marked, found[1])
            is_plural = re.match(rf"[^A-Z]*?\b(?:{NUMBERS}|{WORDS})(?<=s)\b", text)
            if not is_plural or len(subject.names) > 1 or self.lists(subject.names):
                return subject
        if re.match(rf"(?:[a-z~-]+ |E\d+ ){{0,2}}?{TUPLES}\b", text):
            points = [row for row in self.points() if row[0] in self.introduced(sentence)]
            points = points or self.points()
            terms = tuple(symbol_term([name]) for name in points[0]) if len(points) == 1 else ()
            return Subject(terms, is_tuple=True) if terms else None
        return self._of_kind(self.introduced(sentence), of_words)

    def _named(self, marked: Marked, text: str) -> Subject:
        terms = tuple(term for piece in marked.within(text) for term in piece.terms)
        return Subject(terms, is_tuple=text[0] == "T")

    def _measured(self, subject: Subject | None, lead: str) -> Subject | None:
        """Apply what comes before a subject, as in "the sum of the lengths of"."""
        if not subject or not subject.terms or any(term.is_constant for term in subject.terms):
            return None
        measure = _MEASURE.search(lead.strip())
        rest = lead.strip()[: measure.start()].strip() if measure else lead.strip()
        if re.search(
            r"\b(?:some|(?<!contains )one|no|last|first|largest|smallest|two|adjacent)$", rest
        ):
            return None
        if re.search(r"\b(?:of|in|from|between|to|than|by|for)$", rest):
            owner = re.sub(r" ?\b(?:of|in)$", "", rest)
            is_each = re.search(rf"\b(?:each|all|both|(?:{_NOUN.pattern})|~|and)$", owner)
            if not is_each or _DERIVED.search(owner[-30:]):
                return None
        terms = subject.terms
        for function in ("abs", "len", "sum"):
            if measure and measure[function]:
                is_array = function == "len" and set() < {*subject.names} <= self.texts
                form = self.symbols.length_of(subject.names[0]) if is_array else function + "({})"
                terms = tuple(joined(form, term) for term in terms)
        return subject._replace(terms=terms)

    def _unnamed(
        self, sentence: Sentence, words: list[str], passed: list[str], of_words: bool, phrase: str
    ) -> Subject | None:
        nouns = [word for word in passed if _NOUN.fullmatch(word)]
        last = words[-1] if words else ""
        if words[-2:-1] in (["its"], ["their"]) and last.startswith("length"):
            return self._measured(self.before(sentence, " ".join(words[:-2]), True), "length of")
        if last in ("length", "lengths") and not nouns:
            return self._measured(self.before(sentence, " ".join(words[:-1]), True), "length of")
        is_measured = last in ("length", "lengths", "sum", "total", "absolute")
        of_words = of_words or last.startswith("length")
        of_words |= any(re.fullmatch(WORDS, noun) for noun in nouns)
        names: Sequence[str] = ()
        if own := self.introduced(sentence):
            names = own if nouns or not last or {"each", "all"} & {*passed} else ()
        elif _DERIVED.search(phrase):
            return None
        if not names and re.fullmatch(_PLACES, last) and (points := self.points()):
            terms = tuple(symbol_term([name]) for point in points for name in point)
            return Subject(terms, is_tuple=len(points) == 1, is_named=False)
        if not names and last and not is_measured:
            names = self._called(last, sentence)
        if not names and (not last or is_measured or last in ("every", "any", "coordinates")):
            is_all = {"these", "this", "they", "it"}.isdisjoint(passed)
            is_all &= sentence.section != "story" and bool(nouns or last == "coordinates")
            names = list(self.words) if is_all else self.latest(sentence)
        if not names and of_words and sentence.section == "story" and len(self.texts) == 1:
            names = list(self.texts)
        subject = self._of_kind(names, of_words)
        if subject and re.fullmatch(TUPLES, last) and len(subject.terms) > 1:
            subject = subject._replace(is_tuple=True)
        if not is_measured:
            return subject
        lead = " ".join(words[-4:]).replace("absolute", "absolute value") + " of"
        return self._measured(subject, lead) if last != "total" else None

    def _called(self, noun: str, sentence: Sentence) -> Sequence[str]:
        """Find the variables that were introduced with a noun."""
        stem = re.escape(re.sub("(?:ies|y|e?s|e)$", "", noun))
        if len(stem) < 2 or not noun.isalpha():
            return ()
        used = rf"(?<!number of )\b{stem}(?:ies|y|e?s|e)?\b"
        beside = rf"(V\d+)(?: \(?R\d+\)?)?,? (?:is |are )?the {used}|{used} (V\d+)"
        for other in sorted(self._introduced, key=lambda own: -own.number):
            marked, own = self.sentences.get(other), self._introduced[other]
            if marked and other != sentence and re.search(used, marked.text):
                found = re.search(beside, marked.text)
                named = marked.pieces[found[1] or found[2]].names if found else ()
                return [name for name in named if name in own] or self.lists(own) or own
        return ()

    def _of_kind(self, names: Sequence[str], of_words: bool) -> Subject | None:
        fitting = [name for name in names if (name in self.texts) == of_words]
        if of_words and not fitting:  # They may be words of digits.
            fitting = self.lists(names) or list(names)
            fitting = fitting if len(fitting) == 1 else []
        terms = tuple(symbol_term([name]) for name in fitting)
        return Subject(terms, is_named=False) if terms else None
