"""Finding which of the tests in one input make it fail."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Sequence

from judge.input_spec.generate.chooser import Chooser
from judge.input_spec.generate.generator import InputGenerator
from judge.input_spec.language.expressions import Values
from judge.input_spec.language.layout import write
from judge.input_spec.shrink.text import spans

STATE_LEFT_OVER = "So state that is left over from an earlier test is the likely bug."


def with_tests(generator: InputGenerator, values: Values, tests: Sequence[int]) -> bytes | None:
    """Write an input with only these of its tests. It is None if that would be invalid."""
    repeat = generator.description.tests
    assert repeat
    rows = values[repeat.key]
    hints = values | {repeat.key: [rows[at] for at in tests]}
    hints |= {name: values[name] - len(rows) + len(tests) for name in repeat.count.names}
    built = generator.attempt(Chooser(), hints)
    is_whole = built is not None and built[repeat.key] == hints[repeat.key]
    return write(generator.description.layout, built) if built and is_whole else None


def failing_tests(count: int, fails: Callable[[Sequence[int]], bool]) -> list[int]:
    """Give the first test that fails, after the fewest earlier ones that it needs to fail.

    All `count` tests together must fail.
    """
    last = bisect_left(range(1, count), True, key=lambda length: fails(range(length)))
    if not last or fails([last]):
        return [last]
    before = list(range(last))
    for start, end in spans(last):
        fewer = [test for test in before if not start <= test < end]
        if fewer and fewer != before and fails([*fewer, last]):
            before = fewer
    return [*before, last]
