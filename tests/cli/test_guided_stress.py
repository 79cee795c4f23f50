"""`judge stress` finds a bug that only one value in a billion shows."""

import pytest
from driver import need

WRONG = {
    "a.c": """#include <stdio.h>
int main() { long a, b; scanf("%ld %ld", &a, &b); puts(7 * a - 5 * b > 1234567 ? "yes" : "no"); }""",
    "a.py": "a, b = map(int, input().split())\nprint('yes' if 7 * a - 5 * b > 1234567 else 'no')",
}
FILES = {
    "brute.py": WRONG["a.py"].replace(">", ">="),
    "a.yaml": "input_format: a b\nconstraints: 10^8 <= a, b <= 10^9\n",
    "a1.in": "200000000 100000000\n",
    "a1.out": "yes\n",
}


@pytest.mark.parametrize("name", WRONG)
def test_an_exact_boundary_is_found(space, name):
    need("gcc")
    space.write({name: WRONG[name], **FILES})
    options = "--seed", "1", "--time", "60s", "--shrink-time", "0.2s", "--format", "json"
    done = space.judge("stress", name, *options)
    a, b = map(int, done.json["finding"]["input"].split())
    assert (done.status, 7 * a - 5 * b) == (1, 1234567)
