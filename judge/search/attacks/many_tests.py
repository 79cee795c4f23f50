"""As many tests as one input may hold, each of them tiny."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import cycle, islice

from judge.input_spec.generate.style import LOW_SPREAD
from judge.input_spec.language.checking import violation
from judge.input_spec.language.expressions import Name
from judge.search.attacks.code import Code
from judge.search.attacks.draft import Draft, Fill, Unfit
from judge.search.attacks.targets import Targets

_FEWEST_TESTS = 100
_DIFFERENT_TESTS = 20
_FEWER = 30  # The control has this many times fewer tests.


def tiny_tests(code: Code, targets: Targets) -> Iterator[Fill]:
    tests = targets.description.tests
    if tests and isinstance(tests.count, Name):
        yield partial(_tiny_tests, tests.key, tests.count.name)


def _tiny_tests(key: str, counter: str, draft: Draft) -> str:
    targets = draft.targets
    count = min(targets.most(counter, _FEWEST_TESTS), draft.size)
    if count < _FEWEST_TESTS:
        raise Unfit
    if draft.is_control:  # About as much input, in fewer and larger tests.
        draft.start({counter: (count // _FEWER,)}, spreads=LOW_SPREAD, size=count)
        return ""
    least = dict.fromkeys(targets.generator.sizes.names, (1, 2))
    draft.start(least | {counter: (_DIFFERENT_TESTS,)}, spreads=LOW_SPREAD, size=1)
    different = draft.values[key]
    while count >= _FEWEST_TESTS:
        draft.values |= {counter: count, key: list(islice(cycle(different), count))}
        if not violation(targets.description, draft.values):
            return f"{count:,} tiny tests"
        count = count * 2 // 3  # A sum over all tests is bounded.
    raise Unfit
