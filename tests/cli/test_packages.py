"""Small ICPC packages, one of each kind."""

import shutil
import signal

import pytest
from driver import SUM, need, wait_for

NEW = "problem_format_version: 2025-09\nname: Sums\n"
SPIN = "import time\nwhile time.process_time() < 20: pass"
WRONG_ON_BIG = "a, b = map(int, input().split()); print(a + b if a < 9 else 0)"


def package(space, metadata, files, cases=("sample/1", "secret/2", "secret/9")):
    data = {f"data/{name}.in": f"{name[-1]} 1\n" for name in cases}
    data |= {f"data/{name}.ans": f"{int(name[-1]) + 1}\n" for name in cases}
    everything = {"problem.yaml": metadata, "submissions/accepted/sum.py": SUM, **data, **files}
    return space.write({f"sums/{name}": text for name, text in everything.items()})


def standing(outcome):
    return {
        solution["solution"]: (solution["ok"], solution.get("score"))
        for solution in outcome.json["solutions"]
    }


def open_texts(outcome):
    return " ".join(gap["text"] for gap in outcome.json["unsure"])


@pytest.mark.parametrize(
    ("default", "text", "verdict"),
    [("", "15 1", "RAN"), ("", "25 1", "JE"), ("30", "25 1", "RAN"), ("30", "35 1", "JE")],
)
def test_a_new_input_is_validated_as_the_last_group_or_with_no_flags(space, default, text, verdict):
    most = f"int([*sys.argv[1:], {default!r}][0])"
    files = {
        "input_validators/valid.py": f"import sys; sys.exit(42 + (int(input().split()[0]) > {most}))",
        "data/sample/testdata.yaml": "input_validator_flags: 1",
        "data/secret/testdata.yaml": "input_validator_flags: 20",
    }
    package(space, "name: Sums", files).write({"new.txt": text + "\n"})
    outcome = space.run("sums", "--input", "new.txt", "--time-limit", "5")
    assert outcome.verdicts == {"accepted/sum.py": verdict}


def test_a_legacy_package_from_a_folder_and_from_a_zip(space):
    files = {
        "submissions/wrong_answer/big.py": WRONG_ON_BIG,
        "submissions/run_time_error/hog.py": "data = b'x' * (200 << 20)",
        "submissions/time_limit_exceeded/spin.py": f"if (n := input()[0]) == '9': exec({SPIN!r})",
        "submissions/accepted/other.ml": "let () = ()",
        "input_validators/valid.py": "import sys; sys.exit(42 if len(input().split()) == int(sys.argv[1]) else 43)",
        "input_validators/valid.viva": "",
        "data/testdata.yaml": "input_validator_flags: 2",
    }
    package(space, "name: Sums\nlimits: {memory: 64}\nstray: 1", files)
    before = sorted(space.root.rglob("*"))
    outcome = space.run("sums")
    assert outcome.status == 3 and outcome.verdicts == {
        "accepted/other.ml": "SKIP SKIP SKIP",
        "accepted/sum.py": "AC AC AC",
        "run_time_error/hog.py": "MLE MLE MLE",
        "time_limit_exceeded/spin.py": "WA WA TLE",
        "wrong_answer/big.py": "AC AC WA",
    }
    assert all(phrase in outcome.err for phrase in ("'stray' is not known", "valid.viva", "ocaml"))
    notes = " ".join(outcome.json["problems"][0]["notes"])
    assert "Time limit 1s" in notes and "spin.py, over 2.00s" in notes and "margin" in notes
    assert sorted(space.root.rglob("*")) == before
    shutil.make_archive(space.root / "packed", "zip", space.root, "sums")
    assert space.write({"mine.py": WRONG_ON_BIG}).run("packed.zip", "-s", "mine.py").verdicts == {
        "mine": "AC AC WA"
    }


def test_a_submission_that_does_not_do_what_its_folder_says_fails(space):
    files = {
        "submissions/wrong_answer/right.py": SUM,
        "submissions/accepted/big.py": WRONG_ON_BIG,
        "submissions/rejected/bad.py": "(",
    }
    outcome = package(space, NEW, files).run("sums")
    assert [name for name, (ok, _) in standing(outcome).items() if ok] == [
        "accepted/sum.py"
    ] and outcome.status == 1


