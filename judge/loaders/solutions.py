"""Discovering solutions, and giving them their settings."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from judge.content import RawFile
from judge.errors import JudgeError, Place
from judge.languages.file_habits import habits_of
from judge.languages.python_source import Outline, outline
from judge.languages.table import Languages
from judge.loaders.listing import visible_entries
from judge.model.problem import PassedOver, Solution, Source
from judge.model.verdict import Expectation


def discover(folder: Path, languages: Languages, passed_over: list[PassedOver]) -> dict[str, Path]:
    """The solutions in a folder, by name."""
    paths = []
    for entry in visible_entries(folder, passed_over) if folder.is_dir() else ():
        path = folder / entry.name
        if not path.exists():
            raise JudgeError("it is a link to nothing", Place(path))
        if path.is_dir() and not languages.main_file(path):
            passed_over.append(PassedOver(path, "it is a folder without a main.* in it"))
        elif not path.is_dir() and not (path.is_file() and languages.of_file(path)):
            passed_over.append(PassedOver(path, "no language has its extension"))
        else:
            paths.append(path)
    for helper in _helpers(paths):
        paths.remove(helper)
        passed_over.append(PassedOver(helper, "it is a module that another solution imports"))
    return name_all(paths)


def name_all(paths: list[Path]) -> dict[str, Path]:
    """A stem; the file's name where two share a stem; and its folder too where they share that."""
    names = {path: path.name if path.is_dir() else path.stem for path in paths}
    for depth in range(1, max((len(path.parts) for path in paths), default=0)):
        uses = Counter(names.values())
        names |= {p: "/".join(p.parts[-depth:]) for p, name in names.items() if uses[name] > 1}
    return {name: path for path, name in names.items()}


def make_solution(
    name: str, source: Source, settings: Mapping[str, Any], languages: Languages
) -> Solution:
    # In a command, the words from the first placeholder on are arguments like any others.
    words = source.command
    cut = next((at for at, word in enumerate(words) if "{input}" in word or "{part}" in word), None)
    source = replace(source, command=words[:cut])
    solution = Solution(
        name,
        source,
        skip=settings.get("skip", ()),
        parts=(settings["part"],) if "part" in settings else None,
        input_file=settings.get("input_file"),
        output_file=settings.get("output_file"),
        arguments=words[len(source.command) :] + settings.get("args", ()),
        answer_pattern=settings.get("answer"),
    )
    if settings.get("expect"):
        solution = replace(solution, expectations=(Expectation.declaring(settings["expect"]),))
    source = replace(source, language=settings.get("language", source.language))
    return with_source(solution, source, languages)


def with_source(solution: Solution, source: Source, languages: Languages) -> Solution:
    """The solution, with all that reading this source tells about it."""
    layout = languages.layout(source)
    texts = [RawFile(file).head(1 << 22) for file in layout.files]
    functions: tuple[str, ...] = ()
    if layout.language.python:
        functions = outline(RawFile(layout.main).read()).functions
    mentions_part = any(b"JUDGE_PART" in text for text in texts)
    return replace(
        solution,
        source=source,
        functions=functions,
        mentions_part=mentions_part,
        habits=habits_of(layout),
    )


def _helpers(paths: list[Path]) -> list[Path]:
    scripts = [path for path in paths if path.suffix == ".py" and os.path.isfile(path)]
    texts = {path: RawFile(path).read() for path in scripts}
    helpers = []
    for path in scripts:
        stem = os.fsencode(path.stem)
        users = (outline(text) for other, text in texts.items() if other != path and stem in text)
        if any(path.stem in user.imports for user in users) and _is_inert(outline(texts[path])):
            helpers.append(path)
    return helpers


def _is_inert(module: Outline) -> bool:
    return not module.runs and not module.functions
