"""Instrumented builds, with the real compilers."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import pytest

from judge.building.table import Languages
from judge.content import Bytes
from judge.judging.profiling import Profiler
from judge.judging.profiling.counts import EQUAL, read_profile
from judge.judging.session import Observer, Session, Settings
from judge.model.limits import Limits
from judge.model.problem import Source
from judge.sandbox.execution import Execution

# Each loops n times. It then crashes if n is 4321, and a negative n makes it loop for ever.
LOOPS = {
    "a.c": """#include <stdio.h>
#include <stdlib.h>
int main(void) {
    long n;
    if (scanf("%ld", &n) != 1) return 1;
    for (volatile long i = 0; i != n; i++);
    if (n == 4321) abort();
}
""",
    "a.rs": """fn main() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    let (n, mut i): (i64, i64) = (line.trim().parse().unwrap(), 0);
    while std::hint::black_box(i) != n { i += 1; }
    if std::hint::black_box(n) == 4321 { std::process::abort(); }
}
""",
    "a.py": """'''A docstring.'''
from __future__ import annotations
import os
LIMIT = 4000 + 321
n, i = int(input()), 0
while i != n:
    i += 1
if 0 <= n == LIMIT:
    os._exit(3)
""",
}
LOOPS["a.pypy"] = LOOPS["a.py"]
TOOLS = {".c": "gcc", ".cpp": "g++", ".rs": "rustc", ".py": "python3", ".pypy": "pypy3"}
# The time of each goes into the library, from the line that is marked.
BUSY = {
    "b.cpp": """#include <algorithm>
#include <vector>
int main() {
    std::vector<int> a(100000);
    for (int i = 0; i < 100000; i++) a[i] = i * 7919 % 10007;
    for (int i = 0; i < 100000; i++)
        std::sort(a.begin(), a.end());  // here
    return a[5];
}
""",
    "b.py": """a = list(range(100000))
for i in range(100000):
    found = -1 in a  # here
    last = i
""",
}


@pytest.fixture
def session(tmp_path: Path) -> Iterator[Session]:
    with Session(tmp_path, Languages(), Settings(jobs=1), Observer()) as session:
        yield session


def profiler_of(session: Session, name: str, text: str, untrusted: bool = False) -> Profiler:
    assert session.root
    path = session.root / name
    if not shutil.which(tool := TOOLS.get(path.suffix, "sh")):
        pytest.skip(f"{tool} is not installed")
    path.write_text(text)
    return Profiler(session, Source(path, untrusted=untrusted))


@pytest.mark.parametrize(
    ("name", "untrusted"), [*((name, False) for name in LOOPS), ("a.c", True), ("a.py", True)]
)
def test_a_run_has_counts_however_it_ends(session: Session, name: str, untrusted: bool) -> None:
    profiler = profiler_of(session, name, LOOPS[name], untrusted)
    small, again, crashed = (profiler.profile(b"%d\n" % n, 5) for n in (100, 100, 4321))
    endless = profiler.profile(b"-1\n", 0.3)
    assert small and again and crashed and endless
    assert small.counts == again.counts
    assert small.cost + 4000 < crashed.cost < endless.cost
    assert endless.is_cut_short and not crashed.is_cut_short
    assert 4321 in small.constants
    newly_equal = (bits & ~small.sides.get(at, 0) for at, bits in crashed.sides.items())
    assert any(bits & EQUAL for bits in newly_equal)
    assert 4321 - 100 in map(abs, small.differences.values())


def test_python_counts_the_users_modules_and_not_the_library(session: Session) -> None:
    assert session.root
    (session.root / "helper.py").write_text(
        "def squares(n):\n    return [i * i for i in range(n)]\n"
    )
    text = "import heapq, helper\na, b = map(int, input().split())\nhelper.squares(a)\nheapq.nsmallest(3, range(b))\n"
    profiler = profiler_of(session, "a.py", text)
    base, own, library = (profiler.profile(text, 5) for text in (b"0 0", b"500 0", b"0 500"))
    assert base and own and library
    assert (own.cost, library.cost) == (base.cost + 500, base.cost)


@pytest.mark.parametrize("name", BUSY)
def test_time_in_the_library_counts_for_the_users_line(session: Session, name: str) -> None:
    if not shutil.which("addr2line"):
        pytest.skip("addr2line is not installed")
    hottest = profiler_of(session, name, BUSY[name]).hot_lines(b"", 0.4)[0]
    assert hottest.file.name == name
    assert (
        hottest.text.endswith("here") and hottest.text in BUSY[name].split("\n")[hottest.line - 1]
    )
    assert hottest.share > 0.7


@pytest.mark.parametrize(("name", "text"), [("a.sh", "echo 1"), ("a.c", "not C")])
def test_there_is_no_profile_without_a_build(session: Session, name: str, text: str) -> None:
    profiler = profiler_of(session, name, text)
    assert profiler.profile(b"", 1) is None
    assert profiler.hot_lines(b"", 1) == []


@pytest.mark.parametrize("data", [b"", b"abc", b"\xff" * 9001, b"\x7f" * 9001])
def test_a_spoiled_file_of_counts_is_harmless(tmp_path: Path, data: bytes) -> None:
    (tmp_path / "counts").write_bytes(data)
    run = Execution(0, None, 0, 0, 0, Bytes(), "", Limits())
    profile = read_profile(tmp_path / "counts", run)
    assert profile is None or len(profile.counts) < 100
