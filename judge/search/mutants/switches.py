"""Finding the code around a change that can be written twice without changing its meaning."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from judge.search.mutants.change import Form, Switch
from judge.search.mutants.syntax import (
    FUNCTIONS,
    SCRIPTS,
    Syntax,
    ancestors,
    condition_of,
    field,
    operands,
)

if TYPE_CHECKING:
    from tree_sitter import Node

_BODIES = FUNCTIONS | {"method_declaration", "constructor_declaration", "lambda_expression"}
# The compiler must know these values, so a program cannot choose them as it runs.
_CONSTANT = re.compile(
    r"template_argument_list|array_declarator|array_type|switch_label|enumerator|bitfield_clause"
    r"|static_assert\w*|(const|static)_(item|declaration)|\w+_pattern|parameter_list"
)
_IS_CONSTANT = re.compile(r"\b(?:constexpr|consteval|static)\b")
_DECLARATIONS = {"declaration", "local_variable_declaration"}
_STATEMENTS = {
    *("expression_statement", "return_statement", "assignment_statement"),
    *("break_statement", "continue_statement"),
}
_BLOCKS = {"block", "statement_list"}
_NUMBER_TYPE = re.compile(
    r"(?:(?:unsigned|signed|long|int|double|float|char|u?ll|ld|u?int64_t) ?)+"
)


def switch_for(syntax: Syntax, node: Node, keeps_type: bool) -> Switch | None:
    """Find the switch for a change to an expression or a statement."""
    if syntax.grammar in SCRIPTS or syntax.is_fragment or not _is_run(syntax, node):
        return None
    for around in (node, *ancestors(node)):
        parent, span = around.parent, (around.start_byte, around.end_byte)
        if parent is None or around.has_error or around.type in _BODIES:
            return None
        if _is_condition(syntax, around):
            return Switch(*span, Form.CONDITION)
        if around.type in _STATEMENTS:
            can_branch = syntax.grammar != "go" or parent.type in _BLOCKS
            return Switch(*span, Form.STATEMENT) if can_branch else None
        if syntax.grammar != "go" and around == node and keeps_type:
            return Switch(*span, Form.VALUE)
        if syntax.grammar == "rust" and field(parent, "value") == around:
            return Switch(*span, Form.VALUE)  # It compiles only if the types are equal.
        if (holder := parent.parent) and holder.type in _DECLARATIONS:
            kind, name = syntax.text(field(holder, "type")), field(parent, "declarator", "name")
            is_plain = name and name.type == "identifier" and _NUMBER_TYPE.fullmatch(kind)
            is_value = field(parent, "value") == around and "_list" not in around.type
            return Switch(*span, Form.VALUE, kind.encode()) if is_plain and is_value else None
        if around.type.endswith(("statement", "declaration")):
            return None
    return None


def _is_run(syntax: Syntax, node: Node) -> bool:
    """Whether a node is worked out while a function runs, and never while it is compiled."""
    for inner, around in zip((node, *ancestors(node)), ancestors(node), strict=False):
        if _CONSTANT.fullmatch(around.type):
            return False
        if around.type == "case_statement" and field(around, "value") == inner:
            return False
        if around.type in _DECLARATIONS or around.type in _BODIES:
            head = "".join(f"{syntax.text(one)} " for one in operands(around)[:2] if one != inner)
            is_declaration = around.type in _DECLARATIONS
            if is_declaration and (_IS_CONSTANT.search(head) or "const " in head):
                return False
            if not is_declaration:
                return "constexpr" not in head and not syntax.text(around).startswith("const fn")
    return False


def _is_condition(syntax: Syntax, node: Node) -> bool:
    for around in ancestors(node):
        if around.type == "binary_expression":
            return syntax.text(syntax.operator(around)) in ("&&", "||")
        if around.type not in ("parenthesized_expression", "condition_clause"):
            if around.type == "for_statement" and syntax.grammar == "go":
                return node.type == "binary_expression"
            is_test = not around.type.startswith("switch") and not syntax.is_loop_macro(around)
            return is_test and condition_of(around) == node
    return False
