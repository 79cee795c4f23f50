"""A scratch folder for a script that opens its input by name.

The script's real place is mirrored in the scratch folder, and the run starts there. So one copy of
the input serves a path from the working folder and a path from the script, `../` included, and
the user's own input file is not where the script looks.
"""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from judge.building.program import Program
from judge.building.untrusted import files_of
from judge.content import Content, RawFile
from judge.model.problem import Case, Solution
from judge.sandbox.policy import FilePolicy
from judge.units import MB
from judge.yaml_io.writing import word

ARGUMENT_FILE = "input.txt"  # What {input} names, where no input file is set.
DATA_ENDINGS = (".txt", ".in", ".inp", ".input", ".dat", ".data")
_PADDING = "up/" * 6  # Room for a path that climbs above the root.
_HIDDEN = "\nIt is isolated, so it can open only its own files."
# No path is longer than 4096 bytes. With that bound, and a start at a word, the search is linear.
_NOT_FOUND = re.compile(
    r"No such file or directory: '([^']{1,4096})'|ENOENT[^']{0,200}open '([^']{1,4096})'"
    r"|rb_sysopen - (\S+)|(?:NoSuchFileException: |FileNotFoundException: )(\S+)"
    r"|(?<!\S)(\S{1,4096}): [Nn]o such file or directory"
)
_NAMES_ITS_PLACE = re.compile(
    rb"__(?:file|dirname|filename|dir|FILE|DIR)|import\.meta|\b(?:path|argv)\[0\]"
    rb"|process\.argv\[1\]|\$\{?0|BASH_SOURCE"
)
_MOST_COPIES = 500
_LARGEST_COPY = MB


@dataclass(frozen=True)
class Stage:
    files: dict[str, Content] = field(default_factory=dict)
    folder: str = ""  # Where the run starts.
    script: str | None = None  # The copy to run.
    inputs: tuple[str, ...] = ()  # Those of the files that hold the case's input,
    data: tuple[str, ...] = ()  # and those that are copies of the user's data files.
    links: dict[str, Path] = field(default_factory=dict)


def stage(solution: Solution, case: Case, policy: FilePolicy) -> Stage:
    file_usage, policy = solution.file_usage, policy.for_source(solution.source)
    names = solution.input_files or ((ARGUMENT_FILE,) if solution.takes_input_path else ())
    climbs = any(".." in name for name in (solution.output_file or "", *file_usage.outputs))
    if not solution.input_files and not file_usage.hunts_for_input and not climbs:
        data = {name: file_usage.folders[0] / name for name in file_usage.data}
        own = {name: RawFile(path) for name, path in data.items() if policy.shows(path)}
        return Stage(
            {**own, **case.files, **dict.fromkeys(names, case.input)},
            inputs=names,
            data=tuple(own.keys() - names),
        )
    folder = _mirrored(file_usage.start or (file_usage.script or solution.source.path).parent)
    companions = filter(policy.shows, file_usage.companions)
    files: dict[str, Content] = {_mirrored(path): RawFile(path) for path in companions}
    script = (
        _mirrored(file_usage.script)
        if file_usage.script and _mirrored(file_usage.script) in files
        else None
    )
    aliases = ((name, path) for name, path in file_usage.aliases if policy.shows(path))
    files |= {os.path.normpath(f"{folder}/{name}"): RawFile(path) for name, path in aliases}
    links = {_mirrored(path): path for path in file_usage.links}
    inputs = tuple(os.path.normpath(f"{folder}/{name}") for name in names)
    files |= {os.path.normpath(f"{folder}/{name}"): text for name, text in case.files.items()}
    others = tuple(name for name in files if name.endswith(DATA_ENDINGS) and name not in inputs)
    return Stage(files | dict.fromkeys(inputs, case.input), folder, script, inputs, others, links)


@lru_cache(maxsize=1024)
def writable_copy(program: Program) -> Stage | None:
    """Copy an isolated script that knows its own place, so that it can write beside itself."""
    if not program.isolation or program.language.compiler:
        return None
    own = files_of(program.isolation.own)
    if len(own) > _MOST_COPIES:
        return None
    small = [path for path in own if path.stat().st_size <= _LARGEST_COPY]
    scripts = (path for path in small if path.suffix == program.main.suffix)
    main = program.main.resolve()
    if main not in small or not any(_NAMES_ITS_PLACE.search(RawFile(p).read()) for p in scripts):
        return None
    return Stage(
        {_mirrored(path): RawFile(path) for path in small},
        script=_mirrored(main),
        links={_mirrored(path): path for path in own if path not in small},
    )


def _mirrored(path: Path) -> str:
    return os.path.normpath(f"{_PADDING}{path}")


def input_advice(solution: Solution, stderr: str, scratch: Path, folder: str) -> str:
    """The setting to add, if a crash looks like a script that could not find its input.

    The run started in `folder`, which is inside `scratch`.
    """
    name = word(solution.name)
    if found := _NOT_FOUND.findall(stderr):
        path = next(filter(None, found[-1]))
        if os.path.isabs(path) and not Path(path).is_relative_to(scratch):
            return _HIDDEN if solution.source.untrusted else ""  # No input can be put there.
        path = os.path.relpath(path, scratch / folder) if os.path.isabs(path) else path
        setting = f"solutions: {{{name}: {{input_file: {word(path)}}}}}"
        return f"\nIf {path} is its input, give --input-file {path}, or set `{setting}`."
    if "No such file or directory" in stderr:  # Rust does not say which.
        return "\nIf it opens its input by name, give that path with --input-file."
    if "argv[" in stderr and "IndexError" in stderr:
        return (
            f'\nIf it wants its input\'s path, set `solutions: {{{name}: {{args: "{{input}}"}}}}`.'
        )
    return ""
