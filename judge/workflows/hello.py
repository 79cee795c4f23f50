"""A language's tiny test program, judged the way any solution would be."""

from __future__ import annotations

from judge.content import Bytes
from judge.engine.examiner import Examiner
from judge.engine.session import Session
from judge.files import write_atomically
from judge.languages.cache import key_of
from judge.languages.table import Language
from judge.model.problem import Case, Problem, Solution, Source
from judge.model.result import Result

_DOUBLING = Case("hello", Bytes(b"21\n"), {None: Bytes(b"42\n")})


def greet(session: Session, language: Language) -> Result:
    name = key_of(language.name, language.hello) + "".join(language.extensions[:1])
    if not (path := session.state / "hello" / name).exists():
        write_atomically(path, f"{language.hello}\n".encode())
    solution = Solution("hello", Source(path, language.name))
    examiner = Examiner(session, Problem("hello", solutions=(solution,)))
    return examiner.attempt(solution, _DOUBLING, None).result
