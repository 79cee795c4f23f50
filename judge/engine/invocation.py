"""How a solution is started for one case, and where its answer is afterwards."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from judge.content import Bytes, Content
from judge.engine import answers
from judge.engine.answers import Pick
from judge.engine.outputs import both_ends
from judge.languages.program import Program
from judge.model.problem import Case, Part, Problem, Solution
from judge.process.execution import Command


@dataclass(frozen=True)
class Invocation:
    problem: Problem
    solution: Solution
    program: Program
    case: Case
    part: Part

    @property
    def files(self) -> Mapping[str, Content]:
        return self.case.files

    @property
    def prints_every_part(self) -> bool:
        return len(self.problem.parts) > 1 and not self.solution.knows_part

    def command(self, unbuffered: bool = False) -> Command:
        driver, arguments = "", self.case.arguments
        if self.solution.functions:
            driver, arguments = "call_solution.py", self._calls()
        command = self.program.command(self.case.limits.memory, None, driver, unbuffered)
        env = {"JUDGE_PART": str(self.part)} if self.part else {}
        return command.extended(*arguments, **env)

    def pick(self, output: Content, finished: bool = True) -> Pick | None:
        """None where the answer is the whole output."""
        parts = len(self.problem.parts)
        if self.part is None or self.solution.functions:
            return None
        if self.solution.knows_part or parts == 1:
            return answers.pick_labelled(both_ends(output), self.part, parts)
        return answers.pick(both_ends(output), self.part, parts, finished)

    def _calls(self) -> tuple[str, ...]:
        """How many parts the one function may answer at once, and the functions."""
        functions = self.solution.functions
        if f"part{self.part}" in functions:
            return "0", f"part{self.part}"
        if "solve" in functions:
            return str(len(self.problem.parts)), "solve"
        return "0", *functions


def picked_content(pick: Pick) -> Content:
    return Bytes(pick.answer.encode(errors="surrogateescape") + b"\n")
