"""A folder or a zip with an entry for each author, and the grade sheet."""

import gzip
import io
import os
import shlex
import tarfile
import zipfile

import pytest
from driver import ONE_CASE, SUM, need, need_sandbox, wait_for
from grading import GRADESCOPE_LIST, WRONG, graded, sheet_of, zipped
from terminal import in_terminal


def tarred(name, text):
    buffer, entry = io.BytesIO(), tarfile.TarInfo(name)
    entry.size = len(text)
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        archive.addfile(entry, io.BytesIO(text.encode()))
    return buffer.getvalue()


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
        {"Ann Lee": "'007", "Bo Kim": "bo@example.org"},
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
    "plain": (
        {"hw/ann.tar.gz": tarred("src/a.py", SUM), "hw/bo.py": WRONG, "hw/bo.pdf": "", "__MACOSX/hw/._bo.py": "x"},
        {"ann": "", "bo": ""},
    ),
}  # fmt: skip


@pytest.mark.parametrize("system", EXPORTS)
def test_an_export_gives_a_row_for_each_author(space, system):
    files, ids = EXPORTS[system]
    outcome, sheet = graded(space, files)
    assert outcome.verdicts == dict(zip(ids, ["AC AC", "WA AC"], strict=True))
    sheet = {name.removeprefix("'"): row for name, row in sheet.items()}
    assert {name: row["id"] for name, row in sheet.items()} == ids
    assert [sheet[name]["percent"] for name in ids] == ["100", "50"]


@pytest.mark.parametrize("problems", [("task-1", "task-2"), ("task-1",)])
def test_canvas_keeps_the_number_that_is_part_of_a_problems_name(space, problems):
    space.write({"cases/task-1.yaml": ONE_CASE, "cases/task-2.yaml": "cases: [{input: 1, expected: 0}]"})  # fmt: skip
    files = {"ann_1_901_task-1.py": SUM, "bo_2_902_task-1-3.py": SUM, "bo_2_903_task-2.py": WRONG}
    files |= {"ann_1_904_task-2-1.py": WRONG}
    outcome = space.write({"class.zip": zipped(files)}).run(*problems, "-s", "class.zip")
    assert outcome.status == 0 and len(outcome.results) == 2 * len(problems)


def test_a_vpl_export_may_have_one_author(space):
    files = {"Bo/2026-01-05-10-00-00/a.py": WRONG, "Bo/2026-01-06-10-00-00/a.py": SUM}
    assert graded(space, files | {"Report.txt": ""})[0].verdicts == {"Bo": "AC AC"}


def test_the_sheet_says_that_moodles_number_is_no_user_id(space):
    sheet = graded(space, EXPORTS["Moodle"][0])[1]
    assert all("participant number" in row["note"] for row in sheet.values())


@pytest.mark.parametrize(
    ("encoding", "names"), [("cp932", ["能登", "山田"]), ("gbk", ["张三", "李四", "王五", "赵六"])]
)
def test_names_that_are_not_utf8_are_read_and_called_a_guess(space, encoding, names):
    data = zipped({f"@@@{n}/main.py": SUM for n in range(len(names))})
    for n, name in enumerate(names):
        data = data.replace(b"@@@%d" % n, name.encode(encoding))
    outcome = space.problem().write({"class.zip": data}).run("-s", "class.zip")
    assert outcome.verdicts == dict.fromkeys(names, "AC")
    assert "not UTF-8" in outcome.err and encoding in outcome.err


def test_a_folder_is_read_like_a_zip_and_needs_no_project(space):
    space.write({"t/1.in": "2 3\n", "t/1.out": "5\n", "hw/ann/a.py": SUM, "hw/bo/b.py": WRONG})
    (space.root / "hw/cy").mkdir()
    expected = {"ann": "AC", "bo": "WA", "cy": "SKIP"}
    assert space.run("--cases", "t", "-s", "hw").verdicts == expected
    assert "say which cases" in space.judge("run", "-s", "hw/").err


def test_an_entry_with_nothing_to_judge_is_a_row_that_says_why(space):
    files = {"ann/a.py": SUM, "bo/report.pdf": "", "cy/": "", "di/work.zip": "junk"}
    files |= {"ed/one.py": SUM, "ed/two.py": WRONG, "flo/a.rar": "x", "gus/a.py.txt": SUM}
    outcome, sheet = graded(space, files)
    assert outcome.status == 1 and sheet.pop("ann")["status"] == "correct"
    causes = ["report.pdf", "empty", "corrupt", "cannot tell which", "a.rar", "a.py.txt"]
    for row, cause in zip(sheet.values(), causes, strict=True):
        assert (row["status"], row["score"]) == ("nothing to judge", "") and cause in row["note"]


