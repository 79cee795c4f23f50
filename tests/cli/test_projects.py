"""Programs of several files, built by their own tools."""

import subprocess
import sys

import pytest
from driver import need

CARGO = '[package]\nname = "{}"\nversion = "0.1.0"\nedition = "2021"\n'
RUST_SUM = "pub fn total(text: &str) -> i64 { text.lines().map(|l| l.parse::<i64>().unwrap()).sum::<i64>() + 0 }"
GO_SUM = """
package util
import ("strconv"; "strings")
func Total(text string) (sum int) {
    for _, word := range strings.Fields(text) { n, _ := strconv.Atoi(word); sum += n }
    return sum + 0
}
"""


def workspace(reading):
    return {
        "Cargo.toml": '[workspace]\nmembers = ["day1", "util"]\nresolver = "2"',
        "day1/Cargo.toml": CARGO.format("day1") + '[dependencies]\nutil = { path = "../util" }',
        "day1/src/main.rs": f'fn main() {{ println!("{{}}", util::total(&{reading})); }}',
        "util/Cargo.toml": CARGO.format("util"),
        "util/src/lib.rs": RUST_SUM,
    }


def go_module(imports, reading):
    return {
        "go.mod": "module example.com/aoc\ngo 1.18",
        "day1/main.go": 'package main\nimport ("fmt"; "example.com/aoc/util")\nfunc main() { fmt.Println(util.Total(read())) }',
        "day1/read.go": f"package main\nimport ({imports})\n{reading}",
        "util/total.go": GO_SUM,
    }


# Each has the tool that it needs, and its files. The last file is a helper, and holds "+ 0".
REPOSITORIES = {
    "cargo, compiled in": ("cargo", workspace('include_str!("../input.txt")')),
    "go, compiled in": (
        "go",
        go_module(
            '_ "embed"', "//go:embed input.txt\nvar text string\nfunc read() string { return text }"
        ),
    ),
    "python -m": (
        "python3",
        {
            "day1/main.py": "from ..util.sums import total\nprint(total(open('day1/input.txt')))",
            "util/sums.py": "def total(lines): return sum(map(int, lines)) + 0",
        },
    ),
    "java": (
        "javac",
        {
            "src/day1/Main.java": 'package day1;\nimport util.*;\npublic class Main { public static void main(String[] a) throws Exception { System.out.println(Sums.total(Main.class.getResourceAsStream("/input.txt"))); } }',
            "src/util/Sums.java": "package util;\npublic class Sums { public static int total(java.io.InputStream in) { var s = new java.util.Scanner(in); int n = 0; while (s.hasNextInt()) n += s.nextInt(); return n + 0; } }",
        },
    ),
    "c": (
        "gcc",
        {
            "day1/main.c": '#include "sums.h"\nint main(void) { printf("%d\\n", total(fopen("input.txt", "r"))); }',
            "include/sums.h": "#include <stdio.h>\nint total(FILE *f);",
            "lib/sums.c": '#include "sums.h"\nint total(FILE *f) { int n = 0, x; while (fscanf(f, "%d", &x) == 1) n += x; return n + 0; }',
        },
    ),
    "typescript": (
        "tsc",
        {
            "package.json": '{"type": "module"}',
            "day1/index.ts": 'import { readFileSync } from "fs";\nimport { total } from "../util/sums.js";\nconsole.log(total(readFileSync(new URL("input.txt", import.meta.url), "utf8")));',
            "util/sums.ts": 'export const total = (t: string): number => t.split("\\n").reduce((a, b) => a + +b, 0) + 0;',
        },
    ),
    "haskell": (
        "ghc",
        {
            "day1/Day.hs": 'module Day where\nimport Util.Sums\nmain = readFile "day1/input.txt" >>= print . total',
            "src/Util/Sums.hs": "module Util.Sums where\ntotal t = sum (map read (lines t)) + 0 :: Int",
        },
    ),
    "c#": (
        "mcs",
        {
            "day1/day1.csproj": '<ProjectReference Include="..\\util\\util.csproj" />',
            "day1/Program.cs": 'class P { static void Main() { System.Console.WriteLine(Sums.Total("../../../input.txt")); } }',
            "util/util.csproj": "",
            "util/Sums.cs": "using System.Linq;\nclass Sums { public static int Total(string p) { return System.IO.File.ReadLines(p).Sum(int.Parse) + 0; } }",
        },
    ),
    "php": (
        "php",
        {
            "day1/main.php": "<?php require __DIR__ . '/../util/sums.php';\necho total(__DIR__ . '/input.txt');",
            "util/sums.php": "<?php function total($p) { return array_sum(array_map('intval', file($p))) + 0; }",
        },
    ),
}