@pytest.mark.parametrize(
    ("rule", "ok"),
    [
        ("secret/9: {required: [WA]}", True),
        ("'{sample,secret/2}': {permitted: [AC]}", True),
        ("secret: {permitted: [AC]}", False),
        ("message: expected 10", True),
        ("message: Expected", False),
    ],
)
def test_submissions_yaml(space, rule, ok):
    files = {
        "submissions/wrong_answer/big.py": WRONG_ON_BIG,
        "submissions/submissions.yaml": f"wrong_answer/*:\n  {rule}",
    }
    assert standing(package(space, NEW, files).run("sums"))["wrong_answer/big.py"][0] is ok


def test_constants_includes_arguments_files_and_a_scripted_validator(space):
    files = {
        "submissions/accepted/sum.py": "import sys, lib; print(lib.add(input()) + int(open('extra').read()) - int(sys.argv[1]))",
        "include/python3/lib.py": "def add(line): return int(line[0]) + {{one}}",
        "data/secret/test_group.yaml": "args: ['{{one}}']\noutput_validator_args: [{{one.word}}]",
        "data/secret/2.files/extra": "1",
        "output_validator/build": "#!/bin/sh\ncp template run",
        "output_validator/template": '#!/bin/sh\ncmp - "$2" && [ "$4" = one ] && exit 42; exit 43',
    }
    package(space, NEW + "constants: {one: {value: 1, word: one}}", files, ["secret/2"])
    assert space.run("sums").verdicts == {"accepted/sum.py": "AC"}
    assert (
        space.write({"mine.py": "import lib; print(lib.add(input()))"})
        .run("sums", "-s", "mine.py")
        .status
        == 0
    )


def test_a_validator_that_hangs_is_je(space):
    package(
        space,
        NEW + "limits: {validation_time: 0.2}",
        {"output_validator/v.sh": "sleep 20"},
        ["secret/2"],
    )
    outcome = space.run("sums")
    assert (outcome.only["verdict"], outcome.status) == ("JE", 2)


def test_an_invalid_input_is_je(space):
    assert (
        package(space, NEW, {"input_validators/v.py": "exit(0)"})
        .run("sums", "--time-limit", "1")
        .status
        == 2
    )


def test_an_interactive_package(space):
    files = {
        "output_validator/v.sh": 'cat "$1"; read n; [ "$n" = "$(cat "$2")" ] && exit 42; exit 43',
        "submissions/wrong_answer/big.py": WRONG_ON_BIG,
    }
    outcome = package(space, NEW + "type: interactive", files).run("sums")
    assert (outcome.status, outcome.verdicts["wrong_answer/big.py"]) == (0, "AC AC WA")


@pytest.mark.parametrize(("passes", "verdict"), [(3, "AC"), (2, "JE")])
def test_several_passes(space, passes, verdict):
    validator = 'read n; echo $n >> "$3seen"; [ "$(cat "$3seen" | xargs)" = "3 4 5" ] && exit 42; echo $n 1 > "$3nextpass.in"; exit 42'
    metadata = NEW + f"type: multi-pass\nlimits: {{validation_passes: {passes}}}"
    assert (
        package(space, metadata, {"output_validator/v.sh": validator}, ["secret/2"])
        .run("sums")
        .only["verdict"]
        == verdict
    )


def test_scores_in_the_new_format(space):
    files = {
        "submissions/rejected/big.py": WRONG_ON_BIG,
        "submissions/submissions.yaml": "rejected/big.py: {score: [35, 45], secret/a: {score: 20}}\naccepted: {score: 99}",
        "data/secret/a/test_group.yaml": "max_score: 20",
        "data/secret/b/test_group.yaml": "{max_score: 40, score_aggregation: sum, require_pass: secret/a}",
        "data/secret/c/test_group.yaml": "{max_score: 40, score_aggregation: min, output_validator_args: [0.5]}",
        "output_validator/v.sh": 'cmp - "$2" || exit 43; [ "$4" ] && echo $4 > "$3score_multiplier.txt"; exit 42',
    }
    cases = ["secret/a/1", "secret/b/2", "secret/b/9", "secret/c/3", "secret/c/9"]
    found = standing(package(space, NEW + "type: scoring", files, cases).run("sums"))
    assert found == {"accepted/sum.py": (False, 80), "rejected/big.py": (True, 40)}
    space.write(
        {"sums/data/secret/c/test_group.yaml": "{max_score: 40, output_validator_args: [0.5]}"}
    )
    assert space.run("sums").verdicts["accepted/sum.py"] == "AC AC AC JE JE"


