"""What changes in the build of an untrusted source, which may be hostile to the judge too."""

from __future__ import annotations

import os
import stat
from pathlib import Path

from judge.building.build_errors import BuildFailure, MissingDependency
from judge.errors import short_path
from judge.model.problem import Source
from judge.programs.manifest import Manifest
from judge.sandbox.sandbox import Sandbox
from judge.units import MB, show_bytes

_LARGEST_BUILD = 256 * MB  # It is copied to the disk.


def check_own_files(source: Source, manifest: Manifest) -> None:
    """Refuse a source for which the judge itself would read files that are not its own."""
    if source.command:
        raise MissingDependency(
            "a command cannot be isolated, as its own files are not known. Give its source instead"
        )
    for file in (manifest.entry, *manifest.sources):
        if not file.resolve().is_relative_to(source.own_path):
            cause = f"{short_path(file)} leads out of the solution, and isolation follows no link"
            raise MissingDependency(cause)


def keep_only_plain_files(sandbox: Sandbox) -> None:
    """Remove the links and pipes that an isolated build left, before the judge reads its files."""
    out = sandbox.scratch / "out"
    folders, size = [f"{sandbox.scratch}/"], 0
    try:
        for folder in folders:
            os.chmod(folder, 0o700)
            for entry in list(os.scandir(folder)):
                status = entry.stat(follow_symlinks=False)
                if stat.S_ISDIR(status.st_mode):
                    folders.append(entry.path)
                elif stat.S_ISREG(status.st_mode):
                    os.chmod(entry.path, status.st_mode & 0o111 | 0o644)
                    size += status.st_size if Path(folder).is_relative_to(out) else 0
                else:
                    os.unlink(entry.path)
    except OSError as error:
        raise BuildFailure(f"the judge cannot read what its build left: {error.strerror}") from None
    if size > _LARGEST_BUILD:
        raise BuildFailure(f"its program is larger than the limit of {show_bytes(_LARGEST_BUILD)}")
    if not out.is_dir():
        raise BuildFailure("its build removed the folder for the program")
