"""Counting one solution's results, and holding them against what is declared of it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from judge.assessment.report import SolutionResult
from judge.data_class import DataClass, field
from judge.model.gaps import Gap, GapKind
from judge.model.result import OPEN_MISMATCHES, Basis, Caveat, Reason, Result
from judge.model.scoring import TOTAL, CaseResult, Group, Score, scores_of, unmet_group_verdicts
from judge.model.summary import CaseSummary, ProblemSummary, SolutionSummary
from judge.model.verdict import Expectation, Verdict, declared_wrong

_LONGEST_CONSTANT_ANSWER = 2048
_WITHOUT_INPUT = (Verdict.RE, Verdict.WA, Verdict.DIFF)  # How a program that finds none ends.
_WITHOUT_SCORE = {accepted: CaseResult(accepted) for accepted in (False, True)}


class SolutionTally:
    """It keeps counts and a few examples, and not the results themselves."""

    def __init__(self, problem: ProblemSummary, solution: SolutionSummary) -> None:
        self.is_exhaustive = solution.exhaustive
        self.suspects: dict[object, Result] = {}  # The first result with each kind of doubt.
        self._problem = problem
        self._solution = solution
        self._verdicts: Counter[Verdict] = Counter()
        self._unexpected: Counter[Verdict] = Counter()
        self._unchecked: Counter[Reason | Caveat | None] = Counter()
        self._ran = self._reused = 0
        self._awaited = [
            _Awaited(expectation)
            for expectation in solution.expectations
            if expectation.required or expectation.message
        ]
        self._by_case: dict[str, CaseResult] = {}
        self._verdict_by_case: dict[str, Verdict] = {}
        self._is_scorable = True
        self._fails_without_reading = False
        self._answers: dict[int | None, _Answers] = {}  # By part.

    def add(self, result: Result, case: CaseSummary) -> None:
        verdict = result.verdict
        passed = verdict.passed
        self._verdicts[verdict] += 1
        self._reused += result.reused
        if self._problem.grading:
            self._verdict_by_case[case.name] = verdict
        if self._problem.groups:
            self._score(result, case.name, passed)
        if verdict is Verdict.SKIP:
            is_unwritten = result.reason is Reason.NO_FUNCTION and result.basis is Basis.VOTE
            self._unchecked[Caveat.UNWRITTEN_PART if is_unwritten else result.reason] += 1
            return
        if result.reason in OPEN_MISMATCHES:
            self._unchecked[result.reason] += 1
            self._is_scorable = False
        elif verdict is Verdict.RAN:
            is_open = case.is_personal and result.basis is Basis.VOTE
            self._unchecked[Caveat.UNRECORDED] += is_open or result.reason is Reason.NOT_RECORDED
        if not passed and result.is_unexpected(self._solution.expectations):
            self._unexpected[verdict] += 1
            self._fails_without_reading |= result.input_unread and verdict in _WITHOUT_INPUT
        for awaited in self._awaited:
            awaited.add(result)
        if result.is_suspect:
            self._add_suspect(result)
        if result.ran:
            self._ran += 1
            if result.basis is Basis.EXPECTED:
                if result.part not in self._answers:
                    self._answers[result.part] = _Answers()
                self._answers[result.part].add(result)

    def add_uncompared(self, result: Result, case: CaseSummary) -> None:
        if result.score is not None:  # The checker has read it.
            return
        self._is_scorable = False  # An output that nothing has checked earns no points.
        # The user trusts the reference, and a person's own input is counted as unrecorded.
        if result.basis is Basis.VOTE and not case.is_personal:
            self._unchecked[Caveat.UNCOMPARED] += 1

    def add_unfounded(self) -> None:
        self._unchecked[Caveat.OTHER_INPUT] += 1

    def conclusion(self, is_whole: bool) -> SolutionResult:
        """`is_whole` says that all of the problem's cases ran. If not, nothing is required."""
        scores: dict[str, Score] = {}
        unmet: list[str] = []
        if (submission := self._solution.submission) and submission.obstacle:
            unmet.append(f"has nothing to judge: {submission.obstacle}")
        if is_whole and self._verdicts.keys() - {Verdict.SKIP}:
            groups = self._problem.groups
            scores = scores_of(groups, self._by_case) if self._is_scorable else {}
            for rule in self._solution.expectations if scores else ():
                unmet += _unmet_score(rule, scores, groups)
            unmet += [text for awaited in self._awaited for text in awaited.unmet()]
        if grading := self._problem.grading:
            unmet += unmet_group_verdicts(
                self._solution.expectations, grading, self._verdict_by_case
            )
        return SolutionResult(
            self._problem.name,
            self._solution.name,
            self._solution.expectations,
            self._verdicts,
            self._unexpected,
            tuple(unmet),
            scores,
            self._unchecked,
            self._ran,
            self._reused,
            self._problem.allow,
            self._doubt() if self._unexpected or unmet else None,
        )

    def _doubt(self) -> Gap | None:
        if (submission := self._solution.submission) is None:
            return None
        if submission.doubt:
            return Gap(GapKind.IGNORED_FILE, submission.doubt)
        if submission.may_read_files and self._fails_without_reading:
            text = "it never read the input, and may want that in a file or an argument"
            return Gap(GapKind.DOUBTFUL_ANSWER, text)
        return None

    def one_answer_notes(self) -> Iterator[str]:
        """Say so if the solution gives one answer to cases whose expected answers differ."""
        if self._problem.interactive or declared_wrong(self._solution.expectations):
            return
        for part, answers in self._answers.items():
            if answers.ignores_input:
                yield (
                    f"{self._solution.name} gives the same answer to all {answers.cases:,} cases"
                    f"{f' in part {part}' if part else ''}, although their expected answers differ."
                    " Does it read the case's input?"
                )

    def _score(self, result: Result, case: str, passed: bool) -> None:
        own = _WITHOUT_SCORE[passed] if result.score is None else CaseResult(passed, result.score)
        earlier = self._by_case.get(case)
        self._by_case[case] = earlier.with_part(own) if earlier else own

    def _add_suspect(self, result: Result) -> None:
        signs = bool(result.doubt), bool(result.other_file), result.input_unread
        self.suspects.setdefault((result.verdict, result.basis, signs), result)
        if result.verdict.passed:
            self._unchecked[Caveat.DOUBTFUL] += bool(result.doubt)
            self._unchecked[Caveat.INPUT_UNREAD] += result.input_unread


