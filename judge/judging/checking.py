"""Asking a case's checker about an output, and adding what it says to an outcome."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from msgspec import structs

from judge.content import Bytes, Content, decode, digest_of
from judge.errors import JudgeError
from judge.judging.checkers.builtin import UNKNOWN
from judge.judging.checkers.excerpts import excerpt
from judge.judging.checkers.registry import compare
from judge.judging.checkers.several_answers import is_surely_wrong
from judge.judging.checkers.streams import tidy_lines
from judge.judging.job import Attempt, Job
from judge.judging.outputs import keep
from judge.judging.protocols import OUTPUT, CheckResult, ExternalChecker, with_required_score
from judge.judging.session import TOOL_POLICY, Session
from judge.model.problem import Case, Part
from judge.model.result import Difference, Outcome, Reason
from judge.model.verdict import Verdict
from judge.sandbox.sandbox import NO_INPUT

_LARGEST_PICTURE = 1 << 14


def judge_answer(session: Session, job: Job, outcome: Outcome, answer: Content) -> Attempt:
    """Check an answer against the expected one. If there is none, keep it for comparing."""
    expected = job.case.expected.get(job.part)
    if job.part and (spelled := in_letters(answer, job.case, job.part)) is not answer:
        answer, outcome = spelled, structs.replace(outcome, answer=decode(spelled.read()).strip())
    if job.part and expected:
        expected = in_letters(expected, job.case, job.part)
    if expected is None:
        digest = digest_of(tidy_lines(answer))
        return Attempt(structs.replace(outcome, verdict=Verdict.RAN, digest=digest), keep(answer))
    outcome = with_check(outcome, check(session, job.case, job.part, expected, answer))
    if outcome.verdict is Verdict.AC:
        return Attempt(outcome)
    return Attempt(structs.replace(outcome, digest=digest_of(tidy_lines(answer))))


def in_letters(answer: Content, case: Case, part: Part) -> Content:
    """Turn a part's answer that is drawn in block letters into text. Any other stays as it is."""
    start = answer.head(_LARGEST_PICTURE) if part and case.checker.kind == "lines" else b""
    if start.count(b"\n") < 5 or len(start) == _LARGEST_PICTURE:
        return answer
    from judge.judging.answers.block_letters import letters_in

    return Bytes(f"{letters}\n".encode()) if (letters := letters_in(decode(start))) else answer


def check(
    session: Session,
    case: Case,
    part: Part,
    expected: Content,
    output: Content,
    kept: Mapping[str, Content] | None = None,
) -> CheckResult:
    """Check an output. Where the checker may ask for another pass, `kept` has its last files."""
    if not case.checker.sources and (mismatch := compare(case.checker, expected, output)):
        if case.checker.several_answers and not is_surely_wrong(expected, output):
            message, difference = mismatch.message, mismatch.difference
            return CheckResult(Verdict.RAN, message, difference, reason=Reason.MAY_BE_RIGHT)
        if case.checker.kind != UNKNOWN:
            return CheckResult(Verdict.WA, mismatch.message, mismatch.difference)
        message = (
            f"the output differs from the answer, but the checker {case.checker.arguments[0]} may"
            " accept it. Name that with --checker, or give `--checker lines` to judge without it"
        )
        return CheckResult(Verdict.JE, message, mismatch.difference)
    checked = CheckResult(Verdict.AC)
    for source in case.checker.sources:
        external = ExternalChecker(session, case.checker, source, "checker", case, part)
        checked = _ask(external, expected, output, kept or {})
        if checked.next_input and kept is None:
            return CheckResult(
                Verdict.JE, "the checker asks for another pass, but the problem has only one"
            )
        if checked.verdict is Verdict.WA:  # There may be many right answers, so nothing is marked.
            if case.score_policy.rule == "required" and not expected.head(1):
                return checked
            return replace(
                checked, difference=Difference(excerpt(expected, None), excerpt(output, None))
            )
        if checked.verdict is Verdict.JE:
            break
    return with_required_score(case, checked, "checker")


def with_check(outcome: Outcome, checked: CheckResult) -> Outcome:
    message = "\n".join(filter(None, (outcome.message, checked.message)))
    return structs.replace(
        outcome,
        verdict=checked.verdict,
        message=message,
        difference=checked.difference,
        score=checked.score,
        reason=checked.reason or outcome.reason,
    )


def doubted(outcome: Outcome, doubt: str) -> Outcome:
    """Add a reason not to trust an outcome. Its message gives that reason first."""
    message = "\n".join(filter(None, (doubt, outcome.message)))
    return structs.replace(outcome, message=message, doubt=outcome.doubt or doubt)


def _ask(
    external: ExternalChecker, expected: Content, output: Content, kept: Mapping[str, Content]
) -> CheckResult:
    in_a_file = external.reads_output_from_file
    try:
        with external.session.sandbox(
            TOOL_POLICY, {OUTPUT: output} if in_a_file else {}
        ) as sandbox:
            command = external.prepare(sandbox, expected, kept)
            run = sandbox.run(command, external.limits, NO_INPUT if in_a_file else output)
            return external.result(sandbox, run)
    except JudgeError as error:
        return CheckResult(Verdict.JE, str(error))
