"""Judging one job: build the solution, run it, and check its answer."""

from __future__ import annotations

import dataclasses
from functools import partial

from msgspec.structs import replace

from judge.building.build_errors import BuildFailure, MissingDependency
from judge.building.program import Program
from judge.building.table import UnknownLanguage
from judge.building.toolchain import MissingToolchain, Toolchain
from judge.content import Content
from judge.errors import JudgeError
from judge.judging.checkers.streams import is_blank
from judge.judging.checking import judge_answer
from judge.judging.invocation import Invocation, measured, with_uncaught_exception
from judge.judging.job import Attempt, Job
from judge.judging.outputs import whole_output
from judge.judging.real_inputs import check_guessed_input, source_for
from judge.judging.scratch_folder import with_real_paths
from judge.judging.session import Session
from judge.judging.toolchain_check import toolchain_fault
from judge.model.problem import Source
from judge.model.result import Outcome, Reason
from judge.model.verdict import Verdict
from judge.sandbox.execution import Exceeded, Execution
from judge.sandbox.policy import FilePolicy
from judge.sandbox.sandbox import CannotIsolate, Sandbox


def judge_job(session: Session, job: Job, alone: bool = False) -> Attempt:
    """Judge one job. With `alone`, no other solution runs at the same time."""
    policy = job.rules.policy
    program = build(session, source_for(job.solution, job.case, policy), policy)
    if isinstance(program, Outcome):
        return Attempt(replace(program, basis=job.basis))
    if job.rules.checker_sees_solution:
        files = {**program.built_files(), **job.solution.files}
        job = replace(job, case=dataclasses.replace(job.case, checker_files=files))
    play = _run_once
    if job.rules.is_interactive:
        from judge.judging.interactive import play_passes

        play = play_passes
    try:
        attempt, run = play(session, Invocation(job, program), alone)
    except CannotIsolate:
        raise
    except JudgeError as failure:
        return Attempt(Outcome(Verdict.JE, message=str(failure), basis=job.basis))
    if run.exceeded and any(
        part_attempt and part_attempt.outcome.verdict is Verdict.TLE for part_attempt in attempt.all
    ):
        return attempt._replace(borderline=_is_borderline(session, run))
    if not run.succeeded and program.is_deleted:
        return judge_job(session, job, alone)
    # A runtime that cannot start looks like a solution that crashed.
    crashed = attempt.outcome.verdict is Verdict.RE
    if crashed and (limitation := program.toolchain.limitation_in(run.stderr)):
        return Attempt(replace(attempt.outcome, verdict=Verdict.JE, message=limitation))
    if crashed and (broken := _broken(session, program.toolchain, job.solution.source)):
        return Attempt(replace(broken, basis=job.basis))
    return attempt


def build(session: Session, source: Source, policy: FilePolicy) -> Program | Outcome:
    """Build a solution. If it cannot run, give the outcome that all of its jobs get."""
    try:
        return session.program(source, policy)
    except CannotIsolate:
        raise
    except BuildFailure as failure:
        toolchain = session.builder.toolchain_of(source)
        return _broken(session, toolchain, source) or Outcome(Verdict.CE, message=failure.cause)
    except MissingDependency as missing:
        return Outcome(Verdict.JE, message=missing.cause, reason=Reason.MISSING_DEPENDENCY)
    except (MissingToolchain, UnknownLanguage) as missing:
        return Outcome(Verdict.SKIP, message=missing.cause, reason=Reason.NO_TOOLCHAIN)
    except JudgeError as error:  # One solution's trouble must not end the others' runs.
        return Outcome(Verdict.JE, message=str(error), reason=Reason.MISSING_DEPENDENCY)


def _broken(session: Session, toolchain: Toolchain, source: Source) -> Outcome | None:
    if (fault := toolchain_fault(session, toolchain, source.untrusted)) is None:
        return None
    verdict = Verdict.SKIP if isinstance(fault, MissingToolchain) else Verdict.JE
    return Outcome(verdict, message=fault.cause, reason=Reason.NO_TOOLCHAIN)


