"""One ordinary run: start the solution, find its answer, and check it."""

from __future__ import annotations

import os
from dataclasses import dataclass, replace

from judge.checkers.streams import is_blank, tidy_lines
from judge.content import Content, decode, digest_of
from judge.judging.ambiguity import ambiguity
from judge.judging.answers import Pick
from judge.judging.checking import check
from judge.judging.invocation import Invocation, picked_content
from judge.judging.output_files import found_output_file, missing_output_advice, written_files
from judge.judging.outputs import SHOWN, clip, keep
from judge.judging.real_inputs import other_input, unreachable_input
from judge.judging.ruling import (
    CheckResult,
    doubted,
    measured,
    ruled,
    with_failure,
    with_uncaught_exception,
)
from judge.judging.session import Session
from judge.judging.staging import input_advice
from judge.model.result import Result
from judge.model.verdict import Verdict
from judge.sandbox.execution import Exceeded, Execution
from judge.sandbox.sandbox import Sandbox


@dataclass(frozen=True)
class Attempt:
    result: Result
    answer: Content | None = None  # Kept where there was nothing yet to hold it against.


def run_once(
    session: Session, invocation: Invocation, blank: Result, alone: bool
) -> tuple[Attempt, Execution]:
    solution = invocation.solution
    with session.sandbox(invocation.policy) as sandbox:
        run = invocation.execute(sandbox, session.slots, alone)
        result = measured(blank, run)
        if sandbox.left_input_unread() and _needs_to_read(invocation):
            result = replace(result, input_unread=True)
        if other_file := invocation.other_file_read(sandbox):
            result = replace(result, other_file=other_file)
        if run.succeeded:
            result = with_uncaught_exception(result, run, invocation.program)
            attempt = _judge_run(session, sandbox, invocation, result, run)
        else:
            attempt = _judge_failure(session, sandbox, invocation, result, run)
        fault = None
        if result.input_unread and attempt.result.verdict is Verdict.RE:
            fault = unreachable_input(solution, sandbox, run.stderr)
        elif result.input_unread and (attempt.result.verdict.passed or attempt.result.digest):
            fault = other_input(solution, invocation.problem)
        return Attempt(ruled(result, CheckResult(Verdict.JE, fault))) if fault else attempt, run


def _needs_to_read(invocation: Invocation) -> bool:
    """Whether the case's input can reach the solution only by being read while it runs."""
    case = invocation.case
    has_other_ways = invocation.solution.embeds_input or case.arguments or case.files
    return not has_other_ways and not is_blank(case.input)


def _judge_failure(
    session: Session, sandbox: Sandbox, invocation: Invocation, result: Result, run: Execution
) -> Attempt:
    failed = with_failure(result, run, invocation.program)
    if rescued := _rescue(session, sandbox, invocation, failed, run):
        return rescued
    if failed.verdict is Verdict.RE:
        started_in = sandbox.scratch / invocation.stage.folder
        advice = input_advice(invocation.solution, run.stderr, started_in)
        failed = replace(failed, message=failed.message + advice)
    return Attempt(failed)


def _rescue(
    session: Session, sandbox: Sandbox, invocation: Invocation, failed: Result, run: Execution
) -> Attempt | None:
    """A script that fails on a later part may have printed this part's answer before."""
    if not invocation.goes_on_to_other_parts or invocation.solution.output_file:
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
    result = replace(failed, output=clip(run.stdout), message=message, reason=None)
    if not invocation.later_part_is_judged:  # No other result will show the failure.
        last_words = run.stderr.strip().rpartition("\n")[2][:200]
        result = doubted(
            replace(result, message=""), ": ".join(filter(None, (message, last_words)))
        )
    return _judge_answer(session, invocation, result, run.stdout, pick)


def _judge_run(
    session: Session, sandbox: Sandbox, invocation: Invocation, result: Result, run: Execution
) -> Attempt:
    output, name = run.stdout, invocation.solution.output_file
    printed = not is_blank(output)
    if not name and (name := found_output_file(sandbox, invocation, printed)):
        written = sandbox.left_file(os.path.join(invocation.stage.folder, name))
        if printed and written and is_blank(written):
            doubt = (
                f"it left {name} empty, so what it printed was judged. A contest may want the file"
            )
            result, name = doubted(result, doubt), None
        else:
            result = replace(result, output_file=name)
    if name:
        if (written := sandbox.left_file(os.path.join(invocation.stage.folder, name))) is None:
            return Attempt(ruled(result, CheckResult(Verdict.WA, f"it did not write {name}")))
        output, result = written, replace(result, output=clip(written))
        if written.path.stat().st_size > run.limits.output:
            over_limit = replace(run, exceeded=Exceeded.OUTPUT)
            return Attempt(with_failure(result, over_limit, invocation.program))
    pick = invocation.pick(output)
    if pick is None and invocation.solution.answer_pattern:
        return Attempt(
            ruled(result, CheckResult(Verdict.WA, "its `answer` pattern found no answer"))
        )
    attempt = _judge_answer(session, invocation, result, output, pick)
    if attempt.result.verdict is Verdict.WA and not name:
        advice = missing_output_advice(invocation, written_files(sandbox, invocation), printed)
        message = "\n".join(filter(None, (attempt.result.message, advice)))
        return Attempt(replace(attempt.result, message=message))
    return attempt


def _judge_answer(
    session: Session, invocation: Invocation, result: Result, output: Content, pick: Pick | None
) -> Attempt:
    case, part = invocation.case, invocation.part
    if doubt := ambiguity(invocation, output, pick):
        result = doubted(result, doubt)
    if pick:
        output = picked_content(pick)
        line = decode(pick.line.encode(errors="surrogateescape")[:SHOWN])
        result = replace(result, answer=clip(output).removesuffix("\n"), answer_line=line)
    if part not in case.expected:
        digest = digest_of(tidy_lines(output))
        return Attempt(replace(result, verdict=Verdict.RAN, digest=digest), keep(output))
    result = ruled(result, check(session, case, part, case.expected[part], output))
    if result.verdict is Verdict.AC:
        return Attempt(result)
    return Attempt(replace(result, digest=digest_of(tidy_lines(output))))
