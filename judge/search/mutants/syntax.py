"""A source as a tree, with the code in its macros, and the questions that all languages share."""

from __future__ import annotations

import copy
import re
from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING

from judge.errors import JudgeError
from judge.extras import install_hint

if TYPE_CHECKING:
    from tree_sitter import Node

# By the family of a language.
GRAMMARS = {name: name for name in ("c", "cpp", "java", "rust", "go", "javascript", "python")}
GRAMMARS |= {"pypy": "python", "python2": "python"}
SCRIPTS = ("python", "javascript")  # These have no build to share.
NUMBERS = {
    *("number_literal", "decimal_integer_literal", "decimal_floating_point_literal", "number"),
    *("integer_literal", "float_literal", "int_literal", "integer", "float"),
}
CALLS = {"call_expression", "method_invocation", "call"}
SUBSCRIPTS = {"subscript_expression", "array_access", "index_expression", "subscript"}
FUNCTIONS = {"function_definition", "function_item", "function_declaration"}
_WRAPPERS = {
    *("parenthesized_expression", "condition_clause"),
    *("expression_list", "subscript_argument_list"),
}
_LOOP_MACRO = re.compile(rb"(?m)^[ \t]*#[ \t]*define[ \t]+(\w{2,})\([^)]*\)[\s\\]*for\b(.*)")
_RUST_MACRO = re.compile(rb"\b(?:print|println|write|writeln|format)!(?=\s*\()")


class Syntax:
    def __init__(self, grammar: str, source: bytes) -> None:
        self.grammar, self.source = grammar, source
        # Where each use of one starts, and whether it counts up to a number.
        self._loop_macros: dict[int, bool] = {}
        try:
            from tree_sitter import Language, Parser

            language = Language(import_module(f"tree_sitter_{grammar}").language())
        except ImportError:
            raise JudgeError("an audit needs tree-sitter", hint=install_hint("audit")) from None
        self._parser = Parser(language)
        self.parsed = self._without_macros()  # Every byte keeps its position.
        self.root = self._parser.parse(self.parsed).root_node
        self.is_fragment = False

    def fragment(self, start: int, code: bytes, before: bytes = b"", after: bytes = b";") -> Syntax:
        """Parse some code at its position in the source, with nothing but these texts around it."""
        part, lines = copy.copy(self), self.source.count(b"\n", 0, start)
        part.source, part.is_fragment = self.source[: start + len(code)], True
        part.parsed = (b"\n" * lines).ljust(start - len(before)) + before + code + after
        part.root = self._parser.parse(part.parsed).root_node
        if before and (body := field(part.root.children[0], "body")):
            part.root = body
        return part

    def _without_macros(self) -> bytes:
        """Turn common macros into code of the same length, which the parser can see into."""
        if self.grammar == "rust":
            return _RUST_MACRO.sub(lambda found: found[0][:-1] + b" ", self.source)
        if self.grammar not in ("c", "cpp") or not (
            loops := dict(_LOOP_MACRO.findall(self.source))
        ):
            return self.source

        def as_if(found: re.Match[bytes]) -> bytes:
            line = self.source[self.source.rfind(b"\n", 0, found.start()) + 1 : found.start()]
            if line.lstrip().startswith(b"#"):
                return found[0]
            self._loop_macros[found.start()] = b"<" in loops[found[0]] or b">" in loops[found[0]]
            return b"if".ljust(len(found[0]))

        return re.sub(rb"\b(?:" + b"|".join(loops) + rb")(?=\s*\()", as_if, self.source)

    def is_loop_macro(self, node: Node) -> bool:
        return node.type == "if_statement" and node.start_byte in self._loop_macros

    def is_counting_macro(self, node: Node) -> bool:
        return self.is_loop_macro(node) and self._loop_macros[node.start_byte]

    def text(self, node: Node | None) -> str:
        data = self.source[node.start_byte : node.end_byte] if node else b""
        return data.decode(errors="surrogateescape")

    def operator(self, node: Node) -> Node | None:
        """Find the sign of a binary operation or an assignment."""
        signs = (child for child in node.children[1:] if not child.is_named)
        return node.child_by_field_name("operator") or next(signs, None)

    def callee(self, call: Node) -> Node | None:
        """Find the last name of what a call calls: `max` in `std::max<int>` or in `Math.max`."""
        name = field(call, "function", "name")
        while name and (inner := field(name, "name", "field", "property", "attribute")):
            name = inner
        return name

    def arguments(self, call: Node) -> list[Node]:
        given = call.child_by_field_name("arguments")
        return operands(given) if given else []


