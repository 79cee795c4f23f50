"""Building a source, in the sandbox and under limits, unless the cache has it."""

from __future__ import annotations

import contextlib
import os
import shutil
import tempfile
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from judge import log
from judge.building import cache
from judge.building.build_files import converted_files, python_table
from judge.building.compiling import Compilation
from judge.building.flags import library_folders, named_files, search_folders, spelled_out
from judge.building.precompiled import PrecompiledHeaders
from judge.building.program import CONVERTED, MESSAGES, OLDER_STANDARD, Program, memory_values
from judge.building.table import Languages
from judge.building.toolchain import (
    SUPPORT,
    MissingToolchain,
    Toolchain,
    Values,
    expand,
    shared_cache,
)
from judge.building.untrusted import check_own_files
from judge.content import Content
from judge.errors import JudgeError, Place, short_path
from judge.files import BUILDS_FOLDER, file_mark, files_under, locked, user_cache, write_atomically
from judge.model.limits import TOOL_LIMITS
from judge.model.problem import Source
from judge.programs.language import Language
from judge.programs.manifest import Manifest, files_of
from judge.sandbox.policy import FilePolicy, Isolation
from judge.sandbox.pool import Pool
from judge.units import GB

_LOCAL_HEADERS = Path("/usr/local/include")
_MOST_HEADERS = 100_000
_BUILD_SCRATCH = GB


