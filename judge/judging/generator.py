"""Running a problem's generator."""

from __future__ import annotations

import marshal
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from judge.content import Bytes, as_case_text
from judge.errors import JudgeError, Place
from judge.judging.session import TOOL_POLICY, Session
from judge.languages.toolchain import SUPPORT
from judge.model.choices import Choice
from judge.model.limits import TOOL_LIMITS
from judge.model.problem import Source

_MOST_DRAWS = 2_000_000
_OLDEST_MARSHAL = 2  # Every Python 3 reads it.
# Changed choices, or a second go, may send a generator into a loop that it never meets otherwise.
_TENTATIVE_LIMITS = replace(TOOL_LIMITS, time=5, wall=5)
_LIMITS = replace(TOOL_LIMITS, time=30, wall=10)


class GeneratorFailure(JudgeError):
    pass


@dataclass(frozen=True)
class Generated:
    text: bytes
    seed: int
    size: int | None
    choices: tuple[Choice, ...] = ()


class Generator:
    def __init__(self, session: Session, source: Source) -> None:
        self._session = session
        self._place = Place(source.path)
        program = session.tool(source, "generator")
        self.is_replayable = program.language.python
        self._command = program.command(TOOL_LIMITS.memory)
        if self.is_replayable:
            replaying = program.command(TOOL_LIMITS.memory, driver="call_generator.py")
            self._command = replaying.extended(WARM_PRELOAD=str(SUPPORT / "call_generator.py"))

    def generate(self, seed: int, size: int | None = None) -> Generated:
        return self._run(seed, size, None)

    def batch(self, seeds: range, size: int | None) -> list[Generated] | None:
        """Several inputs from one process, or None if the script cannot be run over again."""
        command = self._command.extended(
            *_arguments(seeds.start, size), JUDGE_BATCH=str(len(seeds))
        )
        with self._session.sandbox(TOOL_POLICY) as sandbox:
            run = sandbox.run(command, _TENTATIVE_LIMITS)
            if not run.succeeded or not (record := sandbox.left_file("ends")):
                return None
            printed, ends = run.stdout.read(), list(map(int, record.read().split()))
        texts = [as_case_text(printed[start:end]).data for start, end in pairwise([0, *ends])]
        if len(texts) != len(seeds) or not all(texts) or ends[-1] != len(printed):
            return None
        return [Generated(text, seed, size) for seed, text in zip(seeds, texts, strict=True)]

    def trace(self, original: Generated) -> Generated:
        """The same input again, with the choices that made it."""
        return self._run(original.seed, original.size, (None, _MOST_DRAWS))

    def replay(self, original: Generated, choices: Sequence[Choice]) -> Generated:
        queues: dict[int, list[int]] = {}
        for choice in choices:
            queues.setdefault(choice.site, []).append(choice.value)
        return self._run(original.seed, original.size, (queues, 2 * len(original.choices) + 100))

    def _run(
        self, seed: int, size: int | None, tape: tuple[dict[int, list[int]] | None, int] | None
    ) -> Generated:
        arguments = _arguments(seed, size)
        files = {"tape": Bytes(marshal.dumps(tape, _OLDEST_MARSHAL))} if tape else {}
        limits = _TENTATIVE_LIMITS if tape and tape[0] is not None else _LIMITS
        with self._session.sandbox(TOOL_POLICY, files) as sandbox:
            run = sandbox.run(self._command.extended(*arguments), limits)
            text = as_case_text(run.stdout.read()).data
            if not run.succeeded or not text:
                ending = "printed nothing" if run.succeeded else run.ending()
                cause = f"the generator, given {' '.join(arguments)}, {ending}"
                raise GeneratorFailure(cause, self._place, run.stderr[-2000:].strip())
            record = sandbox.left_file("draws") if tape else None
            rows = record.read().splitlines() if record else []
        choices = tuple(Choice(*(int(word, 16) for word in row.split())) for row in rows)
        return Generated(text, seed, size, choices)


def _arguments(seed: int, size: int | None) -> list[str]:
    return [str(seed)] if size is None else [str(seed), str(size)]
