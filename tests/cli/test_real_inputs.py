"""A solution gets the case's input, however it reaches for it, or else it gets no verdict.

Each solution here prints its input, and the author's own input, 7, lies beside it. So a solution
that read the wrong file would get a false WA on the first case and a false AC on the second.
"""

import os
import subprocess

import pytest
from driver import SUM, environment, need, need_sandbox, refusing

CASES = "cases:\n- {name: right, input: 3, expected: 3}\n- {name: wrong, input: 4, expected: 7}\n"
TRUE_VERDICTS = "AC WA"
BESIDE_ITSELF = "from pathlib import Path\nprint((Path(__file__).parent / 'input.txt').read_text())"
GO_CALLER = """
    package main
    import ("fmt"; "os"; "path/filepath"; "runtime")
    func main() {
        _, file, _, _ := runtime.Caller(0)
        data, err := os.ReadFile(%s)
        if err != nil { panic(err) }
        fmt.Print(string(data))
    }
    """
C_READER = '#include <stdio.h>\nint main() { putchar(fgetc(fopen("%s", "r"))); }'
SANDBOXES = pytest.mark.parametrize("flags", [(), ("--no-sandbox",)])


@pytest.mark.parametrize(
    ("macro", "real", "flags"),
    [
        ('include_str!("input.txt")', "solutions/p/input.txt", ("--no-sandbox",)),
        ('std::str::from_utf8(include_bytes!("../../in/day1")).unwrap()', "in/day1", ()),
        ('include_str!("mine.txt")', "solutions/p/elsewhere.txt", ()),
    ],
)
def test_rust_is_built_with_each_cases_input(space, macro, real, flags):
    need("rustc")
    source = f'mod _m; fn main() {{ assert_eq!(include_str!("example.txt"), _m::X); print!("{{}}", {macro}); }}'
    space.problem(CASES, a_rs=source, example_txt="x", _m_rs='pub const X: &str = "x";')
    assert space.write({real: "7"}).run(*flags).verdicts == {"a": TRUE_VERDICTS}
    assert space.read(real) == "7"
    space.problem(CASES, _m_rs='pub const X: &str = "changed";')
    assert space.run("-k", "right", *flags).verdicts == {"a": "RE"}


def test_stress_builds_for_each_input_and_keeps_none_of_those_builds(space):
    need("rustc")
    space.problem(
        "reference: b",
        a_rs='fn main() { print!("{}", include_str!("input.txt")) }',
        b_sh="cat",
        input_txt="7",
    )
    outcome = space.write({"gen.sh": "echo $1"}).judge(
        "stress", "p", "--generator", "gen.sh", "--rounds", "2", "--allow", "weak-search"
    )
    assert outcome.status == 0 and not list(space.root.glob(".judge/build/**/main"))


def test_an_input_compiled_in_under_a_computed_name_gets_no_verdict(space):
    need("rustc")
    source = 'fn main() { print!("{}", include_str!(concat!("in", "put", ".", "txt"))); }'
    outcome = space.problem(CASES, a_rs=source, input_txt="7").run()
    assert (outcome.verdicts, outcome.status) == ({"a": "JE JE"}, 2)
    assert "compiled in" in outcome.results[0]["message"]


def test_go_embeds_the_cases_input_and_finds_it_beside_its_source(space):
    need("go")
    embedding = 'package main\nimport (_ "embed"; "fmt")\n//go:embed input.txt\nvar s string\n//go:embed example.txt\nvar e string\nfunc main() { fmt.Print(s + e) }'
    space.problem(
        CASES,
        embeds_go=embedding,
        joins_go=GO_CALLER % 'filepath.Join(filepath.Dir(file), "..", "inputs", "day1.txt")',
        adds_go=GO_CALLER % 'filepath.Dir(file) + "/input.txt"',
        input_txt="7",
        example_txt="",
    )
    assert space.run().verdicts == dict.fromkeys(("adds", "embeds", "joins"), TRUE_VERDICTS)


@SANDBOXES
@pytest.mark.parametrize("setting", ["", ", input_file: input.txt"])
def test_a_script_behind_a_command_gets_the_cases_input(space, flags, setting):
    space.problem(CASES + f"solutions: {{a: {{command: python3 ../day01/sol.py{setting}}}}}")
    space.write({"day01/sol.py": BESIDE_ITSELF, "day01/input.txt": "7"})
    assert space.run(*flags).verdicts == {"a": TRUE_VERDICTS}


def prebuilt_reader(space, setting=""):
    need("gcc")
    space.problem(CASES + f"solutions: {{a: {{command: ../day/target/a{setting}}}}}")
    space.write({"day/input.txt": "7", "day/a.c": C_READER % (space.root / "day/input.txt")})
    (space.root / "day/target").mkdir(exist_ok=True)
    subprocess.run(["gcc", "a.c", "-o", "target/a"], cwd=space.root / "day", check=True)
    return space


