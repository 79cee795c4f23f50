"""The commands, in a folder with no project."""

import json

import pytest
from driver import ONE_CASE, SUM, need, need_sandbox
from terminal import in_terminal

SAMPLES = {"a1.in": "2 3\n", "a1.out": "5\n", "b1.in": "2 3\n", "b1.out": "6\n"}
PRODUCT = "a, b = map(int, input().split()); print(a * b)"


def test_a_run_says_which_cases_it_took_and_how_to_run_one_again(space):
    space.write({"a.py": SUM, "b.py": SUM, **SAMPLES})
    outcome = space.judge("run")
    assert outcome.status == 1 and "The cases are from b1.in with b1.out." in outcome.out
    again = outcome.out.partition("again: judge run ")[2].splitlines()[0].split()
    assert space.run(*again).verdicts == {"b": "WA"}
    assert not (space.root / ".judge").exists()


def test_a_solution_cannot_read_the_answer_beside_it(space):
    need_sandbox("namespaces")
    space.write(
        {"a.py": f"input(); print(open('{space.root}/a1' + '.o' + 'ut').read())", **SAMPLES}
    )
    assert space.run("a.py").only["verdict"] != "AC"


def test_stress_finds_its_tools_and_saves_for_that_problem_alone(space):
    generator = "import random; print(random.randint(0, 9), random.randint(0, 9))"
    wrong = "print(min(sum(map(int, input().split())), 7))"
    space.write({"a.py": wrong, "b.py": PRODUCT, "a_brute.py": SUM, "gen.py": generator, **SAMPLES})
    outcome = space.judge("stress", "a.py", "--seed", "1")
    assert outcome.status == 1 and "a_brute.py" in outcome.err and "gen.py" in outcome.err
    assert space.run().verdicts == {"a": "WA AC", "a_brute": "AC AC", "b": "AC"}


def test_bench_takes_the_cases_of_the_first_source(space):
    space.write({"a.py": SUM, "x.py": SUM, **SAMPLES})
    outcome = space.judge("bench", "a.py", "-s", "x.py", "--time", "300ms", "--format", "json")
    assert len(outcome.json["timings"]) == 2 and "a1.in" in outcome.err


def test_add_asks_for_a_case_and_keeps_a_very_long_line(space):
    space.write({"a.py": SUM, "in1.txt": "2 3\n", "ans1.txt": "5\n"})
    with in_terminal(space, "add", "a.py") as terminal:
        terminal.press(b"", then="Paste the input")
        terminal.press(b"1 " * 3000 + b"x\x7f1\r\x04", then="Paste the right answer")
        terminal.press(b"3001\x04", then="Added")
        assert terminal.status() == 0
    assert (space.read("in2.txt"), space.read("ans2.txt")) == ("1 " * 3000 + "1\n", "3001\n")
    assert space.run("a.py").verdicts == {"a": "AC AC"}


def test_add_starts_a_source_from_the_template(space):
    space.write({"template.py": SUM, "five": "5\n"})
    assert space.judge("add", "c2.py", "--expected", "five", stdin=b"2 3\n").status == 0
    assert space.read("c2-1.in") == "2 3\n" and space.run().verdicts == {"c2": "AC"}
    refused = space.judge("add", "d", stdin=b"1\n")
    assert refused.status == 2 and "judge add d.py" in refused.err
    assert space.judge("add", "e.py").status == 2 and not (space.root / "e.py").exists()


def test_add_starts_a_problem_in_a_project(space):
    assert space.judge("add", "p", stdin=b"2 3\n").status == 0
    space.write({"solutions/p/a.py": SUM, "template.py": PRODUCT})
    assert space.judge("add", "q", stdin=b"2 3\n").status == 0
    assert [result["output"] for result in space.run().results] == ["5\n", "6\n"]


