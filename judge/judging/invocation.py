"""How a solution is started for one case, and where its answer is afterwards."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path

from judge.content import Bytes, Content
from judge.errors import JudgeError
from judge.judging import answers
from judge.judging.answers import Pick
from judge.judging.job import Job
from judge.judging.outputs import both_ends
from judge.judging.real_inputs import real_inputs
from judge.judging.staging import ARGUMENT_FILE, stage
from judge.languages.program import SHIMS, Program
from judge.sandbox import reads
from judge.sandbox.execution import Command, Execution
from judge.sandbox.sandbox import Sandbox
from judge.sandbox.slots import RunSlots


class Invocation:
    """A job, together with the program that was built for it."""

    def __init__(self, job: Job, program: Program) -> None:
        self.job = job
        self.program = program
        self.solution = job.solution
        self.case = job.case
        self.part = job.part
        self.stage = stage(job.solution, job.case, job.rules.policy)

    def execute(
        self, sandbox: Sandbox, slots: RunSlots, alone: bool = False, unbuffered: bool = False
    ) -> Execution:
        if self.stage.files or self.stage.folder or self.solution.files:
            self._put_files(sandbox)
        sandbox.feed(self.case.input, self.stage.inputs)
        command = self.command(self._script_copy(sandbox), unbuffered)
        if self.stage.folder:
            command = replace(command, folder=self.stage.folder)
        return sandbox.run_in_slot(command, self.case.limits, slots, alone)

    def _put_files(self, sandbox: Sandbox) -> None:
        try:
            sandbox.put({**self.solution.files, **self.stage.files}, self.stage.folder)
        except (IsADirectoryError, NotADirectoryError, FileExistsError) as clash:
            name = os.path.relpath(clash.filename, sandbox.scratch / self.stage.folder)
            hint = "Set `input_file` to the path that it opens."
            raise JudgeError(f"it needs {name} as both a file and a folder", hint=hint) from None
        for name in self.stage.data:
            reads.mark_unread(sandbox.scratch / name)

    def other_file_read(self, sandbox: Sandbox) -> str | None:
        """One of the user's data files that the run read. It may be an input of the author's."""
        read = (name for name in sorted(self.stage.data) if reads.was_read(sandbox.scratch / name))
        return next((os.path.relpath(name, self.stage.folder or ".") for name in read), None)

    def _script_copy(self, sandbox: Sandbox) -> Path | None:
        """Find the copy to run. A command stays in its own folder if its input can come there."""
        if self.stage.script is None:
            return None
        if self.solution.source.command:
            real = real_inputs(self.solution)
            if real and all(map(sandbox.replaces, real)):
                return None
        return sandbox.scratch / self.stage.script

    def command(self, script: Path | None = None, unbuffered: bool = False) -> Command:
        """Make the command. `script` is a copy to run in the source's place."""
        solution = self.solution
        driver, arguments = "", (*map(self._filled_in, solution.arguments), *self.case.arguments)
        if solution.functions:
            driver, arguments = "call_solution.py", self._calls()
        command = self.program.command(self.case.limits.memory, script, driver, unbuffered)
        if solution.source.command and str(solution.file_usage.script).endswith(".py"):
            command = command.extended(PYTHONPATH=str(SHIMS))
        if script and solution.source.command:
            original = str(solution.file_usage.script)
            words = tuple(str(script) if word == original else word for word in command.argv)
            command = replace(command, argv=words)
        if self.part:
            return command.extended(*arguments, JUDGE_PART=str(self.part))
        return command.extended(*arguments) if arguments else command

    def _filled_in(self, argument: str) -> str:
        input_file = next(iter(self.solution.input_files), ARGUMENT_FILE)
        return argument.replace("{input}", input_file).replace("{part}", str(self.part or 1))

    def pick(self, output: Content, finished: bool = True) -> Pick | None:
        """Pick this part's answer from the output. It is None if the rule chooses no line."""
        part, parts = self.part or 1, len(self.job.rules.parts)
        if pattern := self.solution.answer_pattern:
            printed = parts if self.job.prints_every_part else 1
            return answers.pick_by_pattern(both_ends(output), pattern, part, printed, finished)
        if self.part is None or self.solution.functions:
            return None
        if self.solution.parts == (part,):
            return answers.pick_alone(both_ends(output), part)
        if not self.job.prints_every_part:
            return answers.pick_labelled(both_ends(output), part, parts)
        return answers.pick(both_ends(output), part, parts, finished)

    def _calls(self) -> tuple[str, ...]:
        """How many parts the one function may answer at once, and the functions."""
        functions = self.solution.functions
        if f"part{self.part}" in functions:
            return "0", f"part{self.part}"
        if "solve" in functions:
            return str(len(self.job.rules.parts)), "solve"
        return "0", *functions


def picked_content(pick: Pick) -> Content:
    return Bytes(pick.answer.encode(errors="surrogateescape") + b"\n")
