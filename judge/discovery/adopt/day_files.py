"""Guessing each day's input, its examples and the answers that are already there."""

from __future__ import annotations

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from judge.content import TextFile, decode
from judge.discovery.adopt.day_patterns import date_of, padded_like, patterns_for
from judge.discovery.adopt.proposal import Placement, Proposal
from judge.discovery.adopt.survey import Survey
from judge.errors import JudgeError
from judge.formats.judge_yaml.answers import ACCEPTED, answers_in
from judge.judging.answers.plausibility import implausible
from judge.judging.checkers.streams import identical
from judge.names.cases import ANSWER_ENDINGS
from judge.names.data_files import EXAMPLE_OF_A_DAY, is_like_an_answer, is_like_an_input
from judge.programs.repository import shared_depth
from judge.programs.scan import scan

_EXAMPLES_FOLDER = re.compile(r"(?:^|/)(?:(?:example|sample)s?|test[-_]?inputs?)/", re.IGNORECASE)
_QUOTED_NAME = re.compile(r"""["']((?:\.\.?/)*[\w/-]*(?:input[\w-]*|\w\.(?:txt|in)))["']""")
_IMPORTS_AOCD = re.compile(r"^\s*(?:from|import) aocd\b", re.MULTILINE)
_AOCD_FILES = "~/.config/aocd/{user}/{year}_{day:02}"
_MOST_PATTERNS = 3
_LARGEST_USUAL_EXAMPLE = 1000  # Bytes.


def place_day_files(survey: Survey, proposal: Proposal) -> None:
    by_day = defaultdict(list)
    notes = [file for file in survey.files if file.suffix in (".md", ".html")]
    for file in (*survey.data, *notes):
        if date := date_of(survey.name_of(file)):
            by_day[date.day].append((date.year, file))
    groups = defaultdict(list)
    for placement in proposal.placements:
        groups[placement.rule.solution].append(placement)
    for group in groups.values():
        files = {}
        for placement in group:
            year, day = date_of(survey.name_of(placement.path)) or (None, 0)
            own = [(y, file) for y, file in by_day[day] if y == year or None in (y, year)]
            files[placement.path] = [file for y, file in own if y == year] or [
                file for _, file in own
            ]
        _Group(survey, group, files).place()
    _name_other_years_apart(survey, list(groups.values()))


