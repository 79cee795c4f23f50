"""`--explain`, and what the report shows of many failures and of standard error."""

import signal

import pytest
from driver import ONE_CASE, SUM, need, wait_for
from terminal import in_terminal

CPP = '#include <cstdio>\n%s\nint main() {\n int n; if (scanf("%%d", &n) != 1) return 1;\n%s\n}'
VECTOR = "#include <vector>"  # It takes most of a build with checks, so few programs have it.
JAVA = "import java.util.*;\npublic class Main {\n%s\npublic static void main(String[] a) {\n int n = new Scanner(System.in).nextInt();\n%s\n}}"
MULTISET = """#include <ext/pb_ds/assoc_container.hpp>
using namespace __gnu_pbds;
tree<int, null_type, std::less_equal<int>, rb_tree_tag, tree_order_statistics_node_update> t;"""
TO_A_FILE = 'freopen("err.txt", "w", stderr);'
# The line of each bug ends in BUG. Every input is 100000, and every answer is 10000000000.
BUGS = {
    "overflow.cpp": (CPP % ("", 'long long s = n * n; // BUG\nprintf("%lld", s);'), "signed integer overflow"),
    "index.cpp": (CPP % (VECTOR, 'std::vector<int> v(n);\nprintf("%d", v[n]); // BUG'), "index out of range"),
    "multiset.cpp": (CPP % (MULTISET, 't.insert(n); t.insert(n); std::vector<int> v(n);\nprintf("%d", v[n]); // BUG'), "index out of range"),
    "redirected_overflow.cpp": (CPP % ("", TO_A_FILE + '\nprintf("%d", n * n); // BUG'), "signed integer overflow"),
    "redirected_index.cpp": (CPP % (VECTOR, TO_A_FILE + 'std::vector<int> v(n);\nprintf("%d", v[n]); // BUG'), "index out of range"),
    "division.cpp": (CPP % ("", 'n -= 100000;\nprintf("%d", 7 / n); // BUG'), "division by zero"),
    "recursion.cpp": (CPP % ("int f(int n) { volatile int r = n < 0 ? 0 : f(n ^ 1); return r; } // BUG", 'printf("%d", f(n));'), "stack overflow"),
    "no_return.cpp": (CPP % ("int f(int n) { if (n < 5) return 1; } // BUG", 'printf("%d", f(n));'), "without returning a value"),
    "unset.cpp": (CPP % ("", 'int s, unused;\nfor (unsigned i = 0; i < n; i++) s ^= i; printf("%d", s); // BUG'), "uninitialized"),
    "index.py": ("def at(a, i):\n    return a[i]  # BUG\nprint(at([1], int(input())))", "IndexError"),
    "library.py": ("import heapq, json\nn = input()\njson.loads('[' + n)  # BUG", "JSONDecodeError"),
    "recursion.py": ("def f(n):\n    return n and f(n - 1)  # BUG\nprint(f(int(input())))", "RecursionError"),
    "slow.py": ("seen = []\nfor i in range(int(input())):\n    if i not in seen:  # BUG\n        seen.append(i)", "of the time goes here"),
    "memory.py": ("n = int(input())\na = [[0] * 2000 for _ in range(n)]  # BUG", "MemoryError"),
    "debugging.py": ("n = int(input())\nprint('n is', n)  # BUG\nprint(n * n)", "extra line"),
    "index.java": (JAVA % ("", "List<Integer> v = new ArrayList<>();\nv.get(n); // BUG"), "IndexOutOfBounds"),
    "null.java": (JAVA % ("static int[] a;\nstatic int f() { return a.length; } // BUG", "f();"), "NullPointer"),
    "recursion.java": (JAVA % ("static int f(int n) { return f(n + 1) + 1; } // BUG", "f(n);"), "StackOverflowError"),
    "overflow.rs": ("fn main() {\nlet n: i32 = std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap();\nprint!(\"{}\", n * n); // BUG\n}", "overflow"),
    "index.go": ('package main\nimport "fmt"\nfunc main() { var n int; fmt.Scan(&n)\nfmt.Println([]int{1}[n]) // BUG\n}', "index out of range"),
    "undefined.js": ("let a;\nconsole.log(a.b); // BUG", "TypeError"),
    "undefined.ts": ("type T = any;\n\nlet a: T;\nconsole.log(a.b); // BUG", "TypeError"),
    "error.hs": ('main = do\n  n <- readLn\n  print (if n > 5 then error "too large" else n :: Int) -- BUG', "too large"),
    "division.php": ("<?php\necho intdiv((int) fgets(STDIN), 0); // BUG", "DivisionByZeroError"),
    "division.rb": ("n = gets.to_i\nputs n / 0 # BUG", "ZeroDivisionError"),
}  # fmt: skip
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
    source, words = BUGS[name]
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
    space.write({"a.cpp": BUGS["index.cpp"][0], "1.in": "3\n", "1.out": "0\n"})
    assert "a.cpp:6: index out of range" in space.run("a.cpp", "--debug").only["message"]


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
    assert [one["explanation"] for one in space.run().results] == [None, None]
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
    space.write(
        {
            "a.cpp": CPP % (VECTOR if "vector" in code else "", code),
            "1.in": "100000\n",
            "1.out": "7\n",
        }
    )
    assert words in space.run("--explain").only["explanation"]
