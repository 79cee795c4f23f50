"""Watch mode, --failed, completion and the schema."""

import json
import signal
from contextlib import contextmanager

import jsonschema
import pytest
import yaml
from driver import ONE_CASE, ROOT, SUM, need, statement, wait_for

TWO_CASES = ONE_CASE + "  - {name: b, input: 3 3, expected: 6}\n"


@contextmanager
def watching(space, log, *arguments):
    """Gives a function that writes files, and returns what the next round printed."""
    seen = 0

    def round_after(files):
        nonlocal seen
        space.write(files)
        wait_for(lambda: "Watching" in log.read_text()[seen:])
        text = log.read_text()[seen:]
        seen += len(text)
        return text

    with (
        log.open("w") as out,
        space.start("run", "--watch", *arguments, stdout=out, stderr=out) as judge,
    ):
        try:
            yield round_after
        finally:
            judge.send_signal(signal.SIGINT)
    assert judge.returncode == 130


def test_watch_reruns_what_a_file_affects(space, tmp_path_factory):
    space.problem(TWO_CASES, x_py=SUM, y_py="print(5)")
    space.write({"cases/q.yaml": ONE_CASE, "solutions/q/z.py": SUM})
    with watching(
        space, tmp_path_factory.mktemp("log") / "log", "--report", "r.json"
    ) as round_after:
        assert "FAILED  1 of 3 solutions" in round_after({})
        fixed = round_after({"solutions/p/y.py": SUM})
        assert "now AC: y on b" in fixed and "OK  1 solution" in fixed and "3 not run" in fixed
        assert "error: cases/p.yaml:2" in round_after({"cases/p.yaml": "cases:\n  - {name: a, inp"})
        assert "OK  2 solutions" in round_after({"cases/p.yaml": ONE_CASE})
        assert "CE" in round_after({"solutions/q/new.py": "print("})
        assert "new failed last time" in round_after({"solutions/p/x.py": SUM + "\n"})


@pytest.mark.parametrize("place", ["project/lib", "outside"])
def test_watch_sees_every_file_that_a_verdict_depends_on(space, tmp_path_factory, place):
    need("gcc")
    path = space.root / place
    files = {
        "v.h": "#define V 0",
        "in.txt": "5\n",
        "talk.sh": 'cat "$1"; read n; [ $n = 5 ] && exit 42; exit 43',
    }
    space.write({f"{place}/{name}": text for name, text in files.items()})
    source = f'#include <stdio.h>\n#include "{path}/v.h"\nint main() {{ int n; scanf("%d", &n); printf("%d\\n", n + V); }}'
    cases = f"interactor: icpc {path}/talk.sh\ncases: [input_from: {path}/in.txt]"
    space.write({"project/solutions/p/a.c": source, "project/cases/p.yaml": cases})
    with watching(space, tmp_path_factory.mktemp("log") / "log", "-C", "project") as round_after:
        assert "\nOK" in round_after({})
        assert "\nFAILED" in round_after({f"{place}/v.h": "#define V 1"})
        assert "\nOK" in round_after({f"{place}/in.txt": "4\n"})
        assert "\nFAILED" in round_after({f"{place}/talk.sh": "exit 43"})


def test_failed_reruns_the_last_failures(space):
    space.problem(TWO_CASES, x_py=SUM, y_py="print(5)").run()
    space.run("-s", "x")
    assert (space.run("--failed").only["solution"], space.run("--failed").only["case"]) == (
        "y",
        "b",
    )
    assert space.problem(TWO_CASES, y_py=SUM).run("--failed").only["verdict"] == "AC"
    assert len(space.run("--failed").results) == 4


