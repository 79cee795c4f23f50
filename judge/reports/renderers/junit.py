"""JUnit XML: a suite for each solution. Escaping leaves no character that XML forbids."""

from __future__ import annotations

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from judge.assessment.report import Report, SolutionResult
from judge.model.result import Result, row_title
from judge.model.verdict import Verdict
from judge.reports.blocks import text_of
from judge.reports.text import escape, escape_lines
from judge.reports.views.failure import evidence

_WIDTH = 120
_TALLIES = {"failures": "failure", "errors": "error", "skipped": "skipped"}


def junit_xml(report: Report) -> str:
    root = Element("testsuites", name="judge")
    by_solution: dict[tuple[str, str], list[Result]] = {}
    for result in report.results:
        by_solution.setdefault((result.problem, result.solution), []).append(result)
    for solution in report.solutions:
        _add_suite(root, solution, by_solution.get((solution.problem, solution.solution), []))
    if (troubles := [*report.errors, *filter(None, [report.run.stopped])]) or report.unsure:
        suite = SubElement(root, "testsuite", name="judge")
        for gap in report.unsure:
            case = SubElement(suite, "testcase", classname="judge", name=escape(gap.text))
            error = SubElement(
                case, "error", message=escape(f"{gap.kind}: {gap.text}"), type="UNSURE"
            )
            error.text = escape(gap.step)
        for trouble in troubles:
            case = SubElement(suite, "testcase", classname="judge", name=escape(trouble))
            SubElement(case, "error", message=escape(trouble))
    for element in (root, *root):
        cases = list(element.iter("testcase"))
        element.set("tests", str(len(cases)))
        for attribute, tag in _TALLIES.items():
            element.set(attribute, str(len(list(element.iter(tag)))))
        element.set("time", f"{sum(float(case.get('time', 0)) for case in cases):.3f}")
    del root.attrib["skipped"]  # Jenkins's schema allows it only on a single suite.
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'


def _add_suite(root: Element, solution: SolutionResult, results: list[Result]) -> None:
    name = escape(f"{solution.problem}.{solution.solution}")
    suite = SubElement(root, "testsuite", name=name)
    for result in results:
        title = escape(row_title(result.case, result.part))
        seconds = f"{result.cpu_ms / 1000:.3f}"
        case = SubElement(suite, "testcase", classname=name, name=title, time=seconds)
        _add_outcome(case, result, result.is_unexpected(solution.expectations))
    for unmet in solution.unmet:
        case = SubElement(suite, "testcase", classname=name, name="its declaration")
        SubElement(case, "failure", message=escape(f"{solution.solution} {unmet}"))


def _add_outcome(case: Element, result: Result, unexpected: bool) -> None:
    headline = escape(f"{result.verdict}: {result.message.partition(chr(10))[0]}")
    if unexpected:
        tag = "error" if result.verdict is Verdict.JE else "failure"
        details = [result.message, *map(text_of, evidence(result, _WIDTH))]
        outcome = SubElement(case, tag, message=headline, type=result.verdict.value)
        outcome.text = escape_lines("\n".join(details))
    elif not result.verdict.passed:
        message = f"as declared, {headline}" if result.verdict.failed else headline
        SubElement(case, "skipped", message=message)
