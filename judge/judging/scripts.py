"""Judging a run that did more than read standard input and print its answer.

A script that was not written for a judge may open its input by name, write its output to a file,
or print all parts among other lines. A run that failed comes here too, to be explained.
"""

from __future__ import annotations

import dataclasses
import os
import shlex
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from judge.content import Bytes, Content, RawFile, decode
from judge.judging.answers import picking
from judge.judging.answers.lines import read_lines
from judge.judging.answers.picking import Pick, deciding_pattern, picks_of
from judge.judging.answers.plausibility import implausible, is_several_values, stands_apart
from judge.judging.answers.whole_output import output_digest, rows_with_durations, still_holds
from judge.judging.checkers.streams import is_blank
from judge.judging.checking import doubted, judge_answer, with_check
from judge.judging.invocation import Invocation, with_failure
from judge.judging.job import Attempt, Evidence, Job
from judge.judging.outputs import SHOWN, both_ends, clip
from judge.judging.protocols import CheckResult
from judge.judging.real_inputs import other_input, unreachable_input
from judge.judging.scratch_folder import OUTPUT_FILE, input_advice
from judge.judging.session import Session
from judge.model.problem import Role, Solution
from judge.model.result import Outcome, Reason
from judge.model.verdict import Verdict
from judge.names.data_files import is_like_an_output
from judge.programs.scan.python import why_silent
from judge.sandbox import reads
from judge.sandbox.execution import Exceeded, Execution
from judge.sandbox.sandbox import Sandbox
from judge.user_patterns import search_lines
from judge.yaml_io.writing import word

_LAST_WORDS = 1 << 14  # Of standard error. A search in more could take long.
_MOST_LINES = 6
_WIDEST = 50
_PLACEHOLDERS = {"", "0", "-1", "none", "nil", "null", "undefined", "todo"}


