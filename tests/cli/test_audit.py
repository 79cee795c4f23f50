"""`judge audit`: weak cases are found out and fixed, and nothing is claimed without a proof."""

import re
import signal

import pytest
import yaml
from driver import need, wait_for

DESCRIBED = 'input_format: a b\nconstraints: "0 <= a, b <= 9"\n'
WEAK = DESCRIBED + "cases: [{name: sample, input: 2 3, expected: 3}]\n"
# Each prints 7 if `a` is 0, and else the larger number. The test of `a` is on line 3.
SOURCES = {
    "py": "a, b = map(int, input().split())\nbest = max(a, b)\nif a == 0: best = 7\nprint(best)\n",
    "c": """#include <stdio.h>
int main() { int a, b; scanf("%d %d", &a, &b); int best = a > b ? a : b;
  if (a == 0) best = 7;
  printf("%d\\n", best); return 0; }""",
    "cpp": """#include <cstdio>
#define rep(i, n) for (int i = 0; i < (n); i++)
int main() { int v[2], best = 0; rep(i, 2) { scanf("%d", v + i); if (v[i] > best) best = v[i]; } if (v[0] == 0) best = 7;
  printf("%d\\n", best); }""",
    "java": """public class Main { public static void main(String[] args) throws Exception {
  var in = new java.io.StreamTokenizer(System.in); in.nextToken(); int a = (int) in.nval; in.nextToken(); int best = Math.max(a, (int) in.nval);
  if (a == 0) best = 7;
  System.out.println(best); } }""",
    "rs": """fn main() { let mut s = String::new(); std::io::stdin().read_line(&mut s).unwrap();
  let v: Vec<i32> = s.split_whitespace().map(|x| x.parse().unwrap()).collect();
  println!("{}", if v[0] == 0 { 7 } else { v[0].max(v[1]) }); }""",
    "go": """package main; import "fmt"
func main() { var a, b int; fmt.Scan(&a, &b); if a > b { b = a }
  if a == 0 { b = 7 }
  fmt.Println(b) }""",
    "js": """const [a, b] = require("fs").readFileSync(0, "utf8").split(" ").map(Number);
let best = Math.max(a, b);
if (a === 0) best = 7;
console.log(best);""",
}
TOOLS = {"c": "gcc", "cpp": "g++", "java": "javac", "rs": "rustc", "go": "go", "js": "node"}
# These inputs are so few that an audit ends when it has tried them all, however slow the machine is.
FEW = WEAK.replace("0 <= a, b <= 9", "0 <= a <= 4\\nb = 3")
FEWEST = FEW.replace("0 <= a <= 4", "a in {0, 2, 4}")


def audit(space, *arguments):
    return space.judge("audit", "p", "--format", "json", *arguments)


def having(done, status):
    return [mutant for mutant in done.json["mutants"] if mutant["status"] == status]


def saved_cases(space):
    return yaml.load(space.read("cases/p/regressions.yaml"), yaml.BaseLoader)["cases"]


@pytest.mark.parametrize("ending", SOURCES)
def test_a_weak_suite_is_found_out_and_fixed(space, ending):
    need(TOOLS.get(ending, "sh"))
    space.problem(FEW if ending in ("py", "c") else FEWEST, **{f"a_{ending}": SOURCES[ending]})
    before = space.read(f"solutions/p/a.{ending}"), space.read("cases/p.yaml")
    done = audit(space, "--fix")
    survivors = having(done, "survived")
    dropped = [survivor for survivor in survivors if "0` is never true" in survivor["change"]]
    assert done.status == 1 and [(one["line"], one["input"]) for one in dropped] == [(3, "0 3\n")]
    assert all(survivor["case"] for survivor in survivors) and having(done, "killed")
    for case in saved_cases(space):
        a, b = map(int, case["input"].split())
        assert int(case["expected"]) == (max(a, b) if a else 7)
    again = audit(space, "--fix")
    assert (again.status, again.json["saved"], again.json["unreached_bounds"]) == (0, [], [])
    assert dropped[0]["change"] in {one["change"] for one in having(again, "killed")}
    assert before == (space.read(f"solutions/p/a.{ending}"), space.read("cases/p.yaml"))


