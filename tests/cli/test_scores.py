"""Problems with an objective: where scores come from, and what is made of them."""

import csv
import json

import pytest
from driver import fixture, need

CHECK = """
    def check(input, output, expected):
        return int(output) if output.strip().lstrip("-").isdigit() else "not a number"
"""
TESTER = fixture("checkers/contest_tester.py")
GUESSER = "n = 1\nwhile print(n, flush=True) or input() != 'yes': n += {}"


def scored(space, cases=6, objective="minimize", **solutions):
    listed = "".join(f"  - {{name: c{n}, input: {100 + n}}}\n" for n in range(cases))
    space.write({"cases/check.py": CHECK})
    return space.problem(
        f"objective: {objective}\nchecker: check.py\ncases:\n{listed}", **solutions
    )


def plus(amount):
    return f"read n; echo $((n + {amount}))"


def outcome(result):
    return result["verdict"], result["score"]


def test_the_ranking_goes_by_score_and_a_rejected_output_never_wins(space):
    flawed = 'read n; if [ $n = 100 ]; then echo "no"; else echo $((n - 1)); fi'
    scored(space, best_sh=plus(0), poor_sh=plus(100), flawed_sh=flawed)
    done = space.run("--report", "r.csv", "--grade-sheet", "g.csv")
    solutions = {solution["solution"]: solution for solution in done.json["solutions"]}
    assert done.status == 1 and outcome(done.results[1]) == ("WA", None)
    assert [(solution["score"], solution["wins"]) for solution in solutions.values()] == [(615, 1), (None, 5), (1215, 0)]  # fmt: skip
    assert solutions["flawed"]["relative"] == pytest.approx(5 / 6)
    verdicts = {
        (comparison["a"], comparison["b"]): comparison["verdict"]
        for comparison in done.json["comparisons"]
    }
    assert verdicts["best", "flawed"] == "tie" and len(verdicts) == 3
    rows = list(csv.DictReader(space.read("r.csv").splitlines()))
    assert [(row["score"], row["best_score"]) for row in rows[:2]] == [("100", "100"), ("", "100")]
    assert [row["percent"] for row in csv.DictReader(space.read("g.csv").splitlines())][1] == "83.3"
    table = space.judge("run").out
    assert "AC 100*" in table and "AC 200 " in table and "expected" not in table
    assert table.index("\nbest ") < table.index("\nflawed ") < table.index("\npoor ")


def test_best_scores_are_remembered_by_input(space):
    path = "cases/p/best-scores.json"
    scored(space, 2, "maximize", a_sh=plus(100)).run()
    saved = space.read(path)
    worse = scored(space, 2, "maximize", a_sh=plus(0)).run("--report", "r.json")
    assert worse.status == 0 and worse.json["solutions"][0]["relative"] == pytest.approx(0.5, 0.01)
    assert space.read(path) == saved and worse.err == ""
    space.write({"other.py": "def check(*_): return 999"}).run("--checker", "other.py")
    assert space.read(path) == saved
    space.write({"cases/p.yaml": space.read("cases/p.yaml").replace("101", "7")})
    assert "a beats every earlier score on 1 case" in space.problem(space.read("cases/p.yaml"), a_sh=plus(101)).judge("run").out  # fmt: skip
    cases = json.loads(space.read(path))["problems"]["p"]["cases"]
    assert [case["score"] for case in cases] == [201, 201, 108]
    (space.root / path).rename(space.root / "aside")
    assert space.judge("report", "r.json", "--format", "json").json["solutions"] == worse.json["solutions"]  # fmt: skip


def test_best_scores_that_may_not_fit_are_not_used_in_silence(space):
    scored(space, 1, a_sh=plus(0)).run()
    space.write({"cases/check.py": CHECK + "    # Another rule.\n"})
    assert "the checker has changed" in space.run().json["unsure"][0]["text"]
    assert [space.run(*words).status for words in ((), ("--allow", "unlike-runs"), ())] == [3, 0, 0]
    assert "are for `minimize`" in scored(space, 1, "maximize").run().err
    space.write({"cases/p/best-scores.json": '{"format": 1,\n<<<<<<< HEAD'})
    assert "best-scores.json:2" in space.run().err and "HEAD" in space.read("cases/p/best-scores.json")  # fmt: skip


