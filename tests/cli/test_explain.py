"""`--explain`, and what the report shows of many failures and of standard error."""

import signal

import pytest
from driver import ONE_CASE, SUM, fixture, need, wait_for
from terminal import in_terminal

# For each program in fixtures/bugs, words that its explanation must have. The line of each bug
# ends in BUG. Every input is 100000, and every answer is 10000000000.
BUGS = {
    "overflow.cpp": "signed integer overflow",
    "index.cpp": "index out of range",
    "multiset.cpp": "index out of range",
    "redirected_overflow.cpp": "signed integer overflow",
    "redirected_index.cpp": "index out of range",
    "division.cpp": "division by zero",
    "recursion.cpp": "stack overflow",
    "no_return.cpp": "without returning a value",
    "unset.cpp": "uninitialized",
    "index.py": "IndexError",
    "library.py": "JSONDecodeError",
    "recursion.py": "RecursionError",
    "slow.py": "of the time goes here",
    "memory.py": "MemoryError",
    "debugging.py": "extra line",
    "index.java": "IndexOutOfBounds",
    "null.java": "NullPointer",
    "recursion.java": "StackOverflowError",
    "overflow.rs": "overflow",
    "index.go": "index out of range",
    "undefined.js": "TypeError",
    "undefined.ts": "TypeError",
    "error.hs": "too large",
    "division.php": "DivisionByZeroError",
    "division.rb": "ZeroDivisionError",
}
TOOLS = {
    "cpp": ["g++"],
    "java": ["javac"],
    "rs": ["rustc"],
    "go": ["go"],
    "js": ["node"],
    "rb": ["ruby"],
    "ts": ["tsc"],
    "hs": ["ghc"],
    "php": ["php"],
}


@pytest.mark.parametrize("name", BUGS)
def test_a_planted_bug_gets_its_line(space, name):
    need(*TOOLS.get(name.partition(".")[2], ()))
    source, words = fixture(f"bugs/{name}"), BUGS[name]
    space.write(
        {f"my work/{name}": source, "my work/1.in": "100000\n", "my work/1.out": "10000000000\n"}
    )
    seconds = "200ms" if name == "slow.py" else "10s"
    limits = "--time-limit", seconds, "--memory-limit", "128MB"
    outcome = space.run(name, "--explain", *limits, cwd="my work")
    explanation = outcome.only["explanation"]
    (line,) = [at for at, text in enumerate(source.split("\n"), start=1) if text.endswith("BUG")]
    places = [text for text in explanation.split("\n") if text.startswith(f"{name}:")]
    assert places[0].startswith(f"{name}:{line}: ") and words in explanation
    assert outcome.status == 1 and "BUG" in explanation
    assert "unused" not in " ".join(places) and "signedness" not in explanation


def test_debug_names_the_users_line(space):
    need("g++")
    space.write({"a.cpp": fixture("bugs/index.cpp"), "1.in": "3\n", "1.out": "0\n"})
    assert "a.cpp:8: index out of range" in space.run("a.cpp", "--debug").only["message"]


def test_a_slow_solution_runs_on_but_keeps_its_verdict(space):
    slow = "import time\nwhile time.process_time() < 0.9: pass\n" + SUM
    space.problem("time_limit: 300ms\n" + ONE_CASE, a_py=slow)
    result = space.run("--explain").only
    assert result["verdict"] == "TLE" and result["cpu_ms"] < 800
    assert "times the limit. Its answer is right." in result["explanation"]


def test_a_long_answer_is_compared_whole(space):
    numbers = "\n".join(map(str, range(5000)))
    source = "print(*range(int(input()))[::-1], sep='\\n')"
    space.write({"a.py": source, "1.in": "5000\n", "1.out": numbers})
    assert "reverse order" in space.run("--explain").only["explanation"]


def test_explaining_is_on_only_in_a_terminal_and_follows_the_verdict(space):
    space.problem(a_py="1 / 0", b_py=SUM)
    assert "WHY" not in space.judge("run").out
    assert [result["explanation"] for result in space.run().results] == [None, None]
    with in_terminal(space, "run", "--report", "r.json") as terminal:
        assert terminal.status() == 1
        assert "a.py:1: ZeroDivisionError" in terminal.text().partition("FAILED  1 of 2")[2]
    assert "a.py:1: ZeroDivisionError" in space.judge("report", "r.json").out
    with in_terminal(space, "run", "--no-explain") as terminal:
        assert terminal.status() == 1 and "WHY" not in terminal.text()


def test_ctrl_c_during_the_search_keeps_the_verdict_and_the_report(space):
    space.problem("time_limit: 1s\n" + ONE_CASE, a_py="while True: pass")
    with in_terminal(space, "run", "--report", "r.json") as terminal:
        wait_for(lambda: "WHY" in terminal.text())
        terminal.judge.send_signal(signal.SIGINT)
        assert terminal.status() == 1
    assert '"TLE"' in space.read("r.json")


def test_stress_explains_its_finding(space):
    space.write({"a.py": "print(1 // int(input()))", "gen.py": "print(0)"})
    outcome = space.judge("stress", "a.py", "--explain", "--no-save", "--format", "json")
    assert "a.py:1: ZeroDivisionError" in outcome.json["finding"]["results"][0]["explanation"]


def test_many_like_failures_are_shown_once_with_the_smallest(space):
    sizes = {"a": 5, "b": 2, "c": 9, "d": 4, "zero": 0}
    cases = "".join(
        f"- {{name: {n}, input: '{'1' * size}', expected: x}}\n" for n, size in sizes.items()
    )
    space.problem(f"cases:\n{cases}", s_py="print(int(input()))")
    out = space.judge("run").out
    assert out.count("again:") == 2 and "WA  s on b" in out and "RE  s on zero" in out
    assert "also gets WA on a, c, d;" in out
    assert space.judge("run", "-v").out.count("again:") == 5


def test_standard_error_of_a_pass_shows_when_asked_for(space):
    space.problem(a_py=SUM + "import sys; print('said', 'aside', file=sys.stderr)")
    assert "said aside" not in space.judge("run").out
    assert "said aside" in space.judge("run", "-v").out
    assert "said aside" in space.judge("run", "--input", "-", stdin=b"1 2\n").out


def test_a_conversation_that_passed_shows_under_verbose(space):
    space.problem("interactor: icpc talk.sh\ncases: [input: x]", a_sh="read n; echo pong")
    space.write({"cases/talk.sh": "echo ping; read n; exit 42"})
    assert "pong" not in space.judge("run").out and "pong" in space.judge("run", "-v").out


def test_python_is_not_told_of_an_overflow(space):
    space.write({"a.py": "input(); print(5)", "1.in": "3\n", "1.out": "4294967301\n"})
    assert space.run("--explain").only["explanation"] == "The answer is right modulo 2^32."


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ('freopen("/dev/null", "w", stderr); printf("%d", n * n);', "their report was lost"),
        ('fclose(stderr); std::vector<int> v(n); printf("%d", v[n]);', "their report was lost"),
        ("#ifdef __SANITIZE_ADDRESS__\n__builtin_abort();\n#endif", "does not say why"),
    ],
)
def test_a_checked_run_that_stops_with_no_report_is_not_called_clean(space, code, words):
    need("g++")
    headers = "#include <cstdio>\n" + "#include <vector>\n" * ("vector" in code)
    source = f'{headers}int main() {{ int n; if (scanf("%d", &n) != 1) return 1;\n{code}\n}}'
    space.write({"a.cpp": source, "1.in": "100000\n", "1.out": "7\n"})
    assert words in space.run("--explain").only["explanation"]
