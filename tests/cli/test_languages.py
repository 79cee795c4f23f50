"""Real compilers, the cache, and the table."""

import os

import pytest
from driver import ONE_CASE, SUM, need, need_one_of

from judge.building.table import Languages

LANGUAGES = Languages().by_name
DOUBLING = "memory_limit: 256MB\ncases: [{input: 21, expected: 42}]"
PRINTS_N = '#include <stdio.h>\n#include "n.h"\nint main() { printf("%d\\n", N); }'


@pytest.mark.parametrize("name", [name for name in LANGUAGES if name not in ("kotlin", "python2")])
def test_each_language_under_awkward_names_and_256mb(space, name):
    language = LANGUAGES[name]
    need_one_of(language.compiler)
    # Only a recent Node.js runs TypeScript itself.
    need_one_of(language.interpreter[:-1] if name == "typescript" else language.interpreter)
    extension, home = language.extensions[0], "my $proj {out}'é"
    space.write(
        {
            f"{home}/cases/p.yaml": DOUBLING,
            f"{home}/solutions/p/-1 a.b_test{extension}": language.hello,
            f"{home}/solutions/p/broken{extension}": "<?php " * (name == "php") + ") ( nonsense",
        }
    )
    outcome = space.run("-C", home)
    assert outcome.verdicts == {"-1 a.b_test": "AC", "broken": "CE" if language.build else "RE"}
    broken = outcome.results[1]
    assert "1" in broken["message"] + broken.get("stderr", "")  # The line of the fault.


def test_running_out_of_a_runtimes_heap_is_mle(space):
    need("javac", "node")
    java = "class A { public static void main(String[] x) { int[] a = new int[%d]; java.util.Arrays.fill(a, 5); System.out.println(a[9]); } }"
    space.problem(
        "memory_limit: 256MB\n" + ONE_CASE,
        fits_java=java % 40_000_000,
        heap_java=java % 100_000_000,
        node_js="const a = []; for (let i = 0; i < 1e3; i++) a.push(Array(1e5).fill(i + 0.5))",
    )
    assert space.run().verdicts == {"fits": "AC", "heap": "MLE", "node": "MLE"}


def test_folders_of_several_sources(space):
    need("g++", "go")
    space.problem().write(
        {
            "solutions/p/c/main.cpp": '#include <cstdio>\nint five(); int main() { printf("%d", five()); }',
            "solutions/p/c/five.cpp": "int five() { return 5; }",
            "solutions/p/g/main.go": 'package main\nimport "fmt"\nfunc main() { fmt.Println(five) }',
            "solutions/p/g/five_windows.go": "package main\nconst five = 5",
        }
    )
    assert space.run().verdicts == {"c": "AC", "g": "AC"}


def counting_compiler(space, flags=""):
    """It logs its builds, which it can do only without the sandbox."""
    script = f'#!/bin/sh\ncase "$*" in *" -o "*) echo >> {space.root}/builds;; esac\nexec gcc {flags} "$@"'
    space.write({"cc": script})
    os.chmod(space.root / "cc", 0o755)


def test_the_cache_is_used_and_is_never_stale(space):
    need("gcc")
    table = f"c: {{compiler: ./cc, flags: [-I{space.root}/include, %s]}}"
    space.problem(a_c=PRINTS_N).write(
        {"include/n.h": "#define N 1", "languages.yaml": table % "-O1"}
    )
    counting_compiler(space)

    def printed():
        return space.run("--no-sandbox").only["output"].strip()

    assert (printed(), printed(), space.read("builds")) == ("1", "1", "\n")
    stamp = (header := space.root / "include/n.h").stat()
    header.write_text("#define N 2")
    os.utime(header, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    assert printed() == "2"
    space.write({"solutions/p/n.h": "#ifndef N\n#define N 3\n#endif"})
    assert printed() == "3"
    counting_compiler(space, "-DN=4")
    assert printed() == "4"
    space.write({"languages.yaml": table % "-UN, -DN=5"})
    assert printed() == "5"
    space.problem(a_c=PRINTS_N.replace(", N", ", N + 1"))
    assert printed() == "6"
    for program in space.root.glob(".judge/build/*/*/out/main"):
        program.write_bytes(b"")
    assert printed() == "6"


def test_a_rust_module_is_a_dependency(space):
    need("rustc")
    space.problem(a_rs='mod _n; fn main() { println!("{}", _n::N); }', _n_rs="pub const N: u8 = 5;")
    assert space.run().verdicts == {"a": "AC"}
    assert space.problem(_n_rs="pub const N: u8 = 6;").run().verdicts == {"a": "WA"}


def test_judges_share_one_build(space):
    need("gcc")
    space.problem(a_c=PRINTS_N, n_h="#define N 5").write({"languages.yaml": "c: {compiler: ./cc}"})
    counting_compiler(space)
    judges = [space.start("run", "--no-sandbox") for _ in range(3)]
    assert [judge.communicate() and judge.returncode for judge in judges] == [0, 0, 0]
    assert space.read("builds") == "\n"


def test_a_missing_toolchain_is_a_skip_that_says_what_to_install(space):
    space.problem(a_py=SUM, b_go="").write({"languages.yaml": "go: {compiler: no-such-go}"})
    outcome = space.run()
    assert (outcome.verdicts, outcome.status) == ({"a": "AC", "b": "SKIP"}, 3)
    assert "install Go" in outcome.results[1]["message"] and "no-such-go" in outcome.err
    assert space.run("--strict").status == space.run("-s", "b").status == 2


def test_new_languages_commands_and_scripts(space):
    table = "awk: {extensions: [awk], interpreter: awk, run: '{interpreter} -f {source}'}"
    cases = ONE_CASE + "solutions:\n  cmd: {command: awk -f ../add.txt}"
    space.problem(cases, a_awk="{ print $1 + $2 }")
    space.write(
        {"languages.yaml": table, "add.txt": "{ print 5 }", "solutions/p/b": "#!/bin/sh\necho 5"}
    )
    assert space.run().verdicts == {"a": "AC", "b": "AC", "cmd": "AC"}
    outcome = space.write({"languages.yaml": "c:\n  flgs: -O0"}).judge("run")
    assert outcome.status == 2 and "languages.yaml:2: unknown key 'flgs'" in outcome.err


def test_debug_builds_with_sanitizers(space):
    need("g++")
    source = '#include <cstdio>\nint main(int n, char**) { volatile int *a = new int[2]; a[n + 1] = 5; puts("5"); }'
    assert space.problem(a_cpp=source).run().verdicts == {"a": "AC"}
    result = space.run("--debug").only
    assert result["verdict"] == "RE" and "a.cpp:2" in result["stderr"]


def test_doctor(space):
    absent = {
        name: "compiler" if one.compiler else "interpreter" for name, one in LANGUAGES.items()
    }
    table = "".join(
        f"{name}: {{{role}: absent}}\n" for name, role in absent.items() if name != "python"
    )
    space.write({"languages.yaml": table + "odd: {like: python, hello: print(1)}"})
    outcome = space.judge("doctor", "--format", "json")
    states = {
        language["name"]: (language["state"], language["version"][:8])
        for language in outcome.json["languages"]
    }
    assert states["python"] == ("works", "Python 3") and states["odd"][0] == "broken"
    assert (states["go"], outcome.status) == (("missing", ""), 1)
    assert "install Go" in space.judge("doctor").out
