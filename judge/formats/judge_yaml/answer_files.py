"""Reading the answers that people keep beside their inputs."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path

from judge.content import Bytes, Content, TextFile, decode
from judge.errors import JudgeError, Place
from judge.judging.answers.lines import read_lines
from judge.judging.answers.picking import pick, pick_labelled
from judge.model.problem import Part

# The sentence that the site adds to a solved puzzle, which download tools save with its text.
ACCEPTED = re.compile(r"Your puzzle answer was (?:`|<code>)?([^`<\n]+?)(?:`|</code>)?\.(?=\s|<|$)")
_LARGEST = 1 << 18


def answers_in(files: Mapping[Part, Path], parts: int) -> dict[Part, Content]:
    """Read a case's answers. A file under None holds those of all parts.

    It raises JudgeError if it is not plain which text is which part's answer.
    """
    if not parts:
        return {None: TextFile(files[None])} if None in files else {}
    answers: dict[Part, Content] = {}
    for part, path in files.items():
        # In a file, unlike in a terminal, a carriage return does not hide what came before it.
        text = decode(TextFile(path).head(_LARGEST)).replace("\r", "\n")
        if part is None and parts > 1:
            answers = {**_all_parts(text, parts, path), **answers}
        elif text.strip() and (part or 1) <= parts:
            found = pick_labelled(text, part or 1, 1)
            answers[part or 1] = _line(found.answer if found and not found.doubt else text)
    return answers


def _all_parts(text: str, parts: int, path: Path) -> dict[Part, Content]:
    if (accepted := ACCEPTED.findall(text)) or path.suffix in (".md", ".html"):
        return {part: _line(one) for part, one in enumerate(accepted[:parts], start=1)}
    lines = read_lines(text)
    if labelled := {line.part for line in lines if line.part and line.part <= parts}:
        picks = {part: one for part in labelled if (one := pick_labelled(text, part, parts))}
        is_plain = True
    else:  # With fewer lines than parts, the later parts have no answer yet.
        last = pick(text, parts, parts)
        given = parts if last and not last.doubt else min(len(lines), parts)
        picks = {part: one for part in range(1, given + 1) if (one := pick(text, part, given))}
        is_plain = len(picks) == given and len(lines) <= parts
    if not is_plain or any(found.doubt for found in picks.values()):
        cause = "it is not plain which line is which part's answer"
        raise JudgeError(cause, Place(path), "Give each its own line, like `Part 1: 325`")
    return {part: _line(found.answer) for part, found in sorted(picks.items())}


def _line(answer: str) -> Bytes:
    return Bytes(answer.rstrip("\n").encode() + b"\n")
