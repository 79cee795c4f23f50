"""Reading an input into values, by its description."""

from __future__ import annotations

import json
import re
from decimal import Decimal
from itertools import accumulate
from typing import Any

from judge.deadlines import check_time
from judge.input_spec.language.description import Description, Variable
from judge.input_spec.language.expressions import POSITION, Expression, Values, whole
from judge.input_spec.language.format_tree import (
    MANY,
    Array,
    FormatTree,
    Line,
    Literal,
    Repeat,
    Word,
    merged,
)
from judge.input_spec.language.table import Columns, rows_of

INTEGER = re.compile("0|-?[1-9][0-9]{0,3999}")
DECIMAL = re.compile(r"-?(?:0|[1-9][0-9]{0,999})(?:\.([0-9]{1,999}))?")
_WORD = re.compile(r"[^ \t]+")
_BLANKS = re.compile(r"[ \t]+")
_DIGITS_AND_SIGNS = re.compile("[-0-9,]*")
_LONGEST_INTEGER = 4000
_MOST_ABSENT_ROWS = 1_000_000  # In all. A row with no words needs no line at the end of an input.


class Invalid(Exception):
    """An input does not fit its description."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")


class _Mismatch(Exception):
    def __init__(self, cause: str, words_read: int) -> None:
        self.cause, self.words_read = cause, words_read


def lines_of(text: bytes) -> list[str]:
    """Split an input into lines, without the spaces at their ends or the last empty lines."""
    decoded = text.decode(errors="surrogateescape").rstrip(" \t\r\n")
    lines = decoded.split("\n") if decoded else []
    has_spaces = any(end in decoded for end in ("\r", "\t", " \n"))
    return [line.rstrip(" \t\r") for line in lines] if has_spaces else lines


def read(description: Description, text: bytes) -> Values:
    """Read an input. It checks the format and each value's kind, and not the other constraints."""
    reader = _Reader(description, lines_of(text))
    values = reader.block(description.format_tree, {})
    if reader.at < len(reader.lines):
        raise Invalid(reader.at + 1, "the input should have ended before this line")
    return values


