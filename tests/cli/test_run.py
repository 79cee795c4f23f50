"""Discovery, selection, verdicts and exit statuses."""

import json
import re
import shlex

import pytest
import yaml
from driver import ONE_CASE, ROOT, SUM

WRONG = "print(6)\n"
TWO_CASES = "cases:\n- {name: a, input: 2 3, expected: 5}\n- {name: b, input: 3 3, expected: 6}\n"
PARTS = "cases:\n- {name: a, input: 3, expected: {part1: 6, part2: 9}}\n"
UNCHECKED = "cases: [{input: 2 3}]\n"


def test_the_bundled_puzzles_from_init(space):
    assert space.judge("init", "demo", "--examples").status == 0
    outcome = space.run("-C", "demo", "life", "pots")
    assert outcome.status == 0 and len(outcome.json["solutions"]) == 9
    failures = {(r["solution"], r["verdict"]) for r in outcome.results if r["verdict"] != "AC"}
    skipping = ("naive", "dictionary_of_notes", "table_lookup")
    assert failures == {("extrapolate", "WA"), *((name, "SKIP") for name in skipping)}


def test_init_overwrites_nothing(space):
    space.write({"solutions/pots/naive.py": "mine"}).judge("init", "--examples")
    assert space.read("solutions/pots/naive.py") == "mine"
    assert space.read("solutions/life/naive.py") == (ROOT / "solutions/life/naive.py").read_text()


def test_own_input_gets_both_answers_despite_the_wrong_solution(space):
    space.judge("init", "--examples")
    known = yaml.safe_load(space.read("cases/pots/known.yaml"))["cases"]
    text = next(case["input"] for case in known if case["name"] == "moves-every-other-turn")
    outcome = space.judge("run", "pots", "--input", "-", stdin=text.replace("\n", "\r\n").encode())
    assert outcome.status == 0 and "extrapolate, as declared" in outcome.out
    assert "Answer for stdin part 1: 1271\n" in outcome.out
    assert "Answer for stdin part 2: 575000001041\n" in outcome.out
    assert "dictionary_of_notes, hashlife, naive, table_lookup agree" in outcome.out


def test_the_json_has_the_promised_fields(space):
    report = space.problem(ok_py=SUM, bad_py=WRONG).run().json
    assert (report["format"], report["ok"]) == (1, False)
    assert report["solutions"] == [
        {"problem": "p", "solution": "bad", "ok": False},
        {"problem": "p", "solution": "ok", "ok": True},
    ]
    result = report["results"][1]
    wanted = {"problem": "p", "solution": "ok", "case": "a", "part": None, "verdict": "AC"}
    assert result.items() >= (wanted | {"output": "5\n", "message": ""}).items()
    assert min(result["cpu_ms"], result["wall_ms"], result["memory_kib"]) > 0


def test_discovery_and_what_is_passed_over(space):
    space.problem(a_py="import util; print(util.five)", a_sh="echo 5", util_py="five = 5", _x_py="")
    space.write({"solutions/p/b/main.py": SUM, "solutions/p/notes.md": "", "solutions/q/a.py": ""})
    assert space.run(cwd="solutions/p").verdicts == {"a.py": "AC", "a.sh": "AC", "b": "AC"}
    listing = space.judge("list").out
    for phrase in ("_x.py: its name", "notes.md: no language", "util.py: it is a module", "/q: "):
        assert phrase in listing


def test_the_state_folder_ignores_itself(space):
    space.problem(a_py=SUM).run()
    assert space.read(".judge/.gitignore") == "*\n"


