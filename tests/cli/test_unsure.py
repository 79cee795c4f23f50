"""OK means that all that the user's files promise was checked. Anything less is UNSURE."""

import base64
import csv
import random
import re
import shutil
import signal
import subprocess
import sys
import zlib
from xml.etree import ElementTree

import pytest
from driver import ONE_CASE, SUM, Workspace, environment, wait_for

NUMBERS = "numbers = [int(line) for line in open('inputs/{day}.txt')]\n"
PART_1, PART_2 = "print('Part 1:', sum(numbers))\n", "print('Part 2:', max(numbers) * 11)\n"
DAYS = {
    "day01.py": NUMBERS.format(day="01") + PART_1 + PART_2,
    "day02a.py": NUMBERS.format(day="02") + "print(sum(numbers))\n",
    "day02b.py": NUMBERS.format(day="02") + "print(max(numbers) * 11)\n",
    "day03.py": NUMBERS.format(day="03") + PART_1,  # Its part 2 is not solved yet.
    "inputs/01.txt": "101\n202\n303\n",
    "inputs/02.txt": "404\n505\n606\n",
    "inputs/03.txt": "707\n808\n909\n",
}
NO_LANGUAGE = (
    "nolang: {extensions: [.nolang], interpreter: no-such-tool, run: '{interpreter} {source}'}\n"
)


def recorded(space, **changes):
    space.write(DAYS | {name.replace("_", "."): text for name, text in changes.items()})
    assert space.judge("init", "--adopt").status == 0
    space.judge("record")
    return space


@pytest.fixture(scope="module")
def record_of_days(tmp_path_factory):
    space = recorded(Workspace(tmp_path_factory.mktemp("days")))
    return {name: space.read(name).encode() for name in ("judge.yaml", "judge-answers.yaml")}


@pytest.fixture
def days(space, record_of_days):
    """The repository DAYS, adopted and recorded."""
    return space.write(DAYS | record_of_days)


def open_kinds(outcome):
    assert (outcome.status, outcome.json["ok"]) == (3, False), outcome.err
    return {gap["kind"] for gap in outcome.json["unsure"]}


def test_a_freshly_recorded_repository_is_ok_also_with_a_part_unsolved(space):
    outcome = recorded(space).run("--strict")
    assert (outcome.status, outcome.json["unsure"]) == (0, [])
    assert [result["verdict"] for result in outcome.results] == ["AC"] * 5


def test_a_part_that_crashed_when_it_was_recorded_is_still_run(space):
    recorded(space, day02b_py=NUMBERS.format(day="02") + "print(1 // 0)\n")
    outcome = space.run("day02")
    assert (outcome.status, outcome.verdicts) == (1, {"day02a": "AC", "day02b": "RE"})


def test_a_part_that_is_solved_after_recording_is_open_until_it_is_recorded(days):
    days.write({"day03.py": DAYS["day03.py"] + PART_2})
    assert open_kinds(days.run()) == {"missing-answer"}
    assert "judge record" in days.judge("run").out
    days.judge("record")
    assert days.run().status == 0


def test_asking_for_the_answers_of_a_new_day_is_ok_once_its_examples_pass(days):
    days.write({"day04.py": DAYS["day01.py"].replace("01", "04"), "inputs/04.txt": "44"})
    assert days.run("day04").status == 3
    days.write({"cases/day04.yaml": "cases: [{input: 2, expected: {part1: 2, part2: 22}}]"})
    assert (days.run("day04").status, days.run().status) == (0, 3)


def test_a_recorded_part_whose_solution_is_gone_is_open(days):
    (days.root / "day02b.py").unlink()
    assert open_kinds(days.run("--strict")) == {"missing-solution"}
    assert days.run("--part", "1").status == days.run("-s", "day02a").status == 0


def test_a_recorded_day_that_is_gone_is_open_until_its_record_is_removed(days):
    (days.root / "day03.py").unlink()
    assert open_kinds(days.run()) == {"unused-record"}
    assert days.run("day01").status == days.run("--allow", "unused-record", "--strict").status == 0
    days.write({"judge-answers.yaml": days.read("judge-answers.yaml").rpartition("  day03:")[0]})
    assert days.run().status == 0


