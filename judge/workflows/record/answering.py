"""Getting a solution's answers to a case, and making sure that they are fit to be saved."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from judge.answers.lines import read_lines
from judge.checkers.streams import is_blank
from judge.content import Bytes, Content
from judge.execution.runner import Runner
from judge.judging.checking import check
from judge.judging.job import Attempt
from judge.judging.outputs import both_ends
from judge.model.problem import Case, Part, Role, Solution
from judge.model.result import Reason
from judge.model.verdict import Verdict
from judge.planning.plan import Plan, Row

_LARGEST_ANSWER = 1 << 20
_SPARE_SECONDS = 2
_ERROR_LINE = re.compile(r"^\S*(?:Error|Exception|panic|error)\b.*|^.*\(\w+Error\)$", re.MULTILINE)


class Kind(Enum):
    SURE = auto()
    DOUBTFUL = auto()
    FAILED = auto()
    NONE = auto()  # It does not answer this part.
    CANNOT_RUN = auto()


class Reply(NamedTuple):
    kind: Kind
    answer: Content | None = None
    why: str = ""  # It is not sure.
    output_digest: str | None = None  # If only the choice of answer is in doubt.


Replies = dict[Part, Reply]


class Answerer:
    """Asks one solution. It remembers how long that takes, to cut short a run that is stuck."""

    def __init__(self, runner: Runner, plan: Plan, solution: Solution) -> None:
        self.solution = solution
        self._runner = runner
        self._plan = plan
        self._seconds: float | None = None
        self._to_nothing: Replies | None = None

    def replies(self, case: Case) -> Replies:
        attempts = self._attempts(self._hurried(case) if case.role is Role.EXAMPLE else case)
        if case.role is Role.PERSONAL:
            finished = (one.outcome for one in attempts.values() if one.answer is not None)
            self._seconds = sum(one.cpu_ms for one in finished if not one.message) / 1000
        return {part: _reply(one, attempts.values()) for part, one in attempts.items()}

    def verified(self, case: Case, replies: Replies, is_alone: bool) -> Replies:
        """Withdraw an answer that does not depend on the input, or that another run does not give.

        `is_alone` says that no other solution has given the same answers.
        """
        replies = dict(replies)
        if self._lacks_input(case):
            why = "it reads an input, and the case has none. Set `input`, or fill in the empty file"
            return dict.fromkeys(replies, Reply(Kind.DOUBTFUL, why=why))
        if case.role is not Role.TEST and not is_blank(case.input):
            for part in self._constant_parts(case, replies):
                why = "its answer is the same for other inputs, so it may not be for this one"
                replies[part] = Reply(Kind.NONE, why=why)
        if is_alone and any(reply.kind is Kind.SURE for reply in replies.values()):
            again = self.replies(case)
            for part, reply in replies.items():
                if reply.kind is Kind.SURE and not self.agree(case, part, reply, again[part]):
                    replies[part] = Reply(Kind.DOUBTFUL, why="a second run gave another answer")
        return replies

    def steady_outputs(self, case: Case, replies: Replies) -> dict[Part, str]:
        """Give the digests of the outputs that depend on the input and do not vary otherwise."""
        digests = {part: one.output_digest for part, one in replies.items() if one.output_digest}
        if not digests or self._lacks_input(case):
            return {}
        again = self.replies(case)
        nothing = {} if is_blank(case.input) else self._to_empty_input(case)
        return {
            part: digest
            for part, digest in digests.items()
            if digest == again[part].output_digest
            and (part not in nothing or digest != nothing[part].output_digest)
        }

    def agree(self, case: Case, part: Part, one: Reply, other: Reply) -> bool:
        if one.answer is None or other.answer is None:
            return False
        checked = check(self._runner.session, case, part, one.answer, other.answer)
        return checked.verdict is Verdict.AC

    def _constant_parts(self, case: Case, replies: Replies) -> list[Part]:
        """Find the parts whose answer stays the same for an empty input, and for a part of this."""
        parts = [part for part, reply in replies.items() if reply.kind is Kind.SURE]
        nothing = self._to_empty_input(case) if parts else {}
        if not (parts := [p for p in parts if self.agree(case, p, replies[p], nothing[p])]):
            return []
        lines = case.input.read().splitlines(keepends=True)
        half = self._decoy(case, b"".join(lines[: len(lines) // 2]))
        return [part for part in parts if self.agree(case, part, replies[part], half[part])]

    def _lacks_input(self, case: Case) -> bool:
        """Whether a day's input is empty, though the solution would read one if it were there."""
        if case.role is not Role.PERSONAL or not is_blank(case.input):
            return False
        return not all(one.outcome.input_unread for one in self._on(case, b"1\n").values())

    def _to_empty_input(self, case: Case) -> Replies:
        if self._to_nothing is None:
            self._to_nothing = self._decoy(case, b"")
        return self._to_nothing

    def _decoy(self, case: Case, text: bytes) -> Replies:
        return {
            part: Reply(Kind.SURE, one.answer, output_digest=one.output_digest)
            for part, one in self._on(case, text).items()
        }

    def _on(self, case: Case, text: bytes) -> dict[Part, Attempt]:
        return self._attempts(replace(self._hurried(case), input=Bytes(text), place=None))

    def _hurried(self, case: Case) -> Case:
        seconds = min(2 * (self._seconds or 0) + _SPARE_SECONDS, case.limits.time)
        return replace(case, limits=replace(case.limits, time=seconds))

    def _attempts(self, case: Case) -> dict[Part, Attempt]:
        parts = list(filter(self.solution.has_result_for, self._plan.selection.parts))
        rows = [Row(self._plan, 0, case, part, [self.solution]) for part in parts]
        attempts = self._runner.attempts(rows, self.solution) if rows else []
        return dict(zip(parts, attempts, strict=True))


