"""A package's cases, with the settings that they inherit from their folders."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from judge.checkers import icpc_default
from judge.content import RawFile
from judge.documents import fields
from judge.documents.fields import NUMBER, TEXT, WORDS, Shape
from judge.documents.nodes import Mapping as MappingNode
from judge.documents.nodes import Node
from judge.errors import JudgeError, Place, suggest
from judge.formats.icpc.folder import Package
from judge.formats.icpc.metadata import NODE
from judge.formats.loaded import IntendedAs
from judge.model.problem import Case, Checker, Problem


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
_SCORING = {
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

    `problem` has the limits, checker and validators that the cases start from.
    """

    def __init__(self, package: Package, problem: Problem, validator_names: Sequence[str]) -> None:
        self._package = package
        self._problem = problem
        self._validators = dict(zip(validator_names, problem.validators, strict=True))
        self._data = package.root / "data"

    def read(self) -> Folder:
        return self._folder(self._data, {})

    def _folder(self, path: Path, above: Mapping[str, Any]) -> Folder:
        package = self._package
        file = path / ("testdata.yaml" if package.legacy else "test_group.yaml")
        if not file.exists() and (old := path / "testdata.yaml").exists():
            package.warn(
                package.root, "testdata.yaml is read, though this format calls it test_group.yaml"
            )
            file = old
        own = self._settings(file)
        name = "" if path == self._data else str(path.relative_to(self._data))
        folder = Folder(name, Place(file), file.exists(), own, {**above, **own})
        for entry in sorted(
            package.entries(path), key=lambda entry: entry.name.removesuffix(".in")
        ):
            if path == self._data and entry.name not in ("sample", "secret"):
                if entry.is_dir() or entry.suffix == ".in":
                    package.miss(entry, "only data/sample and data/secret are run", IntendedAs.CASE)
            elif entry.is_dir() and entry.suffix != ".files":
                if (inner := self._folder(entry, folder.inherited)).members:
                    folder.members.append(inner)
            elif entry.suffix == ".in":
                folder.members.append(self._case(entry, folder))
            elif entry.suffix == ".ans" and not entry.with_suffix(".in").exists():
                package.miss(entry, "it has no .in file, so it is not a case", IntendedAs.CASE)
        return folder

    def _settings(self, file: Path) -> dict[str, Any]:
        shapes = _OF_A_CASE | {old: _OF_A_CASE[new] for old, new in _OLD_NAMES.items()}
        shapes |= LEGACY_SCORING | ({} if self._package.legacy else _SCORING)
        read = self._package.settings(self._package.tree(file), shapes, _DESCRIPTIVE)
        values = {_OLD_NAMES.get(key, key): value for key, value in read.items()}
        draft = {old: _SCORING[new] for old, new in _DRAFT_SCORING.items()}
        scoring = self._package.settings(values.pop("scoring", None), draft)
        return values | {_DRAFT_SCORING[key]: value for key, value in scoring.items()}

    def _case(self, path: Path, folder: Folder) -> Case:
        package, problem, answer = self._package, self._problem, path.with_suffix(".ans")
        if not answer.is_file():
            raise JudgeError(f"it has no {answer.name} beside it", Place(path))
        settings = dict(folder.inherited)
        if not package.legacy:
            settings |= package.settings(
                package.tree(path.with_suffix(".yaml")), _OF_A_CASE, _DESCRIPTIVE
            )
        checker, flags = self._output_validators(settings.get("output_validator_args", ()), path)
        extra = package.files(path.with_suffix(".files")) if not package.legacy else {}
        return Case(
            name=str(path.relative_to(self._data)).removesuffix(".in"),
            input=RawFile(path),
            expected={None: RawFile(answer.resolve())},
            limits=problem.limits,
            checker=problem.checker if problem.interactor else self._checker(checker, flags, path),
            place=Place(path),
            group=folder.name,
            arguments=settings.get("args", ()),
            files={name: RawFile(file) for name, file in extra.items()},
            validator_arguments={
                validator.source.path: _input_validator_arguments(name, settings)
                for name, validator in self._validators.items()
            },
            interactor_arguments=flags,
        )

    def _output_validators(self, given: Any, path: Path) -> tuple[Checker, tuple[str, ...]]:
        """The validators and their flags. The legacy format lets a group name one validator."""
        checker = self._problem.interactor or self._problem.checker
        by_name = {name: one for one in checker.sources for name in (one.path.stem, one.path.name)}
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


def _input_validator_arguments(name: str, settings: Mapping[str, Any]) -> tuple[str, ...]:
    """The validator's own arguments, and then the case's. Checktestdata takes none."""
    if name.endswith(".ctd"):
        return ()
    given = settings.get("input_validator_args", ())
    own = given if isinstance(given, tuple) else given.get(name, given.get(Path(name).stem, ()))
    return (*own, *settings.get("args", ()))