def test_a_program_that_reads_a_file_nobody_named_gets_no_verdict_until_it_is_named(space):
    outcome = prebuilt_reader(space).run()
    assert (outcome.verdicts, outcome.status) == ({"a": "JE JE"}, 2)
    assert "may have read day/input.txt" in outcome.results[0]["message"]
    setting = outcome.results[0]["message"].split("`")[1].split("{")[-1].rstrip("}")
    prebuilt_reader(space, f", {setting}")
    assert space.run("--no-sandbox").verdicts == {"a": "JE JE"}
    need_sandbox("namespaces")
    assert space.run().verdicts == {"a": TRUE_VERDICTS}
    assert space.read("day/input.txt") == "7"


def test_an_absolute_input_is_replaced_or_gets_no_verdict(space):
    space.problem(CASES, a_py=f"print(open('{space.root}/input.txt').read())")
    assert space.run().verdicts == {"a": "JE JE"}
    space.write({"input.txt": "7"})
    assert space.run("--no-sandbox").verdicts == {"a": "JE JE"}
    assert space.run(prefix=refusing("namespaces")).verdicts == {"a": "JE JE"}
    need_sandbox("namespaces")
    outcome = space.run()
    assert outcome.verdicts == {"a": TRUE_VERDICTS} and "make it relative" in outcome.err


def test_an_input_file_among_a_commands_words(space):
    need_sandbox("namespaces")
    space.problem(CASES + "solutions: {a: {command: cat ../input.txt}}").write({"input.txt": "7"})
    assert space.run().verdicts == {"a": TRUE_VERDICTS}


def test_an_input_that_is_written_into_the_source_is_reported(space):
    outcome = space.problem(CASES, a_py="data = '7'; print(data)").judge("run")
    assert "a never read its input" in outcome.err and "1 without reading" in outcome.last_line
    assert "a gives the same answer to all 2 cases" in outcome.out
    own = space.judge("run", "p", "--input", "-", stdin=b"1\n")
    assert "but it never read the input" in own.out and "never read its input" in own.err


def test_every_way_of_reading_counts_as_reading(space):
    space.problem(
        CASES,
        device_sh="cat /dev/stdin",
        mapped_py="import mmap; print(mmap.mmap(0, 0, prot=mmap.PROT_READ)[:1].decode())",
        rewound_py="import sys; print(input()); sys.stdin.seek(0)",
        file_sh="cat input.txt",
        fetched_py="import aocd; print(aocd.data)",
    )
    outcome = space.run()
    assert set(outcome.verdicts.values()) == {TRUE_VERDICTS}
    assert outcome.json["not_checked"] == outcome.json["warnings"] == []


@pytest.mark.parametrize(
    ("program", "source", "others"),
    [
        ("target/release/d", "src/main.c", {"Cargo.toml": ""}),
        ("bin/day", "day.c", {}),
        ("out/deep/er/est/d", "far/away.c", {"out/deep/er/est/d.d": "d: {root}/far/away.c"}),
    ],
)
def test_a_program_that_is_older_than_its_sources(space, program, source, others):
    need("gcc")
    space.problem(CASES + f"solutions: {{a: {{command: ../{program}}}}}")
    space.write({name: text.format(root=space.root) for name, text in others.items()})
    space.write({source: "#include <stdio.h>\nint main() { putchar(getchar()); }", program: ""})
    subprocess.run(["gcc", source, "-o", program], cwd=space.root, check=True, env=environment())
    assert space.run().json["warnings"] == []
    later = (space.root / program).stat().st_mtime + 5
    os.utime(space.root / source, (later, later))
    assert f"{program} is older than {source}" in space.run().err


def test_a_header_that_appears_after_the_first_build(space):
    need("gcc")
    source = '#include <stdio.h>\n#if __has_include("_v.h")\n#include "_v.h"\n#else\n#define V 5\n#endif\nint main() { printf("%d", V); }'
    assert space.problem(a_c=source).run().verdicts == {"a": "AC"}
    assert space.write({"solutions/p/_v.h": "#define V 6"}).run().verdicts == {"a": "WA"}


def test_a_linked_script_finds_its_helper_and_its_input(space):
    files = {"real/a.py": "import lib; print(lib.read())", "real/input.txt": "7"}
    space.problem(CASES).write(
        files | {"real/lib.py": "def read(): return open('input.txt').read()"}
    )
    (space.root / "solutions/p").mkdir(parents=True)
    (space.root / "solutions/p/a.py").symlink_to(space.root / "real/a.py")
    assert space.run().verdicts == {"a": TRUE_VERDICTS}


def test_the_start_of_a_path_is_not_an_input(space):
    source = """
        import os, sys
        here = os.path.dirname(__file__)
        path = f"{here}/../inputs/day07/input.txt"
        if len(sys.argv) > 1:
            path = f"{here}/../inputs/day07/" + sys.argv[1]
            open(f"{here}/../inputs/day07/")
        print(open(f"{here}/../inputs/day07/input.txt").read())
        """
    assert space.problem(CASES, a_py=source).run().verdicts == {"a": TRUE_VERDICTS}