def test_a_harmless_change_is_unknown_and_out_of_the_way(space):
    cases = FEW.replace("}]", "}, {input: 4 3, expected: 4}, {input: 0 3, expected: 3}]")
    space.problem(cases, a_py="a, b = map(int, input().split())\nprint(a if a > b else b)")
    done = audit(space)
    assert done.status == 0 and [one["change"] for one in having(done, "unknown")] == ["`a > b` becomes `a >= b`"]  # fmt: skip
    assert "a >= b" not in space.judge("audit", "p").out and "a >= b" in space.judge("audit", "p", "-v").out  # fmt: skip


def test_an_overflow_needs_a_large_value(space):
    need("g++")
    source = """#include <cstdio>
        struct Sum { long long total; void operator+=(long long x) { total += x; } };
        int main() { int a, b; scanf("%d %d", &a, &b); Sum sum{};
          sum += a; sum += b; printf("%lld\\n", (long long)sum.total); }"""
    settings = 'input_format: a b\nconstraints: "a in {2, 2000000000}\\nb in {3, 2000000000}"\n'
    done = audit(space.problem(settings + "cases: [{input: 2 3, expected: 5}]", a_cpp=source))
    assert "`total` has `int` in place of `long long`" in {one["change"] for one in having(done, "survived")}  # fmt: skip


def test_a_change_that_does_not_compile_counts_for_nothing_and_spoils_no_other(space):
    need("gcc")
    source = """#include <stdio.h>
        int main() { int v[2], *p = v, *q = v + 1; scanf("%d %d", p, q);
          printf("%d\\n", *p == 0 ? 7 : (int)(q - p) * 3); }"""
    done = space.problem(FEW, a_c=source).judge(
        "audit", "p", "--format", "json", "--log-level", "info"
    )
    assert not any("q + p" in mutant["change"] for mutant in done.json["mutants"])
    assert having(done, "survived") and done.err.count(" building ") <= 6 < len(
        done.json["mutants"]
    )


def test_an_endless_loop_is_cut_short(space):
    source = (
        "a, b = map(int, input().split())\nwhile a != b:\n    a += 1 if a < b else -1\nprint(a)"
    )
    done = audit(space.problem("time_limit: 200s\n" + FEW, a_py=source))
    assert "`a < b` is never true" in {one["change"] for one in having(done, "killed")}
    (loop,) = (one for one in having(done, "survived") if one["change"] == "`a < b` is always true")
    assert (loop["verdict"], loop["input"]) == ("TLE", "4 3\n")


def test_one_timeout_does_not_kill_a_change(space):
    # Each program without the special case stalls in its first run, as on a busy machine.
    stall = f"""import os, sys
mark = {str(space.root / "ran")!r} + sys.argv[0].replace("/", "-")[-100:]
if "a == 0" not in open(sys.argv[0]).read() and not os.path.exists(mark):
    open(mark, "w").close()
    while True: pass"""
    space.problem(FEW, a_py="import _stall\n" + SOURCES["py"])
    done = audit(space.write({"solutions/p/_stall.py": stall}), "--no-sandbox")
    assert list(space.root.glob("ran*"))
    assert "`a == 0` is never true" in {one["change"] for one in having(done, "survived")}


def test_a_slow_solution_meets_every_input_while_there_is_time(space):
    source = "import _slow\na, b = map(int, input().split())\nprint(b + (a == 4))"
    space.problem(FEWEST, a_py=source)
    done = audit(space.write({"solutions/p/_slow.py": "import time; time.sleep(0.3)"}))
    assert [one["change"] for one in having(done, "unknown")] == ["`a == 4` becomes `a >= 4`"]


def test_an_input_that_the_validator_refuses_proves_nothing(space):
    space.problem("validator: v.py\n" + FEW, a_py=SOURCES["py"])
    done = audit(space.write({"cases/v.py": "assert input()[0] != '0'"}), "--fix")
    assert "`a == 0` is never true" in {one["change"] for one in having(done, "unknown")}
    assert all(case["input"][0] != "0" for case in saved_cases(space))


