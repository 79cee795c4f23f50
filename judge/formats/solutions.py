"""Giving a solution its settings, and what its source tells about it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from judge.building.prebuilt import file_usage_of_prebuilt
from judge.building.table import Languages
from judge.model.problem import PART_FIELD, FileUsage, Solution, Source
from judge.model.verdict import Expectation
from judge.programs.file_usage import file_usage_of, placed_usage
from judge.programs.manifest import Manifest
from judge.programs.scan import scan
from judge.programs.scan.python import ENTRY_FUNCTION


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
    manifest = languages.manifest(source)
    file_usage = _file_usage(solution, source, manifest, languages)
    files = {*manifest.code, *filter(None, [file_usage.script])}
    return replace(
        solution,
        source=source,
        language_title=manifest.language.title,
        functions=scan(manifest.entry).outline.functions if _may_be_functions(manifest) else (),
        mentions_part=any("JUDGE_PART" in scan(file).text for file in files),
        file_usage=file_usage,
    )


def _may_be_functions(manifest: Manifest) -> bool:
    return manifest.language.python and scan(manifest.entry).has(ENTRY_FUNCTION.pattern)


def _file_usage(
    solution: Solution, source: Source, manifest: Manifest, languages: Languages
) -> FileUsage:
    if manifest.language.is_prebuilt:
        return file_usage_of_prebuilt(source, languages)
    data = [path for path in source.also_loads if path.suffix not in manifest.language.extensions]
    if source.repository and solution.input_places:
        repository = languages.repository(source.repository)
        return placed_usage(manifest, solution.input_places, data, repository)
    usage = file_usage_of(manifest)
    return replace(usage, companions=(*usage.companions, *data))
