"""Choosing inputs on which the solution does something that it does on no case."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import takewhile
from operator import attrgetter

from judge.content import Bytes
from judge.execution.threads import in_parallel
from judge.judging.profiling import Profiler
from judge.judging.profiling.counts import EQUAL, GREATER, LESS
from judge.search.audit.new_inputs import NewInputs
from judge.search.audit.subject import Subject
from judge.search.budget import Budget
from judge.search.guidance.answers import largest_number
from judge.search.inputs import Answer, ExpectedRun
from judge.search.oracle import CASE_NAME

_PROFILE_SECONDS, _LEAST_SECONDS = 0.3, 1
_OVERFLOW_BITS = (31, 32, 53, 63)
# How often a line runs is no feature. There is always a new count, so each audit would add cases.
Features = frozenset[object]


class NewCoverage:
    def __init__(self, subject: Subject, inputs: NewInputs) -> None:
        self._subject, self._inputs, self._session = subject, inputs, inputs.oracle.session
        case = subject.plan.problem.new_case(CASE_NAME, Bytes())
        job = subject.plan.job(subject.solution, case, subject.plan.selection.parts[-1])
        self._profiler = Profiler.of_job(self._session, job)

    def choices(self, chosen: Iterable[Answer], budget: Budget) -> Iterator[Answer]:
        """Yield valid inputs that add to the cases and the chosen ones, the most useful first."""
        if not (candidates := self._inputs.candidates()):
            return iter(())
        known = [*self._subject.suite, *(run for own in chosen for run in own.expected_runs)]
        covered: set[object] = {feature for run in known for feature in _of_answer(run)}
        self._profiler.prepare()
        seconds = max(budget.seconds_left, _LEAST_SECONDS)
        # The cases may take longer, since what only an untried one reaches would seem new.
        for_cases = Budget.of(2 * seconds)
        texts = dict.fromkeys(run.case.input for run in sorted(known, key=attrgetter("seconds")))
        timely = takewhile(lambda _: not for_cases.is_spent(), texts)
        in_parallel(self._session, lambda own: covered.update(self._of_run(own.read())), timely)
        features = {
            own: frozenset().union(*map(_of_answer, own.expected_runs)) for own in candidates
        }

        def study(answer: Answer) -> None:
            features[answer] |= self._of_run(answer.input.text)

        budget = Budget.of(max(budget.seconds_left, _LEAST_SECONDS))
        small = (answer for answer in candidates if not answer.input.is_large)
        in_parallel(self._session, study, takewhile(lambda _: not budget.is_spent(), small))
        new = {answer: own - covered for answer, own in features.items()}
        return self._covering(new)

    def _covering(self, new: Mapping[Answer, Features]) -> Iterator[Answer]:
        left = dict(new)
        while left := {answer: own for answer, own in left.items() if own}:
            best = max(left, key=lambda answer: (len(left[answer]), -len(answer.input.text)))
            gained = left.pop(best)
            if self._inputs.oracle.is_valid(best.input.text):
                left = {answer: own - gained for answer, own in left.items()}
                yield best

    def _of_run(self, text: bytes) -> Features:
        """Give the code that runs, and the sides of comparisons. EQUAL is an exact boundary."""
        if not (profile := self._profiler.profile(text, _PROFILE_SECONDS)):
            return frozenset()
        every_side = LESS, EQUAL, GREATER
        sides = (
            (at, side) for at, met in profile.sides.items() for side in every_side if met & side
        )
        return frozenset([*profile.counts, *sides])


def _of_answer(run: ExpectedRun) -> Features:
    """Give the types of numbers that the answer is too large for."""
    output = run.case.expected.get(run.part)
    bits = largest_number([output] if output else []).bit_length()
    return frozenset(("answer", run.part, width) for width in _OVERFLOW_BITS if bits > width)
