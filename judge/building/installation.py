"""The files and folders of a toolchain, which are all that an untrusted solution may see of it."""

from __future__ import annotations

import os
import shutil
from collections.abc import Collection, Iterator
from glob import glob
from pathlib import Path

from judge.building.flags import search_folders, spelled_out
from judge.building.table import shebang_of
from judge.building.toolchain import SUPPORT, Toolchain, expand

# Much else is installed in these, so a tool that is in one of them does not own it.
_SHARED_PREFIXES = ("/", "/usr", "/usr/local", "/opt", "/snap", "~/.local", "~/.cargo", "~/go")
_PACKAGE_STORES = ("/nix/store", "/gnu/store")  # A tool's libraries may be anywhere in these.
_OF_A_PYTHON = ("pyvenv.cfg", "lib/python*", "lib64/python*")
_MOST_LINKS = 20


def toolchain_files(toolchain: Toolchain, private: Collection[Path]) -> tuple[Path, ...]:
    """List them. A folder is never listed if it is one of `private`, or is above one."""
    language = toolchain.language
    paths, commands = [str(SUPPORT)], [*toolchain.tools.values(), *language.run[:1]]
    for entry in expand(language.toolchain_files, toolchain.values):
        if "/" in (entry := os.path.expanduser(os.path.expandvars(entry))):
            paths += glob(entry)
        else:
            commands.append(entry)
    # The user's own flags may name a library for the whole class.
    flags = spelled_out(expand(language.flags + language.extra_flags, toolchain.values))
    paths += map(str, search_folders(flags, toolchain.environment(toolchain.values)))
    paths += os.environ.get("LD_LIBRARY_PATH", "").split(":")
    shared = {os.path.realpath(os.path.expanduser(path)) for path in _SHARED_PREFIXES}
    shared |= {str(up) for path in private for up in (path, *path.parents)}
    for command in filter(None, map(shutil.which, commands)):
        for tool in _with_what_runs_it(os.path.abspath(command)):
            paths += [tool, *_installed_with(tool, shared)]
    usable = (p for p in paths if os.path.isabs(p) and os.path.realpath(p) not in shared)
    return tuple(map(Path, dict.fromkeys(usable)))


def _with_what_runs_it(tool: str) -> Iterator[str]:
    """Yield a tool, each file that it links to, and the interpreter on its `#!` line."""
    words = [word for word in shebang_of(Path(tool)).split() if not word.endswith("/env")]
    interpreter = next((shutil.which(word) for word in words if word[0] != "-"), None)
    for path in filter(None, (tool, interpreter)):
        for _ in range(_MOST_LINKS):
            yield path
            if not os.path.islink(path):
                break
            path = os.path.join(os.path.realpath(os.path.dirname(path)), os.readlink(path))


def _installed_with(tool: str, shared: Collection[str]) -> list[str]:
    """Find the folder that a tool was installed in, as /opt/go is for /opt/go/bin/go."""
    if stores := [store for store in _PACKAGE_STORES if tool.startswith(f"{store}/")]:
        return stores
    folder = Path(tool).parent.resolve()
    prefix = folder.parent if folder.name in ("bin", "sbin") else folder
    if str(prefix) not in shared:
        return [str(prefix)]
    # A virtual environment may have been made in the project's own folder.
    patterns = _OF_A_PYTHON if (prefix / "pyvenv.cfg").exists() else ()
    return [str(path) for pattern in patterns for path in prefix.glob(pattern)]
