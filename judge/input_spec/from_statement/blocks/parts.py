"""Finding the blocks of a statement, and the shapes that it gives to `case_i` and `query_i`."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from judge.input_spec.from_statement.blocks.loops import Row, Unit, folded, words_in
from judge.input_spec.from_statement.blocks.words import MOST_LETTERS, BadBlock, Word, lines_of
from judge.input_spec.from_statement.sentences import FORMULA, LITERAL, Sentence

_MOST_BLOCKS = 30
_MOST_SENTENCES = 500
# The start of an item such as "`1 x y`: add an edge", after a title such as "Type 1:".
_SHAPE = re.compile(rf"(?:[^`$:]{{0,20}}(?:\$?[0-9]\$?)? ?: *)?((?:(?:{LITERAL}|{FORMULA}) ?)+)")
_BARE_SHAPE = re.compile(r"([0-9]{1,2}(?: +[^\W\d]\w{0,3})*) *[:\uff1a]")
_SHAPE_WITHIN = re.compile(r"`[0-9](?: [\w\\${}]{1,12}){1,8}`")
_SEVERAL = re.compile(
    r"\b(?:multiple|several|each|more|many|of) (?:the )?(?:data ?set|test ?case|case)"
    r"|test ?cases|data ?sets|end of (?:the )?(?:input|file)|\bEOF\b|input (?:ends|terminates)"
    "|データセット|テストケース|複数の|入力の終",
    re.IGNORECASE,
)


class Block(NamedTuple):
    units: tuple[Unit, ...]
    keys: frozenset[str]
    sentence: Sentence

    @property
    def rows(self) -> list[Row] | None:
        """Its lines, unless some are repeated."""
        rows = [unit for unit in self.units if isinstance(unit, Row)]
        return rows if len(rows) == len(self.units) else None


class Parts:
    def __init__(self, sentences: Sequence[Sentence], samples: Sequence[bytes]) -> None:
        self._sentences = sentences[:_MOST_SENTENCES]
        self._samples = samples
        self.block_sentences = [s for s in sentences if s.is_verbatim and s.section == "input"]
        self._keys: set[str] = set()
        self._prose = " ".join(s.text for s in self._sentences if not s.is_verbatim)[:50_000]

    @cached_property
    def blocks(self) -> list[Block]:
        """The input section's blocks, but for those that cannot be read."""
        return list(self._readable((s.text, s) for s in self.block_sentences[:_MOST_BLOCKS]))

    def block(self, text: str, sentence: Sentence) -> Block:
        """Read one block. It may raise BadBlock."""
        lines, keys = lines_of(text, self._keys)
        if not lines:
            raise BadBlock("it is empty")
        return Block(folded(lines, keys, self._is_list), keys, sentence)

    def _readable(self, texts: Iterator[tuple[str, Sentence]]) -> Iterator[Block]:
        letters = 0
        for text, sentence in texts:
            if (letters := letters + min(len(text), MOST_LETTERS)) > 2 * MOST_LETTERS:
                return
            with suppress(BadBlock):
                block = self.block(text, sentence)
                self._keys = self._keys or set(block.keys)
                yield block

    @cached_property
    def listed_kinds(self) -> list[Block]:
        """The kinds of lines that the input section lists outside of blocks, or else the story."""
        for section in ("input", "story", "constraints"):
            shapes = [
                (shape, sentence)
                for sentence in self._sentences
                if sentence.section == section
                for shape in _shapes(sentence)
            ]
            blocks = self._readable(iter(shapes[:_MOST_BLOCKS]))
            found = [block for block in blocks if block.rows and all(map(_is_kind, block.rows))]
            numbered = [block for block in found if _mark(block).isdecimal()]
            if any(_mark(block) in self.first_words for block in numbered or found):
                return numbered or found
            if len(found) == 1 and len(list(words_in(found[0].units))) > 1:
                return found
        return []

    @cached_property
    def first_words(self) -> Collection[str]:
        lines = (line.split(None, 1) for sample in self._samples for line in sample.splitlines())
        return {words[0].decode(errors="replace") for words in lines if words}

    @property
    def has_samples(self) -> bool:
        return bool(self._samples)

    def is_in_every_sample(self, word: str) -> bool:
        found = (word.encode(errors="replace") in words for words in self._sample_words)
        return len(self._samples) + len(word) > 2 and bool(self._samples) and all(found)

    @cached_property
    def _sample_words(self) -> list[set[bytes]]:
        return [set(sample.split()) for sample in self._samples]

    @cached_property
    def several_tests(self) -> Sentence | None:
        """The sentence which says that an input has several tests."""
        said = [s for s in self._sentences if not s.is_verbatim and _SEVERAL.search(s.text)]
        return min(said, key=lambda sentence: sentence.section != "input", default=None)

    def counts_tests(self, symbol: str) -> bool:
        """Tell whether the statement calls a variable the number of tests."""
        before = rf"\b{re.escape(symbol)}\W{{1,3}}(?:\w+ ){{0,5}}(?:test ?cases|data ?sets|cases)"
        after = rf"(?:test ?cases|data ?sets)\W{{1,3}}{re.escape(symbol)}\b"
        is_usual = symbol in ("T", "t") and self.several_tests
        return bool(is_usual or re.search(f"{before}|{after}", self._prose))

    @cached_property
    def end_mark(self) -> str | None:
        """The line that ends every sample, if it looks like a mark for the end."""
        lasts = {
            b" ".join(sample.rstrip().rpartition(b"\n")[2].split()) for sample in self._samples
        }
        mark = lasts.pop().decode(errors="replace") if len(lasts) == 1 else ""
        is_mark = re.fullmatch(r"(?:(?:0|-1|0\.0|[-#.*$]|(?i:end\w*))(?: |$))+", mark)
        return mark if is_mark else None

    def _is_list(self, base: str, count: int) -> bool:
        """Tell whether the statement speaks of `x_i`, and not of `x_1` and `x_2`."""
        indexes = re.findall(rf"(?<![\w\\]){re.escape(base)} ?_? ?\{{?([ijk12])(?!\w)", self._prose)
        if any(index in "ijk" for index in indexes):
            return True
        return count > (6 if indexes else 2)


def _shapes(sentence: Sentence) -> list[str]:
    """List the pieces of a sentence that may each show a kind of line."""
    text = sentence.text[:MOST_LETTERS]
    if sentence.is_verbatim:
        return [text] if sentence.section != "input" else []
    found = _SHAPE.match(text[:300]) or _BARE_SHAPE.match(text[:300])
    if found and re.match(r" *(?:[:\uff1a]|-+ |$)", text[found.end(1) :]):
        return [found[1]]
    return _SHAPE_WITHIN.findall(text)


def _mark(block: Block) -> str:
    return next(words_in(block.units)).base


def _is_kind(row: Row) -> bool:
    first, *others = words_in([row])
    has_signs = any(word.is_literal and not word.base.isalnum() for word in others)
    return isinstance(row.items[0], Word) and not first.indexes and not has_signs
