"""The settings `input_format` and `constraints`, when they are pasted from a statement."""

import re
import subprocess
import sys
from pathlib import Path
from textwrap import indent

import pytest

from judge.errors import JudgeError
from judge.formats.native.input_description import read_description
from judge.input_spec.language.checking import objection

LE, TIMES = "\u2264", "\u00d7"


def saved(folder: Path, input_format: str, constraints: str) -> Path:
    settings = {"input_format": input_format, "constraints": constraints}
    text = "".join(f"{key}: |\n{indent(lines, '  ', bool)}\n" for key, lines in settings.items())
    (path := folder / "a.yaml").write_text(text)
    return path


@pytest.mark.parametrize(
    ("input_format", "constraints", "valid", "invalid"),
    [
        (
            "n m\nu_1 v_1\n\\vdots\nu_m v_m",
            f"\u2022 1 {LE} n, m {LE} 9\n\u2022 1 {LE} u_i < v_i {LE} n\nAll values are integers.",
            "3 1\n1 3",
            "3 1\n3 3",
        ),
        (
            "r c\ng_{1,1}g_{1,2}...g_{1,c}\n:\ng_{r,1}g_{r,2}...g_{r,c}",
            "1 <= r, c <= 9\ng_{i,j} is `o` or `x`.",
            "1 2\nox",
            "1 2\noxo",
        ),
        ("w", "1 <= |w| <= 9\nw consists of lowercase English letters.", "abc", "aBc"),
        ("w", "|w| = 2\nEach character of w is `L` or `R`.", "LR", "LU"),
        ("N\nZ1 Z2 \u2026 ZN", f"1{LE}N{LE}9\n1{LE}Zi{LE}N", "2\n2 2", "2\n1 3"),
        ("n\nz_1 z_2 .. z_n", "1 <= n <= 9\n1 <= z_i <= 9\ndistinct(z)", "2\n1 2", "2\n1 1"),
        (
            "N\nZ \n1\n\u200b\n  \u2026 Z \nN\n\u200b\n ",
            f"1{LE}N{LE}10 \n5\n \n1{LE}Z \ni\n\u200b\n {LE}10 \n9\n ",
            "2\n2 1000000000",
            "1\n1000000001",
        ),
        ("n\nz_2\n:\nz_n", "2 <= n <= 9\n1 <= z_i < i", "3\n1\n2", "3\n1\n3"),
        (
            "q\nquery_1\n:\nquery_q\n\n1 p\n2 p w",
            "1 <= q, p, w <= 9",
            "2\n1 5\n2 5 6",
            "1\n1 5 6",
        ),
    ],
)
def test_pasted_settings_describe_the_input(
    tmp_path: Path, input_format: str, constraints: str, valid: str, invalid: str
) -> None:
    description = read_description(saved(tmp_path, input_format, constraints), pytest.fail)
    assert objection(description, valid.encode()) is None
    assert objection(description, invalid.encode())


@pytest.mark.parametrize(
    ("constraints", "most", "warns"),
    [
        (f"1 {LE} n {LE} 2\u22c5105", 200_000, True),
        (f"1 <= n <= 2{TIMES}105", 200_000, True),
        (f"1 {LE} n {LE} 109", 10**9, True),
        (f"1 {LE} n {LE} 231\u22121", 2**31 - 1, True),
        (f"1 {LE} n {LE} 230", 230, True),
        ("1 <= n <= 105", 105, False),
        (f"1 {LE} n {LE} 105\nn {LE} 10^9", 105, False),
        (f"1 {LE} n {LE} 1000", 1000, False),
    ],
)
def test_a_lost_superscript_is_shown(
    tmp_path: Path, constraints: str, most: int, warns: bool
) -> None:
    warnings: list[str] = []
    description = read_description(saved(tmp_path, "n", constraints), warnings.append)
    assert objection(description, b"%d" % most) is None
    assert objection(description, b"%d" % (most + 1))
    assert ["a.yaml:4: " in warning for warning in warnings] == [True] * warns


@pytest.mark.parametrize(
    ("input_format", "constraints", "lines"),
    [
        ("n\nz_1\n:\nz_n", "1 <= n <=\nThe polygon is convex.\n1 <= z_i <= y", [7, 8, 9]),
        ("n\nm\nk", "1 <= m <= 9", [2, 4]),
        ("n\na[m]\nb[n\nc", "1 <= n, c <= 9\n1 <= a, b <= 9\nc >", [3, 4, 9]),
        ("n\nz_1 ... z_k", "1 <= n, z <= 9\nAll values are even integers, I think.", [3]),
        ("q\nquery_1\n:\nquery_q", "1 <= q <= 9", [3]),
        ("n", "1 <= n <= 9\nThe length of $S$ is between $1$ and $10$.", [5]),
        ("x", "0 <= x <= 9\nx is a real number.", [5]),
    ],
)
def test_all_errors_are_reported_at_once(
    tmp_path: Path, input_format: str, constraints: str, lines: list[int]
) -> None:
    with pytest.raises(JudgeError) as caught:
        read_description(saved(tmp_path, input_format, constraints), pytest.fail)
    assert list(map(int, re.findall(r"a\.yaml:(\d+)", str(caught.value)))) == lines


def test_ordinary_settings_load_no_reader_of_statements(tmp_path: Path) -> None:
    path = saved(tmp_path, "n\na_1 ... a_n", f"1 {LE} n {LE} 2{TIMES}10^5\n1 <= a <= 105")
    program = (
        "import sys, pathlib\n"
        "from judge.formats.native.input_description import read_description\n"
        "read_description(pathlib.Path(sys.argv[1]), print)\n"
        "print([name for name in sys.modules if 'from_statement' in name])"
    )
    assert subprocess.check_output([sys.executable, "-c", program, path], text=True) == "[]\n"
