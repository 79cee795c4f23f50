"""Paths in a compiler's flags. A build runs in a scratch folder, so they must be absolute."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

# Options whose value is a path, in the same word or in the next one.
_PATH_OPTIONS = ("-I", "-L", "-B", "-isystem", "-iquote", "-idirafter", "@")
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