class _Awaited(DataClass):
    """A verdict or a message that a declaration requires on at least one case."""

    rule: Expectation
    has_verdict: bool = False
    has_message: bool = False

    def add(self, result: Result) -> None:
        if self.rule.covers(result.case):
            # Losing a vote is how a wrong answer shows where no output is expected.
            verdict = Verdict.WA if result.verdict is Verdict.DIFF else result.verdict
            self.has_verdict |= verdict in self.rule.required
            self.has_message |= (self.rule.message or "") in result.message

    def unmet(self) -> Iterator[str]:
        rule = self.rule
        scope = "" if rule.cases is None else f" on {_some(sorted(rule.cases))}"
        if rule.required and not self.has_verdict:
            yield f"is declared to get {' or '.join(rule.required)}{scope}, but never did"
        if rule.message and not self.has_message:
            yield f"is declared to get the message '{rule.message}'{scope}, but never did"


class _Answers(DataClass):
    """Whether a solution gave the same answer to every case of one part."""

    cases: int = 0
    first: str = ""
    varies: bool = False
    is_ever_wrong: bool = False
    expected: set[object] = field(default_factory=set)  # Up to two that differ.

    def add(self, result: Result) -> None:
        if self.varies:
            return
        answer = result.answer or result.output
        self.first = self.first if self.cases else answer
        self.cases += 1
        self.varies = answer != self.first or result.verdict not in (Verdict.AC, Verdict.WA)
        self.is_ever_wrong |= result.verdict is Verdict.WA
        if len(self.expected) < 2:
            self.expected.add(result.difference and result.difference.expected.lines)

    @property
    def ignores_input(self) -> bool:
        is_plain = bool(self.first.strip()) and len(self.first) <= _LONGEST_CONSTANT_ANSWER
        return is_plain and self.is_ever_wrong and not self.varies and len(self.expected) > 1


def _unmet_score(
    rule: Expectation, scores: Mapping[str, Score], groups: Sequence[Group]
) -> list[str]:
    if rule.partial:
        total = scores[TOTAL]
        if not total.accepted or total.points == groups[-1].best:
            found = f"scores {total.points:g}" if total.accepted else "is rejected"
            return [f"is declared to be accepted with less than the best score, but {found}"]
    if rule.score and rule.group and rule.group in scores:
        (least, most), points = rule.score, scores[rule.group].points
        if not least - 1e-6 <= points <= most + 1e-6:
            wanted = f"{least:g}" if least == most else f"{least:g} to {most:g}"
            return [f"is declared to score {wanted} in {rule.group}, but scores {points:g}"]
    return []


def _some(names: list[str]) -> str:
    return ", ".join(names[:3]) + (", ..." if len(names) > 3 else "") or "no case"
