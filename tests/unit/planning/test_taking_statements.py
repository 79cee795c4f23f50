"""Which file is a problem's statement, and what the problem takes from it."""

import json
from pathlib import Path

import pytest
from driver import ONE_CASE, SUM, statement

from judge.errors import JudgeError
from judge.formats.project import ProjectFiles
from judge.model.limits import Limits
from judge.planning.choosing import Criteria, select
from judge.planning.overrides import Overrides
from judge.units import MB

LIMITS = "Time limit: 2 seconds\n\nMemory limit: 64 megabytes"
CLOSE = "Your answer is accepted if its absolute or relative error does not exceed $10^{-4}$."
ANY = "If there are several answers, print any of them."
PLAIN, FULL = statement(), statement(CLOSE, LIMITS)
NOTES = "# Ideas\n\nTime limit: 1 second is tight.\n\n```\n1 2\n```\n"
PAIR = {"a1.in": "7 7\n", "a1.out": "14\n"}
PACKAGE = {"p/problem.yaml": "name: P", "p/data/secret/1.in": "1 1", "p/data/secret/1.ans": "2"}


@pytest.fixture
def chosen(space, monkeypatch):
    monkeypatch.chdir(space.root)

    def choose(files, *targets, named=None, **criteria):
        space.write(files)
        overrides = Overrides(statement=named and space.root / named)
        return select(ProjectFiles.find(), Criteria(targets, overrides=overrides, **criteria))[0]

    return choose


def name_of(selection):
    path = selection.problem.statement
    return path and str(path.resolve().relative_to(Path.cwd()))


def cases_of(selection):
    return {case.name: [text.read() for text in case.expected.values()] for case in selection.cases}


@pytest.mark.parametrize(
    ("names", "target", "wanted"),
    [
        ("a.py a.md", "a.py", "a.md"),
        ("A.py a.HTML", "A.py", "a.HTML"),
        ("a_fast.py a.tex b.py b.md", "a_fast.py", "a.tex"),
        ("main.py main.md", "main.py", "main.md"),
        ("main.py question.md", "main.py", "question.md"),
        ("a.py brute.py statement.txt", "a", "statement.txt"),
        ("a.py statement.de.md statement.en.md", "a.py", "statement.en.md"),
        ("a.py statement.md a.statement.md", "a.py", "a.statement.md"),
        ("x/a.py x/a.md", "x", "x/a.md"),
        ("solutions/p/x.py cases/p/statement.txt", "p", "cases/p/statement.txt"),
        ("solutions/p/x.py cases/p.yaml cases/p.md", "p", "cases/p.md"),
    ],
)
def test_a_statement_is_found_by_its_name(chosen, names, target, wanted):
    texts = {".py": SUM, ".yaml": "title: P"}
    selection = chosen({n: texts.get(Path(n).suffix, PLAIN) for n in names.split()}, target)
    assert name_of(selection) == wanted and cases_of(selection) == {"example-1": [b"5\n"]}
    assert not selection.ignored and wanted in selection.notes[0]


def test_a_repository_has_statements_by_name_or_by_setting(chosen):
    files = {"judge.yaml": "problems: [{solution: '{name}/sol.py'}]", "p/sol.py": SUM}
    assert name_of(chosen(files | {"p/statement.md": PLAIN}, "p")) == "p/statement.md"
    files["judge.yaml"] += "\nstatement: 'tasks/{name}.md'"
    assert name_of(chosen(files | {"tasks/p.md": PLAIN}, "p")) == "tasks/p.md"


def test_the_option_wins_over_the_setting_and_that_over_the_name(chosen):
    files = {"a.py": SUM, "a.md": FULL, "b.md": PLAIN, "a.txt": statement(examples=[("1 1", "2")])}
    by_setting = chosen(files | {"a.yaml": "statement: b.md"}, "a.py")
    assert name_of(by_setting) == "b.md" and by_setting.problem.limits == Limits()
    # Beside a.out, the file is named like an input.
    by_option = chosen({"a.out": "9"}, "a.py", named="a.txt")
    assert cases_of(by_option) == {"example-1": [b"2\n"]} and not by_option.gaps


def test_one_statement_is_not_given_to_several_problems(chosen):
    selection = chosen({"a.py": SUM, "b.py": SUM, "statement.md": FULL, **PAIR}, "a.py")
    assert name_of(selection) is None and "statement.md is ignored" in selection.notes[0]
    with pytest.raises(JudgeError, match=r"statement\.md gives no case: this folder has several"):
        chosen({}, "b.py")
    with pytest.raises(JudgeError, match="which problem this statement is for"):
        chosen({}, named="statement.md")


@pytest.mark.parametrize(
    "text",
    [NOTES, f"{NOTES}\n## Input\n\nRead it fast.", "", b"\0\xff" * 9, "x" * 9 * MB],
    ids=range(5),
)
def test_notes_change_nothing(chosen, text):
    selection = chosen({"a.py": SUM, "a.md": text, **PAIR}, "a.py")
    assert name_of(selection) is None and selection.problem.limits == Limits()
    assert (len(selection.cases), len(selection.notes), selection.warnings) == (1, 1, ())


