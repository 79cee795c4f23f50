"""Sources for an older standard or an older Python, and what a refused source costs."""

import os
import shutil

import pytest
from driver import need

INCLUDE = "#include <bits/stdc++.h>\n"
SUM = "int main() { long a, b; std::cin >> a >> b; std::cout << a + b; }"


def logged_compiler(space, before=""):
    """Put a script before g++. It gives a function that lists the compilations so far."""
    need("g++")
    log = space.root / "cache/puzzle-judge/compilers/log"
    script = f'#!/bin/sh\n{before}\necho "$*" >> {log}\nexec {shutil.which("g++")} "$@"\n'
    table = "cpp: {compiler: ./cxx, env: {LOG_FOLDER: '{shared_cache}'}}"
    space.write({"cxx": script, "languages.yaml": table})
    os.chmod(space.root / "cxx", 0o755)
    log.parent.mkdir(parents=True)
    return lambda: [line for line in log.read_text().splitlines() if "/a.cpp" in line]


def test_a_source_for_an_older_standard_passes_with_a_note(space):
    need("g++")
    space.problem(
        data_cpp='#include <cstdio>\n#include <array>\nusing namespace std; int data[2];\nint main() { scanf("%d %d", data, data + 1); printf("%d", data[0] + data[1] + (__cplusplus != 201402)); }',
        gets_cpp='#include <cstdio>\nint main() { char s[9]; gets(s); printf("%d", s[0] + s[2] - 96); }',
        new_cpp='#include <cstdio>\nint main() { getchar(); puts("5"); }',
    )
    assert space.run().verdicts == {"data": "AC", "gets": "AC", "new": "AC"}
    from_the_cache = space.judge("run")
    text = " ".join(from_the_cache.out.split())
    assert from_the_cache.status == 0 and text.count("Built with") == 2
    assert "Built with -std=gnu++14, because newer standards refuse it: data." in text


def test_an_error_under_every_standard_comes_at_once(space):
    compilations = logged_compiler(space)
    space.problem(a_cpp=INCLUDE + "int main() { std::vector<int> a; std::cout << a; }")
    result = space.run(XDG_CACHE_HOME=str(space.root / "cache")).only
    assert result["verdict"] == "CE" and "a.cpp:2:" in result["message"]
    assert len(compilations()) == 2 and not list(space.root.rglob("*.gch"))


def test_a_source_that_only_a_standard_in_between_accepts(space):
    need("g++")
    source = '#include <cstdio>\ntemplate <auto N> int concept = N;\nint main() { getchar(); printf("%d", concept<5>); }'
    assert space.problem(a_cpp=source).run().verdicts == {"a": "AC"}


def test_a_target_above_the_include_means_what_it_does_to_the_compiler(space):
    need("g++")
    if os.uname().machine != "x86_64":
        pytest.skip("the target is for x86")
    source = f'#pragma GCC target("arch=core2")\n{INCLUDE}{SUM}'
    assert space.problem(a_cpp=source).run().verdicts == {"a": "AC"}


def test_a_precompiled_header_that_fails_changes_no_verdict(space):
    refuse = 'case "$*" in *-include*) echo "a.cpp:1:1: error: no" >&2; exit 1;; esac'
    compilations = logged_compiler(space, refuse)
    # The header of this project is small, so that precompiling it is quick.
    space.write({"include/bits/stdc++.h": "#include <cstdio>\n"})
    source = (
        INCLUDE + 'consteval int f() { return %d; } int main() { getchar(); printf("%%d", f()); }'
    )
    for answer, verdict in ((6, "WA"), (5, "AC")):
        space.problem(a_cpp=source % answer)
        outcome = space.run("--flags=-Iinclude", XDG_CACHE_HOME=str(space.root / "cache"))
        assert outcome.verdicts == {"a": verdict} and list(space.root.rglob("*.gch"))
    assert "gnu++2" in compilations()[-1]


def test_python_2_in_an_adopted_repository(space):
    need("python2")
    day = "#!/usr/bin/env python2\nfrom halves import half\nprint 'Part 1:', half(int(open('input.txt').read()))\n"
    files = {"lib/halves.py": "def half(n):\n    return n / 2\n"}
    for number in (1, 2):
        files |= {f"day0{number}/solve.py": day, f"day0{number}/input.txt": "2471\n"}
    assert space.write(files).judge("init", "--adopt").status == 0
    space.judge("record")
    assert space.read("judge-answers.yaml").count("1235") == 2
    assert [result["verdict"] for result in space.run().results] == ["AC", "AC"]
