"""What one command shares among its problems: sandboxes, builds, threads and warnings."""

from __future__ import annotations

import os
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self, TypeVar

from judge.content import Content
from judge.errors import JudgeError, Place
from judge.files import state_folder
from judge.judging.real_inputs import real_inputs
from judge.languages.builder import Builder, BuildFailure
from judge.languages.program import Program
from judge.languages.table import Languages
from judge.languages.toolchain import Toolchain
from judge.model.limits import TOOL_LIMITS, Limits
from judge.model.problem import Problem, Source
from judge.sandbox.execution import Aborted, Execution, usable_cores
from judge.sandbox.guards import shortfall
from judge.sandbox.pool import Pool
from judge.sandbox.sandbox import NO_INPUT, FilePolicy, Sandbox
from judge.sandbox.slots import RunSlots

Item = TypeVar("Item")
TOOL_POLICY = FilePolicy()  # Checkers and generators live among the cases, and may read them.


@dataclass(frozen=True)
class Settings:
    jobs: int = field(default_factory=usable_cores)
    sandbox: bool = True
    warm: bool = True
    debug: bool = False


class Observer:
    """Hears how the work is going. This one ignores it."""

    def warn(self, warning: str) -> None: ...

    def progress(self, activity: str, done: int, total: int | None) -> None: ...


class Session:
    def __init__(
        self, root: Path | None, languages: Languages, settings: Settings, observer: Observer
    ) -> None:
        self.settings = settings
        self.observer = observer
        self.slots = RunSlots(settings.jobs)
        self.state = state_folder(root)
        self.pool = Pool(settings.sandbox)
        self.builder = Builder(languages, self.pool, self.state, settings.debug, settings.warm)
        self.warnings: dict[str, None] = {}
        self._programs: dict[Source, Program | JudgeError] = {}
        self.validators_not_run: set[Path] = set()
        self.toolchain_faults: dict[Toolchain, JudgeError | None] = {}
        self._guards_checked = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.pool.close()
        self.builder.close()

    def warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings[warning] = None
            self.observer.warn(warning)

    def program(self, source: Source, policy: FilePolicy) -> Program:
        """Built on first use. Raises what the builder raised, every time."""
        if source not in self._programs:
            try:
                self._programs[source] = self.builder.build(source, policy)
            except JudgeError as error:
                self._programs[source] = error
        if isinstance(program := self._programs[source], JudgeError):
            raise program.with_traceback(None)
        return program

    def prebuild(self, tool: Source) -> None:
        with suppress(JudgeError):  # It is raised again, with its role, where the tool is used.
            self.program(tool, TOOL_POLICY)

    def files_built_from(self) -> dict[Path, set[Path]]:
        """For each source that was built, the files that its compiler read."""
        files: dict[Path, set[Path]] = {}
        for source, program in self._programs.items():
            if isinstance(program, Program):
                files.setdefault(source.path, set()).update(program.built_from)
        return files

    def tool(self, source: Source, role: str) -> Program:
        """A checker, validator or generator, without which the judge cannot go on."""
        try:
            return self.program(source, TOOL_POLICY)
        except BuildFailure as error:
            raise JudgeError(
                f"the {role} does not build", Place(source.path), error.cause
            ) from None
        except JudgeError as error:
            cause = f"cannot run the {role}: {error.cause}"
            raise JudgeError(cause, Place(source.path), error.hint) from None

    @contextmanager
    def sandbox(
        self, policy: FilePolicy, files: Mapping[str, Content] | None = None
    ) -> Iterator[Sandbox]:
        """A sandbox with a fresh scratch folder."""
        with self.pool.sandbox(policy) as sandbox:
            if not self._guards_checked:
                self._guards_checked = True
                if notice := shortfall(sandbox.unenforced()):
                    self.warn(notice)
            sandbox.renew(files)
            yield sandbox

    @contextmanager
    def run_tool(
        self,
        program: Program,
        arguments: Iterable[str] = (),
        stdin: Content = NO_INPUT,
        limits: Limits = TOOL_LIMITS,
        driver: str = "",
        files: Mapping[str, Content] | None = None,
    ) -> Iterator[Execution]:
        command = program.command(limits.memory, driver=driver).extended(*arguments)
        with self.sandbox(TOOL_POLICY, files) as sandbox:
            yield sandbox.run(command, limits, stdin)

    def each(self, work: Callable[[Item], object], items: Iterable[Item]) -> None:
        """Do the work on every job's thread. An error or Ctrl-C ends all runs, and is raised."""
        pending, lock, end = iter(items), threading.Lock(), object()
        errors: list[BaseException] = []
        finished = [threading.Event() for _ in range(self.settings.jobs)]

        def serve(done: threading.Event) -> None:
            try:
                while not errors:
                    with lock:
                        item = next(pending, end)
                    if item is end:
                        break
                    work(item)  # type: ignore[arg-type]
            except Aborted:
                pass
            except BaseException as error:
                errors.append(error)
                self.pool.abort()
            finally:
                done.set()

        started = []
        try:
            for done in finished:
                threading.Thread(target=serve, args=[done], daemon=True).start()
                started.append(done)
            for done in started:
                done.wait()
        except KeyboardInterrupt as interrupt:
            errors.insert(0, interrupt)
            self.pool.abort()
            for done in started:
                done.wait()
        if errors:
            raise errors[0]

    def policy_of(self, problem: Problem) -> FilePolicy:
        """Hide the folders of answers, or just the files where a folder holds something needed."""
        solutions = [one for one in (*problem.solutions, problem.reference) if one]
        needed = [one.source.path for one in solutions if not one.source.command]
        named = (word for one in solutions for word in one.source.command if word[:1] == "/")
        needed += [self.state, *map(Path, [*named, tempfile.gettempdir(), *os.get_exec_path()])]
        needed = [path.resolve() for path in needed]
        folders: list[Path] = []
        for folder in problem.answer_folders:
            inside_another = any(map(folder.is_relative_to, folders))
            if not inside_another and not any(path.is_relative_to(folder) for path in needed):
                folders.append(folder)
        prefixes = tuple(f"{folder}/" for folder in folders)
        files = [path for path in problem.answer_files if not str(path).startswith(prefixes)]
        hidden = frozenset(map(str, folders + files))
        # However a solution finds its author's own input file, it reads the case's input there.
        real = {str(path) for one in solutions for path in real_inputs(one)} - hidden
        return FilePolicy(hidden, replaced=frozenset(p for p in real if not p.startswith(prefixes)))
