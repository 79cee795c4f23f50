"""`--fix`: choosing the cases to add, and saving them."""

from __future__ import annotations

import time
from collections.abc import Iterable
from dataclasses import replace

from judge.errors import short_path
from judge.execution.runner import Runner
from judge.execution.threads import in_parallel
from judge.formats.project import ProjectFiles
from judge.formats.saving import save_case
from judge.model.gaps import Gap, GapKind
from judge.model.problem import Solution
from judge.model.verdict import Verdict
from judge.planning.plan import Plan
from judge.planning.selection import Selection
from judge.search.audit.hunt import Hunt
from judge.search.audit.inputs import Probe
from judge.search.audit.mutants import Mutant, Mutants
from judge.search.audit.subject import Check, Subject

_LEAST_SECONDS = 0.5  # For another solution on a new case, however late it is.


class Mending:
    def __init__(
        self, runner: Runner, selection: Selection, subject: Subject, hunt: Hunt, mutants: Mutants
    ) -> None:
        self._mutants = mutants
        self._runner, self._selection, self._subject, self._hunt = runner, selection, subject, hunt
        self.chosen: dict[bytes, Probe] = {}
        self.catchers: dict[Mutant, Probe] = {}
        self.names: dict[bytes, str] = {}  # Of the cases that are saved, by their input.
        self.saved_to: str | None = None

    def add(self, probe: Probe) -> None:
        is_sure = probe.is_vouched and probe.text not in self.chosen
        is_sure = is_sure and self._hunt.inputs.is_valid(probe.text)
        if is_sure and (
            probe.seconds > _LEAST_SECONDS or all(map(self._mutants.is_steady, probe.checks))
        ):
            self.chosen[probe.text] = probe

    def fill(self, probes: Iterable[Probe], most: int) -> None:
        """Add new inputs until this many are chosen."""
        for probe in probes if len(self.chosen) < most else ():
            if not any(map(self._subject.has_case_like, probe.checks)):
                self.add(probe)
            if len(self.chosen) >= most:
                return

    def cover_survivors(self, deadline: float) -> None:
        """Add each survivor's input, unless a chosen one catches it. Larger ones catch more."""
        survivors = self._hunt.survivors()
        for mutant in sorted(survivors, key=lambda one: -len(survivors[one].probe.text)):
            own, is_timeout = survivors[mutant].probe, survivors[mutant].is_timeout
            is_settled = own.text in self.chosen or is_timeout
            for other in () if is_settled else reversed([*self.chosen.values()]):
                if time.monotonic() < deadline and not other.is_large:
                    found = self._hunt.prover.difference(mutant, other)
                    if found and not found.is_timeout:
                        own = other
                        break
            self.catchers[mutant] = own
            self.add(own)

    def ask_other_solutions(self, deadline: float) -> None:
        """Warn of solutions that a new case fails. With no reference, a disputed one is dropped."""
        problem, session = self._selection.problem, self._runner.session
        known = self._subject.solution.name, problem.reference and problem.reference.name
        others = tuple(s for s in problem.solutions if s.name not in known and not s.declared_wrong)
        plan = Plan(replace(self._selection, solutions=others), session.state)
        failures: dict[str, tuple[Probe, Verdict]] = {}
        unasked: set[str] = set()

        def ask(run: tuple[Probe, Check, Solution]) -> None:
            probe, check, solution = run
            case = replace(check.case, name=_name(probe))
            if not solution.has_result_for(check.part) or solution.reason_to_skip(case, check.part):
                return
            seconds = min(case.limits.time, max(deadline - time.monotonic(), _LEAST_SECONDS))
            verdict = None
            if time.monotonic() < deadline:
                short = replace(case, limits=replace(case.limits, time=seconds))
                verdict = self._runner.executor.run(
                    plan.job(solution, short, check.part)
                ).outcome.verdict
            if verdict is None or (verdict is Verdict.TLE and seconds < case.limits.time):
                unasked.add(solution.name)
            elif verdict.failed and verdict is not Verdict.CE:
                failures.setdefault(solution.name, (probe, verdict))
                if verdict is Verdict.WA and not problem.reference:
                    self.chosen.pop(probe.text, None)
                    failures[solution.name] = probe, verdict

        probes = sorted(self.chosen.values(), key=lambda one: len(one.text))
        in_parallel(
            session, ask, [(p, check, one) for p in probes for check in p.checks for one in others]
        )
        for name, (probe, verdict) in failures.items():
            if probe.text in self.chosen:
                text = f"{name} gets {verdict} on the new case {_name(probe)}"
                step = "Run it. Then fix the solution, or the validator if the input is not valid."
            else:
                own = self._subject.solution.name
                text = f"{name} and {own} disagree on a new input, so it is not saved"
                step = "`judge stress` shows such an input. Then set a `reference`."
            session.warn(text)
            session.add_gap(Gap(GapKind.DOUBTFUL_ANSWER, text, step))
        if unasked and self.chosen:
            session.warn(f"there was no time to try {', '.join(sorted(unasked))} on all new cases")

    def save(self, project: ProjectFiles) -> None:
        problem = self._selection.problem
        for probe in sorted(self.chosen.values(), key=lambda one: len(one.text)):
            case = probe.checks[0].case
            needs_answer = problem.reference or not problem.objective
            case = replace(case, name=_name(probe), expected=case.expected if needs_answer else {})
            saved = save_case(self._selection.home_for_saving(project), case)
            if saved.new:
                self.names[probe.text], self.saved_to = saved.name, short_path(saved.path)


def _name(probe: Probe) -> str:
    return f"audit-{probe.checks[0].case.input.digest()[:8]}"
