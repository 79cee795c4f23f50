"""How checkers and interactors that are programs are called, and what their endings mean."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace

from judge.building.toolchain import SUPPORT
from judge.content import Content, decode, exact_text
from judge.data_class import DataClass, field
from judge.judging.checkers.builtin import NUMBER
from judge.judging.outputs import both_ends, clip, keep
from judge.judging.session import Session
from judge.lazy_pattern import lazy_pattern
from judge.model.limits import TOOL_LIMITS, Limits
from judge.model.problem import SCORING_TOOL, Case, Checker, Part, Source
from judge.model.result import Difference, Reason
from judge.model.scoring import ScorePolicy
from judge.model.verdict import Verdict
from judge.programs.staging import stage
from judge.sandbox.execution import Command, Execution
from judge.sandbox.sandbox import Sandbox

LONGEST_MESSAGE = 2000
# An uncaught exception also exits with 1.
CRASH = lazy_pattern(
    r"^Traceback \(most recent|^Exception in thread|^Node\.js v|\(\w+Error\)$", re.MULTILINE
)
# These three files are made by `support/tester.sh`.
_STAND_IN, _TESTER_OUTPUT, _SECOND_START = "stand-in", "tester-output", "started-again"
# After the score there may be other figures, as in `, RunTime = 12 ms`, or a remark in brackets.
_OTHER_FIGURES = r"(?:[,;][ \t]*|[ \t]+)(?:[a-z][\w ]{0,40}[=:]|\().*"
_SCORE_LINE = lazy_pattern(
    rf"(?im)^[ \t]*score[ \t]*[=:][ \t]*(\S{{1,400}}?)(?:{_OTHER_FIGURES}|[ \t\r]*)$"
)
_IN_THOUSANDS = lazy_pattern(r"[-+]?[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]+)?")
_MISUSE = lazy_pattern(r"(?im)panicked at|^usage:|no such file|failed to execute|not found$")
INPUT, OUTPUT, ANSWER, FEEDBACK = "input", "output", "answer", "feedback"
_SOLUTION_FOLDER = "solution"  # A package's validator starts among the solution's files.
_NEXT_PASS = f"{FEEDBACK}/nextpass.in"
_ICPC = {42: Verdict.AC, 43: Verdict.WA}
_TESTLIB = {0: Verdict.AC} | dict.fromkeys((1, 2, 4, 8), Verdict.WA)
_TESTLIB_FAIL, _TESTLIB_POINTS = 3, 7
_TESTLIB_VERDICT = lazy_pattern(
    r"^(?:ok|wrong answer|wrong output format|unexpected eof|FAIL|points|partially correct) ",
    re.MULTILINE,
)
_POINTS = lazy_pattern(
    r"^points (?:message length exceeds .*?: )?(?:points_info=)?(\S*)", re.MULTILINE
)


class CheckResult(DataClass, frozen=True):
    verdict: Verdict
    message: str = ""
    difference: Difference | None = None
    score: float | None = None
    next_input: Content | None = None  # Set if it asks for another pass.
    kept: Mapping[str, Content] = field(default_factory=dict)  # Its files, for that pass.
    answer: Content | None = None  # For RAN: what is still to be compared.
    answer_fault: str | None = None  # For JE: its message, if it may be about the answer file.
    reason: Reason | None = None


def failure_of(role: str, source: Source, what: str, said: str) -> CheckResult:
    """Give the result for a program that did not do its work."""
    last_lines = said.strip().splitlines()[-8:]
    return CheckResult(
        Verdict.JE, "\n".join([f"the {role} {source.path.name} {what}", *last_lines])
    )


def with_required_score(case: Case, checked: CheckResult, role: str) -> CheckResult:
    """Hold the last word on an output against the problem's objective, if it has one."""
    policy = case.score_policy
    if policy.rule != "required" or checked.verdict is not Verdict.AC or checked.next_input:
        return checked
    if checked.score is None:
        fault = f"the {role} accepts the output, but gives no score, which `objective` needs"
        return CheckResult(Verdict.JE, f"{fault}\n{checked.message}".strip())
    if policy.least is not None and checked.score < policy.least:
        fault = f"its score is {checked.score:g}, which is less than `lowest_score`"
        return CheckResult(Verdict.WA, f"{checked.message}\n{fault}".strip())
    return checked


