"""Mutant schemata: many changes in one source, of which the environment chooses one as it runs.

A switch is the code around a change that can be written twice without changing its meaning.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from judge.search.mutants.change import Change, Edit, Form, Switch, edited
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
            head = "".join(
                f"{syntax.text(operand)} " for operand in operands(around)[:2] if operand != inner
            )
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


VARIABLE = "JUDGE_CHANGE"  # The number of a change. With 0, the program is the original.
# It calls no library, so that it cannot clash with any name in the source.
_C_SETUP = b"""
#ifndef JUDGE_CHANGE_SETUP
#define JUDGE_CHANGE_SETUP
#ifdef __cplusplus
extern "C" char **environ;
#else
extern char **environ;
#endif
static int judge_change;
__attribute__((constructor)) static void judge_choose(void) {
  for (char **entry = environ; *entry; entry++)
    if (!__builtin_strncmp(*entry, "JUDGE_CHANGE=", 13))
      for (char *digit = *entry + 13; *digit; digit++)
        judge_change = judge_change * 10 + *digit - '0';
}
#endif
"""
_ENDINGS = {
    "java": b"""class JudgeChange {
    static final int N = Integer.parseInt(System.getenv("JUDGE_CHANGE"));
}""",
    "rust": b"""fn judge_change() -> u32 {
    use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
    static KNOWN: AtomicU32 = AtomicU32::new(u32::MAX);
    if KNOWN.load(Relaxed) == u32::MAX {
        KNOWN.store(std::env::var("JUDGE_CHANGE").unwrap().parse().unwrap(), Relaxed);
    }
    KNOWN.load(Relaxed)
}""",
    "go": b'var judgeChange, _ = judgeStrconv.Atoi(judgeOS.Getenv("JUDGE_CHANGE"))',
}
_GO_IMPORTS = b'; import judgeOS "os"; import judgeStrconv "strconv"'
_CHOSEN = {"java": b"JudgeChange.N", "rust": b"judge_change()", "go": b"judgeChange"}
# A header that can be precompiled must stay first.
_FIRST_HEADER = re.compile(
    rb"(?:\xef\xbb\xbf)?(?:(?:\s|//.*|/\*(?s:.*?)\*/|#\s*pragma.*)*+#\s*include\s*.bits/stdc\+\+\.h.)?"
)
_RUST_MODULE = re.compile(rb"\bmod \w+\s*\{(?:\s*(?:#!\[[^\n]*\]|//![^\n]*\n))*")
_MARK = re.compile(rb"/\*change (\d+)\*/(.*?)/\*end\*/", re.DOTALL)


class Batch(NamedTuple):
    source: bytes
    owners: Mapping[int, int]  # For a line of the source, the number of the change on it.


def batch_of(grammar: str, source: bytes, changes: Mapping[int, Change]) -> Batch:
    """Write the changes, by their numbers. Each must have a switch."""
    by_switch: dict[Switch, dict[int, Change]] = {}
    for number, change in changes.items():
        assert change.switch
        by_switch.setdefault(change.switch, {})[number] = change
    # From the last and the innermost, so that each finds the switches inside it done.
    done: list[Edit] = []
    for switch in sorted(
        by_switch, key=lambda switch: (-switch.start, switch.end, switch.form.value)
    ):
        inside = [edit for edit in done if edit.end <= switch.end]
        done = [edit for edit in done if edit.end > switch.end]
        text = edited(source, inside, switch.start, switch.end)
        for number, change in by_switch[switch].items():
            new = edited(source, change.edits, switch.start, switch.end)
            text = _either(grammar, switch, number, new, text)
        done.append(Edit(switch.start, switch.end, text))
    whole = _with_setup(grammar, edited(source, done))
    owners: dict[int, int] = {}
    for found in _MARK.finditer(whole):
        first = whole.count(b"\n", 0, found.start()) + 1
        owners |= dict.fromkeys(range(first, first + found[2].count(b"\n") + 1), int(found[1]))
    return Batch(whole, owners)


def _either(grammar: str, switch: Switch, number: int, new: bytes, old: bytes) -> bytes:
    """Write a choice. The new code has lines of its own, so a compiler's error points at it."""
    chosen = _CHOSEN.get(grammar, b"judge_change")
    test = b"%s == %d" % (chosen, number)
    if switch.form is Form.STATEMENT:
        shape = b"if (%s) { %s } else {/*end*/\n%s }"
        return b"{\n/*change %d*/%s}" % (number, shape % (test, new, old))
    if grammar == "rust":
        choice = b"if %s { %s } else {/*end*/\n%s }" % (test, new, old)
    elif grammar == "go":
        choice = b"%s && (%s) ||/*end*/\n%s != %d && (%s)" % (test, new, chosen, number, old)
    else:
        cast = b"(%s)" % switch.cast if switch.cast else b"!!" * (switch.form is Form.CONDITION)
        choice = b"%s ? %s(%s) :/*end*/\n%s(%s)" % (test, cast, new, cast, old)
    return b"(\n/*change %d*/%s)" % (number, choice)


def _with_setup(grammar: str, source: bytes) -> bytes:
    if grammar == "go":
        source = re.sub(rb"(?m)^package \w+", lambda match: match[0] + _GO_IMPORTS, source, count=1)
    if grammar == "rust":  # A module that is written inside the file needs the name too.
        source = _RUST_MODULE.sub(rb"\g<0> use super::judge_change;", source)
    if grammar in _ENDINGS:
        return b"%s\n%s\n" % (source, _ENDINGS[grammar])
    return _FIRST_HEADER.sub(lambda found: found[0] + _C_SETUP, source, count=1)
