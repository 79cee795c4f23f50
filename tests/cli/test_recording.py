"""What `judge record` saves, what it refuses, and that its status foretells the next run's."""

import pytest

ANSWERS = "judge-answers.yaml"
LAYOUT = 'problems:\n  - solution: "d{day}/*.py"\n    input: "d{day}/input"\n'
EXAMPLES = '    examples: "d{day}/example*.txt"\n'
PART_1 = "print('Part 1:', sum(n))\n"
BOTH = PART_1 + "print('Part 2:', max(n))\n"


def day(space, layout=LAYOUT, **scripts):
    read = "n = [int(word) for word in open(0)]\n"
    space.write({f"d1/{name}.py": read + script for name, script in scripts.items()})
    return space.write({"judge.yaml": layout, "d1/input": "2200\n2209\n"})


def verdicts(space):
    run = space.run()
    return run.status, " ".join(result["verdict"] for result in run.results)


def said(outcome):
    return " ".join(outcome.out.split())


@pytest.mark.parametrize(
    "script",
    [
        PART_1 + "print(f'appeared after {sum(n) + 0}s')",
        PART_1 + "print(f'Part 2: {sum(n) + 0}s')",
        "print(max(n))\nprint(f'appeared after {sum(n) + 0}s')",
        "print(1, 2, n)\nprint(f'Elapsed time: {sum(n) + 0} s')",
    ],
)
def test_a_number_that_only_looks_like_a_timing_is_guarded(space, script):
    timing = "\nimport os; print(f'took {int.from_bytes(os.urandom(4))}ms')"
    assert day(space, a=script + timing).judge("record").status == 0
    assert space.run().status == 0
    assert day(space, a=script.replace("+ 0", "+ 1") + timing).run().status == 1


def test_a_timing_that_is_the_same_twice_by_chance_is_not_guarded(space):
    script = "print(1, 2, n)\nprint('took 1ms')"
    assert day(space, a=script).judge("record").status == 0
    assert verdicts(day(space, a=script.replace("1ms", "2ms"))) == (0, "RAN RAN")


def test_nothing_is_recorded_from_a_run_that_failed(space):
    done = day(space, a="print('Part 1:', sum(n))\nraise ValueError").judge("record")
    assert done.status == 1 and "ValueError" in done.out
    assert day(space, a="print('advent of code: day02')\n1 / 0").judge("record").status == 1
    thread = "import threading\nthreading.Thread(target=lambda: 1 / 0).start()\n"
    assert day(space, a=thread + BOTH).judge("record").status != 0
    assert not (space.root / ANSWERS).exists()


def test_an_example_is_not_recorded_from_a_run_that_failed(space):
    day(space, LAYOUT + EXAMPLES, a=PART_1 + "print('Part 2:', n[1])")
    assert space.write({"d1/example.txt": "6\n"}).judge("record").status == 0
    assert "example" not in space.read(ANSWERS)


@pytest.mark.parametrize("last", ["print('Part 2:', max(n))", "print(max(n))"])
def test_a_remark_is_not_saved_as_the_missing_part(space, last):
    done = day(space, a=f"print('We got stability', 2 * len(n))\n{last}").judge("record")
    assert done.status == 0 and "part1" not in space.read(ANSWERS)
    assert space.run().status == 0
    assert day(space, a=f"print('We got stability', 5)\n{last}").run().status == 1


def test_several_values_are_not_saved_as_an_answer(space):
    assert day(space, a="print(len(n), 7, sum(n))\nprint(max(n))").judge("record").status == 0
    assert "part1" not in space.read(ANSWERS) and verdicts(space) == (0, "RAN AC")


@pytest.mark.parametrize(("label", "saved"), [("", "part1"), ("Part 2:", "part2")])
def test_one_answer_is_not_saved_for_both_parts(space, label, saved):
    day(space, LAYOUT + '    args: "--part {part}"\n', a=f"print('{label}', sum(n))")
    assert space.judge("record").status == 0
    assert space.read(ANSWERS).count("4409") == 1 and f"{saved}: 4409" in space.read(ANSWERS)
    assert space.run().status == 0


def test_an_answer_is_deleted_only_by_an_update_that_says_so(space):
    day(space, a=BOTH).judge("record")
    done = day(space, a=PART_1).judge("record")
    assert done.status == 1 and "--update" in done.out and "2209" in space.read(ANSWERS)
    done = space.judge("record", "--update")
    assert "unchanged" not in done.out and "the recorded answer 2209 was deleted" in said(done)
    assert "deleted 1 answer" in done.last_line and verdicts(space) == (0, "AC")


def test_an_update_replaces_an_answer_that_is_no_longer_plain(space):
    day(space, a=BOTH).judge("record")
    assert day(space, a="print(1, n)\nprint(2, n)\nprint(3, n)").judge("record").status == 1
    assert space.judge("record", "--update").status == 0
    assert verdicts(space) == (0, "RAN RAN")