def number_in(text: str) -> float | None:
    """Read a finite number."""
    is_number = NUMBER.fullmatch(text.encode(errors="replace")) and abs(float(text)) <= 1e300
    return float(text) if is_number else None


def printed_score(*texts: str) -> float | None:
    """Read the last line like `Score = 1234`, in the first of the texts that has one."""
    for text in texts:
        if found := _SCORE_LINE.findall(text):
            score = found[-1]
            return number_in(score.replace(",", "") if _IN_THOUSANDS.fullmatch(score) else score)
    return None


class ScoringTool(DataClass, frozen=True):
    """As a checker it reads two files. As an interactor it wants to start the solution itself."""

    source: Source
    arguments: tuple[str, ...]
    role: str
    sandbox: Sandbox

    def command(self, program: Command, paths: Mapping[str, str]) -> Command:
        """Make its command. `paths` has the input, the output and the answer."""
        paths = {**paths, "solution": f"{self.sandbox.scratch}/{_STAND_IN}"}
        needed = ["{input}", "{output}"] if self.role == "checker" else ["{solution}"]
        given = " ".join(self.arguments)
        lacking = (
            []
            if needed[-1] in given
            else [argument for argument in needed if argument not in given]
        )
        words = [*self.arguments, *lacking]
        field = re.compile(rf"\{{({'|'.join(paths)})\}}")
        command = program.extended(
            *(field.sub(lambda match: paths[match[1]], word) for word in words)
        )
        if self.role == "checker":
            return command
        return replace(
            command, argv=("sh", str(SUPPORT / "tester.sh"), *command.argv), warm_words=0
        )

    def result(self, run: Execution, least: float | None) -> CheckResult:
        """Read what it said. Most tools give an invalid output the score 0 or -1, and no error."""
        if self.sandbox.left_file(_SECOND_START):
            return self._failure("starts the solution twice, but the judge runs it only once", "")
        own = run.stdout if self.role == "checker" else self.sandbox.left_file(_TESTER_OUTPUT)
        printed = decode(both_ends(own).encode(errors="surrogateescape")) if own else ""
        # A tester repeats on standard output all that the solution says.
        has_explained = _SCORE_LINE.search(run.stderr) or (run.status and run.stderr.strip())
        if self.role != "checker" and has_explained:
            printed = ""
        score = printed_score(run.stderr, printed)
        said = _SCORE_LINE.sub("", f"{printed}\n{run.stderr}").strip()[-LONGEST_MESSAGE:]
        if score is None:
            if run.status == 1 and said and not (CRASH.search(said) or _MISUSE.search(said)):
                return CheckResult(Verdict.WA, said)
            if run.status and self._has_undecodable_output():
                return CheckResult(
                    Verdict.WA, "its output is not UTF-8, so the tool cannot read it"
                )
            what = run.ending() if run.status else "printed no line like `Score = 1234`"
            return self._failure(what, f"{printed}\n{run.stderr}"[-LONGEST_MESSAGE:])
        if score <= 0 and (run.status or least is None):
            usual = (
                f"the score {score:g} means an invalid output. If it does not, set `lowest_score`"
            )
            return CheckResult(Verdict.WA, said or usual)
        if run.status:
            return self._failure(run.ending(), said)
        return CheckResult(Verdict.AC, said, score=score)

    def _has_undecodable_output(self) -> bool:
        output = self.sandbox.left_file("output")
        return output is not None and exact_text(output.read()) is None

    def _failure(self, what: str, said: str) -> CheckResult:
        return failure_of(self.role, self.source, what, said)


