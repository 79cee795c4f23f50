"""Deciding which answers to one problem are saved."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import replace
from enum import Enum, auto
from functools import cached_property
from pathlib import Path

from judge.content import Content
from judge.execution.runner import Runner
from judge.formats.recorded import (
    Key,
    OutputKey,
    Recording,
    digest_of_case,
    key_of_case,
    keys_by_case,
    path_of_solution,
    with_input_checked,
)
from judge.judging.answers.whole_output import still_holds
from judge.judging.checking import in_letters
from judge.model.gaps import GapKind
from judge.model.problem import Case, Part, Role
from judge.model.recording import RecordedProblem
from judge.model.result import Reason
from judge.planning.plan import Plan
from judge.planning.selection import Selection
from judge.recording.answering import Answerer, Replies, Reply, ReplyKind, SteadyOutput, shown

_UPDATE_HINT = "If the new one is right, record it with --update"
_SILENT = (ReplyKind.ABSENT, ReplyKind.SKIPPED)
_UNSURE = (ReplyKind.UNPROVEN, ReplyKind.CONSTANT, ReplyKind.DOUBTFUL)
_ABSENT = (
    "it prints no answer for this part, which has one.\nIf that is meant, give this solution the"
    " setting `part`. If no solution answers the part, --update deletes its recorded answer."
)
_NO_DIGEST = (
    "\nIts whole output cannot be guarded either: it differs between two runs, or an empty input"
    " gives it too."
)


class _Closed(Enum):
    """What a run makes of a reply that is not sure, if that leaves no gap."""

    GUARDED = auto()  # By a digest of the output.
    FAILS = auto()


_Fate = _Closed | GapKind


class ProblemRecorder:
    def __init__(
        self,
        runner: Runner,
        selection: Selection,
        root: Path,
        before: Mapping[Key, Recording],
        update: bool,
    ) -> None:
        self.report = RecordedProblem(selection.name, selection.problem.allow)
        self.changes: dict[Key, Recording | None] = {}  # None removes one.
        self._runner = runner
        self._selection = selection
        self._root = root
        self._before = before
        self._keys = keys_by_case(selection.problem, before, root)
        self._update = update
        self._has_asked = False  # Whether any case had answers to record.
        plan = Plan(selection, runner.session.state)
        trusted = (solution for solution in selection.solutions if not solution.declared_wrong)
        self._answerers = [Answerer(runner, plan, solution) for solution in trusted]

    def record(self) -> None:
        problem = self._selection.problem
        self._runner.generated.make_inputs(problem, self._selection.cases)
        cases = (with_input_checked(problem, case) for case in self._selection.cases)
        # The real input goes first, as it shows how long an example may take.
        for case in sorted(cases, key=lambda case: case.role is Role.EXAMPLE):
            reason, message = case.obstacle or (None, "")
            if reason is Reason.MISSING_INPUT:
                self.report.open[GapKind.MISSING_INPUT].append(message)
            elif reason and not self._update:
                self.report.refusals.append(message)
            else:
                self._record_case(case)
        if not self._has_asked:
            self._check_written_answers()

    def _check_written_answers(self) -> None:
        """With nothing to record, OK still means that the solutions give the known answers."""
        chosen = {case.name for case in self._selection.cases}
        for answerer in self._answerers:
            if failure := answerer.failure_among(c for c in self._known_cases if c.name in chosen):
                self.report.refusals.append(f"{answerer.solution.name}: {failure}")
                self.report.will_fail = True

    def _written_answers(self, case: Case) -> dict[Part, Content]:
        """Give a case's answers that the user wrote, without those that were recorded."""
        recorded = self._before[self._keys[case.name]].answers if case.name in self._keys else {}
        return {
            part: content
            for part, content in case.expected.items()
            if content is not recorded.get(part)
        }

    @cached_property
    def _known_cases(self) -> list[Case]:
        """The cases that a solution must pass before it is believed, also those not selected."""
        return [
            replace(case, expected=written, output_digests={})
            for case in self._selection.problem.cases
            if case.has_input and not case.obstacle and (written := self._written_answers(case))
        ]

    def _record_case(self, case: Case) -> None:
        old_key, written = self._keys.get(case.name), self._written_answers(case)
        if written and case.role is not Role.PERSONAL:
            self.report.kept += len(written)
            return
        self._has_asked = True
        # What was recorded for another input is of no use.
        old = self._before[old_key] if old_key and not case.obstacle else None
        saved = dict(old.answers) if old else {}
        outputs = self._recorded_outputs(case, old) if old else {}
        case = replace(case, expected={}, output_digests={}, obstacle=None, recorded_digest="")
        if fault := self._runner.fault_of(self._selection.problem, case):
            self._refuse(case, None, fault)
            return
        replies = self._replies(case, saved | written)
        confirmed = False
        for part, answer in self._todays_answers(case, replies, saved | written).items():
            if self._accepts(case, part, answer, written, saved):
                confirmed = True
                if self._is_main(case):
                    self.report.shown[part] = shown(answer)
        outdated = self._outdated_parts(case, replies, saved) if self._update else []
        answered = (saved.keys() - outdated) | written.keys()
        outputs = self._outputs(case, replies, outputs, answered)
        for part in outdated if confirmed or outputs else ():
            has_digest = any(key[0] == part for key in outputs)
            if has_digest or all(reply.kind in _SILENT for reply in _to_part(replies, part)):
                self._delete(case, part, f"the recorded answer {shown(saved.pop(part))}")
        self._explain(case, replies, saved | written, outputs)
        self.report.open_examples += case.role is Role.EXAMPLE and not saved
        if confirmed or outputs or (old and not saved):
            self.changes |= {old_key: None} if old_key else {}
            recording = Recording(digest_of_case(case), saved, outputs)
            self.changes[key_of_case(case, self._root)] = recording if saved or outputs else None

    def _accepts(
        self,
        case: Case,
        part: Part,
        answer: Content,
        written: Mapping[Part, Content],
        saved: dict[Part, Content],
    ) -> bool:
        """Hold a sure answer against the known one. A new one is put in `saved`."""
        old = written.get(part) or saved.get(part)
        if old and self._is_same(case, part, old, answer):
            self.report.kept += 1
            return True
        if old and part in written:
            self._refuse(case, part, f"{_change(old, answer)} in the file that `expected` names")
            self.report.will_fail = True
            return False
        if old and not self._update:
            self._refuse(case, part, f"{_change(old, answer)} as recorded. {_UPDATE_HINT}")
            return False
        if old:
            self._remark(case, part, f"{_change(old, answer)} as before")
        saved[part] = answer
        self.report.new += 1
        return True

    def _outdated_parts(
        self, case: Case, replies: Mapping[Answerer, Replies], saved: Mapping[Part, Content]
    ) -> list[Part]:
        """Find the recorded answers that no solution gives. All solutions must have been asked."""
        if len(self._selection.solutions) < len(self._selection.problem.solutions):
            return []
        return [
            part
            for part, old in saved.items()
            if all(reply.kind in (*_SILENT, *_UNSURE) for reply in _to_part(replies, part))
            and not self._is_given(case, part, old, replies)
        ]

    def _recorded_outputs(self, case: Case, old: Recording) -> dict[OutputKey, str]:
        """Give the recorded digests by today's paths. An update deletes those of no solution."""
        outputs = {
            (part, path_of_solution(solution, self._root)): digests[solution.name]
            for part, digests in case.output_digests.items()
            for solution in self._selection.problem.solutions
            if part and solution.name in digests
        }
        in_use = {(part, digest) for (part, _), digest in outputs.items()}
        for (part, path), digest in old.outputs.items():
            if (part, digest) in in_use or part in case.expected:
                continue
            if self._update:
                self._delete(case, part, f"the recorded output of {path}")
            else:
                outputs[part, path] = digest
        return outputs

    def _outputs(
        self,
        case: Case,
        replies: Mapping[Answerer, Replies],
        old: Mapping[OutputKey, str],
        answered: Collection[Part],
    ) -> dict[OutputKey, str]:
        """Give the digests of whole outputs, for the parts that no solution answers for sure."""
        outputs = {key: digest for key, digest in old.items() if key[0] not in answered}
        settled = {*answered, *_sure_parts(replies)}
        steady: dict[OutputKey, SteadyOutput] = {}
        for answerer, own in replies.items():
            name, path = answerer.solution.name, path_of_solution(answerer.solution, self._root)
            changed = [
                (part, path)
                for part, reply in own.items()
                if part
                and (part, path) in outputs
                and reply.kind in (ReplyKind.ABSENT, *_UNSURE)
                and not still_holds(outputs[part, path], reply.output_digest)
            ]
            if changed and not self._update:
                self._refuse(case, None, f"{name}: its output is not as recorded. {_UPDATE_HINT}")
                continue
            unsure = {p: own[p] for p in own if p not in settled and own[p].kind in _UNSURE}
            today = answerer.steady_outputs(case, unsure)
            steady |= {(part, path): output for part, output in today.items() if part}
            for key in changed:
                del outputs[key]
                if key not in steady:
                    self._delete(case, key[0], f"the recorded output of {path}")
        # An output that ignores the input may be an error message. Beside a part that works, it is
        # rather a part that is not solved yet.
        if answered or not all(output.is_constant for output in steady.values()):
            outputs |= {key: output.digest for key, output in steady.items()}
        self.report.has_output_digest |= bool(outputs)
        self.report.new_outputs += len({key[1] for key in outputs if outputs[key] != old.get(key)})
        return outputs

    def _replies(self, case: Case, known: Mapping[Part, Content]) -> dict[Answerer, Replies]:
        """Ask each solution, and check those of its answers that are new."""
        replies = {answerer: answerer.replies(case) for answerer in self._answerers}
        new_parts = {
            answerer: [
                part
                for part, reply in own.items()
                if reply.answer and not self._is_same(case, part, known.get(part), reply.answer)
            ]
            for answerer, own in replies.items()
        }
        for answerer in filter(new_parts.get, self._answerers):
            others = (other for other in self._known_cases if other.name != case.name)
            if failure := answerer.failure_among(others):
                replies[answerer] = dict.fromkeys(
                    replies[answerer], Reply(ReplyKind.FAILED, why=failure)
                )
        for answerer, own in replies.items():
            new = [part for part in new_parts[answerer] if own[part].kind is ReplyKind.SURE]
            is_alone = any(_sure_parts(replies).count(part) == 1 for part in new)
            replies[answerer] = answerer.verified(case, own, is_alone) if new else own
        return replies

    def _todays_answers(
        self, case: Case, replies: Mapping[Answerer, Replies], known: Mapping[Part, Content]
    ) -> dict[Part, Content]:
        """Give the answers that no solution contradicts, and that are sure or already known."""
        is_optional = case.role is Role.EXAMPLE and not known
        if is_optional and any(
            reply.why or (reply.kind is ReplyKind.ABSENT and part in _sure_parts(replies))
            for own in replies.values()
            for part, reply in own.items()
        ):
            return {}  # Saving a part of it would make the next run fail, or be doubtful.
        answers = {
            part: self._agreed(case, part, replies, is_optional) for part in self._selection.parts
        }
        for part, old in known.items():
            if not answers.get(part) and self._is_given(case, part, old, replies):
                answers[part] = old
        return {part: answer for part, answer in answers.items() if answer}

    def _is_given(
        self, case: Case, part: Part, answer: Content, replies: Mapping[Answerer, Replies]
    ) -> bool:
        given = (reply.answer for reply in _to_part(replies, part))
        return any(self._is_same(case, part, answer, other) for other in given)

    def _agreed(
        self, case: Case, part: Part, replies: Mapping[Answerer, Replies], is_optional: bool
    ) -> Content | None:
        given = {
            answerer: own[part]
            for answerer, own in replies.items()
            if part in own and own[part].answer and own[part].kind is not ReplyKind.CONSTANT
        }
        first = next((reply for reply in given.values() if reply.kind is ReplyKind.SURE), None)
        if first is None or all(
            answerer.agree(case, part, first, reply) for answerer, reply in given.items()
        ):
            return first and first.answer
        if not is_optional:
            sides = (
                f"{answerer.solution.name} gives {shown(r.answer)}" for answerer, r in given.items()
            )
            self._refuse(case, part, f"the solutions disagree: {', '.join(sides)}")
            self.report.will_fail = True
        return None

    def _explain(
        self,
        case: Case,
        replies: Mapping[Answerer, Replies],
        answers: Mapping[Part, Content],
        outputs: Mapping[OutputKey, str],
    ) -> None:
        """Say, once for each solution and cause, why it has no sure answer."""
        for answerer, own in replies.items():
            path = path_of_solution(answerer.solution, self._root)
            causes: dict[tuple[ReplyKind, str, _Fate], list[Part]] = {}
            for part, reply in own.items():
                if fate := self._fate(
                    case, part, reply, answers.get(part), (part, path) in outputs
                ):
                    why = reply.why or _ABSENT
                    if fate is GapKind.MISSING_ANSWER and reply.output_digest:
                        why += _NO_DIGEST
                    causes.setdefault((reply.kind, why, fate), []).append(part)
            for (kind, why, fate), parts in causes.items():
                part = parts[0] if len(parts) == 1 else None
                text = self._about(case, part, f"{answerer.solution.name}: {why}")
                if isinstance(fate, GapKind):
                    self.report.open[fate].append(text)
                elif fate is _Closed.GUARDED:
                    self.report.remarks += [text] if self.report.new_outputs else []
                else:
                    self.report.refusals.append(text)
                    self.report.will_fail |= kind is ReplyKind.FAILED

    def _fate(
        self, case: Case, part: Part, reply: Reply, answer: Content | None, has_digest: bool
    ) -> _Fate | None:
        """Tell what a run will make of a reply that is not sure. It is None if nothing is amiss."""
        is_unwanted = case.role is Role.EXAMPLE and answer is None
        if is_unwanted or reply.kind in (ReplyKind.SURE, ReplyKind.SKIPPED):
            return None
        if reply.kind is ReplyKind.CANNOT_RUN:
            return GapKind.MISSING_LANGUAGE
        if reply.kind is ReplyKind.FAILED:
            return _Closed.FAILS
        if answer is None:
            if reply.kind is ReplyKind.ABSENT:
                return None
            return _Closed.GUARDED if has_digest else GapKind.MISSING_ANSWER
        if not self._is_same(case, part, answer, reply.answer):
            return _Closed.FAILS
        return GapKind.DOUBTFUL_ANSWER if reply.kind is ReplyKind.DOUBTFUL else None

    def _is_same(self, case: Case, part: Part, old: Content | None, new: Content | None) -> bool:
        if old is None or new is None:
            return False
        if old is new:
            return True
        expected = Reply(ReplyKind.SURE, in_letters(old, case, part))
        return self._answerers[0].agree(case, part, expected, Reply(ReplyKind.SURE, new))

    def _is_main(self, case: Case) -> bool:
        """Whether it is the problem's only real input, which needs no name in the report."""
        cases = self._selection.cases
        real = [own.name for own in cases if own.role is Role.PERSONAL]
        return (real or [own.name for own in cases if own.role is not Role.EXAMPLE]) == [case.name]

    def _refuse(self, case: Case, part: Part, why: str) -> None:
        self.report.refusals.append(self._about(case, part, why))

    def _remark(self, case: Case, part: Part, text: str) -> None:
        self.report.remarks.append(self._about(case, part, text))

    def _delete(self, case: Case, part: Part, what: str) -> None:
        self._remark(case, part, f"{what} was deleted, because no solution gives it any more")
        self.report.deleted += 1

    def _about(self, case: Case, part: Part, text: str) -> str:
        where = " ".join(
            ([] if self._is_main(case) else [case.name]) + ([f"part {part}"] if part else [])
        )
        return f"{where}, {text}" if where else text


def _to_part(replies: Mapping[Answerer, Replies], part: Part) -> list[Reply]:
    return [own[part] for own in replies.values() if part in own]


def _sure_parts(replies: Mapping[Answerer, Replies]) -> list[Part]:
    """List each part as often as a solution answers it for sure."""
    return [part for own in replies.values() for part in own if own[part].kind is ReplyKind.SURE]


def _change(old: Content, new: Content) -> str:
    return f"the answer is {shown(new)}, and not {shown(old)}"
