"""Correcting a guess at a repository's days, by running each solution for a short time."""

from __future__ import annotations

import shlex
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from judge.content import Bytes, decode
from judge.discovery.adopt.arguments import MAY_READ, TAKES_ARGUMENTS, likely_arguments
from judge.discovery.adopt.proposal import Placement, Proposal
from judge.discovery.adopt.survey import Survey
from judge.errors import JudgeError
from judge.execution.runner import Runner
from judge.execution.threads import with_progress
from judge.formats.judge_yaml.patterns import filled
from judge.judging.answers.plausibility import implausible
from judge.judging.checkers.streams import is_blank
from judge.judging.job import Attempt
from judge.judging.outputs import SHOWN
from judge.model.problem import Case, Problem, Role, Solution
from judge.model.verdict import Expectation, Verdict
from judge.planning.plan import Plan
from judge.planning.selection import Selection
from judge.programs.scan import scan

_SECONDS = 2
_ENOUGH_DAYS = 3
_MOST_FAILED_DAYS = 4
# How well a try went.
_USELESS, _READ_THE_INPUT, _FINISHED, _ONE_ANSWER, _BOTH_ANSWERS = range(5)


def _real_case(problem: Problem) -> Case:
    return next(case for case in problem.cases if case.role is Role.PERSONAL)


def _try_briefly(runner: Runner, problem: Problem, solution: Solution, case: Case) -> list[Attempt]:
    """Give an attempt for each part that the solution answers."""
    # With a timeout allowed, a slow solution is not run again to make sure.
    solution = replace(solution, expectations=(Expectation(),))
    case = replace(case, expected={}, limits=replace(case.limits, time=_SECONDS))
    selection = Selection(
        replace(problem, solutions=(solution,)), (solution,), (case,), problem.parts
    )
    return runner.attempts(Plan(selection, runner.session.state).rows(), solution)


class _Merit(NamedTuple):
    level: int
    heeds_part: bool = True  # False if it is told the part, and gives one answer for all.


def find_arguments(runner: Runner, proposal: Proposal, load: Callable[[str], Problem]) -> None:
    """Give each solution its `args`. A day that no arguments can select is taken out."""
    groups = defaultdict(list)
    for placement in proposal.placements:
        groups[placement.rule.solution, placement.rule.source].append(placement)
    search = _ArgumentSearch(runner, proposal.survey, load)
    with_progress(runner.session, "finding the arguments", search.find_usual, list(groups.values()))
    with_progress(runner.session, "trying the solutions", search.correct, search.untried)
    for placement in list(proposal.placements):
        if placement.rule.source and not placement.rule.args:
            proposal.placements.remove(placement)
            why = search.obstacles.get(placement.rule.source) or (
                "no usual arguments make it run this day"
                if placement.input
                else "this day has no input to try it on"
            )
            proposal.unplaced[placement.path] = f"{placement.rule.source} may run it, but {why}"


class _ArgumentSearch:
    def __init__(self, runner: Runner, survey: Survey, load: Callable[[str], Problem]) -> None:
        self.obstacles: dict[str, str] = {}  # Why a program for all days cannot be started.
        self.untried: list[Placement] = []
        self._runner = runner
        self._survey = survey
        self._load = load

    def find_usual(self, group: list[Placement]) -> None:
        """Try the first solutions of one pattern, and give all of them what worked most often."""
        found: dict[Path, str] = {}
        failures = 0
        for placement in (placed for placed in group if placed.input):
            if len(found) >= _ENOUGH_DAYS or (failures >= _MOST_FAILED_DAYS and not found):
                break
            best = self._best(placement, _commonest(found.values()))
            failures += best is None
            found |= {} if best is None else {placement.path: best}
        usual = "".join(_commonest(found.values()))
        for placement in group:
            placement.change(
                args=usual if placement.rule.source else found.get(placement.path, usual)
            )
            # A program for all days is the same for each, and so needs no more tries.
            if (
                found
                and placement.input
                and not placement.rule.source
                and placement.path not in found
            ):
                self.untried.append(placement)

    def correct(self, placement: Placement) -> None:
        """Find other arguments for a solution, if the usual ones do not work for it."""
        if (best := self._best(placement, [placement.rule.args])) is not None:
            placement.change(args=best)

    def _best(self, placement: Placement, likely: list[str]) -> str | None:
        try:
            return self._search(placement, likely)
        except JudgeError:  # A run will say what is wrong with it.
            return None

    def _search(self, placement: Placement, likely: list[str]) -> str | None:
        problem = self._load(placement.problem)
        solution = next(own for own in problem.solutions if own.path == placement.path)
        code = self._survey.code_of(solution.source)
        if solution.functions or not TAKES_ARGUMENTS.search(code):
            return ""
        best, best_merit = None, _Merit(_FINISHED if placement.rule.source else _USELESS)
        for args in dict.fromkeys([*likely, *likely_arguments(code, bool(placement.rule.source))]):
            if "{year}" not in args or "year" in placement.fields:
                merit = self._merit(problem, solution, placement, args)
                if merit > best_merit:
                    best, best_merit = args, merit
                works = merit.level >= _FINISHED and merit.heeds_part
                is_enough = works and (args in likely or not placement.rule.source)
                if merit.level == _BOTH_ANSWERS or (is_enough and best is not None):
                    break
        return best

    def _merit(
        self, problem: Problem, solution: Solution, placement: Placement, args: str
    ) -> _Merit:
        fields = {name: value for name, value in placement.fields.items() if name != "part"}
        words = tuple(shlex.split(filled(args, fields)))
        solution = replace(solution, arguments=words)
        attempts = _try_briefly(self._runner, problem, solution, _real_case(problem))
        if not (first := attempts[0].outcome).ran:
            cause = first.message.partition("\n")[0]
            self.obstacles[placement.rule.source] = f"it gets {first.verdict}: {cause}"
        read = [own for own in attempts if own.outcome.ran and not own.outcome.input_unread]
        answers = [own.answer.digest() for own in read if own.answer and not is_blank(own.answer)]
        heeds_part = not solution.takes_part or len(set(answers)) == len(answers)
        given = decode(_real_case(problem).input.head(SHOWN))
        sure = {
            own.answer.digest()
            for own in read
            if own.answer
            and not own.outcome.doubt
            and not implausible(own.outcome.answer or "", given)
        }
        if answers and sure:
            return _Merit(_BOTH_ANSWERS if len(sure) == len(attempts) else _ONE_ANSWER, heeds_part)
        if any(own.outcome.verdict in (Verdict.RAN, Verdict.TLE) for own in read):
            return _Merit(_FINISHED, heeds_part)
        return _Merit(_READ_THE_INPUT if read else _USELESS)


