"""Mistakes that lose digits: a narrower type, or arithmetic that is done in one."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from judge.search.mutants.change import Change, Edit, Kind
from judge.search.mutants.editor import Editor
from judge.search.mutants.syntax import NUMBERS, descendants, field

if TYPE_CHECKING:
    from tree_sitter import Node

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


class Narrowing:
    def __init__(self, editor: Editor) -> None:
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
        syntax, replace, kind = self._syntax, self._editor.replace, Kind.NARROWER_TYPE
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
                yield self._editor.replace(Kind.NARROWER_TYPE, node, text, description=description)

    def _type_changes(self, node: Node, narrow: str) -> Iterator[Change]:
        holder = node.parent
        while holder and holder.parent and re.search("^type_desc|template|qualified", holder.type):
            holder = holder.parent
        if holder and holder.type == "cast_expression" and holder.parent:
            yield self._editor.replace(Kind.NARROWER_TYPE, node, narrow, holder, keeps_type=False)
        elif holder and (holder.type in _VARIABLES or holder.type == "preproc_def"):
            name = field(holder, "declarator", "pattern", "name")
            while name and (inner := field(name, "declarator", "name")):
                name = inner
            if name and self._syntax.text(name) != "main":
                old = self._editor.quoted(node)
                description = f"{self._editor.quoted(name)} has `{narrow}` in place of {old}"
                edit = Edit(node.start_byte, node.end_byte, narrow.encode())
                yield Change(Kind.NARROWER_TYPE, node.start_point[0] + 1, description, (edit,))

    def everywhere(self) -> Iterator[Change]:
        """Change every wide integer type of the program at once."""
        names, edits, lines = _EVERYWHERE.get(self._syntax.grammar, {}), [], []
        for node in (one for one in descendants(self._syntax.root) if names and not one.children):
            text = self._syntax.text(node)
            if text in names and "string" not in node.type:
                edits.append(Edit(node.start_byte, node.end_byte, names[text].encode()))
                lines.append((node.start_point[0] + 1, text))
            elif node.type in NUMBERS and (found := _WIDE_SUFFIX.fullmatch(text)):
                edits.append(Edit(node.start_byte, node.end_byte, found[1].encode()))
        for line, name in lines[:1]:
            description = f"every `{name}` becomes `{names[name]}`"
            yield Change(Kind.NARROWER_TYPE, line, description, tuple(edits))
