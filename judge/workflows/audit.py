"""The steps of an audit, in order."""

from __future__ import annotations

import tempfile
import time
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from judge import interrupts
from judge.content import decode
from judge.errors import short_path
from judge.execution.executor import Executor
from judge.execution.runner import Runner
from judge.execution.time_limit import with_time_limit
from judge.formats.loaded import SAVED_CASES
from judge.formats.project import ProjectFiles
from judge.judging.session import Session
from judge.model.audit import AuditReport, Counterexample, MutantResult, MutantStatus
from judge.model.gaps import allowing
from judge.planning.selection import Selection
from judge.reports.text import shell_command
from judge.search.audit.analysis import MutationAnalysis
from judge.search.audit.bounds import unreached, unreached_by_cases
from judge.search.audit.gaps import gaps_of_problem, gaps_of_search
from judge.search.audit.mutant_runs import Mutant, Mutants
from judge.search.audit.new_cases import ANALYSIS_ENDS, NewCases
from judge.search.audit.new_inputs import NewInputs
from judge.search.audit.subject import choose_subject
from judge.search.audit.suite_faults import checker_faults, duplicates
from judge.search.budget import Budget

_LEAST_SECONDS_A_STEP = 1


@dataclass(frozen=True)
class AuditOptions:
    seconds: float
    seed: int
    fix: bool = False
    is_named: bool = False  # The user chose the solution.
    overtime: float = 0  # More seconds that it may take, so that every change is tried.


def audit(
    session: Session, project: ProjectFiles, selection: Selection, options: AuditOptions
) -> AuditReport:
    for warning in selection.warnings:
        session.warn(warning)
    session.expect_many_runs()
    with tempfile.TemporaryDirectory(prefix="judge-audit-") as folder:
        session.pool.close_idle()  # Under Landlock, older sandboxes cannot read it.
        return _Audit(session, selection, options, Path(folder).resolve()).report(project)


class _Audit:
    def __init__(
        self, session: Session, selection: Selection, options: AuditOptions, folder: Path
    ) -> None:
        self._started, self._session, self._options = time.monotonic(), session, options
        self._late = 0.0  # The overtime that was used. The later steps keep their own time.
        self._runner = runner = Runner(Executor(session))
        self._selection = selection = with_time_limit(runner, selection)
        self._subject = subject = choose_subject(runner, selection, options.is_named)
        self._mutants = Mutants(runner.executor, subject, folder, options.seconds)
        self._inputs = NewInputs(runner, subject, options.seed, options.seconds)
        self._analysis = MutationAnalysis(subject, self._mutants, self._inputs)
        self._new_cases = NewCases(selection, subject, self._analysis)

    def report(self, project: ProjectFiles) -> AuditReport:
        selection, subject, options = self._selection, self._subject, self._options
        declared, texts = self._inputs.declared, self._mutants.texts.items()
        report = AuditReport(
            selection.name,
            subject.solution.name,
            short_path(self._mutants.main),
            {short_path(file): decode(text).split("\n") for file, text in texts},
            cases=len({run.case.name for run in subject.suite}),
            duplicates=duplicates(selection.cases),
        )
        try:
            faults = tuple(checker_faults(self._runner.executor, subject))
            edges = unreached_by_cases(declared, selection.cases) if declared else []
            titles = tuple(edge.title for edge in edges)
            report = replace(report, checker_faults=faults, unreached_bounds=titles)
            budget = self._until(ANALYSIS_ENDS if options.fix else 1)
            with self._inputs.guided() if options.fix else nullcontext():
                self._analysis.run(budget, options.overtime)
                self._late = max(-budget.seconds_left, 0) if options.overtime else 0
                if options.fix:
                    self._new_cases.choose(edges, options.seed, options.seconds, self._until)
            if options.fix:
                interrupts.hold()
                self._new_cases.save(project)
                left = unreached(declared, self._new_cases.texts) if declared and titles else []
                still = tuple(edge.title for edge in left if edge.title in titles)
                report = replace(report, still_unreached=still)
            interrupts.hold()
        except KeyboardInterrupt:
            report = replace(report, interrupted=True)
        return self._completed(report)

    def _until(self, share: float) -> Budget:
        ends = self._started + self._late + share * self._options.seconds
        return Budget(max(ends, time.monotonic() + _LEAST_SECONDS_A_STEP))

    def _completed(self, report: AuditReport) -> AuditReport:
        for warning in self._inputs.warnings():
            self._session.warn(warning)
        own = self._inputs.own_failure
        report = replace(
            report,
            mutants=tuple(self._result(m) for m in self._mutants.all if not m.is_broken),
            inputs=self._analysis.inputs_tried,
            own_failure=own and Counterexample(own[0].input.text, own[1].part, own[1], True),
            saved=tuple(self._new_cases.names.values()),
            saved_to=self._new_cases.saved_to,
            notes=tuple(self._notes()),
            warnings=tuple(self._session.warnings),
            seconds=time.monotonic() - self._started,
        )
        gaps = (
            *gaps_of_problem(self._selection, report.checker_faults),
            *gaps_of_search(report, self._analysis),
            *self._session.gaps,
        )
        return replace(report, gaps=allowing(gaps, self._selection.problem.allow))

    def _result(self, mutant: Mutant) -> MutantResult:
        change, is_tried = mutant.change, self._analysis.is_screened(mutant)
        result = MutantResult(
            short_path(mutant.file),
            change.line,
            change.description,
            change.kind,
            MutantStatus.UNKNOWN,
            is_tried,
        )
        if mutant.killed_by is not None:
            return replace(result, status=MutantStatus.KILLED, case=mutant.killed_by)
        if not is_tried or (kill := self._analysis.kills.get(mutant)) is None:
            return result
        given, case = kill.answer.input, self._new_cases.killer_of(mutant)
        shown = Counterexample(given.text, kill.run.part, kill.outcome, given.is_validated)
        return replace(result, status=MutantStatus.SURVIVED, case=case, counterexample=shown)

    def _notes(self) -> Iterator[str]:
        problem, name = self._selection.problem, self._subject.solution.name
        if self._new_cases.names and not (
            problem.reference or problem.objective or problem.interactor
        ):
            yield f"The answers are those of {name}, since the problem has no `reference`."
        if self._new_cases.names and self._selection.read_only_folder:
            words = ["judge", "run", *self._selection.rerun_arguments[:1], "--cases", SAVED_CASES]
            command = shell_command([*words, "-k", f"{problem.name}-*"])
            yield f"The judge writes nothing in a package. To run the new cases: {command}"
        if self._new_cases.names and not (self._analysis.survivors() or self._inputs.own_failure):
            yield "Nothing survived, but the new cases may catch other mistakes."
        if self._inputs.has_met_limit:
            yield (
                f"{name} needs over half of its time limit on some valid inputs, so those are not"
                " saved. `judge stress --slow` looks for the slowest."
            )
