"""Words that collide in a polynomial hash, and words that repeat themselves."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import cycle, groupby
from random import Random

from judge.input_spec.language.description import Variable
from judge.input_spec.language.patterns import Either, Piece, Repeated
from judge.search.attacks.code import Code
from judge.search.attacks.collisions import Hash, colliding, thue_morse
from judge.search.attacks.draft import Draft, Fill, Unfit, Wishes
from judge.search.attacks.hash_constants import fixed_hashes
from judge.search.attacks.targets import Targets

_FEWEST_LETTERS = 6
_LONG_WORD = 1000
_MOST_WORDS = 2  # Variables that take turns to hold the long string.
_LISTED_WORDS = 6
# The order 10 is enough for 64 bits, and 7 for 32. Strings of an odd order are mirrored.
_THUE_MORSE_ORDERS = range(11, 6, -1)
_SPOILED_EVERY = 32
Pair = tuple[str, str]
Finder = Callable[[str, int], Pair | None]  # It takes the letters, and the most of them.


def against_overflow(code: Code, targets: Targets) -> Iterator[Fill]:
    return _placed(targets, _thue_morse, "Thue-Morse strings")


def against_fixed_hash(code: Code, targets: Targets) -> Iterator[Fill]:
    for hashes in fixed_hashes(code) if targets.words else ():
        named = " and ".join(f"base {base} modulo {modulus}" for base, modulus in hashes)
        for is_reversed in (False, True):
            finder = partial(_colliding, hashes, is_reversed)
            yield from _placed(targets, finder, f"strings with equal hashes in {named}")


def _thue_morse(letters: str, longest: int) -> Pair | None:
    order = next((order for order in _THUE_MORSE_ORDERS if 2**order <= longest), None)
    return thue_morse(letters, order) if order else None


def _colliding(
    hashes: tuple[Hash, ...], is_reversed: bool, letters: str, longest: int
) -> Pair | None:
    if mirrored := colliding(hashes, letters, longest, True):
        return None if is_reversed else mirrored
    found = colliding(hashes, letters, longest, False)
    return (found[0][::-1], found[1][::-1]) if found and is_reversed else found


def _letters(variable: Variable) -> str:
    """Give the longest run of a word's letters whose codes follow one another, or else two."""
    assert variable.pattern
    alphabet = variable.pattern.alphabet.replace(" ", "")
    grouped = groupby(enumerate(alphabet), lambda item: ord(item[1]) - item[0])
    runs = ("".join(letter for _, letter in run) for _, run in grouped)
    return max(alphabet[:2], *runs, "", key=len)


def _free_words(targets: Targets, least: int) -> list[Variable]:
    """List the words that may be long, and are not chosen from a few, as commands are."""
    return [
        variable
        for variable in targets.words
        if targets.highest(variable) >= least and len(_letters(variable)) > 1
        if variable.pattern and _has_repeat(variable.pattern.piece)
    ]


def _has_repeat(piece: Piece) -> bool:
    if isinstance(piece, Either):
        return any(_has_repeat(part) for option in piece.options for part in option)
    return isinstance(piece, Repeated)


def _placed(targets: Targets, finder: Finder, words: str) -> Iterator[Fill]:
    """Put two strings in each way in which a program may come to compare them."""
    variables = _free_words(targets, _FEWEST_LETTERS)
    if len(variables) > 1:
        yield partial(_as_words, variables, finder, words, False)
    if variables and (len(variables) == 1 or any(map(targets.is_listed, variables))):
        yield partial(_as_words, variables, finder, words, True)
    has_positions = any(map(targets.is_listed, targets.integers)) or len(targets.integers) > 1
    for holder in variables[:_MOST_WORDS]:
        for first_index in (1, 0, 1, 0) if has_positions else (1,):
            yield partial(_as_parts, variables, finder, words, holder, first_index)


def _as_words(
    variables: list[Variable], finder: Finder, words: str, is_mixed: bool, draft: Draft
) -> str:
    """Let each list have both strings, or else give one of them to the first variable alone."""
    longest = min(map(draft.targets.highest, variables))
    pair = _found(finder(_letters(variables[0]), longest))
    if is_mixed:
        _put(draft, dict.fromkeys(variables, pair), pair, {})
    else:
        _put(draft, dict.fromkeys(variables, pair[1:]) | {variables[0]: pair[:1]}, pair, {})
    return f"{words}, as whole words"


