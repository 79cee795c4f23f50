"""Running the files with which a package tests its own validators and answers."""

from __future__ import annotations

from judge.content import RawFile
from judge.errors import short_path
from judge.execution.threads import with_progress
from judge.judging.checking import check
from judge.judging.session import Session
from judge.judging.validation import objection, runnable_validators
from judge.model.problem import ValidatorTest
from judge.model.verdict import Verdict
from judge.planning.selection import Selection

_MOST_FAULTS = 5


def validator_faults(session: Session, selection: Selection) -> list[str]:
    """Say which tests fail. They run only if the user chose the whole problem."""
    problem = selection.problem
    chosen = {solution.name for solution in selection.solutions}
    if not selection.complete or any(own.name not in chosen for own in problem.solutions):
        return []
    faults: list[str] = []

    def run(test: ValidatorTest) -> None:
        if fault := _fault(session, test):
            faults.append(f"{short_path(test.path)} {fault}")

    with_progress(session, "testing validators", run, problem.validator_tests)
    if (more := len(faults) - _MOST_FAULTS) > 0:
        return [*sorted(faults)[:_MOST_FAULTS], f"{more:,} more files of {problem.name} fail too"]
    return sorted(faults)


def _fault(session: Session, test: ValidatorTest) -> str | None:
    validators = runnable_validators(session, test.validators)
    rejection = objection(session, validators, test.validated) if test.validated else None
    if not rejection and (case := test.checked):
        checked = check(session, case, None, case.expected[None], RawFile(test.path))
        if checked.verdict is Verdict.JE:
            return f"could not be checked: {checked.message}"
        if checked.verdict is Verdict.WA:
            rejection = checked.message or "wrong answer"
    if test.is_valid:
        return rejection and f"must be valid, but is rejected: {rejection}"
    # A validator that cannot run here has left a gap, and might have rejected the file.
    is_accepted = not rejection and len(validators) == len(test.validators)
    return "must be rejected, but the validators accept it" if is_accepted else None
