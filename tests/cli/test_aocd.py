"""The less common parts of advent-of-code-data, which the judge stands in for."""

ANSWER = "\nimport aocd; print(sum(map(int, aocd.data.split())))"
USES = {
    "utils": "from aocd.utils import blocker, coerce, colored, AOC_TZ\nblocker(until=(2999, 1))\n"
    "assert coerce(2.0) == '2' and colored('a', 'red') == '\\x1b[31ma\\x1b[0m'",
    "attributes": "import aocd; aocd.utils.blocker(); aocd.types.AnswerValue",
    "typed": "from aocd.types import AnswerValue, PuzzlePart, PuzzleStats, Submission\n"
    "def f(part: PuzzlePart) -> 'tuple[AnswerValue, PuzzleStats]': pass",
    "aoc2018_day07_part2": "from aocd import get_day_and_year, puzzle\n"
    "assert get_day_and_year() == (7, 2018) == (puzzle.day, puzzle.year)",
    "today": "from aocd.get import current_day, most_recent_year, get_day_and_year\n"
    "assert 1 <= current_day() <= 25 and most_recent_year() > 2020 and get_day_and_year()",
    "own_example": "from aocd.examples import Example\nexample = Example('1 1', answer_a='2')\n"
    "assert example.input_data == '1 1' and example.answers == ('2', None)",
    "errors": "from aocd.exceptions import AocdError, ExampleParserError, UnknownUserError",
}


def test_the_rest_of_the_library(space):
    space.problem(**{f"{name}_py": code + ANSWER for name, code in USES.items()})
    assert space.run().verdicts == dict.fromkeys(USES, "AC")
