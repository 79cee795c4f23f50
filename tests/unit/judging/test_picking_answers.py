"""Picking each part's answer out of the styles of output that real scripts have."""

import pytest

from judge.judging.answers.picking import deciding_pattern, pick, pick_alone, pick_by_pattern

PICTURE = "##..##\n#.#..#\n####.#"

CLEAR = [
    "325\n999\n",
    "Part 1: 325\nPart 2: 999",
    "Part two: 999\nPart one: 325",
    "answer_a: 325\nanswer_b: 999",
    "1> 325\n2> 999",
    "Parte 1: 325\nParte 2: 999",
    "Teil 1: 325\nTeil 2: 999",
    "Part 1 (sum): 325\nPart 2 (top 3): 999",
    "325\n999\nNone",
    "p1=325\np2=999",
    "pt1: 325\npt2: 999",
    "Part 1 325\nPart 2 999",
    "[Part I] 325\n[Part II] 999",
    "Solution 1: 325\nSolution 2: 999",
    "Puzzle 1: 325\n7\nPuzzle 2: 999",
    "Task 2 answer: 999\nTask 1 answer: 325",
    "problem 1: 325\nmedian: 7\nproblem 2: 999",
    "1: 325\n2: 999",
    "Star 1: 325\nStar 2: 999\n0.0016604185104370118",
    "INFO:__main__:325\nINFO:__main__:999",
    "2023/12/01 06:00:01 Part 1: 325\n2023/12/01 06:00:02 Part 2: 999",
    "silver: 325\ngold: 999",
    "First star: 325\nSecond star: 999",
    "The answer to part 1 is 325\nThe answer to part 2 is 999",
    "Day 12, part 1: 325\nDay 12, part 2: 999\nTook 0.52 seconds",
    "--- Day 12: Pots ---\nPart 1: 325\nPart 2: 999",
    "Part 1: 325 (0.3ms)\nPart 2: 999 in 12 ms",
    "Part 1 (0.3ms): 325\nPart 2 (12.0ms): 999",
    "Part 1: 325\nPart 1 took 3ms\nPart 2: 999\nPart 2 done in 0.5s",
    "Part 1: 325\nPart 1: 0.5ms\nPart 2: 999\nPart 2 time: 3 seconds",
    "Part 1: 325 seconds\nPart 2: 999 seconds",
    "325 (1.2ms)\n999 (3.4ms)",
    "Sum after 20 generations: 325\nSum after 50000000000 generations: 999",
    "The sum is 325.\nThere are 999 plants after 50 generations",
    "Solving...\n#..#.#\n325\nfound a cycle\n999\nTime: 0.013",
    "Read 100 lines\n325\n999\nDone!",
    "Running part 1...\n325\nRunning part 2...\n999",
    "--- Part 1 ---\n325\n--- Part 2 ---\nlooping over it\n999",
    "\x1b[1mPart 1:\x1b[0m 325\r\nPart 2: \x1b[32m999\x1b[0m\r\n",
    "325\nPart 2: 999",
    "Part 1: 325\n999",
    "7\n8\nPart 1: 325\n9\nPart 2: 999",
    "Answer: 325\nAnswer: 999",
    "part_one -- 325 -- took 0 ms\npart_two -- 999 -- took 12 ms",
    "325\n0.0002562999725341797\n999\n3.0994415283203125e-05",
    "325 999",
    "(325, 999)",
    "Answers: [325, 999]",
    "Part 1: 325, Part 2: 999",
    "part1=325 part2=999 time=0.2s",
    "Part 1: 325.\nPart 2: 999.",
    "Part 1: 325, time: 0.12\nPart 2: 999, time: 0.31",
    "p1 = (3, 4)\np2 = (5, 6)\n325\n999",
    "Part 1: 325\rPart 1: 325 (55.5ms)\nPart 2: 999\r\x1b[KPart 2: 999 (1.5s)\n",
    "10%\r50%\r325\n999",
    "Example part 1: 7\nExample part 2: 8\n325\n999",
    "Part 1 (test): 7\nPart 1: 325\nPart 2 (test): 8\nPart 2: 999",
    "All 4 tests passed\n325\n999",
    "Part 1: got 325, expected: 7\nPart 2: expected 8, got 999",
    "Part 1: 325 (expected 7)\nPart 2: 999, should be: 8",
    f"{PICTURE}\n325\n999",
]
DOUBTFUL = [
    "Part 1: 325\nPart 1: 999",
    "91\n132\n325\n999",
    "Part 1: 7\nPart 2: 8\nPart 1: 325\nPart 2: 999",
    "Part 1\n7\nPart 2\n8\nPart 1\n325\nPart 2\n999",
    "Part 1: 325\nPart 2: 999\n300\n1",
    "7\n8\nAnswer: 325\nAnswer: 999",
    "325\n999\nSum: 300\nProduct: 1",
    "Sum: 300\nProduct: 1\n325\n999",
    "325\n999\n300 1",
    "300\n1\np1 = 325\np2 = 999",
    "Part 1: mine 300, theirs: 325\nPart 2: mine 1, theirs: 999",
    "Part 1: failed, it was 325\nPart 2: None, really 999",
    "Part 1: 325 (12 steps)\nPart 2: 999 of 1000",
    "Example part 1: 325\nExample part 2: 999",
    "== Pots ==\n[Part 1]\nTest 3 OK, part 1=325\n[Part 2]\nTest 4 OK, part 2=999",
]
# The expected answers are in these, and are not what the script answered.
WRONG = [
    "Part 1: got 300, expected: 325\nPart 2: got 1, expected: 999",
    "Part 1: None (expected 325)\nPart 2: None (expected 999)",
    "Part 1: None (325)\nPart 2: None [999]",
    "Example part 1: 325\nExample part 2: 999\n300\n1",
    "325\n999\nAnswer: 300\nAnswer: 1",
    "Part 1: 300 != 325\nPart 2: 1 / 999",
    "Part 1: 325\rPart 1: 300\nPart 2: 999\rPart 2: 1",
    "Expected: 325\nGot: 300\nExpected: 999\nGot: 1",
]


