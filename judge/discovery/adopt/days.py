"""Guessing which source solves which day, in a repository for Advent of Code."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from judge.discovery.adopt.arguments import TAKES_ARGUMENTS
from judge.discovery.adopt.day_files import place_day_files
from judge.discovery.adopt.day_patterns import Date, date_of, patterns_for
from judge.discovery.adopt.proposal import Placement, Proposal, Rule
from judge.discovery.adopt.survey import Survey
from judge.formats.judge_yaml.loader import PARTS_OF_A_DAY
from judge.formats.judge_yaml.patterns import Fields, part_number
from judge.model.problem import Source
from judge.names.sources import is_aside, is_test
from judge.programs.extensions import LANGUAGE_CODES
from judge.programs.repository import nearest

# The site sets no limits, and a slow solution is still a solution.
_LIMITS_OF_A_DAY = {"time_limit": "60s", "memory_limit": "4096MB"}
# What a solution covers: a day, in a language, a part, and the folder of its own inputs.
_Share = tuple[Date, str, int, str]


def place_days(survey: Survey) -> Proposal:
    proposal = Proposal(survey, settings=_LIMITS_OF_A_DAY, is_of_days=True)
    dates = {file: date for file in survey.sources if (date := date_of(survey.name_of(file)))}
    dates = {f: d for f, d in dates.items() if not is_aside(survey.name_of(f))}
    programs = [file for file in dates if survey.is_program(file)]
    for pattern, found in _cover(survey, programs, dates):
        proposal.placements += [_placed(pattern, file, fields) for file, fields in found.items()]
    for placement in proposal.placements:
        if part_number(placement.fields.get("part", "1")) > PARTS_OF_A_DAY:
            placement.drop_part()
            proposal.versions.append(placement)
    placed = {placement.path for placement in proposal.placements}
    covered = {(dates[file], survey.sources[file].name) for file in placed}
    for file in programs:
        if file not in placed:
            proposal.unplaced[file] = "another program was taken for this day"
    rest = [f for f, date in dates.items() if (date, survey.sources[f].name) not in covered]
    _place_libraries(survey, proposal, rest, dates)
    place_day_files(survey, proposal)
    for file in survey.files:
        is_foreign = file.suffix in LANGUAGE_CODES and not survey.languages.of_file(file)
        if is_foreign and file.name != "go.mod" and date_of(survey.name_of(file)):
            proposal.unplaced[file] = f"the judge has no language for {file.suffix} files"
    runners = {survey.root / placement.rule.source for placement in proposal.placements}
    for file in (file for file in survey.sources if file not in runners):
        if not date_of(survey.name_of(file)) and survey.is_program(file) and not is_test(file):
            proposal.unplaced[file] = "it is a program, but its path has no day"
    return proposal


def _placed(pattern: str, file: Path, fields: Fields) -> Placement:
    year = {0: "day", 2: "20{year}-", 4: "{year}-"}[len(fields.get("year", ""))]
    return Placement(file, fields, Rule(year + "{day:02}", pattern))


def _cover(
    survey: Survey, files: list[Path], dates: dict[Path, Date]
) -> Iterator[tuple[str, dict[Path, Fields]]]:
    """Choose patterns, the widest first, until each day is solved in each of its languages."""
    wanted, covered = set(files), set[_Share]()
    # Several people may each have a folder. A folder of old versions has no inputs of its own.
    with_inputs = {_above_day(name) for name in map(survey.name_of, survey.data) if date_of(name)}

    def share(file: Path, fields: Fields) -> _Share:
        part, top = part_number(fields.get("part", "1")), _above_day(survey.name_of(file))
        return dates[file], survey.sources[file].name, part, top if top in with_inputs else ""

    def merit(pattern: str) -> tuple[bool, int, bool, int, bool]:
        shares = [share(f, fields) for f, fields in survey.matches(pattern).items() if f in wanted]
        new = set(shares) - covered
        stars = pattern.count("*")
        if stars and len(new) < len(shares):  # It would take in other versions, and experiments.
            return False, 0, False, 0, False
        days = {date for date, *_ in new}
        return bool(new), len(days), "{part}" in pattern, -stars, _has_usual_name(pattern)

    candidates = dict.fromkeys(p for file in files for p in _candidates(survey.name_of(file)))
    while candidates := {
        pattern: merits for pattern in candidates if (merits := merit(pattern))[0]
    }:
        best = max(candidates, key=candidates.__getitem__)
        found = {file: fields for file, fields in survey.matches(best).items() if file in wanted}
        covered.update(share(file, fields) for file, fields in found.items())
        wanted -= found.keys()
        yield best, found


def _above_day(path: str) -> str:
    """Give the top folder of a path, unless that already names the day."""
    top, slash, _ = path.partition("/")
    return top if slash and not date_of(top) else ""


def _candidates(path: str) -> Iterator[str]:
    for pattern in patterns_for(path):
        yield pattern
        folder, name = os.path.split(pattern)
        if "{day}" in folder and "{" not in name:
            yield f"{folder}/*{os.path.splitext(name)[1]}"


def _has_usual_name(pattern: str) -> bool:
    return bool(re.search(r"(?:\}|main|index|solution|solve)\.\w+$", pattern, re.IGNORECASE))


def _place_libraries(
    survey: Survey, proposal: Proposal, files: list[Path], dates: dict[Path, Date]
) -> None:
    """Place the days that one program for the whole year runs. Its arguments are found later."""
    runners: defaultdict[str, list[Path]] = defaultdict(list)
    for file, language in survey.sources.items():
        is_tool = is_test(file) or _is_tool_of_a_year(file) or date_of(survey.name_of(file))
        if (
            not is_tool
            and survey.is_program(file)
            and TAKES_ARGUMENTS.search(survey.code_of(Source(file, repository=survey.root)))
        ):
            runners[language.name].append(file)
    done = set()
    for pattern, found in _cover(survey, files, dates):
        for file, fields in found.items():
            own = runners[survey.sources[file].name]
            runner = nearest(sorted(own, key=_is_not_named_main), file)
            day = dates[file], survey.sources[file].name
            if runner and len(found) > 1 and day not in done:
                proposal.placements.append(placed := _placed(pattern, file, fields))
                placed.change(source=survey.name_of(runner))
            elif day not in done:
                proposal.unplaced[file] = (
                    "it is not a program, and no program was found that runs it"
                )
        done |= {(dates[file], survey.sources[file].name) for file in found}


def _is_tool_of_a_year(file: Path) -> bool:
    """Whether a program with no day in its path is a tool. `run.py` may well run the days."""
    return is_aside(file.name) and _is_not_named_main(file)


def _is_not_named_main(file: Path) -> bool:
    return file.stem.lower().strip("_") not in ("main", "index", "run", "aoc", "program", "app")