def _as_parts(
    variables: list[Variable],
    finder: Finder,
    words: str,
    holder: Variable,
    first_index: int,
    draft: Draft,
) -> str:
    """Join the strings in one word. Other words are the first string, and numbers point at both."""
    targets = draft.targets
    longest = min(targets.highest(own) // (2 if own is holder else 1) for own in variables)
    pair = _found(finder(_letters(holder), longest))
    length = len(pair[0])
    places = {length, 2 * length} | {
        start + first_index + offset for start in (0, length) for offset in (0, length - 1)
    }
    positions = [own for own in targets.integers if targets.highest(own) >= length]
    wishes = {own.name: tuple(sorted(places)) if positions[1:] else (length,) for own in positions}
    _put(draft, dict.fromkeys(variables, pair[:1]) | {holder: ("".join(pair),)}, pair, wishes)
    return f"{words}, as the two halves of {holder.name}"


def _found(pair: Pair | None) -> Pair:
    if pair is None:
        raise Unfit
    return pair


def _put(
    draft: Draft, texts: Mapping[Variable, tuple[str, ...]], pair: Pair, wishes: Wishes
) -> None:
    wishes = {**wishes, **_lengths({own: len(chosen[0]) for own, chosen in texts.items()})}
    for variable, chosen in texts.items():
        count = len(chosen) if draft.targets.has(variable, "distinct") else _LISTED_WORDS
        wishes = dict.fromkeys(draft.targets.counts_around(variable), (count,)) | wishes
    draft.start(wishes)
    for variable, chosen in texts.items():
        lengths = list(map(len, draft.items(variable)))
        if min(lengths, default=0) < len(chosen[0]):
            raise Unfit
        padding = _letters(variable)[0]
        draft.put(variable, (text.ljust(n, padding) for text, n in zip(cycle(chosen), lengths)))
    draft.colliding = pair


def _lengths(wanted: Mapping[Variable, int]) -> dict[str, tuple[int, ...]]:
    """Wish for words of these lengths. Words that share a count get the longer one."""
    return {
        name: (length,)
        for variable, length in sorted(wanted.items(), key=lambda item: item[1])
        for name in (variable.name, *(variable.pattern.names if variable.pattern else ()))
    }


def spoiled(text: bytes, strings: tuple[str, ...], random: Random) -> bytes:
    """Change a few letters of each string wherever it is, so that they no longer collide."""
    letters = set("".join(strings))

    def changed(string: str) -> bytes:
        new = list(string)
        for start in range(0, len(new), _SPOILED_EVERY):
            at = random.randrange(start, min(start + _SPOILED_EVERY, len(new)))
            new[at] = random.choice(sorted(letters - {new[at]}))
        return "".join(new).encode()

    changes = {string.encode(): changed(string) for string in strings}
    return re.sub(b"|".join(map(re.escape, changes)), lambda found: changes[found[0]], text)


def periodic(code: Code, targets: Targets) -> Iterator[Fill]:
    variables = _free_words(targets, _LONG_WORD)
    for period, has_odd_end in ((1, False), (1, True), (2, True)) if variables else ():
        for text in variables[:_MOST_WORDS]:
            yield partial(_periodic, variables, text, period, has_odd_end)


def _periodic(
    variables: list[Variable], text: Variable, period: int, has_odd_end: bool, draft: Draft
) -> str:
    """Make the other words half as long as `text`, so that they match it in many places."""
    targets, letters = draft.targets, _letters(text)
    longest = min(targets.highest(text), draft.size)
    single = (own for own in variables if not targets.is_listed(own))
    draft.start(_lengths({own: longest if own is text else longest // 2 for own in single}))
    unit = letters[:period]
    ending = variables if len(variables) == 1 else [own for own in variables if own is not text]
    for variable in () if draft.is_control else variables:
        words = [(unit * len(old))[: len(old)] for old in draft.items(variable)]
        if has_odd_end and variable in ending:
            words = [word and word[:-1] + letters[word[-1] == letters[0]] for word in words]
        draft.put(variable, words)
    return f'"{unit}" again and again' + ", with another last letter" * has_odd_end
