"""OK means that everything was checked, and the last line counts whatever was not."""

import json
import random
import re
import signal
import subprocess

import pytest
from driver import ONE_CASE, SUM, Outcome, fixture, wait_for

TEN_CASES = "cases:\n" + "".join(f"- {{input: {n} 1, expected: {n + 1}}}\n" for n in range(10))
WRONG_AT_FIRST = "read a b; echo $((a < 3 ? 0 : a + b))"
# Like most testlib checkers, it reads both files with one function, the answer first.
TESTLIB = fixture("checkers/testlib_pair.py")


def ignored_in(outcome):
    texts = (gap["text"] for gap in outcome.json["unsure"] if gap["kind"] == "ignored-file")
    return [text.partition(" is ignored")[0] for text in texts]


def test_a_solution_that_now_hangs_fails_against_a_baseline(space):
    # At this limit the judge gives up after nine timeouts: just the cases that failed before.
    cases = "time_limit: 120ms\n" + TEN_CASES + "- {input: 9 9, expected: 18}\n" * 2
    wrong_on_nine = "read a b; echo $((a < 9 ? 0 : a + b))"
    space.problem(cases, a_sh=wrong_on_nine).run("--report", "old.json")
    outcome = space.problem(cases, a_sh="while :; do :; done").run("--baseline", "old.json")
    assert outcome.verdicts == {"a": " ".join(["TLE"] * 9 + ["SKIP"] * 3)} and outcome.status == 1


def test_a_baseline_that_never_gave_up_is_compared_in_full(space):
    cases = "time_limit: 50ms\n" + TEN_CASES + "- {input: 99 1, expected: 100}"
    space.problem(cases, a_sh="read a b; while ((a < 99)); do :; done; echo 100")
    space.run("--exhaustive", "--report", "old.json")
    assert space.run("--baseline", "old.json").status == 0


def test_fail_fast_goes_past_what_the_baseline_failed_too(space):
    cases = TEN_CASES
    space.problem(cases, a_sh=WRONG_AT_FIRST).run("--report", "old.json")
    space.problem(cases, a_sh=WRONG_AT_FIRST.replace("a < 3", "a < 3 || a == 9"))
    assert space.run("--baseline", "old.json", "--fail-fast", "-j1").status == 1


def test_a_skip_in_a_report_of_the_first_release_keeps_its_meaning(space):
    cases = "cases: [{input: x, expected: {part1: 1, part2: 2}}]"
    space.problem(cases, a_py="def part1(t): return 1\ndef part2(t): return 2").run(
        "--report", "a.json"
    )
    new = space.problem(cases, a_py="def part1(t): return 1").run().out
    space.write({"b.json": re.sub(r', "reason": "[^"]*"', "", new)})
    assert space.judge("report", "b.json", "--baseline", "a.json").status == 1


def stress(space, *arguments):
    space.write({"gen.sh": "echo $1", "chk.py": TESTLIB, "right.sh": "read n; echo 1 $((n - 1))"})
    return space.judge(
        "stress", "--generator", "gen.sh", "--no-save", "--shrink-time", "1ms", *arguments
    )


@pytest.mark.parametrize("seed", [1, 5])
def test_a_testlib_checker_alone_finds_a_wrong_solution(space, seed):
    space.write({"wrong.sh": "read n; echo 1 $((n == 5 ? 0 : n - 1))"})
    outcome = stress(space, "-s", "wrong.sh", "--checker", "testlib chk.py", "--seed", seed)
    assert outcome.status == 1 and "seed 5" in outcome.out and "a bad pair" in outcome.out


def test_a_testlib_checker_that_always_fails_is_not_a_finding(space):
    space.write({"broken.sh": "echo FAIL oops >&2; exit 3"})
    outcome = stress(space, "-s", "right.sh", "--checker", "testlib broken.sh")
    assert outcome.status == 2 and "FAIL oops" in outcome.out


def test_a_testlib_checker_blames_the_wrong_one_of_two(space):
    space.problem("checker: testlib chk.py\ncases: [input: 5]", a_sh="echo 1 1", b_sh="echo 1 4")
    assert space.write({"cases/chk.py": TESTLIB}).run().verdicts == {"a": "WA", "b": "RAN"}


def test_building_a_checker_is_not_search_time(space):
    slow = "slow: {extensions: [.slow], build: sleep 2, run: 'sh {source}'}"
    space.write({"languages.yaml": slow, "chk.slow": "exit 42", "valid.slow": "exit 0"})
    tools = "--checker", "icpc chk.slow", "--validator", "valid.slow"
    outcome = stress(space, "-s", "right.sh", *tools, "--time", "1s", "--format", "json", "-j1")
    assert outcome.status == 0 and outcome.json["rounds"] > 1