def test_scores_in_the_legacy_format(space):
    files = {
        "submissions/partially_accepted/big.py": WRONG_ON_BIG,
        "submissions/partially_accepted/full.py": SUM,
        "data/testdata.yaml": "{on_reject: continue, range: 0 30, grader_flags: ignore_sample}",
        "data/secret/testdata.yaml": "{accept_score: 15, grader_flags: accept_if_any_accepted}",
    }
    assert standing(package(space, "type: scoring", files).run("sums")) == {
        "accepted/sum.py": (True, 30),
        "partially_accepted/big.py": (True, 15),
        "partially_accepted/full.py": (False, 30),
    }


def test_the_time_limit_follows_the_slowest_and_needs_room_on_both_sides(space):
    def taking(seconds):
        return f"import time\nwhile time.process_time() < {seconds}: pass\n" + SUM

    files = {
        "submissions/accepted/slow.py": taking(0.21),
        "submissions/time_limit_exceeded/near.py": taking(0.7),
    }
    outcome = package(space, NEW + "limits: {time_resolution: 0.3}", files, ["secret/2"]).run(
        "sums"
    )
    assert outcome.json["problems"][0]["cases"][0]["time_limit"] == 0.6
    assert outcome.status == 2 and "under 1.5× the time limit" in outcome.json["errors"][0]


@pytest.mark.parametrize(
    ("metadata", "files", "phrase"),
    [
        (NEW + "type: submit-answer", {}, "submit-answer problems are not supported"),
        ("problem_format_version: 2031-01", {}, "'2031-01' is not one of"),
        ("validation: custom", {}, "needs an output validator"),
        ("validator_flags: float_tolerence 1e-6", {}, "no flag 'float_tolerence'"),
        (NEW, {"data/secret/5.in": ""}, "no 5.ans"),
        (NEW, {"submissions/submissions.yaml": "'**/a': {}"}, "no **"),
    ],
)
def test_what_is_not_supported_is_named(space, metadata, files, phrase):
    outcome = package(space, metadata, files).judge("run", "sums")
    assert outcome.status == 2 and phrase in outcome.err


def test_a_link_may_not_leave_the_package(space):
    package(space, NEW, {"data/secret/5.ans": ""}).write({"outside": ""})
    (space.root / "sums/data/secret/5.in").symlink_to(space.root / "outside")
    assert "out of the package" in space.judge("run", "sums").err


def test_ctrl_c_while_the_limit_is_inferred_reports_what_had_finished(space):
    stall = f"open('{space.root}/running', 'w'); import time; time.sleep(20)"
    package(space, NEW, {"submissions/accepted/z.py": stall})
    with space.start("run", "sums", "-j1", "--no-sandbox") as judge:
        wait_for((space.root / "running").exists)
        judge.send_signal(signal.SIGINT)
        assert b"(1 AC," in judge.communicate()[0] and judge.returncode == 130


CTD = "INT(1, 9) SPACE INT(1, 1) NEWLINE EOF"


def test_a_checktestdata_validator_runs(space):
    package(space, NEW, {"input_validators/v.ctd": CTD, "data/secret/test_group.yaml": "args: [x]"})
    assert space.run("sums", "--strict").status == 0
    outcome = space.write({"sums/data/secret/2.in": "2  1\n"}).run("sums")
    assert (
        outcome.verdicts == {"accepted/sum.py": "AC JE AC"}
        and "v.ctd" in outcome.results[1]["message"]
    )
    outcome = space.write({"sums/input_validators/v.ctd": "INT(1"}).judge("run", "sums")
    assert outcome.status == 2 and "does not build" in outcome.err


def test_a_checktestdata_validator_in_a_project(space):
    space.problem("validator: v.ctd\ncases: [input: 2 1, input: 2 2]", a_py=SUM)
    assert space.write({"cases/v.ctd": CTD}).run().verdicts == {"a": "RAN JE"}


