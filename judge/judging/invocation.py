"""How a solution is started for one case, and what the way that it ended means."""

from __future__ import annotations

import os
import re
import signal
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from judge.building.program import SHIMS, Program
from judge.errors import JudgeError
from judge.judging.checking import doubted
from judge.judging.job import Job
from judge.judging.outputs import SHOWN, clip
from judge.judging.real_inputs import real_inputs
from judge.judging.scratch_folder import (
    ARGUMENT_FILE,
    OUTPUT_FILE,
    RunFiles,
    run_files,
    working_files,
    writable_copy,
)
from judge.model.problem import PART_FIELD
from judge.model.result import Basis, CrashKind, Outcome, Reason
from judge.model.verdict import Verdict
from judge.programs.staging import Tree, stage
from judge.sandbox import reads
from judge.sandbox.execution import Command, Exceeded, Execution
from judge.sandbox.sandbox import Sandbox
from judge.sandbox.slots import RunSlots

_NO_FILES = RunFiles()
_OUTSIDE_SIGNALS = (signal.SIGHUP, signal.SIGINT, signal.SIGKILL, signal.SIGTERM)
_SPELLINGS = {"a": ("a", "b", "c"), "one": ("one", "two", "three")}
_EXCEPTION = re.compile(r"\b\w*(?:Error|Exception)\b")
_VERDICTS = {
    Exceeded.CPU: Verdict.TLE,
    Exceeded.WALL: Verdict.TLE,
    Exceeded.MEMORY: Verdict.MLE,
    Exceeded.OUTPUT: Verdict.OLE,
}


class Invocation:
    """A job, together with the program that was built for it."""

    def __init__(self, job: Job, program: Program) -> None:
        self.job = job
        self.program = program
        self.solution = job.solution
        self.case = job.case
        self.part = job.part
        self.policy = job.rules.policy.within(program.isolation)
        needs_files = job.solution.uses_files or job.case.files
        self.stage = (
            run_files(job.solution, job.case, job.rules.policy) if needs_files else _NO_FILES
        )
        self._copy = writable_copy(program) or _NO_FILES
        if self._copy.script:
            tree = {**self._copy.tree, **self.stage.tree}
            self.stage = replace(self.stage, tree=tree, script=self._copy.script)

    def execute(
        self, sandbox: Sandbox, slots: RunSlots, alone: bool = False, unbuffered: bool = False
    ) -> Execution:
        if self.stage.tree or self.solution.files:
            self._stage(sandbox, self.stage.tree, self.stage.folder)
            for name in self.stage.data:
                reads.mark_unread(sandbox.scratch / name)
        sandbox.feed(self.case.input, self.stage.inputs)
        command = self.command(self._script_copy(sandbox), unbuffered)
        env = {"OUTPUT_PATH": OUTPUT_FILE, **command.env}
        command = Command(command.argv, env, command.warm_words, self.stage.folder)
        run = sandbox.run_in_slot(command, self.case.limits, slots, alone)
        _take_output_file(sandbox, run, os.path.join(self.stage.folder, OUTPUT_FILE))
        if self._copy.script:  # A traceback should name the file that its author knows.
            copy = str(sandbox.scratch / self._copy.script)
            run.stderr = run.stderr.replace(copy, str(self.program.manifest.entry))
        return run

    def prepare_conversation(self, sandbox: Sandbox) -> Command:
        """Put its files in place, and give its command. The input stays secret."""
        data = working_files(self.solution, self.policy)
        self._stage(sandbox, {**self._copy.tree, **data, **self.case.files})
        return self.command(sandbox.scratch / self._copy.script if self._copy.script else None)

    def _stage(self, sandbox: Sandbox, tree: Tree, folder: str = "") -> None:
        try:
            stage({**self.solution.files, **tree}, sandbox.scratch)
        except (IsADirectoryError, NotADirectoryError, FileExistsError) as clash:
            name = os.path.relpath(clash.filename, sandbox.scratch / folder)
            hint = "Set `input_file` to the path that it opens."
            raise JudgeError(f"it needs {name} as both a file and a folder", hint=hint) from None
        except OSError as error:
            raise JudgeError(f"cannot put its files in its folder: {error.strerror}") from None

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
            driver, arguments = "call_solution.py", (*self._calls(), "--", *arguments)
        command = self.program.command(self.case.limits.memory, script, driver, unbuffered)
        if solution.source.command and str(solution.file_usage.script).endswith(".py"):
            command = command.extended(PYTHONPATH=str(SHIMS))
        if script and solution.source.command:
            original = str(solution.file_usage.script)
            words = tuple(str(script) if word == original else word for word in command.argv)
            command = replace(command, argv=words)
        if self.case.environment:
            command = command.extended(**dict(self.case.environment))
        if self.part:
            return command.extended(*arguments, JUDGE_PART=str(self.part))
        return command.extended(*arguments) if arguments else command

    def _filled_in(self, argument: str) -> str:
        input_file = next(iter(self.solution.input_files), ARGUMENT_FILE)
        argument = argument.replace("{input}", input_file)
        return PART_FIELD.sub(lambda field: _spelled(self.part or 1, field[1]), argument)

    def _calls(self) -> tuple[str, ...]:
        """Give the driver's arguments: how many parts one call may answer, and the functions."""
        functions = self.solution.functions
        if f"part{self.part}" in functions:
            return "0", f"part{self.part}"
        if "solve" in functions:
            return str(len(self.job.rules.parts)), "solve"
        return "0", *functions


