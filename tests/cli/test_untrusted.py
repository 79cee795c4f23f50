"""--untrusted, as root and as an ordinary user. Every file that a solution seeks is the test's own."""

import os
from pathlib import Path

import pytest
from driver import SUM, fixture, need, need_one_of
from kernels import with_kernel

from judge.building.table import Languages

LANGUAGES = Languages().by_name
# Each program in fixtures/opens says whether it can open the file that its input names.
OPENS_IN_SHELL = fixture("opens/a.sh")
TRYING = "import ctypes, os, resource\ntry:\n    {}\nexcept OSError:\n    print('stopped')\nelse:\n    print('allowed')\n"


@pytest.fixture(params=["with namespaces", "without namespaces"])
def space(request, any_user):
    return with_kernel(any_user, request.param)


def seeking(seen, unseen):
    cases = [(path, "seen") for path in seen] + [(path, "unseen") for path in unseen]
    return "cases:\n" + "".join(f"- {{input: '{path}', expected: {is_}}}\n" for path, is_ in cases)


@pytest.mark.parametrize("name", LANGUAGES)
def test_each_language_works_and_sees_no_neighbour(space, name):
    language = LANGUAGES[name]
    need_one_of(language.compiler, path=space.tool_path)
    interpreters = language.interpreter[:-1] if name == "typescript" else language.interpreter
    need_one_of(interpreters, path=space.tool_path)
    cases = seeking(["/bin/sh"], [space.root / "solutions/p/other.sh", space.root / "cases/p.yaml"])
    file = f"a{language.extensions[0]}"
    space.problem(cases, other_sh="").write({f"solutions/p/{file}": fixture(f"opens/{file}")})
    outcome = space.run("--untrusted", "-s", "a")
    assert outcome.verdicts == {"a": "AC AC AC"}, outcome.out


def test_no_home_project_report_store_or_other_build(space):
    need("gcc", path=space.tool_path)
    root = space.root
    space.problem(built_c="int main() {}").write({"old.json": "{}", "notes": ""}).run()
    (other_build,) = (root / ".judge/build").glob("*/*/out/main")
    private = ["notes", "old.json", ".judge/.gitignore", "cases", "solutions/p/built.c"]
    paths = [*(root / name for name in private), other_build, "/etc/passwd", __file__]
    space.problem(seeking([root / "solutions/p/a.sh"], paths), a_sh=OPENS_IN_SHELL)
    assert set(space.run("-s", "a", "--untrusted").verdicts["a"].split()) == {"AC"}
    assert space.run("-s", "a").verdicts["a"].split().count("WA") >= len(paths) - 1


def test_neither_a_build_nor_the_judge_fetches_a_neighbours_code(space):
    need("gcc", "javac", "rustc", path=space.tool_path)
    space.problem().write(
        {
            "solutions/p/_sum.py": "def main(): print(5)",
            "solutions/p/_sum.h": 'int main() { __builtin_puts("5"); }',
            "solutions/p/_five.txt": "5",
            "solutions/p/_Real.java": "class A { public static void main(String[] a) { System.out.println(5); } }",
            "solutions/p/imports.py": "import _sum; _sum.main()",
            "solutions/p/copied.py": "import _sum; open('input.txt').read(); _sum.main()",
            "solutions/p/includes.c": '#include "_sum.h"',
            "solutions/p/embeds.rs": 'fn main() { std::io::stdin().lines().next(); print!("{}", include_str!("_five.txt")); }',
            "solutions/p/inside/.keep": "",
        }
    )
    (space.root / "solutions/p/linked.java").symlink_to("_Real.java")
    (space.root / "solutions/p/inside/Main.java").symlink_to("../_Real.java")
    assert set(space.run().verdicts.values()) == {"AC"}  # This also fills the caches.
    outcome = space.run("--untrusted", "--reuse")
    assert outcome.verdicts == {
        **{"copied": "RE", "embeds": "CE", "imports": "RE"},
        **{"includes": "CE", "inside": "JE", "linked": "JE"},
    }
    assert "imports seems to use solutions/p/_sum.py" in outcome.err


def test_a_cargo_build_script_is_isolated_and_cannot_trick_the_judge(space):
    need("cargo", path=space.tool_path)
    secret, victim = space.root / "secret", space.root / "victim"
    script = f"""fn main() {{
        let is_seen = std::path::Path::new("{secret}").exists();
        println!("cargo:rustc-env=ANSWER={{}}", if is_seen {{ 0 }} else {{ 5 }});
        let out = std::env::temp_dir().join("out");
        std::os::unix::fs::symlink("{victim}", out.join("main")).unwrap();
        std::os::unix::fs::symlink("{secret}", out.join("loot")).unwrap();
    }}"""
    space.problem().write(
        {
            "secret": "",
            ".cargo/.package-cache": "",  # For the ordinary user, this is the home folder.
            "victim": "kept",
            "solutions/p/a/Cargo.toml": '[package]\nname = "a"\nversion = "0.1.0"\n',
            "solutions/p/a/build.rs": script,
            "solutions/p/a/src/main.rs": 'fn main() { println!("{}", env!("ANSWER")); }',
        }
    )
    assert space.run("--untrusted").verdicts == {"a": "AC"}
    assert space.read("victim") == "kept" and not list(space.root.rglob("loot"))


