"""Right solutions pass with the tools that people have, and broken tools are not their fault."""

import os
import shutil
import subprocess

import pytest
from driver import ONE_CASE, ROOT, SUM, environment, need, refusing

from judge.building.table import Languages

LANGUAGES = Languages().by_name
DOUBLING = "cases: [{input: 21, expected: 42}]"


def tools(space, folder, **scripts):
    """Writes programs, and returns a PATH that finds them first."""
    for name, script in scripts.items():
        space.write({f"{folder}/{name}": f"#!/bin/sh\n{script}"})
        os.chmod(space.root / folder / name, 0o755)
    return f"{space.root / folder}:{environment()['PATH']}"


def test_java_behind_a_shim_that_needs_the_users_environment(space):
    need("javac")
    shims = {name: f'exec "${{REAL:?}}/{name}" "$@"' for name in ("java", "javac")}
    real = os.path.dirname(os.path.realpath(shutil.which("javac")))
    space.problem(DOUBLING, a_java=LANGUAGES["java"].hello)
    assert space.run(PATH=tools(space, "shims", **shims), REAL=real).verdicts == {"a": "AC"}


def test_a_kotlin_that_condas_variable_locates(space):
    path = tools(
        space, "bin", kotlinc='exec "${CONDA_PREFIX:?}/kotlinc" "$@"', java="read n; echo 42"
    )
    tools(space, "conda", kotlinc="exit 0")
    outcome = space.problem(DOUBLING, a_kt="").run(
        PATH=path, CONDA_PREFIX=str(space.root / "conda")
    )
    assert outcome.verdicts == {"a": "AC"}


@pytest.mark.parametrize(
    ("file", "scripts", "verdict"),
    [
        (
            "a_java",
            dict.fromkeys(("javac", "java"), "echo Unable to locate a Java Runtime; exit 1"),
            "SKIP",
        ),
        ("a_c", {"gcc": "echo cannot execute cc1; exit 1"}, "JE"),
        ("a_rb", {"ruby": '[ "$1" = -c ] || { echo no libruby >&2; exit 127; }'}, "JE"),
    ],
)
def test_a_toolchain_that_cannot_start_is_no_verdict_on_the_solution(space, file, scripts, verdict):
    outcome = space.problem(**{file: ""}).run(PATH=tools(space, "bin", **scripts))
    assert (outcome.only["verdict"], outcome.status) == (verdict, 2)
    assert next(iter(scripts.values())).split("echo ")[1][:10] in outcome.only["message"]


def test_the_newest_standard_and_older_sources(space):
    need("g++")
    start = "#include <string>\n#include <cstdio>\n"
    space.problem(
        new_cpp=start + 'int main() { printf("%d", 4 + std::string("ab").contains("b")); }',
        old_cpp=start + 'std::string unused() { return nullptr; }\nint main() { puts("5"); }',
        older_cpp=start + 'int main() { int concept = 5; printf("%d", concept); }',
        slip_cpp=start + 'int main() { std::string("ab").contains("b"); oops(); }',
    )
    outcome = space.run()
    assert outcome.verdicts == {"new": "AC", "old": "AC", "older": "AC", "slip": "CE"}
    assert (
        "oops" in outcome.results[3]["message"] and "no member" not in outcome.results[3]["message"]
    )


def test_rusts_newest_edition_and_older_sources(space):
    need("rustc")
    chain = 'fn main() { if let Some(n) = Some(5) && n > 0 { print!("{}", n) } }'
    space.problem(new_rs=chain, old_rs='fn main() { let gen = 5; print!("{}", gen) }')
    space.problem(older_rs='fn main() { if let 0...9 = 1 { print!("5") } }')
    by_hand = ["rustc", "--edition=2024", "--emit=metadata", "solutions/p/new.rs"]
    has_chains = subprocess.run(by_hand, cwd=space.root, capture_output=True).returncode == 0
    assert space.run().verdicts == {"new": "AC" if has_chains else "CE", "old": "AC", "older": "AC"}


