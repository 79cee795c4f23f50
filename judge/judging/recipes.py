"""Making a generated case's input, and making sure that it can be made again."""

from __future__ import annotations

import re
import time
from pathlib import Path
from random import Random

from judge.errors import JudgeError
from judge.judging.generator import Generator, GeneratorFailure
from judge.judging.session import Session
from judge.model.generation import GeneratorCall, Recipe
from judge.model.problem import Problem
from judge.programs.entry_points import source_text

_READS_THE_CLOCK = re.compile(
    r"\btime\s*\(\s*(0|NULL|nullptr)?\s*\)|Unix\(\)|as_secs\(\)|date \+%s"
)
_USUAL_SIZES = 2, 2000
_TINY_BYTES = 12


class InputMaker:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._clock_checked: set[Path] = set()

    def make(self, problem: Problem, recipe: Recipe) -> bytes:
        """Make an input, or raise GeneratorFailure."""
        if recipe.generator is None:
            return _from_description(problem, recipe)
        call, seed, size = recipe.generator, recipe.seed, recipe.size
        # A script must print here what it prints in a terminal. But one that was written for stress
        # tests may leave its seeding to the judge.
        for may_seed in [False] if call.arguments else [False, True]:
            generator = Generator(self._session, call, may_seed)
            text = generator.generate(seed, size).text
            self._let_the_clock_move(call)
            if all(generator.generate(seed, size).text == text for _ in range(_repeats(text))):
                return text
        raise GeneratorFailure(
            f"`{call.command_for(seed, size)}` gave two different inputs in two runs",
            hint="Take all of its random numbers from a seed in its arguments.",
        )

    def _let_the_clock_move(self, call: GeneratorCall) -> None:
        """Wait once for a generator that may take the current second as its seed."""
        if (path := call.source.path) not in self._clock_checked:
            if path.is_file() and _READS_THE_CLOCK.search(source_text(path)):
                time.sleep(1.05 - time.time() % 1)
            self._clock_checked.add(path)


def _repeats(text: bytes) -> int:
    """Count the runs that must agree. A tiny input may be the same twice by chance."""
    return 4 if len(text) < _TINY_BYTES else 1


def _from_description(problem: Problem, recipe: Recipe) -> bytes:
    from judge.input_spec.generate.generator import InputGenerator
    from judge.input_spec.generate.style import ANY_SPREAD, PLAIN
    from judge.input_spec.language.format_tree import write

    if problem.description is None:
        raise JudgeError(f"{problem.name} has no `input_format` to generate a case from")
    generator, random = InputGenerator(problem.description), Random(recipe.seed)
    least, most = _USUAL_SIZES
    size = recipe.size or round(least * (most / least) ** random.random())
    # Corner cases find bugs, but would say little about a score.
    spreads = PLAIN if problem.objective or recipe.size else ANY_SPREAD
    for _ in range(3):
        if values := generator.random(random, size, recipe.size is not None, spreads):
            return write(problem.description.format_tree, values)
    generator.check_satisfiable()
    raise GeneratorFailure(
        f"with the seed {recipe.seed}, the judge found no input of size {size:,}"
    )
