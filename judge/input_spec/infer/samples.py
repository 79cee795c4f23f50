"""Guessing descriptions from samples."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from judge import log
from judge.errors import JudgeError
from judge.input_spec.generate.mutation import cells
from judge.input_spec.infer.guess import Guess, Letters, Range
from judge.input_spec.infer.kinds import kind_of
from judge.input_spec.infer.naming import Naming
from judge.input_spec.infer.rules import RuleFinder
from judge.input_spec.infer.shapes import Cursor, Row, Shape, Words, consume
from judge.input_spec.infer.source_hints import SourceHints
from judge.input_spec.infer.structure import layouts
from judge.input_spec.language.checking import values_of
from judge.input_spec.language.reading import Invalid, lines_of, read

_MOST_SEARCHED = 8  # Samples, and their lines, that the search for a layout looks at.
_MOST_LINES = 1500
_MOST_LAYOUTS = 12


class Sample(NamedTuple):
    text: bytes
    answer_lines: int | None = None


def guesses(
    samples: Sequence[Sample], hints: SourceHints, with_rules: bool = True
) -> Iterator[Guess]:
    """Yield the guesses that fit every sample, the likeliest first."""
    split = [[tuple(line.split()) for line in lines_of(one.text)] for one in samples]
    ordered = sorted(filter(None, split), key=len)
    searched = [one for one in ordered if len(one) <= _MOST_LINES] or ordered[:1]
    if not searched:
        return
    searched = searched[:: -(-len(searched) // _MOST_SEARCHED)]
    first_line = hints.first_names[: len(searched[0][0])]
    likely = {at for at, name in enumerate(first_line) if name in hints.loop_bounds}
    answers_each = all(map(_answers_each, samples))
    for shapes in layouts(searched, likely, answers_each)[:_MOST_LAYOUTS]:
        ends = (consume(shapes, Cursor(lines)) for lines in split)
        fits_all = all(end and not end.lines_left for end in ends)
        if fits_all and (guess := _guess(shapes, samples, split, hints, with_rules)):
            yield guess


def _answers_each(sample: Sample) -> bool:
    """Whether a sample's answer has a line for each item that its first word counts."""
    count = re.match(rb"[0-9]{1,7}\b", sample.text)
    return count is not None and (sample.answer_lines or 0) >= int(count[0])


def _guess(
    shapes: Sequence[Shape],
    samples: Sequence[Sample],
    split: Sequence[Sequence[Words]],
    hints: SourceHints,
    with_rules: bool,
) -> Guess | None:
    naming = Naming(shapes, split, hints.first_names, [one.answer_lines for one in samples])
    kinds = {name: kind_of(name, words, hints.words) for name, words in naming.words.items()}
    for name in naming.texts:
        alphabet = frozenset(" " + "".join(naming.words[name]))
        lengths = list(map(len, naming.words[name]))
        kinds[name] = Letters(alphabet, Range(min(lengths), max(lengths), is_size=True))
    guess = Guess(naming.input_format, kinds, longest=_longest(hints.array_size))
    if hints.reads_64_bits and all(isinstance(one, Row) and not one.tail for one in shapes):
        guess = replace(guess, largest=10**18)
    try:
        values = [read(guess.description(), one.text) for one in samples]
        for variable in guess.description().variables.values():
            if variable.slot.is_counter:  # Only reading shows its values.
                counts = [row[key] for one in values for row, key in cells(one, variable)]
                guess = guess.with_kind(variable.name, Range(min(counts), max(counts)))
        guess = _with_digit_strings(guess, naming, samples)
        values = [read(guess.description(), one.text) for one in samples]
        finder = RuleFinder(guess, values)
        guess = finder.run() if with_rules else finder.with_sizes()
        description = guess.description()
    except (JudgeError, Invalid) as error:  # The samples hold what a description cannot say.
        log.debug("a guessed format does not work: %s", error)
        return None
    return guess if all(values_of(description, one.text) is not None for one in samples) else None


def _with_digit_strings(guess: Guess, naming: Naming, samples: Sequence[Sample]) -> Guess:
    """Take a number for a word, if another number always gives its length."""
    for name, words in naming.words.items():
        lengths = list(map(len, words))
        if (
            isinstance(guess.kinds[name], Range)
            and max(lengths, default=0) > 3
            and all(map(str.isdigit, words))
        ):
            span = Range(min(lengths), max(lengths), is_size=True)
            as_word = guess.with_kind(name, Letters(frozenset("".join(words)), span))
            try:
                values = [read(as_word.description(), one.text) for one in samples]
            except JudgeError:  # It is a count.
                continue
            guess = as_word if RuleFinder(as_word, values).tie_length(name) else guess
    return guess


def _longest(array_size: int | None) -> int:
    """Guess the longest list from the size of an array, which usually has a little to spare."""
    if array_size is None:
        return 1000
    unit: int = 10 ** (len(str(array_size)) - 1)
    return min(array_size // unit * unit, 10**5)
