"""One solution on one case: whether it can run, and whether a timeout is to be believed."""

from __future__ import annotations

import threading
from dataclasses import replace
from typing import NamedTuple

from judge.errors import JudgeError, short_path
from judge.judging.invocation import Invocation
from judge.judging.outputs import SHOWN
from judge.judging.passes import play_passes
from judge.judging.real_inputs import source_for
from judge.judging.session import TOOL_POLICY, Session
from judge.judging.single_run import Attempt, run_once
from judge.judging.toolchain_check import toolchain_fault
from judge.languages.builder import BuildFailure
from judge.languages.prebuilt import outdated_program
from judge.languages.program import Program
from judge.languages.table import UnknownLanguage
from judge.languages.toolchain import MissingToolchain, Toolchain
from judge.model.problem import Case, Part, Problem, Solution, Source
from judge.model.result import Basis, Reason, Result
from judge.model.verdict import Verdict, permits
from judge.sandbox.execution import Exceeded, Execution
from judge.sandbox.sandbox import NO_INPUT


class Obstacle(NamedTuple):
    """Why a solution cannot run."""

    verdict: Verdict
    message: str
    reason: Reason | None = None


class Examiner:
    def __init__(self, session: Session, problem: Problem) -> None:
        self.session = session
        self.problem = problem
        self.policy = session.policy_of(problem)
        self.checker_has_accepted = False  # Some output, as its own answer. So the checker works.
        self._far_too_slow: set[str] = set()
        self._retrying = threading.Lock()
        self._slow_when_alone: set[str] = set()

    def blank(self, solution: Solution, case: Case, part: Part) -> Result:
        basis = Basis.EXPECTED if case.expected else Basis.VOTE
        return Result(self.problem.name, solution.name, case.name, part, Verdict.SKIP, basis=basis)

    def prepare(self, solution: Solution) -> Obstacle | None:
        """Warn of what may make its verdicts false, and build it. Returns why it cannot run."""
        name, source = solution.name, solution.source
        for path in solution.file_usage.absolute_inputs:
            self.session.warn(
                f"{name} names {path}. The judge cannot put a case's input there on every system,"
                " so make it relative"
            )
        is_opaque = solution.file_usage.folders and not solution.file_usage.script
        if is_opaque and (outdated := outdated_program(source)):
            program, newer = map(short_path, outdated)
            self.session.warn(f"{name}: {program} is older than {newer}. Build it again")
        if solution.embeds_input:  # There is nothing to build until there is an input.
            return None
        built = self._build(solution, source_for(solution, Case("", NO_INPUT), self.policy))
        return built if isinstance(built, Obstacle) else None

    def _build(self, solution: Solution, source: Source) -> Program | Obstacle:
        try:
            return self.session.program(source, self.policy)
        except BuildFailure as failure:
            toolchain = self.session.builder.toolchain_of(source)
            return self._broken(solution, toolchain) or Obstacle(Verdict.CE, failure.cause)
        except (MissingToolchain, UnknownLanguage) as missing:
            return self._skipped(solution, missing)

    def _broken(self, solution: Solution, toolchain: Toolchain) -> Obstacle | None:
        fault = toolchain_fault(self.session, toolchain)
        if isinstance(fault, MissingToolchain):
            return self._skipped(solution, fault)
        return Obstacle(Verdict.JE, fault.cause, Reason.NO_TOOLCHAIN) if fault else None

    def _skipped(self, solution: Solution, missing: JudgeError) -> Obstacle:
        self.session.warn(f"{self.problem.name}: {solution.name} is skipped: {missing.cause}")
        return Obstacle(Verdict.SKIP, missing.cause, Reason.NO_TOOLCHAIN)

    def invalidity(self, case: Case) -> str | None:
        """What a validator has against the case's input."""
        for validator in self.problem.validators:
            if validator.optional and self._lacks_toolchain(validator.source):
                continue
            program = self.session.tool(validator.source, "validator")
            arguments = case.validator_arguments.get(validator.source.path, ())
            files = {**validator.files, **case.files}
            with self.session.run_tool(program, arguments, case.input, files=files) as run:
                if run.status == validator.valid_status and not run.exceeded:
                    continue
                name, said = short_path(validator.source.path), run.last_words()[-SHOWN:]
                if run.exceeded or run.status < 0:
                    return f"the validator {name} {run.ending()}"
                return f"invalid input, says {name}: {said or 'it ' + run.ending()}"
        return None

    def _lacks_toolchain(self, validator: Source) -> bool:
        try:
            self.session.program(validator, TOOL_POLICY)
        except MissingToolchain as missing:
            self.session.warn(f"{short_path(validator.path)} is not run: {missing.cause}")
            self.session.validators_not_run.add(validator.path)
            return True
        except JudgeError:
            pass  # It is raised again, with its role, where the validator is used.
        return False

    def attempt(self, solution: Solution, case: Case, part: Part) -> Attempt:
        if skipped := solution.reason_to_skip(case, part):
            reason, message = skipped
            return self._not_run(solution, case, part, Obstacle(Verdict.SKIP, message, reason))
        program = self._build(solution, source_for(solution, case, self.policy))
        if isinstance(program, Obstacle):
            return self._not_run(solution, case, part, program)
        # How far past the limit it goes matters only until it has once gone all the way.
        if solution.overrun != 1 and solution.name not in self._far_too_slow:
            case = replace(case, limits=replace(case.limits, overrun=solution.overrun))
        if self.problem.checker_sees_solution:
            case = replace(case, checker_files={**program.built_files(), **solution.files})
        invocation = Invocation(self.problem, solution, program, case, part, self.policy)
        attempt, borderline = self._run(invocation)
        all_the_way = attempt.result.cpu_ms > 1000 * case.limits.time * solution.overrun
        if all_the_way and all(
            rule.cases is None for rule in solution.expectations if rule.required
        ):
            self._far_too_slow.add(solution.name)
        if borderline and not permits(solution.expectations, case.name, Verdict.TLE):
            attempt = self._again_alone(invocation, attempt)
        # A runtime that cannot start looks like a solution that crashed.
        if attempt.result.verdict is Verdict.RE and (
            obstacle := self._broken(solution, program.toolchain)
        ):
            return self._not_run(solution, case, part, obstacle)
        return attempt

    def _not_run(self, solution: Solution, case: Case, part: Part, why: Obstacle) -> Attempt:
        blank = self.blank(solution, case, part)
        return Attempt(replace(blank, verdict=why.verdict, message=why.message, reason=why.reason))

    def _again_alone(self, invocation: Invocation, first: Attempt) -> Attempt:
        """Once a solution has timed out with the machine to itself, its timeouts are believed."""
        with self._retrying:
            if invocation.solution.name in self._slow_when_alone:
                return first
            second, _ = self._run(invocation, alone=True)
            if second.result.verdict is Verdict.TLE:
                self._slow_when_alone.add(invocation.solution.name)
        return second

    def _run(self, invocation: Invocation, alone: bool = False) -> tuple[Attempt, bool]:
        """Also says whether a busy machine may be to blame for a timeout."""
        blank = self.blank(invocation.solution, invocation.case, invocation.part)
        play = play_passes if self.problem.is_interactive else run_once
        try:
            attempt, run = play(self.session, invocation, blank, alone)
        except JudgeError as failure:
            return Attempt(replace(blank, verdict=Verdict.JE, message=str(failure))), False
        return attempt, attempt.result.verdict is Verdict.TLE and self._is_borderline(run)

    def _is_borderline(self, run: Execution) -> bool:
        if run.exceeded is Exceeded.WALL:
            return not run.idle
        crowded = self.session.settings.jobs > 1 or run.wall > 1.3 * run.cpu
        return run.exceeded is Exceeded.CPU and crowded