def _take_output_file(sandbox: Sandbox, run: Execution, name: str) -> None:
    """Let a file that holds anything replace standard output, which is then only for debugging."""
    is_there = os.access(f"{sandbox.scratch}/{name}", os.F_OK)  # Every run pays for this test.
    if is_there and (file := sandbox.left_file(name)) and (size := file.path.stat().st_size):
        run.stdout = file
        if size > run.limits.output:
            run.exceeded = Exceeded.OUTPUT


def measured(run: Execution, basis: Basis) -> Outcome:
    """Start an outcome, with the run's figures. Its verdict is still to be given."""
    figures = round(run.cpu * 1000, 3), round(run.wall * 1000, 3), run.memory // 1024
    return Outcome(Verdict.RAN, *figures, clip(run.stdout), "", basis, run.stderr[-SHOWN:])


def with_failure(outcome: Outcome, run: Execution, program: Program) -> Outcome:
    verdict = _VERDICTS.get(run.exceeded, Verdict.RE) if run.exceeded else Verdict.RE
    if not run.exceeded and program.ran_out_of_memory(run.stderr):
        return structs.replace(outcome, verdict=Verdict.MLE, message="it ran out of memory")
    if not run.exceeded and run.status == -signal.SIGSYS:
        message = (
            "the sandbox cannot run it: it makes 32-bit system calls."
            " Build it as a 64-bit program, or give --no-sandbox if you trust it"
        )
        return structs.replace(outcome, verdict=Verdict.JE, message=message)
    message, check = f"it {run.ending()}", ""
    if "Sanitizer" in run.stderr or "runtime error: " in run.stderr:
        from judge.building.traces import failed_check_in

        if found := program.language.debug_flags and failed_check_in(run.stderr, program):
            message += f"\n{found}"
            check = str(found.places[0]) if found.places else found.cause.partition(": ")[0]
    # A sanitizer's report starts with what matters.
    if (start := run.stderr.find("==ERROR: ")) >= 0:
        outcome = structs.replace(
            outcome, stderr=run.stderr[start + 2 :].partition("\n\n")[0][:SHOWN]
        )
    reason = Reason.WALL_CLOCK if run.exceeded is Exceeded.WALL else None
    if not run.exceeded and -run.status in _OUTSIDE_SIGNALS:
        reason = Reason.KILLED
    crash = CrashKind(run.status, _exception_name(outcome.stderr), check)
    outcome = structs.replace(outcome, crash=crash) if verdict is Verdict.RE else outcome
    return structs.replace(outcome, verdict=verdict, message=message, reason=reason)


def _exception_name(stderr: str) -> str:
    """Name the last exception in a program's standard error. Python puts it on the last line."""
    last = stderr.strip().rpartition("\n")[2].partition(":")[0]
    return last if last.isidentifier() else "".join(_EXCEPTION.findall(stderr)[-1:])


def with_uncaught_exception(outcome: Outcome, run: Execution, program: Program) -> Outcome:
    """Name an exception that ended a thread. The exit status is 0, so the verdict stands."""
    if not run.succeeded or not (exception := program.uncaught_exception(run.stderr)):
        return outcome
    doubt = f"one of its threads ended with an exception: {exception}"
    return doubted(outcome, doubt)


def _spelled(part: int, spelling: str | None) -> str:
    names = _SPELLINGS.get(spelling or "", ())
    return names[part - 1] if part <= len(names) else str(part)
