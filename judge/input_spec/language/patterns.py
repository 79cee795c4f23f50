"""Regular expressions whose counts may be variables, as in `[a-z]{n}`.

They are parsed here, and not only by `re`, because the generator needs their structure.
"""

from __future__ import annotations

import re
import string
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from judge.input_spec.language.expressions import Constant, Expression, Values
from judge.input_spec.language.notation import Clause
from judge.user_patterns import SlowPattern, UserPattern

UNBOUNDED = 10**9
_PRINTABLE = string.ascii_lowercase + string.ascii_uppercase + string.digits + string.punctuation
_TOKEN = re.compile(r"\[\^?\]?(?:\\.|[^\]\\])*\]|\{[^{}]*\}|\\.|\(\?:|.", re.DOTALL)
_QUANTIFIERS = {"?": (0, 1), "*": (0, UNBOUNDED), "+": (1, UNBOUNDED)}
_DEEPEST = 30


@dataclass(frozen=True)
class Letters:
    source: str  # For `re`.
    alphabet: str  # What is generated, the simplest first.


@dataclass(frozen=True)
class Either:
    options: tuple[tuple[Piece, ...], ...]


@dataclass(frozen=True)
class Repeated:
    piece: Piece
    least: Expression
    most: Expression

    def counts(self, known: Values) -> tuple[int, int]:
        """Give the fewest and the most repeats. Any number will do while they are not known."""
        if not self.least.names | self.most.names <= known.keys():
            return 0, UNBOUNDED
        least, most = (int(count.value(known)) for count in (self.least, self.most))
        return min(max(least, 0), UNBOUNDED), min(most, UNBOUNDED)


Piece = Letters | Either | Repeated


@dataclass(frozen=True)
class Pattern:
    piece: Piece
    names: frozenset[str]  # The variables in its counts.
    clause: Clause | None = field(default=None, compare=False)
    text: str = ""  # As the user wrote it.

    def matcher(self, known: Values) -> Callable[[str], object]:
        return self._matcher(known) if self.names else self._fixed

    @cached_property
    def _fixed(self) -> Callable[[str], object]:
        return self._matcher({})

    def _matcher(self, known: Values) -> Callable[[str], object]:
        source = _source(self.piece, known)
        # `regex` has a time limit, but it makes a copy of a piece for each repeat that must be
        # there: 270 MB for [a-z]{1000000}. So a pattern that cannot be slow is left to `re`.
        if self._has_one_choice:
            return _compiled(source).fullmatch
        shortest, _ = lengths(self.piece, known)
        return lambda word: len(word) >= shortest and self._match_in_time(source, word)

    def _match_in_time(self, source: str, word: str) -> object:
        try:
            return UserPattern(source, re.ASCII, self.text).fullmatch(word)
        except SlowPattern as error:
            raise (self.clause.error(error.cause, error.hint) if self.clause else error) from None

    @cached_property
    def _has_one_choice(self) -> bool:
        return _choices(self.piece) <= 1

    @cached_property
    def alphabet(self) -> str:
        return "".join(dict.fromkeys(_alphabet(self.piece)))


def lengths(piece: Piece, known: Values) -> tuple[int, int]:
    """Give the lengths of the shortest and the longest text that match."""
    if isinstance(piece, Letters):
        return 1, 1
    if isinstance(piece, Repeated):
        (least, most), (short, long) = piece.counts(known), lengths(piece.piece, known)
        return least * short, min(most * long, UNBOUNDED)
    spans = [[lengths(piece, known) for piece in option] for option in piece.options]
    return (
        min(sum(short for short, _ in option) for option in spans),
        max(sum(long for _, long in option) for option in spans),
    )


def as_run(piece: Piece) -> Repeated | None:
    """Give the one repeated set of letters that a pattern such as `[a-z]{1,n}` consists of."""
    if isinstance(piece, Either) and [len(option) for option in piece.options] == [1]:
        return as_run(piece.options[0][0])
    return piece if isinstance(piece, Repeated) and isinstance(piece.piece, Letters) else None


def _choices(piece: Piece) -> int:
    """Count the places at which a match may have to go back and try another way."""
    if isinstance(piece, Letters):
        return 0
    if isinstance(piece, Repeated):
        return UNBOUNDED if _choices(piece.piece) else int(piece.least != piece.most)
    starts = (option[0] for option in piece.options if option)
    letters = {s for s in starts if isinstance(s, Letters) and s.source == re.escape(s.alphabet)}
    is_choice = len(piece.options) > max(len(letters), 1)  # Else the first letter decides.
    return is_choice + max(sum(map(_choices, option)) for option in piece.options)


