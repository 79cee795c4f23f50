"""Where an example's output ends in copied text, since an explanation may follow with no gap."""

from __future__ import annotations

import re
from collections.abc import Sequence

_LOOKED_AT = 200  # Characters of a line.
_DATA = re.compile(r"[^\s=<>$]*+|(?:\s*+(?:[-+]?[\d.]++|[A-Z]++|[a-z](?![a-z])|[^\w\s=<>$]++))*+")
_CONTINUES = re.compile(r" +[a-z(]|[.,):](?: |$)|-[a-z]{2}")
_SENTENCE = re.compile(r"(?=.*(?:[a-z]{2} | [a-z]{2}|\w[<>=]\w)).*[\w)][.:!](?: .*)?")
_WORDS = re.compile(r"[^\W\d_]{2,}")


def output_lines(lines: Sequence[str], described: str) -> Sequence[str] | None:
    """The lines before the explanation, or None if it is not clear which those are.

    `described` is what the statement says about the output.
    """
    words = _words(lines[0])
    first = _paragraph_at(lines, 0)
    is_sentence = first.endswith((".", "!", ":")) and _SENTENCE.fullmatch(first) is not None
    if is_sentence and words not in _words(described, len(described)):
        return None
    for index in range(1, len(lines)):
        line, paragraph = lines[index][:_LOOKED_AT].strip(), _paragraph_at(lines, index)
        is_like_first = (bool(words) and _words(line) == words) or _shape(line) == _shape(first)
        if paragraph == line and (is_like_first or (line.isascii() and _DATA.fullmatch(line))):
            continue
        is_named = paragraph == line and line[-1:].isalpha() and f" {line}" in described
        if is_named and lines[index - 1].strip():
            continue
        has_gap = not lines[index - 1].strip()
        is_quoted = re.search(
            rf"(?:[,\"'`]|\b(?:or|print|output)) ?{re.escape(line[:30])}", described
        )
        is_explanation = _SENTENCE.fullmatch(paragraph) or not paragraph.isascii()
        is_clear = is_explanation and (has_gap or not (is_sentence or is_quoted))
        return lines[:index] if is_clear else None
    return lines


def _words(text: str, length: int = _LOOKED_AT) -> str:
    return " ".join(_WORDS.findall(text[:length]))


def _shape(line: str) -> str:
    return re.sub(r"\d+", "0", line)


def _paragraph_at(lines: Sequence[str], start: int) -> str:
    """A line with those that continue it after a formula."""
    text = lines[start][:_LOOKED_AT]
    for line in lines[start + 1 : start + 20]:
        starts_formula = line.strip() and not re.match("[A-Z][a-z]+ ", line)
        is_broken = starts_formula and re.search(r"[a-zA-Z,():=+] $", text)
        goes_on = "\u200b" in line or (_CONTINUES.match(line) and _may_go_on(text))
        if not (is_broken or goes_on):
            break
        text += line[:_LOOKED_AT]
    return text.strip()


def _may_go_on(text: str) -> bool:
    """Whether it may be a formula or words, and is not a row of a picture."""
    return re.search(r"[\w)|]$", text) is not None
