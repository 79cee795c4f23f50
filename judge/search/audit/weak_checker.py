"""Finding out whether a checker accepts outputs that were spoiled on purpose."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from judge.content import Bytes
from judge.execution.executor import Executor
from judge.judging.checking import check
from judge.model.verdict import Verdict
from judge.search.audit.subject import Check, Subject

_CASES = 6  # For each checker.
_WORD = re.compile(rb"\S+")
_NUMBER = re.compile(rb"-?\d{1,200}(\.\d+)?")


def _without_last_word(output: bytes) -> bytes | None:
    words = list(_WORD.finditer(output))
    return output[: words[-1].start()].rstrip() + b"\n" if len(words) > 1 else None


def _with_word_changed(output: bytes, where: float) -> bytes | None:
    words = list(_WORD.finditer(output))
    word = words[round(where * (len(words) - 1))]
    new = word[0] + b"?"
    if number := _NUMBER.fullmatch(word[0]):
        new = b"%d%s" % (2 * abs(int(word[0].partition(b".")[0])) + 7, number[1] or b"")
    return output[: word.start()] + new + output[word.end() :]


# Another answer may be right too, so a changed word counts only if it is accepted every time.
_SPOILS: list[tuple[str, Callable[[bytes], bytes | None], bool]] = [
    ("an empty output", lambda _: b"", False),
    ("an output without its last word", _without_last_word, False),
    ("an output whose first word is changed", partial(_with_word_changed, where=0), True),
    ("an output whose middle word is changed", partial(_with_word_changed, where=0.5), True),
    ("an output whose last word is changed", partial(_with_word_changed, where=1), True),
]


def checker_faults(executor: Executor, subject: Subject) -> Iterator[str]:
    if subject.plan.problem.is_interactive:
        return
    by_checker: dict[object, list[Check]] = {}
    for one in sorted(subject.suite, key=lambda one: one.seconds):
        if one.part in one.case.expected:
            by_checker.setdefault(one.case.checker, []).append(one)
    for checks in by_checker.values():
        outputs = [(one, _output(executor, subject, one)) for one in checks[:_CASES]]
        tried: set[tuple[bytes | None, ...]] = set()
        for what, spoil, needs_all in _SPOILS:
            spoiled = [(one, spoil(output)) for one, output in outputs if output.strip()]
            if (texts := tuple(text for _, text in spoiled)) in tried:
                continue
            tried.add(texts)
            names = [one.case.name for one, text in spoiled if _accepts(executor, one, text)]
            if names and (len(names) == len(spoiled) or not needs_all):
                yield f"the checker accepts {what}, as on the case {names[0]}"


def _output(executor: Executor, subject: Subject, one: Check) -> bytes:
    job = subject.plan.job(subject.solution, replace(one.case, expected={}), one.part)
    answer = executor.run(job).answer
    return answer.read() if answer else b""


def _accepts(executor: Executor, one: Check, text: bytes | None) -> bool:
    if text is None:
        return False
    expected = one.case.expected[one.part]
    return check(executor.session, one.case, one.part, expected, Bytes(text)).verdict is Verdict.AC
