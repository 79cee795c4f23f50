"""Finding the inputs, the examples and the answers of one problem in `judge.yaml`."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from judge.content import TextFile
from judge.errors import JudgeError, Place, short_path
from judge.formats.judge_yaml.definition import Entry
from judge.formats.judge_yaml.matching import JudgeYaml, Match
from judge.formats.judge_yaml.patterns import Fields, Pattern, filled, part_number
from judge.model.problem import Part, Role
from judge.names.cases import ANSWER_ENDINGS
from judge.names.data_files import is_like_an_answer
from judge.names.folders import natural_key

_ANSWER_SUFFIXES = tuple(f".{ending}" for ending in ANSWER_ENDINGS)


class FoundInput(NamedTuple):
    name: str
    path: Path  # It may be missing.
    role: Role
    answers: dict[Part, Path]


def input_places(judge_yaml: JudgeYaml, match: Match) -> tuple[Path, ...]:
    """Give the paths at which a solution's author keeps its one input, if there is such a path."""
    found = list(_inputs(judge_yaml, match, match.entry.inputs))
    settled = [pattern for pattern in match.entry.inputs if pattern.is_settled_by(match.fields)]
    if "day" in match.fields and len(found) == 1:
        return (found[0][0],)
    places = [path for path, _, pattern in found if pattern in settled]
    return tuple(
        places or [pattern.path_for(judge_yaml.root, match.fields) for pattern in settled[:1]]
    )


def found_inputs(judge_yaml: JudgeYaml, matches: Sequence[Match]) -> list[FoundInput]:
    found: dict[Path, FoundInput] = {}
    for match in matches:
        is_day = "day" in match.fields
        own = list(_inputs(judge_yaml, match, match.entry.inputs))
        for path, fields, pattern in own:
            is_only = len(own) == 1 and (is_day or pattern.is_settled_by(match.fields))
            answers = _answers(judge_yaml, _expected_for(pattern, match.entry), fields)
            # The solutions in other languages may each have their own copy.
            if twin := next(
                (candidate for candidate in found if is_only and _are_alike(candidate, path)), None
            ):
                found[twin].answers.update(answers | found[twin].answers)
            elif path not in found:
                name = "input" if is_only else _name(path, fields, match)
                found[path] = FoundInput(
                    name, path, Role.PERSONAL if is_day else Role.TEST, answers
                )
    wanted = [(pattern, match) for match in matches for pattern in match.entry.inputs]
    for pattern, match in wanted[:1] if not found else ():
        path = pattern.path_for(judge_yaml.root, match.fields)
        settled = [own for own in match.entry.expected if pattern.is_settled_by(match.fields)]
        answers = _answers(judge_yaml, settled, match.fields)
        found[path] = FoundInput("input", path, Role.PERSONAL, answers)
    answer_files = {path for found_input in found.values() for path in found_input.answers.values()}
    for match in matches:
        for path, _, _ in _inputs(judge_yaml, match, match.entry.examples):
            is_data = not is_like_an_answer(path.name) and not judge_yaml.languages.of_file(path)
            if is_data and path not in answer_files and os.path.getsize(path):
                beside = filter(os.path.isfile, map(path.with_suffix, _ANSWER_SUFFIXES))
                answers = dict(zip([None], beside, strict=False))
                found.setdefault(path, FoundInput(_stem(path), path, Role.EXAMPLE, answers))
    return list(found.values())


def _inputs(
    judge_yaml: JudgeYaml, match: Match, patterns: Sequence[Pattern]
) -> Iterator[tuple[Path, Fields, Pattern]]:
    for pattern in patterns:
        found = pattern.matches(judge_yaml.repository, match.fields)
        for path, fields in sorted(found, key=lambda pair: natural_key(str(pair[0]))):
            # With no ending, a pattern also fits the answers and the scripts beside the inputs.
            is_other = pattern.text.endswith(("}", "*")) and (
                path.suffix in _ANSWER_SUFFIXES or judge_yaml.languages.of_file(path)
            )
            if is_other or not os.path.isfile(path):
                continue
            if not _fits_a_longer_name(judge_yaml, match, pattern, path):
                yield path, fields, pattern


def _fits_a_longer_name(judge_yaml: JudgeYaml, match: Match, pattern: Pattern, path: Path) -> bool:
    """With `{problem}{case}.in`, the file `ab1.in` belongs to the problem `ab`, and not to `a`."""
    last = os.path.basename(pattern.text)
    if "day" in match.fields or Pattern(last).is_settled_by(match.fields):
        return False
    own = filled(last, match.fields)
    return own != last and any(
        len(filled(last, other.fields)) > len(own)
        and any(path == file for file, _ in pattern.matches(judge_yaml.repository, other.fields))
        for other in judge_yaml.with_longer_fields(match, path.name)
    )


def _expected_for(pattern: Pattern, entry: Entry) -> Sequence[Pattern]:
    """Two lists of the same length go together item by item."""
    is_paired = len(entry.inputs) == len(entry.expected) > 1
    return [entry.expected[entry.inputs.index(pattern)]] if is_paired else entry.expected


def _answers(
    judge_yaml: JudgeYaml, patterns: Sequence[Pattern], fields: Fields
) -> dict[Part, Path]:
    known = {name: value for name, value in fields.items() if name != "part"}
    answers: dict[Part, Path] = {}
    for pattern in patterns:
        for path, own in pattern.matches(judge_yaml.repository, known):
            part = part_number(own["part"]) if "part" in own else None
            if os.path.isfile(path) and not _are_alike(answers.setdefault(part, path), path):
                cause = f"{short_path(answers[part])} also fits `expected` for the same input"
                hint = "Use a field like {case} in both `input` and `expected`, in place of `*`."
                raise JudgeError(cause, Place(path), hint)
    return answers


def _are_alike(path: Path, other: Path) -> bool:
    return path == other or TextFile(path).digest() == TextFile(other).digest()


def _name(path: Path, fields: Fields, match: Match) -> str:
    free = [value for name, value in fields.items() if name not in match.fields]
    return "/".join(free) or _stem(path)


def _stem(path: Path) -> str:
    return path.stem if path.suffix in (".txt", ".in", ".dat") else path.name
