"""Guessing which cases belong to which source, in a contest folder or among a library's tests."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from judge.discovery.adopt.draft import Draft, Placement, Rule
from judge.discovery.adopt.survey import Survey
from judge.formats.judge_yaml.patterns import FIELD, filled
from judge.names.cases import find_cases
from judge.names.sources import is_tool
from judge.programs.repository import shared_depth

_NAMELESS = ("main", "sol", "solution", "solve", "index", "program", "code", "answer")
_SHORTEST_NAME = 4  # A shorter one may be in a folder's name by chance.
_FOLDERS_OF_CASES = 2  # How far below its source's folder a case may be.


class _Shape(NamedTuple):
    """The patterns of a source and of one of its cases."""

    solution: str
    input: str
    expected: tuple[str, ...]


def place_contests(survey: Survey, draft: Draft) -> None:
    programs = [f for f in survey.sources if survey.is_program(f) and not is_tool(f.stem)]
    by_key, by_folder = defaultdict(list), defaultdict(list)
    for file in programs:
        by_key[_key(file)].append(file)
        by_folder[file.parent].append(file)
    shapes: dict[Path, list[tuple[_Shape, dict[str, str], Path]]] = defaultdict(list)
    for given, answer in _pairs(survey):
        owners = _owners_by_name(survey, given, by_key) or _owners_by_place(
            survey, given, by_folder
        )
        for source in owners:
            names = survey.name_of(source), survey.name_of(given), survey.name_of(answer)
            shapes[source].append((*_shape(*names, _key(source)), given))
        if not owners:
            draft.unplaced[given] = "it is a case, but nothing shows which source it is for"
    _place(survey, draft, shapes)
    placed = {one.path for one in draft.placements}
    draft.unplaced |= {
        f: "no cases were found for it" for f in programs if placed and f not in placed
    }


def _pairs(survey: Survey) -> Iterator[tuple[Path, Path]]:
    for case in find_cases({survey.name_of(file): file for file in survey.data}):
        if len(case.inputs) == 1 and case.likely_answers:
            yield case.inputs[0], case.likely_answers[0]


def _key(source: Path) -> str:
    stem = re.sub(r"^test[_-]|[._-]test$", "", source.stem)
    return source.parent.name if stem.lower() in _NAMELESS else stem


def _owners_by_name(survey: Survey, given: Path, by_key: dict[str, list[Path]]) -> list[Path]:
    """Find the nearest sources whose name is a folder above the case, or starts its name."""
    name = given.name
    starts = [name[:end] for end in range(1, len(name)) if _splits_at(name, end)]
    keys = [*Path(survey.name_of(given)).parts[:-1], *starts]
    named = [(shared_depth(f, given), len(key), f) for key in keys for f in by_key.get(key, ())]
    # A source in another problem's folder has only its name in common with the case.
    named = [one for one in named if _is_beside(survey, one[2], given)]
    return [file for *merit, file in named if tuple(merit) == max(named)[:2]]


def _splits_at(name: str, end: int) -> bool:
    return not name[end].isalnum() or (name[end].isdigit() and not name[end - 1].isdigit())


def _is_beside(survey: Survey, source: Path, given: Path) -> bool:
    own = source.parts[shared_depth(source, given) : -1]
    return sum(folder not in given.parts for folder in own) <= 1 and (
        not any(re.search(r"\d", folder) for folder in own if folder not in given.parts)
    )


def _owners_by_place(survey: Survey, given: Path, by_folder: dict[Path, list[Path]]) -> list[Path]:
    """Find the sources of the folder that holds the case, if they solve one problem."""
    for folder in survey.repository.folders_above(given)[: _FOLDERS_OF_CASES + 1]:
        if sources := by_folder.get(folder) or by_folder.get(folder / "src"):
            main = [file for file in sources if file.stem.lower() in _NAMELESS]
            named = [file for file in sources if _is_short_for(file.stem, folder.name)]
            return main or (sources if len({file.stem for file in sources}) == 1 else named)
    return []


def _is_short_for(stem: str, folder: str) -> bool:
    """Whether a source is named after its folder, as `sieve.c` in `prime-sieve/` is."""
    short, whole = (re.sub(r"[\W_]", "", name.lower()) for name in (stem, folder))
    return len(short) >= _SHORTEST_NAME and short in whole


def _shape(source: str, given: str, answer: str, key: str) -> tuple[_Shape, dict[str, str]]:
    """Turn into fields what a source's path shares with its case's, and what names the case."""
    *folders, name = source.split("/")
    shared = [folder for folder in dict.fromkeys(folders) if folder in given.split("/")[:-1]]
    fields = {f"folder{at}": folder for at, folder in enumerate(shared, 1) if folder != key}
    is_named = key in given.split("/")[:-1] or given.rpartition("/")[2].startswith(key)
    fields |= {"problem": key} if is_named else {}
    tokens = {value: f"{{{field}}}" for field, value in fields.items()}
    if is_named and key in name:
        name = name.replace(key, "{problem}", 1)
    elif not is_named and Path(name).stem.lower() not in _NAMELESS:
        name = f"*{Path(name).suffix}"
    solution = "/".join([*(tokens.get(folder, folder) for folder in folders), name])
    (*in_folders, in_name), (*out_folders, out_name) = given.split("/"), answer.split("/")
    for at, (one, other) in enumerate(zip(in_folders, out_folders, strict=False)):
        if one == other:
            in_folders[at] = out_folders[at] = tokens.get(one, f"{{group{at}}}")
            fields |= {} if one in tokens else {f"group{at}": one}
    prefix = key if is_named and key not in given.split("/")[:-1] else ""
    in_name, out_name = _case_names(in_name.removeprefix(prefix), out_name.removeprefix(prefix))
    lead = "{problem}" if prefix else ""
    paths = (
        [*(tokens.get(f, f) for f in own), lead + last]
        for own, last in ((in_folders, in_name), (out_folders, out_name))
    )
    given, answer = map("/".join, paths)
    return _Shape(solution, given, (answer,)), fields


def _case_names(given: str, answer: str) -> tuple[str, str]:
    (stem, ending), (other_stem, other_ending) = (_split(name) for name in (given, answer))
    if stem == other_stem and stem:
        lead = stem[0] if stem[0] in "-_." else ""
        return f"{lead}{{case}}{ending}", f"{lead}{{case}}{other_ending}"
    return re.sub(r"\d+", "{case}", given, count=1), re.sub(r"\d+", "{case}", answer, count=1)


def _split(name: str) -> tuple[str, str]:
    stem, dot, ending = name.rpartition(".")
    return (stem, dot + ending) if dot else (name, "")


def _place(
    survey: Survey, draft: Draft, shapes: dict[Path, list[tuple[_Shape, dict[str, str], Path]]]
) -> None:
    chosen: dict[_Shape, dict[Path, list[dict[str, str]]]] = defaultdict(lambda: defaultdict(list))
    for source, own in shapes.items():
        usual = Counter(shape for shape, _, _ in own).most_common(1)[0][0]
        alike = [shape for shape, _, _ in own if shape._replace(expected=usual.expected) == usual]
        expected = sorted({pattern for shape in alike for pattern in shape.expected})
        # Each case must have one answer, so two patterns will not do if both fit a case.
        known = next(fields for shape, fields, _ in own if shape == usual)
        is_plain = len(expected) == 1 or not _share_a_case(survey, expected, known)
        merged = usual._replace(expected=tuple(expected)) if is_plain else usual
        for shape, fields, given in own:
            if shape == usual or (is_plain and shape in alike):
                chosen[merged][source].append(fields)
            else:
                draft.unplaced[given] = "its name is unlike those of its source's other cases"
    for shape, by_source in chosen.items():
        rule = _rule(survey, shape, [fields for own in by_source.values() for fields in own])
        found = survey.matches(rule.solution)
        draft.placements += [
            Placement(file, found[file], rule) for file in by_source if file in found
        ]


def _share_a_case(survey: Survey, patterns: list[str], known: dict[str, str]) -> bool:
    found = [survey.matches(filled(pattern, known)).values() for pattern in patterns]
    cases = [fields.get("case") for own in found for fields in own]
    return len(set(cases)) < len(cases)


def _rule(survey: Survey, shape: _Shape, values: list[dict[str, str]]) -> Rule:
    """Write out the fields that never vary, and name a problem by those that are left."""
    varying = [field for field in values[0] if len({own[field] for own in values}) > 1]
    naming = [found[1] for found in FIELD.finditer(shape.solution)]
    kept = list(dict.fromkeys(field for field in naming if field in varying or field == naming[-1]))
    constant = {
        field: value for field, value in values[0].items() if field not in (*kept, *varying)
    }
    solution, given = filled(shape.solution, constant), filled(shape.input, constant)
    expected = tuple(filled(pattern, constant) for pattern in shape.expected)
    name = "-".join(f"{{{field}}}" for field in kept) or survey.root.name
    return Rule(name, solution, input=given, expected=expected)
