"""Parsing `input_format`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from judge.errors import JudgeError
from judge.input_spec.language.expression_parser import ExpressionParser
from judge.input_spec.language.expressions import POSITION, Expression, Name, whole
from judge.input_spec.language.format_tree import (
    Array,
    Field,
    FormatTree,
    Line,
    Literal,
    Repeat,
    Scope,
    Slot,
    Word,
)
from judge.input_spec.language.notation import NAME, QUOTED, Clause, Passage, plain_signs

_REPEAT = re.compile(
    r"(?P<count>[^\":]*?) *\b(?P<noun>lines?|tests?)"
    rf"(?: +until +(?P<end>{QUOTED}|[^\":]+?))? *:(?P<body>.*)"
)
_WORD = re.compile(rf"{QUOTED}|{NAME}(?:\[[^\[\]]*\])*(?![^\s|])|\||[^\s|]+")
_GRID = re.compile(rf"({NAME})\[([^\[\]]+)\](\[[^\[\]]*\])")
_SUBSCRIPT = r"_(?:\{[^{}]*\}|[^\W_]+)"
_DOTTED = re.compile(
    rf"([^\W\d_]+)_\{{?([0-9])\}}?,? *(?:\1{_SUBSCRIPT},? *)*\.\.\. *,? *\1({_SUBSCRIPT})"
)
_DEEPEST = 8
_LIST_HINT = "Write a list on one line as a[n], and repeated lines as `n lines: u v`."


def parse_format(passage: Passage) -> tuple[FormatTree, dict[str, Slot]]:
    """Give the format, and the place of each name in it."""
    parser = _FormatParser(list(passage.clauses()))
    if not parser.pending:
        raise JudgeError("input_format is empty", passage.place, "Write a line such as `n m`.")
    format_tree = parser.block((), parser.pending[0].indent)
    if parser.pending:
        raise parser.pending[0].error("it is indented less than the first line")
    return format_tree, parser.slots


class _FormatParser:
    def __init__(self, clauses: list[Clause]) -> None:
        self.pending = clauses
        self.slots: dict[str, Slot] = {}
        self._lines = 0
        self._has_ended = False

    def block(self, scope: Scope, indent: int) -> FormatTree:
        nodes = []
        while self.pending and self.pending[0].indent >= indent:
            clause = self.pending.pop(0)
            if clause.indent > indent:
                hint = "Indent only below a line such as `n lines:` or `t tests:`."
                raise clause.error("this line is indented, but nothing repeats it", hint)
            nodes.append(self._node(plain_signs(clause.text), clause, scope))
        return tuple(nodes)

    def _node(self, text: str, clause: Clause, scope: Scope) -> Line | Repeat:
        if self._has_ended:
            raise clause.error("nothing can follow lines that go on until the end")
        if grid := _GRID.fullmatch(text):
            text = f"{grid[2]} lines: {grid[1]}{grid[3]}"
        if header := _REPEAT.fullmatch(text):
            return self._repeat(header, clause, scope)
        while self.pending and self.pending[0].text.startswith("|"):
            text += " " + plain_signs(self.pending.pop(0).text)
        return self._line(_DOTTED.sub(_as_array, text), clause, scope)

    def _repeat(self, header: re.Match[str], clause: Clause, scope: Scope) -> Repeat:
        key, end = f"#{len(self.slots)}", header["end"]
        is_to_the_end = end in ("end", "the end", "EOF")
        if len(scope) >= _DEEPEST:
            raise clause.error("it is inside too many repeats")
        if scope and is_to_the_end:
            raise clause.error("lines that go on until the end cannot be inside a repeat")
        counter = None
        if end:
            counter = header["count"] or f"the number of {header['noun']} ({key})"
            if header["count"] and not re.fullmatch(NAME, counter):
                raise clause.error("before `until`, only a new name may count the lines")
            self._define(counter, Slot(scope, len(self.slots), clause, is_counter=True))
        count = Name(counter) if counter else self._count(header["count"], clause, scope)
        are_tests = header["noun"].startswith("test")
        self._define(key, Slot(scope, len(self.slots), clause, are_tests=are_tests))
        if inline := header["body"].strip():
            body: FormatTree = (self._node(inline, clause, (*scope, key)),)
        elif self.pending and self.pending[0].indent > clause.indent:
            body = self.block((*scope, key), self.pending[0].indent)
        else:
            hint = "Write it after the colon, or indent it below."
            raise clause.error("it does not say what is repeated", hint)
        self._has_ended = is_to_the_end
        sentinel = " ".join(end.strip('"').split()) if end and not is_to_the_end else None
        return Repeat(key, count, body, clause, are_tests, counter, sentinel)

    def _count(self, text: str, clause: Clause, scope: Scope) -> Expression:
        if not text.strip():
            hint = 'Write `n lines:`, `lines until end:` or `lines until "0 0":`.'
            raise clause.error("it does not say how many there are", hint)
        visible = {
            name: slot
            for name, slot in self.slots.items()
            if slot.scope == scope[: len(slot.scope)] and not slot.is_partial
        }
        parser = ExpressionParser(text, clause, visible)
        count = parser.expression()
        parser.finish()
        if any(name in visible and visible[name].array for name in count.names):
            raise clause.error("a count must be one number, and not an array", "Try sum(a).")
        if POSITION in count.names and not scope:
            raise clause.error("`i` has a value only on repeated lines")
        return count

    def _line(self, text: str, clause: Clause, scope: Scope) -> Line:
        kinds: list[list[str]] = [[]]
        for word in _WORD.findall(text):
            if word == "|":
                kinds.append([])
            else:
                kinds[-1].append(word)
        if not all(kinds):
            raise clause.error("a kind of line is empty", 'Write an empty line as "".')
        before, parsed, own_slots = dict(self.slots), [], []
        for words in kinds:  # Several kinds may use one name.
            self.slots = dict(before)
            parsed.append(tuple(self._words(words, clause, scope)))
            own_slots.append(self.slots)
        self.slots = {}
        for name, slot in (entry for slots in own_slots for entry in slots.items()):
            if self.slots.setdefault(name, slot).array != slot.array:
                raise clause.error(f"`{name}` has two shapes", "Give one of them another name.")
            if not all(name in slots for slots in own_slots):
                self.slots[name] = replace(self.slots[name], is_partial=True)
        self._lines += 1
        key = f"#kind{self._lines}"
        if len(parsed) > 1:
            firsts = (words[0] if words else None for words in parsed)
            texts = tuple(word.text if isinstance(word, Literal) else "" for word in firsts)
            self._define(key, Slot(scope, len(self.slots), clause, first_words=texts))
        return Line(key, tuple(parsed), clause)

    def _words(self, words: list[str], clause: Clause, scope: Scope) -> Iterator[Word]:
        for at, word in enumerate(words, start=1):
            if re.fullmatch(QUOTED, word):
                yield from map(Literal, word[1:-1].split())
            elif re.fullmatch(NAME, word):
                self._define(word, Slot(scope, len(self.slots), clause))
                yield Field(word)
            elif found := re.fullmatch(rf"({NAME})\[([^\[\]]*)\]", word):
                if not found[2].strip() and at < len(words):
                    raise clause.error(f"{word} takes the rest of the line, so it must be last")
                yield self._array(found[1], found[2].strip(), clause, scope)
            elif word in ("...", ":") and (word == "..." or len(words) == 1):
                raise clause.error("the dots do not say how many there are", _LIST_HINT)
            elif re.fullmatch(r"-?[0-9]+|[^\w\s\"\[\]]+", word):
                yield Literal(word)
            else:
                hint = f"Put fixed text in double quotes. {_LIST_HINT}"
                raise clause.error(f"`{word}` is not a name", hint)

    def _array(self, name: str, length: str, clause: Clause, scope: Scope) -> Array:
        array = Array(name, self._count(length, clause, scope) if length else None)
        if not length:
            self._define(f"len({name})", Slot(scope, len(self.slots), clause, is_counter=True))
        self._define(name, Slot(scope, len(self.slots), clause, array))
        self._define(whole(name), Slot(scope, len(self.slots), clause))
        return array

    def _define(self, name: str, slot: Slot) -> None:
        if name in self.slots:
            raise slot.clause.error(f"`{name}` is used twice", "Give one of them another name.")
        self.slots[name] = slot


def _as_array(dotted: re.Match[str]) -> str:
    """Rewrite `a_1 a_2 ... a_n` as `a[n]`."""
    name, first, last = dotted[1], int(dotted[2]), dotted[3].strip("_{}")
    return f"{name}[{last}]" if first == 1 else f"{name}[{last}+{1 - first}]"