@pytest.mark.parametrize("generator", ["echo 5", "sleep 0.3; date +%s"])
def test_a_generator_that_ignores_its_seed(space, generator):
    space.write({"clock.sh": generator, "same.sh": "read n; echo 1 $((n - 1))"})
    both = "-s", "right.sh", "-s", "same.sh", "--rounds", "5", "-j1"
    outcome = stress(space, *both, "--generator", "clock.sh")
    assert "ignores its seed" in outcome.out + outcome.err
    assert stress(space, *both).err == ""


def test_stress_counts_the_solutions_and_parts_that_it_left_out(space):
    space.problem(
        "parts: 2\nsolutions: {old: {expect: WA}}",
        both_py="def solve(t): return t, t",
        half_py="def part1(t): return t",
        old_sh="",
    )
    outcome = stress(space, "p", "--rounds", "3")
    assert "1 left out, 3 skipped, 3 not compared" in outcome.last_line


def test_a_crash_after_the_only_part_that_is_checked(space):
    space.problem(
        "parts: 2\ncases: [{input: 1, expected: {part1: 0}}]", a_py="input(); print(0); 1 / 0"
    )
    outcome = space.judge("run")
    assert "ZeroDivisionError" in outcome.err and "1 AC, 1 doubtful" in outcome.last_line
    assert space.run("--strict").status == 2


def test_solutions_in_folders_are_judged_or_named(space):
    space.problem(a_py="from utils import five; input(); print(five.FIVE)").write(
        {
            "solutions/p/utils/five.py": "FIVE = 5",
            "solutions/p/dave/sol.py": "import util; print(util.add(input()))",
            "solutions/p/dave/util.py": "def add(line): return sum(map(int, line.split()))",
            "solutions/p/eve/hw/main.py": "input(); print(6)",
            "solutions/p/carol.py.txt": SUM,
            "solutions/p/frank/try1.py": SUM,
            "solutions/p/frank/try2.py": SUM,
            "solutions/p/grace.ml": "",
            "solutions/p/inputs/1.txt": "",
            "solutions/p/notes.txt": "",
            "solutions/q/a.py": SUM,
        }
    )
    outcome = space.run()
    assert outcome.verdicts == {"a": "AC", "dave": "AC", "eve": "WA"}
    ignored = ["q", "p/carol.py.txt", "p/frank", "p/grace.ml"]
    assert ignored_in(outcome) == [f"solutions/{name}" for name in ignored]
    assert "save it as carol.py" in outcome.err and "4 ignored" in space.judge("run").last_line
    assert space.run("-s", "a", "--strict").status == 0


def test_a_folder_of_cases_is_judged_and_a_stray_file_in_it_is_named(space):
    space.write({"t/in/1.in": "2 3", "t/out/1.out": "5", "a.py": SUM, "b.py": "input(); print(6)"})
    arguments = "-s", "a.py", "-s", "b.py", "--cases", "t"
    outcome = space.run(*arguments)
    assert outcome.verdicts == {"a": "AC", "b": "WA"} and outcome.err == ""
    assert "2.in.gz is ignored" in space.write({"t/in/2.in.gz": ""}).run(*arguments).err


def test_cases_that_link_to_one_input_stay_apart(space):
    space.write({"t/in/1.in": "2 3", "t/out/1.out": "5", "t/out/2.out": "6", "a.py": SUM})
    (space.root / "t/in/2.in").symlink_to("1.in")
    outcome = space.run("a.py", "--cases", "t")
    assert [(r["case"], r["verdict"]) for r in outcome.results] == [("in/1", "AC"), ("in/2", "WA")]


def test_the_files_of_a_run_by_hand_are_not_a_case(space):
    space.write({"1.in": "2 3", "1.out": "5", "input.txt": "1 1", "output.txt": "9", "a.py": SUM})
    assert space.run("-s", "a.py", "--cases", ".", "--strict").verdicts == {"a": "AC"}


