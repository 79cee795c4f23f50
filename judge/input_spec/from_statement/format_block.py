"""Reading a statement's format block, such as `N M`, `A_1 B_1`, `:`, `A_M B_M`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from judge.input_spec.from_statement.blocks.choices import Choices, readings
from judge.input_spec.from_statement.blocks.kinds import kinds_in
from judge.input_spec.from_statement.blocks.parts import Parts
from judge.input_spec.from_statement.blocks.words import BadBlock
from judge.input_spec.from_statement.blocks.writing import Writer
from judge.input_spec.from_statement.fitting import fits, words_of
from judge.input_spec.from_statement.layout import Layout, Unread
from judge.input_spec.from_statement.sentences import Sentence

_MOST_READINGS = 120
_MOST_LAYOUTS = 4
_MOST_STARTS = 3  # The first blocks of an input section may be about something else.


def block_layouts(sentences: Sequence[Sentence], samples: Sequence[bytes]) -> Iterator[Layout]:
    """Yield the layouts that the input section's blocks give and the samples fit, best first.

    Whether `A1` is `A_1` shows in the block itself.
    """
    return islice(_fitting(Parts(sentences, samples), samples), _MOST_LAYOUTS if samples else 1)


def _fitting(parts: Parts, samples: Sequence[bytes]) -> Iterator[Layout]:
    seen, most_departures = set(), _MOST_READINGS
    for start in range(min(len(parts.blocks), _MOST_STARTS)):
        for choices in readings(_MOST_READINGS):
            try:
                layout = _layout(parts, start, choices, samples)
            except BadBlock:
                continue
            key = (layout.input_format, tuple(rule.text for rule in layout.rules))
            # Small samples fit many readings. They do not speak for a less literal one.
            if key not in seen and choices.departures <= most_departures and fits(*key, samples):
                most_departures = choices.departures
                yield layout
            seen.add(key)


def _layout(parts: Parts, start: int, choices: Choices, samples: Sequence[bytes]) -> Layout:
    writer = Writer(parts.blocks[start:], parts, choices)
    layout = writer.layout()
    for count in dict.fromkeys(writer.doubled):
        power = count.replace("*", "^", 1)
        if words_of(layout.input_format.replace(count, power), samples) is not None:
            doubt = Unread(layout.words, f"the samples do not tell {count} from {power}")
            layout = replace(layout, unread=(*layout.unread, doubt))
    if not writer.unknown_lines:
        return layout
    words = words_of(layout.input_format, samples) or {}
    sampled = {}
    for name in writer.unknown_lines:
        if not (kinds := kinds_in(words.get(name, ()), words.get(f"len({name})", ()))):
            raise BadBlock(f"the samples do not show what `{name}` stands for")
        sampled[name] = kinds
    return Writer(parts.blocks[start:], parts, choices.again(), sampled).layout()
