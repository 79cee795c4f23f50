"""Nothing that one author sends changes another's row, or makes a class slow to read."""

import itertools
import random
import sys
from collections import ChainMap

import pytest
from driver import SUM
from grading import WRONG, program_of, selected, zipped

AUTHORS = ("ann", "bo", "cy", "di", "ed")
NAMES = (
    *("main.py", "p.py", "a.py", "hw.c", "task2.py", "gen.py", "Main.java", "notes.pdf", "go.mod"),
    *(
        "src/main.py",
        "adding/p.py",
        "sorting/a.py",
        "graphs/a.py",
        "late/x/a.py",
        "ann.py",
        "bo.py",
    ),
    *("ann/main.py", "ann_1_assignsubmission_file_/a.py", "cy_101_9001_a.py", "di_102_9002_a.py"),
    *("submission_metadata.yml", "x_y_2026-01-05-10-00-00.txt", "work.zip", "task1.py"),
)
TEXTS = (
    *(SUM, WRONG, "", "def add(a, b): return a + b", "int main() {}", "(" * 500, b"\xff\0"),
    *(f"import ann.main, bo.a, cy.p\n{SUM}", f"{WRONG}x = 1  # same idea as ann/main.py"),
    *('#include "../ann/hw.c"', "package ann; class Main { bo.Main m; }"),
)


def each_file(start):
    return lambda files: {start + name: text for name, text in files.items()}


def flattened(start):
    return lambda files: {start + name.replace("/", "-"): text for name, text in files.items()}


PACKINGS = {  # Each gives the function that puts an author's files into the class.
    "folders": lambda who, n: each_file(f"{who}/"),
    "archives": lambda who, n: lambda files: {f"{who}.zip": zipped(files)},
    "sections": lambda who, n: each_file(f"Section {n % 2}/{who}/"),
    "a pattern": lambda who, n: each_file(f"{('red', 'blue')[n % 2]}/{who}/"),
    "Moodle": lambda who, n: each_file(f"{who}_{n}_assignsubmission_file_/"),
    "Canvas": lambda who, n: lambda files: {f"{who}_1{n}_9{n}{at}0_{name}": text for at, (name, text) in enumerate(flattened("")(files).items())},
    "Blackboard": lambda who, n: flattened(f"Lab 1_{who}_poging_2026-01-05-10-00-00_"),
    "loose files": lambda who, n: lambda files: {f"{who}.py": SUM if n < 2 else next(iter(files.values()))},
}  # fmt: skip


def reading_of(space, packing, work):
    """Read a class, and give all that a row shows or runs."""
    files = {}
    for who, own in work.items():
        files |= PACKINGS[packing](who, AUTHORS.index(who))(own)
    authors = ["{section}/{author}"] if packing == "a pattern" else []
    (chosen,) = selected(space, files, problems=["task1"], authors=authors)
    return {
        solution.name: (solution.submission, None if solution.obstacle else program_of(solution))
        for solution in chosen.solutions
    }


@pytest.mark.parametrize("packing", PACKINGS)
def test_adding_removing_or_changing_an_author_changes_no_other_row(space, packing):
    chance = random.Random(packing)

    def some_files(names):
        return {name: chance.choice(TEXTS) for name in chance.sample(names, chance.randint(1, 4))}

    # A made-up export has rows under any name, and so has its own test.
    own_names = [name for name in NAMES if "_" not in name]
    for _ in range(6):
        others = {who: some_files(own_names) for who in AUTHORS[: chance.randint(2, 4)]}
        before = reading_of(space, packing, others)
        assert {name.partition("/")[0] for name in before} == others.keys()
        for _ in range(3):
            after = reading_of(space, packing, others | {"ed": some_files(NAMES)})
            assert {name: after.get(name) for name in before} == before


def calls_to_plan(space, files):
    """Count the calls of functions, in Python and in C, that planning a class takes."""
    data, calls = zipped(files), 0

    def count(_frame, event, _argument):
        nonlocal calls
        calls += event.endswith("call")

    sys.setprofile(count)
    try:
        (chosen,) = selected(space, data)
    finally:
        sys.setprofile(None)
    return calls, len(chosen.solutions)


PAIRS_OF_AUTHORS = {
    "files with documents": lambda n: {f"s{n}.py": f"{SUM}# {n}", f"s{n}.pdf": "", f"t{n}.pdf": ""},
    "folders": lambda n: {f"s{n}/a.py": f"{SUM}# {n}", f"t{n}/a.pdf": ""},
    "Canvas": lambda n: {f"ann_{n}_9{n}1_a.py": f"{SUM}# {n}", f"bo_{n}_9{n}2_a.pdf": ""},
    "unclear folders": lambda n: {f"s{n}/ann.py": f"{SUM}# {n}", f"s{n}/bo.py": f"{WRONG}# {n}"},
}


@pytest.mark.parametrize("shape", PAIRS_OF_AUTHORS)
def test_an_author_takes_no_more_work_in_a_class_of_ten_times_the_size(space, shape):
    # No two classes share a program, which the cache would have. The first one loads the code.
    numbers = itertools.count(1000 * (1 + [*PAIRS_OF_AUTHORS].index(shape)))
    work = {}
    for size in (2, 2, 4, 40):
        pairs = map(PAIRS_OF_AUTHORS[shape], itertools.islice(numbers, size))
        work[size], rows = calls_to_plan(space, dict(ChainMap(*pairs)))
        assert rows == 2 * size
    assert (work[40] - work[4]) / 36 < 1.03 * (work[4] - work[2]) / 2
