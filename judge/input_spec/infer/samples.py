"""Choosing samples from a problem's cases, and guessing descriptions from them."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from judge import log
from judge.errors import JudgeError
from judge.input_spec.generate.input_edits import cells
from judge.input_spec.generate.style import Vocabulary
from judge.input_spec.infer.guess import Guess, Letters, Range
from judge.input_spec.infer.naming import Naming
from judge.input_spec.infer.rules import RuleFinder
from judge.input_spec.infer.shapes import Cursor, LineShape, Shape, Words, consume, is_number
from judge.input_spec.infer.source_hints import SourceHints
from judge.input_spec.infer.structure import formats_that_fit
from judge.input_spec.language.checking import values_of
from judge.input_spec.language.description import Description
from judge.input_spec.language.reading import INTEGER, Invalid, lines_of, read
from judge.model.problem import Case, Problem

_MOST_CHOICES = 12
_RUN = re.compile(r"[0-9]+|[^0-9]+")


def kind_of(name: str, words: Sequence[str], named: Collection[str]) -> Range | Letters | str:
    """`named` holds the words that the solutions' sources name."""
    distinct = list(dict.fromkeys(words))
    if all(map(is_number, words)) and not _are_digit_strings(distinct):
        numbers = list(map(Decimal, distinct))
        low, high = math.floor(min(numbers, default=1)), math.ceil(max(numbers, default=1))
        if not all(map(INTEGER.fullmatch, distinct)):
            digits = {len(word.partition(".")[2]) for word in distinct}
            is_fixed = len(digits) == 1 and len(distinct) > 1
            is_probability = (low, high) == (0, 1) and len(distinct) > 2
            return Range(
                low, high, max(*digits, 1), is_category=is_probability, has_all_decimals=is_fixed
            )
        is_category = 0 < high - low < 4 and len(words) >= 4 * (high - low + 1)
        return Range(low, high, is_category=is_category)
    alphabet = frozenset("".join(distinct))
    is_listable = len(distinct) <= _MOST_CHOICES and all(word.isalpha() for word in distinct)
    is_named = 2 * sum(word in named for word in distinct) >= len(distinct)
    lengths = list(map(len, distinct))
    if (
        is_listable
        and max(lengths) > 1
        and (is_named or len(words) >= 3 * len(distinct) > 3)
        and len(set(lengths)) > 1
    ):
        return f"{name} in {{{', '.join(distinct)}}}"
    if " " not in alphabet and (pattern := _shape(distinct)):
        return f"{name} matches {pattern}"
    is_fixed = len(set(lengths)) == 1 and (len(words) > 2 or lengths[0] == 1)
    return Letters(alphabet, Range(min(lengths), max(lengths), is_size=True, is_category=is_fixed))


def _are_digit_strings(words: Sequence[str]) -> bool:
    """Whether these are rather strings of bits, or of many digits, than numbers."""
    are_bits = all(set(word) <= {"0", "1"} for word in words)
    return bool(words) and are_bits and any(len(word) > 2 and "1" in word[1:] for word in words)


def _shape(words: Sequence[str]) -> str | None:
    """Give a pattern for words such as `C#4` or `+d6`, which have numbers at fixed places."""
    runs = [_RUN.findall(word) for word in words]
    shapes = {tuple(run[0] in "0123456789" for run in own) for own in runs}
    if len(shapes) > 1 or not 1 < len(shape := shapes.pop()) < 8:
        return None
    pieces = []
    for is_digits, column in zip(shape, zip(*runs, strict=True), strict=True):
        options = sorted(set(column))
        if not is_digits:
            escaped = [re.sub(r"[][(){}|*+?.\\^$]", r"\\\g<0>", option) for option in options]
            pieces.append(escaped[0] if len(options) == 1 else f"({'|'.join(escaped)})")
        elif any(option[0] == "0" for option in options) or len(options) <= _MOST_CHOICES:
            pieces.append(f"({'|'.join(options)})")
        else:
            pieces.append(f"[1-9][0-9]{{0,{max(map(len, options)) - 1}}}")
    return "".join(pieces)


_MOST_SEARCHED = 8  # Samples, and their lines, that the search for a format looks at.
_MOST_LINES = 1500
_MOST_FORMATS = 12


class Sample(NamedTuple):
    text: bytes
    answer_lines: int | None = None