@pytest.mark.parametrize(
    ("metadata", "files", "limit"),
    [
        ("", {".timelimit": "7.5\n"}, 7.5),
        ("", {"domjudge-problem.ini": "name='x'\n;timelimit=1\ntimelimit='7'\n"}, 7),
        (NEW + "limits: {time_limit: 3}", {".timelimit": "7"}, 3),
    ],
)
def test_a_time_limit_outside_problem_yaml(space, metadata, files, limit):
    outcome = package(space, metadata, files).run("sums")
    assert outcome.json["problems"][0]["cases"][0]["time_limit"] == limit


def test_a_pypy_submission_gets_pypy_and_the_report_names_the_others_python(space):
    need("pypy3")
    source = "#!/usr/bin/env pypy3\nimport __pypy__\n" + SUM
    outcome = package(space, "", {"submissions/accepted/fast.py": source}).run("sums")
    assert outcome.verdicts["accepted/fast.py"] == "AC AC AC"
    assert "Python submissions run on Python 3." in outcome.json["problems"][0]["notes"][-1]


def test_python_2_runs_where_there_is_one_and_is_skipped_where_not(space):
    files = {
        "submissions/accepted/marked.py": "#!/usr/bin/python2\n",
        "submissions/accepted/old.py": "print sum(map(int, raw_input().split()))",
        "submissions/accepted/raw.py": "print(sum(map(int, raw_input().split())))",
        "input_validators/old.py": "print 'fine'",
    }
    package(space, "", files).write({"languages.yaml": "python2: {interpreter: ./two}"})
    outcome = space.run("sums")
    assert list(outcome.verdicts.values()) == ["SKIP SKIP SKIP"] * 3 + ["AC AC AC"]
    assert "install Python 2" in outcome.err and "old.py is not run" in open_texts(outcome)
    stand_in = '#!/bin/sh\ncase "$*" in -S*) ;; *validators*) exit 42;; *) read a b; echo $((a + b));; esac'
    (space.write({"two": stand_in}).root / "two").chmod(0o755)
    assert set(space.run("sums", "--strict").verdicts.values()) == {"AC AC AC"}


def test_what_validators_find_in_their_working_folder(space):
    files = {
        "input_validators/v/check.py": "import sys, util; sys.exit(42 if sys.argv[1:] == open('args.txt').read().split() else util.BAD)",
        "input_validators/v/util.py": "BAD = 43",
        "input_validators/v/args.txt": "own case",
        "data/secret/test_group.yaml": "{input_validator_args: [own], args: [case]}",
        "output_validator/check.py": "import os, util; exit(42 if os.listdir() == util.FILES else 43)",
        "output_validator/util.py": "FILES = ['sum.py']",
    }
    assert package(space, NEW, files, ["secret/2"]).run("sums").only["verdict"] == "AC"


def test_an_output_validator_finds_the_compiled_submission(space):
    need("gcc")
    files = {
        "submissions/accepted/c.c": "int main() { return 0; }",
        "output_validator/v.sh": "[ -f c.c ] && ./main && exit 42; exit 43",
    }
    outcome = package(space, NEW + "limits: {time_limit: 1}", files, ["secret/2"]).run("sums")
    assert outcome.verdicts == {"accepted/c.c": "AC", "accepted/sum.py": "WA"}


def test_a_submission_that_the_wall_clock_ends_is_slow_enough(space):
    source = "import time\nwhile time.process_time() < 0.4: pass\ntime.sleep(20)"
    metadata = (
        NEW
        + "limits: {time_limit: 0.3, time_resolution: 0.1, time_multipliers: {time_limit_to_tle: 4}}"
    )
    package(space, metadata, {"submissions/time_limit_exceeded/a.py": source}, ["secret/2"])
    assert space.run("sums").status == 0


def test_spaces_in_a_glob_and_the_draft_format(space):
    files = {"submissions/submissions.yaml": "accepted: {'secret/{ 2, 9 }': {required: [AC]}}"}
    assert (
        package(space, "problem_format_version: draft", files).run("sums", "--strict").status == 0
    )


