"""Confirming a failure, shrinking it, and saving it as a case."""

from __future__ import annotations

from dataclasses import replace

from judge.assessment.assess import assess, in_order
from judge.assessment.finding import Finding
from judge.assessment.recorder import summarise, summarise_case
from judge.assessment.report import Report
from judge.errors import JudgeError, short_path
from judge.execution.runner import Runner
from judge.formats.project import ProjectFiles
from judge.formats.saving import save_case
from judge.judging.generator import Generator
from judge.model.summary import RunSummary
from judge.model.verdict import ALL_ACCEPTED, Verdict
from judge.planning.selection import Selection
from judge.reports.attachments import TextCollector
from judge.search.stress.deadlines import CONFIRMING_SECONDS, after, finishes
from judge.search.stress.reduction import Reduction
from judge.search.stress.search import Round
from judge.search.trial import Trial, try_input
from judge.units import show_bytes

_REPEATS = 2
_NOT_SAVED = (
    "It is not saved, because it may break a rule of the problem. If it is valid, add --save."
    " If it is not, use `judge describe` with --save, and correct what that saves."
)


class Investigation:
    def __init__(self, runner: Runner, found: Round, generator: Generator | None) -> None:
        self._runner, self._found, self._has_generator = runner, found, generator is not None
        self._reduction = Reduction(runner, found, generator)
        self._confirmed: tuple[Trial, Trial] | None = None  # A trial, and its repetition.
        self._is_flaky = False

    def run(self, seconds: float) -> None:
        self._runner.session.observer.progress("confirming; rounds:", _REPEATS, None)
        reduction, found = self._reduction, self._reduction.best
        if finishes(self._runner.session, self._confirm, after(CONFIRMING_SECONDS)):
            if self._is_flaky:
                return
            reduction.run(seconds)
            if reduction.best is found:
                return
            if finishes(self._runner.session, self._confirm, after(CONFIRMING_SECONDS)):
                return
        reduction.remarks.append("It is too slow to try again on all solutions.")

    def _confirm(self) -> None:
        trial = self._reduction.best
        symptoms, again = set(trial.symptoms), trial
        # A timeout is slow to repeat, and has been tried again already if it was borderline.
        for _ in range(1 if trial.symptoms[0].verdict is Verdict.TLE else _REPEATS):
            again = try_input(
                self._runner, self._found.plan, trial.case.input.read(), is_valid=True
            )
            if not symptoms.intersection(again.symptoms):
                self._is_flaky = True
                return
        self._confirmed = trial, again

    @property
    def _best(self) -> Trial:
        """The smallest failing input, with the runs of all solutions if it has been confirmed."""
        best = self._reduction.best
        return self._confirmed[1] if self._confirmed and self._confirmed[0] is best else best

    def finding(self, interrupted: bool) -> Finding:
        reduction, generated = self._reduction, self._found.generated
        assert generated
        trial, assumed = self._best, reduction.assumed
        remarks = ["It was interrupted while shrinking."] if interrupted else reduction.remarks
        if self._found.guess and assumed:
            broken = self._found.guess.rules_broken_by(trial.case.input.read(), assumed)
            listed = ", ".join(f"`{rule}`" for rule in broken[:4])
            remarks = [*remarks, f"Unlike the samples, it breaks {listed}."] if broken else remarks
        texts = TextCollector()
        for row in trial.rows:
            texts.add(row)
        return Finding(
            trial.case.input.read(),
            generated.seed,
            _report(self._found.plan.selection, trial),
            len(generated.text),
            self._is_flaky,
            " ".join(remarks),
            is_vouched=reduction.best is reduction.vouched,
            assumed=(assumed.input_format, assumed.constraints) if assumed else None,
            attachments=texts.attachments,
        )

    def saved(
        self, finding: Finding, project: ProjectFiles, selection: Selection, is_asked: bool
    ) -> Finding:
        """Save the finding. If only a guess vouches for it, save the generator's own input."""
        trial = self._best
        if finding.is_vouched or is_asked:
            return _saved(finding, project, selection, trial)
        if not self._has_generator or (own := self._reduction.vouched) is None:
            return replace(finding, saving_remark=_NOT_SAVED)
        finding = _saved(finding, project, selection, own)
        size = show_bytes(len(own.case.input.read()))
        remark = (
            f" That is the generator's own input of {size}, which is surely valid."
            " To save the small one, add --save."
        )
        return replace(
            finding, saving_remark=finding.saving_remark + (remark if finding.saved_to else "")
        )


def _report(selection: Selection, trial: Trial) -> Report:
    """Report on the failing input. Here a declared failure is a finding like any other."""
    solutions = tuple(replace(one, expectations=ALL_ACCEPTED) for one in selection.solutions)
    shown = replace(
        selection, solutions=solutions, complete=False, rerun_arguments=(), outside_paths={}
    )
    summary = summarise(shown, [summarise_case(trial.case, 0, failed=True)])
    return assess(RunSummary((summary,)), in_order([summary], trial.results))


def _saved(finding: Finding, project: ProjectFiles, selection: Selection, trial: Trial) -> Finding:
    # A case that gives some parts' answers runs only those, so the failing part must be one.
    expected = trial.trusted if trial.symptoms[0].part in trial.trusted else {}
    name = f"stress-{trial.case.input.digest()[:8]}"
    case = replace(selection.problem.new_case(name, trial.case.input), expected=expected)
    try:
        saved = save_case(selection.home_for_saving(project), case)
    except JudgeError as error:
        return replace(finding, saving_remark=f"It could not be saved: {error}")
    where = short_path(saved.path)
    remark = (
        f"Saved as {saved.name} in {where}" if saved.new else f"Already {saved.name} in {where}"
    )
    remark += "." if expected else ", without an expected output: no answer was trusted."
    return replace(finding, saved_to=where, saving_remark=remark)
