"""Joining a statement's layout and rules with what the samples and the solutions show."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from judge.input_spec.from_statement.format_block import block_layouts
from judge.input_spec.from_statement.layout import NO_SAMPLE, Layout, StatedInput
from judge.input_spec.from_statement.prose.search import prose_layouts
from judge.input_spec.from_statement.rules import with_rules
from judge.input_spec.from_statement.sentences import Sentence, sentences_of
from judge.input_spec.infer.samples import Sample
from judge.input_spec.infer.source_hints import SourceHints
from judge.model.statement import Statement

_MOST_LAYOUTS = 3  # Of each kind.


def stated_input(
    statement: Statement, samples: Sequence[Sample], hints: SourceHints
) -> StatedInput | None:
    """Describe the input by the statement. It is None if no layout there fits the samples."""
    sentences, texts = sentences_of(statement), [sample.text for sample in samples]
    layouts = _layouts(statement, sentences, texts)
    found = (with_rules(layout, statement, sentences, texts, hints) for layout in layouts)
    return next(filter(None, found), None)


def _layouts(
    statement: Statement, sentences: Sequence[Sentence], samples: Sequence[bytes]
) -> Iterator[Layout]:
    for layout in islice(block_layouts(sentences, samples), _MOST_LAYOUTS):
        yield layout if samples else replace(layout, unread=(*layout.unread, NO_SAMPLE))
    yield from islice(prose_layouts(sentences, samples, statement.is_flattened), _MOST_LAYOUTS)
