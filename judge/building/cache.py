"""Built programs, kept by what they were made from.

A key covers what is known before a build: tools, commands, environment and sources. Under it, each
entry's record lists what the compiler turned out to read. Entries never change once they are in
place, so one judge can run a program while another builds its successor.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import stat
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from judge.content import RawFile, digest_of
from judge.files import file_mark, mark_of, names_in, prune_unused

_RECORD = "record.json"
_RULE_WORD = re.compile(r"(?:\\.|[^\s\\])+")
_HEADER_NAME = re.compile(rb'["<]([\w./+-]{1,200})[">]')
_ASSEMBLED = re.compile(rb'\.(?:incbin|include)\s+\\?"(/[^"\\\n\0]+)')
_SYSTEM_FILE = re.compile(r"/usr/(?:local/)?(?:include|lib\w*|s?bin|share)(?:/|$)")
_SYSTEM_FOLDERS = (Path("/usr/include"), Path("/usr/local/include"))


class Built(NamedTuple):
    out: Path
    read: frozenset[str]  # The files that the compiler read. `Path` is too slow for hundreds.
    inputs: str | None  # A digest of those files, unless one of them changed during the build.


def is_system_file(path: Path | str) -> bool:
    """Whether a file belongs to the system. Projects live in /usr too, as in /usr/src/app."""
    return bool(_SYSTEM_FILE.match(str(path)))


def key_of(*ingredients: object) -> str:
    return digest_of([repr(ingredients).encode(errors="backslashreplace")])


def fingerprint(path: Path | str) -> str:
    """Identify a file's content. System headers are many, so they go by size and time."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return file_mark(path)
    if stat.S_ISDIR(status.st_mode):  # A Go package, to which a source may be added.
        return key_of([name for name in names_in(path) if name.endswith(".go")])
    if is_system_file(path) or not os.access(path, os.R_OK) or not stat.S_ISREG(status.st_mode):
        return mark_of(path, status)
    return RawFile(Path(path)).digest()


def prerequisites(rules: str) -> set[Path]:
    """The files that Makefile rules depend on."""
    words = _RULE_WORD.findall(rules.replace("\\\n", " "))
    names = (re.sub(r"\\([ #:])", r"\1", word).replace("$$", "$") for word in words)
    return {Path(name) for name in names if name.startswith("/") and not name.endswith(":")}


def find(key_folder: Path, search_folders: list[Path]) -> Built | None:
    for entry in key_folder.iterdir():
        try:
            recorded = json.loads((entry / _RECORD).read_bytes())
            if recorded == _record(entry, list(recorded["read"]), search_folders):
                os.utime(key_folder)
                return Built(entry / "out", frozenset(recorded["read"]), _inputs_digest(recorded))
        except (OSError, ValueError, KeyError, TypeError):
            continue
    return None


def new_entry(key_folder: Path) -> Path:
    """Make a folder for a build, with `key_folder` locked. The build goes in its `out`."""
    return Path(tempfile.mkdtemp(dir=key_folder, prefix=""))


def store(
    key_folder: Path, built: Path, read: set[Path], search_folders: list[Path], reusable: bool
) -> Built:
    entry = new_entry(key_folder)
    shutil.copytree(built, entry / "out", symlinks=True)
    return seal(entry, read, search_folders, reusable)


def seal(entry: Path, read: set[Path], search_folders: list[Path], reusable: bool) -> Built:
    """Write an entry's record. Without one, it serves only this run."""
    paths = frozenset(map(str, read))
    record = _record(entry, list(paths), search_folders) if reusable else None
    if record:
        (entry / _RECORD).write_text(json.dumps(record))
    prune_unused(entry.parent.parent)
    return Built(entry / "out", paths, _inputs_digest(record) if record else None)


def _inputs_digest(record: dict[str, Any]) -> str:
    return key_of(
        sorted(record["read"].items()),
        *(record[name] for name in ("rivals", "optional", "assembled")),
    )


def _record(entry: Path, read: list[str], search_folders: list[Path]) -> dict[str, Any]:
    """Describe what a build read."""
    own = [Path(path) for path in read if not is_system_file(path) and os.path.isfile(path)]
    if search_folders:
        search_folders = list({*search_folders, *(path.parent for path in own)})
    made = (path for path in (entry / "out").rglob("*") if path.is_file())
    return {
        "read": {path: fingerprint(path) for path in read},
        "rivals": _rivals(read, search_folders),
        "optional": _optional_headers(own, [*search_folders, *_SYSTEM_FOLDERS]),
        "assembled": _assembled_files(own),
        "made": {str(path): file_mark(path) for path in made},
    }


def _rivals(read: list[str], search_folders: list[Path]) -> list[str]:
    """The files that, being earlier on the search path, may take the place of one that was read."""
    tails = [path.rsplit("/", 3)[-3:] for path in read]
    rivals = []
    for folder in search_folders:
        present = set(os.listdir(folder)) if folder.is_dir() else set()
        present |= {name.removesuffix(".gch") for name in present}
        near = (tail for tail in tails if not present.isdisjoint(tail))
        endings = {"/".join(t[at:]) for t in near for at in range(len(t)) if t[at] in present}
        candidates = (folder / f"{end}{extension}" for end in endings for extension in ("", ".gch"))
        rivals += [str(path) for path in candidates if path.exists()]
    return sorted(rivals)


def _optional_headers(sources: list[Path], folders: list[Path]) -> list[str]:
    """The headers that `__has_include` would find. A compiler does not list those it missed."""
    texts = (RawFile(path).read() for path in sources if os.access(path, os.R_OK))
    names = {
        os.fsdecode(name)
        for text in texts
        if b"__has_include" in text or b"__has_embed" in text
        for name in _HEADER_NAME.findall(text)
    }
    paths = (folder / name for folder in folders for name in names)
    return sorted(str(path) for path in paths if os.path.isfile(path))


def _assembled_files(sources: list[Path]) -> dict[str, str]:
    """The files that inline assembly pulls in. The compiler never sees those."""
    texts = (RawFile(path).read() for path in sources if os.access(path, os.R_OK))
    names = (os.fsdecode(name) for text in texts for name in _ASSEMBLED.findall(text))
    return {name: fingerprint(name) for name in names}