def test_legacy_flags_for_one_output_validator(space):
    files = {
        "output_validators/strict.sh": "exit 43",
        "output_validators/kind.sh": '[ "$4 $5" = "a b" ] && exit 42',
        "data/testdata.yaml": "output_validator_flags: {name: kind, flags: a b}",
    }
    assert package(space, "validation: custom", files).run("sums").status == 0


def test_the_summary_counts_what_a_package_could_not_judge(space):
    files = {f"submissions/accepted/{name}": "" for name in ("a.ml", "a.cpp.bin", "README.md")}
    outcome = package(space, NEW, files | {"generators/gen.py": ""}, ["sample/1"]).judge(
        "run", "sums"
    )
    assert outcome.status == 3 and "(1 AC, 1 SKIP, 1 ignored" in outcome.last_line
    assert "data/secret is ignored: it has no cases" in outcome.err and "generators" in outcome.out


def test_submissions_that_nothing_is_declared_for_are_named(space):
    files = {
        f"submissions/{name}": WRONG_ON_BIG
        for name in ("acepted/a.py", "b.py", "accepted/c.py.txt")
    }
    outcome = package(space, NEW, files).run("sums")
    assert outcome.status == 3 and "Did you mean 'accepted'?" in outcome.json["unsure"][0]["step"]
    assert all(words in open_texts(outcome) for words in ("any verdict", "c.py.txt", "/b.py"))


GROUPS = ("sample/1", "secret/g1/2", "secret/g2/8", "secret/g2/9")
GRADED = {
    "data/testdata.yaml": "{on_reject: continue, grader_flags: ignore_sample}",
    "data/secret/testdata.yaml": "grader_flags: accept_if_any_accepted",
    "data/secret/g1/testdata.yaml": "{on_reject: break, grader_flags: min, accept_score: 40}",
    "data/secret/g2/testdata.yaml": "{on_reject: break, grader_flags: min, accept_score: 60}",
}


def failing(wrong=0, crash=0):
    return f"a, b = map(int, input().split()); assert a != {crash}; print(a + b * (a != {wrong}))"


def test_a_custom_grader_makes_a_package_unsure(space):
    files = {
        "data/secret/testdata.yaml": "grading: custom",
        "graders/grader.py": "print('AC 1')",
        "submissions/partially_accepted/zero.py": "print(0)",
    }
    outcome = package(space, "type: scoring", files).run("sums")
    assert outcome.status == 3 and {gap["kind"] for gap in outcome.json["unsure"]} == {
        "unsupported"
    }
    assert space.run("sums", "--allow", "unsupported").status == 0


def test_what_a_submission_declares_in_its_source_is_checked(space):
    sources = {
        "partially_accepted/true.py": "# @EXPECTED_GRADES@ AC WA\n" + failing(wrong=8, crash=9),
        "partially_accepted/false.py": "# @EXPECTED_GRADES@ AC WA\n" + failing(wrong=2),
        "mixed/true.py": "# @EXPECTED_RESULTS@: WRONG-ANSWER, run-error\n" + failing(crash=9),
        "mixed/false.py": "# @EXPECTED_RESULTS@: TIMELIMIT\n" + SUM,
    }
    files = {f"submissions/{name}": source for name, source in sources.items()}
    outcome = package(space, "type: scoring", GRADED | files, GROUPS).run("sums")
    assert {name: ok for name, (ok, _) in standing(outcome).items() if name in sources} == {
        name: "true" in name for name in sources
    }
    shown = space.judge("run", "sums", "-s", "partially_accepted/false.py", "--time-limit", "5").out
    assert "is declared to get AC in secret/g1, but gets WA" in " ".join(shown.split())


@pytest.mark.parametrize(
    ("settings", "source", "status"),
    [
        ({}, failing(wrong=8, crash=9), 0),
        ({}, failing(wrong=9, crash=8), 1),
        ({}, "(", 1),
        (GRADED, failing(wrong=8, crash=9), 0),
        (GRADED, failing(wrong=2, crash=9), 1),
    ],
)
def test_a_crash_counts_only_before_its_group_stops(space, settings, source, status):
    files = settings | {"submissions/wrong_answer/a.py": source}
    package(space, "type: scoring" if settings else "", files, GROUPS)
    assert space.run("sums", "--time-limit", "5").status == status


