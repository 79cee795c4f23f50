"""Finding a description of a problem's input, from whatever is at hand."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from judge.errors import JudgeError, short_path
from judge.input_spec.from_statement.layout import StatedInput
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
from judge.input_spec.language import reading
from judge.input_spec.language.checking import objection
from judge.input_spec.language.description import Description
from judge.input_spec.language.extension import extended
from judge.judging.generator import Generator, GeneratorFailure
from judge.judging.session import Session
from judge.judging.stated import stated_input_of
from judge.model.problem import Problem, Source
from judge.programs.scan import scan
from judge.search.budget import Budget
from judge.search.inputs import RatedGenerator, Trust
from judge.search.oracle import Oracle
from judge.units import count

UNCHECKED = "# Correct these from the statement, and then delete this line."
CONFIRMING_STEP = "Use `judge describe` with --save, and correct what that saves."
_GENERATED = 40
_GENERATED_SAMPLES = 5
_MOST_FILES = 10
_MOST_BYTES = 300_000
_LARGEST_CHECKED = 100_000
_FORMAT_HINT = (
    "A list on one line is `a[n]`. A decimal needs bounds such as `0.0 <= x <= 1.0`. A word, or a"
    " row of a grid, needs a constraint such as `s matches [a-z]+`."
)


class Describer:
    def __init__(self, oracle: Oracle, generated: Iterable[bytes] = ()) -> None:
        """`generated` are more inputs to learn from, besides the problem's cases."""
        self._oracle, self._validators = oracle, oracle.validators
        self._problem = problem = oracle.problem
        if not any(case.has_input for case in problem.cases):
            oracle.runner.generated.make_inputs(problem, problem.cases[:_GENERATED_SAMPLES])
        self.samples = [*samples_of(problem.cases), *_spread(generated)]
        self.texts = [sample.text for sample in self.samples]
        solutions = [*filter(None, [problem.reference]), *oracle.plan.selection.solutions]
        self._hints = hints_from(_texts(solution.source for solution in solutions))
        self._validator_hints = hints_from(_texts(own.source for own in self._validators))

    def from_checktestdata(self) -> tuple[Description, Path] | None:
        paths = (validator.source.path for validator in self._validators)
        for path in (path for path in paths if path.suffix == ".ctd"):
            if description := translated(path.read_bytes(), self.texts):
                return description, path
        return None

    @cached_property
    def stated(self) -> StatedInput | None:
        """Read what the statement says about the input, if there is one and its format is clear."""
        return stated_input_of(self._problem, self.samples, self._hints)

    def from_statement(self, is_announced: bool = False) -> RatedGenerator | None:
        """Give a generator of the statement's inputs. A note may say so, or why there is none."""
        if (path := self._problem.statement) is None:
            return None
        generator, cause = None, "the judge finds no format in it that fits the samples"
        try:
            if stated := self.stated:
                trust = Trust.PARTIAL if stated.unread else Trust.STATED
                generator = self.generator(stated.description, trust)
                generator.check_satisfiable()
        except JudgeError as error:
            generator, cause = None, error.cause
        if is_announced:
            name, note = short_path(path), self._oracle.session.observer.note
            unused = f"The judge cannot make inputs by the rules of {name}: {cause}."
            note(f"The inputs follow {name}." if generator else unused)
        return generator

    def generator(self, description: Description, trust: Trust) -> RatedGenerator:
        return rated(self._oracle, description, trust, self.vocabulary(description))

    def guess(self, is_tested: bool = True, seconds: float = math.inf) -> Guess | None:
        """Guess from the samples. A validator, or else the reference, tests each layout.

        After `seconds`, every test passes, so the likeliest layout that is left is taken.
        """
        self._oracle.session.observer.progress(
            "guessing the format; samples:", len(self.samples), None
        )
        found = guesses(self.samples, self._hints)
        if not is_tested or not (self._validators or self._problem.reference):
            return next(found, None)
        accepts = self._oracle.is_accepted if self._validators else self._oracle.is_answerable
        budget = Budget.of(seconds)
        return best_guess(found, lambda text: budget.is_spent() or accepts(text))

    def prober(self, guess: Guess, accepts: Accepts | None = None) -> Prober:
        accepts = accepts or self._oracle.is_accepted
        return Prober(guess, self.texts, accepts, self._validator_hints.numbers)

    def vocabulary(self, description: Description) -> Vocabulary:
        return vocabulary_of(description, self.texts, self._hints)

    def best(self) -> tuple[Description, str]:
        """Give the best description that can be had, and say where it is from."""
        if found := self.from_checktestdata():
            return found[0], f"translated from {found[1].name}"
        name, hint = self._problem.name, "Write `input_format` and `constraints` yourself."
        if not self.samples:
            refuse_large_samples(self._problem)
            raise JudgeError(
                f"{name} has no sample to learn its input from", hint="Add one with `judge add`."
            )
        if (guess := self.guess()) is None:
            raise JudgeError(f"the judge cannot guess the format of {name}'s input", hint=hint)
        inputs = count(len(self.samples), "input")
        if not self._validators:
            description = guess.widened(Widening.ROUNDER).shrinkable().description()
            return description, f"guessed from {inputs}"
        prober = self.prober(guess)
        prober.learn()
        prober.learn_sizes()
        return prober.guess.description(), f"guessed from {inputs}, and by asking the validator"


def rated(
    oracle: Oracle, description: Description, trust: Trust, vocabulary: Vocabulary | None = None
) -> RatedGenerator:
    """Make a generator that keeps the user's extra constraints too. Validators make it sure."""
    for rule in oracle.problem.extra_constraints:
        try:
            description = extended(description, rule)
        except JudgeError as error:
            oracle.session.warn(f"one of the extra_constraints is not used: {error.cause}")
    return RatedGenerator(description, Trust.SURE if oracle.validators else trust, vocabulary)


def trust_in(declared: Description) -> Trust:
    return Trust.PARTIAL if is_saved_guess(declared) else Trust.SURE


def is_saved_guess(description: Description | None) -> bool:
    """Whether `judge describe` saved this, and the user has not corrected it."""
    return description is not None and UNCHECKED in description.constraints


def check_cases(session: Session, problem: Problem) -> None:
    """Refuse a format that the problem's own cases do not have. Constraints may be narrower."""
    description = problem.description
    for case in problem.cases if description else ():
        text = b"" if case.recipe else case.input.head(_LARGEST_CHECKED + 1)
        if not description or case.recipe or len(text) > _LARGEST_CHECKED:
            continue
        try:
            reading.read(description, text)
        except reading.Invalid as invalid:
            cause = f"the case '{case.name}' does not fit this format: {invalid}"
            raise JudgeError(cause, description.format_tree[0].clause.place, _FORMAT_HINT) from None
        if fault := objection(description, text):
            session.warn(f"no input will be like the case '{case.name}': {fault}")
            return


def generator_outputs(session: Session, problem: Problem) -> list[bytes]:
    """Give some inputs from the problem's generator, if it has one that works."""
    if problem.generator is None:
        return []
    generator = Generator(session, problem.generator)
    try:
        return [generator.generate(seed) for seed in range(1, _GENERATED + 1)]
    except GeneratorFailure as failure:
        session.warn(f"the generator is not used: {failure.cause}")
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


def _texts(sources: Iterable[Source]) -> Iterator[str]:
    for source in (source for source in sources if not source.command):
        files = sorted(source.path.iterdir()) if source.path.is_dir() else [source.path]
        yield from (scan(file).code for file in files[:_MOST_FILES] if file.suffix != ".h")
