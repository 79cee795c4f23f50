"""What a report keeps of a problem."""

from __future__ import annotations

from collections.abc import Sequence

from judge.content import decode, digest_of
from judge.model.problem import Case, Problem
from judge.model.result import Result
from judge.model.summary import CaseSummary, ProblemSummary, SolutionSummary

_INPUT_OF_A_PASS = 512
_INPUT_OF_A_FAILURE = 4096


def summarise(
    problem: Problem, results: Sequence[Result], exhaustive: bool = False, notes: Sequence[str] = ()
) -> ProblemSummary:
    own = [result for result in results if result.problem == problem.name]
    judged = {result.case for result in own}
    failed = {result.case for result in own if not result.verdict.passed}
    return ProblemSummary(
        name=problem.name,
        title=problem.title,
        cases=tuple(
            _summarise_case(case, index, case.name in failed)
            for index, case in enumerate(problem.cases)
            if case.name in judged
        ),
        solutions=tuple(
            SolutionSummary(
                one.name, one.address or one.name, one.expectations, exhaustive or one.exhaustive
            )
            for one in problem.solutions
        ),
        complete=problem.complete,
        address=problem.address,
        notes=tuple(notes),
        groups=problem.groups,
        reference=problem.reference.name if problem.reference else None,
    )


def _summarise_case(case: Case, index: int, failed: bool) -> CaseSummary:
    size = _INPUT_OF_A_FAILURE if failed else _INPUT_OF_A_PASS
    start = case.input.head(size + 1)
    place = str(case.place or "")
    return CaseSummary(
        case.name,
        index,
        case.limits.time,
        place,
        decode(start[:size]),
        len(start) > size,
        case.group,
        case.input.digest() if len(start) > size else digest_of([start]),
    )
