"""The fixed rules that tell a class from one solution, and find its authors."""

import re
import shlex

import pytest
from driver import SUM
from grading import GRADESCOPE_LIST, WRONG, rows, rows_of, selected, zipped

from judge.discovery.submissions.authors import read_class
from judge.formats.project import ProjectFiles

JAVA = "package {};\npublic class {} {{ public static void main(String[] a) {{ System.out.println({}); }} }}"
C_MAIN = "int add(int, int);\nint main() { return add(2, 3); }\n"
C_ADD = "int add(int a, int b) { return a + b; }\n"
as_folder_and_zip = pytest.mark.parametrize("path", ["class", "class.zip"])


def options_in(advice):
    """Give the patterns of each run of --authors options in a text."""
    return [shlex.split(run)[1::2] for run in re.findall(r"(?: ?--authors '[^']*')+", advice)]


CLASSES = {
    "a name in two sections": (
        {"Section A/ann/p.py": SUM, "Section A/cy/hw.py": WRONG, "Section B/bo/p.py": SUM, "Section B/ann/hw.py": WRONG},
        {"ann (Section A)": "sum", "ann (Section B)": "wrong", "bo": "sum", "cy": "wrong"},
    ),
    "a file for each author": (
        {"Section A/ann.py": SUM, "Section A/bo.pdf": "", "Section B/cy.py": WRONG, "Section B/di.docx": ""},
        {"ann": "sum", "bo": "nothing", "cy": "wrong", "di": "nothing"},
    ),
    "a section of one, and an author outside": (
        {"sec1/ann/p.py": SUM, "sec1/bo/a.py": WRONG, "CS101 Section 2/cy/main.py": SUM, "di/a.py": WRONG},
        {"ann": "sum", "bo": "wrong", "cy": "sum", "di": "wrong"},
    ),
    "ids with a letter": ({"sec1/w1234567/p.py": SUM, "sec1/w1234568/a.py": WRONG}, {"w1234567": "sum", "w1234568": "wrong"}),
    "late work": (
        {"ann.py": SUM, "bo.py": SUM, "late/cy/p.py": SUM, "late/di/a.py": WRONG},
        {"ann": "sum", "bo": "sum", "cy": "sum", "di": "wrong"},
    ),
    "groups": (
        {"Group 1/ann/p.py": SUM, "Group 1/bo/a.py": WRONG, "Group 2/cy/p.py": SUM, "Group 2/di/a.pdf": "", "Group 3/ed/a.py": SUM},
        {"ann": "sum", "bo": "wrong", "cy": "sum", "di": "nothing", "Group 3": "sum"},
    ),
    "a zip for each section": (
        {"Section A.zip": zipped({"hw1/ann/p.py": SUM, "hw1/bo/a.py": WRONG}), "Section B.zip": zipped({"cy.py": SUM})},
        {"ann": "sum", "bo": "wrong", "cy": "sum"},
    ),
    "an export for each section": (
        {
            "red.zip": zipped({"Cy_1_assignsubmission_file_/p.py": SUM, "Di_2_assignsubmission_file_/a.py": WRONG}),
            "blue/submission_11/p.py": SUM, "blue/submission_12/a.py": WRONG, "blue/submission_metadata.yml": GRADESCOPE_LIST,
        },
        {"Ann Lee": "sum", "Bo Kim": "wrong", "Cy": "sum", "Di": "wrong"},
    ),
    "beside the teacher's program": (
        {"main.py": SUM, "Section A/ann/a.py": SUM, "Section A/bo/a.py": WRONG},
        {"ann": "sum", "bo": "wrong", "main": "sum"},
    ),
    "a dot in a name": (
        {"ann.py": SUM, "ann.lee.pdf": "", "bo.wu.py": SUM, "bo.wu.pdf": "", "cy.kim.pdf": "", "cy.wu.pdf": ""},
        {"ann": "sum", "ann.lee": "nothing", "bo.wu": "sum", "cy.kim": "nothing", "cy.wu": "nothing"},
    ),
    "a folder for each problem": (
        {f"{path}/main.py": SUM for path in ("ann/p", "ann/q", "bo/p", "bo/q")},
        {"ann": "sum", "bo": "sum"},
    ),
    "a receipt that was kept": (
        {"ann/a.py": SUM, "ann/Lab 1_alee_attempt_2026-01-05-10-00-00.txt": "", "bo/a.py": WRONG},
        {"ann": "sum", "bo": "wrong"},
    ),
    "a comment that names another author": (
        {"ann/main.py": SUM, "bo/main.py": f"{WRONG}x = 1  # same idea as ann/main.py", "cy/main.py": SUM},
        {"ann": "sum", "bo": "wrong", "cy": "sum"},
    ),
    "an import of another author": (
        {f"{name}/main.py": SUM for name in ("ann", "bo", "cy", "di")} | {"ed/main.py": f"import ann.main\n{WRONG}"},
        {"ann": "sum", "bo": "sum", "cy": "sum", "di": "sum", "ed": "wrong"},
    ),
    "an import of the only other author": (
        {"ann/main.py": SUM, "bo/main.py": f"import ann.main\n{WRONG}"},
        {"ann": "sum", "bo": "wrong"},
    ),
    "a loose import": ({"ann.py": SUM, "bo.py": f"import ann\n{WRONG}"}, {"ann": "sum", "bo": "wrong?"}),
    "an author with the name of a library": ({"ann.py": f"import math\n{SUM}", "math.py": WRONG}, {"ann": "sum", "math": "wrong"}),
    "files of an unknown system that need each other": (
        {"Ann #1 main.py": "import adder", "Ann #2 adder.py": "x = 1", "Bo #3 main.py": WRONG, "Cy #4 main.py": SUM},
        {"Ann #1 main": "other?", "Ann #2 adder": "other?", "Bo #3 main": "wrong", "Cy #4 main": "sum"},
    ),
    "a team's packages": (
        {"Team 1/calc/a.py": f"import maths.add\n{WRONG}", "Team 1/maths/add.py": "x = 1", "Team 2/calc/a.py": SUM},
        {"calc": "wrong?", "maths": "other?", "Team 2": "sum"},
    ),
    "an export that an author made up": (
        {"ann/bo_1_assignsubmission_file_/a.py": WRONG, "bo/a.py": SUM},
        {"bo": "sum", "bo (1)": "wrong"},
    ),
    "an export that a member of a group made up": (
        {"Group 1/ann/bo_1_assignsubmission_file_/a.py": WRONG, "Group 1/bo/a.py": SUM},
        {"bo": "sum", "bo (1)": "wrong"},
    ),
    "versions": ({"sol1.py": SUM, "sol2.py": WRONG}, {"sol1": "sum", "sol2": "wrong"}),
    "unfinished folders": ({"ann/main.py": SUM, "bo/main.py": "", "cy/a.py": "# TODO"}, {"ann": "sum", "bo": "other", "cy": "other"}),
    "only one has a program": ({"ann/a.py": SUM, "bo/a.py": "def add(a, b): return a + b"}, {"ann": "sum", "bo": "other"}),
    "only one has a main": ({"ann/a.c": C_MAIN + C_ADD, "bo/a.c": C_ADD}, {"ann": "other", "bo": "other"}),
    "nobody has a program": ({"ann/a.c": "int f() { return 1; }", "bo/a.c": "int g() { return 1; }"}, {"ann": "other", "bo": "other"}),
    "an empty file": ({"ann.py": SUM, "bo.py": ""}, {"ann": "sum", "bo": "other"}),
    "notebooks": (
        {"ann.py": SUM, "bo.ipynb": "{}", "cy.ipynb": "{}", "di.pdf": ""},
        {"ann": "sum", "bo": "nothing", "cy": "nothing", "di": "nothing"},
    ),
    "the code to start from": (
        {"main.py": SUM, "ann/main.py": WRONG, "bo/main.py": WRONG, "cy/a.py": WRONG},
        {"ann": "wrong", "bo": "wrong", "cy": "wrong", "main": "sum"},
    ),
    "one of many is called main": (
        {"main.py": SUM} | {f"s{n}.py": WRONG for n in range(8)},
        {"main": "sum"} | {f"s{n}": "wrong" for n in range(8)},
    ),
    "Java packages that stand alone": (
        {f"{name}/Main.java": JAVA.format(name, "Main", 5) for name in ("ann", "bo")},
        {"ann": "other", "bo": "other"},
    ),
}  # fmt: skip


