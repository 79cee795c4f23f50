"""Work for other problems: it is not chosen, gets no firm zero, and the advice settles it."""

import pytest
from driver import SUM
from grading import WRONG, rows, rows_of, selected

from judge.errors import JudgeError

ENTRIES = {  # The problem; an author's files; the program that is judged; and words of the note.
    "a leftover main": ("4100", {"main.py": WRONG, "oj4100_ann.py": SUM}, "sum?", "not main.py"),
    "each is a main": ("4100", {"Main_OJ_4100.py": WRONG, "Main_OJ_5200.py": SUM}, "wrong", ""),
    "another solution": ("4100", {"4100_ann.py": WRONG, "5200_solution.py": SUM}, "wrong", ""),
    "in one folder": ("4100", {"solution/4100.py": WRONG, "solution/5200.py": SUM}, "wrong", ""),
    "another task's last version": ("task1", {"task1.py": WRONG, "task2_final.py": SUM}, "wrong", ""),
    "a number that both have": ("4100", {"2025/4100.py": WRONG, "2025/final.py": SUM}, "wrong?", ""),
    "another's folder": ("4100", {"oj_5200/src/main.py": WRONG}, "wrong?", "another problem"),
    "another letter": ("1850A", {"1850B.py": WRONG}, "wrong?", "another problem"),
    "only a letter": ("a", {"c.py": WRONG}, "wrong?", "another problem"),
    "a folder with a user's name": ("4100", {"annlee1999/main.py": WRONG}, "wrong", ""),
    "only others": ("4100", {"5200.py": SUM, "oj_6300.py": WRONG}, "nothing", "nothing in it is named 4100"),
    "titles": ("4100", {"adding.py": SUM, "5200.py": WRONG}, "nothing", "no file is named for 4100"),
    "two versions": ("4100", {"4100_a.py": SUM, "4100_b.py": WRONG}, "nothing", "Keep only one"),
}  # fmt: skip


@pytest.mark.parametrize("shape", ENTRIES)
def test_the_problems_name_decides(space, shape):
    problem, files, row, words = ENTRIES[shape]
    sent = {f"ann/{name}": text for name, text in files.items()} | {"bo/hw.py": SUM}
    (chosen,) = selected(space, sent, problems=[problem], authors=["{author}"])
    assert rows_of(chosen) == {"ann": row, "bo": "sum"}
    assert words in "; ".join(chosen.solutions[0].submission.notes)


@pytest.mark.parametrize("form", ["{}.py", "{}/main.py", "{}_title/a.py"])
def test_one_persons_problems_get_no_firm_zero_until_they_are_said_to_be_authors(space, form):
    files = {form.format(4100): SUM, form.format(5200): WRONG, form.format(6300): WRONG}
    options = {"problems": ["4100"]}
    (chosen,) = selected(space, files, **options)
    assert list(rows_of(chosen).values()) == ["sum", "wrong?", "wrong?"]
    assert all(option in chosen.gaps[0].step for option in ("--authors '.'", "'{author}'"))
    assert rows(space, files, authors=["."], **options) == {"class": "sum"}
    as_authors = rows(space, files, authors=["{author}"], **options)
    assert list(as_authors.values()) == ["sum", "wrong", "wrong"]


def test_an_authors_number_is_no_doubt_if_the_file_names_the_problem(space):
    files = {"1007/4100.py": WRONG, "1008/oj4100.py": SUM}
    assert rows(space, files, problems=["4100"]) == {"1007": "wrong", "1008": "sum"}


def test_a_file_with_the_name_of_a_problem_that_is_not_judged_now_gets_no_firm_zero(space):
    files = {"ann/product.py": WRONG, "bo/hw.py": WRONG, "cy/p/product.py": WRONG}
    found = rows(space, files, problems=["p", "product"], targets=["p"])
    assert found == {"ann": "wrong?", "bo": "wrong", "cy": "wrong"}


STUDIES = {  # The folder with this problem's week; and the files of the other weeks.
    "years": ("2024/week 3", ["2024/week 2/ann/7.py", "2024/week 2/bo/8.py", "2025/May/w1/ann/9.py"]),
    "one year": ("study/2024/03.08", ["study/2024/03.01/ann/7.py", "study/2024/03.01/bo/8.py"]),
    "weeks": ("week3", ["week2/ann/7.py", "week2/bo/8.py"]),
}  # fmt: skip


def advice_for(space, files, **options):
    try:
        return " ".join(gap.step for gap in selected(space, files, **options)[0].gaps)
    except JudgeError as error:
        return error.hint


@pytest.mark.parametrize("path", ["class", "class.zip"])
@pytest.mark.parametrize("shape", STUDIES)
def test_the_advice_leads_to_the_authors_of_this_problem(space, shape, path):
    week, others = STUDIES[shape]
    files = {name: f"print({name!r})" for name in others}
    files |= {f"{week}/ann/4100.py": SUM, f"{week}/bo/oj_4100/main.py": WRONG}
    options = {"problems": ["4100"], "path": path}
    pattern = f"{week}/{{author}}"
    advice = advice_for(space, files, **options)
    assert advice.partition("--authors ")[2].startswith(f"'{pattern}'"), advice
    assert rows(space, files, authors=[pattern], **options) == {"ann": "sum", "bo": "wrong"}


def test_a_folder_that_is_no_program_is_refused_with_a_pattern_though_nothing_is_named(space):
    files = {f"2024/w2/ann/{name}.c": "int main() { return f(); }" for name in ("x", "y")}
    files["2025/May/w1/bo/z.c"] = "int f() { return 1; }"
    advice = advice_for(space, files, path="class", problems=["4100"])
    assert "--authors '2024/w2/{author}'" in advice


def test_one_persons_topics_get_no_firm_zero_and_the_advice_says_so(space):
    files = {"AtCoder/x.py": WRONG, "harder_problems_II/x.py": WRONG, "easy/3_adding.py": SUM}
    files |= {f"graphs/{n}_paths.py": f"{WRONG}# {n}" for n in range(10)}
    (chosen,) = selected(space, files, problems=["adding"])
    assert "wrong" not in rows_of(chosen).values()
    assert chosen.gaps[0].step.partition("--authors ")[2].startswith("'.'")
    assert rows(space, files, problems=["adding"], authors=["."]) == {"class": "sum"}
