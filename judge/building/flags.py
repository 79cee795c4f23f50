"""The paths in a build's command. It runs in a scratch folder, so they must be absolute."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from glob import glob
from pathlib import Path

from judge.content import RawFile
from judge.programs.language import Words

_INCLUDE_OPTIONS = ("-I", "-isystem", "-iquote", "-idirafter")
# Options whose value is a path, in the same word or in the next one.
_PATH_OPTIONS = (*_INCLUDE_OPTIONS, "-L", "-B", "@")
# Options whose next word is one or more paths, or else a name that the tool searches for.
_SEARCH_OPTIONS = ("-include", "-imacros", "-cp", "-classpath", "--class-path", "-sourcepath")


def anchored_flags(words: Sequence[str], folder: Path) -> tuple[str, ...]:
    """The same flags, with `~` expanded and each relative path taken from `folder`."""
    return tuple(
        _anchored_word(word, previous, folder)
        for previous, word in zip(("", *words), words, strict=False)
    )


def _anchored_word(word: str, previous: str, folder: Path) -> str:
    if previous in _PATH_OPTIONS:
        return _absolute(word, folder)
    if previous in _SEARCH_OPTIONS:
        return ":".join(_absolute_if_present(path, folder) for path in word.split(":"))
    for option in _PATH_OPTIONS:
        if word.startswith(option) and word != option:
            return option + _absolute(word.removeprefix(option), folder)
    # A bare word such as `c` or `2021` is an option's value, even if a folder has that name.
    name, equals, value = word.rpartition("=")
    if word.startswith("-D") or previous == "-D" or not ("/" in value or "." in value[1:]):
        return word
    return name + equals + _absolute_if_present(value, folder)


def _absolute(path: str, folder: Path) -> str:
    return path if path.startswith("{") else str(folder / os.path.expanduser(path))


def _absolute_if_present(path: str, folder: Path) -> str:
    absolute = _absolute(path, folder)
    return absolute if os.path.exists(absolute.removesuffix("*")) else path


_SEARCH_VARIABLES = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH")
_FOLDER_OPTION = re.compile(r"^-(?:[ILB]|isystem|iquote|idirafter)")
_LIBRARY_ENDINGS = (".a", ".so", ".dylib")


def spelled_out(words: Sequence[str]) -> Words:
    """Give the words, followed by those in each `@file` among them."""
    found = list(words)
    for word in found:
        if word.startswith("@/") and os.path.isfile(word[1:]):
            with suppress(ValueError):  # The compiler will report the open quote.
                inner = shlex.split(os.fsdecode(RawFile(Path(word[1:])).read()))
                found += [new for new in inner if new[:1] != "@" or new not in found]
    return tuple(found)


def search_folders(words: Words, env: Mapping[str, str]) -> list[Path]:
    """List the folders in which the build may look for headers and libraries."""
    named = [_FOLDER_OPTION.sub("", piece) for piece in _pieces(words)]
    named += [folder for name in _SEARCH_VARIABLES for folder in env.get(name, "").split(":")]
    return [Path(name) for name in dict.fromkeys(named) if name[:1] == "/" and os.path.isdir(name)]


def include_folders(words: Sequence[str]) -> list[Path]:
    """List the folders that are given with `-I` and its like."""
    names = (name for option in _INCLUDE_OPTIONS for name in _values_of(option, words))
    return [Path(name) for name in names if name.startswith("/")]


def without_include_folders(words: Sequence[str]) -> list[str]:
    pairs = zip(("", *words), words, strict=False)
    others = (word for previous, word in pairs if previous not in _INCLUDE_OPTIONS)
    return [word for word in others if not word.startswith(_INCLUDE_OPTIONS)]


def library_folders(words: Words) -> list[str]:
    """List the folders that are given with `-L`."""
    return [folder for folder in _values_of("-L", words) if folder.startswith("/")]


def named_files(words: Words, folders: Sequence[Path]) -> list[Path]:
    """List the files on the command line, and each library that a `-l` may mean."""
    names = [piece.removeprefix("@") for piece in _pieces(words[1:])]
    for library in _values_of("-l", list(_pieces(words, ","))):
        stem = library.rpartition("=")[2]  # As in rustc's `-l static=k`.
        files = [stem[1:]] if stem[:1] == ":" else [f"lib{stem}{end}" for end in _LIBRARY_ENDINGS]
        names += [f"{folder}/{file}" for folder in (*folders, *_system_folders()) for file in files]
    return [Path(name) for name in names if name.startswith("/") and os.path.isfile(name)]


def _pieces(words: Words, separators: str = ",=:") -> Iterator[str]:
    """Yield each word, and the parts of one such as `-Wl,/a/libk.a` or `/a.jar:/b.jar`."""
    for word in words:
        yield word
        if word not in (parts := re.split(f"[{separators}]", word)) and not os.path.exists(word):
            yield from parts


def _values_of(option: str, words: Sequence[str]) -> Iterator[str]:
    for word, following in zip(words, (*words[1:], ""), strict=False):
        if word.startswith(option):
            yield word.removeprefix(option) or following


@cache
def _system_folders() -> list[str]:
    return [*glob("/usr/local/lib*"), *glob("/usr/lib*"), *glob("/usr/lib/*-linux-*")]
