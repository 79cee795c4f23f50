"""Deciding which answers to one problem are saved."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from judge.content import Content, decode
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
from judge.judging.checking import in_letters
from judge.model.problem import Case, Part, Role
from judge.model.recording import RecordedProblem
from judge.model.result import Reason
from judge.planning.plan import Plan
from judge.planning.selection import Selection
from judge.workflows.record.answering import Answerer, Kind, Replies, Reply

_SHOWN = 60


class ProblemRecorder:
    def __init__(
        self,
        runner: Runner,
        selection: Selection,
        root: Path,
        before: Mapping[Key, Recording],
        update: bool,
    ) -> None:
        self.report = RecordedProblem(selection.name)
        self.changes: dict[Key, Recording | None] = {}  # None removes one.
        self._runner = runner
        self._selection = selection
        self._root = root
        self._before = before
        self._keys = keys_by_case(selection.problem, before, root)
        self._update = update
        plan = Plan(selection, runner.session.state)
        trusted = (one for one in selection.solutions if not one.declared_wrong)
        self._answerers = [Answerer(runner, plan, solution) for solution in trusted]

    def record(self) -> None:
        problem = self._selection.problem
        self._runner.generated.make_inputs(problem, self._selection.cases)
        cases = (with_input_checked(problem, case) for case in self._selection.cases)
        # The real input goes first, as it shows how long an example may take.
        for case in sorted(cases, key=lambda case: case.role is Role.EXAMPLE):
            reason, message = case.obstacle or (None, "")
            if reason is Reason.MISSING_INPUT:
                self.report.missing.append(message)
            elif reason and not self._update:
                self.report.refusals.append(message)
            else:
                self._record_case(case)

    def _record_case(self, case: Case) -> None:
        old_key = self._keys.get(case.name)
        recorded = self._before[old_key].answers if old_key else {}
        written = {
            part: one for part, one in case.expected.items() if one is not recorded.get(part)
        }
        if written and case.role is not Role.PERSONAL:
            self.report.kept += len(written)
            return
        known = {} if case.obstacle else dict(recorded)  # Those for another input are of no use.
        old_outputs = {} if case.obstacle else self._recorded_outputs(case)
        case = replace(case, expected={}, output_digests={}, obstacle=None, recorded_digest="")
        if fault := self._runner.fault_of(self._selection.problem, case):
            self._refuse(case, None, fault)
            return
        saved, confirmed = dict(known), False
        replies = self._replies(case, {**known, **written})
        for part, answer in self._todays_answers(case, replies, {**known, **written}).items():
            if old := written.get(part) or known.get(part):
                if self._is_same(case, part, old, answer):
                    self.report.kept += 1
                elif part in written:
                    where = "in the file that `expected` names"
                    self._refuse(case, part, f"{_change(old, answer)} {where}")
                    self.report.will_fail = True
                    continue
                elif not self._update:
                    hint = "If the new one is right, record it with --update"
                    self._refuse(case, part, f"{_change(old, answer)} as recorded. {hint}")
                    continue
                else:
                    saved[part], self.report.new = answer, self.report.new + 1
                    self.report.remarks.append(
                        self._about(case, part, f"{_change(old, answer)} as before")
                    )
            else:
                saved[part], self.report.new = answer, self.report.new + 1
            confirmed = True
            if self._is_main(case):
                self.report.shown[part] = _shown(answer)
        for part in self._unanswered(replies, saved) if self._update and confirmed else ():
            del saved[part]
            self.report.remarks.append(self._about(case, part, "nothing answers it any more"))
        self.report.open_examples += case.role is Role.EXAMPLE and not saved
        outputs = self._outputs(case, replies, old_outputs, answered={*saved, *written})
        if confirmed or outputs:
            self.changes |= {old_key: None} if old_key else {}
            self.changes[key_of_case(case, self._root)] = Recording(
                digest_of_case(case), saved, outputs
            )

    def _unanswered(self, replies: Mapping[Answerer, Replies], parts: Iterable[Part]) -> list[Part]:
        """Find the parts that no solution prints. It needs all solutions to have been asked."""
        if len(self._selection.solutions) < len(self._selection.problem.solutions):
            return []
        printed = {p for own in replies.values() for p in own if own[p] != Reply(Kind.NONE)}
        return [part for part in parts if part not in printed]

    def _recorded_outputs(self, case: Case) -> dict[OutputKey, str]:
        return {
            (part, path_of_solution(one, self._root)): digests[one.name]
            for part, digests in case.output_digests.items()
            for one in self._selection.problem.solutions
            if part and one.name in digests
        }

    def _outputs(
        self,
        case: Case,
        replies: Mapping[Answerer, Replies],
        old: Mapping[OutputKey, str],
        answered: Collection[Part],
    ) -> dict[OutputKey, str]:
        """Give the digests of whole outputs, for the parts that no solution answers for sure."""
        sure = {part for own in replies.values() for part in own if own[part].kind is Kind.SURE}
        outputs = {key: digest for key, digest in old.items() if key[0] not in answered}
        for answerer, own in replies.items():
            name, path = answerer.solution.name, path_of_solution(answerer.solution, self._root)
            open_parts = {part: own[part] for part in own if part not in {*answered, *sure}}
            today = answerer.steady_outputs(case, open_parts)
            digests = {(part, path): digest for part, digest in today.items() if part}
            is_same = all(old.get(key, digest) == digest for key, digest in digests.items())
            if is_same or self._update:
                outputs |= digests
                self.report.has_output_digest |= bool(digests)
            else:
                hint = "If the new one is right, record it with --update"
                self._refuse(case, None, f"{name}: its output is not as recorded. {hint}")
        return outputs

    def _replies(self, case: Case, known: Mapping[Part, Content]) -> dict[Answerer, Replies]:
        """Ask each solution, and check those of its answers that are new."""
        replies = {one: one.replies(case) for one in self._answerers}
        for answerer, own in replies.items():
            sure = {part: reply for part, reply in own.items() if reply.kind is Kind.SURE}
            new = [
                part
                for part, reply in sure.items()
                if not answerer.agree(case, part, Reply(Kind.SURE, known.get(part)), reply)
            ]
            is_alone = any(sum(part in other for other in replies.values()) == 1 for part in new)
            replies[answerer] = answerer.verified(case, own, is_alone) if new else own
        return replies

    def _todays_answers(
        self, case: Case, replies: Mapping[Answerer, Replies], known: Mapping[Part, Content]
    ) -> dict[Part, Content]:
        """Give the answers that are sure, and that no solution contradicts."""
        is_optional = case.role is Role.EXAMPLE and not known
        if is_optional and any(r.why for own in replies.values() for r in own.values()):
            return {}  # Saving a part of it would make the next run fail, or be doubtful.
        answers = {
            part: self._agreed(case, part, replies, is_optional) for part in self._selection.parts
        }
        self._explain(case, replies, known, has_answer=any(answers.values()))
        return {part: answer for part, answer in answers.items() if answer}

    def _agreed(
        self, case: Case, part: Part, replies: Mapping[Answerer, Replies], is_optional: bool
    ) -> Content | None:
        given = {one: own[part] for one, own in replies.items() if part in own and own[part].answer}
        first = next((reply for reply in given.values() if reply.kind is Kind.SURE), None)
        if first is None or all(
            one.agree(case, part, first, reply) for one, reply in given.items()
        ):
            return first and first.answer
        if not is_optional:
            sides = (f"{one.solution.name} gives {_shown(r.answer)}" for one, r in given.items())
            self._refuse(case, part, f"the solutions disagree: {', '.join(sides)}")
            self.report.will_fail = True
        return None

    def _explain(
        self,
        case: Case,
        replies: Mapping[Answerer, Replies],
        known: Mapping[Part, Content],
        has_answer: bool,
    ) -> None:
        """Say, once for each solution and cause, why it has no sure answer."""
        for answerer, own in replies.items():
            causes: dict[tuple[Kind, str], list[Part]] = {}
            for part, reply in own.items():
                is_unwanted = case.role is Role.EXAMPLE and part not in known
                if reply.why and not is_unwanted:
                    causes.setdefault((reply.kind, reply.why), []).append(part)
            for (kind, why), parts in causes.items():
                part, text = (
                    parts[0] if len(parts) == 1 else None,
                    f"{answerer.solution.name}: {why}",
                )
                if kind is Kind.CANNOT_RUN:
                    self.report.missing.append(text)
                elif kind is Kind.NONE and has_answer:
                    self.report.remarks.append(self._about(case, part, text))
                else:
                    self._refuse(case, part, text)
                    self.report.will_fail |= kind is Kind.FAILED

    def _is_same(self, case: Case, part: Part, old: Content, new: Content) -> bool:
        expected = Reply(Kind.SURE, in_letters(old, case, part))
        return self._answerers[0].agree(case, part, expected, Reply(Kind.SURE, new))

    def _is_main(self, case: Case) -> bool:
        """Whether it is the problem's only real input, which needs no name in the report."""
        cases = self._selection.cases
        real = [one.name for one in cases if one.role is Role.PERSONAL]
        return (real or [one.name for one in cases if one.role is not Role.EXAMPLE]) == [case.name]

    def _refuse(self, case: Case, part: Part, why: str) -> None:
        self.report.refusals.append(self._about(case, part, why))

    def _about(self, case: Case, part: Part, text: str) -> str:
        where = " ".join(
            ([] if self._is_main(case) else [case.name]) + ([f"part {part}"] if part else [])
        )
        return f"{where}, {text}" if where else text


def _change(old: Content, new: Content) -> str:
    return f"the answer is {_shown(new)}, and not {_shown(old)}"


def _shown(answer: Content | None) -> str:
    lines = decode(answer.head(_SHOWN)).strip("\n").split("\n") if answer else [""]
    return lines[0] + (" …" if lines[1:] else "")
