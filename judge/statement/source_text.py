"""A statement's file as clean text, however it was saved."""

from __future__ import annotations

import re
from pathlib import Path

from judge.content import exact_text, text_of_file_bytes
from judge.errors import JudgeError
from judge.statement.limits import MOST_FILE_BYTES
from judge.units import show_bytes

_CONTROLS = re.compile("[\x00-\x08\x0e-\x1f\x7f\xad\ufeff\ud800-\udfff\ufffe\uffff]")
_OTHER_SPACES = re.compile("[\xa0\u2000-\u200a\u202f\u205f]")
_OTHER_FORMATS = {
    b"%PDF": "a PDF file",
    b"{\\rtf": "an RTF file",
    b"PK\x03\x04": "a zip file or a Word document",
    b"From: <Saved by": "a web archive",
    b"bplist": "a web archive",
}


def text_of_file(path: Path) -> str:
    try:
        if path.exists() and not path.is_file():
            raise JudgeError("the statement is not a regular file")
        with path.open("rb") as file:
            data = file.read(MOST_FILE_BYTES + 1)
    except OSError as error:
        raise JudgeError(f"cannot read the statement: {error.strerror}") from None
    if len(data) > MOST_FILE_BYTES:
        raise JudgeError(f"the statement is larger than {show_bytes(MOST_FILE_BYTES)}")
    for start, name in _OTHER_FORMATS.items():
        if data.startswith(start):
            raise JudgeError(
                f"the statement is {name}, which the judge cannot read",
                hint="Copy its text into a plain text file.",
            )
    text = None if b"\0" in data else exact_text(data)
    return cleaned(text_of_file_bytes(data) if text is None else text)


def cleaned(text: str) -> str:
    return plain_spaces(_CONTROLS.sub("", re.sub("\r\n?|[\v\f\x85\u2028\u2029]", "\n", text)))


def plain_spaces(text: str) -> str:
    return _OTHER_SPACES.sub(" ", text)