def _reply(attempt: Attempt, all_parts: Iterable[Attempt]) -> Reply:
    outcome, answer = attempt.outcome, attempt.answer
    if outcome.verdict is Verdict.SKIP:
        cannot_run = outcome.reason is Reason.NO_TOOLCHAIN
        return Reply(Kind.CANNOT_RUN, why=outcome.message) if cannot_run else Reply(Kind.NONE)
    if answer is None:
        said = _ERROR_LINE.findall(outcome.stderr) or outcome.stderr.strip().splitlines()
        lines = [*outcome.message.split("\n")[:3], *(line[:200] for line in said[-1:])]
        return Reply(Kind.FAILED, why=f"it gets {outcome.verdict}: " + "\n".join(lines))
    if outcome.input_unread:
        return Reply(Kind.DOUBTFUL, answer, "it never read the input")
    if is_blank(answer):
        return Reply(Kind.DOUBTFUL, why="it printed nothing")
    if outcome.doubt:
        sure = [one.outcome for one in all_parts if one.answer and not one.outcome.doubt]
        taken = [(one.answer, one.answer_line) for one in sure if one.answer is not None]
        is_absent = outcome.answer is None and taken and not _goes_on(answer, taken[-1][1] or "")
        if is_absent or (outcome.answer, outcome.answer_line) in taken:
            return Reply(Kind.NONE)  # All that it printed is the answer to another part.
        return Reply(Kind.DOUBTFUL, answer, outcome.doubt, attempt.output_digest)
    if not _is_short_text(answer):
        return Reply(Kind.DOUBTFUL, why="its answer is not text, or is longer than 1 MB")
    return Reply(Kind.SURE, answer)


def _goes_on(output: Content, line: str) -> bool:
    """Whether unlabelled numbers follow this line of an output."""
    rest = both_ends(output).rpartition(line or "\n")[2]
    return any(not one.part and re.search(r"\d", one.text) for one in read_lines(rest))


def _is_short_text(answer: Content) -> bool:
    data = answer.head(_LARGEST_ANSWER + 1)
    return len(data) <= _LARGEST_ANSWER and data.decode(errors="replace").encode() == data
