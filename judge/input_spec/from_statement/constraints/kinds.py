"""Deciding whether each variable is an integer, a decimal or a word, and of which letters."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from judge.input_spec.from_statement.constraints.claims import Claims
from judge.input_spec.from_statement.layout import StatedRule
from judge.input_spec.infer.guess import Letters, Range, Widening, letter_set
from judge.input_spec.infer.samples import kind_of
from judge.input_spec.infer.shapes import is_number
from judge.input_spec.infer.source_hints import SourceHints

_CHOICE = re.compile(r"(\S+) in \{(.*)\}")
_DIGITS = re.compile(r"([0-9]) <= ([\w, ]+) (<=?) ([0-9]|10)")

_MOST_ON_MAP = 8


class Kinds(NamedTuple):
    rules: dict[str, StatedRule]  # An integer has none.
    used: set[str]  # The constraints that these rules take the place of.
    guessed: list[str]  # The words whose letters only the samples show.
    broken: dict[str, str]  # For the words of a sentence, a rule of it that a sample breaks.


def kinds_of(
    words: Mapping[str, Sequence[str]],
    counts: Collection[str],
    claims: Sequence[Claims],
    hints: SourceHints,
) -> Kinds:
    kinds = Kinds({}, set(), [], {})
    mentioned = {
        name for own in claims for text in own.constraints for name in re.findall(r"\w+'?", text)
    }
    for name, seen in words.items():
        if name in counts:
            continue
        is_word = any(name in own.words for own in claims) or not all(map(is_number, seen))
        guess = kind_of(name, seen, hints.words)
        is_word |= name not in mentioned and not isinstance(guess, Range)
        rule = _stated_letters(name, seen, is_word, claims, kinds)
        if is_word and not rule:
            rule = _quoted_words(name, seen, claims) or _legend(name, words, claims)
        if rule:
            kinds.rules[name] = rule
        elif is_word and _are_all_quoted(seen, claims):
            kinds.rules[name] = StatedRule(f"{name} in {{{', '.join(sorted(set(seen)))}}}", "")
            kinds.guessed.append(name)
        elif is_word:
            kinds.rules[name] = StatedRule(_guessed_letters(name, seen, guess), "")
            kinds.guessed.append(name)
        elif rule := _decimals(name, seen, claims, kinds):
            kinds.rules[name] = rule
    return kinds


def _stated_letters(
    name: str, seen: Sequence[str], is_word: bool, claims: Sequence[Claims], kinds: Kinds
) -> StatedRule | None:
    listed = lettered = None
    allowed: frozenset[str] | None = None
    for own in claims:
        alphabets = [(own.alphabets[name], "")] if name in own.alphabets else []
        for text in own.constraints:
            if (choice := _CHOICE.fullmatch(text)) and choice[1] == name:
                values = [value.strip('"') for value in re.findall(r'"[^"]+"|[^\s,]+', choice[2])]
                are_letters = is_word and not seen and all(len(value) == 1 for value in values)
                if set(seen) <= set(values) and not listed and not are_letters:
                    listed = StatedRule(text, own.sentence.text)
                    kinds.used.add(text)
                elif not listed and all(len(value) == 1 for value in values):
                    alphabets.append((frozenset(values), text))
            elif is_word and (digits := _DIGITS.fullmatch(text)) and name in digits[2].split(", "):
                end = min(int(digits[4]) + (digits[3] == "<="), 10)
                alphabets.append((frozenset(map(str, range(int(digits[1]), end))), text))
        for alphabet, text in alphabets:
            narrower = alphabet if allowed is None else alphabet & allowed
            if not narrower or not set("".join(seen)) <= alphabet:
                kinds.broken[own.sentence.text] = f"{name} matches {letter_set(alphabet)}+"
                continue
            kinds.used.add(text)
            if narrower != allowed:
                allowed = narrower
                lettered = StatedRule(f"{name} matches {letter_set(allowed)}+", own.sentence.text)
    return listed or lettered


def _quoted_words(name: str, seen: Sequence[str], claims: Sequence[Claims]) -> StatedRule | None:
    """Take the words that one sentence quotes, if the samples have no others."""
    for own in claims:
        quoted = [word for word in dict.fromkeys(own.quoted) if re.fullmatch(r"\w\w+", word)]
        is_example = re.search(r"(?i)ex[ae]mp|e\.g|t\.ex|such as|\blike\b", own.sentence.text)
        if len(quoted) > 1 and set() < set(seen) <= set(quoted) and not is_example:
            return StatedRule(f"{name} in {{{', '.join(quoted)}}}", own.sentence.text)
    return None


def _are_all_quoted(seen: Sequence[str], claims: Sequence[Claims]) -> bool:
    """Whether the input section quotes each of these words, as it does with commands."""
    quoted = {word for own in claims for word in own.quoted if re.fullmatch(r"\w\w+", word)}
    return len(set(seen)) > 1 and quoted.issuperset(seen)


def _legend(
    name: str, words: Mapping[str, Sequence[str]], claims: Sequence[Claims]
) -> StatedRule | None:
    """Take the letters of the samples if the input section explains each of them."""
    letters = frozenset("".join(words[name]))
    is_only_word = all(own == name or all(map(is_number, words[own])) for own in words)
    explaining = [own for own in claims if own.letters & letters]
    if len(letters) < 2 or not letters <= set().union(*(own.letters for own in explaining)):
        return None
    if len(explaining) == 1 and is_only_word:  # Then it also lists what no sample has.
        letters |= explaining[0].letters - {" "}
    return StatedRule(f"{name} matches {letter_set(letters)}+", explaining[0].sentence.text)


def _guessed_letters(name: str, seen: Sequence[str], guess: Range | Letters | str) -> str:
    if isinstance(guess, str):
        return guess
    letters = Letters(frozenset("".join(seen) or "a"), Range(1, 1))
    # Beside the walls and floors of a map, each letter has a role, and other letters have none.
    is_map = bool(letters.alphabet & set("#.*")) and len(letters.alphabet) <= _MOST_ON_MAP
    alphabet = letters.alphabet if is_map else letters.widened(Widening.ROUNDER, 1, 1).alphabet
    return f"{name} matches {letter_set(alphabet)}+"


def _decimals(
    name: str, seen: Sequence[str], claims: Sequence[Claims], kinds: Kinds
) -> StatedRule | None:
    digits = {len(word.partition(".")[2]) for word in seen} or {0}
    for own in (own for own in claims if name in own.decimals):
        told = own.decimals[name]
        most = int(told.removeprefix("up to "))
        if max(digits) <= most < 100:
            told = told if digits == {most} else f"up to {most}"
            return StatedRule(f"{name} has {told} decimals", own.sentence.text)
        kinds.broken[own.sentence.text] = f"{name} has {told} decimals"
    is_pointed = (
        rf"\d\.\d+ <=? (?:\w+, )*{re.escape(name)}\b|\b{re.escape(name)}(?:, \w+)* <=? \d+\.\d+$"
    )
    if not max(digits) and not any(
        re.search(is_pointed, text) for own in claims for text in own.constraints
    ):
        return None  # Whole numbers are valid reals too, and it is not known how many digits are.
    most = max(digits) or 1
    return StatedRule(f"{name} has {'' if digits == {most} else 'up to '}{most} decimals", "")