# More ways to reach the input. The rest is as above.
READINGS = {
    "cargo, computed and compiled in": (
        "cargo",
        workspace('include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/input.txt"))'),
    ),
    "cargo, read from the top": (
        "cargo",
        workspace('std::fs::read_to_string("day1/input.txt").unwrap()'),
    ),
    "cargo, read from the package": (
        "cargo",
        workspace(
            'std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/input.txt")).unwrap()'
        ),
    ),
    "go, beside its source": (
        "go",
        go_module(
            '"os"; "path"; "runtime"',
            'func read() string { _, file, _, _ := runtime.Caller(0); b, _ := os.ReadFile(path.Dir(file) + "/input.txt"); return string(b) }',
        ),
    ),
}


@pytest.mark.parametrize("name", READINGS)
def test_a_project_gets_the_given_input_however_it_reads_it(space, name):
    tool, files = READINGS[name]
    need(tool)
    main = next(path for path in files if "main." in path)
    entry = f"problems: [{{name: day1, solution: {main}, input: day1/input.txt}}]"
    space.write(files | {"judge.yaml": entry, "day1/input.txt": "20\n22\n", "decoy": "1\n2\n"})
    assert space.run("--input", "decoy").only["output"].strip() == "3"
    assert space.read("day1/input.txt") == "20\n22\n"


@pytest.mark.parametrize("name", REPOSITORIES)
def test_three_commands_guard_it_and_its_helper(space, name):
    tool, files = REPOSITORIES[name]
    need(tool)
    space.write(files | {"day1/input.txt": "20\n22\n", "decoy": "1\n2\n"})
    assert space.judge("init", "--adopt").status == 0
    done = space.judge("record")
    assert done.status == 0 and "part1: 42" in space.read("judge-answers.yaml"), done.out
    assert space.run("--input", "decoy", "--part", 1).only["output"].strip() == "3"
    assert space.run("--strict", "--reuse").only["verdict"] == "AC"
    assert space.run("--reuse").only["reused"]
    helper, text = list(files.items())[-1]
    space.write({helper: text.replace("+ 0", "+ 1")})
    assert space.run("--reuse").only["verdict"] == "WA"
    written = {
        str(path.relative_to(space.root)) for path in space.root.rglob("*") if path.is_file()
    }
    ours = {"day1/input.txt", "decoy", "judge.yaml", "judge-answers.yaml"}
    assert {path for path in written if not path.startswith(".judge/")} == {*files, *ours}


@pytest.mark.parametrize(
    ("tool", "files", "command"),
    [
        (
            "cargo",
            {
                "Cargo.toml": CARGO.format("a") + '[dependencies]\nno-such-crate-here = "1"',
                "src/main.rs": "fn main() {}",
            },
            "cargo fetch",
        ),
        (
            "go",
            {
                "go.mod": "module a\ngo 1.18\nrequire example.invalid/b v1.0.0",
                "main.go": 'package main\nimport _ "example.invalid/b"\nfunc main() {}',
            },
            "go mod download",
        ),
    ],
)
def test_a_missing_dependency_names_the_command_that_fetches_it(space, tool, files, command):
    need(tool)
    run = (
        space.problem().write({f"solutions/p/a/{name}": text for name, text in files.items()}).run()
    )
    assert run.only["verdict"] == "JE" and f"cd solutions/p/a && {command}" in run.only["message"]


def test_a_crate_that_does_not_compile_is_ce(space):
    need("cargo")
    space.problem().write(
        {
            "solutions/p/a/Cargo.toml": CARGO.format("a"),
            "solutions/p/a/src/main.rs": "fn main() { x }",
        }
    )
    result = space.run().only
    assert result["verdict"] == "CE" and "cannot find value `x`" in result["message"]


