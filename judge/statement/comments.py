"""Taking a statement out of the comments of a source, where many people keep it."""

from __future__ import annotations

import re
from collections.abc import Sequence

from judge.statement.headings import Role, is_heading, role_of

_OPENER = re.compile(r"(?m)^[ \t]*+(?:/\*|r?(?P<quotes>\"{3}|'{3}))")
_LAST_CLOSER = re.compile(r"\n[ \t]*+(?:\*/|\"{3}|'{3})\Z")
_LINE_MARKS = ("#", "//", "--", "*")  # A comment of C++ may have been put into one of Python.
_DIRECTIVE = re.compile(r"#(?:!/|include\b|define\b|pragma\b)")
_SECTIONS = (Role.INPUT, Role.OUTPUT, Role.EXAMPLE_INPUT, Role.EXAMPLE_OUTPUT)
_LONGEST_HEADING = 80
_LEAST_MARKED = 0.8  # The share of lines with the mark. In Markdown, only headings have `#`.


def uncommented(text: str) -> str:
    """The statement without the marks of comments and the code around it, or else the same text."""
    lines = _in_block_comments(text).split("\n")
    for mark in _LINE_MARKS:
        lines = _in_line_comments(lines, mark) or lines
    # A paste into `/** */` has the editor's star only on its first and its last line.
    text = "\n".join(lines)
    body, _, last = text.strip().rpartition("\n")
    return body[2:] if body.startswith("* ") and last.strip() == "*" else text


def _names_section(line: str) -> bool:
    words = line.strip()
    return len(words) < _LONGEST_HEADING and role_of(words) in _SECTIONS and is_heading(words)


def _count_sections(text: str) -> int:
    return sum(map(_names_section, re.sub(r"</?\w{1,9}>", "\n", text).split("\n")))


def _in_block_comments(text: str) -> str:
    comments, outside, done = [], [], 0
    while opener := _OPENER.search(text, done):
        closer = opener["quotes"] or "*/"
        if (end := text.find(closer, opener.end())) < 0:
            break
        outside.append(text[done : opener.start()])
        comment = text[opener.end() : end]
        comments.append(comment if opener["quotes"] else _without_border(comment))
        done = end + len(closer)
    if comments and not _count_sections("\n".join([*outside, text[done:]])):
        return "\n".join(filter(_count_sections, comments)) or text
    # Someone may have copied a comment without its first line.
    return text if comments else _LAST_CLOSER.sub("\n", text.rstrip()) + text[len(text.rstrip()) :]


def _without_border(comment: str) -> str:
    """Drop the further stars of `/***` and `***/`."""
    start, _, last = comment.lstrip("*").rpartition("\n")
    return f"{start}\n{last}" if last.strip("* \t") else f"{start}\n"


def _in_line_comments(lines: Sequence[str], mark: str) -> list[str] | None:
    bare = {
        at: line.lstrip()[len(mark) :]
        for at, line in enumerate(lines)
        if line.lstrip().startswith(mark) and not _DIRECTIVE.match(line)
    }
    headings = [at for at, line in bare.items() if _names_section(line)]
    if len(headings) < 2:
        return None
    start, end = headings[0], headings[-1]
    between = [
        at for at in range(start, end) if lines[at].strip() and not _names_section(lines[at])
    ]
    space = " " if bare[end].startswith(" ") else ""
    marked = sum(at in bare and f"{bare[at]} ".startswith(space) for at in between)
    has_fence = any(lines[at].startswith("```") for at in between)
    if has_fence or not between or marked < _LEAST_MARKED * len(between):
        return None
    while start and (start - 1 in bare or not lines[start - 1].strip()):
        start -= 1
    while end < len(lines) and (end in bare or not lines[end].strip()):
        end += 1
    return [bare[at].removeprefix(space) if at in bare else lines[at] for at in range(start, end)]