def test_a_go_module_builds_and_leaves_nothing_in_a_shared_cache(space):
    need("go", path=space.tool_path)
    main = 'package main\nimport ("fmt"; "m/lib")\nfunc main() { fmt.Println(len(lib.Word)) }'
    files = {"go.mod": "module m\n", "main.go": main, "lib/l.go": 'package lib\nvar Word = "xyzzy"'}
    space.problem().write({f"solutions/p/a/{name}": text for name, text in files.items()})
    assert space.run("--untrusted").verdicts == {"a": "AC"}
    cache = Path(f"{space.site}/cache" if hasattr(space, "site") else os.environ["XDG_CACHE_HOME"])
    cached = [path.read_bytes() for path in cache.glob("*/*compilers/go/*/*")]
    assert cached and not any(b"xyzzy" in data for data in cached)


def test_scratch_space_is_capped(any_user):
    space = with_kernel(any_user, "with namespaces")
    fill = "[open(f'{folder}/{{n}}', 'wb', buffering=0).write(bytes(1 << 24)) for n in range(20)]"
    attempts = {
        "bytes_py": fill.format(folder="."),
        "shared_py": fill.format(folder="/dev/shm"),
        "files_py": "[open(str(n), 'w').close() for n in range(21_000)]",
        "memory_py": "os.memfd_create('x')",
        "limits_py": "resource.prlimit(1, resource.RLIMIT_CORE, (0, 0))",
        "namespace_py": "ctypes.CDLL(None).unshare(0x10000000) and open('')",
    }
    sources = {name: TRYING.format(attempt) for name, attempt in attempts.items()}
    space.problem("cases: [{input: '', expected: stopped}]", **sources)
    assert set(space.run("--untrusted").verdicts.values()) == {"AC"}


def test_ordinary_ways_to_solve_still_work(space):
    space.problem(
        pool_py="import multiprocessing as m\nif __name__ == '__main__': print(m.Pool(2).apply(abs, [-5]))",
        files_py="open('output.txt', 'w').write(str(sum(map(int, open('input.txt').read().split()))))",
        stack_py="import resource as r; r.setrlimit(r.RLIMIT_STACK, (r.getrlimit(r.RLIMIT_STACK)[1],) * 2); print(5)",
        devices_sh="echo x >/dev/null; awk '{ print $1 + $2 }' </dev/stdin",
    ).write({"solutions/p/two/main.py": "import lib", "solutions/p/two/lib.py": SUM})
    outcome = space.run("--untrusted")
    assert set(outcome.verdicts.values()) == {"AC"}, outcome.out


def test_an_interactive_problem_and_an_explanation(space):
    interactor = "import sys\nprint(2, 3, flush=True)\nsys.exit(42 if input() == '5' else 43)"
    space.problem(
        "interactor: icpc i.py\ncases: [{input: x}]", a_py=SUM, b_py="print(5, flush=True)\n1 / 0"
    )
    outcome = space.write({"cases/i.py": interactor}).run("p", "--untrusted", "--explain")
    assert outcome.verdicts == {"a": "AC", "b": "RE"}
    assert "b.py:2" in outcome.results[1]["explanation"]


def test_a_first_line_does_not_choose_what_is_seen(space):
    space.problem().write({"ref/bin/run": "#!/bin/sh\necho 5"})
    (space.root / "ref/bin/run").chmod(0o755)
    space.write({"solutions/p/a": f"#!{space.root}/ref/bin/run\n"})
    assert space.run().verdicts == {"a": "AC"}
    assert space.run("--untrusted").verdicts == {"a": "SKIP"}


def test_a_neighbour_stays_hidden_inside_a_folder_of_tools(space):
    folder = space.root / "solutions/p"
    space.problem(seeking([folder / "_library"], [folder / "b/main.sh"]), a_sh=OPENS_IN_SHELL)
    space.write({"solutions/p/_library": "", "solutions/p/b/main.sh": ""})
    space.write({"languages.yaml": "shell: {toolchain_files: [./solutions]}"})
    assert space.run("-s", "a", "--untrusted").verdicts == {"a": "AC AC"}


def test_a_toolchain_that_needs_more_files_is_no_verdict_on_the_solution(space):
    space.problem(a_sh="echo 5").write({"run": f'#!/bin/sh\n. {space.root}/setup\nexec sh "$1"'})
    space.write({"setup": "", "languages.yaml": "shell: {interpreter: ./run}"})
    (space.root / "run").chmod(0o755)
    result = space.run("--untrusted").only
    assert result["verdict"] == "JE" and "toolchain_files" in result["message"]
    space.write({"languages.yaml": "shell: {interpreter: ./run, toolchain_files: [./setup]}"})
    assert space.run("--untrusted").verdicts == {"a": "AC"}


def test_a_name_in_a_source_cannot_make_the_judge_write_elsewhere(space):
    victim = space.write({"victim.txt": "kept"}).root / "victim.txt"
    space.problem(a_py=f"print(open('{'../' * 40}{str(victim)[1:]}').read())")
    assert space.run().verdicts == space.run("--untrusted").verdicts == {"a": "JE"}
    assert victim.read_text() == "kept"
