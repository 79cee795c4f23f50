"""`judge run`: plan, execute, store and assess."""

from __future__ import annotations

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from judge import interrupts
from judge.assessment.assess import assess
from judge.assessment.best_scores import BestScores
from judge.assessment.collector import ResultCollector, summarise
from judge.assessment.report import Report
from judge.data_class import DataClass
from judge.errors import JudgeError
from judge.execution.executor import Executor, executor_for
from judge.execution.last_failures import LastFailures
from judge.execution.prebuild import build_all
from judge.execution.reuse import ResultCache, snapshot
from judge.execution.runner import Runner
from judge.execution.time_limit import settle_time_limit
from judge.execution.validator_tests import validator_faults
from judge.judging.session import Session
from judge.model.gaps import Gap, GapKind, allowing
from judge.model.result import Result
from judge.model.summary import NotRun, RunSummary, Shard, Stop, TimeLimitSummary
from judge.planning.plan import JudgedRow, Plan, Row
from judge.planning.selection import Selection

_UNTRACED = "it may compute the path of a file, and its runs cannot be traced here"
_CONVERTED = "Converted to UTF-8 from a guessed encoding, which may change letters outside ASCII"


class RunOptions(DataClass, frozen=True):
    fail_fast: bool = False
    exhaustive: bool = False
    strict: bool = False
    shard: Shard | None = None
    cluster: str | None = None  # A Dask scheduler's address.
    baseline: tuple[str, Report] | None = None  # With its name.
    failures_first: bool = False  # What failed last time runs first.
    only_failures: bool = False  # Only what failed last time runs.
    on_old_failure: Callable[[Result], None] | None = None  # Gets each old failure's new result.
    chosen: Sequence[Selection] = ()  # All that the user chose, if only some of it is to run now.
    on_row: Callable[[JudgedRow], None] | None = None  # Gets each row, with its texts.


def run(
    session: Session, cache: ResultCache, selections: Sequence[Selection], options: RunOptions
) -> Report:
    with executor_for(options.cluster, session, cache) as executor:
        return _Run(executor, cache, options).report_on(selections)


