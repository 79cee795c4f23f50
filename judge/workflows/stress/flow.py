"""The steps of a stress test, in order."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from judge import interrupts
from judge.errors import JudgeError, Place
from judge.execution.building import prepare
from judge.execution.executor import Executor
from judge.execution.known_cases import UnreliableReference
from judge.execution.runner import Runner
from judge.execution.threads import in_parallel
from judge.execution.time_limit import with_time_limit
from judge.formats.project import ProjectFiles
from judge.inputs.checking import objection
from judge.inputs.reading import Invalid, read
from judge.judging.generator import Generator
from judge.judging.outputs import clip
from judge.judging.session import Session
from judge.model.finding import StressReport
from judge.model.gaps import Gap
from judge.model.problem import Problem
from judge.model.verdict import Verdict
from judge.planning.plan import Plan
from judge.planning.selection import Selection
from judge.units import count
from judge.workflows.stress.explorer import Explorer
from judge.workflows.stress.investigation import Investigation
from judge.workflows.stress.search import Round, Rounds, Search
from judge.workflows.stress.supply import GeneratorRounds

_LARGEST_CHECKED = 100_000
_FEW_ROUNDS = 20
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
    runner = Runner(Executor(session))
    selection = with_time_limit(runner, selection)
    plan = _prepared_plan(session, selection, options.named)
    try:
        for part in plan.selection.parts:
            runner.known_cases.require(plan, part)
    except UnreliableReference as refusal:
        names = tuple(solution.name for solution in plan.selection.solutions)
        return StressReport(selection.name, names, options.seed, 0, 0, 0, error=str(refusal))
    source: Rounds
    if generator:
        source = GeneratorRounds(runner, plan, generator, options.seed, options.size)
    else:
        _check_cases(session, selection.problem)
        source = Explorer(runner, plan, options.seed, options.seconds)
    search = Search(runner, source)
    finding, interrupted = None, False
    try:
        search.run(options.rounds, options.seconds)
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
    rounds, distinct = search.tally()
    for warning in search.coverage.doubts(plan.selection):
        session.warn(warning)
    gaps: list[Gap] = []
    if not failed_round and not interrupted:
        gaps = search.coverage.gaps(selection)
        interrupts.hold()
        if 0 < rounds < _FEW_ROUNDS and search.has_run_out:
            session.warn(f"the judge found only {count(rounds, 'input')} to try")
        elif 0 < rounds < _FEW_ROUNDS and rounds != options.rounds:
            session.warn(
                f"there was time for only {count(rounds, 'round')}, which proves little."
                " Give a longer --time, or make the inputs smaller"
            )
        has_one_answer = distinct >= _FEW_ROUNDS and search.coverage.has_one_answer
        for warning in source.weaknesses(rounds, distinct, has_one_answer):
            session.warn(warning)
    names = tuple(solution.name for solution in plan.selection.solutions)
    seconds, error = time.monotonic() - started, _error(failed_round)
    if not (rounds or error or interrupted):
        error = "no input could be judged: the validator or the reference refused all of them"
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
            raise JudgeError(cause, description.layout[0].statement.place, _FORMAT_HINT) from None
        if fault := objection(description, text):
            session.warn(f"no input will be like the case '{case.name}': {fault}")
            return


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
    if problem.objective:
        session.warn("a stress test looks for invalid outputs, and does not compare scores")
    if len(taking_part) == 1 and not problem.checker.sources and not problem.interactor:
        session.warn("with one solution, only crashes and exceeded limits can be found")
    return Plan(replace(selection, solutions=tuple(taking_part.values())), session.state)


def _error(failed_round: Round | None) -> str | None:
    if failed_round is None or failed_round.fault is None:
        return None
    if failed_round.generated is None or failed_round.trial is None:
        return failed_round.fault
    shown = clip(failed_round.trial.case.input, 600).rstrip("\n")
    return f"{failed_round.fault}\nThe input, from seed {failed_round.generated.seed}:\n{shown}"
