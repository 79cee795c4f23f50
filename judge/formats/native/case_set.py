"""Reading the settings and cases in some files and folders."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from judge.content import Bytes, Content, RawFile, TextFile, odd_saving
from judge.data_class import DataClass, field
from judge.errors import JudgeError, Place
from judge.files import BEST_SCORES
from judge.formats.listing import YAML_SUFFIXES, Found, is_yaml, walk
from judge.formats.loaded import IgnoredFile
from judge.formats.native.case_format import CASE_FILE, LIMIT_KEYS
from judge.formats.native.generated_cases import check_seed_total, generated_inputs
from judge.formats.native.pairs import Pair, pair_up
from judge.model.gaps import Gap, GapKind
from judge.model.generation import GeneratorCall
from judge.model.limits import Limits
from judge.model.problem import Case, Checker, Part, Solution, Source
from judge.names.cases import sides_of
from judge.names.statements import is_generic_statement, statement_owner
from judge.units import doubt_about_seconds
from judge.yaml_io.fields import Record
from judge.yaml_io.nodes import Node, Scalar, Sequence
from judge.yaml_io.tree import read_tree

_ANSWER_KEYS = ("expected", "expected_from")
_PROGRAM_KEYS = ("checker", "generate")
_SETTINGS_FILES = tuple(f"problem{suffix}" for suffix in YAML_SUFFIXES)


class CaseSet(DataClass):
    settings: dict[str, Any] = field(default_factory=dict)
    setting_nodes: dict[str, Node] = field(default_factory=dict)
    records: list[Record] = field(default_factory=list)
    pairs: list[Pair] = field(default_factory=list)
    documents: list[Path] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    misread: list[Gap] = field(default_factory=list)  # Lines that YAML may have misread.
    ignored: list[IgnoredFile] = field(default_factory=list)
    statements: list[Path] = field(default_factory=list)  # By their names; some may be notes.
    # What `judge.yaml` found. The solutions come with their settings, which are not yet applied.
    placed_cases: list[Case] = field(default_factory=list)
    placed_solutions: dict[str, tuple[Solution, Record]] = field(default_factory=dict)

    def gaps(self) -> Iterator[Gap]:
        yield from self.misread
        for nodes in (self.setting_nodes, *(record.nodes for record in self.records)):
            limit = nodes.get("time_limit")
            if isinstance(limit, Scalar) and (doubt := doubt_about_seconds(limit.text)):
                step = f"If you mean seconds, write {limit.text}s."
                yield Gap(GapKind.DOUBTFUL_FILE, f"{limit.place}: {doubt}", step)

    def named_parts(self) -> int:
        named = {
            part for record in self.records for key in _ANSWER_KEYS for part in record.get(key, ())
        }
        return max(named - {None}, default=0)

    def answer_files(self) -> list[Path]:
        named = (c for record in self.records for c in record.get("expected_from", {}).values())
        paired = (path for pair in self.pairs for path in pair.answers)
        return [*self.documents, *(content.path for content in named), *paired]

    def cases(
        self,
        parts: int,
        limits: Limits,
        checker: Checker,
        generator: GeneratorCall | None = None,
        is_described: bool = False,
    ) -> tuple[Case, ...]:
        taken = {pair.name for pair in self.pairs} | {
            r["name"] for r in self.records if "name" in r
        }
        check_seed_total(self.records)
        cases = []
        for number, record in enumerate(self.records, start=1):
            name = record.get("name") or (f"case-{number}" if str(number) in taken else str(number))
            case = _case(record, name, parts, limits, checker)
            if "input" in record or "input_from" in record:
                cases.append(case)
            else:
                inputs = generated_inputs(record, name, generator, is_described)
                cases += [replace(case, name=own, input=text) for own, text in inputs.items()]
        for name, path, answers in self.pairs:
            expected = (
                split_parts(TextFile(answers[0]), parts, Place(answers[0])) if answers else {}
            )
            cases.append(Case(name, TextFile(path), expected, limits, checker, Place(path)))
        cases += [replace(case, limits=limits, checker=checker) for case in self.placed_cases]
        seen: dict[str, Case] = {}
        for case in cases:
            if (first := seen.setdefault(case.name, case)) is not case:
                cause = f"the case name '{case.name}' is used twice, here and at {first.place}"
                raise JudgeError(cause, case.place, "Rename one of them.")
        return tuple(cases)


def read_case_set(paths: Iterable[Path]) -> CaseSet:
    """Read the settings and cases at these paths.

    Each path is a YAML file, a .in file or a folder.
    """
    found = CaseSet()
    loose: list[Found] = []
    for path in paths:
        if path.is_dir():
            documents, others, owner = [], [], path.name.lower()
            for file in walk(path, found.ignored):
                if file.name.endswith((".in", ".out", ".ans")):  # Nearly every file.
                    others.append(file)
                elif is_generic_statement(file.name) or statement_owner(file.name) == owner:
                    found.statements.append(file.link)
                elif is_yaml(file.name):
                    documents.append(file)
                elif file.name != BEST_SCORES:
                    others.append(file)
            for file in sorted(documents, key=lambda file: file.name not in _SETTINGS_FILES):
                _read_document(path / file.name, found, file.name in _SETTINGS_FILES)
            loose += _with_side(others, path)
        elif path.suffix.lower() == ".in":
            kin = (other for other in path.parent.iterdir() if other.stem == path.stem)
            loose += [Found(other.name, other.resolve(), other) for other in kin]
        else:
            _read_document(path, found, True)
    if loose:
        _add_pairs(found, loose)
    return found


def _with_side(files: list[Found], folder: Path) -> list[Found]:
    """In a folder like `tools/in`, only the folder's name says that `0001.txt` is an input."""
    if folder.name.lower() not in ("in", "input", "inputs") or sides_of(f.name for f in files):
        return files
    return [
        file._replace(name=f"{folder.name}/{file.name}") if file.path.suffix == ".txt" else file
        for file in files
    ]


