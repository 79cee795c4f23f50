"""How a script that was not written for a judge gets its input, as far as its source says."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from glob import glob
from pathlib import Path

from judge.model.problem import FileUsage
from judge.names.data_files import (
    is_about_input,
    is_like_an_example,
    is_like_an_output,
    is_like_fixed_data,
    is_plain_input,
    likeliest_inputs,
)
from judge.programs.embedding import EMBEDS, embedded_names
from judge.programs.entry_points import imported_names, source_text
from judge.programs.language import SourceFiles
from judge.programs.named_files import stems_in_macros, without_comments
from judge.programs.scan.python import PathReader, parse

_MOST_HELPERS = 200
_FOLDERS_ABOVE = 2
_PATH = re.compile(r"[\w./-]*(\w\.(txt|in|inp|input|dat|data)|/input|inputs?/\w+)", re.IGNORECASE)
_PATTERN = re.compile(r"[\w*-]+\.(txt|in|dat)")
_READS_STDIN = re.compile(
    r"(?<![\w.])(input|readline)\(|stdin|System\.in|\bcin\b"
    r"|\bscanf|\bgets\b|(open|Sync)\(0\b|(?:^|[;|]|\bwhile|\bdo|=\S*) *read "
    r"|(?-i:\bfmt\.Scan|\bConsole\.(?:Read(?:Line)?|In|OpenStandardInput)\b|\bread[lL]n|\bARGF\b"
    r"|\bgetchar|\binput!|\b(?:getLine|getContents|interact)\b|FileDescriptor\.in\b)",
    re.IGNORECASE | re.MULTILINE,
)
# It keeps a window open until Enter is pressed, and drops what it reads.
_PAUSE = re.compile(r"(?:^|[;{}])[ \t]*(?:getchar|Console\.Read\w*|fmt\.Scanln)\(\)", re.MULTILINE)
_REDIRECTS_STDIN = re.compile(r"freopen|stdin *= *open|setIn\(")
_OPENS_FILES = re.compile(
    r"\b(?:f|fre)?open|Open|\bf?read(?!y)|Read(?!y)|File|fstream|Writer|write_text|loadtxt"
    r"|\bcat\b|< *[\"$/.]"
)
# Contest code often switches to local files only if they are there.
_FALLS_BACK = re.compile(r"exists|isfile|ONLINE_JUDGE|#\s*ifdef|\bfopen\(.*\)\s*\)|except ")
_LOCATES_ITSELF = re.compile(
    r"__file__|__dirname|__dir__|import\.meta|sys\.path\[0\]|\$0|BASH_SOURCE"
    r"|runtime\.Caller|__FILE__|file!\(|CARGO_MANIFEST_DIR"
)
_LITERALS = re.compile(
    r"""(__dirname\W{0,5}?|\b[Jj]oin\([^"'`\n]*, *)?((?:["'`][\w./${}-]+["'`],?\s*)+)"""
)
# What `require("./input")` names is a source, and not the input.
_MODULE = re.compile(r"""\b(?:require|require_relative|import|from)\s*\(?\s*["'][^"'\n]*["']""")
# USACO's idiom: setIO("cow") opens cow.in and cow.out.
_NAMED_IO = re.compile(r"""\b\w*(?:IO|io|Io)\w*\(\s*"(\w+)"\s*\)""")


def file_usage_of(layout: SourceFiles) -> FileUsage:
    """What can be told from the source of a program, without running it.

    No pattern knows every way to read standard input, so each run checks `may_be_data`.
    """
    layout = layout.resolved()  # A link's helpers and input are beside the real file.
    helpers = {} if layout.language.compiler else dict(_with_helpers(layout))
    helpers |= {file: source_text(file) for file in layout.helpers if helpers}
    texts = helpers or {file: source_text(file) for file in layout.files}
    code, folder = "\n".join(texts.values()), layout.main.parent
    live_code = without_comments(code)
    unpaused_code, pauses = _PAUSE.subn(";", live_code)
    reads_stdin = bool(_READS_STDIN.search(unpaused_code))
    locates_itself = bool(_LOCATES_ITSELF.search(code))
    opened, mentioned = _paths(layout, texts)
    if locates_itself:  # As in `folder + "/input.txt"`.
        mentioned = [f".{p}" if p[0] == "/" and not _has_real_top(p) else p for p in mentioned]
    embedded = [_shortened(path, folder) for path in _embedded(texts)]
    opened = _without_folders([_shortened(path, folder) for path in opened], folder) + embedded
    named = _without_folders([*opened, *(_shortened(p, folder) for p in mentioned)], folder)
    uses_real_stdin = reads_stdin and not _REDIRECTS_STDIN.search(code)
    # Beside standard input, a file such as input_prompt.txt is about the input, and is not it.
    tables = [p for p in named if uses_real_stdin and is_about_input(p) and (folder / p).is_file()]
    named = [path for path in named if path not in tables]
    inputs = likeliest_inputs(named, [] if reads_stdin else opened, uses_real_stdin)
    needs_a_file = bool(inputs) or (not reads_stdin and bool(re.search(r"open|read", code)))
    absolute = [path for path in inputs if os.path.isabs(path)]
    if falls_back := reads_stdin and bool(_FALLS_BACK.search(code)):
        absolute = [path for path in absolute if os.path.exists(path)]
        inputs = [path for path in inputs if path in embedded]
    data = [
        path
        for path in named
        if path not in inputs and not os.path.isabs(path) and is_like_fixed_data(path)
    ]
    data += [path for path in tables if not os.path.isabs(path)]
    data += [path for path in _computed_examples(layout, texts) if path not in (*inputs, *data)]
    may_be_data = [
        path
        for path in inputs
        if not (pauses or os.path.isabs(path) or is_plain_input(path))
        and os.path.isfile(folder / path)
    ]
    # These are needed if a setting names another input. If not, the input takes their place.
    data += may_be_data
    return FileUsage(
        script=layout.main,
        folders=(folder,),
        inputs=tuple(path for path in inputs if not os.path.isabs(path)),
        absolute_inputs=tuple(absolute),
        outputs=_outputs(code),
        embedded=tuple(dict.fromkeys(path for path in embedded if not os.path.isabs(path))),
        companions=(*helpers, *(folder / p for p in data if locates_itself or p not in inputs)),
        data=() if falls_back else tuple(path for path in data if not path.startswith("..")),
        hunts_for_input=needs_a_file and locates_itself,
        may_open_files=bool(inputs or _OPENS_FILES.search(code)),
        embeds_files=bool(layout.language.compiler and EMBEDS.search(live_code)),
        may_be_data=tuple(may_be_data),
    )


def _computed_examples(layout: SourceFiles, texts: dict[Path, str]) -> list[str]:
    """The example files beside a Python script that it may name in part."""
    text = texts.get(layout.main, "")
    module = parse(text.encode()) if layout.language.python and "open" in text else None
    patterns = PathReader(module, "").patterns() if module else ()
    examples = [p for p in patterns if _PATTERN.fullmatch(p) and is_like_an_example(p)]
    folder = layout.main.parent
    found = {name for pattern in examples for name in glob(pattern, root_dir=folder)}
    return sorted(name for name in found if (folder / name).is_file())


def _has_real_top(path: str) -> bool:
    return os.path.isdir("/" + path.split("/")[1])


def _without_folders(paths: list[str], folder: Path) -> list[str]:
    """Each path once, leaving out those that are only the start of a longer one."""
    return [
        path
        for path in dict.fromkeys(paths)
        if not os.path.isdir(folder / path) and not any(p.startswith(f"{path}/") for p in paths)
    ]


def _embedded(texts: dict[Path, str]) -> Iterator[str]:
    for file, text in texts.items():
        for name in embedded_names(file, text):
            yield name if os.path.isabs(name) else f"\0{file.parent / name}"


def _outputs(code: str) -> tuple[str, ...]:
    literals = re.findall(r"""["']([\w./-]+)["']""", without_comments(code))
    found = (path for path in literals if is_like_an_output(os.path.basename(path)))
    return () if _FALLS_BACK.search(code) else tuple(dict.fromkeys(p for p in found if p[0] != "/"))


def _shortened(path: str, folder: Path) -> str:
    """Make a path relative to the script's folder, if the script built it from its own location."""
    if path.startswith("\0"):
        return os.path.relpath(path[1:], folder)
    return os.path.normpath(path)


def _paths(layout: SourceFiles, texts: dict[Path, str]) -> tuple[list[str], list[str]]:
    """Find the paths that are opened for reading, and those that are only mentioned."""
    opened: list[tuple[str, bool]] = []
    mentioned: list[str] = []
    for file, text in texts.items():
        if layout.language.python and (module := parse(text.encode())):
            reader = PathReader(module, f"\0{file}")  # The NUL marks what comes from __file__.
            # The mark alone is left of a path that climbs above the root.
            opened += (found for found in reader.opened() if found[0] != "\0")
            mentioned += (path for path in reader.mentioned() if path != "\0")
        elif layout.language.name == "shell":
            mentioned += re.findall(r"(?:<|\bcat) *\"?([\w./-]+)", without_comments(text))
        else:
            for beside, literals in _LITERALS.findall(_MODULE.sub("", without_comments(text))):
                words = [
                    word.replace("${__dirname}", ".")
                    for word in re.findall(r"[\w./${}-]+", literals)
                ]
                joined = ("./" + "/".join(words)).removesuffix("/utf8").removesuffix("/utf-8")
                mentioned += [joined] if beside else words
            if '".in"' in text:
                stems = [*_NAMED_IO.findall(text), *stems_in_macros(without_comments(text))]
                mentioned += [f"{stem}.in" for stem in stems]
    written = {path for path, writes in opened if writes}
    reading = [
        p
        for p, writes in opened
        if not writes
        and "\0" not in p[1:]
        and not p.startswith(("/dev/", "/proc/"))
        and not p.endswith("/")
    ]
    reading = [path for path in reading if path.lstrip("\0") not in map(str, texts)]
    named = [p for p in mentioned if p not in written and "out" not in os.path.basename(p).lower()]
    return reading, [
        p
        for p in named
        if not p.endswith("/")
        and _PATH.fullmatch(os.path.relpath(p[1:]) if p[:1] == "\0" and "\0" not in p[1:] else p)
    ]


def _with_helpers(layout: SourceFiles) -> Iterator[tuple[Path, str]]:
    """The script, and the sources beside it or a little above that it names, and so on."""
    main, extensions = layout.main, layout.language.extensions or (layout.main.suffix,)
    above = (folder for folder in main.parents[: _FOLDERS_ABOVE + 1] if folder != folder.parent)
    listings = {folder: os.listdir(folder) for folder in above if os.access(folder, os.R_OK)}
    found = [main]
    for file in found:
        yield file, (text := source_text(file))
        words = imported_names(text)
        named = (
            f / n for f, names in listings.items() for n in names if n.partition(".")[0] in words
        )
        for path in (path for path in named if path not in main.parents):
            inside = sorted(path.glob("*")) + sorted(path.glob("*/*")) if path.is_dir() else [path]
            sources = (one for one in inside if one.suffix in extensions and os.path.isfile(one))
            found += [one for one in sources if one not in found][: _MOST_HELPERS - len(found)]
