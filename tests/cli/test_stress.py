import signal
import subprocess
import sys

import pytest
from driver import wait_for

from judge.formats.project import ProjectFiles

GENERATOR = "import random\nn = random.randint(1, 30); print(n); print(*(random.randint(-99, 99) for _ in range(n)))"
# Shrinking soon runs out of other choices to try for this one.
FEW_CHOICES = GENERATOR.replace("1, 30", "1, 4").replace("-99, 99", "0, 1")
SMALL = GENERATOR.replace("1, 30", "1, 5").replace("-99, 99", "0, 3")
UNSHRUNK = "--shrink-time", "0.001ms"
READ = "input(); a = list(map(int, input().split()))\n"
RIGHT, WRONG = READ + "print(max(a))", READ + "print(max(a[:-1] or a))"
VALIDATOR = "n = int(input()); assert n == len(input().split()) > 0, 'miscounted'"
# Bash seeds RANDOM anew in a subshell, so every number is drawn in the main shell.
IN_SHELL = "RANDOM=$1; n=$((RANDOM % 3 + 10)); echo $n; for i in $(seq $n); do a+=($((RANDOM % 999))); done; echo ${a[@]}"


def problem(space, settings="reference: right", generator=FEW_CHOICES, **solutions):
    space.problem(
        f"generator: p/gen.py\n{settings}\n", **({"right_py": RIGHT, "wrong_py": WRONG} | solutions)
    )
    return space.write({"cases/p/gen.py": generator})


def stress(space, *arguments):
    return space.judge("stress", "--seed", "1", "--format", "json", *arguments)


def test_a_bug_is_found_shrunk_and_fails_the_next_run_until_fixed(space):
    outcome = stress(problem(space, generator=GENERATOR), "p")
    finding = outcome.json["finding"]
    assert (outcome.status, outcome.json["ok"], finding["input"]) == (1, False, "2\n0 1\n")
    assert [(r["solution"], r["output"]) for r in finding["results"]] == [
        ("right", "1\n"),
        ("wrong", "0\n"),
    ]
    assert finding["saved_to"] == "cases/p/regressions.yaml"
    saved = space.read(finding["saved_to"])
    assert "Already stress-" in problem(space).judge("stress", "p").out
    assert space.read(finding["saved_to"]) == saved
    assert space.run().verdicts == {"right": "AC", "wrong": "WA"}
    assert space.problem("", wrong_py=RIGHT).run().status == 0


def test_a_seed_gives_the_same_finding_at_any_number_of_jobs(space):
    problem(space, generator="import random, time; random.seed(time.time())\n" + SMALL)
    reports = [stress(space, "p", "--no-save", "-j", jobs).json for jobs in (1, 4)]
    first, second = ((r["rounds"], r["finding"]["seed"], r["finding"]["input"]) for r in reports)
    assert first == second and not (space.root / "cases/p/regressions.yaml").exists()
    assert stress(space, "p", "--seed", first[1], *UNSHRUNK).json["rounds"] == 1


def test_steered_draws_are_those_that_the_seed_would_give(space):
    generator = """import random, sys
random.seed(int(sys.argv[1])); deck = list(range(9)); random.shuffle(deck)
print(deck, random.randint(-5, 9), random.randrange(40, -90, -7), random.sample(deck, 3), random.random())
print(random.choices('abc', k=4), random.getrandbits(99), random.gauss(0, 1), random.choice(deck))"""
    problem(space, generator=generator, right_py="print(1)", wrong_py="print(2)")
    plain = subprocess.run([sys.executable, "-c", generator, "1"], capture_output=True, text=True)
    assert stress(space, "p", *UNSHRUNK).json["finding"]["input"] == plain.stdout


@pytest.mark.parametrize(
    "generator",
    [
        "from random import Random; r = Random(5); n = r.randrange(1, 9); print(n); print(*r.choices(range(99), k=n))",
        "import random; a = random.sample(range(50), 1 + int(random.random() * 9)); print(len(a)); print(*a)",
        "import random; a = [5]\nwhile random.random() < 0.9: a.append(random.getrandbits(9))\nprint(len(a)); print(*a)",
        "import random, sys; n = int((sys.argv + [40])[2]); print(n); print(*(random.randint(1, 99) for _ in range(n)))",
    ],
)
def test_other_ways_to_be_random_shrink_too(space, generator):
    assert (
        len(stress(problem(space, generator=generator), "p").json["finding"]["input"].split()) == 3
    )


