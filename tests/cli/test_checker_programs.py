"""Checkers and interactors that are programs."""

import textwrap

import pytest
from driver import ONE_CASE, SUM, fixture, need

FACTORS = "cases: [{input: 12, expected: 3 4}]\n"
CHECK = """
    def check(input, output, expected):
        a, b = map(int, output.split())
        return a * b == int(input) or f"{a} times {b} is not {input.strip()}"
    """
# An ICPC interactor for guessing the number in the input.
GUESSING = fixture("checkers/guessing_interactor.py")
BISECT = """low, high = 1, 100
while True:
    print(guess := (low + high) // 2, flush=True)
    if (reply := input()) == "=": break
    low, high = (guess + 1, high) if reply == ">" else (low, guess - 1)
"""


def test_a_python_check(space):
    space.problem("checker: check.py\n" + FACTORS, other_sh="echo 2 6", wrong_sh="echo 2 5")
    outcome = space.write({"cases/check.py": CHECK}).run()
    assert outcome.verdicts == {"other": "AC", "wrong": "WA"}
    assert outcome.results[1]["message"] == "2 times 5 is not 12"


@pytest.mark.parametrize(
    ("checker", "source", "verdict"),
    [
        ("c.py", "def check(i, o, e): pass", "AC"),
        ("c.py", "def check(i, o, e): return False", "WA"),
        ("c.py", "def check(i, o, e): return 1", "JE"),
        ("c.py", "def check(i, o, e): 1 / 0", "JE"),
        ("c.py", "def check(i, o, e): exit(0)", "JE"),
        ("c.py", "def check(", "JE"),
        (
            "icpc c.sh x",
            'read n; [ "$n $4" = "5 x" ] && cmp "$2" <(echo 5) && [ -d "$3" ] && exit 42',
            "AC",
        ),
        ("icpc c.sh", "exit 43", "WA"),
        ("icpc c.sh", "exit 0", "JE"),
        ("icpc c.sh", "kill -9 $$", "JE"),
        ("icpc c.sh", 'touch "$3nextpass.in"; exit 42', "JE"),
        ("testlib c.sh", 'cmp "$2" "$3" && grep -q "2 3" "$1"', "AC"),
        ("testlib c.sh", "echo wrong answer >&2; exit 1", "WA"),
        ("testlib c.sh", "exit 2", "WA"),
        ("testlib c.sh", "exit 3", "JE"),
        ("testlib c.sh", "echo 'partially correct (0) hm' >&2", "WA"),
        ("testlib c.sh", "echo 'points 0.5' >&2; exit 7", "WA"),
        ("testlib c.py", "1 / 0", "JE"),
    ],
)
def test_how_a_checker_ends(space, checker, source, verdict):
    name = next(word for word in checker.split() if "." in word)
    outcome = (
        space.problem(f"checker: {checker}\n{ONE_CASE}", a_py=SUM)
        .write({f"cases/{name}": source})
        .run()
    )
    assert (outcome.only["verdict"], outcome.status) == (verdict, ["AC", "WA", "JE"].index(verdict))


def test_a_compiled_checker(space):
    need("gcc")
    source = '#include <stdio.h>\nint main() { int a, b; scanf("%d %d", &a, &b); return a * b == 12 ? 42 : 43; }'
    space.problem("checker: icpc c.c\n" + FACTORS, a_sh="echo 1 12", b_sh="echo 1 1").write(
        {"cases/c.c": source}
    )
    assert space.run().verdicts == {"a": "AC", "b": "WA"}


def test_a_checker_in_stress_and_bench(space):
    wrong = "n = int(input()); print(1, min(n, 50))"
    space.problem(
        "checker: check.py\ngenerator: gen.py\n" + FACTORS, a_py="print(input(), 1)", b_py=wrong
    )
    space.write(
        {"cases/check.py": CHECK, "cases/gen.py": "import random; print(random.randint(1, 999))"}
    )
    assert len(space.judge("bench", "p", "--time", "1ms", "--format", "json").json["timings"]) == 2
    finding = space.judge("stress", "p", "-s", "b", "--seed", "1", "--format", "json").json[
        "finding"
    ]
    assert finding["input"] == "51\n"


def interactive(space, interactor=GUESSING, cases=1, **solutions):
    text = "interactor: icpc talk.py\ntime_limit: 500ms\ncases:\n" + "- input: 37\n" * cases
    return space.problem(text, **solutions).write({"cases/talk.py": interactor})