def test_a_first_case_without_a_number_is_run_or_named(space):
    series = {"input.txt": "1 2", "output.txt": "3", "input2.txt": "2 2", "output2.txt": "4"}
    space.write({**series, "a.py": "a, b = map(int, input().split()); print(a * b)"})
    outcome = space.run("-s", "a.py", "--cases", ".")
    assert {r["case"]: r["verdict"] for r in outcome.results} == {"2": "AC", "case": "WA"}
    space.write({"input1.txt": "0 0", "output1.txt": "0"})
    outcome = space.run("-s", "a.py", "--cases", ".", "--strict")
    assert outcome.status == 2 and "input.txt is ignored: it looks like a leftover" in outcome.err
    space.write({"input.txt": "0 0"})
    assert space.run("-s", "a.py", "--cases", ".", "--strict").status == 0


@pytest.mark.parametrize("ending", ["expected", "correct", "exp", "cor", "ok"])
def test_a_solutions_own_output_never_wins_over_the_right_answer(space, ending):
    space.write({"1.in": "2 3", "1.out": "6", f"1.{ending}": "5", "a.py": "input(); print(6)"})
    outcome = space.judge("run", "a.py", "--cases", ".")
    assert outcome.status == 2 and f"it differs from 1.{ending}" in outcome.err


def test_a_banner_between_cases_is_a_comment(space):
    case = "- input: |\n    2 3\n  expected: |\n    5\n"
    space.write({"c.yaml": f"cases:\n{case}\n####\n# big ones\n####\n{case}", "a.py": SUM})
    assert space.run("a.py", "--cases", "c.yaml").err == ""
    space.write({"c.yaml": f"cases:\n{case}####\n{case}"})
    assert "YAML skips '####'" in space.run("a.py", "--cases", "c.yaml").err


def test_work_that_was_handed_in_oddly_is_named(space):
    odd = {
        "lee.txt": SUM,
        "max": SUM,
        "gus/hw1.txt": SUM,
        "hal/hw1.pdf": "",
        "ian/main.sh": "echo 5",
    }
    space.problem().write(
        {f"solutions/p/{name}": text for name, text in (odd | {"ian/main.py": SUM}).items()}
    )
    named = {name.removeprefix("solutions/p/") for name in ignored_in(space.run())}
    assert named == {"lee.txt", "max", "gus/hw1.txt", "hal", "ian/main.sh"}


def test_a_checker_that_only_saw_each_output_against_itself(space):
    space.write({"same.py": "def check(input, output, expected): return output == expected"})
    assert (
        "3 not compared"
        in stress(space, "-s", "right.sh", "--checker", "same.py", "--rounds", "3").last_line
    )


def test_a_case_file_that_an_editor_renamed(space):
    space.problem(a_py=SUM).write({"cases/q.yaml.txt": ONE_CASE, "cases/p/more.yml.txt": ONE_CASE})
    assert ignored_in(space.run()) == ["cases/q.yaml.txt", "cases/p/more.yml.txt"]


def test_an_output_that_nothing_checked_is_not_called_right(space):
    outcome = space.write({"t/1.in": "2 3", "t/1.key": "6", "a.py": SUM}).judge(
        "run", "a.py", "--cases", "t"
    )
    assert "t/1.key is ignored" in outcome.err
    assert "missing-answer, ignored-file (1 RAN, 1 not compared, 1 ignored" in outcome.last_line


@pytest.mark.parametrize("checker", ["float 1e6", "float 6", "icpc-default float_tolerance 1e6"])
def test_a_tolerance_that_accepts_anything(space, checker):
    assert "1e-6 was probably meant" in space.problem(a_py=SUM).run("--checker", checker).err
    space.problem(f"cases: [{{input: 2 3, expected: 5, checker: {checker}}}]")
    assert "1e-6 was probably meant" in space.run().err


@pytest.mark.parametrize("project", [{}, {"cases/p.yaml": ONE_CASE, "solutions/p/other.py": SUM}])
def test_settings_apply_to_a_file_from_the_command_line(space, project):
    settings = "solutions: {sol: {answer: 'sum=(\\d+)'}}\n"
    space.write({"c.yaml": settings + ONE_CASE, "sol.py": "input(); print('x sum=5 y')", **project})
    arguments = "--cases", "c.yaml", *(["p"] if project else [])
    assert space.run("-s", "sol.py", *arguments, "--strict").verdicts == {"sol": "AC"}
    assert "'sol' are not used" in space.write({"b.py": SUM}).run("-s", "b.py", *arguments).err


def test_failed_counts_what_it_did_not_run(space):
    space.problem(TEN_CASES, a_sh=WRONG_AT_FIRST).run("--fail-fast", "-j1")
    outcome = space.write({"solutions/p/a.sh": "read a b; echo $((a + b))"}).judge(
        "run", "--failed"
    )
    assert outcome.status == 0 and "(1 AC, 9 not run" in outcome.last_line


