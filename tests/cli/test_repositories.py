"""A repository in its own layout: `judge.yaml`, `judge record` and the table of problems."""

import itertools
import re

import pytest
from driver import need_sandbox, refusing

LAYOUT = """
problems:
  - name: "{year}-{day}"
    solution: "{year}/day{day}.py"
    input: "{year}/inputs/{day}.txt"
"""
READ = 'numbers = [int(word) for word in open(f"inputs/{__file__[-5:-3]}.txt")]\n'
BOTH = READ + 'print("Part 1:", sum(numbers))\nprint("Part 2:", max(numbers))\n'
CHATTY = READ + "print(len(numbers))\nprint(sum(numbers))\nprint(max(numbers))\n"
ANSWERS = "judge-answers.yaml"


def repository(space, script=BOTH, layout=LAYOUT, days=("01",)):
    for day in days:
        space.write({f"2023/day{day}.py": script, f"2023/inputs/{day}.txt": "7001\n7002\n"})
    return space.write({"judge.yaml": layout})


def recorded(space, *arguments, **options):
    done = repository(space, *arguments, **options).judge("record")
    assert done.status == 0, done.out + done.err
    return space


def verdicts(outcome):
    return " ".join(result["verdict"] for result in outcome.results)


def year(space, scripts):
    """Make each script a day, so that one command judges them all."""
    for day, script in enumerate(scripts, start=1):
        repository(space, script, days=[f"{day:02}"])
    return space


def verdicts_by_day(outcome):
    days = itertools.groupby(outcome.results, key=lambda result: result["problem"])
    return [" ".join(result["verdict"] for result in results) for _, results in days]


def test_a_changed_answer_fails_the_run_and_is_not_recorded_over(space):
    recorded(space)
    saved = space.read(ANSWERS)
    assert "14003" in saved and "7001" not in saved and "2023/inputs/01.txt" in saved
    assert verdicts(space.run()) == "AC AC"
    space.write({"2023/day01.py": BOTH.replace("max", "min")})
    run, again = space.run(), space.judge("record")
    assert (run.status, verdicts(run)) == (1, "AC WA")
    assert again.status == 1 and "--update" in again.out and space.read(ANSWERS) == saved
    assert space.judge("record", "--update").status == 0
    assert verdicts(space.run()) == "AC AC"


def test_answers_that_are_already_there_are_checked(space):
    repository(space, layout=LAYOUT + '    expected: "answers/{day}.txt"\n')
    assert verdicts(space.write({"answers/01.txt": "Part 2: 1\nPart 1: 14003\n"}).run()) == "AC WA"


def test_a_missing_input_is_skipped_and_a_changed_one_is_named(space):
    recorded(space, days=("01", "02"))
    (space.root / "2023/inputs/01.txt").unlink()
    run = space.run()
    assert (run.status, verdicts(run)) == (3, "SKIP SKIP AC AC")
    assert "2023/inputs/01.txt, is missing" in run.results[0]["message"]
    assert space.judge("record").status == 3 and "01.txt" in space.read(ANSWERS)
    space.write({"2023/inputs/02.txt": "5\n"})
    run = space.run()
    assert run.status == 2 and "02.txt has changed" in run.results[-1]["message"]
    assert space.judge("record").status == 1
    assert space.judge("record", "--update").status == 3
    assert verdicts(space.run("2023-02")) == "AC AC"


def test_answers_follow_an_input_that_moved_but_not_a_problem_that_was_renamed(space):
    recorded(space, "print(sum(map(int, open(0))))")
    (space.root / "2023/inputs/01.txt").unlink()
    space.write(
        {"judge.yaml": LAYOUT.replace("inputs", "in"), "2023/in/01.txt": b"7001\r\n7002\r\n"}
    )
    assert verdicts(space.run()) == "AC"
    run = space.write({"judge.yaml": space.read("judge.yaml").replace("}-{", "}_{")}).run()
    assert run.status == 3 and run.err.count("there is no problem 2023-01") == 1


DOUBTFUL = {
    READ + "print(1)\nprint(2)\nprint(3)": "ambiguous",
    CHATTY + "import os\nprint(os.urandom(8).hex())": "ambiguous",
    CHATTY + "print('Time taken: 0')": "ambiguous",
    READ + "import os\nprint(sum(numbers) + int.from_bytes(os.urandom(4), 'big'))": "second run",
    READ + "print(sum(numbers) + id(numbers))": "second run",
    READ + "print(42)": "same for other inputs",
    READ: "printed nothing",
}


