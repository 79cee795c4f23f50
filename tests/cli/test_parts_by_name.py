"""Files whose names only suggest a part of a day."""

import pytest

SUM = "print(sum(map(int, open(0))))"
READ = "numbers = [int(word) for word in open(0)]\n"
LABELLED = READ + "print('Part 1:', sum(numbers))\nprint('Part 2:', max(numbers))\n"
BARE = READ + "print(sum(numbers))\nprint(max(numbers))\n"
DATA = "400\n500\n"
DAYS = 'problems: [{solution: ["day{day}.py", "day{day}{part}.py"], input: "{day}.in"}]\n'


def adopted(space, files):
    done = space.write(files).judge("init", "--adopt")
    assert done.status == 0 and "NOT CHECKED" not in done.out, done.out + done.err
    return " ".join(done.out.split())


@pytest.mark.parametrize("script", [LABELLED, BARE])
def test_adopt_takes_lettered_files_that_print_both_parts_for_versions(space, script):
    files = dict.fromkeys(("day02.py", "day02b.py", "day02c.py"), script)
    files |= {"day03.py": SUM, "day03b.py": READ + "print(max(numbers))"}
    adopted(space, files | {"2.in": DATA, "3.in": DATA})
    assert space.judge("record").status == 0 and space.run().status == 0
    wrong = {"day02": "max", "day02b": "sum", "day02c": "max"}
    space.write({f"{name}.py": script.replace(right, "min") for name, right in wrong.items()})
    assert space.run("day02").verdicts == {"day02": "AC WA", "day02b": "WA AC", "day02c": "AC WA"}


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
