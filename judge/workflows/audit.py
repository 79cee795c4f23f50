"""The steps of an audit, in order."""

from __future__ import annotations

import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from judge import interrupts
from judge.content import decode, digest_of
from judge.errors import JudgeError, Place, short_path
from judge.execution.executor import Executor
from judge.execution.runner import Runner
from judge.execution.time_limit import with_time_limit
from judge.formats.loaded import SAVED_CASES
from judge.formats.project import ProjectFiles
from judge.input_spec.generate.generator import InputGenerator
from judge.input_spec.language.description import Description
from judge.input_spec.language.edges import Edge
from judge.judging.checkers.streams import tidy_lines
from judge.judging.session import Session
from judge.model.audit import AuditReport, MutantResult, MutantStatus, Proof
from judge.model.gaps import allowing
from judge.model.problem import Case
from judge.planning.selection import Selection
from judge.reports.text import shell_command
from judge.search.audit.bounds import BoundSeeker, unreached
from judge.search.audit.doubts import gaps_of_problem, gaps_of_search
from judge.search.audit.hunt import Hunt
from judge.search.audit.mutants import Mutant, Mutants
from judge.search.audit.sources import changes_by_file
from judge.search.audit.subject import choose_subject
from judge.search.audit.variety import Variety
from judge.search.audit.weak_checker import checker_faults
from judge.workflows.audit_fix import Mending