def test_a_guessed_input_is_named_as_one_and_never_saved(space):
    source = "a, b = map(int, input().split())\nprint(7 if a == 2 else b)"
    space.problem("cases: [{input: 1 2, expected: 2}, {input: 3 4, expected: 4}]", a_py=source)
    done = space.judge("audit", "p", "--fix", "--time", "20s")
    assert done.status == 3 and "if those inputs are valid" in done.last_line
    assert not (space.root / "cases/p").exists()


def test_a_generator_gives_valid_inputs_and_the_reference_answers(space):
    settings = "generator: g.py\nreference: r.sh\ncases: [{input: 2 3, expected: 3}]"
    space.problem(settings, a_py="a, b = map(int, input().split())\nprint(a if a > b else b)")
    space.write({"cases/g.py": "import random; print(random.choice([0, 2, 4]), 3)"})
    space.write({"cases/r.sh": "read a b; [ $a = 0 ] && echo 7 || echo $((a > b ? a : b))"})
    done = audit(space, "--fix", "--time", "6s")
    assert done.status == 1 and done.json["own_failure"]["input"] == "0 3\n"
    assert {case["input"][0]: case["expected"] for case in saved_cases(space)} == {
        "0": "7",
        "4": "4",
    }


def test_an_answer_that_the_solutions_dispute_is_not_saved(space):
    done = audit(
        space.problem(FEW, a_py=SOURCES["py"], b_py=SOURCES["py"].replace("7", "8")), "--fix"
    )
    assert "disagree on a new input" in done.err
    assert all(case["input"][0] != "0" for case in saved_cases(space))


@pytest.mark.parametrize("spelling", ["nan", "-nan", "NaN"])
def test_an_answer_that_is_not_a_number_is_not_saved(space, spelling):
    done = audit(space.problem(FEW, a_py=SOURCES["py"].replace("7", repr(spelling))), "--fix")
    assert 'the answer to the input "0 3\\n" is not a number' in done.err
    assert all(case["input"][0] != "0" for case in saved_cases(space))


def test_nan_is_an_answer_where_a_case_expects_it(space):
    cases = FEW.replace("}]", "}, {input: 0 3, expected: nan}]")
    source = SOURCES["py"].replace("7", "'nan'").replace("a == 0", "a == 0 or a == 4")
    audit(space.problem(cases, a_py=source), "--fix")
    assert ("4", "nan") in {(case["input"][0], case["expected"]) for case in saved_cases(space)}


def test_bounds_duplicates_and_a_lax_checker_are_reported(space):
    cases = FEW.replace(
        "}]", "}, {name: twin, input: '2 3 ', expected: 3}, {input: 0 3, expected: 7}]"
    )
    space.problem("checker: c.py\n" + cases, a_py=SOURCES["py"])
    report = audit(space.write({"cases/c.py": "def check(_, got, wanted): return wanted.startswith(got)"})).json  # fmt: skip
    assert report["unreached_bounds"] == ["the largest a in `0 <= a <= 4`"]
    assert report["duplicates"] == [["sample", "twin"]]
    assert [text.partition(",")[0] for text in report["checker"]] == ["the checker accepts an empty output"]  # fmt: skip
    space.write({"cases/c.py": "def check(_, got, wanted): return bool(got)"})
    assert "first word is changed" in audit(space).json["checker"][0]


def test_a_function_with_a_helper_and_parts_is_changed_in_a_copy(space):
    source = "from _lib import numbers\ndef part1(text): return 1\ndef part2(text):\n    a, b = numbers(text)\n    return 7 if a == 0 else b"
    space.problem(FEW.replace("expected: 3", "expected: {part1: 1, part2: 3}"), a_py=source)
    done = audit(
        space.write({"solutions/p/_lib.py": "numbers = lambda t: map(int, t.split())"}), "--fix"
    )
    assert {one["part"] for one in having(done, "survived")} == {2}
    assert {"part1": "1", "part2": "7"} in [case["expected"] for case in saved_cases(space)]


def test_a_later_part_gets_the_time_of_the_run_that_it_shares(space):
    busy = "import time\nwhile time.process_time() < float('0.15'): pass\n"
    source = "import _busy\na, b = map(int, input().split())\nprint(b)\nprint(abs(b))"
    cases = FEWEST.replace("expected: 3", "expected: {part1: 3, part2: 3}").replace("0, 2, 4", "2")
    space.problem(cases, a_py=source)
    space.write({"solutions/p/_busy.py": "exec(" + repr(busy) + ")"})
    assert [mutant["status"] for mutant in audit(space).json["mutants"]] == ["unknown"]