class ExternalChecker(DataClass, frozen=True):
    """One checker or interactor, on one case."""

    session: Session
    checker: Checker
    source: Source
    role: str
    case: Case
    part: Part

    @property
    def limits(self) -> Limits:
        seconds = self.checker.seconds
        return replace(TOOL_LIMITS, time=seconds, wall=seconds + 1)

    @property
    def reads_output_from_file(self) -> bool:
        return self.checker.kind in ("testlib", SCORING_TOOL)

    @property
    def _is_scored(self) -> bool:
        return self.case.score_policy.rule == "required"

    def prepare(self, sandbox: Sandbox, expected: Content, kept: Mapping[str, Content]) -> Command:
        """Put its files in the sandbox, and make its command."""
        program = self.session.tool(self.source, self.role)
        own = {INPUT: self.case.input, ANSWER: expected, **kept}
        theirs = {
            f"{_SOLUTION_FOLDER}/{name}": text for name, text in self.case.checker_files.items()
        }
        stage({FEEDBACK: None, **own, **theirs}, sandbox.scratch)
        if self.checker.kind == SCORING_TOOL:
            paths = {name: f"{sandbox.scratch}/{name}" for name in (INPUT, OUTPUT, ANSWER)}
            return self._tool(sandbox).command(program.command(self.limits.memory), paths)
        names = (INPUT, ANSWER, f"{FEEDBACK}/")
        if self.checker.kind == "testlib":
            names = (INPUT, OUTPUT, ANSWER)
        driver = "call_checker.py" if self.checker.kind == "python" else ""
        arguments = (*(f"{sandbox.scratch}/{name}" for name in names), *self.checker.arguments)
        env = {"JUDGE_PART": str(self.part)} if self.part else {}
        env |= {"JUDGE_SCORED": "1"} if driver and self._is_scored else {}
        command = program.command(self.limits.memory, driver=driver).extended(*arguments, **env)
        return replace(command, folder=_SOLUTION_FOLDER) if theirs else command

    def result(self, sandbox: Sandbox, run: Execution) -> CheckResult:
        if run.exceeded or run.status < 0:
            return self._failure(run.ending(), run.stderr)
        if self.checker.kind == "testlib":
            return self._testlib(run.stderr.replace(f"{sandbox.scratch}/", ""), run)
        if self.checker.kind == SCORING_TOOL:
            return self._tool(sandbox).result(run, self.case.score_policy.least)
        written = sandbox.left_file(f"{FEEDBACK}/judgemessage.txt") or sandbox.left_file(
            f"{FEEDBACK}/teammessage.txt"
        )
        message = (clip(written, 16_000) if written else "").strip()
        if run.status not in _ICPC:
            wanted = "" if self.checker.kind == "python" else ", which is neither 42 nor 43"
            return self._failure(run.ending() + wanted, f"{message}\n{run.stderr}")
        verdict = _ICPC[run.status]
        if verdict is Verdict.WA:
            message = message or run.stderr.strip()[-500:] or f"the {self.role} rejects it"
        try:
            checked = CheckResult(
                verdict, message, score=_icpc_score(sandbox, self.case.score_policy, verdict)
            )
        except ValueError as fault:
            return self._failure(str(fault), message)
        if self._is_scored and verdict is Verdict.AC and checked.score is None:
            checked = replace(checked, score=printed_score(message, run.stderr))
        if not (next_input := sandbox.left_file(_NEXT_PASS)):
            return checked
        if verdict is not Verdict.AC:
            return self._failure("wrote nextpass.in, but did not accept", message)
        names = (
            str(path.relative_to(sandbox.scratch))
            for path in (sandbox.scratch / FEEDBACK).rglob("*")
        )
        kept = {
            name: keep(file)
            for name in names
            if name != _NEXT_PASS and (file := sandbox.left_file(name))
        }
        return replace(checked, next_input=keep(next_input), kept=kept)

    def _tool(self, sandbox: Sandbox) -> ScoringTool:
        return ScoringTool(self.source, self.checker.arguments, self.role, sandbox)

    def _testlib(self, stderr: str, run: Execution) -> CheckResult:
        """Read a testlib result. Its message starts with its verdict, after any debugging."""
        verdict_line = _TESTLIB_VERDICT.search(stderr)
        said = (
            stderr[verdict_line.start() :] if verdict_line else stderr[-LONGEST_MESSAGE:]
        ).strip()
        said = said if len(said) <= LONGEST_MESSAGE else said[:LONGEST_MESSAGE] + "…"
        if run.status == _TESTLIB_POINTS and (points := _POINTS.search(stderr)):
            if not NUMBER.fullmatch(points[1].encode()):  # quitpi, with words for a score.
                return CheckResult(Verdict.WA, said)
            if self._is_scored:
                return CheckResult(Verdict.AC, said, score=number_in(points[1]))
            full = float(points[1]) >= (self.case.score_policy.most or 1)
            score = min(float(points[1]), self.case.score_policy.most or 1e300)
            return CheckResult(Verdict.AC if full else Verdict.WA, said, score=score)
        if re.search(
            "^partially correct", stderr, re.MULTILINE
        ):  # The status is its number, even 0.
            return CheckResult(Verdict.WA, said)
        if run.status not in _TESTLIB or (run.status and CRASH.search(stderr)):
            # testlib ends its message with the name of the file that it could not read.
            may_be_the_answer = run.status == _TESTLIB_FAIL and not said.endswith("input)")
            failure = self._failure(run.ending(), said)
            return replace(failure, answer_fault=said if may_be_the_answer else None)
        if self._is_scored and not run.status:
            words = said.removeprefix("ok ")
            given = number_in(words)
            return CheckResult(
                Verdict.AC, said, score=printed_score(words, stderr) if given is None else given
            )
        return CheckResult(_TESTLIB[run.status], said)

    def _failure(self, what: str, said: str) -> CheckResult:
        return failure_of(self.role, self.source, what, said)


