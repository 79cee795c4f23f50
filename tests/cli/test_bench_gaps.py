"""A benchmark names no winner, and passes no revision, without timing what matters."""

import base64
import re
import signal
import subprocess
import zlib

import pytest
from driver import need, wait_for

# The input is the answer. `cost` is the CPU time in ms, so that nothing depends on the machine.
SPIN = """import time
n = int(input())
end = time.process_time() + ({cost}) / 1000
while time.process_time() < end: pass
print(n)
"""
FORMULA, LOOP = SPIN.format(cost="40 if n == 1 else 20"), SPIN.format(cost="400 if n > 99 else 0")
STEADY, IDLE = SPIN.format(cost=30), SPIN.format(cost=0)
GROWING = "generator: ../gen.sh\ntime_limit: 500ms\n"


def cases(*sizes):
    return "cases:\n" + "".join(f"  - {{name: n{n}, input: {n}, expected: {n}}}\n" for n in sizes)


def bench(space, *arguments):
    return space.judge("bench", "--time", "1ms", *arguments)


def commit(space):
    need("git")
    for words in (["init"], ["add", "."], ["commit", "-m", "first"]):
        command = ["git", "-c", "user.name=t", "-c", "user.email=t@example.org", *words]
        subprocess.run(command, cwd=space.root, check=True, capture_output=True)
    return space


def kinds(done):
    assert done.json["ok"] == (done.status == 0)
    return done.status, [gap["kind"] for gap in done.json["unsure"]]


def test_the_costliest_case_is_always_timed(space):
    done = bench(space.problem(cases(1, 2, 3, 100), formula_py=FORMULA, loop_py=LOOP), "--format", "json")  # fmt: skip
    assert [timing["solution"] for timing in done.json["timings"]] == ["formula", "loop"]
    assert kinds(done) == (0, []) and min(done.json["timings"][1]["cpu_ms"]) >= 400


def test_a_slowdown_on_a_case_that_was_cheap_fails(space):
    commit(space.problem(cases(1, 2, 3, 100), a_py=FORMULA)).problem(cases(1, 2, 3, 100), a_py=LOOP)
    done = bench(space, "--against", "HEAD")
    assert done.status == 1 and "slower than it was" in done.last_line


def test_a_case_that_one_solution_skips_is_still_timed_for_the_others(space):
    settings = "solutions: {naive: {skip: [n100]}}\n" + cases(1, 100)
    space.problem(settings, formula_py=FORMULA, loop_py=LOOP, naive_py=IDLE)
    done = bench(space)
    assert done.status == 0 and "formula" in done.last_line and "naive" not in done.last_line
    assert "rows skipped" in done.out


def test_a_file_for_another_part_is_not_the_winner(space):
    parts = "solutions: {one: {part: 1}, two: {part: 2}, too: {part: 2}}\n"
    settings = parts + "cases: [{input: 100, expected: {part1: 100, part2: 100}}]"
    done = bench(space.problem(settings, one_py=IDLE, two_py=STEADY, too_py=LOOP))
    assert done.status == 0 and "two" in done.last_line and "one " not in done.last_line


@pytest.mark.parametrize("old", [{}, {"b_py": "print(0)"}])
def test_a_solution_with_no_old_version_to_compare_with_is_unsure(space, old):
    commit(space.problem(cases(1), a_py=STEADY, **old)).problem(cases(1), b_py=STEADY)
    options = "--against", "HEAD", "--threshold", "200%", "--format", "json"
    assert kinds(bench(space, *options)) == (3, ["missing-solution"])
    assert kinds(bench(space, *options, "--allow", "missing-solution")) == (0, [])


def test_an_old_version_that_timed_out_is_compared_on_the_other_cases(space):
    settings = "time_limit: 200ms\n" + cases(1, 100)
    commit(space.problem(settings, a_py=LOOP)).problem(settings, a_py=SPIN.format(cost=60))
    assert bench(space, "--against", "HEAD").status == 1


def test_an_old_version_that_loads_todays_helper_is_unsure(space):
    source = f"import sys; sys.path.insert(0, {str(space.root / 'lib')!r}); import work"
    commit(space.problem(cases(100), a_py=source).write({"lib/work.py": STEADY}))
    space.write({"lib/work.py": SPIN.format(cost=90)})
    done = bench(space, "--against", "HEAD", "--threshold", "100%")
    assert done.status == 3 and "lib/work.py" in done.out


