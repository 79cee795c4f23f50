"""One solution on one part of one case."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from judge.model.verdict import Verdict

NOT_COMPARED = "the run stopped before it was compared"
ResultKey = tuple[str, str, str, int | None]  # A problem, a solution, a case and a part.


def row_title(case: str, part: int | None) -> str:
    return f"{case} part {part}" if part else case


@dataclass(frozen=True)
class Excerpt:
    """A window on a text, around a marked place. Lines and columns count from 1."""

    lines: tuple[str, ...]
    first_line: int
    first_column: int
    total_lines: int
    size: int
    line: int  # Past `total_lines` where the text ended too soon; 0 where nothing is marked.
    column: int


@dataclass(frozen=True)
class Difference:
    expected: Excerpt
    actual: Excerpt


class Basis(StrEnum):
    """What the output was held against."""

    EXPECTED = "expected"
    REFERENCE = "reference"
    VOTE = "vote"


class Reason(StrEnum):
    """What lies behind a verdict, where the judge's own rules need to know."""

    SETTINGS = "settings"  # These three are for SKIP.
    NO_FUNCTION = "no function"
    GAVE_UP = "gave up"
    NO_TOOLCHAIN = "no toolchain"  # SKIP if it is missing, and JE if it is broken.
    WALL_CLOCK = "wall clock"  # For TLE: it never finished, however little CPU time it used.
    CHECKER_UNPROVEN = "checker unproven"  # For JE: the output is wrong, or the checker is broken.


@dataclass(slots=True)  # Never changed, but not frozen, which would slow down every run.
class Result:
    problem: str
    solution: str
    case: str
    part: int | None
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
    answer: str | None = None  # Where it was picked out of the output,
    answer_line: str | None = None  # and the line that it stood on.
    conversation: tuple[str, ...] = ()
    score: float | None = None
    reason: Reason | None = None
    doubt: str = ""  # Why the verdict may not mean what it seems to.
    input_unread: bool = False
    other_file: str | None = None  # A data file that it read, which is not the case's input.
    output_file: str | None = None  # Where its output was found, without a setting that says so.

    @property
    def ran(self) -> bool:
        return self.wall_ms > 0

    @property
    def is_suspect(self) -> bool:
        """Whether there is any sign that its answer is not what it seems."""
        return bool(self.doubt or self.input_unread or self.other_file)

    @property
    def key(self) -> ResultKey:
        return self.problem, self.solution, self.case, self.part


def uncompared(results: Sequence[Result]) -> list[Result]:
    """The runs with no expected output whose answer was the only one for its case."""
    open_ended = [result for result in results if result.basis is not Basis.EXPECTED]
    answers = Counter(
        (result.problem, result.case, result.part)
        for result in open_ended
        if result.verdict in (Verdict.RAN, Verdict.AC, Verdict.WA, Verdict.DIFF)
    )
    return [
        result
        for result in open_ended
        if result.verdict is Verdict.RAN and answers[result.problem, result.case, result.part] == 1
    ]