# With `--fix`, the shares of the time after which each step ends.
_HUNT_ENDS, _COVER_ENDS, _BOUNDS_END, _VARIETY_ENDS = 0.66, 0.7, 0.8, 0.93
_LEAST_SECONDS_A_STEP = 1
_FULL_SUITE = 40  # A suite that is found weak gets more cases, up to this many in all,
_SECONDS_A_CASE = 3  # as far as there has been time to choose them well.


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
        self._mutants = mutants = Mutants(runner.executor, subject, folder)
        changes = changes_by_file(subject, mutants.texts, options.seconds)
        if mutants.main not in changes:
            cause = "it is too large to audit"
            raise JudgeError(cause, Place(mutants.main), "Name another solution with -s.")
        if not any(changes.values()):
            raise JudgeError("the judge finds nothing in it to change", Place(mutants.main))
        self._unchanged = [file for file in mutants.code_files if file not in changes]
        placed = ((file, change) for file, own in changes.items() for change in own)
        self._all = [Mutant(number, *pair) for number, pair in enumerate(placed, start=1)]
        self._hunt = Hunt(runner, subject, mutants, self._all, options.seed, options.seconds)
        self._mending = Mending(runner, selection, subject, self._hunt, mutants)

    def report(self, project: ProjectFiles) -> AuditReport:
        subject, hunt, fix = self._subject, self._hunt, self._options.fix
        report = AuditReport(
            self._selection.name,
            subject.solution.name,
            short_path(self._mutants.main),
            {
                short_path(file): decode(text).split("\n")
                for file, text in self._mutants.texts.items()
            },
            cases=len({check.case.name for check in subject.suite}),
            duplicates=_duplicates(self._selection.cases),
        )
        try:
            faults = tuple(checker_faults(self._runner.executor, subject))
            edges = self._unreached_edges(self._selection.problem.description)
            titles = tuple(edge.title for edge in edges)
            report = replace(report, checker_faults=faults, unreached_bounds=titles)
            deadline = self._after(_HUNT_ENDS if fix else 1)
            hunt.run(deadline, self._options.overtime)
            self._late = max(time.monotonic() - deadline, 0) if self._options.overtime else 0
            if fix:
                self._mend(edges)
                interrupts.hold()
                self._mending.save(project)
                report = replace(report, still_unreached=self._still_unreached(titles))
            interrupts.hold()
        except KeyboardInterrupt:
            report = replace(report, interrupted=True)
        for warning in hunt.inputs.weaknesses(hunt.pool.seen):
            self._session.warn(warning)
        own = hunt.inputs.own_failure
        report = replace(
            report,
            mutants=tuple(self._result(one) for one in self._all if not one.is_broken),
            inputs=hunt.pool.seen,
            own_failure=own and Proof(own[0].text, own[1].part, own[1], is_vouched=True),
            saved=tuple(self._mending.names.values()),
            saved_to=self._mending.saved_to,
            notes=tuple(self._notes()),
            warnings=tuple(self._session.warnings),
            seconds=time.monotonic() - self._started,
        )
        gaps = (
            *gaps_of_problem(self._selection, report.checker_faults),
            *gaps_of_search(report, hunt, self._unchanged),
            *self._session.gaps,
        )
        return replace(report, gaps=allowing(gaps, self._selection.problem.allow))

    def _after(self, share: float) -> float:
        ends = self._started + self._late + share * self._options.seconds
        return max(ends, time.monotonic() + _LEAST_SECONDS_A_STEP)

    def _unreached_edges(self, description: Description | None) -> list[Edge]:
        cases = self._selection.cases
        texts = (case.input.read() for case in cases if case.has_input and not case.obstacle)
        return unreached(description, texts) if description else []

    def _mend(self, edges: list[Edge]) -> None:
        """Choose the new cases. `edges` are the declared bounds that no case reaches."""
        mending, hunt, seed = self._mending, self._hunt, self._options.seed
        mending.cover_survivors(self._after(_COVER_ENDS))
        declared = self._selection.problem.description
        described = InputGenerator(declared) if declared else hunt.inputs.described
        seeker = None
        if described and self._selection.problem.is_validated:
            seeker = BoundSeeker(hunt.inputs, described, seed)
            # What was learned from a validator is not reported, but its bounds are worth reaching.
            edges = edges if declared else self._unreached_edges(described.description)
            left = {edge.title for edge in unreached(described.description, mending.chosen)}
            edges = [edge for edge in edges if edge.title in left]
            for probe in seeker.inputs_at(edges, self._after(_BOUNDS_END), bool(declared)):
                mending.add(probe)
        most = min(
            _FULL_SUITE - len(self._selection.cases), int(self._options.seconds / _SECONDS_A_CASE)
        )
        if 0 < len(mending.chosen) < most:
            mending.fill(seeker.corners(self._after(_BOUNDS_END)) if seeker else (), most)
            variety = Variety(self._session, hunt, self._all, seed)
            variety.explore(self._after(_VARIETY_ENDS))
            chosen = [*mending.chosen.values()]
            mending.fill(variety.choices(chosen, most - len(chosen)), most)
        mending.ask_other_solutions(self._after(1))
        if own := hunt.inputs.own_failure:
            mending.chosen[own[0].text] = own[0]

    def _still_unreached(self, titles: Sequence[str]) -> tuple[str, ...]:
        description = self._selection.problem.description
        edges = unreached(description, self._mending.chosen) if description and titles else []
        return tuple(edge.title for edge in edges if edge.title in titles)

    def _result(self, mutant: Mutant) -> MutantResult:
        change, is_done = mutant.change, self._hunt.screening.is_done(mutant)
        result = MutantResult(
            short_path(mutant.file),
            change.line,
            change.description,
            change.kind,
            MutantStatus.UNKNOWN,
            is_done,
        )
        if mutant.killed_by is not None:
            return replace(result, status=MutantStatus.KILLED, case=mutant.killed_by)
        if not is_done or (witness := self._hunt.witnesses.get(mutant)) is None:
            return result
        probe, catcher = witness.probe, self._mending.catchers.get(mutant)
        proof = Proof(probe.text, witness.check.part, witness.outcome, probe.is_vouched)
        case = self._mending.names.get(catcher.text) if catcher else None
        return replace(result, status=MutantStatus.SURVIVED, case=case, proof=proof)

    def _notes(self) -> Iterator[str]:
        problem, name = self._selection.problem, self._subject.solution.name
        if self._mending.names and not (
            problem.reference or problem.objective or problem.interactor
        ):
            yield f"The answers are those of {name}, since the problem has no `reference`."
        if self._mending.names and self._selection.read_only_folder:
            words = ["judge", "run", *self._selection.rerun_arguments[:1], "--cases", SAVED_CASES]
            command = shell_command([*words, "-k", f"{problem.name}-*"])
            yield f"The judge writes nothing in a package. To run the new cases: {command}"
        if self._mending.names and not (
            problem.description or self._hunt.survivors() or self._hunt.inputs.own_failure
        ):
            yield "Nothing survived, but no case reached some bounds that the validator allows."


def _duplicates(cases: Sequence[Case]) -> tuple[tuple[str, ...], ...]:
    """Group the cases that give a solution the same input, and ask for the same parts."""
    alike: dict[object, list[str]] = {}
    for case in (one for one in cases if one.has_input and not one.obstacle):
        files = sorted((name, text.digest()) for name, text in case.files.items())
        given = case.arguments, case.environment, case.interactor_arguments, repr(files)
        key = digest_of(tidy_lines(case.input)), given, frozenset(case.expected)
        alike.setdefault(key, []).append(case.name)
    return tuple(tuple(names) for names in alike.values() if len(names) > 1)