def test_the_side_that_failed_gets_the_blame(space):
    interactive(
        space,
        right_py=BISECT,
        wrong_sh="echo 500; sleep 20",
        silent_sh=":",
        crash_sh="echo 50; exit 3",
        late_py=BISECT + "1 / 0",
        unflushed_py="import sys; sys.stdout.write('50\\n'); sys.stdin.readline()",
        asleep_sh="sleep 20",
    )
    outcome = space.run()
    blamed = {
        "wrong": "WA",
        "silent": "WA",
        "crash": "RE",
        "late": "RE",
        "unflushed": "TLE",
        "asleep": "TLE",
    }
    assert outcome.verdicts == {"right": "AC"} | blamed
    results = {result["solution"]: result for result in outcome.results}
    assert (
        "flush" in results["unflushed"]["message"] and results["wrong"]["message"] == "a bad guess"
    )
    assert [line.strip() for line in results["crash"]["conversation"]] == [
        "solution: 50",
        "interactor: <",
    ]


@pytest.mark.parametrize(
    ("source", "verdict"),
    [("echo 500; exit 3", "WA"), ("echo 50; exit 3", "RE"), ("echo 37", "AC")],
)
def test_races_end_the_same_way_100_times(space, source, verdict):
    assert interactive(space, cases=100, a_sh=source).run("-j4").verdicts == {
        "a": " ".join([verdict] * 100)
    }


@pytest.mark.parametrize("interactor", ["1 / 0", "input()"])
def test_a_broken_interactor_is_je(space, interactor):
    assert interactive(space, interactor, a_py=BISECT).run().verdicts == {"a": "JE"}


def test_two_that_both_talk_without_listening_do_not_deadlock(space):
    talk = "import sys; print('x' * 3_000_000, flush=True); heard = sys.stdin.readline()\n"
    interactive(space, talk + "sys.exit(42 if len(heard) == 3_000_001 else 43)", a_py=talk)
    assert space.run().verdicts == {"a": "AC"}


def test_a_testlib_interactor_hands_its_file_to_the_checker(space):
    cases = "interactor: testlib talk.sh\ncases: [{input: 2 3, expected: 5}]"
    space.problem(cases, a_py=SUM, b_sh="echo 6").write(
        {"cases/talk.sh": 'cat "$1"; read n; echo $n > "$2"'}
    )
    assert space.run().verdicts == {"a": "AC", "b": "WA"}


def test_subtasks(space):
    text = """
        subtasks:
          small: {score: 30, cases: "s*"}
          each: {score: 50, cases: "*", aggregation: sum}
          gated: {score: 20, cases: s1, requires: each}
        cases:
          - {name: s1, input: 2 3, expected: 5}
          - {name: big, input: 9 9, expected: 18}
        """
    space.problem(text, all_py=SUM, some_sh="echo 5")
    assert [solution["score"] for solution in space.run().json["solutions"]] == [100, 55]
    assert "some   30/30  25/50   0/20   55/100" in space.judge("run").out


@pytest.mark.parametrize(
    ("start", "status", "verdict"),
    [
        ("partially correct (0)", 0, "WA"),
        ("points 0.5", 7, "WA"),
        ("points 1", 7, "AC"),
        ("points points_info=half", 7, "WA"),
        ("points points_info=1", 7, "AC"),
        ("wrong answer", 1, "WA"),
    ],
)
@pytest.mark.parametrize("length", [2500, 32_000])
def test_testlibs_verdict_is_at_the_start_of_its_message(space, start, status, verdict, length):
    checker = f"echo debugging >&2; echo '{start}' {'x' * length} >&2; exit {status}"
    result = (
        space.problem(f"checker: testlib c.sh\n{ONE_CASE}", a_py=SUM)
        .write({"cases/c.sh": checker})
        .run()
        .only
    )
    assert result["verdict"] == verdict and result["message"].startswith(start)


def test_a_checkers_scores_count_without_an_expected_output(space):
    text = "checker: icpc c.sh\nsubtasks: {all: {score: 100, cases: '*', aggregation: sum}}\ncases: [input: 1]"
    space.problem(
        text, a_sh="read n; echo 0.25", b_sh="read n; echo 0.75", c_sh="read n; echo 0.25"
    )
    space.write({"cases/c.sh": 'cat > "$3score_multiplier.txt"; exit 42'})
    for options in ((), ("--reference", "a")):
        assert [solution["score"] for solution in space.run(*options).json["solutions"]] == [
            25,
            75,
            25,
        ]
    assert "agree" not in space.judge("run").out


