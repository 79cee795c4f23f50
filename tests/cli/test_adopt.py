"""`judge init --adopt`, where it must run the solutions. Its other guesses have unit tests."""

import pytest

BOTH = "import sys\nnumbers = [int(word) for word in sys.stdin]\nprint(sum(numbers))\nprint(max(numbers))"
ONE = "print(sum(map(int, open(0))))"
DATA = "4\n5\n"


def adopt(space, files):
    done = space.write(files).judge("init", "--adopt")
    assert done.status == 0 and "NOT CHECKED" not in done.out, done.out + done.err
    return " ".join(done.out.split())


def test_a_contest_is_judged_at_once_and_a_later_file_is_missed_aloud(space):
    files = {"a.py": ONE, "a_fast.py": ONE, "a1.in": DATA, "a1.out": "9", "try.py": ONE}
    shown = adopt(space, files)
    assert "try.py" in shown and "under `ignore`" in shown
    run = space.run()
    assert (run.status, run.verdicts) == (0, {"a": "AC", "a_fast": "AC"})
    assert space.write({"a_new.cpp": "int main() {}"}).run().status == 3


def test_arguments_are_found_by_trying_them(space):
    takes_path = "import sys\nprint(sum(map(int, open(sys.argv[1]))))"
    runner = "import importlib, sys\nday = int(sys.argv[1])\nprint(importlib.import_module(f'days.d{day}').go(open(f'input/{day}.txt')))"
    files = {
        "run.py": runner,
        "other/day3.py": takes_path,
        **{f"input/{day}.txt": DATA for day in (1, 2, 3)},
    }
    adopt(
        space,
        files
        | {f"days/d{day}.py": f"def go(f): return {day} * sum(map(int, f))" for day in (1, 2)},
    )
    assert [result["output"] for result in space.run("--part", 1).results] == ["9\n", "18\n", "9\n"]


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


def test_nothing_is_written_where_nothing_is_adopt(space):
    assert space.write({"notes.txt": "hello"}).judge("init", "--adopt").status == 2
    assert not (space.root / "judge.yaml").exists()


def test_words_that_a_source_compares_its_arguments_with_are_tried(space):
    choices = {
        "{part:a}": "{'a': sum, 'b': max}[sys.argv[1]](numbers)",
        "{part:one}": "{'one': sum, 'two': max}[sys.argv[1]](numbers)",
        "input": "*{'input': (sum(numbers), max(numbers))}[sys.argv[1]]",
    }
    for day, choice in enumerate(choices.values(), start=1):
        script = f"import sys\nnumbers = list(map(int, sys.stdin))\nprint({choice})"
        space.write({f"day{day}.py": script, f"day{day}.txt": DATA})
    adopt(space, {})
    assert all(f'args: "{arguments}"' in space.read("judge.yaml") for arguments in choices)
    assert [result["answer"] for result in space.run().results] == ["9", "5"] * 3


def test_a_day_whose_input_is_in_its_source_needs_no_file(space):
    forgiving = "def go():\n    try: return open('elsewhere').read()\n    except OSError: return 0"
    files = {
        "day1.py": BOTH,
        "day1.txt": DATA,
        "day2.py": "print(6 * 7)",
        "day3.py": forgiving + "\nprint(go())",
    }
    adopt(space, files)
    space.judge("record")
    assert [result["verdict"] for result in space.run().results] == [
        "AC",
        "AC",
        "AC",
        "SKIP",
        "SKIP",
    ]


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
    adopt(space, files | {"run.py": runner} | {f"input/{day}.txt": DATA for day in (1, 2)})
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
    adopt(
        space, {f"day{d}.{e}": t for d in range(1, 5) for e, t in (("py", script), ("txt", DATA))}
    )
    assert [result["answer"] for result in space.run().results] == ["9", "5"] * 4


def test_an_option_for_the_part_is_not_used_if_the_script_ignores_it(space):
    script = (
        "import argparse\np = argparse.ArgumentParser()\np.add_argument('--part')\np.parse_args()\n"
    )
    adopt(space, {"day1.py": script + ONE, "day1.txt": DATA})
    assert "args" not in space.read("judge.yaml")


def test_a_second_solution_with_its_input_in_its_source_is_not_placed(space):
    inline = "import pathlib\n# It was read from day1.txt.\nloaded = [4, 5]\nprint(sum(loaded))\nprint(5)"
    space.write({"py/day1.py": BOTH, "day1.txt": DATA, "sh/day1.sh": "echo 9; echo 5"})
    space.write({"py/day2.py": inline, "day2.txt": DATA, "sh/day2.sh": "read a; echo $a"})
    shown = " ".join(space.judge("init", "--adopt").out.split())
    assert "py/day2.py, sh/day1.sh: it does not read the day's input" in shown
    assert space.judge("record").status == 0
    assert space.run().verdicts == {"day1": "AC AC", "day2": "AC"}
