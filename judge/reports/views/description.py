"""A description as YAML settings. Comments say which words of the statement each part came from."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, zip_longest

from judge.input_spec.from_statement.layout import StatedInput, Unread
from judge.input_spec.language.description import Description
from judge.model.statement import Statement
from judge.reports.statement_words import readable
from judge.reports.text import escape
from judge.units import show_bytes, show_limit

_WIDTH = 100
_WIDEST_ALIGNED = 36
_FROM, _MORE = "# from: ", "#       "
_SAMPLES_ONLY = "the samples"
_ASSUMED = "# assumed: the judge read no such rule"


def settings_lines(description: Description, remark: str = "") -> list[str]:
    """`remark` is a comment that goes above the constraints."""
    constraints = description.constraints.strip().split("\n")
    return _settings(description, [*filter(None, [remark]), *constraints])


def stated_lines(stated: StatedInput, remark: str = "") -> list[str]:
    words = {rule.text: rule.words for rule in (*stated.layout.rules, *stated.rules)}
    rules = _with_sources(stated.description.constraints.strip().split("\n"), words)
    source = _comment("The format is from:", stated.layout.words or _SAMPLES_ONLY)
    return [*source, *_settings(stated.description, [*filter(None, [remark]), *rules])]


def fact_lines(statement: Statement) -> Iterator[str]:
    """Give what a statement says about judging."""
    if time := statement.time_limit:
        yield from _comment(f"Time limit {show_limit(time.value)}, from:", time.words)
    if memory := statement.memory_limit:
        yield from _comment(f"Memory limit {show_bytes(memory.value)}, from:", memory.words)
    if tolerance := statement.tolerance:
        yield from _comment(f"{str(tolerance.value).capitalize()}, from:", tolerance.words)
    if statement.several_answers:
        yield from _comment("Several answers are right, from:", statement.several_answers)
    if statement.interaction:
        yield from _comment("The problem is interactive, from:", statement.interaction)


def unread_lines(unread: Sequence[Unread]) -> Iterator[str]:
    if unread:
        yield "# Not understood, so generated inputs may break these rules:"
    for words, cause in unread:
        text = f"{readable(words)} ({cause})" if words and cause else readable(words) or cause
        yield from _wrapped(" ".join(text.split()), "# - ", "#   ")


def _settings(description: Description, constraints: Iterable[str]) -> list[str]:
    input_format = description.input_format.strip().split("\n")
    return [
        "input_format: |",
        *(f"  {line}".rstrip() for line in input_format),
        "constraints: |",
        *(f"  {line}".rstrip() for line in constraints),
    ]


def _with_sources(rules: Sequence[str], words: Mapping[str, str]) -> Iterator[str]:
    column = max((len(rule) for rule in rules if len(rule) <= _WIDEST_ALIGNED), default=0) + 2
    for source, group in groupby(rules, key=lambda rule: words.get(rule)):
        if not source:
            yield from (f"{rule.ljust(column - 2)}  {_ASSUMED}" for rule in group)
            continue
        first, *others = group
        comments = _wrapped(" ".join(readable(source).split()), _FROM, _MORE, _WIDTH - column - 2)
        rows = [
            *zip_longest([first], comments, fillvalue=""),
            *((rule, "# from the same words") for rule in others),
        ]
        yield from (f"{rule.ljust(column - 2)}  {comment}" for rule, comment in rows)


def _comment(lead: str, words: str) -> list[str]:
    rows = [row.rstrip() for row in readable(words).split("\n") if row.strip()]
    if len(rows) <= 1:
        return _wrapped(" ".join([lead, *rows]), "# ", "#   ")
    return [f"# {lead}", *(line for row in rows for line in _wrapped(row, "#   ", "#   "))]


def _wrapped(text: str, first: str, later: str, width: int = _WIDTH) -> list[str]:
    return textwrap.wrap(
        escape(text.expandtabs(4)),
        width,
        initial_indent=first,
        subsequent_indent=later,
        break_on_hyphens=False,
    )