@as_folder_and_zip
@pytest.mark.parametrize("shape", CLASSES)
def test_each_author_has_a_row(space, shape, path):
    files, expected = CLASSES[shape]
    assert rows(space, files, path=path) == expected


OWN_WORK = {
    "numbered tasks": {"task1/p.py": SUM, "task2/a.py": WRONG},
    "a folder for the problem": {"p/a.py": SUM, "sorting/a.py": WRONG, "graphs/a.py": WRONG},
    "packages": {"src/calc/p.py": f"import maths\n{SUM}", "src/maths/y.py": WRONG},
    "a module with a main of its own": {"solution.py": f"import maths\n{SUM}", "maths.py": WRONG},
    "one name has the problem's in it": {"p_adding.py": SUM, "sorting.py": WRONG},
    "a name like Canvas's": {"cs_101_2026_a.py": SUM},
    "photos with names like Canvas's": {"main.py": SUM, "x/1216_8371_n.jpg": "", "1216_8371_n.jpg": "", "1217_8372_n.jpg": ""},
    "notes with a name like Canvas's": {"w1/p.py": SUM, "w1/boj_2750_2751_review.md": "", "w2/a.py": WRONG},
    "a program and its report": {"calc.py": SUM, "thoughts.pdf": ""},
}  # fmt: skip


