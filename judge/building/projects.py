"""Building a program with Cargo or the Go tool, in the sandbox, unless the cache has it."""

from __future__ import annotations

import json
import os
import shlex
import shutil
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from judge import log
from judge.building import cache
from judge.building.build_errors import BuildFailure, MissingDependency
from judge.building.cache import key_of
from judge.building.toolchain import Toolchain, Values, expand
from judge.building.untrusted import keep_only_plain_files
from judge.content import Bytes, Content, RawFile, decode
from judge.errors import short_path
from judge.files import file_mark, locked, names_in, prune_unused, write_atomically
from judge.model.limits import PROJECT_LIMITS
from judge.names.folders import own_files
from judge.programs.language import Words
from judge.programs.manifest import PROJECT_ENDINGS, Project, files_of
from judge.programs.staging import mirrored, restage, stage
from judge.sandbox.execution import Command
from judge.sandbox.policy import FilePolicy
from judge.sandbox.pool import Pool
from judge.sandbox.sandbox import Sandbox
from judge.user_patterns import search_lines

_IN_FOLDER = ("/bin/sh", "-c", 'cd "$0" && exec "$@" 2>&1')
_LONGEST_MESSAGE = 4000


@dataclass(frozen=True)
class ProjectBuild:
    project: Project
    toolchain: Toolchain
    values: Values
    env: dict[str, str]
    policy: FilePolicy
    pool: Pool

    def find_or_make(
        self, builds: Path, case_builds: Path, trees: Path, given: Mapping[Path, Content]
    ) -> cache.Built:
        """`given` are files that hold the case's input, if the program turns out to embed them.

        A build that read none of them serves every case, and goes in `builds`. Any other goes in
        `case_builds`.
        """
        project, language = self.project, self.toolchain.language
        swapped = {path: text for path, text in given.items() if not _holds(path, text)}
        is_isolated = self.policy.isolation is not None
        commands = expand((*language.build, *language.dependencies), self.values)
        key = cache.key_of(self.toolchain.identity, commands, self.env, project, is_isolated)
        digests = sorted((path, text.digest()) for path, text in swapped.items())
        for_any, for_this = builds / key, case_builds / cache.key_of(key, digests)
        with locked(for_any):
            found = cache.find(for_any, [])
            if found and not found.read.isdisjoint(map(str, swapped)):
                found = None
            if not found and swapped and for_this.is_dir():
                found = cache.find(for_this, [])
            if found:
                log.info("%s is already built, in %s", project.folder, found.out)
                return found._replace(inputs=cache.key_of(key, found.inputs))
            log.info("building %s %s", project.folder, " ".join(project.target))
            if is_isolated:
                built = self._make_isolated(swapped, for_any, for_this)
            else:
                with locked(home := trees / cache.key_of(project.roots[0])):
                    built = self._make(home, swapped, for_any, for_this)
                prune_unused(trees)
            return built._replace(inputs=built.inputs and cache.key_of(key, built.inputs))

    def _make(
        self, home: Path, swapped: Mapping[Path, Content], for_any: Path, for_this: Path
    ) -> cache.Built:
        os.utime(home)
        began = home.stat().st_ctime_ns  # By the clock that stamps files.
        tree = ProjectTree(home, self.project, self.policy, self._cfg_flags())
        tree.update(swapped)
        policy = replace(self.policy, writable=(*self.policy.writable, home.resolve()))
        with self.pool.sandbox(policy) as sandbox:
            sandbox.renew()
            (out := sandbox.scratch / "out").mkdir()
            read = self._compile(sandbox, tree, out)
            tree.note_compiled_in(read)
            # A program that finds its input from its place in the tree must meet a link there.
            tree.update({path: text for path, text in swapped.items() if path in read})
            # A file saved during the build may be in the program in either version.
            steady = all(path.stat().st_ctime_ns < began for path in read if path.exists())
            key_folder = for_any if read.isdisjoint(swapped) else for_this
            key_folder.mkdir(parents=True, exist_ok=True)
            return cache.store(key_folder, out, read, [], steady)

    def _make_isolated(
        self, swapped: Mapping[Path, Content], for_any: Path, for_this: Path
    ) -> cache.Built:
        """Build in a copy that ends with the sandbox. Any of its files may be in the program."""
        assert self.policy.isolation is not None
        own = self.policy.isolation.own
        marks = {path: file_mark(path) for path in files_of(own)}
        with self.pool.sandbox(self.policy) as sandbox:
            sandbox.renew()
            (out := sandbox.scratch / "out").mkdir()
            tree = ProjectTree(
                sandbox.scratch / "project", self.project, self.policy, self._cfg_flags()
            )
            tree.update(swapped)
            self._run(sandbox, tree, expand(self.toolchain.language.build, self._values(tree, out)))
            keep_only_plain_files(sandbox)
            self._collect(tree, out)
            keep_only_plain_files(sandbox)  # The program now counts toward the size.
            steady = all(file_mark(path) == mark for path, mark in marks.items())
            key_folder = for_this if swapped else for_any
            key_folder.mkdir(parents=True, exist_ok=True)
            return cache.store(key_folder, out, {*marks, *self.project.settings}, [], steady)

    def _cfg_flags(self) -> Words:
        """Pick Rust's `--cfg` flags, which must be the same for a program and its libraries."""
        pairs = pairwise(("", *self.values["flags"]))
        words = (f"--cfg={word}" if before == "--cfg" else word for before, word in pairs)
        return tuple(word for word in words if word.startswith("--cfg="))

    def _values(self, tree: ProjectTree, out: Path) -> Values:
        return {
            **self.values,
            "out": str(out),
            "target": self.project.target,
            "module": self.project.module,
            "tree": str(tree.top),
            "tool_output": str(tree.tool_output),
            "cfg_wrapper": str(tree.cfg_wrapper),
            "way_up": os.path.relpath("/", self.project.folder),
        }

    def _collect(self, tree: ProjectTree, out: Path) -> Path | None:
        """Copy the program from the tool's own output folder, if it has one, and give its path."""
        if not self.project.made:
            return None
        places = (tree.tool_output, *tree.tool_output.glob("*"))  # One is for each platform.
        if not (made := [path for up in places if (path := up / self.project.made).is_file()]):
            raise BuildFailure("its build made no program")
        shutil.copy(program := max(made, key=os.path.getmtime), out / "main")
        return program

    def _compile(self, sandbox: Sandbox, tree: ProjectTree, out: Path) -> set[Path]:
        """Put the program in `out`, and give the user's files that it was made from."""
        project, language, values = self.project, self.toolchain.language, self._values(tree, out)
        self._run(sandbox, tree, expand(language.build, values))
        listed: set[Path] = set()
        if language.dependencies:
            lines = self._run(sandbox, tree, expand(language.dependencies, values)).split("\n")
            listed |= {Path(line) for line in lines if line.startswith("/")}
        if program := self._collect(tree, out):
            rules = os.fsdecode(RawFile(Path(f"{program}.d")).read())
            listed |= cache.prerequisites(rules.partition(": ")[2])
        for root in project.roots:
            if os.path.isfile(root / "build.rs"):  # It may read any file of its package.
                listed.update(own_files(root))
        return {*filter(None, map(tree.original_of, listed)), *project.settings}

    def _run(self, sandbox: Sandbox, tree: ProjectTree, words: Words) -> str:
        folder, language = self.project.folder, self.toolchain.language
        command = Command((*_IN_FOLDER, str(tree.copy_of(folder)), *words), self.env)
        done = sandbox.run(command, PROJECT_LIMITS)
        said = decode(done.stdout.read()).strip()
        if done.succeeded:
            return said
        said = said.replace(str(tree.top), "")
        if search_lines(language.missing_dependency, said):
            fetch = f"cd {shlex.quote(short_path(folder))} && {language.fetch}"
            fetch = fetch.removeprefix("cd . && ")
            cause = f"a dependency is missing, and a build has no network. Fetch it with: {fetch}"
            raise MissingDependency(f"{cause}\n{said[:_LONGEST_MESSAGE]}")
        if limitation := self.toolchain.limitation_in(said):
            raise MissingDependency(limitation)
        first_error = max(said.find("\nerror"), 0) if not said.startswith("error") else 0
        ending = f"the build {done.ending()}" if done.exceeded or not said else ""
        message = said[first_error:].lstrip()[:_LONGEST_MESSAGE]
        raise BuildFailure("\n".join(filter(None, (ending, message))))


