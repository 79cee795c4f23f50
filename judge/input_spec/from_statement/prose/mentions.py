"""What each part of a sentence says about the lines of an input: its symbols, counts and cue words.

Symbols and counts come from formulas, so they are found in any language. Words only add evidence.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from judge.input_spec.from_statement.prose.line_ranges import with_line_counts
from judge.input_spec.from_statement.sentences import FORMULA, LITERAL, Sentence
from judge.input_spec.language.notation import plain_signs


class Counted(Enum):
    """What the words after a count say that it counts."""

    LINES = auto()
    VALUES = auto()
    LETTERS = auto()
    THINGS = auto()  # Any other plural, as in "then $n$ recipes follow".
    OTHER = auto()


class Cue(Enum):
    """What the words of a mention suggest."""

    LINE = auto()
    NEXT = auto()  # As "then" and "follows" do.
    REPEATED_LINE = auto()
    IN_GROUP = auto()  # As in "the first line of each album".
    EACH_IN_TURN = auto()  # As in "the following lines describe each query".
    SEVERAL_TESTS = auto()
    COUNTED_TESTS = auto()
    IN_TEST = auto()
    END_OF_INPUT = auto()
    SAME_FORMAT = auto()


class Symbol(NamedTuple):
    name: str  # As `Layout` writes it.
    at: int
    is_list: bool  # It has an index, as in `a_i`.
    is_declared: bool  # It is named for its own sake, and not only in a condition or as an index.
    is_enumerated: bool = False  # As in "two integers $u$ and $v$".
    factor: int = 1  # It is 2 in "an integer $2n$".


class Count(NamedTuple):
    formula: str  # In ASCII, with the statement's symbols.
    at: int
    counted: Counted
    of: str = ""  # The list whose dots imply it, as in `a_1, ..., a_n`.


class Mention(NamedTuple):
    """A sentence, or a piece of one, that tells of one line or one group of lines."""

    sentence: Sentence
    symbols: tuple[Symbol, ...] = ()
    counts: tuple[Count, ...] = ()
    first_indexes: tuple[tuple[str, int], ...] = ()
    tag: str = ""  # The word that its kind of line starts with, as in "`2 l r`: print the sum".
    tag_width: int | None = None  # How many values it shows after that word.
    length: str = ""  # The $n$ of "a string of length $n$".
    cues: frozenset[Cue] = frozenset()
    noun: str = ""  # A name for a value that has no symbol.


_LINE = (
    r"lines?|rows?|rad(?:en|er|erna)?|lignes?|zeilen?|l[ií]neas?|linhas?|rig(?:a|he)|baris"
    r"|wiersz\w*|lini\w+|regels?|linjer?|\u0441\u0442\u0440\u043e\u043a\w*"
)
_NOUNS = {
    Counted.LINES: re.compile(rf"\b(?:{_LINE})\b|\u884c", re.IGNORECASE),
    Counted.LETTERS: re.compile(r"\b(?:characters?|letters?|symbols?|digits?|tecken|lettres)\b"),
    Counted.VALUES: re.compile(
        r"\b(?:integers?|numbers?|values?|words?|strings?|reals?|floats?|elements?|names?"
        r"|(?:hel)?tal(?:en)?|entiers?|nombres?)\b"
    ),
}
# In "the number of rows" and "the rest of the line", the word is no cue for a new line.
_LINE_CUE = re.compile(
    r"(?<!number of )(?<!count of )(?<!antalet )(?<!nombre de )"
    r"(?<!(?:of|on|in) the )(?<!th(?:is|at) )(?<!same )"
    rf"\b(?:{_LINE})\b(?!(?: \$+)? (?:and|or) (?:(?:the )?\$+.?th )?columns?| \$+\.$)|\u884c",
    re.IGNORECASE,
)
_PLURAL = re.compile(
    r" (?!(?:is|was|has|as|and|or|in|of|to|that|which"
    r"|(?:denote|represent|give|indicate|mean|satisfie|equal|stand"
    r"|describe|contain|specifie|consist)s)\b)(?:[a-z]+ )?[a-z]{3,}s\b"
)
_BOUNDARY = re.compile(r"[,;:]|\b(?:and|followed|then|while|where)\b")
_TESTS = (
    r"(?:(?:the|input|independent) )?"
    r"(?:(?:test ?)?cases?|tests?|data ?sets?|scenarios?|sets? of input data|testfall)"
)
_CUE_WORDS = {
    Cue.LINE: _LINE_CUE.pattern,
    Cue.NEXT: r"\b(?:then|next|follow\w*|finally|after\w*|contain\w*|consist\w*|(?:start|begin)s?"
    "|följer|sedan|därefter|ensuite|puis)\\b",
    Cue.REPEATED_LINE: r"\b(?:each|every|per|th|each such|each of these) (?:lines?|row)\b",
    Cue.IN_GROUP: r"\bline of (?:each|every|the \$+.?th) |\beach (?:\w+ ){1,6}(?:of|by|in|on) "
    r"(?:two|three|four|several) (?:\w+ )?lines",
    Cue.EACH_IN_TURN: r"\b(?:subsequent|following|next|remaining) lines describe each\b",
    Cue.SEVERAL_TESTS: r"(?:\b(?:number of|several|multiple|many|more|sequence of|series of"
    rf"|antalet)|\$) {_TESTS}\b"
    r"|\u30c7\u30fc\u30bf\u30bb\u30c3\u30c8|\u30c6\u30b9\u30c8\u30b1\u30fc\u30b9"
    r"|\u043d\u0430\u0431\u043e\u0440\u043e\u0432 \u0432\u0445\u043e\u0434",
    Cue.COUNTED_TESTS: rf"\$ {_TESTS}\b|\b(?:line|integer)\b.{{0,160}}\bnumber of {_TESTS}\b",
    Cue.IN_TEST: rf"\b(?:each|every|a|the|varje) {_TESTS}\b",
    Cue.END_OF_INPUT: r"\b(?:EOF|end.of.(?:the )?(?:file|input)"
    r"|input (?:is )?(?:terminate|end)[sd]? (?:by|with|when)|(?:several|multiple) lines"
    r"|followed by (?:\w+ ){0,7}zeros?)\b",
    Cue.SAME_FORMAT: r"\b(?:same|samma|même) (?:format|form|way|manner|sätt|manière|façon)\b",
}
_CUES = {cue: re.compile(words, re.IGNORECASE) for cue, words in _CUE_WORDS.items()}
_UNITS = (
    "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen|fifteen"
    "|sixteen|seventeen|eighteen|nineteen"
)
_TENS = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
_NUMBERS = {"a": 1, "an": 1, "single": 1, "pair": 2, "pairs": 2}
_NUMBERS |= {word: value for value, word in enumerate(_UNITS.split("|"), 1)}
_NUMBERS |= {word: 10 * value for value, word in enumerate(_TENS.split("|"), 2)}
_NUMBER = re.compile(
    rf"\b(?:(?:{_TENS})(?:[- ](?:{_UNITS}))?|{_UNITS}|[0-9]{{1,3}}|an?(?! single| pair)|single"
    r"|pairs?)\b",
    re.IGNORECASE,
)
_QUOTED = r'["\u201c][^"\u201c\u201d$`]{1,30}["\u201d]'
_PIECE = re.compile(f"(?P<formula>{FORMULA})|(?P<literal>{LITERAL}|{_QUOTED})")
# A kind of line may be shown as $1$ $l$ $r$, or as "add $l$ $r$".
_KIND_IN_PIECES = re.compile(
    r"(?<!\S)(?:[\"\u201c`](?P<quoted>[^\s\"\u201d`]{1,12}(?: \$[^$]{1,12}\$)+)[\"\u201d`]"
    r"|(?P<bare>\$[0-9]\$(?: \$[^$]{1,12}\$)+))"
)
_LISTING = re.compile(r"\$ *,? *(?:\.\.\.?|\u2026) *,? *\$|(?<=[0-9}])\$, *\$(?=[^$]{1,6}_)")
_SYMBOL = re.compile(
    r"(?<![\\A-Za-z])\\?(?P<base>[^\W\d_]+'?)"
    r"(?:_(?:\{(?P<long>(?:[^{}]|\{[^{}]*\})*)\}|(?P<short>\\?[^\W\d_]+|[0-9]+))(?:\[[ijk]\])?"
    r"|\[(?P<bracket>[^\[\]]*)\](?:\[[^\[\]]*\])?)?"
)
_OPERATORS = frozenset(
    [
        "min",
        "max",
        "sum",
        "prod",
        "gcd",
        "lcm",
        "log",
        "sqrt",
        "frac",
        "dfrac",
        "binom",
        "lfloor",
        "rfloor",
        "lceil",
        "rceil",
        "mod",
        "pmod",
        "in",
        "for",
        "all",
        "forall",
        "and",
        "or",
        "not",
        "to",
        "pm",
        "infty",
        "lvert",
        "rvert",
        "vert",
        "mid",
        "qquad",
        "operatorname",
        "circ",
        "sim",
    ]
)
_RELATION = re.compile(r"[<>=]| in ")
_REFERENCE = re.compile(r"\b(?:length|size|elements|characters) (?:of|in) (?:the )?(?:\w+ )?$")
_STRING = re.compile(r"^(?!.*\b(?:integer|number)s?\b).*\b(?:string|word|sequence|pattern)\b")
_EXPLANATION = re.compile(r"\b(?:denoting|meaning|indicating) that\b")
_ENUMERATION = re.compile(r"\b(?:integers?|numbers)[:,]? (?:\$+(?: \(\$+\))?(?:, |,? and ))*$")
_MULTIPLE = re.compile(r" *([2-9]) *\*? *[A-Za-z] *")
_WORD_NOUN = re.compile(r"\b(?:(grid|map|maze|board)|(string|pattern|word|name|text|password))s?\b")
_NUMBER_NOUN = re.compile(
    r"(?:\$|\b(?:two|three|four)) (?:(?:integers|numbers)[,:] the )?"
    r"(?!(?:line|row|integer|number|character|letter|follow|contain|denote|describe|give|represent"
    r"|indicate|consist|mean|space)s)([a-z]{2,12}[^\Wsiue]|[a-z]{2,12}[^\Wishx]e)s\b"
)
_LETTERS_NEXT = re.compile(r" (?:(?!of |consisting )[\w-]+ ){0,2}(?:characters|letters|digits)\b")
_ARITHMETIC = re.compile(r"[-+*/%]")
_ORDINAL = re.compile(r"[-':\u2019 ]?(?:th|st|nd|te|[e\u00e8]me)\b|\$")
_FLAT_INDEX = re.compile(r"\b([A-Za-z])([ijk](?:,?[ijk]\b)?|[0-9]+(?:,[0-9]+\b)?)\b")
_NUMBERED_LETTER = re.compile(r"\b([A-Za-z])([0-9])\b")  # As in `x1`.
_KIND_BY_CONDITION = re.compile(
    r"\b[Ii]f \$\w+(?:_\{\w\})? ?= ?([0-9])\$(?=[^$]{0,40}\b(?:followed by|line (?:\w+ )?contains))"
)
_EVERY_LINE = re.compile(r"(?:Each|Every) (?:line (?:of|in) (?:the )?input|input line)\b")
_INDEXES = frozenset("ijk")
_NEAR = 32  # Letters between a count and the noun that it counts.
_LONGEST = 1500


def mentions_of(sentences: Sequence[Sentence], is_flattened: bool) -> list[Mention]:
    found: list[Mention] = []
    for sentence in sentences:
        text = with_line_counts(sentence.wording[:_LONGEST])
        text = _LISTING.sub(lambda gap: gap[0].strip("$"), text)
        text = _KIND_IN_PIECES.sub(
            lambda run: f"`{run[run.lastindex or 0].replace('$', '')}`", text
        )
        # Words are searched for in a copy of the same length, which has no formulas.
        words = _PIECE.sub(lambda piece: "$" * len(piece[0]), text)
        kinds = (
            piece.start()
            for piece in _PIECE.finditer(text)
            if _tag(piece, _plain(piece[0][1:-1], is_flattened), words)
        )
        for start, end in pairwise(sorted({0, *_breaks(words), *kinds, len(text)})):
            earlier = found[-1].counts if found else ()
            found.append(
                _mention(sentence, text[start:end], words[start:end], earlier, is_flattened)
            )
    if found and _EVERY_LINE.match(found[0].sentence.wording):  # No count comes before them.
        found[0] = found[0]._replace(cues=found[0].cues | {Cue.END_OF_INPUT})
    # Past the first line, "the number of tests" is a part of the story.
    lines = [at for at, mention in enumerate(found) if Cue.LINE in mention.cues]
    for at in lines[1:]:
        if Cue.COUNTED_TESTS in found[at].cues and Cue.COUNTED_TESTS not in found[lines[0]].cues:
            cues = found[at].cues - {Cue.SEVERAL_TESTS, Cue.COUNTED_TESTS}
            found[at] = found[at]._replace(cues=cues)
    return found


def _breaks(words: str) -> Iterator[int]:
    """Find where a sentence turns to another line, as in "..., and the second line has"."""
    for before, cue in pairwise(_LINE_CUE.finditer(words)):
        if boundaries := list(_BOUNDARY.finditer(words, before.end(), cue.start())):
            yield boundaries[-1].start()


def _mention(
    sentence: Sentence, text: str, words: str, earlier: Sequence[Count], is_flattened: bool
) -> Mention:
    symbols: list[Symbol] = []
    counts = list(_counts_in_words(words))
    first_indexes, tag, tag_width = [], "", None
    if condition := _KIND_BY_CONDITION.search(text):
        tag = condition[1]
    for piece in _PIECE.finditer(text, condition.end() if condition else 0):
        before, after = words[: piece.start()], words[piece.end() :]
        formula = _plain(piece[0][1:-1], is_flattened)
        if not tag and (first := _tag(piece, formula, words)):
            tag, tag_width = first, len(formula.split()) - 1 or None
            formula = formula if tag.isalpha() else formula[len(tag) :]  # In `u v`, it is a value.
        if piece["literal"] and not (tag or re.fullmatch(r"\w{1,9}(?: \w{1,9})+", formula)):
            continue
        is_aside = before.count("(") > before.count(")") or formula[:1] + formula[-1:] == "()"
        is_condition = bool(_RELATION.search(formula))
        is_index = bool(_ORDINAL.match(after)) or bool(re.search(rf"(?i)\b(?:{_LINE}) $", before))
        is_declared = not (is_index or (is_aside and is_condition) or _REFERENCE.search(before))
        if is_condition or not _ARITHMETIC.search(_SYMBOL.sub("", formula)):
            is_plain = is_declared and not is_condition and "..." not in formula
            is_enumerated = is_plain and bool(_ENUMERATION.search(before))
            multiple = _MULTIPLE.fullmatch(formula) if is_enumerated else None
            symbols += [
                symbol._replace(
                    is_enumerated=is_enumerated, factor=int(multiple[1]) if multiple else 1
                )
                for symbol in _symbols(formula, piece.start(), is_declared, is_condition)
            ]
        if dotted := _dotted(formula):
            name, first_index, count = dotted
            counts += [] if is_condition else [Count(count, piece.start(), Counted.VALUES, name)]
            first_indexes.append((name, first_index))
        elif piece["formula"] and not is_condition and not is_index:
            counts += _counts_in_formula(formula, piece.start(), before, after)
    lengths = (own for own in counts if own.counted is Counted.LETTERS and own.formula.isalpha())
    length = next((own.formula for own in lengths if _STRING.search(words[: own.at])), "")
    symbols = [symbol for symbol in symbols if symbol.name != length]
    return Mention(
        sentence,
        _each_once(symbols, text, [*earlier, *counts]),
        tuple(sorted(counts, key=lambda count: count.at)),
        tuple(first_indexes),
        tag,
        tag_width,
        length,
        frozenset(cue for cue, pattern in _CUES.items() if pattern.search(words)),
        _noun(words, counts),
    )


def _noun(words: str, counts: Sequence[Count]) -> str:
    has_numbers = re.search(r"\b(?:integer|number(?! of))", words)
    if not has_numbers and (found := _WORD_NOUN.search(words)):
        return found[2] or "row"
    if not has_numbers and {Counted.LINES, Counted.LETTERS} <= {own.counted for own in counts}:
        return "row"
    has_lines = any(own.counted is Counted.LINES for own in counts)
    return found[1] if not has_lines and (found := _NUMBER_NOUN.search(words)) else ""


def _plain(formula: str, is_flattened: bool) -> str:
    plain = plain_signs(formula.replace('"', "")).replace("~", " ")
    plain = re.sub(r"\\d?frac\{([^{}]*)\}\{([^{}]*)\}", r"(\1)/(\2)", plain)
    plain = re.sub(r"\b([^\W\d_])\((?=[\w, ]{1,6}\))([^()]*)\)", r"\1_{\2}", plain)
    plain = plain if is_flattened else _NUMBERED_LETTER.sub(r"\1_{\2}", plain)
    if is_flattened and "_" not in plain:
        plain = _FLAT_INDEX.sub(r"\1_{\2}", plain)
        plain = re.sub(r"(\b(\w)_\{.*\.\.\. *,? *\2)([^\W_][\w+,-]*)", r"\1_{\3}", plain)
    return plain


def _tag(piece: re.Match[str], formula: str, words: str) -> str:
    """Give the first word of a kind of line, if a formula or a literal shows one."""
    first, *others = formula.split() or [""]
    if piece["formula"] and (not first.isdigit() or _counted(words[piece.end() :]) in _NOUNS):
        return ""
    is_at_start = not re.search(r"[\w$]", words[: piece.start()])
    are_symbols = all(
        _SYMBOL.fullmatch(word) and len(word.partition("_")[0]) < 4 for word in others
    )
    return first if are_symbols and (others or is_at_start) else ""


def _symbols(formula: str, at: int, is_declared: bool, is_condition: bool) -> list[Symbol]:
    found = []
    is_dotted = "..." in formula
    for symbol in _SYMBOL.finditer(formula):
        base = symbol["base"]
        if base in _OPERATORS and base != formula and not (base == "in" and symbol["short"]):
            continue
        index = re.sub(r"[\\{} ]", "", symbol["long"] or symbol["short"] or symbol["bracket"] or "")
        letters = set(re.findall(r"[^\W\d_]+", index))
        is_list = bool(index) and (
            is_dotted or "," in index or any(set(word) <= _INDEXES for word in letters)
        )
        name = base if is_list or not index else f"{base}_{index}"
        # A condition is a poor guide to the order, since it may name a later value as a bound.
        place = at + symbol.start() + (_LONGEST if is_condition and not is_declared else 0)
        found.append(Symbol(name, place, is_list, is_declared))
    return found


def _each_once(symbols: Sequence[Symbol], text: str, counts: Sequence[Count]) -> tuple[Symbol, ...]:
    # In "$Q$ lines, each with $Q_i$", the list needs a symbol of its own.
    sizes = {count.formula for count in counts if count.counted is Counted.LINES}
    symbols = [
        own._replace(name=f"{own.name}_i") if own.is_list and own.name in sizes else own
        for own in symbols
    ]
    indexes = {letter for index in re.findall(r"_(\{[^{}]*\}|\w)", text) for letter in index}
    merged: dict[str, Symbol] = {}
    for symbol in sorted(symbols, key=lambda symbol: (not symbol.is_declared, symbol.at)):
        first = merged.get(symbol.name, symbol)
        is_index = symbol.name in indexes & _INDEXES
        merged[symbol.name] = first._replace(
            is_list=first.is_list or symbol.is_list,
            is_declared=first.is_enumerated or (first.is_declared and not is_index),
        )
    return tuple(sorted(merged.values(), key=lambda symbol: symbol.at))


def _dotted(formula: str) -> tuple[str, int, str] | None:
    """Read `a_1, ..., a_n` as its symbol, its first index and its count."""
    left, dots, right = formula.partition("...")
    first, last = _SYMBOL.search(left), _SYMBOL.search(right)
    if not dots or not first or not last or first["base"] != last["base"]:
        return None
    last = [symbol for symbol in _SYMBOL.finditer(right) if symbol["base"] == first["base"]][-1]
    start, end = (
        (symbol["long"] or symbol["short"] or symbol["bracket"] or "").split(",")[-1].strip()
        for symbol in (first, last)
    )
    if not re.fullmatch("[0-9]", start) or not end:
        return None
    offset = 1 - int(start)
    if (shifted := re.fullmatch(r"(\w+) *([-+]) *([0-9])", end)) and offset:
        end, offset = shifted[1], offset + int(shifted[2] + shifted[3])
    return first["base"], int(start), f"{end}{offset:+}" if offset else end


def _counts_in_formula(formula: str, at: int, before: str, after: str) -> list[Count]:
    if re.search(r"\b(?:length|width|size|längd|longueur)(?: exactly| of)? $", before):
        return [Count(formula, at, Counted.LETTERS)]
    counted = Counted.OTHER if after.startswith(" of ") else _counted(after)
    if counted is Counted.LETTERS and not _LETTERS_NEXT.match(after):
        counted = Counted.OTHER
    sides = re.fullmatch(r" *(\w+) *\* *(\w+) *", formula)
    if sides and counted is Counted.OTHER:  # As in "an $n \times m$ grid".
        return [Count(sides[1], at, Counted.LINES), Count(sides[2], at + 1, Counted.LETTERS)]
    if _EXPLANATION.search(before):
        return [Count(formula, at, Counted.OTHER)]
    is_plural = counted is Counted.OTHER and _PLURAL.match(after)
    return [Count(formula, at, Counted.THINGS if is_plural else counted)]


def _counts_in_words(words: str) -> Iterator[Count]:
    for letter in re.finditer(r"\b(?![aAI] )[A-Za-z](?: ?[-+] ?1)?(?= )", words):  # With no markup.
        if (counted := _counted(words[letter.end() :])) is not Counted.OTHER:
            yield Count(letter[0], letter.start(), counted)
    for number in _NUMBER.finditer(words):
        parts = re.split("[- ]", number[0].casefold())
        value = sum(int(part) if part.isdigit() else _NUMBERS.get(part, 0) for part in parts)
        if (counted := _counted(words[number.end() :])) is not Counted.OTHER:
            yield Count(str(value), number.start(), counted)


def _counted(after: str) -> Counted:
    """Find the noun that follows a count, past any adjectives."""
    near = re.split(r"[$,.;:()]|\b(?:the|an?|is|are|and|with|in|on|to|for)\b", after[: 2 * _NEAR])[
        0
    ]
    nouns = {kind: found.start() for kind, noun in _NOUNS.items() if (found := noun.search(near))}
    kind = min(nouns, key=nouns.__getitem__, default=Counted.OTHER)
    return kind if nouns.get(kind, 0) <= _NEAR else Counted.OTHER
