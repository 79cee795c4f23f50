"""What the commands do with an answer that was picked out of a script's output."""

import pytest
from driver import need

PARTS = "cases: [{name: a, input: 3, expected: {part1: 325, part2: 999}}]\n"
PICTURE = "##..##\n#.#..#\n####.#"


def printing(output):
    return f"input(); print({output!r})"


def test_a_doubt_names_the_lines_and_the_setting_and_is_counted(space):
    space.problem(PARTS, a_py=printing("91\n132\n325\n999"))
    outcome = space.judge("run")
    assert "ambiguous" in outcome.err and "'91', '132', '325', '999'" in outcome.err
    assert outcome.status == 3 and "2 doubtful" in outcome.last_line
    setting = next(text for text in outcome.err.split("`") if text.startswith("solutions:"))
    assert space.problem(PARTS + setting).run().status == 0


def test_the_report_shows_the_line_taken(space):
    outcome = space.problem(PARTS, a_py=printing("Part 1: 325\nPart 2: 999")).judge("run")
    assert "part 2 is taken from 'Part 2: 999'" in outcome.out


@pytest.mark.parametrize(
    "output",
    [
        "13140",
        "7\n0.000256299972534",
        "Part 1: 7\nPart 2: None",
        "1\n2\n3",
        "some text\nmore of it\nand the rest",
    ],
)
def test_add_never_saves_a_doubtful_answer(space, output):
    space.problem("parts: 2", a_py=printing(output))
    outcome = space.judge("add", "p", "--input", "-", "--from", "a", stdin=b"1\n")
    assert outcome.status == 2 and "ambiguous" in outcome.err
    assert not (space.root / "cases/p/regressions.yaml").exists()


def test_add_saves_a_picture_as_part_2(space):
    space.problem("parts: 2", a_py=printing(f"13140\n{PICTURE}"))
    assert space.judge("add", "p", "--input", "-", "--from", "a", stdin=b"1\n").status == 0
    saved = space.read("cases/p/regressions.yaml")
    assert saved.count("13140") == 1 and "####.#" in saved
    assert space.run("--strict").verdicts == {"a": "AC AC"}


def test_stress_saves_no_doubtful_answer(space):
    space.problem(
        "parts: 2\nreference: a\ngenerator: gen.sh",
        a_py=printing("1\n2\n3"),
        b_py=printing("5\n6"),
    ).write({"cases/gen.sh": "echo $1"})
    outcome = space.judge("stress", "p", "--shrink-time", "1ms")
    assert "ambiguous" in outcome.err and "expected" not in space.read("cases/p/regressions.yaml")


def test_quotes_around_an_answer_get_a_hint(space):
    need("ruby")
    space.problem(
        "cases: [{input: 1, expected: {part1: CMZ, part2: MCD}}]", a_rb="gets; p 'CMZ', 'MCD'"
    )
    assert all("only the quotes differ" in result["message"] for result in space.run().results)


def test_a_slow_pattern_in_the_table_of_languages_is_stopped(space):
    space.write({"languages.yaml": r"shell: {out_of_memory: '(1|11)+\d*\d*\d* bytes'}"})
    result = space.problem(a_sh=f"echo {'1' * 9000}x bytes >&2; exit 1").run().only
    assert result["verdict"] == "JE" and "takes too long" in result["message"]


def test_a_slow_pattern_is_stopped(space):
    cases = "cases: [{input: 1, expected: 5}]\nsolutions: {a: {answer: '(\\d+)\\d* steps'}}"
    result = space.problem(cases, a_py="input(); print('1' * 200_000, 'x steps')").run().only
    assert result["verdict"] == "JE" and "takes too long" in result["message"]
