"""Answers of the oracle, made without running anything."""

from types import SimpleNamespace

from judge.content import Bytes
from judge.model.problem import Case
from judge.model.result import Outcome
from judge.model.verdict import Verdict
from judge.search.inputs import Answer, Input


def answer_to(given, output, verdict=Verdict.AC, is_validated=True):
    """`given` is an input, or its text."""
    given = given if isinstance(given, Input) else Input(given, is_validated)
    case = Case("generated", Bytes(given.text), {None: Bytes(output.encode())})
    result = Outcome(verdict, output=output).named("p", "a", case.name, None)
    plan = SimpleNamespace(problem=SimpleNamespace(reference=None))
    row = SimpleNamespace(row=SimpleNamespace(part=None), trusted=case.expected[None])
    return Answer(given, plan, case, [result], [row])
