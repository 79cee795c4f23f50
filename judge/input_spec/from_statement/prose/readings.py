"""The ways to read one mention as lines and loops, and what each way costs."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, takewhile

from judge.input_spec.from_statement.prose.draft import (
    BEAM,
    DOUBTFUL,
    UNTOLD,
    Draft,
    cheapest,
    count_of,
    length_of,
)
from judge.input_spec.from_statement.prose.mentions import (
    Count,
    Counted,
    Cue,
    Mention,
    Symbol,
)
from judge.input_spec.from_statement.prose.outline import (
    Length,
    Line,
    Loop,
    Outline,
    Row,
)
from judge.input_spec.from_statement.sentences import Sentence
from judge.input_spec.language.expressions import POSITION
from judge.input_spec.language.reading import DECIMAL

_MOST_FIELDS = 12
_MOST_KINDS = 12
_MOST_COPIED = 3
_DEEPEST = 3
_INDEXES = ("i", "j", "k")
# What it costs to take a count for a loop's, or for a list's, or to leave it unused.
_AS_LOOP, _AS_LIST, _UNUSED = (
    dict(zip(Counted, costs, strict=True))
    for costs in (
        # lines, values, letters, things, other
        (0.0, 1.2, 2.0, 0.1, 0.6),
        (2.5, 0.0, 0.5, 0.3, 0.5),
        (2.5, 2.0, 0.0, 1.2, 0.0),
    )
)
_UNUSED_SYMBOL = 0.7
NO_MENTION = Mention(Sentence("", "input", -1))  # For lines that only the samples show.


def _goes_on_with_line(mention: Mention) -> bool:
    is_about_each = Cue.REPEATED_LINE in mention.cues and all(
        count.counted is not Counted.LINES for count in mention.counts
    )
    return Cue.IN_TEST not in mention.cues and (is_about_each or Cue.LINE not in mention.cues)


class MentionReader:
    """Gives the ways to go on from a draft by one mention."""

    def __init__(
        self,
        mention: Mention,
        later: Sequence[Mention],
        all_cues: Collection[Cue],
        slack: float,
        effort: Iterator[int],
    ) -> None:
        self._slack, self._effort, self._ceiling = slack, effort, math.inf
        self._mention, self._later, self._all_cues = mention, later, all_cues
        # "The next line has $n$ numbers. The $i$-th is $a_i$" tells of one line in two sentences.
        items = list(takewhile(lambda own: own.sentence.is_item, later[:_MOST_FIELDS]))
        is_heading = mention.sentence.text.endswith(":") and not mention.sentence.is_item
        self._sequel = list(takewhile(_goes_on_with_line, (is_heading and items) or later[:2]))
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
        return cheapest([new for new in found if new.cost <= self._ceiling])

    def _is_hopeless(self, draft: Draft) -> bool:
        return draft.cost > self._ceiling or next(self._effort, None) is None

    def _readings(self, draft: Draft) -> Iterator[Draft]:
        mention, draft = self._mention, replace(draft, used=frozenset())
        is_cued = bool(mention.cues & {Cue.LINE, Cue.NEXT, Cue.IN_TEST}) or not draft.variables
        yield self._settled(draft.paying(1.0 * (Cue.LINE in mention.cues), mention), draft)
        if not (is_cued or mention.symbols or self._widths or mention is NO_MENTION):
            return
        cost = 0 if Cue.LINE in mention.cues or not draft.variables else 0.3 if is_cued else 1.2
        if Cue.SAME_FORMAT in mention.cues:
            yield from self._copies(draft)
        steps = self._steps(draft.paying(cost, mention))
        # One sentence may tell of several lines without saying so.
        for _ in range(3):
            best = cheapest(list(steps))[: BEAM // 4]
            yield from (self._settled(step, draft) for step in best)
            further = [step.paying(1.4, mention) for step in best if self._unexplained(step, draft)]
            steps = chain.from_iterable(map(self._steps, further))

    def _copies(self, draft: Draft) -> Iterator[Draft]:
        """Read "the second list follows in the same format", by repeating the last few lines."""
        for start in self._starts(draft):
            body = start.outline.loop.body
            for size in range(1, min(len(body), _MOST_COPIED) + 1):
                if copied := start.repeating(body[-size:], self._mention):
                    yield copied

    def _settled(self, draft: Draft, before: Draft) -> Draft:
        """Charge for what the mention says and the draft has not used."""
        costs = self._unexplained(draft, before)
        is_skipped = draft.outline is before.outline and Cue.LINE not in self._mention.cues
        # A sentence that only explains may name lists and their lengths again.
        cost = (
            min(sum(costs), 1.8 if Cue.NEXT in self._mention.cues else 1.0)
            if is_skipped
            else sum(costs)
        )
        doubted = draft.paying(max(costs, default=0), self._mention) if not is_skipped else draft
        return replace(doubted, cost=draft.cost + cost)

    def _unexplained(self, draft: Draft, before: Draft) -> list[float]:
        known, costs = draft.names, []
        used = {draft.length(own.formula) for own in draft.used if isinstance(own, Count)}
        used |= set(before.outline.latest_lengths())
        for count in self._mention.counts:
            length = draft.length(count.formula)
            is_new = count not in draft.used and length not in used
            is_new &= count.counted is not Counted.THINGS or Cue.NEXT in self._mention.cues
            if is_new and length and length.expression.names and count.of not in before.names:
                costs.append(_UNUSED[count.counted])
        declared = (own for own in self._mention.symbols if own.is_declared)
        costs += [_UNUSED_SYMBOL for own in declared if own.name not in known]
        return [cost for cost in costs if cost]

    def _steps(self, draft: Draft) -> Iterator[Draft]:
        for start in () if self._is_hopeless(draft) else self._starts(draft):
            yield from self._lines(start)
            for opened in self._openings(start):
                # Its body may be told of later, unless this mention tells of a string.
                yield opened.paying(1.6 if self._mention.length else 0.4, self._mention)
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
            if length.text == POSITION and count.counted is not Counted.VALUES:
                continue
            is_fixed = not length.expression.names
            # Two or three values on a line are rather fields than a list.
            least = 4 if costs is _AS_LIST else 2
            if is_fixed and (offered[count] >= DOUBTFUL or (length.among({}) or 0) < least):
                continue
            told.add(length.text)
            cost = offered[count] + is_fixed * (1.2 if count.counted is Counted.OTHER else 0.7)
            yield draft.paying(cost, self._mention).using(count), length, count
        for name in draft.outline.visible[-6:] if draft.cost + UNTOLD <= self._ceiling else ():
            for form, cost in (("{}", 0), ("{}-1", 0.5), ("{}+1", 0.7), ("2*{}", 0.9)):
                length = length_of(form.format("n"), (("n", name),), False)
                if length and length.text not in told:
                    yield draft.paying(UNTOLD + cost, self._mention), length, None

    def _openings(self, draft: Draft) -> Iterator[Draft]:
        outline, mention = draft.outline, self._mention
        if outline.depth >= _DEEPEST or (
            outline.outer and not outline.loop.body and draft.is_one_line
        ):
            return
        draft = draft.paying(DOUBTFUL * draft.is_one_line, mention)
        loops: list[tuple[Draft, Loop, bool]] = []
        may_be_tests = Cue.SEVERAL_TESTS in self._all_cues and not outline.depth
        first = outline.visible[0] if len(outline.loop.body) == len(outline.visible) == 1 else ""
        if may_be_tests and first:
            loops.append((draft, Loop(count_of(first), (), True), False))
        if Cue.IN_GROUP in mention.cues and not (may_be_tests or Cue.IN_TEST in mention.cues):
            for name in outline.visible[-1:]:
                loops.append((draft.paying(0.2, mention), Loop(count_of(name)), False))
        for name in outline.visible[-1:] if Cue.EACH_IN_TURN in mention.cues else ():
            are_tests = name == first and not outline.depth
            loops.append((draft.paying(0.2, mention), Loop(count_of(name), (), are_tests), False))
        for paid, length, count in self._lengths(draft, _AS_LOOP):
            are_tests = may_be_tests and length.text == first
            is_one_line = count is not None and count.counted is Counted.LINES
            # "Three integers" are on three lines only if each line has one.
            if (
                count
                and count.counted is Counted.VALUES
                and any(len(own.line) > 1 for own in outline.cursors)
            ):
                paid = paid.paying(DOUBTFUL, mention)
            loops.append((paid, Loop(length, (), are_tests), is_one_line))
        if not outline.depth and not any(isinstance(node, Loop) for node in outline.loop.body):
            is_told = Cue.END_OF_INPUT in self._all_cues or (
                may_be_tests and not outline.loop.body and Cue.COUNTED_TESTS not in self._all_cues
            )
            cost = (DOUBTFUL if outline.loop.body else 0.5) if is_told else UNTOLD + 1
            lasts = {cursor.lines[-1] for cursor in outline.cursors if cursor.lines}
            end = lasts.pop() if len(lasts) == 1 else ()
            is_sentinel = end and all(re.fullmatch(r"0|-1|[#*.]|end|END", word) for word in end)
            if is_sentinel:
                loops.append((draft.paying(cost, mention), Loop(end, (), may_be_tests), False))
            cost += 1.5 * bool(is_sentinel)
            loops.append((draft.paying(cost, mention), Loop(None, (), may_be_tests), False))
        for paid, loop, is_one_line in loops:
            if opened := outline.opened(loop):
                yield replace(paid, outline=opened, is_one_line=is_one_line)

    def _lines(self, draft: Draft) -> Iterator[Draft]:
        outline, mention = draft.outline, self._mention
        if draft.is_one_line and outline.loop.body:
            draft = draft.paying(DOUBTFUL, mention)
        if Cue.SEVERAL_TESTS in self._all_cues and outline.loop.body and not outline.is_in_tests:
            draft = draft.paying(1.0 + 0.8 * (Cue.IN_TEST in mention.cues), mention)
        is_awaited = draft.doubts and outline.depth and not outline.loop.body
        if not (Cue.LINE in mention.cues or mention.symbols or mention.counts or is_awaited):
            draft = draft.paying(DOUBTFUL, mention)
        is_about_groups = mention.cues & {Cue.IN_GROUP, Cue.EACH_IN_TURN}
        if is_about_groups and not (mention.symbols or self._widths):
            draft = draft.paying(1.2, mention)  # It only says how many lines there will be.
        if Cue.REPEATED_LINE in mention.cues and not outline.depth:
            draft = draft.paying(DOUBTFUL, mention)
        if self._is_hopeless(draft):
            return
        for named, line in (*self._rows(draft), *self._kinds(draft)):
            longer = outline.then(line)
            # A loop of single lines is checked at once, so that the beam keeps no dead ends.
            if longer and draft.is_one_line and not outline.loop.body and not longer.closed():
                named = named.paying(DOUBTFUL - 0.1, mention)
            if longer:
                yield replace(named, outline=longer)

    def _rows(self, draft: Draft) -> Iterator[tuple[Draft, Line]]:
        mention, cursors = self._mention, draft.outline.cursors
        widths = {len(cursor.line) for cursor in cursors}
        if not cursors:  # No sample has this line, so only the statement can say.
            declared = sum(symbol.is_declared for symbol in self._free_symbols(draft))
            widths = {min(filter(None, [declared, sum(self._widths)]), default=1)}
        if len(widths) == 1 and 0 < (width := min(widths)) <= _MOST_FIELDS:
            named, names = self._fields(draft, width, None)
            is_too_short = width < max(self._widths, default=0) and not draft.used
            # Without any sign of a value, the sentence probably only explains.
            is_blind = Cue.LINE not in mention.cues and not named.used
            yield (
                named.paying(1.2 * is_too_short + 0.6 * is_blind, mention),
                Line((Row(tuple(names)),)),
            )
        sizes = range(min(3, min(widths)) + 1)
        # The count of a list may follow a value that has no symbol.
        for size, unnamed in [*((size, 0) for size in sizes), (2, 1)]:
            array = self._list_symbol(draft, size - unnamed)
            headed, first = self._fields(draft.using(array), unnamed, array, is_named=False)
            headed, fields = self._fields(headed, size - unnamed, array)
            fields = first + fields
            head = Line((Row(tuple(fields), "rest"),))
            if not (after_head := draft.outline.then(head)):
                continue
            for paid, length, count in self._lengths(replace(headed, outline=after_head), _AS_LIST):
                if not draft.outline.then(Line((Row(tuple(fields), "rest", length),))):
                    continue
                # With no sample, only "$k$ followed by $k$ numbers" shows a list after a value.
                is_told = count and count.counted is Counted.VALUES and length.text in fields
                if fields and not cursors and not (is_told and count in mention.counts):
                    continue
                dotted = (own for own in mention.symbols if count and own.name == count.of)
                symbol = next(dotted, array)
                is_listed = symbol is not None and symbol.is_list
                named, (name,) = paid.naming([symbol], mention)
                named = named.paying(0 if is_listed else 0.2, mention)
                yield named, Line((Row(tuple(fields), name, length),))
        if len(widths) > 1 or min(widths) > 1:
            named, (name,) = draft.naming([self._list_symbol(draft, 0)], mention)
            yield named.paying(UNTOLD + 1, mention), Line((Row((), name),))

    def _free_symbols(self, draft: Draft) -> list[Symbol]:
        """List the symbols that may name a new value. Those that do so surely are declared."""
        known, visible = draft.names, draft.outline.visible
        symbols = [own for own in self._mention.symbols if own not in draft.used]
        written = {symbol.name for symbol in self._mention.symbols}
        for place, mention in enumerate(self._sequel, 1):
            new = (own for own in mention.symbols if own.name not in {*known, *written})
            symbols += [own._replace(at=own.at + place * 10**4, is_declared=False) for own in new]
            written.update(own.name for own in mention.symbols)
        is_counted = {
            re.sub(r"_\{?[ijk]\}?$", "", own.formula)
            for own in self._mention.counts
            if own.counted is not Counted.OTHER
        }
        return [
            symbol
            for symbol in symbols
            if not (symbol.name in known and symbol.name in is_counted)
            and (
                known.get(symbol.name) not in visible
                or (symbol.is_declared and symbol.is_list)
                or (symbol.is_enumerated and draft.outline.depth and not draft.outline.loop.body)
            )
        ]

    def _list_symbol(self, draft: Draft, after: int) -> Symbol | None:
        free = [
            own for own in self._free_symbols(draft) if own.is_declared or own.name not in _INDEXES
        ]
        dotted = {count.of for count in self._mention.counts}
        ranked = sorted(free[after:], key=lambda own: (own.name not in dotted, not own.is_list))
        return next(iter(ranked), None)

    def _fields(
        self, draft: Draft, width: int, array: Symbol | None, is_named: bool = True
    ) -> tuple[Draft, list[str]]:
        dotted = {count.of for count in self._mention.counts}
        free = [own for own in self._free_symbols(draft) if own != array and is_named]
        indexes = [own for own in free if own.name in _INDEXES and not own.is_declared]
        # A letter such as `i` names a value only if the line has room for it beside the others.
        free = free if len(free) == width > 1 else [own for own in free if own not in indexes]
        ranked = sorted(free, key=lambda own: (not own.is_enumerated, not own.is_declared))
        chosen = sorted(ranked[:width], key=lambda own: own.at)
        missing = width - len(chosen)
        cost = 0.2 * sum(not own.is_declared for own in chosen)
        cost += 1.0 * sum(
            own.name in dotted or (own.is_list and not draft.outline.depth) for own in chosen
        )
        is_told = width in (*self._widths, sum(self._widths)) or (
            width == 1 and not array and Cue.LINE in self._mention.cues
        )
        cost += missing * (0.15 if is_told else 0.7)
        # What has no symbol is likelier a word than a number.
        line = next((own.line for own in draft.outline.cursors), ())[:width]
        are_words = [not DECIMAL.fullmatch(word) for word in line]
        symbols: list[Symbol | None] = [*chosen, *[None] * missing]
        if len(line) == width and sum(are_words) == missing:
            symbols = [None if is_word else chosen.pop(0) for is_word in are_words]
        return draft.paying(cost, self._mention).naming(symbols, self._mention)

    def _kinds(self, draft: Draft) -> Iterator[tuple[Draft, Line]]:
        """Read queries, whose first word says which values follow."""
        if draft.outline.loop.body or not draft.outline.depth:
            return
        lines = draft.outline.lines_if_only()
        shapes = dict.fromkeys((line[0], len(line) - 1) for line in lines if line)
        seen = dict(shapes.keys())
        told: dict[str, Mention] = {}
        for mention in (self._mention, *self._later):
            if mention.tag and (mention.tag in seen or mention.tag_width):
                told.setdefault(mention.tag, mention)
        widths = {tag: own.tag_width for tag, own in told.items() if own.tag_width} | seen
        if len(shapes) > len(seen) or len(widths) > _MOST_KINDS or '"' in "".join(widths):
            return
        if not (is_told := len(told) > 1 and told.keys() >= seen.keys()):
            widths = seen
            if len(set(seen.values())) < 2 or len(seen) > min(len(lines) // 2 + 1, 3):
                return
        draft, rows = draft.paying(0 if is_told else UNTOLD, self._mention), []
        for tag, width in sorted(widths.items()):
            mention = told.get(tag, self._mention)
            named = [own for own in mention.symbols if own.is_declared or mention.tag_width]
            named = [own for own in named if own.name != tag]
            symbols = [*(named if tag in told else ()), *[None] * width]
            draft, names = draft.naming(symbols[:width], mention)
            rows.append(Row(tuple(names), tag=tag))
        yield draft, Line(tuple(rows))
