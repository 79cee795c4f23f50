"""Turning the cases of contest folders, and of a library's tests, into patterns."""

from __future__ import annotations

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from judge.discovery.adopt.proposal import Placement, Proposal, Rule
from judge.discovery.adopt.survey import Survey
from judge.discovery.flat.answers import pairs_from
from judge.discovery.flat.folder import FlatFolder
from judge.errors import JudgeError
from judge.formats.judge_yaml.patterns import FIELD, Fields, filled
from judge.names.cases import is_anonymous, owners_of
from judge.names.folders import CASE_FOLDERS
from judge.names.sources import SourceName, is_named_after, is_tool, source_name
from judge.programs.repository import shared_depth

_FOLDERS_OF_CASES = 2  # How far below its source's folder a case may be.
_LAST_PRINTED = ("output.txt", "out.txt")


class _Claim(NamedTuple):
    source: Path
    name: str  # The word of the case's path that ties it to the source. It may be empty.


class _Shape(NamedTuple):
    """The patterns of a problem's cases."""

    input: str
    expected: tuple[str, ...]


class _Fit(NamedTuple):
    """One case of one source, as patterns and the values of their fields."""

    solution: str
    shape: _Shape
    fields: Fields
    input: Path


def place_contests(survey: Survey) -> Proposal:
    proposal = Proposal(survey)
    owners = _Owners(proposal)
    fits = defaultdict(list)
    for given, answer in owners.answers.items():
        if claims := owners.of(given):
            for source, name in claims:
                fits[source].append(_fit(survey, source, name, given, answer))
        else:
            proposal.unplaced[given] = "it is a case, but nothing shows which source it is for"
    _place(proposal, fits)
    if placed := {placement.path for placement in proposal.placements}:
        lacking = (file for file in owners.programs if file not in placed)
        proposal.unplaced |= dict.fromkeys(lacking, "no cases were found for it")
    return proposal


class _Owners:
    """Whose each case is: as `judge run` finds in each folder, or else across folders."""

    def __init__(self, proposal: Proposal) -> None:
        self._survey = survey = proposal.survey
        self.programs: dict[Path, SourceName] = {}
        self._claims: dict[Path, list[_Claim]] = defaultdict(list)
        # Each is a folder of sources, and an input in it that is named after none of them.
        self._refused: set[tuple[Path, Path]] = set()
        self._by_name: dict[str, list[Path]] = defaultdict(list)
        self._by_folder: dict[Path, list[Path]] = defaultdict(list)
        self._answers = {c.inputs[0]: c.likely_answers for c in survey.cases if len(c.inputs) == 1}
        programs = set(filter(survey.is_program, survey.sources))
        # An empty `abc1/d/main.py` still keeps its cases from `abc2/d/main.py`.
        for file in survey.sources:
            if file not in programs and (name := source_name(file.stem)).is_generic and name.solves:
                self._by_name[file.parent.name.lower()].append(file)
        for folder in sorted({file.parent for file in programs}):
            try:
                self._read(FlatFolder(folder, survey.languages), programs)
            except JudgeError as error:
                proposal.unplaced[error.place.path if error.place else folder] = error.cause

    @property
    def answers(self) -> dict[Path, Path]:
        """Each input's answer."""
        found = self._answers.items()
        return {given: own[0] for given, own in found if own and own[0].name not in _LAST_PRINTED}

    def of(self, given: Path) -> list[_Claim]:
        """Choose the nearest sources, and among them those with the longest name."""
        near = self._claims[given]
        folders = {claim.source.parent for claim in near}
        claims = near + [c for c in self._by_path(given) if c.source.parent not in folders]
        merits = {claim: (shared_depth(claim.source, given), len(claim.name)) for claim in claims}
        best = max(merits.values(), default=None)
        nearest = [claim for claim in merits if merits[claim] == best] or self._by_place(given)
        return [claim for claim in nearest if claim.source in self.programs]

    def _read(self, folder: FlatFolder, programs: set[Path]) -> None:
        for file, name in folder.sources.items():
            # A repository's `run.py` and `test.py` start its solutions, wherever those are.
            is_driver = name.problem in ("test", "tests") or (
                is_tool(file.stem) and not folder.named_cases(name.problem)
            )
            if file in programs and name.solves and not is_driver:
                self.programs[file] = name
                self._by_folder[folder.path].append(file)
                for key in _names_of(file, name):
                    self._by_name[key].append(file)
        for problem in folder.problems or [""]:
            solutions = [file for file in folder.solutions_of(problem) if file in self.programs]
            named = set(folder.named_cases(problem))
            cases = folder.cases_of(problem) if solutions else []
            by_input = {case.inputs[0]: case for case in cases if case.inputs}
            for pair in pairs_from(folder, cases, solutions, []):
                case = by_input[pair.input]
                opened = pair.input.stem.lower() if case in folder.openers else ""
                tie = problem if case in named else opened
                self._claims[pair.input] += [_Claim(file, tie) for file in solutions]
                self._answers[pair.input] = pair.answers
        others = (case for case in folder.unclaimed_cases if not is_anonymous(case.label))
        self._refused |= {(folder.path, given) for case in others for given in case.inputs}

    def _by_path(self, given: Path) -> Iterator[_Claim]:
        """Find the sources whose name is a folder above the case, or starts its name."""
        folders = Path(self._survey.name_of(given).lower()).parts[:-1]
        for name in (*folders, *owners_of(given.name.lower(), self._by_name)):
            for source in self._by_name.get(name, ()):
                if _is_beside(source, given) and (source.parent, given) not in self._refused:
                    yield _Claim(source, name)

    def _by_place(self, given: Path) -> list[_Claim]:
        """Find the sources of a folder above the case, if they solve one problem."""
        for folder in self._survey.repository.folders_above(given)[: _FOLDERS_OF_CASES + 1]:
            if (folder, given) in self._refused:
                break
            if sources := self._by_folder.get(folder) or self._by_folder.get(folder / "src"):
                problems = {file: self.programs[file].problem for file in sources}
                chosen = [file for file in sources if self.programs[file].is_generic]
                if not chosen and len(set(problems.values())) == 1:
                    chosen = sources
                named = (file for file in sources if is_named_after(problems[file], folder.name))
                return [_Claim(file, "") for file in chosen or named]
        return []


