"""`--reuse` runs whatever has changed, and nothing else."""

import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from driver import ONE_CASE, SUM, need, need_sandbox

TWO_CASES = ONE_CASE + "  - {name: b, input: 3 3, expected: 6}\n"
READ = "a, b = map(int, input().split())\n"
C_MAIN = '#include <stdio.h>\nint main() { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b + V); }'
JS_MAIN = "const [a, b] = require('fs').readFileSync(0, 'utf8').split(' ').map(Number); console.log(a + b + V)"


def ran(outcome):
    """The runs that were really made."""
    return [
        f"{result['solution']}/{result['case']}"
        for result in outcome.results
        if not result["reused"]
    ]


def test_only_what_changed_is_run(space):
    space.problem(TWO_CASES, x_py=SUM, y_sh="read a b; echo 5")
    first = space.run()
    again = space.run("--reuse")
    assert ran(again) == [] and again.status == first.status == 1
    assert [result | {"reused": False} for result in again.results] == first.results
    assert "(3 AC, 1 WA, 4 reused" in space.judge("run", "--reuse").last_line
    assert ran(space.problem(TWO_CASES, y_sh="read a b; echo $((a + b))").run("--reuse")) == [
        "y/a",
        "y/b",
    ]
    more = TWO_CASES.replace("name: a", "name: renamed") + "  - {name: c, input: 0 0, expected: 0}"
    assert ran(space.problem(more).run("--reuse")) == ["x/c", "y/c"]
    assert len(ran(space.run())) == 6


@pytest.mark.parametrize(
    ("cases", "options"),
    [
        (ONE_CASE.replace("2 3", "3 2"), ()),
        (ONE_CASE.replace("5", "6"), ()),
        (ONE_CASE + "time_limit: 3s", ()),
        (ONE_CASE + "solutions: {a: {args: x}}", ()),
        (ONE_CASE, ("--memory-limit", "500MB")),
        (ONE_CASE, ("--checker", "exact")),
        (ONE_CASE, ("--cold",)),
        (ONE_CASE, ("--no-sandbox",)),
    ],
)
def test_another_case_or_setting_is_another_run(space, cases, options):
    space.problem(a_py=SUM).run()
    assert ran(space.problem(cases).run("--reuse", *options)) == ["a/a"]


