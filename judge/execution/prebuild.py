"""Building the programs that some rows need, before any of them runs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from judge.building.prebuilt import outdated_program
from judge.errors import short_path
from judge.execution.threads import with_progress
from judge.judging.case_runner import build
from judge.judging.real_inputs import source_for
from judge.judging.session import Session
from judge.model.gaps import Gap, GapKind
from judge.model.problem import Case, Solution, Source
from judge.model.result import Outcome, Reason
from judge.model.verdict import Verdict
from judge.planning.plan import Plan, Row
from judge.sandbox.sandbox import NO_INPUT


def build_all(session: Session, rows: Sequence[Row], also: Sequence[Solution] = ()) -> None:
    """Build in parallel. An error is met again, and reported, where the program is used."""
    builds: dict[Source, Callable[[], object]] = {}
    runnable = [row for row in reversed(rows) if not row.case.obstacle]
    # Most rows need the same programs, so one row of each kind is enough.
    kinds = {(r.plan, id(r.case.checker), id(r.solutions), r.case.is_checked): r for r in runnable}
    for row in reversed(kinds.values()):
        problem = row.plan.problem
        reference = None if row.case.is_checked else problem.reference
        tools = (*row.case.checker.sources, *(problem.interactor or row.case.checker).sources)
        for tool in (*tools, *(validator.source for validator in problem.validators)):
            builds.setdefault(tool, partial(session.prebuild, tool))
        for solution in (*row.solutions, *also, *filter(None, [reference])):
            task = partial(prepare, session, row.plan, solution, row.case)
            builds.setdefault(solution.source, task)
    if rows and not session.pool.aborted:
        session.pool.start_early(rows[0].plan.rules.policy)
    with_progress(session, "building", lambda task: task(), list(builds.values()))


def warn_of_all(session: Session, rows: Sequence[Row]) -> None:
    """Give the warnings that `build_all` would, where the programs are built elsewhere."""
    for solutions in {id(row.solutions): row.solutions for row in rows}.values():
        for solution in solutions:
            _warn_of_pitfalls(session, solution)


def prepare(
    session: Session, plan: Plan, solution: Solution, case: Case | None = None
) -> Outcome | None:
    """Build a solution, and warn of what may make its verdicts false.

    If it cannot run, the outcome that all of its jobs will get is returned.
    """
    if solution.obstacle:
        return Outcome(Verdict.SKIP, message=solution.obstacle, reason=Reason.NOTHING_TO_JUDGE)
    _warn_of_pitfalls(session, solution)
    if solution.embeds_input and case is None:  # There is nothing to build without an input.
        return None
    policy = plan.rules.policy
    built = build(session, source_for(solution, case or Case("", NO_INPUT), policy), policy)
    if not isinstance(built, Outcome):
        return None
    warn_if_skipped(session, plan, solution, built)
    return built


def _warn_of_pitfalls(session: Session, solution: Solution) -> None:
    name, usage = solution.name, solution.file_usage
    for path in usage.absolute_inputs:
        session.warn(
            f"{name} names {path}. The judge cannot put a case's input there on every system,"
            " so make it relative"
        )
    if usage.folders and not usage.script and (outdated := outdated_program(solution.source)):
        program, newer = map(short_path, outdated)
        session.warn(text := f"{name}: {program} is older than {newer}")
        session.add_gap(Gap(GapKind.DOUBTFUL_FILE, text, "Build it again."))
    if solution.source.untrusted and (hidden := _hidden_helper(solution)):
        session.warn(f"{name} seems to use {short_path(hidden)}, which isolation hides from it")


def _hidden_helper(solution: Solution) -> Path | None:
    own = solution.source.own_path
    helpers = (path for path in solution.file_usage.companions if path.is_file())
    return next((path for path in helpers if not path.resolve().is_relative_to(own)), None)


def warn_if_skipped(session: Session, plan: Plan, solution: Solution, outcome: Outcome) -> None:
    is_missing = outcome.reason is Reason.NO_TOOLCHAIN and outcome.verdict is Verdict.SKIP
    if is_missing and GapKind.MISSING_LANGUAGE not in plan.problem.allow:
        session.warn(f"{plan.problem.name}: {solution.name} is skipped: {outcome.message}")