class ScriptRun:
    """A run that has ended, while its sandbox still holds what it left."""

    def __init__(
        self, session: Session, sandbox: Sandbox, invocation: Invocation, run: Execution
    ) -> None:
        self._session = session
        self._sandbox = sandbox
        self._invocation = invocation
        self._run = run
        self._job = invocation.job
        self._solution = invocation.solution
        self._part = invocation.job.part or 1
        self._stage = invocation.stage
        self.output: Content = run.stdout  # Or the file that it wrote, once that is found.

    def judge(self, outcome: Outcome) -> Attempt:
        outcome = replace(outcome, other_file=self._other_file_read())
        # The loader leaves such a file out, but only if it can read the name from the source.
        if self._run.succeeded and (name := overwritten_answer(self._sandbox, self._invocation)):
            self._job = replace(self._job, case=dataclasses.replace(self._job.case, expected={}))
            doubt = f"it writes {name} itself, so that file is not taken as the right answer"
            outcome = doubted(replace(outcome, basis=self._job.basis), doubt)
        attempt = (
            self._judge_output(outcome) if self._run.succeeded else self._judge_failure(outcome)
        )
        fault = None
        if outcome.input_unread and attempt.outcome.verdict is Verdict.RE:
            fault = unreachable_input(self._solution, self._sandbox, self._run.stderr)
        elif outcome.input_unread and (attempt.outcome.verdict.passed or attempt.outcome.digest):
            fault = other_input(self._solution, self._job.rules.case_files, outcome.other_file)
        return _decided(outcome, Verdict.JE, fault) if fault else attempt

    def _other_file_read(self) -> str | None:
        """Find a data file of the user's that the run read. It may be the author's own input."""
        stage = self._stage
        read = (name for name in sorted(stage.data) if reads.was_read(self._sandbox.scratch / name))
        return next((os.path.relpath(name, stage.folder or ".") for name in read), None)

    def _judge_failure(self, outcome: Outcome) -> Attempt:
        failed = with_failure(outcome, self._run, self._invocation.program)
        if rescued := self._rescue(failed):
            return rescued
        if failed.verdict is Verdict.RE:
            scratch, folder = self._sandbox.scratch, self._stage.folder
            advice = input_advice(self._solution, self._run.stderr, scratch, folder)
            failed = replace(failed, message=failed.message + (self._fetch_advice() or advice))
        return Attempt(failed)

    def _fetch_advice(self) -> str:
        """Name the command that fetches a library, if the script could not load one."""
        program = self._invocation.program
        last_words = self._run.stderr[-_LAST_WORDS:]
        pattern = "" if program.language.compiler else program.language.missing_dependency
        if not (found := search_lines(pattern, last_words)):
            return ""
        interpreter = shlex.quote(program.toolchain.tools.get("interpreter", ""))
        command = program.language.fetch.replace("{interpreter}", interpreter)
        return f"\nIf {found[found.lastindex or 0]} is a library, fetch it with: {command}"

    def _rescue(self, failed: Outcome) -> Attempt | None:
        """Judge what a script printed for this part, before it failed on a later one."""
        job = self._job
        needs_whole_output = job.part in job.case.output_digests
        if not job.goes_on_to_other_parts or self._solution.output_file or needs_whole_output:
            return None
        run, pick = self._run, self._pick(self._run.stdout, finished=False)
        # If it was killed, its answer may have been lost in a buffer.
        is_lost = not pick and run.status < 0 and not run.stdout.head(1)
        if is_lost and self._invocation.program.language.unbuffered:
            self._sandbox.renew()
            run = self._invocation.execute(self._sandbox, self._session.slots, unbuffered=True)
            pick = self._pick(run.stdout, finished=False)
        if not pick or pick.doubt or self._implausibility(pick.answer):
            return None
        message = f"after this answer {failed.message}"
        outcome = replace(failed, output=clip(run.stdout), message=message, reason=None)
        if self._job.is_last_part:  # No other result will show the failure.
            last_words = run.stderr.strip().rpartition("\n")[2][:200]
            doubt = ": ".join(filter(None, (message, last_words)))
            outcome = doubted(replace(outcome, message=""), doubt)
        attempt = self._judge_pick(outcome, run.stdout, pick)
        return attempt._replace(evidence=Evidence(run_failed=True))

    def _judge_output(self, outcome: Outcome) -> Attempt:
        run, invocation = self._run, self._invocation
        output, name, printed = run.stdout, self._solution.output_file, not is_blank(run.stdout)
        if not name and (name := found_output_file(self._sandbox, invocation, printed)):
            if printed and (written := self._left_file(name)) and is_blank(written):
                doubt = f"it left {name} empty, so what it printed was judged."
                outcome, name = doubted(outcome, f"{doubt} A contest may want the file"), None
            else:
                outcome = replace(outcome, output_file=name)
        if name:
            if (written := self._left_file(name)) is None:
                return _decided(outcome, Verdict.WA, f"it did not write {name}")
            output, outcome = written, replace(outcome, output=clip(written))
            self.output = written
            if written.path.stat().st_size > run.limits.output:
                too_long = dataclasses.replace(run, exceeded=Exceeded.OUTPUT)
                return Attempt(with_failure(outcome, too_long, invocation.program))
        elif not printed and self._job.part and self._solution.source.repository:
            # A site takes only standard output, but a day's author reads the terminal.
            output = Bytes(run.stderr.encode())
        if self._job.part in self._job.case.output_digests:
            return self._compare_with_digest(outcome, output)
        pick = self._pick(output)
        if pick is None and self._solution.answer_pattern:
            attempt = _decided(outcome, Verdict.WA, "its `answer` pattern found no answer")
            return attempt._replace(evidence=Evidence(is_absent=self._is_absent(output, pick)))
        attempt = self._judge_pick(outcome, output, pick)
        if attempt.outcome.verdict is Verdict.WA and self._job.case.recorded_digest:
            attempt = self._pass_without_mixed_rows(outcome, output, pick) or attempt
        if attempt.answer and self._job.part and not outcome.doubt:
            is_real = self._job.case.role is Role.PERSONAL
            evidence = Evidence(
                is_absent=self._is_absent(output, pick),
                objection=self._objection(output, pick, attempt.answer),
                output_digest=self._digest(output, self._longest_timing) if is_real else None,
            )
            return attempt._replace(evidence=evidence)
        if attempt.outcome.verdict is not Verdict.WA or name:
            return attempt
        advice = missing_output_advice(
            invocation, written_files(self._sandbox, invocation), printed
        )
        message = "\n".join(filter(None, (attempt.outcome.message, advice)))
        return Attempt(replace(attempt.outcome, message=message))

    def _pass_without_mixed_rows(
        self, outcome: Outcome, output: Content, pick: Pick | None
    ) -> Attempt | None:
        """Pass with a doubt, if the answer was recorded by a release that overlooked some rows."""
        narrower = self._pick(output, mixed_rows=False)
        if not pick or narrower == pick or (narrower and narrower.doubt):
            return None
        doubt = (
            "the recorded answer fits only if a line with a timing or a label is left out.\n"
            "If today's output is right, run `judge record --update`."
        )
        attempt = self._judge_pick(doubted(outcome, doubt), output, narrower)
        return attempt if attempt.outcome.verdict is Verdict.AC else None

    @property
    def _longest_timing(self) -> float:
        """A duration of more seconds than this is no timing of this run, and may be an answer."""
        return 2 * max(self._run.wall, self._run.cpu)

    def _other_picks(self, output: Content) -> dict[int, Pick]:
        """Give the clear answers to the other parts, if this run was to print them too."""
        parts = self._job.rules.parts if self._job.prints_every_part else ()
        picks = {part: self._pick(output, part) for part in parts if part and part != self._part}
        return {part: pick for part, pick in picks.items() if pick and not pick.doubt}

    def _is_absent(self, output: Content, pick: Pick | None) -> bool:
        """Whether the script leaves this part unanswered, as on a day with only one part."""
        if pick and not pick.doubt:
            return False
        if not self._job.prints_every_part:
            return self._part > 1 and self._solution.parts != (self._part,) and is_blank(output)
        others = self._other_picks(output)
        if not others or (pick and all(pick.line != other.line for other in others.values())):
            return False
        if self._solution.answer_pattern:
            return pick is None
        text = both_ends(output)
        may_be_answers = rows_with_durations(text, self._longest_timing)
        return not may_be_answers and picking.prints_nothing_for(text, self._part, others)

    def _objection(self, output: Content, pick: Pick | None, answer: Content) -> str:
        """Say why a day's script may have printed this for debugging, if nothing else checks it."""
        if self._job.case.role is Role.TEST or self._solution.answer_pattern:
            return ""
        why = self._implausibility(decode(answer.head(SHOWN)).rstrip("\n"))
        if pick is None or pick.doubt:
            return f"what it printed may be no answer: {why}" if why else ""
        others = self._other_picks(output)
        seen = [pick.line]
        if not why and is_several_values(pick.answer):
            why = "it is several values, and a day's answer has no spaces"
        if not why and stands_apart(pick, others.values()):
            in_order = sorted({**others, self._part: pick}.items())
            why, seen = "its lines are not printed alike", [found.line for _, found in in_order]
        searched = pick.line if pick.is_labelled else both_ends(output)
        if not why and (rows := rows_with_durations(searched, self._longest_timing)):
            why, seen = "what looks like a timing is longer than the run", [*seen, *rows]
        doubtful = dataclasses.replace(pick, doubt=why or "", seen=tuple(dict.fromkeys(seen)))
        return ambiguity(self._invocation, output, doubtful) or ""

    def _implausibility(self, answer: str) -> str | None:
        case = self._job.case
        is_open = case.role is not Role.TEST and self._job.part not in case.expected
        if not is_open or self._solution.answer_pattern:
            return None
        return implausible(answer, decode(case.input.head(SHOWN)))

    def _digest(self, output: Content, marks_above: float) -> str | None:
        return output_digest(output, str(self._sandbox.scratch), marks_above)

    def _compare_with_digest(self, outcome: Outcome, output: Content) -> Attempt:
        """Judge a part with no recorded answer by whether the whole output is still the same."""
        recorded = self._job.case.output_digests[self._job.part].get(self._solution.name)
        if recorded is None and self._is_absent(output, self._pick(output)):
            return Attempt(replace(outcome, verdict=Verdict.SKIP, reason=Reason.NO_ANSWER))
        today = self._digest(output, marks_above=0)
        outcome = replace(outcome, verdict=Verdict.RAN, digest=(today or "").partition("-")[0])
        if recorded is None:
            return Attempt(replace(outcome, reason=Reason.NOT_RECORDED))
        if still_holds(recorded, today):
            return Attempt(replace(outcome, reason=Reason.SAME_OUTPUT))
        message = (
            "its output has changed since it was recorded. No line was plainly the answer, so the"
            " judge cannot tell whether the answer has changed.\n"
            "If the new output is right, run `judge record --update`."
        )
        return _decided(outcome, Verdict.DIFF, message)

    def _left_file(self, name: str) -> RawFile | None:
        return self._sandbox.left_file(os.path.join(self._stage.folder, name))

    def _pick(
        self, output: Content, part: int = 0, finished: bool = True, mixed_rows: bool = True
    ) -> Pick | None:
        """Pick the answer to this part, or to another. It is None if the rule chooses no line."""
        job, solution = self._job, self._solution
        part, parts = part or self._part, len(job.rules.parts)
        if pattern := solution.answer_pattern:
            printed = parts if job.prints_every_part else 1
            return picking.pick_by_pattern(both_ends(output), pattern, part, printed, finished)
        if job.part is None or solution.functions:
            return None
        if solution.parts == (part,) or (solution.takes_part and solution.source.repository):
            return picking.pick_alone(both_ends(output), part, mixed_rows)
        if not job.prints_every_part:
            return picking.pick_labelled(both_ends(output), part, parts, mixed_rows)
        return picking.pick(both_ends(output), part, parts, finished, mixed_rows)

    def _judge_pick(self, outcome: Outcome, output: Content, pick: Pick | None) -> Attempt:
        if doubt := ambiguity(self._invocation, output, pick):
            outcome = doubted(outcome, doubt)
        if pick:
            output = Bytes(pick.answer.encode(errors="surrogateescape") + b"\n")
            line = decode(pick.line.encode(errors="surrogateescape")[:SHOWN])
            outcome = replace(outcome, answer=clip(output).removesuffix("\n"), answer_line=line)
        return judge_answer(self._session, self._job, outcome, output)