def _add_pairs(found: CaseSet, loose: list[Found]) -> None:
    """Add the cases that are pairs of files, except for files that the YAML already names."""
    readers = {
        record["input_from"].path: record for record in found.records if "input_from" in record
    }
    named = {*readers, *found.answer_files(), *_named_in_settings(found)}
    found.pairs, strays = pair_up(loose, named, bool(found.records))
    for pair in found.pairs:
        if pair.answers and pair.input in readers and not _either(readers[pair.input], "expected"):
            cause = f"this case reads {pair.input.name}, but not {pair.answers[0].name} beside it"
            raise readers[pair.input].node.error(cause, "Add `expected_from`.")
    found.pairs = [pair for pair in found.pairs if not readers or pair.input not in readers]
    found.ignored += strays


def _read_root(root: Node) -> Record:
    if isinstance(root, Sequence | Scalar):
        hint = "Start it with `cases:`, and put the list of cases under that."
        raise root.error("a case file holds keys and values", hint)
    record: Record = CASE_FILE.read(root)
    return record


def _read_document(path: Path, found: CaseSet, holds_settings: bool) -> None:
    found.documents.append(path.resolve())
    if (root := read_tree(path, _read_root)) is None:
        return
    record = _read_root(root)
    root.document.memo.clear()  # It refers back to the nodes, which could then not be freed.
    found.warnings += root.document.warnings
    found.misread += root.document.gaps
    cases = record.pop("cases", ())
    found.records += cases
    for key in record:
        node = record.nodes[key]
        if not holds_settings:
            hint = "Move it to problem.yaml, or onto the cases that need it."
            raise node.error(f"'{key}' is a setting of the whole problem", hint)
        if key in found.settings:
            first = found.setting_nodes[key].place
            raise node.error(f"'{key}' is set twice, here and at {first}", "Keep one.")
        found.settings[key], found.setting_nodes[key] = record[key], node


def _named_in_settings(found: CaseSet) -> Iterable[Path]:
    own = (record[key] for record in found.records for key in _PROGRAM_KEYS if key in record)
    for value in (*found.settings.values(), *own):
        if isinstance(value, Path):
            yield value
        elif isinstance(value, Source):
            yield value.path
        elif isinstance(value, GeneratorCall):
            yield from (value.source.path, *(path for _, path in value.files))
        elif isinstance(value, Checker):
            yield from (source.path for source in value.sources)


def limits_from(values: Mapping[str, Any], base: Limits) -> Limits:
    if LIMIT_KEYS.keys().isdisjoint(values):
        return base
    return replace(base, **{name: values[key] for key, name in LIMIT_KEYS.items() if key in values})


def split_parts(answer: Content, parts: int, place: Place | None) -> dict[Part, Content]:
    """Split an answer file into its parts. It must have one line for each."""
    if parts <= 1:
        return {parts or None: answer}
    lines = answer.read().rstrip(b"\n").split(b"\n")
    if len(lines) != parts or not all(lines):
        cause = f"the problem has {parts} parts, so this file needs one line for each"
        if how := odd_saving(answer.read()):
            raise JudgeError(f"{cause}, but it is saved {how}", place, "Save it again.")
        raise JudgeError(cause, place, "Or give the case in YAML, with `expected: {part1: ...}`.")
    return {part: Bytes(line + b"\n") for part, line in enumerate(lines, start=1)}


def _either(record: Record, key: str) -> Any:
    inline, in_a_file = record.get(key), record.get(key + "_from")
    if inline and in_a_file:
        raise record.nodes[key].error(f"a case has '{key}' or '{key}_from', not both")
    return inline or in_a_file


def _case(record: Record, name: str, parts: int, limits: Limits, checker: Checker) -> Case:
    text = _either(record, "input")
    expected = _either(record, "expected") or {}
    if parts and expected:
        node = record.nodes.get("expected") or record.nodes["expected_from"]
        if None not in expected:
            if max(expected) > parts:
                raise node.error(f"there is no part {max(expected)}: the problem has {parts}")
        elif parts == 1 or isinstance(expected[None], RawFile):
            expected = split_parts(expected[None], parts, node.place)
        else:
            hint = "Write it like `expected: {part1: 325}`."
            raise node.error("the problem has parts, so say which one this answer is for", hint)
    own_checker = record.get("checker", checker)
    case = Case(name, text, expected, limits_from(record, limits), own_checker, record.node.place)
    if "args" in record or "env" in record:
        return replace(case, arguments=record.get("args", ()), environment=record.get("env", ()))
    return case
