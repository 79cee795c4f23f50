"""Which files make up a program."""

from collections import Counter
from dataclasses import replace

import pytest

from judge.building.table import Languages, UnknownLanguage
from judge.content import RawFile
from judge.formats.solution_folder import discover
from judge.formats.solutions import make_solution
from judge.model.problem import Source

C_MAIN = "int main() { return add(1, 2); }"
ADD = "int add(int a, int b) { return a + b; }"
GEN = "int main() { return 0; }"
JAVA_MAIN = "class Main { public static void main(String[] a) { %s } }"
GO_MAIN = "package main\nfunc main() { add() }"


def manifest_of(space, files, start="", **settings):
    """`start` names one file. Without it, the whole folder is the program."""
    return Languages().manifest(Source(space.write(files).root / start, **settings))


def names(space, paths):
    return sorted(str(path.relative_to(space.root)) for path in paths)


@pytest.mark.parametrize(
    ("files", "left_out"),
    [
        ({"main.c": GEN, "gen.c": GEN}, ["gen.c"]),
        ({"main.c": C_MAIN, "add.c": ADD, "draft.c": "not finished"}, ["draft.c"]),
        ({"main.c": C_MAIN, "add.c": "int add() { return deep(); }", "b.c": "int deep() {}"}, []),
        ({"main.c": f"extern int n;\n{GEN}", "n.c": "int n;"}, []),
        ({"main.c": f'#include "n.h"\n{GEN}', "n.h": "", "other.c": "int n;"}, []),
        ({"main.c": f'#include "add.c"\n{C_MAIN}', "add.c": ADD}, ["add.c"]),
        ({"main.c": C_MAIN, "add.c": ADD, "add (1).c": ADD}, ["add (1).c"]),
        ({"main.c": C_MAIN, "add.c": ADD, "old/main.c": GEN, "old/add.c": ADD}, ["old/add.c", "old/main.c"]),
        ({"main.c": C_MAIN, "add.c": ADD, "add_test.c": "void check() { add(1, 1); }"}, ["add_test.c"]),
        ({"main.c": C_MAIN, "prime_test.c": ADD}, []),
        ({"main.c": C_MAIN, "add.c": f"{ADD}\n/*\n{GEN}\n*/"}, []),
        ({"main.c": C_MAIN, "add.c": f"{ADD}\n#ifdef TEST\n{GEN}\n#endif"}, []),
        ({"main.c": GEN, "gen.c": f"#ifndef LIBRARY\n{GEN}\n#endif"}, ["gen.c"]),
        ({"main.c": ADD, "driver.c": C_MAIN}, []),
        ({"sol.c": C_MAIN, "add.c": ADD, "CMakeFiles/id.c": GEN}, ["CMakeFiles/id.c"]),
        ({"main.cpp": "struct P { int f() const; };\nint main() { P().f(); }", "p.cpp": "int P::f() const { return 1; }"}, []),
        ({"Main.java": JAVA_MAIN % "Util.f();", "Util.java": "class Util {}", "Draft.java": "class Draft {"}, ["Draft.java"]),
        ({"Main.java": JAVA_MAIN % "Util.f();", "Util.java": JAVA_MAIN.replace("Main", "Util") % ""}, []),
        ({"Main.java": JAVA_MAIN % "new Node();", "lib/Parts.java": "  class Node {}"}, []),
        ({"Main.java": JAVA_MAIN % 'Class.forName("Day1");', "Day1.java": "class Day1 {}"}, []),
        ({"main.go": GO_MAIN, "gen.go": GO_MAIN, "add.go": "package main\nfunc add() {}"}, ["gen.go"]),
        ({"Main.kt": "fun main() {}", "Gen.kt": "fun main() {}", "Util.kt": "val n = 1"}, ["Gen.kt"]),
        ({"Program.cs": "Sums.Go();", "Sums.cs": "class Sums {}", "obj/Info.cs": "class Info {}"}, ["obj/Info.cs"]),
        ({"Main.hs": "import Util\nmain = go", "Util.hs": "module Util where\nmain = 1", "Gen.hs": "main = 1"}, ["Gen.hs"]),
    ],
)  # fmt: skip
def test_the_sources_of_a_folder_that_its_compiler_gets(space, files, left_out):
    sources = {name for name in files if not name.endswith(".h")} - set(left_out)
    assert names(space, manifest_of(space, files).sources) == sorted(sources)


