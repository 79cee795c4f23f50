"""The pytest plugin and the API."""

import subprocess
import sys

import pytest
from driver import SUM, environment

import judge

CASES = "cases:\n- {name: a, input: 2 3, expected: 5}\n- {name: b, input: 3 3, expected: 6}\n"


def run_pytest(space, *arguments):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:hypothesispytest", *arguments]
    return subprocess.run(
        command, cwd=space.root, env=environment(), capture_output=True, text=True
    )


@pytest.mark.parametrize("arguments", [(), ("-n", "2")])
def test_one_test_for_each_run(space, arguments):
    settings = "solutions: {declared: {expect: WA}, right: {skip: a}}"
    space.problem(CASES + settings, right_py=SUM, wrong_py="print(5)", declared_py="print(5)")
    out = run_pytest(space, "--judge", *arguments).stdout
    assert "1 failed, 3 passed, 1 skipped, 1 xfailed" in out
    assert "cases/p::wrong[b]" in out and "expected 6, got 5" in out


def test_k_and_a_declaration_that_does_not_hold(space):
    space.problem(CASES + "solutions: {declared: {expect: WA}}", right_py=SUM, declared_py=SUM)
    assert "2 passed, 2 deselected" in run_pytest(space, "--judge", "-k", "right").stdout
    assert "declared to get WA, but never did" in run_pytest(space, "--judge").stdout


def test_it_loads_nothing_unless_asked(space):
    check = "import sys\ndef test(): assert {m for m in sys.modules if m.startswith('judge')} == {'judge', 'judge.pytest_plugin'}"
    assert "1 passed" in run_pytest(space.problem("broken: [").write({"test_it.py": check})).stdout
    assert "p.yaml:" in run_pytest(space, "--judge").stderr


def test_the_api(space, capfd):
    project = judge.load(space.problem(CASES, right_py=SUM, wrong_py="print(5)").root)
    report = project.run()
    assert isinstance(report, judge.Report) and (
        project.problems,
        report.ok,
        report.exit_status,
    ) == (("p",), False, 1)
    assert [(solution.solution, solution.ok) for solution in report.solutions] == [
        ("right", True),
        ("wrong", False),
    ]
    (result,) = project.run("p", solutions="wrong", cases=["b"], jobs=1).results
    assert (result.verdict, result.output, result.part) == (judge.Verdict.WA, "5\n", None)
    with pytest.raises(judge.JudgeError, match="no problem 'q'"):
        project.run("q")
    assert capfd.readouterr() == ("", "")
    assert set(judge.__all__) == {
        "JudgeError",
        "Project",
        "Report",
        "Result",
        "Verdict",
        "load",
    } | {"check", "check_many"}
