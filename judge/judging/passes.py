"""Problems in which a program of the problem's takes part: interactive ones, and several passes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from judge.checkers.streams import is_blank, tidy_lines
from judge.content import Content, digest_of
from judge.judging.checking import check
from judge.judging.invocation import Invocation
from judge.judging.outputs import clip, keep
from judge.judging.protocols import OUTPUT, ExternalChecker
from judge.judging.ruling import (
    CheckResult,
    doubted,
    measured,
    ruled,
    with_failure,
    with_uncaught_exception,
)
from judge.judging.session import TOOL_POLICY, Session
from judge.judging.single_run import Attempt
from judge.model.problem import Checker
from judge.model.result import Basis, Result
from judge.model.verdict import Verdict, permits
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


def play_passes(
    session: Session, invocation: Invocation, blank: Result, alone: bool
) -> tuple[Attempt, Execution]:
    """The last pass's verdict and run, with the figures of the slowest and the largest."""
    problem, results = invocation.problem, []
    kept: Kept = {}
    blank = replace(blank, basis=Basis.EXPECTED)  # The problem's own program decides.
    while True:
        play = _interact if problem.interactor else _run_and_check
        result, run, ruling = play(session, invocation, blank, kept, alone)
        results.append(result)
        if result.verdict is not Verdict.AC or ruling is None or ruling.next_input is None:
            break
        if len(results) == problem.passes:
            result = replace(
                result,
                verdict=Verdict.JE,
                message=f"the checker asks for pass {len(results) + 1}, of {problem.passes}",
            )
            break
        invocation = replace(invocation, case=replace(invocation.case, input=ruling.next_input))
        kept = ruling.kept
    slowest = max(results, key=lambda one: one.cpu_ms)
    memory = max(one.memory_kib for one in results)
    where = f"in pass {len(results)}: " * (problem.passes > 1 and result.verdict is not Verdict.AC)
    result = replace(result, cpu_ms=slowest.cpu_ms, wall_ms=slowest.wall_ms, memory_kib=memory)
    result = replace(result, message=where + result.message)
    result = with_uncaught_exception(result, run, invocation.program)
    return Attempt(result, ruling.answer if ruling else None), run


def _run_and_check(
    session: Session, invocation: Invocation, blank: Result, kept: Kept, alone: bool
) -> tuple[Result, Execution, CheckResult | None]:
    case, part = invocation.case, invocation.part
    with session.sandbox(invocation.policy) as sandbox:
        run = invocation.execute(sandbox, session.slots, alone)
        if not run.succeeded:
            return with_failure(measured(blank, run), run, invocation.program), run, None
        ruling = check(session, case, part, case.expected[part], run.stdout, kept)
        return ruled(measured(blank, run), ruling), run, ruling


def _interact(
    session: Session, invocation: Invocation, blank: Result, kept: Kept, alone: bool
) -> tuple[Result, Execution, CheckResult | None]:
    converse = partial(_converse, session, invocation, blank, kept, alone)
    try:
        return converse(most_turns=_MOST_RELAYED_TURNS)
    except TooManyTurns:
        result, run, ruling = converse(direct=True)
    # Plain pipes leave no record. To show how a failure came about, it is played once more.
    unexpected = not permits(invocation.solution.expectations, result.case, result.verdict)
    if not result.verdict.passed and unexpected and result.wall_ms < _LONGEST_REPLAY_MS:
        replay, _, _ = converse()
        if replay.verdict is result.verdict:
            result = replace(result, conversation=replay.conversation)
    return result, run, ruling


def _converse(
    session: Session,
    invocation: Invocation,
    blank: Result,
    kept: Kept,
    alone: bool,
    direct: bool = False,
    most_turns: int | None = None,
) -> tuple[Result, Execution, CheckResult | None]:
    case, part = invocation.case, invocation.part
    interactor = invocation.problem.interactor or Checker()
    interactor = replace(interactor, arguments=interactor.arguments + case.interactor_arguments)
    external = ExternalChecker(session, interactor, interactor.sources[0], "interactor", case, part)
    accepting = 0 if interactor.kind == "testlib" else 42
    conversation = Conversation(accepting, case.limits, external.limits, direct, most_turns)
    files = {**invocation.solution.files, **case.files}  # Never the input, which is secret.
    with (
        session.sandbox(invocation.policy, files) as sandbox,
        session.sandbox(TOOL_POLICY) as theirs,
    ):
        command = external.prepare(theirs, case.expected.get(part, NO_INPUT), kept)
        with session.slots.hold(alone):
            talk = conversation.run((sandbox, invocation.command()), (theirs, command))
        ruling = external.ruling(theirs, talk.interactor)
        run, result = talk.solution, measured(blank, talk.solution)
        # An interactor that never ends is broken, whatever the solution did.
        decisive = talk.interactor_first or talk.interactor.exceeded is not None
        if not run.succeeded and not (decisive and ruling.verdict is not Verdict.AC):
            result = with_failure(result, run, invocation.program)
            message = result.message + (_FLUSH_HINT if talk.stalled else "")
            return replace(result, message=message, conversation=talk.transcript), run, None
        if ruling.verdict is Verdict.AC and interactor.kind == "testlib":
            passed_on = theirs.left_file(OUTPUT) or NO_INPUT
            result, ruling = _check_passed_on(session, invocation, result, ruling, passed_on)
    shown = () if ruling.verdict.passed else talk.transcript
    return replace(ruled(result, ruling), conversation=shown), run, ruling


def _check_passed_on(
    session: Session, invocation: Invocation, result: Result, ruling: CheckResult, output: Content
) -> tuple[Result, CheckResult]:
    """A testlib interactor that accepts leaves the last word to the checker, on its output file."""
    case, part = invocation.case, invocation.part
    expected = case.expected.get(part)
    if expected is not None:
        checkable = case.checker.sources or expected.head(1)
        return result, check(session, case, part, expected, output) if checkable else ruling
    if not invocation.problem.reference:
        if case.checker.sources:  # Many need no answer file.
            ruling = check(session, case, part, NO_INPUT, output)
        elif not is_blank(output):
            doubt = (
                "the interactor wrote an output file, and nothing checked it."
                " Give the case an expected output, or set a `reference` or a `checker`"
            )
            result = doubted(result, doubt)
        if ruling.verdict is Verdict.AC:
            return result, ruling
    digest = digest_of(tidy_lines(output))
    result = replace(
        result, basis=Basis.VOTE, answer=clip(output).removesuffix("\n"), digest=digest
    )
    return result, CheckResult(Verdict.RAN, answer=keep(output))
