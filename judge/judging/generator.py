"""Running a generator, and making sure that a generated case can be made again."""

from __future__ import annotations

import marshal
import math
import re
import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from random import Random

from judge.building.toolchain import SUPPORT
from judge.content import Bytes, Content, RawFile, as_case_text
from judge.errors import JudgeError, Place
from judge.judging.checkers.streams import is_blank
from judge.judging.session import TOOL_POLICY, Session
from judge.model.generation import SEED_FILE, SEED_FILE_NAME, SIZE, Choice, GeneratorCall, Recipe
from judge.model.limits import TOOL_LIMITS
from judge.model.problem import Problem
from judge.programs.scan import scan
from judge.sandbox.sandbox import Sandbox

_MOST_DRAWS = 2_000_000
_LARGEST_CHOSEN_SIZE = 100
_OLDEST_MARSHAL = 2  # Every Python 3 reads it.
# Changed choices, or a second go, may send a generator into a loop that it never meets otherwise.
_TENTATIVE_LIMITS = replace(TOOL_LIMITS, time=5, wall=5)
_LIMITS = replace(TOOL_LIMITS, time=30, wall=10)
_READS_THE_CLOCK = re.compile(
    r"\btime\s*\(\s*(0|NULL|nullptr)?\s*\)|Unix\(\)|as_secs\(\)|date \+%s"
)
_USUAL_SIZES = 2, 2000
_TINY_BYTES = 12


class GeneratorFailure(JudgeError):
    pass


class Generator:
    def __init__(self, session: Session, call: GeneratorCall, may_seed: bool = True) -> None:
        """With `may_seed`, the judge seeds and can replay a Python script's `random` module."""
        self.call = call
        self._session = session
        self._place = Place(call.source.path)
        program = session.tool(call.source, "generator")
        self.is_replayable = program.language.python and may_seed
        self._command = program.command(TOOL_LIMITS.memory)
        if self.is_replayable:
            replaying = program.command(TOOL_LIMITS.memory, driver="call_generator.py")
            self._command = replaying.extended(WARM_PRELOAD=str(SUPPORT / "call_generator.py"))

    def generate(self, seed: int, size: int | None = None) -> bytes:
        return self._run(seed, size, None)[0]

    def batch(self, seeds: range, size: int | None) -> list[bytes] | None:
        """Several inputs from one process, or None if the script cannot be run over again."""
        if self.call.has(SEED_FILE):
            return None
        calls = [(seed, self.call.arguments_for(seed, self.size_for(seed, size))) for seed in seeds]
        files = self._files(seeds.start) | {"batch": Bytes(marshal.dumps(calls, _OLDEST_MARSHAL))}
        with self._session.sandbox(TOOL_POLICY, files) as sandbox:
            run = sandbox.run(self._command.extended(JUDGE_BATCH="batch"), _TENTATIVE_LIMITS)
            if not run.succeeded or not (record := sandbox.left_file("ends")):
                return None
            printed, ends = run.stdout.read(), list(map(int, record.read().split()))
        texts = [as_case_text(printed[start:end]).data for start, end in pairwise([0, *ends])]
        if len(texts) != len(seeds) or not all(texts) or ends[-1] != len(printed):
            return None
        return texts

    def trace(self, seed: int, size: int | None) -> tuple[bytes, tuple[Choice, ...]]:
        """Make an input, and give the random choices that made it too."""
        return self._run(seed, size, (None, _MOST_DRAWS))

    def replay(
        self, seed: int, size: int | None, choices: Sequence[Choice], traced: int
    ) -> tuple[bytes, tuple[Choice, ...]]:
        """Make an input from these choices. `traced` is how many the original needed."""
        queues: dict[int, list[int]] = {}
        for choice in choices:
            queues.setdefault(choice.site, []).append(choice.value)
        return self._run(seed, size, (queues, 2 * traced + 100))

    def _run(
        self, seed: int, size: int | None, tape: tuple[dict[int, list[int]] | None, int] | None
    ) -> tuple[bytes, tuple[Choice, ...]]:
        arguments = self.call.arguments_for(seed, self.size_for(seed, size))
        files = self._files(seed)
        if tape:
            files["tape"] = Bytes(marshal.dumps(tape, _OLDEST_MARSHAL))
        command = self._command.extended(*arguments, JUDGE_SEED=str(seed))
        limits = _TENTATIVE_LIMITS if tape and tape[0] is not None else _LIMITS
        with self._session.sandbox(TOOL_POLICY, files) as sandbox:
            run = sandbox.run(command, limits)
            written = _written(sandbox, {*files, "draws"})
            text = as_case_text(self._input(run.stdout, written).read()).data
            if not run.succeeded or not text:
                ending = "printed nothing" if run.succeeded else run.ending()
                if run.succeeded and len(written) > 1:
                    ending += f", and wrote {len(written):,} files where one is needed"
                cause = f"the generator, given {' '.join(arguments)}, {ending}"
                raise GeneratorFailure(cause, self._place, run.stderr[-2000:].strip())
            record = sandbox.left_file("draws") if tape else None
            rows = record.read().splitlines() if record else []
        choices = tuple(Choice(*(int(word, 16) for word in row.split())) for row in rows)
        return text, choices

    def _input(self, printed: Content, written: dict[str, Content]) -> Content:
        """Choose between what a generator printed and the file that it wrote."""
        if len(written) == 1 and (is_blank(printed) or self.call.has(SEED_FILE)):
            return next(iter(written.values()))
        if written and not is_blank(printed):
            self._session.warn(
                f"{self.call.source.path.name} also writes {min(written)}, but the judge takes"
                " what it prints as the input"
            )
        return printed

    def size_for(self, seed: int, size: int | None) -> int | None:
        """Choose a size if the arguments need one. Most are small, as those find bugs sooner."""
        if size is None and self.call.has(SIZE):
            return round(2 * math.pow(_LARGEST_CHOSEN_SIZE / 2, Random(seed).random() ** 2))
        return size

    def _files(self, seed: int) -> dict[str, Content]:
        files: dict[str, Content] = {name: RawFile(path) for name, path in self.call.files}
        if self.call.has(SEED_FILE):
            files[SEED_FILE_NAME] = Bytes(f"{seed}\n".encode())
        return files


