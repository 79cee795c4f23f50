"""Cases that are calls of a generator, generators with arguments, and `judge export`."""

import random
import re
import sys
from functools import partial

import pytest
from driver import need, need_sandbox, refusing

COUNT = "import sys; print(len(sys.stdin.read().split()))\n"
NUMBERS = """
    import random, sys
    random.seed(int(sys.argv[-1]) * 7)
    print(*(random.randrange(10**6) for _ in range(int(sys.argv[2]))))
"""
SERIES = "cases:\n  - {name: large, generate: 'gen.py --count 5 {seed}', seeds: 1..3}\n"


def project(space, cases=SERIES, generator=NUMBERS, **solutions):
    return space.write({"cases/gen.py": generator}).problem(cases, **solutions or {"a_py": COUNT})


def work_done(space, *arguments):
    """Count the inputs that were made, the validations, and the runs of the reference."""
    done = space.run("--log-level", "debug", *arguments)
    assert done.status == 0, done.err
    patterns = (
        "generating an input",
        r"(?m)^(?!.*check_syntax).*python\S* .*valid\.py",
        "starting brute on",
    )
    return tuple(len(re.findall(pattern, done.err)) for pattern in patterns)


def test_an_input_is_what_the_command_prints_in_a_terminal(space):
    project(space, a_py="print(input())")
    results = space.run().results
    assert [result["case"] for result in results] == ["large-1", "large-2", "large-3"]
    chance = random.Random(14)
    assert results[1]["output"].split() == [str(chance.randrange(10**6)) for _ in range(5)]
    assert "large-1 to large-3 (3 generated)" in space.judge("list").out


def test_only_a_change_makes_inputs_and_answers_again(space):
    project(space, "reference: brute\nvalidator: valid.py\n" + SERIES, a_py=COUNT, brute_py=COUNT)
    space.write({"cases/valid.py": "input()"})
    assert work_done(space, "-k", "large-1") == (1, 1, 1)
    assert work_done(space, "-s", "a") == (2, 2, 2)
    assert work_done(space) == work_done(space, "--time-limit", "5s") == (0, 0, 0)
    space.write({"cases/gen.py": NUMBERS + "    # The inputs stay the same.\n"})
    assert work_done(space) == (3, 0, 0)
    space.write({"solutions/p/brute.py": "input(); print(6)"})
    assert space.run().verdicts == {"a": "WA WA WA", "brute": "RAN RAN RAN"}
    space.write({"cases/gen.py": "import sys; print(*sys.argv[-1] * 6)"})
    assert space.run().verdicts["a"] == "AC AC AC"


def test_a_new_file_beside_the_programs_makes_nothing_again(space):
    generator = NUMBERS.replace("-1", "3")
    project(space, "reference: brute\n" + SERIES, generator, brute_py=f"import bisect\n{COUNT}")
    assert work_done(space) == (3, 0, 3)
    space.write({"solutions/p/new.py": COUNT, "cases/.gen.py.swp": ""})
    assert work_done(space) == (0, 0, 0)


@pytest.mark.parametrize("kept", ["input", "answer"])
@pytest.mark.parametrize("digits", [6, 5000])
def test_a_kept_text_that_was_damaged_is_made_again(space, kept, digits):
    cases, rotated = "reference: brute\ncases: [{generate: gen.py}]\n", "print(input()[::-1])"
    project(space, cases, f"print('1' * {digits} + '2')", a_py=rotated, brute_py=rotated).run()
    right = b"111112\n" if kept == "input" else b"211111"
    files = [path for path in space.root.glob(".judge/results/**/*") if path.is_file()]
    holders = [path for path in files if right in path.read_bytes()]
    assert (digits > 4096) == any(path.suffix != ".sqlite" for path in holders) and holders
    file = max(holders, key=lambda path: path.suffix != ".sqlite")
    file.write_bytes(file.read_bytes().replace(right, right.replace(b"2", b"3")))
    result = space.run("-s", "a").only
    assert result["verdict"] == "AC" and result["output"].startswith("211111")


