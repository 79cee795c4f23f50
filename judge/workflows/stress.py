"""The steps of a stress test, in order."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from judge import interrupts
from judge.assessment.account import SHORTFALLS
from judge.assessment.finding import StressReport
from judge.content import Bytes
from judge.deadlines import OutOfTime, stopping_when
from judge.errors import JudgeError, Place
from judge.execution.executor import Executor
from judge.execution.known_cases import UnreliableReference
from judge.execution.prebuild import prepare
from judge.execution.runner import Runner
from judge.execution.threads import in_parallel
from judge.execution.time_limit import with_time_limit
from judge.formats.loaded import Home
from judge.formats.project import ProjectFiles
from judge.judging.generator import Generator
from judge.judging.outputs import clip
from judge.judging.session import Session
from judge.model.gaps import Gap, GapKind, allowing, counted_gap
from judge.model.result import Reason
from judge.model.verdict import Verdict
from judge.planning.plan import Plan
from judge.planning.selection import Selection
from judge.search.attacks.inputs import TimedAttacks
from judge.search.budget import Budget, finishes
from judge.search.corpus import Corpus
from judge.search.describing import Describer, check_cases
from judge.search.engine import Search, Sources
from judge.search.guidance.sources import guided
from judge.search.input_sources import GeneratorInputs
from judge.search.inputs import Answer, Invalid, TooSlow
from judge.search.mix import Mix, MixOptions
from judge.search.oracle import Oracle
from judge.search.slow.hunt import FullHunt, Hunt
from judge.search.stress.gaps import Comparisons, gaps_of, timing_gaps_of
from judge.search.stress.investigation import Investigation
from judge.search.stress.suspects import Suspects

_ONLY_FOR_CASES = (GapKind.MISSING_INPUT, GapKind.MISSING_ANSWER, GapKind.UNUSED_RECORD)
_LONGER_TIME = "Give a longer --time."
_SHARE_OF_A_RUN = 0.5  # For the last steps. The rest is for stopping them, saving and reporting.


@dataclass(frozen=True)
class StressOptions:
    seed: int
    rounds: int | None
    seconds: float | None
    shrink_seconds: float
    size: int | None = None
    save: bool | None = None  # None saves a finding that is surely valid.
    named: frozenset[str] = frozenset()  # Solutions that take part even if declared wrong.
    refused: frozenset[bytes] = frozenset()  # Inputs that the user has called invalid.
    is_for_timing: bool = False  # All of the time goes to the search for a slow input.


def stress(
    session: Session, project: ProjectFiles, selection: Selection, options: StressOptions
) -> StressReport:
    started = time.monotonic()
    for warning in selection.warnings:
        session.warn(warning)
    session.expect_many_runs()
    program = selection.problem.generator
    generator = Generator(session, program) if program else None
    runner = Runner(Executor(session))
    selection = with_time_limit(runner, selection)
    if options.is_for_timing:
        selection = _without_reference(selection, options.named)
    plan, left_out = _prepared_plan(session, selection, options.named)
    if not generator:
        check_cases(session, selection.problem)
    names = tuple(solution.name for solution in plan.selection.solutions)
    report = StressReport(selection.name, names, options.seed)
    try:
        for part in plan.selection.parts:
            runner.known_cases.require(plan, part)
        budget = _budget(options, plan.problem.limits.time)
        oracle = Oracle(runner, plan, compares=not options.is_for_timing)
        search, suspects, hunt = _search(oracle, generator, options, budget)
        home = partial(selection.home_for_saving, project)
        report = _searched(report, search, suspects, hunt, home, options, budget)
    except UnreliableReference as refusal:
        report = replace(report, error=str(refusal))
    except OutOfTime:
        text = "time was up before the judge had made an input"
        report = replace(report, gaps=(Gap(GapKind.WEAK_SEARCH, text, _LONGER_TIME),))
    interrupts.hold()
    gaps: tuple[Gap, ...] = ()
    if report.finding:
        gaps = allowing(report.finding.doubts, plan.problem.allow)
    elif not report.error:
        planned = (gap for gap in selection.gaps if gap.kind not in _ONLY_FOR_CASES)
        gaps = allowing((*planned, *left_out, *session.gaps, *report.gaps), plan.problem.allow)
    seconds = time.monotonic() - started
    return replace(report, seconds=seconds, gaps=gaps, warnings=tuple(session.warnings))


def _budget(options: StressOptions, time_limit: float) -> Budget:
    """All steps together may pass the two times by less than the limit of one run."""
    budget = Budget.of(options.seconds, options.rounds)
    budget.final = budget.deadline + options.shrink_seconds + _SHARE_OF_A_RUN * time_limit
    return budget


def _without_reference(selection: Selection, named: frozenset[str]) -> Selection:
    """Leave out the reference, which is often slow on purpose, unless it is named or alone."""
    reference = selection.problem.reference
    others = tuple(own for own in selection.solutions if own != reference or own.name in named)
    return replace(selection, solutions=others or selection.solutions).with_reference(None)


def _search(
    oracle: Oracle, generator: Generator | None, options: StressOptions, budget: Budget
) -> tuple[Search, Suspects | None, Hunt]:
    seed, seconds, is_for_timing = options.seed, options.seconds or math.inf, options.is_for_timing
    if generator and not is_for_timing:
        sources = Sources(Corpus(), GeneratorInputs(generator, seed, options.size), is_strict=True)
        return Search(oracle, sources, seed), None, Hunt(oracle, None, seed)
    if generator and not _has_bounds(oracle):
        alone = FullHunt(oracle, None, seed, generator, options.size, seconds)
        return Search(oracle, Sources(Corpus(), alone.climb), seed), None, alone
    with stopping_when(budget.is_overdue):
        mix = Mix(oracle, MixOptions(seconds, is_for_timing=is_for_timing))
    suspects = Suspects(oracle, mix, options.refused)
    hunt = Hunt(oracle, mix, seed)
    hunt = FullHunt(oracle, mix, seed, generator, options.size, seconds) if is_for_timing else hunt
    hunt.join()
    mix.add(TimedAttacks(oracle, mix))
    sources = Sources(
        mix.corpus, mix=mix, is_wanted=suspects.is_worth_running, may_be_slow=suspects.may_be_slow
    )
    # Learning the format takes its time from shrinking, if that has enough.
    learning_seconds = options.seconds - budget.seconds_left if options.seconds else 0
    budget.deadline += min(learning_seconds, options.shrink_seconds)
    with budget.paused():  # It builds, and times the reference on the samples.
        return Search(oracle, sources, seed), suspects, hunt


def _has_bounds(oracle: Oracle) -> bool:
    """Whether large valid inputs can be made without the generator, which often makes none."""
    if oracle.problem.description:
        return True
    describer = Describer(oracle)
    return bool((oracle.validators and describer.samples) or describer.from_statement())


def _searched(
    report: StressReport,
    search: Search,
    suspects: Suspects | None,
    hunt: Hunt,
    home: Callable[[], Home],
    options: StressOptions,
    budget: Budget,
) -> StressReport:
    """Search, and fill in the report with what came of that."""
    oracle, mix, comparisons = search.oracle, search.sources.mix, Comparisons()
    finding, interrupted, gaps = None, False, []
    fails = partial(suspects.ends_search, budget=budget) if suspects else _fails
    try:
        with guided(oracle, mix, comparisons.note) as on_answer:
            search.run(hunt.watching(fails, budget), budget, on_answer)
        search.settle_for(None if search.found else hunt.last_resort(fails))
        if not search.found and not (suspects and suspects.likeliest()):
            gaps = _gaps(search, comparisons, budget, options.is_for_timing)
            gaps += suspects.gaps() if suspects else ()
            gaps += hunt.gaps(search.is_cut_short)
        finishes(oracle.session, hunt.slowest.time_ordinary_build, budget.for_step(1).is_spent)
    except KeyboardInterrupt:
        interrupted = True
        search.settle_for(hunt.last_resort(lambda answer: answer.input.is_validated))
    failures = [found] if isinstance(found := search.found, Answer) else []
    if suspects and not found:
        failures = suspects.likeliest()
    if investigations := [Investigation(oracle, failure, suspects) for failure in failures]:
        try:
            for own in () if interrupted else investigations:
                own.run(options.shrink_seconds / len(investigations), budget)
        except KeyboardInterrupt:
            interrupted = True
        interrupts.hold()
        investigation = min(investigations, key=lambda own: (own.is_flaky, own.stretch.risk))
        hunt.slowest.prefer(failures[investigations.index(investigation)])
        finding = investigation.finding(options.seed, mix.unread if mix else (), interrupted)
        finding = replace(finding, has_samples=bool(mix and mix.samples))
        if options.save is not False and not finding.flaky:
            finding = investigation.saved(finding, home, bool(options.save))
    for warning in comparisons.doubts(oracle.plan.selection):
        oracle.session.warn(warning)
    by_input = search.rounds_by_input()
    error = None if found is None or isinstance(found, Answer) else _error(found, options.seed)
    if not (by_input or error or interrupted or search.is_cut_short):
        error = _why_no_round(search, options.seed)
    return replace(
        report,
        rounds=by_input.total(),
        distinct=len(by_input),
        finding=finding,
        error=error,
        interrupted=interrupted,
        gaps=tuple(gaps),
        slowest=hunt.slowest.run(hunt.reach),
    )


def _gaps(
    search: Search, comparisons: Comparisons, budget: Budget, is_for_timing: bool
) -> list[Gap]:
    """Say why a search that found nothing may prove little. That takes some more runs."""
    gaps: list[Gap] = []
    found = timing_gaps_of(search) if is_for_timing else gaps_of(search, comparisons, budget.rounds)
    check = partial(gaps.extend, found)
    if finishes(search.oracle.session, check, budget.is_overdue):
        return gaps
    text = "time was up before the last checks, such as those of the known cases"
    return [*gaps, Gap(GapKind.WEAK_SEARCH, text, "Give a longer --shrink-time, which they share.")]


def _fails(answer: Answer) -> bool:
    return bool(answer.symptoms)


def _prepared_plan(
    session: Session, selection: Selection, named: frozenset[str]
) -> tuple[Plan, list[Gap]]:
    """Plan for the solutions that take part, and name the others. All is built now."""
    problem = selection.problem
    taking_part = {
        s.name: s for s in selection.solutions if not s.declared_wrong or s.name in named
    }
    if problem.reference:
        taking_part[problem.reference.name] = problem.reference
    wrong = [s.name for s in selection.solutions if s.name not in taking_part]
    fate, label = "left out, as declared wrong", "left out"
    left_out = (
        [counted_gap(None, len(wrong), "solution", fate, wrong, label=label)] if wrong else []
    )
    plan = Plan(replace(selection, solutions=tuple(taking_part.values())), session.state)
    builds: list[Callable[[], object]] = [partial(session.prebuild, own) for own in problem.tools()]
    builds += [partial(prepare, session, plan, own) for own in taking_part.values()]
    in_parallel(session, lambda build: build(), builds)
    for solution in list(taking_part.values()):
        if outcome := prepare(session, plan, solution):
            if outcome.verdict is not Verdict.SKIP or solution == problem.reference:
                fault = "does not compile" if outcome.verdict is Verdict.CE else "cannot run"
                place = Place(solution.source.path)
                raise JudgeError(f"{solution.name} {fault}", place, outcome.message)
            del taking_part[solution.name]
            kind, fate, step, _ = SHORTFALLS[outcome.reason or Reason.NO_TOOLCHAIN]
            left_out.append(counted_gap(kind, 1, "solution", fate, [solution.name], step, label))
    if not taking_part:
        raise JudgeError(f"{problem.name} has no solutions to test", hint="Name one with -s.")
    if problem.objective:
        session.warn("a stress test looks for invalid outputs, and does not compare scores")
    return Plan(replace(selection, solutions=tuple(taking_part.values())), session.state), left_out


def _why_no_round(search: Search, first_seed: int) -> str:
    if (fault := search.first_discarded()) is None:
        return "the judge could make no input to try. `judge describe` shows the rules that it has"
    return (
        f"no input could be judged. On the first one, {_error(fault, first_seed)}\n"
        "If this input has the wrong format, correct what `judge describe` saves with --save."
    )


def _error(fault: Invalid | TooSlow, first_seed: int) -> str:
    if (given := fault.input) is None:
        return fault.message
    shown = clip(Bytes(given.text), 600).rstrip("\n")
    seed = given.origin.seed if given.origin else first_seed
    return f"{fault.message}\nThe input, from seed {seed}:\n{shown}"