# Each has a tool, a solution that adds V to the sum, and the file that says what V is.
DEPENDENCIES = {
    "an import": ("python3", "a.py", f"from _v import V\n{READ}print(a + b + V)", "solutions/p/_v.py", "V = 0"),
    "a package": ("python3", "a.py", f"from _lib.deep.v import V\n{READ}print(a + b + V)", "solutions/p/_lib/deep/v.py", "V = 0"),
    "a computed import": ("python3", "a.py", f"import importlib\n{READ}print(a + b + importlib.import_module('_' + 'v').V)", "solutions/p/_v.py", "V = 0"),
    "a folder put on the path": ("python3", "a.py", f"import os, sys\nsys.path.append(os.path.dirname(__file__) + '/../../lib')\nfrom v import V\n{READ}print(a + b + V)", "lib/v.py", "V = 0"),
    "a folder outside the project": ("python3", "a.py", f"import sys\nsys.path.append('OUTSIDE')\nfrom v import V\n{READ}print(a + b + V)", "../outside/v.py", "V = 0"),
    "a relative import": ("python3", "a.py", f"from _lib import V\n{READ}print(a + b + V)", "solutions/p/_lib/v.py", "V = 0"),
    "a suffix that climbs": ("python3", "a.py", f"import os, sys\nsys.path.append(os.path.dirname(__file__) + '/..')\nfrom _v import V\n{READ}print(a + b + V)", "solutions/_v.py", "V = 0"),
    "PYTHONPATH": ("python3", "a.py", f"from v import V\n{READ}print(a + b + V)", "../library/v.py", "V = 0"),
    "data by an absolute path": ("python3", "a.py", f"{READ}print(a + b + int(open('OUTSIDE/table.csv').read()))", "../outside/table.csv", "0"),
    "data by a computed path": ("python3", "a.py", f"{READ}print(a + b + int(open(f'OUTSIDE/t{{a}}.csv').read()))", "../outside/t2.csv", "0"),
    "data beside the script": ("python3", "a.py", f"from pathlib import Path\n{READ}print(a + b + int((Path(__file__).parent / f'_t{{a}}').read_text()))", "solutions/p/_t2", "0"),
    "data by a URL": ("python3", "a.py", f"from urllib.request import urlopen\n{READ}print(a + b + int(urlopen('file://OUTSIDE/t.csv').read()))", "../outside/t.csv", "0"),
    "a module that pickle imports": ("python3", "a.py", f"import pickle\n{READ}print(a + b + pickle.loads(b'c_v\\nV\\n.'))", "solutions/p/_v.py", "V = 0"),
    "a file that the assembler reads": ("gcc", "a.c", f'asm(".data\\nv: .incbin \\"OUTSIDE/v.bin\\"\\n.text"); extern char v[] asm("v");\n#define V (*v - 48)\n{C_MAIN}', "../outside/v.bin", "0"),
    "a header": ("gcc", "a.c", f'#include "../../v.h"\n{C_MAIN}', "v.h", "#define V 0"),
    "a compiler's flag": ("gcc", "a.c", C_MAIN, "languages.yaml", "c: {flags: -DV=0}"),
    "a required file": ("node", "a.js", f"const {{\n V\n}} = require('../../v'); {JS_MAIN}", "v.js", "exports.V = 0"),
    "an installed package": ("node", "a.js", f"const V = require('v'); {JS_MAIN}", "node_modules/v/index.js", "module.exports = 0"),
    "a Ruby file": ("ruby", "a.rb", "require_relative '_v'\nputs gets.split.sum(&:to_i) + V", "solutions/p/_v.rb", "V = 0"),
    "a sourced file": ("bash", "a.sh", '. "$(dirname "$0")/_v.sh"; read a b; echo $((a + b + V))', "solutions/p/_v.sh", "V=0"),
    "a command on PATH": ("bash", "a.sh", "read a b; echo $((a + b + $(offset)))", "../bin/offset", "#!/bin/sh\necho 0"),
}  # fmt: skip


@pytest.mark.parametrize("kind", DEPENDENCIES)
def test_a_change_to_what_a_solution_uses_is_seen(space, kind):
    tool, name, source, used, text = DEPENDENCIES[kind]
    need(tool)
    source = source.replace("OUTSIDE", str(space.root / "outside"))
    files = {"cases/p.yaml": ONE_CASE, f"solutions/p/{name}": source, used: text}
    files["solutions/p/_lib/__init__.py"] = (
        "from .v import V" if kind == "a relative import" else ""
    )
    space.write({f"project/{name}": text for name, text in files.items()})
    path = (space.root / "project" / used).resolve()
    path.chmod(0o755)
    search = os.pathsep.join(
        [os.path.dirname(sys.executable), f"{space.root}/bin", os.environ["PATH"]]
    )

    # With PYTHONPATH, each command needs a new Python, which is slow.
    library = {"PYTHONPATH": f"{space.root}/library"} if kind == "PYTHONPATH" else {}

    def judged():
        result = space.run("--reuse", cwd="project", PATH=search, **library).only
        return result["verdict"], result["reused"]

    assert [judged(), judged()] == [("AC", False), ("AC", True)]
    before = path.stat()
    path.write_text(text.replace("0", "1"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert judged() == ("WA", False)


def test_a_result_does_not_depend_on_when_its_program_was_built(space):
    need("gcc")
    space.problem(a_c=f"#define V 0\n{C_MAIN}").run("--reuse")
    shutil.rmtree(space.root / ".judge/build")
    assert space.run("--reuse").only["reused"]


@pytest.mark.parametrize("first", [(), ("--reuse",)])
@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a_py", "print(open(input()).read())"),
        ("a_sh", 'read path; cat "$path"'),
        ("a_c", '#include <stdio.h>\nchar p[999]; int main() { scanf("%s", p); putchar(getc(fopen(p, "r"))); }'),
    ],
)  # fmt: skip
def test_a_change_to_a_file_that_the_input_names_is_seen(space, name, source, first):
    need("gcc")
    need_sandbox("namespaces")
    space.problem(f"cases: [{{name: a, input: {space.root}/v, expected: 0}}]", **{name: source})
    assert space.write({"v": "0"}).run(*first).verdicts == {"a": "AC"}
    if first:
        assert ran(space.run("--reuse")) == []
    assert space.write({"v": "1"}).run("--reuse").verdicts == {"a": "WA"}