class Builder:
    def __init__(
        self,
        languages: Languages,
        pool: Pool,
        state: Path,
        private: Sequence[Path],
        debug: bool,
        warm: bool,
        warn: Callable[[str], None],
        note: Callable[[str], None],
    ) -> None:
        """`private` are folders that an untrusted source must never see."""
        # For a report's notes, by each source's path.
        self.converted: set[Path] = set()
        self.older_standards: dict[Path, str] = {}
        self._private = tuple(private)
        self._toolchain_files: dict[Toolchain, tuple[Path, ...]] = {}
        self._shared_folders: dict[Path, str] = {}
        self._languages = languages
        self._pool = pool
        self._debug = debug
        self._warm = warm
        self._warn = warn
        self._headers = PrecompiledHeaders(pool, note)
        self._lock = threading.Lock()
        self._toolchains: dict[str, Toolchain] = {}
        self._cache = state / BUILDS_FOLDER
        with contextlib.suppress(OSError):  # The first build then falls back on another folder.
            self._cache.mkdir(exist_ok=True)
        self._disposable = self._cache / f"disposable-{os.urandom(6).hex()}"
        self._fallback: Path | None = None

    def close(self) -> None:
        for folder in filter(None, (self._disposable, self._fallback)):
            shutil.rmtree(folder, ignore_errors=True)

    def fallback_folder(self) -> Path:
        """A folder that lasts for this command, for when the cache cannot be written."""
        with self._lock:
            if self._fallback is None:
                self._fallback = Path(tempfile.mkdtemp(prefix="judge-builds-")).resolve()
                self._warn(f"builds are not kept, as {short_path(self._cache)} cannot be written")
                self._pool.close_idle()  # Under Landlock, older sandboxes cannot read it.
            return self._fallback

    def toolchain(self, language: Language) -> Toolchain:
        with self._lock:
            if (key := repr(language)) not in self._toolchains:
                self._toolchains[key] = Toolchain(language)
            return self._toolchains[key]

    def toolchain_of(self, source: Source) -> Toolchain:
        """Find a source's tools. It raises MissingToolchain or UnknownLanguage."""
        return self.toolchain(self._languages.manifest(source).language)

    def build(self, source: Source, policy: FilePolicy) -> Program:
        """Build a source. It raises BuildFailure, MissingToolchain or UnknownLanguage."""
        home = self._disposable if source.disposable else self._cache
        if not source.untrusted:
            return self._build(source, policy, home, shared_cache())
        manifest = self._languages.manifest(source)
        check_own_files(source, manifest)
        toolchain = self.toolchain(manifest.language)
        if toolchain not in self._toolchain_files:
            from judge.building.installation import toolchain_files

            self._fill_clean_cache(toolchain.language)
            self._toolchain_files[toolchain] = toolchain_files(toolchain, self._private)
        running = Isolation(source.own_path, self._toolchain_files[toolchain], self._private)
        caches = _clean_cache(), self._headers.folder()
        building = replace(running, tools=(*running.tools, *caches), scratch_bytes=_BUILD_SCRATCH)
        program = self._build(source, policy.within(building), home, _clean_cache())
        built = (Path(str(program.values["out"])),) if "out" in program.values else ()
        return replace(program, isolation=replace(running, built=built))

    def _fill_clean_cache(self, language: Language) -> None:
        """Build the language's test program, so that its compiler caches the standard library.

        Untrusted builds may only read that cache, since each could spy on or spoil a shared one.
        """
        language = self._languages.by_name.get(language.name, language)
        if any("{shared_cache}" in value for value in language.env.values()):
            home = _clean_cache() / "hello"
            with contextlib.suppress(JudgeError, OSError), locked(home):
                if not (path := home / cache.key_of(language.hello)).exists():
                    write_atomically(path, language.hello.encode())
                self._build(
                    Source(path, language.name), FilePolicy(), home / BUILDS_FOLDER, home.parent
                )

    def unbuilt(self, source: Source) -> Program:
        """Give what is known of a program before its build."""
        return self._planned(source, shared_cache())[0]

    def forget(self, program: Program) -> None:
        """Remove the build of a disposable source."""
        out = Path(str(program.values.get("out", "")))
        if out.is_relative_to(self._disposable):
            shutil.rmtree(out.parent.parent, ignore_errors=True)

    def _planned(self, source: Source, shared: Path) -> tuple[Program, list[Values]]:
        """Plan a build. It also gives the placeholders' values for each standard."""
        manifest = self._languages.manifest(source)
        language, toolchain = manifest.language, self.toolchain(manifest.language)
        if source.command and not shutil.which(source.command[0]):
            raise MissingToolchain(f"{source.command[0]} is not installed")
        for file in manifest.sources:
            if not os.access(file, os.R_OK):
                raise JudgeError("cannot read it", Place(file))
        values: Values = {
            **toolchain.values,
            "shared_cache": str(shared),
            "folder": str(source.path if source.path.is_dir() else source.path.parent),
            "source": str(manifest.entry),
            "sources": tuple(map(str, manifest.sources)),
            "main_class": _main_class(source, manifest),
        }
        flags = language.flags + language.extra_flags
        flags += (language.debug_flags if self._debug else ()) + manifest.flags + source.flags
        standards = language.standards if "{standard}" in flags else ()
        standards = standards[:1] if source.newest_standard_only else standards
        choices: list[Values] = [
            {**values, "flags": expand(flags, {**values, "standard": word}), "standard": word}
            for word in standards or [()]
        ]
        warm = self._warm and language.python
        return Program(
            toolchain, manifest, choices[0], warm, frozenset(map(str, manifest.code))
        ), choices

    def _build(self, source: Source, policy: FilePolicy, home: Path, shared: Path) -> Program:
        """Keep the build in `home`. `shared` is the folder for the compiler's own cache."""
        program, choices = self._planned(source, shared)
        manifest = program.manifest
        if not manifest.language.build:
            return program
        if converted := converted_files(source, manifest):
            program = replace(program, converted=converted, warm=False)
            self.converted.add(source.path)
        try:
            built = self._built(program, source, choices, policy, home)
        except OSError:
            built = self._built(program, source, choices, policy, self.fallback_folder())
        values = {**choices[0], "out": str(built.out)}
        program = replace(program, values=values, built_from=built.read, build_digest=built.inputs)
        if len(choices) > 1 and (standard := program.older_standard()):
            self.older_standards[source.path] = standard
        if manifest.project:
            given = map(str, _given(source, manifest))
            return replace(program, embeds=not built.read.isdisjoint(given))
        return program

    def _built(
        self,
        program: Program,
        source: Source,
        choices: Sequence[Values],
        policy: FilePolicy,
        home: Path,
    ) -> cache.Built:
        """Find or make the build. `choices` has the placeholders' values for each standard."""
        toolchain, manifest, converted = program.toolchain, program.manifest, program.converted
        choices = [{**values, **memory_values(TOOL_LIMITS.memory)} for values in choices]
        # The real home is there, read-only, for rustup and other version managers.
        env = {"HOME": os.path.expanduser("~"), "CCACHE_DISABLE": "1"}
        env |= toolchain.environment(choices[0])
        # A build that names the user's input in a way that the judge missed gets the real file,
        # not some earlier case's input. The run then reads no input, which is reported.
        policy = replace(policy, replaced=frozenset())
        shared = Path(str(choices[0]["shared_cache"]))
        if not policy.isolation and any(str(shared) in value for value in env.values()):
            with contextlib.suppress(OSError):
                shared.mkdir(parents=True, exist_ok=True)
                policy = replace(policy, writable=(shared.resolve(),))
        if manifest.project:
            from judge.building.projects import ProjectBuild

            build = ProjectBuild(manifest.project, toolchain, choices[0], env, policy, self._pool)
            # Cargo would take a copy that is inside the user's workspace for a member of it.
            trees = (home if home == self._fallback else user_cache()) / "projects"
            lasting = self._cache if home == self._disposable else home
            return build.find_or_make(lasting, home, trees, _given(source, manifest))
        language = manifest.language
        words = spelled_out(expand(language.build, choices[0]))
        if libraries := library_folders(words):  # The program loads the libraries that it links to.
            env.setdefault("LD_RUN_PATH", ":".join(libraries))
        folders = [manifest.entry.parent, *search_folders(words, env)]
        own = files_of(source.own_path) if source.untrusted else ()
        given = {*manifest.sources, *own, *converted, *named_files(words, folders)}
        named = sorted(given.union(manifest.helpers))
        marks = [cache.fingerprint(path) for path in named]
        embedded = [(name, content.digest()) for name, content in source.embedded]
        steps = language.standards, language.shortcuts, language.dependencies, language.copy_as
        unlisted = source.untrusted and self._marks_of_shared(source, language, folders[1:])
        key = cache.key_of(toolchain.identity, words, steps, env, named, marks, unlisted, converted)
        key_folder = home / cache.key_of(key, embedded)

        def with_named_files(built: cache.Built) -> cache.Built:
            inputs = built.inputs and cache.key_of(key, built.inputs)
            return cache.Built(built.out, built.read.union(map(str, given)), inputs)

        with locked(key_folder):
            if found := cache.find(key_folder, folders):
                log.info("%s is already built, in %s", source.path, found.out)
                return with_named_files(found)
            log.info("building %s", source.path)
            with self._pool.sandbox(policy) as sandbox:
                os.utime(key_folder)
                began = key_folder.stat().st_ctime_ns  # By the clock that stamps files.
                header = partial(self._headers.find, toolchain, env, folders[1:])
                find, make = partial(header, may_make=False), partial(header, may_make=True)
                compilation = Compilation(sandbox, source, env, find, make, converted, self._warm)
                read, messages, older = compilation.under_newest_standard(manifest, choices)
                if converted and language.python:
                    (sandbox.scratch / "out" / CONVERTED).write_bytes(python_table(converted))
                # A file saved during the build may be in the program in either version.
                steady = marks == [cache.fingerprint(path) for path in named] and all(
                    path.exists() and path.stat().st_ctime_ns < began for path in read - set(named)
                )
                built = cache.store(key_folder, sandbox.scratch / "out", read, folders, steady)
                if messages:
                    (built.out.parent / MESSAGES).write_text(messages, errors="backslashreplace")
                if older:
                    (built.out.parent / OLDER_STANDARD).write_text(older)
                return with_named_files(built)

    def _marks_of_shared(self, source: Source, language: Language, folders: list[Path]) -> str:
        """Digest the folders of headers that an isolated build may read, as it lists no files."""
        others = source.own_path, SUPPORT, _clean_cache()
        shared = [path for path in folders if not any(map(path.is_relative_to, others))]
        shared += [_LOCAL_HEADERS] if language.is_c else []
        for folder in set(shared) - self._shared_folders.keys():
            files = files_under(str(folder), (), _MOST_HEADERS)
            marks = os.urandom(8) if files is None else list(map(file_mark, files))
            self._shared_folders[folder] = cache.key_of(marks)
        return cache.key_of([self._shared_folders[folder] for folder in shared])


def _clean_cache() -> Path:
    """Give the folder for compilers' own caches that no user's source has ever reached."""
    return user_cache() / "clean-compilers"


def _given(source: Source, manifest: Manifest) -> dict[Path, Content]:
    folder = manifest.entry.parent
    return {Path(os.path.normpath(folder / name)): text for name, text in source.embedded}


def _main_class(source: Source, manifest: Manifest) -> str:
    if "{main_class}" not in " ".join(manifest.language.run):
        return ""
    if source.entry and not (source.path / source.entry).exists():
        return source.entry
    from judge.programs.manifest.java import classes_of

    mains = (classes_of(file).main for file in (manifest.entry, *manifest.sources))
    return next(filter(None, mains), "Main")