@pytest.mark.parametrize(
    ("causes", "status"),
    [
        (DOUBTFUL, 3),
        ({"print(42)": "never read"}, 1),
        ({READ + "print(sum(numbers) // 0)": "ZeroDivisionError"}, 1),
    ],
)
def test_a_doubtful_answer_is_never_saved(space, causes, status):
    done = year(space, causes).judge("record")
    assert done.status == status and not (space.root / ANSWERS).exists()
    remarks = re.findall(r"2023-(\d\d): (.*?)(?=2023-\d\d: |$)", " ".join(done.out.split()))
    for day, cause in enumerate(causes.values(), start=1):
        assert any(int(own) == day and cause in text for own, text in remarks), cause


def test_with_no_plain_answer_the_whole_output_is_guarded(space):
    varying = (
        "import os, time\nprint(time.time() % 1, os.getcwd())\nprint(f'took {os.getpid()}ms')\n"
    )
    done = repository(space, CHATTY + varying).judge("record")
    assert done.status == 0 and "output recorded" in done.out
    saved = space.read(ANSWERS)
    assert "14003" not in saved and "expected" not in saved
    run = space.run("--strict")
    assert (run.status, verdicts(run)) == (0, "RAN RAN")
    # The rule for answers would take the last two lines, and miss this change.
    space.write({"2023/day01.py": CHATTY.replace("len", "min")})
    run = space.run("--reuse")
    assert (run.status, verdicts(run)) == (1, "DIFF DIFF")
    assert "--update" in space.judge("record").out and space.read(ANSWERS) == saved
    space.judge("record", "--update")
    assert verdicts(space.run("--reuse")) == "RAN RAN"
    space.write({"2023/day01.py": BOTH}).judge("record")
    assert verdicts(space.run()) == "AC AC" and "outputs" not in space.read(ANSWERS)


def test_a_new_solution_is_not_taken_as_checked_by_the_output_of_another(space):
    layout = LAYOUT.replace('"{year}/day{day}.py"', '["{year}/day{day}.py", "{year}/b{day}.py"]')
    repository(space, CHATTY, layout).judge("record")
    run = space.write({"2023/b01.py": BOTH}).run("--strict")
    assert run.status == 3 and "no recorded answer: b01" in run.json["unsure"][0]["text"]


def test_text_that_is_no_answer_is_not_saved_as_one(space):
    lines = [
        "print('Initial state:', ','.join(map(str, numbers)))",
        "print(numbers)",
        "print('Part 1: run it again with --all')",
        "print('Part 1:', str(sum(numbers)) * 50)",
    ]
    year(space, (f"{READ}{line}\nprint('Part 2:', sum(numbers))" for line in lines)).judge("record")
    assert "part1" not in space.read(ANSWERS) and "7001" not in space.read(ANSWERS)
    assert verdicts_by_day(space.run()) == ["RAN AC"] * len(lines)


def test_what_is_printed_in_an_unusual_way_is_still_guarded(space):
    first = READ + "print('Part 1:', max(numbers))\n"
    in_seconds = "print(f'The message appears after {sum(numbers)} seconds')"
    logged = BOTH.replace("print", "logging.warning").replace(':"', ': %s"')
    scripts = [
        first + "print('Part 2: from', numbers[0], 'to 5')",
        f"import logging\n{logged}",
        first + in_seconds,
        first + "print('It began at step 1')\n" + in_seconds,
        CHATTY + in_seconds,
    ]
    assert year(space, scripts).judge("record").status == 0 and "part2: 7002" in space.read(ANSWERS)
    run = space.run()
    assert run.status == 0 and verdicts_by_day(run)[:2] == ["AC RAN", "AC AC"]
    edits = [("[0]", "[1]"), ("max", "min"), *[("{sum", "{1 + sum")] * 3]
    year(space, (script.replace(*edit) for script, edit in zip(scripts, edits, strict=True)))
    changed = verdicts_by_day(space.run())
    assert changed[:2] == ["AC DIFF", "AC WA"]
    assert [day.endswith(("DIFF", "WA")) for day in changed[2:]] == [True] * 3


def test_a_renamed_solution_is_still_compared_with_its_output(space):
    layout = LAYOUT.replace("day{day}.py", "*{day}.py")
    repository(space, CHATTY, layout).judge("record")
    (space.root / "2023/day01.py").unlink()
    assert verdicts(space.write({"2023/new01.py": CHATTY + "print(1)"}).run()) == "DIFF DIFF"


