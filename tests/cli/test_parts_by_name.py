"""Files whose names only suggest a part of a day."""

SUM = "print(sum(map(int, open(0))))"
READ = "numbers = [int(word) for word in open(0)]\n"
LABELLED = READ + "print('Part 1:', sum(numbers))\nprint('Part 2:', max(numbers))\n"
BARE = READ + "print(sum(numbers))\nprint(max(numbers))\n"
DATA = "400\n500\n"
DAYS = 'problems: [{solution: ["day{day}.py", "day{day}{part}.py"], input: "{day}.in"}]\n'


def test_a_file_with_no_part_is_judged_on_part_2_if_it_prints_that(space):
    space.write({"day02.py": LABELLED, "day02b.py": LABELLED, "2.in": DATA, "judge.yaml": DAYS})
    assert space.judge("record").status == 0 and space.run().status == 0
    assert space.write({"day02.py": LABELLED.replace("max", "min")}).run().status == 1


def test_a_file_with_no_part_need_not_answer_part_2(space):
    scripts = [
        SUM,
        READ + "print('Part 1:', sum(numbers))",
        READ + "print('Part 2:', sum(numbers))",
        BARE.replace("sum", "len").replace("max", "sum"),
        LABELLED.replace("max(numbers)", "0"),
    ]
    second = READ + "print(max(numbers))"
    for day, script in enumerate(scripts, start=1):
        space.write({f"day0{day}.py": script, f"day0{day}b.py": second, f"{day}.in": DATA})
    assert space.write({"judge.yaml": DAYS}).judge("record").status == 0
    run = space.run("--strict")
    assert run.status == 0 and len(run.verdicts) == 2 * len(scripts)


def test_adopt_takes_lettered_files_that_print_both_parts_for_versions(space):
    versions = {
        f"day0{day}{letter}": (script, word)
        for day, script in ((1, LABELLED), (2, BARE))
        for letter, word in (("", "max"), ("b", "sum"), ("c", "max"))
    }
    files = {f"{name}.py": script for name, (script, _) in versions.items()}
    files |= {"day03.py": SUM, "day03b.py": READ + "print(max(numbers))"}
    done = space.write(files | {f"{day}.in": DATA for day in (1, 2, 3)}).judge("init", "--adopt")
    assert done.status == 0 and "NOT CHECKED" not in done.out, done.out + done.err
    assert space.judge("record").status == 0 and space.run().status == 0
    space.write(
        {f"{name}.py": script.replace(word, "min") for name, (script, word) in versions.items()}
    )
    assert space.run("day01", "day02").verdicts == {
        name: "WA AC" if word == "sum" else "AC WA" for name, (_, word) in versions.items()
    }
