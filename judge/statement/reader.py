"""A file or a pasted text, as a `Statement`."""

from __future__ import annotations

import re
from pathlib import Path

from judge.errors import JudgeError, Place
from judge.model.statement import Section, Statement
from judge.statement.blocks import Block, Heading, Line
from judge.statement.examples import examples_in
from judge.statement.formulas import unmarked_variables
from judge.statement.headings import Role, role_of
from judge.statement.paragraphs import paragraphs_of
from judge.statement.sections import parts_of
from judge.statement.source_text import cleaned, text_of_file


def read_statement(path: Path) -> Statement:
    try:
        text = text_of_file(path)
    except JudgeError as error:
        raise JudgeError(error.cause, Place(path), error.hint) from None
    return parse_statement(text, path)


def parse_statement(text: str, path: Path | None = None) -> Statement:
    """Read a statement in any markup. The path tells where the files that it includes are."""
    blocks = _blocks(cleaned(text), path)
    parts = parts_of(blocks)
    variables = {
        name
        for block in blocks
        if isinstance(block, Line)
        for name in unmarked_variables(block.spans)
    }

    def section(*roles: Role) -> Section:
        return tuple(
            paragraph
            for part in parts
            if part.role in roles
            for paragraph in paragraphs_of(part.blocks, variables, part.role is Role.INPUT)
        )

    titles = [b.text for b in blocks[:1] if isinstance(b, Heading) and not role_of(b.text)]
    return Statement(
        path,
        "".join(titles),
        section(Role.STORY),
        section(Role.INPUT),
        section(Role.CONSTRAINTS),
        section(Role.OUTPUT),
        examples_in(parts),
    )


def _blocks(text: str, path: Path | None) -> list[Block]:
    if re.search(r"\\(?:section|problemname|InputFile|begin\{(?:Input|problem))", text):
        from judge.statement.latex import latex_blocks

        return latex_blocks(text, path)
    if re.match(r"\s*<", text):
        from judge.statement.html import html_blocks

        return html_blocks(text)
    from judge.statement.markdown import markdown_blocks

    return markdown_blocks(text)
