"""The case file format. The loader and the JSON Schema both come from this definition."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from judge.building.table import REGEX
from judge.content import Bytes, Content, TextFile
from judge.formats.native import generated_cases
from judge.judging.checkers.registry import parse_checker, parse_interactor
from judge.model.gaps import GapKind
from judge.model.objective import Objective
from judge.model.problem import Checker, Part, Source
from judge.model.verdict import DECLARABLE, Verdict
from judge.units import parse_bytes, parse_seconds
from judge.yaml_io import fields
from judge.yaml_io.fields import PATH, TEXT, WORDS, Record, Shape
from judge.yaml_io.nodes import Mapping, Node
from judge.yaml_io.traps import doubt_swallowed_keys, verbatim

MOST_PARTS = 99
_PART_KEY = re.compile(r"part([1-9][0-9]?)")


@fields.once
def _read_input(node: Node) -> Content:
    text = verbatim(fields.scalar(node)).replace("\r\n", "\n")
    return Bytes((text if not text or text.endswith("\n") else text + "\n").encode())


@fields.once
def _read_expected(node: Node) -> Content:
    """Read an expected output.

    A bare value gets a final newline, but a quoted one or a block does not.
    """
    value = fields.scalar(node)
    return Bytes((verbatim(value) + ("" if value.style else "\n")).encode())


def _read_file(node: Node) -> TextFile:
    if not (path := PATH.read(node)).is_file():
        raise node.error(f"{node.title} must name a file")
    return TextFile(path.resolve())


def _read_statement(node: Node) -> Path:
    return _read_file(node).path


def _by_part(read: Callable[[Node], Content]) -> Shape:
    def read_parts(node: Node) -> dict[Part, Content]:
        if not isinstance(node, Mapping):
            return {None: read(node)}
        parts: dict[Part, Content] = {}
        hint = "Name the parts part1, part2 and so on. If it is all one answer, quote it."
        for key, inner in node.entries.items():
            if not (found := _PART_KEY.fullmatch(key)):
                raise inner.error(f"'{key}' under {node.title} is not a part", hint)
            parts[int(found[1])] = read(inner)
        if not parts:
            raise node.error(f"{node.title} names no part", hint)
        return parts

    by_part = {
        "type": "object",
        "patternProperties": {f"^{_PART_KEY.pattern}$": fields.ANY_SCALAR},
        "additionalProperties": False,
        "minProperties": 1,
    }
    return Shape(read_parts, {"anyOf": [fields.ANY_SCALAR, by_part]})


def _read_checker(node: Node) -> Checker:
    parse = partial(parse_checker, locate=partial(fields.existing_path, node))
    checker: Checker = fields.parsed(parse).read(node)
    return checker


def _read_interactor(node: Node) -> Checker:
    parse = partial(parse_interactor, locate=partial(fields.existing_path, node))
    interactor: Checker = fields.parsed(parse).read(node)
    return interactor


def _read_command(node: Node) -> Source:
    """Read a command.

    It runs in a scratch folder, so the names of files near the case file are made absolute.
    """
    folder = node.document.path.parent
    words = list(WORDS.read(node))
    if not words:
        raise node.error("'command' is empty")
    for at, word in enumerate(words):
        on_path = at == 0 and "/" not in word and shutil.which(word)
        if len(word) < 256 and not on_path and (folder / word).is_file():
            words[at] = str((folder / word).resolve())
    return Source(node.document.path, command=tuple(words))


def _name(text: str) -> str:
    if not text.strip() or "\n" in text:
        raise ValueError("a name is one line of text")
    return text


def parse_scratch_path(text: str) -> str:
    path = os.path.normpath(text.replace("\\", "/"))
    if os.path.isabs(path) or text.startswith("~") or path.count("../") > 6:
        raise ValueError(f"'{text}' must be relative to the script, and at most 6 folders above it")
    if os.path.basename(path) in (".", ".."):
        raise ValueError(f"'{text}' names no file")
    return path


def _read_environment(node: Node) -> tuple[tuple[str, str], ...]:
    entries = fields.entries_of(node)
    for name, value in entries.items():
        if not re.fullmatch("[A-Za-z_][A-Za-z0-9_]*", name):
            raise value.error(f"'{name}' cannot be the name of a variable")
    return tuple((name, fields.text_of(value)) for name, value in entries.items())


_ENVIRONMENT = Shape(_read_environment, fields.by_name(TEXT).schema)
_FILE_IO = {
    "input_file": fields.parsed(parse_scratch_path).meaning("Also put the input at this path."),
    "output_file": fields.parsed(parse_scratch_path).meaning("Take the output from this file."),
}
_PROGRAM = Shape(lambda node: Source(PATH.read(node).resolve()), PATH.schema)
_VERDICT = Shape(
    lambda node: Verdict(fields.choice(*DECLARABLE).read(node)), {"enum": list(DECLARABLE)}
)
_OBJECTIVE = Shape(
    lambda node: Objective(fields.choice(*Objective).read(node)), {"enum": list(Objective)}
)
LIMIT_KEYS = {"time_limit": "time", "memory_limit": "memory", "output_limit": "output"}
LIMIT_KEYS["process_limit"] = "processes"
_JUDGING = {
    "time_limit": fields.parsed(parse_seconds).meaning("CPU time: 2s, 500ms, or bare seconds."),
    "memory_limit": fields.parsed(parse_bytes).meaning(
        "Resident memory: 256MB, or a plain number of MB."
    ),
    "output_limit": fields.parsed(parse_bytes).meaning(
        "Size of the output: 64MB, or a plain number of MB."
    ),
    "process_limit": fields.whole_number(1, 1024).meaning(
        "The most processes at once. Threads do not count."
    ),
    "checker": Shape(_read_checker, {"type": "string"}).meaning("How outputs are compared."),
}
JUDGING_KEYS = frozenset(_JUDGING)
EXPECTED = _by_part(_read_expected)
_CASE_KEYS = fields.record(
    {
        "name": fields.parsed(_name).meaning("Default: the case's number."),
        "input": Shape(_read_input).meaning("What the solution reads."),
        "input_from": Shape(_read_file, PATH.schema).meaning("A file that holds the input."),
        **generated_cases.SHAPES,
        "expected": EXPECTED.meaning("The right output, or one for each part."),
        "expected_from": _by_part(_read_file).meaning("A file that holds the right output."),
        "args": WORDS.meaning("More arguments for the solution, on this case."),
        "env": _ENVIRONMENT.meaning("Variables for the solution, on this case."),
        **_JUDGING,
    },
    mistakes=dict.fromkeys(("output", "out", "answer", "ans", "stdout", "result"), "expected")
    | dict.fromkeys(("in", "stdin"), "input")
    | {"input_file": "input_from", "output_from": "expected_from", "timeout": "time_limit"}
    | {"generator": "generate", "gen": "generate", "seed": "seeds"}
    | {"arguments": "args", "environment": "env"},
)
_KEYS_BESIDE_INPUT = _CASE_KEYS.schema["properties"].keys() - generated_cases.KEYS


def _read_case(node: Node) -> Record:
    case: Record = _CASE_KEYS.read(node)
    if isinstance(node, Mapping) and not node.complete:
        return case
    given = [key for key in ("input", "input_from") if key in case]
    generating = [key for key in generated_cases.KEYS if key in case]
    if given and generating:
        cause = f"a case has '{given[0]}' or '{generating[0]}', not both"
        raise case.nodes[generating[0]].error(cause)
    if not given and generating in ([], ["size"]):
        named = f"the case '{case['name']}'" if "name" in case else "this case"
        raise node.error(f"{named} has no input", 'For none, write `input: ""`.')
    assert isinstance(node, Mapping)
    doubt_swallowed_keys(node, _KEYS_BESIDE_INPUT if given else _CASE_KEYS.schema["properties"])
    return case


_CASE = Shape(_read_case, _CASE_KEYS.schema)
SOLUTION_SETTINGS = {
    "source": _PROGRAM.meaning("Its file or folder, if that is not in solutions/."),
    "expect": fields.one_or_more(_VERDICT).meaning("Declares it wrong, with these verdicts."),
    "skip": fields.one_or_more(TEXT).meaning("Globs of the cases that it is not run on."),
    "language": TEXT.meaning("Its language, where the extension does not say."),
    "args": WORDS.meaning("Its arguments. {input} is the input's path, and {part} the part."),
    "part": fields.whole_number(1, MOST_PARTS).meaning("The only part that it answers."),
    "answer": REGEX.meaning("A pattern whose first group is its answer; it may hold {part}."),
    **_FILE_IO,
    "command": Shape(_read_command, WORDS.schema).meaning("Run this in place of a source."),
}
_SOLUTION = fields.record(SOLUTION_SETTINGS)
_SUBTASK = fields.record(
    {
        "score": fields.NUMBER.meaning("What it is worth."),
        "cases": fields.one_or_more(TEXT).meaning(
            "Globs of its cases. Default: the folder with its name."
        ),
        "aggregation": fields.choice("pass-fail", "sum", "min").meaning("How its cases add up."),
        "requires": fields.one_or_more(TEXT).meaning("Earlier subtasks that must pass."),
    }
)
SETTINGS = {
    "title": TEXT.meaning("Shown beside the problem's name."),
    "parts": fields.whole_number(1, MOST_PARTS).meaning("Default: as many as the cases name."),
    **_JUDGING,
    **_FILE_IO,
    "reference": TEXT.meaning("The trusted solution, for cases without an expected output."),
    "generator": generated_cases.GENERATOR.meaning(
        "A program that prints one input. Its arguments may hold {seed} and {size}."
    ),
    "validator": _PROGRAM.meaning(
        "A program that exits with 0 if its input is valid, or a Python file with validate(input)."
    ),
    "statement": Shape(_read_statement, PATH.schema).meaning(
        "The file with the problem's statement: Markdown, LaTeX, HTML or plain text."
    ),
    "input_format": TEXT.meaning("The lines of an input, as in `n` and `a[n]`."),
    "constraints": TEXT.meaning("What an input must satisfy, as in `1 <= n <= 100`."),
    "extra_constraints": fields.one_or_more(TEXT).meaning(
        "Rules for generated inputs, besides those that the judge reads or guesses."
    ),
    "visualizer": _PROGRAM.meaning("A Python file that defines frames(text)."),
    "interactor": Shape(_read_interactor, PATH.schema).meaning(
        "icpc, testlib or score, and a file."
    ),
    "objective": _OBJECTIVE.meaning("The checker gives each output a score. Which is better?"),
    "lowest_score": fields.NUMBER.meaning("A lower score means that the output is rejected."),
    "allow": fields.one_or_more(fields.choice(*GapKind)).meaning(
        "Kinds of gap that are accepted, so that they do not make a run UNSURE."
    ),
    "subtasks": fields.by_name(_SUBTASK).meaning("Groups of cases with scores, by name."),
    "solutions": fields.by_name(_SOLUTION).meaning("Settings for solutions, by name."),
}
CASE_FILE = fields.record(
    SETTINGS | {"cases": fields.list_of(_CASE).meaning("The cases, in order.")},
    mistakes={"tests": "cases", "name": "title", "timeout": "time_limit"},
)


def json_schema() -> dict[str, Any]:
    header = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "judge case file"}
    return header | CASE_FILE.schema
