"""Users' text, made safe to show and measured as a terminal would."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterable, Sequence

_FIRST_COMBINING_MARK = "\u0300"
_COPY_OF_A_SUBMISSION = re.compile(r"(?<![^\s\"'(])[^\s\"'(]*/packages/\w{32}/submission/")


def escape(text: str) -> str:
    """Spell out whatever would not show as itself: controls, line breaks, direction marks."""
    if text.isprintable():
        return text
    return "".join(letter if letter.isprintable() else _spelled(letter) for letter in text)


def escape_lines(text: str) -> str:
    return "\n".join(map(escape, text.split("\n")))


def _spelled(letter: str) -> str:
    if "\udc80" <= letter <= "\udcff":  # A byte of a file's name that is not UTF-8.
        return f"\\x{ord(letter) - 0xDC00:02x}"
    return ascii(letter)[1:-1]


def own_paths(text: str) -> str:
    """Shorten each path in a submission's copy to the name that its author gave the file."""
    return _COPY_OF_A_SUBMISSION.sub("", text) if "/submission/" in text else text


def width_of(text: str) -> int:
    # Latin letters and the judge's own signs are one column wide, and wcwidth is slow to import.
    if text.isascii() or max(text.replace("…", ".")) < _FIRST_COMBINING_MARK:
        return len(text)
    from wcwidth import wcswidth

    return max(int(wcswidth(text)), 0)


def cut(text: str, width: int) -> str:
    """The start of an escaped text, at most this wide."""
    if width_of(text) <= width:
        return text
    text = text[: max(width - 1, 0)]
    while text and width_of(text) >= width:
        text = text[:-1]
    return text + "…"


def cut_middle(text: str, width: int) -> str:
    """Names that differ tend to do so at one end or the other."""
    if width_of(text) <= width:
        return text
    end = cut(text[::-1], width // 2 + 1)[-2::-1]
    return cut(text, width - width_of(end)) + end


def names_within(names: Sequence[str], width: int) -> str:
    """List as many names as fit in a width, and count the rest. One is always given."""
    shown: list[str] = []
    for name in map(escape, names):
        rest = len(names) - len(shown) - 1
        if shown and width_of(", ".join([*shown, name]) + _and_more(rest)) > width:
            break
        shown.append(name)
    return ", ".join(shown) + _and_more(len(names) - len(shown))


def _and_more(number: int) -> str:
    return f" and {number:,} more" if number else ""


def shell_command(words: Iterable[str]) -> str:
    """A command that can be pasted, whatever its words hold."""
    return " ".join(shlex.quote(w) if w.isprintable() else _quoted_bytes(w) for w in words)


def _quoted_bytes(word: str) -> str:
    spelled = (chr(b) if chr(b).isalnum() and b < 128 else f"\\x{b:02x}" for b in os.fsencode(word))
    return "$'" + "".join(spelled) + "'"