def test_a_missing_input_is_open_unless_it_is_allowed(days):
    (days.root / "inputs/01.txt").unlink()
    assert open_kinds(days.run("--strict")) == {"missing-input"}
    assert open_kinds(days.run("--allow", "missing-language")) == {"missing-input"}
    assert days.run("--allow", "missing-input", "--strict").status == 0
    days.write({"judge.yaml": "allow: missing-input\n" + days.read("judge.yaml")})
    outcome = days.judge("run")
    assert outcome.status == 0 and "input file is missing: day01/day01 (allowed)" in outcome.out


def test_a_repository_with_no_record_is_open_even_if_its_solutions_agree(space):
    space.write({"a/day01.py": DAYS["day01.py"], "b/day01.py": DAYS["day01.py"]})
    space.write({"inputs/01.txt": DAYS["inputs/01.txt"]})
    entry = "{solution: '*/day{day}.py', input: 'inputs/{day}.txt'}"
    space.write({"judge.yaml": f"problems:\n  - {entry}\n"})
    assert open_kinds(space.run()) == {"missing-answer"}


@pytest.mark.parametrize(
    "start", [b"\0GITCRYPT\0", b"version https://git-lfs.github.com/spec/v1\noid sha256:"]
)
def test_a_file_that_git_has_not_really_checked_out_is_a_missing_input(space, start):
    length = "print('Part 1:', len(open('inputs/03.txt', 'rb').read()) * 101)\n"
    space.write(DAYS | {"day03.py": length, "inputs/03.txt": start + b"1234" * 9})
    space.judge("init", "--adopt")
    space.judge("record")
    assert "03.txt" not in space.read("judge-answers.yaml")
    space.write({"inputs/01.txt": start + b"1234"})  # As in CI, where the key is missing.
    assert open_kinds(outcome := space.run()) == {"missing-input"}
    assert outcome.verdicts["day01"] == "SKIP SKIP"


def test_a_script_that_crashes_after_the_only_part_with_an_answer_is_open(space):
    cases = "parts: 2\ncases:\n  - {input: 2, expected: {part1: 4}}\n"
    space.problem(cases, a_py="print('Part 1:', int(input()) * 2, flush=True); 1 // 0\n")
    assert open_kinds(space.run()) == {"doubtful-answer"}
    assert re.search(r"^a +unsure ", space.judge("run").out, re.MULTILINE)


@pytest.mark.parametrize(
    ("files", "kind", "named"),
    [
        ({"solutions/p/b.xyz": "say 5\n"}, "ignored-file", "b.xyz"),
        ({"solutions/p/b.py.bak": SUM}, "ignored-file", "b.py.bak"),
        ({"solutions/p/b.nolang": "5\n", "languages.yaml": NO_LANGUAGE}, "missing-language", ": b"),
        ({"cases/q.yaml": ONE_CASE}, "missing-solution", "q has no solutions"),
        ({"cases/p.yaml": ONE_CASE + "  - {name: b, input: 1 1}\n"}, "missing-answer", "1 run"),
        *(
            ({"cases/p.yaml": f"checker: {checker}\n{ONE_CASE}"}, "loose-checker", "1e-9")
            for checker in ("float 1e9", "icpc-default float_absolute_tolerance 1e9")
        ),
    ],
)
def test_a_gap_is_named_and_can_be_allowed(space, files, kind, named):
    space.problem(a_py=SUM).write(files)
    assert open_kinds(outcome := space.run()) == {kind}
    assert named in outcome.json["unsure"][0]["text"]
    assert space.run("--allow", kind, "--strict").status == 0


def test_notes_and_backups_among_the_solutions_are_no_gap(space):
    others = ("README.md", "notes.txt", "a.py.bak", "a.py~", "util.h", "Makefile")
    space.problem(a_py=SUM).write({f"solutions/p/{name}": "some words\n" for name in others})
    assert space.run("--strict").status == 0