def test_editing_a_generator_does_not_fill_the_disk(space):
    for digit in "12":
        project(space, generator=f"import sys; print('{digit}' * 5000, sys.argv[-1])").run()
    assert len(list(space.root.glob(".judge/results/generated/*/*"))) == 3


# Each has a program's file and source, what `data/v` holds at first, and the verdict once it holds 1.
COMPUTED_PATHS = {
    "a reference": ("solutions/p/brute.py", "input(); print(5 + int(open(PATH).read()))", "0", "WA"),
    "a file that was missing": ("solutions/p/brute.py", "input(); print(5 + os.path.exists(PATH))", None, "WA"),
    "a folder's names": ("solutions/p/brute.py", "input(); print(5 + len(os.listdir(PATH[:-2])))", None, "WA"),
    "a child process": ("solutions/p/brute.py", "input(); print(5 + int(os.popen('cat ' + PATH).read()))", "0", "WA"),
    "a generator": ("cases/gen.py", "print(*range(5 + int(open(PATH).read())))", "0", "WA"),
    "a validator": ("cases/valid.py", "exit(int(open(PATH).read()))", "0", "JE"),
}  # fmt: skip


def with_computed_path(space, kind):
    """Write a project in which one program uses `data/v`, by a path that no source spells out."""
    name, source, before, verdict = COMPUTED_PATHS[kind]
    hidden = f"import os; PATH = bytes.fromhex('{bytes(space.root / 'data/v').hex()}').decode()\n"
    cases = "reference: brute\nvalidator: valid.py\ncases: [{generate: gen.py 1}]"
    project(space, cases, "print(*range(5))", a_py="input(); print(5)", brute_py=COUNT)
    (space.root / "data").mkdir()
    space.write({"cases/valid.py": "input()", name: hidden + source})
    space.write({"data/v": before} if before else {})
    return verdict


@pytest.mark.parametrize("kind", COMPUTED_PATHS)
def test_a_plain_run_sees_a_change_to_a_file_whose_path_is_computed(space, kind):
    need_sandbox("namespaces")
    verdict = with_computed_path(space, kind)
    assert (work_done(space), work_done(space)) == ((1, 1, 1), (0, 0, 0))
    assert space.write({"data/v": "1"}).run().verdicts["a"] == verdict


def test_runs_are_traced_for_an_ordinary_user_too(any_user):
    need_sandbox("namespaces")
    with_computed_path(any_user, "a reference")
    assert [any_user.run("-s", "brute").only["reused"] for _ in range(2)] == [False, True]
    assert any_user.write({"data/v": "1"}).run().verdicts["a"] == "WA"


def test_runs_are_traced_without_namespaces_too(space):
    need_sandbox("landlock")
    with_computed_path(space, "a reference")
    run = partial(space.run, prefix=refusing("namespaces"))
    assert [run("-s", "brute").only["reused"] for _ in range(2)] == [False, True]
    space.write({"data/v": "1"})
    assert run().verdicts["a"] == "WA"


@pytest.mark.parametrize("kind", ["a reference", "a generator", "a validator"])
def test_without_a_trace_nothing_is_kept_of_a_program_that_computes_a_path(space, kind):
    verdict = with_computed_path(space, kind)
    assert space.run("--no-sandbox").verdicts["a"] == "AC"
    assert sorted(work_done(space, "--no-sandbox")) == [0, 0, 1]
    assert space.write({"data/v": "1"}).run("--no-sandbox").verdicts["a"] == verdict


def test_a_helper_or_a_named_file_is_part_of_the_generator(space):
    cases = "cases:\n  - {generate: gen.py words.txt}\n"
    generator = "import sys, extra; print(open(sys.argv[1]).read(), extra.WORD)"
    project(space, cases, generator, a_py="print(input())")
    for words, extra in ("ax", "bx", "by"):
        space.write({"cases/words.txt": words, "cases/extra.py": f"WORD = '{extra}' "})
        assert space.run().only["output"] == f"{words} {extra}\n"


