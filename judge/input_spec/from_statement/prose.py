"""Finding the layout that a statement describes in words.

Prose is too varied to parse. So each mention offers a few readings, each with a cost for what it
leaves unexplained, and the samples rule out most of them. A beam search keeps the cheapest.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import count as numbers_from
from itertools import takewhile
from typing import NamedTuple

from judge.errors import JudgeError
from judge.input_spec.from_statement.fitting import words_of
from judge.input_spec.from_statement.layout import Layout, StatedRule, Unread
from judge.input_spec.from_statement.mentions import Count, Counted, Mention, Symbol, mentions_of
from judge.input_spec.from_statement.outline import (
    Length,
    Line,
    Loop,
    Outline,
    Row,
    Words,
    input_format,
)
from judge.input_spec.from_statement.sentences import Sentence
from judge.input_spec.language.expression_parser import ExpressionParser
from judge.input_spec.language.format_tree import Slot
from judge.input_spec.language.notation import Clause
from judge.input_spec.language.reading import lines_of

_BEAM = 16
# How much more than the best draft another may cost. The wider searches are seldom needed.
_SLACKS = (2.4, 4.8, 8.0)
_MOST_STEPS = 6000
_MOST_MENTIONS = 60
_MOST_WORDS = 2000  # Of the samples that steer the search. All of them check its result.
_MOST_FIELDS = 12
_MOST_KINDS = 12
_DEEPEST = 3
_UNTOLD_LINES = 3  # That the samples may have after all that the statement tells of.
_RESERVED = frozenset(
    [
        "i",
        "or",
        "and",
        "in",
        "mod",
        "line",
        "lines",
        "test",
        "tests",
        "min",
        "max",
        "sum",
        "len",
        "abs",
        "count",
    ]
)

# A step that costs this much goes against the statement, so the layout is doubted.
_DOUBTFUL = 2.0
_UNTOLD = 3.0
_AS_LOOP = {Counted.LINES: 0, Counted.OTHER: 0.6, Counted.VALUES: 1.2, Counted.LETTERS: 2}
_AS_LIST = {Counted.VALUES: 0, Counted.OTHER: 0.5, Counted.LETTERS: 0.5, Counted.LINES: 2.5}
_UNUSED = {Counted.LINES: 2.5, Counted.VALUES: 2, Counted.OTHER: 0, Counted.LETTERS: 0}
_UNUSED_SYMBOL = 0.7
_UNSURE_LAYOUT = "It is not certain that this part of the format was understood."
_NOTHING = Mention(Sentence("", "input", -1), (), (), (), "", False, False, False, False)


class Introduced(NamedTuple):
    variable: str
    symbol: str  # It is empty if the statement has none.
    mention: Mention


@dataclass(frozen=True)
class Draft:
    outline: Outline
    cost: float = 0
    variables: tuple[Introduced, ...] = ()
    doubts: tuple[Sentence, ...] = ()
    # For the innermost loop, the statement counts lines, so its body should be one line.
    is_one_line: bool = False
    # The counts and symbols of the current mention that have been used.
    used: frozenset[Count | Symbol] = field(default_factory=frozenset)

    @property
    def names(self) -> dict[str, str]:
        return {own.symbol: own.variable for own in self.variables if own.symbol}

    def paying(self, cost: float, mention: Mention) -> Draft:
        doubts = (*self.doubts, mention.sentence) if cost >= _DOUBTFUL else self.doubts
        return replace(self, cost=self.cost + cost, doubts=doubts)

    def using(self, *parts: Count | Symbol | None) -> Draft:
        return replace(self, used=self.used.union(filter(None, parts)))

    def length(self, formula: str) -> Length | None:
        """Read a count, if it needs only values that come before it."""
        visible = self.outline.visible
        names = {symbol: name for symbol, name in self.names.items() if name in visible}
        return _length(formula, tuple(names.items()), self.outline.depth > 0)

    def naming(self, symbols: Sequence[Symbol | None], mention: Mention) -> tuple[Draft, list[str]]:
        """Make a variable for each symbol. None stands for a value that has no symbol."""
        variables, written = list(self.variables), {symbol.name for symbol in mention.symbols}
        for symbol in symbols:
            taken = {*_RESERVED, *(own.variable for own in variables)}
            stem = re.sub(r"\W", "", symbol.name) if symbol else "value"
            options = (f"{stem}{number if number > 1 else ''}" for number in numbers_from(1))
            name = next(n for n in options if n not in taken and (n == stem or n not in written))
            variables.append(Introduced(name, symbol.name if symbol else "", mention))
        names = [own.variable for own in variables[len(self.variables) :]]
        return replace(self, variables=tuple(variables)).using(*symbols), names


def prose_layouts(
    sentences: Sequence[Sentence], samples: Sequence[bytes], is_flattened: bool
) -> Iterator[Layout]:
    """Yield the layouts that fit the samples, the likeliest first."""
    told = [own for own in sentences if own.section == "input" and not own.is_verbatim]
    mentions = mentions_of(told[:_MOST_MENTIONS], is_flattened)[:_MOST_MENTIONS]
    if not mentions:
        return
    empty, effort = Outline.empty(_steering(samples)), iter(range(_MOST_STEPS))
    searches = (_search(mentions, empty, slack, effort) for slack in _SLACKS)
    for draft in next(filter(None, searches), []):
        if (layout := _layout(draft, mentions, sentences, samples)) is not None:
            yield layout


def _search(
    mentions: Sequence[Mention], empty: Outline, slack: float, effort: Iterator[int]
) -> list[Draft]:
    """Give the drafts that cover the samples. Each step of the search takes one from `effort`."""
    tests = next((mention for mention in mentions if mention.names_tests), None)
    drafts, done = [Draft(empty)], []
    for at, mention in enumerate([*mentions, *[_NOTHING] * _UNTOLD_LINES]):
        drafts = _Reader(mention, mentions[at + 1 :], bool(tests), slack, effort).after(drafts)
        if at >= len(mentions) - 1 and (done := list(filter(None, map(_finished, drafts)))):
            break
    for at, draft in enumerate(done):
        loops = (node for node in draft.outline.loop.body if isinstance(node, Loop))
        if tests and not any(loop.are_tests for loop in loops):
            done[at] = draft.paying(_DOUBTFUL, tests)
    return _cheapest(done)


def _steering(samples: Sequence[bytes]) -> list[list[Words]]:
    chosen, words = [], 0
    for sample in sorted(samples, key=len):
        lines = [tuple(line.split()) for line in lines_of(sample)]
        words += sum(len(line) + 1 for line in lines)
        if chosen and words > _MOST_WORDS:
            break
        chosen.append(lines)
    return chosen


def _cheapest(drafts: list[Draft]) -> list[Draft]:
    """Keep the best draft of each shape."""
    best: dict[object, Draft] = {}
    for draft in sorted(drafts, key=lambda draft: draft.cost):
        best.setdefault(_shape(draft.outline), draft)
    return list(best.values())[:_BEAM]


def _shape(outline: Outline) -> tuple[str, ...]:
    return (*(_shape(outline.outer) if outline.outer else ()), input_format([outline.loop]))


def _finished(draft: Draft) -> Draft | None:
    outline: Outline | None = draft.outline
    while outline and outline.outer:
        outline = outline.closed()
    if not outline or not outline.loop.body or not all(own.has_ended for own in outline.cursors):
        return None
    return replace(draft, outline=outline)


@lru_cache(maxsize=4096)
def _length(formula: str, names: tuple[tuple[str, str], ...], is_in_loop: bool) -> Length | None:
    variables = dict(names)

    def variable(found: re.Match[str]) -> str:
        written = re.sub(r"[\\{}]", "", found[0])
        base = written.partition("_")[0]
        if known := variables.get(written) or variables.get(base):
            return known
        if written == "i" and is_in_loop:
            return written
        return "*".join(variables.get(letter, "?") for letter in written)

    text = re.sub(r"\\?[^\W\d_]+(?:_(?:\{[^{}]*\}|\w))?", variable, formula)
    text = re.sub(r"(?<=\w) +(?=\w)|(?<![\w])([0-9]+)(?=[^\W\d])", r"\1*", text)
    text = text.replace(" ", "").replace("{", "(").replace("}", ")")
    clause = Clause(text)
    slots = {name: Slot((), at, clause) for at, name in enumerate(variables.values())}
    try:
        parser = ExpressionParser(text, clause, slots)
        expression = parser.expression()
        parser.finish()
    except JudgeError:
        return None
    return Length(text, expression)


class _Reader:
    """Gives the ways to go on from a draft by one mention."""

    def __init__(
        self,
        mention: Mention,
        later: Sequence[Mention],
        names_tests: bool,
        slack: float,
        effort: Iterator[int],
    ) -> None:
        self._slack, self._effort, self._ceiling = slack, effort, math.inf
        self._mention, self._later, self._names_tests = mention, later, names_tests
        # "The next line has $n$ numbers. The $i$-th is $a_i$" tells of one line in two sentences.
        self._sequel = list(takewhile(lambda own: not own.names_line, later[:2]))
        # How many values the words say that a line has.
        kinds = (Counted.VALUES, Counted.LETTERS)
        counts = (count for count in mention.counts if count.counted in kinds and not count.of)
        self._widths = [
            int(own.formula) for own in counts if re.fullmatch("[0-9]{1,3}", own.formula)
        ]

    def after(self, drafts: Sequence[Draft]) -> list[Draft]:
        found = []
        for new in (new for draft in drafts for new in self._readings(draft)):
            self._ceiling = min(self._ceiling, new.cost + self._slack)
            found.append(new)
        return _cheapest([new for new in found if new.cost <= self._ceiling])

    def _is_hopeless(self, draft: Draft) -> bool:
        return draft.cost > self._ceiling or next(self._effort, None) is None

    def _readings(self, draft: Draft) -> Iterator[Draft]:
        mention, draft = self._mention, replace(draft, used=frozenset())
        is_cued = mention.names_line or mention.goes_on or not draft.variables
        yield self._settled(draft.paying(1.0 * mention.names_line, mention), draft)
        if not (is_cued or mention.symbols or self._widths or mention is _NOTHING):
            return
        cost = _UNTOLD if mention is _NOTHING else 0 if is_cued else 1.2
        steps = list(self._steps(draft.paying(cost, mention)))
        # One sentence may tell of several lines without saying so.
        for _ in range(3):
            steps = _cheapest(steps)[: _BEAM // 4]
            yield from (self._settled(step, draft) for step in steps)
            further = (
                step.paying(1.4, mention) for step in steps if self._unexplained(step, draft)
            )
            steps = [new for step in further for new in self._steps(step)]

    def _settled(self, draft: Draft, before: Draft) -> Draft:
        """Charge for what the mention says and the draft has not used."""
        costs = self._unexplained(draft, before)
        is_skipped = draft.outline is before.outline and not self._mention.names_line
        # A sentence that only explains may name lists and their lengths again.
        cost = min(sum(costs), 1.0) if is_skipped else sum(costs)
        doubted = draft.paying(max(costs, default=0), self._mention) if not is_skipped else draft
        return replace(doubted, cost=draft.cost + cost)

    def _unexplained(self, draft: Draft, before: Draft) -> list[float]:
        known, costs = draft.names, []
        used = {draft.length(own.formula) for own in draft.used if isinstance(own, Count)}
        used |= {outline.loop.count for outline in _open(before.outline)}  # type: ignore[misc]
        for count in self._mention.counts:
            length = draft.length(count.formula)
            is_new = count not in draft.used and length not in used
            if is_new and length and length.expression.names and count.of not in before.names:
                costs.append(_UNUSED[count.counted])
        declared = (own for own in self._mention.symbols if own.is_declared)
        costs += [_UNUSED_SYMBOL for own in declared if own.name not in known]
        return [cost for cost in costs if cost]

    def _steps(self, draft: Draft) -> Iterator[Draft]:
        for start in () if self._is_hopeless(draft) else self._starts(draft):
            yield from self._lines(start)
            for opened in self._openings(start):
                yield opened.paying(0.4, self._mention)  # Its body may be told of later.
                yield from self._lines(opened)
                # As in "each test case starts with $n$ lines".
                for inner in self._openings(opened) if opened.outline.loop.are_tests else ():
                    yield from self._lines(inner)

    def _starts(self, draft: Draft) -> Iterator[Draft]:
        """Close any number of the open loops, and go past an empty line that no words tell of."""
        outline: Outline | None = draft.outline
        while outline:
            start = replace(draft, outline=outline)
            start = start if outline is draft.outline else replace(start, is_one_line=False)
            yield start
            cursors = [cursor for cursor in outline.cursors if not cursor.has_ended]
            is_empty = cursors and not any(cursor.line for cursor in cursors)
            if is_empty and (spaced := outline.then(Line((Row(),)))):
                yield replace(start, outline=spaced).paying(0.3, self._mention)
            outline = outline.closed()

    def _lengths(
        self, draft: Draft, costs: Mapping[Counted, float]
    ) -> Iterator[tuple[Draft, Length, Count | None]]:
        told = set()
        offered = {count: costs[count.counted] for count in self._mention.counts}
        for mention in self._sequel if costs is _AS_LIST else ():
            offered |= {count: costs[count.counted] + 0.6 for count in mention.counts}
        for count in sorted(offered, key=offered.__getitem__):
            length = None if count in draft.used else draft.length(count.formula)
            if not length or length.text in told:
                continue
            is_fixed = not length.expression.names
            if is_fixed and (offered[count] or (length.among({}) or 0) < 2):
                continue
            told.add(length.text)
            cost = offered[count] + 0.7 * is_fixed
            yield draft.paying(cost, self._mention).using(count), length, count
        for name in draft.outline.visible[-6:] if draft.cost + _UNTOLD <= self._ceiling else ():
            for form, cost in (("{}", 0), ("{}-1", 0.5), ("{}+1", 0.7), ("2*{}", 0.9)):
                length = _length(form.format("n"), (("n", name),), False)
                if length and length.text not in told:
                    yield draft.paying(_UNTOLD + cost, self._mention), length, None

    def _openings(self, draft: Draft) -> Iterator[Draft]:
        outline, mention = draft.outline, self._mention
        if outline.depth >= _DEEPEST or (
            outline.outer and not outline.loop.body and draft.is_one_line
        ):
            return
        draft = draft.paying(_DOUBTFUL * draft.is_one_line, mention)
        loops: list[tuple[Draft, Loop, bool]] = []
        may_be_tests = self._names_tests and not outline.depth
        first = outline.visible[0] if len(outline.loop.body) == 1 and outline.visible else ""
        if may_be_tests and (tests := _length("n", (("n", first),), False) if first else None):
            loops.append((draft, Loop(tests, (), True), False))
        for paid, length, count in self._lengths(draft, _AS_LOOP):
            are_tests = may_be_tests and length.text == first
            is_one_line = count is not None and count.counted is Counted.LINES
            loops.append((paid, Loop(length, (), are_tests), is_one_line))
        if not outline.depth and not any(isinstance(node, Loop) for node in outline.loop.body):
            cost = 0.8 if may_be_tests and not outline.loop.body else _UNTOLD + 1
            lasts = {cursor.lines[-1] for cursor in outline.cursors if cursor.lines}
            end = lasts.pop() if len(lasts) == 1 else ()
            if end and all(re.fullmatch(r"0|-1|[#*.]|end|END", word) for word in end):
                loops.append(
                    (draft.paying(cost - 0.3, mention), Loop(end, (), may_be_tests), False)
                )
            loops.append((draft.paying(cost, mention), Loop(None, (), may_be_tests), False))
        for paid, loop, is_one_line in loops:
            if opened := outline.opened(loop):
                yield replace(paid, outline=opened, is_one_line=is_one_line)

    def _lines(self, draft: Draft) -> Iterator[Draft]:
        outline, mention = draft.outline, self._mention
        if draft.is_one_line and outline.loop.body:
            draft = draft.paying(_DOUBTFUL, mention)
        if (
            self._names_tests
            and mention.is_in_test
            and outline.loop.body
            and not outline.is_in_tests
        ):
            draft = draft.paying(1.0, mention)
        if self._is_hopeless(draft):
            return
        for named, line in (*self._rows(draft), *self._kinds(draft)):
            longer = outline.then(line)
            # A loop of single lines is checked at once, so that the beam keeps no dead ends.
            if longer and draft.is_one_line and not outline.loop.body and not longer.closed():
                named = named.paying(_DOUBTFUL - 0.1, mention)
            if longer:
                yield replace(named, outline=longer)

    def _rows(self, draft: Draft) -> Iterator[tuple[Draft, Line]]:
        mention, cursors = self._mention, draft.outline.cursors
        widths = {len(cursor.line) for cursor in cursors}
        if not cursors:  # No sample has this line, so only the statement can say.
            declared = sum(symbol.is_declared for symbol in self._free_symbols(draft))
            widths = {declared or sum(self._widths) or 1}
        if len(widths) == 1 and 0 < (width := min(widths)) <= _MOST_FIELDS:
            named, names = self._fields(draft, width, None)
            is_too_short = width < max(self._widths, default=0) and not draft.used
            yield named.paying(1.2 * is_too_short, mention), Line((Row(tuple(names)),))
        for size in range(min(3, min(widths)) + 1 if cursors else 1):
            array = self._list_symbol(draft, size)
            headed, fields = self._fields(draft.using(array), size, array)
            head = Line((Row(tuple(fields), "rest"),))
            if not (after_head := draft.outline.then(head)):
                continue
            for paid, length, count in self._lengths(replace(headed, outline=after_head), _AS_LIST):
                if not draft.outline.then(Line((Row(tuple(fields), "rest", length),))):
                    continue
                dotted = (own for own in mention.symbols if count and own.name == count.of)
                symbol = next(dotted, array)
                is_listed = symbol is not None and symbol.is_list
                named, (name,) = paid.naming([symbol], mention)
                named = named.paying(0 if is_listed else 0.2, mention)
                yield named, Line((Row(tuple(fields), name, length),))
        if len(widths) > 1 or min(widths) > 1:
            named, (name,) = draft.naming([self._list_symbol(draft, 0)], mention)
            yield named.paying(_UNTOLD + 1, mention), Line((Row((), name),))

    def _free_symbols(self, draft: Draft) -> list[Symbol]:
        """List the symbols that may name a new value. Those that do so surely are declared."""
        known, visible = draft.names, draft.outline.visible
        symbols = [own for own in self._mention.symbols if own not in draft.used]
        written = {symbol.name for symbol in self._mention.symbols}
        for mention in self._sequel:
            new = (own for own in mention.symbols if own.name not in {*known, *written})
            symbols += [own._replace(at=own.at + 10**4, is_declared=False) for own in new]
        is_counted = {
            own.formula for own in self._mention.counts if own.counted is not Counted.OTHER
        }
        return [
            symbol
            for symbol in symbols
            if known.get(symbol.name) not in visible
            or (symbol.is_declared and symbol.is_list and symbol.name not in is_counted)
        ]

    def _list_symbol(self, draft: Draft, after: int) -> Symbol | None:
        free = [own for own in self._free_symbols(draft) if own.name not in "ijk"]
        dotted = {count.of for count in self._mention.counts}
        ranked = sorted(free[after:], key=lambda own: (own.name not in dotted, not own.is_list))
        return next(iter(ranked), None)

    def _fields(self, draft: Draft, width: int, array: Symbol | None) -> tuple[Draft, list[str]]:
        dotted = {count.of for count in self._mention.counts}
        free = [own for own in self._free_symbols(draft) if own != array]
        is_index = {"i", "j"}.__contains__
        ranked = sorted(
            free, key=lambda own: (not own.is_declared, is_index(own.name) and not own.is_declared)
        )
        chosen = sorted(ranked[:width], key=lambda own: own.at)
        chosen = [
            own
            for own in chosen
            if own.is_declared or not is_index(own.name) or len(ranked) == width > 1
        ]
        missing = width - len(chosen)
        cost = 0.2 * sum(not own.is_declared for own in chosen)
        cost += 1.0 * sum(
            own.name in dotted or (own.is_list and not draft.outline.depth) for own in chosen
        )
        is_told = width in (*self._widths, sum(self._widths)) or (width == 1 and not array)
        cost += min(missing * (0.2 if is_told else 0.7), _DOUBTFUL)
        return draft.paying(cost, self._mention).naming([*chosen, *[None] * missing], self._mention)

    def _kinds(self, draft: Draft) -> Iterator[tuple[Draft, Line]]:
        """Read queries, whose first word says which values follow."""
        lines = [] if draft.outline.loop.body else draft.outline.lines_if_only()
        shapes = dict.fromkeys((line[0], len(line) - 1) for line in lines if line)
        widths = dict(shapes.keys())
        if not 0 < len(shapes) == len(widths) <= _MOST_KINDS or any('"' in tag for tag in widths):
            return
        told: dict[str, Mention] = {}
        for mention in (self._mention, *self._later):
            if mention.tag and (mention.tag in widths or mention.sentence.is_item):
                told.setdefault(mention.tag, mention)
        is_told = len(told) > 1 and told.keys() >= widths.keys()
        if not is_told and (
            len(set(widths.values())) == 1 or len(widths) > min(len(lines) // 2 + 1, 3)
        ):
            return
        draft, rows = draft.paying(0 if is_told else _UNTOLD, self._mention), []
        for tag in sorted({*widths, *(told if is_told else ())}):
            mention = told.get(tag, self._mention)
            declared = [own for own in mention.symbols if own.is_declared and tag in told]
            if (width := widths.get(tag)) is None:
                continue  # No sample shows how long such a line is.
            draft, names = draft.naming([*declared, *[None] * width][:width], mention)
            rows.append(Row(tuple(names), tag=tag))
        yield draft, Line(tuple(rows))


def _open(outline: Outline | None) -> Iterator[Outline]:
    while outline:
        yield outline
        outline = outline.outer


def _layout(
    draft: Draft,
    mentions: Sequence[Mention],
    sentences: Sequence[Sentence],
    samples: Sequence[bytes],
) -> Layout | None:
    text = input_format(draft.outline.loop.body)
    if words_of(text, samples) is None:
        return None
    names = {own.symbol: own.variable for own in reversed(draft.variables) if own.symbol}
    introduced: dict[Sentence, tuple[str, ...]] = {}
    for own in draft.variables:
        introduced[own.mention.sentence] = (*introduced.get(own.mention.sentence, ()), own.variable)
    introduced.pop(_NOTHING.sentence, None)
    local_names: dict[Sentence, dict[str, str]] = {}
    latest: dict[str, str] = {}
    for sentence in (own for own in sentences if own.section == "input"):
        new = (own for own in draft.variables if own.mention.sentence == sentence and own.symbol)
        latest |= {own.symbol: own.variable for own in new}
        if changed := {symbol: name for symbol, name in latest.items() if names[symbol] != name}:
            local_names[sentence] = changed
    first_index = {
        names[symbol]: first
        for mention in mentions
        for symbol, first in mention.first_indexes
        if symbol in names and first != 1
    }
    rules: tuple[StatedRule, ...] = ()
    return Layout(
        text,
        " ".join(sentence.text for sentence in introduced),
        names,
        local_names,
        introduced,
        first_index,
        rules,
        tuple(Unread(sentence.text, _UNSURE_LAYOUT) for sentence in dict.fromkeys(draft.doubts)),
    )
