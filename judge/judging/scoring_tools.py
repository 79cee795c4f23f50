"""A contest's own scoring tool: how it is called, and what its `Score = 1234` means."""

from __future__ import annotations

import codecs
import re
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, replace

from judge.building.toolchain import SUPPORT
from judge.content import decode
from judge.judging.check_result import CRASH, LONGEST_MESSAGE, CheckResult, failure_of
from judge.judging.checkers.builtin import NUMBER
from judge.judging.outputs import both_ends
from judge.model.problem import Source
from judge.model.verdict import Verdict
from judge.sandbox.execution import Command, Execution
from judge.sandbox.sandbox import Sandbox

# These three files are made by `support/tester.sh`.
_STAND_IN, _TESTER_OUTPUT, _SECOND_START = "stand-in", "tester-output", "started-again"
# After the score there may be other figures, as in `, RunTime = 12 ms`, or a remark in brackets.
_OTHER_FIGURES = r"(?:[,;][ \t]*|[ \t]+)(?:[a-z][\w ]{0,40}[=:]|\().*"
_SCORE_LINE = re.compile(
    rf"(?im)^[ \t]*score[ \t]*[=:][ \t]*(\S{{1,400}}?)(?:{_OTHER_FIGURES}|[ \t\r]*)$"
)
_IN_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]+)?")
_MISUSE = re.compile(r"(?im)panicked at|^usage:|no such file|failed to execute|not found$")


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


@dataclass(frozen=True)
class ScoringTool:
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
        lacking = [] if needed[-1] in given else [one for one in needed if one not in given]
        words = [*self.arguments, *lacking]
        field = re.compile(rf"\{{({'|'.join(paths)})\}}")
        command = program.extended(*(field.sub(lambda one: paths[one[1]], word) for word in words))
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
        try:
            deque(codecs.iterdecode(output.chunks() if output else (), "utf-8"), maxlen=0)
        except UnicodeDecodeError:
            return True
        return False

    def _failure(self, what: str, said: str) -> CheckResult:
        return failure_of(self.role, self.source, what, said)
