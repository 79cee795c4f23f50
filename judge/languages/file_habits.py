"""How a script that was not written for a judge gets its input, as far as its source says."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from judge.content import RawFile, decode
from judge.languages.python_paths import PathReader
from judge.languages.python_source import parse
from judge.languages.table import Layout
from judge.model.problem import FileHabits

_LONGEST_SOURCE = 1 << 20
_MOST_HELPERS = 200
_FOLDERS_ABOVE = 2
_PATH = re.compile(r"[\w./-]*(\w\.(txt|in|inp|input|dat|data)|/input|inputs?/\w+)", re.IGNORECASE)
_LIKE_AN_INPUT = re.compile(r"input|(^|/)(day|puzzle|in\b|data\b|d?\d+\b)|\.inp?$", re.IGNORECASE)
_LIKE_AN_EXAMPLE = re.compile(r"test|example|sample|demo|small", re.IGNORECASE)
_READS_STDIN = re.compile(
    r"(?<![\w.])(input|readline)\(|stdin|System\.in|\bcin\b"
    r"|\bscanf|\bgets\b|(open|Sync)\(0\b|\bread ",
    re.IGNORECASE,
)
# Contest code often switches to local files only if they are there.
_FALLS_BACK = re.compile(r"exists|isfile|ONLINE_JUDGE|#\s*ifdef|\bfopen\(.*\)\s*\)|except ")
_LOCATES_ITSELF = re.compile(
    r"__file__|__dirname|__dir__|import\.meta|sys\.path\[0\]|\$0|BASH_SOURCE"
)
_COMMENT = re.compile(r"^\s*(//|#(?!\s*(if|define))).*|/\*.*?\*/", re.MULTILINE)
_LITERALS = re.compile(r"""(__dirname\W{0,5}?)?((?:["'`][\w./${}-]+["'`],?\s*)+)""")


def habits_of(layout: Layout) -> FileHabits:
    if not layout.files or layout.language.name == "executable":
        return FileHabits()
    helpers = {} if layout.language.compiler else dict(_with_helpers(layout))
    texts = helpers or {file: _text(file) for file in layout.files}
    code, folder = "\n".join(texts.values()), layout.main.parent
    opened, mentioned = _paths(layout, texts)
    reads_stdin = bool(_READS_STDIN.search(code))
    inputs = [
        path for path in (*opened, *mentioned) if _LIKE_AN_INPUT.search(_shortened(path, folder))
    ]
    inputs = [p for p in inputs if not _LIKE_AN_EXAMPLE.search(os.path.basename(p))] or inputs
    if not inputs and not reads_stdin and len(set(opened)) == 1:
        inputs = [path for path in opened if not os.path.isabs(_shortened(path, folder))]
    needs_a_file = bool(inputs) or (not reads_stdin and bool(re.search(r"open|read", code)))
    if reads_stdin and _FALLS_BACK.search(code):
        inputs = []
    found = dict.fromkeys(_shortened(path, folder) for path in inputs)
    others = dict.fromkeys(_shortened(path, folder) for path in (*opened, *mentioned))
    data = [
        p
        for p in others
        if _LIKE_AN_EXAMPLE.search(os.path.basename(p)) or not _LIKE_AN_INPUT.search(p)
    ]
    return FileHabits(
        inputs=tuple(path for path in found if not os.path.isabs(path)),
        absolute_inputs=tuple(path for path in found if os.path.isabs(path)),
        companions=(
            *helpers,
            *(folder / p for p in data if p not in found and not os.path.isabs(p)),
        ),
        hunts_for_input=needs_a_file and bool(_LOCATES_ITSELF.search(code)),
    )


def _shortened(path: str, folder: Path) -> str:
    """Relative to the script's folder, where it was made from that."""
    if path.startswith("\0"):
        return os.path.relpath(path[1:], folder)
    return os.path.normpath(path)


def _paths(layout: Layout, texts: dict[Path, str]) -> tuple[list[str], list[str]]:
    """Those opened for reading, and others that are only mentioned."""
    opened: list[tuple[str, bool]] = []
    mentioned: list[str] = []
    for file, text in texts.items():
        if layout.language.python and (module := parse(text.encode())):
            reader = PathReader(module, f"\0{file}")  # The NUL marks what comes from __file__.
            opened += reader.opened()
            mentioned += reader.mentioned()
        elif layout.language.name == "shell":
            mentioned += re.findall(r"(?:<|\bcat) *\"?([\w./-]+)", _COMMENT.sub("", text))
        else:
            for beside, literals in _LITERALS.findall(_COMMENT.sub("", text)):
                words = [
                    word.replace("${__dirname}", ".")
                    for word in re.findall(r"[\w./${}-]+", literals)
                ]
                joined = ("./" + "/".join(words)).removesuffix("/utf8").removesuffix("/utf-8")
                mentioned += [joined] if beside else words
    written = {path for path, writes in opened if writes}
    reading = [
        p
        for p, writes in opened
        if not writes and "\0" not in p[1:] and not p.startswith(("/dev/", "/proc/"))
    ]
    reading = [path for path in reading if path.lstrip("\0") not in map(str, texts)]
    named = [p for p in mentioned if p not in written and "out" not in os.path.basename(p).lower()]
    return reading, [
        p
        for p in named
        if _PATH.fullmatch(os.path.relpath(p[1:]) if p[:1] == "\0" and "\0" not in p[1:] else p)
    ]


def _text(file: Path) -> str:
    return decode(RawFile(file).head(_LONGEST_SOURCE))


def _with_helpers(layout: Layout) -> Iterator[tuple[Path, str]]:
    """The script, and the sources beside it or a little above that it names, and so on."""
    main, extensions = layout.main, layout.language.extensions or (layout.main.suffix,)
    above = (folder for folder in main.parents[: _FOLDERS_ABOVE + 1] if folder != folder.parent)
    listings = {folder: os.listdir(folder) for folder in above if os.access(folder, os.R_OK)}
    found = [main]
    for file in found:
        yield file, (text := _text(file))
        lines = re.findall(
            r"^.*\b(?:import|require\w*|source|load|sys\.path)\b.*", text, re.MULTILINE
        )
        words = set(re.findall(r"[\w-]+", " ".join(lines)))
        named = (
            f / n for f, names in listings.items() for n in names if n.partition(".")[0] in words
        )
        for path in (path for path in named if path not in main.parents):
            inside = sorted(path.glob("*")) + sorted(path.glob("*/*")) if path.is_dir() else [path]
            sources = (one for one in inside if one.suffix in extensions and os.path.isfile(one))
            found += [one for one in sources if one not in found][: _MOST_HELPERS - len(found)]
