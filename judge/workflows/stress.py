"""The steps of a stress test, in order."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from judge import interrupts
from judge.assessment.account import SHORTFALLS
from judge.assessment.finding import StressReport
from judge.errors import JudgeError, Place
from judge.execution.executor import Executor
from judge.execution.known_cases import Failure, UnreliableReference
from judge.execution.prebuild import prepare
from judge.execution.runner import Runner
from judge.execution.threads import in_parallel
from judge.execution.time_limit import with_time_limit
from judge.formats.project import ProjectFiles
from judge.input_spec.language.checking import objection
from judge.input_spec.language.reading import Invalid, read
from judge.judging.generator import Generator
from judge.judging.outputs import clip
from judge.judging.session import Session
from judge.model.gaps import Gap, GapKind, allowing, counted_gap
from judge.model.problem import Problem
from judge.model.result import Reason
from judge.model.verdict import Verdict
from judge.planning.plan import Plan
from judge.planning.selection import Selection
from judge.search.stress.coverage import FEW_ROUNDS
from judge.search.stress.deadlines import WatchedRunner, after, finishes
from judge.search.stress.explorer import Explorer
from judge.search.stress.search import Round, Rounds, Search
from judge.search.stress.supply import GeneratorRounds
from judge.units import count
from judge.workflows.stress_finding import Investigation

_LARGEST_CHECKED = 100_000
_CHECKER_SECONDS, _KNOWN_CASES_SECONDS = 5, 2
_ONLY_FOR_CASES = (GapKind.MISSING_INPUT, GapKind.MISSING_ANSWER, GapKind.UNUSED_RECORD)
_FORMAT_HINT = (
    "A list on one line is `a[n]`. A decimal needs bounds such as `0.0 <= x <= 1.0`. A word, or a"
    " row of a grid, needs a constraint such as `s matches [a-z]+`."
)


@dataclass(frozen=True)
class StressOptions:
    seed: int
    rounds: int | None
    seconds: float | None
    shrink_seconds: float
    size: int | None = None
    save: bool | None = None  # None saves a finding that is surely valid.
    named: frozenset[str] = frozenset()  # Solutions that take part even if declared wrong.


def stress(
    session: Session, project: ProjectFiles, selection: Selection, options: StressOptions
) -> StressReport:
    started = time.monotonic()
    for warning in selection.warnings:
        session.warn(warning)
    session.expect_many_runs()
    program = selection.problem.generator
    generator = Generator(session, program) if program else None
    runner = WatchedRunner(Executor(session))
    selection = with_time_limit(runner, selection)
    plan, left_out = _prepared_plan(session, selection, options.named)
    if not generator:
        _check_cases(session, selection.problem)
    names = tuple(solution.name for solution in plan.selection.solutions)
    report = StressReport(selection.name, names, options.seed)
    try:
        for part in plan.selection.parts:
            runner.known_cases.require(plan, part)
        report = _searched(report, runner, plan, generator, project, selection, options)
    except UnreliableReference as refusal:
        report = replace(report, error=str(refusal))
    interrupts.hold()
    gaps: tuple[Gap, ...] = ()
    if not (report.finding or report.error):
        planned = (gap for gap in selection.gaps if gap.kind not in _ONLY_FOR_CASES)
        gaps = allowing((*planned, *left_out, *session.gaps, *report.gaps), plan.problem.allow)
    seconds = time.monotonic() - started
    return replace(report, seconds=seconds, gaps=gaps, warnings=tuple(session.warnings))


def _searched(
    report: StressReport,
    runner: WatchedRunner,
    plan: Plan,
    generator: Generator | None,
    project: ProjectFiles,
    selection: Selection,
    options: StressOptions,
) -> StressReport:
    """Search, and fill in the report with what came of that."""
    source: Rounds
    if generator:
        source = GeneratorRounds(runner, plan, generator, options.seed, options.size)
    else:
        source = Explorer(runner, plan, options.seed, options.seconds)
    search = Search(runner, source)
    finding, interrupted, gaps = None, False, []
    try:
        search.run(options.rounds, options.seconds)
        if not search.failed_round:
            gaps = list(_gaps(runner, plan, search, source, options))
    except KeyboardInterrupt:
        interrupted = True
    failed_round = search.failed_round
    if failed_round and not failed_round.fault:
        investigation = Investigation(runner, failed_round, generator)
        try:
            if not interrupted:
                investigation.run(options.shrink_seconds)
        except KeyboardInterrupt:
            interrupted = True
        interrupts.hold()
        finding = investigation.finding(interrupted)
        if options.save is not False and not finding.flaky:
            finding = investigation.saved(finding, project, selection, bool(options.save))
    for warning in search.coverage.doubts(plan.selection):
        runner.session.warn(warning)
    rounds, distinct = search.tally()
    error = _error(failed_round)
    if not (rounds or error or interrupted or search.is_cut_short):
        error = "no input could be judged: the validator or the reference refused all of them"
    return replace(
        report,
        rounds=rounds,
        distinct=distinct,
        finding=finding,
        error=error,
        interrupted=interrupted,
        gaps=tuple(gaps),
    )


def _gaps(
    runner: Runner, plan: Plan, search: Search, source: Rounds, options: StressOptions
) -> Iterator[Gap]:
    """Say why a search that found nothing proves less than it seems to."""
    session, coverage, weak = runner.session, search.coverage, GapKind.WEAK_SEARCH
    rounds, distinct = search.tally()
    if plan.problem.checker.sources:
        finishes(session, partial(coverage.credit_checker, runner, plan), after(_CHECKER_SECONDS))
    yield from coverage.gaps(plan)
    yield from search.unfinished
    yield from (of_source := list(source.gaps(rounds)))
    for failure in _known_failures(runner, plan):
        text = f"{failure}, and the search did not find such a failure"
        yield Gap(weak, text, "Correct that first. `judge run` shows it.")
    has_one_answer = distinct >= FEW_ROUNDS and coverage.has_one_answer
    for warning in source.weaknesses(rounds, distinct, has_one_answer):
        session.warn(warning)
    if of_source or not (rounds < FEW_ROUNDS or has_one_answer) or source.has_tried_everything():
        return
    wider = "Allow more kinds of input, in the generator or the description."
    if has_one_answer:
        yield Gap(weak, "every input had the same answer", wider)
    elif search.has_run_out:
        yield Gap(weak, f"the judge found only {count(rounds, 'input')} to try", wider)
    else:
        step = "Give a longer --time, or make the inputs smaller."
        step = f"Give --rounds {FEW_ROUNDS} or more." if rounds == options.rounds else step
        yield Gap(weak, f"the search had only {count(rounds, 'round')}, which proves little", step)


def _known_failures(runner: Runner, plan: Plan) -> list[Failure]:
    """Try the solutions on the known cases, as all of them may be wrong in the same way."""
    failures: list[Failure] = []

    def examine() -> None:
        for part in plan.selection.parts:
            for solution in plan.selection.solutions_for(part):
                if failure := runner.known_cases.failure(plan, solution, part):
                    failures.append(failure)

    finishes(runner.session, examine, after(_KNOWN_CASES_SECONDS))
    return failures


def _check_cases(session: Session, problem: Problem) -> None:
    """Refuse a format that the problem's own cases do not have. Constraints may be narrower."""
    description = problem.description
    for case in problem.cases if description else ():
        text = b"" if case.recipe else case.input.head(_LARGEST_CHECKED + 1)
        if not description or case.recipe or len(text) > _LARGEST_CHECKED:
            continue
        try:
            read(description, text)
        except Invalid as invalid:
            cause = f"the case '{case.name}' does not fit this format: {invalid}"
            raise JudgeError(
                cause, description.format_tree[0].statement.place, _FORMAT_HINT
            ) from None
        if fault := objection(description, text):
            session.warn(f"no input will be like the case '{case.name}': {fault}")
            return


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
            kind, fate, step, _ = SHORTFALLS[outcome.reason or Reason.NO_TOOLCHAIN]
            left_out.append(counted_gap(kind, 1, "solution", fate, [solution.name], step, label))
    if not taking_part:
        raise JudgeError(f"{problem.name} has no solutions to test", hint="Name one with -s.")
    if problem.objective:
        session.warn("a stress test looks for invalid outputs, and does not compare scores")
    return Plan(replace(selection, solutions=tuple(taking_part.values())), session.state), left_out


def _error(failed_round: Round | None) -> str | None:
    if failed_round is None or failed_round.fault is None:
        return None
    if failed_round.generated is None or failed_round.trial is None:
        return failed_round.fault
    shown = clip(failed_round.trial.case.input, 600).rstrip("\n")
    return f"{failed_round.fault}\nThe input, from seed {failed_round.generated.seed}:\n{shown}"
