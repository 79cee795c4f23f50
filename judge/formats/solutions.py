"""Giving a solution its settings, and what its source tells about it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from judge.content import RawFile
from judge.languages.file_usage import file_usage_of
from judge.languages.prebuilt import file_usage_of_prebuilt, is_prebuilt
from judge.languages.python_source import outline
from judge.languages.table import Languages
from judge.model.problem import Solution, Source
from judge.model.verdict import Expectation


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


def names_of(name: str, path: Path) -> tuple[str, ...]:
    """The names under which a file from the command line may have settings."""
    return name, path.name, path.stem


def with_source(solution: Solution, source: Source, languages: Languages) -> Solution:
    """The solution, with all that reading this source tells about it."""
    layout = languages.layout(source)
    file_usage = (
        file_usage_of_prebuilt(source, languages) if is_prebuilt(layout) else file_usage_of(layout)
    )
    files = {*layout.files, *filter(None, [file_usage.script])}
    texts = [RawFile(file).head(1 << 22) for file in files]
    functions: tuple[str, ...] = ()
    if layout.language.python:
        functions = outline(RawFile(layout.main).read()).functions
    mentions_part = any(b"JUDGE_PART" in text for text in texts)
    return replace(
        solution,
        source=source,
        functions=functions,
        mentions_part=mentions_part,
        file_usage=file_usage,
    )
