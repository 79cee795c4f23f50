"""A package's cases, with the settings that they inherit from their folders."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from judge.content import RawFile
from judge.errors import JudgeError, Place, suggest
from judge.formats.icpc.folder import Package, unsupported
from judge.formats.icpc.metadata import NODE
from judge.formats.listing import is_yaml
from judge.formats.loaded import IntendedAs
from judge.judging.checkers import icpc_default
from judge.model.problem import Case, Checker, Problem, Validator, ValidatorTest
from judge.names.cases import sides_of
from judge.yaml_io import fields
from judge.yaml_io.fields import NUMBER, TEXT, WORDS, Shape
from judge.yaml_io.nodes import Mapping as MappingNode
from judge.yaml_io.nodes import Node


def _validator_words(node: Node) -> Any:
    """Read validators' arguments, which are the same for all or are given by name."""
    if not isinstance(node, MappingNode):
        return WORDS.read(node)
    by_name = fields.by_name(WORDS).read(node)
    return {" ".join(by_name["name"]): by_name.get("flags", ())} if "name" in by_name else by_name


_OF_A_CASE = {
    "args": WORDS,
    "input_validator_args": Shape(_validator_words),
    "output_validator_args": Shape(_validator_words),
    "answer_validator_args": Shape(_validator_words),
}
_OLD_NAMES = {
    "input_validator_flags": "input_validator_args",
    "output_validator_flags": "output_validator_args",
}
LEGACY_SCORING = {
    "on_reject": fields.choice("break", "continue"),
    "grading": fields.choice("default", "custom"),
    "grader_flags": WORDS,
    "accept_score": NUMBER,
    "reject_score": NUMBER,
    "range": WORDS,
}
SCORING = {
    "max_score": Shape(lambda node: None if TEXT.read(node) == "unbounded" else NUMBER.read(node)),
    "score_aggregation": fields.choice("pass-fail", "sum", "min"),
    "require_pass": fields.one_or_more(TEXT),
    "static_validation_score": TEXT,
    "scoring": NODE,
}
_DRAFT_SCORING = {
    "score": "max_score",
    "aggregation": "score_aggregation",
    "require_pass": "require_pass",
}
_DESCRIPTIVE = (
    "hint",
    "description",
    "full_feedback",
    "input_visualizer_args",
    "output_visualizer_args",
    "static_validator_args",
)
# The folders that test the validators, by what is wrong in them. `bad` is BAPCtools's old name.
_TESTS = {
    "invalid_input": "input",
    "bad": "input",
    "invalid_answer": "answer",
    "invalid_output": "output",
    "valid_output": None,
}
_INPUT_COPY = "testcase.in"


@dataclass
class Folder:
    name: str  # Relative to data/, which itself is "".
    place: Place
    configured: bool
    own: dict[str, Any]
    inherited: dict[str, Any]  # With its own.
    members: list[Folder | Case] = field(default_factory=list)

    def folders(self) -> Iterator[Folder]:
        """Yield the folders in this one, and then this one."""
        for member in self.members:
            if isinstance(member, Folder):
                yield from member.folders()
        yield self

    def cases(self) -> Iterator[Case]:
        for member in self.members:
            yield from member.cases() if isinstance(member, Folder) else [member]


