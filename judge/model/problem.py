"""The definition of a problem: its cases, its solutions and its tools. Every format gives one."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import Enum, auto
from fnmatch import fnmatchcase
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING

from judge.content import Bytes, Content
from judge.data_class import DataClass, field
from judge.errors import Place
from judge.model.gaps import Gap, GapKind
from judge.model.generation import GeneratedInput, GeneratorCall, Recipe
from judge.model.limits import Limits
from judge.model.objective import Objective
from judge.model.result import Reason
from judge.model.scoring import Group, ScorePolicy
from judge.model.verdict import ALL_ACCEPTED, Expectation, declared_wrong

if TYPE_CHECKING:
    from judge.input_spec.language.description import Description

Part = int | None  # None in a problem without parts.
# In an argument. It may say how part 1 is spelled.
PART_FIELD = re.compile(r"\{part(?::(a|one))?\}")
STDIN = "-"  # As `input_file`: the solution reads only standard input.
SCORING_TOOL = "score"  # The kind of checker that prints a line like `Score = 1234`.


class Source(DataClass, frozen=True):
    """A program before it is built: a file, a folder, or a command that needs no building."""

    path: Path
    language: str | None = None  # None goes by the extension.
    entry: str | None = None  # In a folder: the file or class to start.
    command: tuple[str, ...] = ()
    embedded: tuple[tuple[str, Content], ...] = ()  # Files to compile in, by relative path.
    flags: tuple[str, ...] = ()  # For its compiler, after those of its language.
    repository: Path | None = None  # Where its helpers may be, if it is not in solutions/.
    also_loads: tuple[Path, ...] = ()  # Files that it uses, though its source may not name them.
    disposable: bool = False  # It is built for one generated input, so the build is not kept.
    newest_standard_only: bool = False  # If that refuses it, older ones are not tried.
    untrusted: bool = False  # It and its build may see only `own_path` and their toolchain.
    home: Path | None = None  # A folder that is all its author's, if it is one file in that.

    @property
    def own_path(self) -> Path:
        """Its file or folder. A link is not followed, as it may lead to somebody else's."""
        path = self.home or self.path
        return path.parent.resolve() / path.name


class Checker(DataClass, frozen=True):
    kind: str = "lines"
    arguments: tuple[str, ...] = ()
    sources: tuple[Source, ...] = ()  # Programs that must all accept.
    seconds: float = 10  # For each of them.
    # A statement's words that more than one output is right. Then one that differs proves nothing.
    several_answers: str = ""


class Validator(DataClass, frozen=True):
    source: Source
    valid_status: int = 0
    files: Mapping[str, Content] = field(default_factory=dict)  # For its folder.
    optional: bool = False  # If its language is not installed, the cases run without it.
    # For a case that is in no group of its package. It is valid with these arguments, or with none.
    usual_arguments: tuple[str, ...] = ()

    def __hash__(self) -> int:
        return hash(self.source)


class Role(Enum):
    """What a case is for."""

    TEST = auto()
    PERSONAL = auto()  # A person's own puzzle input. Reports do not quote it.
    EXAMPLE = (
        auto()
    )  # It may fit only one part, or need other constants. It runs if it has answers.


