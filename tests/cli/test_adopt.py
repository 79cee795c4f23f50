"""`judge init --adopt`, on the layouts that people have."""

import pytest

BOTH = "import sys\nnumbers = [int(word) for word in sys.stdin]\nprint(sum(numbers))\nprint(max(numbers))"
ONE = "print(sum(map(int, open(0))))"
DATA = "4\n5\n"


def found(space, files):
    done = space.write(files).judge("init", "--adopt")
    assert done.status == 0, done.err
    problems = space.judge("list", "--format", "json").json["problems"]
    return {
        one["name"]: " ".join(
            [own["name"] for own in one["solutions"]]
            + [case["name"] + "!" * case["checked"] for case in one["cases"]]
        )
        for one in problems
    }


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            {
                "2022/day1.py": BOTH,
                "2023/day1.py": BOTH,
                "in/2022/01.txt": DATA,
                "in/2023/01.txt": "1\n",
            },
            {"2022-01": "day1 input", "2023-01": "day1 input"},
        ),
        (
            {
                "01-sonar/a.py": ONE,
                "01-sonar/b.py": ONE,
                "01-sonar/input": DATA,
                "02-dive/a.py": ONE,
                "02-dive/input": DATA,
            },
            {"day01": "a b input", "day02": "a input"},
        ),
        (
            {
                "day3/main.py": BOTH,
                "day3/main.sh": "read a; echo $a",
                "day3/input.txt": DATA,
                "day3/sample2.txt": "1\n",
                "day3/answers.txt": "9\n5\n",
            },
            {"day03": "main.py main.sh input! sample2"},
        ),
        (
            {
                f"2018/12/{day}/{name}": text
                for day in ("01", "12")
                for name, text in {"main.py": BOTH, "input.txt": DATA}.items()
            },
            {"2018-01": "main input", "2018-12": "main input"},
        ),
        (
            {
                "04.py": ONE,
                "04b.py": ONE,
                "inputs/04.in": DATA,
                "answers/04a.txt": "9",
                "answers/04b.txt": "9",
            },
            {"day04": "04 04b input!"},
        ),
        (
            {
                f"abc{n}/{p}/{name}": text
                for n in (1, 2)
                for p in "ab"
                for name, text in {
                    "main.py": ONE,
                    "test/sample-1.in": DATA,
                    "test/sample-1.out": "9",
                }.items()
            },
            {f"abc{n}-{p}": "main sample-1!" for n in (1, 2) for p in "ab"},
        ),
        (
            {
                "tests/heap.test.py": ONE,
                "tests/sort.test.py": ONE,
                "lib/heap.py": "",
                **{
                    f"data/{p}/{n}.{end}": "9"
                    for p in ("heap", "sort")
                    for n in (1, 2)
                    for end in ("in", "ans")
                },
            },
            {"heap": "heap.test 1! 2!", "sort": "sort.test 1! 2!"},
        ),
        (
            {
                "r1/a.py": ONE,
                "r1/gen.py": ONE,
                "r1/a1.in": "9",
                "r1/a1.out": "9",
                "r2/b.py": ONE,
                "r2/b1.in": "9",
                "r2/b1.out": "9",
            },
            {"r1-a": "a 1!", "r2-b": "b 1!"},
        ),
    ],
)
def test_layouts(space, files, expected):
    assert found(space, files) == expected


def test_arguments_are_found_by_trying_them(space):
    takes_path = "import sys\nprint(sum(map(int, open(sys.argv[1]))))"
    runner = "import importlib, sys\nday = int(sys.argv[1])\nprint(importlib.import_module(f'days.d{day}').go(open(f'input/{day}.txt')))"
    files = {
        "run.py": runner,
        "other/day3.py": takes_path,
        **{f"input/{day}.txt": DATA for day in (1, 2, 3)},
    }
    found(
        space,
        files
        | {f"days/d{day}.py": f"def go(f): return {day} * sum(map(int, f))" for day in (1, 2)},
    )
    assert [one["output"] for one in space.run("--part", 1).results] == ["9\n", "18\n", "9\n"]


def test_what_is_left_out_is_listed_and_nothing_is_overwritten(space):
    files = {
        "day1.py": BOTH,
        "day1_old.py": BOTH,
        "day2.zig": "",
        "day3.py": "def f(): pass",
        "day1.txt": DATA,
    }
    shown = " ".join(space.write(files).judge("init", "--adopt").out.split())
    assert (
        "day1_old.py: another program was taken" in shown
        and "day2.zig: the judge has no language" in shown
    )
    assert "day3.py: it is not a program" in shown and space.run().verdicts == {"day1": "RAN RAN"}
    again = space.write({"judge.yaml": "problems: []"}).judge("init", "--adopt")
    assert again.status == 2 and space.read("judge.yaml") == "problems: []"


def test_nothing_is_written_where_nothing_is_found(space):
    assert space.write({"notes.txt": "hello"}).judge("init", "--adopt").status == 2
    assert not (space.root / "judge.yaml").exists()


@pytest.mark.parametrize(
    ("choice", "arguments"),
    [
        ("{'a': sum, 'b': max}[sys.argv[1]](numbers)", "{part:a}"),
        ("{'one': sum, 'two': max}[sys.argv[1]](numbers)", "{part:one}"),
        ("*{'input': (sum(numbers), max(numbers))}[sys.argv[1]]", "input"),
    ],
)
def test_words_that_a_source_compares_its_arguments_with_are_tried(space, choice, arguments):
    script = f"import sys\nnumbers = list(map(int, sys.stdin))\nprint({choice})"
    found(space, {"day1.py": script, "day1.txt": DATA})
    assert f'args: "{arguments}"' in space.read("judge.yaml")
    assert [one["answer"] for one in space.run().results] == ["9", "5"]