def _decided(outcome: Outcome, verdict: Verdict, message: str) -> Attempt:
    return Attempt(with_check(outcome, CheckResult(verdict, message)))


def ambiguity(invocation: Invocation, output: Content, pick: Pick | None) -> str | None:
    """Why the choice of answer is in doubt, or None if it is not."""
    if pick is None and invocation.job.prints_every_part and not is_blank(output):
        why = f"no line is plainly part {invocation.part}'s, so the whole output was taken"
        seen: Sequence[str] = both_ends(output).strip("\n").split("\n")
    elif pick and pick.doubt:
        why, seen = pick.doubt, pick.seen
    else:
        return None
    shown = [f"'{_shortened(line)}'" for line in seen[-_MOST_LINES:]]
    lines = ", ".join(["…", *shown] if len(seen) > _MOST_LINES else shown)
    advice = _advice(invocation, both_ends(output))
    return f"the choice of answer is ambiguous: {why}. It printed {lines}.\n{advice}"


def solution_setting(solution: Solution, text: str) -> str:
    """Say how and where a solution is given a setting."""
    # In judge.yaml it would apply to every day's solution with this name.
    where = " in cases/PROBLEM.yaml" if solution.source.repository else ""
    return f"`solutions: {{{word(solution.name)}: {{{text}}}}}`{where}"


