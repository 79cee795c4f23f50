"""--authors says where the authors are."""

import pytest
from driver import SUM
from grading import WRONG, program_of, rows, rows_of, selected, zipped

from judge.errors import JudgeError

SECTIONS = {"red/ann.py": SUM, "red/ann.pdf": "", "red/bo/a.py": WRONG, "blue/cy.zip": zipped({"a.py": SUM})}  # fmt: skip
READ = {"ann": "sum", "bo": "wrong", "cy": "sum"}
PATTERNS = {
    "sections": ("{section}/{author}", SECTIONS, READ),
    "a star": ("*/{author}/", SECTIONS, READ),
    "one section": ("red/{author}", SECTIONS, {"ann": "sum", "bo": "wrong"}),
    "an archive for each section": ("{section}/{author}", {"red.zip": zipped({"hw1/ann.py": SUM, "hw1/bo.py": WRONG}), "blue/cy.py": SUM}, READ),
    "a name in two sections": ("{section}/{author}", {"red/ann.py": SUM, "blue/ann.py": WRONG}, {"ann (blue)": "wrong", "ann (red)": "sum"}),
    "a name under two stars": ("*/{author}", {"red/ann.py": SUM, "blue/ann.py": WRONG}, {"ann (blue)": "wrong", "ann (red)": "sum"}),
    "sections in sections": ("{section}/{section}/{author}", {"x/red/ann.py": SUM, "y/red/ann.py": WRONG}, {"ann (x/red)": "sum", "ann (y/red)": "wrong"}),
    "an export in a section": ("{section}/{author}", {"red/Ann_1_assignsubmission_file_/a.py": SUM}, {"Ann": "sum"}),
    "an author named like a section": ("{author}", {"Section A/ann/p.py": SUM, "Section A/bo/a.py": WRONG}, {"Section A": "sum"}),
    "beside main": ("{author}", {"main.py": SUM, "ann.py": WRONG}, {"ann": "wrong", "main": "sum"}),
    "a part of a name": ("hw1_{author}", {"hw1_ann.py": SUM, "hw1_bo/a.py": WRONG, "hw1_cy.zip": zipped({"a.py": SUM})}, READ),
    "a folder of each author": ("{author}/lab1", {"ann/lab1/a.py": SUM, "ann/lab2/p.py": WRONG, "bo/lab2/a.py": SUM, "cy.py": SUM}, {"ann": "sum", "bo": "nothing", "cy": "nothing"}),
    "numbered attempts": ("{author}/{attempt}", {"ann/sub_9/a.py": WRONG, "ann/sub_10/a.py": SUM, "bo/sub_1/a.py": WRONG}, {"ann": "sum", "bo": "wrong"}),
    "attempts in no order": ("{author}/{attempt}", {"ann/draft/a.py": WRONG, "ann/final/a.py": SUM}, {"ann, draft": "wrong", "ann, final": "sum"}),
    "attempts with one number": ("{author}/{attempt}", {"ann/v1/a.py": WRONG, "ann/fix1/a.py": SUM}, {"ann, fix1": "sum", "ann, v1": "wrong"}),
    "attempts above the authors": ("{attempt}/{author}", {"try1/ann.py": WRONG, "try1/bo.py": WRONG, "try2/ann.py": SUM}, {"ann": "sum", "bo": "wrong"}),
    "one author's work": (".", {"calc.py": f"import maths\n{SUM}", "maths.py": WRONG}, {"class": "sum"}),
}  # fmt: skip


@pytest.mark.parametrize("path", ["class", "class.zip"])
@pytest.mark.parametrize("shape", PATTERNS)
def test_a_pattern_finds_the_authors_and_leaves_no_doubt(space, shape, path):
    pattern, files, expected = PATTERNS[shape]
    (chosen,) = selected(space, files, authors=[pattern], path=path)
    assert (rows_of(chosen), chosen.gaps) == (expected, ())


@pytest.mark.parametrize("wrapper", ["class", "hw1", "export"])
def test_a_pattern_may_leave_out_the_folder_that_a_zip_was_made_of(space, wrapper):
    files = {f"{wrapper}/{name}": content for name, content in SECTIONS.items()}
    for start in ("", f"{wrapper}/"):
        assert rows(space, files, authors=[start + "{section}/{author}"]) == READ


def test_a_pattern_gives_files_their_own_names_and_authors_their_ids(space):
    files = {"ann_lee_s17_main.py": "import adder", "ann_lee_s17_adder.py": SUM, "bo_18_a.py": SUM}
    ann, bo = selected(space, files, authors=["{author}_{id}_{file}"])[0].solutions
    assert (ann.name, ann.submission.identifier, bo.submission.identifier) == (
        "ann_lee",
        "s17",
        "18",
    )
    assert program_of(ann).with_name("adder.py").read_text() == SUM


@pytest.mark.parametrize(
    ("pattern", "left_out"),
    [("{section}/{author}", "di.py"), ("{section}/{author}.py", "di.py, red/bo")],
)
def test_what_fits_no_pattern_is_a_gap_until_another_takes_it(space, pattern, left_out):
    files = {"red/ann.py": SUM, "red/bo/a.py": WRONG, "di.py": WRONG, "README.md": ""}
    (gap,) = selected(space, files, authors=[pattern])[0].gaps
    assert gap.is_open and gap.text.endswith(f"leaves out: {left_out}")
    (chosen,) = selected(space, files, authors=[pattern, "red/{author}", "{author}"])
    assert (rows_of(chosen), chosen.gaps) == ({"ann": "sum", "bo": "wrong", "di": "wrong"}, ())


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("{section}", "has no {author}"),
        ("", "has no {author}"),
        ("{student}", "unknown field {student}"),
        ("{author}/{author}", "a field twice"),
        ("{section}-{section}/{author}", "a field twice"),
        ("../{author}", "must start inside"),
        ("/{author}", "must start inside"),
        ("**/{author}", "a * for each folder"),
        ("green/{author}", "nothing in it fits"),
    ],
)
def test_a_pattern_that_cannot_work_is_refused(space, pattern, cause):
    with pytest.raises(JudgeError) as caught:
        selected(space, SECTIONS, authors=[pattern])
    assert cause in caught.value.cause


def test_an_author_whose_files_fit_no_pattern_is_not_called_empty(space):
    files = {"ann/work/a.py": SUM, "bo/a.py": SUM}
    _, bo = selected(space, files, authors=["{author}/work"])[0].solutions
    assert bo.submission.obstacle == "nothing in it fits --authors"
