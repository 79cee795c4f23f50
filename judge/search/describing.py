"""Finding a description of a problem's input, from whatever is at hand."""

from __future__ import annotations

import math
import time
from collections.abc import Iterable
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from judge.content import Bytes
from judge.errors import JudgeError
from judge.execution.runner import Runner
from judge.input_spec.generate.style import Vocabulary
from judge.input_spec.infer.checktestdata import translated
from judge.input_spec.infer.guess import Guess, Widening
from judge.input_spec.infer.probing import Accepts, Prober, best_guess
from judge.input_spec.infer.samples import (
    Sample,
    guesses,
    refuse_large_samples,
    samples_of,
    vocabulary_of,
)
from judge.input_spec.infer.source_hints import hints_from
from judge.input_spec.language.description import Description
from judge.judging.generator import Generator, GeneratorFailure
from judge.judging.validation import runnable_validators
from judge.model.problem import Problem, Source
from judge.planning.plan import Plan, Row
from judge.programs.entry_points import source_text
from judge.search.trial import is_accepted
from judge.units import count

UNCHECKED = "# Correct these from the statement, and then delete this line."
_GENERATED = 40
_GENERATED_SAMPLES = 5
_MOST_FILES = 10
_MOST_BYTES = 300_000


class Describer:
    def __init__(self, runner: Runner, plan: Plan, generated: Iterable[bytes] = ()) -> None:
        """`generated` are more inputs to learn from, besides the problem's cases."""
        self._runner, self._plan = runner, plan
        problem = plan.problem
        if not any(case.has_input for case in problem.cases):
            runner.generated.make_inputs(problem, problem.cases[:_GENERATED_SAMPLES])
        self.samples = [*samples_of(problem.cases), *_spread(generated)]
        self.texts = [one.text for one in self.samples]
        self._validators = runnable_validators(runner.session, problem.validators)
        programs = [*filter(None, [problem.reference]), *plan.selection.solutions]
        self._hints = hints_from(text for one in programs for text in _texts(one.source))
        self._validator_hints = hints_from(
            text for one in self._validators for text in _texts(one.source)
        )

    @property
    def has_validator(self) -> bool:
        return bool(self._validators)

    def is_valid(self, text: bytes) -> bool:
        return is_accepted(self._runner, self._plan.problem, text)

    def from_checktestdata(self) -> tuple[Description, Path] | None:
        for path in (
            one.source.path for one in self._validators if one.source.path.suffix == ".ctd"
        ):
            if description := translated(path.read_bytes(), self.texts):
                return description, path
        return None

    def guess(self, is_tested: bool = True, seconds: float = math.inf) -> Guess | None:
        """Guess from the samples. A validator, or else the reference, tests each layout.

        After `seconds`, every test passes, so the likeliest layout that is left is taken.
        """
        self._runner.session.observer.progress(
            "guessing the format; samples:", len(self.samples), None
        )
        found = guesses(self.samples, self._hints)
        if not is_tested or not (self._validators or self._plan.problem.reference):
            return next(found, None)
        accepts = self.is_valid if self._validators else self._is_answered
        deadline = time.monotonic() + seconds
        return best_guess(found, lambda text: time.monotonic() > deadline or accepts(text))

    def prober(self, guess: Guess, accepts: Accepts | None = None) -> Prober:
        return Prober(guess, self.texts, accepts or self.is_valid, self._validator_hints.numbers)

    def vocabulary(self, description: Description) -> Vocabulary:
        return vocabulary_of(description, self.texts, self._hints)

    def best(self) -> tuple[Description, str]:
        """Give the best description that can be had, and say where it is from."""
        if found := self.from_checktestdata():
            return found[0], f"translated from {found[1].name}"
        name, hint = self._plan.problem.name, "Write `input_format` and `constraints` yourself."
        if not self.samples:
            refuse_large_samples(self._plan.problem)
            raise JudgeError(
                f"{name} has no sample to learn its input from", hint="Add one with `judge add`."
            )
        if (guess := self.guess()) is None:
            raise JudgeError(f"the judge cannot guess the format of {name}'s input", hint=hint)
        inputs = count(len(self.samples), "input")
        if not self._validators:
            return guess.widened(
                Widening.ROUNDER
            ).shrinkable().description(), f"guessed from {inputs}"
        prober = self.prober(guess)
        prober.learn()
        prober.learn_sizes()
        return prober.guess.description(), f"guessed from {inputs}, and by asking the validator"

    def _is_answered(self, text: bytes) -> bool:
        plan, reference = self._plan, self._plan.problem.reference
        assert reference
        case = plan.problem.new_case("probe", Bytes(text))
        case = replace(case, limits=replace(case.limits, time=min(case.limits.time, 1)))
        row = Row(plan, 0, case, plan.selection.parts[0], [reference])
        return self._runner.attempt(row, reference).outcome.verdict.passed


def generator_outputs(runner: Runner, problem: Problem) -> list[bytes]:
    """Give some inputs from the problem's generator, if it has one that works."""
    if problem.generator is None:
        return []
    generator = Generator(runner.session, problem.generator)
    try:
        return [generator.generate(seed).text for seed in range(1, _GENERATED + 1)]
    except GeneratorFailure as failure:
        runner.session.warn(f"the generator is not used: {failure.cause}")
        return []


def _spread(generated: Iterable[bytes]) -> list[Sample]:
    """Choose the first input, the smallest ones, and some of each larger size."""
    first, *others = [*generated] or [b""]
    texts = sorted(set(others), key=len)
    chosen = [first, *texts[:_GENERATED], *texts[_GENERATED :: len(texts) // 10 + 1]]
    sizes = accumulate(map(len, chosen))
    return [
        Sample(text)
        for text, size in zip(chosen, sizes, strict=True)
        if text.strip() and size <= _MOST_BYTES
    ]


def _texts(source: Source) -> list[str]:
    if source.command:
        return []
    files = sorted(source.path.iterdir()) if source.path.is_dir() else [source.path]
    return [source_text(one) for one in files[:_MOST_FILES] if one.is_file() and one.suffix != ".h"]