def test_a_winner_that_waits_is_unsure(space):
    done = bench(space.problem(cases(1), a_py=IDLE + "time.sleep(1)", b_py=STEADY))
    assert done.status == 3 and done.last_line.startswith("UNSURE") and "waits" in done.out


def test_a_revision_is_not_passed_on_start_up_alone(space):
    commit(space.problem(cases(1), a_sh="echo 1"))
    options = "--against", "HEAD", "--threshold", "500%", "--format", "json", "--time", "300ms"
    assert kinds(bench(space, *options)) == (3, ["weak-timing"])


def test_a_quicker_language_does_not_win_on_start_up_alone(space):
    need("gcc")
    space.problem(cases(1), a_c='#include <stdio.h>\nint main() { puts("1"); }', b_py="print(1)")
    done = bench(space, "--cold", "--time", "1s", "--format", "json")
    assert kinds(done) == (3, ["weak-timing"])


def test_a_missing_language_is_unsure_in_every_format_and_among_several_problems(space):
    space.problem(cases(1), a_py=STEADY).write({"cases/q.yaml": cases(1), "solutions/q/b.zz": ""})
    space.write(
        {"languages.yaml": "zz: {extensions: [.zz], interpreter: no-such, run: '{interpreter}'}"}
    )
    done = bench(space, "--format", "json", "--report", "r.md", "--report", "r.html")
    assert kinds(done) == (3, ["missing-language"])
    (packed,) = re.findall(r'id="chunk-index">([^<]*)', space.read("r.html"))
    for text in (space.read("r.md"), zlib.decompress(base64.b64decode(packed)).decode()):
        assert "UNSURE" in text and "cannot run here" in text


def test_a_solution_that_timed_out_is_never_predicted_to_fit(space):
    space.problem(GROWING + cases(1), a_py=SPIN.format(cost="n * 10 if n < 9 else 9999"))
    done = bench(space.write({"gen.sh": "echo $2"}), "--sizes", "2,4,8,9", "--predict", "10")
    assert done.status == 0 and "too slow" in done.out


def test_a_prediction_is_measured_or_else_unsure(space):
    space.problem(GROWING + cases(1), a_py=SPIN.format(cost=100)).write({"gen.sh": "echo $2"})
    options = "--sizes", "10,20", "--format", "json", "--predict"
    assert kinds(bench(space, *options, "1000")) == (3, ["weak-timing"])
    done = bench(space, *options, "20")
    assert kinds(done) == (0, []) and done.json["growth"][0]["prediction"]["seconds"] >= 0.1


def test_a_quick_solution_gets_larger_sizes_for_its_prediction(space):
    space.problem(GROWING + cases(1), a_py=SPIN.format(cost="n / 4")).write({"gen.sh": "echo $2"})
    done = bench(space, "--sizes", "2,4", "--predict", "1000", "--format", "json")
    assert kinds(done) == (0, []) and done.json["growth"][0]["prediction"]["seconds"] > 0.1


def test_ctrl_c_ends_a_benchmark(space):
    space.problem("time_limit: 200s\n" + cases(1), a_py=SPIN.format(cost=200))
    with (space.root / "log").open("wb") as log:
        judge = space.start("bench", "--time", "200s", "--log-level", "info", stderr=log)
        wait_for(lambda: space.read("log").count("a on n1") > 2)
        judge.send_signal(signal.SIGINT)
        out, _ = judge.communicate(timeout=30)
    assert judge.returncode == 130 and b"INTERRUPTED" in out


def test_guessed_inputs_carry_no_prediction_and_blame_no_solution(space):
    sample = "cases: [{input: '3', expected: 3}, {input: '5', expected: 5}]"
    space.problem(sample, a_py=STEADY)
    options = "--sizes", "4,8", "--predict", "8", "--format", "json"
    assert kinds(bench(space, *options)) == (3, ["weak-timing"])
    done = bench(space.problem(sample, b_py=STEADY + "assert n < 6"), *options)
    assert done.status == 3 and done.json["left_out"][0]["solution"] == "b"