def random_project(space, rng):
    """Writes a project. Returns its runs as (problem, solution, case), and its stray files."""
    right = "read a b; echo $((a + b))"
    kinds = {
        "right.sh": right,
        "again.sh": right,
        "skipping.sh": right,
        "declared.sh": "read a b; echo $((a ? a + b : 0))",
        "failing.sh": "read a b; echo $((a == 1 ? 0 : a + b))",
        "slow.sh": "while :; do :; done",
        "missing.go": "",
        "pause.sh": f"echo > {space.root}/paused; sleep 0.1; {right}",
    }
    settings = {"skipping": "{skip: ['c[02]*']}", "declared": "{expect: [AC, WA]}", "slow": "{expect: [AC, TLE]}"}  # fmt: skip
    runs, strays = set(), set()
    space.write({"languages.yaml": "go: {compiler: absent}"})
    for problem in "pq"[: rng.randint(1, 2)]:
        files = ["right.sh", *rng.sample(list(kinds)[1:], 2)]
        names = [file.partition(".")[0] for file in files]
        cases = [f"c{n}" for n in range(12 if "slow" in names else rng.randint(2, 4))]
        text = "time_limit: 40ms\ncases:\n" + "".join(
            f"- {{name: {case}, input: {n} 1, expected: {n + 1}}}\n" for n, case in enumerate(cases)
        )
        text += "solutions:\n" + "".join(f"  {n}: {settings[n]}\n" for n in names if n in settings)
        space.write({f"cases/{problem}.yaml": text})
        space.write({f"solutions/{problem}/{file}": kinds[file] for file in files})
        if rng.random() < 0.3:
            strays.add(stray := f"solutions/{problem}/{rng.choice(['x.py.txt', 'y.ml'])}")
            space.write({stray: SUM})
        runs |= {(problem, name, case) for name in names for case in cases}
    return runs, strays


def interrupted_at_a_pause(space, words):
    with space.start(*words) as judge:
        wait_for(lambda: (space.root / "paused").exists() or judge.poll() is not None)
        judge.send_signal(signal.SIGINT)
        out, err = judge.communicate()
    return Outcome(subprocess.CompletedProcess(words, judge.returncode, out, err))


@pytest.mark.parametrize("seed", range(24))
def test_status_0_means_that_all_ran_or_the_summary_names_the_rest(space, seed):
    rng = random.Random(seed)
    chosen, strays = random_project(space, rng)
    options = [flag for flag in ("--fail-fast", "--exhaustive", "-j1") if rng.random() < 0.3]
    if rng.random() < 0.25:
        options += ["-k", "c[01]"]
        chosen = {run for run in chosen if run[2] in ("c0", "c1")}
    if earlier := rng.choice([(), ("--failed",), ("--baseline", "old.json")]):
        space.run("--report", "old.json", *rng.choice([(), ("--fail-fast",)]))
        for path in space.root.glob("solutions/*/failing.sh") if rng.random() < 0.6 else ():
            path.write_text("read a b; echo $((a + b))")
    (space.root / "paused").unlink(missing_ok=True)
    interrupt = any(run[1] == "pause" for run in chosen) and earlier != ("--failed",)
    words = "run", "--no-sandbox", "--report", "r.json", *options, *earlier
    outcome = interrupted_at_a_pause(space, words) if interrupt else space.judge(*words)
    out = " ".join(outcome.out.rpartition("\n\n")[2].split())
    results = json.loads(space.read("r.json"))["results"]
    judged = {(r["problem"], r["solution"], r["case"]) for r in results if r["verdict"] != "SKIP"}
    # An interrupted or failed run must account for its runs in the same way.
    gaps, lead, last_line = re.split(r"\b(OK|UNSURE|FAILED|INTERRUPTED|NOT JUDGED) ", out)
    assert (outcome.status == 0) == (lead == "OK")
    assert lead != "OK" or not (
        strays or any(run[1] == "missing" for run in chosen - judged if "--failed" not in earlier)
    )
    counted = sum(int(n) for n in re.findall(r"(\d+) (?:SKIP|not run)", last_line))
    assert judged <= chosen and counted == len(chosen - judged)
    several = len({run[0] for run in chosen}) > 1
    assert all((f"{p}/{name}" if several else name) in gaps for p, name, _ in chosen - judged)
    assert all(stray in gaps for stray in strays)
    assert (f"{len(strays)} ignored" in last_line) == bool(strays)
