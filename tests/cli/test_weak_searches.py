"""A stress test is OK only if it proved something, and it ends on time."""

import base64
import re
import signal
import zlib

import pytest
from driver import need, wait_for

DOUBLE = "print(2 * int(input()))"
NUMBER = "input_format: n\nconstraints: 1 <= n <= %d\n"
QUADRATIC = """#include <stdio.h>
int main() { long n; volatile long s = 0; scanf("%ld", &n);
  for (long i = 0; i < n; i++) for (long j = 0; j < n; j++) s++;
  printf("%ld\\n", s); }"""


def folder(space, **changes):
    files = {"a_py": DOUBLE, "brute_py": DOUBLE, "a_yaml": NUMBER % 1000}
    files |= {"a1_in": "1\n", "a1_out": "2\n"} | changes
    return space.write({name.replace("_", "."): text for name, text in files.items() if text})


def stress(space, *arguments):
    return space.judge("stress", "--seed", "1", "--format", "json", *arguments)


@pytest.mark.parametrize(
    ("changes", "rounds", "kind", "phrase"),
    [
        ({}, 3, "weak-search", "only 3 rounds"),
        ({"brute_py": ""}, 25, "missing-answer", "nothing to compare"),
        ({"brute_py": "n = int(input()); assert n % 4 == 1; print(2 * n)"}, 25, "missing-answer", "gets RE"),
        ({"brute_py": "n = int(input()); assert n < 22; print(2 * n)", "a_yaml": NUMBER % 60}, 25, "missing-answer", "most inputs"),
        ({"gen_py": "print(7)"}, 25, "weak-search", "ignores its seed"),
        ({"a_py": "input(); print(2)", "brute_py": "input(); print(2)"}, 25, "weak-search", "same answer"),
        ({"a_py": "n = int(input()); print(n * 2 * (n > 1))", "gen_py": "import sys; print(sys.argv[1] + '0')"}, 25, "weak-search", "a.py fails a1"),
    ],
)  # fmt: skip
def test_a_search_that_proves_little_is_unsure(space, changes, rounds, kind, phrase):
    done = stress(folder(space, **changes), "a.py", "--rounds", rounds)
    (gap,) = done.json["unsure"]
    assert (done.status, done.json["ok"], gap["kind"]) == (3, False, kind)
    assert phrase in gap["text"]


def test_every_report_says_unsure_until_the_gap_is_allowed(space):
    words = "stress", "a.py", "--rounds", "3"
    done = folder(space).judge(*words, "--report", "r.md", "--report", "r.html")
    assert done.last_line.startswith("UNSURE") and "--allow weak-search" in done.out
    index = re.search(r'id="chunk-index">([^<]*)', space.read("r.html"))[1]
    for text in (space.read("r.md"), zlib.decompress(base64.b64decode(index)).decode()):
        assert "UNSURE" in text and "only 3 rounds" in text
    assert space.judge(*words, "--allow", "weak-search").status == 0


def test_a_search_of_every_input_is_not_weak(space):
    done = stress(folder(space, a_yaml=NUMBER % 5), "a.py")
    assert (done.status, done.json["rounds"]) == (0, 5)


def test_a_brute_force_may_refuse_large_inputs(space):
    folder(space, brute_py="n = int(input()); assert n < 900; print(2 * n)")
    assert stress(space, "a.py", "--rounds", "40").status == 0


@pytest.mark.parametrize(("right", "status"), [("2 * int(input)", 0), ("int(expected)", 3)])
def test_a_checker_is_enough_only_if_it_needs_no_answer(space, right, status):
    checker = f"def check(input, output, expected): return int(output) == {right}"
    folder(space, brute_py="", check_py=checker)
    assert stress(space, "a.py", "--checker", "check.py", "--rounds", "25").status == status


def test_a_run_that_outlasts_the_search_is_stopped_and_named(space):
    need("gcc")
    cases = NUMBER % 10**9 + "time_limit: 300s\ncases: [{input: 5, expected: 25}]"
    done = stress(space.problem(cases, a_c=QUADRATIC, b_c=QUADRATIC), "p", "--time", "1s")
    assert done.status == 3 and "on an input when time was up" in done.out


def test_an_input_that_takes_minutes_to_make_is_given_up(space):
    slow = "n = 3000000\n  1 <= a <= 99\n  abs(a[i] - a[i+1]) <= 1"
    settings = f"time_limit: 1s\ninput_format: |\n  n\n  a[n]\nconstraints: |\n  {slow}"
    folder(space, a_yaml=settings, a1_in="", a1_out="")
    done = stress(space, "a.py", "--time", "0.1s", "--shrink-time", "0.1s")
    assert done.status == 3 and "before the judge had made an input" in done.out


def test_shrinking_ends_in_the_middle_of_a_run(space):
    hangs = "n = int(input())\nwhile n < 1000: pass\nprint(0)"
    folder(space, a_py=hangs, a_yaml="time_limit: 300s\n" + NUMBER % 1000, gen_py="print(1000)")
    finding = stress(space, "a.py", "--shrink-time", "1s").json["finding"]
    assert finding["input"] == "1000\n" and "used up its time" in finding["remark"]


def test_a_failure_stands_though_there_is_no_time_to_confirm_it(space):
    hangs_again = (
        f"import os, time\nif os.path.exists(m := '{space.root}/once'): time.sleep(99)\n"
        "print(0) if input() == '7' and open(m, 'w') else print(2)"
    )
    folder(space, a_py=hangs_again, a_yaml="time_limit: 2s", gen_py="print(7)")
    times = "--time", "1s", "--shrink-time", "0.1s"
    done = stress(space, "a.py", *times, "--no-sandbox", "--jobs", "1")
    assert done.status == 1 and "too slow to try again" in done.json["finding"]["remark"]


def test_ctrl_c_ends_the_checks_after_the_search(space):
    again = f"import os, time\nif os.path.exists(m := '{space.root}/once'):\n    open(m + 'more', 'w'); time.sleep(9)\n"
    folder(space, gen_py=again + "open(m, 'w'); print(3)")
    with space.start("stress", "a.py", "--rounds", "1", "--no-sandbox") as judge:
        wait_for((space.root / "oncemore").exists)
        judge.send_signal(signal.SIGINT)
        assert b"INTERRUPTED" in judge.communicate()[0] and judge.returncode == 130
