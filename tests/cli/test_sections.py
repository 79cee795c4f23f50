"""A folder of a collection may hold one author's work, or that of a whole section."""

import pytest
from driver import SUM, need
from grading import GRADESCOPE_LIST, WRONG, graded, zipped


def percents(space, files, *arguments):
    sheet = graded(space, files, *arguments)[1]
    return {name: row["percent"] for name, row in sheet.items()}


SECTIONS = {
    "a name in two sections": (
        {"Section A/ann/p.py": SUM, "Section A/cy/hw.py": WRONG, "Section B/bo/p.py": SUM, "Section B/ann/hw.py": WRONG},
        {"ann (Section A)": "100", "ann (Section B)": "50", "bo": "100", "cy": "50"},
    ),
    "a file for each author": (
        {"Section A/ann.py": SUM, "Section A/bo.pdf": "", "Section B/cy.py": WRONG, "Section B/di.docx": ""},
        {"ann": "100", "bo": "", "cy": "50", "di": ""},
    ),
    "a section of one, and an author outside": (
        {"sec1/ann/p.py": SUM, "sec1/bo/a.py": WRONG, "CS101 Section 2/cy/main.py": SUM, "di/a.py": WRONG},
        {"ann": "100", "bo": "50", "cy": "100", "di": "50"},
    ),
    "late work": (
        {"ann.py": SUM, "bo.py": SUM, "late/cy/p.py": SUM, "late/di/a.py": WRONG},
        {"ann": "100", "bo": "100", "cy": "100", "di": "50"},
    ),
    "groups": (
        {"Group 1/ann/p.py": SUM, "Group 1/bo/a.py": WRONG, "Group 2/cy/p.py": SUM, "Group 2/di/a.pdf": "", "Group 3/ed/a.py": SUM},
        {"ann": "100", "bo": "50", "cy": "100", "di": "", "ed": "100"},
    ),
    "a zip for each section": (
        {"Section A.zip": zipped({"hw1/ann/p.py": SUM, "hw1/bo/a.py": WRONG}), "Section B.zip": zipped({"cy.py": SUM})},
        {"ann": "100", "bo": "50", "cy": "100"},
    ),
    "an export for each section": (
        {
            "red.zip": zipped({"Cy_1_assignsubmission_file_/p.py": SUM, "Di_2_assignsubmission_file_/a.py": WRONG}),
            "blue/submission_11/p.py": SUM, "blue/submission_12/a.py": WRONG, "blue/submission_metadata.yml": GRADESCOPE_LIST,
        },
        {"Ann Lee": "100", "Bo Kim": "50", "Cy": "100", "Di": "50"},
    ),
    "beside the teacher's program": (
        {"main.py": SUM, "Section A/ann/a.py": SUM, "Section A/bo/a.py": WRONG},
        {"ann": "100", "bo": "50", "main": "100"},
    ),
}  # fmt: skip


@pytest.mark.parametrize("layout", SECTIONS)
def test_each_author_in_a_section_has_a_row(space, layout):
    files, expected = SECTIONS[layout]
    assert percents(space, files) == expected


UNCLEAR = {
    "folders": (
        {"red/ann/p.py": SUM, "red/bo/a.py": WRONG, "cy.py": SUM, "di.py": SUM},
        {"cy": "100", "di": "100", "red/ann": "100", "red/bo": ""},
    ),
    "files": (
        {"red/ann.py": SUM, "red/bo.py": WRONG, "blue/cy.py": SUM, "blue/di.pdf": ""},
        {"blue/cy": "100", "blue/di": "", "red/ann": "100", "red/bo": ""},
    ),
    "one file has the problem's name": (
        {"red/p.py": SUM, "red/bo.py": WRONG, "blue/cy.py": SUM, "blue/di.py": SUM + "#"},
        {"blue/cy": "100", "blue/di": "100", "red/p": "100", "red/bo": ""},
    ),
    "the same authors in each": (
        {f"week{n}/{name}": text for n in (1, 2, 3) for name, text in (("ann/p.py", SUM), ("bo/a.py", WRONG))},
        {f"week{n}/{name}": percent for n in (1, 2, 3) for name, percent in (("ann", "100"), ("bo", ""))},
    ),
}  # fmt: skip


@pytest.mark.parametrize("layout", UNCLEAR)
def test_a_folder_that_may_hold_several_authors_has_a_row_for_each_part(space, layout):
    files, expected = UNCLEAR[layout]
    sheet = graded(space, files)[1]
    assert {name: row["percent"] for name, row in sheet.items()} == expected
    assert all("or several" in row["note"] for name, row in sheet.items() if "/" in name)


def test_the_advice_about_an_unclear_folder_is_given_once_and_whole(space):
    space.problem().write({f"hw/red/s{n}/a.py": WRONG for n in range(7)} | {"hw/ann.py": SUM})
    out = " ".join(space.judge("run", "-s", "hw").out.split())
    assert "7 solutions to look at yourself" in out
    assert out.count("If several, give that folder") == out.count("with the problem's name") == 1


