"""A class is OK only if all of its work was judged, and no score rests on a guess."""

import pytest
from driver import SUM, need
from grading import TWO_CASES, WRONG, graded, sheet_of, zipped


def run_on(space, files, name, *arguments):
    in_folder = {f"hw/{file}": text for file, text in files.items()}
    space.problem().write(in_folder | {"hw.zip": zipped(files)})
    return space.run("-s", name, *arguments)


@pytest.mark.parametrize(("other", "status"), [("ann/a.py", 3), ("gen.py", 0)])
def test_one_solution_is_unsure_if_it_may_be_a_class(space, other, status):
    assert run_on(space, {"main.py": SUM, other: WRONG}, "hw").status == status


@pytest.mark.parametrize(
    ("old", "current", "status", "score"), [(WRONG, SUM, 3, "2"), (SUM, WRONG, 3, "")]
)
def test_no_grade_is_firm_if_the_real_work_may_be_left_out(space, old, current, status, score):
    outcome, sheet = graded(space, {"ann/old/p.py": old, "ann/hw.py": current, "bo/a.py": SUM})
    assert (outcome.status, sheet["ann"]["score"]) == (status, score)


def test_a_file_that_loads_a_program_beside_it_gets_no_verdict_on_a_guess(space):
    space.problem().write(
        {"tries/calc.py": f"import maths\n{SUM}", "tries/maths.py": "print(end='')"}
    )
    alone = space.run("-s", "tries/calc.py")
    assert alone.status == 2 and "maths.py" in alone.err and "--trusted" in alone.err
    assert "--authors '.'" in " ".join(space.judge("run", "-s", "tries", COLUMNS="200").out.split())
    assert space.run("-s", "tries", "--authors", ".").status == 0


@pytest.mark.parametrize(("allow", "score"), [((), ""), (("--allow", "doubtful-file"), "0")])
def test_one_solution_that_may_be_a_class_gets_no_zero(space, allow, score):
    files = {"main.py": WRONG, "ann.py": SUM, "bo.py": SUM}
    run_on(space, files, "hw", "--grade-sheet", "g.csv", *allow)
    assert sheet_of(space)["hw"]["score"] == score


@pytest.mark.parametrize(
    "damage",
    [
        {"cases/p.yaml": TWO_CASES + "  - input: |\n      1 1\n#.\n    expected: 2\n"},
        {"cases/p/1.in": b"1 1\r\r", "cases/p/1.out": b"2\n"},
    ],
)
def test_a_case_that_may_be_misread_leaves_no_ok_and_no_zero(space, damage):
    space.problem().write({"hw/ann.py": SUM, "hw/bo.py": WRONG} | damage)
    assert space.run("-s", "hw", "-s", "ann").status == 3
    space.run("-s", "hw", "--grade-sheet", "g.csv")
    assert [row["percent"] for row in sheet_of(space).values()] == ["100", ""]


def test_honest_students_keep_their_modules_data_and_folders(space):
    need("gcc")
    reads_factor = (
        '#include <stdio.h>\nint main() { int a, b, k; FILE *f; if (!(f = fopen("config.txt", "r"))) return 1;'
        ' fscanf(f, "%d", &k); scanf("%d %d", &a, &b); printf("%d", k * (a + b)); }'
    )
    files = {
        "imports/main.py": f"import setup, test_utils\n{SUM}",
        "imports/setup.py": "",
        "imports/test_utils.py": "",
        "data/config.txt": "1",
        "data/main.c": reads_factor,
        "logs/main.py": f"open('logs/debug.log', 'w').write('x')\n{SUM}",
        "logs/logs/old.log": "",
        "argv/main.py": f"from sys import argv\nopen(argv[0] + '.log', 'w')\n{SUM}",
        "worker/main.py": f"WORKER = 'worker.py'\n{SUM}",
        "worker/worker.py": WRONG,
        "stale/main.py": f"import os, sys\nif os.path.exists('input.txt'): sys.stdin = open('input.txt')\n{SUM}",
        "stale/input.txt": "7 7",
        "empty/main.py": f"open('logs/run.log', 'w')\n{SUM}",
        "empty/logs/": "",
        "nested/src/main.py": f"open('data/label.txt').read()\n{SUM}",
        "nested/data/label.txt": "",
        "hidden/main.py": f"open('.config'), open('label.md')\n{SUM}",
        "hidden/.config": "",
        "hidden/label.md": "",
    }
    outcome, sheet = graded(space, {f"s_{name}": text for name, text in files.items()})
    assert {name: row["score"] for name, row in sheet.items() if row["score"] != "2"} == {}
    assert len(sheet) == 9 and outcome.status == 0


def test_a_data_file_with_input_in_its_name_is_not_swapped_for_the_case(space):
    source = (
        "zero = int(open('input_offset.txt').read())\nprint(zero + sum(map(int, input().split())))"
    )
    sheet = graded(space, {"ann/a.py": SUM, "bo/a.py": source, "bo/input_offset.txt": "0"})[1]
    assert (sheet["bo"]["score"], sheet["bo"]["verdict"]) == ("2", "")


def test_an_entry_with_no_score_is_not_listed_as_failed(space):
    files = {
        "ann/v1/p.py": SUM,
        "ann/v2/p.py": f"{SUM}# again",
        "argument/a.py": "import sys\nprint(sum(map(int, open(sys.argv[1]).read().split())))",
        "bo/a.py": SUM,
        "path/a.py": "print(sum(map(int, open('/no/such/folder/' + 'x').read().split())))",
    }
    outcome, sheet = graded(space, files)
    assert [row["score"] for row in sheet.values()] == ["", "", "2", ""]
    assert outcome.status == 3 and "never read" in sheet["path"]["note"]
    assert "FAILED" not in space.judge("run", "-s", "class.zip").out
    allowed = ("--allow", "ignored-file", "--allow", "doubtful-answer")
    assert space.run("-s", "class.zip", *allowed).status == 1
    graded(space, files | {"cy/a.py": "print(no_such_name)", "di/a.pdf": ""})
    last = space.judge("run", "-s", "class.zip", COLUMNS="200").out.splitlines()[-1]
    assert "1 of 6 solutions: cy; no score for 4: ann, argument, di, path" in last


def test_the_advice_names_a_problem_that_has_only_a_folder_of_cases(space):
    space.write({"tests/1.in": "2 3\n", "tests/1.out": "5\n", "hw/bo/4100.py": WRONG})
    space.write({"hw/ann/4100.py": SUM, "hw/ann/5200.py": WRONG, "hw/ann/tests/go.py": WRONG})
    out = " ".join(space.judge("run", "--cases", "tests", "-s", "hw").out.split())
    assert "judge run NAME --cases" in out
    out = space.judge("run", "4100", "--cases", "tests", "-s", "hw").out
    assert "1 of 2 solutions: bo" in out and "again: judge run 4100 " in out
    assert space.judge("run", "typo.py", "--cases", "tests", "-s", "hw/bo/4100.py").status == 2


def test_a_traceback_names_no_folder_of_the_judges(space):
    files = {"ann/a.py": "import lib\nlib.go(open('input.txt').read())", "bo/a.py": SUM}
    files["ann/lib.py"] = "def go(text): raise ValueError"
    stderr = graded(space, files)[0].results[0]["stderr"]
    assert "lib.py" in stderr and "up/up" not in stderr
