"""Reading a crash's report: what went wrong, and on which of the user's own lines."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from judge.building.build_files import names_of_copies
from judge.building.program import Program
from judge.content import TextFile, decode
from judge.errors import JudgeError, Place
from judge.names.folders import is_installed
from judge.units import MB
from judge.user_patterns import UserPattern

STACK_OVERFLOW = "stack overflow: the recursion is too deep, or never ends"
ABORTED = "it aborted"
_LIBRARY_CHECK = re.compile(r"_Error_formatter|__glibcxx_assert_fail| in std::__debug::")
# It starts only where a name starts, or a long word would take the square of its length.
_FRAME = re.compile(r"""(?<![^\s/:"'()])([^\s/:"'()]+\.[\w+]+)(?::|", line |\(|:line )(\d+)""")
_LONGEST_CAUSE, _LONGEST_LINE = 300, 200
_CHECK_FAILED = re.compile(
    r":\d+: runtime error: (?P<undefined>.+)"
    r"|^Error: (?P<container>(?:.+\n){1,4}?)\nObjects involved"
    r"|Assertion [`'](?P<assertion>.+)' failed"
    r"|^terminate called after throwing an instance of '(?P<thrown>.+)'"
    r"(?:\n +what\(\): +(?P<what>.+))?"
    r"|AddressSanitizer: (?P<memory>[\w-]+)",
    re.MULTILINE,
)
_MEMORY_ERRORS = {
    "heap-buffer-overflow": "index out of range: it uses memory outside a vector or an array",
    "stack-buffer-overflow": "index out of range: it uses memory outside a local array",
    "stack-buffer-underflow": "index out of range: it uses memory before a local array",
    "dynamic-stack-buffer-overflow": "index out of range: it uses memory outside a local array",
    "global-buffer-overflow": "index out of range: it uses memory outside a global array",
    "heap-use-after-free": "it uses memory that was freed, for example after a vector grew",
    "stack-overflow": STACK_OVERFLOW,
    "SEGV": "it uses an address that is not valid, such as an index far out of range",
    "FPE": "division by zero",
    "ABRT": ABORTED,
    "requested": "it asks for an impossible amount of memory",
}
_LIBRARY_ASSERTIONS = {"size()": "index out of range", "empty()": "the container is empty"}


class Crash(NamedTuple):
    cause: str
    places: tuple[Place, ...]  # The user's own lines, from the innermost call outward.

    def __str__(self) -> str:
        return f"{self.places[0]}: {self.cause}" if self.places else self.cause


class OwnFiles:
    """Tells the user's files from the libraries', under the names that a running program has."""

    def __init__(self, program: Program) -> None:
        manifest = program.manifest
        copies = names_of_copies(manifest) if program.language.copy_as else {}
        self._by_name = {file.name: file for file in manifest.sources}
        self._by_name |= {os.path.basename(name): file for name, file in copies.items()}
        self._folders = {
            f"{folder}/" for folder in (manifest.entry.parent, manifest.entry.resolve().parent)
        }

    def places_in(self, text: str) -> Iterator[Place]:
        for found in _FRAME.finditer(text):
            before = text[text.rfind("\n", 0, found.start()) + 1 : found.start()]
            if file := self._file(before, found[1]):
                yield Place(file, int(found[2]))

    def _file(self, before: str, name_end: str) -> Path | None:
        """Identify a file. Its name may have spaces, so its start is in the text before."""
        written = before + name_end
        for folder in self._folders:
            path = Path(written[written.rfind(folder) :]) if folder in written else None
            if path and os.path.isfile(path) and not is_installed(path.parts):
                return path
        # A copy was compiled or run. It is gone now, but a library's file would still be there.
        is_elsewhere = "/" in before and os.path.isfile(written[written.index("/") :])
        names = (
            name for name in self._by_name if re.search(rf"(?<![\w.-]){re.escape(name)}$", written)
        )
        return None if is_elsewhere else self._by_name.get(next(names, ""))


def source_line(place: Place) -> str:
    """Give the start of a line's text. It is empty if that cannot be read."""
    try:
        lines = TextFile(place.path).head(4 * MB).split(b"\n")
    except JudgeError:
        return ""
    text = decode(lines[place.line - 1]) if place.line and place.line <= len(lines) else ""
    return text.strip()[:_LONGEST_LINE]


def exception_in(stderr: str, program: Program) -> Crash | None:
    """Find the exception that ended a program, by its language's `exception` pattern."""
    pattern = program.language.exception
    if not pattern or not (matches := list(UserPattern(pattern, re.MULTILINE).finditer(stderr))):
        return None
    last, own = matches[-1], OwnFiles(program)
    # Python lists the calls before the exception, innermost last. The others list them after it.
    places = [*reversed(list(own.places_in(last[0]))), *own.places_in(stderr[last.end() :])]
    return Crash(last[last.lastindex or 0].strip()[:_LONGEST_CAUSE], tuple(places))


def failed_check_in(stderr: str, program: Program) -> Crash | None:
    """Find what a sanitizer, or a check in C++'s library, has reported."""
    if (found := _CHECK_FAILED.search(stderr)) is None:
        return None
    report = stderr[stderr.rfind("\n", 0, found.start()) + 1 :]
    # Later stacks say where the memory was allocated, and not where it was misused.
    first_stack = re.split(r"\n\n(?=0x|Address )", report)[0]
    places = tuple(OwnFiles(program).places_in(first_stack))
    if found["memory"] == "ABRT" and _LIBRARY_CHECK.search(first_stack):
        # The library's own message is lost in a buffer if standard error goes to a file.
        return Crash("a check in the C++ library failed, as for an index out of range", places)
    return Crash(_in_plain_words(found)[:_LONGEST_CAUSE], places)


def _in_plain_words(found: re.Match[str]) -> str:
    if kind := found["memory"]:
        return _MEMORY_ERRORS.get(kind, kind.replace("-", " "))
    if text := found["container"]:
        text = " ".join(text.split()).removesuffix(".")
        return text.replace(
            "attempt to subscript container with out-of-bounds index",
            "index out of range: it uses index",
        )
    if text := found["assertion"]:
        meanings = (said for sign, said in _LIBRARY_ASSERTIONS.items() if sign in text)
        is_library = "this->" in text or "__" in text
        return next(meanings, text) if is_library else f"the assertion `{text}` failed"
    if found["thrown"]:
        return ": ".join(filter(None, (f"it throws {found['thrown']}", found["what"])))
    return found["undefined"]
