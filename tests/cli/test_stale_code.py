"""Old code never runs in place of new code: libraries, files of flags, and Python's bytecode."""

import os
import py_compile
import subprocess

import pytest
from driver import need

MAIN = '#include <stdio.h>\nint k(void);\nint main() { getchar(); printf("%d", k()); }'


def make_library(space, name, answer):
    space.write({"lib/k.c": f"int k(void) {{ return {answer}; }}"})
    command = f"gcc -shared -fPIC k.c -o {name}"
    if name.endswith(".a"):
        command = f"gcc -c k.c && ar rcs {name} k.o"
    subprocess.run(command, shell=True, check=True, cwd=space.root / "lib")


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("libk.so", "-Llib -lk -Wl,-rpath,ROOT/lib"),
        ("libk.so", "-Llib -lk"),
        ("libk.a", "-L lib -l k"),
        ("libk.a", "-Llib -l:libk.a"),
        ("libk.a", "-Wl,ROOT/lib/libk.a"),
    ],
)
def test_a_rebuilt_library(space, name, flags):
    need("gcc", "ar")
    flags = flags.replace("ROOT", str(space.root))
    space.problem(a_c=MAIN).write({"languages.yaml": f"c:\n  extra_flags: {flags}"})
    make_library(space, name, 5)
    assert space.run().verdicts == {"a": "AC"} and space.run("--reuse").only["reused"]
    make_library(space, name, 6)
    assert space.run("--reuse").verdicts == {"a": "WA"}


def test_a_file_of_flags(space):
    need("gcc")
    space.problem(a_c=MAIN + "int k(void) { return V; }")
    for answer, verdict in ((5, "AC"), (6, "WA")):
        space.write({"flags": f"-DV={answer}"})
        assert space.run("--flags=@flags").verdicts == {"a": verdict}


def test_a_header_of_the_toolchain_under_isolation(space):
    need("gcc")
    space.problem(a_c=f"#include <v.h>\n{MAIN} int k(void) {{ return V; }}")
    space.write({"languages.yaml": "c: {extra_flags: -Ilib, toolchain_files: ./lib}"})
    for answer, verdict in ((5, "AC"), (6, "WA")):
        space.write({"lib/v.h": f"#define V {answer}"})
        assert space.run("--untrusted").verdicts == {"a": verdict}


def test_a_path_that_is_put_together_from_pieces(space):
    pieces = ", ".join(map(repr, (space.root / "v.csv").parts))
    space.problem(a_py=f"import os; input(); print(open(os.path.join({pieces})).read())")
    assert space.write({"v.csv": "5"}).run().verdicts == {"a": "AC"}
    assert space.write({"v.csv": "6"}).run("--reuse").verdicts == {"a": "WA"}


@pytest.mark.parametrize(
    ("mode", "options"), [("TIMESTAMP", ()), ("TIMESTAMP", ("--cold",)), ("UNCHECKED_HASH", ())]
)
def test_a_helper_that_is_edited_beside_its_bytecode(space, mode, options):
    space.problem(a_py="from _v import V; input(); print(V)", _v_py="V = 5")
    helper = space.root / "solutions/p/_v.py"
    py_compile.compile(str(helper), invalidation_mode=py_compile.PycInvalidationMode[mode])
    before = helper.stat()
    helper.write_text("V = 6")
    os.utime(helper, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert space.run(*options).verdicts == {"a": "WA"}


def test_the_users_own_sitecustomize_still_runs(space):
    space.problem(a_py="import sitecustomize; input(); print(sitecustomize.V)")
    space.write({"site/sitecustomize.py": "V = 5"})
    assert space.run(PYTHONPATH=str(space.root / "site")).verdicts == {"a": "AC"}
