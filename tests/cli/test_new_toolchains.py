"""Right solutions pass with tools that are newer than Debian's.

`sh .ci/new-tools FOLDER` installs those, and NEW_TOOLS names that folder.
"""

import os
import shutil
import subprocess

import pytest
from driver import ONE_CASE, environment, need

NEW_TOOLS = os.environ.get("NEW_TOOLS", "/opt/new-tools")
# It imports nothing, since a new Go first compiles each package that it needs.
LOOP_VARIABLE = """
    package main
    func main() {
        var first func() int
        for i := 0; i < 5; i++ { if first == nil { first = func() int { return i } } }
        println(first())
    }
    """
TYPESCRIPT = {
    "fields_ts": "enum N { Two = 2 }\nclass P { constructor(public a: number) {} }\nconsole.log(String(new P(3).a + N.Two));",
    "deep_ts": "const down = (n: number): number => n ? 1 + down(n - 1) : 0;\nconsole.log(String(down(100_000) / 20_000));",
    "imports_ts": 'import { two } from "./_two";\nimport { two as again } from "./_two.js";\nconsole.log(String(two + again + 1));',
    "waits_mts": 'import { dirname } from "node:path";\nconst __dirname = dirname(import.meta.url);\nconsole.log(await Promise.resolve("5"));',
    "mixed_ts": 'import { EOL } from "os";\nrequire("fs").writeSync(1, __dirname && "5" + EOL);',
    "throws_ts": "interface A {\n a: number\n}\nthrow new Error('mine');",
    "unclosed_ts": "if (true) { console.log('5');",
    "_two_ts": "export const two: number = 2;",
}


def path_with(**tools):
    """Give a PATH that starts with the folders of these new tools."""
    folders = {tool: f"{NEW_TOOLS}/{folder}/bin" for tool, folder in tools.items()}
    for tool, folder in folders.items():
        need(tool, path=folder)
    return os.pathsep.join([*folders.values(), environment()["PATH"]])


def test_one_go_file_gets_the_language_version_of_its_module(space):
    files = {"a/go.mod": "module a\ngo 1.21", "b/go.mod": "module b\ngo 1.22"}
    files |= dict.fromkeys(("a/main.go", "b/main.go"), LOOP_VARIABLE)
    space.problem().write({f"solutions/p/{name}": text for name, text in files.items()})
    outputs = [result["stderr"] for result in space.run(PATH=path_with(go="env")).results]
    assert outputs == ["5\n", "0\n"]


def test_java_without_a_class(space):
    main = "void main() { IO.println(new %s(IO.readln().length() + 2).a()); }"
    space.problem(
        record_java="public record P(int a) {}\n" + main % "P",
        named_java=main % "Main" + "\nrecord Main(int a) { void main() {} }",
    )
    assert space.run(PATH=path_with(javac="env")).verdicts == {"named": "AC", "record": "AC"}


@pytest.mark.parametrize(
    ("runner", "tools"),
    [("tsc", {}), ("tsc", {"tsc": "typescript", "node": "env"}), ("node", {"node": "env"})],
    ids=["the usual tsc", "tsc 7", "node 24"],
)
def test_typescript(space, runner, tools):
    need(*{runner} - set(tools))
    space.problem("time_limit: 10s\n" + ONE_CASE, **TYPESCRIPT)
    space.write({"languages.yaml": f"typescript: {{interpreter: {runner}}}"})
    outcome = space.run(PATH=path_with(**tools))
    right = dict.fromkeys(("deep", "fields", "imports", "mixed", "waits"), "AC")
    assert outcome.verdicts == right | {"throws": "RE", "unclosed": "RE"}
    thrown = next(result for result in outcome.results if result["solution"] == "throws")
    assert "throws.ts:4" in thrown["stderr"]


def test_typescript_that_node_alone_cannot_run_gets_no_verdict(space):
    space.problem(
        a_ts='import { Five, five } from "./_five.ts";\nconsole.log(five as Five);',
        _five_ts="export type Five = 5;\nexport const five = 5;",
    ).write({"languages.yaml": "typescript: {interpreter: node}"})
    result = space.run(PATH=path_with(node="env")).only
    assert result["verdict"] == "JE" and "tsx" in result["message"]


def test_a_cargo_manifest_with_an_inline_table_over_several_lines(space):
    path = environment()["PATH"]
    need("cargo", path=path)
    package = '[package]\nname = "{}"\nversion = "0.1.0"\nedition = "2021"\n'
    files = {
        "Cargo.toml": '[workspace]\nmembers = ["day"]\ndependencies = {\n five = { path = "../five" },\n}',
        "day/Cargo.toml": package.format("sum")
        + "[dependencies]\nfive = {\n workspace = true,\n}\n[features]\nfast = []\n"
        + '[[bin]]\nname = "b"\npath = "b.rs"\nrequired-features = ["fast"]',
        "day/b.rs": 'fn main() { print!("{}", five::N) }',
        "../five/Cargo.toml": package.format("five"),
        "../five/src/lib.rs": "pub const N: u8 = 5;",
    }
    space.write({f"crates/{name}": text for name, text in files.items()})
    by_hand = [shutil.which("cargo"), "metadata", "--no-deps", "--format-version=1"]
    if subprocess.run(by_hand, cwd=space.root / "crates", capture_output=True).returncode:
        pytest.skip("this Cargo is older than TOML 1.1")
    space.problem(ONE_CASE + "solutions: {a: {source: ../crates/day}}")
    assert space.run().verdicts == {"a": "AC"}
    assert space.write({"five/src/lib.rs": "pub const N: u8 = 6;"}).run().verdicts == {"a": "WA"}