class _Run:
    def __init__(self, executor: Executor, cache: ResultCache, options: RunOptions) -> None:
        self._session = session = executor.session
        self._cache = cache
        self._options = options
        self._failures = LastFailures(cache.store, session.root)
        self._failures.on_rerun = options.on_old_failure
        self._runner = Runner(executor)
        self._recorder = ResultCollector()
        self._time_limits: dict[str, TimeLimitSummary | None] = {}
        self._bests: dict[str, BestScores] = {}
        self._errors: list[str] = []
        self._plans: list[Plan] = []
        self._rows: list[Row] = []
        self._rows_elsewhere: list[Row] = []  # Other shards run these.
        self._shard = options.shard
        self._is_narrowed = False  # To what failed last time.
        self._stale: Counter[tuple[str, str]] = Counter()

    def report_on(self, selections: Sequence[Selection]) -> Report:
        started = time.monotonic()
        try:
            if self._options.failures_first or self._options.only_failures:
                self._failures.load(self._options.chosen or selections)
            self._plan(selections)
            self._execute()
            interrupts.hold()
        except KeyboardInterrupt:
            self._runner.stopped = Stop.INTERRUPTED
        summary = self._summary(selections, round(time.monotonic() - started, 3))
        report = assess(summary, self._recorder.results(self._rows))
        for warning in report.warnings:
            self._session.warn(warning)
        if self._options.baseline is None:
            return report
        from judge.assessment.baseline import with_baseline

        name, baseline = self._options.baseline
        elsewhere = {key for row in self._rows_elsewhere for key in row.result_keys()}
        return with_baseline(report, baseline, name, elsewhere)

    def _plan(self, selections: Sequence[Selection]) -> None:
        runnable = list(filter(self._can_run, selections))
        for selection in map(self._with_exhaustive_solutions, runnable):
            if (objective := selection.problem.objective) and (path := selection.best_scores):
                self._bests[selection.name] = BestScores(
                    self._session, selection.problem, objective, path
                )
            if not self._runner.stopped:
                selection, limit = settle_time_limit(self._runner, selection)
                self._time_limits[selection.name] = limit
                self._plans.append(Plan(selection, self._session.state))
                if not self._shard or self._shard.index == 1:
                    self._errors += validator_faults(self._session, selection)
        self._rows = [row for plan in self._plans for row in plan.rows()]
        if shard := self._shard:
            from judge.execution import shards

            self._rows, self._rows_elsewhere = shards.split(self._rows, shard)
            if not self._runner.stopped:
                build_all(self._session, self._rows + self._rows_elsewhere)
                digest = shards.plan_digest(self._plans, self._cache.fingerprints)
                self._shard = Shard(shard.index, shard.total, digest)

    def _execute(self) -> None:
        options, all_rows = self._options, self._rows
        if options.only_failures and (failed := self._failures.failed_only(all_rows)):
            self._rows, self._is_narrowed = failed, True
        elif options.only_failures:
            self._session.observer.note("Nothing failed last time, so everything runs.")
        stops_at = self._stops_at if options.fail_fast else None
        rows = self._failures.failed_first(self._rows)
        self._runner.judge_all(rows, self._record, stops_at, failures=self._failures)
        if self._is_narrowed and not self._runner.stopped:
            self._count_stale(all_rows)

    def _record(self, judged: JudgedRow) -> None:
        self._recorder.add(judged)
        if bests := self._bests.get(judged.row.plan.problem.name):
            bests.add(judged)
        if self._options.on_row:
            self._options.on_row(judged)

    def _count_stale(self, all_rows: Sequence[Row]) -> None:
        """Count the runs that were left out, and whose stored result no longer holds."""
        made = {key for row in self._rows for key in row.result_keys()}
        for row in all_rows:
            case = snapshot(row.case)
            for solution in row.solutions:
                if row.key(solution) not in made and not solution.reason_to_skip(case, row.part):
                    is_stored = self._runner.executor.is_stored(
                        row.plan.job(solution, case, row.part)
                    )
                    self._stale[row.key(solution)[:2]] += not is_stored

    def _can_run(self, selection: Selection) -> bool:
        for warning in selection.warnings:
            self._session.warn(warning)
        if not selection.solutions and GapKind.MISSING_SOLUTION not in selection.problem.allow:
            self._session.warn(f"{selection.name} has no solutions")
        elif selection.solutions and not selection.cases:
            self._errors.append(selection.no_cases_message)
        return bool(selection.solutions and selection.cases)

    def _with_exhaustive_solutions(self, selection: Selection) -> Selection:
        """Mark the solutions that must run every case. Those that did in the baseline still do."""
        problems = self._options.baseline[1].run.problems if self._options.baseline else ()
        before = (
            own
            for problem in problems
            if problem.name == selection.name
            for own in problem.solutions
        )
        names = {solution.name for solution in before if solution.exhaustive}
        solutions = (
            replace(solution, exhaustive=True)
            if self._options.exhaustive or solution.name in names
            else solution
            for solution in selection.solutions
        )
        return replace(selection, solutions=tuple(solutions))

    def _stops_at(self, row: Row, result: Result) -> bool:
        """Whether `--fail-fast` stops here. It goes past a failure that the baseline has too."""
        baseline = self._options.baseline
        if result.verdict.passed or (baseline and result.key in baseline[1].failed_runs):
            return False
        solution = next(solution for solution in row.solutions if solution.name == result.solution)
        return result.is_unexpected(solution.expectations)

    def _summary(self, selections: Sequence[Selection], seconds: float) -> RunSummary:
        session, problems = self._session, []
        for plan in self._plans:
            selection = plan.selection
            if self._is_narrowed:
                selection = self._narrowed(selection)
            if selection.solutions:
                notes = [*selection.notes]
                notes += [] if self._options.cluster else _python_notes(session, selection)
                notes += _build_notes(session, selection)
                notes += _reuse_notes(self._cache, selection)
                cases = self._recorder.cases(selection.name)
                if bests := self._bests.get(selection.name):
                    cases = bests.with_earlier_bests(cases)
                    notes += bests.save(cases)
                limit = self._time_limits[selection.name]
                problems.append(summarise(selection, cases, limit, notes))
        not_run = tuple(self._not_run(self._options.chosen or selections))
        still_failing = {key[:2] for key in self._failures.awaited}
        for skipped in not_run:
            if (skipped.problem, skipped.solution) in still_failing:
                session.warn(
                    f"{skipped.problem}: {skipped.solution} failed last time, and was not run again"
                )
        return RunSummary(
            problems=tuple(problems),
            warnings=tuple(session.warnings),
            errors=tuple(self._errors),
            stopped=self._runner.stopped,
            seconds=seconds,
            shard=self._shard,
            not_run=not_run,
            gaps=_gaps(session, self._options.chosen or selections),
            strict=self._options.strict,
            reuse=self._cache.reuses,
        )

    def _narrowed(self, selection: Selection) -> Selection:
        """Leave out the solutions that `--failed` did not run."""
        kept = (
            solution
            for solution in selection.solutions
            if self._recorder.counts[selection.name, solution.name]
        )
        return replace(selection, solutions=tuple(kept), complete=False)

    def _not_run(self, chosen: Sequence[Selection]) -> Iterator[NotRun]:
        """Count from what was chosen, so that no way of stopping or narrowing can hide a run."""
        elsewhere = Counter(key[:2] for row in self._rows_elsewhere for key in row.result_keys())
        for selection in chosen:
            rows = Counter(p for case in selection.cases for p in case.parts_among(selection.parts))
            for solution in selection.solutions:
                names = selection.name, solution.name
                runs = sum(times for part, times in rows.items() if solution.has_result_for(part))
                if missing := runs - elsewhere[names] - self._recorder.counts[names]:
                    yield NotRun(*names, missing, self._stale[names])