def test_functions_are_called_and_programs_are_run(space):
    space.problem(
        PARTS,
        functions_py="""
            import sys
            sys.setrecursionlimit(5000)
            input = sys.stdin.readline
            TABLE = [n for n in range(5)]
            def part1(text): print("debugging"); return 2 * int(text)
            def part2(text): return 3 * int(text)
            """,
        both_py="def solve(text): return 2 * int(text), 3 * int(text)",
        half_py="def part1(text): return 6",
        guarded_py="def part1(t): return 0\nif __name__ == '__main__': print(6); print(9)",
        indirect_py="def part1(t): return 0\ndef main(): print(6); print(9)\nmain()",
        aware_py="import os; print(3 + 3 * int(os.environ['JUDGE_PART']))",
        swapped_py="print(9); print(6)",
        silent_py="def solve(text): print(6)",
    )
    right = dict.fromkeys(("functions", "both", "guarded", "indirect", "aware"), "AC AC")
    wrong = {"half": "AC SKIP", "swapped": "WA WA", "silent": "RE RE"}
    assert space.run().verdicts == right | wrong


def test_a_case_runs_only_the_parts_that_it_answers(space):
    space.problem(PARTS + "- {name: b, input: 3, expected: {part2: 9}}", a_py="print(6); print(9)")
    assert [(r["case"], r["part"]) for r in space.run().results] == [("a", 1), ("a", 2), ("b", 2)]
    assert space.run("--part", "1").only["case"] == "a"


def test_how_a_run_ends_decides_before_its_output(space):
    space.problem(
        chatty_py="import sys; print(5); print('debug', file=sys.stderr)",
        status_py="import sys; print(5); sys.stderr.write('last words'); sys.exit(3)",
        signal_py="import os; print(5, flush=True); os.kill(os.getpid(), 11)",
        syntax_py="print(5",
    )
    results = {result["solution"]: result for result in space.run().results}
    assert [results[name]["verdict"] for name in sorted(results)] == ["AC", "RE", "RE", "CE"]
    assert (
        "status 3" in results["status"]["message"] and results["status"]["stderr"] == "last words"
    )
    assert "SIGSEGV" in results["signal"]["message"]
    assert "SyntaxError" in results["syntax"]["message"]


@pytest.mark.parametrize(
    ("expect", "source", "arguments", "status"),
    [
        ("WA", WRONG, (), 0),
        ("WA", SUM, (), 1),
        ("WA", SUM, ("-k", "a"), 0),
        ("WA", "print(7) if input() == '2 3' else 1 / 0", (), 1),
        ("[WA, RE]", "print(7) if input() == '2 3' else 1 / 0", (), 0),
        ("[AC, WA]", SUM, (), 0),
    ],
)
def test_declared_verdicts(space, expect, source, arguments, status):
    space.problem(TWO_CASES + f"solutions: {{x: {{expect: {expect}}}}}", x_py=source)
    assert space.run(*arguments).status == status


@pytest.mark.parametrize(
    ("settings", "sources", "verdicts", "status"),
    [
        ("", [SUM], "RAN", 3),
        ("", [SUM, "print('5 ')"], "RAN RAN", 0),
        ("", [SUM, WRONG], "DIFF DIFF", 1),
        ("", [SUM, WRONG, SUM], "RAN DIFF RAN", 1),
        ("", [SUM, "1 / 0"], "RAN RE", 1),
        ("solutions: {b: {expect: WA}, c: {expect: WA}}", [SUM, WRONG, WRONG], "RAN DIFF DIFF", 3),
        ("reference: a", [SUM, WRONG, WRONG, SUM], "RAN WA WA AC", 1),
        ("reference: a", ["1 / 0", SUM, SUM], "RE RAN RAN", 1),
        ("checker: float", [SUM, "print(5.0000001)"], "RAN RAN", 0),
        ("", ["print(5)", "print(5)"], "RAN RAN", 3),
    ],
)
def test_cases_without_an_expected_output(space, settings, sources, verdicts, status):
    solutions = {f"{name}_py": source for name, source in zip("abcd", sources, strict=False)}
    outcome = space.problem(UNCHECKED + settings, **solutions).run()
    assert (" ".join(outcome.verdicts.values()), outcome.status) == (verdicts, status)


def test_the_reference_serves_even_when_it_is_not_chosen(space):
    space.problem(UNCHECKED + "reference: a", a_py=SUM, b_py=WRONG)
    assert space.run("-s", "b").verdicts == {"b": "WA"}