def _names_of(source: Path, name: SourceName) -> set[str]:
    """List the names that a source's cases may have. Those of `heap.test.py` are in `heap/`."""
    stem = re.sub(r"^test[_-]|[._-]test$", "", source.stem.lower())
    if name.is_generic or source_name(stem).is_generic:
        return {source.parent.name.lower()} - {*CASE_FOLDERS}
    return {stem, source_name(stem).problem}


def _is_beside(source: Path, given: Path) -> bool:
    """A source in another problem's folder has only its name in common with the case."""
    own = [
        name for name in source.parts[shared_depth(source, given) : -1] if name not in given.parts
    ]
    return len(own) <= 1 and not any(re.search(r"\d", name) for name in own)


def _fit(survey: Survey, source: Path, name: str, given: Path, answer: Path) -> _Fit:
    """Turn into fields what a source's path shares with its case's, and what names the case."""
    *folders, file = survey.name_of(source).split("/")
    *in_folders, in_name = survey.name_of(given).split("/")
    *out_folders, out_name = survey.name_of(answer).split("/")
    in_path = [
        folder for folder in in_folders if folder.lower() == (name or source.parent.name.lower())
    ]
    prefix = in_name[: len(name)] if not in_path and in_name.lower().startswith(name) else ""
    problem = in_path[-1] if in_path else prefix
    shared = [folder for folder in dict.fromkeys(folders) if folder in in_folders]
    fields = {f"folder{at}": folder for at, folder in enumerate(shared, 1) if folder != problem}
    fields |= {"problem": problem} if problem else {}
    tokens = {value: f"{{{field}}}" for field, value in fields.items()}
    word = re.compile(rf"(?<![^\W_]){re.escape(problem)}(?![^\W_])(?=.*\.)")
    if problem and word.search(file):
        file = word.sub("{problem}", file, count=1)
    elif not name and not source_name(source.stem).is_generic:
        file = f"*{source.suffix}"
    solution = "/".join([*(tokens.get(folder, folder) for folder in folders), file])
    for at, (of_input, of_answer) in enumerate(zip(in_folders, out_folders, strict=False)):
        if of_input == of_answer and of_input not in tokens:
            in_folders[at] = out_folders[at] = f"{{group{at}}}"
            fields[f"group{at}"] = of_input
    names = _case_names(in_name.removeprefix(prefix), out_name.removeprefix(prefix))
    inputs, expected = (
        "/".join(
            [*(tokens.get(folder, folder) for folder in own), "{problem}" * bool(prefix) + last]
        )
        for own, last in zip((in_folders, out_folders), names, strict=True)
    )
    return _Fit(solution, _Shape(inputs, (expected,)), fields, given)


