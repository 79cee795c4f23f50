"""Judging source text from Python."""

import itertools
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from driver import SUM, need, wait_for

import judge

CASES = [("2 3\n", "5\n"), (b"0 0\n", b"0\n"), ("1 1\n", "2\n")]


def verdicts(report):
    return " ".join(result.verdict for result in report.results)


@pytest.mark.parametrize(
    ("source", "options", "expected"),
    [
        (SUM, {}, "AC AC AC"),
        ("input(); print(5)", {}, "AC WA WA"),
        ("input(); print(5)", {"fail_fast": True}, "AC WA"),
        ("def solve(text): return sum(map(int, text.split()))", {}, "WA WA WA"),
        (SUM.replace("input()", "open('input.txt').read()"), {}, "RE RE RE"),
        ("open('/home/me/input.txt')", {}, "RE RE RE"),
        (f"open('output.txt', 'w').write(str{SUM[5:-1]})", {}, "WA WA WA"),
        ("print(", {}, "CE CE CE"),
        ("\ud800\0", {"fail_fast": True}, "CE"),
        ("while True: pass", {"time_limit": 0.1, "fail_fast": True}, "TLE"),
        ("a = b'x' * 200_000_000", {"memory_limit": "64MB", "fail_fast": True}, "MLE"),
        (SUM.replace("sum", "1e-4 + sum"), {"checker": "float 1e-3"}, "AC AC AC"),
    ],
)
def test_verdicts(source, options, expected):
    report = judge.check(source, "python", CASES, **options)
    assert verdicts(report) == expected and report.ok == (expected == "AC AC AC")


def test_a_compiled_language_and_a_checker_program(space):
    need("g++")
    source = (
        "#include <iostream>\nint main() { int a, b; std::cin >> a >> b; std::cout << -a - b; }"
    )
    space.write(
        {"c.py": "def check(given, output, expected): return int(output) == -int(expected)"}
    )
    assert judge.check(source, "C++", CASES, checker=str(space.root / "c.py")).ok
    assert judge.check("int main( {", "cpp", CASES).results[0].message.startswith("main.cpp:")


def test_a_crash_names_its_exception_and_gives_no_advice_on_options():
    message = judge.check("open('a.txt')", "python", CASES[:1]).results[0].message
    assert message.startswith("it exited with status 1: FileNotFoundError") and "--" not in message


def test_a_loose_checker_is_unsure_unless_it_is_allowed():
    report = judge.check(SUM, "python", CASES, checker="float 1e9")
    assert (report.ok, report.exit_status) == (False, 3)
    assert [gap.kind for gap in report.unsure] == ["loose-checker"]
    assert judge.check(SUM, "python", CASES, checker="float 1e9", allow="loose-checker").ok
    with pytest.raises(judge.JudgeError, match="loose-checker"):
        judge.check(SUM, "python", CASES, allow=["lose-checker"])


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        ((SUM, "pyton", CASES), {}, "no language 'pyton'"),
        ((SUM, "python", []), {}, "no cases"),
        ((SUM, "python", ["12"]), {}, "case 1 must be a pair"),
        ((SUM, "python", [("1", 1)]), {}, "expected output 1 must be str or bytes"),
        ((SUM, "python", CASES), {"time_limit": -1}, "time_limit: '-1' is not a time"),
        ((SUM, "python", CASES), {"checker": print}, "checker must be a str"),
        ((SUM, "python", CASES), {"checker": "missing.py"}, "no file"),
    ],
)
def test_bad_arguments(arguments, options, cause):
    with pytest.raises(judge.JudgeError, match=cause):
        judge.check(*arguments, **options)


def test_a_stream_yields_reports_as_they_finish_while_it_waits_for_more():
    has_report = threading.Event()

    def submissions():
        yield "sleep 1; echo 5", "shell", CASES[:1]
        yield "echo 1", "shell", CASES[:1]
        assert has_report.wait(30)
        yield SUM, "python", CASES

    order = []
    for index, report in judge.check_many(submissions(), jobs=2):
        order.append((index, report.ok))
        has_report.set()
    assert order[0] == (1, False) and sorted(order) == [(0, True), (1, False), (2, True)]


def test_a_bad_submission_is_raised_after_the_reports_before_it():
    stream = judge.check_many([(SUM, "python", CASES), (SUM, "nothing", CASES)])
    assert next(stream)[1].ok
    with pytest.raises(judge.JudgeError, match="submission 1: there is no language"):
        next(stream)


def test_an_endless_stream_is_read_only_a_little_ahead_and_closing_it_ends_every_process():
    before, taken = set(psutil.Process().children(recursive=True)), itertools.count()
    stream = judge.check_many(("echo 5", "shell", CASES[:1]) for _ in taken)
    assert next(stream)[1].ok
    time.sleep(1.5)
    assert set(psutil.Process().children(recursive=True)) - before
    stream.close()
    assert next(taken) < 120
    wait_for(lambda: not set(psutil.Process().children(recursive=True)) - before, 5)


def test_it_can_be_called_from_threads():
    def passes(number):
        return judge.check(f"input(); print({number})", "python", [("\n", "3")]).ok

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(passes, range(12))) == [number == 3 for number in range(12)]
