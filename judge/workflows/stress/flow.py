"""The steps of a stress test, in order."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from judge.errors import JudgeError, Place, short_path
from judge.formats.project import ProjectFiles
from judge.judging.examiner import Examiner
from judge.judging.generator import Generator
from judge.judging.outputs import clip
from judge.judging.session import Session
from judge.model.finding import Finding, StressReport
from judge.model.gaps import Gap
from judge.model.problem import Problem
from judge.model.report import Report
from judge.model.verdict import ALL_ACCEPTED, Verdict
from judge.units import count
from judge.workflows.saving import save_case
from judge.workflows.stress.reduction import Reduction
from judge.workflows.stress.search import FailedRound, Search
from judge.workflows.summaries import summarise
from judge.workflows.time_limit import with_time_limit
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
    session: Session, project: ProjectFiles, problem: Problem, options: StressOptions
) -> StressReport:
    started = time.monotonic()
    for warning in problem.warnings:
        session.warn(warning)
    generator = Generator(session, problem)
    problem = with_time_limit(session, problem)
    examiner = _examiner(session, problem, options.named)
    search = Search(examiner, generator, options.seed, options.size)
    finding, interrupted = None, False
    try:
        search.run(options.rounds, options.seconds)
    except KeyboardInterrupt:
        interrupted = True
    failed_round = search.failed_round
    if failed_round and failed_round.generated and failed_round.trial and not failed_round.fault:
        investigation = _Investigation(
            examiner, Reduction(examiner, generator, failed_round.generated, failed_round.trial)
        )
        try:
            if not interrupted:
                investigation.run(options.shrink_seconds)
        except KeyboardInterrupt:
            interrupted = True
        trial = investigation.trial
        text = trial.case.input.read()
        report = _report(examiner.problem, trial)
        remark = "It was interrupted while shrinking." if interrupted else investigation.remark
        size = len(failed_round.generated.text)
        finding = Finding(
            text, failed_round.generated.seed, report, size, investigation.flaky, remark
        )
        if options.save and not finding.flaky:
            finding = _saved(finding, project, problem, trial)
    rounds, distinct = search.tally()
    for warning in search.coverage.doubts(examiner.problem):
        session.warn(warning)
    gaps: list[Gap] = []
    if not failed_round and not interrupted:
        gaps = search.coverage.gaps(problem)
        for warning in _weaknesses(search, options):
            session.warn(warning)
    names = tuple(solution.name for solution in examiner.problem.solutions)
    seconds, error = time.monotonic() - started, _error(failed_round)
    return StressReport(
        problem.name,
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

    def __init__(self, examiner: Examiner, reduction: Reduction) -> None:
        self.flaky = False
        self._examiner = examiner
        self._reduction = reduction
        self._confirmed: Trial | None = None

    @property
    def trial(self) -> Trial:
        return self._confirmed or self._reduction.best

    @property
    def remark(self) -> str:
        return self._reduction.remark

    def run(self, seconds: float) -> None:
        self._examiner.session.observer.progress("confirming; rounds:", _REPEATS, None)
        if self._repeated(self._reduction.best):
            self._reduction.run(seconds)
            self._confirmed = self._repeated(self._reduction.best)

    def _repeated(self, trial: Trial) -> Trial | None:
        symptoms, again = set(trial.symptoms), trial
        # A timeout is slow to repeat, and has been tried again already if it was borderline.
        for _ in range(1 if trial.symptoms[0].verdict is Verdict.TLE else _REPEATS):
            again = try_input(self._examiner, trial.case.input.read())
            if not symptoms.intersection(again.symptoms):
                self.flaky = True
                return None
        return again


def _examiner(session: Session, problem: Problem, named: frozenset[str]) -> Examiner:
    """With the solutions that take part. All is built now, outside the search's time."""
    taking_part = {s.name: s for s in problem.solutions if not s.declared_wrong or s.name in named}
    if problem.reference:
        taking_part[problem.reference.name] = problem.reference
    examiner = Examiner(session, replace(problem, solutions=tuple(taking_part.values())))
    builds: list[Callable[[], object]] = [
        partial(examiner.prepare, s) for s in taking_part.values()
    ]
    builds += [partial(session.prebuild, tool) for tool in problem.tools()]
    session.each(lambda build: build(), builds)
    for solution in list(taking_part.values()):
        if obstacle := examiner.prepare(solution):
            if obstacle.verdict is not Verdict.SKIP or solution == problem.reference:
                fault = "does not compile" if obstacle.verdict is Verdict.CE else "cannot run"
                place = Place(solution.source.path)
                raise JudgeError(f"{solution.name} {fault}", place, obstacle.message)
            del taking_part[solution.name]
    if not taking_part:
        raise JudgeError(f"{problem.name} has no solutions to test", hint="Name one with -s.")
    if len(taking_part) == 1 and not problem.checker.sources and not problem.interactor:
        session.warn("with one solution, only crashes and broken limits can be found")
    examiner.problem = replace(problem, solutions=tuple(taking_part.values()))
    return examiner


def _report(problem: Problem, trial: Trial) -> Report:
    """Here a declared failure is a finding like any other."""
    solutions = tuple(replace(one, expectations=ALL_ACCEPTED) for one in problem.solutions)
    shown = replace(problem, cases=(trial.case,), solutions=solutions, complete=False, address=())
    return Report((summarise(shown, trial.results),), tuple(trial.results))


def _saved(finding: Finding, project: ProjectFiles, problem: Problem, trial: Trial) -> Finding:
    # A case that gives some parts' answers runs only those, so the failing part must be one.
    expected = trial.trusted if trial.symptoms[0].part in trial.trusted else {}
    name = f"stress-{trial.case.input.digest()[:8]}"
    case = replace(problem.new_case(name, trial.case.input), expected=expected)
    try:
        saved = save_case(project, problem, case)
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
