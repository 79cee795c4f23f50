"""New inputs for an audit, each with an answer that the solution and the reference agree on."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from random import Random

from judge.content import decode
from judge.execution.runner import Runner
from judge.input_spec.generate.generator import InputGenerator
from judge.input_spec.language.checking import objection
from judge.judging.generator import Generated, Generator, GeneratorFailure
from judge.model.gaps import Gap, GapKind
from judge.model.result import Basis, Result
from judge.model.verdict import Verdict
from judge.planning.plan import Plan
from judge.reports.text import cut, escape
from judge.search.audit.subject import Check, Subject
from judge.search.describing import UNCHECKED
from judge.search.stress.explorer import Explorer
from judge.search.stress.search import Round
from judge.search.stress.strategies import behaviour_of
from judge.search.trial import Trial, is_accepted, try_input
from judge.units import MB

_LARGE_BYTES = 3000
_REFERENCE_SECONDS = 3
_MOST_REPEATS = 300  # Inputs in a row that are not new, after which a generator has no more.
_ENOUGH_INPUTS = 100
_WRONG = (Verdict.WA, Verdict.RE)
_NAN = re.compile(rb"\b(?:nan|NaN)\b")


@dataclass(frozen=True, eq=False)
class Probe:
    text: bytes
    checks: tuple[Check, ...]  # One for each part.
    behaviour: object
    is_vouched: bool  # If the validators accept it too.
    generated: Generated | None = None  # Set if it is from the problem's generator.

    @property
    def is_large(self) -> bool:
        return len(self.text) > _LARGE_BYTES

    @property
    def seconds(self) -> float:
        return sum(check.seconds for check in self.checks)

    @cached_property
    def answer_digests(self) -> tuple[str, ...]:
        return tuple(check.case.expected[check.part].digest() for check in self.checks)


class Inputs:
    def __init__(
        self,
        runner: Runner,
        subject: Subject,
        seed: int,
        seconds: float,
        receive: Callable[[Probe], None],
    ) -> None:
        self._runner, self._subject, self._seed, self.receive = runner, subject, seed, receive
        problem = subject.plan.problem
        patience = min(problem.limits.time, _REFERENCE_SECONDS)
        self._plan = Plan(subject.plan.selection, runner.session.state, patience)
        self._numbers = count()
        self._validity: dict[int, bool] = {}
        self._seen: set[int] = set()
        self._repeats = 0
        self._expects_nan = _has_nan(subject.suite)
        self._faults: dict[str, str] = {}  # The first of each kind.
        self._generator_fault = ""
        self.own_failure: tuple[Probe, Result] | None = None  # Against the reference.
        self.generator = Generator(runner.session, problem.generator) if problem.generator else None
        self.explorer: Explorer | None = None
        if problem.is_validated or not self.generator:
            self.explorer = Explorer(runner, subject.plan, seed, seconds, self._on_round)

    @property
    def described(self) -> InputGenerator | None:
        return self.explorer.described if self.explorer else None

    def make_one(self, deadline: float) -> bool:
        """Make an input, and hand it over. It returns whether there may be more."""
        number = next(self._numbers)
        generator = self.generator if self._repeats < _MOST_REPEATS else None
        explorer = self.explorer if number % 2 or not generator else None
        if explorer and explorer.play(number, deadline):
            return True
        if generator:
            self._generate(generator, self._seed + number)
        return generator is not None

    def favour(self, probe: Probe) -> None:
        """Make more inputs like one that has caught a bug."""
        if self.explorer:
            self.explorer.corpus.favour(probe.text)

    def answered(self, text: bytes, is_vouched: bool) -> Probe | None:
        """Get an input's answers. It is not shown to the validators."""
        trial = try_input(self._runner, self._plan, text, reference_may_fail=True, is_valid=True)
        return self._probe(trial, is_vouched)

    def is_valid(self, text: bytes) -> bool:
        if (key := hash(text)) not in self._validity:
            problem = self._plan.problem
            is_broken = problem.description and objection(problem.description, text)
            self._validity[key] = not is_broken and is_accepted(self._runner, problem, text)
        return self._validity[key]

    def weaknesses(self, rounds: int) -> Iterator[str]:
        yield from filter(None, (*self._faults.values(), self._generator_fault))
        if self.explorer:
            yield from self.explorer.weaknesses(rounds, rounds, has_one_answer=False)

    @property
    def suspicions(self) -> list[Gap]:
        """The signs that the solution itself is wrong."""
        step = "Fix the solution, or add the rule to `constraints`."
        return [Gap(GapKind.DOUBTFUL_ANSWER, text, step) for text in self._faults.values()]

    def gaps(self, rounds: int) -> Iterator[Gap]:
        """Say why the new inputs may have missed a bug."""
        kind, problem = GapKind.WEAK_SEARCH, self._plan.problem
        is_described = problem.description and UNCHECKED not in problem.description.constraints
        if not (is_described or problem.validators or problem.generator):
            text = "the inputs are guessed from the samples, so they may miss what matters"
            yield Gap(kind, text, "Use `judge describe` with --save, and correct what that saves.")
        if self._generator_fault and rounds < _ENOUGH_INPUTS:
            yield Gap(kind, self._generator_fault, "Fix the generator.")
        if self.explorer:
            yield from self.explorer.gaps(rounds)

    def _generate(self, generator: Generator, seed: int) -> None:
        # Small inputs are quick to try. But a generator need not take a size at all.
        random = Random(seed)
        size = (
            random.randint(1, 12) if generator.call.takes_size and random.random() < 0.4 else None
        )
        self._repeats += 1
        try:
            generated = generator.generate(seed, size)
        except GeneratorFailure as failure:
            if size is None:
                self._generator_fault = self._generator_fault or failure.cause
            return
        if hash(generated.text) not in self._seen:
            self._seen.add(hash(generated.text))
            if probe := self.answered(generated.text, is_vouched=True):
                self._repeats = 0
                self.receive(replace(probe, generated=generated))

    def _on_round(self, played: Round) -> None:
        if played.trial and (probe := self._probe(played.trial, played.is_vouched)):
            self.receive(probe)

    def _probe(self, trial: Trial, is_vouched: bool) -> Probe | None:
        text, case = trial.case.input.read(), trial.case
        results = [one for one in trial.results if one.verdict is not Verdict.SKIP]
        if trial.fault or trial.failed_reference or not results:
            return None
        case = replace(case, expected={**case.expected, **trial.trusted})
        if not all(one.part in case.expected for one in results):
            return None
        checks = tuple(Check(case, one.part, one.cpu_ms / 1000) for one in results)
        probe = Probe(text, checks, behaviour_of(text, results), is_vouched)
        if not self._expects_nan and _has_nan(checks) and not _NAN.search(text):
            if "nan" not in self._faults and self.is_valid(text):
                self._note_fault("nan", f"the answer to the input {_quoted(text)} is not a number")
            return None
        for wrong in (one for one in results if one.verdict in _WRONG and is_vouched):
            self._note_own_failure(probe, wrong)
        return probe if all(one.verdict.passed and not one.is_suspect for one in results) else None

    def _note_own_failure(self, probe: Probe, wrong: Result) -> None:
        is_smaller = not self.own_failure or len(probe.text) < len(self.own_failure[0].text)
        if not is_smaller or not self.is_valid(probe.text):
            return
        if wrong.basis is Basis.REFERENCE:
            self.own_failure = probe, wrong
        else:
            what = f"{wrong.solution} gets {wrong.verdict} on the input {_quoted(probe.text)}"
            self._note_fault("rejected", what)

    def _note_fault(self, kind: str, what: str) -> None:
        self._faults.setdefault(
            kind,
            f"{what}, so such inputs are not used. The solution has a bug, or else the input"
            " breaks a rule that the judge does not know",
        )


def _has_nan(checks: Iterable[Check]) -> bool:
    answers = (check.case.expected.get(check.part) for check in checks)
    return any(answer is not None and _NAN.search(answer.head(MB)) for answer in answers)


def _quoted(text: bytes) -> str:
    return f'"{cut(escape(decode(text[:200])), 80)}"'
