"""Faults of a suite that need no mutant: cases that repeat, and a checker that accepts too much."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from judge.content import Bytes, digest_of
from judge.execution.executor import Executor
from judge.judging.checkers.streams import tidy_lines
from judge.judging.checking import check
from judge.model.problem import Case
from judge.model.verdict import Verdict
from judge.search.audit.subject import Subject
from judge.search.inputs import ExpectedRun

_CASES = 6  # For each checker.
_WORD = re.compile(rb"\S+")
_NUMBER = re.compile(rb"-?\d{1,200}(\.\d+)?")


def duplicates(cases: Sequence[Case]) -> tuple[tuple[str, ...], ...]:
    """Group the cases that give a solution the same input, and ask for the same parts."""
    alike: dict[object, list[str]] = {}
    for case in (case for case in cases if case.has_input and not case.obstacle):
        files = sorted((name, text.digest()) for name, text in case.files.items())
        given = case.arguments, case.environment, case.interactor_arguments, repr(files)
        key = digest_of(tidy_lines(case.input)), given, frozenset(case.expected)
        alike.setdefault(key, []).append(case.name)
    return tuple(tuple(names) for names in alike.values() if len(names) > 1)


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
    by_checker: dict[object, list[ExpectedRun]] = {}
    for run in sorted(subject.suite, key=lambda run: run.seconds):
        if run.part in run.case.expected:
            by_checker.setdefault(run.case.checker, []).append(run)
    for runs in by_checker.values():
        outputs = [(run, _output(executor, subject, run)) for run in runs[:_CASES]]
        tried: set[tuple[bytes | None, ...]] = set()
        for what, spoil, needs_all in _SPOILS:
            spoiled = [(run, spoil(output)) for run, output in outputs if output.strip()]
            if (texts := tuple(text for _, text in spoiled)) in tried:
                continue
            tried.add(texts)
            names = [run.case.name for run, text in spoiled if _accepts(executor, run, text)]
            if names and (len(names) == len(spoiled) or not needs_all):
                yield f"the checker accepts {what}, as on the case {names[0]}"


def _output(executor: Executor, subject: Subject, run: ExpectedRun) -> bytes:
    job = subject.plan.job(subject.solution, replace(run.case, expected={}), run.part)
    answer = executor.run(job).answer
    return answer.read() if answer else b""


def _accepts(executor: Executor, run: ExpectedRun, text: bytes | None) -> bool:
    if text is None:
        return False
    expected = run.case.expected[run.part]
    return check(executor.session, run.case, run.part, expected, Bytes(text)).verdict is Verdict.AC