def test_the_report_names_a_solution_that_needs_a_trace_and_has_none(space):
    space.problem(a_py=f"import os\nos.path.exists(os.sep * 2)\n{SUM}")
    outcomes = [space.judge("run", "--reuse", "--no-sandbox") for _ in range(2)]
    assert "a is always run again, because it may compute" in outcomes[1].out
    assert "0 reused" in outcomes[1].last_line


def test_a_checker_and_an_interactor_are_traced_too(space):
    need_sandbox("namespaces")
    path = f"bytes.fromhex('{bytes(space.root / 'v').hex()}')"
    space.write({"c.py": f"def check(*texts): return open({path}).read() == '0'"})
    space.write({"i.py": f"print('2 3', flush=True); input(); exit(42 + int(open({path}).read()))"})
    for tool in (("--checker", "c.py"), ("--interactor", "icpc i.py")):
        space.problem(a_py=SUM).write({"v": "0"})
        assert [ran(space.run("--reuse", *tool)) for _ in range(2)] == [["a/a"], []]
        assert space.write({"v": "1"}).run("--reuse", *tool).verdicts == {"a": "WA"}


def test_a_solution_that_climbs_folders_in_a_loop_always_runs_again(space):
    climb = "p = pathlib.Path(__file__)\nwhile not (p / 'table').exists(): p = p.parent\n"
    source = f"import pathlib\n{READ}{climb}print(a + b + int((p / 'table').read_text()))"
    space.write({"project/cases/p.yaml": ONE_CASE, "project/solutions/p/a.py": source})
    assert space.write({"table": "0"}).run(cwd="project").verdicts == {"a": "AC"}
    assert space.write({"table": "1"}).run("--reuse", cwd="project").verdicts == {"a": "WA"}


def test_a_new_file_that_hides_a_standard_module(space):
    space.problem(a_py=f"import colorsys\n{READ}print(a + b + hasattr(colorsys, 'own'))").run()
    assert space.problem(colorsys_py="own = 1").run("--reuse").verdicts == {"a": "WA"}


def test_another_toolchain(space):
    tool = space.write({"python": f'#!/bin/sh\nexec {sys.executable} "$@"'}).root / "python"
    tool.chmod(0o755)
    space.write({"languages.yaml": "python: {interpreter: ./python}"}).problem(a_py=SUM).run()
    assert ran(space.run("--reuse")) == []
    tool.write_text(tool.read_text().replace("$@", "${@}"))
    assert ran(space.run("--reuse")) == ["a/a"]


@pytest.mark.parametrize(
    ("setting", "program", "verdict"),
    [
        ("checker", "def check(*texts): return helper.FINE", "WA"),
        ("validator", "exit(0 if helper.FINE else 1)", "JE"),
    ],
)
def test_a_change_to_what_a_tool_imports(space, setting, program, verdict):
    space.write({"tools/tool.py": f"import helper\n{program}", "tools/helper.py": "FINE = True"})
    space.problem(f"{setting}: ../tools/tool.py\n{ONE_CASE}", a_py=SUM).run()
    assert "running" not in space.run("--reuse", "--log-level", "debug").err.replace(
        "running outside", ""
    )
    assert (
        space.write({"tools/helper.py": "FINE = False"}).run("--reuse").only["verdict"] == verdict
    )


def test_a_vote_is_held_again_among_stored_answers(space):
    space.problem("cases: [{name: a, input: 2 3}]", x_py=SUM, y_py=READ + "print(0)").run()
    outcome = space.write({"solutions/p/z.py": SUM + "\n"}).run("--reuse")
    assert ran(outcome) == ["z/a"] and outcome.verdicts == {"x": "RAN", "y": "DIFF", "z": "RAN"}


