"""The answer files that `judge.yaml` names: reading them, and finding those that no case uses."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from judge.content import Bytes, Content, TextFile, decode
from judge.errors import JudgeError, Place, short_path
from judge.formats.judge_yaml.matching import JudgeYaml
from judge.formats.judge_yaml.patterns import filled
from judge.formats.loaded import IgnoredFile
from judge.judging.answers.lines import read_lines
from judge.judging.answers.picking import pick, pick_labelled
from judge.judging.checkers.streams import identical
from judge.model.gaps import Gap, GapKind
from judge.model.problem import Part

# The sentence that the site adds to a solved puzzle, which download tools save with its text.
ACCEPTED = re.compile(r"Your puzzle answer was (?:`|<code>)?([^`<\n]+?)(?:`|</code>)?\.(?=\s|<|$)")
_LARGEST = 1 << 18
_PAGES = (".md", ".html")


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
    if (accepted := ACCEPTED.findall(text)) or path.suffix in _PAGES:
        return {part: _line(answer) for part, answer in enumerate(accepted[:parts], start=1)}
    lines = read_lines(text)
    if labelled := {line.part for line in lines if line.part and line.part <= parts}:
        picks = {part: picked for part in labelled if (picked := pick_labelled(text, part, parts))}
        is_plain = True
    else:  # With fewer lines than parts, the later parts have no answer yet.
        last = pick(text, parts, parts)
        given = parts if last and not last.doubt else min(len(lines), parts)
        picks = {
            part: picked for part in range(1, given + 1) if (picked := pick(text, part, given))
        }
        is_plain = len(picks) == given and len(lines) <= parts
    if not is_plain or any(found.doubt for found in picks.values()):
        cause = "it is not plain which line is which part's answer"
        raise JudgeError(cause, Place(path), "Give each its own line, like `Part 1: 325`")
    return {part: _line(found.answer) for part, found in sorted(picks.items())}


def _line(answer: str) -> Bytes:
    return Bytes(answer.rstrip("\n").encode() + b"\n")


class UnusedAnswer(NamedTuple):
    path: Path
    problem: str  # The name that its path suggests.
    has_solution: bool
    rival: Path | None = None  # The answer file that its case uses.

    @property
    def gap(self) -> Gap:
        if self.rival:
            reason = f"it differs from {self.rival.name}, which is taken as the answer"
            step = "Remove one of the two, or name this one under `ignore` in judge.yaml."
            return IgnoredFile(self.path, reason, step=step).gap
        lacking = "input" if self.has_solution else "solution"
        return Gap(
            GapKind.MISSING_INPUT if self.has_solution else GapKind.MISSING_SOLUTION,
            f"the answers in {short_path(self.path)} are not checked, as they have no {lacking}",
            f"Put the {lacking} back, or name the file under `ignore` in judge.yaml.",
        )


def unused_answers(judge_yaml: JudgeYaml, used: Collection[Path]) -> Iterator[UnusedAnswer]:
    """`used` are the answer files of all problems, with links resolved."""
    seen = set(used)
    by_stem = {path.with_suffix(""): path for path in used if path.suffix in (".out", ".ans")}
    for entry in judge_yaml.definition.entries:
        for pattern in entry.expected:
            for path, fields in pattern.matches(judge_yaml.repository, {}):
                name = filled(entry.name, fields)
                if (
                    not entry.is_for(name)
                    or path.resolve() in seen
                    or _is_ignored(judge_yaml, name, path)
                ):
                    continue
                seen.add(path.resolve())
                if _holds_answers(path) and not judge_yaml.languages.of_file(path):
                    rival = by_stem.get(path.resolve().with_suffix(""))
                    if not rival or not identical(TextFile(rival), TextFile(path)):
                        yield UnusedAnswer(path, name, name in judge_yaml.problems, rival)


def _is_ignored(judge_yaml: JudgeYaml, name: str, path: Path) -> bool:
    is_named = judge_yaml.ignores(name) or judge_yaml.ignores_file(path)
    return is_named or (name in judge_yaml.ignored_problems and name not in judge_yaml.problems)


def _holds_answers(path: Path) -> bool:
    start = TextFile(path).head(_LARGEST) if os.path.isfile(path) else b""
    is_page = path.suffix in _PAGES
    return bool(ACCEPTED.search(start.decode(errors="replace")) if is_page else start.strip())
