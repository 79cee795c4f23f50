"""The cases that the CPH editor extension keeps in `.cph/`, beside the sources."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from judge.files import names_in

if TYPE_CHECKING:
    from judge.formats.importers.draft import Draft

FOLDER = ".cph"
SUFFIX = ".prob"


def files_for(folder: Path, sources: Iterable[Path]) -> dict[Path, Path]:
    """Find each source's file. It is named `.SOURCE_DIGEST.prob`, by the source's whole path."""
    by_source: dict[str, list[Path]] = {}
    for name in names_in(folder / FOLDER):
        if name.endswith(SUFFIX):
            source_name = name.rpartition("_")[0].removeprefix(".")
            by_source.setdefault(source_name, []).append(folder / FOLDER / name)
    found = {}
    for source in sources:
        if files := by_source.get(source.name):
            digest = hashlib.md5(os.fsencode(source), usedforsecurity=False).hexdigest()
            # After the folder has been moved or cloned, no digest matches.
            found[source] = max(
                files, key=lambda file: (digest in file.name, file.lstat().st_mtime)
            )
    return found


def read(file: Path) -> Draft:
    from judge.formats.importers.json_files import read_json_file

    return read_json_file(file)[0]