def test_a_day_whose_input_is_in_its_source_needs_no_file(space):
    forgiving = "def go():\n    try: return open('elsewhere').read()\n    except OSError: return 0"
    files = {
        "day1.py": BOTH,
        "day1.txt": DATA,
        "day2.py": "print(6 * 7)",
        "day3.py": forgiving + "\nprint(go())",
    }
    found(space, files)
    space.judge("record")
    assert [one["verdict"] for one in space.run().results] == ["AC", "AC", "AC", "SKIP", "SKIP"]


def test_a_small_file_that_every_day_has_is_not_taken_for_the_input(space):
    files = {f"day{day}/main.py": BOTH for day in (1, 2)}
    files |= {f"day{day}/language": "Python\n" for day in (1, 2)}
    found(space, files | {"day1/depths.txt": DATA * 300, "day2/moves.txt": DATA * 400})
    assert [one["answer"] for one in space.run("--part", 1).results] == ["2700", "3600"]


def test_each_person_of_a_shared_repository_is_placed(space):
    files = {f"{who}/0{day}/main.py": BOTH for who in ("a", "b", "old") for day in (1, 2)}
    files |= {f"a/0{day}/input": DATA for day in (1, 2)}
    files |= {f"b/0{day}/input": "7\n" for day in (1, 2)}
    assert {"day01", "day02", "b-day01", "b-day02"} <= found(space, files).keys()


@pytest.mark.parametrize(
    ("parsing", "arguments"),
    [
        ("assert sys.argv[1] == 'day'; day = int(sys.argv[2])", "day {day:d}"),
        ("day, part = map(int, sys.argv[1].split('.'))", "{day:d}.{part}"),
    ],
)
def test_a_program_for_all_days_may_have_a_subcommand_or_one_word(space, parsing, arguments):
    runner = f"import sys\n{parsing}\nprint(sum(map(int, open(f'input/{{day}}.txt'))))"
    files = {f"days/d{day}.py": "def go(): pass" for day in (1, 2)}
    found(space, files | {"run.py": runner} | {f"input/{day}.txt": DATA for day in (1, 2)})
    assert f'args: "{arguments}"' in space.read("judge.yaml")


def test_a_program_for_all_days_that_cannot_be_built_is_named_as_that(space):
    files = {f"days/d{day}.py": "def go(): pass" for day in (1, 2)}
    files |= {"run.py": "import sys\nprint(sys.argv[1]", "input/1.txt": DATA}
    shown = " ".join(space.write(files).judge("init", "--adopt").out.split())
    assert "run.py may run it, but it gets CE" in shown


def test_options_for_the_part_and_the_real_input_are_used(space):
    script = """
        import argparse
        parser = argparse.ArgumentParser()
        parser.add_argument("--part", default="2")
        parser.add_argument("--real", action="store_true")
        given = parser.parse_args()
        numbers = list(map(int, open(0)))[: None if given.real else 1]
        print(sum(numbers) if given.part == "1" else max(numbers))
    """
    found(
        space, {f"day{d}.{e}": t for d in range(1, 6) for e, t in (("py", script), ("txt", DATA))}
    )
    assert [one["answer"] for one in space.run().results] == ["9", "5"] * 5


def test_what_a_day_writes_or_draws_is_neither_input_nor_answer(space):
    files = {"day1.py": BOTH + "\nopen('viz1', 'w')", "viz1": "#.#\n" * 400, "input1.txt": DATA}
    files |= {"day2.py": BOTH + "\nopen('viz2', 'w')", "viz2": "#.#\n" * 400}
    assert found(space, files | {"output/1.out": "#..#.\n" * 50})["day01"] == "day1 input"
    assert "viz" not in space.read("judge.yaml")


def test_an_option_for_the_part_is_not_used_if_the_script_ignores_it(space):
    script = (
        "import argparse\np = argparse.ArgumentParser()\np.add_argument('--part')\np.parse_args()\n"
    )
    found(space, {"day1.py": script + ONE, "day1.txt": DATA})
    assert "args" not in space.read("judge.yaml")


def test_a_second_solution_with_its_input_in_its_source_is_not_placed(space):
    inline = "import pathlib\n# It was read from day1.txt.\nloaded = [4, 5]\nprint(sum(loaded))\nprint(5)"
    space.write({"py/day1.py": BOTH, "day1.txt": DATA, "sh/day1.sh": "echo 9; echo 5"})
    space.write({"py/day2.py": inline, "day2.txt": DATA, "sh/day2.sh": "read a; echo $a"})
    shown = " ".join(space.judge("init", "--adopt").out.split())
    assert "py/day2.py, sh/day1.sh: it does not read the day's input" in shown
    assert space.judge("record").status == 0
    assert space.run().verdicts == {"day1": "AC AC", "day2": "AC"}


def test_numbered_answer_files_are_the_parts(space):
    files = {"day3/main.py": BOTH, "day3/input.txt": DATA}
    found(space, files | {"day3/answer_1.txt": "9", "day3/answer_2.txt": "5"})
    assert space.run().verdicts == {"main": "AC AC"}


def test_answers_with_no_solution_are_listed_and_ignored_until_they_have_one(space):
    files = {f"{p}/tests/{n}.{end}": "9" for p in "abc" for n in (1, 2) for end in ("in", "out")}
    done = space.write(files | {"a/main.py": ONE, "b/main.py": ONE}).judge("init", "--adopt")
    assert "c/tests/2.out: it holds answers" in " ".join(done.out.split())
    assert '"c/tests/*.out"' in space.read("judge.yaml") and space.run().status == 0
    assert space.write({"c/main.py": "print(input() * 2)"}).run().status == 1
