"""The mistakes that people make, at each place in a source where they could make them."""

from __future__ import annotations

import math
import re
import time
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from judge.search.mutants.change import Change, Kind, edited
from judge.search.mutants.editor import Editor
from judge.search.mutants.macros import DEFINITIONS, code_in
from judge.search.mutants.narrowing import Narrowing
from judge.search.mutants.numbers import Numbers
from judge.search.mutants.syntax import (
    CALLS,
    FUNCTIONS,
    NUMBERS,
    Syntax,
    condition_of,
    descendants,
    field,
    operands,
    unwrapped,
)

if TYPE_CHECKING:
    from tree_sitter import Node

_COMPARISONS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_SIGNS = {"+": "-", "-": "+", "+=": "=", "-=": "+="}
_OPERATIONS = re.compile(r"binary_\w+|(comparison|boolean)_operator|\w*assignment(_\w+)?")
_BRANCHES = re.compile(r"(if|conditional|ternary)_(statement|expression)|(el)?if_clause")
_PAIRS = ["min max", "Min Max", "fmin fmax", "min_element max_element", "floor ceil"]
_PAIRS += ["lower_bound upper_bound", "bisect_left bisect_right"]
_OPPOSITES = {a: b for pair in map(str.split, _PAIRS) for a, b in (pair, pair[::-1])}
_ABSOLUTE = ("abs", "Abs", "fabs", "llabs")
_STEPS = re.compile(r"(stable_|q)?[sS]ort\w*|Ints|Slice|clear|reverse|memset|fill|assign")
# Changing these cannot make an answer wrong, or says nothing about the cases.
_ASIDES = re.compile(
    r"(?:std::|sys\.)?(?:(?:static_|debug_)?assert|raise\b|throw\b|panic|cerr|eprint|exit\b|ios"
    r"|cin\.|cout\.tie|setrecursionlimit|threading\.stack_size|System\.(?:err|exit)|console\.error"
    r"|fprintf\(stderr|from \w+ import|import\b|@|#\[)"
)
_NO_NUMBER = re.compile(r'"|\b(?:begin|end)\(')
_TYPE_HINTS = ("type", "attribute_item", "array_declarator")
_TABLES = re.compile(
    r"initializer_list|array(_expression|_initializer)?|literal_value|list|tuple|set|dictionary"
)
_LARGEST_TABLE = 1000  # In nodes. A larger one is data.
_MOST_CHANGES, _MOST_BYTES = 5000, 1_000_000


class TooLarge(Exception):
    """A source has too many changes, or they take too long to find."""


def changes_in(
    syntax: Syntax, entries: Collection[str] = (), deadline: float = math.inf
) -> list[Change]:
    """List the changes, each of which gives another program. `entries` are used from outside."""
    if len(syntax.source) > _MOST_BYTES:
        raise TooLarge
    uses = Counter(re.findall(r"\w+", syntax.text(syntax.root)))
    unused = {name for name, times in uses.items() if times == 1} - {"main", "init", *entries}
    found = list(Narrowing(Editor(syntax)).everywhere())
    waiting = [syntax]
    while waiting:
        editor = Editor(code := waiting.pop())
        finders = _Mistakes(editor), Numbers(editor), Narrowing(editor)
        for node in _live_nodes(code, unused):
            found += [change for finder in finders for change in finder.changes_at(node)]
            waiting += filter(None, [code_in(code, node)])
            if len(found) > _MOST_CHANGES or time.monotonic() > deadline:
                raise TooLarge
    distinct: dict[int, Change | None] = {hash(syntax.source): None}
    for change in found:
        distinct.setdefault(hash(edited(syntax.source, change.edits)), change)
    changes = sorted(filter(None, distinct.values()), key=lambda change: change.edits[0].start)
    alike = Counter((one.line, one.description) for one in changes)
    return [
        _with_column(syntax, one) if alike[one.line, one.description] > 1 else one
        for one in changes
    ]


def _with_column(syntax: Syntax, change: Change) -> Change:
    start = change.edits[0].start
    before = syntax.source[syntax.source.rfind(b"\n", 0, start) + 1 : start].decode(
        errors="replace"
    )
    return replace(change, description=f"{change.description}, at column {len(before) + 1}")


def _live_nodes(syntax: Syntax, unused: set[str]) -> Iterator[Node]:
    """Walk the tree, but not its checks, messages and data, or what nothing uses."""
    waiting = [syntax.root]
    while waiting:
        node = waiting.pop()
        start = syntax.source[node.start_byte : node.start_byte + 40].decode(errors="replace")
        if node.type in _TYPE_HINTS:
            continue
        if _TABLES.fullmatch(node.type) and node.descendant_count > _LARGEST_TABLE:
            continue
        is_step = node.type.endswith(("statement", "declaration", "macro_invocation"))
        if (is_step or syntax.is_fragment) and _ASIDES.match(start):
            continue
        if node.type in DEFINITIONS or (node.type in FUNCTIONS and node.parent == syntax.root):
            name = syntax.text(field(node, "name") or field(node, "declarator")).partition("(")[0]
            if name in unused:
                continue
        if "__name__" in start and node.type == "comparison_operator":
            continue
        yield node
        asked = field(node, "condition") if node.type.startswith("preproc") else None
        waiting += (child for child in reversed(node.named_children) if child != asked)


