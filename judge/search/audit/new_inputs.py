"""An audit's search for new inputs. Only one on which the solution is surely right is of use."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, count, takewhile, zip_longest
from operator import itemgetter

from judge.execution.runner import Runner
from judge.execution.threads import in_parallel
from judge.input_spec.language.description import Description
from judge.judging.generator import Generator
from judge.model.gaps import Gap, GapKind
from judge.model.result import Basis, Result
from judge.model.verdict import Verdict
from judge.planning.plan import Plan
from judge.search.audit.subject import Subject
from judge.search.budget import Budget
from judge.search.corpus import Corpus
from judge.search.describing import CONFIRMING_STEP, Describer, is_saved_guess
from judge.search.engine import Fails, Search, Sources
from judge.search.guidance.sources import OnAnswer, guided
from judge.search.input_sources import MixedSizeInputs
from judge.search.inputs import Answer, ExpectedRun, Input, RatedGenerator, Trust
from judge.search.mix import Mix, MixOptions
from judge.search.oracle import Oracle
from judge.search.triage import SECONDS_WHEN_LARGE
from judge.units import MB

_CORPUS_ROOM = 200 * MB
_ENOUGH_INPUTS = 100
_MOST_SMALL, _SMALL_BYTES = 3000, 10_000  # The bytes are those of an answer.
_SHARE_OF_THE_LIMIT = 0.5  # A slower or busier machine must pass a new case too.
_WRONG = (Verdict.WA, Verdict.RE)
_NAN = re.compile(rb"\b(?:nan|NaN)\b")


class NewInputs:
    def __init__(self, runner: Runner, subject: Subject, seed: int, seconds: float) -> None:
        session, self._problem = runner.session, subject.plan.problem
        self.patience = patience = min(self._problem.limits.time, SECONDS_WHEN_LARGE)
        self.oracle = Oracle(runner, Plan(subject.plan.selection, session.state, patience))
        self.own_failure: tuple[Answer, Result] | None = None  # Against the reference.
        self._expects_nan = _has_nan(subject.suite)
        self._faults: dict[str, str] = {}  # The first of each kind.
        self._admitted = 0
        self._small: deque[Answer] = deque(maxlen=_MOST_SMALL)
        self._on_answer: OnAnswer = lambda _: None
        self.most_seconds = _SHARE_OF_THE_LIMIT * self._problem.limits.time  # For a new case.
        self.has_met_limit = False  # The solution needs longer on some valid input.
        call = self._problem.generator
        self._generated = MixedSizeInputs(Generator(session, call), seed) if call else None
        self._mix = None
        # The bounds that the cases should reach.
        self.declared = self._problem.description or _fully_stated(self.oracle)
        self.is_validated = bool(self.oracle.validators) or not (
            self.declared is None or is_saved_guess(self.declared)
        )
        if self.is_validated or not call:
            options = MixOptions(seconds, is_cautious=True, corpus_room=_CORPUS_ROOM)
            self._mix = Mix(self.oracle, options)
        self.corpus = self._mix.corpus if self._mix else Corpus(room=_CORPUS_ROOM)
        self._search = Search(self.oracle, Sources(self.corpus, self._generated, self._mix), seed)

    @property
    def description(self) -> RatedGenerator | None:
        return self._mix.description if self._mix else None

    @property
    def has_run_out(self) -> bool:
        return self._search.has_run_out

    @property
    def scalable(self) -> list[tuple[RatedGenerator, bool]]:
        """List the descriptions that give valid inputs, those with the real bounds last."""
        scalable = self._mix.scalable if self._mix else []
        return sorted((own for own in scalable if own[0].trust.is_enough), key=itemgetter(1))

    @contextmanager
    def guided(self) -> Iterator[None]:
        """In this block, new inputs also aim at new code, boundaries and large answers."""
        with guided(self.oracle, self._mix, self._keep_if_small) as self._on_answer:
            yield

    def _keep_if_small(self, answer: Answer) -> None:
        is_short = all(
            len(own.head(_SMALL_BYTES)) < _SMALL_BYTES for own in answer.trusted.values()
        )
        if is_short and not answer.input.is_large:
            self._small.append(answer)

    def explore(self, wanted: int, budget: Budget) -> None:
        """Make inputs until this many have been of use."""

        def goes_on(_: int) -> bool:
            return self._admitted < wanted and not (self.has_run_out or budget.is_spent())

        def step(_: int) -> None:
            self.try_next(lambda _: False, budget)
            self.oracle.session.observer.progress("new inputs:", self._admitted, None)

        in_parallel(self.oracle.session, step, takewhile(goes_on, count()))

    def is_near_limit(self, given: Input, seconds: float) -> bool:
        """Whether the solution takes too long for an input to become a case."""
        if (is_near := seconds > self.most_seconds) and not self.has_met_limit:
            self.has_met_limit = self.oracle.is_valid(given.text)
        return is_near

    def try_next(self, fails: Fails, budget: Budget) -> None:
        """Make an input, and hand it to `fails` if it is of use."""

        def anything_fails(answer: Answer) -> bool:
            if not self._admits(answer):
                return bool(answer.symptoms)
            self._admitted += 1
            self._on_answer(answer)
            return fails(answer)

        self._search.step(anything_fails, budget)

    def answered(self, given: Input) -> Answer | None:
        """Get an input's answers, if it is of use. It is not shown to the validators."""
        reply = self.oracle.answer(given)
        return reply if isinstance(reply, Answer) and self._admits(reply) else None

    def kept(self) -> list[Answer]:
        """List a sample of the inputs so far, in an order in which they differ most."""
        return [answer for answer in self.corpus.answers() if not self._is_nan(answer)]

    def candidates(self) -> list[Answer]:
        """List the varied and the latest inputs by turns. The validators may not have seen all."""
        turns = chain.from_iterable(zip_longest(self.kept(), reversed(self._small)))
        return [answer for answer in dict.fromkeys(turns) if answer and answer.input.is_validated]

    def _admits(self, answer: Answer) -> bool:
        """Say whether an input is of use, and note what it shows about the solution itself."""
        given = answer.input
        if self._is_nan(answer):
            if "nan" not in self._faults and self.oracle.is_valid(given.text):
                self._note_fault("nan", f"the answer to the input {given.quoted} is not a number")
            return False
        for result in answer.results if answer.expected_runs and given.is_validated else ():
            if result.verdict in _WRONG:
                self._note_own_failure(answer, result)
        return answer.is_agreed

    def _is_nan(self, answer: Answer) -> bool:
        if self._expects_nan or not _has_nan(answer.expected_runs):
            return False
        return not _NAN.search(answer.input.text)

    def _note_own_failure(self, answer: Answer, wrong: Result) -> None:
        given, known = answer.input, self.own_failure
        is_smaller = not known or len(given.text) < len(known[0].input.text)
        if not is_smaller or not self.oracle.is_valid(given.text):
            return
        if wrong.basis is Basis.REFERENCE:
            self.own_failure = answer, wrong
        else:
            what = f"{wrong.solution} gets {wrong.verdict} on the input {given.quoted}"
            self._note_fault("rejected", what)

    def _note_fault(self, kind: str, what: str) -> None:
        self._faults.setdefault(
            kind,
            f"{what}, so such inputs are not used. The solution has a bug, or else the input"
            " breaks a rule that the judge does not know",
        )

    def warnings(self) -> Iterator[str]:
        yield from self._faults.values()
        if self._generated and self._generated.fault:
            yield self._generated.fault
        yield from self._mix.warnings() if self._mix else ()

    def suspicions(self) -> list[Gap]:
        """List the signs that the solution itself is wrong."""
        step = "Fix the solution, or add the rule to `constraints`."
        return [Gap(GapKind.DOUBTFUL_ANSWER, text, step) for text in self._faults.values()]

    def gaps(self) -> Iterator[Gap]:
        """Say why the new inputs may have missed a bug."""
        kind = GapKind.WEAK_SEARCH
        if not (self.is_validated or self._problem.generator):
            text = "the inputs are guessed from the samples, so they may miss what matters"
            if self._mix and self._mix.unread:
                text = "not all rules of the statement were understood, so the inputs may miss some"
            yield Gap(kind, text, CONFIRMING_STEP)
        if self._generated and self._generated.fault and self._admitted < _ENOUGH_INPUTS:
            yield Gap(kind, self._generated.fault, "Fix the generator.")
        yield from self._search.gaps(self._admitted)


def _fully_stated(oracle: Oracle) -> Description | None:
    stated = Describer(oracle).from_statement() if oracle.problem.statement else None
    return stated.description if stated and stated.trust is Trust.STATED else None


def _has_nan(runs: Iterable[ExpectedRun]) -> bool:
    outputs = (run.case.expected.get(run.part) for run in runs)
    return any(output is not None and _NAN.search(output.head(MB)) for output in outputs)