def test_a_command_is_always_run_and_the_report_says_why(space):
    space.problem(ONE_CASE + "solutions: {a: {command: cat}}").run()
    outcome = space.judge("run", "--reuse")
    assert "a is always run again, because" in outcome.out and "0 reused" in outcome.last_line


@pytest.mark.parametrize("source", ["import os; os.kill(os.getpid(), 9)", SUM])
def test_what_may_not_be_the_solutions_doing_is_run_again(space, source):
    space.write({"c.py": "def check(*texts): 1 / 0"}).problem(
        "checker: ../c.py\n" + ONE_CASE, a_py=source
    ).run()
    assert ran(space.run("--reuse")) == ["a/a"]


def test_a_result_is_not_stored_for_a_source_that_changed_during_the_run(space):
    wrong = "import time\nif input() == '2 3': time.sleep(2)\nprint(0)"
    space.problem(TWO_CASES, a_py=wrong)
    with space.start("run", "-j1", "--log-level", "debug", "--format", "json") as judge:
        assert any(b"running OUTPUT_PATH" in line for line in judge.stderr)
        space.problem(TWO_CASES, a_py=SUM)
        assert json.loads(judge.communicate()[0])["results"][1]["verdict"] == "AC"
    assert space.problem(TWO_CASES, a_py=wrong).run("--reuse", "-k", "b").verdicts == {"a": "WA"}


def test_a_solution_cannot_read_the_stored_answers(space):
    need_sandbox("landlock")
    space.problem(a_py=SUM).run()
    (store,) = space.root.glob(".judge/results/*.sqlite")
    assert space.problem(a_py=f"open({str(store)!r})").run().only["verdict"] == "RE"


def test_a_damaged_or_deleted_store_costs_only_time(space):
    space.problem(a_py=SUM).run()
    (store,) = space.root.glob(".judge/results/*.sqlite")
    store.write_bytes(b"rubbish" * 1000)
    outcome = space.run("--reuse")
    assert (outcome.status, ran(outcome)) == (0, ["a/a"]) and "damaged" in outcome.err
    assert ran(space.run("--reuse", "--strict")) == []
    shutil.rmtree(space.root / ".judge")
    assert ran(space.run("--reuse", "--strict")) == ["a/a"]


def many(cases):
    return "cases:\n" + "".join(f"- {{input: {n} 1, expected: {n + 1}}}\n" for n in range(cases))


def test_deleting_the_state_during_a_run_changes_no_verdict(space):
    need("gcc")
    source = "#include <unistd.h>\n#define V (usleep(30000), 0)\n" + C_MAIN
    with space.problem(many(40), a_c=source).start("run", "--log-level", "info") as judge:
        assert any(b": AC" in line for line in judge.stderr)
        shutil.rmtree(space.root / ".judge", ignore_errors=True)
        assert b"(40 AC" in judge.communicate()[0]
    assert len(ran(space.run("--reuse"))) < 20


def test_several_judges_share_one_store(space):
    space.problem(many(60), a_sh="read a b; echo $((a + b))")
    with ThreadPoolExecutor(4) as pool:
        outcomes = list(pool.map(lambda _: space.run("--reuse", "--strict"), range(4)))
    assert [outcome.status for outcome in outcomes] == [0] * 4 and ran(space.run("--reuse")) == []


def test_failed_says_how_many_of_the_other_runs_are_stale(space):
    space.problem(TWO_CASES, x_py=SUM, y_py=READ + "print(5)").run()
    outcome = space.problem(TWO_CASES, y_py=SUM).judge("run", "--failed")
    assert "3 not run" in outcome.last_line and "For 1 of the runs not made" in outcome.out


def test_the_log_shows_builds_runs_and_their_commands(space):
    need("gcc")
    space.problem(a_c="#define V 0\n" + C_MAIN)
    log = space.run("--log-level", "debug").err
    assert "building" in log and "gcc -x c " in log and "/out/main\n" in log and "a on a: AC" in log
    brief = space.judge("--log-level", "info", "run", "--reuse").err
    assert "already built" in brief and "AC, reused" in brief and "gcc" not in brief
    assert space.run().err == ""