class DataReader:
    """Reads the `data/` folder.

    `problem` has the limits and the checker that the cases start from. The validators are by name.
    """

    def __init__(
        self,
        package: Package,
        problem: Problem,
        validators: Mapping[str, Validator],
        answer_validators: Mapping[str, Validator],
    ) -> None:
        self._package = package
        self._problem = problem
        self._validators = validators
        self._answer_validators = answer_validators
        self.tests: list[ValidatorTest] = []
        self._data = package.root / "data"

    def read(self) -> Folder:
        return self._folder(self._data, {})

    def _folder(self, path: Path, above: Mapping[str, Any]) -> Folder:
        package, file = self._package, self._settings_file(path)
        own = self._settings(file)
        name = "" if path == self._data else str(path.relative_to(self._data))
        folder = Folder(name, Place(file), file.exists(), own, {**above, **own})
        if "static_validation_score" in own:
            package.unsupported(file, "static validation is not supported, so there are no scores")
        top = name.partition("/")[0].removesuffix("s")
        entries = sorted(package.entries(path), key=lambda entry: entry.name.removesuffix(".in"))
        others = []
        for entry in entries:
            if not name and entry.name not in ("sample", "secret"):
                if entry.is_dir() and entry.name.removesuffix("s") in _TESTS:
                    self._folder(entry, folder.inherited)
                elif entry.is_dir() or entry.suffix == ".in":
                    package.miss(entry, "the format has no cases there", IntendedAs.CASE)
                elif entry != file:
                    others.append(entry)
            elif entry.is_dir() and entry.suffix != ".files":
                if (inner := self._folder(entry, folder.inherited)).members:
                    folder.members.append(inner)
                elif inner.configured and top == "secret":
                    step = "Run the package's generators, or remove the group."
                    package.miss(entry, "it is a group with no cases", IntendedAs.CASE, step)
            elif entry.suffix == ".in" and top in _TESTS:
                self._add_tests(entry, folder, _TESTS[top])
            elif entry.suffix == ".in":
                folder.members.append(self._judged_case(entry, folder))
            elif entry != file:
                others.append(entry)
        self._note_unread(others)
        return folder

    def _settings_file(self, folder: Path) -> Path:
        file = folder / ("testdata.yaml" if self._package.legacy else "test_group.yaml")
        if not file.exists() and (old := folder / "testdata.yaml").exists():
            what = "testdata.yaml is read, though this format calls it test_group.yaml"
            self._package.warn(self._package.root, what)
            return old
        return file

    def _note_unread(self, paths: list[Path]) -> None:
        """Find settings and halves of cases, among the files that are no input."""
        package, halves = self._package, sides_of(path.name for path in paths)
        for path in paths:
            has_input = path.with_suffix(".in").exists()
            if is_yaml(path.name) or path.suffix == ".files":
                if package.legacy or not has_input or path.suffix not in (".files", ".yaml"):
                    step = "Check its name, and problem_format_version in problem.yaml."
                    reason = "this version of the format does not read it"
                    package.miss(path, reason, IntendedAs.VALIDATOR, step)
            elif path.name in halves and not has_input:
                package.miss(path, "it has no .in file, so it is not a case", IntendedAs.CASE)

    def _settings(self, file: Path) -> dict[str, Any]:
        shapes = _OF_A_CASE | {old: _OF_A_CASE[new] for old, new in _OLD_NAMES.items()}
        shapes |= LEGACY_SCORING | ({} if self._package.legacy else SCORING)
        read = self._package.settings(self._package.tree(file), shapes, _DESCRIPTIVE)
        values = {_OLD_NAMES.get(key, key): value for key, value in read.items()}
        draft = {old: SCORING[new] for old, new in _DRAFT_SCORING.items()}
        scoring = self._package.settings(values.pop("scoring", None), draft)
        return values | {_DRAFT_SCORING[key]: value for key, value in scoring.items()}

    def _settings_of(self, path: Path, folder: Folder) -> dict[str, Any]:
        package = self._package
        tree = None if package.legacy else package.tree(path.with_suffix(".yaml"))
        return folder.inherited | package.settings(tree, _OF_A_CASE, _DESCRIPTIVE)

    def _judged_case(self, path: Path, folder: Folder) -> Case:
        settings = self._settings_of(path, folder)
        case = self._case(path, folder, settings, _beside(path, ".ans"))
        if self._answer_validators:
            self.tests.append(self._answer_test(path, case, settings, is_valid=True))
        is_shown = not self._package.legacy and not self._problem.is_interactive
        if is_shown and (output := path.with_suffix(".out")).is_file():
            self.tests.append(ValidatorTest(output, True, checked=case))
        return case

    def _add_tests(self, path: Path, folder: Folder, wrong: str | None) -> None:
        """Read a case that only tests the validators. `wrong` is the file that they must reject."""
        settings = self._settings_of(path, folder)
        if folder.name.startswith("bad") and path.with_suffix(".ans").exists():
            wrong = "answer"
        answer = None if wrong == "input" else _beside(path, ".ans")
        case = self._case(path, folder, settings, answer)
        self.tests.append(ValidatorTest(path, wrong != "input", self._problem.validators, case))
        if wrong == "input":
            return
        if self._problem.is_interactive or (wrong == "answer" and not self._answer_validators):
            what = "the judge has no validator that it can run on this case's answer or output"
            self._package.strays.append(unsupported(path.parent, what))
        elif wrong == "answer":
            test = self._answer_test(path, case, settings, is_valid=False)
            self.tests.append(replace(test, checked=case))
        else:
            self.tests.append(ValidatorTest(_beside(path, ".out"), not wrong, checked=case))

    def _answer_test(
        self, path: Path, case: Case, settings: Mapping[str, Any], is_valid: bool
    ) -> ValidatorTest:
        """An answer validator reads the answer, and is told the name of the input's file."""
        arguments = self._arguments(
            self._answer_validators, settings.get("answer_validator_args", ()), [_INPUT_COPY], ()
        )
        given = Case(
            case.name,
            case.expected[None],
            files={_INPUT_COPY: case.input},
            validator_arguments=arguments,
        )
        validators = tuple(self._answer_validators.values())
        return ValidatorTest(path.with_suffix(".ans"), is_valid, validators, given)

    def _arguments(
        self,
        validators: Mapping[str, Validator],
        given: Any,
        before: Sequence[str],
        after: Sequence[str],
    ) -> dict[Path, tuple[str, ...]]:
        """Give each validator its arguments. Checktestdata takes none."""
        by_name = {} if isinstance(given, tuple) else given
        for name in by_name.keys() - {*validators, *(Path(name).stem for name in validators)}:
            what = f"there are arguments for '{name}', which is no validator that the judge runs"
            self._package.doubt(self._data, what, f"Correct the name. {suggest(name, validators)}")
        shared = () if given is by_name else given
        return {
            validator.source.path: ()
            if name.endswith(".ctd")
            else (*before, *by_name.get(name, by_name.get(Path(name).stem, shared)), *after)
            for name, validator in validators.items()
        }

    def _case(
        self, path: Path, folder: Folder, settings: Mapping[str, Any], answer: Path | None
    ) -> Case:
        package, problem = self._package, self._problem
        checker, flags = self._output_validators(settings.get("output_validator_args", ()), path)
        extra = package.files(path.with_suffix(".files")) if not package.legacy else {}
        return Case(
            name=str(path.relative_to(self._data)).removesuffix(".in"),
            input=RawFile(path),
            expected={None: RawFile(answer.resolve())} if answer else {},
            limits=problem.limits,
            checker=problem.checker if problem.interactor else self._checker(checker, flags, path),
            place=Place(path),
            group=folder.name,
            arguments=settings.get("args", ()),
            files={name: RawFile(file) for name, file in extra.items()},
            validator_arguments=self._arguments(
                self._validators,
                settings.get("input_validator_args", ()),
                (),
                settings.get("args", ()),
            ),
            interactor_arguments=flags,
        )

    def _output_validators(self, given: Any, path: Path) -> tuple[Checker, tuple[str, ...]]:
        """The validators and their flags. The legacy format lets a group name one validator."""
        checker = self._problem.interactor or self._problem.checker
        by_name = {
            name: source
            for source in checker.sources
            for name in (source.path.stem, source.path.name)
        }
        if isinstance(given, tuple):
            if not (self._package.legacy and len(given) == 1 and given[0] in by_name):
                return checker, given
            given = {given[0]: ()}
        if len(given) != 1:
            cause = "in this case's settings, the output validator's flags must be text"
            raise JudgeError(cause, Place(path), "Or give the keys `name` and `flags`.")
        ((name, flags),) = given.items()
        if name in by_name:
            return replace(checker, sources=(by_name[name],)), flags
        if checker.sources and name != "flags":
            cause = f"this case's settings name '{name}', which is not an output validator"
            raise JudgeError(cause, Place(path), suggest(name, by_name))
        return checker, flags

    def _checker(self, checker: Checker, flags: tuple[str, ...], path: Path) -> Checker:
        checker = replace(checker, arguments=checker.arguments + flags)
        try:
            if not checker.sources:
                icpc_default.read_flags(checker.arguments, strict=not self._package.legacy)
        except ValueError as error:
            raise JudgeError(f"in this case's settings, {error}", Place(path)) from None
        return checker


def _beside(path: Path, suffix: str) -> Path:
    if not (other := path.with_suffix(suffix)).is_file():
        raise JudgeError(f"it has no {other.name} beside it", Place(path))
    return other
