"""A packed input comes out byte for byte, and only one that packs well is packed."""

import subprocess
import sys
from random import Random

import pytest

from judge.formats.packed_input import printing_script

TEXTS = {
    "a path": b"30000\n" + b"".join(b"%d %d\n" % (at, at + 1) for at in range(1, 30000)),
    "multiples": b" ".join(b"%d" % (107897 * at) for at in range(-9000, 9000)),
    "periodic": b"ab" * 100_000 + b"\n",
    "odd signs": b"".join(b'00%d 1.50 %%d|%% """ \\ \xff -0 %s\n' % (at, b"9" * 50) for at in range(3000)),
}  # fmt: skip


@pytest.mark.parametrize("name", TEXTS)
def test_a_short_script_prints_a_regular_text(name):
    script = printing_script(TEXTS[name], 20_000)
    assert subprocess.check_output([sys.executable, "-I", "-"], input=script) == TEXTS[name]


@pytest.mark.parametrize("count", [1200, 50_000])
def test_random_values_do_not_fit(count):
    text = " ".join(map(str, Random(1).sample(range(10**9), count))).encode()
    assert printing_script(text, 5000) is None
