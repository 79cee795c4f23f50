"""A digest for each program, which changes whenever anything that the program depends on does."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import cached_property, partial
from itertools import filterfalse
from pathlib import Path

from judge import log
from judge.building.cache import fingerprint, key_of
from judge.building.dependencies import completed_manifest
from judge.building.program import Program
from judge.data_class import DataClass
from judge.errors import JudgeError, short_path
from judge.files import file_mark, files_under
from judge.judging.real_inputs import source_for
from judge.judging.scratch_folder import run_files
from judge.judging.session import TOOL_POLICY, Session
from judge.model.problem import Case, Solution, Source
from judge.names.folders import is_junk
from judge.programs.manifest import Manifest
from judge.sandbox.fork_server import clean_environment
from judge.sandbox.policy import FilePolicy

_MOST_FILES_IN_A_FOLDER = 20_000


class Fingerprint(DataClass, frozen=True):
    digest: str | None  # None if its results cannot be reused.
    manifest: Manifest
    marks: tuple[tuple[str, str], ...] = ()  # Of the files that were read for the digest.

    @property
    def is_complete(self) -> bool:
        """Whether the digest covers every file that the program can use."""
        return self.manifest.is_complete

    def __str__(self) -> str:
        found = self.manifest
        files = sorted(map(short_path, found.files))
        return ", ".join([*files, *(f"every file in {top}" for top in sorted(found.folders))])

    def still_holds(self) -> bool:
        """Whether those files are unchanged. A script is read again for every run."""
        return all(file_mark(path) == mark for path, mark in self.marks)


class Fingerprints:
    def __init__(self, session: Session, outputs: Collection[Path] = ()) -> None:
        """`outputs` are files that this command writes, and that so are no dependencies."""
        self.by_source: dict[Source, Fingerprint] = {}
        self._session = session
        self._outputs = {os.path.realpath(path) for path in outputs}
        self._lock = threading.Lock()
        self._of_solutions: dict[object, Fingerprint] = {}
        self._of_tools: dict[Source, Fingerprint] = {}
        self._of_folders: dict[tuple[Path, frozenset[str]], str | None] = {}

    def of_solution(self, solution: Solution, case: Case, policy: FilePolicy) -> Fingerprint:
        """`case` may be any of its cases. It is for a program that has its input compiled in."""
        key = solution.source, solution.arguments, solution.input_files, solution.output_file
        if key not in self._of_solutions:
            find = partial(self._manifest_of_solution, solution, case, policy)
            self._of_solutions[key] = self._make(solution.source, find, policy)
        return self._of_solutions[key]

    def of_tool(self, source: Source) -> Fingerprint:
        if source not in self._of_tools:
            find = partial(self._manifest_of_tool, source)
            self._of_tools[source] = self._make(source, find, TOOL_POLICY)
        return self._of_tools[source]

    def _make(
        self, source: Source, find: Callable[[], tuple[Program, Manifest]], policy: FilePolicy
    ) -> Fingerprint:
        try:
            made = self._digested(*find(), policy)
        except (JudgeError, OSError):  # The run itself will say what is wrong with it.
            return Fingerprint(None, Manifest.unknown(source.path))
        self.by_source[source] = made
        if made.manifest.why_unreliable:
            log.info("results of %s are not stored: %s", source.path, made.manifest.why_unreliable)
        log.debug("%s depends on %s", source.path, made)
        return made

    def _manifest_of_tool(self, source: Source) -> tuple[Program, Manifest]:
        program = self._session.program(source, TOOL_POLICY)
        return program, completed_manifest(program, self._session.root)

    def _manifest_of_solution(
        self, solution: Solution, case: Case, policy: FilePolicy
    ) -> tuple[Program, Manifest]:
        program = self._session.program(source_for(solution, case, policy), policy)
        usage = solution.file_usage
        companions = solution.data_files
        staged = run_files(solution, case, policy)
        if staged.folder:
            companions += usage.companions
        is_copied = staged.script is not None
        root = self._session.root
        return program, completed_manifest(program, root, companions, solution.arguments, is_copied)

    def _digested(self, program: Program, found: Manifest, policy: FilePolicy) -> Fingerprint:
        if found.why_unreliable:
            return Fingerprint(None, found)
        files = sorted(found.files)
        marks = tuple((str(path), file_mark(path)) for path in files)
        hidden = policy.hidden if self._session.settings.sandbox else frozenset()
        folders = {folder: self._of_folder(folder, hidden) for folder in sorted(found.folders)}
        if large := next((folder for folder, digest in folders.items() if not digest), None):
            doubt = f"it may read any of the many files in the folder {large}"
            return Fingerprint(None, replace(found, why_unreliable=doubt, is_complete=False))
        digest = key_of(
            self.of_judge,
            program.warm,
            program.language,
            program.toolchain.identity,
            sorted(program.toolchain.environment(program.values).items()),
            program.build_digest,
            [(path, fingerprint(path)) for path in files],
            folders,
            sorted(map(file_mark, found.installed)),
        )
        return Fingerprint(digest, found, marks)

    @cached_property
    def of_judge(self) -> str:
        """Another version of the judge, or other settings, may give another verdict."""
        settings = self._session.settings
        code = sorted(map(file_mark, _files_of_the_judge()))
        variables = clean_environment()
        return key_of(
            code, sys.version, os.uname().machine, settings.sandbox, settings.debug, variables
        )

    def _of_folder(self, folder: Path, hidden: frozenset[str]) -> str | None:
        """Digest the sizes and times of all files in a folder. It is None if they are too many."""
        with self._lock:
            if (folder, hidden) not in self._of_folders:
                files = files_under(str(folder), hidden | self._outputs, _MOST_FILES_IN_A_FOLDER)
                digest = None if files is None else key_of(sorted(map(file_mark, files)))
                self._of_folders[folder, hidden] = digest
            return self._of_folders[folder, hidden]


def _files_of_the_judge() -> Iterator[str]:
    for folder, inner, names in os.walk(Path(__file__).parent.parent, followlinks=True):
        inner[:] = filterfalse(is_junk, inner)
        yield from (f"{folder}/{name}" for name in names if not is_junk(name))
