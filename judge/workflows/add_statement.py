"""`judge add` with a whole statement: telling it from an input, and saving it with its problem."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import NamedTuple

from judge.content import Content, TextFile, exact_text, text_of_file_bytes
from judge.errors import JudgeError, Place
from judge.files import locked, write_atomically
from judge.formats.statements import read_named
from judge.judging.checkers.streams import identical
from judge.names.statements import MARKDOWN, ending_for
from judge.planning.selection import Selection

_FEWEST_WORDS = 8


class SavedStatement(NamedTuple):
    path: Path
    new: bool


def is_statement(text: Content) -> bool:
    """Whether a text has a section about the input, and one more part of a statement."""
    from judge.statement.limits import MOST_FILE_BYTES

    data = text.head(MOST_FILE_BYTES + 1)
    words = (word for word in data.split() if not word.lstrip(b"-").isdigit())
    if len(data) > MOST_FILE_BYTES or sum(1 for _ in words) < _FEWEST_WORDS:
        return False
    from judge.statement.reader import parse_statement

    try:
        statement = parse_statement(exact_text(data) or text_of_file_bytes(data))
    except JudgeError:
        return False
    return bool(
        statement.input and (statement.output or statement.constraints or statement.examples)
    )


def check_copyable(path: Path) -> None:
    """Refuse a file that is no statement, or whose copy would lack the files that it includes."""
    from judge.statement.reader import parse_statement
    from judge.statement.source_text import text_of_file

    whole = replace(read_named(path), path=None)
    with suppress(JudgeError):
        if parse_statement(text_of_file(path)) == whole:
            return
    hint = "Leave it where it is. Name it in the setting `statement`, or give it to each command."
    raise JudgeError("it takes text from other files, which a copy would lose", Place(path), hint)


def save_statement(selection: Selection, text: Content, origin: str = "") -> SavedStatement:
    """Save a statement under the first of its usual names that is free. `origin` names its file."""
    home = selection.home
    assert home
    with locked(home.folder):
        for path in _names(selection, ending_for(origin) if origin else MARKDOWN):
            if not os.path.lexists(path):
                write_atomically(path, text.read())
                return SavedStatement(path, new=True)
            if path.is_file() and identical(TextFile(path), text):
                return SavedStatement(path, new=False)
    raise AssertionError("the names have no end")


def _names(selection: Selection, ending: str) -> Iterator[Path]:
    home, stem = selection.home, "statement"
    assert home
    if current := selection.problem.statement:
        yield current
    if home.next_pair:  # In a flat folder, it is named after the source.
        own = home.prefix or selection.solutions[0].path.stem
        yield home.folder / f"{own}{ending}"
        stem = f"{own}.{stem}"
    yield home.folder / f"{stem}{ending}"
    yield from (home.folder / f"{stem}-{number}{ending}" for number in count(2))
