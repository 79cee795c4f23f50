"""What a problem's statement says about its input."""

from __future__ import annotations

from collections.abc import Sequence

from judge.errors import JudgeError, Place
from judge.input_spec.from_statement.layout import StatedInput
from judge.input_spec.infer.samples import Sample, samples_of
from judge.input_spec.infer.source_hints import SourceHints
from judge.input_spec.language.description import Description
from judge.model.problem import Problem


def stated_input_of(
    problem: Problem, samples: Sequence[Sample], hints: SourceHints
) -> StatedInput | None:
    """It is None if there is no statement, or no format in it that fits the samples."""
    if problem.statement is None:
        return None
    from judge.input_spec.from_statement.joining import stated_input
    from judge.statement.reader import read_statement

    if (statement := read_statement(problem.statement)).interaction:
        cause = "its problem is interactive, so it describes a dialogue, and not an input file"
        raise JudgeError(cause, Place(problem.statement))
    return stated_input(statement, samples, hints)


def description_for_cases(problem: Problem) -> Description:
    """Give the statement's description for generated cases, if their validity can be known."""
    # No solution gives hints, so that an edit of one cannot change the cases.
    samples = samples_of(case for case in problem.cases if not case.recipe)
    stated = stated_input_of(problem, samples, SourceHints())
    cause = f"{problem.name} has no `input_format` to generate a case from"
    hint = "Use `judge describe` with --save, and correct what that saves."
    if stated is None:
        raise JudgeError(cause, hint=hint)
    if stated.unread and not problem.validators:
        first = stated.unread[0]
        cause += f", and a rule of its statement is not understood: {first.words or first.cause}"
        raise JudgeError(cause, hint=hint)
    return stated.description