class Case(DataClass, frozen=True):
    name: str
    input: Content
    expected: Mapping[Part, Content] = field(default_factory=dict)
    limits: Limits = Limits()
    checker: Checker = Checker()
    place: Place | None = None
    group: str | None = None
    arguments: tuple[str, ...] = ()  # For the solution.
    files: Mapping[str, Content] = field(default_factory=dict)  # For its working folder.
    validator_arguments: Mapping[Path, tuple[str, ...]] = field(default_factory=dict)
    interactor_arguments: tuple[str, ...] = ()
    checker_files: Mapping[str, Content] = field(default_factory=dict)  # For its working folder.
    score_policy: ScorePolicy = ScorePolicy()
    environment: tuple[tuple[str, str], ...] = ()  # Variables for the solution.
    role: Role = Role.TEST
    obstacle: tuple[Reason, str] | None = None  # Why no solution can be judged on it.
    # For a part with no sure answer: the digest of each solution's whole output, by its name.
    output_digests: Mapping[Part, Mapping[str, str]] = field(default_factory=dict)
    recorded_digest: str = ""  # Of the input that its recorded answers are for.

    @property
    def recipe(self) -> Recipe | None:
        return self.input.recipe if isinstance(self.input, GeneratedInput) else None

    @property
    def has_input(self) -> bool:
        """Whether its input can be read now. A generated one must be made first."""
        return not isinstance(self.input, GeneratedInput) or self.input.text is not None

    @property
    def is_checked(self) -> bool:
        """Whether there is something to compare an output with, other than the other solutions."""
        return bool(self.expected or self.output_digests)

    def parts_among(self, parts: Sequence[Part]) -> list[Part]:
        """Choose the parts to run. A case that gives only some parts' answers runs only those."""
        if not self.is_checked:
            return list(parts)
        return [part for part in parts if part in self.expected or part in self.output_digests]

    def with_texts(self, text: Content, expected: Mapping[Part, Content]) -> Case:
        """Copy it with another input and answers. This is much quicker than `replace`."""
        return Case(self.name, text, expected, *_SETTINGS_OF(self))


_SETTINGS_OF = attrgetter(*Case.__struct_fields__[3:])


class ValidatorTest(DataClass, frozen=True):
    """A file that a problem's own tools must accept, or that one of them must reject."""

    path: Path
    is_valid: bool
    validators: tuple[Validator, ...] = ()
    validated: Case | None = None  # The validators get its input.
    checked: Case | None = None  # Its checker gets the file as an output.


class FileUsage(DataClass, frozen=True):
    """What a source says about the files that it uses."""

    script: Path | None = None  # The source, with links resolved. For a command, the one it names.
    folders: tuple[Path, ...] = ()  # Where its relative paths may start.
    inputs: tuple[str, ...] = ()  # Relative to its folder.
    absolute_inputs: tuple[str, ...] = ()
    outputs: tuple[str, ...] = ()
    embedded: tuple[str, ...] = ()  # The files that its compiler puts into the program.
    companions: tuple[Path, ...] = ()  # Itself, its helpers and its data.
    data: tuple[str, ...] = ()  # The data that it needs in its working folder, wherever that is.
    hunts_for_input: bool = False  # It reads something near itself, and not standard input.
    may_open_files: bool = False
    embeds_files: bool = False  # Also where their names are computed.
    may_be_data: tuple[str, ...] = ()  # Those of its inputs that are a guess, and may be tables.
    working_files: tuple[
        tuple[str, Path], ...
    ] = ()  # More data, by its name in the working folder.
    working_folders: tuple[str, ...] = ()
    # These are known only where `judge.yaml` says which file is its input.
    start: Path | None = None  # Its working folder, from which its inputs are then named.
    links: tuple[Path, ...] = ()  # Folders of libraries, which are too large to copy.
    may_embed: tuple[Path, ...] = ()  # Its real inputs, if only its build can tell that.


class Submission(DataClass, frozen=True):
    """What a folder or a zip of many authors' work says about one entry."""

    collection: str  # Its path, as `-s` takes it.
    identifier: str = ""  # The author's, in the course system.
    remark: str = ""
    obstacle: str = ""  # Why there is nothing to judge.
    doubt: str = ""  # Why, if it fails, the judge may have built the wrong program, or none.
    may_read_files: bool = False  # Its source opens files, or takes arguments.

    @property
    def notes(self) -> list[str]:
        """All that there is to say about it, with nothing twice."""
        notes = (self.obstacle, *self.remark.split("; "), self.doubt)
        return list(dict.fromkeys(filter(None, notes)))


