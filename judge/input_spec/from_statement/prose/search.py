"""Finding the layout that a statement describes in words.

Prose is too varied to parse. So each mention offers a few readings, each with a cost for what it
leaves unexplained, and the samples rule out most of them. A beam search keeps the cheapest.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from judge.input_spec.from_statement.fitting import words_of
from judge.input_spec.from_statement.layout import NO_SAMPLE, Layout, StatedRule, Unread
from judge.input_spec.from_statement.prose.draft import (
    DOUBTFUL,
    UNTOLD,
    Draft,
    cheapest,
)
from judge.input_spec.from_statement.prose.mentions import (
    Cue,
    Mention,
    mentions_of,
)
from judge.input_spec.from_statement.prose.outline import (
    Length,
    Line,
    Loop,
    Outline,
    Row,
    Words,
    input_format,
)
from judge.input_spec.from_statement.prose.readings import NO_MENTION, MentionReader
from judge.input_spec.from_statement.sentences import Sentence
from judge.input_spec.language.reading import lines_of

# How much more than the best draft another may cost. The wider searches are seldom needed.
_SLACKS = (2.4, 4.8, 8.0)
_MOST_STEPS = 6000
_MOST_MENTIONS = 60
_MOST_WORDS = 2000  # Of the samples that steer the search. All of them check its result.
_MOST_DOUBTS = 2
_UNTOLD_LINES = 3  # That the samples may have after all that the statement tells of.
_UNSURE_LAYOUT = "this part of the format may have been misread"


def prose_layouts(
    sentences: Sequence[Sentence], samples: Sequence[bytes], is_flattened: bool
) -> Iterator[Layout]:
    """Yield the layouts that fit the samples, the likeliest first."""
    told = [own for own in sentences if own.section == "input" and not own.is_verbatim]
    mentions = mentions_of(told[:_MOST_MENTIONS], is_flattened)[:_MOST_MENTIONS]
    if not mentions:
        return
    empty, effort = Outline.empty(_steering(samples)), iter(range(_MOST_STEPS))
    drafts: list[Draft] = []
    for slack in _SLACKS:
        drafts = cheapest([*drafts, *_search(mentions, empty, slack, effort)])
        if drafts and not drafts[0].doubts:
            break
    for draft in drafts:
        # With more doubts, a guess from the samples alone is likelier to be right.
        is_useful = len(set(draft.doubts)) <= _MOST_DOUBTS and (draft.names or not draft.doubts)
        if is_useful and (layout := _layout(draft, mentions, sentences, samples)):
            yield layout


def _search(
    mentions: Sequence[Mention], empty: Outline, slack: float, effort: Iterator[int]
) -> Iterator[Draft]:
    """Give the drafts that cover the samples. Each step of the search takes one from `effort`."""
    cued = {cue: mention for mention in reversed(mentions) for cue in mention.cues}
    drafts, done = [Draft(empty)], []
    for at, mention in enumerate([*mentions, *[NO_MENTION] * _UNTOLD_LINES]):
        drafts = MentionReader(mention, mentions[at + 1 :], cued, slack, effort).after(drafts)
        if at >= len(mentions) - 1 and (done := list(filter(None, map(_finished, drafts)))):
            break
    for draft in done:
        loops = [node for node in draft.outline.loop.body if isinstance(node, Loop)]
        if Cue.SEVERAL_TESTS in cued and not any(loop.are_tests for loop in loops):
            draft = draft.paying(UNTOLD, cued[Cue.SEVERAL_TESTS])
        if Cue.END_OF_INPUT in cued and all(isinstance(loop.until, Length) for loop in loops):
            draft = draft.paying(DOUBTFUL, cued[Cue.END_OF_INPUT])
        yield draft


def _steering(samples: Sequence[bytes]) -> list[list[Words]]:
    chosen: list[list[Words]] = []
    words = 0
    for sample in sorted(samples, key=len):
        lines = [tuple(line.split()) for line in lines_of(sample)]
        words += sum(len(line) + 1 for line in lines)
        if chosen and words > _MOST_WORDS:
            break
        chosen.append(lines)
    return chosen


def _finished(draft: Draft) -> Draft | None:
    outline: Outline | None = draft.outline
    while outline and outline.outer:
        # An empty line may part the tests.
        outline = outline.closed() or ((parted := outline.then(Line((Row(),)))) and parted.closed())
    if not outline or not outline.loop.body or not all(own.has_ended for own in outline.cursors):
        return None
    return replace(draft, outline=outline)


def _layout(
    draft: Draft,
    mentions: Sequence[Mention],
    sentences: Sequence[Sentence],
    samples: Sequence[bytes],
) -> Layout | None:
    text = input_format(draft.outline.loop.body)
    if (words := words_of(text, samples)) is None:
        return None
    names = {own.symbol: own.variable for own in reversed(draft.variables) if own.symbol}
    for own in reversed(draft.variables):
        if own.mention.length and not own.symbol:
            names.setdefault(own.mention.length, f"len({own.variable})")
    introduced: dict[Sentence, tuple[str, ...]] = {}
    for own in draft.variables:
        introduced[own.mention.sentence] = (*introduced.get(own.mention.sentence, ()), own.variable)
    introduced.pop(NO_MENTION.sentence, None)
    local_names: dict[Sentence, dict[str, str]] = {}
    latest: dict[str, str] = {}
    for sentence in (own for own in sentences if own.section == "input"):
        new = (own for own in draft.variables if own.mention.sentence == sentence and own.symbol)
        latest |= {own.symbol: own.variable for own in new}
        if changed := {symbol: name for symbol, name in latest.items() if names[symbol] != name}:
            local_names[sentence] = changed
    first_index = {
        names[symbol]: first
        for mention in mentions
        for symbol, first in mention.first_indexes
        if symbol in names and first != 1
    }
    unread = [Unread(sentence.text, _UNSURE_LAYOUT) for sentence in dict.fromkeys(draft.doubts)]
    unseen = [own for own in draft.variables if not words.get(own.variable)]
    if not samples:
        unread.append(NO_SAMPLE)
    elif unseen:
        cause = f"no sample has `{unseen[0].variable}`, so its line may have been misread"
        unread.append(Unread("", cause))
    return Layout(
        text,
        " ".join(sentence.text for sentence in introduced),
        names,
        local_names,
        introduced,
        first_index,
        draft.factors,
        tuple(
            StatedRule(f"{own.variable} % {own.factor} = 0", own.mention.sentence.text)
            for own in draft.variables
            if own.factor > 1
        ),
        unread=tuple(unread),
        texts=frozenset(own.variable for own in unseen if own.is_string),
    )