def test_a_table_of_data_is_not_taken_for_the_input(space):
    space.problem(a_py="assert open('data.txt').read() == 'table'\n" + SUM, data_txt="table")
    assert space.run().verdicts == {"a": "AC"}


def test_an_answer_file_is_not_copied_along_as_data(space):
    need("rustc")
    need_sandbox("namespaces")
    space.write({"t/x.in": "3", "t/x.ans": "3", "input.txt": ""})
    space.write({"a.py": "open('input.txt').read(); print(open('t/x.ans').read())"})
    space.write(
        {"b.rs": 'fn main() { include_str!("input.txt"); print!("{}", include_str!("t/x.ans")) }'}
    )
    assert space.run("a.py", "b.rs", "--cases", "t").verdicts == {"a": "RE", "b": "CE"}


def test_a_module_named_input_is_a_helper_and_not_the_input(space):
    need("node", "ruby")
    space.problem(
        CASES,
        a_js="console.log(require('./input'))",
        input_js="module.exports = require('fs').readFileSync(__dirname + '/input.txt', 'utf8')",
        b_rb="require_relative 'reader'; puts TEXT",
        reader_rb="TEXT = File.read(File.join(__dir__, 'input.txt'))",
        input_txt="7",
    )
    assert space.run().verdicts == {"a": TRUE_VERDICTS, "b": TRUE_VERDICTS}


def test_a_second_file_that_may_be_an_input_is_pointed_out(space):
    source = "text = open('input.txt').read()\ntext = open('example.txt').read()\nprint(text)"
    space.problem(CASES, a_py=source, example_txt="7")
    assert "a also reads example.txt" in space.judge("run").out
    space.problem("cases: [{input: 7, expected: 7}]")  # A reference must pass the known cases.
    assert (
        "also read example.txt"
        in space.judge("add", "p", "--input", "-", "--from", "a", stdin=b"5").err
    )


def test_add_saves_nothing_from_a_script_that_fell_back_on_its_own_example(space):
    space.problem(CASES, a_py="import sys; print(open(sys.argv[1]).read() if sys.argv[1:] else 7)")
    outcome = space.judge("add", "p", "--input", "-", "--from", "a", stdin=b"5")
    assert outcome.status == 2 and 'args: "{input}"' in outcome.err


def test_aocd_behind_a_command(space):
    space.problem(CASES + "solutions: {a: {command: python3 ../q.py}}")
    assert space.write({"q.py": "from aocd import data; print(data)"}).run().verdicts == {
        "a": TRUE_VERDICTS
    }


@pytest.mark.parametrize("header", ["real/n.h", "solutions/p/n.h"])
def test_a_linked_source_finds_its_header_on_either_side(space, header):
    need("gcc")
    source = '#include <stdio.h>\n#include "n.h"\nint main() { printf("%d", N); }'
    space.problem(_keep_txt="").write({"real/a.c": source, header: "#define N 5"})
    (space.root / "solutions/p/a.c").symlink_to(space.root / "real/a.c")
    assert space.run().verdicts == {"a": "AC"}


def test_a_comment_does_not_hide_the_input_file(space):
    need("gcc")
    space.problem(CASES, a_c="// read it from the file, not from stdin\n" + C_READER % "data.dat")
    assert space.run().verdicts == {"a": TRUE_VERDICTS}


def go_with_a_table(space, fmt, setting=""):
    """Under another name than `fmt`, nothing in the source says that it reads standard input."""
    need("go")
    source = f"""
        package main
        import (_ "embed"; {fmt} "fmt")
        //go:embed tables/t.dat
        var table string
        func main() {{ var n int; {fmt}.Scan(&n); {fmt}.Println(table[n:n+1]) }}
        """
    space.problem(CASES + setting, a_go=source).write({"solutions/p/tables/t.dat": "0123456"})
    return space.run()


def test_an_embedded_table_is_not_taken_for_the_input(space):
    assert go_with_a_table(space, "fmt").verdicts == {"a": TRUE_VERDICTS}


def test_a_guessed_input_file_gives_no_verdict_if_the_run_reads_standard_input_too(space):
    outcome = go_with_a_table(space, "f")
    assert outcome.verdicts == {"a": "JE JE"}
    setting = outcome.results[0]["message"].split("`")[1]
    assert go_with_a_table(space, "f", setting).verdicts == {"a": TRUE_VERDICTS}


def test_an_opened_table_is_guarded_as_an_embedded_one_is(space):
    source = "import os\nprint(open('t.dat').read()[int(os.fdopen(1 - 1).read()):][:1])"
    outcome = space.problem(CASES, a_py=source, t_dat="0123456").run()
    assert outcome.verdicts == {"a": "JE JE"}
    assert space.run("--input-file", "-").verdicts == {"a": TRUE_VERDICTS}
