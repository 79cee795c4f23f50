"""What `judge init --adopt` makes of a repository, before it runs anything."""

import pytest

from judge.discovery.adopt.guess import guess, ignore_the_rest
from judge.formats.project import ProjectFiles
from judge.planning.choosing import Criteria, select

BOTH = "numbers = [int(word) for word in open(0)]\nprint(sum(numbers))\nprint(max(numbers))"
SOURCES = {"py": BOTH, "sh": "read a; echo $a", "rs": "fn main() {}", "cpp": "int main() {}"}


@pytest.fixture(autouse=True)
def _in_the_repository(space, monkeypatch):
    monkeypatch.chdir(space.root)


def write(space, names, files=()):
    """A source gets a program, and any other file a number that depends on its name."""
    for number, name in enumerate(names.split(), start=900):
        space.write({name: SOURCES.get(name.rpartition(".")[2], f"{number}\n")})
    space.write(dict(files))


def adopted(space, names, files=()):
    write(space, names, files)
    proposal = guess(space.root)
    ignore_the_rest(proposal)
    space.write({"judge.yaml": proposal.text()})
    return proposal


def selected(space):
    return select(ProjectFiles(space.root), Criteria(all_examples=True))


def problems(space, names, files=()):
    """Each problem's solutions and cases. A case with an answer has a `!`."""
    adopted(space, names, files)
    return {
        selection.name: " ".join(
            [solution.name for solution in selection.solutions]
            + [case.name + "!" * bool(case.expected) for case in selection.cases]
        )
        for selection in selected(space)
    }


def gaps(space):
    return [gap.text for selection in selected(space) for gap in selection.gaps if gap.is_open]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (
            "2022/day1.py 2023/day1.py in/2022/01.txt in/2023/01.txt",
            {"2022-01": "day1 input", "2023-01": "day1 input"},
        ),
        (
            "01-sonar/a.py 01-sonar/b.py 01-sonar/input 02-dive/a.py 02-dive/input",
            {"day01": "a b input", "day02": "a input"},
        ),
        (
            "day3/main.py day3/main.sh day3/input.txt day3/sample2.txt day3/answers.txt",
            {"day03": "main.py main.sh input! sample2"},
        ),
        (
            "2018/12/01/main.py 2018/12/01/input.txt 2018/12/12/main.py 2018/12/12/input.txt",
            {"2018-01": "main input", "2018-12": "main input"},
        ),
        ("04.py 04b.py inputs/04.in answers/04a.txt answers/04b.txt", {"day04": "04 04b input!"}),
        (
            "day4_validator.py day4_viz.py day5/template.py day4.txt",
            {"day04": "day4_validator input"},
        ),
        ("01.py 02.py 01.in 01.ref 02.in 02.ref", {"day01": "01 input!", "day02": "02 input!"}),
    ],
)
def test_days(space, names, expected):
    assert problems(space, names) == expected


