"""The changes that an audit makes, and the bounds that it looks for."""

import subprocess

import pytest
from driver import need

from judge.formats.native.input_description import read_description
from judge.search.audit.bounds import unreached
from judge.search.mutants.change import edited
from judge.search.mutants.operators import changes_in
from judge.search.mutants.schemata import VARIABLE, batch_of
from judge.search.mutants.syntax import Syntax

FRAMES = {
    "python": "{}",
    "javascript": "{}",
    "c": "int main() {{ {} }}",
    "cpp": "int main() {{ {} }}",
    "java": "class A {{ void f() {{ {} }} }}",
    "rust": "fn main() {{ {} }}",
    "go": "package main\nfunc main() {{ {} }}",
}


def changed_sources(grammar, code):
    source = FRAMES[grammar].format(code).encode()
    return [edited(source, change.edits).decode() for change in changes_in(Syntax(grammar, source))]


@pytest.mark.parametrize(
    ("grammar", "code", "mistakes"),
    [
        ("python", "for i in range(n): x = min(x, a[i]) % m", ["range(n - 1)", "max(", "a[i - 1]", "a[i]))"]),
        ("python", "best = -10**18\nif 0 < a <= b or c: x %= 7", ["best = 0", "0 <= a", "a < b", "or False", ": pass", "if False:"]),
        ("c", "long long s = 0; s = (s + 1LL * a) % M;", ["int s", "s = 1;", "1 * a", "a));"]),
        ("cpp", "double best = a[0]; v.clear(); x = std::max<int>(x, abs(y));", ["float best", "best = 0", "; {} x", "min<int>", "(x, (y))"]),
        ("java", "long s = in.nextLong(); for (int i = 0; i < n; i++) s = Math.max(s, 2) % 5;", ["int s = in.nextInt()", "i <= n", "i < n - 1", "Math.min", "2));"]),
        ("rust", 'let mut s: i64 = i64::MIN; for i in 0..n { println!("{}", s.max(i) % m); }', ["i32 = i32::MIN", "i64 = 0", "0..n - 1", "s.min(", "(i)));"]),
        ("go", "var s int64 = 0; for i := 0; i <= n; i++ { s += a * b % m }", ["int32", "i < n", "i := 1", "<< 32 >> 32", "(a * b) }"]),
        ("javascript", "let s = BigInt(x) + 1n; if (a >= b) t += Math.min(a, b) % m;", ["Number(x) + 1;", "a > b", "if (false)", "Math.max", "t = Math"]),
    ],
)  # fmt: skip
def test_the_usual_mistakes_are_made(grammar, code, mistakes):
    made = changed_sources(grammar, code)
    assert [text for text in mistakes if not any(text in source for source in made)] == []
    assert len(set(made)) == len(made)


@pytest.mark.parametrize(
    ("grammar", "code"),
    [
        ("python", 'assert a < 3\nprint("%d" % x, "a < b")  # 1 + 2\ndef unused(): return 1 + 2'),
        ("python", 'if __name__ == "__main__": raise SystemExit(2)'),
        ("cpp", "assert(n <= 100); cerr << n + 1; return 0;"),
    ],
)
def test_checks_texts_and_unused_code_are_left_alone(grammar, code):
    assert changed_sources(grammar, code) == []