class _Reader:
    def __init__(self, description: Description, lines: list[str]) -> None:
        self._variables = description.variables
        self.lines = lines
        self.at = 0
        self._absent_rows = 0

    def block(self, format_tree: FormatTree, known: Values) -> Values:
        check_time()
        values: Values = {}
        for node in format_tree:
            found = self._line(node, known) if isinstance(node, Line) else self._rows(node, known)
            values.update(found)
            known.update(found)
        return values

    def _rows(self, repeat: Repeat, known: Values) -> Values:
        rows: list[Values] = []
        local = dict(known)
        try:
            count = None if repeat.counter else _count(repeat.count, known)
        except _Mismatch as mismatch:
            raise Invalid(self.at, f"for `{repeat.clause.text}`, {mismatch.cause}") from None
        if not repeat.sentinel:
            left = (len(self.lines) - self.at) // len(repeat.body)
            if MANY <= (wanted := left if count is None else count) <= left:
                rows = self._many_rows(repeat.body, wanted, known)
        while len(rows) != count and not (repeat.counter and self._ends(repeat)):
            local[POSITION] = len(rows) + 1
            start, absent_before = self.at, self._absent_rows
            rows.append(self.block(repeat.body, local))
            if start == self.at or start >= len(self.lines):
                self._absent_rows += 1
                # The rows that are still to come will be like this one.
                to_come = (self._absent_rows - absent_before) * ((count or len(rows)) - len(rows))
                if self._absent_rows + to_come > _MOST_ABSENT_ROWS:
                    cause = f"it needs more than the limit of {_MOST_ABSENT_ROWS:,} empty rows"
                    line = min(start, len(self.lines)) + 1
                    raise Invalid(line, f"for `{repeat.clause.text}`, {cause}")
        return {repeat.key: rows} | ({repeat.counter: len(rows)} if repeat.counter else {})

    def _many_rows(self, body: FormatTree, count: int, known: Values) -> list[Values]:
        """Read rows a column at a time. It reads none if they must be read one by one.

        That is so if they are of different lengths, and if one is wrong, to say how.
        """
        end, lines = self.at + count * len(body), [n for n in body if isinstance(n, Line)]
        if len(lines) < len(body) or (len(lines) > 1 and any(len(n.kinds) > 1 for n in lines)):
            return []
        outer = {name: value for name, value in known.items() if name != POSITION}
        try:
            if len(lines[0].kinds) > 1:
                rows = self._rows_of_kinds(lines[0], self.lines[self.at : end], outer)
            else:
                columns: Columns = {}
                for start, line in enumerate(lines, self.at):
                    texts = self.lines[start : end : len(lines)]
                    columns |= self._columns(line.kinds[0], texts, outer)
                rows = rows_of(columns, count)
        except (_Mismatch, KeyError):
            return []
        self.at = end
        return rows

    def _rows_of_kinds(self, line: Line, texts: list[str], known: Values) -> list[Values]:
        starts = [words[0] for words in line.kinds if words]
        numbers = {word.text: at for at, word in enumerate(starts) if isinstance(word, Literal)}
        if len(numbers) < len(line.kinds):
            raise _Mismatch("the first word does not tell the kind", 0)
        kinds, groups = [numbers[text.partition(" ")[0]] for text in texts], []
        for kind, words in enumerate(line.kinds):
            own = [text for text, found in zip(texts, kinds, strict=True) if found == kind]
            columns = self._columns(words, own, known) if own else {}
            groups.append(rows_of(columns | {line.key: [kind] * len(own)}, len(own)))
        return merged(groups, kinds)

    def _columns(self, words: tuple[Word, ...], lines: list[str], known: Values) -> Columns:
        """Read lines that all have the same number of words."""
        widths = [self._width(word, known) for word in words]
        text, step = " \n ".join(lines), sum(widths) + 1
        if "\t" in text or "  " in text or text.startswith(" "):
            text = _BLANKS.sub(" ", text).removeprefix(" ")
        texts = text.split(" ")
        is_even = texts[step - 1 :: step] == ["\n"] * (len(lines) - 1)
        if not is_even or len(texts) != step * len(lines) - 1 or "" in lines:
            raise _Mismatch("a line has too few or too many words", 0)
        columns: Columns = {}
        for word, width, at in zip(words, widths, accumulate([0, *widths]), strict=False):
            if isinstance(word, Literal):
                if set(texts[at::step]) != {word.text}:
                    raise _Mismatch(f"expected `{word.text}`", at)
            elif isinstance(word, Array):
                own = [
                    t for start in range(at, len(texts), step) for t in texts[start : start + width]
                ]
                items = _values(self._variables[word.name], own, known, at)
                starts = range(0, len(items), width)
                columns[whole(word.name)] = [items[start : start + width] for start in starts]
            else:
                columns[word.name] = _values(self._variables[word.name], texts[at::step], known, at)
        return columns

    def _width(self, word: Word, known: Values) -> int:
        """Count the words that a part of a line has, if that is the same in each row."""
        pattern = None if isinstance(word, Literal) else self._variables[word.name].pattern
        if pattern and (" " in pattern.alphabet or not pattern.names <= known.keys()):
            raise _Mismatch("each row has its own pattern", 0)
        if not isinstance(word, Array):
            return 1
        if not word.length or not (width := _count(word.length, known)):
            raise _Mismatch("each row has its own length", 0)
        return width

    def _ends(self, repeat: Repeat) -> bool:
        if self.at >= len(self.lines):
            if repeat.sentinel:
                raise Invalid(self.at + 1, f"the input ends without the line `{repeat.sentinel}`")
            return True
        is_sentinel = " ".join(self.lines[self.at].split()) == repeat.sentinel
        self.at += is_sentinel
        return is_sentinel

    def _line(self, line: Line, known: Values) -> Values:
        has_ended = self.at >= len(self.lines)
        text = "" if has_ended else self.lines[self.at]
        self.at += 1
        mismatches = []
        for kind, words in enumerate(line.kinds):
            try:
                found = self._words(words, text, known)
            except _Mismatch as mismatch:
                mismatches.append(mismatch)
            else:
                return found | {line.key: kind} if len(line.kinds) > 1 else found
        nearest = max(mismatches, key=lambda mismatch: mismatch.words_read)
        cause = "the input ends too soon" if has_ended else nearest.cause
        if len(line.kinds) > 1 and not nearest.words_read and not has_ended:
            cause = "it is none of the kinds of line"
        raise Invalid(self.at, f"{cause}; the format is `{line.clause.text}`")

    def _words(self, words: tuple[Word, ...], line: str, known: Values) -> Values:
        texts, at = _WORD.findall(line), 0
        found: Values = {}
        for word in words:
            if isinstance(word, Literal):
                if texts[at : at + 1] != [word.text]:
                    raise _Mismatch(f"expected `{word.text}`", at)
                at += 1
                continue
            variable = self._variables[word.name]
            if isinstance(word, Array):
                length = _count(word.length, known) if word.length else len(texts) - at
                if len(texts) - at < length or (word is words[-1] and len(texts) - at > length):
                    cause = f"`{word.name}` needs {length:,} words, but has {len(texts) - at:,}"
                    raise _Mismatch(cause, at)
                found[whole(word.name)] = _values(variable, texts[at : at + length], known, at)
                if not word.length:
                    found[f"len({word.name})"] = length
                known.update(found)
                at += length
                continue
            if word is words[-1] and variable.takes_spaces:
                starts = [match.start() for match in _WORD.finditer(line)]
                texts[at:] = [line[starts[at] if at else 0 :] if at < len(starts) else ""]
            elif at >= len(texts):
                if not variable.pattern or not variable.pattern.matcher(known)(""):
                    raise _Mismatch(f"`{word.name}` is missing", at)
                texts.append("")
            (value,) = _values(variable, texts[at : at + 1], known, at)
            known[word.name] = found[word.name] = value
            at += 1
        if at < len(texts):
            cause = f"the line should end after {at:,} of its {len(texts):,} words"
            raise _Mismatch(cause, at)
        return found


