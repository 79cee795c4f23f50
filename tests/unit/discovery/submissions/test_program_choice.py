"""Which of an author's programs is judged, and when its failure would get no score."""

import pytest
from driver import SUM
from grading import WRONG, rows, rows_of, selected

CHOICES = {  # An author's files; the program that is judged; and words of the note.
    **{
        f"beside {other}": ({"p.py": WRONG, other: SUM}, row, f"p.py is judged, and not {other}")
        for other, row in (
            *(("p_final.py", "wrong?"), ("p (1).py", "wrong?"), ("p2.py", "wrong?")),
            *(("main.py", "wrong?"), ("primes.py", "wrong"), ("p_gen.py", "wrong")),
        )
    },
    "main among others": ({"main.py": WRONG, "real.py": SUM}, "wrong?", "not real.py"),
    "a main that only imports": ({"main.py": "import v2", "v2.py": WRONG, "v1.py": SUM}, "other?", "main.py is judged, and not v1.py"),
    "a starter that only imports": ({"go.py": "import v2", "v2.py": WRONG, "v1.py": SUM}, "nothing", "cannot tell which"),
    "an empty main": ({"main.py": "", "hw.py": SUM}, "sum", "hw.py is judged"),
    "a part of a name": ({"w1/p_adding.py": SUM, "w1/p_gen.py": WRONG}, "sum", "w1/p_adding.py is judged"),
    "main in another task's folder": ({"w1/p_adding.py": WRONG, "w2/main.py": SUM}, "wrong", "w1/p_adding.py is judged"),
    "main beside a part of a name": ({"w1/p_adding.py": WRONG, "w1/main.py": SUM}, "wrong?", "w1/p_adding.py is judged, and not main.py"),
    "in a folder": ({"w1/a.py": WRONG}, "wrong", "w1/a.py is judged"),
    "set aside": ({"old/p.py": WRONG, "hw.py": SUM}, "sum?", "hw.py is judged, and not p.py"),
    "a main that is set aside": ({"old/main.py": SUM, "hw.py": WRONG}, "wrong?", "hw.py is judged"),
    "a main that is imported": ({"main.py": WRONG, "go.py": f"import main\n{SUM}"}, "sum?", "go.py is judged, and not main.py"),
    "a tester": ({"p_tester.py": WRONG, "hw.py": SUM}, "sum?", "not p_tester.py"),
    "beside a test": ({"hello.py": WRONG, "test.py": SUM}, "wrong?", "test.py"),
    "beside a text": ({"hello.py": WRONG, "p.py.txt": SUM}, "wrong?", "p.py.txt"),
    "beside a text of its name": ({"p.py": SUM, "p.py.txt": WRONG}, "sum?", "p.py.txt"),
    "beside a rar": ({"hello.py": WRONG, "p.rar": "x"}, "wrong?", "p.rar"),
    "beside a broken zip": ({"p.py": SUM, "fixed.zip": "junk"}, "sum?", "fixed.zip"),
    "beside notes": ({"hello.py": WRONG, "notes.txt": "Sorry."}, "wrong", ""),
    "a helper outside": ({"p/main.py": f"import lib.add\n{WRONG}", "lib/add.py": SUM}, "wrong?", "lib/add.py"),
    "two programs": ({"one.py": SUM, "two.py": WRONG}, "nothing", "cannot tell which"),
    "two attempts": ({"sub_1/a.py": SUM, "sub_2/a.py": WRONG}, "nothing", "--authors '{author}/{attempt}'"),
    "a report": ({"report.pdf": ""}, "nothing", "report.pdf"),
    "an empty folder": ({"": ""}, "nothing", "empty"),
    "a broken zip": ({"work.zip": "junk"}, "nothing", "corrupt"),
    "a rar": ({"a.rar": "x"}, "nothing", "a.rar"),
    "a text": ({"a.py.txt": SUM}, "nothing", "a.py.txt"),
}  # fmt: skip


@pytest.mark.parametrize("shape", CHOICES)
def test_the_choice_and_its_doubt(space, shape):
    files, row, words = CHOICES[shape]
    sent = {f"ann/{name}": text for name, text in files.items()}
    (chosen,) = selected(space, sent | {"bo/a.py": SUM})
    assert rows_of(chosen) == {"ann": row, "bo": "sum"}
    assert words in "; ".join(chosen.solutions[0].submission.notes)
    is_unsure = row.endswith("?") or shape.startswith(("two ", "a starter"))
    assert len(chosen.gaps) == is_unsure
    assert row == "nothing" or all(words in gap.text for gap in chosen.gaps)


def test_a_file_that_only_an_earlier_attempt_has_is_a_doubt(space):
    first, last = (f"2-5 - Bo - Jan 5, 2026 {time} AM - " for time in ("959", "1000"))
    (bo,) = selected(space, {f"{first}main.py": SUM, f"{last}util.py": "x = 1"})[0].solutions
    assert "has main.py" in bo.submission.doubt


SEVERAL = {  # An author's files, and the program for each of the problems p and q.
    "a file and a folder": ({"p.py": SUM, "Q/main.py": WRONG}, ["sum", "wrong"]),
    "parts of names": ({"w1/p_adding.py": SUM, "w1/p_gen.py": "print(1)", "w2/ann_q.py": WRONG}, ["sum", "wrong"]),
    "one is missing": ({"p.py": SUM}, ["sum", "nothing"]),
    "one is not written": ({"p.py": SUM, "q.py": "# TODO"}, ["sum", "other"]),
}  # fmt: skip


@pytest.mark.parametrize("shape", SEVERAL)
def test_several_problems_take_the_files_with_their_names(space, shape):
    files, expected = SEVERAL[shape]
    sent = {f"ann/{name}": text for name, text in files.items()} | {"bo/p.py": SUM}
    assert [rows_of(chosen)["ann"] for chosen in selected(space, sent, problems="pq")] == expected


def test_another_problems_program_is_no_reason_for_doubt(space):
    files = {"ann/p.py": WRONG, "ann/p2.py": SUM, "bo/p.py": SUM}
    assert rows(space, files, problems=["p", "p2"])["ann"] == "wrong"


def test_a_file_with_another_problems_number_is_a_doubt(space):
    files = dict.fromkeys(["boj1198_ann.py", "bo.py", "1007.py"], WRONG)
    expected = {"1007": "wrong?", "bo": "wrong", "boj1198_ann": "wrong?"}
    assert rows(space, files, problems=["2231"]) == expected
    expected["boj2231_cy"] = "wrong"
    assert rows(space, files | {"boj2231_cy.py": WRONG}, problems=["2231"]) == expected
