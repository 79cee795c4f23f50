"""Files that the patterns of `judge.yaml` miss, and files whose names only suggest a part."""

import pytest

SUM = "print(sum(map(int, open(0))))"
READ = "numbers = [int(word) for word in open(0)]\n"
LABELLED = READ + "print('Part 1:', sum(numbers))\nprint('Part 2:', max(numbers))\n"
BARE = READ + "print(sum(numbers))\nprint(max(numbers))\n"
DATA = "400\n500\n"
CONTEST = (
    'problems: [{solution: "{p}/{p}.py", input: "{p}/{case}.in", expected: "{p}/{case}.ans"}]\n'
)
DAYS = 'problems: [{solution: ["day{day}.py", "day{day}{part}.py"], input: "{day}.in"}]\n'


def problem(name, source=None):
    return {f"{name}/{source or name}.py": SUM, f"{name}/1.in": DATA, f"{name}/1.ans": "900"}


def adopted(space, files):
    done = space.write(files).judge("init", "--adopt")
    assert done.status == 0 and "NOT CHECKED" not in done.out, done.out + done.err
    return " ".join(done.out.split())


@pytest.mark.parametrize(
    "files",
    [
        {"aa/aa_v2.py": SUM},
        {"new/main.py": SUM},
        {"new/new.rb": "raise"},
        {"aa/samples/3.in": DATA, "aa/samples/3.ans": "1"},
        {"aa/2.input": DATA, "aa/2.output": "1"},
        {"new/1.in": DATA, "new/1.out": "1"},
    ],
)
def test_a_file_that_the_patterns_miss_is_a_gap_until_it_is_ignored(space, files):
    missed = next(iter(files))
    run = space.write(problem("aa") | files | {"judge.yaml": CONTEST}).run()
    (gap,) = run.json["unsure"]
    assert (run.status, gap["kind"]) == (3, "ignored-file") and gap["text"].startswith(missed)
    assert space.run("aa").status == 0
    assert space.write({"judge.yaml": f"{CONTEST}ignore: [{missed}]"}).run().status == 0


def test_helpers_tests_tools_and_ignored_problems_are_no_gap(space):
    names = ("aa/shared", "aa/test_aa", "aa/gen_input", "template/main", "docs/old/x", "bb/other")
    files = {f"{name}.py": "print(end='')" for name in names} | problem("aa") | problem("bb")
    files |= {"aa/aa.py": f"import shared\n{SUM}", "aa/input.txt": DATA, "aa/output.txt": "1"}
    assert space.write(files | {"judge.yaml": f"{CONTEST}ignore: [bb]"}).run().status == 0


def test_adopt_ignores_what_it_cannot_place_and_nothing_more(space):
    files = problem("aa") | problem("bb") | {"aa/try.py": SUM, "cc/cc.py": SUM}
    shown = adopted(space, files | {"bb/in7": DATA, "bb/out7": "900", "bb/2.in": DATA})
    assert "aa/try.py" in shown and "under `ignore`" in shown and space.run().status != 1
    assert space.write({"bb/2.ans": "900"}).run().status == 0
    assert space.write({"aa/try2.py": SUM}).run().status == 3


def test_a_main_of_any_type_is_placed_and_its_generator_is_not(space):
    source = '#include <cstdio>\nusing i32 = int;\ni32 main() { puts("900"); }'
    files = {"aa/aa.cpp": source, "aa/gen_data.py": "print(1)", "aa/1.in": DATA, "aa/1.ans": "900"}
    adopted(space, files)
    (listed,) = space.judge("list", "--format", "json").json["problems"]
    assert [solution["name"] for solution in listed["solutions"]] == ["aa"]


def test_cases_go_to_the_source_whose_name_is_in_their_folders_name(space):
    adopted(space, problem("prime-sieve", "sieve") | {"prime-sieve/tmp.py": "print(1)"})
    assert space.run().verdicts == {"sieve": "AC"}


@pytest.mark.parametrize("left_over", ["900", "17"])
def test_adopt_takes_the_ans_file_over_the_out_file(space, left_over):
    adopted(space, problem("aa") | problem("bb") | {"aa/1.out": left_over})
    run = space.run()
    assert (run.status, run.verdicts) == (0, {"aa": "AC", "bb": "AC"})


def test_adopt_places_cases_with_either_ending(space):
    adopted(space, problem("aa") | {"aa/2.in": DATA, "aa/2.out": "1"})
    assert space.run().verdicts == {"aa": "AC WA"}


def test_a_second_answer_file_is_a_gap_only_if_it_differs(space):
    first = '{solution: "{p}/{p}.py", only: aa, input: "{p}/{case}.in", expected: "{p}/{case}.out"}'
    layout = CONTEST.replace("[", f"[{first}, ")
    assert space.write(problem("aa") | {"aa/1.out": "900", "judge.yaml": layout}).run().status == 0
    (gap,) = space.write({"aa/1.ans": "1"}).run().json["unsure"]
    assert "differs from 1.out" in gap["text"]


@pytest.mark.parametrize("script", [LABELLED, BARE])
def test_adopt_takes_lettered_files_that_print_both_parts_for_versions(space, script):
    files = dict.fromkeys(("day02.py", "day02b.py", "day02c.py"), script)
    files |= {"day03.py": SUM, "day03b.py": READ + "print(max(numbers))"}
    adopted(space, files | {"2.in": DATA, "3.in": DATA})
    assert space.judge("record").status == 0 and space.run().status == 0
    for name, right in (("day02", "max"), ("day02b", "sum"), ("day02c", "max")):
        run = space.write({f"{name}.py": script.replace(right, "min")}).run("day02")
        assert "WA" in run.verdicts[name]


def test_a_file_for_a_part_that_the_day_lacks_is_a_gap(space):
    space.write({"day02.py": BARE, "2.in": DATA, "judge.yaml": DAYS}).judge("record")
    (gap,) = space.write({"day02c.py": SUM}).run().json["unsure"]
    assert gap["text"].startswith("day02c.py is ignored")


def test_a_file_with_no_part_is_judged_on_part_2_if_it_prints_that(space):
    space.write({"day02.py": LABELLED, "day02b.py": LABELLED, "2.in": DATA, "judge.yaml": DAYS})
    assert space.judge("record").status == 0 and space.run().status == 0
    assert space.write({"day02.py": LABELLED.replace("max", "min")}).run().status == 1


@pytest.mark.parametrize(
    "script",
    [
        SUM,
        READ + "print('Part 1:', sum(numbers))",
        READ + "print('Part 2:', sum(numbers))",
        BARE.replace("sum", "len").replace("max", "sum"),
        LABELLED.replace("max(numbers)", "0"),
    ],
)
def test_a_file_with_no_part_need_not_answer_part_2(space, script):
    second = READ + "print(max(numbers))"
    space.write({"day02.py": script, "day02b.py": second, "2.in": DATA, "judge.yaml": DAYS})
    assert space.judge("record").status == 0 and space.run("--strict").status == 0


def test_a_numbered_solver_is_placed_as_that_part(space):
    files = {"day1/solver.py": BARE, "day2/solver.py": SUM}
    files |= {"day2/solver_2.py": READ + "print(max(numbers))", "day2/answer.txt": "900\n500\n"}
    adopted(space, files | {"day1/input.txt": DATA, "day2/input.txt": DATA})
    assert space.run("day02").verdicts == {"solver": "AC", "solver_2": "AC"}
