"""Built programs, kept by what they were made from.

A key covers what is known before a build: tools, commands, environment and sources. Under it, each
entry's manifest lists what the compiler turned out to read. Entries never change once they are in
place, so one judge can run a program while another builds its successor.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from judge.content import RawFile, digest_of
from judge.files import prune_unused
from judge.languages.toolchain import file_mark

_MANIFEST = "manifest.json"
_RULE_WORD = re.compile(r"(?:\\.|[^\s\\])+")


def key_of(*ingredients: object) -> str:
    return digest_of([repr(ingredients).encode(errors="backslashreplace")])


def fingerprint(path: Path) -> str:
    """The system's headers are many and change by being replaced. The rest are read."""
    if str(path).startswith("/usr/") or not os.access(path, os.R_OK) or not path.is_file():
        return file_mark(path)
    return RawFile(path).digest()


def prerequisites(rules: str) -> set[Path]:
    """The files that Makefile rules depend on."""
    words = _RULE_WORD.findall(rules.replace("\\\n", " "))
    names = (re.sub(r"\\([ #:])", r"\1", word).replace("$$", "$") for word in words)
    return {Path(name) for name in names if name.startswith("/") and not name.endswith(":")}


def find(shelf: Path, search_folders: list[Path]) -> Path | None:
    for entry in shelf.iterdir():
        try:
            recorded = json.loads((entry / _MANIFEST).read_bytes())
            if recorded == _manifest(entry, map(Path, recorded["read"]), search_folders):
                os.utime(shelf)
                return entry / "out"
        except (OSError, ValueError, KeyError, TypeError):
            continue
    return None


def store(
    shelf: Path, built: Path, read: set[Path], search_folders: list[Path], reusable: bool
) -> Path:
    """Call with the shelf locked. Without a manifest, an entry serves only this run."""
    entry = Path(tempfile.mkdtemp(dir=shelf, prefix=""))
    shutil.copytree(built, entry / "out", symlinks=True)
    if reusable:
        (entry / _MANIFEST).write_text(json.dumps(_manifest(entry, read, search_folders)))
    prune_unused(shelf.parent)
    return entry / "out"


def _manifest(entry: Path, read: Iterable[Path], search_folders: list[Path]) -> object:
    paths = list(read)
    # A new file, earlier on the search path, takes the place of one that was read.
    endings = {"/".join(path.parts[-depth:]) for path in paths for depth in (1, 2, 3)}
    endings |= {f"{ending}.gch" for ending in endings}
    rivals = []
    for folder in search_folders:
        present = set(os.listdir(folder)) if folder.is_dir() else set()
        candidates = (folder / end for end in endings if end.partition("/")[0] in present)
        rivals += [str(path) for path in candidates if path.exists()]
    made = (path for path in (entry / "out").rglob("*") if path.is_file())
    return {
        "read": {str(path): fingerprint(path) for path in paths},
        "rivals": sorted(rivals),
        "made": {str(path): file_mark(path) for path in made},
    }