class _Mistakes:
    def __init__(self, editor: Editor) -> None:
        self._editor, self._syntax, self._replace = editor, editor.syntax, editor.replace
        grammar = self._syntax.grammar
        self._truths = {"python": ("False", "True"), "c": ("0", "1")}.get(
            grammar, ("false", "true")
        )

    def changes_at(self, node: Node) -> Iterator[Change]:
        if node.is_error:
            yield from self._loose_signs(node)
        elif _OPERATIONS.fullmatch(node.type):
            yield from self._operation(node)
        elif _BRANCHES.fullmatch(node.type) and not self._syntax.is_loop_macro(node):
            yield from self._branch(node)
        elif node.type in CALLS:
            yield from self._call(node)
        elif re.fullmatch("(break|continue)_(statement|expression)", node.type):
            yield from self._dropped(node, Kind.DROPPED_CASE)

    def _loose_signs(self, node: Node) -> Iterator[Change]:
        """Change the signs in code that did not parse. The compiler says which changes are code."""
        for sign in (child for child in node.children if not child.is_named):
            if new := _COMPARISONS.get(sign.type):
                yield self._replace(Kind.COMPARISON, sign, new, node)
            elif new := _SIGNS.get(sign.type):
                yield self._replace(Kind.ARITHMETIC, sign, new, node)

    def _operation(self, node: Node) -> Iterator[Change]:
        text, sides = self._syntax.text, [unwrapped(one) for one in operands(node)]
        if any("string" in side.type or side.type == "template_string" for side in sides):
            return
        for sign in (child for child in node.children if not child.is_named):
            yield from self._sign(node, sign, sides)
        left, right = field(node, "left"), field(node, "right")
        sign_text = text(self._syntax.operator(node))
        if not left or not right:
            return
        if sign_text == "%":
            yield self._replace(Kind.MISSING_MODULO, node, f"({text(left)})", keeps_type=False)
        elif sign_text == "%=":
            yield from self._dropped(node, Kind.MISSING_MODULO)
        elif (
            sign_text == "=" and _is_constant(unwrapped(right)) and self._syntax.grammar != "python"
        ):
            yield from self._dropped(node, Kind.DROPPED_STEP)
        elif sign_text in ("&&", "and", "||", "or"):
            for side in (left, right):
                is_chain = text(self._syntax.operator(side)) == sign_text
                if not is_chain and "let_" not in side.type:
                    truth = self._truths[sign_text in ("&&", "and")]
                    description = f"{self._editor.quoted(side)} is left out of the condition"
                    yield self._replace(Kind.DROPPED_CASE, side, truth, description=description)

    def _sign(self, node: Node, sign: Node, sides: list[Node]) -> Iterator[Change]:
        old = self._syntax.text(sign)
        if old in _COMPARISONS:
            yield self._replace(Kind.COMPARISON, sign, _COMPARISONS[old], node)
        elif old in ("==", "===") and any(side.type in NUMBERS for side in sides):
            yield from (self._replace(Kind.COMPARISON, sign, new, node) for new in ("<=", ">="))
        elif old in _SIGNS and self._syntax.text(sides[-1]) != "1":  # `Numbers` changes a 1.
            is_value = not old.endswith("=")
            if not _NO_NUMBER.search(self._syntax.text(node)):
                yield self._replace(Kind.ARITHMETIC, sign, _SIGNS[old], node, keeps_type=is_value)

    def _branch(self, node: Node) -> Iterator[Change]:
        test = condition_of(node)
        if test is None or re.search("__name__|:=", self._syntax.text(test)):
            return
        has_other_way = field(node, "alternative") or "statement" not in node.type
        for truth in (False, True) if has_other_way else (False,):
            description = f"{self._editor.quoted(test)} is {'always' if truth else 'never'} true"
            # The test stays in the source, or Go would refuse a variable that only it uses.
            text = self._truths[truth]
            if self._syntax.grammar == "go":
                text += f" {'||' if truth else '&&'} ({self._syntax.text(test)})"
            yield self._replace(Kind.DROPPED_CASE, test, text, description=description)

    def _call(self, node: Node) -> Iterator[Change]:
        callee, given = self._syntax.callee(node), self._syntax.arguments(node)
        name = self._syntax.text(callee)
        if callee and name in _OPPOSITES:
            yield self._replace(Kind.WRONG_FUNCTION, callee, _OPPOSITES[name], node)
        elif name in _ABSOLUTE and len(given) == 1:
            text = f"({self._syntax.text(given[0])})"
            yield self._replace(Kind.DROPPED_STEP, node, text, keeps_type=False)
        elif callee and name == "sorted" and len(given) == 1:
            yield self._replace(Kind.DROPPED_STEP, callee, "list", node)
        elif _STEPS.fullmatch(name):
            yield from self._dropped(node, Kind.DROPPED_STEP)

    def _dropped(self, node: Node, kind: Kind) -> Iterator[Change]:
        """Leave out a statement, if this node is all of one."""
        statement = node if node.type.endswith("statement") else node.parent
        if not statement or not re.match(
            "expression_st|assignment_st|break|continue", statement.type
        ):
            return
        if statement.parent and statement.parent.type == "for_clause":
            return
        following = statement.next_named_sibling
        is_in_switch = statement.parent and re.search("case|switch", statement.parent.type)
        if node.type.startswith("break") and is_in_switch and not following:
            return
        nothing = "pass" if self._syntax.grammar == "python" else "{}"
        description = f"{self._editor.quoted(statement)} is left out"
        yield self._replace(kind, statement, nothing, description=description)


def _is_constant(node: Node) -> bool:
    kinds = {one.type for one in descendants(node) if one.is_named}
    return kinds <= NUMBERS | {"true", "false", "boolean_literal", "unary_expression"}