def _advice(invocation: Invocation, output: str) -> str:
    setting = partial(solution_setting, invocation.solution)
    if invocation.solution.answer_pattern:
        return "To decide, make its `answer` pattern match only the answers."
    job = invocation.job
    printed = len(job.rules.parts), None if job.prints_every_part else job.part
    pattern = deciding_pattern(output, *printed)
    if pattern and pattern.isprintable():
        quoted = pattern.replace("'", "''")
        taken = " and ".join(
            f"part {part} is in '{_shortened(found.line)}'"
            for part, found in picks_of(output, *printed).items()
            if found
        )
        chosen = setting(f"answer: '{quoted}'")
        return f"Only if {taken}, set {chosen}. If not, label the answers like `Part 1: 325`."
    advice = "To decide, print each answer like `Part 1: 325`, or set " + setting(
        "answer: 'PATTERN'"
    )
    if job.prints_every_part:
        advice += f". If it answers only part 1, set {setting('part: 1')}"
    return f"{advice}."


def _shortened(line: str) -> str:
    text = decode(line[:_WIDEST].encode(errors="surrogateescape"))
    return text + "…" if len(line) > _WIDEST else text


def found_output_file(sandbox: Sandbox, invocation: Invocation, printed: bool) -> str | None:
    """The file that holds the output: `cow.out` after `cow.in`, or any if nothing was printed."""
    inputs = invocation.solution.input_files
    partners = [name.removesuffix(".in") + ".out" for name in inputs if name.endswith(".in")]
    if printed and not partners:
        return None
    name = _output_among(written_files(sandbox, invocation))
    return name if not printed or name in partners else None