def _is_borderline(session: Session, run: Execution) -> bool:
    if run.exceeded is Exceeded.WALL:
        return not run.idle
    crowded = session.settings.jobs > 1 or run.wall > 1.3 * run.cpu
    return run.exceeded is Exceeded.CPU and crowded


def _run_once(session: Session, invocation: Invocation, alone: bool) -> tuple[Attempt, Execution]:
    with session.sandbox(invocation.policy) as sandbox:
        run = invocation.execute(sandbox, session.slots, alone)
        attempt = judge_run(session, sandbox, invocation, run)
        if attempt.outcome.verdict is not Verdict.AC:
            check_guessed_input(invocation.solution, invocation.stage, sandbox)
        if later := invocation.job.later:
            judge_later = partial(_judge_later, session, sandbox, invocation.program, run)
            attempt = attempt._replace(later=tuple(judge_later(job, attempt) for job in later))
        return attempt, run


def _judge_later(
    session: Session, sandbox: Sandbox, program: Program, run: Execution, job: Job, first: Attempt
) -> Attempt | None:
    """Judge a later part by the run of the first one. It is None if that run cannot tell.

    A program may read JUDGE_PART in code that the judge has not seen. So the run must show that
    the program went on to this part, unless all of its code is known.
    """
    is_known = job.solution.source.repository is not None
    if not run.succeeded and not is_known and first.outcome.answer is None:
        return None
    attempt = judge_run(session, sandbox, Invocation(job, program), run)
    if run.succeeded and not is_known and (attempt.outcome.answer is None or attempt.outcome.doubt):
        return None
    return attempt._replace(
        outcome=replace(attempt.outcome, cpu_ms=0.0, wall_ms=0.0, shares_run=True)
    )


def judge_run(
    session: Session, sandbox: Sandbox, invocation: Invocation, run: Execution
) -> Attempt:
    """Judge a run that has ended, while its sandbox still holds what it left."""
    job = invocation.job
    outcome = measured(run, job.basis)
    if run.stderr and invocation.stage.tree:
        outcome = replace(outcome, stderr=with_real_paths(outcome.stderr, sandbox.scratch))
    if sandbox.left_input_unread() and _needs_to_read(job, invocation.program):
        outcome = replace(outcome, input_unread=True)
    outcome = with_uncaught_exception(outcome, run, invocation.program)
    if job.solution.is_one_of_a_set and len(job.solution.parts or ()) > 1:
        from judge.judging.scripts import job_for_printed_part

        if (printed := job_for_printed_part(job, run)) is None:
            return Attempt(Outcome(Verdict.SKIP, reason=Reason.NO_ANSWER, basis=job.basis))
        job, invocation = printed, Invocation(printed, invocation.program)
    is_plain = run.succeeded and not outcome.input_unread and not is_blank(run.stdout)
    if is_plain and _prints_only_its_answer(job):
        return _with_output(session, judge_answer(session, job, outcome, run.stdout), run.stdout)
    from judge.judging.scripts import ScriptRun  # Its patterns are slow to load.

    script = ScriptRun(session, sandbox, invocation, run)
    attempt = script.judge(outcome)
    return _with_output(session, attempt, script.output)


def _with_output(session: Session, attempt: Attempt, output: Content) -> Attempt:
    if not session.settings.keeps_outputs:
        return attempt
    return attempt._replace(output=whole_output(output, attempt.outcome.output))


def _needs_to_read(job: Job, program: Program) -> bool:
    """Whether the case's input can reach the solution only by being read while it runs."""
    is_in_arguments = job.case.arguments and not job.solution.input_files
    is_compiled_in = job.solution.embeds_input if program.embeds is None else program.embeds
    has_other_ways = is_compiled_in or is_in_arguments or job.case.files
    return not has_other_ways and not is_blank(job.case.input)


def _prints_only_its_answer(job: Job) -> bool:
    solution = job.solution
    uses_files = solution.uses_files or solution.file_usage.may_open_files
    return job.part is None and not solution.answer_pattern and not uses_files
