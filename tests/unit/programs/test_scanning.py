"""What is read from one source."""

import re
from pathlib import Path

import pytest
from msgspec import structs

from judge.building.table import Languages
from judge.programs.scan import SourceFacts, scan
from judge.programs.scan.paths import may_compute_paths


def facts_of(name, text):
    return SourceFacts(Path(name), text.encode())


@pytest.mark.parametrize(
    ("name", "text", "code"),
    [
        ("a.c", 'a; // b\n/* c\n d */ e("//", \'"\'); // f', 'a; \n\n e("//", \'"\'); '),
        ("a.c", '#include "a.h"\n#ifdef X\nglob("*/*"); /* b', '\n#ifdef X\nglob("*/*"); '),
        ("a.cpp", 's = R"(a"\n// b)"; // c', 's = R"(a"\n// b)"; '),
        ("a.rs", "fn f<'a>(s: &'a str) {} // it's", "fn f<'a>(s: &'a str) {} "),
        ("a.go", "//go:embed a\n// b\ns := `\n// c`", "//go:embed a\n\ns := `\n// c`"),
        ("a.js", r"s.split(/\//); f('//') // b", r"s.split(/\//); f('//') "),
        ("a.py", "a // 2 # b\ns = '''\n# c'''; t = '#'", "a // 2 \ns = '''\n# c'''; t = '#'"),
        ("a.sh", "echo $# ${#a} # b", "echo $# ${#a} "),
        ("a.hs", "a --> b -- c", "a --> b "),
        ("script", "# a\nb # c // d", "\nb # c // d"),
    ],
)
def test_comments_are_removed_by_the_rules_of_each_language(name, text, code):
    assert facts_of(name, text).code == code


def test_a_file_is_scanned_again_only_when_it_changes(tmp_path):
    (file := tmp_path / "a.py").write_text("import a")
    assert scan(file) is scan(file)
    file.write_text("import other")
    assert scan(file).imported_names == {"import", "other"}
    assert scan(tmp_path / "missing.py").text == scan(tmp_path).text == ""


@pytest.mark.parametrize(
    ("name", "text", "may"),
    [
        ("a.py", "import sys, os\nprint(open(0).read(), os.read(0, 9), sys.stdin.readlines())", False),
        ("a.py", "open('a.txt'); open(sys.argv[-1]); open(f'inputs/{day}.txt')", False),
        ("a.py", "print('open(x)')  # open(y)", False),
        ("a.py", "open(input())", True),
        ("a.py", "open(f'{top}/a.txt')", True),
        ("a.py", "open('/' + name)", True),
        ("a.py", "open('a.txt' if test else name)", True),
        ("a.py", "print(f'{open(name).read()}')", True),
        ("a.py", "map(open, names)", True),
        ("a.py", "import os\nos.listdir(name)", True),
        ("a.py", "import subprocess", True),
        ("a.py", "import numpy", True),
        ("a.c", 'freopen("a.in", "r", stdin); fopen(argv[1], "r");', False),
        ("a.c", 'fopen(name, "r");', True),
        ("a.c", 'system("ls");', True),
        ("a.cpp", '#include <fstream>\nifstream f("a.txt");', False),
        ("a.cpp", "ifstream f(name);", True),
        ("a.cpp", "ifstream f{name};", True),
        ("testlib.h", "fopen(name, mode);", False),
        ("a.rs", "stdin().read_to_string(&mut text);", False),
        ("a.rs", "fs::read(name);", True),
        ("a.go", "io.ReadAll(os.Stdin)", False),
        ("a.go", "os.ReadFile(name)", True),
        ("a.java", "new BufferedReader(new InputStreamReader(System.in)).readLine();", False),
        ("a.java", "new Scanner(new File(name));", True),
        ("a.js", "require('fs').readFileSync(0, 'utf8')", False),
        ("a.js", "require(name)", True),
        ("a.rb", "`cat #{name}`", True),
        ("a.hs", "main = getLine >>= \\name -> readFile name", True),
        ("a.sh", "read a b; while [ $a -gt 0 ]; do a=$((a - 1)); done; echo $a $((a + b))", False),
        ("a.sh", "read a; cat $a", True),
        ("a.sh", "read a; echo $(cat $a)", True),
        ("a.sh", "read a; [ -e $a ]", True),
    ],
)  # fmt: skip
def test_whether_a_source_can_reach_a_file_that_it_does_not_name(name, text, may):
    assert may_compute_paths(facts_of(name, text), {"numpy"}) == may


def test_the_built_in_patterns_are_valid():
    keys = "out_of_memory", "uncaught", "exception", "bug_warnings", "missing_dependency", "unsupported"  # fmt: skip
    tables = [structs.asdict(language) for language in Languages().by_name.values()]
    tables += [table["project"] for table in tables]
    assert len({re.compile(table.get(key, "")) for table in tables for key in keys}) > len(keys)
