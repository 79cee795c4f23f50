"""Judging a job that talks to an interactor, or that runs in several passes."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from functools import partial

from msgspec.structs import replace

from judge.content import Content, digest_of
from judge.judging.checkers.streams import is_blank, tidy_lines
from judge.judging.checking import check, doubted, with_check
from judge.judging.invocation import Invocation, measured, with_failure, with_uncaught_exception
from judge.judging.job import Attempt
from judge.judging.outputs import clip, keep
from judge.judging.protocols import OUTPUT, CheckResult, ExternalChecker, with_required_score
from judge.judging.session import TOOL_POLICY, Session
from judge.model.problem import Checker
from judge.model.result import Basis, Outcome
from judge.model.verdict import Verdict
from judge.sandbox.conversation import Conversation, TooManyTurns
from judge.sandbox.execution import Execution
from judge.sandbox.sandbox import NO_INPUT

_FLUSH_HINT = (
    "\nBoth sides were waiting. Did it flush its output? Use flush=True, endl or fflush(stdout)."
)
# Relaying doubles the time of a round trip. A longer conversation starts again over plain pipes.
_MOST_RELAYED_TURNS = 1000
_LONGEST_REPLAY_MS = 3000
Kept = Mapping[str, Content]


def play_passes(session: Session, invocation: Invocation, alone: bool) -> tuple[Attempt, Execution]:
    """Run every pass. The last one gives the verdict; the slowest and largest give the figures."""
    rules, outcomes = invocation.job.rules, []
    kept: Kept = {}
    while True:
        play = _interact if rules.interactor else _run_and_check
        outcome, run, checked = play(session, invocation, kept, alone)
        outcomes.append(outcome)
        if outcome.verdict is not Verdict.AC or checked is None or checked.next_input is None:
            break
        if len(outcomes) == rules.passes:
            outcome = replace(
                outcome,
                verdict=Verdict.JE,
                message=f"the checker asks for pass {len(outcomes) + 1}, of {rules.passes}",
            )
            break
        case = dataclasses.replace(invocation.case, input=checked.next_input)
        invocation = Invocation(replace(invocation.job, case=case), invocation.program)
        kept = checked.kept
    slowest = max(outcomes, key=lambda outcome: outcome.cpu_ms)
    memory = max(outcome.memory_kib for outcome in outcomes)
    outcome = replace(outcome, cpu_ms=slowest.cpu_ms, wall_ms=slowest.wall_ms, memory_kib=memory)
    if rules.passes > 1 and outcome.verdict is not Verdict.AC:
        outcome = replace(outcome, message=f"in pass {len(outcomes)}: {outcome.message}")
    outcome = with_uncaught_exception(outcome, run, invocation.program)
    return Attempt(outcome, checked.answer if checked else None), run


def _run_and_check(
    session: Session, invocation: Invocation, kept: Kept, alone: bool
) -> tuple[Outcome, Execution, CheckResult | None]:
    case, part = invocation.case, invocation.part
    with session.sandbox(invocation.policy) as sandbox:
        run = invocation.execute(sandbox, session.slots, alone)
        if not run.succeeded:
            return with_failure(measured(run, Basis.EXPECTED), run, invocation.program), run, None
        checked = check(session, case, part, case.expected[part], run.stdout, kept)
        return with_check(measured(run, Basis.EXPECTED), checked), run, checked


def _interact(
    session: Session, invocation: Invocation, kept: Kept, alone: bool
) -> tuple[Outcome, Execution, CheckResult | None]:
    converse = partial(_converse, session, invocation, kept, alone)
    try:
        return converse(most_turns=_MOST_RELAYED_TURNS)
    except TooManyTurns:
        outcome, run, checked = converse(direct=True)
    # Plain pipes leave no record. To show how a failure came about, it is played once more.
    unexpected = not invocation.job.permits(outcome.verdict)
    if not outcome.verdict.passed and unexpected and outcome.wall_ms < _LONGEST_REPLAY_MS:
        replay, _, _ = converse()
        if replay.verdict is outcome.verdict:
            outcome = replace(outcome, conversation=replay.conversation)
    return outcome, run, checked


def _converse(
    session: Session,
    invocation: Invocation,
    kept: Kept,
    alone: bool,
    direct: bool = False,
    most_turns: int | None = None,
) -> tuple[Outcome, Execution, CheckResult | None]:
    case, part = invocation.case, invocation.part
    interactor = invocation.job.rules.interactor or Checker()
    interactor = dataclasses.replace(
        interactor, arguments=interactor.arguments + case.interactor_arguments
    )
    external = ExternalChecker(session, interactor, interactor.sources[0], "interactor", case, part)
    accepting = 42 if interactor.kind == "icpc" else 0
    conversation = Conversation(accepting, case.limits, external.limits, direct, most_turns)
    with (
        session.sandbox(invocation.policy) as sandbox,
        session.sandbox(TOOL_POLICY) as theirs,
    ):
        own_command = invocation.prepare_conversation(sandbox)
        command = external.prepare(theirs, case.expected.get(part, NO_INPUT), kept)
        with session.slots.hold(alone):
            talk = conversation.run((sandbox, own_command), (theirs, command))
        checked = external.result(theirs, talk.interactor)
        run, outcome = talk.solution, measured(talk.solution, Basis.EXPECTED)
        # An interactor that never ends is broken, whatever the solution did.
        decisive = talk.interactor_first or talk.interactor.exceeded is not None
        if not run.succeeded and not (decisive and checked.verdict is not Verdict.AC):
            outcome = with_failure(outcome, run, invocation.program)
            message = outcome.message + (_FLUSH_HINT if talk.stalled else "")
            return replace(outcome, message=message, conversation=talk.transcript), run, None
        if checked.verdict is Verdict.AC and interactor.kind == "testlib":
            passed_on = theirs.left_file(OUTPUT) or NO_INPUT
            outcome, checked = _check_passed_on(session, invocation, outcome, checked, passed_on)
    checked = with_required_score(case, checked, "interactor")
    return replace(with_check(outcome, checked), conversation=talk.transcript), run, checked


def _check_passed_on(
    session: Session,
    invocation: Invocation,
    outcome: Outcome,
    checked: CheckResult,
    output: Content,
) -> tuple[Outcome, CheckResult]:
    """Check the output file of a testlib interactor that accepted. The checker decides."""
    case, part = invocation.case, invocation.part
    expected = case.expected.get(part)
    if expected is not None:
        checkable = case.checker.sources or expected.head(1)
        return outcome, check(session, case, part, expected, output) if checkable else checked
    if not invocation.job.rules.has_reference:
        if case.checker.sources:  # Many need no answer file.
            checked = check(session, case, part, NO_INPUT, output)
        elif not is_blank(output):
            doubt = (
                "the interactor wrote an output file, and nothing checked it."
                " Give the case an expected output, or set a `reference` or a `checker`"
            )
            outcome = doubted(outcome, doubt)
        if checked.verdict is Verdict.AC:
            return outcome, checked
    digest = digest_of(tidy_lines(output))
    outcome = replace(
        outcome, basis=Basis.VOTE, answer=clip(output).removesuffix("\n"), digest=digest
    )
    return outcome, CheckResult(Verdict.RAN, answer=keep(output))
