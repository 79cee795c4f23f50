"""The mutation operators: the mistakes that people make, at each place where they could."""

from __future__ import annotations

import math
import re
import time
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from judge.search.mutants.change import Change, Edit, Mistake, edited
from judge.search.mutants.schemata import switch_for
from judge.search.mutants.syntax import (
    CALLS,
    DEFINITIONS,
    FUNCTIONS,
    NUMBERS,
    SUBSCRIPTS,
    Syntax,
    ancestors,
    code_in,
    condition_of,
    descendants,
    field,
    operands,
    unwrapped,
)

if TYPE_CHECKING:
    from tree_sitter import Node

_LONGEST_QUOTED = 50


class _Editor:
    """Turns "write this in place of that" into a change, with its description."""

    def __init__(self, syntax: Syntax) -> None:
        self.syntax = syntax

    def replace(
        self,
        kind: Mistake,
        node: Node,
        text: str,
        within: Node | None = None,
        keeps_type: bool = True,
        description: str = "",
    ) -> Change:
        """Replace a node. If it is not an expression itself, it is `within` one."""
        whole = within or node
        end = min(node.end_byte, len(self.syntax.source))  # A fragment's last `;` is not there.
        edit = Edit(node.start_byte, end, text.encode(errors="surrogateescape"))
        if not description:
            shown = whole if len(self.syntax.text(whole)) <= _LONGEST_QUOTED else node
            new = edited(self.syntax.source, [edit], shown.start_byte, shown.end_byte)
            description = f"{self.quoted(shown)} becomes {quoted(new.decode(errors='replace'))}"
        switch = switch_for(self.syntax, whole, keeps_type)
        return Change(kind, node.start_point[0] + 1, description, (edit,), switch)

    def quoted(self, node: Node) -> str:
        return quoted(self.syntax.text(node).encode(errors="replace").decode())


def quoted(code: str) -> str:
    code = " ".join(code.split())
    half = _LONGEST_QUOTED // 2
    return f"`{code}`" if len(code) <= _LONGEST_QUOTED + 8 else f"`{code[:half]} … {code[-half:]}`"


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


class _Numbers:
    """A constant, an index or a loop's bound that is off, or a wrong start."""

    def __init__(self, editor: _Editor) -> None:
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
            yield self._replace(Mistake.INITIAL_VALUE, value, new, None, new != "0", description)

    def _number(self, node: Node) -> Iterator[Change]:
        text = self._syntax.text(node)
        around = next(ancestor for ancestor in ancestors(node) if unwrapped(ancestor) != node)
        if _TINY.fullmatch(text):
            yield self._changed_number(Mistake.INITIAL_VALUE, node, "0.0", around)
        if not (found := _INTEGER.fullmatch(text)) or self._ends_main(around):
            return
        value, is_compared = int(re.sub("[_']", "", found[1])), self._is_comparison(around)
        if abs(value) > _LARGEST_NUDGED and not is_compared:
            return
        is_start = around.type in _STARTS or (around.type == "list" and len(operands(around)) == 1)
        kind = Mistake.INITIAL_VALUE if is_start else Mistake.OFF_BY_ONE
        for new in (value + 1, value - 1):
            may_be_negative = is_start and self._syntax.grammar != "rust"
            if new >= 0 or value < 0 or may_be_negative:
                yield self._changed_number(kind, node, f"{new}{found[2]}", around)

    def _changed_number(self, kind: Mistake, node: Node, new: str, around: Node) -> Change:
        """Quote the code around the number too, as a line may have it several times."""
        return self._replace(kind, node, new, description=self._in_context(node, new, around))

    def _shifted(self, node: Node, shift: str, around: Node) -> Change:
        text = self._syntax.text(node)
        is_simple = re.fullmatch(r"[\w.:\[\]()]+", text)
        new = f"{text} {shift}" if is_simple else f"({text}) {shift}"
        description = self._in_context(node, new, around)
        return self._replace(Mistake.OFF_BY_ONE, node, new, description=description)

    def _in_context(self, node: Node, new: str, around: Node) -> str:
        if around.type in ("argument_list", "arguments", "unary_operator", "unary_expression"):
            around = around.parent or around
        return self._replace(Mistake.OFF_BY_ONE, node, new, around).description

    def _is_comparison(self, node: Node) -> bool:
        return self._syntax.text(self._syntax.operator(node))[:1] in ("<", ">")

    def _ends_main(self, around: Node) -> bool:
        heads = (self._syntax.text(field(node, "declarator")) for node in ancestors(around))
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


