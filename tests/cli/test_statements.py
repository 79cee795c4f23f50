"""The commands, with nothing but a source and its statement."""

import pytest
from driver import SUM, need, statement
from terminal import in_terminal

STATEMENT = statement(limits="Time limit: 2 seconds")
SPLIT = statement(
    "Print two integers with the same sum. If there are several answers, print any of them.",
    examples=[("2 3", "0 5")],
)
PASTED = "Input\nTwo integers a and b.\nOutput\nPrint their sum.\nExample\nInput\n2 3\nOutput\n5\n"
IN_PYTHON = f'"""\n{PASTED}"""\n{SUM}'
FIRST, SECOND = (
    f"total = sum(map(int, input().split())); print({numbers})"
    for numbers in ("0, total", "total, 0")
)


def test_a_run_takes_the_examples_and_sees_a_change(space):
    space.write({"a.py": SUM, "a.md": STATEMENT})
    outcome = space.judge("run", "a.py", "--reuse")
    assert outcome.status == 0 and "a.md: 1 example, time limit 2s." in outcome.out
    space.write({"a.md": STATEMENT.replace("```\n5\n", "```\n6\n")})
    assert space.run("a.py", "--reuse").verdicts == {"a": "WA"}


def test_the_statement_does_not_refuse_the_users_cases(space):
    space.write({"a.py": SUM, "a.md": STATEMENT, "a1.in": "900 1 1\n", "a1.out": "902\n"})
    assert space.run("a.py").verdicts == {"a": "AC AC"}


def test_a_run_without_a_statement_loads_no_reader(space):
    space.write({"a.py": SUM, "a1.in": "2 3\n", "a1.out": "5\n", "README.md": STATEMENT})
    imported = space.judge("run", "a.py", cold=True, PYTHONPROFILEIMPORTTIME="1").err
    assert "judge.planning.choosing" in imported and "judge.statement" not in imported


def test_another_right_answer_is_not_blamed(space):
    space.write({"a.py": SECOND, "brute.py": FIRST, "a.md": SPLIT})
    shown = space.judge("run", "a.py", "--reuse")
    assert shown.status == 3 and "MAY BE RIGHT" in shown.out and "--checker" in shown.out
    assert space.judge("run", "a.py", "--reuse", "--checker", "lines").status == 1
    assert space.judge("run", "a.py", "--allow", "missing-checker").status == 0
    space.judge("run", "a.py", "--grade-sheet", "grades.csv")
    assert "several are right" in space.read("grades.csv")
    space.write({"x.in": "4 4\n"})
    voted = space.run("a.py", "brute.py", "--input", "x.in")
    assert voted.status == 3 and voted.verdicts == {"a": "RAN", "brute": "RAN"}
    stressed = space.judge("stress", "a.py", "--rounds", "25", "--format", "json")
    assert stressed.status == 3
    assert "missing-checker" in [gap["kind"] for gap in stressed.json["unsure"]]


def test_a_misread_example_does_not_fail_right_code(space):
    space.write({"a.py": SUM, "brute.py": SUM, "a.md": f"{PASTED}~~~~\n"})
    shown = space.judge("run", "a.py", "--reuse", "--fail-fast")
    assert shown.status == 3 and "misread this example" in shown.out and "~~~~" in shown.out
    assert space.judge("stress", "a.py", "--rounds", "3").status in (0, 3)
    space.write({"a.py": "input(); print(6)"})
    assert space.judge("run", "a.py").status == 1


def test_examples_that_cannot_be_read_are_named(space):
    space.write({"a.py": SUM, "a.md": statement(examples=()) + "## Sample\n\n```\n2 3\n5\n```\n"})
    assert "it has examples" in space.judge("run", "a.py").err
    space.write({"a1.in": "1 1\n", "a1.out": "2\n"})
    assert "could not read its examples" in space.judge("run", "a.py").out


def test_no_input_is_made_from_the_statement_of_a_dialogue(space):
    text = statement("This is an interactive problem. Flush the output after each query.")
    space.write({"a.py": "input(); input()", "brute.py": SUM, "a.md": text})
    outcome = space.judge("stress", "a.py", "--rounds", "3")
    assert outcome.status == 2 and "--interactor" in outcome.err


def test_add_saves_a_pasted_statement_with_a_very_long_line(space):
    space.write({"a.py": SUM})
    text = STATEMENT.replace("two heaps", "very " * 1000 + "löw heaps")
    with in_terminal(space, "add", "a.py") as terminal:
        terminal.press(b"", then="the whole statement")
        terminal.press(text.replace("\n", "\r").encode() + b"\x04", then="1 example, time limit 2s")
        assert terminal.status() == 0
    assert space.read("a.md") == text and space.run("a.py").verdicts == {"a": "AC"}


