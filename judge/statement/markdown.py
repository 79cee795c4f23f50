"""Markdown as blocks. It may hold any HTML, so it is read through HTML."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from html import escape

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from judge.statement.blocks import Block
from judge.statement.html import html_blocks
from judge.statement.limits import too_deep

_MOST_NESTING = 20
# Code is matched so that it is skipped.
_OTHER_DELIMITERS = re.compile(
    r"(?m)^ *+```(?s:.*?)(?:^ *+```|\Z)|`[^`\n]*+`|\\\\"
    r"|\${3}(?:\${3})?(?P<a>[^$]++)\${3}(?:\${3})?"
    r"|\\\((?P<b>(?:[^\\\n]|\\[^()])++)\\\)"
)


def markdown_blocks(text: str) -> list[Block]:
    parser = _parser()
    tokens = parser.parse(_OTHER_DELIMITERS.sub(_with_dollars, text))
    # The parser drops what is nested more deeply.
    if any(token.level >= _MOST_NESTING - 1 for token in tokens):
        raise too_deep()
    return html_blocks(parser.renderer.render(tokens, parser.options, {}))


def _with_dollars(found: re.Match[str]) -> str:
    tex = found["a"] or found["b"]
    return f"${tex.strip()}$" if tex else found[0]


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": _MOST_NESTING}).enable("table")
    parser.use(dollarmath_plugin, allow_labels=False, double_inline=True)
    for name in ("math_inline", "math_inline_double", "math_block"):
        parser.add_render_rule(name, _formula)
    parser.add_render_rule("text", _text)
    return parser


def _formula(_renderer: object, tokens: Sequence[Token], index: int, *_: object) -> str:
    formula = f"<var>{escape(tokens[index].content)}</var>"
    return f"<p>{formula}</p>" if tokens[index].block else formula


def _text(_renderer: object, tokens: Sequence[Token], index: int, *_: object) -> str:
    return escape(tokens[index].content).replace("$", r"\$")