_C_TYPES = {
    r"(signed )?(long long|long)( int)?|int64_t|ll|i64": "int",
    r"(unsigned long long|unsigned long|long long unsigned)( int)?|uint64_t": "unsigned",
    r"__int128(_t)?": "long long",
    r"long double": "double",
    r"double": "float",
}
_TYPES = {
    "c": _C_TYPES,
    "cpp": _C_TYPES,
    "java": {"long": "int", "double": "float"},
    "rust": {"i64": "i32", "u64": "u32", "i128": "i64", "u128": "u64", "f64": "f32"},
    "go": {"int64": "int32", "uint64": "uint32"},
}
# These languages seldom compile with one narrower variable, so the whole program is changed too.
_EVERYWHERE = {
    "java": {"long": "int", "Long": "Integer", "nextLong": "nextInt", "parseLong": "parseInt"},
    "rust": {"i64": "i32", "u64": "u32"},
    "go": {"int64": "int32", "uint64": "uint32"},
    "javascript": {"BigInt": "Number"},
}
_TYPE_NODES = {
    *("sized_type_specifier", "primitive_type", "type_identifier"),
    *("integral_type", "floating_point_type"),
}
_VARIABLES = {
    *("declaration", "field_declaration", "type_definition", "alias_declaration"),
    *("local_variable_declaration", "let_declaration", "function_definition"),
}
_WIDE_SUFFIX = re.compile(r"(\d[\d_']*)(?:[uU]?(?:LL|ll|L|l)|n|_?[iu]64)")
# How a sum or a product comes out, if it is kept in 32 bits.
_WRAPPED = {"go": "({}) << 32 >> 32", "javascript": "({}) | 0"}