def _gaps(session: Session, selections: Sequence[Selection]) -> tuple[Gap, ...]:
    planned = (gap for selection in selections for gap in selection.gaps)
    allowed = [
        kind for kind in GapKind if all(kind in selection.problem.allow for selection in selections)
    ]
    return allowing((*planned, *session.gaps), allowed)


def _python_notes(session: Session, selection: Selection) -> list[str]:
    """Say which Python a package's submissions get, since contests differ in that."""
    sources = (solution.source for solution in selection.solutions if selection.read_only_folder)
    source = next((source for source in sources if source.language == "python"), None)
    if source is None:
        return []
    try:
        toolchain = session.builder.toolchain_of(source)
        version, tool = toolchain.version, toolchain.tools.get("interpreter", "")
    except JudgeError:  # The submissions are skipped, which says why.
        return []
    note = f"Python submissions run on {' '.join(version.split()[:2])} ({tool})."
    if "pypy" in tool:
        return [note]
    return [
        f"{note} Only those with pypy in their #! line get PyPy; languages.yaml can change that."
    ]


def _build_notes(session: Session, selection: Selection) -> list[str]:
    """Say which solutions were built in another way than their language usually is."""
    builder, names = session.builder, defaultdict(list)
    for solution in selection.solutions:
        if standard := builder.older_standards.get(solution.source.path):
            names[f"Built with {standard}, because newer standards refuse it"].append(solution.name)
        if solution.source.path in builder.converted:
            names[_CONVERTED].append(solution.name)
    return [f"{note}: {', '.join(alike)}." for note, alike in names.items()]


def _reuse_notes(cache: ResultCache, selection: Selection) -> list[str]:
    """Say which programs `--reuse` can never skip, and why."""
    names = {tool: tool.path.name for tool in selection.problem.tools()} if cache.reuses else {}
    names |= {solution.source: solution.name for solution in selection.solutions if cache.reuses}
    known = cache.fingerprints.by_source
    reasons = {
        name: found.manifest.why_unreliable or (_UNTRACED if found.digest in cache.untraced else "")
        for source, name in names.items()
        if (found := known.get(source))
    }
    return [f"{name} is always run again, because {why}." for name, why in reasons.items() if why]
