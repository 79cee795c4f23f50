"""A solution whose answers judge others must first pass the cases with known answers."""

import subprocess
import sys

import pytest
from driver import environment

READ = "n = int(input()); a = list(map(int, input().split()))\n"
RIGHT, WRONG = READ + "print(max(a))", READ + "print(min(a))"
LIST = "input_format: |\n  n\n  a[n]\nconstraints: |\n  1 <= n <= 6\n  0 <= a <= 99\n"
SAMPLE = '  - {name: a1, input: "3\\n3 1 7\\n", expected: 7}\n'
OPEN = '  - {name: open, input: "2\\n4 5\\n"}\n'
LARGE = f'  - {{name: large, input: "40\\n{"500 " * 40}", expected: 500}}\n'


def project(space, cases, brute=WRONG, settings=LIST):
    text = f"reference: brute\n{settings}cases:\n{cases}"
    return space.problem(text, a_py=RIGHT, brute_py=brute).write({"in.txt": "2\n8 9\n"})


def users_files(space):
    paths = (path for path in space.root.rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in paths if ".judge" not in path.parts}


@pytest.mark.parametrize(
    "command",
    [
        "stress p",
        "run p -s a -k open",
        "run p -s a -k made-1",
        "run p -s a --input in.txt",
        "add p --input in.txt --from brute",
        "export p out",
    ],
)
def test_a_reference_that_fails_a_sample_is_not_believed(space, command):
    before = users_files(project(space, SAMPLE + OPEN + "  - {name: made, seeds: 1}\n"))
    done = space.judge(*command.split())
    assert done.status == 2 and "brute.py fails a1" in done.out + done.err
    assert users_files(space) == before


def test_an_audit_does_not_hold_such_a_reference_against_the_solution(space):
    before = users_files(project(space, SAMPLE))
    done = space.judge("audit", "p", "--fix", "--time", "5s")
    assert done.status == 2 and "brute.py fails a1" in done.out + done.err
    assert users_files(space) == before


def test_pytest_does_not_believe_it_either(space):
    project(space, SAMPLE + OPEN)
    command = [sys.executable, "-m", "pytest", "--judge", "-k", "open"]
    done = subprocess.run(command, cwd=space.root, env=environment(), capture_output=True)
    assert done.returncode == 1 and b"brute.py fails a1" in done.stdout


def test_a_reference_with_another_right_answer_calls_for_a_checker(space):
    files = {"a.py": "print(1, int(input()) - 1)", "brute.py": "print(int(input()) - 1, 1)"}
    space.write(files | {"a1.in": "5\n", "a1.out": "2 3\n"})
    done = space.judge("stress", "a.py", "--format", "json")
    assert (done.status, done.json["finding"]) == (2, None)
    assert "may need a checker" in done.json["error"]


@pytest.mark.parametrize(
    ("flaw", "verdict"),
    [
        ("assert n < 20", "AC"),
        ("while n > 20: pass", "AC"),
        ("assert n != 3", "JE"),
        ("a = a[:20] if n < 20 else [0]", "JE"),
    ],
)
def test_only_size_excuses_a_reference_and_never_a_wrong_answer(space, flaw, verdict):
    brute = f"{READ}{flaw}\nprint(max(a))"
    project(space, SAMPLE + LARGE + OPEN, brute, "time_limit: 500ms\n")
    assert space.run("-s", "a", "-k", "open").only["verdict"] == verdict


def test_a_crash_counts_once_the_reference_answers_a_larger_input(space):
    larger = f'  - {{name: open, input: "50\\n{"600 " * 50}"}}\n'
    project(space, SAMPLE + LARGE + larger, READ + "assert n != 40\nprint(max(a))", "")
    assert "brute.py fails large" in space.run("-s", "a", "-k", "open").only["message"]
    project(space, SAMPLE + OPEN, settings="solutions: {brute: {skip: a1}}\n")
    assert space.run("-s", "a", "-k", "open").only["verdict"] == "WA"


def test_a_majority_that_fails_a_sample_has_no_say(space):
    space.problem(f"{LIST}cases:\n{SAMPLE}{OPEN}", a_py=RIGHT, b_py=WRONG, c_py=WRONG)
    assert space.run("-k", "open").verdicts == {"a": "RAN", "b": "DIFF", "c": "DIFF"}
    space.write({"solutions/p/a.py": WRONG}).judge("export", "p", "out")
    assert (space.root / "out/open.in").exists() and not (space.root / "out/open.ans").exists()
