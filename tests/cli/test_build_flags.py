"""Added flags, and the precompiled header."""

import re
import subprocess

import pytest
from driver import ONE_CASE, SUM, need

INCLUDE = "#include <bits/stdc++.h>\n"
MAIN = "int main() { long a, b; std::cin >> a >> b; std::cout << a + b %s; }"


def test_flags_add_up_from_every_place(space):
    need("gcc")
    source = '#include <stdio.h>\n#include <v.h>\nint main() { getchar(); printf("%d", A + B + C + V + ONLINE_JUDGE); }'
    space.problem(a_c=source, b_py=SUM).write(
        {
            "config/puzzle-judge/languages.yaml": "c: {extra_flags: -DA=1}",
            "languages.yaml": "c: {extra_flags: -DB=1}",
            "lib/v.h": "#define V 1",
        }
    )
    config = {"XDG_CONFIG_HOME": str(space.root / "config")}
    assert space.run("--flags=-DC=1 -I lib", **config).verdicts == {"a": "AC", "b": "AC"}
    outcome = space.judge("run", "--flags=-DC=2", "--flags=-Ilib", "--reuse", **config)
    assert outcome.status == 1 and "--flags=-DC=2 --flags=-Ilib" in outcome.out


def test_flags_with_no_compiler_get_a_warning(space):
    assert "--flags is not used" in space.problem(a_py=SUM).run("--flags=-DLOCAL").err


def test_the_header_is_shared_and_gives_the_same_program(space):
    need("g++")
    source = '#pragma GCC optimize("O3,unroll-loops")\n' + INCLUDE + MAIN % ""
    cache = {"XDG_CACHE_HOME": str(space.root / "cache")}
    for name in ("one", "two"):
        space.write({f"{name}/cases/p.yaml": ONE_CASE, f"{name}/solutions/p/a.cpp": source})
        outcome = space.run("--log-level", "debug", cwd=name, **cache)
        assert outcome.status == 0 and ("Precompiling" in outcome.err) == (name == "one")
    (command,) = re.findall(r"' sh (.*-include \S+header\.h.*) -o \S+", outcome.err)
    plain = re.sub(r"-MF \S+|-MD|-include \S+", "", command)
    subprocess.run(f"{plain} -o plain", shell=True, check=True, cwd=space.root)
    (built,) = space.root.glob("two/.judge/build/*/*/out/main")
    if "clang" not in subprocess.getoutput("g++ --version"):
        assert built.read_bytes() == (space.root / "plain").read_bytes()

    # An error message reads as it would without the header.
    (header,) = space.root.glob("cache/*/headers/*/*/out/header.h")
    space.write({"two/solutions/p/a.cpp": source + "int oops = std::vector<int>(1, 2, 3, 4);"})
    result = space.run(cwd="two", **cache).only
    assert result["verdict"] == "CE" and str(header) not in result["message"]


def test_a_macro_above_the_include_takes_effect(space):
    need("g++")
    checks = '; std::vector<int> v(1); std::cout << (sizeof v > 3 * sizeof &a ? "" : "plain")'
    space.problem(a_cpp="#define _GLIBCXX_DEBUG\n" + INCLUDE + MAIN % checks)
    if "clang" in subprocess.getoutput("g++ --version"):
        pytest.skip("only GNU's library has this macro")
    assert space.run().verdicts == {"a": "AC"}


def test_javac_keeps_an_archive_of_its_classes_and_survives_damage_to_it(space):
    need("javac")
    source = "class A { public static void main(String[] a) throws Exception { System.in.read(); System.out.println(%d); } }"
    cache = {"XDG_CACHE_HOME": str(space.root / "cache")}
    assert space.problem(a_java=source % 5).run(**cache).verdicts == {"a": "AC"}
    (archive,) = (space.root / "cache").rglob("*.jsa*")
    whole = archive.read_bytes()
    assert len(whole) > 10**6
    archive.unlink()
    archive.write_bytes(whole[: 10**5] + bytes(len(whole) - 10**5))
    assert space.problem(a_java=source % 6).run(**cache).verdicts == {"a": "WA"}
    refused = space.problem(a_java="class A { int x = ; }").run(**cache).only
    assert refused["verdict"] == "CE" and refused["message"].count("illegal start") == 1
