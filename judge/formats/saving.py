"""Adding a case to `regressions.yaml`, or as a pair of files, losing nothing."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from judge.content import Bytes, Content, protected
from judge.errors import JudgeError, Place
from judge.files import locked, write_atomically
from judge.formats.loaded import SAVED_CASES, Home
from judge.formats.native.pairs import SAVED_TEXTS
from judge.judging.checkers.streams import first_difference, identical, tidy_lines
from judge.model.generation import GeneratorCall
from judge.model.problem import Case, Checker, Problem
from judge.yaml_io.appending import append_item
from judge.yaml_io.writing import entry, word

_LARGEST_INLINE = 4096
_HEADER = "# Cases saved by `judge stress` and `judge add`. Edit freely: comments are kept.\n"


class Saved(NamedTuple):
    path: Path
    name: str
    new: bool
    answer_path: Path | None = None  # Where the answer has a file of its own.


def save_case(
    home: Home, case: Case, named: bool = False, generator: bytes | GeneratorCall | None = None
) -> Saved:
    """Add a case to the saved cases. Unless `named`, its name may change.

    A `generator` that prints the input is stored in its place. Bytes are a new Python script.
    """
    folder, path = home.folder, home.folder / SAVED_CASES
    if home.prefix:
        case = replace(case, name=f"{home.prefix}-{case.name}")
    with locked(folder):
        # Read again: another judge may have saved since, and the command line may have overridden.
        current = home.reload()
        if twin := _twin(case, current.cases):
            assert twin.place
            return Saved(twin.place.path, twin.name, new=False)
        places = {other.name: other.place for other in current.cases}
        if named and case.name in places:
            raise JudgeError(f"the name '{case.name}' is taken", places[case.name], "Give another.")
        names = chain([case.name], (f"{case.name}-{number}" for number in count(2)))
        case = replace(case, name=next(name for name in names if name not in places))
        files: dict[Path, bytes] = {}
        lines = _case_lines(case, current, folder, files, generator)
        text = append_item(
            path.read_bytes() if path.exists() else _HEADER.encode(), path, "cases", lines
        )
        for beside, data in files.items():
            write_atomically(beside, data)
        write_atomically(path, text)
    return Saved(path, case.name, new=True)


def save_pair(home: Home, case: Case, paths: tuple[Path, Path]) -> Saved:
    """Save a case as an input file and an answer file."""
    given, answer = paths
    with locked(home.folder):
        if twin := _twin(case, home.reload().cases):
            assert twin.place
            return Saved(twin.place.path, twin.name, new=False)
        if taken := next(filter(os.path.lexists, paths), None):
            raise JudgeError("this file is already there", Place(taken))
        if case.expected:  # It goes first, since an input without it would be an unchecked case.
            write_atomically(answer, protected(case.expected[None].read()))
        write_atomically(given, protected(case.input.read()))
        names = {known.place.path: known.name for known in home.reload().cases if known.place}
    return Saved(given, names.get(given, given.stem), True, answer if case.expected else None)


def _twin(case: Case, others: Iterable[Case]) -> Case | None:
    """Find a case that already tests all that this one would."""
    for other in others:
        if other.recipe or not identical(case.input, other.input) or other.checker != case.checker:
            continue
        if (case.arguments, case.environment) != (other.arguments, other.environment):
            continue
        shared = case.expected.keys() & other.expected.keys()
        answers = (
            [tidy_lines(compared.expected[part]) for compared in (case, other)] for part in shared
        )
        if case.checker.kind == "lines" and any(first_difference(*pair) for pair in answers):
            cause = f"the case '{other.name}' has this input, with another expected output"
            hint = "If both are right, the problem needs a checker. Otherwise correct one of them."
            raise JudgeError(cause, other.place, hint)
        as_strict = (
            other.limits.time <= case.limits.time and other.limits.memory <= case.limits.memory
        )
        if shared == case.expected.keys() and as_strict:
            return other
    return None


def _case_lines(
    case: Case,
    problem: Problem,
    folder: Path,
    files: dict[Path, bytes],
    generator: bytes | GeneratorCall | None,
) -> str:
    """Write the case's keys as YAML. A text that cannot be inline goes into `files`."""

    def in_a_file(content: Content, suffix: str) -> str:
        name = f"{SAVED_TEXTS}/{content.digest()[:12]}.{suffix}"
        files[folder / name] = protected(content.read())
        return name

    lines = f"name: {word(case.name)}\n"
    text = case.input.short_text(_LARGEST_INLINE)
    if isinstance(generator, GeneratorCall):
        program = os.path.relpath(generator.source.path, folder.resolve())
        lines += f"generate: {word(shlex.join([program, *generator.arguments]))}\n"
    elif generator:
        lines += f"generate: {in_a_file(Bytes(generator), 'py')}\n"
    elif text is not None and "\r\n" not in text and text[-1:] in ("", "\n"):
        lines += entry("input", text, 0)
    else:
        lines += f"input_from: {in_a_file(case.input, 'input')}\n"
    short = {part: answer.short_text(_LARGEST_INLINE) for part, answer in case.expected.items()}
    texts = {part: text for part, text in short.items() if text is not None}
    key = "expected" if len(texts) == len(case.expected) else "expected_from"
    lines += f"{key}:\n" if case.expected and None not in case.expected else ""
    for part, answer in case.expected.items():
        name, indent = (f"part{part}", 2) if part else (key, 0)
        if key == "expected_from":
            lines += f"{' ' * indent}{name}: {in_a_file(answer, 'expected')}\n"
        elif texts[part].endswith("\n") and word(texts[part][:-1]) == texts[part][:-1]:
            lines += f"{' ' * indent}{name}: {texts[part]}"
        else:
            lines += entry(name, texts[part], indent)
    # The failure may depend on what the command line set.
    if case.limits.time != problem.limits.time:
        lines += f"time_limit: {case.limits.time * 1000:.10g}ms\n"
    if case.limits.memory != problem.limits.memory:
        lines += f"memory_limit: {case.limits.memory // 1024}KB\n"
    if case.checker != problem.checker:
        lines += f"checker: {word(_checker_text(case.checker, folder))}\n"
    return lines


def _checker_text(checker: Checker, folder: Path) -> str:
    files = [os.path.relpath(source.path, folder.resolve()) for source in checker.sources[:1]]
    kind = [] if checker.kind == "python" else [checker.kind]
    return shlex.join([*kind, *files, *checker.arguments])
