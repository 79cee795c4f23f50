"""What the table looks like."""

import pytest
from driver import ECHO, SUM
from wcwidth import wcswidth


def test_a_failure_is_shown_once_with_a_grid_diff(space):
    cases = "cases:\n  - input: go\n    expected: |\n      .O.\n      OOO\n"
    wrong = "import sys; input(); print('.O.\\nO.O'); print('hm', file=sys.stderr)"
    out = space.problem(cases, a_py=wrong, b_py=wrong).judge("run").out
    assert out.count("again:") == 1
    assert (
        """\
WA  a, b on 1  (case from cases/p.yaml:2)
  first difference at line 2, column 2
  input
  | go
  expected    actual      1 cell off
  .O.         .O.         ---
  OOO         O.O         -x-
  stderr
  | hm
  again: judge run p -s a -s b -k 1
"""
        in out
    )


def test_a_declared_failure_takes_a_line(space):
    cases = "cases: [{input: 2 3, expected: 5}]\nsolutions: {b: {expect: WA}}"
    out = space.problem(cases, a_py=SUM, b_py="print(8)").judge("run").out
    assert "WA ×1  b, as declared; on 1: expected 5, got 8 (off by +3)\n" in out
    assert "again:" not in out


def test_names_and_values_stay_text(space):
    names = ["007", "1e3", "[bold]x[/bold]", "漢字漢字", "a|b*<i>"]
    cases = "cases:\n" + "".join(f"- {{name: '{n}', input: x, expected: y}}\n" for n in names)
    space.problem(cases, a_py=r"import os; os.write(1, b'\x1b[2J\xff\xe2\x80\xae')")
    out = space.judge("run").out
    rows = out.split("\n")[4:9]
    assert [row.split()[0] for row in rows] == names
    assert len({wcswidth(row[: row.index("WA")]) for row in rows}) == 1
    assert r"\x1b[2J\xff\u202e" in out and "\x1b" not in out
    assert r"| a\|b\*\<i\>" in space.judge("run", "--format", "markdown").out


def test_colour_follows_the_terminal_and_no_color(space):
    space.problem(a_py=SUM)
    assert "\x1b[32mAC" in space.judge("run", FORCE_COLOR="1").out
    assert "\x1b" not in space.judge("run", FORCE_COLOR="1", NO_COLOR="1").out
    assert "\x1b" not in space.judge("run").out


@pytest.mark.parametrize("width", [80, 160])
def test_twelve_solutions_fit(space, width):
    space.problem(**{f"a_rather_long_name_{n}_sh": f"echo {5 + n // 11}" for n in range(12)})
    out = space.judge("run", COLUMNS=str(width)).out
    assert max(map(wcswidth, out.split("\n"))) <= width
    assert out.count("AC ") == 11


def test_passing_rows_fold(space):
    cases = "cases:\n" + "".join(f"- {{input: {n}, expected: {n}}}\n" for n in range(1000))
    out = space.problem(cases, a_sh="read n; echo $((n == 700 ? 0 : n))").judge("run").out
    assert len(out.split("\n")) < 30
    assert "\n701 " in out and "999 more  AC ×999" in out


def test_one_wrong_line_in_a_large_output(space):
    rows = [b"%d\n" % n for n in range(300_000)]
    space.problem("", a_py=ECHO).write({"cases/p/1.out": b"".join(rows)})
    rows[200_000] = b"200x00\n"
    out = space.write({"cases/p/1.in": b"".join(rows)}).judge("run").out
    assert len(out) < 3000
    for phrase in ("line 200,001, column 4", "199,997 lines above", "99,996 lines below"):
        assert phrase in out
