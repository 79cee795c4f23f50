"""A lasting copy of a Cargo or Go project, in which its own tool builds it.

The tool may write there, an input can be swapped, and the next build is incremental. Sources are
copied, and only when their content differs, so the tool's view of what has changed is exact.
Everything else is a link to the user's own file.
"""

from __future__ import annotations

import json
import os
import shlex
import shutil
from collections.abc import Collection, Mapping
from pathlib import Path

from judge.building.cache import key_of
from judge.content import Bytes, Content, RawFile
from judge.files import names_in, write_atomically
from judge.names.folders import own_files
from judge.programs.language import Project, Words
from judge.sandbox.policy import FilePolicy

_SOURCE_ENDINGS = (".rs", ".go", ".toml", ".lock", ".mod", ".sum", ".work", ".c", ".h", ".s")
_MADE_BY_THE_TOOL = {"Cargo.lock", "go.work.sum"}
_NOT_LINKED = {"target", ".judge"}
_FOLDERS_ABOVE = 4  # A source may name a file that is this far above its project.


class ProjectTree:
    """Use it only while `home` is locked."""

    def __init__(self, home: Path, project: Project, policy: FilePolicy, cfg_flags: Words) -> None:
        self.top = home / "tree"
        # Cargo does not know what a wrapper adds, so each set of flags has its own folder.
        self.tool_output = home / f"output-{key_of(cfg_flags)[:12]}"
        self.cfg_wrapper = home / "with-cfg"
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
        sources = (
            f for root in project.roots for f in own_files(root) if f.suffix in _SOURCE_ENDINGS
        )
        wanted = filter(self._policy.shows, {*sources, *project.embedded, *self._compiled_in()})
        copies: dict[Path, Content] = {path: RawFile(path) for path in wanted}
        copies |= {path: Bytes(text.encode()) for path, text in project.generated} | dict(swapped)
        children: dict[Path, set[str]] = {project.folder: set()}
        for path in [project.folder, *copies]:
            for inner, folder in zip([path, *path.parents], path.parents, strict=False):
                children.setdefault(folder, set()).add(inner.name)
        self._update_folder(Path("/"), children, copies)
        _write_if_changed(self.cfg_wrapper, self._wrapper_text)
        self.cfg_wrapper.chmod(0o755)

    def note_compiled_in(self, read: Collection[Path]) -> None:
        """Have the data files that a build read copied from now on, as sources are."""
        data = {path for path in read if path.suffix not in _SOURCE_ENDINGS and path.is_file()}
        if not data <= (known := self._compiled_in()):
            write_atomically(self._data_list, json.dumps(sorted(map(str, known | data))).encode())

    def _compiled_in(self) -> set[Path]:
        try:
            return set(map(Path, json.loads(self._data_list.read_bytes())))
        except (OSError, ValueError):
            return set()

    def _update_folder(
        self, folder: Path, children: Mapping[Path, set[str]], copies: Mapping[Path, Content]
    ) -> None:
        copy = self.copy_of(folder)
        if copy.is_symlink() or not copy.is_dir():
            _remove(copy)
            copy.mkdir(parents=True)
        linked = set(names_in(folder)) - _NOT_LINKED if self._is_near(folder) else set()
        names = children[folder] | linked
        for name in set(names_in(copy)) - names - _MADE_BY_THE_TOOL:
            _remove(copy / name)
        for name in names:
            if (path := folder / name) in copies:
                _write_if_changed(copy / name, copies[path].read())
            elif path in children:
                self._update_folder(path, children, copies)
            elif not (copy / name).is_symlink():
                _remove(copy / name)
                (copy / name).symlink_to(path)

    def _is_near(self, folder: Path) -> bool:
        if self._policy.isolation:
            return folder.is_relative_to(self._policy.isolation.own)
        return any(
            folder.is_relative_to(root) or folder in root.parents[:-1][:_FOLDERS_ABOVE]
            for root in self._project.roots
        )


def _write_if_changed(path: Path, data: bytes) -> None:
    if path.is_symlink() or not path.is_file() or path.read_bytes() != data:
        _remove(path)
        path.write_bytes(data)


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