class _Group:
    """The solutions that follow one pattern, each with the files that have its day."""

    def __init__(
        self, survey: Survey, group: list[Placement], files: dict[Path, list[Path]]
    ) -> None:
        self._survey = survey
        self._group = group
        self._files = files
        self._has_year = "year" in group[0].fields

    def place(self) -> None:
        self._choose_inputs()
        inputs = self._patterns(placement.input for placement in self._group if placement.input)
        usual = _by_frequency(inputs.values()) or _by_frequency(
            map(self._absent_input, self._group)
        )
        examples, expected = self._example_patterns(), self._answer_patterns()
        for placed in self._group:
            placed.change(examples=examples, expected=expected)
            if placed.input in inputs:
                placed.change(input=inputs[placed.input])
            elif self._has_year and _IMPORTS_AOCD.search(self._code(placed)):
                placed.change(input=f"{_AOCD_FILES}_input.txt")
                placed.change(expected=(f"{_AOCD_FILES}{{part}}_answer.txt",))
            else:
                placed.change(input=usual[0])

    def _choose_inputs(self) -> None:
        """Take the file that a source names. Failing that, take the one named like most others."""
        candidates = {placement.path: self._inputs_of(placement) for placement in self._group}
        patterns = self._patterns({file for own in candidates.values() for file in own})
        uses = Counter(patterns.values())
        for placed in self._group:
            merits = {
                file: (
                    self._is_named(file, placed),
                    is_like_an_input(file.name) or "input" in file.parent.name.lower(),
                    os.path.getsize(file) > _LARGEST_USUAL_EXAMPLE,
                    uses[patterns[file]] > 1,
                    shared_depth(file, placed.path),
                    uses[patterns[file]],
                    os.path.getsize(file),
                )
                for file in candidates[placed.path]
                if file in patterns
            }
            placed.input = max(merits, key=merits.__getitem__, default=None)

    def _code(self, placement: Placement) -> str:
        return scan(placement.path).code

    def _is_example(self, file: Path) -> bool:
        return bool(
            EXAMPLE_OF_A_DAY.search(file.name)
            or _EXAMPLES_FOLDER.search(self._survey.name_of(file))
        )

    def _is_answer(self, file: Path, placement: Placement) -> bool:
        own_folders = set(placement.path.parts)
        names = [
            name for name in file.parts[len(self._survey.root.parts) :] if name not in own_folders
        ]
        is_named_so = is_like_an_answer("/".join(names)) and "input" not in file.name.lower()
        return is_named_so or file.suffix[1:] in ANSWER_ENDINGS

    def _answers_another_input(self, file: Path, placement: Placement) -> bool:
        """Whether it pairs with an input elsewhere, as one among a port's test data does."""
        own, partners = placement.input, self._survey.inputs_by_answer.get(file)
        if not own or not partners:
            return False
        return all(
            p.parent != own.parent and not identical(TextFile(p), TextFile(own)) for p in partners
        )

    def _is_named(self, file: Path, placement: Placement) -> bool:
        return bool(re.search(rf"""["'`/\\]{re.escape(file.name)}["'`]""", self._code(placement)))

    def _is_written(self, file: Path, placement: Placement) -> bool:
        return bool(re.search(rf"""{re.escape(file.name)}["'], *["'][wa]""", self._code(placement)))

    def _inputs_of(self, placement: Placement) -> list[Path]:
        data = [file for file in self._files[placement.path] if file.suffix not in (".md", ".html")]
        data = [f for f in data if not self._is_answer(f, placement) and os.path.getsize(f)]
        data = [
            f for f in data if not _is_prose_or_script(f) and not self._is_written(f, placement)
        ]
        real = [file for file in data if not self._is_example(file)]
        # A file with a name like `testdata` is the input, if the source opens no other.
        named = [file for file in data if self._is_named(file, placement)]
        is_alone = len(named) == 1 and not self._named_input(placement)
        if is_alone and all(os.path.getsize(f) < os.path.getsize(named[0]) for f in real):
            return named
        return real

    def _named_input(self, placement: Placement) -> str | None:
        names = _QUOTED_NAME.findall(self._code(placement))
        return next(
            (n for n in names if is_like_an_input(n) and not EXAMPLE_OF_A_DAY.search(n)), None
        )

    def _absent_input(self, placement: Placement) -> str:
        """Guess where the inputs would be, in a clone that has none of them."""
        survey = self._survey
        if name := self._named_input(placement):
            starts = survey.repository.folders_above(placement.path)
            paths = [Path(os.path.normpath(start / name)) for start in starts]
            paths = [path for path in paths if path.is_relative_to(survey.root)] or paths
            path = next((path for path in paths if path.parent.is_dir()), paths[-1])
            if patterns := patterns_for(survey.name_of(path), self._has_year, with_part=False):
                return patterns[0]
        if (survey.root / "data/inputs").is_dir():  # As in a popular template for Rust.
            return "data/inputs/{day:02}.txt"
        folder = re.match(r".*\{day\}[^/]*(?=/)", placement.rule.solution.replace("{part}", "*"))
        year = "{year}/" if self._has_year else ""
        return f"{folder[0]}/input.txt" if folder else f"{year}inputs/day{{day}}.txt"

    def _patterns(self, files: Iterable[Path], with_part: bool = False) -> dict[Path, str]:
        survey = self._survey
        choices = {f: patterns_for(survey.name_of(f), self._has_year, with_part) for f in files}
        if not with_part:  # A title may be anything, but a star in a file's name takes in others.
            choices = {
                f: [p for p in own if "*" not in os.path.basename(p)] for f, own in choices.items()
            }
        chosen = survey.commonest(choices)
        names = defaultdict(list)
        for file, pattern in chosen.items():
            names[pattern].append(survey.name_of(file))
        return {file: padded_like(pattern, names[pattern]) for file, pattern in chosen.items()}

    def _example_patterns(self) -> tuple[str, ...]:
        files = {
            file
            for placement in self._group
            for file in self._files[placement.path]
            if file.suffix not in (".md", ".html")
            and self._is_example(file)
            and file != placement.input
            if not self._is_answer(file, placement) and self._is_nearest_copy(file, placement)
        }
        patterns = map(_with_any_number, self._patterns(sorted(files)).values())
        chosen = []
        for pattern in _by_frequency(patterns):
            if fitting := files & self._survey.matches(pattern).keys():
                chosen.append(pattern)
                files -= fitting
        return tuple(chosen[:_MOST_PATTERNS])

    def _is_nearest_copy(self, file: Path, placement: Placement) -> bool:
        """Whether it is with this solution's input, and not with another language's."""
        if placement.input is None:
            return not any(other.input for other in self._group)
        return shared_depth(file, placement.path) >= shared_depth(placement.input, placement.path)

    def _answer_patterns(self) -> tuple[str, ...]:
        files = {file for placement in self._group for file in self._answers_of(placement)}
        patterns = _by_frequency(self._patterns(sorted(files), with_part=True).values())
        # A folder of outputs may hold mostly drawings, of which one happens to spell a word.
        patterns = [pattern for pattern in patterns if self._holds_mostly(pattern, files)]
        by_part = [pattern for pattern in patterns if "{part}" in pattern]
        return tuple(by_part[:1] or patterns[:1])

    def _holds_mostly(self, pattern: str, answers: set[Path]) -> bool:
        of_its_days = {file for own in self._files.values() for file in own}
        filled = list(filter(os.path.getsize, of_its_days & self._survey.matches(pattern).keys()))
        is_page = pattern.endswith((".md", ".html"))  # One with no answer does no harm.
        return is_page or 2 * len(answers.intersection(filled)) > len(filled)

    def _answers_of(self, placement: Placement) -> Iterator[Path]:
        for file in self._files[placement.path]:
            if file.suffix in (".md", ".html"):
                yield from [file] if ACCEPTED.search(scan(file).text) else []
            # A file that the source names is probably one that it writes.
            elif (
                self._is_answer(file, placement)
                and not self._is_example(file)
                and not self._is_named(file, placement)
                and not self._answers_another_input(file, placement)
            ):
                try:
                    answers = [
                        decode(content.read()) for content in answers_in({None: file}, 2).values()
                    ]
                except JudgeError:
                    continue
                yield from [file] if answers and not any(map(implausible, answers)) else []