def test_only_a_score_that_is_really_worse_fails_against_a_baseline(space):
    scored(space, 8, a_sh=plus(0)).run("--report", "old.json")
    for source, status, word in (
        ("read n; echo $((n + n % 3 * 2 - 2))", 0, "TIE  p/a"),
        (plus(-5), 0, "BETTER  p/a is 4.8% ahead of its baseline"),
        (plus(5), 1, "WORSE  p/a is 4.6% behind its baseline"),
    ):
        done = scored(space, 8, a_sh=source).judge("run", "--baseline", "old.json")
        assert done.status == status and word in done.out
    for shard in "12":
        arguments = "--baseline", "old.json", "--shard", f"{shard}/2", "--report", f"{shard}.json"
        assert space.run(*arguments).status == 0  # Four cases are too few.
    assert space.judge("report", "1.json", "2.json").status == 1


def test_a_saved_run_keeps_the_bests_of_solutions_that_are_not_shown(space):
    scored(space, 1, a_sh=plus(0), b_sh=plus(100)).run("--report", "r.json")
    (shown,) = space.judge("report", "r.json", "-s", "b", "--format", "json").json["solutions"]
    assert shown["relative"] == 0.5


def test_scores_from_another_checker_are_not_compared_in_silence(space):
    scored(space, 1, a_sh=plus(0), b_sh=plus(0)).run("-s", "a", "--report", "a.json")
    space.write({"cases/check.py": CHECK.replace("int(output)", "10 * int(output)")})
    gaps = space.run("--baseline", "a.json").json["not_checked"]
    assert (
        "no score in the baseline to compare with: b" in gaps[0]
        and "checker of p has changed" in gaps[1]
    )
    space.run("-s", "b", "--report", "b.json")
    merged = space.judge("report", "a.json", "b.json", "--format", "json")
    assert merged.status == 3
    assert any("different checkers" in gap["text"] for gap in merged.json["unsure"])


def test_a_tool_gets_each_file_once_and_may_refuse_bytes(space):
    settings = "objective: maximize\nchecker: score t.py {input}\ncases: [{input: 5}]"
    space.problem(settings, a_sh="echo 20", b_sh=r"printf '\377'")
    tool = "import sys; print('Score =', open(sys.argv[2], encoding='utf-8').read())"
    results = space.write({"cases/t.py": tool}).run().results
    assert list(map(outcome, results)) == [("AC", 20), ("WA", None)]


def test_a_repeated_case_is_no_new_evidence(space):
    scored(space, a_sh=plus(0), b_sh=plus(9))
    space.problem("objective: minimize\nchecker: check.py\ncases:\n" + "  - {input: 1}\n" * 9)
    (comparison,) = space.run().json["comparisons"]
    assert (comparison["verdict"], comparison["cases"]) == ("tie", 1)


@pytest.mark.parametrize(
    ("kind", "program", "expected"),
    [
        ("", "return 0", ("AC", 0)),
        ("", "import numpy; return numpy.float32(-2.5)", ("AC", -2.5)),
        ("", "return True", ("JE", None)),
        ("", "return False", ("WA", None)),
        ("", "return float('nan')", ("JE", None)),
        ("icpc", "echo 12.5 >$3/score.txt; exit 42", ("AC", 12.5)),
        ("icpc", "echo 0 >$3/score.txt; exit 43", ("WA", None)),
        ("icpc", "exit 42", ("JE", None)),
        ("testlib", "echo 'points 0.25 fine' >&2; exit 7", ("AC", 0.25)),
        ("testlib", "echo 'points 1234' >&2; exit 7", ("AC", 1234)),
        ("testlib", "echo 'ok 77' >&2", ("AC", 77)),
        ("testlib", "echo 'ok Score = 78' >&2", ("AC", 78)),
        ("testlib", "echo 'ok 3 numbers' >&2", ("JE", None)),
        ("testlib", "echo 'wrong answer Score = 1' >&2; exit 1", ("WA", None)),
        ("score", "echo Score = 1; echo Score = $(cat $1)$(cat $2)", ("AC", 57)),
        ("score", "echo 'bad line: Score = 9'; echo Score = 0", ("WA", None)),
        ("score", "echo Score = -1.0 >&2", ("WA", None)),
        ("score", "echo too long; exit 1", ("WA", None)),
        ("score", "echo 'no such file: x' >&2; exit 1", ("JE", None)),
        ("score", "echo Score = 5; exit 101", ("JE", None)),
        ("score", "echo Score = 1,5", ("JE", None)),
        ("score", "echo fine", ("JE", None)),
    ],
)
def test_each_kind_of_checker_gives_its_score(space, kind, program, expected):
    name, source = ("c.sh", program) if kind else ("c.py", f"def check(*_):\n {program}")
    space.problem(f"objective: minimize\nchecker: {kind} {name}\ncases: [{{input: 5}}]", a_sh="read n; echo 7")  # fmt: skip
    assert outcome(space.write({f"cases/{name}": source}).run().only) == expected


