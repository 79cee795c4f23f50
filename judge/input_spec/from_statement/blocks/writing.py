"""Writing the loops of a block as an `input_format`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from judge.input_spec.from_statement.blocks.choices import Choices
from judge.input_spec.from_statement.blocks.indexes import ONE, Sum, is_symbol
from judge.input_spec.from_statement.blocks.loops import (
    POSITION,
    Loop,
    Row,
    Unit,
    line_of,
    words_in,
)
from judge.input_spec.from_statement.blocks.parts import Block, Parts
from judge.input_spec.from_statement.blocks.variables import Scope, Variables
from judge.input_spec.from_statement.blocks.words import BadBlock, Word
from judge.input_spec.from_statement.layout import Layout, StatedRule, Unread
from judge.input_spec.from_statement.sentences import Sentence

_TESTS = re.compile("case|test|data|ケース", re.IGNORECASE)
_PLACEHOLDER = re.compile(
    "case|test|data|quer|op(?:eration)?$|event|command|info|ケース|クエリ", re.IGNORECASE
)


class Writer:
    """Writes one reading of the blocks. Its methods raise BadBlock if that makes no sense."""

    def __init__(
        self,
        blocks: Sequence[Block],
        parts: Parts,
        choices: Choices,
        sampled_kinds: Mapping[str, Mapping[str, int]] | None = None,
    ) -> None:
        self._sampled_kinds = sampled_kinds or {}
        # The lists that stand for lines whose kinds only the samples can show.
        self.unknown_lines: list[str] = []
        self.doubled: list[str] = []  # The counts that may have been powers of 2.
        self._pending, self._parts, self._choices = list(blocks), parts, choices
        self._block = blocks[0]
        self._variables = Variables()
        self._used: list[Block] = []
        self._rules: list[StatedRule] = []
        self.place = (self._block.sentence, 0)  # The block and the line that the work has come to.
        self.doubts: dict[Unread, tuple[Sentence, int]] = {}

    def layout(self) -> Layout:
        lines = self._input()
        variables, used = self._variables, {block.sentence for block in self._used}
        self.doubts |= {
            Unread(s.text): (s, 0) for s in self._parts.block_sentences if s not in used
        }
        self.doubts |= dict.fromkeys(variables.unread, self.place)
        return Layout(
            "\n".join(lines),
            "\n".join(dict.fromkeys(block.sentence.text for block in self._used)),
            variables.names,
            local_names=variables.local_names,
            introduced={sentence: tuple(names) for sentence, names in variables.introduced.items()},
            first_index=variables.first_index,
            rules=tuple(self._rules),
            unread=tuple(self.doubts),
        )

    def _doubt(self, cause: str) -> None:
        self.doubts.setdefault(Unread(self._block.sentence.text, cause), self.place)

    def _input(self) -> list[str]:
        """Write the whole input. A block may show only one of its tests."""
        several, mark = self._parts.several_tests, self._parts.end_mark
        ends = [f'"{mark}"'] * bool(mark) + ["count", "end"] * bool(several)
        end, scope = self._choices.pick(["", *ends]), Scope()
        if not end:
            return self._with_later_blocks(scope)
        if not several:
            self.doubts[Unread("", f"only the samples suggest that `{mark}` ends it")] = self.place
        count = self._variables.add_unnamed("datasets", several or self._block.sentence)
        header = [count, f"{count} tests:"] if end == "count" else [f"{count} tests until {end}:"]
        return [*header, *_indented(self._with_later_blocks(scope.inner()))]

    def _with_later_blocks(self, scope: Scope) -> list[str]:
        lines = self._next_block(scope)
        if not self._pending:
            return lines
        # A later block may show each test, or go on with the input, or be about something else.
        counts = self._variables.free_counts(scope)[:1] if len(lines) == 1 else []
        options = [*counts, "", "+"] if self._parts.several_tests else ["", "+", *counts]
        if (option := self._choices.pick(options)) == "+":
            return lines + self._with_later_blocks(scope)
        if not option:
            return lines
        self._variables.counts.add(option)
        return [*lines, f"{option} tests:", *_indented(self._with_later_blocks(scope.inner()))]

    def _next_block(self, scope: Scope) -> list[str]:
        outer, self._block = self._block, self._pending.pop(0)
        self._used.append(self._block)
        lines = self._lines(self._block.units, scope)
        self._block = outer
        return lines

    def _lines(self, units: Sequence[Unit], scope: Scope) -> list[str]:
        lines: list[str] = []
        pending = list(units)
        while pending:
            unit = pending.pop(0)
            if isinstance(unit, Loop):
                lines += self._repeat(unit, pending, scope)
            elif isinstance(unit, Row):
                lines += self._row(unit, scope)
        return lines

    def _repeat(self, loop: Loop, following: list[Unit], scope: Scope) -> list[str]:
        self.place = (self._block.sentence, line_of(loop))
        header = self._header(loop, following, scope)
        word = _only_word(loop.body)
        if word and (shape := self._shape_of(word, scope.inner(loop))):
            are_tests = bool(_TESTS.search(word.base))
        elif word and "until" not in header and self._choices.departs():
            return [f"{self._variable(word, scope.inner(loop))}[{header.removesuffix(' lines')}]"]
        else:
            is_all = not following and not scope.depth and list(scope.variables) == [header[:-6]]
            are_tests = is_all and self._parts.counts_tests(header[:-6])
            shape = self._lines(loop.body, scope.inner(loop))
        header = re.sub(r"\blines(?= until|$)", "tests", header) if are_tests else header
        if len(shape) == 1 and not are_tests and " lines" not in shape[0]:
            return [f"{header}: {shape[0]}"]
        return [f"{header}:", *_indented(shape)]

    def _header(self, loop: Loop, following: list[Unit], scope: Scope) -> str:
        if count := self._count(loop.count, scope):
            return f"{count} lines"
        marks = list(words_in(following[:1]))
        if marks and all(word.is_literal for word in marks):
            following.pop(0)
            mark = " ".join(word.base for word in marks).replace('"', "")
            return f'{self._counter(loop)} lines until "{mark}"'
        counts = self._variables.free_counts(scope)
        is_last = not following and not scope.depth
        if not counts and not is_last:
            raise BadBlock("it does not say how many lines there are")
        if not (count := self._choices.pick(counts + [""] * is_last)):
            if not self._parts.several_tests:
                self._doubt("it does not say how many lines there are")
            return f"{self._counter(loop)} lines until end"
        if len(counts) > 1 or loop.count:
            self._doubt(f"it does not say that `{count}` is the number of lines")
        self._variables.counts.add(count)
        return f"{count} lines"

    def _counter(self, loop: Loop) -> str:
        symbol = _only_symbol(loop.count)
        name = self._variables.add_unnamed(symbol or "rows", self._block.sentence)
        if symbol:
            self._variables.names.setdefault(symbol, name)
        return name

    def _count(self, count: Sum | None, scope: Scope) -> str:
        """Write a count with the variables' names. It is empty if one of them is not known."""
        if count is None:
            return ""
        tokens = count.tokens()
        names = {token: scope.find(token) for token in tokens if is_symbol(token)}
        if not all(names.values()):
            return ""
        self._variables.counts.update(names.values())
        text = "".join("i" if token == POSITION else names.get(token, token) for token in tokens)
        # A copied page has 2N for 2^N.
        is_flat = any(word.is_flat for word in words_in(self._block.units))
        if is_flat and text.startswith("2*"):
            if self._choices.departs():
                return text.replace("*", "^", 1)
            self.doubled.append(text)
        return text

    def _shape_of(self, word: Word, scope: Scope) -> list[str]:
        """Write what a word such as `query_i` stands for, if the statement shows that later."""
        kinds = list(_leading_kinds(self._pending))
        is_placeholder = bool(_PLACEHOLDER.search(word.base))
        listed = self._parts.listed_kinds if is_placeholder or len(word.base) == 1 else []
        rows = [row for block in kinds for row in block.rows or ()]
        is_line = (is_placeholder or word.base == "q") and not _TESTS.search(word.base)
        are_kinds = all(self._marks(rows)) or (is_line and len(rows) == len(kinds))
        ways = ["block"] * bool(self._pending) + ["kinds"] * (len(rows) > 1)
        ways = (ways[::-1] if are_kinds else ways) + ["listed"] * bool(listed)
        ways += ["sampled"] * is_line
        way = self._choices.pick([*ways, ""] if is_placeholder else ["", *ways])
        if way == "sampled":
            return [self._sampled(word)]
        if way == "block":
            return self._next_block(scope)
        if way == "kinds":
            del self._pending[: len(kinds)]
        if is_placeholder and not way:
            self._doubt(f"it does not say what `{word.base}` stands for")
        return [self._kinds(kinds if way == "kinds" else listed, scope)] if way else []

    def _sampled(self, word: Word) -> str:
        sentence, add = self._block.sentence, self._variables.add_unnamed
        self._doubt(f"it does not say what `{word.base}` stands for")
        name = add(word.base, sentence)
        if name not in self._sampled_kinds:
            self.unknown_lines.append(name)
            return f"{name}[]"
        del self._variables.introduced[sentence][name]
        return " | ".join(
            " ".join(
                [_quoted(mark)] * bool(mark)
                + [add(f"{name}{mark}_{at + 1}", sentence) for at in range(width)]
            )
            for mark, width in self._sampled_kinds[name].items()
        )

    def _marks(self, rows: Sequence[Row]) -> list[bool]:
        """Tell of each row whether its first word is fixed text, such as `1` or `add`."""
        firsts = [next(words_in([row])) for row in rows]
        are_keywords = any(w.key in self._parts.first_words for w in firsts if not w.is_literal)
        if not self._parts.has_samples:
            are_keywords = len(rows) > 1 and all(len(word.base) > 2 for word in firsts)
        return [word.is_literal or (are_keywords and not word.indexes) for word in firsts]

    def _kinds(self, blocks: Sequence[Block], scope: Scope) -> str:
        outer, kinds = self._block, []
        rows = [(block, row) for block in blocks for row in block.rows or ()]
        marks = self._marks([row for _, row in rows])
        firsts = {next(words_in([row])).key for _, row in rows}
        if len(rows) > 1 and not (all(marks) and len(firsts) == len({r.items for _, r in rows})):
            self._doubt("it does not say how to tell the kinds of lines apart")
        shared: dict[str, str] = {}
        for (self._block, row), is_marked in zip(rows, marks, strict=True):
            self._used.append(self._block)
            first, *others = row.items
            if is_marked and isinstance(first, Word):
                first = replace(first, is_literal=True)
            kinds.append(self._words([first, *others], scope.kind(shared)))
        self._block = outer
        return " | ".join(dict.fromkeys(kinds))

    def _row(self, row: Row, scope: Scope) -> list[str]:
        self.place = (self._block.sentence, row.line)
        loop = row.items[0]
        is_list = len(row.items) == 1 and isinstance(loop, Loop) and loop.count
        if is_list and isinstance(loop, Loop) and not scope.depth and self._choices.departs():
            return self._repeat(replace(loop, body=(Row(loop.body, row.line),)), [row], scope)
        return [self._words(row.items, scope)]

    def _words(self, items: Sequence[Unit], scope: Scope) -> str:
        groups: list[list[Unit]] = []
        for item in items:
            is_glued = groups and next(words_in([item])).is_glued
            groups += [[*groups.pop(), item]] if is_glued else [[item]]
        written: list[str] = []
        for group in groups:
            if len(group) == 1 or self._choices.departs():
                apart = (
                    item for item in group if item != Word(",", is_glued=True, is_literal=True)
                )
                written += (self._item(item, scope, item is items[-1]) for item in apart)
            else:
                written.append(self._compound(group))
        return " ".join(written)

    def _compound(self, group: Sequence[Unit]) -> str:
        """Write several words with no space between them, such as `h:m`, as one."""
        words = list(words_in(group))
        if not (bases := [word.base for word in words if not word.is_literal]):
            return _quoted("".join(word.base for word in words))
        self._doubt(f"{', '.join(dict.fromkeys(bases))}: these are parts of one word")
        return self._variables.add_unnamed("_".join(dict.fromkeys(bases)), self._block.sentence)

    def _item(self, item: Unit, scope: Scope, is_last: bool) -> str:
        if isinstance(item, Loop):
            return self._list(item, scope, is_last)
        assert isinstance(item, Word)
        could_be_text = not item.indexes and self._parts.is_in_every_sample(item.base)
        if item.is_literal or (could_be_text and not self._choices.departs()):
            return _quoted(item.base)
        return self._variable(item, scope)

    def _variable(self, word: Word, scope: Scope, shape: str = "") -> str:
        return self._variables.add(word, scope, self._block.sentence, shape)

    def _list(self, loop: Loop, scope: Scope, is_last: bool) -> str:
        words = list(words_in(loop.body))
        if any(word.is_literal for word in words):
            raise BadBlock("fixed text cannot be repeated within a line")
        length = self._length(loop, scope)
        is_word = loop.is_glued != self._choices.departs()
        if not length and not is_word and not is_last:
            raise BadBlock(f"it does not say how many `{words[0].base}` there are")
        inner = scope.within_line(loop, is_word)
        name = self._variable(words[0], inner, "" if is_word else f"[{length}]")
        if others := [word for word in words if word.base != words[0].base]:
            bases = ", ".join(dict.fromkeys(word.base for word in words))
            self._doubt(f"{bases}: these take turns on a line, and are read as one list")
            for word in others:
                self._variables.names.setdefault(word.base, name)
        if loop.first is None:
            self._doubt(f"the indexes of `{words[0].base}` were not understood")
        if is_word and length:
            self._rules.append(StatedRule(f"len({name}) = {length}", self._block.sentence.text))
        elif not length and not is_word:
            self._doubt(f"it does not say how many `{words[0].base}` there are")
        if not length and (symbol := _only_symbol(loop.count)):
            self._variables.names.setdefault(symbol, f"len({name})")
        return name if is_word else f"{name}[{length}]"

    def _length(self, loop: Loop, scope: Scope) -> str:
        """Write how many words a loop within a line has."""
        factors = [self._count(loop.count, scope)]
        if len(loop.body) > 1:
            widths = [self._length(u, scope) if isinstance(u, Loop) else "1" for u in loop.body]
            are_known = all(map(str.isdecimal, widths))
            factors.insert(0, str(sum(map(int, widths))) if are_known else "")
        elif isinstance(loop.body[0], Loop):
            factors.append(self._length(loop.body[0], scope))
        if len(factors) == 1 or not all(factors):
            return min(factors)
        return "*".join(f"({f})" if re.search("[-+]", f) else f for f in factors)


def _indented(lines: Sequence[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def _quoted(text: str) -> str:
    return text if re.fullmatch("-?[0-9]+", text) else f'"{text}"'


def _only_word(body: Sequence[Unit]) -> Word | None:
    items = body[0].items if len(body) == 1 and isinstance(body[0], Row) else ()
    is_one = len(items) == 1 and isinstance(items[0], Word)
    return next((w for w in words_in(items) if is_one and not w.is_literal), None)


def _only_symbol(count: Sum | None) -> str:
    tokens = (count or ONE).tokens()
    return tokens[0] if len(tokens) == 1 and is_symbol(tokens[0]) else ""


def _leading_kinds(blocks: Sequence[Block]) -> Iterator[Block]:
    """Yield the first blocks, as long as each of their lines can be one kind of line."""
    for block in blocks:
        if not block.rows:
            return
        yield block
