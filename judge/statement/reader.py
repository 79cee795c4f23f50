"""A file or a pasted text, as a `Statement`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from judge.errors import JudgeError, Place
from judge.model.statement import Statement
from judge.statement.assembly import assembled
from judge.statement.blocks import Block
from judge.statement.comments import uncommented
from judge.statement.constants import with_constants
from judge.statement.limits import MOST_CHARACTERS, MOST_FILE_BYTES, check_length
from judge.statement.markups import Markup, markup_of
from judge.statement.source_text import cleaned, text_of_file


def read_statement(path: Path) -> Statement:
    with _errors_at(path):
        return parse_statement(text_of_file(path), path)


def parse_statement(text: str, path: Path | None = None) -> Statement:
    """Read a statement in any markup. The path tells where the files that it includes are."""
    with _errors_at(path):
        check_length(len(text), MOST_FILE_BYTES)
        text = with_constants(cleaned(text), path)
        may_need_files = "\\input" in text or re.search(r"\\include\b", text)
        return (_parsed if may_need_files else _remembered)(text, path)


def _parsed(text: str, path: Path | None) -> Statement:
    if len(text) <= MOST_CHARACTERS:  # Only a saved page may be longer.
        text = uncommented(text)
    markup = markup_of(text)
    may_be_copied = markup in (Markup.PLAIN, Markup.MARKDOWN)
    return replace(assembled(_blocks(text, markup, path), may_be_copied), path=path)


# Several steps of a command need the statement. The key is its text, so an edit is never missed.
_remembered = lru_cache(maxsize=32)(_parsed)


@contextmanager
def _errors_at(path: Path | None) -> Iterator[None]:
    try:
        yield
    except JudgeError as error:
        if error.place or path is None:
            raise
        raise JudgeError(error.cause, Place(path), error.hint) from None


def _blocks(text: str, markup: Markup, path: Path | None) -> list[Block]:
    if markup is Markup.HTML:
        from judge.statement.html import html_blocks

        return html_blocks(text)
    check_length(len(text))
    if markup is Markup.LATEX:
        from judge.statement.latex import latex_blocks

        return latex_blocks(text, path)
    if markup is Markup.MARKDOWN:
        from judge.statement.markdown import markdown_blocks

        return markdown_blocks(text)
    from judge.statement.plain import plain_blocks

    return plain_blocks(text)