@pytest.mark.parametrize(
    ("answers", "mark"), [("", ""), ("01.ref 03.ref", "!")], ids=["no answers", "ref files"]
)
def test_a_side_folder_with_a_pair_does_not_hide_the_year(space, answers, mark):
    year = f"01A.py 01B.py 03.py 01.in 03.in {answers}"
    side = "rust/src/main.rs rust/testdata/01.in rust/testdata/01.out"
    expected = {"day01": f"01A 01B input{mark}", "day03": f"03 input{mark}"}
    assert problems(space, f"{year} {side}") == expected


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (
            " ".join(
                f"abc{n}/{p}/{name}"
                for n in (1, 2)
                for p in "ab"
                for name in ("main.py", "test/sample-1.in", "test/sample-1.out")
            ),
            {f"abc{n}-{p}": "main sample-1!" for n in (1, 2) for p in "ab"},
        ),
        (
            "tests/heap.test.py tests/sort.test.py setup.py data/heap/1.in data/heap/1.ans"
            " data/sort/1.in data/sort/1.ans data/sort/2.in data/sort/2.ans",
            {"heap": "heap.test 1!", "sort": "sort.test 1! 2!"},
        ),
        (
            "r1/a.py r1/gen.py r1/a1.in r1/a1.out r2/b.py r2/b1.in r2/b1.out",
            {"r1-a": "a 1!", "r2-b": "b 1!"},
        ),
        ("r1/a.py r1/b.py r1/a1.in r1/a1.out r2/a.py r2/a.in", {"a": "a 1!"}),
        (
            "x/a.py x/a1.in x/a1.out y/a.py y/a-1.in y/a-1.ans",
            {"x-a": "a 1!", "y-a": "a 1!"},
        ),
        ("aa/aa.cpp aa/gen_data.py aa/1.in aa/1.ans", {"aa": "aa 1!"}),
        ("aa/aa.py aa/1.in aa/1.ans aa/2.in aa/2.out", {"aa": "aa 1! 2!"}),
        ("prime-sieve/sieve.py prime-sieve/tmp.py prime-sieve/1.in prime-sieve/1.ans", {"prime-sieve": "sieve 1!"}),
        ("aa/src/main.rs aa/tests/1.in aa/tests/1.out", {"aa": "main 1!"}),
        ("cpp/a.cpp py/a.py tests/a/1.in tests/a/1.out", {"a": "a.cpp a.py 1!"}),
        ("01/a.py 01/b.py 01/a1.in 01/a1.out 02/a.py 02/b.py 02/a1.in 02/a1.out", {"01-a": "a 1!", "02-a": "a 1!"}),
        ("1.py 2.py 1.in 1.out 2.in 2.out", {"1": "1 input!", "2": "2 input!"}),
    ],
)  # fmt: skip
def test_contests(space, names, expected):
    assert problems(space, names) == expected


@pytest.mark.parametrize(
    ("names", "files"),
    [
        ("a.py a_fast.py a1.in a1.out", {}),
        ("a.py a_fast.py fast_b.py b.cpp b_gen.py a1.in a1.out b1.in b1.out", {}),
        ("a.py brute.py gen.py a1.in a1.out", {}),
        ("A.py B.py a1.in a1.out b1.in b1.out", {}),
        ("a.py ab.py a1.in a1.out ab1.in ab1.out", {}),
        ("main.py main_v2.py naive.py test/1.in test/1.out", {}),
        ("old_maid.py check_bst.py old_maid1.in old_maid1.out check_bst1.in check_bst1.out", {}),
        ("a.py a1.in a1.out a1.ans", {}),
        ("a.py a/1.in a/1.ref b.py b/1.in b/1.ref", {}),
        ("y.py y1.in y1.out cow.in cow.ans", {"x.py": "print(open('cow.in').read())"}),
    ],
)
def test_adopt_finds_what_a_run_in_the_folder_finds(space, names, files):
    def judged(project):
        return {
            (solution.path.name, case.input.read(), case.expected[None].read())
            for selection in select(project, Criteria())
            for solution in selection.solutions
            for case in selection.cases
        }

    write(space, names, files)
    before = judged(ProjectFiles(None))
    adopted(space, "")
    assert before and judged(ProjectFiles(space.root)) == before and gaps(space) == []


def test_a_problem_that_is_added_later_fits_the_patterns(space):
    adopted(space, "a.py a_fast.py a1.in a1.out")
    write(space, "b.py b_fast.py b1.in b1.out")
    found = {selection.name: len(selection.solutions) for selection in selected(space)}
    assert found == {"a": 2, "b": 2}


def test_a_file_that_the_solution_writes_is_no_answer(space):
    write(space, "cow.in cow.out", {"cow.py": "print(input(), file=open('cow.out', 'w'))"})
    assert guess(space.root).placements == []


def test_the_ans_file_wins_over_the_out_file(space):
    names = "aa/aa.py aa/1.in aa/1.out bb/bb.py bb/1.in"
    adopted(space, names, {"aa/1.ans": "right\n", "bb/1.ans": "right\n"})
    answers = [case.expected[None].read() for own in selected(space) for case in own.cases]
    assert answers == [b"right\n"] * 2 and gaps(space) == []


def test_the_cases_of_an_unsolved_problem_go_to_no_other_contest(space):
    names = "dp/d/main.py abc1/d/test/1.in abc1/d/test/1.out x/e/main.py x/e/1.in x/e/1.out"
    assert problems(space, names, {"abc1/d/main.py": ""}) == {"e": "main 1!"}