def test_import_copies_the_template_from_the_configuration_folder(space):
    problem = {"name": "A", "tests": [{"input": "2 3\n", "output": "5\n"}]}
    space.write({"config/puzzle-judge/template.py": SUM, "p.json": json.dumps(problem)})
    outcome = space.judge("import", "p.json", XDG_CONFIG_HOME=str(space.root / "config"))
    assert "solutions/a/main.py" in outcome.out and space.run().verdicts == {"main": "AC"}


def test_import_keeps_a_solution_that_is_already_there(space):
    space.problem(ONE_CASE).write({"solutions/a/main.py": SUM, "template.py": PRODUCT})
    space.write({"p.json": json.dumps({"name": "A", "tests": []})}).judge("import", "p.json")
    assert space.read("solutions/a/main.py") == SUM


def test_an_answer_file_that_the_run_writes_is_not_trusted(space):
    source = "print(int(input()) * 3, file=open('tuo.woc'[::-1], 'w'))"
    space.write({"cow.py": source, "cow.in": "1\n", "cow.out": "3\n"})
    outcome = space.run("cow.py")
    assert outcome.only["verdict"] == "RAN" and "writes cow.out itself" in outcome.err


def test_a_macro_may_name_the_files(space):
    need("gcc")
    source = """
        #include <stdio.h>
        #define file(x) freopen(#x".in", "r", stdin); freopen(#x".out", "w", stdout);
        int main() { file(cow); int n = 0; scanf("%d", &n); printf("%d", n * 3); }
    """
    space.write({"cow.c": source, "cow.in": "1\n", "cow.ans": "3\n"})
    assert space.run("cow.c").only["verdict"] == "AC"


def test_a_solution_that_reads_nothing_is_told_both_ways_to_get_a_file(space):
    space.write({"a.py": "print(0)", **SAMPLES})
    words = " ".join(space.judge("run", "a.py").out.split())
    assert "--input-file NAME" in words and 'args: "{input}"' in words


def test_add_says_what_it_wrote(space):
    space.write({"B.py": SUM, "B.in1": "2 3\n", "B.out1": "5\n"})
    added = space.judge("add", "B.py", "--from", "B.py", stdin=b"1 1\n")
    assert f"Added {space.run().results[1]['case']} in B.in2 and B.out2." in added.out
    assert "found no template.cpp" in space.judge("add", "c.cpp", stdin=b"1\n").out


def cph(answer, **fields):
    tests = [{"input": "2 3\n", "output": answer}]
    return {
        ".cph/.a.py_0f.prob": json.dumps({"name": "A", "tests": tests, "srcPath": "a.py", **fields})
    }


def test_cph_cases_are_compared_as_cph_does(space):
    assert space.write({"a.py": SUM, **cph("\n  5\t\n")}).run("a.py").status == 0
    space.judge("import", ".cph/.a.py_0f.prob")
    assert space.run("a", "-s", "a.py").status == 0


@pytest.mark.parametrize("is_cph", [False, True])
def test_a_checker_that_is_not_used_gives_neither_ok_nor_wa(space, is_cph):
    def case(answer):
        pair = {"a1.in": "2 3\n", "a1.out": answer, "checker.py": "def check(*texts): return True"}
        return cph(answer, customCheckerPath="/my/checker.py") if is_cph else pair

    assert space.write({"a.py": SUM, **case("5\n")}).run("a.py").status == 3
    result = space.write(case("five\n")).run("a.py").only
    assert result["verdict"] == "JE" and "checker.py" in result["message"]
    assert space.run("a.py", "--checker", "lines").status == 1
    space.write({"a.yaml": "checker: any.py", "any.py": "def check(*texts): return True"})
    assert space.run("a.py").status == 0


@pytest.mark.parametrize("words", [("--input", "big/1.in"), ("--cases", "big")])
def test_a_source_keeps_its_settings_on_other_inputs(space, words):
    slow = "import time\nwhile time.process_time() < 3: pass\nprint(5)"
    space.write({"a.py": slow, "a.yaml": "time_limit: 100ms", "big/1.in": "2 3", "big/1.out": "5"})
    assert space.run("a.py", *words).only["verdict"] == "TLE"
