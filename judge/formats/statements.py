"""Reading a problem's statement, and telling it from a file of notes."""

from __future__ import annotations

import shlex
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from judge.errors import JudgeError, Place, short_path
from judge.formats.loaded import IgnoredFile, LoadedProblem

if TYPE_CHECKING:
    from judge.model.statement import Statement

NO_INPUT_SECTION = "it has no section about the input"
WHOLE_STATEMENT_HINT = "Give the whole statement, with its headings, such as Input and Output."
_MOST_SOURCES = 5


class Reading(NamedTuple):
    statement: Statement | None
    passed_over: tuple[IgnoredFile, ...] = ()  # Files that only have a statement's name.


def read_named(path: Path) -> Statement:
    from judge.statement.reader import read_statement

    if not path.is_file():
        raise JudgeError("there is no such file", Place(path))
    statement = read_statement(path)
    if not statement.input:
        raise JudgeError(NO_INPUT_SECTION, Place(path), WHOLE_STATEMENT_HINT)
    return statement


def read_found(candidates: Iterable[Path]) -> Reading:
    """Read the first file that is a statement. The others may be anything, so they are no error."""
    passed_over = []
    for path in candidates:
        try:
            statement = read_named(path)
        except JudgeError as error:
            passed_over.append(IgnoredFile(path, error.cause))
            continue
        if statement.output or statement.constraints:  # Notes may have a heading Input too.
            return Reading(statement)
        passed_over.append(IgnoredFile(path, "it has no section about the output"))
    return Reading(None, tuple(passed_over))


def read_own(loaded: LoadedProblem) -> Reading:
    """Read the statement that a problem's settings name, or else one that lies with its files."""
    if named := loaded.problem.statement:
        return Reading(read_named(named))
    return read_found(loaded.possible_statements)


def example_places(loaded: LoadedProblem) -> tuple[Place, ...]:
    """Say where the cases that a problem will get from its statement are."""
    statement = read_own(loaded).statement
    if statement is None or statement.path is None or statement.interaction:
        return ()
    return (Place(statement.path),) * len(statement.examples)


def hint_about_sources(sources: Iterable[Path]) -> str:
    """Point out a statement in a source's comments. It is not taken unasked, as it may be old."""
    for source in islice(filter(Path.is_file, sources), _MOST_SOURCES):
        if read_found([source]).statement:
            name = short_path(source)
            option = shlex.join(["--statement", name])
            return f"{name} seems to hold the statement. To use it, add {option}."
    return ""


def note_about(unused: Iterable[IgnoredFile]) -> str:
    return " ".join(f"{file.warning}." for file in unused)


def why_no_examples(reading: Reading) -> list[IgnoredFile]:
    statement = reading.statement
    if statement is None or statement.path is None:
        return list(reading.passed_over)
    reason = "the judge found no example in it"
    if statement.has_unread_examples:
        reason = "it has examples, but the judge cannot tell where their texts start and end"
    if statement.interaction:
        reason = "its problem is interactive, so its examples are dialogues"
    return [IgnoredFile(statement.path, reason)]
