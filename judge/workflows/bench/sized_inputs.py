"""Inputs of a given size, from the problem's generator or else from its description."""

from __future__ import annotations

from random import Random

from judge.errors import JudgeError
from judge.execution.runner import Runner
from judge.input_spec.generate.generator import InputGenerator
from judge.input_spec.generate.style import PLAIN
from judge.input_spec.infer.guess import Widening
from judge.input_spec.language.format_tree import write
from judge.judging.generator import Generated, Generator, GeneratorFailure
from judge.planning.plan import Plan
from judge.search.describing import UNCHECKED, Describer

_LONGEST_GUESSED = 5 * 10**6


class DescribedInputs:
    def __init__(self, runner: Runner, plan: Plan) -> None:
        self.is_guessed = False  # Nothing but the samples says that its inputs are valid.
        if (description := plan.problem.description) is None:
            describer = Describer(runner, plan)
            if describer.has_validator or (guess := describer.guess()) is None:
                description, origin = describer.best()
            else:
                description = (
                    guess.widened(Widening.ROUNDER).with_longest(_LONGEST_GUESSED).description()
                )
                origin = "guessed from the samples"
                self.is_guessed = True
            runner.session.warn(
                f"the format of the inputs is {origin}."
                " `judge describe` shows it, and can save it for you to correct"
            )
        else:
            self.is_guessed = UNCHECKED in description.constraints
        self._generator = InputGenerator(description)
        self._generator.check_satisfiable()

    def generate(self, seed: int, size: int) -> Generated:
        values = self._generator.random(Random(seed), size, is_full=True, spreads=PLAIN)
        if values is None:
            raise GeneratorFailure(f"no input of size {size:,} can be made from the description")
        return Generated(write(self._generator.description.format_tree, values), seed, size)

    def largest(self, wanted: int) -> int:
        """Give the wanted size, or else the largest one that the description allows."""
        return min(wanted, self._generator.sizes.largest())


def sized_inputs(runner: Runner, plan: Plan) -> Generator | DescribedInputs:
    if call := plan.problem.generator:
        if not call.takes_size:
            raise JudgeError("the generator's arguments have no {size}, so its inputs cannot grow")
        return Generator(runner.session, call)
    return DescribedInputs(runner, plan)