def picks(output):
    return [pick(output, part, 2) for part in (1, 2)]


@pytest.mark.parametrize("output", CLEAR)
def test_a_clear_choice(output):
    assert [(one.answer, one.doubt) for one in picks(output)] == [("325", ""), ("999", "")]


@pytest.mark.parametrize("output", DOUBTFUL)
def test_a_doubtful_choice_is_said_to_be(output):
    assert [(one.answer, bool(one.doubt)) for one in picks(output)] == [
        ("325", True),
        ("999", True),
    ]


@pytest.mark.parametrize("output", WRONG)
def test_a_value_that_is_not_the_answer_is_not_taken(output):
    assert {"325", "999"}.isdisjoint(one and one.answer for one in picks(output))


@pytest.mark.parametrize(
    ("output", "answers"),
    [
        (f"Part 1: 3,4\nPart 2:\n{PICTURE}\n", ["3,4", PICTURE]),
        (f"13140\n{PICTURE}\n", ["13140", PICTURE]),
        (f"Part 1: 13140\n{PICTURE}\nDone", ["13140", PICTURE]),
        ("13140\n█  █\n ██ \n", ["13140", "█  █\n ██"]),
        ("Part 1: CMZ (0.3ms)\nPart 2: -5", ["CMZ", "-5"]),
        ("Part 1: (3, 4)\nPart 2: 1 2 3", ["(3, 4)", "1 2 3"]),
        ("('abc', 12)", ["abc", "12"]),
        ("1 2\n3 4", ["1 2", "3 4"]),
        ("000\n00 0", ["000", "00 0"]),
        ("Part 1: 5", ["5", None]),
    ],
)
def test_answers_that_are_not_one_number(output, answers):
    assert [one and one.answer for one in picks(output)] == answers


def test_a_script_for_one_part():
    assert pick_alone("Test: 7\nworking...\nThe answer is 9", 2).answer == "9"
    assert pick_alone("9\nsteps = 7", 2).doubt


@pytest.mark.parametrize("output", [DOUBTFUL[n] + "\n" for n in (0, 1, 2, 4, 5, 6, 7)])
def test_the_pattern_that_is_offered_settles_the_doubt(output):
    pattern = deciding_pattern(output, 2)
    settled = [pick_by_pattern(output, pattern, part, 2, True) for part in (1, 2)]
    assert [(one.answer, one.doubt) for one in settled] == [("325", ""), ("999", "")]


def test_the_pattern_that_is_offered_fits_a_script_for_one_part():
    output = "12\n999\n"
    settled = pick_by_pattern(output, deciding_pattern(output, 2, only_part=2), 2, 1, True)
    assert (settled.answer, settled.doubt) == ("999", "")


def test_no_pattern_is_suggested_for_very_long_lines():
    assert deciding_pattern("1\n2\n3\n", 2) and not deciding_pattern("#" * 500 + "\n1\n2\n3\n", 2)


@pytest.mark.parametrize("remark", [" (406.76 µs)", " took 3ms", " (expected AB)", " <- read it"])
def test_a_remark_does_not_hide_the_last_row_of_a_picture(remark):
    assert pick_alone(f"read:\n{PICTURE}{remark}\n", 2).answer == PICTURE
    assert pick(f"Part 1: 7\nPart 2:\n{PICTURE}{remark}\n", 2, 2).answer == PICTURE


@pytest.mark.parametrize("label", ["Part 2: ", "Answer: ", "screen = "])
def test_a_label_does_not_hide_the_first_row_of_a_picture(label):
    assert pick_alone(f"{label}{PICTURE}\n", 2).answer == PICTURE


def test_a_banner_is_no_row_of_a_picture():
    assert pick_alone(f"### Part 2 ###\n{PICTURE}\n### bye ###\n", 2).answer == PICTURE


@pytest.mark.parametrize(
    ("output", "answer"),
    [
        ("WCZTHTMPS (840.15 µs)", "WCZTHTMPS"),
        ("fgij [3ms]", "fgij"),
        ("CMZ in 3ms", "CMZ"),
        ("sum = 325, took 3ms", "325"),
        ("There are 325 plants (3ms)", "325"),
        ("part_two -- CMZ -- took 0 ms", "CMZ"),
    ],
)
def test_only_the_timing_is_dropped_from_a_line(output, answer):
    found = pick_alone(output, 2)
    assert found and (found.answer, found.doubt) == (answer, "")
    assert pick_alone(f"7\n{output}", 2).doubt or found.line.startswith("part")


@pytest.mark.parametrize(
    "timing",
    [
        "Total (3ms)",
        "solve2 took 3ms",
        "Day 5 took 3ms",
        "parse: 3ms",
        "DONE in 3ms",
        "Parsed input in 3ms",
        "Parsing: done in 3ms",
        "Part 2 solved (3ms)",
    ],
)
def test_what_a_timing_is_of_is_no_answer(timing):
    found = pick_alone(f"CMZ\n{timing}", 2)
    assert (found.answer, found.doubt) == ("CMZ", "")
