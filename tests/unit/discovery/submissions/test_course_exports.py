"""The names that course systems give to what each author sent."""

import zipfile

import pytest
from driver import SUM
from grading import GRADESCOPE_LIST, WRONG, program_of, rows, rows_of, selected, tarred, zipped

EXPORTS = {  # The entry of one who is right and of one who is not, and their names and ids.
    "Moodle": (
        {"Ann Lee_101_assignsubmission_file_/a.py": SUM, "Bö Kim_102_assignsubmission_file/x/b.py": WRONG},
        {"Ann Lee": "101", "Bö Kim": "102"},
    ),
    "Moodle without folders": (
        {"Ann Lee_101_assignsubmission_file_a.py": SUM, "Bo Kim_102_assignsubmission_file_b.py": WRONG},
        {"Ann Lee": "101", "Bo Kim": "102"},
    ),
    "Canvas": (
        {"leeann_101_9001_main-1.py": "import adder", "leeann_101_9002_adder.py": SUM, "kimbo_LATE_102_9003_a.py": WRONG},
        {"leeann": "101", "kimbo": "102"},
    ),
    "Blackboard": (
        {
            "Lab 1_alee_attempt_2026-01-05-10-00-00_a.py": WRONG,
            "Lab 1_alee_attempt_2026-01-06-09-00-00_a.py": SUM,
            "Lab 1_alee_attempt_2026-01-06-09-00-00.txt": "Name: Ann Lee",
            "Lab 1_bkim_attempt_2026-01-05-10-00-00_a.zip": zipped({"a.py": WRONG}),
        },
        {"alee": "", "bkim": ""},
    ),
    "Brightspace": (
        {
            "101-55 - Ann Lee - Jan 5, 2026 959 AM/a.py": WRONG,
            "101-55 - Ann Lee - Jan 5, 2026 1001 AM/a.py": SUM,
            "102-55 - Bo Kim - Jan 5, 2026 200 PM/a.py": WRONG,
            "index.html": "",
        },
        {"Ann Lee": "101", "Bo Kim": "102"},
    ),
    "Gradescope": (
        {"export/submission_11/a.py": SUM, "export/submission_12/a.py": WRONG, "export/submission_metadata.yml": GRADESCOPE_LIST},
        {"Ann Lee": "007", "Bo Kim": "bo@example.org"},
    ),
    "Blackboard, with _ in names": (
        {f"Lab_1_{name}_smith_attempt_2026-01-05-10-00-00_a.py": text for name, text in (("ann", SUM), ("bo", WRONG))},
        {"ann_smith": "", "bo_smith": ""},
    ),
    "Canvas quiz": (
        {"leeann101_question_55_9001_a.py": SUM, "kimbo102_question_55_9002_a.py": WRONG},
        {"leeann": "101", "kimbo": "102"},
    ),
    "like Canvas, but numbered by author": (
        {"lab_1_2041_a.py": SUM, "lab_1_2042_a.py": WRONG},
        {"lab_1_2041_a": "", "lab_1_2042_a": ""},
    ),
    "Canvas, with short ids": (
        {"leeann_3_52_main.py": "import adder", "leeann_3_53_adder.py": SUM, "kimbo_4_54_a.py": WRONG},
        {"leeann": "3", "kimbo": "4"},
    ),
    "like Canvas, but numbered by task": (
        {"ann_1_2_a.py": SUM, "bo_1_2_a.py": WRONG},
        {"ann_1_2_a": "", "bo_1_2_a": ""},
    ),
    "Canvas, sent many times": (
        {"leeann_1_901_a.py": "import b", "leeann_1_902_b-3f2504e0-4f89-41d3-9a0c-0305e82c3301.py": SUM, "kimbo_2_903_a.py": WRONG},
        {"leeann": "1", "kimbo": "2"},
    ),
    "Canvas, anonymous": (
        {"anon_a1B2c_505_main.py": "import adder", "anon_a1B2c_506_adder.py": SUM, "LATE_anon_x9Y8z_507_a.py": WRONG},
        {"anon_a1B2c": "a1B2c", "anon_x9Y8z": "x9Y8z"},
    ),
    "Canvas, with groups": (
        {"3musketeers_101_9001_main.py": "import adder", "3musketeers_101_9002_adder.py": SUM, "12_102_9003_a.py": WRONG},
        {"3musketeers": "101", "12": "102"},
    ),
    "Blackboard, in Dutch": (
        {
            "Lab 1_alee_poging_2026-01-05-10-00-00_main.py": "import adder",
            "Lab 1_alee_poging_2026-01-05-10-00-00_adder.py": SUM,
            "Lab 1_alee_poging_2026-01-05-10-00-00.txt": "Naam: Ann Lee",
            "Lab 1_bkim_poging_2026-01-05-10-00-00_a.py": WRONG,
        },
        {"alee": "", "bkim": ""},
    ),
    "like Blackboard, but with surnames": (
        {"hw_ann_lee_2026-01-05-10-00-00_a.py": SUM, "hw_ann_kim_2026-01-05-11-00-00_a.py": WRONG},
        {"hw_ann_lee_2026-01-05-10-00-00_a": "", "hw_ann_kim_2026-01-05-11-00-00_a": ""},
    ),
    "Moodle VPL": (
        {
            "Lee Ann 101 alee/2026-01-05-10-00-00/sol.py": WRONG,
            "Lee Ann 101 alee/2026-01-05-10-00-00.ceg/execution.txt": "",
            "Lee Ann 101 alee/2026-01-06-09-00-00/sol.py": SUM,
            "Bo/2026-01-05-10-00-00/sol.py": WRONG,
            "Bo/2026-01-05-10-00-00.ceg/grade.txt": "",
            "Report.txt": "Number of users: 2",
        },
        {"Lee Ann": "101", "Bo": ""},
    ),
    "in groups": (
        {"Lab/A/Ann_1_assignsubmission_file_/a.py": SUM, "Lab/B/Bo_2_assignsubmission_file_/main.py": WRONG},
        {"Ann": "1", "Bo": "2"},
    ),
    "like Canvas, and one author has another start": (
        {"lab_1_2041_a.py": SUM, "bo_1_2042_b.py": WRONG},
        {"lab_1_2041_a": "", "bo_1_2042_b": ""},
    ),
    "Blackboard, in Dutch, with a time in a file's name": (
        {"Lab 1_alee_poging_2026-01-05-10-00-00_a_b_2026-01-01-00-00-00_c.py": SUM, "Lab 1_bkim_poging_2026-01-05-10-00-00_a.py": WRONG},
        {"alee": "", "bkim": ""},
    ),
    "plain": (
        {"hw/ann.tar.gz": tarred("src/a.py", SUM), "hw/bo.py": WRONG, "hw/bo.pdf": "", "__MACOSX/hw/._bo.py": "x"},
        {"ann": "", "bo": ""},
    ),
}  # fmt: skip