def _count(count: Expression, known: Values) -> int:
    try:
        value = count.value(known)
    except (ArithmeticError, TypeError):
        raise _Mismatch("the count has no value", 0) from None
    if value < 0 or value != int(value):
        raise _Mismatch(f"the count is {value}", 0)
    return int(value)


def _values(variable: Variable, texts: list[str], known: Values, at: int) -> list[Any]:
    if variable.pattern:
        try:
            fits = variable.pattern.matcher(known)
        except (ArithmeticError, KeyError, TypeError):
            raise _Mismatch(f"the length of `{variable.name}` has no value", at) from None
    elif variable.decimals is None:
        if len(texts) >= MANY and (integers := _integers(texts)):
            return integers
        fits = INTEGER.fullmatch
    else:

        def fits(text: str) -> bool:
            found = DECIMAL.fullmatch(text)
            most = 999 if variable.has_any_decimals else variable.decimals or 0
            return found is not None and variable.fewest_decimals <= len(found[1] or "") <= most

    if all(map(fits, texts)):
        kind = str if variable.pattern else int if variable.decimals is None else Decimal
        return list(map(kind, texts))
    bad = next(text for text in texts if not fits(text))
    plain = "an integer" if variable.decimals is None else "a decimal number"
    is_ruled = variable.rule and not variable.choices
    rule = f"breaks `{variable.rule.text}`" if variable.rule and is_ruled else f"is not {plain}"
    raise _Mismatch(f"{variable.name} = `{_cut(bad)}` {rule}", at)


def _integers(texts: list[str]) -> list[int] | None:
    """Read many integers at once. JSON has the same ones as `INTEGER`, and also -0."""
    text = ",".join(texts)
    if not _DIGITS_AND_SIGNS.fullmatch(text) or "-0" in text:
        return None
    try:
        integers: list[int] = json.loads(f"[{text}]")
    except ValueError:
        return None
    is_plain = len(integers) == len(texts) and max(map(len, texts)) <= _LONGEST_INTEGER
    return integers if is_plain else None


def _cut(text: str) -> str:
    return text if len(text) <= 40 else f"{text[:30]}…"