def test_a_day_with_no_input_is_recorded_only_if_it_reads_none(space):
    layout = LAYOUT.replace('    input: "{year}/inputs/{day}.txt"\n', "")
    done = repository(space, "print(sum(map(int, open(0))))", layout).judge("record")
    assert done.status == 3 and "it reads an input" in done.out
    assert verdicts(recorded(space, "print(6 * 7)", layout).run()) == "AC"


def test_solutions_that_disagree_are_reported_and_not_recorded(space):
    layout = LAYOUT.replace('"{year}/day{day}.py"', '["{year}/day{day}.py", "{year}/b{day}.py"]')
    repository(space, layout=layout).write({"2023/b01.py": BOTH.replace("max", "min")})
    done = space.judge("record")
    assert done.status == 1 and "b01 gives 7001, day01 gives 7002" in " ".join(done.out.split())
    assert "part1" in space.read(ANSWERS) and "part2" not in space.read(ANSWERS)


def test_a_day_with_one_part_has_one_answer(space):
    scripts = (READ + "print(sum(numbers))", READ + 'print("Part 1:", sum(numbers))')
    assert year(space, scripts).judge("record").status == 0
    run = space.run("--strict")
    assert run.status == 0
    assert [(result["part"], result["verdict"]) for result in run.results] == [(1, "AC")] * 2


def test_one_file_for_each_part(space):
    space.write(
        {"judge.yaml": 'problems: [{solution: "d{day}/part{part}.py", input: "d{day}/in"}]'}
    )
    for part, function in enumerate(["sum", "max"], 1):
        space.write(
            {f"d3/part{part}.py": f"print({function}(map(int, open('in'))))", "d3/in": "4\n5\n"}
        )
    assert space.judge("record").status == 0
    assert space.run("--strict").verdicts == {"part1": "AC", "part2": "AC"}
    assert space.judge("bench", "--time", "0.2s").status == 0


@pytest.mark.parametrize("refused", [None, "namespaces"])
def test_the_script_reads_the_case_from_whichever_folder_it_expects(space, refused):
    paths = [
        '"2023/inputs/01.txt"',
        '"inputs/01.txt"',
        '"../inputs/01" + ".txt"',
        'Path(__file__).resolve().parent / "inputs" / "01.txt"',
        "helper.ROOT / '2023/inputs/01.txt'",
    ]
    start = "from pathlib import Path\nfrom lib import helper\n"
    files = {
        f"2023/{name}_01.py": f"{start}print(sum(map(int, open({path}))))"
        for name, path in zip("abcde", paths, strict=True)
    }
    helper = "from pathlib import Path\nROOT = Path(__file__).resolve().parent.parent"
    files |= {"lib/helper.py": helper, "decoy.txt": "1\n2\n", "2023/inputs/01.txt": "7\n"}
    space.write(files | {"judge.yaml": LAYOUT.replace("day{day}.py", "*_{day}.py")})
    prefix = refusing(refused) if refused else ()
    run = space.run("2023-01", "--input", "decoy.txt", "--part", 1, prefix=prefix)
    assert [result["output"] for result in run.results] == ["3\n"] * len(paths)


def test_a_solution_cannot_read_the_recorded_answers(space):
    need_sandbox("namespaces")
    recorded(space).write({"2023/day01.py": READ + f"print(open('{space.root}/{ANSWERS}').read())"})
    assert "14003" not in space.run().results[0]["output"]


def test_examples_run_once_they_have_answers_and_take_arguments(space):
    script = (
        READ
        + "import os, sys\nsize = int((sys.argv + [100])[1]) + int(os.environ.get('MORE', 0))\nprint(sum(numbers) * size)"
    )
    repository(space, script, LAYOUT + '    examples: "{year}/inputs/{day}-ex*.txt"\n')
    space.write({"2023/inputs/01-ex1.txt": "1\n", "2023/inputs/01-ex2.txt": "words\n"})
    space.write(
        {
            "cases/2023-01.yaml": "cases: [{name: small, input: 2, args: 3, env: {MORE: 1}, expected: {part1: 8}}]"
        }
    )
    assert {result["case"] for result in space.run().results} == {"small", "input"}
    assert space.judge("record").status == 0
    assert [(r["case"], r["verdict"]) for r in space.run().results] == [
        ("small", "AC"),
        ("input", "AC"),
        ("01-ex1", "AC"),
    ]
    space.write(
        {"cases/2023-01.yaml": space.read("cases/2023-01.yaml").replace("MORE: 1", "MORE: 2")}
    )
    assert verdicts(space.run("--reuse", "-k", "small")) == "WA"