class _Narrowing:
    """Mistakes that lose digits: a narrower type, or arithmetic that is done in one."""

    def __init__(self, editor: _Editor) -> None:
        self._editor, self._syntax = editor, editor.syntax
        self._types = dict(_TYPES.get(self._syntax.grammar, {}))
        for node in descendants(self._syntax.root):
            name, meaning = field(node, "declarator", "name"), field(node, "type", "value")
            is_alias = node.type in ("type_definition", "alias_declaration", "preproc_def")
            narrow = self._narrower(meaning) if is_alias else None
            if name and narrow and self._syntax.text(name) != narrow:
                self._types[re.escape(self._syntax.text(name))] = narrow

    def _narrower(self, node: Node | None) -> str | None:
        text = " ".join(self._syntax.text(node).partition("//")[0].split())
        return next((new for old, new in self._types.items() if re.fullmatch(old, text)), None)

    def changes_at(self, node: Node) -> Iterator[Change]:
        syntax, replace, kind = self._syntax, self._editor.replace, Mistake.NARROWER_TYPE
        parent, sign = node.parent, syntax.text(syntax.operator(node))
        if (node.type in _TYPE_NODES or node.type == "preproc_arg") and parent:
            if (narrow := self._narrower(node)) and parent.type not in _TYPE_NODES:
                yield from self._type_changes(node, narrow)
        elif node.type in NUMBERS and parent and parent.type == "binary_expression":
            found = _WIDE_SUFFIX.fullmatch(syntax.text(node))
            if found and len(found[1]) < 10 and syntax.grammar in ("c", "cpp", "java"):
                yield replace(kind, node, found[1], parent, keeps_type=False)
        elif syntax.grammar == "python" and sign == "//" and node.type == "binary_operator":
            left, right = (syntax.text(field(node, side)) for side in ("left", "right"))
            yield replace(kind, node, f"int({left} / {right})")
        elif (shape := _WRAPPED.get(syntax.grammar)) and sign in ("+=", "*=", "*"):
            yield from self._wrapped(node, sign, shape)

    def _wrapped(self, node: Node, sign: str, shape: str) -> Iterator[Change]:
        left, right = (self._syntax.text(field(node, side)) for side in ("left", "right"))
        if left and right and not re.search(r"[\"'`.]", left + right):
            description = f"{self._editor.quoted(node)} is worked out in 32 bits"
            result = shape.format(f"({left}) {sign[0]} ({right})")
            text = f"({result})" if sign == "*" else f"{left} = {result}"
            if sign == "*" or not re.search(r"\(|\+\+|--", left):  # It is now evaluated twice.
                yield self._editor.replace(
                    Mistake.NARROWER_TYPE, node, text, description=description
                )

    def _type_changes(self, node: Node, narrow: str) -> Iterator[Change]:
        holder = node.parent
        while holder and holder.parent and re.search("^type_desc|template|qualified", holder.type):
            holder = holder.parent
        if holder and holder.type == "cast_expression" and holder.parent:
            yield self._editor.replace(
                Mistake.NARROWER_TYPE, node, narrow, holder, keeps_type=False
            )
        elif holder and (holder.type in _VARIABLES or holder.type == "preproc_def"):
            name = field(holder, "declarator", "pattern", "name")
            while name and (inner := field(name, "declarator", "name")):
                name = inner
            if name and self._syntax.text(name) != "main":
                old = self._editor.quoted(node)
                description = f"{self._editor.quoted(name)} has `{narrow}` in place of {old}"
                edit = Edit(node.start_byte, node.end_byte, narrow.encode())
                yield Change(Mistake.NARROWER_TYPE, node.start_point[0] + 1, description, (edit,))

    def everywhere(self) -> Iterator[Change]:
        """Change every wide integer type of the program at once."""
        names, edits, lines = _EVERYWHERE.get(self._syntax.grammar, {}), [], []
        for node in (
            node for node in descendants(self._syntax.root) if names and not node.children
        ):
            text = self._syntax.text(node)
            if text in names and "string" not in node.type:
                edits.append(Edit(node.start_byte, node.end_byte, names[text].encode()))
                lines.append((node.start_point[0] + 1, text))
            elif node.type in NUMBERS and (found := _WIDE_SUFFIX.fullmatch(text)):
                edits.append(Edit(node.start_byte, node.end_byte, found[1].encode()))
        for line, name in lines[:1]:
            description = f"every `{name}` becomes `{names[name]}`"
            yield Change(Mistake.NARROWER_TYPE, line, description, tuple(edits))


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
    found = list(_Narrowing(_Editor(syntax)).everywhere())
    waiting = [syntax]
    while waiting:
        editor = _Editor(code := waiting.pop())
        finders = _Mistakes(editor), _Numbers(editor), _Narrowing(editor)
        for node in _live_nodes(code, unused):
            found += [change for finder in finders for change in finder.changes_at(node)]
            waiting += filter(None, [code_in(code, node)])
            if len(found) > _MOST_CHANGES or time.monotonic() > deadline:
                raise TooLarge
    distinct: dict[int, Change | None] = {hash(syntax.source): None}
    for change in found:
        distinct.setdefault(hash(edited(syntax.source, change.edits)), change)
    changes = sorted(filter(None, distinct.values()), key=lambda change: change.edits[0].start)
    alike = Counter((change.line, change.description) for change in changes)
    return [
        _with_column(syntax, change) if alike[change.line, change.description] > 1 else change
        for change in changes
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
    def __init__(self, editor: _Editor) -> None:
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
            yield from self._dropped(node, Mistake.DROPPED_CASE)

    def _loose_signs(self, node: Node) -> Iterator[Change]:
        """Change the signs in code that did not parse. The compiler says which changes are code."""
        for sign in (child for child in node.children if not child.is_named):
            if new := _COMPARISONS.get(sign.type):
                yield self._replace(Mistake.COMPARISON, sign, new, node)
            elif new := _SIGNS.get(sign.type):
                yield self._replace(Mistake.ARITHMETIC, sign, new, node)

    def _operation(self, node: Node) -> Iterator[Change]:
        text, sides = self._syntax.text, [unwrapped(operand) for operand in operands(node)]
        if any("string" in side.type or side.type == "template_string" for side in sides):
            return
        for sign in (child for child in node.children if not child.is_named):
            yield from self._sign(node, sign, sides)
        left, right = field(node, "left"), field(node, "right")
        sign_text = text(self._syntax.operator(node))
        if not left or not right:
            return
        if sign_text == "%":
            yield self._replace(Mistake.MISSING_MODULO, node, f"({text(left)})", keeps_type=False)
        elif sign_text == "%=":
            yield from self._dropped(node, Mistake.MISSING_MODULO)
        elif (
            sign_text == "=" and _is_constant(unwrapped(right)) and self._syntax.grammar != "python"
        ):
            yield from self._dropped(node, Mistake.DROPPED_STEP)
        elif sign_text in ("&&", "and", "||", "or"):
            for side in (left, right):
                is_chain = text(self._syntax.operator(side)) == sign_text
                if not is_chain and "let_" not in side.type:
                    truth = self._truths[sign_text in ("&&", "and")]
                    description = f"{self._editor.quoted(side)} is left out of the condition"
                    yield self._replace(Mistake.DROPPED_CASE, side, truth, description=description)

    def _sign(self, node: Node, sign: Node, sides: list[Node]) -> Iterator[Change]:
        old = self._syntax.text(sign)
        if old in _COMPARISONS:
            yield self._replace(Mistake.COMPARISON, sign, _COMPARISONS[old], node)
        elif old in ("==", "===") and any(side.type in NUMBERS for side in sides):
            yield from (self._replace(Mistake.COMPARISON, sign, new, node) for new in ("<=", ">="))
        elif old in _SIGNS and self._syntax.text(sides[-1]) != "1":  # `Numbers` changes a 1.
            is_value = not old.endswith("=")
            if not _NO_NUMBER.search(self._syntax.text(node)):
                yield self._replace(
                    Mistake.ARITHMETIC, sign, _SIGNS[old], node, keeps_type=is_value
                )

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
            yield self._replace(Mistake.DROPPED_CASE, test, text, description=description)

    def _call(self, node: Node) -> Iterator[Change]:
        callee, given = self._syntax.callee(node), self._syntax.arguments(node)
        name = self._syntax.text(callee)
        if callee and name in _OPPOSITES:
            yield self._replace(Mistake.WRONG_FUNCTION, callee, _OPPOSITES[name], node)
        elif name in _ABSOLUTE and len(given) == 1:
            text = f"({self._syntax.text(given[0])})"
            yield self._replace(Mistake.DROPPED_STEP, node, text, keeps_type=False)
        elif callee and name == "sorted" and len(given) == 1:
            yield self._replace(Mistake.DROPPED_STEP, callee, "list", node)
        elif _STEPS.fullmatch(name):
            yield from self._dropped(node, Mistake.DROPPED_STEP)

    def _dropped(self, node: Node, kind: Mistake) -> Iterator[Change]:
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
    kinds = {descendant.type for descendant in descendants(node) if descendant.is_named}
    return kinds <= NUMBERS | {"true", "false", "boolean_literal", "unary_expression"}