def test_a_large_answer_is_kept_but_not_past_a_lower_limit(space):
    slow = "import time\ninput()\nwhile time.process_time() < 0.25: pass\nprint('7\\n' * 10**6)"
    cases = "reference: brute\ncases:\n  - {generate: 'gen.py -n 1 {seed}'}\n"
    project(space, cases, brute_py=slow, a_py="input(); print('7\\n' * 10**6)")
    assert (work_done(space), work_done(space)) == ((1, 0, 1), (0, 0, 0))
    assert space.run("-s", "brute", "--time-limit", "100ms").only["verdict"] == "TLE"


def test_a_solution_cannot_read_the_kept_answers(space):
    need_sandbox("namespaces")
    kept = ".judge/results/generated/*/*"
    spy = f"import glob; input(); print(len(glob.glob('{space.root}/{kept}')))"
    project(space, "reference: brute\n" + SERIES, brute_py="print(input() * 999)", spy_py=spy)
    space.run("-s", "brute")
    assert list(space.root.glob(kept))
    assert {result["output"] for result in space.run("-s", "spy").results} == {"0\n"}


@pytest.mark.parametrize(
    ("generator", "phrase"),
    [
        ("import os; print(os.urandom(8).hex())", "`gen.py --count 5 1` gave two different inputs"),
        ("import random; print(random.random())", "gave two different inputs"),
        ("import time; print(int(time.time()))", "gave two different inputs"),
        ("raise SystemExit('no such mode')", "no such mode"),
        ("pass", "printed nothing"),
        ("print('x')", "It is made by `gen.py --count 5 1`"),
    ],
)
def test_a_bad_generator_is_never_a_verdict_on_a_solution(space, generator, phrase):
    project(space, "input_format: n\nconstraints: n >= 1\n" + SERIES, generator)
    for _ in range(2):
        done = space.run("-k", "large-1")
        assert (done.status, done.only["verdict"]) == (2, "JE") and phrase in done.only["message"]


def test_a_generator_that_ignores_its_seed_is_named(space):
    project(space, generator="print(1)")
    assert "gen.py seems to ignore its seed" in space.run().err


@pytest.mark.parametrize(
    ("case", "phrase"),
    [
        ("generate: gen.py 5, seeds: 1..3", "arguments have no {seed}"),
        ("generate: 'gen.py {size}'", "has no `size`"),
        ("generate: gen.py 5, size: 3", "arguments have no {size}"),
        ("generate: 'gen.py {sead}'", "{sead} is not one of"),
        ("generate: python3 gen.py", "leave out 'python3'"),
        ("generate: other.py 1", "other.py, which does not exist"),
        ("generate: gen.py, input: 1", "'input' or 'generate', not both"),
        ("generate: gen.py, seeds: 1-3", "'1-3' is not a seed"),
        ("generate: gen.py, seeds: 3..1", "has no seeds"),
        ("generate: gen.py, seeds: []", "is not a seed"),
        ("generate: gen.py, seeds: [1..3, 2]", "the seed 2 is given twice"),
        ("generate: gen.py, seeds: 1..99999999999", "at most 100,000"),
        ("generate: gen.py 3 > 1.in", "no shell runs it"),
        ("generate: 'gen.py {seed:04}'", "is not one of"),
        ("seeds: 1..3", "nothing here can generate"),
        ("size: 3", "has no input"),
    ],
)
def test_a_case_that_is_unclear_is_refused_with_its_line(space, case, phrase):
    done = project(space, f"cases:\n  - {{{case}}}\n").run()
    assert done.status == 2 and phrase in done.err and "p.yaml:2" in done.err


