"""The code in macros, which the parsers take for plain text or for a list of tokens."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from judge.search.mutants.syntax import Syntax, descendants, field

if TYPE_CHECKING:
    from tree_sitter import Node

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