def test_a_script_that_prints_both_parts_runs_once(space):
    space.problem(
        "cases: [{input: 3, expected: {part1: 3, part2: 4}}]",
        both_py="n = int(input())\nprint(n)\nprint(n + 1)",
    )
    run = space.run("--log-level", "debug")
    first, second = run.results
    assert run.err.count("running OUTPUT_PATH") == 1 and verdicts(run) == "AC AC"
    assert first["cpu_ms"] > 0 == second["cpu_ms"]
    assert all(result["reused"] for result in space.run("--reuse").results)
    assert space.run("--reuse", "--part", 2).only["cpu_ms"] > 0


def test_a_program_that_learns_the_part_out_of_sight_still_runs_for_each(space):
    cases = "cases: [{input: 3, expected: {part1: 3, part2: 6}}]"
    helper = "import os\nPART = int(os.environ['JUDGE_PART'])"
    space.problem(cases, a_py="from _part import PART\nprint(int(input()) * PART)", _part_py=helper)
    assert verdicts(space.run()) == "AC AC"


def test_block_letters_match_their_text(space):
    rows = ["#..#.###.", "#..#..#..", "####..#..", "#..#..#..", "#..#..#..", "#..#.###."]
    script = "print('Part 1:', input())\nprint('Part 2:')\n" + "".join(
        f"print('{row}')\n" for row in rows
    )
    cases = "cases:\n- {input: 1, expected: {part2: HI}}\n- {input: 1, expected: {part2: HL}}"
    assert verdicts(space.problem(cases, a_py=script).run()) == "AC WA"


def test_many_problems_share_one_table_and_markdown_has_no_answers(space):
    recorded(space, days=("01", "02", "11")).write({"2023/day02.py": BOTH.replace("max", "min")})
    table, markdown = space.judge("run"), space.judge("run", "--format", "markdown")
    rows = [line.split() for line in table.out.splitlines()]
    assert rows[2][:3] == ["2023-01", "2", "AC"] and rows[5][:5] == ["total", "5", "AC,", "1", "WA"]
    assert (
        "== 2023-02" in table.out and "== 2023-01" not in table.out and "expected 7002" in table.out
    )
    assert "| 2023-11" in markdown.out and "700" not in markdown.out and markdown.status == 1
    assert {result["problem"] for result in space.run("2023-0*").results} == {"2023-01", "2023-02"}
    assert len(space.run("2023").results) == 6 and space.run("2023/day11.py").status == 0
    assert "no problem matches" in space.judge("run", "2024-*").err


def test_a_report_does_not_quote_a_personal_input(space):
    run = recorded(space).write({"2023/day01.py": READ + "print(1)\nprint(2)"}).run()
    assert run.status == 1 and "7001" not in run.out


def test_bench_takes_several_problems(space):
    report = recorded(space, days=("01", "02")).judge("bench", "--time", "0.1s", "--format", "json")
    assert [timing["problem"] for timing in report.json["timings"]] == ["2023-01", "2023-02"]
    space.write({"2023/day02.py": BOTH.replace("max", "min")})
    assert space.judge("bench", "2023-*", "--time", "0.1s").last_line.endswith("2023-02 failed")


def test_an_edit_runs_again_only_the_days_that_use_the_file(space):
    recorded(space, days=("01", "02")).write(
        {"2023/day02.py": "import shared\n" + BOTH, "shared.py": ""}
    )
    assert space.run("--reuse").status == 0
    space.write({"shared.py": "import builtins\nbuiltins.max = min"})
    run = space.run("--reuse")
    assert verdicts(run) == "AC AC AC WA"
    assert [result["reused"] for result in run.results] == [True, True, False, False]


def test_a_plain_project_can_record_and_name_a_source(space):
    cases = "solutions: {far: {source: ../src/sum.py}}\ncases: [{name: a, input: 2 3}]"
    space.write({"cases/p.yaml": cases, "src/sum.py": "print(sum(map(int, input().split())))"})
    assert space.judge("record").status == 0 and space.run().verdicts == {"far": "AC"}


def test_format_1_of_the_recorded_answers_opens(space):
    text = "format: 1\nproblems:\n  2023-01:\n    - input: 2023/inputs/01.txt\n      digest: f4be95a2d930de1443afd51445220570\n      expected:\n        part1: 14003\n"
    text += '      outputs:\n        - {solution: "2023/day01.py", part: 2, digest: cf33c6b33d1e72d6bede4507fd003320}\n'
    assert verdicts(repository(space).write({ANSWERS: text}).run()) == "AC RAN"
