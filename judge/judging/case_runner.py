"""Judging one job: build the solution, run it, find its answer, and check that."""

from __future__ import annotations

import dataclasses
import os

from msgspec.structs import replace

from judge.checkers.streams import is_blank, tidy_lines
from judge.content import Content, decode, digest_of
from judge.errors import JudgeError
from judge.judging.ambiguity import ambiguity
from judge.judging.answers import Pick
from judge.judging.checking import check
from judge.judging.interactive import play_passes
from judge.judging.invocation import Invocation, picked_content
from judge.judging.job import Attempt, Job
from judge.judging.outcomes import (
    CheckResult,
    doubted,
    measured,
    with_check,
    with_failure,
    with_uncaught_exception,
)
from judge.judging.output_files import found_output_file, missing_output_advice, written_files
from judge.judging.outputs import SHOWN, clip, keep
from judge.judging.real_inputs import other_input, source_for, unreachable_input
from judge.judging.session import Session
from judge.judging.staging import input_advice
from judge.judging.toolchain_check import toolchain_fault
from judge.languages.builder import BuildFailure
from judge.languages.program import Program
from judge.languages.table import UnknownLanguage
from judge.languages.toolchain import MissingToolchain, Toolchain
from judge.model.problem import Source
from judge.model.result import Outcome, Reason
from judge.model.verdict import Verdict
from judge.sandbox.execution import Exceeded, Execution
from judge.sandbox.sandbox import FilePolicy, Sandbox


def judge_job(session: Session, job: Job, alone: bool = False) -> Attempt:
    """Judge one job. With `alone`, no other solution runs at the same time."""
    program = build(session, source_for(job.solution, job.case, job.rules.policy), job.rules.policy)
    if isinstance(program, Outcome):
        return Attempt(replace(program, basis=job.basis))
    if job.rules.checker_sees_solution:
        files = {**program.built_files(), **job.solution.files}
        job = replace(job, case=dataclasses.replace(job.case, checker_files=files))
    play = play_passes if job.rules.is_interactive else _run_once
    try:
        attempt, run = play(session, Invocation(job, program), alone)
    except JudgeError as failure:
        return Attempt(Outcome(Verdict.JE, message=str(failure), basis=job.basis))
    if attempt.outcome.verdict is Verdict.TLE:
        return attempt._replace(borderline=_is_borderline(session, run))
    if not run.succeeded and program.is_deleted:
        return judge_job(session, job, alone)
    # A runtime that cannot start looks like a solution that crashed.
    if attempt.outcome.verdict is Verdict.RE and (broken := _broken(session, program.toolchain)):
        return Attempt(replace(broken, basis=job.basis))
    return attempt


def build(session: Session, source: Source, policy: FilePolicy) -> Program | Outcome:
    """Build a solution. If it cannot run, give the outcome that all of its jobs get."""
    try:
        return session.program(source, policy)
    except BuildFailure as failure:
        toolchain = session.builder.toolchain_of(source)
        return _broken(session, toolchain) or Outcome(Verdict.CE, message=failure.cause)
    except (MissingToolchain, UnknownLanguage) as missing:
        return Outcome(Verdict.SKIP, message=missing.cause, reason=Reason.NO_TOOLCHAIN)


def _broken(session: Session, toolchain: Toolchain) -> Outcome | None:
    if (fault := toolchain_fault(session, toolchain)) is None:
        return None
    verdict = Verdict.SKIP if isinstance(fault, MissingToolchain) else Verdict.JE
    return Outcome(verdict, message=fault.cause, reason=Reason.NO_TOOLCHAIN)


def _is_borderline(session: Session, run: Execution) -> bool:
    if run.exceeded is Exceeded.WALL:
        return not run.idle
    crowded = session.settings.jobs > 1 or run.wall > 1.3 * run.cpu
    return run.exceeded is Exceeded.CPU and crowded


def _run_once(session: Session, invocation: Invocation, alone: bool) -> tuple[Attempt, Execution]:
    job, solution = invocation.job, invocation.solution
    with session.sandbox(job.rules.policy) as sandbox:
        run = invocation.execute(sandbox, session.slots, alone)
        outcome = measured(run, job.basis)
        if sandbox.left_input_unread() and _needs_to_read(invocation):
            outcome = replace(outcome, input_unread=True)
        if invocation.stage.data and (other_file := invocation.other_file_read(sandbox)):
            outcome = replace(outcome, other_file=other_file)
        if run.succeeded:
            outcome = with_uncaught_exception(outcome, run, invocation.program)
            attempt = _judge_run(session, sandbox, invocation, outcome, run)
        else:
            attempt = _judge_failure(session, sandbox, invocation, outcome, run)
        fault = None
        if outcome.input_unread and attempt.outcome.verdict is Verdict.RE:
            fault = unreachable_input(solution, sandbox, run.stderr)
        elif outcome.input_unread and (attempt.outcome.verdict.passed or attempt.outcome.digest):
            fault = other_input(solution, job.rules.case_files)
        return Attempt(
            with_check(outcome, CheckResult(Verdict.JE, fault))
        ) if fault else attempt, run


