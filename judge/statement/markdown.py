"""Markdown as blocks. It may hold any HTML, so it is read through HTML."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from html import escape
from itertools import groupby, pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from judge.statement.annotations import is_annotated
from judge.statement.blocks import Block
from judge.statement.headings import EXAMPLE_ROLES, Role, is_heading, names_format, role_of
from judge.statement.html import CUT_OUT, html_blocks
from judge.statement.limits import too_deep

_MOST_NESTING = 20
_TAG = re.compile(r"(?s)<!--.*|</?(?:[abipsu]|\w{2,}+)(?:\s++[\w-]++=.*+|\s*+/?>)")
# Words and markup.
_NOT_DATA = re.compile(
    r"[^\x00-\x7f]|[\\`$]|[a-z]{2},? +[a-z]|^Copy$|</?\w+[ />]|\]\(|\*\*\w|^[*_]\w"
)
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
    _keep_examples_exact(tokens)
    for token in tokens:
        _head_labelled_fence(token)
        _keep_operators(token.children or [])
        _keep_line_breaks(token.children or [])
    return html_blocks(parser.renderer.render(tokens, parser.options, {}))


def _keep_examples_exact(tokens: list[Token]) -> None:
    """Make a block of code of each paragraph of data under the heading of an example."""
    in_examples = False
    # Markdown takes a row of data such as `####` or `- -` for the start of another block.
    cuts = {
        token.map[0]
        for token, inside in pairwise(tokens)
        if token.map and token.type != "inline" and not role_of(inside.content)
    }
    for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if token.type != "inline":
            continue
        first, *rest = token.content.split("\n")
        is_label = _is_label(first)
        if before.type == "heading_open" or is_label:
            role = role_of(first)
            in_examples = role in EXAMPLE_ROLES or (
                in_examples and role in (Role.INPUT, Role.OUTPUT) and not names_format(first)
            )
        has_data = before.type == "paragraph_open" and token.level == 1 and (rest or not is_label)
        is_whole = token.map is not None and token.map[1] not in cuts
        if in_examples and has_data and is_whole and (html := _example_html(token.content)):
            before.tag = after.tag = "div"
            token.type, token.content = "html_block", html


def _is_label(line: str) -> bool:
    return is_heading(line.strip("*_ "))


def _example_html(paragraph: str) -> str | None:
    """Write a paragraph that has only data and labels such as `**Input:**`. Others give None."""
    pieces = []
    for is_label, group in groupby(paragraph.split("\n"), _is_label):
        lines = [line.rstrip() for line in group]
        text = "\n".join(lines)
        if is_label:
            pieces += [f"<p>{escape(line.strip('*_ '))}</p>" for line in lines]
        elif is_annotated(text) or not _NOT_DATA.search(text):
            pieces.append(f'<pre class="{CUT_OUT}">{escape(text)}</pre>')
        else:
            return None
    return "".join(pieces)


def _head_labelled_fence(token: Token) -> None:
    """Write the heading that a fence with a label such as `input1` stands for."""
    if token.type == "fence" and (label := re.match(r"(?:in|out)put\d{1,3}\b", token.info.strip())):
        token.type = "html_block"
        token.content = f"<h2>Sample {label[0]}</h2><pre>\n{escape(token.content)}</pre>"


def _keep_operators(children: list[Token]) -> None:
    """Undo the emphasis in `n*m < 2*k`, and the tag in `a<b and b>c`."""
    openers: list[bool] = []  # For each open emphasis, whether it is a product.
    for index, child in enumerate(children):
        if child.type == "html_inline" and not _TAG.fullmatch(child.content):
            child.type = "text"
        if child.type == "em_open":
            before = children[index - 1].content[-1:] if index else ""
            openers.append(before.isascii() and (before.isalnum() or before in (")", "]", "|")))
        if child.type in ("em_open", "em_close") and openers:
            is_product = openers[-1] if child.type == "em_open" else openers.pop()
            if is_product:
                child.type, child.content = "text", child.markup


def _keep_line_breaks(children: list[Token]) -> None:
    """Keep the breaks around a heading, and between lines that have only formulas."""
    breaks = [child for child in children if child.type == "softbreak"]
    pieces = ("\n" if c.type == "softbreak" else c.content * (c.type == "text") for c in children)
    lines = "".join(piece if piece == "\n" else piece.replace("\n", " ") for piece in pieces)
    for child, pair in zip(breaks, pairwise(lines.split("\n")), strict=False):
        has_words = re.search(
            r"\b[a-z]{3,}+\b|\b(?:is|of|or|to)\b|[,\u3040-\u9fff]\s*$", "\n".join(pair)
        )
        if not has_words or any(is_heading(line.strip()) for line in pair):
            child.type = "hardbreak"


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
