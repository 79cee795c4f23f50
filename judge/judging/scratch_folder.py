"""What a run finds in its scratch folder.

A script that opens its input by name has its real place mirrored there, and starts in that place.
So one copy of the input serves a path from the working folder and a path from the script, `../`
included, and the user's own input file is not where the script looks.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from judge.building.program import Program
from judge.content import Content, RawFile
from judge.data_class import DataClass, field
from judge.model.problem import Case, Solution
from judge.programs.manifest import files_of
from judge.programs.scan import scan
from judge.programs.staging import Tree, mirror, mirrored
from judge.sandbox.policy import FilePolicy
from judge.units import MB
from judge.yaml_io.writing import word

ARGUMENT_FILE = "input.txt"  # What {input} names, where no input file is set.
OUTPUT_FILE = "judge-output"  # What OUTPUT_PATH names. HackerRank's templates write there.
DATA_ENDINGS = (".txt", ".in", ".inp", ".input", ".dat", ".data")
_PADDING = "up/" * 5 + "up"  # Room for a path that climbs above the root.
_HIDDEN = "\nIt is isolated, so it can open only its own files."
# No path is longer than 4096 bytes. With that bound, and a start at a word, the search is linear.
_NOT_FOUND = re.compile(
    r"No such file or directory: '([^']{1,4096})'|ENOENT[^']{0,200}open '([^']{1,4096})'"
    r"|rb_sysopen - (\S+)|(?:NoSuchFileException: |FileNotFoundException: )(\S+)"
    r"|(?<!\S)(\S{1,4096}): [Nn]o such file or directory"
)
_MOST_COPIES = 500
_LARGEST_COPY = MB


class RunFiles(DataClass, frozen=True):
    tree: Tree = field(default_factory=dict)
    folder: str = ""  # Where the run starts.
    script: str | None = None  # The copy to run.
    inputs: tuple[str, ...] = ()  # The files that hold the case's input.
    data: tuple[str, ...] = ()  # The copies of the user's files that may be taken for an input.


def run_files(solution: Solution, case: Case, policy: FilePolicy) -> RunFiles:
    usage, policy = solution.file_usage, policy.for_source(solution.source)
    names = solution.input_files or ((ARGUMENT_FILE,) if solution.takes_input_path else ())
    own = {**working_files(solution, policy), **case.files, **dict.fromkeys(names, case.input)}
    climbs = any(".." in name for name in (solution.output_file or "", *usage.outputs))
    if not solution.input_files and not usage.hunts_for_input and not climbs:
        data = (name for name in usage.data if name in own and name not in names)
        return RunFiles(own, inputs=names, data=tuple(data))
    folder = mirrored(usage.start or (usage.script or solution.source.path).parent, _PADDING)
    copies = mirror(filter(policy.shows, usage.companions), _PADDING)
    script = mirrored(usage.script, _PADDING) if usage.script else None
    files = {**copies, **{os.path.normpath(f"{folder}/{name}"): item for name, item in own.items()}}
    inputs = tuple(os.path.normpath(f"{folder}/{name}") for name in names)
    data = (name for name in files if name.endswith(DATA_ENDINGS) and name not in inputs)
    tree = {**_links(usage.links), folder: None, **files}
    return RunFiles(tree, folder, script if script in copies else None, inputs, tuple(data))


def working_files(solution: Solution, policy: FilePolicy) -> dict[str, Content | None]:
    """Give the data and the folders that a solution finds where it starts, whatever the case."""
    usage = solution.file_usage
    paths = {name: usage.folders[0] / name for name in usage.data} | dict(usage.working_files)
    shown = {name: RawFile(path) for name, path in paths.items() if policy.shows(path)}
    return {**dict.fromkeys(usage.working_folders), **shown}


@lru_cache(maxsize=1024)
def writable_copy(program: Program) -> RunFiles | None:
    """Copy an isolated script that knows its own place, so that it can write beside itself."""
    if not program.isolation or program.language.compiler:
        return None
    if not any(scan(file).names_own_place for file in program.manifest.code):
        return None
    own, entry = files_of(program.isolation.own), program.manifest.entry.resolve()
    small = {path for path in own if path.stat().st_size <= _LARGEST_COPY}
    if len(own) > _MOST_COPIES or entry not in small:
        return None
    return RunFiles({**_links(own), **mirror(small, _PADDING)}, script=mirrored(entry, _PADDING))


def with_real_paths(text: str, scratch: Path) -> str:
    """Write the path of each copy in a traceback as that of the file which its author knows."""
    return text.replace(f"{scratch}/{_PADDING}/", "/")


def _links(paths: Iterable[Path]) -> Tree:
    return {mirrored(path, _PADDING): path for path in paths}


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