@lru_cache(256)
def _compiled(source: str) -> re.Pattern[str]:
    return re.compile(source, re.ASCII)


def _source(piece: Piece, known: Values) -> str:
    if isinstance(piece, Letters):
        return piece.source
    if isinstance(piece, Either):
        options = ("".join(_source(piece, known) for piece in option) for option in piece.options)
        return f"(?:{'|'.join(options)})"
    least, most = piece.counts(known)
    if least > most:
        return "(?!)"
    return f"{_source(piece.piece, known)}{{{least},{most if most < UNBOUNDED else ''}}}"


def _alphabet(piece: Piece) -> str:
    if isinstance(piece, Either):
        return "".join(_alphabet(inner) for option in piece.options for inner in option)
    return piece.alphabet if isinstance(piece, Letters) else _alphabet(piece.piece)


def one_of(words: list[str]) -> Pattern:
    options = (tuple(Letters(re.escape(letter), letter) for letter in word) for word in words)
    return Pattern(Either(tuple(options)), frozenset())


def parse_pattern(text: str, clause: Clause, count: Callable[[str], Expression]) -> Pattern:
    """Parse a pattern. `count` parses what is between braces."""
    tokens = _TOKEN.findall(text.removeprefix("^"))
    names: set[str] = set()
    if tokens[-1:] == ["$"]:
        tokens.pop()

    def either(depth: int) -> Piece:
        options: list[list[Piece]] = [[]]
        while tokens and tokens[0] != ")":
            token, pieces = tokens.pop(0), options[-1]
            if token == "|":
                options.append([])
            elif token in _QUANTIFIERS or (token[0] == "{" and len(token) > 1):
                if not pieces or isinstance(pieces[-1], Repeated):
                    hint = f"For the sign itself, write \\{token[0]}."
                    raise clause.error(f"`{token}` has nothing to repeat", hint)
                pieces.append(Repeated(pieces.pop(), *counts(token)))
            elif token in ("(", "(?:"):
                if depth > _DEEPEST:
                    raise clause.error("the pattern has too many brackets")
                pieces.append(either(depth + 1))
                if not tokens:
                    raise clause.error("a `(` is not closed")
                tokens.pop(0)
            else:
                pieces.append(_letters(token, clause))
        return Either(tuple(map(tuple, options)))

    def counts(token: str) -> tuple[Expression, Expression]:
        if token in _QUANTIFIERS:
            return Constant(_QUANTIFIERS[token][0]), Constant(_QUANTIFIERS[token][1])
        first, comma, last = token[1:-1].partition(",")
        least = count(first or "0")
        most = count(last) if last else Constant(UNBOUNDED) if comma else least
        names.update(least.names | most.names)
        return least, most

    piece = either(0)
    if tokens:
        raise clause.error("a `)` has no `(`", "For the sign itself, write \\).")
    return Pattern(piece, frozenset(names), clause, text)


def _letters(token: str, clause: Clause) -> Letters:
    is_set = token == "." or (token[0] in "[\\" and len(token) > 1)
    if token in ("[", "\\") or re.fullmatch(r"\\[^\WdDsSwW]", token):
        raise clause.error(f"`{token}` cannot be used here in a pattern")
    if not is_set:
        return Letters(re.escape(token), token)
    if token[0] == "[":  # Python warns that it may one day read these as operations on sets.
        token = "[" + re.sub(r"\\.|[\[&~|]", _escaped, token[1:]).replace("--", r"-\-")
    try:
        matches = _compiled(token).fullmatch
    except re.error as error:
        raise clause.error(f"`{token}` is not a set of letters: {error.msg}") from None
    is_open = token in (".", r"\S", r"\w", r"\D") or token.startswith("[^")
    candidates = string.ascii_lowercase if is_open else _PRINTABLE + token
    if token[0] == "[" and not is_open and "-" not in token[2:-2] and "\\" not in token:
        candidates = token[1:-1]
    alphabet = "".join(filter(matches, dict.fromkeys(candidates + " ")))
    if not (
        alphabet := alphabet if alphabet.strip() else "".join(filter(matches, _PRINTABLE + " "))
    ):
        raise clause.error(f"`{token}` matches no letter")
    return Letters(token, alphabet)


def _escaped(found: re.Match[str]) -> str:
    return found[0] if len(found[0]) > 1 else "\\" + found[0]