@pytest.mark.parametrize(
    ("metadata", "files", "words"),
    [
        (
            "",
            GRADED | {"data/secret/g2/testdata.yaml": "{range: 0 60, accept_score: 35}"},
            "70 in secret/g2",
        ),
        (
            NEW,
            {
                "data/secret/test_group.yaml": "{max_score: 50, score_aggregation: min}",
                **{f"data/secret/g{n}/test_group.yaml": "max_score: 80" for n in (1, 2)},
            },
            "80 in secret,",
        ),
    ],
)
def test_a_score_out_of_its_range_is_an_error(space, metadata, files, words):
    outcome = package(space, metadata + "type: scoring", files, GROUPS).run("sums")
    assert outcome.status == 2 and words in outcome.json["errors"][0]


def test_a_package_tests_its_answers_and_its_validators(space):
    files = {
        "input_validators/v.sh": "read a b; [ $b = 1 ] && exit 42",
        "answer_validators/v.sh": 'read a b < "$1"; read sum; [ $sum -gt $a ] && exit 42',
        "data/invalid_input/1.in": "1 2",
        **{
            f"data/{kind}/1.in": "2 1\n"
            for kind in ("invalid_answer", "invalid_output", "valid_output")
        },
        **{f"data/{kind}/1.ans": "3" for kind in ("invalid_output", "valid_output")},
        "data/invalid_answer/1.ans": "0",
        "data/invalid_output/1.out": "4",
        "data/valid_output/1.out": " 3",
    }
    assert package(space, NEW, files, ["secret/2"]).run("sums").status == 0
    broken = {
        "invalid_answer/1.ans": "3",
        "invalid_input/1.in": "1 1",
        "invalid_output/1.out": "3",
        "secret/2.ans": "0",
        "valid_output/1.out": "4",
    }
    outcome = space.write({f"sums/data/{name}": text for name, text in broken.items()}).run("sums")
    assert [error.split()[0] for error in outcome.json["errors"]] == [
        f"sums/data/{name}" for name in broken
    ]


POLYGON = """<problem><judging><testset name="tests">
<time-limit>1500</time-limit><test-count>1</test-count><input-path-pattern>tests/%02d</input-path-pattern>
</testset></judging><assets><checker><source path="files/check.py"/></checker></assets></problem>"""


def test_a_polygon_folder_needs_its_checker(space):
    files = {"tests/01": "2 3\n", "tests/01.a": "five\n", "files/check.py": "", "sol.py": SUM}
    space.write({"problem.xml": POLYGON, **files})
    for words in ([".", "-s", "sol.py"], ["--cases", "tests", "-s", "sol.py"], ["sol.py"]):
        outcome = space.judge("run", *words)
        assert outcome.status == 2 and "--checker 'testlib files/check.py'" in outcome.err
    words = ".", "-s", "sol.py", "--checker", "testlib files/check.py"
    outcome = space.run(*words)
    assert (outcome.status, outcome.json["problems"][0]["cases"][0]["time_limit"]) == (0, 1.5)
    outcome = space.write({"problem.xml": POLYGON.replace(">1<", ">2<")}).run(*words)
    assert outcome.status == 3 and "lists 2 tests" in outcome.json["unsure"][0]["text"]


@pytest.mark.parametrize(
    ("listed", "status"),
    [
        ("[{a: gen 1}, {b: gen 2}]", 0),
        ("[{a: gen 1}, {b: gen 2}, {b: gen 3}]", 3),
        ("{a: {in: '1'}, group: {data: {b: gen 2, c: {copy: c}}}}", 3),
        ("{a: {generate: gen, count: 3}}", 3),
        ("{a: {generate: gen, count: [4, 5, 6]}}", 3),
        ("{a: gen, b: gen, empty: {data: }, other: {include: [a]}}", 0),
    ],
)
def test_cases_that_are_listed_and_not_generated_are_a_gap(space, listed, status):
    files = {"generators/generators.yaml": f"data: {{secret: {{data: {listed}}}}}"}
    outcome = package(space, NEW, files, ["sample/1", "secret/1", "secret/2"]).run("sums")
    assert outcome.status == status
    assert ("at least 3 secret cases" in open_texts(outcome)) == bool(status)