def test_inputs_come_from_the_problems_generator_or_its_description(space):
    cases = "cases:\n  - {name: s, seeds: '4, 6', size: 30}\n"
    project(space, "generator: gen.py\n" + cases, "import sys; print(*sys.argv[1:])", a_sh="cat")
    assert [result["output"] for result in space.run().results] == ["4 30\n", "6 30\n"]
    space.problem('input_format: "n\\na[n]"\nconstraints: "1 <= n <= 99\\n1 <= a <= 999"\n' + cases)
    first, second = (result["output"].split() for result in space.run().results)
    assert first != second and first[0] == "30" and len(first) == 31


def test_a_generator_may_take_a_file_of_seeds_and_write_a_file(space):
    cases = "cases:\n  - {generate: 'gen.sh {seed_file}', seeds: 8..9}\n"
    space.problem(cases, a_sh="cat").write({"cases/gen.sh": 'mkdir in; cp "$1" in/0000.txt'})
    assert [result["output"] for result in space.run().results] == ["8\n", "9\n"]


def test_a_script_with_no_arguments_is_seeded_only_if_it_needs_that(space):
    for seeding, seed in (("random.seed(7 * int(sys.argv[1]))", 14), ("", 2)):
        generator = f"import random, sys\n{seeding}\nprint(random.random())"
        project(space, "cases: [{generate: gen.py, seeds: 2}]", generator, a_sh="cat")
        assert float(space.run().only["output"]) == random.Random(seed).random()


def test_a_generators_log_is_not_taken_for_its_input_in_silence(space):
    space.write({"cases/gen.sh": "echo 5 >in.txt; echo done"})
    cases = "cases: [{generate: gen.sh 1}, {generate: 'gen.sh {seed_file}'}]"
    done = space.problem(cases, a_sh="cat").run()
    assert "also writes in.txt" in done.err and done.results[1]["output"] == "5\n"


def test_a_compiled_generator_keeps_its_own_arguments(space):
    need("gcc")
    source = '#include <stdio.h>\nint main(int n, char **a) { for (int i = 1; i < n; i++) printf("[%s]", a[i]); }'
    cases = "cases:\n  - {generate: [gen.c, 'a b', '-n={size}', '{seed}'], size: 9, seeds: 3}\n"
    space.problem(cases, a_sh="cat").write({"cases/gen.c": source})
    assert space.run().only["output"] == "[a b][-n=9][3]"


def test_stress_passes_arguments_and_shrinks_by_the_size(space):
    project(space, "", a_py="print(min(len(input().split()), 3))", brute_py=COUNT)
    words = "stress", "p", "--reference", "brute", "--format", "json", "--no-save", "--generator"
    found = space.judge(*words, "cases/gen.py --count {size} {seed}", "--seed", "1").json["finding"]
    assert len(found["input"].split()) <= 5
    fine = space.judge(*words, "cases/gen.py --count 3 {seed}", "--rounds", "70")
    assert (fine.json["finding"], fine.json["rounds"]) == (None, 70) and "seed" not in fine.out
    space.write({"fixed.sh": "echo $1"})
    assert "Add {seed} to its arguments" in space.judge(*words, "fixed.sh 5", "--rounds", "3").out
    assert "have no {size}" in space.judge(*words, "fixed.sh 5", "--size", "3").err


def test_a_generator_whose_name_has_a_space_is_still_one_file(space):
    space.problem("generator: my gen.py\ncases: [{seeds: 7}]", a_sh="cat")
    assert space.write({"cases/my gen.py": "import sys; print(sys.argv[1])"}).run().only["output"] == "7\n"  # fmt: skip


def test_each_shard_makes_only_its_own_inputs(space):
    project(space, a_py=COUNT, b_py=COUNT)
    assert work_done(space, "--shard", "1/2", "--report", "1.json")[0] == 2
    assert work_done(space, "--shard", "2/2", "--report", "2.json")[0] == 1
    assert space.judge("report", "1.json", "2.json").status == 0
    space.write({"cases/gen.py": NUMBERS.replace("7", "8")})
    space.run("--shard", "2/2", "--report", "2.json")
    assert "another run" in space.judge("report", "1.json", "2.json").err