def _commonest(found: Iterable[str]) -> list[str]:
    return [args for args, _ in Counter(found).most_common(1)]


def drop_unread_inputs(runner: Runner, proposal: Proposal, load: Callable[[str], Problem]) -> None:
    """Take `input` away from a day in which no solution reads one.

    If only some solutions of a day read it, the others may answer another input, and are left out.
    """
    by_problem = defaultdict(list)
    for placement in proposal.placements:
        by_problem[placement.problem].append(placement)

    def may_read(placed: Placement) -> bool:
        return bool(placed.rule.source or MAY_READ.search(scan(placed.path).code))

    def settle(name: str) -> None:
        own = by_problem[name]
        try:
            if not any(map(may_read, own)) and _reads_nothing(runner, load(name)):
                for placed in own:
                    placed.change(input="", examples=())
            elif len(own) > 1:
                inputless.update(_only_some_read(runner, load(name)))
        except JudgeError:  # A run will say what is wrong with it.
            return

    inputless: set[Path] = set()
    with_progress(runner.session, "trying the solutions", settle, list(by_problem))
    why = "it does not read the day's input, as the day's other solutions do"
    proposal.unplaced |= {
        placed.path: why for placed in proposal.placements if placed.path in inputless
    }
    proposal.placements = [placed for placed in proposal.placements if placed.path not in inputless]


def _only_some_read(runner: Runner, problem: Problem) -> list[Path]:
    """Find the solutions that finish without reading the real input, if another one reads it."""
    case, inputless, is_read = _real_case(problem), [], False
    for solution in () if case.obstacle else problem.solutions:
        outcomes = [attempt.outcome for attempt in _try_briefly(runner, problem, solution, case)]
        is_read |= any(outcome.ran and not outcome.input_unread for outcome in outcomes)
        if all(outcome.input_unread and not outcome.verdict.failed for outcome in outcomes):
            inputless.append(solution.path)
    return inputless if is_read else []


def _reads_nothing(runner: Runner, problem: Problem) -> bool:
    case = _real_case(problem)
    if case.expected:  # Its answers are found only through its input.
        return False
    case = replace(case, input=Bytes(b"1\n"), obstacle=None)
    outcomes = [
        attempt.outcome
        for solution in problem.solutions
        for attempt in _try_briefly(runner, problem, solution, case)
    ]
    return all(
        outcome.input_unread and not outcome.other_file and outcome.verdict is not Verdict.RE
        for outcome in outcomes
    )


def find_versions(runner: Runner, proposal: Proposal, load: Callable[[str], Problem]) -> None:
    """Take `{part}` out of the pattern of a file that answers both parts."""
    by_day = defaultdict(list)
    for placement in proposal.placements:
        by_day[placement.problem, placement.path.suffix].append(placement)
    claimed = {placement.path for placement in proposal.versions}
    first_answers: dict[Path, str | None] = {}

    def try_day(own: list[Placement]) -> None:
        with suppress(JudgeError):  # A run will say what is wrong with it.
            problem = load(own[0].problem)
            first_answers.update({p.path: _first_of_two_answers(runner, problem, p) for p in own})

    unclear = [
        own
        for own in by_day.values()
        if len({"part" in p.fields for p in own}) > 1 or any(p.path in claimed for p in own)
    ]
    with_progress(runner.session, "trying the solutions", try_day, unclear)
    for own in unclear:
        of_plain = {first_answers.get(p.path) for p in own if "part" not in p.fields} - {None}
        for placement in own:
            if "part" in placement.fields and first_answers.get(placement.path) in of_plain:
                placement.drop_part()
            elif placement.path in claimed and not first_answers.get(placement.path):
                proposal.placements.remove(placement)
                why = "it may be another version, but it was not seen to answer both parts"
                proposal.unplaced[placement.path] = why


def _first_of_two_answers(runner: Runner, problem: Problem, placement: Placement) -> str | None:
    """Run a file for the whole day. It is None unless both of its answers are sure."""
    if (case := _real_case(problem)).obstacle:
        return None
    solution = next(own for own in problem.solutions if own.path == placement.path)
    whole = replace(solution, parts=None, is_one_of_a_set=False)
    outcomes = [attempt.outcome for attempt in _try_briefly(runner, problem, whole, case)]
    answers = [outcome.answer or "" for outcome in outcomes if not outcome.doubt]
    sure = [answer for answer in answers if answer and not implausible(answer)]
    return sure[0] if len(set(sure)) > 1 else None
