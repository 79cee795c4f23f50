"""The command. Programs spin for a set CPU time, so that no assertion depends on the machine."""

import subprocess

import pytest
from driver import ONE_CASE, need


def spinning(milliseconds, answer=5):
    wait = f"end = time.process_time() + ({milliseconds}) / 1000\nwhile time.process_time() < end: pass"
    return f"import time\nn = int(input().split()[0])\n{wait}\nprint({answer})"


def bench(space, *arguments):
    return space.judge("bench", "p", "--format", "json", "--time", "1s", *arguments)


def test_a_wrong_solution_is_never_ranked(space):
    outcome = bench(space.problem(fast_py=spinning(5), slow_py=spinning(80), wrong_py="print(6)"))
    (comparison,) = outcome.json["comparisons"]
    assert (comparison["a"], comparison["b"], comparison["verdict"]) == ("fast", "slow", "faster")
    assert comparison["low"] < comparison["ratio"] < comparison["high"] < 1
    assert [(t["solution"], len(t["cpu_ms"]) >= 3) for t in outcome.json["timings"]] == [
        ("fast", True),
        ("slow", True),
    ]
    assert (outcome.status, outcome.json["left_out"][0]["solution"]) == (1, "wrong")


def test_start_up_is_pointed_out(space):
    outcome = space.problem(a_sh="echo 5", b_sh="echo 5").judge("bench", "--time", "1ms")
    assert "start-up is over half" in outcome.err


def test_growth_with_a_solution_that_drops_out(space):
    space.problem(
        "generator: ../gen.sh\ntime_limit: 300ms",
        line_py=spinning("n * 5"),
        square_py=spinning("n * n * 1.5"),
    )
    report = bench(
        space.write({"gen.sh": "echo $2"}), "--sizes", "3,6,12,24,32", "--predict", "1e3"
    ).json
    line, square = report["growth"]
    assert 0.7 < line["exponent"] < 1.5 < square["exponent"] and line["low"] < line["high"]
    assert (square["timed_out_at"], [point["size"] for point in square["points"]]) == (
        24,
        [3, 6, 12],
    )
    assert line["prediction"]["low"] > 0.3


def test_a_generator_that_ignores_the_size_is_refused(space):
    space.problem("generator: ../gen.sh", a_sh="echo 5").write({"gen.sh": "echo 1"})
    assert "ignores the size that it is given" in bench(space, "--sizes", "10,20").err


def test_against_a_revision(space):
    need("git")

    def git(*words):
        command = ["git", "-c", "user.name=t", "-c", "user.email=t@example.org", *words]
        return subprocess.run(command, cwd=space.root, check=True, capture_output=True).stdout

    space.problem(a_py="import _work", _work_py=spinning(10))
    git("init"), git("add", "."), git("commit", "-m", "first")
    space.problem(_work_py=spinning(70), new_sh="echo 5")
    before = git("status", "--porcelain")
    outcome = bench(space, "--against", "HEAD")
    (comparison,) = outcome.json["comparisons"]
    assert (outcome.status, comparison["b"], comparison["verdict"]) == (1, "a@HEAD", "slower")
    lenient = "--threshold", "2000%", "--time", "1ms", "-s", "a"
    assert bench(space, "--against", "HEAD", *lenient).status == 0
    assert git("status", "--porcelain") == before
    assert bench(space, "--against", "nowhere").status == 2


@pytest.mark.parametrize(
    "arguments", [("--sizes", "5"), ("--sizes", "a,b"), ("--predict", "x"), ("--threshold", "x")]
)
def test_bad_calls(space, arguments):
    outcome = bench(space.problem(ONE_CASE, a_sh="echo 5"), *arguments)
    assert outcome.status == 2 and outcome.err.startswith("error: ")