def test_failed_follows_a_case_whose_number_changed(space):
    cases = ["- {input: 1 2, expected: 3}\n", "- {input: 1 2 3, expected: 7}\n"]
    space.problem("cases:\n" + "".join(cases), a_py=SUM).run()
    space.problem("cases:\n- {input: 0, expected: 0}\n" + "".join(cases))
    assert space.run("--failed").status == space.run("--failed").status == 1


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("run p", ["patterns", "picture", "pots"]),
        ("run pots -s ha", ["hashlife"]),
        ("run life -s ha", []),
        ("run pots -k growth-si", ["growth-sierpinski"]),
        ("play patterns pu", ["pulsar"]),
    ],
)
def test_completion(space, typed, offered):
    shell = {"COMP_WORDS": f"judge {typed}", "COMP_CWORD": str(len(typed.split()))}
    assert space.judge(cwd=ROOT, _JUDGE_COMPLETE="complete_bash", **shell).out.split() == offered


def test_the_schema_agrees_with_the_loader(space):
    validator = jsonschema.Draft7Validator(json.loads(space.judge("schema").out))
    validator.check_schema(validator.schema)
    for path in ROOT.glob("cases/*/*.yaml"):
        validator.validate(yaml.safe_load(path.read_text()))
    for text in (
        "cases: [{input: a, expcted: b}]",
        "cases: [{input: a, expected: [1]}]",
        "parts: 0",
        "solutions: {a: {expect: OK}}",
    ):
        assert not validator.is_valid(yaml.safe_load(text))
        assert space.problem(text, a_py=SUM).judge("list").status == 2


def test_watch_in_a_flat_folder_sees_new_cases(space, tmp_path_factory):
    space.write({"a.py": SUM, "a1.in": "2 3\n", "a1.out": "5\n"})
    prob = json.dumps({"tests": [{"input": "1 1\n", "output": "3\n"}]})
    space.write({".cph/.keep": ""})
    with watching(space, tmp_path_factory.mktemp("log") / "log") as round_after:
        assert "(1 AC," in round_after({})
        assert "(1 AC, 1 WA," in round_after({".cph/.a.py_00.prob": prob})


def test_watch_sees_a_statement_come_and_change(space, tmp_path_factory):
    space.write({"a.py": SUM, "a1.in": "1 1\n", "a1.out": "2\n"})
    with watching(space, tmp_path_factory.mktemp("log") / "log") as round_after:
        assert "(1 AC," in round_after({})
        assert "(2 AC," in round_after({"a.md": statement()})
        assert "(1 AC, 1 WA," in round_after({"a.md": statement(examples=[("2 3", "6")])})


def test_an_edit_ends_the_search_for_a_cause(space, tmp_path_factory):
    space.write({"a.py": "while True: pass", "a1.in": "2 3\n", "a1.out": "5\n"})
    log = tmp_path_factory.mktemp("log") / "log"
    with watching(space, log, "--explain", "--time-limit", "1s"):
        wait_for(lambda: "WHY" in log.read_text())
        space.write({"a.py": SUM})
        wait_for(lambda: "\nOK" in log.read_text())
        assert "still running" not in log.read_text()


def test_watch_sees_a_missing_header_appear_and_ignores_its_own_log(space):
    need("gcc")
    source = '#include <stdio.h>\n#include "../../../v.h"\nint main() { getchar(); puts(V); }'
    space.write({"project/solutions/p/a.c": source, "project/cases/p.yaml": ONE_CASE})
    with watching(space, space.root / "project/log", "-C", "project") as round_after:
        assert "CE" in round_after({})
        assert "\nOK" in round_after({"v.h": '#define V "5"'})
        assert "error" in round_after({"project/cases/p.yaml": "cases: ["})
        assert "log" not in round_after({"project/cases/p.yaml": ONE_CASE}).split("\n")[0]


def test_watch_does_not_name_an_editors_own_files(space, tmp_path_factory):
    space.write({"a.py": SUM, "a1.in": "2 3\n", "a1.out": "5\n"})
    with watching(space, tmp_path_factory.mktemp("log") / "log") as round_after:
        round_after({})
        text = round_after({"a.py": SUM + "\n", "a.py.bak": SUM, "sedBzH0Xy": SUM})
        assert text.splitlines()[0].endswith(" a.py") and ".bak" not in text and "sedB" not in text