def test_a_main_of_any_type_is_a_program(space):
    source = '#include <cstdio>\nusing i32 = int;\ni32 main() { puts("900"); }'
    assert problems(space, "aa/1.in aa/1.ans", {"aa/aa.cpp": source}) == {"aa": "aa 1!"}


def test_what_cannot_be_placed_is_ignored_and_nothing_more(space):
    names = "aa/aa.py aa/1.in aa/1.ans aa/try.py bb/bb.py bb/1.in bb/1.ans cc/cc.py bb/in7 bb/out7"
    proposal = adopted(space, names)
    assert space.root / "aa/try.py" in proposal.unplaced and gaps(space) == []
    write(space, "bb/2.in bb/2.ans")
    assert gaps(space) == []
    write(space, "aa/try2.py")
    assert [text.split()[0] for text in gaps(space)] == ["aa/try2.py"]


def test_a_small_file_that_every_day_has_is_not_taken_for_the_input(space):
    files = {"day1/depths.txt": "4\n5\n" * 300, "day2/moves.txt": "4\n5\n" * 400}
    proposal = adopted(space, "day1/main.py day1/language day2/main.py day2/language", files)
    assert [placement.input.name for placement in proposal.placements] == [
        "depths.txt",
        "moves.txt",
    ]


def test_each_person_of_a_shared_repository_is_placed(space):
    names = [f"{who}/0{day}/main.py" for who in ("a", "b", "old") for day in (1, 2)]
    names += [f"{who}/0{day}/input" for who in "ab" for day in (1, 2)]
    assert {"day01", "day02", "b-day01", "b-day02"} <= problems(space, " ".join(names)).keys()


def test_what_a_day_writes_or_draws_is_neither_input_nor_answer(space):
    files = {f"day{day}.py": f"{BOTH}\nopen('viz{day}', 'w')" for day in (1, 2)}
    files |= {"viz1": "#.#\n" * 400, "viz2": "#.#\n" * 400, "output/1.out": "#..#.\n" * 50}
    assert problems(space, "input1.txt", files)["day01"] == "day1 input"
    assert "viz" not in space.read("judge.yaml")


def test_numbered_answer_files_are_the_parts(space):
    adopted(
        space, "day3/main.py day3/input.txt", {"day3/answer_1.txt": "9", "day3/answer_2.txt": "5"}
    )
    ((case,),) = (selection.cases for selection in selected(space))
    assert {part: text.read() for part, text in case.expected.items()} == {1: b"9\n", 2: b"5\n"}


def test_answers_with_no_solution_are_ignored_until_they_have_one(space):
    names = [f"{p}/tests/{n}.{end}" for p in "abc" for n in (1, 2) for end in ("in", "out")]
    proposal = adopted(space, " ".join([*names, "a/main.py", "b/main.py"]))
    assert "it holds answers" in proposal.unplaced[space.root / "c/tests/2.out"]
    assert '"c/tests/*.out"' in space.read("judge.yaml") and gaps(space) == []
    write(space, "c/main.py")
    assert [bool(case.expected) for case in selected(space)[2].cases] == [True, True]


def test_what_is_left_out_of_a_year_has_its_reason(space):
    proposal = adopted(space, "day1.py day1_old.py day2.zig day1.txt", {"day3.py": "def f(): pass"})
    assert {path.name: " ".join(why.split()[:5]) for path, why in proposal.unplaced.items()} == {
        "day1_old.py": "another program was taken for",
        "day2.zig": "the judge has no language",
        "day3.py": "it is not a program,",
    }


def test_a_numbered_solver_is_placed_as_that_part(space):
    names = "day1/solver.py day2/solver.py day2/solver_2.py day1/input.txt day2/input.txt"
    adopted(space, names, {"day2/answer.txt": "900\n500\n"})
    day = selected(space)[1]
    assert {own.name: own.parts for own in day.solutions} == {"solver": (1, 2), "solver_2": (2,)}
    assert [text.read() for text in day.cases[0].expected.values()] == [b"900\n", b"500\n"]
