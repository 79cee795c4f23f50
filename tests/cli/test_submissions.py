"""A folder or a zip with an entry for each author, and the grade sheet."""

import gzip
import os
import shlex

from driver import SUM, need, need_sandbox, wait_for
from grading import WRONG, graded, sheet_of, tarred, zipped
from terminal import in_terminal

import judge


def test_an_export_gives_a_graded_row_for_each_author(space):
    sent = {"Ann Lee_007": {"a.py": SUM}, "Bö_12": {"x/b.py": WRONG}, "Cy_13": {"report.pdf": ""}}
    sent["Di_14"] = {"p.py": WRONG, "p_final.py": SUM}
    files = {f"{who}_assignsubmission_file_/{name}": own[name] for who, own in sent.items() for name in own}  # fmt: skip
    outcome, sheet = graded(space, files)
    assert outcome.status == 1
    assert {name: (row["id"], row["status"], row["percent"]) for name, row in sheet.items()} == {
        "Ann Lee": ("'007", "correct", "100"),
        "Bö": ("12", "failed", "50"),
        "Cy": ("13", "nothing to judge", ""),
        "Di": ("14", "unsure", ""),
    }
    assert "report.pdf" in sheet["Cy"]["note"] and "and not p_final.py" in sheet["Di"]["note"]
    assert sheet["Ann Lee"]["note"] == ""


def test_one_author_who_names_or_imports_another_changes_no_other_score(space):
    files = {f"{name}/main.py": SUM for name in ("ann", "bo", "cy")}
    files |= {
        "di/main.py": f"{WRONG}x = 1  # same idea as ann/main.py",
        "ed/main.py": "import ann.main",
    }
    outcome, sheet = graded(space, files)
    assert [row["percent"] for row in sheet.values()] == ["100", "100", "100", "50", "0"]
    assert outcome.status == 1


def test_the_printed_pattern_settles_an_unclear_folder_in_every_command(space):
    space.problem(teacher_py=SUM).write({"hw/red/ann.py": SUM, "hw/red/bo.py": WRONG})
    space.write({"hw/blue/cy.py": SUM, "hw/blue/di.py": SUM})
    pattern = ("--authors", "{section}/{author}")
    for command in ("run", "list"):
        out = " ".join(space.judge(command, "-s", "hw").out.split())
        assert "red may be one author or several" in out and shlex.join(pattern) in out
    assert space.run("-s", "hw", "-s", "blue").status == 3
    out = space.judge("run", "-s", "hw", *pattern).out
    again = shlex.split(out.partition("again: ")[2].splitlines()[0])
    assert space.run(*again[2:]).verdicts == {"bo": "WA"}
    listed = space.judge("list", "-s", "hw", *pattern, "--format", "json").json["problems"][0]
    assert [(row["name"], row["notes"]) for row in listed["solutions"]][1] == ("bo", ["in red"])
    for command in ("run", "list", "stress", "bench", "audit", "record"):
        assert (
            "Did you mean 'ann'"
            in space.judge(command, "p", "-s", "hw", "-s", "anne", *pattern).err
        )
    assert "needs a folder or a zip" in space.judge("run", *pattern).err
    chosen = [str(space.root / "hw"), "ann"]
    assert judge.load(space.root).run(solutions=chosen, authors=pattern[1]).ok


def test_packages_that_use_each_other_are_one_solution(space):
    need("gcc", "javac")
    main = 'int add(int, int);\nint main() { __builtin_printf("%d", add(2, 3)); }'
    add = "int add(int a, int b) { return a + b; }"
    java = "package {}; public class {} {{ public static int f() {{ return 5; }} public static void main(String[] a) {{ System.out.println({}); }} }}"
    space.problem().write({
        "c/first/a.c": main, "c/second/b.c": add,
        "java/first/Main.java": java.format("first", "Main", "second.Add.f()"),
        "java/second/Add.java": java.format("second", "Add", "0"),
    })  # fmt: skip
    assert space.run("-s", "c", "-s", "java").verdicts == {"c": "AC", "java": "AC"}


def test_a_folder_is_read_like_a_zip_and_needs_no_project(space):
    space.write({"t/1.in": "2 3\n", "t/1.out": "5\n", "hw/ann/a.py": SUM, "hw/bo/b.py": WRONG})
    (space.root / "hw/cy").mkdir()
    expected = {"ann": "AC", "bo": "WA", "cy": "SKIP"}
    assert space.run("--cases", "t", "-s", "hw").verdicts == expected
    assert "say which cases" in space.judge("run", "-s", "hw/").err


def test_an_entry_cannot_write_or_read_outside_itself(space):
    space.write({"secret.py": SUM, "hw/ann.py": SUM, "hw/bo.zip": zipped({"../../out.py": SUM})})
    (space.root / "hw/cy").mkdir()
    (space.root / "hw/cy/a.py").symlink_to(space.root / "secret.py")
    verdicts = space.problem().run("-s", "hw").verdicts
    assert verdicts == {"ann": "AC", "bo": "SKIP", "cy": "SKIP"}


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
    ann, _, bo, _ = (result["message"] for result in graded(space, files, "--untrusted")[0].results)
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
    verdicts = {
        (result["problem"], result["solution"]): result["verdict"] for result in outcome.results
    }
    assert verdicts == {("p", "ann"): "AC", ("p", "bo"): "AC", ("q", "ann"): "AC", ("q", "bo"): "SKIP"}  # fmt: skip


def test_the_command_for_one_author_runs_only_that_one(space):
    space.problem().write({"class.zip": zipped({"Ann Lee/a.py": WRONG, "bo/a.py": SUM})})
    command = space.judge("run", "-s", "class.zip").out.partition("again: ")[2].splitlines()[0]
    assert space.run(*shlex.split(command)[2:]).verdicts == {"Ann Lee": "WA"}
    assert "Ann Lee" in space.run("-s", "class.zip", "-s", "Ann Lea").err


def test_a_new_export_runs_only_the_entries_that_changed(space):
    graded(space, {"ann/a.py": SUM, "bo/a.py": WRONG})
    outcome, _ = graded(space, {"ann/a.py": SUM, "bo/a.py": SUM + "# mended"}, "--reuse")
    assert {result["solution"]: result["reused"] for result in outcome.results} == {
        "ann": True,
        "bo": False,
    }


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
