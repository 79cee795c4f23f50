"""Where a program looks for its input and its data, as far as its source says."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from glob import glob
from itertools import islice
from pathlib import Path, PurePath

from judge.files import names_in
from judge.lazy_pattern import lazy_pattern
from judge.model.problem import FileUsage
from judge.names.data_files import (
    is_about_input,
    is_like_an_answer,
    is_like_an_example,
    is_like_an_input,
    is_like_an_output,
    is_like_fixed_data,
    is_plain_input,
    likeliest_inputs,
)
from judge.names.folders import own_files
from judge.programs.extensions import COMPILED_MODULES, is_data_or_document, is_program_or_document
from judge.programs.manifest import Manifest
from judge.programs.repository import Repository, named_near
from judge.programs.scan import SourceFacts, scan
from judge.programs.scan.python import PathReader, parse, readable_python
from judge.programs.scan.syntax import REQUIRED
from judge.units import MB

_MOST_MODULES = 200
_MOST_WORKING_FILES, _LARGEST_WORKING_FILES = 100, 5 * MB  # They are copied for each run.
_PATH = lazy_pattern(r"[\w./-]*(\w\.(txt|in|inp|input|dat|data)|/input|inputs?/\w+)", re.IGNORECASE)
_PATTERN = lazy_pattern(r"[\w*-]+\.(txt|in|dat)")
_READS_STDIN = lazy_pattern(
    r"(?<![\w.])(input|readline)\(|stdin(?!t)|System\.in|\bcin\b"
    r"|\bscanf|\bgets\b|(open|Sync)\(0\b|(?:^|[;|]|\bwhile|\bdo|=\S*) *read "
    r"|(?-i:\bfmt\.Scan|\bConsole\.(?:Read(?:Line)?|In|OpenStandardInput)\b|\bread[lL]n|\bARGF\b"
    r"|\bgetchar|\binput!|\b(?:getLine|getContents|interact)\b|FileDescriptor\.in\b)",
    re.IGNORECASE | re.MULTILINE,
)
# It keeps a window open until Enter is pressed, and drops what it reads.
_PAUSE = lazy_pattern(
    r"(?:^|[;{}])[ \t]*(?:getchar|Console\.Read\w*|fmt\.Scanln)\(\)", re.MULTILINE
)
_REDIRECTS_STDIN = lazy_pattern(r"freopen|stdin *= *open|setIn\(")
_OPENS_FILES = lazy_pattern(
    r"\b(?:f|fre)?open|Open|\bf?read(?!y)|Read(?!y)|File|fstream|Writer|write_text|loadtxt"
    r"|\bcat\b|< *[\"$/.]"
)
# Contest code often switches to local files only if they are there.
_FALLS_BACK = lazy_pattern(r"exists|isfile|ONLINE_JUDGE|#\s*ifdef|\bfopen\(.*\)\s*\)|except ")
_SWITCHES_INPUT = lazy_pattern(r"(?:exists|isfile).*(?:\n.*){0,3}stdin")
_LITERALS = lazy_pattern(
    r"""(__dirname\W{0,5}?|\b[Jj]oin\([^"'`\n]*, *)?((?:["'`][\w./${}-]+["'`],?\s*)+)"""
)
# USACO's idiom: setIO("cow") opens cow.in and cow.out.
_NAMED_IO = lazy_pattern(r"""\b\w*(?:IO|io|Io)\w*\(\s*"(\w+)"\s*\)""")
_FOLDERS_UP = 3
_MOST_ALIASED = 12
_LARGEST_DATA = 8 << 20
_DATA_NAME = lazy_pattern(r"""["'`]([\w./\\ -]*\w\.(?:txt|in|dat|data|csv|json|input))["'`]""")
# Runtimes read these, and scripts look for them to find the top of their repository.
_LANDMARKS = (
    *("package.json", "tsconfig.json", "deno.json", "deno.jsonc", "composer.json"),
    *("pyproject.toml", "go.mod", "Cargo.toml"),
)
_LINKED = ("node_modules", "vendor", ".git")


def file_usage_of(manifest: Manifest) -> FileUsage:
    """What can be told from the source of a program, without running it.

    No pattern knows every way to read standard input, so each run checks `may_be_data`.
    """
    manifest = manifest.resolved()  # A link's helpers and input are beside the real file.
    is_compiled, folder = bool(manifest.language.compiler), manifest.entry.parent
    files = manifest.sources if is_compiled else (manifest.entry, *manifest.helpers)
    texts = (
        f for f in files if not is_data_or_document(f.name) and f.suffix not in COMPILED_MODULES
    )
    sources = list(map(scan, dict.fromkeys((manifest.entry, *texts))))
    code = "\n".join(facts.code for facts in sources)
    unpaused_code, pauses = _PAUSE.subn(";", code)
    reads_stdin = bool(_READS_STDIN.search(unpaused_code))
    locates_itself = any(facts.names_own_place for facts in sources)
    opened, mentioned = _paths(manifest, sources)
    if locates_itself:  # As in `folder + "/input.txt"`.
        mentioned = [f".{p}" if p[0] == "/" and not _has_real_top(p) else p for p in mentioned]
    embedded = _embedded(sources, folder)
    opened = _without_folders([_shortened(path, folder) for path in opened], folder) + embedded
    named = _without_folders([*opened, *(_shortened(p, folder) for p in mentioned)], folder)
    uses_real_stdin = reads_stdin and not _REDIRECTS_STDIN.search(code)
    # Beside standard input, a file such as input_prompt.txt is about the input, and is not it.
    tables = [p for p in named if uses_real_stdin and is_about_input(p) and (folder / p).is_file()]
    named = [path for path in named if path not in tables]
    inputs = likeliest_inputs(named, [] if reads_stdin else opened, uses_real_stdin)
    needs_a_file = bool(inputs) or (not reads_stdin and bool(re.search(r"open|read", code)))
    absolute = [path for path in inputs if os.path.isabs(path)]
    may_open_files = bool(inputs or _OPENS_FILES.search(code))
    falls_back = reads_stdin and bool(_FALLS_BACK.search(code))
    switches_input = falls_back and (not uses_real_stdin or bool(_SWITCHES_INPUT.search(code)))
    is_given_more = may_open_files and not switches_input and (manifest.home or uses_real_stdin)
    working = _working_files(manifest, sources) if is_given_more else {}
    working = {name: path for name, path in working.items() if name not in inputs}
    if falls_back:
        absolute = [path for path in absolute if os.path.exists(path)]
        inputs = [path for path in inputs if path in embedded]
    data = [
        path
        for path in named
        if path not in inputs and not os.path.isabs(path) and is_like_fixed_data(path)
    ]
    data += [path for path in tables if not os.path.isabs(path)]
    data += [path for path in _computed_examples(manifest) if path not in (*inputs, *data)]
    may_be_data = [
        path
        for path in inputs
        if not (pauses or os.path.isabs(path) or is_plain_input(path))
        and os.path.isfile(folder / path)
    ]
    # These are needed if a setting names another input. If not, the input takes their place.
    data += may_be_data
    scripts = () if is_compiled else (*files, *_loadable_modules(manifest, sources))
    return FileUsage(
        script=manifest.entry,
        folders=(folder,),
        inputs=tuple(path for path in inputs if not os.path.isabs(path)),
        absolute_inputs=tuple(absolute),
        outputs=_outputs(code),
        embedded=tuple(embedded),
        companions=(*scripts, *(folder / p for p in data if locates_itself or p not in inputs)),
        data=() if falls_back else tuple(path for path in data if not path.startswith("..")),
        hunts_for_input=needs_a_file and locates_itself,
        may_open_files=may_open_files,
        embeds_files=is_compiled and any(facts.embeds_files for facts in sources),
        may_be_data=tuple(may_be_data),
        working_files=tuple((name, path) for name, path in working.items() if path.is_file()),
        working_folders=tuple(name for name, path in working.items() if path.is_dir()),
    )


def named_paths(
    sources: Iterable[SourceFacts],
    folders: Sequence[PurePath],
    exists: Callable[[PurePath], object],
) -> Iterator[tuple[PurePath, PurePath]]:
    """Follow each quoted path as far as it exists in one of the folders, and give both."""
    for name in dict.fromkeys(name for facts in sources for name in facts.quoted_paths):
        pairs = ((start, folder) for start in (name, *name.parents[:-1]) for folder in folders)
        if found := next((pair for pair in pairs if exists(pair[1] / pair[0])), None):
            yield found


def _working_files(manifest: Manifest, sources: Sequence[SourceFacts]) -> dict[str, Path]:
    """Give a program the files and folders that it names, and the data of its own folder.

    An old input or output is left out, since a program may prefer that to the case's own.
    """
    folder, home = manifest.entry.parent, manifest.home
    found: dict[PurePath, Path] = {}
    if home and folder.is_relative_to(home):
        data = (file for file in own_files(folder) if not is_program_or_document(file.name))
        found = {file.relative_to(folder): file for file in data if file not in manifest.sources}
    above = [up for up in manifest.entry.parents if home and up.is_relative_to(home)] or [folder]
    exists = os.path.exists if home else os.path.isfile
    found |= {name: Path(top, name) for name, top in named_paths(sources, above, exists)}
    files = {n: path for n, path in found.items() if path.is_file() and not _may_be_of_a_case(n)}
    size = sum(path.stat().st_size for path in files.values())
    if len(files) > _MOST_WORKING_FILES or size > _LARGEST_WORKING_FILES:
        files = {}
    inner = ((n, p) if p.is_dir() else (n.parent, p.parent) for n, p in found.items() if home)
    folders = sorted({name: path for name, path in inner if name.parts}.items())
    return {str(name): path for name, path in (*folders[:_MOST_WORKING_FILES], *files.items())}


def _may_be_of_a_case(name: PurePath) -> bool:
    is_numbered = name.suffix in (".in", ".inp") or name.stem.isdigit()
    tests = (is_plain_input, is_like_an_example, is_like_an_answer)
    return is_numbered or any(is_like(name.name) for is_like in tests)


def _loadable_modules(manifest: Manifest, sources: Sequence[SourceFacts]) -> list[Path]:
    """Find the modules nearby that a script may load by a name that it computes."""
    loose = [
        facts for facts in sources if facts.may_reach_around or not manifest.language.is_followed
    ]
    if not (words := frozenset[str]().union(*(facts.imported_names for facts in loose))):
        return []
    endings = manifest.language.extensions or (manifest.entry.suffix,)
    named = named_near(manifest.entry, words)
    paths = [*named, *(folder / name for folder in named for name in names_in(folder))]
    return [path for path in paths if path.suffix in endings and path.is_file()][:_MOST_MODULES]


def _computed_examples(manifest: Manifest) -> list[str]:
    """The example files beside a Python script that it may name in part."""
    facts = scan(manifest.entry)
    module = (
        parse(readable_python(facts.raw))
        if manifest.language.python and "open" in facts.code
        else None
    )
    patterns = PathReader(module, "").patterns() if module else ()
    examples = [p for p in patterns if _PATTERN.fullmatch(p) and is_like_an_example(p)]
    folder = manifest.entry.parent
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


def _embedded(sources: Iterable[SourceFacts], start: Path) -> list[str]:
    files = (file for facts in sources for file in facts.embedded_files())
    return list(dict.fromkeys(os.path.relpath(file, start) for file in files))


def _outputs(code: str) -> tuple[str, ...]:
    literals = re.findall(r"""["']([\w./-]+)["']""", code)
    found = (path for path in literals if is_like_an_output(os.path.basename(path)))
    return () if _FALLS_BACK.search(code) else tuple(dict.fromkeys(p for p in found if p[0] != "/"))


def _shortened(path: str, folder: Path) -> str:
    """Make a path relative to the script's folder, if the script built it from its own location."""
    if path.startswith("\0"):
        return os.path.relpath(path[1:], folder)
    return os.path.normpath(path)


def _paths(manifest: Manifest, sources: Sequence[SourceFacts]) -> tuple[list[str], list[str]]:
    """Find the paths that are opened for reading, and those that are only mentioned."""
    opened: list[tuple[str, bool]] = []
    mentioned: list[str] = []
    for facts in sources:
        if manifest.language.python and (module := parse(readable_python(facts.raw))):
            reader = PathReader(
                module, f"\0{facts.path}"
            )  # The NUL marks what comes from __file__.
            # The mark alone is left of a path that climbs above the root.
            opened += (found for found in reader.opened() if found[0] != "\0")
            mentioned += (path for path in reader.mentioned() if path != "\0")
        elif manifest.language.name == "shell":
            mentioned += re.findall(r"(?:<|\bcat) *\"?([\w./-]+)", facts.code)
        else:
            # What `require("./input")` names is a source, and not the input.
            for beside, literals in _LITERALS.findall(REQUIRED.sub("", facts.code)):
                words = [
                    word.replace("${__dirname}", ".")
                    for word in re.findall(r"[\w./${}-]+", literals)
                ]
                joined = ("./" + "/".join(words)).removesuffix("/utf8").removesuffix("/utf-8")
                mentioned += [joined] if beside else words
            if '".in"' in facts.code:
                stems = [*_NAMED_IO.findall(facts.code), *facts.stems_in_macros]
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
    own = {str(facts.path) for facts in sources}
    reading = [path for path in reading if path.lstrip("\0") not in own]
    named = [p for p in mentioned if p not in written and "out" not in os.path.basename(p).lower()]
    return reading, [
        p
        for p in named
        if not p.endswith("/")
        and _PATH.fullmatch(os.path.relpath(p[1:]) if p[:1] == "\0" and "\0" not in p[1:] else p)
    ]


def placed_usage(
    manifest: Manifest, places: Sequence[Path], known_data: Iterable[Path], repository: Repository
) -> FileUsage:
    """Tell the files of a solution whose input has a known place in its repository.

    It runs in a copy of its part of the repository, with the case's input in that place. Nothing
    says which folder its author starts it from, so the input also gets each name that it would have
    from the other folders nearby. Every such file holds the case's input, so no guess can mislead.
    """
    main, is_compiled = manifest.entry, bool(manifest.language.compiler)
    start = manifest.project.folder if manifest.project else main.parent
    sources = list(map(scan, manifest.code))
    named = dict.fromkeys(name for facts in sources for name in _data_names(facts.text))
    above = repository.folders_above(main)
    data = [*known_data, *(file for name in named for file in _meant_by(name, main, repository))]
    data = [file for file in dict.fromkeys(data) if file not in places and _is_small(file)]
    landmarks = [up / name for up in above for name in _LANDMARKS if repository.has(up, name)]
    code = () if is_compiled else manifest.code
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
    is_lone_build = is_compiled and not manifest.project
    return FileUsage(
        script=main,
        folders=(start,),
        inputs=tuple(os.path.relpath(path, start) for path in inputs),
        embedded=tuple(_embedded(sources, start)) if is_lone_build else (),
        companions=(*code, *data, *landmarks),
        may_open_files=True,
        embeds_files=is_lone_build and any(facts.embeds_files for facts in sources),
        start=start,
        working_files=tuple(aliases),
        links=tuple(up / name for up in above for name in _LINKED if repository.has(up, name)),
        may_embed=tuple(places) if manifest.project else (),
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
    ending = "/".join(part for part in Path(name).parts if part not in ("..", "/"))
    yield from islice(repository.ending_in(ending, main), 1)


def _is_small(file: Path) -> bool:
    return os.path.isfile(file) and os.path.getsize(file) <= _LARGEST_DATA