@pytest.mark.parametrize(
    ("cases", "arguments", "phrase"),
    [
        ("cases: []", (), "no cases"),
        (ONE_CASE + "solutions: {a: {skip: '*'}}", (), "nothing ran"),
        (ONE_CASE, ("q",), "no problem 'q'"),
        (ONE_CASE, ("-s", "b"), "no solution"),
        (ONE_CASE, ("-k", "z*"), "no case matches"),
        (ONE_CASE, ("--part", "2"), "part 2"),
        (ONE_CASE, ("--time-limit", "soon"), "--time-limit"),
        (ONE_CASE, ("--input", "gone.txt"), "gone.txt"),
        (ONE_CASE, ("--report", "r.doc"), "extension"),
        (ONE_CASE, ("--output-file", "/out"), "must be relative"),
        (ONE_CASE, ("-C", "nowhere"), "no such folder"),
        ("time_limit: 2000\n" + ONE_CASE, ("--strict",), "--strict"),
    ],
)
def test_the_judge_could_not_judge(space, cases, arguments, phrase):
    outcome = space.problem(cases, a_py=SUM).judge("run", *arguments)
    assert outcome.status == 2 and phrase in outcome.out + outcome.err


def test_a_missing_argument_is_named(space):
    outcome = space.judge("add")
    assert outcome.status == 2 and "Missing argument" in outcome.err


def test_choosing(space):
    space.problem(TWO_CASES, a1_py=SUM, a2_py=SUM, b_py=WRONG).write({"mine.py": SUM})
    assert space.run("-s", "a*", "-k", "b").verdicts == {"a1": "AC", "a2": "AC"}
    assert space.run("solutions/p/b.py").verdicts == {"b": "WA AC"}
    assert space.run("cases/p.yaml", "-s", "mine.py").verdicts == {"mine": "AC AC"}
    space.write({"t/x.in": "1 1", "t/x.out": "2.0"})
    assert space.run("p", "-s", "a1", "--cases", "t", "--checker", "float").verdicts == {"a1": "AC"}


def test_no_project_is_needed(space):
    space.write({"a.py": SUM, "b.py": WRONG, "1.in": "2 3", "1.out": "5"})
    assert space.run("-s", "a.py", "-s", "b.py", "--cases", ".").verdicts == {"a": "AC", "b": "WA"}
    assert not (space.root / ".judge").exists()


def test_fail_fast_passes_over_declared_failures(space):
    cases = "cases:\n" + "- {input: 2 3, expected: 5}\n" * 20 + "solutions: {a: {expect: WA}}"
    outcome = space.problem(cases, a_py=WRONG, b_py=WRONG).run("--fail-fast", "-j1")
    assert (outcome.verdicts, outcome.status) == ({"a": "WA", "b": "WA"}, 1)


def test_the_command_in_a_failure_runs_just_that_again(space):
    cases = 'cases:\n- {name: "it\'s [1] $x", input: 2 3, expected: 5}\n- {input: 3 3, expected: 6}'
    space.problem(cases, a_py=SUM, b_py=WRONG)
    command = re.search("again: judge run (.*)", space.judge("run", "--checker", "exact").out)[1]
    assert "--checker exact" in command
    assert space.run(*shlex.split(command)).verdicts == {"b": "WA"}


def test_reports_are_written_beside_the_table(space):
    outcome = space.problem(a_py=SUM).judge("run", "--report", "r.json", "--report", "out/r.md")
    assert "== p" in outcome.out and json.loads(space.read("r.json"))["ok"]
    assert space.read("out/r.md").startswith("## p\n")


def test_a_report_never_replaces_an_input(space):
    outcome = (
        space.problem(a_py=SUM)
        .write({"in.json": "2 3"})
        .judge("run", "--input", "in.json", "--report", "in.json")
    )
    assert (outcome.status, space.read("in.json")) == (2, "2 3")