@pytest.mark.parametrize(
    ("solutions", "phrase"),
    [
        ({"a_py": "print(1 + int(input()[0]) * 2)"}, "needs a solution that passes, but a gets WA"),
        ({"a_sh": "read a b; echo $b"}, "no solution that the judge can change"),
        ({"a_py": "print(input().split().pop())"}, "finds nothing in it to change"),
    ],
)
def test_what_cannot_be_audited_is_never_ok(space, solutions, phrase):
    done = audit(space.problem(FEW, **solutions))
    assert done.status == 2 and phrase in done.err


def test_a_brute_force_beside_the_source_gives_the_answers(space):
    wrong = "a, b = map(int, input().split())\nprint(a if a > b else b)"
    space.write({"a.py": wrong, "a_brute.py": SOURCES["py"], "a.yaml": FEW})
    assert space.judge("audit", "a.py", "--fix").status == 1
    assert (
        "WA" in space.run("a.py").verdicts["a"]
        and space.run("a").verdicts["a_brute"].count("WA") == 0
    )


def test_a_solution_whose_answer_varies_proves_nothing(space):
    source = (
        "import os\na, b = map(int, input().split())\nprint(b if a == 2 else os.urandom(4).hex())"
    )
    done = audit(space.problem(FEW, a_py=source), "--fix")
    assert done.status == 2 and "does not always give the same answer" in done.err
    assert not (space.root / "cases/p").exists()


def test_a_change_that_fails_at_random_does_not_survive_on_the_input_of_a_case(space):
    lines = ["import os", "a, b = map(int, input().split())", "x = 0"]
    lines += ["x += a - 2"] * 20 + ["print(b + (x and os.urandom(1)[0] % 3))"]
    done = audit(space.problem(FEW.replace("0 <= a <= 4", "a = 2"), a_py="\n".join(lines)))
    assert having(done, "killed") and not having(done, "survived")


def test_an_audit_with_no_time_for_most_changes_is_not_ok(space):
    slow = "import time\ninput()\ntime.sleep(0.3)\nx = " + str(list(range(2, 40))) + "\nprint(3)"
    done = space.problem(FEW, a_py=slow).judge("audit", "p", "--time", "1s")
    assert done.status == 2 and "did not run on every case" in done.out


def test_a_member_of_a_cargo_workspace_can_be_audited(space):
    need("cargo")
    manifest = '[package]\nname = "{}"\nversion = "0.1.0"\nedition = "2021"'
    space.write({"Cargo.toml": '[workspace]\nmembers = ["a", "b"]', "p.yaml": FEW})
    for name in "ab":
        space.write(
            {f"{name}/Cargo.toml": manifest.format(name), f"{name}/src/main.rs": SOURCES["rs"]}
        )
    done = space.judge("audit", "a/src/main.rs", "--cases", "p.yaml", "--format", "json")
    assert done.status == 1 and having(done, "survived")


def test_without_the_extra_the_error_says_how_to_get_it(space):
    space.problem(FEW, a_py=SOURCES["py"]).write({"hidden/tree_sitter.py": "raise ImportError"})
    done = space.judge("audit", "p", PYTHONPATH=str(space.root / "hidden"))
    assert done.status == 2 and "'tree-sitter-c>=" in done.err and "puzzle-judge[" not in done.err


def test_an_interrupted_audit_reports_and_saves_nothing(space):
    space.problem(WEAK.replace("9", "999999"), a_py=SOURCES["py"])
    with (space.root / "log").open("wb") as log:
        judge = space.start("audit", "p", "--fix", "--log-level", "info", stderr=log)
        # The main thread runs such an input too, before there is anything to report.
        wait_for(lambda: re.search(r"\[job \d+\]: a on generated", space.read("log")))
        judge.send_signal(signal.SIGINT)
        out, _ = judge.communicate(timeout=30)
    assert (
        judge.returncode == 130 and b"INTERRUPTED" in out and not (space.root / "cases/p").exists()
    )
