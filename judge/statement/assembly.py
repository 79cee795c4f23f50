"""The blocks of any markup, as a `Statement`."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace

from judge.model.statement import Section, Statement, speaks_of_empty_lines
from judge.statement import answers, resources
from judge.statement.blocks import Block, Kind, Line
from judge.statement.copied import without_repeats
from judge.statement.example_layouts import with_example_headings
from judge.statement.examples import count_headed_examples, examples_in
from judge.statement.headings import Role
from judge.statement.language import is_english
from judge.statement.paragraphs import paragraphs_of
from judge.statement.scoring import without_subtasks
from judge.statement.sections import Part, parts_of
from judge.statement.title import split_title
from judge.statement.variables import unmarked_variables

_CONSTRAINTS = (Role.CONSTRAINTS, Role.CONSTRAINTS_AND_SCORING)
_RULES = (Role.INPUT, *_CONSTRAINTS)


def assembled(blocks: list[Block], may_be_copied: bool) -> Statement:
    title, body = split_title(with_example_headings(blocks))
    parts = parts_of(body)
    has_formulas = _has_formulas(_chosen(parts, _RULES) or parts)
    is_flattened = may_be_copied and not has_formulas
    if is_flattened:
        parts = parts_of(without_repeats(body))
    in_english = is_english(_prose(_chosen(parts, (*_RULES, Role.OUTPUT))) or _prose(parts))
    variables = unmarked_variables(parts, any_letter=in_english and not has_formulas)
    statement = Statement(
        title=title,
        story=_section(_chosen(parts, (Role.STORY, Role.INTERACTION)), variables),
        input=_section(_chosen(parts, (Role.INPUT,)), variables),
        constraints=_section(_chosen(parts, _CONSTRAINTS), variables),
        output=_section(_chosen(parts, (Role.OUTPUT,)), variables),
        scoring=tuple(
            block
            for part in _chosen(parts, (Role.SCORING, Role.CONSTRAINTS_AND_SCORING))
            for block in paragraphs_of(part.blocks, variables, has_format=False)
        ),
        is_english=in_english,
        is_flattened=is_flattened,
    )
    return _with_facts(statement, parts, blocks)


def _with_facts(statement: Statement, parts: Sequence[Part], blocks: list[Block]) -> Statement:
    headings = [part.heading for part in _chosen(parts, (Role.INTERACTION,))]
    if not (statement.input or headings or (statement.constraints and statement.output)):
        return statement  # It may be only someone's notes.
    output, elsewhere = statement.output, statement.story + statement.input + statement.constraints
    interaction = answers.interaction_in(elsewhere + output) or "".join(headings[:1])
    text = "\n".join(block.text for block in blocks if isinstance(block, Line))
    # The example of an interactive problem is a dialogue, and no input file.
    has_empty_lines = speaks_of_empty_lines(statement.input + output)
    examples = [] if interaction else list(examples_in(parts, has_empty_lines))
    return replace(
        statement,
        examples=tuple(example for example, _ in examples),
        cut_out_examples=frozenset(
            example for example, is_delimited in examples if not is_delimited
        ),
        has_unread_examples=not interaction and len(examples) < count_headed_examples(parts),
        time_limit=resources.time_limit_in(text),
        memory_limit=resources.memory_limit_in(text),
        tolerance=answers.tolerance_in(output, elsewhere),
        several_answers=answers.several_answers_in(output, elsewhere),
        interaction=interaction,
    )


def _chosen(parts: Sequence[Part], roles: Collection[Role]) -> list[Part]:
    return [part for part in parts if part.role in roles]


def _section(parts: Sequence[Part], variables: Collection[str]) -> Section:
    return tuple(
        block
        for part in parts
        for block in without_subtasks(
            paragraphs_of(part.blocks, variables, has_format=part.role is Role.INPUT),
            ends_with_them=part.role is Role.CONSTRAINTS_AND_SCORING,
        )
    )


def _has_formulas(parts: Sequence[Part]) -> bool:
    return any(
        any(span.kind is Kind.FORMULA for span in block.spans)
        if isinstance(block, Line)
        else block.exact != block.tex
        for part in parts
        for block in part.blocks
    )


def _prose(parts: Sequence[Part]) -> str:
    lines = (block for part in parts for block in part.blocks if isinstance(block, Line))
    return " ".join(span.text for line in lines for span in line.spans if span.kind is Kind.TEXT)