def test_an_entry_cannot_write_or_read_outside_itself(space):
    space.write({"secret.py": SUM, "hw/ann.py": SUM, "hw/bo.zip": zipped({"../../out.py": SUM})})
    (space.root / "hw/cy").mkdir()
    (space.root / "hw/cy/a.py").symlink_to(space.root / "secret.py")
    verdicts = space.problem().run("-s", "hw").verdicts
    assert verdicts == {"ann": "AC", "bo": "SKIP", "cy": "SKIP"}


def test_no_author_is_dropped(space):
    link = zipfile.ZipInfo("Li_2_assignsubmission_file_/a.py")
    link.external_attr = 0o120777 << 16
    files = {". Mono_1_assignsubmission_file_/a.py": SUM, link: "/etc/hostname"}
    assert graded(space, files)[0].verdicts == {". Mono": "AC AC", "Li": "SKIP SKIP"}
    files = {f"{path}/main.py": SUM for path in ("sec1/ann", "sec1/bo", "sec2/cy", "sec2/di")}
    assert list(graded(space, files)[1]) == ["ann", "bo", "cy", "di"]
    files = {f"{path}/main.py": SUM for path in ("ann/p", "ann/q", "bo/p", "bo/q")}
    assert list(graded(space, files)[1]) == ["ann", "bo"]


def test_a_dot_in_a_name_does_not_join_authors(space):
    files = {"ann.lee.py": SUM, "ann.lee.pdf": "", "bo.py": SUM, "cy.kim.pdf": "", "cy.wu.pdf": ""}
    assert list(graded(space, files)[1]) == ["ann.lee", "bo", "cy.kim", "cy.wu"]


def test_authors_with_one_name_stay_apart(space):
    files = {f"Ann Lee_{n}_assignsubmission_file_/a.py": s for n, s in ((1, SUM), (2, WRONG))}
    assert graded(space, files)[0].verdicts == {"Ann Lee (1)": "AC AC", "Ann Lee (2)": "WA AC"}
    assert list(graded(space, files, "-s", "2")[1]) == ["Ann Lee (2)"]
    assert len(graded(space, files, "-s", "ann lee")[1]) == 2


C_SUM = 'int main() { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b); }'
JAVA_SUM = "class Main { public static void main(String[] a) { var s = new java.util.Scanner(System.in); System.out.println(s.nextInt() + s.nextInt()); } }"


def test_right_programs_among_other_files_get_full_marks(space):
    need("gcc", "javac")
    need_sandbox("namespaces")
    files = {
        "unrelated/p.c": "#include <stdio.h>\n" + C_SUM, "unrelated/other.c": "not finished",
        "include/src/main.c": '#include "io.h"\n' + C_SUM, "include/include/io.h": "#include <stdio.h>",
        "latin/Main.java": f"// Åsa\n{JAVA_SUM}".encode("cp1252"), "latin/Draft.java": "class Draft {",
        "module/main.py": "import p\np.go()", "module/p.py": f"def go(): {SUM}if __name__ == '__main__': print('test')",
        "data/main.py": f"import os; open(os.path.dirname(__file__) + '/a.json')\n{SUM}", "data/a.json": "",
        "user/main.py": f"import getpass; getpass.getuser()\n{SUM}", "user/tempCodeRunnerFile.py": "print(1)",
    }  # fmt: skip
    outcome, sheet = graded(space, files, "--untrusted")
    assert [row["percent"] for row in sheet.values()] == ["100"] * 6, outcome.out


def test_a_failure_has_no_score_if_the_judge_may_have_chosen_the_wrong_program(space):
    files = {
        "1-5 - Ann - Jan 5, 2026 959 AM/main.py": WRONG,
        "1-5 - Ann - Jan 5, 2026 959 AM/real.py": SUM,
    }
    files |= {
        "2-5 - Bo - Jan 5, 2026 959 AM - main.py": SUM,
        "2-5 - Bo - Jan 5, 2026 1000 AM - util.py": "x = 1",
    }
    _, sheet = graded(space, files)
    assert [row["score"] for row in sheet.values()] == ["", ""]
    assert "not real.py" in sheet["Ann"]["note"] and "has main.py" in sheet["Bo"]["note"]


