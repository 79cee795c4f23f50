r"""LaTeX without its comments, and with its own macros and `\input` files written out."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from judge.errors import JudgeError
from judge.statement.limits import (
    MOST_EXPANSIONS,
    MOST_INCLUDED_FILES,
    check_length,
    too_deep,
)
from judge.statement.source_text import text_of_file

_MOST_MACRO_DEPTH = 30
_VERBATIM = (
    r"\\begin\{(?P<environment>verbatim|Verbatim|lstlisting)\}(?s:.*?)"
    r"(?:\\end\{(?P=environment)\}|\Z)|\\verb\*?(?P<mark>[^a-zA-Z\s]).{0,200}?(?P=mark)"
    r"|\\(?:url|href)\{[^{}\n]*+\}"
)
_COMMENT = re.compile(
    rf"{_VERBATIM}|(?P<comment>%.*+(?:\n[ \t]*+(?!\n))?"
    r"|\\begin\{comment\}(?s:.*?)(?:\\end\{comment\}|\Z)|\\iffalse\b(?s:.*?)(?:\\(?:fi|else)\b|\Z))"
    r"|\\."
)
_COMMAND = re.compile(rf"{_VERBATIM}|\\(?P<name>[a-zA-Z]++)|\\.")
_DEFINITION = re.compile(
    r"\*?\s*+\{?\s*+\\(?P<name>[a-zA-Z]++)\s*+\}?\s*+"
    r"(?:\[(?P<count>\d)\]\s*+|(?P<parameters>(?:#\d){1,9}))?(?=\{)"
)
_DEFINERS = ("newcommand", "renewcommand", "providecommand", "def")
_FILE_NAME = re.compile(r"\s*+\{([^{}\n]{1,200})\}| +([\w./-]{1,200})")
_BRACE = re.compile(r"\\.|[{}]")
_ARGUMENT = re.compile(r"\s*+(\\[a-zA-Z]++|\\.|.)", re.DOTALL)


class _Macro(NamedTuple):
    argument_count: int
    body: str


def expanded(text: str, path: Path | None) -> str:
    expander = _Expander(path)
    expander.expand(_without_comments(text), 0)
    return "".join(expander.pieces)


def _without_comments(text: str) -> str:
    return _COMMENT.sub(lambda found: "" if found["comment"] else found[0], text)


def argument_at(text: str, start: int) -> tuple[str, int]:
    """The argument of a macro without its braces, and where it ends."""
    first = _ARGUMENT.match(text, start)
    if first is None:
        return "", len(text)
    if first[1] != "{":
        return first[1], first.end()
    depth = 1
    for brace in _BRACE.finditer(text, first.end()):
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if depth == 0:
            return text[first.end() : brace.start()], brace.end()
    raise JudgeError("a { in the statement is never closed")


class _Expander:
    def __init__(self, path: Path | None) -> None:
        self.pieces: list[str] = []
        self._open_files = [path.resolve()] if path else []
        self._folder = path.parent.resolve() if path else None
        self._macros: dict[str, _Macro] = {}
        self._length = self._expansions = self._files = 0

    def expand(self, text: str, depth: int) -> None:
        self._length += len(text)
        check_length(self._length)
        if depth > _MOST_MACRO_DEPTH:
            raise too_deep()
        done = position = 0
        while command := _COMMAND.search(text, position):
            name, position = command["name"], command.end()
            if name in _DEFINERS and (head := _DEFINITION.match(text, position)):
                self.pieces.append(text[done : command.start()])
                body, position = argument_at(text, head.end())
                count = int(head["count"] or len(head["parameters"] or "") // 2)
                self._macros[head["name"]] = _Macro(count, body)
            elif name in ("input", "include") and (file := _FILE_NAME.match(text, position)):
                self.pieces.append(text[done : command.start()])
                self._include((file[1] or file[2]).strip(), depth)
                position = file.end()
            elif name in self._macros:
                self.pieces.append(text[done : command.start()])
                position = self._call(name, text, position, depth)
            else:
                continue
            done = position
        self.pieces.append(text[done:])

    def _call(self, name: str, text: str, position: int, depth: int) -> int:
        self._expansions += 1
        if self._expansions > MOST_EXPANSIONS or depth == _MOST_MACRO_DEPTH:
            raise JudgeError(
                f"the statement's macro \\{name} expands too many times",
                hint="Look for a macro that uses itself.",
            )
        macro = self._macros[name]
        arguments = {}
        for number in range(1, macro.argument_count + 1):
            arguments[f"#{number}"], position = argument_at(text, position)
        parts = [arguments.get(part, part) for part in re.split(r"(#\d)", macro.body)]
        check_length(sum(map(len, parts)))
        body = "".join(parts)
        # Without the space, `\le\most` would become one name.
        if body[:1].isalpha() and re.search(r"\\[a-zA-Z]+\Z", self.pieces[-1][-30:]):
            self.pieces.append(" ")
        self.expand(body, depth + 1)
        return position + 2 * (not arguments and text.startswith("{}", position))

    def _include(self, name: str, depth: int) -> None:
        if self._folder is None:
            raise JudgeError(
                f"the statement needs the file {name!r}", hint="Put that file's text in its place."
            )
        self._files += 1
        if self._files > MOST_INCLUDED_FILES:
            raise JudgeError(f"the statement includes more than {MOST_INCLUDED_FILES} files")
        try:
            choices = [(self._folder / file).resolve() for file in (f"{name}.tex", name)]
            if not all(choice.is_relative_to(self._folder) for choice in choices):
                raise JudgeError(f"the statement includes {name!r}, which is outside its folder")
            path = next((choice for choice in choices if choice.is_file()), None)
        except (OSError, RuntimeError, ValueError):
            path = None
        if path is None:
            raise JudgeError(f"the statement includes {name!r}, which is not in its folder")
        if path in self._open_files:
            raise JudgeError(f"the statement's file {name!r} includes itself")
        self._open_files.append(path)
        self.expand(_without_comments(text_of_file(path)), depth + 1)
        self._open_files.pop()
