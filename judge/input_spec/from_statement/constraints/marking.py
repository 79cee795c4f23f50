"""A sentence as lower-case words, with a mark such as `R3` in the place of each formula.

| Mark | Stands for |
|---|---|
| V | Variables: `n`, `a_i, b_i`, `a_1, ..., a_n` |
| T | A tuple of variables: `(u_i, v_i)` |
| E | Other terms: `100`, `n - 1`, `1, 2, ..., n` |
| L | Literal text |
| R | A relation that is understood: `1 <= n <= 100` |
| I | The range of an index: `1 <= i <= n` |
| U | A relation that is not understood |
| X | Any other formula |
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from judge.input_spec.from_statement.constraints.formulas import (
    Chain,
    chain_of,
    constraints_of,
    readable_parts,
)
from judge.input_spec.from_statement.constraints.symbols import Symbols
from judge.input_spec.from_statement.constraints.terms import FUNCTIONS, OPENING, Term, Unreadable
from judge.input_spec.from_statement.constraints.tokens import (
    DOTS,
    RELATIONS,
    Kind,
    Token,
    tokens_of,
)

MARK = re.compile(r"[A-Z][0-9]+")
_OPERATORS = (*RELATIONS, "+", "-", "*", "/", "%", "^", "mod")
_CLOSING = tuple(OPENING.values())
_SIGNS = {*_OPERATORS, *OPENING, *_CLOSING, ",", "|", DOTS, "\u2211"}
_USUAL_WORDS = re.compile("[aAI]|[aA][mnst]|[iI][fnst]|[bhmw]e|[dgnstNST]o|[oO][fnr]|by|us|up|if")
_OTHER_RELATIONS = re.compile(r"\\(?:equiv|not|notin|subset|subseteq|nmid|prec|preceq|perp)|[≡∉⊂⊆]")


@dataclass(frozen=True)
class Piece:
    """What a mark stands for."""

    terms: tuple[Term, ...] = ()
    chain: Chain | None = None
    constraints: tuple[str, ...] = ()
    parts: tuple[str, ...] = ()  # Its single comparisons, for when the whole cannot be used.
    names: tuple[str, ...] = ()  # The variables in it.
    literal: str = ""


@dataclass
class Marked:
    text: str = ""
    pieces: dict[str, Piece] = field(default_factory=dict)

    def within(self, text: str) -> list[Piece]:
        return [self.pieces[mark] for mark in MARK.findall(text) if mark in self.pieces]


def marked(sentence: str, symbols: Symbols) -> Marked:
    builder = _Builder(symbols)
    tokens = _with_symbols(tokens_of(sentence), symbols, has_formulas="$" in sentence)
    for is_formula, run in groupby(_classified(tokens), key=lambda pair: pair[1]):
        if is_formula:
            builder.add_run([token for token, _ in run])
        else:
            builder.add_words([token for token, _ in run])
    text = re.sub(r" (?=[,.:;)])|(?<=\() ", "", " ".join(builder.words))
    text = re.sub(r"\b(it|there)['\u2019]s\b", r"\1 is", text)
    text = re.sub(r"\b(does|do|is|are)n't\b", r"\1 not", text)
    builder.marked.text = re.sub(r"(?<=[a-z0-9]) - (?=[a-z])", " ", text)
    return builder.marked


def _with_symbols(tokens: Sequence[Token], symbols: Symbols, has_formulas: bool) -> list[Token]:
    """Find the symbols among the words, since plain text has no dollar signs."""
    found: list[Token] = []
    for at, token in enumerate(tokens):
        before, after = (_sign_at(tokens, at + step) for step in (-1, 1))
        is_hyphened = "-" in (before, after) and _is_hyphened(tokens, at)
        is_operand = not is_hyphened and bool({before, after} & {*_OPERATORS, "|"})
        if token.kind not in ("word", "symbol"):
            found.append(token)
        elif token.text.lstrip("\\") in (*FUNCTIONS, "mod") and (
            token.in_formula or (after in OPENING and before in _SIGNS)
        ):
            found.append(token._replace(kind="sign" if token.text == "mod" else "symbol"))
        elif token.kind == "symbol":
            found += symbols.split(token) or [token]
        elif not (split := symbols.split(token)):
            is_index = len(token.text) == 1 and (is_operand or token.text in "ij")
            is_letter = re.fullmatch("[A-Z]", token.text) and _is_listed(tokens, at)
            kind: Kind = "symbol" if is_index else "literal" if is_letter else "word"
            found.append(token._replace(kind=kind))
        else:
            is_last = DOTS in (before, _sign_at(tokens, at - 2))
            is_listed = is_last or (after in (",", ")", "(", ".", "") and _ends_phrase(tokens, at))
            is_word = len(split) > 1 or len(split[0].text) > 2 or has_formulas
            is_usual = _USUAL_WORDS.fullmatch(token.text) and not token.subscript
            if is_usual and len(token.text) == 1 and _is_before_verb(tokens, at):
                is_usual = None
            is_symbol = is_operand or is_last or not (is_word or (is_usual and not is_listed))
            found += split if is_symbol else [token]
    return found


def _sign_at(tokens: Sequence[Token], at: int) -> str:
    return tokens[at].text if 0 <= at < len(tokens) and tokens[at].kind == "sign" else ""


def _ends_phrase(tokens: Sequence[Token], at: int) -> bool:
    return at + 1 == len(tokens) or tokens[at + 1].kind == "sign"


def _is_listed(tokens: Sequence[Token], at: int) -> bool:
    """Whether a capital letter is one of several, as in "A, C or G"."""
    texts = [token.text for token in tokens[max(at - 3, 0) : at + 4]]
    return bool(re.search(r"\b[A-Z] (?:,|(?:, )?(?:or|and)) [A-Z]\b", " ".join(texts)))


def _is_before_verb(tokens: Sequence[Token], at: int) -> bool:
    return at + 1 < len(tokens) and tokens[at + 1].text in ("and", "is", "are", "consists", "of")


def _is_hyphened(tokens: Sequence[Token], at: int) -> bool:
    """Whether a dash joins this to a word, as in `i-th`."""
    others = (at + 2 * step for step in (-1, 1) if _sign_at(tokens, at + step) == "-")
    return any(
        0 <= other < len(tokens) and tokens[other].kind == "word" and len(tokens[other].text) > 1
        for other in others
    )


def _classified(tokens: Sequence[Token]) -> Iterator[tuple[Token, bool]]:
    for at, token in enumerate(tokens):
        if token.kind == "literal":
            yield token, _sign_at(tokens, at - 1) in ("=", "!=") or _is_in_set(tokens, at)
        elif token.kind == "sign":
            yield token, token.text != "\u21d2" and (token.in_formula or token.text in _SIGNS)
        else:
            yield token, token.kind != "word"


def _is_in_set(tokens: Sequence[Token], at: int) -> bool:
    for token in reversed(tokens[max(at - 60, 0) : at]):
        if token.kind != "literal" and token.text != ",":
            return token.text in ("\u2983", "{")
    return False


def _depths(tokens: Sequence[Token]) -> list[int]:
    """Give the number of brackets around each token. A bracket is not inside itself."""
    found, depth = [], 0
    for token in tokens:
        text = token.text if token.kind == "sign" else ""
        depth = max(depth - (text in _CLOSING), 0)
        found.append(depth)
        depth += text in OPENING
    return found


def _relations(tokens: Sequence[Token]) -> int:
    pairs = zip(tokens, _depths(tokens), strict=True)
    return sum(not depth and _is_sign(token, *RELATIONS) for token, depth in pairs)


def _is_sign(token: Token, *texts: str) -> bool:
    return token.kind == "sign" and token.text in texts


def _breaks(tokens: Sequence[Token]) -> set[int]:
    """Find the brackets that belong to the sentence: unmatched ones, and those of an aside."""
    found: set[int] = set()
    opened: list[int] = []
    for at, token in enumerate(tokens):
        if _is_sign(token, "("):
            opened.append(at)
        elif _is_sign(token, ")") and not opened:
            found.add(at)
        elif _is_sign(token, ")"):
            start = opened.pop()
            if any(_is_sign(inner, *RELATIONS) for inner in tokens[start:at]):
                found |= {start, at}
        elif _is_sign(token, ";", ":", "."):
            found.add(at)
    return found | set(opened)


def _is_new_formula(before: Token, token: Token) -> bool:
    ends = before.kind != "sign" or before.text in _CLOSING
    starts = token.kind != "sign" or token.text in OPENING
    is_call = before.text.lstrip("\\") in FUNCTIONS
    return token.is_apart and ends and starts and not is_call


def _goes_on(chain: Sequence[Token], item: Sequence[Token]) -> bool:
    """Whether a comma is inside one chain, as in `1 <= u, v <= n`."""
    if not chain or not item:
        return False
    signs = [at for at, token in enumerate(chain) if _is_sign(token, *RELATIONS)]
    last = chain[signs[-1] + 1 :] if signs else chain
    ends = (at for at, token in enumerate(item) if _is_sign(token, *RELATIONS))
    first = item[: next(ends, len(item))]
    if not _relations(item):
        is_listing = not signs or chain[signs[-1]].text == "=" or _has_symbol(last)
        return is_listing and (not signs or len(signs) == 1 or not _has_symbol(item))
    if not _has_symbol(first) or not _has_symbol(last) or _relations(item) > 1 > len(signs):
        return False
    if not signs:
        return not {t[:2] for t in chain if t.kind == "symbol"} & {t[:2] for t in item}
    head = chain[: signs[0]]
    is_bound = not (len(head) == 1 and _has_symbol(head))
    sign = next(token.text for token in item if _is_sign(token, *RELATIONS))
    return len(signs) == 1 and is_bound and sign[0] == chain[signs[0]].text[0] != "="


def _has_symbol(tokens: Sequence[Token]) -> bool:
    return any(token.kind == "symbol" or token.text == DOTS for token in tokens)


class _Builder:
    def __init__(self, symbols: Symbols) -> None:
        self._symbols = symbols
        self.marked = Marked()
        self.words: list[str] = []

    def add_words(self, tokens: Sequence[Token]) -> None:
        for token in tokens:
            if token.kind == "literal":
                self._mark("L", Piece(literal=token.text))
            elif _OTHER_RELATIONS.fullmatch(token.text):
                self._mark("U", Piece())
            else:
                self.words.append(token.text.lower().replace("\u21d2", "implies") + token.subscript)

    def _mark(self, kind: str, piece: Piece) -> None:
        mark = f"{kind}{len(self.marked.pieces)}"
        self.marked.pieces[mark] = piece
        self.words.append(mark)

    def add_run(self, tokens: list[Token]) -> None:
        tokens, start = _with_thousands(tokens), 0
        breaks = _breaks(tokens)
        for at, token in enumerate(tokens):
            if at in breaks:
                self._add_list(tokens[start:at])
                self.add_words([token])
                start = at + 1
            elif at > start and _is_new_formula(tokens[at - 1], token):
                self._add_list(tokens[start:at])
                start = at
        self._add_list(tokens[start:])

    def _add_list(self, tokens: list[Token]) -> None:
        """Add formulas that have commas between them."""
        items: list[list[Token]] = [[]]
        for token, depth in zip(tokens, _depths(tokens), strict=True):
            if _is_sign(token, ",") and not depth:
                items.append([])
            else:
                items[-1].append(token)
        chain = items[0]
        for item in items[1:]:
            if len(chain) < 200 and _goes_on(chain, item):
                chain = [*chain, Token("sign", ","), *item]
            else:
                self._add_formula(chain)
                self.words.append(",")
                chain = item
        self._add_formula(chain)

    def _add_formula(self, tokens: list[Token]) -> None:
        if tokens and _is_sign(tokens[0], "=") and not _has_symbol(tokens):
            return  # As in `n <= 1000 (= 10^3)`.
        start, end = 0, len(tokens)
        while start < end and _is_sign(tokens[end - 1], "-", "+", "*", "/", "%"):
            end -= 1
        if end > 1 and _is_sign(tokens[0], "-") and not tokens[0].in_formula:
            start += tokens[1].is_apart
        self.add_words(tokens[:start])
        if start < end:
            self._mark(*self._piece(tokens[start:end]))
        self.add_words(tokens[end:])

    def _piece(self, tokens: Sequence[Token]) -> tuple[str, Piece]:
        symbols = self._symbols
        named = (symbols.variables(t.text, t.subscript)[0] for t in tokens if t.kind == "symbol")
        names = tuple(dict.fromkeys(name for meanings in named for name in meanings))
        is_relation = any(
            _is_sign(token, *RELATIONS) or _OTHER_RELATIONS.fullmatch(token.text)
            for token in tokens
        )
        try:
            chain = chain_of(tokens, symbols)
        except Unreadable:
            return "U" if is_relation else "X", Piece(names=names)
        if not chain.signs:
            terms = chain.sides[0]
            is_tuple = len(terms) == 1 and terms[0].parts
            terms = terms[0].parts if is_tuple and terms[0].uses else terms
            are_symbols = all(term.is_symbol for term in terms)
            kind = "E" if not are_symbols else "T" if is_tuple else "V"
            return kind, Piece(terms, names=names)
        if chain.is_about_indexes:
            return "I", Piece(chain=chain, names=names)
        parts = tuple(readable_parts(chain, symbols))
        try:
            return "R", Piece((), chain, tuple(constraints_of(chain, symbols)), parts, names)
        except Unreadable:
            return "U", Piece(chain=chain, parts=parts, names=names)


def _with_thousands(tokens: Sequence[Token]) -> list[Token]:
    """Join `$1$ $000$`."""
    found: list[Token] = []
    for token in tokens:
        is_group = token.kind == "number" and len(token.text) == 3 and token.text.isdigit()
        if is_group and found and found[-1].kind == "number" and found[-1].text.isdigit():
            found[-1] = found[-1]._replace(text=found[-1].text + token.text)
        else:
            found.append(token)
    return found