@pytest.mark.parametrize("shape", OWN_WORK)
def test_an_authors_own_folders_are_not_authors(space, shape):
    authors = ("Group 1", "ann_section2")
    files = {f"{who}/{name}": text for who in authors for name, text in OWN_WORK[shape].items()}
    assert rows(space, files) == dict.fromkeys(authors, "sum")


def test_folders_with_the_numbers_of_problems_are_not_authors(space):
    files = {"ann/S3_2606/main.py": SUM, "ann/G1_1260/main.py": WRONG, "ann/G2_1261/main.py": ""}
    files |= {"bo/boj1000/main.py": WRONG, "bo/boj1001/main.py": SUM}
    assert rows(space, files, problems=["2606"]) == {"ann": "sum", "bo": "nothing"}


UNCLEAR = {  # The files; the rows; and the authors if the folders have several, or each has one.
    "folders": (
        {"red/ann/p.py": SUM, "red/bo/a.py": WRONG, "cy.py": SUM, "di/a.py": SUM},
        {"cy": "sum", "di": "sum", "red/ann": "sum?", "red/bo": "wrong?"},
        "ann bo cy di", "cy di red",
    ),
    "files": (
        {"red/ann.py": SUM, "red/bo.py": WRONG, "red/cy.pdf": "", "blue/di.py": SUM, "blue/ed.py": SUM},
        {"blue/di": "sum?", "blue/ed": "sum?", "red/ann": "sum?", "red/bo": "wrong?", "red/cy": "nothing"},
        "ann bo cy di ed", "blue red",
    ),
    "in a wrapper, beside a section": (
        {"CS 1/red {x}/hw/ann.py": SUM, "CS 1/red {x}/hw/bo.py": WRONG, "CS 1/Section B/cy.py": SUM},
        {"cy": "sum", "red {x}/ann": "sum?", "red {x}/bo": "wrong?"},
        "ann bo cy", None,
    ),
    "archives": (
        {"red.zip": zipped({"red/ann.py": SUM, "red/bo.py": WRONG}), "blue.zip": zipped({"cy.py": SUM, "di.py": SUM})},
        {"blue/cy": "sum?", "blue/di": "sum?", "red/ann": "sum?", "red/bo": "wrong?"},
        "ann bo cy di", "blue red",
    ),
    "folders that every author has": (
        {f"{who}/{task}": text for who in ("ann", "bo") for task, text in (("adding/p.py", SUM), ("sorting/a.py", WRONG))},
        {"ann/adding": "sum?", "ann/sorting": "wrong?", "bo/adding": "sum?", "bo/sorting": "wrong?"},
        None, "ann bo",
    ),
    "files that import each other": (
        {"red/calc.py": f"import maths\n{SUM}", "red/maths.py": WRONG, "bo/a.py": SUM},
        {"bo": "sum", "red": "sum?"},
        "bo calc maths", "bo red",
    ),
    "folders that import each other": (
        {"red/calc/p.py": f"from maths import y\n{SUM}", "red/maths/y.py": WRONG, "bo/a.py": SUM},
        {"bo": "sum", "red/calc": "sum?", "red/maths": "wrong?"},
        "bo calc maths", "bo red",
    ),
}  # fmt: skip


@as_folder_and_zip
@pytest.mark.parametrize("shape", UNCLEAR)
def test_an_unclear_folder_gets_no_firm_score_and_the_advice_settles_it(space, shape, path):
    files, expected, *readings = UNCLEAR[shape]
    (chosen,) = selected(space, files, path=path)
    assert rows_of(chosen) == expected
    (gap,) = chosen.gaps
    for patterns, names in zip(options_in(gap.step), readings, strict=True):
        (settled,) = selected(space, files, path=path, authors=patterns)
        assert not any("one author or several" in gap.text for gap in settled.gaps)
        assert not names or " ".join(rows_of(settled)) == names


@pytest.mark.parametrize("others", [(), ("blue",), ("blue", "green"), ("blue", "green", "grey")])
def test_an_unclear_folder_is_read_alike_whatever_is_beside_it(space, others):
    files = {"red/ann.py": SUM, "red/bo.py": WRONG, "zed.py": SUM}
    found = rows(space, files | {f"{name}/p.py": SUM for name in others})
    assert found == {"red/ann": "sum?", "red/bo": "wrong?"} | dict.fromkeys((*others, "zed"), "sum")


