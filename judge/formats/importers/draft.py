"""A problem that has been read from elsewhere, and the safe names that it gets in a project."""

from __future__ import annotations

import json
import re
import shlex
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from judge.content import Content, digest_of
from judge.errors import JudgeError
from judge.judging.checkers.builtin import UNKNOWN
from judge.model.gaps import Gap

_LONGEST_SLUG = 40
_LONGEST_CHOSEN = 60
_CHOSEN = re.compile(r"[^\W_][\w.-]*")
# Latin letters that Unicode does not take apart into a plain letter and an accent.
_PLAIN_LETTERS = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "\u0131": "i", "æ": "ae", "œ": "oe"})


class Sample(NamedTuple):
    name: str
    input: Content
    expected: Content | None


@dataclass(frozen=True)
class Draft:
    title: str
    samples: list[Sample]
    url: str = ""
    settings: dict[str, str] = field(default_factory=dict)  # As a case file spells them.
    interactive: bool = False
    warnings: list[str] = field(default_factory=list)
    gaps: tuple[Gap, ...] = ()
    titled_by_file: bool = False  # A second download has another name, but is the same problem.
    unknown_checker: str = ""  # A program that judges its outputs, and that did not come with it.

    @property
    def all_settings(self) -> dict[str, str]:
        checker = shlex.join((UNKNOWN, self.unknown_checker))
        return self.settings | ({"checker": checker} if self.unknown_checker else {})

    def fingerprint(self) -> str:
        """Compute a digest that identifies the problem.

        The URL alone is not enough: some sites have a whole contest on one page.
        """
        texts = [(s.input.digest(), s.expected and s.expected.digest()) for s in self.samples]
        identity = ["" if self.titled_by_file else self.title, self.url, texts]
        return digest_of([json.dumps(identity).encode()])[:16]


def check_texts(*texts: str | None) -> None:
    """Raise ValueError for half of a surrogate pair, which JSON can hold and a file cannot."""
    if any(re.search("[\ud800-\udfff]", text) for text in texts if text):
        raise ValueError("Half of a surrogate pair is not text")


def one_line(text: str) -> str:
    return " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())


def slug(text: str) -> str:
    """Make a plain name. It is empty if the text has no Latin letters and no digits."""
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN_LETTERS)
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return "-".join(re.findall("[a-z0-9]+", bare))[:_LONGEST_SLUG].rstrip("-")


def problem_name(draft: Draft) -> str:
    name = slug(draft.title)
    if name and (draft.title.isascii() or len(name) > 3):
        return name
    # Of a title in another script, little or nothing is left. The URL usually ends in a code.
    end_of_url = slug(" ".join(draft.url.rstrip("/").split("/")[3:][-3:]))
    return end_of_url or f"{name or 'problem'}-{draft.fingerprint()[:6]}"


def check_chosen_name(name: str, lead: str = "--name: ") -> None:
    is_yaml = name.lower().endswith((".yaml", ".yml"))
    if not _CHOSEN.fullmatch(name) or len(name) > _LONGEST_CHOSEN or is_yaml:
        hint = (
            f"Use up to {_LONGEST_CHOSEN} letters, digits, `-`, `_` and `.`, "
            "with a letter or a digit first, and no .yaml at the end."
        )
        raise JudgeError(f"{lead}'{name}' cannot be a problem's name", hint=hint)


def variants(name: str) -> Iterator[str]:
    yield name
    yield from (f"{name}-{number}" for number in count(2))


def distinct(names: Iterable[str]) -> list[str]:
    """The same names, with a number after each repeat."""
    chosen: dict[str, None] = {}
    untried: dict[str, Iterator[str]] = {}
    for name in names:
        candidates = untried.setdefault(name, variants(name))
        chosen[next(candidate for candidate in candidates if candidate not in chosen)] = None
    return list(chosen)
