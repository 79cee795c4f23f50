"""Writing a program's files into a folder: for a run, a build, a mutant or a worker."""

from __future__ import annotations

import os
import shutil
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from judge.content import Bytes, Content, RawFile, digest_of
from judge.errors import JudgeError
from judge.files import cached_folder, names_in
from judge.model.problem import Source

# What to put at each relative path. A `Path` is the target of a link, and None is a folder.
Tree = Mapping[str, Content | Path | None]


def stage(tree: Tree, folder: Path) -> None:
    """Add the files to a folder. A link never takes the place of anything else."""
    links = {}
    for name, item in tree.items():
        # A name may come from a solution's source.
        if os.path.normpath(name).split("/")[0] in ("", ".."):
            raise JudgeError(f"it needs the file {name}, which is outside its scratch folder")
        path = folder / name
        (path if item is None else path.parent).mkdir(parents=True, exist_ok=True)
        if isinstance(item, Path):
            links[path] = item
        elif item is not None:
            item.write_to(path)
            if _is_executable(item):
                path.chmod(0o755)
    for path, target in links.items():  # They come last, so that nothing is written through one.
        if not os.path.lexists(path):
            path.symlink_to(target)


def restage(tree: Tree, folder: Path, kept_names: Collection[str] = ()) -> None:
    """Make a folder hold just this tree. What is already right keeps its time of change."""
    inner = {up for name in tree for up in _folders_above(name)}
    inner |= {name for name, item in tree.items() if item is None}
    missing, folders = dict(tree), [""]
    for top in folders:
        for base in names_in(folder / top):
            path = folder / (name := os.path.join(top, base))
            is_folder = path.is_dir() and not path.is_symlink()
            if is_folder and name in inner:
                folders.append(name)
            elif name not in inner and _holds(path, tree.get(name)):
                del missing[name]
            elif is_folder:
                shutil.rmtree(path)
            elif name in tree or base not in kept_names:
                path.unlink()
    stage(missing, folder)


def staged_in_cache(tree: Mapping[str, Content], cache: Path) -> Path:
    """Stage files under their digest, so that the same files keep their path and their build."""
    listing = sorted((name, text.digest(), _is_executable(text)) for name, text in tree.items())
    key = digest_of([ascii(listing).encode()])
    return cached_folder(cache, key, lambda folder: stage(tree, folder))


def mirror(files: Iterable[Path], top: str = "") -> dict[str, Content]:
    """Give copies of files under their whole paths, so that `../` leads where it did."""
    return {mirrored(file, top): RawFile(file) for file in files}


def mirrored(path: Path | str, top: str = "") -> str:
    return f"{top}{os.path.normpath(path)}".lstrip("/") or "."


def relocated(source: Source, folder: Path) -> Source:
    """Give the source as it is in a mirror of real paths, which is staged in `folder`."""

    def moved(path: Path) -> Path:
        return folder / mirrored(path.resolve())

    return replace(
        source,
        path=moved(source.path),
        repository=source.repository and moved(source.repository),
        home=source.home and moved(source.home),
        also_loads=tuple(map(moved, source.also_loads)),
    )


def _is_executable(text: Content) -> bool:
    if isinstance(text, RawFile):
        return os.access(text.path, os.X_OK)
    return isinstance(text, Bytes) and text.data.startswith(b"#!")  # It is an edited script.


def _folders_above(name: str) -> Iterable[str]:
    while name := os.path.dirname(name):
        yield name


def _holds(path: Path, item: Content | Path | None) -> bool:
    if path.is_symlink():
        return path.readlink() == item
    return isinstance(item, Content) and path.is_file() and path.read_bytes() == item.read()