@pytest.mark.parametrize(
    ("files", "entry"),
    [
        ({"sol.py": "import util\nprint(1)", "util.py": "print(2)"}, "sol.py"),
        ({"sol.py": "print(1)", "notes.py": "N = 1"}, "sol.py"),
        ({"sol.py": "print(1)", "test_sol.py": "import sol\ndef test(): pass"}, "sol.py"),
        ({"hw.c": C_MAIN, "add.c": ADD, "test_add.c": C_MAIN}, "hw.c"),
        ({"solution.py": "print(1)", "old/main.py": "print(2)"}, None),
        ({"gen.py": "print(1)", "src/main.py": "print(2)"}, "main.py"),
        ({"hello.c": GEN, "test.c": GEN}, None),
        ({"go.py": "import v2", "v2.py": "print(2)", "v1.py": "print(1)"}, None),
        ({"sol.c": C_MAIN, "add.c": f"{ADD}\n#if defined(TEST)\n{GEN}\n#endif"}, "sol.c"),
        ({"sol.c": GEN, "gen.c": GEN}, None),
        ({"sol.sh": "cat", "gen.py": "print(1)"}, None),
    ],
)
def test_the_entry_of_a_folder_is_never_guessed_between_two_programs(space, files, entry):
    if entry:
        assert manifest_of(space, files).entry.name == entry
    else:
        with pytest.raises(UnknownLanguage):
            manifest_of(space, files)


@pytest.mark.parametrize(
    ("files", "code"),
    [
        ({"d/a.py": "import b\n# import c", "d/b.py": "from p import (\n q)", "d/c.py": "", "d/p/q.py": ""}, "d/b.py d/p/q.py"),
        ({"d/a.py": "import b", "b.py": ""}, ""),
        ({"d/a.py": "import sys; sys.path.append('..'); import b", "b.py": "import c", "c.py": ""}, "b.py c.py"),
        ({"d/a.py": "import sys; sys.path.append('../lib')\nimport b", "lib/b.py": "", "lib/c.py": ""}, "lib/b.py"),
        ({"d/a.js": "const b = require(\n'../b'); // require('./c')", "b.js": "", "d/c.js": ""}, "b.js"),
        ({"a.js": "require('./lib')", "lib/package.json": '{"main": "x.js"}', "lib/x.js": ""}, "lib/package.json lib/x.js"),
        ({"a.js": "require('fs').readFileSync('./input.txt')", "input.txt": ""}, ""),
        ({"a.rb": "require_relative 'b'", "b.rb": ""}, "b.rb"),
        ({"a.sh": '. "$(dirname "$0")/b.sh"', "b.sh": ""}, "b.sh"),
        ({"a.rs": "mod b;\n// mod c;", "b/mod.rs": "", "c.rs": ""}, "b/mod.rs"),
        ({"d/a.c": '#include "../b.h"\n/* #include "c.h" */', "b.h": ' # include "e.h"', "d/c.h": "", "e.h": ""}, "b.h e.h"),
        ({"a.c": f'#include "add.h"\n{C_MAIN}', "add.h": "int add(int, int);", "add.c": ADD}, "add.c add.h"),
        ({"a.c": f'#include "add.h"\n{C_MAIN}', "add.h": ADD, "add.c": ADD}, "add.h"),
    ],
)  # fmt: skip
def test_the_helpers_of_a_lone_source(space, files, code):
    manifest = manifest_of(space, files, next(iter(files)))
    assert names(space, manifest.code[1:]) == code.split()