def test_another_language_is_shrunk_by_a_guess_unless_a_validator_checks_it(space):
    problem(space).write({"gen.sh": IN_SHELL, "valid.py": VALIDATOR})
    guessed = stress(space, "p", "--generator", "gen.sh", "--no-save").json["finding"]
    numbers = guessed["input"].split()
    assert len(numbers) == int(numbers[0]) + 1 < 10 and not guessed["vouched"]
    cut = stress(space, "p", "--generator", "gen.sh", "--validator", "valid.py").json["finding"]
    count, first, second = map(int, cut["input"].split())
    assert count == 2 and first < second < 10 and cut["vouched"]


def test_the_failure_stays_the_same_one(space):
    problem(space, wrong_py=READ + "assert len(a) > 3\nprint(max(a) + 1)", generator=SMALL)
    finding = stress(space, "p", "--seed", "5").json["finding"]
    assert finding["results"][1]["verdict"] == "WA" and finding["input"] == "4\n0 0 0 0\n"


def test_a_crash_stays_the_same_kind_of_crash(space):
    problem(space, wrong_py=READ + "print(a[3] // 0)", generator=SMALL)
    finding = stress(space, "p", "--seed", "5").json["finding"]
    assert finding["input"] == "4\n0 0 0 0\n"
    assert finding["results"][1]["crash"] == {"status": 1, "exception": "ZeroDivisionError"}


def test_without_a_project(space):
    space.write({"fast.py": WRONG, "brute.py": RIGHT, "gen.py": FEW_CHOICES})
    outcome = space.judge(
        "stress", "-s", "fast.py", "--reference", "brute.py", "--generator", "gen.py"
    )
    assert outcome.status == 1 and "  | 2\n  | 0 1\n" in outcome.out
    assert space.run("-s", "fast.py", "--cases", "regressions.yaml").verdicts == {"fast": "WA"}


def test_without_a_trusted_answer_none_is_saved(space):
    stress(problem(space, ""), "p", *UNSHRUNK)
    assert "expected" not in space.read("cases/p/regressions.yaml")
    assert space.run().verdicts == {"right": "DIFF", "wrong": "DIFF"}


def test_a_majority_is_trusted(space):
    stress(problem(space, "", also_py=RIGHT), "p", *UNSHRUNK)
    assert space.run().verdicts == {"also": "AC", "right": "AC", "wrong": "WA"}


def test_a_limit_from_the_command_line_is_saved_with_the_case(space):
    problem(space, wrong_py=READ + "data = b'x' * (80 << 20); print(max(a))")
    stress(space, "p", "--memory-limit", "50MB", *UNSHRUNK)
    assert space.run().verdicts["wrong"] == "MLE"


def test_declared_wrong_solutions_take_part_only_when_named(space):
    problem(space, "reference: right\nsolutions: {wrong: {expect: WA}}", GENERATOR, also_py=RIGHT)
    quiet = space.judge("stress", "p", "--rounds", "20")
    assert quiet.status == 0 and "no failure in 20 rounds (20 distinct inputs)" in quiet.out
    assert stress(space, "p", "-s", "wrong", *UNSHRUNK).status == 1


@pytest.mark.parametrize(
    ("changes", "phrase"),
    [
        ({"cases/p/gen.py": "1 / 0"}, "the generator, given 1, exited with status 1"),
        ({"cases/p/gen.py": "pass"}, "printed nothing"),
        ({"cases/p/gen.py": "print('3\\n1 2')"}, "miscounted"),
        ({"solutions/p/right.py": "1 / 0"}, "the reference, right, gets RE"),
    ],
)
def test_a_fault_elsewhere_is_not_a_solutions_bug(space, changes, phrase):
    problem(space, "reference: right\nvalidator: p/valid.py").write(
        {"cases/p/valid.py": VALIDATOR} | changes
    )
    outcome = stress(space, "p")
    assert (outcome.status, outcome.json["finding"]) == (2, None) and phrase in outcome.json[
        "error"
    ]


def test_an_invalid_case_is_je_in_a_run(space):
    cases = 'validator: p/valid.py\ncases: [{input: "2\\n1", expected: 1}, {input: "1\\n1", expected: 1}]'
    outcome = space.problem(cases, a_py=RIGHT).write({"cases/p/valid.py": VALIDATOR}).run()
    assert (outcome.verdicts, outcome.status) == ({"a": "JE AC"}, 2)


