"""Giving a solution its settings, and what its source tells about it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from judge.building.prebuilt import file_usage_of_prebuilt, is_prebuilt
from judge.building.table import Languages
from judge.content import RawFile
from judge.model.problem import PART_FIELD, FileUsage, Solution, Source
from judge.model.verdict import Expectation
from judge.programs.file_usage import file_usage_of
from judge.programs.language import SourceFiles
from judge.programs.scan.python import functions_in
from judge.programs.scan.text import narrowed


def make_solution(
    name: str,
    source: Source,
    settings: Mapping[str, Any],
    languages: Languages,
    placed: Solution | None = None,
) -> Solution:
    """Make a solution. `placed` has what `judge.yaml` knows of it, apart from its settings."""
    # In a command, the words from the first placeholder on are arguments like any others.
    words = source.command
    cut = next(
        (at for at, word in enumerate(words) if "{input}" in word or PART_FIELD.search(word)), None
    )
    source = replace(source, command=words[:cut])
    solution = replace(
        placed or Solution(name, source),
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


def names_of(name: str, path: Path) -> tuple[str, ...]:
    """The names under which a file from the command line may have settings."""
    return name, path.name, path.stem


def with_source(solution: Solution, source: Source, languages: Languages) -> Solution:
    """The solution, with all that reading this source tells about it."""
    layout = languages.layout(source)
    file_usage = _file_usage(solution, source, layout, languages)
    files = {*layout.files, *layout.helpers, *filter(None, [file_usage.script])}
    if source.repository:
        texts = map(languages.repository(source.repository).text, files)
        mentions_part = any("JUDGE_PART" in text for text in texts)
    else:
        mentions_part = any(b"JUDGE_PART" in narrowed(RawFile(f).head(1 << 22)) for f in files)
    functions: tuple[str, ...] = ()
    if layout.language.python:
        functions = functions_in(RawFile(layout.main).read())
    return replace(
        solution,
        source=source,
        language_title=layout.language.title,
        functions=functions,
        mentions_part=mentions_part,
        file_usage=file_usage,
    )


def _file_usage(
    solution: Solution, source: Source, layout: SourceFiles, languages: Languages
) -> FileUsage:
    if is_prebuilt(layout):
        return file_usage_of_prebuilt(source, languages)
    data = [path for path in source.also_loads if path.suffix not in layout.language.extensions]
    if source.repository and solution.input_places:
        from judge.programs.placed_usage import placed_usage

        repository = languages.repository(source.repository)
        return placed_usage(layout, solution.input_places, data, repository)
    usage = file_usage_of(layout)
    return replace(usage, companions=(*usage.companions, *data))