def _icpc_score(sandbox: Sandbox, score_policy: ScorePolicy, verdict: Verdict) -> float | None:
    """Read the score files. It raises ValueError where they break the format's rules."""
    absolute, multiplier = (
        sandbox.left_file(f"{FEEDBACK}/score{end}.txt") for end in ("", "_multiplier")
    )
    if score_policy.rule == "ignored" or (score_policy.rule == "required" and verdict.failed):
        return None
    if not (file := absolute or multiplier):
        if (
            score_policy.rule == "unbounded"
            and verdict is Verdict.AC
            and not sandbox.left_file(_NEXT_PASS)
        ):
            raise ValueError("wrote no score.txt, which an unbounded group needs")
        return None
    if not NUMBER.fullmatch(text := file.head(200).strip()) or abs(value := float(text)) > 1e300:
        is_score = score_policy.rule == "required"
        raise ValueError(
            f"gave the score '{decode(text)}', which is not a finite number"
            if is_score
            else f"wrote no number in {file.path.name}"
        )
    if score_policy.rule in ("any", "required"):
        return value if absolute else None
    if absolute and multiplier:
        raise ValueError("wrote both score.txt and score_multiplier.txt")
    if verdict is not Verdict.AC or score_policy.rule == "forbidden":
        raise ValueError(
            f"wrote {file.path.name} for a case that is rejected, or in a pass-fail group"
        )
    most = score_policy.most if absolute else 1
    if (
        value < 0
        or (most is not None and value > most + 1e-9)
        or (multiplier and score_policy.most is None)
    ):
        raise ValueError(f"wrote {value:g} in {file.path.name}, which is out of range")
    return value if absolute else value * (score_policy.most or 0)