def _holds(path: Path, text: Content) -> bool:
    return os.path.isfile(path) and RawFile(path).digest() == text.digest()


_MADE_BY_THE_TOOL = {"Cargo.lock", "go.work.sum"}
_NOT_LINKED = {"target", ".judge"}
_FOLDERS_ABOVE = 4  # A source may name a file that is this far above its project.


class ProjectTree:
    """A lasting copy of a project, in which its own tool builds it, while `home` is locked.

    The tool may write there, an input can be swapped, and the next build is incremental. Sources
    are copied, and only when their content differs, so the tool's view of what has changed is
    exact. Everything else is a link to the user's own file.
    """

    def __init__(self, home: Path, project: Project, policy: FilePolicy, cfg_flags: Words) -> None:
        self.top = home / "tree"
        # Cargo does not know what a wrapper adds, so each set of flags has its own folder.
        self.tool_output = home / f"output-{key_of(cfg_flags)[:12]}"
        self.cfg_wrapper = home / f"with-cfg-{key_of(cfg_flags)[:12]}"
        self._wrapper_text = os.fsencode(f'#!/bin/sh\nexec "$@" {shlex.join(cfg_flags)}\n')
        self._project = project
        self._policy = policy
        self._data_list = home / "compiled-in.json"

    def copy_of(self, path: Path) -> Path:
        return Path(f"{self.top}{path}")

    def original_of(self, path: Path) -> Path | None:
        """Give the user's file for a path in the tree, or elsewhere. None is the tool's own."""
        path = Path(os.path.normpath(path))
        if path.is_relative_to(self.top):
            return "/" / path.relative_to(self.top)
        return None if path.is_relative_to(self.tool_output) else path

    def update(self, swapped: Mapping[Path, Content]) -> None:
        """Bring it up to date. `swapped` gives some files another content."""
        project = self._project
        files = {*project.sources(), *project.embedded, *self._compiled_in()}
        copies: dict[Path, Content] = {
            path: RawFile(path) for path in files if self._policy.shows(path)
        }
        copies |= {path: Bytes(text.encode()) for path, text in project.generated} | dict(swapped)
        folders = {project.folder, *project.folder.parents}.union(*(p.parents for p in copies))
        near = ((folder, names_in(folder)) for folder in filter(self._is_near, folders))
        links = (up / name for up, names in near for name in names if name not in _NOT_LINKED)
        tree: dict[Path, Content | Path | None] = {
            path: path for path in links if path not in folders
        }
        tree |= {**copies, project.folder: None}
        restage({mirrored(path): item for path, item in tree.items()}, self.top, _MADE_BY_THE_TOOL)
        if not self.cfg_wrapper.exists():
            stage({self.cfg_wrapper.name: Bytes(self._wrapper_text)}, self.cfg_wrapper.parent)

    def note_compiled_in(self, read: Collection[Path]) -> None:
        """Have the data files that a build read copied from now on, as sources are."""
        data = {path for path in read if path.suffix not in PROJECT_ENDINGS and path.is_file()}
        if not data <= (known := self._compiled_in()):
            write_atomically(self._data_list, json.dumps(sorted(map(str, known | data))).encode())

    def _compiled_in(self) -> set[Path]:
        try:
            return set(map(Path, json.loads(self._data_list.read_bytes())))
        except (OSError, ValueError):
            return set()

    def _is_near(self, folder: Path) -> bool:
        if self._policy.isolation:
            return folder.is_relative_to(self._policy.isolation.own)
        return any(
            folder.is_relative_to(root) or folder in root.parents[:-1][:_FOLDERS_ABOVE]
            for root in self._project.roots
        )