def _needs_to_read(invocation: Invocation) -> bool:
    """Whether the case's input can reach the solution only by being read while it runs."""
    case = invocation.case
    has_other_ways = invocation.solution.embeds_input or case.arguments or case.files
    return not has_other_ways and not is_blank(case.input)


def _judge_failure(
    session: Session, sandbox: Sandbox, invocation: Invocation, outcome: Outcome, run: Execution
) -> Attempt:
    failed = with_failure(outcome, run, invocation.program)
    if rescued := _rescue(session, sandbox, invocation, failed, run):
        return rescued
    if failed.verdict is Verdict.RE:
        started_in = sandbox.scratch / invocation.stage.folder
        advice = input_advice(invocation.solution, run.stderr, started_in)
        failed = replace(failed, message=failed.message + advice)
    return Attempt(failed)


def _rescue(
    session: Session, sandbox: Sandbox, invocation: Invocation, failed: Outcome, run: Execution
) -> Attempt | None:
    """Judge what a script printed for this part, before it failed on a later one."""
    if not invocation.job.goes_on_to_other_parts or invocation.solution.output_file:
        return None
    pick = invocation.pick(run.stdout, finished=False)
    if (
        not pick
        and run.status < 0
        and not run.stdout.head(1)
        and invocation.program.language.unbuffered
    ):
        sandbox.renew()  # It was killed, and its answer may have died in a buffer.
        run = invocation.execute(sandbox, session.slots, unbuffered=True)
        pick = invocation.pick(run.stdout, finished=False)
    if not pick or pick.doubt:
        return None
    message = f"after this answer {failed.message}"
    outcome = replace(failed, output=clip(run.stdout), message=message, reason=None)
    if invocation.job.is_last_part:  # No other result will show the failure.
        last_words = run.stderr.strip().rpartition("\n")[2][:200]
        outcome = doubted(
            replace(outcome, message=""), ": ".join(filter(None, (message, last_words)))
        )
    return _judge_answer(session, invocation, outcome, run.stdout, pick)


def _judge_run(
    session: Session, sandbox: Sandbox, invocation: Invocation, outcome: Outcome, run: Execution
) -> Attempt:
    output, name = run.stdout, invocation.solution.output_file
    printed = not is_blank(output)
    if not name and (name := found_output_file(sandbox, invocation, printed)):
        written = sandbox.left_file(os.path.join(invocation.stage.folder, name))
        if printed and written and is_blank(written):
            doubt = (
                f"it left {name} empty, so what it printed was judged. A contest may want the file"
            )
            outcome, name = doubted(outcome, doubt), None
        else:
            outcome = replace(outcome, output_file=name)
    if name:
        if (written := sandbox.left_file(os.path.join(invocation.stage.folder, name))) is None:
            return Attempt(with_check(outcome, CheckResult(Verdict.WA, f"it did not write {name}")))
        output, outcome = written, replace(outcome, output=clip(written))
        if written.path.stat().st_size > run.limits.output:
            over_limit = dataclasses.replace(run, exceeded=Exceeded.OUTPUT)
            return Attempt(with_failure(outcome, over_limit, invocation.program))
    pick = invocation.pick(output)
    if pick is None and invocation.solution.answer_pattern:
        return Attempt(
            with_check(outcome, CheckResult(Verdict.WA, "its `answer` pattern found no answer"))
        )
    attempt = _judge_answer(session, invocation, outcome, output, pick)
    if attempt.outcome.verdict is Verdict.WA and not name:
        advice = missing_output_advice(invocation, written_files(sandbox, invocation), printed)
        message = "\n".join(filter(None, (attempt.outcome.message, advice)))
        return Attempt(replace(attempt.outcome, message=message))
    return attempt


def _judge_answer(
    session: Session, invocation: Invocation, outcome: Outcome, output: Content, pick: Pick | None
) -> Attempt:
    case, part = invocation.case, invocation.part
    if doubt := ambiguity(invocation, output, pick):
        outcome = doubted(outcome, doubt)
    if pick:
        output = picked_content(pick)
        line = decode(pick.line.encode(errors="surrogateescape")[:SHOWN])
        outcome = replace(outcome, answer=clip(output).removesuffix("\n"), answer_line=line)
    if part not in case.expected:
        digest = digest_of(tidy_lines(output))
        return Attempt(replace(outcome, verdict=Verdict.RAN, digest=digest), keep(output))
    outcome = with_check(outcome, check(session, case, part, case.expected[part], output))
    if outcome.verdict is Verdict.AC:
        return Attempt(outcome)
    return Attempt(replace(outcome, digest=digest_of(tidy_lines(output))))
