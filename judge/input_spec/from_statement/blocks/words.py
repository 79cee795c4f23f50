"""Splitting a format block into lines of words, each with its indexes."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from judge.input_spec.from_statement.blocks.indexes import split, tokens_of

MOST_LETTERS = 6000
_MOST_LINES = 150
_MOST_WORDS = 400
_LONGEST_WORD = 60
_DOTS = "\u2026"
_ORDINALS = {"first": "1", "second": "2", "third": "3"}
_PLAIN = {
    r"\\\\|\\newline": "\n",
    r"\\(?:begin\{array\}|[hv]space\*?|begin|end|[hv]?phantom) *\{[^{}]*\}": " ",
    r"\\[lcvd]?dots|[\u22ee\u22ef\u22f1]|\.(?: ?\.)+|[\u30fb\u00b7\u22c5]{2,}": _DOTS,
    r"\\[,;:! ]|\\q?quad|\\space|\\enspace|[~&\t]": " ",
    r"\\(?:times|cdot|ast)(?![a-z])|[\u00d7\u00b7\u22c5\u2217]": "*",
    r"[\u2212\u2013\u2010]": "-",
    r"\^ *\{? *\\prime *\}|\^? *\\prime|[\u2032\u2019]": "'",
    r"\\[lr]?vert|\\mid|\u2223": "|",
    r"\\ell(?![a-z])|\u2113": "l",
    r"\\[dt]?frac *\{([^{}]*)\} *\{([^{}]*)\}": r"(\1)/(\2)",
    r"\\(?:(?:text|math|operatorname|bold)[a-z]*|rm|it|bf|tt|sf|left|right)(?![a-z]) *": "",
    r"\\?[$`]|[\u200b\ufeff\r]|\\(?=[A-Za-z#%])": "",
    r" +": " ",
    r" ?([_^]) ?": r"\1",
    r"_([-+,])_": r"\1",
    r" \((?=[^()]*[^\W\d_]{3})[^()]*\)": "",  # A remark, as in `q (the number of queries)`.
}
_VERTICAL_DOTS = re.compile(rf"[{_DOTS}:.\u30fb* ]+")
_PART = "query|test ?case|case|test|data ?set|operation"
_NUMBERED = re.compile(
    r"\(?(?:the )?(?:(?P<word>first|second|third)|(?P<index>[^\W_])-?(?:st|nd|rd|th))"
    rf" (?P<name>{_PART})\)?|(?P<title>{_PART}) #?(?P<number>[^\W_](?:-1)?)",
    re.IGNORECASE,
)
_LETTERS = r"[^\W\d_]+"
_BASE = re.compile(r"\|[^| ]+\||[^\W\d_](?:[^\W_]|\\_|-(?=[^\W\d_]{2}))*'*")
# A subscript without braces ends where the next word starts, as in `c_1c_2` and `x_1,y_1`.
_BARE_INDEX = re.compile(
    rf"(?:[0-9]+|[^\W_])(?={_LETTERS}_)|[^\W_]+(?:[-+,](?:[0-9]+|[^\W_]+(?![\w'])))*"
)
_FLAT = re.compile(rf"({_LETTERS}'?)[0-9]")
_CLOSING = {"{": "}", "(": ")", "[": "]"}


class BadBlock(Exception):
    """A block cannot be read. `line` counts from 0."""

    def __init__(self, cause: str, line: int = 0) -> None:
        super().__init__(cause)
        self.cause, self.line = cause, line


@dataclass(frozen=True)
class Word:
    base: str
    indexes: tuple[str, ...] = ()
    is_glued: bool = False  # No space comes before it.
    is_literal: bool = False
    is_flat: bool = False  # Nothing marked its index, as in `A1`.
    running: frozenset[int] = frozenset()  # The places of the indexes that a loop runs through.

    @property
    def key(self) -> str:
        return self.base + "".join(self.indexes)


@dataclass(frozen=True)
class Dots:
    line: int
    is_glued: bool = False


Lines = list[tuple[int, list[Word | Dots]]]  # Each with its number in the block.


def lines_of(block: str, outer_keys: Collection[str] = ()) -> tuple[Lines, frozenset[str]]:
    """Give the lines that are not empty, and the keys of all words. It may raise BadBlock."""
    if len(block) > MOST_LETTERS or block.count("\n") > _MOST_LINES:
        raise BadBlock(f"a block may have {_MOST_LINES} lines and {MOST_LETTERS:,} characters")
    scanner = _Scanner(outer_keys)
    lines: Lines = []
    for number, written in enumerate(block.split("\n")):
        for text in filter(None, map(str.strip, _plain(written).split("\n"))):
            if not _VERTICAL_DOTS.fullmatch(text):
                lines.append((number, list(scanner.words(_unnumbered(text), number))))
            elif not (lines and isinstance(lines[-1][1][0], Dots) and len(lines[-1][1]) == 1):
                lines.append((number, [Dots(number)]))
                scanner.follows_dots = True
            if lines and not lines[-1][1]:
                lines.pop()
    if sum(len(words) for _, words in lines) > _MOST_WORDS:
        raise BadBlock(f"a block may have {_MOST_WORDS} words")
    keys = frozenset(scanner.keys)
    return _with_equal_ranks(lines, keys), keys


def _plain(text: str) -> str:
    text = re.sub("[\u2070\u00b9\u00b2\u00b3\u2074-\u207f]+", r"^{\g<0>}", text)
    text = re.sub("[\u2080-\u209c\u1d62\u2c7c]+", r"_{\g<0>}", text)
    text = unicodedata.normalize("NFKC", text)
    for signs, plain in _PLAIN.items():
        text = re.sub(signs, plain, text)
    return text


def _unnumbered(line: str) -> str:
    """Rewrite a line such as `2nd query` or `Query 2` as `query_{2}`."""
    if not (found := _NUMBERED.fullmatch(re.sub("[{}]", "", line))):
        return line
    index = found["index"] or found["number"] or _ORDINALS[found["word"].casefold()]
    return f"{{{found['name'] or found['title']}}}_{{{index}}}"


class _Scanner:
    def __init__(self, outer_keys: Collection[str]) -> None:
        self.keys = set(outer_keys)
        self.follows_dots = False
        self._lists: set[str] = set()  # The bases that have had a number as an index.
        self._text, self._at, self._line = "", 0, 0

    def words(self, text: str, line: int) -> Iterator[Word | Dots]:
        self._text, self._at, self._line = text.rstrip(".") or text, 0, line
        is_glued = was_dots = False
        while self._at < len(self._text):
            if self._take(rf" |,(?= |$|{_DOTS})|(?<=[ {_DOTS}]),"):
                is_glued = False
            elif self._take(rf"{_DOTS}\.?"):
                if not was_dots:
                    yield Dots(line, is_glued)
                is_glued = was_dots = self.follows_dots = True
            elif word := self._word():
                if len(word.key) > _LONGEST_WORD:
                    raise BadBlock("a word is too long", line)
                if not word.is_literal:
                    self.keys.add(word.key.replace(",", ""))
                if word.indexes and word.indexes[0][0].isdecimal():
                    self._lists.add(word.base)
                yield replace(word, is_glued=is_glued)
                is_glued, was_dots = True, False
        self.follows_dots = False

    def _take(self, pattern: str | re.Pattern[str]) -> str:
        found = re.compile(pattern).match(self._text, self._at)
        self._at = found.end() if found else self._at
        return found[0] if found else ""

    def _word(self) -> Word | None:
        start = self._at
        if grouped := self._take(r"\{[^{}]*[^\W\d_][^{}]*\}(?=_)"):
            base = "_".join(grouped[1:-1].replace("\\", "").split())
        elif self._take("[{}]"):
            return None
        elif quoted := self._take('"[^" ]+"'):
            return Word(quoted[1:-1], is_literal=True)
        elif not (base := self._take(_BASE).replace("\\", "")):
            return Word(self._take(r"-?[0-9]+|."), is_literal=True)
        if base[0] == "|":
            return Word(re.sub("[_{}]", "", base))
        if indexes := self._indexes():
            return Word(base + self._take("'+"), indexes)
        end, self._at = self._at, start
        if flat := self._flat_word():
            return flat
        self._at = end
        return Word(base)

    def _indexes(self) -> tuple[str, ...]:
        found: list[str] = []
        while self._take(r"[_^]+(?=[^\W_]|[{(|])"):
            is_group = self._text[self._at] in _CLOSING
            found.append(
                self._group() if is_group else self._take(_BARE_INDEX) or self._take(_BASE)
            )
        while self._text[self._at : self._at + 1] in ("(", "["):
            found.append(self._group())
        return tuple(part for index in found for part in _parts(index))

    def _group(self) -> str:
        start, depth = self._at, 0
        for at in range(start, len(self._text)):
            depth += (self._text[at] in "{([") - (self._text[at] in "})]")
            if not depth:
                self._at = at + 1
                return self._text[start + 1 : at]
        raise BadBlock(f"`{self._text[start]}` is not closed", self._line)

    def _flat_word(self) -> Word | None:
        """Read a word whose index is not marked: `A1`, or `AN-1` once there has been an `A1`."""
        chunk = re.split(rf"[ {_DOTS}]", self._text[self._at : self._at + 200])[0].rstrip(",")
        bases = [base for base in self._lists if chunk.startswith(base) and chunk != base]
        if first := _FLAT.match(chunk):
            bases.append(first[1])
        for base in sorted(bases, key=lambda base: (base not in self._lists, -len(base))):
            index = self._flat_index(base, chunk[len(base) :])
            if index and (
                self._is_index(index) or (self.follows_dots and not index[1:2].isalpha())
            ):
                self._at += len(base) + len(index)
                return Word(base, _parts(index), is_flat=True)
        return None

    def _flat_index(self, base: str, rest: str) -> str:
        """Cut the rest where the next word starts, as in `c1,1c1,2` and `x1,y1`."""
        for end in re.finditer(rf"(?<=[^\W_]){re.escape(base)}[^\W_]|,{_LETTERS}[0-9]|[:=]", rest):
            if end[0][0] != "," or end[0][1:] not in self.keys:
                return rest[: end.start()]
        return rest

    def _is_index(self, index: str) -> bool:
        first = next(tokens_of(index, self.keys))
        return first.isdecimal() or (
            first in self.keys and not re.match("[a-z]{2}", index[len(first) :])
        )


def _parts(index: str) -> tuple[str, ...]:
    """Flatten a subscript, and split it at its commas."""
    index = re.sub(r"\^\{([^{}]{2,})\}", r"^(\1)", index)
    index = re.sub(r"[\\_{} ]", "", index)
    if re.fullmatch(r"\([^()]*\)", index):
        index = index[1:-1]
    return tuple(filter(None, index.split(",")))


def _with_equal_ranks(lines: Lines, keys: Collection[str]) -> Lines:
    """Give `a_{11}` and `a_{1W}` two indexes each, if every `a` can have two."""
    families: dict[str, list[Word]] = {}
    for word in (word for _, line in lines for word in line):
        if isinstance(word, Word) and word.indexes:
            families.setdefault(word.base, []).append(word)
    changed: dict[Word | Dots, Word] = {}
    for words in families.values():
        first = words[0].indexes[0]
        is_several = len(words) > 1 and re.fullmatch("[01ij][012ijk]{1,2}|[01][a-z]", first)
        rank = max(len(first) if is_several else 1, *(len(word.indexes) for word in words))
        parts = {
            word: split(word.indexes[0], rank, keys)
            for word in words
            if len(word.indexes) == 1 < rank
        }
        if all(parts.values()):
            changed |= {word: replace(word, indexes=new or ()) for word, new in parts.items()}
    return [(number, [changed.get(word, word) for word in line]) for number, line in lines]
