"""An example that was cut out of a statement is a guess, so a failure on it may prove nothing."""

from __future__ import annotations

from msgspec import structs

from judge.errors import JudgeError
from judge.model.problem import Case, Problem
from judge.model.result import Outcome, Reason
from judge.model.verdict import Verdict

_FROM_BAD_TEXTS = (Verdict.WA, Verdict.RE, Verdict.TLE, Verdict.MLE, Verdict.OLE)


def unless_misread(problem: Problem, case: Case, outcome: Outcome) -> Outcome:
    """Turn a failure into RAN, if there is a sign that its case is a misread example."""
    number = problem.example_numbers.get(case.name)
    if not number or not problem.statement or outcome.verdict not in _FROM_BAD_TEXTS:
        return outcome
    from judge.judging.misread_signs import sign_of_misreading
    from judge.statement.reader import read_statement

    try:
        statement = read_statement(problem.statement)
    except JudgeError:  # It has changed during the run.
        return outcome
    if number > len(statement.examples):
        return outcome
    output = outcome.output if outcome.verdict is Verdict.WA else None
    sign = sign_of_misreading(statement, statement.examples[number - 1], output, case.checker)
    if not sign:
        return outcome
    doubt = f"It gets {outcome.verdict}, but the judge may have misread this example: {sign}."
    message = "\n".join(filter(None, (doubt, outcome.message)))
    return structs.replace(
        outcome, verdict=Verdict.RAN, reason=Reason.MISREAD_EXAMPLE, message=message, crash=None
    )
