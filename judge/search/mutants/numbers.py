"""Mistakes in numbers: a constant, an index or a loop's bound that is off, or a wrong start."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from judge.search.mutants.change import Change, Kind
from judge.search.mutants.editor import Editor
from judge.search.mutants.syntax import (
    NUMBERS,
    SUBSCRIPTS,
    ancestors,
    condition_of,
    field,
    operands,
    unwrapped,
)

if TYPE_CHECKING:
    from tree_sitter import Node

_INTEGER = re.compile(r"(-?(?:0|[1-9][0-9_']*))([a-zA-Z]{0,3}|_?[iu](?:\d+|size))")
_TINY = re.compile(r"[0-9.]+[eE]-[0-9]+")
_EXTREME = re.compile(
    r"""(?x) -?\ ? (?: [0-9.]+[eE]\+?[0-9]+ | [0-9_']{7,}\w* | 10\ ?\*\*\ ?\d+
    | (?:math\.)?(?i:inf(?:inity)?) | float\(.-?inf.\) | math\.M(?:in|ax)Int\d*
    | \w+_M(?:IN|AX) | \w+\.M(?:IN|AX)_\w+ | [\w:]+::M(?:IN|AX) )"""
)
_STARTS = {
    *("init_declarator", "variable_declarator", "let_declaration", "var_spec"),
    *("short_var_declaration", "assignment", "preproc_def"),
}
_TRUTHS = {"true": "false", "false": "true", "True": "False", "False": "True"}
_COUNTERS = ("i", "j", "k")
# A larger number is usually an array's size, a modulus or infinity. One more changes nothing.
_LARGEST_NUDGED = 1000


class Numbers:
    def __init__(self, editor: Editor) -> None:
        self._syntax, self._replace, self._quoted = editor.syntax, editor.replace, editor.quoted

    def changes_at(self, node: Node) -> Iterator[Change]:
        if node.type in _STARTS and (value := field(node, "value", "right")):
            yield from self._start(node, unwrapped(value))
        elif node.type in NUMBERS:
            yield from self._number(node)
        elif node.type in SUBSCRIPTS:
            index = unwrapped(operands(node)[-1])
            if self._syntax.text(index) in _COUNTERS:
                yield self._shifted(index, "- 1", node)
        for bound, shifts, within in self._loop_bounds(node):
            if bound.type not in NUMBERS and not re.search(r"[-+] ?\d+$", self._syntax.text(bound)):
                yield from (self._shifted(bound, shift, within) for shift in shifts)

    def _start(self, declaration: Node, value: Node) -> Iterator[Change]:
        text, name = (
            self._syntax.text(value).partition("//")[0].strip(),
            field(declaration, "declarator", "name", "pattern", "left"),
        )
        is_first_item = value.type in SUBSCRIPTS and text.endswith("[0]")
        is_modulus = re.fullmatch("(?i:m|md|p|.*mod.*|.*max.*n.*|n)", self._syntax.text(name))
        new = _TRUTHS.get(text)
        if is_first_item or (_EXTREME.fullmatch(text) and not is_modulus):
            new = "0"
        if name and new:
            description = f"{self._quoted(name)} starts as `{new}`, and not {self._quoted(value)}"
            yield self._replace(Kind.INITIAL_VALUE, value, new, None, new != "0", description)

    def _number(self, node: Node) -> Iterator[Change]:
        text = self._syntax.text(node)
        around = next(one for one in ancestors(node) if unwrapped(one) != node)
        if _TINY.fullmatch(text):
            yield self._changed_number(Kind.INITIAL_VALUE, node, "0.0", around)
        if not (found := _INTEGER.fullmatch(text)) or self._ends_main(around):
            return
        value, is_compared = int(re.sub("[_']", "", found[1])), self._is_comparison(around)
        if abs(value) > _LARGEST_NUDGED and not is_compared:
            return
        is_start = around.type in _STARTS or (around.type == "list" and len(operands(around)) == 1)
        kind = Kind.INITIAL_VALUE if is_start else Kind.OFF_BY_ONE
        for new in (value + 1, value - 1):
            may_be_negative = is_start and self._syntax.grammar != "rust"
            if new >= 0 or value < 0 or may_be_negative:
                yield self._changed_number(kind, node, f"{new}{found[2]}", around)

    def _changed_number(self, kind: Kind, node: Node, new: str, around: Node) -> Change:
        """Quote the code around the number too, as a line may have it several times."""
        return self._replace(kind, node, new, description=self._in_context(node, new, around))

    def _shifted(self, node: Node, shift: str, around: Node) -> Change:
        text = self._syntax.text(node)
        is_simple = re.fullmatch(r"[\w.:\[\]()]+", text)
        new = f"{text} {shift}" if is_simple else f"({text}) {shift}"
        description = self._in_context(node, new, around)
        return self._replace(Kind.OFF_BY_ONE, node, new, description=description)

    def _in_context(self, node: Node, new: str, around: Node) -> str:
        if around.type in ("argument_list", "arguments", "unary_operator", "unary_expression"):
            around = around.parent or around
        return self._replace(Kind.OFF_BY_ONE, node, new, around).description

    def _is_comparison(self, node: Node) -> bool:
        return self._syntax.text(self._syntax.operator(node))[:1] in ("<", ">")

    def _ends_main(self, around: Node) -> bool:
        heads = (self._syntax.text(field(one, "declarator")) for one in ancestors(around))
        return around.type == "return_statement" and any(h.startswith("main(") for h in heads)

    def _loop_bounds(self, node: Node) -> Iterator[tuple[Node, tuple[str, ...], Node]]:
        """Yield a loop's bound, how it may be off, and the code to quote."""
        syntax, both = self._syntax, ("- 1", "+ 1")
        if syntax.is_counting_macro(node) and (last := condition_of(node)):
            header = field(node, "condition") or node
            while last.type == "comma_expression":
                last = operands(last)[-1]
            if "," in syntax.text(header):
                yield last, both, header
        elif node.type in ("for_statement", "for_clause") and (test := condition_of(node)):
            sign, limit = syntax.text(syntax.operator(test)), field(test, "right")
            if limit and sign in ("<", "<="):  # The other way is a wrong comparison.
                yield limit, ("- 1",) if sign == "<" else ("+ 1",), test
        elif node.type == "range_expression" and len(ends := operands(node)) == 2:
            yield ends[1], both, node
        elif node.type == "call" and syntax.text(syntax.callee(node)) in ("range", "xrange"):
            for limit in syntax.arguments(node)[:2][-1:]:
                yield limit, both, node
