"""What one command shares among its problems: sandboxes, builds and warnings."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from threading import get_ident
from typing import Self

from judge.building.build_errors import BuildFailure
from judge.building.builder import Builder
from judge.building.program import Program
from judge.building.table import Languages
from judge.building.toolchain import Toolchain
from judge.content import Content
from judge.data_class import DataClass, field
from judge.errors import JudgeError, Place
from judge.files import state_folder, user_cache
from judge.model.gaps import Gap
from judge.model.limits import TOOL_LIMITS, Limits
from judge.model.problem import Source
from judge.model.verdict import Verdict
from judge.programs.staging import stage
from judge.sandbox.execution import Execution, Trace, usable_cores
from judge.sandbox.guards import missing_guards_notice
from judge.sandbox.native_launcher import native_launcher
from judge.sandbox.policy import FilePolicy
from judge.sandbox.pool import Pool
from judge.sandbox.sandbox import NO_INPUT, Sandbox
from judge.sandbox.slots import RunSlots

TOOL_POLICY = FilePolicy()  # Checkers and generators live among the cases, and may read them.


class Settings(DataClass, frozen=True):
    jobs: int = field(default_factory=usable_cores)
    sandbox: bool = True
    warm: bool = True
    debug: bool = False
    private: tuple[Path, ...] = ()  # More files that untrusted solutions must not see.
    keeps_outputs: bool = False


class Observer:
    """Receives warnings, notes and progress. This base class ignores them."""

    def warn(self, warning: str) -> None: ...

    def note(self, note: str) -> None: ...

    def progress(self, activity: str, done: int, total: int | None) -> None: ...

    def judged(self, verdict: Verdict) -> None: ...


class Session:
    def __init__(
        self, root: Path | None, languages: Languages, settings: Settings, observer: Observer
    ) -> None:
        self.settings = settings
        self.observer = observer
        self.slots = RunSlots(settings.jobs, queues=settings.jobs == 1 and usable_cores() > 1)
        self.root = root
        self.languages = languages
        self.warnings: dict[str, None] = {}
        self.gaps: dict[Gap, None] = {}  # Those that were found while programs ran.
        self.state = state_folder(root, self.warn)
        # Each job may use a sandbox for a solution, one for a tool, and a traced one.
        self.pool = Pool(settings.sandbox, most_idle=3 * settings.jobs + 2)
        self.resources = ExitStack()  # It closes with the session.
        self._traces: dict[int, Trace] = {}  # By thread.
        home, temporary = os.path.expanduser("~"), tempfile.gettempdir()
        private = home, root or ".", ".", self.state, user_cache(), temporary
        self.builder = Builder(
            languages,
            self.pool,
            self.state,
            [Path(os.path.realpath(path)) for path in (*private, *settings.private)],
            settings.debug,
            settings.warm,
            self.warn,
            observer.note,
        )
        self._programs: dict[Source, Program | JudgeError] = {}
        self.toolchain_faults: dict[tuple[Toolchain, bool], JudgeError | None] = {}
        self._guards_checked = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.pool.close()
        self.builder.close()
        self.resources.close()

    def warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings[warning] = None
            self.observer.warn(warning)

    def add_gap(self, gap: Gap) -> None:
        """Note a gap for the command's report, which applies `allow` to it."""
        self.gaps[gap] = None

    def program(self, source: Source, policy: FilePolicy) -> Program:
        """Build a source, once. If that failed, the same error is raised every time."""
        known = self._programs.get(source)
        if known is None or (isinstance(known, Program) and known.is_deleted):
            try:
                self._programs[source] = self.builder.build(source, policy)
            except JudgeError as error:
                self._programs[source] = error
        if isinstance(program := self._programs[source], JudgeError):
            raise program.with_traceback(None)
        return program

    def forget(self, source: Source) -> None:
        """Drop a disposable source that will not run again, so that a long stream does not grow."""
        self.languages.forget(source)
        if isinstance(program := self._programs.pop(source, None), Program):
            self.builder.forget(program)

    def expect_many_runs(self) -> None:
        """Get ready for hundreds of runs, in ways that would not pay for a few."""
        self.pool.launcher = self.pool.launcher or native_launcher()

    def prebuild(self, tool: Source) -> None:
        with suppress(JudgeError):  # It is raised again, with its role, where the tool is used.
            self.program(tool, TOOL_POLICY)

    def tool(self, source: Source, role: str) -> Program:
        """Build a checker, validator or generator. The judge cannot go on without it."""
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
        """Borrow a sandbox, with only these files in its scratch folder."""
        # An isolated program can reach only what its manifest lists.
        trace = None if policy.isolation else self._traces.get(get_ident())
        with self.pool.sandbox(replace(policy, traced=True) if trace else policy) as sandbox:
            sandbox.trace = trace
            if not self._guards_checked and not policy.isolation:
                self._guards_checked = True
                if notice := missing_guards_notice(sandbox.unenforced()):
                    self.warn(notice)
            sandbox.renew()
            stage(files or {}, sandbox.scratch)
            yield sandbox

    @contextmanager
    def tracing(self) -> Iterator[Trace]:
        """Gather the paths that are used by all the programs that this thread runs."""
        self._traces[get_ident()] = trace = Trace()
        try:
            yield trace
        finally:
            del self._traces[get_ident()]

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
        with self.sandbox(TOOL_POLICY.within(program.isolation), files) as sandbox:
            yield sandbox.run(command, limits, stdin)