def test_add_overwrites_nothing(space):
    def add(text, *options):
        return space.judge("add", "a.py", *options, stdin=text.encode()).out

    space.write({"a.py": SUM, "a.md": "my notes"})
    assert "Saved the statement in a.statement.md" in add(STATEMENT)
    assert "already" in add(STATEMENT)
    assert "goes on using a.statement.md" in add(SPLIT)
    assert "already example-1" in add("2 3\n")
    assert "Added a1" in add(STATEMENT, "--input", "-")
    saved = [space.read(name) for name in ("a.md", "a.statement.md", "a.statement-2.md")]
    assert saved == ["my notes", STATEMENT, SPLIT]


def test_add_starts_a_problem_from_a_statement_file(space):
    space.write({"task.txt": STATEMENT, "notes.txt": "Think first."})
    assert space.judge("add", "p", "--statement", "notes.txt").status == 2
    space.write({"p.tex": r"\section*{Input} \input{rest}", "rest.tex": "One integer $n$."})
    assert "other files" in space.judge("add", "p", "--statement", "p.tex").err
    assert not (space.root / "cases").exists()
    assert "1 example" in space.judge("add", "p", "--statement", "task.txt").out
    assert space.read("cases/p/statement.md") == STATEMENT


def test_describe_shows_the_words_and_saves_what_is_unread(space):
    rule = "The heaps are pleasant to look at."
    space.write({"a.py": SUM, "a.md": STATEMENT})
    shown = space.judge("describe", "a.py").out
    assert "# from: The only line contains two integers a and b (1 ≤ a, b ≤ 50)." in shown
    assert "# Time limit 2s" in shown and "delete this line" not in shown
    space.write({"a.md": STATEMENT.replace("50$).", f"50$). {rule}")})
    assert space.judge("describe", "a.py", "--save").status == 0
    saved = space.read("a.yaml")
    assert "delete this line" in saved and saved.endswith(f"# - {rule}\n")
    space.write({"a1.in": "51 1\n"})
    assert space.run("a.py").verdicts == {"a": "AC JE"}


@pytest.mark.parametrize("options", [(), ("--untrusted",), ("--reuse",)])
def test_a_source_that_holds_the_statement_is_still_judged(space, options):
    space.write({"a.py": IN_PYTHON})
    assert space.run("a.py", "--statement", "a.py", *options).verdicts == {"a": "AC"}


def test_a_header_that_holds_the_statement_is_still_compiled(space):
    need("gcc")
    main = 'int main() { whole a, b; scanf("%d %d", &a, &b); printf("%d", a + b); }'
    space.write({"a.c": f'#include "a.h"\n{main}', "a.yaml": "statement: a.h"})
    space.write({"a.h": f"/*\n{PASTED}*/\n#include <stdio.h>\ntypedef int whole;\n"})
    assert space.run("a.c").verdicts == {"a": "AC"}


def test_an_author_whose_source_is_named_as_the_statement_stays_in_the_class(space):
    space.write({"class/ann.py": IN_PYTHON, "class/bob.py": SUM, "cases/p.yaml": "time_limit: 3s"})
    outcome = space.run("p", "-s", "class", "--statement", "class/ann.py")
    assert outcome.verdicts == {"ann": "AC", "bob": "AC"}


@pytest.mark.parametrize("command", ["run a.py", "run", "stress a.py", "describe a.py"])
def test_with_no_cases_a_statement_in_the_source_is_pointed_out(space, command):
    space.write({"a.py": IN_PYTHON, "brute.py": SUM})
    outcome = space.judge(*command.split())
    assert outcome.status == 2 and "--statement a.py" in outcome.out + outcome.err


def test_a_run_with_no_cases_says_why_the_named_statement_gave_none(space):
    space.write({"a.py": SUM, "t.md": statement(examples=()) + "## Sample\n\n```\n2 3\n5\n```\n"})
    assert "could not read its examples" in space.judge("run", "a.py", "--statement", "t.md").out


def test_a_failure_says_that_the_file_in_its_heading_holds_the_case(space):
    space.write({"a.py": "1 / 0", "a.md": STATEMENT})
    assert "a on example-1  (case from a.md)" in space.judge("run", "a.py").out


def test_bench_does_not_time_or_blame_a_misread_example(space):
    space.write({"a.py": SUM, "a.md": f"{PASTED}~~~~\n"})
    alone = space.judge("bench", "a.py", "--time", "0.1s")
    assert alone.status in (2, 3) and "misread" in alone.out + alone.err
    space.write({"a1.in": "1 1\n", "a1.out": "2\n"})
    outcome = space.judge("bench", "a.py", "--time", "0.1s")
    assert outcome.status == 3 and "while being timed" not in outcome.out