def test_a_comment_or_a_debugging_macro_does_not_tie_a_solution_to_other_files(space):
    need("gcc")
    source = f"// From {space.root}/old/a.c\n#define WHERE __FILE__\n#define V 0\n{C_MAIN}"
    space.problem(a_c=source).run()
    assert ran(space.write({"notes.txt": "new"}).run("--reuse")) == []


def test_a_helper_outside_a_script_that_is_run_as_a_copy(space):
    helper = "from pathlib import Path\nV = int(Path(__file__).with_name('v' + 'alue').read_text())"
    source = "from v import V\nprint(sum(map(int, open('input.txt').read().split())) + V)"
    space.problem(a_py=source).write({"x/y/v.py": helper, "x/y/value": "0"})
    assert space.run(PYTHONPATH=f"{space.root}/x/y").verdicts == {"a": "AC"}
    assert space.write({"x/y/value": "1"}).run(
        "--reuse", PYTHONPATH=f"{space.root}/x/y"
    ).verdicts == {"a": "WA"}


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.c", f"#include <v.h>\n{C_MAIN}"),
        ("a.py", f"import sys, _lib.used\nif len(sys.argv) > 1: open(sys.argv[1])\n{SUM}"),
    ],
)
def test_an_include_folder_or_a_package_does_not_count_as_a_whole(space, name, source):
    need("gcc")
    files = {
        "v.h": "#define V 0",
        "languages.yaml": "c: {flags: -I . -I.}",
        f"solutions/p/{name}": source,
    }
    space.problem().write(
        {**files, "solutions/p/_lib/used.py": "", "solutions/p/_lib/unused.py": ""}
    ).run()
    outcome = space.write({"README": "", "solutions/p/_lib/unused.py": "__file__"}).run("--reuse")
    assert (outcome.status, ran(outcome)) == (0, [])


def test_links_that_loop_end_the_search(space):
    space.problem(a_py=f"import _lib\nprint(__file__, file=open('/dev/null', 'w'))\n{SUM}")
    space.write({"solutions/p/_lib/__init__.py": "from . import *"})
    for name in "xyz":
        (space.root / "solutions/p/_lib" / name).symlink_to(".")
    assert space.run().status == 0 and ran(space.run("--reuse")) == []


def test_an_editable_install_is_followed(space):
    venv = space.root / "venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    (site,) = venv.glob("lib/*/site-packages")
    (site / "mine.pth").write_text(f"{space.root}/library\n")
    space.write(
        {"library/mine/__init__.py": "", "library/mine/v.py": "V = 0", site / "theirs.py": "W = 0"}
    )
    space.write({"languages.yaml": "python: {interpreter: venv/bin/python}"})
    space.problem(
        a_py=f"from mine.v import V\nfrom theirs import W\n{READ}print(a + b + V - W)"
    ).run()
    assert ran(space.run("--reuse")) == []
    assert space.write({"library/mine/v.py": "V = 1"}).run("--reuse").verdicts == {"a": "WA"}
    assert space.write({site / "theirs.py": "W = 1"}).run("--reuse").verdicts == {"a": "AC"}


@pytest.mark.parametrize("changed", ["in", "out"])
def test_a_change_at_the_end_of_a_large_file(space, changed):
    text = "1\n" * 200_000
    space.write({"cases/p/1.in": text, "cases/p/1.out": text, "solutions/p/a.sh": "cat"}).run()
    assert ran(space.run("--reuse")) == []
    assert space.write({f"cases/p/1.{changed}": text[:-2] + "2\n"}).run("--reuse").verdicts == {
        "a": "WA"
    }


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a_py", f"open('LOG', 'a').write('x')\n{SUM}"),
        ("a_sh", "printf x >> LOG; read a b; echo 5"),
    ],
)
def test_a_reused_run_is_really_not_made(space, name, source):
    space.problem(**{name: source.replace("LOG", f"{space.root}/log")})
    statuses = [space.run("--no-sandbox", "--reuse").status for _ in range(3)]
    assert (statuses, space.read("log")) == ([0, 0, 0], "x")
