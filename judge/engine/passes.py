"""Problems in which a program of the problem's takes part: interactive ones, and several passes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from judge.content import Content
from judge.engine.checking import check
from judge.engine.dialects import OUTPUT, Referee
from judge.engine.invocation import Invocation
from judge.engine.ruling import Ruling, measured, ruled, with_failure
from judge.engine.session import TOOL_VIEW, Session
from judge.engine.single_run import Attempt
from judge.model.problem import Checker
from judge.model.result import Result
from judge.model.verdict import Verdict
from judge.process.cell import NO_INPUT, Cell, View
from judge.process.conversation import Relay
from judge.process.execution import Execution

_FLUSH_HINT = (
    "\nBoth sides were waiting. Did it flush its output? Use flush=True, endl or fflush(stdout)."
)
Kept = Mapping[str, Content]


def play_passes(
    session: Session, view: View, invocation: Invocation, blank: Result, alone: bool
) -> tuple[Attempt, Execution]:
    """The last pass's verdict and run, with the figures of the slowest and the largest."""
    problem, results = invocation.problem, []
    kept: Kept = {}
    while True:
        with session.cell(view) as cell:
            play = _interact if problem.interactor else _run_and_check
            result, run, ruling = play(session, cell, invocation, blank, kept, alone)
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
    return Attempt(replace(result, message=where + result.message)), run


def _run_and_check(
    session: Session, cell: Cell, invocation: Invocation, blank: Result, kept: Kept, alone: bool
) -> tuple[Result, Execution, Ruling | None]:
    case, part = invocation.case, invocation.part
    run = invocation.execute(cell, session.gate, alone)
    if not run.succeeded:
        return with_failure(measured(blank, run), run, invocation.program), run, None
    ruling = check(session, case, part, case.expected[part], run.stdout, kept)
    return ruled(measured(blank, run), ruling), run, ruling


def _interact(
    session: Session, cell: Cell, invocation: Invocation, blank: Result, kept: Kept, alone: bool
) -> tuple[Result, Execution, Ruling | None]:
    case, part = invocation.case, invocation.part
    interactor = invocation.problem.interactor or Checker()
    interactor = replace(interactor, arguments=interactor.arguments + case.interactor_arguments)
    referee = Referee(session, interactor, interactor.sources[0], "interactor", case, part)
    relay = Relay(0 if interactor.kind == "testlib" else 42, case.limits, referee.limits)
    with session.cell(TOOL_VIEW) as theirs:
        command = referee.prepare(theirs, case.expected[part], kept)
        cell.put({**invocation.solution.files, **case.files})  # Never the input, which is secret.
        with session.gate.passage(alone):
            talk = relay.run((cell, invocation.command()), (theirs, command))
        ruling = referee.ruling(theirs, talk.interactor)
        run, result = talk.solution, measured(blank, talk.solution)
        # An interactor that never ends is broken, whatever the solution did.
        decisive = talk.interactor_first or talk.interactor.breach is not None
        if not run.succeeded and not (decisive and ruling.verdict is not Verdict.AC):
            result = with_failure(result, run, invocation.program)
            message = result.message + _FLUSH_HINT * talk.stalled
            return replace(result, message=message, conversation=talk.transcript), run, None
        # A testlib interactor leaves the last word to the checker, if there is anything to check.
        checkable = case.checker.sources or case.expected[part].head(1)
        if ruling.verdict is Verdict.AC and interactor.kind == "testlib" and checkable:
            ruling = check(
                session, case, part, case.expected[part], theirs.left_file(OUTPUT) or NO_INPUT
            )
    shown = () if ruling.verdict is Verdict.AC else talk.transcript
    return replace(ruled(result, ruling), conversation=shown), run, ruling
