"""What a problem's statement says about its input."""

from __future__ import annotations

from collections.abc import Sequence

from judge.input_spec.from_statement.layout import StatedInput
from judge.input_spec.infer.samples import Sample
from judge.input_spec.infer.source_hints import SourceHints
from judge.model.problem import Problem


def stated_input_of(
    problem: Problem, samples: Sequence[Sample], hints: SourceHints
) -> StatedInput | None:
    """It is None if there is no statement, or no format in it that fits the samples."""
    if problem.statement is None:
        return None
    from judge.input_spec.from_statement.joining import stated_input
    from judge.statement.reader import read_statement

    return stated_input(read_statement(problem.statement), samples, hints)