@pytest.mark.parametrize(
    ("grammar", "source", "mistakes"),
    [
        ("c", "#define F(n) ((n) == 7 ? 70 : (n) + 1) // f\nint main() { F(x); }", ["(n) <= 7", "71", "(0 ? 70", "+ 2) // f"]),
        ("c", "#define R(x) /* r */ if (x < y) \\\r\n  x = 0\r\nint main() { R(a); }", ["x <= y", "{}\r\nint main"]),
        ("cpp", "#define F(a, b) ((a) - (b) * 2 < f(a))\nint main() { F(x, y); }", ["(a) + (b)", "2 <= f(a)"]),
        ("cpp", "#define INF 1e18\n#define N 5\nint main() { f(INF, N); }", ["INF 0", "N 6"]),
        ("cpp", "#define rep(i, n) for (int i = 0; i < (n); i++)\nint main() { rep(j, m) f(); }", ["i <= (n)", "i = 1"]),
        ("cpp", "#define G(a) x##a < y + z\nint main() { G(b); }", ["<= y", "y - z"]),
        ("cpp", "int main() { each(x : v) when(x >= y, {) }", ["x > y"]),
        ("rust", "macro_rules! f { ($a:expr) => { if $a < b { $a.max(c) } else { d } }; }\nfn main() { f!(x); }", ["$a <= b", "$a.min(c)", "if false"]),
        ("rust", "macro_rules! f { ($($a:expr),*) => { $( s += $a % m; )* }; }\nfn main() { f!(x); }", ["s = $a", "+= ($a);"]),
        ("rust", "fn main() { chmax!(best, a[i] + vec![x % m; n].len()); }", ["a[i] - vec", "a[i - 1]", "vec![(x); n]"]),
        ("rust", "fn main() { query! { from a where b <= c => d } }", ["b < c"]),
    ],
)  # fmt: skip
def test_macros_and_code_that_does_not_parse_are_changed_too(grammar, source, mistakes):
    changes = changes_in(Syntax(grammar, source.encode()))
    made = [edited(source.encode(), change.edits).decode() for change in changes]
    assert [text for text in mistakes if not any(text in changed for changed in made)] == []


@pytest.mark.parametrize(
    ("grammar", "source"),
    [
        ("cpp", "#define UNUSED(n) n + 2\n#define LOG(n) cerr << n + 2\nint main() { LOG(a); }"),
        ("rust", "macro_rules! f { ($a:expr) => { $a + 2 }; }\nfn main() { assert!(a < 2) }"),
        ("python", f"table = {[*range(20_000)]}"),
    ],
    ids=["cpp", "rust", "table"],
)
def test_unused_macros_and_large_tables_are_left_alone(grammar, source):
    assert changes_in(Syntax(grammar, source.encode())) == []


def test_one_build_of_many_changes_does_what_a_build_of_each_would(tmp_path):
    need("gcc")
    source = b"""#include <stdio.h>
        #define rep(i, n) for (int i = 0; i < (n); i++)
        int main() { int a = 50000, n = 3; unsigned u = 9; long long s = 1LL * a * a % 77777;
          rep(i, n) if (i == 1 || s < 0) continue; else s += (long long)u % 4 - i;
          s %= 1000; if (!n) s = 0;
          printf("%lld\\n", s); }"""
    changes = dict(
        enumerate((change for change in changes_in(Syntax("c", source)) if change.switch), 1)
    )

    def built(text, name):
        command = ["gcc", "-w", "-fwrapv", "-xc", "-", "-o", tmp_path / name]
        subprocess.run(command, input=text, check=True)
        return tmp_path / name

    def printed(program, number):
        return subprocess.run(program, env={VARIABLE: str(number)}, capture_output=True).stdout

    together = built(batch_of("c", source, changes).source, "all")
    alone = {0: printed(built(source, "one"), 0)}
    alone |= {n: printed(built(edited(source, one.edits), "one"), 0) for n, one in changes.items()}
    assert {number: printed(together, number) for number in alone} == alone
    assert len(set(alone.values())) > 12


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("1\n0 4\nab\n", ["largest n", "upper bound", "smallest length of s", "largest length of s"]),
        ("3\n1 1\n2 3\n3 3\nabc\n", ["smallest n", "smallest l", "largest r", "smallest length of s"]),
    ],
)  # fmt: skip
def test_each_bound_is_reached_only_by_a_value_at_it(tmp_path, text, left):
    constraints = "1 <= n <= 3\\n0 <= l <= r < 5\\nsum(r) <= 7\\ns matches [a-z]{1,3}"
    path = tmp_path / "p.yaml"
    path.write_text(f'input_format: "n\\nn lines: l r\\ns"\nconstraints: "{constraints}"')
    titles = [edge.title for edge in unreached(read_description(path, print), [text.encode()])]
    found = [title.removeprefix("the ").partition(" in `")[0] for title in titles if "next to" not in title]  # fmt: skip
    assert found == left and any("next to" in title for title in titles) == (text[0] == "1")
