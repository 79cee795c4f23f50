"""Signs, in how the programs behave on an input, that it is not one which they were written for.

A sign counts only if no sample shows it.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from judge.input_spec.infer.stretch import Departure
from judge.model.problem import Solution, Source
from judge.model.result import Result
from judge.planning.plan import Plan
from judge.search.inputs import Answer, Input
from judge.search.oracle import TOO_SLOW, Oracle
from judge.search.triage import SECONDS_WHEN_LARGE

_MOST_SAMPLES, _MOST_WITNESSES = 3, 2
_MORE_WORDS = b"2 1 3 2 1 2\n" * 3
_NOT_A_NUMBER = re.compile(r"\b(?:nan|inf|NaN|Infinity|None)\b")
_NEGATIVE = re.compile(r"(?<!\S)-(?:0\.0*)?[1-9]")
_LARGE = re.compile(r"(?<![\w.])[0-9]{9,19}(?![\w.])")
_INFINITIES = (10**9, 2 * 10**9, 10**18, 2**30, 2**31, 2**60, 2**63, 0x3F3F3F3F, 0x3F3F3F3F3F3F3F3F)
_NEAR_INFINITY = 1e-4
_READS_MORE, _UNSTABLE, _READS_LESS, _ALL_DIFFER = 0.95, 0.9, 0.6, 0.6
_EVIDENCE = 0.9  # A sign this strong shows that the reference itself cannot handle the input.
_OF_A_TESTED_SOLUTION = 0.3  # Its odd reading may be the very bug.


def _has_infinity(text: str) -> bool:
    numbers = map(int, _LARGE.findall(text))
    return any(abs(n / large - 1) < _NEAR_INFINITY for n in numbers for large in _INFINITIES)


# What programs print when there is no answer, though the statement promised one.
_ODD_OUTPUTS: tuple[tuple[Callable[[str], object], Departure], ...] = (
    (lambda text: not text.strip(), Departure("nothing", 0.85)),
    (_NOT_A_NUMBER.search, Departure("something that is not a number", 0.9)),
    # It may also be a true answer, so it does not outweigh a statement that was fully read.
    (_has_infinity, Departure("a number that programs use for infinity", 0.75, excuses=True)),
    (_NEGATIVE.search, Departure("a negative number", 0.25)),
)


class _Run(NamedTuple):
    has_failed: bool
    digest: str


class Signs:
    def __init__(self, oracle: Oracle, samples: Sequence[bytes]) -> None:
        self._oracle, self._samples = oracle, samples[:_MOST_SAMPLES]
        self._answers = [
            content.head(10_000).decode(errors="replace")
            for case in oracle.problem.cases
            for content in case.expected.values()
        ]
        self._alone = oracle.plan.selection.with_reference(None)
        self._plans: dict[Source, Plan] = {}
        self._runs: dict[tuple[Source, int, bool], _Run | None] = {}

    def of(self, answer: Answer) -> list[Departure]:
        signs = self._of(answer)
        return [own._replace(excuses=own.excuses or own.risk >= _EVIDENCE) for own in signs]

    def _of(self, answer: Answer) -> list[Departure]:
        reference, text = self._oracle.problem.reference, answer.input.text
        if not reference or not answer.trusted or self._oracle.problem.is_interactive:
            return []
        found = list(self._in_output(answer))
        if answer.input.is_large:
            return found
        found += self._in_reading(reference, "the reference", text)
        checked = answer.plan.problem.reference  # It may have been built with sanitizers.
        if checked and self._is_only_here(text, lambda given: self._varies(checked, given)):
            found.append(Departure("the reference's answer to it varies", _UNSTABLE))
        solutions = self._oracle.plan.selection.solutions
        tested = next(own for own in solutions if own.name == answer.symptoms[0].solution)
        if answer.symptoms[0].verdict not in TOO_SLOW:
            signs = self._in_reading(tested, tested.name, text)
            found += [sign._replace(risk=_OF_A_TESTED_SOLUTION) for sign in signs]
            found += self._in_witnesses(reference, tested, text)
        return found

    def _in_output(self, answer: Answer) -> Iterator[Departure]:
        outputs = [own.head(10_000).decode(errors="replace") for own in answer.trusted.values()]
        given = answer.input.text[:10_000].decode(errors="replace")
        for is_in, odd in _ODD_OUTPUTS if self._answers else ():
            if any(map(is_in, outputs)) and not any(map(is_in, [given, *self._answers])):
                yield odd._replace(text=f"the reference prints {odd.text}, unlike for the samples")

    def _in_reading(self, solution: Solution, title: str, text: bytes) -> Iterator[Departure]:
        def reads_more(given: bytes) -> bool:
            longer = given.rstrip(b"\n") + b"\n" + _MORE_WORDS
            return _differ(self._run(solution, given), self._run(solution, longer))

        def misses_no_line(given: bytes) -> bool:
            cut = self._run(solution, given.rstrip().rpartition(b"\n")[0] + b"\n")
            return cut is not None and not cut.has_failed

        if self._is_only_here(text, reads_more):
            yield Departure(f"{title} tries to read more words than it has", _READS_MORE)
        elif self._is_only_here(text, misses_no_line):
            yield Departure(f"{title} does not read its last line", _READS_LESS)

    def _varies(self, checked: Solution, text: bytes) -> bool:
        reference = self._oracle.problem.reference
        assert reference
        return _differ(self._run(reference, text), self._run(checked, text, is_repeat=True))

    def _in_witnesses(
        self, reference: Solution, tested: Solution, text: bytes
    ) -> Iterator[Departure]:
        """On an invalid input, each program goes wrong in its own way."""
        known = (reference.name, tested.name)
        solutions = (*self._oracle.plan.selection.solutions, *self._oracle.problem.solutions)
        others = {s.name: s for s in solutions if s.name not in known and not s.declared_wrong}
        for witness in [*others.values()][:_MOST_WITNESSES]:

            def dissents(given: bytes, witness: Solution = witness) -> bool:
                return _differ(self._run(witness, given), self._run(reference, given))

            if self._is_only_here(text, dissents) and _differ(
                self._run(witness, text), self._run(tested, text)
            ):
                yield Departure(f"{witness.name} has a third result for it", _ALL_DIFFER)
                return

    def _is_only_here(self, text: bytes, holds: Callable[[bytes], bool]) -> bool:
        return bool(self._samples) and holds(text) and not any(map(holds, self._samples))

    def _run(self, solution: Solution, text: bytes, is_repeat: bool = False) -> _Run | None:
        """Run one program alone. It is None if that was too slow, or could not be done."""
        source = solution.source
        if source not in self._plans:
            selection = replace(self._alone, solutions=(solution,))
            self._plans[source] = Plan(selection, self._oracle.session.state)
        if (key := (source, hash(text), is_repeat)) not in self._runs:
            seconds = min(self._oracle.problem.limits.time, SECONDS_WHEN_LARGE)
            reply = self._oracle.answer(Input(text), self._plans[source], seconds=seconds)
            self._runs[key] = _run_of(reply.results) if isinstance(reply, Answer) else None
        return self._runs[key]


def _run_of(results: Sequence[Result]) -> _Run | None:
    if any(result.verdict in TOO_SLOW for result in results):
        return None
    has_failed = any(result.verdict.failed for result in results)
    return _Run(has_failed, "" if has_failed else " ".join(result.digest for result in results))


def _differ(run: _Run | None, other: _Run | None) -> bool:
    return run is not None and other is not None and run != other
