import pytest

from judge.judging.answers.block_letters import letters_in

ZYP = """\
####.#...####..
...#.#...##..#.
..#...#.#.#..#.
.#.....#..###..
#......#..#....
####...#..#....
"""


@pytest.mark.parametrize(
    ("ink", "paper"), [("#", "."), ("█", " "), ("1", "0"), ("##", "  "), ("# ", ". "), ("⬜", "⬛")]
)
def test_any_ink_and_width(ink, paper):
    picture = ZYP.translate({ord("#"): ink, ord("."): paper})
    assert letters_in(picture) == "ZYP"
    assert letters_in("\n".join(row.rstrip() for row in picture.split("\n"))) == "ZYP"


def test_one_wrong_dot_is_never_read_as_the_same_text():
    for at, sign in enumerate(ZYP):
        if sign != "\n":
            assert letters_in(ZYP[:at] + ("." if sign == "#" else "#") + ZYP[at + 1 :]) != "ZYP"
