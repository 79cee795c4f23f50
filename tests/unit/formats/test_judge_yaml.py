"""What the patterns of `judge.yaml` find, and what they are seen to miss."""

import pytest

from judge.errors import JudgeError
from judge.formats.project import ProjectFiles
from judge.planning.choosing import Criteria, select

SUM = "print(sum(map(int, open(0))))"
CONTEST = (
    'problems: [{solution: "{p}/{p}.py", input: "{p}/{case}.in", expected: "{p}/{case}.ans"}]\n'
)
YEAR = """
problems:
  - name: "{year}-{day}"
    solution: "{year}/day{day}.py"
    input: "{year}/inputs/{day}.txt"
"""
DAY = {"2023/day01.py": SUM, "2023/inputs/01.txt": "1\n"}


@pytest.fixture
def chosen(space, monkeypatch):
    monkeypatch.chdir(space.root)

    def choose(patterns, files, *targets):
        space.write({"judge.yaml": patterns, **files})
        return select(ProjectFiles.find(), Criteria(targets))

    return choose


def problem(name):
    return {f"{name}/{name}.py": SUM, f"{name}/1.in": "400\n500\n", f"{name}/1.ans": "900"}


def gaps(selections):
    return [gap for selection in selections for gap in selection.gaps if gap.is_open]


def texts(selection):
    return [(case.input.read(), case.expected[None].read()) for case in selection.cases]


@pytest.mark.parametrize(
    "files",
    [
        {"aa/aa_v2.py": SUM},
        {"new/main.py": SUM},
        {"new/new.rb": "raise"},
        {"aa/samples/3.in": "1", "aa/samples/3.ans": "1"},
        {"aa/2.input": "1", "aa/2.output": "1"},
        {"new/1.in": "1", "new/1.out": "1"},
    ],
)
def test_a_file_that_the_patterns_miss_is_a_gap_until_it_is_ignored(chosen, files):
    missed = next(iter(files))
    (gap,) = gaps(chosen(CONTEST, problem("aa") | files))
    assert gap.kind == "ignored-file" and gap.text.startswith(missed)
    assert gaps(chosen(CONTEST, {}, "aa")) == []
    assert gaps(chosen(f"{CONTEST}ignore: [{missed}]", {})) == []


def test_helpers_tests_tools_and_ignored_problems_are_no_gap(chosen):
    names = (
        "aa/shared aa/test_aa aa/gen_input aa/generate_tests aa/run template/main docs/old/x bb/x"
    )
    files = (
        {f"{name}.py": "print(end='')" for name in names.split()} | problem("aa") | problem("bb")
    )
    files |= {"aa/aa.py": f"import shared\n{SUM}", "aa/input.txt": "2", "aa/output.txt": "1"}
    assert gaps(chosen(f"{CONTEST}ignore: [bb]", files)) == []


def test_a_second_answer_file_is_a_gap_only_if_it_differs(chosen):
    first = '{solution: "{p}/{p}.py", only: aa, input: "{p}/{case}.in", expected: "{p}/{case}.out"}'
    patterns = CONTEST.replace("[", f"[{first}, ")
    assert gaps(chosen(patterns, problem("aa") | {"aa/1.out": "900"})) == []
    (gap,) = gaps(chosen(patterns, {"aa/1.ans": "1"}))
    assert "differs from 1.out" in gap.text


def test_a_file_for_a_part_that_the_day_lacks_is_a_gap(chosen):
    patterns = 'problems: [{solution: ["day{day}.py", "day{day}{part}.py"], input: "{day}.in"}]'
    (gap,) = gaps(chosen(patterns, {"day02.py": SUM, "day02c.py": SUM, "2.in": "1"}))
    assert gap.text.startswith("day02c.py is ignored")


def test_a_new_problem_that_only_leaves_out_is_a_gap(chosen):
    entry = '{solution: "{p}/m.py", only: a, input: "{p}/t{case}", expected: "{p}/t{case}.out"}'
    own = {"m.py": SUM, "t1": "5\n", "t1.out": "5\n"}
    files = {f"{p}/{name}": text for p in "ab" for name, text in own.items()}
    (selection,) = chosen(f"problems: [{entry}]", files | {"c/m.py": ""})
    assert texts(selection) == [(b"5\n", b"5\n")]
    assert [gap.text.split()[0] for gap in gaps([selection])] == ["b/m.py", "b/t1"]


def test_recorded_answers_whose_solution_is_gone_are_a_gap(chosen):
    record = "{input: 2023/inputs/02.txt, digest: abc, expected: {part1: 1}}"
    files = DAY | {"judge-answers.yaml": f"format: 1\nproblems: {{2023-02: [{record}]}}"}
    (gap,) = gaps(chosen(YEAR, files))
    assert "there is no problem 2023-02" in gap.text


def test_cases_go_to_the_problem_with_the_longest_name(chosen):
    patterns = 'problems: [{solution: "{p}.py", input: "{p}{case}.in", expected: "{p}{case}.out"}]'
    files = {"a.py": SUM, "a1.in": "1", "a1.out": "2", "ab.py": SUM, "ab1.in": "3", "ab1.out": "4"}
    assert list(map(texts, chosen(patterns, files))) == [[(b"1", b"2")], [(b"3", b"4")]]


