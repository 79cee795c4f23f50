"""A language's tiny test program, judged the way any solution would be."""

from __future__ import annotations

from judge.judging.examiner import Examiner
from judge.judging.session import Session
from judge.judging.toolchain_check import HELLO_CASE, hello_source
from judge.languages.table import Language
from judge.model.problem import Problem, Solution
from judge.model.result import Result


def run_hello(session: Session, language: Language) -> Result:
    solution = Solution("hello", hello_source(session, language))
    examiner = Examiner(session, Problem("hello", solutions=(solution,)))
    return examiner.attempt(solution, HELLO_CASE, None).result
