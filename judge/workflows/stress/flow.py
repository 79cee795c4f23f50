"""The steps of a stress test, in order."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from judge import interrupts
from judge.errors import JudgeError, Place, short_path
from judge.execution.building import prepare
from judge.execution.executor import Executor
from judge.execution.runner import Runner
from judge.execution.threads import in_parallel
from judge.execution.time_limit import with_time_limit
from judge.formats.project import ProjectFiles
from judge.judging.generator import Generator
from judge.judging.outputs import clip
from judge.judging.session import Session
from judge.model.finding import Finding, StressReport
from judge.model.gaps import Gap
from judge.model.report import Report
from judge.model.summary import RunSummary
from judge.model.verdict import ALL_ACCEPTED, Verdict
from judge.planning.plan import Plan
from judge.planning.selection import Selection
from judge.reports.assess import assess, in_order
from judge.reports.recorder import summarise, summarise_case
from judge.units import count
from judge.workflows.saving import save_case
from judge.workflows.stress.reduction import Reduction
from judge.workflows.stress.search import FailedRound, Search
from judge.workflows.trial import Trial, try_input

_REPEATS = 2
_FEW_ROUNDS = 20


@dataclass(frozen=True)
class StressOptions:
    seed: int
    rounds: int | None
    seconds: float | None
    shrink_seconds: float
    size: int | None = None
    save: bool = True
    named: frozenset[str] = frozenset()  # Solutions that take part even if declared wrong.


def stress(
    session: Session, project: ProjectFiles, selection: Selection, options: StressOptions
) -> StressReport:
    started = time.monotonic()
    for warning in selection.warnings:
        session.warn(warning)
    session.expect_many_runs()
    generator = Generator(session, selection.problem)
    runner = Runner(Executor(session))
    selection = with_time_limit(runner, selection)
    plan = _prepared_plan(session, selection, options.named)
    search = Search(runner, plan, generator, options.seed, options.size)
    finding, interrupted = None, False
    try:
        search.run(options.rounds, options.seconds)
    except KeyboardInterrupt:
        interrupted = True
    failed_round = search.failed_round
    if failed_round and failed_round.generated and failed_round.trial and not failed_round.fault:
        investigation = _Investigation(
            runner,
            plan,
            Reduction(runner, plan, generator, failed_round.generated, failed_round.trial),
        )
        try:
            if not interrupted:
                investigation.run(options.shrink_seconds)
        except KeyboardInterrupt:
            interrupted = True
        interrupts.hold()
        trial = investigation.trial
        text = trial.case.input.read()
        report = _report(plan.selection, trial)
        remark = "It was interrupted while shrinking." if interrupted else investigation.remark
        size = len(failed_round.generated.text)
        finding = Finding(
            text, failed_round.generated.seed, report, size, investigation.flaky, remark
        )
        if options.save and not finding.flaky:
            finding = _saved(finding, project, selection, trial)
    rounds, distinct = search.tally()
    for warning in search.coverage.doubts(plan.selection):
        session.warn(warning)
    gaps: list[Gap] = []
    if not failed_round and not interrupted:
        gaps = search.coverage.gaps(selection)
        interrupts.hold()
        for warning in _weaknesses(search, options):
            session.warn(warning)
    names = tuple(solution.name for solution in plan.selection.solutions)
    seconds, error = time.monotonic() - started, _error(failed_round)
    return StressReport(
        selection.name,
        names,
        options.seed,
        rounds,
        distinct,
        seconds,
        finding,
        error,
        interrupted,
        tuple(gaps),
        tuple(session.warnings),
    )


def _weaknesses(search: Search, options: StressOptions) -> Iterator[str]:
    """Why a search that found nothing proves less than it seems to."""
    rounds, distinct = search.tally()
    if rounds < _FEW_ROUNDS and rounds != options.rounds:
        yield (
            f"there was time for only {count(rounds, 'round')}, which proves little."
            " Give a longer --time, or make the inputs smaller"
        )
    hint = "Seed it with its first argument, as in srand(atoi(argv[1]))"
    if rounds > 1 and distinct == 1:
        yield f"the generator ignores its seed: it prints the same input for every seed. {hint}"
    elif not search.repeats_first_input():
        yield (
            "the generator ignores its seed: one seed gave two different inputs."
            f" {count(rounds, 'round')} had {count(distinct, 'distinct input')}. {hint}"
        )
    elif distinct >= _FEW_ROUNDS and search.coverage.has_one_answer:
        yield "every input had the same answer, so the generator may miss what matters"


class _Investigation:
    """Confirm a failure, shrink it, and confirm the result with every solution."""

    def __init__(self, runner: Runner, plan: Plan, reduction: Reduction) -> None:
        self.flaky = False
        self._runner = runner
        self._plan = plan
        self._reduction = reduction
        self._confirmed: Trial | None = None

    @property
    def trial(self) -> Trial:
        return self._confirmed or self._reduction.best

    @property
    def remark(self) -> str:
        return self._reduction.remark

    def run(self, seconds: float) -> None:
        self._runner.session.observer.progress("confirming; rounds:", _REPEATS, None)
        if self._repeated(self._reduction.best):
            self._reduction.run(seconds)
            self._confirmed = self._repeated(self._reduction.best)

    def _repeated(self, trial: Trial) -> Trial | None:
        symptoms, again = set(trial.symptoms), trial
        # A timeout is slow to repeat, and has been tried again already if it was borderline.
        for _ in range(1 if trial.symptoms[0].verdict is Verdict.TLE else _REPEATS):
            again = try_input(self._runner, self._plan, trial.case.input.read())
            if not symptoms.intersection(again.symptoms):
                self.flaky = True
                return None
        return again


def _prepared_plan(session: Session, selection: Selection, named: frozenset[str]) -> Plan:
    """Plan for the solutions that take part. All is built now, outside the search's time."""
    problem = selection.problem
    taking_part = {
        s.name: s for s in selection.solutions if not s.declared_wrong or s.name in named
    }
    if problem.reference:
        taking_part[problem.reference.name] = problem.reference
    plan = Plan(replace(selection, solutions=tuple(taking_part.values())), session.state)
    builds: list[Callable[[], object]] = [partial(session.prebuild, one) for one in problem.tools()]
    builds += [partial(prepare, session, plan, one) for one in taking_part.values()]
    in_parallel(session, lambda build: build(), builds)
    for solution in list(taking_part.values()):
        if outcome := prepare(session, plan, solution):
            if outcome.verdict is not Verdict.SKIP or solution == problem.reference:
                fault = "does not compile" if outcome.verdict is Verdict.CE else "cannot run"
                place = Place(solution.source.path)
                raise JudgeError(f"{solution.name} {fault}", place, outcome.message)
            del taking_part[solution.name]
    if not taking_part:
        raise JudgeError(f"{problem.name} has no solutions to test", hint="Name one with -s.")
    if len(taking_part) == 1 and not problem.checker.sources and not problem.interactor:
        session.warn("with one solution, only crashes and exceeded limits can be found")
    return Plan(replace(selection, solutions=tuple(taking_part.values())), session.state)


