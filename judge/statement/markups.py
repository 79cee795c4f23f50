"""Which markup a text has. Its file's name is no guide, since pasted text is saved under any."""

from __future__ import annotations

import re
from enum import Enum, auto

from judge.statement.headings import role_of


class Markup(Enum):
    LATEX = auto()
    HTML = auto()
    MARKDOWN = auto()
    PLAIN = auto()


_PAGE = re.compile(r"(?i)<(?:!doctype html|html|body)\b")
_TAG = re.compile(r"(?i)</(?:p|div|h[1-6]|pre|li|span)>|<(?:p|br ?/?)>")
_LATEX_STRUCTURE = re.compile(
    r"(?m)^[ \t]*+\\(?:(?:sub)?section\*? ?\{|problemname|InputFile|input\{"
    r"|begin\{(?:Input|problem|document)\})"
)
_LATEX_TEXT = re.compile(r"\\begin\{(?:itemize|enumerate)\}|(?m:^)\\textbf\{")
_MARKDOWN_HEADING = re.compile(
    r"(?m)^ {0,3}(?:#{1,6} (.{1,70})|(?:\*\*|__)(.{1,70})|(.{1,70})\n(?:={3,}+|-{3,}+) *+)$"
)


def markup_of(text: str) -> Markup:
    if text.lstrip().startswith("<") and _PAGE.search(text, 0, 2000):
        return Markup.HTML
    if any(role_of("".join(groups)) for groups in _MARKDOWN_HEADING.findall(text)):
        return Markup.MARKDOWN
    if re.search(r"(?m)^```", text):
        return Markup.MARKDOWN
    if _LATEX_STRUCTURE.search(text):
        return Markup.LATEX
    # An example in a copied text may hold tags. But then no line before it does.
    if (tag := _TAG.search(text)) and not _has_plain_heading(text[: tag.start()]):
        return Markup.HTML
    return Markup.LATEX if _LATEX_TEXT.search(text) else Markup.PLAIN


def _has_plain_heading(text: str) -> bool:
    return any("<" not in line and role_of(line) for line in text.split("\n", 500)[:500])