def written_files(sandbox: Sandbox, invocation: Invocation) -> dict[str, RawFile]:
    """The files that the run left where it started, or at a path that its source names."""
    stage, file_usage = invocation.stage, invocation.solution.file_usage
    start = sandbox.scratch / stage.folder
    if not file_usage.may_open_files or not os.access(start, os.R_OK | os.X_OK):
        return {}
    paths = {
        name: os.path.normpath(os.path.join(stage.folder, name))
        for name in sorted({*os.listdir(start), *file_usage.outputs} - {OUTPUT_FILE})
    }
    return {
        name: file
        for name, path in paths.items()
        if path not in stage.tree and (file := sandbox.left_file(path))
    }


def _output_among(written: dict[str, RawFile]) -> str | None:
    """The one file with a name such as `cow.out` or `output.txt`."""
    names = [name for name in written if is_like_an_output(os.path.basename(name))]
    return names[0] if len(names) == 1 else None


def missing_output_advice(
    invocation: Invocation, written: dict[str, RawFile], printed: bool
) -> str | None:
    """Say where the right answer may have gone, or why nothing was printed."""
    if name := _output_among(written) or (None if printed else next(iter(written), None)):
        return f"It wrote {name}. If that is its output, give --output-file {name}."
    if printed or not invocation.program.language.python:
        return None
    why = why_silent(RawFile(invocation.program.manifest.entry).read())
    return why and f"{why[0].upper()}{why[1:]}."


def overwritten_answer(sandbox: Sandbox, invocation: Invocation) -> str | None:
    """Name the case's answer file, if the solution would overwrite it when it is run by hand."""
    answer = invocation.job.rules.answer_files.get(invocation.case.name)
    if answer is None or not invocation.case.expected:
        return None
    for name in written_files(sandbox, invocation):
        paths = (folder / name for folder in invocation.solution.file_usage.folders)
        if answer.resolve() in map(Path.resolve, paths):
            return name
    return None


def job_for_printed_part(job: Job, run: Execution) -> Job | None:
    """Limit the job's solution to the job's part. It is None if the run did not answer that."""
    part = job.part or 1
    if part > 1:
        text = run.stderr if is_blank(run.stdout) else both_ends(run.stdout)
        is_called = bool(job.solution.functions)
        pick = picking.pick_alone(text, part) if is_called else _labelled(text, part)
        if not pick or pick.answer.lower().strip("?.") in _PLACEHOLDERS:
            return None
    return replace(job, solution=dataclasses.replace(job.solution, parts=(part,)))


def _labelled(text: str, part: int) -> picking.Pick | None:
    """Pick an answer that has this part's label, and is not the one taken for part 1."""
    if all(line.part != part for line in read_lines(text)):
        return None
    pick, first = picking.pick_labelled(text, part, 1), picking.pick_alone(text, 1)
    return None if pick and first and pick.line == first.line else pick