def _written(sandbox: Sandbox, given: set[str]) -> dict[str, Content]:
    """Find the files that a generator wrote, by name."""
    names = {str(path.relative_to(sandbox.scratch)) for path in sandbox.scratch.rglob("*")}
    return {name: file for name in names - given if (file := sandbox.left_file(name))}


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
            text = generator.generate(seed, size)
            self._let_the_clock_move(call)
            if all(generator.generate(seed, size) == text for _ in range(_repeats(text))):
                return text
        raise GeneratorFailure(
            f"`{call.command_for(seed, size)}` gave two different inputs in two runs",
            hint="Take all of its random numbers from a seed in its arguments.",
        )

    def _let_the_clock_move(self, call: GeneratorCall) -> None:
        """Wait once for a generator that may take the current second as its seed."""
        if (path := call.source.path) not in self._clock_checked:
            if _READS_THE_CLOCK.search(scan(path).text):
                time.sleep(1.05 - time.time() % 1)
            self._clock_checked.add(path)


def _repeats(text: bytes) -> int:
    """Count the runs that must agree. A tiny input may be the same twice by chance."""
    return 4 if len(text) < _TINY_BYTES else 1


def _from_description(problem: Problem, recipe: Recipe) -> bytes:
    from judge.input_spec.generate.generator import InputGenerator
    from judge.input_spec.generate.style import ANY_SPREAD, PLAIN
    from judge.input_spec.language.format_tree import write

    assert problem.description
    # The case's answer may be recorded, so its seed must go on giving the same input.
    generator, random = InputGenerator(problem.description, in_bulk=False), Random(recipe.seed)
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