def test_what_the_user_leaves_out_is_no_gap(space):
    settings = "solutions: {b: {skip: '*'}}\n"
    space.problem(settings + ONE_CASE + "  - {name: open, input: 1 1}\n", a_py=SUM, b_py=SUM)
    assert space.run("-k", "a").status == 0
    assert space.run("--input", "-", stdin=b"1 2\n").status == 0


def test_a_solution_that_is_declared_wrong_cannot_confirm_an_answer(space):
    space.problem(
        "solutions: {b: {expect: WA}}\ncases: [{input: 1 1}]\n", a_py=SUM, b_py="print(input())"
    )
    assert open_kinds(space.run()) == {"missing-answer"}


def test_a_failure_comes_before_a_gap(space):
    outcome = space.problem(a_py="print(6)\n", b_xyz="say 5\n").run()
    assert outcome.status == 1 and len(outcome.json["unsure"]) == 1


def test_every_way_to_ask_gives_the_same_outcome(space):
    space.problem(a_py=SUM, b_nolang="5\n").write({"languages.yaml": NO_LANGUAGE})
    reports = [f"--report=r.{kind}" for kind in ("json", "xml", "html", "md")]
    outcome = space.judge("run", *reports)
    assert outcome.status == 3 and outcome.last_line.startswith("UNSURE nothing failed")
    assert "`judge doctor`" in outcome.out and "--allow missing-language" in outcome.out
    chunks = re.findall(r'id="chunk-[^"]*">([^<]*)<', space.read("r.html"))
    assert b"UNSURE" in b"".join(zlib.decompress(base64.b64decode(chunk)) for chunk in chunks)
    assert "UNSURE" in space.read("r.md")
    (error,) = ElementTree.parse(space.root / "r.xml").iter("error")
    assert error.get("type") == "UNSURE"
    again = space.judge("report", "r.json", "--format", "json")
    assert open_kinds(again) == {"missing-language"}
    assert [solution["ok"] for solution in again.json["solutions"]] == [True, False]
    assert space.judge("report", "r.json", "--allow", "missing-language").status == 0

    def python(*words):
        options = {"cwd": space.root, "env": environment(), "capture_output": True, "text": True}
        return subprocess.run([sys.executable, *words], **options)

    script = "import judge; r = judge.load().run(); print(r.ok, r.exit_status, r.unsure[0].kind, r.solutions[1].ok)"
    assert python("-c", script).stdout == "False 3 missing-language False\n"
    space.write({"solutions/p/c.xyz": "say 5\n"})
    tested = python("-m", "pytest", "--judge", "-q")
    assert tested.returncode == 1 and "2 failed, 1 passed" in tested.stdout
    allowed = ("--judge-allow=missing-language", "--judge-allow=ignored-file")
    assert python("-m", "pytest", "--judge", *allowed).returncode == 0


def test_an_interrupted_run_keeps_the_grade_sheet_that_was_there(space):
    space.problem(a_py=SUM).judge("run", "--grade-sheet", "grades.csv")
    before = space.read("grades.csv")
    space.problem(a_py="import time; time.sleep(60)\n")
    with space.start("run", "--grade-sheet", "grades.csv", "--log-level", "info") as judge:
        wait_for(judge.stderr.readline)
        judge.send_signal(signal.SIGINT)
        assert judge.wait(30) == 130
    assert space.read("grades.csv") == before
    (row,) = csv.DictReader(space.read("grades.unfinished.csv").lstrip("\ufeff").splitlines())
    assert row["score"] == ""


