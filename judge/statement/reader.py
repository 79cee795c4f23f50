"""A file or a pasted text, as a `Statement`."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from judge.errors import JudgeError, Place
from judge.model.statement import Section, Statement
from judge.statement import answers, resources
from judge.statement.blocks import Block, Kind, Line
from judge.statement.constants import with_constants
from judge.statement.copied import without_repeats
from judge.statement.examples import examples_in
from judge.statement.headings import Role
from judge.statement.language import is_english
from judge.statement.limits import MOST_FILE_BYTES, check_length
from judge.statement.markups import Markup, markup_of
from judge.statement.paragraphs import paragraphs_of
from judge.statement.scoring import without_subtasks
from judge.statement.sections import Part, parts_of
from judge.statement.source_text import cleaned, text_of_file
from judge.statement.title import split_title
from judge.statement.variables import unmarked_variables

_CONSTRAINTS = (Role.CONSTRAINTS, Role.CONSTRAINTS_AND_SCORING)
_RULES = (Role.INPUT, *_CONSTRAINTS)


def read_statement(path: Path) -> Statement:
    with _errors_at(path):
        return parse_statement(text_of_file(path), path)


def parse_statement(text: str, path: Path | None = None) -> Statement:
    """Read a statement in any markup. The path tells where the files that it includes are."""
    with _errors_at(path):
        check_length(len(text), MOST_FILE_BYTES)
        text = with_constants(cleaned(text), path)
        markup = markup_of(text)
        return _statement(_blocks(text, markup, path), markup, path)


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


def _statement(blocks: list[Block], markup: Markup, path: Path | None) -> Statement:
    all_text = "\n".join(block.text for block in blocks if isinstance(block, Line))
    title, blocks = split_title(blocks)
    parts = parts_of(blocks)
    has_formulas = any(
        span.kind is Kind.FORMULA
        for line in _lines(parts, _RULES) or _lines(parts, [Role.STORY])
        for span in line.spans
    )
    is_flattened = (
        markup in (Markup.PLAIN, Markup.MARKDOWN)
        and not has_formulas
        and (
            not any(
                "$" in block.exact
                for part in parts
                if part.role in _RULES
                for block in part.blocks
                if not isinstance(block, Line)
            )
        )
    )
    if is_flattened:
        parts = parts_of(without_repeats(blocks))
    in_english = is_english(_prose(_lines(parts, (*_RULES, Role.OUTPUT)) or _lines(parts, Role)))
    variables = unmarked_variables(parts, any_letter=in_english and not has_formulas)

    def section(*roles: Role) -> Section:
        return tuple(
            block
            for part in parts
            if part.role in roles
            for block in without_subtasks(
                paragraphs_of(part.blocks, variables, has_format=part.role is Role.INPUT),
                ends_with_them=part.role is Role.CONSTRAINTS_AND_SCORING,
            )
        )

    story, output = section(Role.STORY, Role.INTERACTION), section(Role.OUTPUT)
    given, constraints = section(Role.INPUT), section(*_CONSTRAINTS)
    interactions = [part.heading for part in parts if part.role is Role.INTERACTION]
    if not (given or constraints or output or interactions):
        # It may be someone's notes, so nothing in it is a fact.
        return Statement(path, title, story, is_english=in_english, is_flattened=is_flattened)
    elsewhere = story + given + constraints
    interaction = answers.interaction_in(elsewhere + output) or "".join(interactions[:1])
    return Statement(
        path,
        title,
        story,
        given,
        constraints,
        output,
        # The example of an interactive problem is a dialogue, and no input file.
        examples=() if interaction else tuple(examples_in(parts)),
        time_limit=resources.time_limit_in(all_text),
        memory_limit=resources.memory_limit_in(all_text),
        tolerance=answers.tolerance_in(output, elsewhere),
        several_answers=answers.several_answers_in(output + elsewhere),
        interaction=interaction,
        is_english=in_english,
        is_flattened=is_flattened,
    )


def _lines(parts: Sequence[Part], roles: Collection[Role]) -> list[Line]:
    chosen = (part for part in parts if part.role in roles)
    return [block for part in chosen for block in part.blocks if isinstance(block, Line)]


def _prose(lines: list[Line]) -> str:
    return " ".join(span.text for line in lines for span in line.spans if span.kind is Kind.TEXT)
