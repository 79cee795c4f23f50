"""An audit changes all of a solution's code, and is UNSURE of what it could not try."""

import json
import subprocess
import sys

import pytest
from driver import environment, need

# These inputs are so few that an audit ends when it has tried them all.
DESCRIBED = 'input_format: n\nconstraints: "n in {1, 7}"\n'
WEAK = DESCRIBED + "cases: [{input: 1, expected: 2}]\n"
STRONG = WEAK.replace("}]", "}, {input: 7, expected: 70}]")
PYTHON = "n = int(input())\nprint(70 if n == 7 else n + 1)\n"
C_MAIN = '#include <stdio.h>\nint main() { int n; scanf("%d", &n); printf("%d\\n", f(n)); }'
RUST_MAIN = """mod _logic;
fn main() { let mut s = String::new(); std::io::stdin().read_line(&mut s).unwrap();
  println!("{}", _logic::f(s.trim().parse().unwrap())); }"""


def audit(space, *arguments):
    return space.judge("audit", "p", "--format", "json", *arguments)


def kinds(done):
    assert done.json["ok"] == (done.status == 0)
    return done.status, sorted({gap["kind"] for gap in done.json["unsure"]})


@pytest.mark.parametrize(
    ("tool", "files", "changed"),
    [
        ("gcc", {"a_c": "#define f(n) ((n) == 7 ? 70 : (n) + 1)\n" + C_MAIN}, "a.c"),
        ("gcc", {"a_c": '#include "f.h"\n#include "f.h"\n' + C_MAIN, "f_h": "#ifndef F\n#define F\nint f(int n) { return n == 7 ? 70 : n + 1; }\n#endif"}, "f.h"),
        ("sh", {"a_py": "from _f import f\nprint(f(int(input())))", "_f_py": "def f(n): return 70 if n == 7 else n + 1"}, "_f.py"),
        ("rustc", {"a_rs": RUST_MAIN, "_logic_rs": "pub fn f(n: i32) -> i32 { if n == 7 { 70 } else { n + 1 } }"}, "_logic.rs"),
    ],
    ids=["macro", "header", "module", "rust"],
)  # fmt: skip
def test_logic_in_a_macro_or_a_helper_is_changed(space, tool, files, changed):
    need(tool)
    done = audit(space.problem(WEAK, **files), "--report", "r.md")
    survivors = [mutant for mutant in done.json["mutants"] if mutant["status"] == "survived"]
    assert done.status == 1 and any("71" in survivor["change"] for survivor in survivors)
    assert {survivor["file"] for survivor in survivors} == {f"solutions/p/{changed}"}
    assert "n == 7" in space.read("r.md").replace("(n)", "n")


def test_a_helper_that_cannot_be_changed_is_not_passed_over(space):
    source = f"import sys; sys.path.append({str(space.root / 'lib')!r}); from f import f\n"
    space.write({"lib/f.py": "def f(n): return 70 if n == 7 else n + 1"})
    done = audit(space.problem(WEAK, a_py=source + "print(f(int(input())) * 2 // 2)"))
    assert kinds(done) == (3, ["weak-search"]) and "lib/f.py" in done.json["unsure"][0]["text"]


def test_a_source_that_is_too_large_to_change_is_refused(space):
    done = audit(space.problem(WEAK, a_py=PYTHON + "n = n + 2 if n < 3 else n - 4\n" * 2000))
    assert done.status == 2 and "too large" in done.err


def test_almost_no_change_is_unsure_unless_that_is_allowed(space):
    space.problem(STRONG, a_py="print(eval('70 if %s == 7 else 2' % input().split()[0]))")
    done = audit(space, "--report", "r.md")
    assert kinds(done) == (3, ["weak-search"]) and "UNSURE" in space.read("r.md")
    assert kinds(audit(space, "--allow", "weak-search")) == (0, [])


def test_changes_that_there_was_no_time_for_are_unsure(space):
    slow = "import time; time.sleep(0.2); x = " + str([*range(2, 200)])
    source = "import _slow\nn = int(input())\nprint(n + 1)"
    settings = WEAK.replace("{1, 7}", "{1}")
    done = audit(space.problem(settings, a_py=source, _slow_py=slow), "--time", "3s")
    assert kinds(done) == (3, ["weak-search"]) and "did not run on every" in done.out


def test_with_no_time_given_an_audit_goes_on_until_each_change_is_tried(space):
    start = "import judge.cli.commands.audit as a, judge.__main__ as m; a._USUAL_SECONDS = 0.1; m.main()"
    space.problem(STRONG, a_py="import time; time.sleep(0.05)\n" + PYTHON)
    command = [sys.executable, "-c", start, "audit", "p", "--format", "json"]
    done = subprocess.run(command, cwd=space.root, env=environment(), capture_output=True)
    mutants = json.loads(done.stdout)["mutants"]
    assert len(mutants) > 8 and all(mutant["tried"] for mutant in mutants)


def test_guessed_inputs_cannot_clear_a_change(space):
    source = "n = int(input())\nprint(70 if n > 10**9 else n + 1)"
    done = audit(space.problem("cases: [{input: 1, expected: 2}]", a_py=source), "--time", "4s")
    assert kinds(done) == (3, ["weak-search"]) and "guessed" in done.out


def test_a_checker_that_accepts_anything_is_unsure(space):
    space.problem("checker: c.py\n" + WEAK, a_py=PYTHON)
    done = audit(space.write({"cases/c.py": "def check(*_): return True"}))
    assert kinds(done) == (3, ["loose-checker"])


def test_a_solution_that_crashes_on_a_valid_input_is_wrong(space):
    space.problem("reference: r\n" + WEAK, a_py="print([0, 2][int(input())])", r_py=PYTHON)
    done = audit(space, "-s", "a")
    assert done.status == 1 and done.json["own_failure"]["verdict"] == "RE"
