"""Which sources may use the precompiled header, and which words of a flag are paths."""

import pytest

from judge.building.flags import anchored_flags
from judge.building.precompiled import header_text

INCLUDE = "#include <bits/stdc++.h>\n"


@pytest.mark.parametrize(
    ("above", "is_usable"),
    [
        ("\ufeff// a \\ b\r\n/* #define X\n */\n", True),
        ('#pragma GCC optimize("O3")\n#pragma GCC optimize ("unroll-loops") // fast\n', True),
        ('#pragma GCC target("avx2")\n', False),  # It would set __AVX2__.
        ('#pragma GCC optimize("O3,Ofast")\n', False),
        ("#define NDEBUG\n", False),
        ("#pragma pack(1)\n", False),
        ('#include "mine.h"\n', False),
        ("#if 0\n", False),
        ("// the next line is a comment too \\\n", False),
        ('#pragma GCC optimize("O3") \\\n', False),
        ("/* ", False),
    ],
)
def test_only_lines_that_change_nothing_may_be_above_the_include(above, is_usable):
    assert (header_text((above + INCLUDE).encode()) is not None) == is_usable


def test_a_flag_that_is_no_path_is_left_alone(space):
    space.write({"2021/x": "", "c/x": "", "a.h": "", "lib.a": ""})
    words = (
        "--edition",
        "2021",
        "-x",
        "c",
        "-DFILE=a.h",
        "-include",
        "bits/stdc++.h",
        "-I{folder}",
    )
    assert anchored_flags((*words, "lib.a"), space.root) == (*words, f"{space.root}/lib.a")