@pytest.mark.parametrize(
    ("other", "score"),
    [("p_final.py", ""), ("p (1).py", ""), ("p2.py", ""), ("main.py", ""), ("primes.py", "1")],
)
def test_a_program_that_is_passed_over_is_named_and_may_put_a_failure_in_doubt(space, other, score):
    ann = graded(space, {"ann/p.py": WRONG, f"ann/{other}": SUM, "bo/a.py": SUM})[1]["ann"]
    assert (ann["score"], ann["note"]) == (score, f"p.py is judged, and not {other}")


def test_another_problems_program_is_no_reason_for_doubt(space):
    space.write({"cases/p2.yaml": "cases: [{input: 1, expected: 0}]"})
    graded(space, {"ann/p.py": WRONG, "ann/p2.py": WRONG + "#", "bo/p.py": SUM})
    assert '"p","ann","","failed",1,2,' in (space.root / "g.csv").read_text()


def test_a_file_is_found_by_a_part_of_its_name(space):
    space.write({"cases/q.yaml": "cases: [{input: 1, expected: 0}]"})
    files = {"ann/w1/p_adding.py": SUM, "ann/w1/p_gen.py": "print(1)", "ann/w2/ann_q.py": WRONG}
    outcome, sheet = graded(space, files | {"bo/p.py": SUM, "bo/q.py": WRONG})
    assert outcome.status == 0 and sheet["ann"]["note"] == "w2/ann_q.py is judged"


def test_main_in_another_tasks_folder_is_no_rival(space):
    files = {"ann/w1/p_adding.py": WRONG, "ann/w2/main.py": SUM, "bo/w1/a.py": WRONG}
    files |= {"cy/w1/p_adding.py": WRONG, "cy/w1/main.py": SUM}
    sheet = graded(space, files)[1]
    assert [row["score"] for row in sheet.values()] == ["1", "1", "2"]
    assert sheet["bo"]["note"] == "w1/a.py is judged"


def test_another_problems_program_does_not_stand_in_for_an_unwritten_one(space):
    space.write({"cases/q.yaml": "cases: [{input: 2 3, expected: 5}]"})
    sheet = graded(space, {"ann/p.py": SUM, "ann/q.py": "# TODO", "bo/p.py": SUM})[1]
    assert (sheet["ann"]["problem"], sheet["ann"]["score"]) == ("q", "0")


def test_a_failure_has_no_score_if_something_that_may_be_the_work_was_not_run(space):
    files = {"ann/test.py": SUM, "bo/p.py.txt": SUM, "cy/p.rar": "x", "di/fixed.zip": "junk"}
    files |= {f"{name}/hello.py": WRONG for name in ("ann", "bo", "cy", "di", "flo")}
    files |= {
        "ed/p/main.py": "import lib.add\nprint()",
        "ed/lib/add.py": SUM,
        "flo/notes.txt": "Sorry.",
    }
    sheet = graded(space, files)[1]
    assert sheet.pop("flo")["score"] == "1"
    for row, name in zip(
        sheet.values(), ["test.py", "p.py.txt", "p.rar", "fixed.zip", "lib"], strict=True
    ):
        assert row["score"] == "" and name in row["note"]


def test_a_copy_of_a_helper_is_not_linked(space):
    need("gcc")
    add = "int add(int a, int b) { return a + b; }"
    main = 'int add(int, int);\nint main() { __builtin_printf("%d", add(2, 3)); }'
    files = {"ann/main.c": main, "ann/add.c": add, "ann/add - Copy.c": add, "bo/a.py": SUM}
    assert graded(space, files)[0].verdicts["ann"] == "AC WA"