def _case_names(given: str, answer: str) -> tuple[str, str]:
    (stem, ending), (other_stem, other_ending) = map(os.path.splitext, (given, answer))
    if stem == other_stem:
        lead = stem[0] if stem[0] in "-_." else ""
        return f"{lead}{{case}}{ending}", f"{lead}{{case}}{other_ending}"
    return re.sub(r"\d+", "{case}", given, count=1), re.sub(r"\d+", "{case}", answer, count=1)


def _place(proposal: Proposal, fits_by_source: Mapping[Path, Sequence[_Fit]]) -> None:
    by_shape: dict[_Shape, dict[Path, list[_Fit]]] = defaultdict(dict)
    for source, fits in fits_by_source.items():
        shape, alike = _usual_shape(proposal.survey, fits)
        by_shape[shape][source] = alike
        unlike = {fit.input for fit in fits} - {fit.input for fit in alike}
        why = "its name is unlike those of its source's other cases"
        proposal.unplaced |= dict.fromkeys(sorted(unlike), why)
    # `r1/a.py` and `r2/a.py` must not become one problem because their cases are named apart.
    in_full = len(by_shape) > 1
    for shape, by_source in by_shape.items():
        proposal.placements += _placements(proposal.survey, shape, by_source, in_full)


def _usual_shape(survey: Survey, fits: Sequence[_Fit]) -> tuple[_Shape, list[_Fit]]:
    """Choose the patterns that most of a source's cases follow, and give those cases."""
    usual = Counter(fit.shape for fit in fits).most_common(1)[0][0]
    exact = [fit for fit in fits if fit.shape == usual]
    alike = [fit for fit in fits if fit.shape.input == usual.input]
    expected = tuple(sorted({pattern for fit in alike for pattern in fit.shape.expected}))
    if len(expected) > 1:  # Each case must have one answer, so no two patterns may fit one.
        found = (survey.matches(filled(pattern, exact[0].fields)) for pattern in expected)
        cases = [fields.get("case") for files in found for fields in files.values()]
        if len(set(cases)) < len(cases):
            return usual, exact
    return _Shape(usual.input, expected), alike


def _placements(
    survey: Survey, shape: _Shape, by_source: Mapping[Path, Sequence[_Fit]], in_full: bool
) -> Iterator[Placement]:
    """Write out the fields that never vary, and name a problem by those that are left."""
    values = [fit.fields for fits in by_source.values() for fit in fits]
    varying = {field for field in values[0] if len({own[field] for own in values}) > 1}
    naming = [f for f, _ in FIELD.findall(shape.input) if f == "problem" or f.startswith("folder")]
    kept = [f for f in dict.fromkeys(naming) if in_full or f in varying or f == naming[-1]]
    constant = {f: value for f, value in values[0].items() if f not in (*kept, *varying)}
    name = "-".join(f"{{{field}}}" for field in kept) or survey.root.name
    for source, (fit, *_) in by_source.items():
        known, solution = constant, fit.solution
        if not all(f"{{{field}}}" in solution for field in kept):
            # Its path does not tell its problem, as with `brute.py`, so it needs its own entry.
            known = constant | {field: fit.fields[field] for field in kept}
            solution = survey.name_of(source)
        expected = tuple(filled(pattern, known) for pattern in shape.expected)
        rule = Rule(
            filled(name, known),
            filled(solution, known),
            input=filled(shape.input, known),
            expected=expected,
        )
        if (fields := survey.matches(rule.solution).get(source)) is not None:
            yield Placement(source, fields, rule)
