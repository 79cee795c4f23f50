"""The ways in which a source can reach a file outside its working folder."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator, Set
from pathlib import Path

from judge.lazy_pattern import lazy_pattern
from judge.programs.scan import SourceFacts

UNQUOTED_PATH = lazy_pattern(r"""(?:(?<=-[IL])|(?<![\w.*/)\]}<]))/[^\s"'`:;,()<>|&{}$%*?\\\]]+""")
_QUOTED_PATH = lazy_pattern(r"""(?<=["'`])/[^"'`\n\\]+(?=["'`])""")
# What stands between the pieces of a path, as in `join("/", "srv")` or `Path("/") / "srv"`.
_BETWEEN_PIECES = lazy_pattern(r"""["'](?:,|\) ?/| /) ?["']""")
_ADDED_PIECES = lazy_pattern(r"""["'] ?\+ ?["']""")
_HOME_OF_A_USER = lazy_pattern(r"""(?<=["'`])~\w[\w.-]*(?=/)""")
_NOT_FILES = ("dev", "proc", "sys")
# A file that is only written, such as a log, changes nothing.
_REDIRECTED_TO = lazy_pattern(r"""(?<!<)>>? *["']?/[^\s;)]+""")
_OPENED_TO_WRITE = lazy_pattern(r"""(["'])/[^"'\n]+\1, *["'][aw]b?["']""")
# A loop that goes up until it finds something can end in any folder.
_CLIMBS_IN_A_LOOP = lazy_pattern(
    r"\bin [^\n]*\.parents\b(?!\[)|\.ascend\b|\.ancestors\(|\b(\w+) *= *"
    r"""(?:\1\.parent\b|[\w.]*(?:dirname|Dir)\(\1\)|[\w.]*(?:join|resolve)\(\1, *["']\.\.)"""
)
_CLIMB = lazy_pattern(r"""\.\.(?=[/"'])|\.parent\b|\bdirname\b|\.parents\[(\d)""")

_STRING = r""""(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'"""
# A whole string, a descriptor, an argument, a buffer, or a path that starts as a relative one.
_FIXED_ARGUMENT = (
    r"""\s*\(\s*(?=(?:""|\d+|(?:sys\.|process\.)?argv\[-?\d\]|(?:sys\.)?std\w+\.fileno\(\))\s*[,)]"""
    r"""|&mut\b|f?["']\w[^"'\n]*["']\s*(?:[,)+%]|\.format))"""
)
_FILE_CALL = (
    r"\w*(?:[Oo]pen|[Rr]ead(?:_?[Ff]ile|_to_string|_text|_?[Dd]ir|link)|[Ee]xist)\w*"
    r"|[io]?fstream\b(?:\s+\w+)?|File(?:Reader|InputStream|Stream|IO|Info)?|StreamReader|require"
    r"|RandomAccessFile|file(?:_get_contents)?|File\.\w+|IO\.(?:read|binread|foreach)(?:lines)?"
    r"|Path|Paths?\.(?:get|of)"
)
_FILE_ACCESS = (
    rf"\b(?:{_FILE_CALL})\s*\(|\b(?:[lf]?stat(?:Sync)?|access|glob|scandir|syscall|asm|__asm__"
    r"|system|exec[lv]?[pe]*|exec(?:File)?Sync|spawn\w*|fork|shell_exec|eval)\s*\("
    r"|\b(?:filesystem|filebuf|Dir|Directory|ProcessBuilder|Command|Files|child_process)\b"
    r"|\bProcess\.Start|\bSystem\.Process|\bfs::(?!File\b|read_to_string\b)|fstream \w+ *\{"
    r"|\bos\.(?:L?[sS]tat|DirFS)|\b(?:(?:read|with|open)File|File\.\w+) +[\w$]"
    r"|[(,=] *open *[,)\n]|\b(?:include|require)(?:_once)? *\(? *\$"
)
# The rest of the standard library has ways to open a file that do not show in a script.
_PURE_MODULES = (
    "__future__ abc array ast atexit base64 bisect builtins calendar cmath collections colorsys"
    " contextlib copy csv dataclasses datetime decimal enum fractions functools gc graphlib hashlib"
    " heapq io itertools json math numbers operator os pprint queue random re resource statistics"
    " string struct sys textwrap threading time traceback types typing unicodedata warnings"
)
_IMPURE_OS = r"\bos\.(?!(?:read|write|fstat|environ|getenv|_exit|linesep)\b)|from os\b|\bos as\b"
# Arithmetic, printing and comparing name no file.
_SHELL_WITHOUT_PATHS = (
    r"\$\(\((?:[^$\n]|\$\w)*?\)\)|\b(?:echo|printf)\b(?:[^;|&<`$\n]|\$[\w{]|\$\(\()*"
    r'|\[\[? +"?\$?\w+"? +(?:!?==?|-(?:eq|ne|[lg][te])) +"?\$?-?\w+"? +\]'
)


