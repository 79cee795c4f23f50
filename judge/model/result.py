"""What came of running one solution on one part of one case."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum, StrEnum, auto

from msgspec import Struct, structs

from judge.model.verdict import Expectation, Verdict, declared_wrong, rules_out

ResultKey = tuple[str, str, str, int | None]  # A problem, a solution, a case and a part.
_ANSWERED = (Verdict.RAN, Verdict.AC, Verdict.WA)


def row_title(case: str, part: int | None) -> str:
    return f"{case} part {part}" if part else case


class Excerpt(Struct, frozen=True):
    """The part of a text around a marked place. Lines and columns count from 1."""

    lines: tuple[str, ...]
    first_line: int
    first_column: int
    total_lines: int
    size: int
    line: int  # Past `total_lines` where the text ended too soon; 0 where nothing is marked.
    column: int


class Difference(Struct, frozen=True, omit_defaults=True):
    expected: Excerpt
    actual: Excerpt
    checker: tuple[str, ...] = ()  # The built-in one that found it, with its arguments.


class Basis(StrEnum):
    """What the output was compared with."""

    EXPECTED = "expected"
    REFERENCE = "reference"
    VOTE = "vote"


class Reason(StrEnum):
    """Why a verdict was given. The judge's rules test this, and never the words of a message."""

    SETTINGS = "settings"  # These five are for SKIP.
    NOTHING_TO_JUDGE = "nothing to judge"
    MISSING_INPUT = "missing input"
    NO_FUNCTION = "no function"
    GAVE_UP = "gave up"
    NO_TOOLCHAIN = "no toolchain"  # SKIP if it is missing, and JE if it is broken.
    # For SKIP: the part has no known answer, and the solution gives none. No report has this run.
    NO_ANSWER = "no answer"
    CHANGED_INPUT = "changed input"  # For JE: its answers were recorded for another input.
    MISSING_DEPENDENCY = "missing dependency"  # For JE.
    WALL_CLOCK = "wall clock"  # For TLE: it never finished, however little CPU time it used.
    NO_OVERRUN = "no overrun"  # For TLE: it was stopped at the limit, though it may run past it.
    KILLED = "killed"  # For RE: the signal may have come from outside the program.
    CHECKER_UNPROVEN = "checker unproven"  # For JE: the output is wrong, or the checker is broken.
    NOT_COMPARED = "not compared"  # For RAN: the run stopped before the other answers were in.
    SAME_OUTPUT = "same output"  # For RAN: it has no recorded answer, but prints the same.
    MAY_BE_RIGHT = "may be right"  # For RAN: its output differs, but several outputs are right.
    MISREAD_EXAMPLE = "misread example"  # For RAN: it fails an example that seems to be misread.
    NOT_RECORDED = "not recorded"  # For RAN: it answers a part for which nothing is recorded.


# A run that did not match its case, and may be right all the same.
OPEN_MISMATCHES = (Reason.MAY_BE_RIGHT, Reason.MISREAD_EXAMPLE)


class Caveat(Enum):
    """Why a run that did not fail proves less than it seems to."""

    UNCOMPARED = auto()
    UNRECORDED = auto()  # A person's own input has no known answer.
    OTHER_INPUT = auto()  # It may have answered another input, and no answer can show that.
    UNWRITTEN_PART = auto()  # It lacks the function for a part that has no known answer either.
    DOUBTFUL = auto()
    INPUT_UNREAD = auto()


class CrashKind(Struct, frozen=True, omit_defaults=True):
    """What two crashes with one cause have in common, whatever values they had."""

    status: int  # Negative for a signal.
    exception: str = ""  # The name of its type.
    check: str = ""  # Where a sanitizer stopped it, or else what that found.


class Outcome(Struct, frozen=True, omit_defaults=True):
    """The verdict on one job, with its figures. It has no names, so any run can reuse it."""

    verdict: Verdict
    cpu_ms: float = 0.0
    wall_ms: float = 0.0
    memory_kib: int = 0
    output: str = ""  # Clipped when long.
    message: str = ""
    basis: Basis = Basis.EXPECTED
    stderr: str = ""
    digest: str = ""  # Of the whole answer, unless it was accepted against an expected output.
    difference: Difference | None = None
    answer: str | None = None  # Set if the answer was picked out of the output.
    answer_line: str | None = None  # The line that the picked answer stood on.
    conversation: tuple[str, ...] = ()
    score: float | None = None
    reason: Reason | None = None
    crash: CrashKind | None = None  # Set for RE.
    doubt: str = ""  # Why the verdict may not mean what it seems to.
    input_unread: bool = False
    other_file: str | None = None  # A data file that it read, which is not the case's input.
    output_file: str | None = None  # Where its output was found, without a setting that says so.
    reused: bool = False  # It comes from the result store.
    shares_run: bool = False  # The run of an earlier part gave it, and that part has the time.
    worker: str = ""  # Set on a cluster,
    machine: str = ""  # with the kind of its processor.

    @property
    def ran(self) -> bool:
        return self.wall_ms > 0 or self.shares_run

    @property
    def is_suspect(self) -> bool:
        """Whether there is any sign that its answer is not what it seems."""
        return bool(self.doubt or self.input_unread or self.other_file)

    def named(self, problem: str, solution: str, case: str, part: int | None) -> Result:
        fields = structs.astuple(self)[:_OUTCOME_FIELDS]
        return Result(*fields, problem=problem, solution=solution, case=case, part=part)


_OUTCOME_FIELDS = len(Outcome.__struct_fields__)


class Result(Outcome, frozen=True, kw_only=True):
    """An outcome, with the names of the run that it belongs to."""

    problem: str
    solution: str
    case: str
    part: int | None

    @property
    def key(self) -> ResultKey:
        return self.problem, self.solution, self.case, self.part

    def is_unexpected(self, expectations: tuple[Expectation, ...]) -> bool:
        """Whether this verdict goes against what is declared of the solution."""
        if not self.verdict.failed:
            return self.verdict is Verdict.JE
        if self.basis is not Basis.EXPECTED and self.verdict is not Verdict.CE:
            return not declared_wrong(expectations)
        return rules_out(expectations, self.case, self.verdict)


def uncompared(row: Sequence[Result]) -> Result | None:
    """Among the results for one part of one case, find an answer that nothing could check."""
    # An answer that lost a vote to a single one is from a solution that is declared wrong.
    answers = [
        result
        for result in row
        if result.basis is not Basis.EXPECTED and result.verdict in _ANSWERED
    ]
    return answers[0] if len(answers) == 1 and answers[0].verdict is Verdict.RAN else None
