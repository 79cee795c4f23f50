"""`judge add`: save one input as a case."""

from __future__ import annotations

from dataclasses import replace

from judge.content import Content
from judge.errors import JudgeError
from judge.judging.examiner import Examiner
from judge.judging.session import Session
from judge.model.problem import Case, Part, Problem, Solution
from judge.workflows.suspicions import doubt_warnings


def checked_case(session: Session, problem: Problem, case: Case, answerer: Solution | None) -> Case:
    """The case, once its input is found valid, with the answers of `answerer` if there is one."""
    examiner = Examiner(
        session, replace(problem, solutions=(answerer,) if answerer else (), reference=answerer)
    )
    if invalidity := examiner.invalidity(case):
        raise JudgeError(invalidity, case.place)
    if answerer is None:
        return case
    if answerer.declared_wrong:
        session.warn(f"{answerer.name} is declared wrong, so check its answer")
    examiner.prepare(answerer)
    expected: dict[Part, Content] = {}
    for part in problem.parts_of(case):
        attempt = examiner.attempt(answerer, case, part)
        if attempt.answer is None:
            result = attempt.result
            cause = f"{answerer.name} gave no answer: {result.verdict}, {result.message}"
            raise JudgeError(cause, hint=result.stderr.strip())
        if attempt.result.doubt:
            cause = f"nothing was added, because for {answerer.name} {attempt.result.doubt}"
            raise JudgeError(cause)
        if attempt.result.input_unread and answerer.file_usage.may_open_files:
            cause = f"nothing was added, because {answerer.name} never read this input"
            raise JudgeError(cause, hint='Set `input_file`, or `args: "{input}"`, in its settings.')
        for warning in doubt_warnings(problem, [attempt.result]):
            session.warn(warning)
        expected[part] = attempt.answer
    return replace(case, expected=expected)