def absolute_paths(text: str) -> Iterator[tuple[Path, bool]]:
    """Yield the real path of each absolute path in a text, and whether it is a whole string."""
    text = _HOME_OF_A_USER.sub(lambda name: os.path.expanduser(name[0]), text)
    text = text.replace("file://", "")
    quoted = set(_QUOTED_PATH.findall(text))
    for name in [*sorted(quoted), *sorted(set(UNQUOTED_PATH.findall(text)) - quoted)]:
        top = name.split("/")[1]
        # A text such as "/../data" is the end of a longer path.
        is_absolute = top.strip(".") and "\0" not in name and os.path.isdir(f"/{top}")
        if is_absolute and top not in _NOT_FILES:
            yield Path(os.path.realpath(name)), name in quoted


def paths_read_by(facts: SourceFacts) -> Iterator[tuple[Path, bool]]:
    """Yield the absolute paths that a source spells out, in one string or in pieces."""
    code = (_REDIRECTED_TO if facts.is_shell else _OPENED_TO_WRITE).sub("", facts.code)
    joined = re.sub("/+", "/", _BETWEEN_PIECES.sub("/", _ADDED_PIECES.sub("", code)))
    whole = (*_QUOTED_PATH.findall(joined), *(name for name in facts.includes if name[0] == "/"))
    yield from absolute_paths(code)
    yield from absolute_paths(" ".join(f'"{path}"' for path in whole))


def climbs(code: str) -> int:
    """Count how many folders above its own a source may name."""
    if _CLIMBS_IN_A_LOOP.search(code):
        return sys.maxsize
    steps = sum(int(levels or 0) + 1 for levels in _CLIMB.findall(code))
    # The first `dirname` leads only to the file's own folder, but the first `..` leads above it.
    starts_at_file = bool(re.search(r"\.parents?\b|\bdirname\b", code))
    return steps - 1 if starts_at_file and "__dir" not in code and "path[0]" not in code else steps


def may_compute_paths(facts: SourceFacts, libraries: Set[str]) -> bool:
    """Whether it may open, list, test or run a path that is not one of its strings or arguments.

    `libraries` are the Python packages that are not the user's own, and so are not scanned.
    """
    if facts.path.name == "testlib.h":  # It opens only what its arguments name.
        return False
    if facts.is_shell:
        return bool(re.search(r"[$`]|xargs|getline", re.sub(_SHELL_WITHOUT_PATHS, "", facts.code)))
    if facts.path.suffix in (".rb", ".php") and facts.has(r"`|%x\W"):  # It runs a command.
        return True
    imports = facts.python_imports if facts.path.suffix in ("", ".py", ".py3", ".pypy") else ()
    imported = {module[0] for levels, module in imports if module and not levels}
    others = imported & (libraries | sys.stdlib_module_names) - set(_PURE_MODULES.split())
    if others or ("os" in imported and facts.has(_IMPURE_OS)):
        return True
    code = re.sub(
        rf"\b(?:{_FILE_CALL}){_FIXED_ARGUMENT}", "", re.sub(_STRING, _blanked, facts.code)
    )
    return bool(re.search(_FILE_ACCESS, code))


def _blanked(string: re.Match[str]) -> str:
    """Keep only whether a string starts as a relative path. An interpolated one may hold a call."""
    if re.search(r"[{$]", string[0]):
        return string[0]
    return '"a"' if re.match(r"\w", string[0][1:]) else '""'