def test_notes_are_passed_over_unless_they_are_named(chosen):
    with pytest.raises(JudgeError, match=r"a\.md gives no case: it has no section about the input"):
        chosen({"a.py": SUM, "a.md": NOTES}, "a.py")
    assert "a.md is ignored" in chosen({}, "a.py", as_one=True).statement_note
    assert name_of(chosen({"statement.md": PLAIN}, "a.py")) == "statement.md"
    with pytest.raises(JudgeError, match=r"a\.md: it has no section about the input"):
        chosen({}, "a.py", named="a.md")


def test_a_sample_file_stands_for_its_example(chosen):
    examples = [("2 3", "5"), ("1 1", "2"), ("4 4", "8")]
    files = {"a1.in": "2  3 \r\n", "a1.out": "five\n", "a2.in": "1 1"}
    selection = chosen({"a.py": SUM, "a.md": statement(examples=examples), **files}, "a.py")
    assert cases_of(selection) == {"example-3": [b"8\n"], "a1": [b"five\n"], "a2": [b"2\n"]}


def test_the_limits_and_the_tolerance_apply_to_every_case(chosen):
    selection = chosen({"a.py": SUM, "a.md": FULL, **PAIR}, "a.py")
    for judged in (selection.problem, *selection.cases, selection.home.reload()):
        assert (judged.limits.time, judged.limits.memory) == (2, 64 * MB)
        assert (judged.checker.kind, *judged.checker.arguments) == ("float", "0.0001")
    assert selection.problem.description is None


def test_a_setting_wins_even_if_it_is_the_default(chosen):
    settings = "time_limit: 10s\nchecker: lines\ncases: [{input: 1 1, memory_limit: 1024MB}]"
    selection = chosen({"a.py": SUM, "a.md": FULL + ANY, "a.yaml": settings}, "a.py")
    example, own = selection.cases
    assert own.limits == Limits() and example.limits == Limits(memory=64 * MB)
    assert {own.checker.kind, example.checker.kind} == {"lines"}
    assert selection.notes[0] == "The statement is a.md: 1 example, memory limit 64MB."


def test_an_editors_limit_wins(chosen):
    prob = json.dumps({"timeLimit": 1500, "tests": [{"input": "2 3\n", "output": "5\n"}]})
    (case,) = chosen({"a.py": SUM, "a.md": FULL, ".cph/.a.py_0.prob": prob}, "a.py").cases
    assert (case.limits.time, case.checker.kind) == (1.5, "float")


def test_the_examples_of_an_interactive_problem_are_no_cases(chosen):
    text = statement("This is an interactive problem. Flush the output after each query.")
    with pytest.raises(JudgeError, match="its examples are dialogues"):
        chosen({"a.py": SUM, "a.md": text}, "a.py")
    assert list(cases_of(chosen(PAIR, "a.py"))) == ["a1"]


def test_a_package_only_names_its_statement(chosen):
    files = {f"p/problem_statement/{name}.tex": FULL for name in ("problem.de", "problem.en", "a")}
    selection = chosen(PACKAGE | files, "p")
    assert name_of(selection) == "p/problem_statement/problem.en.tex"
    assert len(selection.cases) == 1 and selection.problem.limits.memory != 64 * MB


@pytest.mark.parametrize(
    ("solutions", "is_grading"),
    [
        (["class/"], False),
        (["class/ann.py"], False),
        (["class/bo/a.py"], False),
        (["ann.py", "bo.py"], False),
        (["ann.py"], True),
    ],
)
def test_no_author_gives_the_statement(chosen, solutions, is_grading):
    sources = dict.fromkeys(("class/ann.py", "class/bo/a.py", "ann.py", "bo.py"), SUM)
    texts = dict.fromkeys(("class/ann.md", "class/statement.md", "class/bo/a.md", "ann.md"), FULL)
    files = {**sources, **texts, "class/bo/a.yaml": "statement: a.md", "tests/t.yaml": ONE_CASE}
    cases = Path("tests").absolute()
    selection = chosen(files, solutions=tuple(solutions), other_cases=cases, is_grading=is_grading)
    assert name_of(selection) is None and selection.cases[0].limits == Limits()


def test_a_teachers_statement_is_nobodys_work(chosen):
    texts = dict.fromkeys(("class/statement.md", "class/statement.pdf", "class/task.md"), FULL)
    files = {"class/ann.py": SUM, "class/bo.py": SUM, "tests/t.yaml": ONE_CASE, **texts}
    cases = Path("tests").absolute()
    selection = chosen(files, solutions=("class/",), other_cases=cases, named="class/task.md")
    assert [solution.name for solution in selection.solutions] == ["ann", "bo"]
    assert [case.limits.time for case in selection.cases] == [2]