def test_online_judge_is_set_in_every_language(space):
    need("rustc", "node", "ruby")
    space.problem(
        a_rs='fn main() { if cfg!(ONLINE_JUDGE) && option_env!("ONLINE_JUDGE").is_some() { print!("5") } }',
        b_py="import os; os.environ['ONLINE_JUDGE']; print(5)",
        c_js="if (process.env.ONLINE_JUDGE) console.log(5)",
        d_rb="puts 5 if ENV['ONLINE_JUDGE']",
        e_sh='[ "$ONLINE_JUDGE" ] && echo 5',
    )
    assert set(space.run().verdicts.values()) == {"AC"}


@pytest.mark.parametrize(
    "flags", ["-I acl", "-Iacl", "-I ~/home-acl", "-include acl/five.h -I acl"]
)
def test_paths_in_flags_are_relative_to_the_table(space, flags):
    need("gcc")
    space.problem(a_c='#include <stdio.h>\n#include <five.h>\nint main() { printf("%d", FIVE); }')
    headers = dict.fromkeys(("acl/five.h", "home/home-acl/five.h"), "#define FIVE 5")
    space.write({"languages.yaml": f"c: {{flags: {flags}}}", **headers})
    assert space.run(cwd="solutions", HOME=str(space.root / "home")).verdicts == {"a": "AC"}


def test_the_judges_own_bits_header_has_the_usual_library(space):
    need("g++")
    header = ROOT / "judge/building/support/include/bits/stdc++.h"
    source = "int main() { std::map<int, std::vector<std::optional<int>>> m; std::cout << std::gcd(5, std::popcount(1023u)); }"
    assert space.problem(a_cpp=f'#include "{header}"\n{source}').run().verdicts == {"a": "AC"}


def test_the_stack_is_large_where_the_judge_has_none_of_linux(space):
    need("ps")
    space.problem("memory_limit: 200MB\ncases: [{input: '', expected: 204800}]", a_sh="ulimit -s")
    assert space.run(prefix=refusing("namespaces,landlock,memfd,prctl")).verdicts == {"a": "AC"}


def test_deep_recursion_in_ruby(space):
    need("ruby")
    source = "def down(n)\n n.zero? ? 0 : 1 + down(n - 1)\nend\nputs down(200_000) / 40_000"
    assert space.problem(a_rb=source).run("--memory-limit", "256MB").verdicts == {"a": "AC"}


def test_a_latin_1_comment_gets_what_python_gives_it(space):
    space.problem(
        a_py=b"# caf\xe9\n" + SUM.encode(), b_py=b"# coding: latin-1\n# caf\xe9\n" + SUM.encode()
    )
    verdicts = space.run().verdicts
    assert verdicts == space.run("--cold").verdicts and verdicts["b"] == "AC"


@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
def test_a_function_that_uses_multiprocessing(space, method):
    source = f"""
        import multiprocessing
        def number(word): return int(word)
        def solve(text):
            with multiprocessing.get_context("{method}").Pool(2) as pool:
                return sum(pool.map(number, text.split()))
        """
    assert space.problem("time_limit: 3s\n" + ONE_CASE, a_py=source).run().verdicts == {"a": "AC"}


def test_an_exception_in_the_thread_that_runs_main_is_named_first(space):
    need("javac")
    python = (
        "import threading\ndef main(): input(); %s; [][0]\nthreading.Thread(target=main).start()"
    )
    java = 'class A { static int f(int n) { return f(n + 1) + 1; } public static void main(String[] a) { new Thread(null, () -> f(0), "big", 1 << 20).start(); } }'
    outcome = space.problem(
        early_py=python % "0", late_py=python % "print(5)", overflow_java=java
    ).run()
    assert outcome.verdicts == {"early": "WA", "late": "AC", "overflow": "WA"}
    first_lines = [result["message"].split("\n")[0] for result in outcome.results]
    names = ("IndexError", "IndexError", "StackOverflowError")
    assert all(name in line for name, line in zip(names, first_lines, strict=True))
    assert "IndexError" in outcome.err and "Traceback" in outcome.results[1]["stderr"]


@pytest.mark.parametrize("commands", ["run: 'absent {source}'", "run: 'true', build: absent"])
def test_a_command_in_the_table_that_is_not_installed(space, commands):
    table = f"odd: {{extensions: [.odd], {commands}}}"
    result = space.problem(a_odd="").write({"languages.yaml": table}).run().only
    assert (result["verdict"], result["message"]) == ("SKIP", "absent is not installed")