def field(node: Node, *names: str) -> Node | None:
    return next(filter(None, map(node.child_by_field_name, names)), None)


def operands(node: Node) -> list[Node]:
    return [child for child in node.named_children if "comment" not in child.type]


def unwrapped(node: Node) -> Node:
    """Look through brackets, and through lists of one item."""
    while node.type in _WRAPPERS and len(inner := operands(node)) == 1:
        node = inner[0]
    return node


def ancestors(node: Node) -> Iterator[Node]:
    while node.parent is not None:
        yield (node := node.parent)


def descendants(node: Node) -> Iterator[Node]:
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(node.children)


def condition_of(node: Node) -> Node | None:
    """Find what an `if`, a loop or a conditional expression tests."""
    if node.type in ("conditional_expression", "if_clause") and not field(node, "condition"):
        found = operands(node)[node.type != "if_clause" :][:1]  # Python gives these no field.
        return unwrapped(found[0]) if found else None
    if not (test := field(node, "condition")):
        return None
    test = unwrapped(test)
    is_plain = not re.search("^let_|declaration|statement|clause|^;$", test.type)
    return test if is_plain else None


DEFINITIONS = {"preproc_def", "preproc_function_def", "macro_definition"}
# Up to the end of the line or a `//`, but over continued lines, comments and texts.
_C_BODY = re.compile(
    rb"""(?:\\\r?\n|/\*(?s:.*?)\*/|"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'|(?!//)[^\r\n])*+"""
)
_IN_BRACKETS = re.compile(rb"(\b\w++\s*+)?\((\w+)\)")


def code_in(syntax: Syntax, node: Node) -> Syntax | None:
    """Parse the body of a macro, or the arguments of a Rust macro, as ordinary code."""
    if node.type in ("preproc_def", "preproc_function_def"):
        return _c_body(syntax, node)
    if node.type == "macro_rule" and (rule := field(node, "right")):
        return syntax.fragment(rule.start_byte, _as_plain_rust(syntax, rule))
    if node.type == "macro_invocation" and (given := node.children[-1]).type == "token_tree":
        return syntax.fragment(given.start_byte, _as_plain_rust(syntax, given))
    return None


def _c_body(syntax: Syntax, macro: Node) -> Syntax | None:
    head = field(macro, "parameters", "name")
    body = head and _C_BODY.match(syntax.source, head.end_byte)
    if not body or not (code := body[0].rstrip()):
        return None
    names = re.findall(rb"\w+", syntax.text(field(macro, "parameters")).encode(errors="replace"))

    def as_name(found: re.Match[bytes]) -> bytes:
        """The parser takes `(a) - 1` for a cast. But `f(a)` and `if (a)` need their brackets."""
        needs_brackets = found[1] and found[1].strip() != b"return"
        return (
            found[0] if needs_brackets or found[2] not in names else b"%s_%s_" % found.groups(b"")
        )

    code = _IN_BRACKETS.sub(as_name, code).replace(b"#", b"_")  # `a##b` is one name.
    # What comes before the code fits in the place of `#define X`.
    value = syntax.fragment(body.start(), code, b"int f(){(", b");}")
    if not value.root.has_error:
        return value
    return syntax.fragment(body.start(), code, b"int f(){", b";}")


def _as_plain_rust(syntax: Syntax, tokens: Node) -> bytes:
    """Write `$a` as `_a`, and what `$( ... )*` repeats just once. The length stays the same."""
    code, offset = bytearray(syntax.parsed[tokens.start_byte : tokens.end_byte]), tokens.start_byte
    for node in (node for node in descendants(tokens) if node.type == "token_repetition"):
        brackets = [child for child in node.children if child.type in ("(", ")")]
        spans = (node.start_byte, brackets[0].end_byte), (brackets[-1].start_byte, node.end_byte)
        for start, end in spans:
            code[start - offset : end - offset] = re.sub(rb".", b" ", syntax.parsed[start:end])
    return bytes(code).replace(b"$", b"_")
