"""One solution on one case: run it, and say what that earns."""

from __future__ import annotations

import os
import threading
from dataclasses import dataclass, replace

from judge.checkers.streams import tidy_lines
from judge.content import Content, decode, digest_of
from judge.engine.answers import Pick
from judge.engine.checking import check
from judge.engine.invocation import Invocation, picked_content
from judge.engine.outputs import SHOWN, clip, keep
from judge.engine.passes import play_passes
from judge.engine.ruling import Ruling, measured, ruled, with_failure
from judge.engine.session import Session
from judge.engine.staging import input_advice
from judge.errors import JudgeError, short_path
from judge.languages.builder import BuildFailure
from judge.languages.table import UnknownLanguage
from judge.languages.toolchain import MissingToolchain
from judge.model.problem import Case, Part, Problem, Solution
from judge.model.result import Basis, Result
from judge.model.verdict import Verdict, permits
from judge.process.cell import Cell
from judge.process.execution import Breach, Execution


@dataclass(frozen=True)
class Attempt:
    result: Result
    answer: Content | None = None  # Kept where there was nothing yet to hold it against.
    borderline: bool = False  # A busy machine may be to blame for its TLE.


class Examiner:
    def __init__(self, session: Session, problem: Problem) -> None:
        self.session = session
        self.problem = problem
        self.view = session.view_of(problem)
        self._far_too_slow: set[str] = set()
        self._retrying = threading.Lock()
        self._slow_when_alone: set[str] = set()

    def blank(self, solution: Solution, case: Case, part: Part) -> Result:
        basis = Basis.EXPECTED if case.expected else Basis.VOTE
        return Result(self.problem.name, solution.name, case.name, part, Verdict.SKIP, basis=basis)

    def obstacle(self, solution: Solution) -> tuple[Verdict, str] | None:
        """Build it, and say why it cannot run, if so."""
        for path in solution.habits.absolute_inputs:
            self.session.warn(
                f"{solution.name} names {path}, where no case's input can be put; make it relative"
            )
        try:
            self.session.program(solution.source, self.view)
        except BuildFailure as failure:
            return Verdict.CE, failure.cause
        except (MissingToolchain, UnknownLanguage) as missing:
            self.session.warn(f"{self.problem.name}: {solution.name} is skipped: {missing.cause}")
            return Verdict.SKIP, missing.cause
        return None

    def invalidity(self, case: Case) -> str | None:
        """What a validator has against the case's input."""
        for validator in self.problem.validators:
            program = self.session.tool(validator.source, "validator")
            arguments = case.validator_arguments.get(validator.source.path, ())
            with self.session.run_tool(program, arguments, case.input, files=case.files) as run:
                if run.status == validator.valid_status and not run.breach:
                    continue
                name, said = short_path(validator.source.path), run.last_words()[-SHOWN:]
                if run.breach or run.status < 0:
                    return f"the validator {name} {run.ending()}"
                return f"invalid input, says {name}: {said or 'it ' + run.ending()}"
        return None

    def attempt(self, solution: Solution, case: Case, part: Part) -> Attempt:
        reason = solution.reason_to_skip(case, part)
        if obstacle := (Verdict.SKIP, reason) if reason else self.obstacle(solution):
            verdict, message = obstacle
            return Attempt(
                replace(self.blank(solution, case, part), verdict=verdict, message=message)
            )
        program = self.session.program(solution.source, self.view)
        # How far past the limit it goes matters only until it has once gone all the way.
        if solution.overrun != 1 and solution.name not in self._far_too_slow:
            case = replace(case, limits=replace(case.limits, overrun=solution.overrun))
        invocation = Invocation(self.problem, solution, program, case, part)
        attempt = self._run(invocation)
        if (
            attempt.result.cpu_ms > 1000 * case.limits.time * solution.overrun
            and _must_fail_anywhere(solution)
        ):
            self._far_too_slow.add(solution.name)
        if attempt.borderline and not permits(solution.expectations, case.name, Verdict.TLE):
            attempt = self._again_alone(invocation, attempt)
        return attempt

    def _again_alone(self, invocation: Invocation, first: Attempt) -> Attempt:
        """Once a solution has timed out with the machine to itself, its timeouts are believed."""
        with self._retrying:
            if invocation.solution.name in self._slow_when_alone:
                return first
            second = self._run(invocation, alone=True)
            if second.result.verdict is Verdict.TLE:
                self._slow_when_alone.add(invocation.solution.name)
        return second

    def _run(self, invocation: Invocation, alone: bool = False) -> Attempt:
        blank = self.blank(invocation.solution, invocation.case, invocation.part)
        try:
            if self.problem.interactor or self.problem.passes > 1:
                result, run = play_passes(self.session, self.view, invocation, blank, alone)
                return Attempt(
                    result,
                    borderline=result.verdict is Verdict.TLE
                    and run.breach is Breach.CPU
                    and self._is_borderline(run),
                )
            with self.session.cell(self.view) as cell:
                run = invocation.execute(cell, self.session.gate, alone)
                result = measured(blank, run)
                if run.succeeded:
                    return self._judge_run(cell, invocation, result, run)
                failed = with_failure(result, run, invocation.program)
                if rescued := self._rescue(cell, invocation, failed, run):
                    return rescued
                if failed.verdict is Verdict.RE:
                    started_in = cell.scratch / invocation.stage.folder
                    advice = input_advice(invocation.solution, run.stderr, started_in)
                    failed = replace(failed, message=failed.message + advice)
                return Attempt(failed, borderline=self._is_borderline(run))
        except JudgeError as failure:
            return Attempt(replace(blank, verdict=Verdict.JE, message=str(failure)))

    def _rescue(
        self, cell: Cell, invocation: Invocation, failed: Result, run: Execution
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
            cell.renew()  # It was killed, and its answer may have died in a buffer.
            run = invocation.execute(cell, self.session.gate, unbuffered=True)
            pick = invocation.pick(run.stdout, finished=False)
        if not pick or pick.doubt:
            return None
        result = replace(
            failed, output=clip(run.stdout), message=f"after this answer {failed.message}"
        )
        return self._judge_answer(invocation, result, run.stdout, pick)

    def _judge_run(
        self, cell: Cell, invocation: Invocation, result: Result, run: Execution
    ) -> Attempt:
        output = run.stdout
        if name := invocation.solution.output_file:
            if (written := cell.left_file(os.path.join(invocation.stage.folder, name))) is None:
                return Attempt(ruled(result, Ruling(Verdict.WA, f"it did not write {name}")))
            output, result = written, replace(result, output=clip(written))
            if written.path.stat().st_size > run.limits.output:
                breached = replace(run, breach=Breach.OUTPUT)
                return Attempt(with_failure(result, breached, invocation.program))
        pick = invocation.pick(output)
        if pick is None and invocation.solution.answer_pattern:
            return Attempt(
                ruled(result, Ruling(Verdict.WA, "its `answer` pattern found no answer"))
            )
        return self._judge_answer(invocation, result, output, pick)

    def _is_borderline(self, run: Execution) -> bool:
        if run.breach is Breach.WALL:
            return not run.idle
        crowded = self.session.settings.jobs > 1 or run.wall > 1.3 * run.cpu
        return run.breach is Breach.CPU and crowded

    def _judge_answer(
        self, invocation: Invocation, result: Result, output: Content, pick: Pick | None
    ) -> Attempt:
        case, part = invocation.case, invocation.part
        if pick:
            output = picked_content(pick)
            line = decode(pick.line.encode(errors="surrogateescape")[:SHOWN])
            result = replace(result, answer=clip(output).removesuffix("\n"), answer_line=line)
            if pick.doubt:
                result = replace(result, message=f"the choice of answer is ambiguous: {pick.doubt}")
                self.session.warn(f"{result.problem}: {result.solution}: {result.message}")
        if part not in case.expected:
            digest = digest_of(tidy_lines(output))
            return Attempt(replace(result, verdict=Verdict.RAN, digest=digest), keep(output))
        result = ruled(result, check(self.session, case, part, case.expected[part], output))
        if result.verdict is Verdict.AC:
            return Attempt(result)
        return Attempt(replace(result, digest=digest_of(tidy_lines(output))))


def _must_fail_anywhere(solution: Solution) -> bool:
    return all(rule.cases is None for rule in solution.expectations if rule.required)
