"""What it costs a solution's language just to start."""

from __future__ import annotations

from judge.execution.executor import Executor
from judge.judging.toolchain_check import hello_job
from judge.model.problem import Solution

_RUNS = 5


class Startups:
    def __init__(self, executor: Executor) -> None:
        self._executor = executor
        self._by_language: dict[str, list[float]] = {}

    def of(self, solution: Solution) -> list[float]:
        """Measure a few start-ups, in ms. They are zero for a language with no test program."""
        language = self._executor.session.builder.toolchain_of(solution.source).language
        if language.name not in self._by_language:
            jobs = [hello_job(self._executor.session, language)] if language.hello else []
            runs = [self._executor.run(job).outcome for job in jobs * (_RUNS + 1)]
            self._by_language[language.name] = [run.cpu_ms for run in runs[1:]] or [0.0, 0.0]
        return self._by_language[language.name]