@pytest.mark.parametrize("system", EXPORTS)
def test_an_export_gives_a_row_for_each_author(space, system):
    files, ids = EXPORTS[system]
    (chosen,) = selected(space, files)
    solutions = {solution.name: solution for solution in chosen.solutions}
    assert {name: solution.submission.identifier for name, solution in solutions.items()} == ids
    right, wrong = ids
    program = program_of(solutions[right])
    if rows_of(chosen)[right] == "other":  # It imports the sum, under the name that it was sent as.
        program = program.with_stem(program.read_text().split()[1])
    assert (program.read_text(), rows_of(chosen)[wrong], chosen.gaps) == (SUM, "wrong", ())


@pytest.mark.parametrize("problems", [("task-1", "task-2"), ("task-1",)])
def test_canvas_keeps_the_number_that_is_part_of_a_problems_name(space, problems):
    files = {"ann_1_901_task-1.py": SUM, "bo_2_902_task-1-3.py": SUM, "bo_2_903_task-2.py": WRONG}
    files |= {"ann_1_904_task-2-1.py": WRONG}
    found = list(map(rows_of, selected(space, files, problems=problems)))
    assert found == [{"ann": text, "bo": text} for text in ("sum", "wrong")[: len(problems)]]


def test_a_vpl_export_may_have_one_author(space):
    files = {"Bo/2026-01-05-10-00-00/a.py": WRONG, "Bo/2026-01-06-10-00-00/a.py": SUM}
    assert rows(space, files | {"Report.txt": ""}) == {"Bo": "sum"}


def test_attempts_whose_order_is_not_known_each_get_a_row(space):
    files = {"1-5 - Ann - 5 janv. 2026 9h59/a.py": WRONG, "1-5 - Ann - 6 janv. 2026 9h59/a.py": SUM}
    assert list(rows(space, files).values()) == ["wrong", "sum"]


def test_no_author_is_dropped(space):
    link = zipfile.ZipInfo("Li_2_assignsubmission_file_/a.py")
    link.external_attr = 0o120777 << 16
    files = {". Mono_1_assignsubmission_file_/a.py": SUM, link: "/etc/hostname"}
    assert rows(space, files) == {". Mono": "sum", "Li": "nothing"}


def test_authors_with_one_name_stay_apart(space):
    files = {f"Ann Lee_{n}_assignsubmission_file_/a.py": s for n, s in ((1, SUM), (2, WRONG))}
    assert rows(space, files) == {"Ann Lee (1)": "sum", "Ann Lee (2)": "wrong"}
    assert list(rows(space, files, "2")) == ["Ann Lee (2)"]
    assert len(rows(space, files, "ann lee")) == 2


def test_a_note_says_why_an_entry_has_no_author_or_no_source(space):
    files = {"submission_1/a.py": SUM, "submission_2/setup.py": SUM, "submission_metadata.yml": "["}
    first, second = (solution.submission for solution in selected(space, files)[0].solutions)
    assert "submission_metadata.yml" in first.remark and "only setup.py" in second.obstacle


@pytest.mark.parametrize(
    ("encoding", "names"), [("cp932", ["能登", "山田"]), ("gbk", ["张三", "李四", "王五", "赵六"])]
)
def test_names_that_are_not_utf8_are_read_and_called_a_guess(space, encoding, names):
    data = zipped({f"@@@{n}/main.py": SUM for n in range(len(names))})
    for n, name in enumerate(names):
        data = data.replace(b"@@@%d" % n, name.encode(encoding))
    (chosen,) = selected(space, data)
    assert rows_of(chosen) == dict.fromkeys(names, "sum")
    assert "not UTF-8" in chosen.warnings[0] and encoding in chosen.warnings[0]