def test_a_failure_that_does_not_repeat_is_flaky(space):
    once = f"import os\nif not os.path.exists(m := '{space.root}/once'): open(m, 'w'); 1 / 0\n"
    outcome = problem(space, wrong_py=once + RIGHT).judge("stress", "p", "--no-sandbox", "-j1")
    assert outcome.status == 1 and "FLAKY" in outcome.out
    assert not (space.root / "cases/p/regressions.yaml").exists()


def test_ctrl_c_keeps_the_best_so_far(space):
    stall = f"if len(a) == 2: open('{space.root}/shrinking', 'w'); import time; time.sleep(15)\n"
    problem(space, generator=GENERATOR, wrong_py=READ + stall + "print(max(a) + (len(a) > 1))")
    with space.start("stress", "p", "--seed", "1", "--no-sandbox") as judge:
        wait_for((space.root / "shrinking").exists)
        judge.send_signal(signal.SIGINT)
        assert b"Saved as" in judge.communicate()[0] and judge.returncode == 130


def test_a_round_runs_a_script_that_prints_both_parts_once(space):
    both = "n = int(input()); print(2 * n); print(3 * n)"
    problem(space, "parts: 2\nreference: right", "import sys; print(sys.argv[1])", right_py=both, wrong_py=both)  # fmt: skip
    done = stress(space, "p", "--rounds", "1", "--log-level", "debug")
    assert done.json["rounds"] == 1 and done.err.count(" starting ") == 2
    wrong = both.replace("3 * n", "3 * n + (n == 2)")
    found = stress(space.write({"solutions/p/wrong.py": wrong}), "p", *UNSHRUNK).json["finding"]
    assert [(r["part"], r["verdict"]) for r in found["results"] if r["solution"] == "wrong"] == [(1, "AC"), (2, "WA")]  # fmt: skip


def test_add(space):
    space.problem("parts: 2", a_py="n = int(input()); print(2 * n); print(3 * n)")
    space.write({"in.txt": b"4\r\n", "out.txt": "8\n12\n"})
    assert (
        space.judge(
            "add", "p", "--input", "in.txt", "--expected", "out.txt", "--name", "007"
        ).status
        == 0
    )
    assert space.judge("add", "p", "--input", "-", "--from", "a", stdin=b"5\n").status == 0
    assert "already 007" in space.judge("add", "p", "--input", "in.txt").out
    assert "part2: 15\n" in space.read("cases/p/regressions.yaml")
    assert space.run().verdicts == {"a": "AC AC AC AC"}
    clash = space.write({"out.txt": "8\n13"}).judge(
        "add", "p", "--input", "in.txt", "--expected", "out.txt"
    )
    assert clash.status == 2 and "another expected output" in clash.err


def test_judges_that_save_at_once_lose_nothing(space):
    space.problem("").write({f"{n}.txt": f"{n}\n" for n in range(6)})
    judges = [space.start("add", "p", "--input", f"{n % 6}.txt") for n in range(8)]
    assert [judge.communicate() and judge.returncode for judge in judges] == [0] * 8
    inputs = sorted(case.input.read() for case in ProjectFiles(space.root).load("p").problem.cases)
    assert inputs == [b"%d\n" % n for n in range(6)]


@pytest.mark.parametrize(
    "helper",
    ["def step(): return 0", "calls = []\ndef step(): calls.append(0); return len(calls) - 1"],
)
def test_late_rounds_get_the_inputs_that_single_runs_would(space, helper):
    generator = "import sys, _state; print(int(sys.argv[1]) + 1000 * _state.step())"
    problem(
        space, generator=generator, right_py="print(0)", wrong_py="print(int(int(input()) >= 40))"
    )
    report = stress(space.write({"cases/p/_state.py": helper}), "p", *UNSHRUNK).json
    assert (report["rounds"], report["finding"]["input"]) == (40, "40\n")


def test_an_answer_can_follow_its_input(space):
    space.problem("", a_sh="echo 5").judge("add", "p", "--input", "-", stdin=b"x\n")
    assert space.judge("add", "p", "--input", "-", "--from", "a", stdin=b"x\n").status == 0
    assert space.run().verdicts == {"a": "RAN AC"}
