"""A language's tiny test program, judged the way any solution would be."""

from __future__ import annotations

from judge.execution.executor import Executor
from judge.judging.job import Job
from judge.judging.toolchain_check import HELLO_CASE, hello_source
from judge.model.problem import Solution
from judge.model.result import Outcome
from judge.programs.language import Language


def run_hello(executor: Executor, language: Language) -> Outcome:
    solution = Solution("hello", hello_source(executor.session, language))
    return executor.run(Job(solution, HELLO_CASE)).outcome
