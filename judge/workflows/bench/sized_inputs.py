"""Inputs of a given size, from the problem's generator or else from its description."""

from __future__ import annotations

from random import Random

from judge.errors import JudgeError
from judge.input_spec.generate.generator import InputGenerator
from judge.input_spec.generate.style import PLAIN
from judge.input_spec.infer.guess import Widening
from judge.input_spec.language.description import Description
from judge.judging.generator import Generator, GeneratorFailure
from judge.search.describing import Describer, is_saved_guess
from judge.search.inputs import Input, InputSource
from judge.search.oracle import Oracle
from judge.search.sources import GeneratorInputs, RandomInputs

_LONGEST_GUESSED = 5 * 10**6


class _SizedInputs:
    """Inputs of a given size, from the problem's generator or else from its description."""

    def __init__(self, oracle: Oracle, seed: int) -> None:
        self._seed, problem = seed, oracle.problem
        self.is_described = problem.generator is None
        self.is_guessed = False  # Nothing but the samples says that its inputs are valid.
        self._maker: Generator | InputGenerator
        if not problem.generator:
            self.is_guessed = is_saved_guess(problem.description)
            self._maker = InputGenerator(problem.description or self._guessed(oracle))
            self._maker.check_satisfiable()
        elif problem.generator.takes_size:
            self._maker = Generator(oracle.session, problem.generator)
        else:
            raise JudgeError("the generator's arguments have no {size}, so its inputs cannot grow")

    def _guessed(self, oracle: Oracle) -> Description:
        describer = Describer(oracle)
        if oracle.validators or (guess := describer.guess()) is None:
            description, origin = describer.best()
        else:
            guess = guess.widened(Widening.ROUNDER).with_longest(_LONGEST_GUESSED)
            description, origin = guess.description(), "guessed from the samples"
            self.is_guessed = True
        oracle.session.warn(
            f"the format of the inputs is {origin}."
            " `judge describe` shows it, and can save it for you to correct"
        )
        return description

    def of_size(self, size: int) -> Input:
        source: InputSource
        if isinstance(self._maker, Generator):
            source = GeneratorInputs(self._maker, self._seed, size)
        else:
            source = RandomInputs(self._maker, size, size, full_chance=1, spreads=PLAIN)
        if (made := source.next(Random(self._seed), 0)) is None:
            raise GeneratorFailure(f"no input of size {size:,} can be made from the description")
        return made

    def largest(self, wanted: int) -> int:
        """Give the wanted size, or else the largest one that the description allows."""
        maker = self._maker
        return wanted if isinstance(maker, Generator) else min(wanted, maker.sizes.largest())
