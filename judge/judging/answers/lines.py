"""Reading a script's output line by line: which part a line is about, and the value in it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial
from itertools import groupby, pairwise

_PART_NAMES = {
    name: number
    for number, names in enumerate(
        ("one a i first silver", "two b ii second gold", "three c iii third"), 1
    )
    for name in names.split()
}
_NAME = r"\d{1,2}|one|two|three|i{1,3}|[abc]"
_LABEL = re.compile(
    rf"(?<![a-z])(?:part(?:e|ie)?|teil|pt\.?)[\s_#-]*({_NAME})(?![a-z\d])"
    rf"|(?<![a-z])(?:answer|ans|solution|result|star|task|puzzle|problem|challenge)[\s_#]*({_NAME})"
    r"(?=\s*[:=>)]|\s+(?:is|answer|solution|result)\b)"
    rf"|(?<![a-z])p[\s_#]*(?P<variable>{_NAME})(?=\s*[:=>)]|\s+is\b)"
    r"|\b(first|second|third)\s+(?:part|star|answer)\b"
    r"|^(silver|gold)(?=\s*[:=])"
    r"|^(\d)>",
    re.IGNORECASE,
)
_ANSWER = re.compile(r"(?<![a-z])(?:answer|ans|solution|result)s?\s*(?:[:=]|is\b|are\b)", re.I)
_EXAMPLE = re.compile(r"(?<![a-z])(?:example|sample|test|demo)s?(?![a-z])", re.IGNORECASE)
_EXPECTATION = re.compile(
    r"(?:(?<![\s,;(\[])[\s,;(\[]*)?"
    r"\b(?:expect(?:ed|ing)?|should (?:be|equal)|want(?:ed)?|instead of)\b(?! value)"
    r"(?: answer| result)?[\s:=]*+[^\s;)\]]*\w[\"']?[)\]]?",
    re.IGNORECASE,
)
_DURATION = r"\d+(?:\.\d+)?(?:e-?\d+)? ?(?:[nuµμm]?s|secs?|(?:milli|micro|nano)?seconds?)(?![\w-])"
_TIME_WORD = r"\b(?:(?:total|execution|run|cpu) )?(?:time|took|elapsed|duration|runtime)\b"
# Recorded digests depend on what this takes out. Each look-behind lets a run of separators be
# tried only from its start, which keeps the time linear.
_TIMING = re.compile(
    rf"(?:(?<![\s,;|(\[-])[\s,;|(\[-]*)?{_TIME_WORD}[^,;\d]{{0,200}}+"
    rf"(?:{_DURATION}|[\d:]*\d\.\d[\de-]*)[)\].]?"
    rf"|(?:(?<!\s)\s*)?[(\[](?:in )?{_DURATION}(?: @ \d+ \w+)?[)\]]"
    rf"|(?:^|(?<![\s,;|])[\s,;|]+)(?:in )?{_DURATION}\.?[\s=*-]*$",
    re.IGNORECASE,
)
_AMOUNT = re.compile(r"(?<![\d.])(\d+(?:\.\d+)?(?:e-?\d+)?) ?(milli|micro|nano|[nuµμm]?)s", re.I)
_UNITS = {"": 1, "m": 1e-3, "milli": 1e-3, "n": 1e-9, "nano": 1e-9}  # The others are millionths.
_WHOLE_SECONDS = re.compile(r"[:=]\s*\d+ seconds?\.?$")
_MANY_SECONDS = re.compile(r"(?<![\d.,])\d{3,} seconds\b")  # Hardly any run takes that long.
# What Python's and Go's loggers put before a message.
_LOG_PREFIX = re.compile(
    r"^(?:(?:DEBUG|INFO|WARNING):[\w.]+:|\d{4}[/-]\d\d[/-]\d\d[ T]\d\d:\d\d:\d\d[.,\d]* )"
)
_CLOCK = re.compile(r"(?:\d{4}[/-]\d\d[/-]\d\d[ T])?\b\d\d?:\d\d:\d\d\b(?:[.,]\d+)?")
SECONDS = re.compile(r"(?<![\d.])\d{1,3}\.\d{9,}(?:e-\d+)?")  # As `print(time() - start)` gives.
_NUMBERED = re.compile(r"(\d+)[:.)]\s+(\S+)")
_ESCAPE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_SEPARATOR = re.compile(r"(?:[:=>]|\bis|\bare)\s+|(?<=[^\W\d])[:=]")
_NUMBER = re.compile(r"(?<![\w.])[-+]?\d+(?:[.,]\d+)*(?!\w)")
# A number that says when the answer was taken, or of what.
_CONTEXT = re.compile(r"\b(?:after|day|generation|round|step|turn)\s+[\d,_]+", re.IGNORECASE)
_LEADING_NUMBER = re.compile(_NUMBER.pattern + r"(?=[,;.]?\s)")
_WORD = re.compile(r"""(["']?)[-+]?\w(?:[\w,.-]*\w)?\1""")
_ASIDE = re.compile(r"(?<=\S)\s+[(\[].*[)\]]$")
_TITLE = re.compile(r"^\s*\([^()]*\)(?=:\s*\S+$)")  # As in `Part 2 (top 3): 999`.
_BRACKETED = re.compile(r"[(\[][^()\[\]:=]*[)\]]")
_FAILURE = re.compile(r"\b(?:none|null|nil|undefined|nan|error|fail\w*|wrong|not)\b", re.I)
_NO_VALUE = re.compile("None|null|nil|undefined|NaN")
_CHATTER = re.compile(r"(?:done|finished|start(?:ing|ed)?|end|ok|bye)[.!]?|.*\w\.\.\.", re.I)
_PICTURE_ROW = re.compile(r"[^A-NP-WYZa-np-wyz1-9:=-]{3,}")
_INK = re.compile(r"[^\w\s.,()\[\]]|^(?=.*[OXox]).*[ .]")
_LONGEST_LINE = 1000


class Kind(Enum):
    ANSWER = auto()  # `Answer: 325`
    NUMBER = auto()  # `325`
    VALUE = auto()  # `CMZ`, `sum = 325`, `There are 325 plants`
    PICTURE = auto()  # Several rows of `#` and `.`, taken together.
    OTHER = auto()


@dataclass(frozen=True)
class Line:
    text: str
    value: str  # Empty in a heading.
    kind: Kind = Kind.OTHER
    part: int | None = None
    doubt: str = ""
    is_example: bool = False  # It speaks of an example or a test, and not of the input.
    is_variable: bool = False  # Its label, such as `p1`, may be just the name of a variable.


def shown_rows(output: str) -> list[str]:
    """Split an output into its rows as a terminal would show them, without a logger's prefix."""
    rows = _ESCAPE.sub("", output).split("\n")
    texts = (row.rstrip("\r").rpartition("\r")[2].rstrip(" ") for row in rows)
    return [_LOG_PREFIX.sub("", text) for text in texts]


def read_lines(output: str, mixed_rows: bool = True) -> list[Line]:
    """Read the lines of an output, without blank ones and timings.

    A mixed row has a value beside a timing, or a row of a picture beside a text. Some recorded
    answers were picked without such rows.
    """
    texts = shown_rows(output)
    unread = list(texts)
    pictures: dict[int, Line] = {}
    end = 0
    for drawn, group in groupby(texts, lambda text: bool(_PICTURE_ROW.fullmatch(text))):
        run = list(group)
        start, end = end, end + len(run)
        if drawn and len(run) > 1 and any(map(_INK.search, run)):
            unread[start:end] = [""] * len(run)
            first = last = ""
            if mixed_rows and start:
                unread[start - 1], first = _split_first_row(unread[start - 1], run)
            if mixed_rows and end < len(texts):
                last, unread[end] = _split_last_row(unread[end], run)
            value = "\n".join(filter(None, (first, *run, last)))
            pictures[start] = Line(run[0], value, Kind.PICTURE)
    lines: list[Line] = []
    for at, (text, rest) in enumerate(zip(texts, unread, strict=True)):
        if at in pictures:
            lines.append(pictures[at])
        elif rest.strip():
            read = _read_row(rest, mixed_rows)
            lines += read if rest == text else (replace(line, text=text) for line in read)
    return _with_numbers_as_labels(lines)


def _split_first_row(text: str, picture: list[str]) -> tuple[str, str]:
    """Split the row above a picture into a label, and the picture's row that may follow it."""
    head = text.rstrip("".join({" ", *"".join(picture)}))
    row = text[len(head) :].removeprefix(" ")
    return (head, row) if head.endswith((":", "=", ">")) and row else (text, "")


def _split_last_row(text: str, picture: list[str]) -> tuple[str, str]:
    """Split the row below a picture into the picture's row that it may start with, and a remark."""
    remark = text.lstrip("".join({" ", *"".join(picture)}))
    row = text.removesuffix(remark)
    is_wide = len(row) >= min(map(len, picture))
    is_row = is_wide or (row.endswith(" ") and not without_timings(remark))
    return (row.rstrip(), remark) if is_row and row.strip() else ("", text)


def without_timings(text: str) -> str:
    """Take the timings, the times of day and the colours out of one row of output."""
    text = _CLOCK.sub("", _ESCAPE.sub("", text))
    return text if _counts_seconds(text) else SECONDS.sub("", _TIMING.sub("", text))


def durations_in(text: str) -> list[float]:
    """Give the seconds of each timing with a unit that `without_timings` takes out of a row."""
    text = _CLOCK.sub("", _ESCAPE.sub("", text))
    timings = [] if _counts_seconds(text) else _TIMING.findall(text)
    amounts = filter(None, map(_AMOUNT.search, timings))
    return [float(amount[1]) * _UNITS.get(amount[2].lower(), 1e-6) for amount in amounts]


def _counts_seconds(text: str) -> bool:
    """Whether the seconds in a text may be an answer. Some puzzles ask for those."""
    if _MANY_SECONDS.search(text):
        return True
    return bool(_WHOLE_SECONDS.search(text) and not re.search(_TIME_WORD, text, re.IGNORECASE))


def _with_numbers_as_labels(lines: list[Line]) -> list[Line]:
    """Take `1: 325` and `2: 999` as labelled, unless they are among more items of a list."""
    numbered = {
        at: found for at, line in enumerate(lines) if (found := _NUMBERED.fullmatch(line.text))
    }
    if [match[1] for match in numbered.values()] == ["1", "2"] and not any(
        line.part for line in lines
    ):
        for at, found in numbered.items():
            value, doubt = _value_in(found[2], labelled=True)
            lines[at] = Line(found[0], value, Kind.VALUE, int(found[1]), doubt, is_variable=True)
    return lines


def _read_row(text: str, mixed_rows: bool) -> Iterator[Line]:
    """Read one row of output. A row such as `Part 1: 325, Part 2: 999` gives two lines."""
    if len(text) > _LONGEST_LINE or text.isdigit():
        yield Line(text, text, Kind.NUMBER if text.isdigit() else Kind.OTHER)
        return
    starts = [0, *(label.start() for label in _LABEL.finditer(text))]
    pieces = [text[a:b].rstrip(",;|/ \t") for a, b in pairwise([0, *starts[2:], len(text)])]
    is_example = bool(_EXAMPLE.search(text) and _EXAMPLE.search(_TIMING.sub(" ", text)))
    read = partial(_read_piece, text=text, is_example=is_example, mixed_rows=mixed_rows)
    several = list(map(read, pieces)) if len(pieces) > 1 else []
    if several and all(line and line.part and _WORD.fullmatch(line.value) for line in several):
        yield from filter(None, several)
    elif line := read(text):
        yield line


def _read_piece(piece: str, text: str, is_example: bool, mixed_rows: bool) -> Line | None:
    """Read a piece of a row. It is None if the piece only gives a timing or reports progress."""
    untimed = piece if _counts_seconds(piece) else _TIMING.sub("", piece)
    rest, expectations = _EXPECTATION.subn("", untimed)
    rest = rest.strip(" \t,;" if expectations else None)
    if not rest:
        return None
    label = _LABEL.search(rest)
    if label and (line := _read_labelled(text, rest, label, is_example)):
        was_timing = untimed != piece and not re.search(r"\d|[:=]\s*\w", rest[label.end() :])
        is_value = mixed_rows and not _names_what_was_timed(line.value, is_aside=False)
        return None if was_timing and not is_value and not piece.endswith(":") else line
    value, doubt = _value_in(rest, labelled=False)
    kind = _kind_of(rest, value)
    if _CHATTER.fullmatch(rest) and not rest.isupper():
        return None
    if untimed != piece and kind is not Kind.ANSWER and not _NUMBER.fullmatch(rest):
        is_aside = piece.endswith((")", "]"))
        if not mixed_rows or kind is Kind.OTHER or _names_what_was_timed(value, is_aside):
            return None
    return Line(text, value, kind, None, doubt, is_example)


def _names_what_was_timed(value: str, is_aside: bool) -> bool:
    """Whether the value beside a timing is its caption, as in `Total (3ms)` or `solve took 3ms`.

    `is_aside` says that the timing is in brackets, so that the two are not one sentence.
    """
    if not _WORD.fullmatch(value) or _CHATTER.fullmatch(value):
        return True
    if value.isupper():
        return False
    return value[0].isalpha() and (value.istitle() or not is_aside)


def _read_labelled(text: str, whole: str, label: re.Match[str], is_example: bool) -> Line | None:
    name = next(filter(None, label.groups())).lower()
    rest = whole[label.end() :]
    at_work = rest.endswith("...") or (label.start() > 0 and not re.search(r"[\d:=]|\bis\b", rest))
    if at_work or not re.search(r"\w", rest):
        rest = ""
    rest = _TITLE.sub("", rest)
    rest = re.sub(r"^[\s)\]]*(?:[:=>]+|-+>|-+ )?", "", rest).strip()
    value, doubt = _value_in(rest, labelled=True)
    is_variable = bool(label["variable"])
    if is_variable and value and not _WORD.fullmatch(value):
        return None  # As in `p1 = (3, 4)`, which is a point.
    part = _PART_NAMES.get(name) or int(name)
    return Line(text, value, Kind.VALUE, part, doubt, is_example, is_variable)


def _kind_of(text: str, value: str) -> Kind:
    if value and _ANSWER.search(text):
        return Kind.ANSWER
    if _NUMBER.fullmatch(text):
        return Kind.NUMBER
    gives_value = value == text or _NUMBER.fullmatch(value) or _SEPARATOR.search(text)
    return Kind.VALUE if _WORD.fullmatch(value) and gives_value else Kind.OTHER


def _value_in(text: str, labelled: bool) -> tuple[str, str]:
    """The value that a line gives, and any doubt about it."""
    value = _likeliest_value(_ASIDE.sub("", text) if _ends_in_aside(text) else text, labelled)
    if _NO_VALUE.fullmatch(value):
        return value, f"{value} is usually no answer"
    around = _CONTEXT.sub("", text).replace(value, " ") if value else ""
    if _NUMBER.search(around):
        return value, "its line holds several values"
    return value, "its line may report a failure" if _FAILURE.search(around) else ""


def _ends_in_aside(text: str) -> bool:
    """Whether a text ends with a remark in brackets, as `325 (12 steps)` does and `at: (3, 4)` does
    not.
    """
    aside = _ASIDE.search(text) if text.endswith((")", "]")) else None
    return bool(aside and not re.search(r"(?:[:=>)\]]|\bis|\bare)$", text[: aside.start()]))


def _likeliest_value(text: str, labelled: bool) -> str:
    if text.endswith(":"):
        return ""
    if _BRACKETED.fullmatch(text) or (labelled and not re.search(r"[^\W\d_]", text)):
        return re.sub(r"(?<=\d)\.$", "", text)
    if labelled and (leading := _LEADING_NUMBER.match(text)):
        return leading[0]
    tail = _SEPARATOR.split(text)[-1].strip()
    if " " not in tail or not re.search(r"[^\W\d_]", tail):
        ends_a_sentence = (labelled or tail != text) and tail[-2:-1].isalnum()
        return tail.removesuffix(".") if ends_a_sentence else tail
    if numbers := _NUMBER.findall(_CONTEXT.sub("", tail)):
        return str(numbers[-1])
    return "" if _CONTEXT.search(tail) else tail