def test_a_new_file_in_a_go_package_is_built(space):
    need("go")
    files = go_module(
        '"io"; "os"', "func read() string { b, _ := io.ReadAll(os.Stdin); return string(b) }"
    )
    space.write(
        files
        | {
            "cases/p.yaml": "solutions: {a: {source: ../day1/main.go}}\ncases: [{input: 2 3, expected: 5}]"
        }
    )
    assert space.run().only["verdict"] == "AC"
    space.write({"util/more.go": "package util\nfunc init() { panic(1) }"})
    assert space.run("--reuse").only["verdict"] == "RE"


def test_a_virtual_environment_is_used(space):
    subprocess.run(
        [sys.executable, "-m", "venv", "--without-pip", space.root / ".venv"], check=True
    )
    (next(space.root.glob(".venv/lib/*/site-packages")) / "only_here.py").write_text("ONE = 1")
    space.write(
        {"day1.py": "from only_here import ONE\nprint(int(input()) + ONE)", "day1.txt": "4"}
    )
    assert space.judge("init", "--adopt").status == 0
    assert space.run("--part", 1).only["output"] == "5\n"


def test_a_sealed_java_class_is_found(space):
    need("javac")
    source = "public sealed class Sum { static final class Kind extends Sum {} public static void main(String[] a) { var s = new java.util.Scanner(System.in); System.out.println(s.nextInt() + s.nextInt()); } }"
    assert space.problem(a_java=source).run().only["verdict"] == "AC"


@pytest.mark.parametrize(
    ("name", "source", "tool", "command"),
    [
        ("a.py", "import not_installed_here", "python3", "-m pip install PACKAGE"),
        ("a.js", "require('not_installed_here')", "node", "npm install"),
        ("a.rb", "require 'not_installed_here'", "ruby", "bundle install"),
    ],
)
def test_a_script_that_lacks_a_library_is_told_how_to_fetch_it(space, name, source, tool, command):
    need(tool)
    space.write({name: source, "1.in": "1\n", "1.out": "1\n"})
    result = space.run(name).only
    assert result["verdict"] == "RE" and result["message"].endswith(command)
    assert "If not_installed_here is a library" in result["message"]


@pytest.mark.parametrize("module", [{}, {"go.mod": "module a\ngo 1.18"}])
def test_go_programs_that_share_a_folder_each_get_their_own_helper(space, module):
    need("go")
    main = 'package main\nimport "fmt"\nfunc main() { fmt.Println(solve() + three) }'
    helpers = {f"help{n}.go": f"package main\nfunc solve() int {{ return {n} }}" for n in (1, 2)}
    files = {"main1.go": main, "main2.go": main, "util.go": "package main\nconst three = 3"}
    space.write({f"solutions/p/{name}": text for name, text in (files | helpers | module).items()})
    assert space.problem().run().verdicts == {"main1": "WA", "main2": "AC"}


def test_a_crates_library_gets_each_cfg_beside_the_users_own_flags(space):
    need("cargo")
    files = {
        "Cargo.toml": CARGO.format("a"),
        ".cargo/config.toml": '[build]\nrustflags = "--cfg own"',
        "src/lib.rs": "pub const SET: [bool; 3] = [cfg!(ONLINE_JUDGE), cfg!(own), cfg!(more)];",
        "src/main.rs": 'fn main() { print!("{:?}", a::SET) }',
    }
    space.problem().write({f"solutions/p/a/{name}": text for name, text in files.items()})
    assert space.run().only["output"] == "[true, true, false]"
    assert space.run("--flags=--cfg more").only["output"] == "[true, true, true]"


def test_a_crate_that_is_too_new_for_cargo_gets_no_verdict(space):
    need("cargo")
    files = {
        "Cargo.toml": CARGO.format("a") + 'rust-version = "1.999"',
        "src/main.rs": "fn main() {}",
    }
    space.problem().write({f"solutions/p/a/{name}": text for name, text in files.items()})
    result = space.run().only
    assert result["verdict"] == "JE" and "1.999" in result["message"]


@pytest.mark.parametrize(
    ("tool", "files", "verdict"),
    [
        ("node", {"package.json": '{"type": "module"}', "solutions/p/a.js": "throw 1"}, "RE"),
        ("node", {"package.json": '{"type":', "solutions/p/a.js": "throw 1"}, "CE"),
        ("go", {"go.mod": "nonsense", "solutions/p/a.go": "package main\nfunc main() {}"}, "CE"),
    ],
)
def test_the_users_project_does_not_break_the_test_program(space, tool, files, verdict):
    need(tool)
    assert space.problem().write(files).run().verdicts == {"a": verdict}