@pytest.mark.parametrize("solutions", ['"{p}.py", "{p}_fast.py"', '"{p}_fast.py", "{p}.py"'])
def test_a_file_goes_to_the_pattern_that_fits_it_most_closely(chosen, solutions):
    (selection,) = chosen(
        f"problems: [{{solution: [{solutions}]}}]", {"a.py": SUM, "a_fast.py": SUM}
    )
    assert [solution.name for solution in selection.solutions] == ["a", "a_fast"]


def test_one_file_may_solve_two_problems(chosen):
    entries = (f'{{name: "{{p}}-{size}", solution: "{{p}}.py"}}' for size in ("big", "small"))
    selections = chosen(f"problems: [{', '.join(entries)}]", {"a.py": SUM})
    assert [selection.name for selection in selections] == ["a-big", "a-small"]


def test_lists_of_inputs_and_answers_go_together(chosen):
    lists = 'input: ["x/{case}.in", "y/{case}.in"], expected: ["x/{case}.out", "y/{case}.out"]'
    files = {f"{folder}/1.{ending}": folder for folder in "xy" for ending in ("in", "out")}
    (selection,) = chosen(
        f"problems: [{{name: p, solution: a.py, {lists}}}]", files | {"a.py": SUM}
    )
    assert texts(selection) == [(b"x", b"x"), (b"y", b"y")]


@pytest.mark.parametrize(
    ("name", "text", "answers"),
    [
        ("01.txt", "14003\n7002\n", {1: 14003, 2: 7002}),
        ("01.txt", "Part 2: 1\nPart 1: 14003\n", {1: 14003, 2: 1}),
        ("01.txt", b"Part 1: 14003\rPart 2: 7002\r", {1: 14003, 2: 7002}),
        ("01.txt", "14003\n", {1: 14003}),
        ("01.txt", "Your puzzle answer was `14`.\n\nYour puzzle answer was 7.\n", {1: 14, 2: 7}),
        ("01.txt", "1\n2\n3\n", {}),
        ("01b.txt", "7002\n", {2: 7002}),
    ],
)
def test_answers_that_are_already_there(chosen, name, text, answers):
    keys = '    expected: ["answers/{day}.txt", "answers/{day}{part}.txt"]\n'
    (day,) = chosen(YEAR + keys, DAY | {f"answers/{name}": text})
    assert {part: int(own.read()) for part, own in day.cases[0].expected.items()} == answers
    assert any("it is not plain" in gap.text for gap in gaps([day])) == (not answers)


@pytest.mark.parametrize(
    ("patterns", "message"),
    [
        ("problems:\n  - name: a\n", "judge.yaml:2: this entry has no `solution`"),
        ('problems:\n  - solution: "d{day.py"\n', "is not a pattern"),
        (
            'problems:\n  - solution: "d{day}.py"\n    name: "{dya}"\n',
            "judge.yaml:3: the name has the field {dya}",
        ),
        (YEAR + "    inputs: x\n", "Did you mean 'input'?"),
        (YEAR + "    time_limit: soon\n", "judge.yaml:5: 'time_limit'"),
        (YEAR.replace("/day", "/dey"), "no file fits this entry's `solution`"),
    ],
)
def test_a_bad_file_gets_its_place_and_cause(chosen, patterns, message):
    with pytest.raises(JudgeError) as refusal:
        chosen(patterns, DAY)
    assert message in str(refusal.value)


BORROWERS = {  # Day 1's source, day 2's helper, more of the entry, and whether that is a doubt.
    "a module": ("s.py", "import lib", "lib.py", "", True),
    "a header": ("s.c", '#include "lib.h"\nint main() {}', "lib.h", "", True),
    "a class": ("S.java", "class S { Lib lib; void main() {} }", "Lib.java", "", True),
    "a library's class": ("S.java", "import java.util.Map; class S { Map map; }", "Map.java", "", False),
    "a named folder": ("s.py", "import sys\nsys.path.append('../day2')\nimport lib", "lib.py", "", False),
    "a named path": ("s.c", '#include "../day2/lib.h"\nint main() {}', "lib.h", "", False),
    "under files": ("s.py", "import lib", "lib.py", ", files: day2/lib.py", False),
    "a shared folder": ("s.py", "import lib", "../common/lib.py", "", False),
}  # fmt: skip


@pytest.mark.parametrize("shape", BORROWERS)
def test_a_helper_from_another_days_folder_is_a_doubt(chosen, shape):
    name, code, helper, more, is_doubt = BORROWERS[shape]
    files = {f"day1/{name}": code, f"day2/{name}": code, f"day2/{helper}": ""}
    days = chosen(f'problems: [{{solution: "day{{day}}/{name}"{more}}}]', files)
    gaps = [[gap.text for gap in day.solutions[0].gaps] for day in days]
    text = f"day1/{name} is given day2/{helper}, which is in another problem's folder"
    assert gaps == [[text] * is_doubt, []]
