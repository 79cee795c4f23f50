"""`judge add`: save one input as a case."""

from __future__ import annotations

from dataclasses import replace

from judge.content import Content
from judge.errors import JudgeError
from judge.execution.building import prepare
from judge.execution.executor import Executor
from judge.execution.runner import Runner
from judge.judging.session import Session
from judge.model.problem import Case, Part, Solution
from judge.planning.plan import Plan, Row
from judge.planning.selection import Selection
from judge.reports.doubts import doubt_warnings


def checked_case(
    session: Session, selection: Selection, case: Case, answerer: Solution | None
) -> Case:
    """Validate the case's input, and give it the answers of `answerer` if there is one."""
    executor = Executor(session)
    if fault := executor.validate(selection.problem.validators, case):
        raise JudgeError(fault, case.place)
    if answerer is None:
        return case
    if answerer.declared_wrong:
        session.warn(f"{answerer.name} is declared wrong, so check its answer")
    plan = Plan(replace(selection, solutions=(answerer,)), session.state)
    runner = Runner(executor)
    prepare(session, plan, answerer)
    expected: dict[Part, Content] = {}
    for part in case.parts_among(selection.parts):
        outcome, answer, _ = runner.attempt(Row(plan, 0, case, part, [answerer]), answerer)
        if answer is None:
            cause = f"{answerer.name} gave no answer: {outcome.verdict}, {outcome.message}"
            raise JudgeError(cause, hint=outcome.stderr.strip())
        if outcome.doubt:
            raise JudgeError(f"nothing was added, because for {answerer.name} {outcome.doubt}")
        if outcome.input_unread and answerer.file_usage.may_open_files:
            cause = f"nothing was added, because {answerer.name} never read this input"
            raise JudgeError(cause, hint='Set `input_file`, or `args: "{input}"`, in its settings.')
        result = outcome.named(selection.name, answerer.name, case.name, part)
        for warning in doubt_warnings([answerer], [result], several_cases=True):
            session.warn(warning)
        expected[part] = answer
    return replace(case, expected=expected)
