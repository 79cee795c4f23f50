"""A guess at where a repository keeps its files, and its text as `judge.yaml`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from judge.discovery.adopt.survey import Survey
from judge.formats.judge_yaml.definition import definition_of
from judge.formats.judge_yaml.matching import JudgeYaml
from judge.formats.judge_yaml.patterns import FIELD, Fields, filled
from judge.formats.project import JUDGE_YAML
from judge.names.folders import natural_key
from judge.yaml_io.tree import parse_tree
from judge.yaml_io.writing import quoted

_MOST_IGNORED = 12
_IGNORE = "ignore: # These could not be placed. Take one out when a pattern fits it."
_HEADER = (
    "# Where this repository keeps its solutions. `judge list` shows what these patterns find.\n"
)


@dataclass(frozen=True)
class Rule:
    """The keys of one entry."""

    name: str
    solution: str
    source: str = ""
    args: str = ""
    input: str = ""
    examples: tuple[str, ...] = ()
    expected: tuple[str, ...] = ()


@dataclass
class Placement:
    """One solution, with the rule that would find it."""

    path: Path
    fields: Fields
    rule: Rule
    input: Path | None = None

    @property
    def problem(self) -> str:
        return filled(self.rule.name, self.fields)

    def change(self, **keys: str | tuple[str, ...]) -> None:
        self.rule = replace(self.rule, **keys)  # type: ignore[arg-type]

    def drop_part(self) -> None:
        """Take it for a solution of the whole day, whose name only looks as if it had a part."""
        self.change(solution=filled(self.rule.solution, {"part": self.fields["part"]}))
        self.fields = {name: value for name, value in self.fields.items() if name != "part"}


@dataclass
class Proposal:
    survey: Survey
    placements: list[Placement] = field(default_factory=list)
    settings: dict[str, str] = field(default_factory=dict)
    is_of_days: bool = False
    unplaced: dict[Path, str] = field(default_factory=dict)  # With the reason.
    spare_answers: list[Path] = field(default_factory=list)  # They fit `expected` in vain.
    missed: set[Path] = field(default_factory=set)  # Other files that would leave a run UNSURE.
    # Files like `day02c.py`. They stay only if they are seen to answer the whole day.
    versions: list[Placement] = field(default_factory=list)

    def text(self) -> str:
        ignored = set(self.missed)
        lines = [f"{key}: {value}" for key, value in self.settings.items()]
        lines += [
            "problems:",
            *(line for entry in self._entries(ignored) for line in _entry(*entry)),
        ]
        names = map(self.survey.name_of, (*ignored, *self._spare_answer_globs()))
        if paths := sorted(names, key=natural_key):
            lines += [_IGNORE, *(f"  - {quoted(path)}" for path in paths)]
        return _HEADER + "".join(f"{line}\n" for line in lines)

    def read_back(self) -> JudgeYaml:
        """Read its text as a run would."""
        survey = self.survey
        definition = definition_of(parse_tree(self.text(), survey.root / JUDGE_YAML))
        return JudgeYaml(survey.root, definition, survey.languages)

    def _spare_answer_globs(self) -> Iterator[Path]:
        """Name files, and not their problem, so that a solution which is added later is judged."""
        alike = defaultdict(set)
        for path in self.spare_answers:
            alike[path.parent, path.suffix].add(path)
        for (folder, suffix), paths in alike.items():
            fitting = {
                file for file in self.survey.repository.under(folder) if file.suffix == suffix
            }
            is_plain = suffix and {*"[]?*"}.isdisjoint(self.survey.name_of(folder))
            is_whole = is_plain and len(paths) > 1 and fitting == paths
            yield from [folder / f"*{suffix}"] if is_whole else paths

    def _entries(self, ignored: set[Path]) -> Iterator[tuple[Rule, list[str], list[str]]]:
        """Yield each rule with its solution patterns, and the only problems that it is for.

        The commonest rule for a pattern is for all problems, so it comes after the exceptions.
        The few files that it would then take by mistake are added to `ignored`.
        """
        by_pattern: dict[str, dict[Rule, set[str]]] = defaultdict(lambda: defaultdict(set))
        for placement in self.placements:
            by_pattern[placement.rule.solution][placement.rule].add(placement.problem)
        usual: dict[Rule, list[str]] = defaultdict(list)
        placed = {placed.path for placed in self.placements}
        for_a_part = {placed.path for placed in self.placements if "part" in placed.fields}
        with_own_entry = {own.path for own in self.placements if not own.fields}
        for pattern, rules in by_pattern.items():
            exceptions = sorted(rules, key=lambda rule: -len(rules[rule]))
            strays = self.survey.taken_by(pattern) - placed
            shares_problem = any(self._is_of_a_problem(file, pattern, rules) for file in strays)
            misread = set() if _has_part(pattern) else for_a_part
            misread = misread | with_own_entry if FIELD.search(pattern) else misread
            if len(strays) <= _MOST_IGNORED or shares_problem:
                if misread.isdisjoint(self.survey.taken_by(pattern)):
                    usual[replace(exceptions.pop(0), solution="")].append(pattern)
                ignored |= strays
            yield from (
                (rule, [pattern], sorted(rules[rule], key=natural_key)) for rule in exceptions
            )
        # `day{day}{part}.py` would also take the files of `day{day}b.py`, so it comes later.
        for rule, patterns in sorted(usual.items(), key=lambda item: all(map(_has_part, item[1]))):
            yield rule, sorted(patterns, key=_has_part), []

    def _is_of_a_problem(self, file: Path, pattern: str, rules: dict[Rule, set[str]]) -> bool:
        fields = self.survey.matches(pattern)[file]
        return any(filled(rule.name, fields) in names for rule, names in rules.items())


def _has_part(pattern: str) -> bool:
    return "{part}" in pattern


def _entry(rule: Rule, solutions: list[str], only: list[str]) -> Iterator[str]:
    yield f"  - name: {quoted(rule.name)}"
    if only:
        names = [", ".join(map(quoted, only[at : at + 6])) for at in range(0, len(only), 6)]
        yield "    only: [" + ",\n           ".join(names) + "]"
    keys = {"solution": solutions, "source": [rule.source], "args": [rule.args]}
    keys |= {"input": [rule.input], "examples": [*rule.examples], "expected": [*rule.expected]}
    for key, values in keys.items():
        if len(values) > 1:
            yield from [f"    {key}:", *(f"      - {quoted(value)}" for value in values)]
        elif any(values):
            yield f"    {key}: {quoted(values[0])}"
