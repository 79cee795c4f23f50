"""What a stress test does with a failure: it confirms it, shrinks it, and saves it as a case."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from judge.assessment.assess import assess, in_order
from judge.assessment.collector import summarise, summarise_case
from judge.assessment.finding import BusyLine, Finding
from judge.assessment.report import Report
from judge.deadlines import OutOfTime
from judge.errors import JudgeError, short_path
from judge.formats.loaded import Home
from judge.formats.saving import save_case
from judge.input_spec.from_statement.layout import Unread
from judge.input_spec.generate.generator import InputGenerator
from judge.input_spec.language.checking import values_of
from judge.input_spec.shrink.described import STATE_LEFT_OVER, failing_tests, with_tests
from judge.model.problem import Case
from judge.model.summary import RunSummary
from judge.model.verdict import ALL_ACCEPTED, Verdict
from judge.planning.selection import Selection
from judge.reports.attachments import TextCollector
from judge.search.attacks.blame import with_cause
from judge.search.budget import CONFIRMING_SECONDS, Budget, finishes
from judge.search.inputs import Answer, Input
from judge.search.oracle import Oracle
from judge.search.shrinking import Shrinker
from judge.search.slow.costs import profiler_for
from judge.search.stress.suspects import Stretch, Suspects

_REPEATS = 2
# An input that only just times out would make a case that fails now and then.
_TIMEOUT_MARGIN = 2
_SAMPLING_SECONDS = 2
_MOST_DEPARTURES = 5
# Beside a rule that was not read, only a risky departure is worth the user's time.
_NOTABLE_RISK, _NOTABLE_BESIDE_UNREAD = 0.1, 0.4


class Investigation:
    def __init__(self, oracle: Oracle, found: Answer, suspects: Suspects | None = None) -> None:
        """With `suspects`, shrinking does not take an input further from the samples."""
        self._suspects = suspects
        self.stretch = self._limit = Stretch([])
        if suspects and not found.input.is_validated:
            self.stretch = self._limit = suspects.stretch_of_failure(found)
        self._oracle, self._found, self._symptom = oracle, found, found.symptoms[0]
        self._best = found
        self._best_validated = found if found.input.is_validated else None
        self._remarks = [found.remark] if found.remark else []
        self._hot_lines: tuple[BusyLine, ...] = ()
        self.is_flaky = False
        self._is_shrunk = False
        solutions, reference = found.plan.selection.solutions, found.plan.problem.reference
        # With a reference, the other solutions have no say.
        needed = (self._symptom.solution, reference.name) if reference else None
        self._solutions = [own for own in solutions if not needed or own.name in needed]

    def run(self, shrink_seconds: float, whole: Budget) -> None:
        """No step goes past the `final` of the `whole` search. The failure stands all the same."""
        session, started = self._oracle.session, whole.now()
        session.observer.progress("confirming; rounds:", _REPEATS, None)
        if finishes(session, self._confirm, whole.for_step(CONFIRMING_SECONDS).is_spent):
            if self.is_flaky:
                return
            # The smaller input will be confirmed too, which should take no longer.
            confirmed, budget = self._best, whole.for_step(shrink_seconds, whole.now() - started)
            if self._symptom.verdict is Verdict.TLE:
                finishes(session, self._find_hot_lines, budget.is_spent)
            if self._found.input.recipe:
                finishes(session, self._name_attack, whole.for_step(CONFIRMING_SECONDS).is_spent)
            if self._is_kept_whole:
                return
            finishes(session, lambda: self._shrink(budget), budget.is_spent)
            if not self._is_shrunk:
                self._remarks.append("Shrinking used up its time; --shrink-time gives it more.")
            if self._best is confirmed:
                return
            if finishes(session, self._confirm, whole.for_step(CONFIRMING_SECONDS).is_spent):
                return
        self._remarks.append("It is too slow to try again on all solutions.")

    @property
    def _is_kept_whole(self) -> bool:
        """A smaller worst case would only be nearer to the limit, and a guessed size no surer."""
        given, is_timeout = self._found.input, self._symptom.verdict is Verdict.TLE
        is_worst_case = is_timeout and given.is_large and bool(given.shape) and not given.cure
        return is_worst_case or (given.origin is not None and not given.is_validated)

    def _find_hot_lines(self) -> None:
        profiler = profiler_for(self._oracle, self._found, self._symptom.solution)
        seconds = min(self._found.case.limits.time, _SAMPLING_SECONDS)
        self._hot_lines = tuple(
            BusyLine(short_path(own.file), own.line, own.text, own.share)
            for own in profiler.hot_lines(self._found.input.text, seconds)
        )

    def _confirm(self) -> None:
        """Repeat the best input on all solutions."""
        best = self._best
        # A timeout is slow to repeat, and has been tried again already if it was borderline.
        for _ in range(1 if best.symptoms[0].verdict is Verdict.TLE else _REPEATS):
            again = self._oracle.answer(best.input, self._found.plan)
            if not isinstance(again, Answer) or set(best.symptoms).isdisjoint(again.symptoms):
                self.is_flaky = True
                return
            repeated = again
        self._best = repeated

    def _name_attack(self) -> None:
        self._found = with_cause(self._oracle, self._found, self._symptom, self._hot_lines)

    def _shrink(self, budget: Budget) -> None:
        found = self._found.input
        if found.cure and found.recipe and not found.recipe.colliding:
            # Cutting it down would spoil the attack, or end at an input with another cause.
            all(map(self._keep_if_failing, found.recipe.smaller(found)))
            self._is_shrunk = True
            return
        if self._symptom.verdict is Verdict.TLE and found.is_large and not self._failing(found):
            self._is_shrunk = True  # It lacks the margin that any smaller input would need.
            return
        shrinker = Shrinker(self._oracle, self._found.input, self._keep_if_failing, budget)
        with suppress(OutOfTime):
            total, tests = self._failing_tests(shrinker.description, budget)
            if len(tests) == 1:
                remark = f"Test {tests[0] + 1:,} of its {total:,} was wrong"
                self._remarks.append(f"{remark}, and is also wrong alone.")
            shrinker.run()
            if shrinker.lacks_description:
                self._remarks.append("With a description of the input, it could be shrunk further.")
            description = shrinker.description
            first_line = self._best.input.text.partition(b"\n")[0].strip()
            if not description and first_line.isdigit() and first_line != b"1":
                description = shrinker.guessed_description
            if len(tests := self._failing_tests(description, budget)[1]) > 1:
                self._remarks.append(f"Test {tests[-1] + 1:,} passes alone. {STATE_LEFT_OVER}")
            self._is_shrunk = True

    def _failing_tests(
        self, generator: InputGenerator | None, budget: Budget
    ) -> tuple[int, list[int]]:
        """Give the number of tests in the best input, and the fewest of them that fail."""
        if not generator or not generator.description.tests:
            return 0, []
        values = values_of(generator.description, self._best.input.text)
        total = len(values[generator.description.tests.key]) if values else 0
        if not values or total < 2 or self._symptom.verdict is Verdict.TLE:
            return 0, []

        def fails(chosen: Sequence[int]) -> bool:
            budget.check()
            text = with_tests(generator, values, chosen)
            return text is not None and self._failing(Input(text)) is not None

        return total, failing_tests(total, fails) if with_tests(generator, values, [0]) else []

    def _failing(self, given: Input) -> Answer | None:
        """Judge an input. It is None unless that is valid, and fails in the same way."""
        if not self._oracle.is_valid(given.text):
            return None
        plan, symptom = self._found.plan, self._symptom
        is_timeout = symptom.verdict is Verdict.TLE
        seconds = _TIMEOUT_MARGIN * self._found.case.limits.time if is_timeout else None
        reply = self._oracle.answer(
            given, plan, solutions=self._solutions, parts=[symptom.part], seconds=seconds
        )
        return reply if isinstance(reply, Answer) and symptom in reply.symptoms else None

    def _keep_if_failing(self, given: Input) -> bool:
        found = self._found.input
        if found.cure and found.recipe and not found.recipe.is_kept_in(given.text):
            return False
        suspects, stretch = None if given.is_validated else self._suspects, Stretch([])
        if suspects:
            stretch = suspects.stretch_of(given)
            if given.text in suspects.refused or not stretch.is_within(self._limit):
                return False
        if not (failing := self._failing(given)):
            return False
        if self._suspects and self._suspects.sign_of_misreading(failing):
            return False
        if suspects and not (stretch := suspects.with_signs(failing, stretch)).is_within(
            self._limit
        ):
            return False
        self._best, self.stretch = failing, stretch
        self._limit = stretch if stretch.risk < self._limit.risk else self._limit
        self._best_validated = failing if given.is_validated else self._best_validated
        self._oracle.session.observer.progress("shrinking; bytes left:", len(given.text), None)
        return True

    def finding(self, first_seed: int, unread: Sequence[Unread], is_interrupted: bool) -> Finding:
        best, found = self._best.input, self._found.input
        remarks = ["It was interrupted while shrinking."] if is_interrupted else self._remarks
        texts = TextCollector()
        for row in self._best.rows:
            texts.add(row)
        finding = Finding(
            best.text,
            found.origin.seed if found.origin else first_seed,
            _report(self._found.plan.selection, self._best),
            len(found.text),
            self.is_flaky,
            " ".join(remarks),
            shape=found.shape,
            cure=found.cure,
            case=_case(self._best),
            hot_lines=self._hot_lines,
            attachments=texts.attachments,
        )
        if best.is_validated:
            return finding
        if best.origin:
            chosen = f"the judge chose the size {best.origin.size:,} for the generator"
            return replace(finding, is_validated=False, departures=(chosen,))
        assumed, departures = (
            best.description and best.description.description,
            self.stretch.departures,
        )
        least = _NOTABLE_BESIDE_UNREAD if unread else _NOTABLE_RISK
        # Only the statement can say whether a value beyond the samples' range is allowed.
        notable = (own for own in departures if own.risk >= least or (own.is_range and not unread))
        shown = [own for own in notable if own.is_shown]
        return replace(
            finding,
            is_validated=False,
            assumed=(assumed.input_format, assumed.constraints) if assumed else None,
            valid_input=self._best_validated.input.text if self._best_validated else None,
            unread=tuple(map(_sentence, unread)),
            departures=tuple(departure.text for departure in shown[:_MOST_DEPARTURES]),
            suspected_rule=next((own.rule for own in departures if own.rule), ""),
        )

    def saved(self, finding: Finding, home: Callable[[], Home], is_asked: bool) -> Finding:
        """Save the finding. If it was shrunk by a guess, save the valid input that it came from."""
        if is_asked or finding.is_validated:
            return saved(finding, home)
        if not self._best_validated:
            return finding
        finding = saved(finding, home, _case(self._best_validated))
        remark = " That is the valid input. To save the small one, add --save."
        return replace(
            finding, saving_remark=finding.saving_remark + remark * bool(finding.saved_to)
        )


def _sentence(unread: Unread) -> str:
    if unread.words and unread.cause:
        return f'"{unread.words}" ({unread.cause})'
    return unread.cause or f'"{unread.words}"'


def _report(selection: Selection, answer: Answer) -> Report:
    """Report on the failing input. Here a declared failure is a finding like any other."""
    solutions = tuple(replace(own, expectations=ALL_ACCEPTED) for own in selection.solutions)
    shown = replace(
        selection, solutions=solutions, complete=False, rerun_arguments=(), outside_paths={}
    )
    summary = summarise(shown, [summarise_case(answer.case, 0, failed=True)])
    return assess(RunSummary((summary,)), in_order([summary], answer.results))


def _case(answer: Answer) -> Case:
    # A case that gives some parts' answers runs only those, so the failing part must be one.
    expected = answer.trusted if answer.symptoms[0].part in answer.trusted else {}
    name = f"stress-{answer.case.input.digest()[:8]}"
    return replace(answer.plan.problem.new_case(name, answer.case.input), expected=expected)


def saved(finding: Finding, home: Callable[[], Home], case: Case | None = None) -> Finding:
    """Save a finding's own case, or another one for it."""
    case = case or finding.case
    assert case
    try:
        entry = save_case(home(), case)
    except JudgeError as error:
        return replace(finding, saving_remark=f"It could not be saved: {error}")
    where = short_path(entry.path)
    remark = f"{'Saved as' if entry.new else 'Already'} {entry.name} in {where}"
    remark += "." if case.expected else ", without an expected output: no answer was trusted."
    return replace(finding, saved_to=where, saving_remark=remark)