def test_a_known_answer_that_would_not_be_saved_today_is_kept(space):
    day(space, a=PART_1).judge("record")
    space.write({ANSWERS: space.read(ANSWERS).replace("4409", "2 4409")})
    done = day(space, a="print(len(n), sum(n))\nprint(n[0], n[1])").judge("record", "--update")
    assert done.status == 0 and "1 answer already known" in done.last_line


def test_a_timing_with_a_count_of_samples_is_no_example(space):
    script = "print(f'Part 1: {sum(n)} (41.0us @ 900 samples)')"
    assert day(space, a=script).judge("record").status == 0
    assert "part1: 4409\n" in space.read(ANSWERS)


def test_a_solution_that_fails_a_known_case_is_not_recorded(space):
    day(space, LAYOUT + EXAMPLES, a=BOTH.replace("sum", "min"))
    done = space.write({"d1/example.txt": "1\n2\n", "d1/example.out": "3\n2\n"}).judge("record")
    assert done.status == 1 and "WA on the case example" in said(done)
    assert space.judge("record", "-k", "input").status == 1
    assert not (space.root / ANSWERS).exists()
    assert day(space, LAYOUT + EXAMPLES, a=BOTH).judge("record").status == 0


@pytest.mark.parametrize("line", ["print('Part 2: None')", "print('Part 2: 0')", "print('Hooray')"])
def test_a_part_that_is_not_solved_yet_leaves_nothing_open(space, line):
    assert day(space, a=PART_1 + line).judge("record").status == 0
    assert "part2" not in space.read(ANSWERS) and verdicts(space) == (0, "AC RAN")


def test_what_stays_unguarded_is_unsure_until_it_is_allowed(space):
    day(space, a=PART_1 + "import os; print('Part 2:', os.getpid(), os.urandom(8).hex())")
    done = space.judge("record")
    assert done.status == 3 and done.last_line.startswith("UNSURE")
    assert space.judge("record", "--allow", "missing-answer").status == 0
    day(space, a=BOTH).write({"d2/a.py": "print(input())"})
    assert space.judge("record").status == 3
    assert space.judge("record", "--allow", "missing-input").status == 0


@pytest.mark.parametrize(
    ("second", "status"), [(PART_1, 1), ("print(7)\nprint(sum(n))\nprint(max(n))", 3)]
)
def test_a_second_solution_that_will_not_pass_is_named(space, second, status):
    assert day(space, a=BOTH, b=second).judge("record").status == status
    assert space.run().status == status


def test_a_pattern_may_find_only_part_1(space):
    day(space, LAYOUT + "    answer: 'Part {part}: (\\d+)'\n", a=PART_1)
    assert space.judge("record").status == 0 and verdicts(space) == (0, "AC")


def test_an_answer_that_was_recorded_without_its_timed_row_is_not_blamed(space):
    script = PART_1 + "print('Part 2:\\n' + '#' * (n[0] % 7 + 3) + '\\n#..#' + {!r})"
    assert day(space, a=script.format("")).judge("record").status == 0
    run = day(space, a=script.format("\n.##. (3.1 ms)")).judge("run")
    assert run.status == 3 and "judge record --update" in " ".join((run.out + run.err).split())
    assert space.judge("record", "--update").status == 0
    assert verdicts(space) == (0, "AC AC")
    assert verdicts(day(space, a=script.format("\n.#.. (3.1 ms)"))) == (1, "AC WA")


def test_each_step_for_an_unsteady_answer_settles_it(space):
    day(space, a=PART_1 + "import os; print(f'Part 2: {max(n)}/{os.urandom(8).hex()}')")
    done = space.judge("record")
    assert done.status == 3 and "'2209/" in said(done) and "{a: {answer: 'PATTERN'}}" in said(done)
    assert space.judge("run", "--allow", "missing-answer").status == 0
    space.write({"cases/1.yaml": r"solutions: {a: {answer: 'Part {part}: (\d+)'}}"})
    assert space.judge("record").status == 0
    assert verdicts(space) == (0, "AC AC")


def test_a_lost_part_2_is_not_taken_for_a_renamed_part_1(space):
    script = 't = open("input.txt").read().split(); print("Of", len(t), "numbers the best is", %s(t), "today")'
    patterns = '["day{day}/day{day}.py", "day{day}/day{day}-part{part}.py"]'
    space.write(
        {
            "judge.yaml": f'problems: [{{solution: {patterns}, input: "day{{day}}/input.txt"}}]',
            "day1/input.txt": "5 7 9",
            "day1/day1.py": script % "min",
            "day1/day1-part2.py": script % "max",
        }
    ).judge("record")
    assert space.run().status == 0
    (space.root / "day1/day1-part2.py").unlink()
    outcome = space.run()
    assert outcome.status == 3 and "no solution day1/day1-part2.py" in str(outcome.json["unsure"])