def _report(selection: Selection, trial: Trial) -> Report:
    """Report on the failing input. Here a declared failure is a finding like any other."""
    solutions = tuple(replace(one, expectations=ALL_ACCEPTED) for one in selection.solutions)
    shown = replace(
        selection, solutions=solutions, complete=False, rerun_arguments=(), outside_paths={}
    )
    summary = summarise(shown, [summarise_case(trial.case, 0, failed=True)])
    return assess(RunSummary((summary,)), in_order([summary], trial.results))


def _saved(finding: Finding, project: ProjectFiles, selection: Selection, trial: Trial) -> Finding:
    # A case that gives some parts' answers runs only those, so the failing part must be one.
    expected = trial.trusted if trial.symptoms[0].part in trial.trusted else {}
    name = f"stress-{trial.case.input.digest()[:8]}"
    case = replace(selection.problem.new_case(name, trial.case.input), expected=expected)
    try:
        saved = save_case(project, selection, case)
    except JudgeError as error:
        return replace(finding, saving_remark=f"It could not be saved: {error}")
    where = short_path(saved.path)
    remark = (
        f"Saved as {saved.name} in {where}" if saved.new else f"Already {saved.name} in {where}"
    )
    remark += "." if expected else ", without an expected output: no answer was trusted."
    return replace(finding, saved_to=where, saving_remark=remark)


def _error(failed_round: FailedRound | None) -> str | None:
    if failed_round is None or failed_round.fault is None:
        return None
    if failed_round.generated is None or failed_round.trial is None:
        return failed_round.fault
    shown = clip(failed_round.trial.case.input, 600).rstrip("\n")
    return f"{failed_round.fault}\nThe input, from seed {failed_round.generated.seed}:\n{shown}"