CONTEST = {
    "judge.yaml": """
        problems:
          - solution: "{problem}/sol.py"
            input: "{problem}/tests/{case}.in"
            expected: "{problem}/tests/{case}.out"
    """,
    **{f"{name}/sol.py": SUM for name in "ab"},
    **{f"{name}/tests/{n}.in": f"{n} 1\n" for name in "ab" for n in (1, 2)},
    **{f"{name}/tests/{n}.out": f"{n + 1}\n" for name in "ab" for n in (1, 2)},
}
PAIRS = {
    **{f"cases/{name}/{n}.in": f"{n} 1\n" for name in "pq" for n in (1, 2)},
    **{f"cases/{name}/{n}.out": f"{n + 1}\n" for name in "pq" for n in (1, 2)},
    **{f"solutions/{name}/a.py": SUM for name in "pq"},
    "cases/r.yaml": "solutions: {wrong: {expect: WA}}\n" + ONE_CASE,
    "solutions/r/right.py": SUM,
    "solutions/r/wrong.py": "print(input())\n",
}
FLAT = {
    **{f"{name}.py": SUM for name in "ab"},
    **{f"{name}{n}.in": f"{n} 1\n" for name in "ab" for n in (1, 2)},
    **{f"{name}{n}.out": f"{n + 1}\n" for name in "ab" for n in (1, 2)},
}


def damage(path, action, rng):
    """Break, delete or rename a file. In the record, one line is the thing to break or delete."""
    lines = path.read_text().splitlines(keepends=True)
    answers = [at for at, line in enumerate(lines) if line.lstrip().startswith("part")]
    if action == "rename":
        path.rename(path.with_name(rng.choice([f"{path.name}.bak", f"{path.stem}.old"])))
    elif action == "delete":
        path.unlink()
    elif path.name == "judge-answers.yaml":
        at = rng.choice(answers)
        lines[at] = "" if action == "cut" else lines[at].rstrip() + "9\n"
        path.write_text("".join(lines))
    elif action == "cut":
        path.write_text("")
    elif path.suffix == ".py":
        path.write_text("".join(lines) + rng.choice(["1 // 0\n", "if\n", "raise SystemExit(4)\n"]))
    else:
        path.write_text(rng.choice("3579") + "".join(lines))


@pytest.mark.parametrize(
    "files", [DAYS, CONTEST, PAIRS, FLAT], ids=["days", "contest", "pairs", "flat"]
)
def test_no_single_damage_to_a_project_leaves_it_ok(space, files, tmp_path_factory):
    recorded(space) if files is DAYS else space.write(files)
    assert space.run().status == 0
    whole = tmp_path_factory.mktemp("whole")
    shutil.copytree(space.root, whole, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".judge"))
    names = [*files, "judge-answers.yaml"] if files is DAYS else [*files]
    changes = [
        (name, action)
        for name in names
        for action in ("break", "cut", "delete", "rename")
        if name not in ("judge.yaml", "cases/r.yaml")
        # An emptied solution is still wrong, as declared. Nothing but its file promises the other.
        and (name, action)
        not in [("solutions/r/wrong.py", "cut"), ("solutions/r/right.py", "delete")]
    ]
    rng, passed = random.Random(25), []
    for name, action in rng.sample(changes, 24):
        damage(space.root / name, action, rng)
        if space.judge("run").status == 0:
            passed.append((name, action))
        for left in [*space.root.rglob("*.bak"), *space.root.rglob("*.old")]:
            left.unlink()
        shutil.copytree(whole, space.root, dirs_exist_ok=True, copy_function=shutil.copyfile)
    assert passed == []


def test_recording_is_not_ok_for_a_solution_that_fails_its_written_answers(space):
    assert space.write(CONTEST).judge("record").status == 0
    outcome = space.write({"b/sol.py": "input(); print(0)"}).judge("record")
    assert outcome.status == 1 and "gets WA on the case 1" in outcome.out


def test_a_solution_under_ignore_is_named_in_each_run(space):
    space.write(CONTEST).write({"judge.yaml": space.read("judge.yaml") + "ignore: [b]\n"})
    outcome = space.judge("run")
    assert outcome.status == 0 and "as `ignore` in judge.yaml says: b/sol.py" in outcome.out


def test_a_suggested_pattern_says_which_lines_it_takes(space):
    script = "print('max id =', max(numbers))\nprint('min id =', min(numbers))\nprint('free:', 7 * sum(numbers))"
    space.write(DAYS | {"day01.py": NUMBERS.format(day="01") + script}).judge("init", "--adopt")
    advice = " ".join(space.judge("record").out.split())
    assert "Only if part 1 is in 'min id = 101' and part 2 is in 'free: 4242', set" in advice
