"""One solution on one case: whether it can run, and whether a timeout is to be believed."""

from __future__ import annotations

import threading
from dataclasses import replace

from judge.engine.invocation import Invocation
from judge.engine.outputs import SHOWN
from judge.engine.passes import play_passes
from judge.engine.session import TOOL_VIEW, Session
from judge.engine.single_run import Attempt, run_once
from judge.errors import JudgeError, short_path
from judge.languages.builder import BuildFailure
from judge.languages.table import UnknownLanguage
from judge.languages.toolchain import MissingToolchain
from judge.model.problem import Case, Part, Problem, Solution, Source
from judge.model.result import Basis, Result
from judge.model.verdict import Verdict, permits
from judge.process.execution import Breach, Execution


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
            if validator.optional and self._lacks_toolchain(validator.source):
                continue
            program = self.session.tool(validator.source, "validator")
            arguments = case.validator_arguments.get(validator.source.path, ())
            files = {**validator.files, **case.files}
            with self.session.run_tool(program, arguments, case.input, files=files) as run:
                if run.status == validator.valid_status and not run.breach:
                    continue
                name, said = short_path(validator.source.path), run.last_words()[-SHOWN:]
                if run.breach or run.status < 0:
                    return f"the validator {name} {run.ending()}"
                return f"invalid input, says {name}: {said or 'it ' + run.ending()}"
        return None

    def _lacks_toolchain(self, validator: Source) -> bool:
        try:
            self.session.program(validator, TOOL_VIEW)
        except MissingToolchain as missing:
            self.session.warn(f"{short_path(validator.path)} is not run: {missing.cause}")
            return True
        except JudgeError:
            pass  # It is raised again, with its role, where the validator is used.
        return False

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
        if self.problem.checker_sees_solution:
            case = replace(case, checker_files=solution.files)
        invocation = Invocation(self.problem, solution, program, case, part)
        attempt, borderline = self._run(invocation)
        all_the_way = attempt.result.cpu_ms > 1000 * case.limits.time * solution.overrun
        if all_the_way and all(
            rule.cases is None for rule in solution.expectations if rule.required
        ):
            self._far_too_slow.add(solution.name)
        if borderline and not permits(solution.expectations, case.name, Verdict.TLE):
            attempt = self._again_alone(invocation, attempt)
        return attempt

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
        play = play_passes if self.problem.takes_part else run_once
        try:
            attempt, run = play(self.session, self.view, invocation, blank, alone)
        except JudgeError as failure:
            return Attempt(replace(blank, verdict=Verdict.JE, message=str(failure))), False
        return attempt, attempt.result.verdict is Verdict.TLE and self._is_borderline(run)

    def _is_borderline(self, run: Execution) -> bool:
        if run.breach is Breach.WALL:
            return not run.idle
        crowded = self.session.settings.jobs > 1 or run.wall > 1.3 * run.cpu
        return run.breach is Breach.CPU and crowded
