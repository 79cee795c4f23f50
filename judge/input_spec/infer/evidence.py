"""Taking samples from a problem's cases, and a vocabulary from the samples."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from judge.errors import JudgeError
from judge.input_spec.generate.mutation import cells
from judge.input_spec.generate.word_style import Vocabulary
from judge.input_spec.infer.samples import Sample
from judge.input_spec.infer.source_hints import SourceHints
from judge.input_spec.language.checking import values_of
from judge.input_spec.language.description import Description
from judge.model.problem import Case, Problem

_LARGEST = 64_000
_MOST_BYTES = 100_000  # In all.
_MOST_SAMPLES = 60
_MOST_WORDS = 200


def samples_of(cases: Iterable[Case]) -> list[Sample]:
    """Choose the smaller cases, as each guess is checked against all of them."""
    heads = ((case.input.head(_LARGEST + 1), case) for case in cases if case.has_input)
    samples: dict[bytes, Sample] = {}
    total = 0
    for text, case in sorted(heads, key=lambda one: len(one[0])):
        total += len(text)
        if len(text) > _LARGEST or total > _MOST_BYTES or len(samples) == _MOST_SAMPLES:
            break
        answers = [one.head(_LARGEST).rstrip().count(b"\n") + 1 for one in case.expected.values()]
        if text.strip():
            samples[text] = Sample(text, min(answers, default=None))
    return list(samples.values())


def refuse_large_samples(problem: Problem) -> None:
    """Say why `samples_of` found nothing, if that is because of the size of the cases."""
    inputs = (case.input for case in problem.cases if case.has_input)
    if any(len(text.head(_LARGEST + 1)) > _LARGEST for text in inputs):
        raise JudgeError(
            f"the inputs of {problem.name} are too large to learn their format from:"
            f" each is larger than {_LARGEST:,} bytes",
            hint="Add a small one with `judge add`, or write `input_format` and `constraints`.",
        )


def vocabulary_of(
    description: Description, samples: Sequence[bytes], hints: SourceHints
) -> Vocabulary:
    found = [one for text in samples if (one := values_of(description, text)) is not None]
    seen = {
        name: list(dict.fromkeys(row[at] for one in found for row, at in cells(one, variable)))[
            :_MOST_WORDS
        ]
        for name, variable in description.variables.items()
        if variable.pattern
    }
    return Vocabulary(hints.numbers, hints.words, seen)