def test_the_lowest_score_says_which_scores_are_rejections(space):
    settings = "objective: minimize\nlowest_score: 0\nchecker: score t.sh -o {output}\n"
    space.problem(settings + "cases: [{input: 0}, {input: -1}]", a_sh="cat")
    results = space.write({"cases/t.sh": "echo Score = $(cat $2)"}).run().results
    assert list(map(outcome, results)) == [("AC", 0), ("WA", None)]


@pytest.mark.parametrize(
    ("settings", "phrase"),
    [
        ("objective: minimise", "is not one of minimize, maximize"),
        ("objective: minimize", "needs a checker that gives scores"),
        ("objective: minimize\nchecker: check.py\nparts: 2", "cannot have parts"),
        ("checker: score check.py", "does not say which is better"),
    ],
)
def test_settings_that_cannot_give_scores_are_refused(space, settings, phrase):
    done = scored(space, a_sh="cat").problem(f"{settings}\ncases: [{{input: 1}}]").run()
    assert done.status == 2 and phrase in done.err and "p.yaml" in done.err


def test_a_number_is_no_verdict_without_an_objective(space):
    scored(space, a_sh="cat").problem("checker: check.py\ncases: [{input: 1, expected: 1}]")
    assert "A score needs `objective`" in space.run().only["message"]


def test_a_checker_may_score_against_the_references_answer(space):
    scored(space, 1, a_sh=plus(100), b_sh=plus(0))
    space.write({"cases/check.py": "def check(_, ours, theirs): return int(ours) / int(theirs)"})
    assert list(map(outcome, space.run("--reference", "b").results)) == [("AC", 2), ("RAN", 1)]


def test_a_contests_tester_talks_to_a_solution_in_its_own_sandbox(space):
    settings = "objective: minimize\ninteractor: score tester.py\ntime_limit: 500ms\n"
    space.write({"cases/tester.py": TESTER}).problem(
        settings + "cases: [{input: 9}]",
        a_py=GUESSER.format(1),
        b_py=GUESSER.format(4),
        cheat_py="print('Score = 1', flush=True); input()",
        crash_py="raise SystemExit(3)",
        endless_py="while True: pass",
        silent_py="input()",
    )
    results = space.run().results
    failures = [(verdict, None) for verdict in ("WA", "RE", "TLE", "TLE")]
    assert list(map(outcome, results)) == [("AC", 9), ("AC", 3), *failures]
    assert results[2]["message"] == "bad guess"
    space.problem(settings + "cases: [{input: 1500}]")
    assert outcome(space.run("-s", "a").only) == ("AC", 1500)


@pytest.mark.parametrize(
    ("tester", "expected"),
    [
        ('echo Score = $("$1")', ("AC", 9)),
        ("echo Usage: tester >&2; exit 1", ("JE", None)),
        ('echo 1 | "$1"; echo 1 | "$1"; echo Score = 5', ("JE", None)),
    ],
)
def test_a_tester_may_close_the_input_or_go_wrong(space, tester, expected):
    settings = "objective: minimize\ninteractor: score t.sh\ncases: [{input: 9}]"
    space.problem(settings, a_sh="cat").write({"cases/t.sh": tester})
    assert outcome(space.run().only) == expected


def test_one_command_scores_a_contests_folder(space):
    need("gcc")
    tool = '#include <stdio.h>\nint main(int n, char **a) { int s; fscanf(fopen(a[2], "r"), "%d", &s); printf("Score = %d\\n", s); }'
    files = {f"tools/in/000{n}.txt": f"{n + 1}\n" for n in range(3)}
    space.write(
        files | {"tools/vis.c": tool, "main.sh": "cat", "tools/in/0000.txt:Zone.Identifier": ""}
    )
    options = "--cases", "tools/in", "--checker", "score tools/vis.c", "--objective", "maximize"
    done = space.run("main.sh", *options)
    assert done.json["solutions"][0]["score"] == 6 and (space.root / "best-scores.json").exists()
    assert space.run("main.sh", *options).err == ""
    for change in (b"\0old", b"\0new"):  # A built program has NUL bytes too.
        space.write({"tools/vis.c": f"{tool}\n//".encode() + change})
        assert "the checker has changed" in space.run("main.sh", *options).out
        space.run("main.sh", *options, "--allow", "unlike-runs")
