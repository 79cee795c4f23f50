"""Everyday bugs, each with an ordinary generator, a right solution and a wrong one.

`in_cpp` is the same generator in C++.
`smallest` is the fewest words in any failing input that the generator can print.
"""

from __future__ import annotations

from typing import NamedTuple


class Bug(NamedTuple):
    name: str
    generator: str
    reading: str
    right: str
    wrong: str
    smallest: int

    @property
    def in_cpp(self) -> str:
        return f"{CPP_START}{IN_CPP[self.name]} }}"


def a_list(low: int, high: int, shortest: int = 1) -> str:
    return (
        f"n = randint({shortest}, 50); print(n); print(*(randint({low}, {high}) for _ in range(n)))"
    )


CPP_START = """#include <bits/stdc++.h>
using namespace std;
mt19937_64 engine;
long long between(long long low, long long high) { return low + engine() % (high - low + 1); }
vector<long long> drawn(int n, long long low, long long high) {
    vector<long long> a(n);
    for (auto &x : a) x = between(low, high);
    return a;
}
void line(const vector<long long> &a) {
    for (size_t i = 0; i < a.size(); i++) cout << a[i] << " \\n"[i + 1 == a.size()];
}
int a_list(long long low, long long high) {
    int n = between(1, 50);
    line({n}), line(drawn(n, low, high));
    return n;
}
int main(int, char **words) { engine.seed(atoll(words[1]));
"""
IN_CPP = {
    "off by one": "a_list(1, 1000);",
    "overflow": "a_list(1, 1e9);",
    "duplicates": "a_list(1, 100);",
    "ties": "a_list(1, 30);",
    "all negative": "a_list(-1000, 100);",
    "crash": "a_list(-20, 20);",
    "empty range": """int n = a_list(1, 100), q = between(1, 20); line({q});
        while (q--) { int l = between(0, n); line({l, between(l, n)}); }""",
    "several lists": """auto sizes = drawn(2, 1, 30); line(sizes);
        for (int n : sizes) { auto a = drawn(n, 1, 200); sort(a.begin(), a.end()); line(a); }""",
    "graph": """int n = between(2, 15), m = between(1, 25); line({n, m});
        while (m--) { int u = between(1, n); line({u, (u + between(0, n - 2)) % n + 1}); }""",
    "several tests": "int t = between(1, 10); line({t}); while (t--) a_list(1, 100);",
    "permutation": """int n = between(1, 40); vector<long long> a(n); iota(a.begin(), a.end(), 1);
        shuffle(a.begin(), a.end(), engine); line({n}), line(a);""",
    "grid": """int h = between(1, 12), w = between(1, 12); line({h, w});
        while (h--) { auto a = drawn(w, 0, 9); for (auto &x : a) x = x < 3; line(a); }""",
}
LIST = "n = int(input()); a = list(map(int, input().split()))"
BUGS = [
    Bug("off by one", a_list(1, 1000), LIST, "print(max(a))", "print(max(a[:-1] or a))", 3),
    Bug(
        "overflow",
        a_list(1, 10**9),
        LIST,
        "print(sum(a))",
        "print((sum(a) + 2**31) % 2**32 - 2**31)",
        4,
    ),
    Bug("duplicates", a_list(1, 100), LIST, "print(*sorted(a))", "print(*sorted(set(a)))", 3),
    Bug(
        "ties", a_list(1, 30), LIST, "print(a.index(max(a)))", "print(max(zip(a, range(n)))[1])", 3
    ),
    Bug("all negative", a_list(-1000, 100), LIST, "print(max(a))", "print(max(0, *a))", 2),
    Bug(
        "crash",
        a_list(-20, 20),
        LIST,
        "print(sum(100 // x for x in a if x))",
        "print(sum(100 // x for x in a))",
        2,
    ),
    Bug(
        "empty range",
        a_list(1, 100)
        + "\nq = randint(1, 20); print(q)"
        + "\nfor _ in range(q): l = randint(0, n); print(l, randint(l, n))",
        LIST + "; ranges = [list(map(int, input().split())) for _ in range(int(input()))]",
        "for l, r in ranges: print(sum(a[l:r]))",
        "for l, r in ranges: print(sum(a[l:r] or a[:1]))",
        5,
    ),
    Bug(
        "several lists",
        "n, m = randint(1, 30), randint(1, 30); print(n, m)"
        "\nfor size in (n, m): print(*sorted(randint(1, 200) for _ in range(size)))",
        "input(); a, b = (list(map(int, input().split())) for _ in 'ab')",
        "print(*sorted(a + b))",
        "print(*sorted(a + [x for x in b if x not in a]))",
        4,
    ),
    Bug(
        "graph",
        "n = randint(2, 15); m = randint(1, 25); print(n, m)"
        "\nfor _ in range(m): print(*sample(range(1, n + 1), 2))",
        "n, m = map(int, input().split()); edges = [input().split() for _ in range(m)]"
        "\ndef reach(edges, seen=frozenset('1')):"
        "\n    more = seen | {v for u, v in edges if u in seen}"
        "\n    return len(seen) if more == seen else reach(edges, more)",
        "print(reach(edges + [edge[::-1] for edge in edges]))",
        "print(reach(edges))",
        4,
    ),
    Bug(
        "several tests",
        "t = randint(1, 10); print(t)\nfor _ in range(t): " + a_list(1, 100),
        "tests = [input() and list(map(int, input().split())) for _ in range(int(input()))]",
        "for a in tests: print(max(a))",
        "best = 0\nfor a in tests: best = max(best, *a); print(best)",
        5,
    ),
    Bug(
        "permutation",
        "r = Random(); n = r.randint(1, 40); a = list(range(1, n + 1))"
        "\nr.shuffle(a); print(n); print(*a)",
        LIST,
        "print(sum(x > y for i, x in enumerate(a) for y in a[i:]))",
        "print(sum(x > y for x, y in zip(a, a[1:])))",
        4,
    ),
    Bug(
        "grid",
        "h, w = randint(1, 12), randint(1, 12); print(h, w)"
        "\nfor _ in range(h): print(*(int(random() < 0.3) for _ in range(w)))",
        "h, w = map(int, input().split()); g = [input().split() for _ in range(h)]",
        "print(sum(row.count('1') for row in g))",
        "print(sum(row[:h].count('1') for row in g))",
        4,
    ),
]