def _is_prose_or_script(file: Path) -> bool:
    """Whether a file is the puzzle's statement, notes on it, or a script."""
    start = TextFile(file).head(2000)
    if start.startswith((b"#!/", b"#! /")) or b"--- Day " in start or b"--- Part Two" in start:
        return True
    return start.count(b" the ") > 5 and b" you" in start.lower()


def _by_frequency(patterns: Iterable[str]) -> list[str]:
    return [pattern for pattern, _ in Counter(patterns).most_common()]


def _with_any_number(pattern: str) -> str:
    """Let a pattern fit all examples of a day: `test2.txt` becomes `test*.txt`."""
    folder, name = os.path.split(re.sub(r"\{day:\w+\}", "{day}", pattern))
    stem, ending = os.path.splitext(name)
    words = [
        *EXAMPLE_OF_A_DAY.finditer(stem),
        *re.finditer(r"\{day\}" if "{day}" not in folder else "$^", stem),
    ]
    kept = stem[: max((word.end() for word in words), default=len(stem))]
    return os.path.join(folder, re.sub(r"[-_]?\d+", "*", f"{kept}*") + ending).replace("**", "*")


def _name_other_years_apart(survey: Survey, groups: list[list[Placement]]) -> None:
    """Folders with no year in their names solve the same days only if they have the same inputs."""
    digests: dict[str, str] = {}
    for group in groups:
        own = {
            placement.problem: TextFile(placement.input).digest()
            for placement in group
            if placement.input
        }
        differing = sum(digests.get(name, digest) != digest for name, digest in own.items())
        folder = group[0].rule.solution.partition("{")[0].rpartition("/")[0].replace("/", "-")
        if folder and "year" not in group[0].fields and 2 * differing > len(own.keys() & digests):
            for placed in group:
                placed.change(name=f"{folder}-{placed.rule.name}")
        else:
            digests = own | digests
