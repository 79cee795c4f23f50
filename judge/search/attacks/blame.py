"""Whether an attack is truly the cause of a failure, so that a report may name it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from judge.assessment.finding import BusyLine
from judge.model.verdict import Verdict
from judge.planning.plan import Plan
from judge.programs.scan import scan
from judge.search.attacks.code import Code
from judge.search.attacks.table import Attack, Cause
from judge.search.inputs import Answer, Input, Symptom
from judge.search.oracle import Oracle

_NEAR_LINES = 25
_SLOWER = 3  # An attack must take this many times as long as its control.
# A program that is ended by a signal names no exception.
_FULL_STACK = ("", "RecursionError", "StackOverflowError", "RangeError", "SystemStackError")


def with_cause(
    oracle: Oracle, failing: Answer, symptom: Symptom, hot_lines: Sequence[BusyLine]
) -> Answer:
    """Give an attack's input its name and its cure, if it is why the solution fails."""
    given = failing.input
    if not given.recipe or not _is_in_its_code(given.recipe.attack, hot_lines):
        return failing
    if not (cause := _cause(oracle, failing, symptom)):
        return failing
    return replace(
        failing, input=replace(given, shape=f"{cause.name}: {given.shape}", cure=cause.cure)
    )


def _is_in_its_code(attack: Attack, hot_lines: Sequence[BusyLine]) -> bool:
    """A source may have a quicksort, and yet be slow on a sorted list for another reason."""

    def is_near_a_sign(hot: BusyLine) -> bool:
        lines = scan(Path(hot.file)).bare_code.splitlines()
        near = "\n".join(lines[max(hot.line - _NEAR_LINES, 0) : hot.line + _NEAR_LINES])
        return Code(near).has(attack.signs[0])

    return not (attack.is_local and hot_lines) or any(map(is_near_a_sign, hot_lines))


def _cause(oracle: Oracle, failing: Answer, symptom: Symptom) -> Cause | None:
    """The solution must pass inputs that are like this one, but without the attack."""
    recipe = failing.input.recipe
    if not recipe or symptom.solution not in recipe.solutions:
        return None
    cause = recipe.attack.causes.get(symptom.verdict)
    exception = symptom.crash.exception.rpartition(".")[2] if symptom.crash else ""
    if not cause or exception not in _FULL_STACK:
        return None
    selection, plan = failing.plan.selection, failing.plan
    if not recipe.attack.needs_answer:  # A reference may be too slow, and is not needed.
        solutions = [own for own in selection.solutions if own.name == symptom.solution]
        alone = replace(selection, solutions=tuple(solutions)).with_reference(None)
        plan = Plan(alone, oracle.session.state)

    def seconds_to_pass(text: bytes, limit: float | None = None) -> float | None:
        reply = oracle.answer(Input(text), plan, parts=[symptom.part], seconds=limit)
        results = reply.results if isinstance(reply, Answer) else ()
        own = next((own for own in results if own.solution == symptom.solution), None)
        is_judged = own and (own.verdict is Verdict.AC or not recipe.attack.needs_answer)
        return own.cpu_ms / 1000 if own and is_judged and not own.verdict.failed else None

    for control in recipe.controls(failing.input.text):
        if not control or not oracle.is_valid(control):
            return None
        if (seconds := seconds_to_pass(control)) is None:
            return None
        is_near = symptom.verdict is Verdict.TLE and _SLOWER * seconds > failing.case.limits.time
        if is_near and seconds_to_pass(failing.input.text, _SLOWER * seconds) is not None:
            return None
    return cause