def test_a_case_in_several_subtasks_scores_in_each_by_its_own_worth(space):
    text = """
        checker: icpc c.sh
        subtasks:
          samples: {score: 0, cases: a}
          big: {score: 80, cases: a, aggregation: min}
          small: {score: 20, cases: a, aggregation: min}
        """
    space.problem(textwrap.dedent(text) + ONE_CASE, full_sh="echo 1", half_sh="echo 0.5")
    space.write({"cases/c.sh": 'cat > "$3score_multiplier.txt"; exit 42'})
    assert [solution["score"] for solution in space.run().json["solutions"]] == [100, 50]


@pytest.mark.parametrize("turns", [0, 2000], ids=["relayed", "direct"])
def test_either_side_may_close_its_output_and_wait(space, turns):
    talk = f"import os, sys\nfor _ in range({turns}): print(flush=True); input()\n"
    echo = f"import os, sys\nfor _ in range({turns}): input(); print(flush=True)\n"
    closes = "print(37, flush=True); os.close(1)\n"
    interactive(
        space,
        talk + closes + "sys.exit(42 if input() == '37' else 43)",
        a_py=echo + "print(sys.stdin.read())",
    )
    assert space.run().verdicts == {"a": "AC"}
    interactive(
        space,
        talk + "sys.exit(42 if sys.stdin.read() == '37\\n' else 43)",
        a_py=echo + closes + "sys.stdin.read()",
    )
    assert space.run().verdicts == {"a": "AC"}


def test_a_long_conversation_goes_over_one_pipe_and_blames_the_same_side(space):
    talk = """
        import os, sys
        for n in range(2000):
            print(n, flush=True)
            if sys.stdin.readline() != f"{n}\\n": sys.exit(43)
        sys.exit(42 if sys.stdin.readline() == f"{os.fstat(1).st_ino}\\n" else 43)
        """
    start = "import os, time\nfor _ in range(1999): print(input(), flush=True)\n"
    interactive(
        space,
        talk,
        right_py=start + "print(input()); print(os.fstat(0).st_ino)",
        wrong_py=start + "print('no', flush=True); input(); input()",
        crash_py=start + "1 / 0",
        silent_py=start + "input(); input()",
    )
    outcome = space.run()
    assert outcome.verdicts == {"crash": "RE", "right": "AC", "silent": "TLE", "wrong": "WA"}
    assert "solution: no" in " ".join(outcome.results[3]["conversation"])


def test_the_interactors_own_time_does_not_count_against_the_solution(space):
    slow = (
        "import time\nwhile time.process_time() < 2: pass\nprint(1, flush=True); input(); exit(42)"
    )
    interactive(space, slow, a_py="import time; input(); time.sleep(0.4); print(1)")
    assert space.run().verdicts == {"a": "AC"}


def test_codingames_readline_reads_one_line(space):
    need("node")
    source = "print(50); if (readline() == '<') print(37); if (readline() != '=' || readline() !== null) throw 1"
    assert interactive(space, a_js=source).run("--time-limit", "2s").verdicts == {"a": "AC"}


def test_what_a_testlib_interactor_passes_on_is_compared_without_an_expected_output(space):
    space.problem(
        "interactor: testlib talk.sh\ncases: [input: 2 3]", a_py=SUM, b_sh="read n; echo 6"
    )
    space.write({"cases/talk.sh": 'cat "$1"; read n; echo $n > "$2"', "gen.sh": "echo $1 1"})
    outcome = space.judge("run")
    assert "nothing checked it" in outcome.err and "2 doubtful" in outcome.last_line
    assert space.run("--reference", "a").verdicts == {"a": "RAN", "b": "WA"}
    stress = (
        "stress",
        "p",
        "--generator",
        "gen.sh",
        "--reference",
        "a",
        "--no-save",
        "--shrink-time",
        "1ms",
    )
    assert space.judge(*stress).status == 1
    assert space.judge("add", "p", "--input", "-", "--from", "a", stdin=b"4 4\n").status == 0
    assert space.run("-k", "added*").verdicts == {"a": "AC", "b": "WA"}


def test_an_output_that_nothing_checked_gets_no_score(space):
    space.problem("subtasks: {all: {score: 9, cases: '*'}}\ncases: [input: 2 3]", a_py=SUM)
    assert "score" not in space.run().json["solutions"][0]