def test_an_author_in_a_section_can_be_named(space):
    files = CLASSES["a name in two sections"][0] | {"red/di/p.py": SUM, "red/ed/a.py": SUM}
    assert list(rows(space, files, "ann")) == ["ann (Section A)", "ann (Section B)"]
    assert list(rows(space, files, "red/di")) == ["red/di"]
    assert list(rows(space, files, "red")) == ["red/di", "red/ed"]


def test_two_classes_may_have_authors_with_one_name(space):
    space.write({"V/10.py": WRONG, "V/12.py": SUM})
    files = {"10.py": SUM, "11.py": SUM}
    expected = {"10 (G)": "sum", "11": "sum", "10 (V)": "wrong", "12": "sum"}
    assert rows(space, files, "V", path="G") == expected
    assert rows(space, files, "V", "10 (V)", path="G") == {"10 (V)": "wrong"}
    assert rows(space, {}, "10 (V)", path="V") == {"10": "wrong"}


SOLUTIONS = {  # The files, and what in them may be other authors' work.
    "tools": ({"main.py": SUM, "gen.py": WRONG, "brute.py": SUM}, ""),
    "modules": ({"main.py": f"import graph, heap\n{SUM}", "graph.py": WRONG, "heap.py": WRONG}, ""),
    "packages": ({"main.py": f"import graph.a, heap.b, tree.c\n{SUM}", "graph/a.py": WRONG, "heap/b.py": WRONG, "tree/c.py": WRONG}, ""),
    "one program": ({"adding.py": f"import graph\n{SUM}", "graph.py": "x = 1", "test_graph.py": WRONG, "go.sh": "echo 1"}, ""),
    "modules with a main of their own": ({"solution.py": f"import graph, heap\n{SUM}", "graph.py": WRONG, "heap.py": WRONG}, ""),
    "helpers with a main of their own": ({"adding.py": f"import utils\n{SUM}", "utils.py": WRONG}, ""),
    "one compiled program": ({"adding.c": C_MAIN, "graph.c": C_ADD}, ""),
    "C in two folders": ({"first/a.c": C_MAIN, "second/b.c": C_ADD}, "first, second"),
    "C that nothing calls": ({"ann.c": C_MAIN + C_ADD, "bo.c": C_ADD}, "ann, bo"),
    "a source folder": ({"src/adding.py": SUM, "graph/a.py": "x = 1", "tests/t.py": WRONG}, ""),
    "a project": ({"go.mod": "module a", "cmd/main.go": "package main\nfunc main() {}", "graph/a.go": "package graph"}, ""),
    "Java packages": ({"app/Main.java": JAVA.format("app", "Main", "maths.Add.x"), "maths/Add.java": JAVA.format("maths", "Add", 0)}, ""),
    "a statement": ({"adding.py": SUM, "statement.pdf": ""}, ""),
    "the problem's name": ({"p.py": SUM, "thoughts.pdf": ""}, ""),
    "loose files": ({"main.py": SUM, "ann.py": WRONG, "bo.py": WRONG}, "ann, bo"),
    "one folder": ({"main.py": SUM, "ann/a.py": WRONG}, "ann"),
    "a folder and a document": ({"main.py": SUM, "ann/main.py": WRONG, "bo.pdf": ""}, "ann, bo"),
    "a document": ({"ann.py": SUM, "bo.pdf": ""}, "ann, bo"),
    "a module that nothing loads": ({"ann.py": SUM, "bo.py": "def add(a, b): return a + b"}, "ann, bo"),
    "the only program needs the other folder": ({"ann/a.py": f"import bo.b\n{SUM}", "bo/b.py": "x = 1"}, "ann, bo"),
}  # fmt: skip


@as_folder_and_zip
@pytest.mark.parametrize("shape", SOLUTIONS)
def test_one_solution_is_one_row_and_names_what_may_be_authors(space, shape, path):
    files, names = SOLUTIONS[shape]
    space.write({f"class/{name}": text for name, text in files.items()})
    space.write({"class.zip": zipped(files)})
    languages = ProjectFiles(None).languages
    entries, gaps, _ = read_class(space.root / path, languages, ["p"])
    assert [entry.name for entry in entries] == ["class"] * path.endswith(".zip")
    assert [gap.text.partition("may be authors: ")[2] for gap in gaps] == [names] * bool(names)
    for gap in gaps:
        if_authors, if_not = options_in(gap.step)
        assert set(rows(space, files, path=path, authors=if_authors)) >= set(names.split(", "))
        (whole,) = selected(space, files, path=path, authors=if_not)
        assert list(rows_of(whole)) == ["class"]
        assert not any(other.kind is gap.kind for other in whole.gaps)
