"""Getting a solution's answers to a case, and making sure that they are fit to be saved."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from judge.content import Bytes, Content, decode
from judge.execution.runner import Runner
from judge.judging.answers.lines import read_lines
from judge.judging.answers.whole_output import steady_digest, still_holds
from judge.judging.checkers.streams import is_blank
from judge.judging.checking import check
from judge.judging.job import Attempt
from judge.judging.scripts import solution_setting
from judge.model.problem import Case, Part, Role, Solution
from judge.model.result import Reason
from judge.model.verdict import Verdict
from judge.planning.plan import Plan, Row

_LARGEST_ANSWER = 1 << 20
_SPARE_SECONDS = 2
_SHOWN = 60
_ERROR_LINE = re.compile(r"^\S*(?:Error|Exception|panic|error)\b.*|^.*\(\w+Error\)$", re.MULTILINE)


class ReplyKind(Enum):
    SURE = auto()
    UNPROVEN = auto()  # A run would take this answer with no doubt, but it is not fit to be saved.
    CONSTANT = auto()  # The same, because other inputs give it too.
    DOUBTFUL = auto()
    FAILED = auto()
    ABSENT = auto()  # It printed nothing for this part.
    SKIPPED = auto()
    CANNOT_RUN = auto()


class Reply(NamedTuple):
    kind: ReplyKind
    answer: Content | None = None
    why: str = ""  # Why the answer is not sure.
    output_digest: str | None = None


class SteadyOutput(NamedTuple):
    digest: str
    is_constant: bool  # An empty input gives it too.


Replies = dict[Part, Reply]


class Answerer:
    """Asks one solution. It remembers how long that takes, to cut short a run that is stuck."""

    def __init__(self, runner: Runner, plan: Plan, solution: Solution) -> None:
        self.solution = solution
        self._runner = runner
        self._plan = plan
        self._seconds: float | None = None
        self._to_nothing: Replies | None = None
        self._failures: dict[str, Verdict | None] = {}  # By the name of a known case.

    def replies(self, case: Case) -> Replies:
        attempts = self._attempts(self._hurried(case) if case.role is Role.EXAMPLE else case)
        if case.role is Role.PERSONAL:
            finished = (
                attempt.outcome for attempt in attempts.values() if attempt.answer is not None
            )
            self._seconds = (
                sum(outcome.cpu_ms for outcome in finished if not outcome.message) / 1000
            )
        replies = {part: _reply(attempt) for part, attempt in attempts.items()}
        failures = [reply for reply in replies.values() if reply.kind is ReplyKind.FAILED]
        for part, attempt in attempts.items():
            if attempt.evidence.run_failed:  # The last part tells the failure best.
                replies[part] = failures[-1]
        is_told_part = self.solution.takes_part or self.solution.mentions_part
        if is_told_part and case.role is not Role.TEST:
            why = "it gives this answer for another part too, so it may ignore which part is asked"
            for part in _repeating_parts(attempts):
                if replies[part].kind is ReplyKind.SURE:
                    replies[part] = replies[part]._replace(kind=ReplyKind.UNPROVEN, why=why)
        return replies

    def failure_among(self, known_cases: Iterable[Case]) -> str | None:
        """Say which case with a known answer this solution fails, if there is one."""
        for case in known_cases:
            if case.name not in self._failures:
                attempts = self._attempts(case).values()
                verdicts = (attempt.outcome.verdict for attempt in attempts)
                self._failures[case.name] = next((v for v in verdicts if v.failed), None)
            if verdict := self._failures[case.name]:
                return f"it gets {verdict} on the case {case.name}, whose answer is known"
        return None

    def verified(self, case: Case, replies: Replies, is_alone: bool) -> Replies:
        """Withdraw an answer that does not depend on the input, or that another run does not give.

        `is_alone` says that no other solution has given the same answers.
        """
        replies = dict(replies)
        if self._lacks_input(case):
            why = "it reads an input, and the case has none. Set `input`, or fill in the empty file"
            return dict.fromkeys(replies, Reply(ReplyKind.DOUBTFUL, why=why))
        if case.role is not Role.TEST and not is_blank(case.input):
            for part in self._constant_parts(case, replies):
                why = "its answer is the same for other inputs, so it may not be for this one"
                replies[part] = replies[part]._replace(kind=ReplyKind.CONSTANT, why=why)
        if is_alone and any(reply.kind is ReplyKind.SURE for reply in replies.values()):
            again = self.replies(case)
            for part, reply in replies.items():
                if reply.kind is ReplyKind.SURE and not self.agree(case, part, reply, again[part]):
                    replies[part] = Reply(
                        ReplyKind.DOUBTFUL, why=self._unsteady(reply, again[part])
                    )
        return replies

    def _unsteady(self, first: Reply, second: Reply) -> str:
        setting = solution_setting(self.solution, "answer: 'PATTERN'")
        return (
            f"a second run gave another answer: '{shown(first.answer)}', and then"
            f" '{shown(second.answer)}'.\nIf only a part of that is the answer, set {setting}."
        )

    def steady_outputs(self, case: Case, replies: Replies) -> dict[Part, SteadyOutput]:
        """Give the digests of the outputs that a second run gives too."""
        digests = {
            part: reply.output_digest for part, reply in replies.items() if reply.output_digest
        }
        if not digests or self._lacks_input(case):
            return {}
        again = self.replies(case)
        nothing = {} if is_blank(case.input) else self._to_empty_input(case)
        return {
            part: SteadyOutput(
                steady, part in nothing and still_holds(steady, nothing[part].output_digest)
            )
            for part, digest in digests.items()
            if (steady := steady_digest(digest, again[part].output_digest or ""))
        }

    def agree(self, case: Case, part: Part, reply: Reply, other: Reply) -> bool:
        if reply.answer is None or other.answer is None:
            return False
        checked = check(self._runner.session, case, part, reply.answer, other.answer)
        return checked.verdict is Verdict.AC

    def _constant_parts(self, case: Case, replies: Replies) -> list[Part]:
        """Find the parts whose answer stays the same for an empty input, and for a part of this."""
        parts = [part for part, reply in replies.items() if reply.kind is ReplyKind.SURE]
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
        return not all(attempt.outcome.input_unread for attempt in self._on(case, b"1\n").values())

    def _to_empty_input(self, case: Case) -> Replies:
        if self._to_nothing is None:
            self._to_nothing = self._decoy(case, b"")
        return self._to_nothing

    def _decoy(self, case: Case, text: bytes) -> Replies:
        return {
            part: Reply(
                ReplyKind.SURE, attempt.answer, output_digest=attempt.evidence.output_digest
            )
            for part, attempt in self._on(case, text).items()
        }

    def _on(self, case: Case, text: bytes) -> dict[Part, Attempt]:
        return self._attempts(replace(self._hurried(case), input=Bytes(text), place=None))

    def _hurried(self, case: Case) -> Case:
        seconds = min(2 * (self._seconds or 0) + _SPARE_SECONDS, case.limits.time)
        return replace(case, limits=replace(case.limits, time=seconds))

    def _attempts(self, case: Case) -> dict[Part, Attempt]:
        parts = list(
            filter(self.solution.has_result_for, case.parts_among(self._plan.selection.parts))
        )
        rows = [Row(self._plan, 0, case, part, [self.solution]) for part in parts]
        attempts = self._runner.attempts(rows, self.solution) if rows else []
        return dict(zip(parts, attempts, strict=True))


def shown(answer: Content | None) -> str:
    lines = decode(answer.head(_SHOWN)).strip("\n").split("\n") if answer else [""]
    return lines[0] + (" …" if lines[1:] else "")


def _reply(attempt: Attempt) -> Reply:
    outcome, answer, evidence = attempt.outcome, attempt.answer, attempt.evidence
    digest = evidence.output_digest
    if outcome.verdict is Verdict.SKIP:
        cannot_run = outcome.reason is Reason.NO_TOOLCHAIN
        return (
            Reply(ReplyKind.CANNOT_RUN, why=outcome.message)
            if cannot_run
            else Reply(ReplyKind.SKIPPED)
        )
    if evidence.is_absent:
        return Reply(ReplyKind.ABSENT, output_digest=digest)
    if answer is None or evidence.run_failed:
        said = _ERROR_LINE.findall(outcome.stderr) or outcome.stderr.strip().splitlines()
        lines = [*outcome.message.split("\n")[:3], *(line[:200] for line in said[-1:])]
        lead = "its run fails" if answer else f"it gets {outcome.verdict}"
        return Reply(ReplyKind.FAILED, why=f"{lead}: " + "\n".join(lines))
    if is_blank(answer):
        return Reply(ReplyKind.DOUBTFUL, why="it printed nothing")
    if outcome.doubt:
        return Reply(ReplyKind.DOUBTFUL, answer, outcome.doubt, digest)
    if outcome.input_unread:
        return Reply(ReplyKind.CONSTANT, answer, "it never read the input", digest)
    if evidence.objection:
        return Reply(ReplyKind.UNPROVEN, answer, evidence.objection, digest)
    if not _is_short_text(answer):
        return Reply(ReplyKind.UNPROVEN, answer, "its answer is not text, or is over 1 MB", digest)
    return Reply(ReplyKind.SURE, answer, output_digest=digest)


def _repeating_parts(attempts: Mapping[Part, Attempt]) -> Iterator[Part]:
    """Of the parts with one answer, yield all but the one that its label names, or the first."""
    by_answer = defaultdict(list)
    for part, attempt in attempts.items():
        if attempt.answer:
            by_answer[attempt.answer.digest()].append(part)
    for parts in by_answer.values():
        lines = read_lines(attempts[parts[0]].outcome.answer_line or "")
        owner = next((line.part for line in lines if line.part in parts), parts[0])
        yield from (part for part in parts if part != owner)


def _is_short_text(answer: Content) -> bool:
    data = answer.head(_LARGEST_ANSWER + 1)
    return len(data) <= _LARGEST_ANSWER and data.decode(errors="replace").encode() == data
