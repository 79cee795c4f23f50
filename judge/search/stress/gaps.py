"""Why a stress test that found nothing may prove less than it seems to."""

from __future__ import annotations

import threading
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from judge.assessment.account import SHORTFALLS
from judge.assessment.assess import rows_of
from judge.assessment.suspect_runs import doubt_warnings
from judge.content import Bytes
from judge.execution.known_cases import KnownCaseFailure
from judge.execution.runner import Runner
from judge.model.gaps import Gap, GapKind, counted_gap
from judge.model.problem import Case, Part
from judge.model.result import Caveat, Reason, Result, uncompared
from judge.model.verdict import Verdict
from judge.planning.plan import Plan, Row
from judge.planning.selection import Selection
from judge.search.budget import Budget, finishes
from judge.search.engine import Search
from judge.search.input_sources import GeneratorInputs
from judge.search.inputs import Answer, Input
from judge.units import count

_FEW_ROUNDS = 20
_MANY_INPUTS = 100
_CHECKER_TESTS = 3
_CHECKER_SECONDS, _KNOWN_CASES_SECONDS = 5, 2
_Series = tuple[str, Part]  # A solution's runs on one part.


class Comparisons:
    """Counts which runs of the rounds were really compared with an answer."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._runs: Counter[_Series] = Counter()
        self._shortfalls: defaultdict[Reason | Caveat, Counter[str]] = defaultdict(Counter)
        self._uncompared: Counter[_Series] = Counter()
        self._uncompared_cases: defaultdict[_Series, list[Case]] = defaultdict(list)  # The first.
        self._differing: Input | None = None  # The least on which different outputs may be right.
        self._doubted: dict[tuple[str, bool], Result] = {}
        self._answers: set[tuple[str, ...]] = set()

    def note(self, answer: Answer) -> None:
        with self._lock:
            for result in answer.results:
                self._runs[result.solution, result.part] += result.verdict is not Verdict.SKIP
                if (cause := _shortfall_of(result)) and cause in SHORTFALLS:
                    self._shortfalls[cause][result.solution] += 1
                if result.is_suspect:
                    self._doubted.setdefault((result.solution, bool(result.doubt)), result)
            if any(result.reason is Reason.MAY_BE_RIGHT for result in answer.results):
                if not self._differing or len(answer.input.text) < len(self._differing.text):
                    self._differing = answer.input
                return
            if answer.symptoms:  # It is reported by itself.
                return
            for alone in filter(None, map(uncompared, rows_of(answer.results))):
                self._uncompared[series := (alone.solution, alone.part)] += 1
                if self._uncompared[series] <= _CHECKER_TESTS:
                    self._uncompared_cases[series].append(answer.case)
            compared = [row for row in rows_of(answer.results) if not uncompared(row)]
            if compared and len(self._answers) < 2:
                self._answers.add(tuple(row[0].digest for row in compared))

    @property
    def has_one_answer(self) -> bool:
        return len(self._answers) == 1 and any(next(iter(self._answers)))

    def doubts(self, selection: Selection) -> Iterator[str]:
        return doubt_warnings(selection.solutions, self._doubted.values(), several_cases=True)

    def credit_checker(self, runner: Runner, plan: Plan) -> None:
        """Count runs as checked where a checker program accepts with an empty answer file."""
        solutions = {solution.name: solution for solution in plan.selection.solutions}
        for (name, part), cases in self._uncompared_cases.items():
            blank = (replace(case, expected={part: Bytes()}) for case in cases)
            attempts = (runner.attempt(Row(plan, 0, c, part, []), solutions[name]) for c in blank)
            if all(attempt.outcome.verdict is Verdict.AC for attempt in attempts):
                del self._uncompared[name, part]

    def gaps(self, plan: Plan) -> Iterator[Gap]:
        for cause, runs in self._shortfalls.items():
            kind, fate, step, label = SHORTFALLS[cause]
            yield counted_gap(kind, runs.total(), "run", fate, list(runs), step, label or "skipped")
        if self._differing:
            text = (
                f"the outputs differ on the input {self._differing.quoted}, but the statement says"
                " that several are right"
            )
            yield Gap(GapKind.MISSING_CHECKER, text, SHORTFALLS[Reason.MAY_BE_RIGHT].step)
        if alone := self._uncompared:
            # A brute force is too slow for large inputs, which then only test the limits.
            is_open = any(self._runs[series] - runs < _FEW_ROUNDS for series, runs in alone.items())
            step = "Name a simple solution that you trust with --reference."
            if plan.problem.reference and len(plan.selection.solutions) > 1:
                step = "Make the inputs small enough for the reference."
            elif plan.problem.reference:
                step = "Name a solution other than the reference with -s."
            _, fate, _, label = SHORTFALLS[Caveat.UNCOMPARED]
            names = list(dict.fromkeys(name for name, _ in alone))
            kind = GapKind.MISSING_ANSWER if is_open else None
            yield counted_gap(kind, alone.total(), "run", fate, names, step, label)


def _shortfall_of(result: Result) -> Reason | Caveat | None:
    if result.verdict is Verdict.SKIP:
        return Caveat.UNWRITTEN_PART if result.reason is Reason.NO_FUNCTION else result.reason
    if result.verdict is Verdict.RAN and (result.input_unread or result.other_file):
        return Caveat.OTHER_INPUT
    return Caveat.DOUBTFUL if result.doubt and result.verdict.passed else None


def gaps_of(search: Search, comparisons: Comparisons, most_rounds: int | None) -> Iterator[Gap]:
    runner, plan, weak = search.oracle.runner, search.oracle.plan, GapKind.WEAK_SEARCH
    by_input, sources = search.rounds_by_input(), search.sources
    rounds, distinct = by_input.total(), len(by_input)
    if plan.problem.checker.sources:
        credit = partial(comparisons.credit_checker, runner, plan)
        finishes(runner.session, credit, Budget.of(_CHECKER_SECONDS).is_spent)
    yield from comparisons.gaps(plan)
    yield from search.unfinished
    of_inputs = list(search.gaps(rounds))
    if isinstance(sources.generator, GeneratorInputs):
        of_inputs += _seed_gaps(runner, sources.generator, rounds, distinct)
    yield from of_inputs
    for failure in _known_failures(runner, plan):
        text = f"{failure}, and the search did not find such a failure"
        yield Gap(weak, text, "Correct that first. `judge run` shows it.")
    yield from sources.mix.gaps() if sources.mix else ()
    for warning in sources.mix.warnings() if sources.mix else ():
        runner.session.warn(warning)
    has_one_answer = distinct >= _FEW_ROUNDS and comparisons.has_one_answer
    if of_inputs or not (rounds < _FEW_ROUNDS or has_one_answer) or search.has_tried_everything():
        return
    wider = "Allow more kinds of input, in the generator or the description."
    if has_one_answer:
        yield Gap(weak, "every input had the same answer", wider)
    elif search.has_run_out:
        yield Gap(weak, f"the judge found only {count(rounds, 'input')} to try", wider)
    else:
        step = "Give a longer --time, or make the inputs smaller."
        step = f"Give --rounds {_FEW_ROUNDS} or more." if rounds == most_rounds else step
        yield Gap(weak, f"the search had only {count(rounds, 'round')}, which proves little", step)


def timing_gaps_of(search: Search) -> Iterator[Gap]:
    """Give the gaps of a search that compares no answers."""
    mix, rounds = search.sources.mix, search.rounds_by_input().total()
    yield from search.unfinished
    yield from search.gaps(rounds)
    yield from mix.gaps() if mix else ()
    for warning in mix.warnings() if mix and mix.unread else ():
        search.oracle.session.warn(warning)
    if rounds < _FEW_ROUNDS and not search.has_run_out:
        text = f"the search had only {count(rounds, 'round')}, which proves little"
        yield Gap(GapKind.WEAK_SEARCH, text, "Give a longer --time, or more --rounds.")


def _seed_gaps(runner: Runner, source: GeneratorInputs, rounds: int, distinct: int) -> list[Gap]:
    """Notice a generator that ignores its seed. That is only a warning if its inputs vary."""
    call, lead = source.generator.call, "the generator ignores its seed"
    step = "Seed it with its first argument, as in srand(atoi(argv[1]))."
    if not call.takes_seed:
        step = "Add {seed} to its arguments. For a testlib generator, put it last."
    elif call.arguments:
        step = "Seed it with the argument that has {seed}."
    if not rounds or source.repeats_first_input():
        text = f"{lead}: it prints the same input for every seed"
        return [Gap(GapKind.WEAK_SEARCH, text, step)] if rounds > 1 and distinct == 1 else []
    if distinct < min(rounds / 2, _MANY_INPUTS):
        text = f"{lead}: {count(rounds, 'round')} had {count(distinct, 'distinct input')}"
        return [Gap(GapKind.WEAK_SEARCH, text, step)]
    runner.session.warn(f"{lead}: one seed gave two inputs. {step}")
    return []


def _known_failures(runner: Runner, plan: Plan) -> list[KnownCaseFailure]:
    """Try the solutions on the known cases, as all of them may be wrong in the same way."""
    failures: list[KnownCaseFailure] = []

    def examine() -> None:
        for part in plan.selection.parts:
            for solution in plan.selection.solutions_for(part):
                if failure := runner.known_cases.failure(plan, solution, part):
                    failures.append(failure)

    finishes(runner.session, examine, Budget.of(_KNOWN_CASES_SECONDS).is_spent)
    return failures