class Solution(DataClass, frozen=True, dict=True):
    name: str
    source: Source
    expectations: tuple[Expectation, ...] = ALL_ACCEPTED
    skip: tuple[str, ...] = ()  # Globs of cases.
    parts: tuple[int, ...] | None = None  # None is all of them.
    is_one_of_a_set: bool = False  # Other files answer the other parts, so it skips nothing.
    language_title: str = ""
    functions: tuple[str, ...] = ()  # What to call in a Python file that is not a program.
    mentions_part: bool = False  # Its source reads JUDGE_PART.
    input_places: tuple[Path, ...] = ()  # Where its author keeps its input, if that is known.
    file_usage: FileUsage = FileUsage()
    input_file: str | None = None
    output_file: str | None = None
    arguments: tuple[str, ...] = ()
    answer_pattern: str | None = None
    files: Mapping[str, Content] = field(default_factory=dict)  # For its working folder.
    origin: Path | None = None  # Where its author keeps it, if its source is a prepared copy.
    overrun: float = 1  # See Limits.
    exhaustive: bool = False  # Its declaration can be verified only by running every case.
    submission: Submission | None = None
    gaps: tuple[Gap, ...] = ()  # What is declared of it, and no run will check.

    @property
    def obstacle(self) -> str:
        return self.submission.obstacle if self.submission else ""

    @property
    def path(self) -> Path:
        return self.origin or self.source.path

    @property
    def declared_wrong(self) -> bool:
        return declared_wrong(self.expectations)

    @property
    def knows_part(self) -> bool:
        """Whether it answers just the part that it is asked for."""
        is_told = self.mentions_part or self.takes_part
        return is_told or bool(self.functions) or len(self.parts or ()) == 1

    @cached_property
    def uses_files(self) -> bool:
        """Whether it may need anything in its working folder."""
        usage = self.file_usage
        named = self.input_files or self.output_file or usage.outputs or usage.data
        given = usage.working_files or usage.working_folders
        return bool(named or given or usage.hunts_for_input or self.takes_input_path)

    @property
    def takes_part(self) -> bool:
        return any(map(PART_FIELD.search, self.arguments))

    @property
    def takes_input_path(self) -> bool:
        return any("{input}" in word for word in self.arguments)

    @property
    def input_files(self) -> tuple[str, ...]:
        """Where it finds its input, besides on standard input. A setting beats what was found."""
        if self.input_file == STDIN:
            return ()
        return (self.input_file,) if self.input_file else self.file_usage.inputs

    @property
    def data_files(self) -> list[Path]:
        """The files that it reads or compiles in, apart from its input."""
        usage = self.file_usage
        names = (name for name in (*usage.embedded, *usage.data) if name not in self.input_files)
        return [*(usage.folders[0] / name for name in names), *dict(usage.working_files).values()]

    @property
    def embeds_input(self) -> bool:
        """Whether it must be built again for each input."""
        return not set(self.input_files).isdisjoint(self.file_usage.embedded)

    def has_result_for(self, part: Part) -> bool:
        return not self.is_one_of_a_set or part in (self.parts or ())

    def reason_to_skip(self, case: Case, part: Part) -> tuple[Reason, str] | None:
        if self.obstacle:
            return Reason.NOTHING_TO_JUDGE, self.obstacle
        if case.obstacle:
            return case.obstacle
        for pattern in self.skip:
            if matches(case.name, pattern):
                return Reason.SETTINGS, f"its settings skip {pattern}"
        if part is not None and part not in (self.parts or (part,)):
            return Reason.SETTINGS, f"its settings leave out part {part}"
        if part and self.functions and {"solve", f"part{part}"}.isdisjoint(self.functions):
            return Reason.NO_FUNCTION, f"it does not define part{part}()"
        return None


class LimitBound(DataClass, frozen=True):
    """A solution's slowest run on some cases bounds the time limit."""

    solution: str
    cases: frozenset[str] | None

    def covers(self, case: str) -> bool:
        return self.cases is None or case in self.cases


