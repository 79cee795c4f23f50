"""What follows when the user says whether a finding's input is allowed."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path

from judge.assessment.finding import Finding, StressReport
from judge.content import decode
from judge.errors import JudgeError
from judge.files import locked, write_atomically
from judge.formats.project import ProjectFiles
from judge.input_spec.infer.samples import samples_of
from judge.input_spec.language.checking import objection
from judge.input_spec.language.constraint_parser import parse_description
from judge.input_spec.language.extension import extended
from judge.input_spec.language.notation import Passage
from judge.planning.selection import Selection
from judge.reports.text import cut
from judge.search.stress.investigation import saved
from judge.yaml_io.appending import append_item
from judge.yaml_io.writing import quoted


def confirmed(
    report: StressReport, project: ProjectFiles, selection: Selection, saves: bool
) -> StressReport:
    """Take the finding's input for valid."""
    assert report.finding
    finding = replace(report.finding, is_validated=True, assumed=None, unread=(), departures=())
    if saves and not finding.flaky:
        finding = saved(finding, partial(selection.home_for_saving, project))
    return replace(report, finding=finding, gaps=())


def check_rule(rule: str, finding: Finding, selection: Selection) -> None:
    """Raise JudgeError unless the samples keep this constraint, and the finding breaks it."""
    assert finding.assumed
    assumed = parse_description(*map(Passage, finding.assumed))
    stricter = extended(assumed, rule)
    for text, _ in samples_of(selection.problem.cases):
        if not objection(assumed, text) and (fault := objection(stricter, text)):
            sample = cut(" ".join(decode(text[:200]).split()), 40)
            raise JudgeError(f'the sample "{sample}" does not keep this rule: {fault}')
    if not objection(stricter, finding.input):
        raise JudgeError("the input keeps this rule, so it must be another one")


def with_rule(selection: Selection, rule: str) -> Selection:
    problem = selection.problem
    rules = (*problem.extra_constraints, rule)
    return replace(selection, problem=replace(problem, extra_constraints=rules))


def keep_rule(selection: Selection, rule: str) -> Path:
    """Add a rule to the problem's `extra_constraints`, and give the file that has them."""
    if (path := selection.home.settings_file if selection.home else None) is None:
        raise JudgeError(f"{selection.name} has no case file that the judge may change")
    with locked(path.parent):
        before = path.read_bytes() if path.exists() else b""
        write_atomically(path, append_item(before, path, "extra_constraints", quoted(rule) + "\n"))
    return path