OWN_WORK = {
    "numbered tasks": {"task1/p.py": SUM, "task2/a.py": WRONG},
    "a folder for the problem": {"p/a.py": SUM, "sorting/a.py": WRONG, "graphs/a.py": WRONG},
    "folders that use each other": {"calc/p.py": f"if 0: from maths import x\n{SUM}", "maths/y.py": WRONG},
    "a name like Canvas's": {"cs_101_2026_a.py": SUM},
    "photos with names like Canvas's": {"main.py": SUM, "x/1216_8371_n.jpg": "", "1216_8371_n.jpg": "", "1217_8372_n.jpg": ""},
    "notes with a name like Canvas's": {"w1/p.py": SUM, "w1/boj_2750_2751_review.md": "", "w2/a.py": WRONG},
    "a program and its report": {"calc.py": SUM, "thoughts.pdf": ""},
}  # fmt: skip


@pytest.mark.parametrize("layout", OWN_WORK)
def test_an_authors_own_folders_are_not_authors(space, layout):
    authors = ("Group 1", "ann_section2")
    files = {f"{one}/{name}": text for one in authors for name, text in OWN_WORK[layout].items()}
    assert percents(space, files) == dict.fromkeys(authors, "100")


def test_folders_with_programs_for_many_problems_are_not_authors(space):
    files = {f"ann/{site}/{n}.py": WRONG for site in ("swea", "uva", "cses") for n in "abc"}
    files |= {"ann/cses/p.py": SUM, "bo/a.py": SUM}
    assert percents(space, files) == {"ann": "100", "bo": "100"}


def test_folders_that_every_author_has_are_tasks(space):
    own = {"adding/p.py": SUM, "sorting/a.py": WRONG}
    files = {f"{one}/{name}": text for one in ("ann", "bo", "cy") for name, text in own.items()}
    assert percents(space, files) == {"ann": "100", "bo": "100", "cy": "100"}


SMALL_CLASSES = {
    "unfinished folders": {"ann/main.py": SUM, "bo/main.py": "", "cy/a.py": "# TODO"},
    "only one has a program": {"ann/a.py": SUM, "bo/a.py": "def add(a, b): return a + b"},
    "an empty file": {"ann.py": SUM, "bo.py": ""},
    "notebooks": {"ann.py": SUM, "bo.ipynb": "{}", "cy.ipynb": "{}", "di.pdf": ""},
    "the code to start from": {"main.py": SUM, "ann/main.py": WRONG, "bo/main.py": WRONG, "cy/a.py": WRONG},
}  # fmt: skip


@pytest.mark.parametrize("layout", SMALL_CLASSES)
def test_a_class_with_few_programs_is_not_one_solution(space, layout):
    files = SMALL_CLASSES[layout]
    space.problem().write({f"hw/{name}": text for name, text in files.items()})
    outcome = space.run("-s", "hw")
    assert outcome.status == 1
    assert set(outcome.verdicts) == {name.partition("/")[0].partition(".")[0] for name in files}


def test_a_folder_that_is_one_solution_names_what_might_be_authors(space):
    space.problem().write({"hw/main.py": SUM, "hw/ann/main.py": WRONG, "hw/bo.pdf": ""})
    outcome = space.run("-s", "hw")
    assert outcome.verdicts == {"hw": "AC"} and "may be authors: ann, bo" in outcome.err


def test_two_collections_may_have_authors_with_one_name(space):
    space.problem().write({"G/10.py": SUM, "G/11.py": SUM, "V/10.py": WRONG, "V/12.py": SUM})
    both = ("-s", "G", "-s", "V")
    assert space.run(*both).verdicts == {"10 (G)": "AC", "11": "AC", "10 (V)": "WA", "12": "AC"}
    assert space.run(*both, "-s", "10 (V)").verdicts == {"10 (V)": "WA"}
    assert space.run("-s", "V", "-s", "10 (V)").verdicts == {"10": "WA"}


def test_an_author_in_a_section_can_be_named(space):
    files = SECTIONS["a name in two sections"][0] | {"red/di/p.py": SUM, "red/ed/a.py": SUM}
    assert list(percents(space, files, "-s", "ann")) == ["ann (Section A)", "ann (Section B)"]
    assert list(percents(space, files, "-s", "red/di")) == ["red/di"]
    assert list(percents(space, files, "-s", "red")) == ["red/di", "red/ed"]


def test_folders_with_the_numbers_of_problems_are_not_authors(space):
    space.write({"cases/2606.yaml": "cases: [{input: 2 3, expected: 5}]"})
    files = {"ann/S3_2606/main.py": SUM, "ann/G1_1260/main.py": WRONG, "ann/G2_1261/main.py": ""}
    files |= {"bo/boj1000/main.py": WRONG, "bo/boj1001/main.py": SUM}
    assert percents(space, files, "2606") == {"ann": "100", "bo": ""}


def test_compiled_parts_are_one_solution_only_if_one_uses_another(space):
    need("gcc", "javac")
    main = 'int add(int, int);\nint main() { __builtin_printf("%d", add(2, 3)); }'
    add = "int add(int a, int b) { return a + b; }"
    java = "package {}; public class {} {{ public static int f() {{ return 5; }} public static void main(String[] a) {{ System.out.println({}); }} }}"
    space.problem().write({
        "c/first/a.c": main, "c/second/b.c": add,
        "java/first/Main.java": java.format("first", "Main", "second.Add.f()"),
        "java/second/Add.java": java.format("second", "Add", "0"),
        "hw/ann/a.c": main + add, "hw/bo/a.c": add,
    })  # fmt: skip
    verdicts = space.run("-s", "c", "-s", "java", "-s", "hw").verdicts
    assert verdicts == {"c": "AC", "java": "AC", "ann": "AC", "bo": "CE"}
