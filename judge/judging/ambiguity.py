"""Explaining a doubtful choice of answer: the lines that were seen, and how to decide."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from judge.content import Content, decode
from judge.judging.answers.picking import Pick, deciding_pattern, picks_of
from judge.judging.checkers.streams import is_blank
from judge.judging.invocation import Invocation
from judge.judging.outputs import both_ends
from judge.model.problem import Solution
from judge.yaml_io.writing import word

_MOST_LINES = 6
_WIDEST = 50


def ambiguity(invocation: Invocation, output: Content, pick: Pick | None) -> str | None:
    """Why the choice of answer is in doubt, or None if it is not."""
    if pick is None and invocation.job.prints_every_part and not is_blank(output):
        why = f"no line is plainly part {invocation.part}'s, so the whole output was taken"
        seen: Sequence[str] = both_ends(output).strip("\n").split("\n")
    elif pick and pick.doubt:
        why, seen = pick.doubt, pick.seen
    else:
        return None
    shown = [f"'{_shortened(line)}'" for line in seen[-_MOST_LINES:]]
    lines = ", ".join(["…", *shown] if len(seen) > _MOST_LINES else shown)
    advice = _advice(invocation, both_ends(output))
    return f"the choice of answer is ambiguous: {why}. It printed {lines}.\n{advice}"


def solution_setting(solution: Solution, text: str) -> str:
    """Say how and where a solution is given a setting."""
    # In judge.yaml it would apply to every day's solution with this name.
    where = " in cases/PROBLEM.yaml" if solution.source.repository else ""
    return f"`solutions: {{{word(solution.name)}: {{{text}}}}}`{where}"


def _advice(invocation: Invocation, output: str) -> str:
    setting = partial(solution_setting, invocation.solution)
    if invocation.solution.answer_pattern:
        return "To decide, make its `answer` pattern match only the answers."
    job = invocation.job
    printed = len(job.rules.parts), None if job.prints_every_part else job.part
    pattern = deciding_pattern(output, *printed)
    if pattern and pattern.isprintable():
        quoted = pattern.replace("'", "''")
        taken = " and ".join(
            f"part {part} is in '{_shortened(found.line)}'"
            for part, found in picks_of(output, *printed).items()
            if found
        )
        chosen = setting(f"answer: '{quoted}'")
        return f"Only if {taken}, set {chosen}. If not, label the answers like `Part 1: 325`."
    advice = "To decide, print each answer like `Part 1: 325`, or set " + setting(
        "answer: 'PATTERN'"
    )
    if job.prints_every_part:
        advice += f". If it answers only part 1, set {setting('part: 1')}"
    return f"{advice}."


def _shortened(line: str) -> str:
    text = decode(line[:_WIDEST].encode(errors="surrogateescape"))
    return text + "…" if len(line) > _WIDEST else text
