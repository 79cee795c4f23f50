"""The files of a solution whose input has a known place in its repository.

It runs in a copy of its part of the repository, with the case's input in that place. Nothing says
which folder its author starts it from, so the input also gets each name that it would have from
the other folders nearby. Every such file holds the case's input, so no guess can mislead.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from judge.model.problem import FileUsage
from judge.names.data_files import is_like_an_example, is_like_an_input
from judge.programs.embedding import EMBEDS, embedded_names
from judge.programs.language import SourceFiles
from judge.programs.repository import Repository, nearest

_FOLDERS_UP = 3
_MOST_ALIASED = 12
_LARGEST_DATA = 8 << 20
_DATA_NAME = re.compile(r"""["'`]([\w./\\ -]*\w\.(?:txt|in|dat|data|csv|json|input))["'`]""")
# Runtimes read these, and scripts look for them to find the top of their repository.
_LANDMARKS = (
    *("package.json", "tsconfig.json", "deno.json", "deno.jsonc", "composer.json"),
    *("pyproject.toml", "go.mod", "Cargo.toml"),
)
_LINKED = ("node_modules", "vendor", ".git")


def placed_usage(
    layout: SourceFiles, places: Sequence[Path], known_data: Iterable[Path], repository: Repository
) -> FileUsage:
    main, is_compiled = layout.main, bool(layout.language.compiler)
    start = layout.project.folder if layout.project else main.parent
    texts = {file: repository.text(file) for file in (*layout.files, *layout.helpers)}
    named = dict.fromkeys(name for text in texts.values() for name in _data_names(text))
    above = repository.folders_above(main)
    data = [*known_data, *(file for name in named for file in _meant_by(name, main, repository))]
    data = [file for file in dict.fromkeys(data) if file not in places and _is_small(file)]
    landmarks = [up / name for up in above for name in _LANDMARKS if repository.has(up, name)]
    code = () if is_compiled else tuple(texts)
    free = _FreePaths(places)
    by_hand = (name for name in named if is_like_an_input(name) and not is_like_an_example(name))
    guesses = [path for place in places for path in _aliases(place, start, repository, _FOLDERS_UP)]
    guesses += [_from(start, name) for name in by_hand if not os.path.isabs(name)]
    inputs = [*places, *filter(free.take, guesses)]
    aliases = [
        (os.path.relpath(alias, start), file)
        for file in data[:_MOST_ALIASED]
        for alias in _aliases(file, start, repository, 0)
        if free.take(alias)
    ]
    is_lone_build = is_compiled and not layout.project
    return FileUsage(
        script=main,
        folders=(start,),
        inputs=tuple(os.path.relpath(path, start) for path in inputs),
        embedded=_embedded(texts, start) if is_lone_build else (),
        companions=(*code, *data, *landmarks),
        may_open_files=True,
        embeds_files=is_lone_build and any(map(EMBEDS.search, texts.values())),
        start=start,
        aliases=tuple(aliases),
        links=tuple(up / name for up in above for name in _LINKED if repository.has(up, name)),
        may_embed=tuple(places) if layout.project else (),
    )


class _FreePaths:
    """Gives out paths at which there is nothing, neither in the copy nor among the user's files."""

    def __init__(self, files: Iterable[Path]) -> None:
        self._files = set(map(str, files))

    def take(self, path: Path) -> bool:
        name = folder = str(path)
        if name in self._files or os.path.lexists(name):
            return False
        while not os.path.isdir(folder := os.path.dirname(folder)):
            if folder in self._files or os.path.lexists(folder):
                return False
        if any(file.startswith(f"{name}/") for file in self._files):
            return False
        self._files.add(name)
        return True


def _from(start: Path, name: str) -> Path:
    return Path(os.path.normpath(f"{start}/{name}"))


def _aliases(file: Path, start: Path, repository: Repository, up: int) -> Iterator[Path]:
    """Yield the paths that reach a file from the folders above it, as seen from `start`."""
    depths = range(1, len(repository.folders_above(file)) + 1)
    names = ["/".join(file.parts[-depth:]) for depth in depths]
    return (_from(start, "../" * steps + name) for steps in range(up + 1) for name in names)


def _data_names(text: str) -> list[str]:
    return [re.sub(r"\\+", "/", name) for name in _DATA_NAME.findall(text)]


def _meant_by(name: str, main: Path, repository: Repository) -> Iterator[Path]:
    """Find the example or the table that a path in a source may mean."""
    if is_like_an_input(os.path.basename(name)) and not is_like_an_example(name):
        return  # It is this day's input or another day's.
    ending = tuple(part for part in Path(name).parts if part not in ("..", "/"))
    files = repository.named(Path(name).stem)
    if found := nearest((file for file in files if file.parts[-len(ending) :] == ending), main):
        yield found


def _is_small(file: Path) -> bool:
    return os.path.isfile(file) and os.path.getsize(file) <= _LARGEST_DATA


def _embedded(texts: dict[Path, str], start: Path) -> tuple[str, ...]:
    paths = (f.parent / name for f, text in texts.items() for name in embedded_names(f, text))
    return tuple(dict.fromkeys(os.path.relpath(path, start) for path in paths))