def test_an_untrusted_source_gets_no_helper_from_outside(space):
    files = {"ann/main.py": "import sys; sys.path.append('..'); import a, b", "ann/a.py": "", "b.py": ""}  # fmt: skip
    manifest = manifest_of(space, files, "ann", untrusted=True)
    assert names(space, manifest.helpers) == ["ann/a.py"]


def test_a_header_that_is_still_missing_is_listed(space):
    manifest = manifest_of(space, {"a.c": '#include <stdio.h>\n#include "new.h"'}, "a.c")
    assert manifest.covers(space.root / "new.h") and not manifest.covers(space.root / "stdio.h")


def test_a_copy_has_the_folders_files_and_the_changed_text(space):
    manifest = manifest_of(space, {"main.c": C_MAIN, "add.c": ADD, ".table": "1"})
    manifest = replace(manifest, named=frozenset([space.root.parent]))
    tree = manifest.tree({space.root / "add.c": b"new"}, lambda path: path.name != "main.c")
    top = str(space.root).lstrip("/")
    texts = {name: text.read() for name, text in tree.items()}
    assert texts == {f"{top}/add.c": b"new", f"{top}/.table": b"1"}


@pytest.mark.parametrize(
    ("files", "solutions"),
    [
        ({"a.py": "import b; print()", "b.py": "N = 1"}, "a"),
        ({"a.py": "import b; print()", "b.py": "print()"}, "a b"),
        ({"a.py": "import lib.b; print()", "lib/b.py": "print()"}, "a"),
        ({"a.py": "b = 1; print(b % 2, 'mod')  # import b", "b/sol.py": "print()"}, "a b"),
        ({"a.py": "mod = 7; print(b % mod)", "b/sol.py": "print()"}, "a b"),
        ({"a.c": f'#include "add.c"\n{C_MAIN}', "add.c": ADD}, "a"),
        ({"a.js": "console.log(require('./b'))", "b.js": "module.exports = 1"}, "a"),
        ({"a.go": GO_MAIN, "add.go": "package main\nfunc add() {}"}, "a"),
    ],
)
def test_a_helper_among_solutions_is_not_one_of_them(space, files, solutions):
    assert list(discover(space.write(files).root, Languages(), [])) == solutions.split()


@pytest.mark.parametrize(
    ("ending", "source", "helper"),
    [
        (".py", "import util\nprint(open(__file__), input())", "N = 1"),
        (".c", '#include "util.c"\nint main() {}', ADD),
        (".go", GO_MAIN, "package main\nfunc add() {}"),
    ],
)
def test_loading_reads_each_source_once(space, monkeypatch, ending, source, helper):
    space.write({f"s{n}{ending}": source for n in range(20)} | {f"util{ending}": helper})
    reads, head = Counter(), RawFile.head

    def counted(file, size):
        reads.update([file.path.name] if size > 10_000 else [])  # The rest look at a first line.
        return head(file, size)

    languages = Languages()
    monkeypatch.setattr(RawFile, "head", counted)
    for name, path in discover(space.root, languages, []).items():
        make_solution(name, Source(path), {}, languages)
    assert len(reads) == 21 and set(reads.values()) == {1}


LIBRARY, IMPORTER = "def add(a, b): return a + b", "import main\nprint(main.add(1, 2))"


@pytest.mark.parametrize(
    ("files", "start"),
    [
        ({"main.py": LIBRARY, "go.py": IMPORTER}, "go.py"),
        ({"main.py": LIBRARY, "run.py": IMPORTER, "test_add.py": IMPORTER}, "run.py"),
        ({"main.py": LIBRARY, "gen.py": IMPORTER}, "main.py"),
        ({"main.py": f"{LIBRARY}\nprint(add(1, 2))", "go.py": IMPORTER}, "main.py"),
        ({"main.py": "def solve(text): return 1", "go.py": IMPORTER}, "main.py"),
        ({"main.js": "exports.n = 3", "go.js": "console.log(require('./main').n)"}, "go.js"),
    ],
)
def test_a_main_that_is_only_a_library_does_not_start_its_folder(space, files, start):
    assert manifest_of(space, files).entry.name == start
