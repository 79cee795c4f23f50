"""`audit --fix`: choosing the cases to add, and saving them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace

from judge.errors import short_path
from judge.execution.threads import in_parallel
from judge.formats.project import ProjectFiles
from judge.formats.saving import save_case
from judge.input_spec.language.edges import Edge
from judge.model.gaps import Gap, GapKind
from judge.model.problem import Solution
from judge.model.verdict import Verdict
from judge.planning.plan import Plan
from judge.planning.selection import Selection
from judge.search.audit.analysis import MutationAnalysis
from judge.search.audit.bounds import BoundSeeker, unreached, unreached_by_cases
from judge.search.audit.mutant_runs import Mutant
from judge.search.audit.new_coverage import NewCoverage
from judge.search.audit.slow_cases import SlowCase, SlowCases
from judge.search.audit.subject import Subject
from judge.search.audit.variety import Variety
from judge.search.budget import Budget
from judge.search.describing import rated
from judge.search.inputs import Answer, ExpectedRun, Trust

# The shares of the audit's time after which each step ends.
ANALYSIS_ENDS, _COVER_ENDS, _BOUNDS_END, _VARIETY_ENDS = 0.66, 0.7, 0.77, 0.88
_COVERAGE_ENDS, _SLOW_ENDS = 0.9, 0.95
_MOST_FOR_SLOW = 0.2  # Of the time, where the earlier steps have left more.
_FULL_SUITE = 40  # A suite gets varied cases up to this many in all.
_MOST_FOR_COVERAGE = 20  # These come on top, as the slow ones do.
_INPUTS_TO_CHOOSE_FROM = 1000
_NAME, _SLOW_NAME = "audit-", "audit-slow-"
_SLOWER, _SLOWER_SECONDS = 2, 0.05  # What a slow case must beat those of an earlier audit by.
_SECONDS_A_CASE = 3  # Choosing a case well takes about this much of the audit's time.
_LEAST_SECONDS = 0.5  # For another solution on a new case, however late it is.


class NewCases:
    def __init__(self, selection: Selection, subject: Subject, analysis: MutationAnalysis) -> None:
        self._selection, self._subject, self._analysis = selection, subject, analysis
        self._oracle = analysis.inputs.oracle
        self._chosen: dict[bytes, Answer] = {}
        self._killers: dict[Mutant, bytes] = {}
        self._slow: dict[bytes, SlowCase] = {}
        self.names: dict[bytes, str] = {}  # Of the cases that are saved, by their input.
        self.saved_to: str | None = None

    @property
    def texts(self) -> list[bytes]:
        return list(self._chosen)

    def killer_of(self, survivor: Mutant) -> str | None:
        """Name the saved case that kills a survivor."""
        return self.names.get(self._killers[survivor]) if survivor in self._killers else None

    def choose(
        self, edges: list[Edge], seed: int, seconds: float, until: Callable[[float], Budget]
    ) -> None:
        """`edges` are the declared bounds that no case reaches.

        `until` gives the budget that ends at a share of the audit's `seconds`.
        """
        inputs = self._analysis.inputs
        self._cover_survivors(until(_COVER_ENDS))
        has_valid_inputs = inputs.is_validated or self._selection.problem.generator
        if has_valid_inputs:  # The analysis makes none if the cases kill every mutant.
            inputs.explore(_INPUTS_TO_CHOOSE_FROM, until(ANALYSIS_ENDS))
        declared, seeker = inputs.declared, None
        generator = rated(self._oracle, declared, Trust.SURE) if declared else inputs.description
        if generator and inputs.is_validated:
            seeker, description = BoundSeeker(inputs, generator, seed), generator.description
            # What was learned from a validator is not reported, but its bounds are worth reaching.
            edges = edges if declared else unreached_by_cases(description, self._selection.cases)
            left = {edge.title for edge in unreached(description, self._chosen)}
            edges = [edge for edge in edges if edge.title in left]
            for answer in seeker.inputs_at(edges, until(_BOUNDS_END), bool(declared)):
                self._add(answer)
        earlier = sum(_NAME in case.name for case in self._selection.cases)
        most = min(
            _FULL_SUITE - len(self._selection.cases), int(seconds / _SECONDS_A_CASE) - earlier
        )
        if has_valid_inputs and len(self._chosen) < most:
            self._fill(seeker.corners(until(_BOUNDS_END)) if seeker else (), most)
            variety = Variety(self._analysis, seed)
            variety.study(until(_VARIETY_ENDS))
            self._fill(variety.choices([*self._chosen.values()], most - len(self._chosen)), most)
        if has_valid_inputs:
            coverage = NewCoverage(self._subject, inputs)
            new = coverage.choices([*self._chosen.values()], until(_COVERAGE_ENDS))
            self._fill(new, len(self._chosen) + _MOST_FOR_COVERAGE)
            left_seconds = min(until(_SLOW_ENDS).seconds_left, _MOST_FOR_SLOW * seconds)
            self._add_slow(seed, Budget.of(left_seconds))
        self._ask_other_solutions(until(1))
        if own := inputs.own_failure:
            self._chosen[own[0].input.text] = own[0]

    def _add(self, answer: Answer) -> None:
        """Choose an input, if it is surely valid and the solution's answer to it does not vary.

        The solution must also be well within its time limit.
        """
        text, runs = answer.input.text, answer.expected_runs
        if answer.input.is_validated and text not in self._chosen and self._oracle.is_valid(text):
            if self._analysis.inputs.is_near_limit(answer.input, max(run.seconds for run in runs)):
                return
            is_slow = sum(run.seconds for run in runs) > _LEAST_SECONDS
            if is_slow or all(map(self._analysis.mutants.is_steady, runs)):
                self._chosen[text] = answer

    def _fill(self, answers: Iterable[Answer], most: int) -> None:
        """Add new inputs until this many are chosen."""
        for answer in answers if len(self._chosen) < most else ():
            if not any(map(self._subject.has_case_like, answer.expected_runs)):
                self._add(answer)
            if len(self._chosen) >= most:
                return

    def _add_slow(self, seed: int, budget: Budget) -> None:
        suite, least = self._subject.suite, 0.0
        if any(_SLOW_NAME in run.case.name for run in suite):
            least = _SLOWER * max(run.seconds for run in suite) + _SLOWER_SECONDS
        search = SlowCases(self._selection, self._subject, self._analysis.inputs, seed)
        for slow in search.choices(budget, least):
            self._add(slow.answer)
            self._slow[slow.answer.input.text] = slow

    def _name(self, answer: Answer) -> str:
        start = _SLOW_NAME if answer.input.text in self._slow else _NAME
        return start + answer.case.input.digest()[:8]

    def _cover_survivors(self, budget: Budget) -> None:
        """Add each survivor's input, unless a chosen one kills it. Larger ones kill more."""
        survivors = self._analysis.survivors().items()
        for mutant, kill in sorted(survivors, key=lambda pair: -len(pair[1].text)):
            is_settled = kill.text in self._chosen or kill.is_timeout
            for other in () if is_settled else reversed([*self._chosen.values()]):
                if not budget.is_spent() and not other.input.is_large:
                    found = self._analysis.finder.unconfirmed(mutant, other)
                    if found and not found.is_timeout:
                        kill = found
                        break
            self._killers[mutant] = kill.text
            self._add(kill.answer)

    def _ask_other_solutions(self, budget: Budget) -> None:
        """Warn of solutions that a new case fails. With no reference, a disputed one is dropped."""
        problem, session = self._selection.problem, self._oracle.session
        known = self._subject.solution.name, problem.reference and problem.reference.name
        others = tuple(s for s in problem.solutions if s.name not in known and not s.declared_wrong)
        plan = Plan(replace(self._selection, solutions=others), session.state)
        failures: dict[str, tuple[Answer, Verdict]] = {}
        unasked: set[str] = set()

        def ask(question: tuple[Answer, ExpectedRun, Solution]) -> None:
            answer, run, solution = question
            case = replace(run.case, name=self._name(answer))
            if not solution.has_result_for(run.part) or solution.reason_to_skip(case, run.part):
                return
            seconds = min(case.limits.time, max(budget.seconds_left, _LEAST_SECONDS))
            verdict = None
            if not budget.is_spent():
                short = replace(case, limits=replace(case.limits, time=seconds))
                verdict = self._oracle.runner.executor.run(
                    plan.job(solution, short, run.part)
                ).outcome.verdict
            if verdict is None or (verdict is Verdict.TLE and seconds < case.limits.time):
                unasked.add(solution.name)
            elif verdict.failed and verdict is not Verdict.CE:
                failures.setdefault(solution.name, (answer, verdict))
                if verdict is Verdict.WA and not problem.reference:
                    self._chosen.pop(answer.input.text, None)
                    failures[solution.name] = answer, verdict

        runs = [(answer, run) for answer in self._by_size() for run in answer.expected_runs]
        in_parallel(session, ask, [(*run, solution) for run in runs for solution in others])
        for name, (answer, verdict) in failures.items():
            if answer.input.text in self._chosen:
                text = f"{name} gets {verdict} on the new case {self._name(answer)}"
                step = "Run it. Then fix the solution, or the validator if the input is not valid."
            else:
                own = self._subject.solution.name
                text = f"{name} and {own} disagree on a new input, so it is not saved"
                step = "`judge stress` shows such an input. Then set a `reference`."
            session.warn(text)
            session.add_gap(Gap(GapKind.DOUBTFUL_ANSWER, text, step))
        if unasked and self._chosen:
            session.warn(f"there was no time to try {', '.join(sorted(unasked))} on all new cases")

    def save(self, project: ProjectFiles) -> None:
        problem = self._selection.problem
        needs_answer = problem.reference or not problem.objective
        for answer in self._by_size():
            case = answer.expected_runs[0].case
            _, generator, stores_answer = self._slow.get(answer.input.text, SlowCase(answer))
            expected = case.expected if needs_answer and stores_answer else {}
            case = replace(case, name=self._name(answer), expected=expected)
            saved = save_case(self._selection.home_for_saving(project), case, generator=generator)
            if saved.new:
                self.names[answer.input.text], self.saved_to = saved.name, short_path(saved.path)

    def _by_size(self) -> list[Answer]:
        return [self._chosen[text] for text in sorted(self._chosen, key=len)]