def guesses(
    samples: Sequence[Sample], hints: SourceHints, with_rules: bool = True
) -> Iterator[Guess]:
    """Yield the guesses that fit every sample, the likeliest first."""
    split = [[tuple(line.split()) for line in lines_of(sample.text)] for sample in samples]
    ordered = sorted(filter(None, split), key=len)
    searched = [lines for lines in ordered if len(lines) <= _MOST_LINES] or ordered[:1]
    if not searched:
        return
    searched = searched[:: -(-len(searched) // _MOST_SEARCHED)]
    first_line = hints.first_names[: len(searched[0][0])]
    likely = {at for at, name in enumerate(first_line) if name in hints.loop_bounds}
    answers_each = all(map(_answers_each, samples))
    for shapes in formats_that_fit(searched, likely, answers_each)[:_MOST_FORMATS]:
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
    naming = Naming(shapes, split, hints.first_names, [sample.answer_lines for sample in samples])
    kinds = {name: kind_of(name, words, hints.words) for name, words in naming.words.items()}
    for name in naming.texts:
        alphabet = frozenset(" " + "".join(naming.words[name]))
        lengths = list(map(len, naming.words[name]))
        kinds[name] = Letters(alphabet, Range(min(lengths), max(lengths), is_size=True))
    guess = Guess(naming.input_format, kinds, longest=_longest(hints.array_size))
    if hints.reads_64_bits and all(
        isinstance(shape, LineShape) and not shape.tail for shape in shapes
    ):
        guess = replace(guess, largest=10**18)
    try:
        values = [read(guess.description(), sample.text) for sample in samples]
        for variable in guess.description().variables.values():
            if variable.slot.is_counter:  # Only reading shows its values.
                counts = [
                    row[key]
                    for sample_values in values
                    for row, key in cells(sample_values, variable)
                ]
                guess = guess.with_kind(variable.name, Range(min(counts), max(counts)))
        guess = _with_digit_strings(guess, naming, samples)
        values = [read(guess.description(), sample.text) for sample in samples]
        finder = RuleFinder(guess, values)
        guess = finder.run() if with_rules else finder.with_sizes()
        description = guess.description()
    except (JudgeError, Invalid) as error:  # The samples hold what a description cannot say.
        log.debug("a guessed format does not work: %s", error)
        return None
    return (
        guess
        if all(values_of(description, sample.text) is not None for sample in samples)
        else None
    )


def _with_digit_strings(guess: Guess, naming: Naming, samples: Sequence[Sample]) -> Guess:
    """Take a number for a word, if another number always gives its length."""
    slots = guess.description().slots
    for name, words in naming.words.items():
        lengths = list(map(len, words))
        is_alone = sum(slots[own].clause == slots[name].clause for own in naming.words) == 1
        if (
            isinstance(guess.kinds[name], Range)
            and max(lengths, default=0) > 2
            and (max(lengths) > 3 or len(words) > 3)
            and (is_alone or len(set(lengths)) > 1)  # Else one count may fit by chance.
            and all(map(str.isdigit, words))
            and not all(re.fullmatch("10*", word) for word in words)
        ):
            span = Range(min(lengths), max(lengths), is_size=True)
            as_word = guess.with_kind(name, Letters(frozenset("".join(words)), span))
            try:
                values = [read(as_word.description(), sample.text) for sample in samples]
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


_LARGEST = 64_000
_MOST_BYTES = 100_000  # In all.
_MOST_SAMPLES = 60
_MOST_WORDS = 200


def samples_of(cases: Iterable[Case]) -> list[Sample]:
    """Choose the smaller cases, as each guess is checked against all of them."""
    heads = ((case.input.head(_LARGEST + 1), case) for case in cases if case.has_input)
    samples: dict[bytes, Sample] = {}
    total = 0
    for text, case in sorted(heads, key=lambda pair: len(pair[0])):
        total += len(text)
        if len(text) > _LARGEST or total > _MOST_BYTES or len(samples) == _MOST_SAMPLES:
            break
        answers = [
            content.head(_LARGEST).rstrip().count(b"\n") + 1 for content in case.expected.values()
        ]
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
    found = [values for text in samples if (values := values_of(description, text)) is not None]
    seen = {
        name: list(
            dict.fromkeys(row[at] for values in found for row, at in cells(values, variable))
        )[:_MOST_WORDS]
        for name, variable in description.variables.items()
        if variable.pattern
    }
    return Vocabulary(hints.numbers, hints.words, seen)