def test_recorded_answers_are_not_held_against_another_input(space):
    assert project(space).judge("record").status == 0
    assert space.run().verdicts == {"a": "AC AC AC"}
    space.write({"cases/gen.py": "import sys; print(sys.argv[-1])"})
    assert all("has changed since" in result["message"] for result in space.run().results)
    assert space.judge("record").status != 0 and space.judge("record", "--update").status == 0
    assert space.run().verdicts == {"a": "AC AC AC"}


def test_other_commands_work_on_generated_cases(space):
    project(space, "reference: b\n" + SERIES, a_py="input(); print(4)", b_py=COUNT)
    assert space.run().status == 1 and space.run("--failed").verdicts["a"] == "WA WA WA"
    assert "input_format" in space.judge("describe", "p").out
    assert space.judge("add", "p", "--input", "-", "--from", "b", stdin=b"1 2").status == 0
    assert space.judge("bench", "p", "-s", "b", "--time", "200ms").status == 0


def test_exported_cases_give_the_same_verdicts(space):
    cases = "reference: b\n" + SERIES + "  - {name: ../up, input: 1 2, expected: 2}\n"
    project(space, cases + "  - {name: UP, input: 1}\n", a_py="input(); print(5)", b_py=COUNT)
    assert "5 inputs and 5 answers" in space.judge("export", "p", "out").out
    assert {path.stem for path in space.root.glob("out/*")} == {"large-1", "large-2", "large-3", "up", "UP-2"}  # fmt: skip
    assert space.read("out/large-2.ans") == "5\n" and not list(space.root.glob("up*"))
    assert sorted(space.run("--cases", "out").verdicts["a"].split()) == ["AC"] * 3 + ["WA"] * 2
    assert space.judge("export", "p", "out").status == 0
    (space.write({"out/up.ans": "mine"}).root / "out/large-1.in").unlink()
    assert "--force" in space.judge("export", "p", "out").err
    assert space.read("out/up.ans") == "mine" and not (space.root / "out/large-1.in").exists()
    assert space.judge("export", "p", "out", "--force").status == 0 and space.read("out/up.ans") == "2\n"  # fmt: skip


def test_export_writes_no_answer_that_nothing_supports(space):
    cases = (
        "cases:\n  - {name: a, input: 1, expected: {part1: 2, part2: 3}}\n  - {name: b, input: 2}"
    )
    done = space.problem(cases, a_sh="cat; echo 1").judge("export", "p", "out")
    assert space.read("out/a.ans") == "2\n3\n" and "get no .ans file" in done.err
    assert sorted(path.name for path in space.root.glob("out/b*")) == ["b.in"]
    space.problem("input_format: n\nconstraints: n >= 1\ncases: [{input: 1}, {input: x}]")
    assert space.judge("export", "p", "new").status == 2 and not (space.root / "new").exists()


def test_export_keeps_the_letters_of_any_language_in_a_name(space):
    names = {"Zoe\u0308": "Zo\u00eb", "हिंदी": "हिंदी", "大" * 100: "大" * 66}
    cases = "".join(f"  - {{name: {name}, input: 1, expected: 1}}\n" for name in names)
    assert space.problem("cases:\n" + cases).judge("export", "p", "out").status == 0
    assert {path.stem for path in space.root.glob("out/*")} == set(names.values())


@pytest.mark.skipif(sys.platform == "darwin", reason="file names are always UTF-8 there")
def test_a_name_that_the_locale_cannot_spell_is_explained_before_any_export(space):
    space.problem("cases: [{name: a, input: 1, expected: 1}, {name: Zoë, input: 2, expected: 2}]")
    done = space.judge("export", "p", "out", LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    assert done.status == 2 and "PYTHONUTF8=1" in done.err and "Traceback" not in done.err
    assert not (space.root / "out").exists()
    assert space.judge("export", "p", "out", LC_ALL="C", PYTHONUTF8="1").status == 0