class TimeLimitRules(DataClass, frozen=True):
    """How the time limit relates to the problem's own solutions, whichever of them are chosen."""

    explicit: bool
    accepted_factor: float
    too_slow_factor: float
    resolution: float
    strict: bool  # Too narrow a margin is an error, not a warning.
    lower: tuple[LimitBound, ...]
    upper: tuple[LimitBound, ...]


class Problem(DataClass, frozen=True):
    name: str
    title: str = ""
    parts: tuple[Part, ...] = (None,)
    cases: tuple[Case, ...] = ()
    solutions: tuple[Solution, ...] = ()
    limits: Limits = Limits()  # For inputs that are not among its cases.
    checker: Checker = Checker()
    reference: Solution | None = None
    generator: GeneratorCall | None = None
    validators: tuple[Validator, ...] = ()
    description: Description | None = None  # Of its input. It is a validator too.
    # It is not hidden as answers are: its examples are public, and it may be a program's source.
    statement: Path | None = None
    # For each case whose answer comes from the statement: the number of its example there.
    example_numbers: Mapping[str, int] = field(default_factory=dict)
    extra_constraints: tuple[str, ...] = ()  # For a search, besides those that it reads or guesses.
    visualizer: Source | None = None
    input_file: str | None = None  # For solutions that do not have their own.
    output_file: str | None = None
    interactor: Checker | None = None
    passes: int = 1  # At most.
    groups: tuple[Group, ...] = ()
    grading: tuple[Group, ...] = ()  # A package's folders, if a declaration needs their verdicts.
    validator_tests: tuple[ValidatorTest, ...] = ()
    objective: Objective | None = None
    lowest_score: float | None = None  # That a valid output can have.
    time_limit_rules: TimeLimitRules | None = None
    checker_sees_solution: bool = False  # The solution's files are in the checker's folder.
    in_layout: bool = False  # `judge.yaml` defines it.
    allow: frozenset[GapKind] = frozenset()  # The gaps that the user accepts.
    # Where its answers are, with links resolved. The files matter when a folder cannot be hidden.
    answer_folders: tuple[Path, ...] = ()
    answer_files: tuple[Path, ...] = ()

    def tools(self) -> list[Source]:
        """The programs that check its inputs and outputs."""
        checkers = (self.checker, self.interactor, *(case.checker for case in self.cases))
        sources = [source for checker in checkers if checker for source in checker.sources]
        return list(dict.fromkeys([*sources, *(validator.source for validator in self.validators)]))

    def generators(self) -> list[GeneratorCall]:
        calls = (case.recipe.generator for case in self.cases if case.recipe)
        return list(dict.fromkeys(filter(None, (self.generator, *calls))))

    def new_case(self, name: str, text: Content, place: Place | None = None) -> Case:
        return self.completed(Case(name, text, {}, self.limits, self.checker, place))

    @property
    def is_validated(self) -> bool:
        """Whether anything can say that an input is valid."""
        return bool(self.validators or self.description)

    @property
    def several_answers(self) -> str:
        """The statement's words that more than one output is right, if no checker knows which."""
        return self.checker.several_answers

    @property
    def is_interactive(self) -> bool:
        """Whether a program of the problem's gives the solution its input, or its next one."""
        return bool(self.interactor) or self.passes > 1

    def completed(self, case: Case) -> Case:
        """Give a case an empty expected output, if its interactor or checker needs none."""
        if self.objective:
            case = replace(case, score_policy=ScorePolicy("required", least=self.lowest_score))
        # A testlib interactor may only pass the answer on, which must then be compared.
        passes_answer_on = self.interactor is not None and self.interactor.kind == "testlib"
        needs_none = self.is_interactive and not passes_answer_on
        if case.expected or not (needs_none or (self.objective and not self.reference)):
            return case
        return replace(case, expected=dict.fromkeys(self.parts, Bytes()))


def matches(name: str, pattern: str) -> bool:
    """Match a name against a glob. A name matches itself even if it holds brackets."""
    return name == pattern or fnmatchcase(name, pattern)