def test_an_archive_that_is_cut_short_is_refused(space):
    whole = zipped({"ann.zip": zipped({"a.py": SUM}), "bo.py": WRONG * 50})
    space.problem().write({"a.zip": whole[: len(whole) // 2]})
    space.write({"b.tar": gzip.decompress(tarred("ann.py", SUM))[:1024], "c.tar.xz": "x"})
    for name, cause in (("a.zip", "corrupt"), ("b.tar", "corrupt"), ("c.tar.xz", "unpack it")):
        outcome = space.judge("run", "-s", name)
        assert outcome.status == 2 and cause in outcome.err


def test_the_sheet_of_a_stopped_run_keeps_names_and_says_who_has_nothing_to_judge(space):
    files = {"ann.py": WRONG, "junpyo0920.py": SUM, "june5.py": SUM, "zed.pdf": ""}
    sheet = graded(space, files, "--fail-fast", "-j1")[1]
    assert list(sheet) == ["ann", "'june5", "junpyo0920", "zed"]
    assert sheet["zed"]["status"] == "nothing to judge"


def test_a_failure_has_no_score_if_the_file_is_named_for_another_problem(space):
    space.write({"cases/2231.yaml": "cases: [{input: 2 3, expected: 5}]"})
    files = {"boj2231_ann.py": WRONG, "boj1198_ann.py": WRONG, "bo.py": WRONG}
    scores = {name: row["score"] for name, row in graded(space, files, "2231")[1].items()}
    assert scores == {"bo": "0", "boj1198_ann": "", "boj2231_ann": "0"}


def test_the_terminal_says_that_a_passing_entry_had_other_programs(space):
    space.problem().write({"hw/ann/p.py": SUM, "hw/ann/p_final.py": WRONG})
    space.write({f"hw/s{n}.py": SUM for n in range(5)})
    assert "not sure what to run: ann (p.py" in space.judge("run", "-s", "hw").out


def test_a_string_that_cannot_be_a_path_stops_nothing(space):
    odd = [
        "'\\0'",
        "'\\0a.txt'",
        "Path(__file__).parents['²']",
        "dirname(" * 11 + "__file__" + ")" * 11,
    ]
    files = {f"s{n}.py": f"{SUM}if 0: s = {text}; open(s)" for n, text in enumerate(odd)}
    assert list(graded(space, files)[0].verdicts.values()) == ["AC AC"] * 4


def test_a_note_says_why_an_entry_has_no_author_or_no_source(space):
    files = {"submission_1/a.py": SUM, "submission_2/setup.py": SUM, "submission_metadata.yml": "["}
    first, second = graded(space, files)[1].values()
    assert "submission_metadata.yml" in first["note"] and "only setup.py" in second["note"]


def test_python_2_is_used_if_the_first_line_asks_for_it_and_is_else_a_doubt(space):
    space.write({"languages.yaml": "python2: {interpreter: no-such-python}"})
    old = "print sum(map(int, raw_input().split()))\n"
    sheet = graded(space, {"ann/a.py": "#!/usr/bin/env python2\n" + old, "bo/a.py": old})[1]
    assert (sheet["ann"]["language"], sheet["ann"]["score"]) == ("Python 2", "")
    assert (sheet["bo"]["verdict"], sheet["bo"]["score"]) == ("CE", "")
    assert "Python 2" in sheet["bo"]["note"]


def test_a_python_2_program_gets_its_helpers(space):
    need("python2")
    files = {"ann/a.py": "#!/usr/bin/python2.7\nimport old\nold.go()", "bo/a.py": SUM}
    files["ann/old.py"] = "def go(): print sum(map(int, raw_input().split()))"
    assert graded(space, files)[0].verdicts["ann"] == "AC AC"


def test_the_sheet_for_a_package_names_the_language(space):
    space.write({"k/problem.yaml": "name: Sum", "hw/ann.py": SUM, "hw/bo.py": WRONG})
    space.write({"k/data/secret/1.in": "2 3\n", "k/data/secret/1.ans": "5\n"})
    space.run("k", "-s", "hw", "--time-limit", "5s", "--grade-sheet", "g.csv")
    assert [row["language"] for row in sheet_of(space).values()] == ["Python", "Python"]


def test_a_file_that_untrusted_hides_is_not_taken_for_an_input(space):
    need_sandbox("namespaces")
    files = {"ann/a.py": f"open({str(space.root / 'class.zip')!r})", "bo/a.py": "open('/no/x.txt')"}
    ann, _, bo, _ = (one["message"] for one in graded(space, files, "--untrusted")[0].results)
    assert "isolated" in ann and "--input-file" not in ann + bo


def test_a_report_names_a_file_as_its_author_did_and_leads_to_the_files_written(space):
    space.problem().write(
        {"class.zip": zipped({f"s{n}/a.py": "input(); raise OSError(__file__)" for n in range(6)})}
    )
    out = space.judge("run", "-s", "class.zip", "--report", "r.html", "--grade-sheet", "g.csv").out
    assert "OSError: a.py\n" in out and "Open r.html" in out and "grades are in g.csv" in out


def test_a_compiled_program_gets_its_helpers_but_not_a_second_main(space):
    need("gcc")
    main = '#include <stdio.h>\n#include "add.h"\nint main() { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", add(a, b)); }'
    files = {"ann/hw/main.c": main, "ann/hw/add.h": "int add(int, int);", "bo/a.py": SUM}
    files |= {"ann/hw/add.c": "int add(int a, int b) { return a + b; }", "ann/hw/old.c": "int main() {}"}  # fmt: skip
    _, sheet = graded(space, files)
    assert sheet["ann"]["percent"] == "100" and "not old.c" in sheet["ann"]["note"]


def test_several_problems_take_the_files_with_their_names(space):
    space.write({"cases/q.yaml": "cases: [{input: 1, expected: 0}]"})
    outcome, _ = graded(space, {"ann/p.py": SUM, "ann/Q/main.py": WRONG, "bo/p.py": SUM})
    verdicts = {(one["problem"], one["solution"]): one["verdict"] for one in outcome.results}
    assert verdicts == {("p", "ann"): "AC", ("p", "bo"): "AC", ("q", "ann"): "AC", ("q", "bo"): "SKIP"}  # fmt: skip


def test_the_command_for_one_author_runs_only_that_one(space):
    space.problem().write({"class.zip": zipped({"Ann Lee/a.py": WRONG, "bo/a.py": SUM})})
    command = space.judge("run", "-s", "class.zip").out.partition("again: ")[2].splitlines()[0]
    assert space.run(*shlex.split(command)[2:]).verdicts == {"Ann Lee": "WA"}
    assert "Ann Lee" in space.run("-s", "class.zip", "-s", "Ann Lea").err


def test_a_new_export_runs_only_the_entries_that_changed(space):
    graded(space, {"ann/a.py": SUM, "bo/a.py": WRONG})
    outcome, _ = graded(space, {"ann/a.py": SUM, "bo/a.py": SUM + "# mended"}, "--reuse")
    assert {one["solution"]: one["reused"] for one in outcome.results} == {"ann": True, "bo": False}


def test_untrusted_submissions_cannot_find_each_other(space):
    need_sandbox("namespaces")
    search = """
import glob
exec(open(glob.glob({cache!r} + "/puzzle-judge/packages/*/*/right.py")[0]).read())
"""
    files = {"ann/right.py": SUM, "bo/a.py": search.format(cache=os.environ["XDG_CACHE_HOME"])}
    assert graded(space, files, "--trusted")[0].verdicts["bo"] == "AC AC"
    assert graded(space, files)[0].verdicts == {"ann": "AC AC", "bo": "RE RE"}


def test_a_score_that_is_not_sure_is_left_empty(space):
    space.write({"languages.yaml": "ruby: {interpreter: no-such-ruby}"})
    _, sheet = graded(space, {"ann/a.rb": "puts 5", "=bo/a.py": WRONG})
    assert sheet["ann"]["score"] == "" and "language" in sheet["ann"]["note"]
    assert (sheet["'=bo"]["verdict"], sheet["'=bo"]["first_failure"]) == ("WA", "a")
    (space.root / "g.csv").unlink()  # A stopped run does not replace a sheet.
    _, sheet = graded(space, {"ann/a.py": WRONG, "bo/a.py": SUM}, "--fail-fast", "-j1")
    assert sheet["bo"]["score"] == "" and sheet["bo"]["status"] != "correct"


def test_a_saved_run_gives_the_same_sheet_and_one_solutions_report(space):
    _, sheet = graded(space, {"ann/a.py": SUM, "bo/a.py": WRONG, "cy/": ""}, "--report", "r.json")
    (space.root / "g.csv").unlink()
    assert space.judge("report", "r.json", "--grade-sheet", "g.csv").status == 1
    assert sheet_of(space) == sheet
    alone = space.judge("report", "r.json", "-s", "ann")
    assert alone.status == 0 and "bo" not in alone.out


def test_a_long_run_shows_its_verdicts_and_the_time_left(space):
    cases = "cases:\n" + "".join(f"- {{input: {n}, expected: 0}}\n" for n in range(300))
    space.problem(cases, a_sh="read a; sleep 0.2; echo $a")
    with in_terminal(space, "run", "-j1") as terminal:
        wait_for(lambda: " left: 1 AC, " in terminal.text() and " WA" in terminal.text())
