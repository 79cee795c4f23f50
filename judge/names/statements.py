"""Which files may be a problem's statement, by their names."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path

from judge.lazy_pattern import lazy_pattern

PACKAGE_FOLDERS = ("statement", "problem_statement")
PDF = "statement.pdf"  # The judge cannot read it, but it is nobody's work.
MARKDOWN = ".md"
_MARKUPS = (MARKDOWN, ".markdown", ".tex", ".html", ".htm")
_PLAIN_TEXT = ".txt"  # Only for `statement.txt`, since `a.txt` is more often an input.
_LANGUAGE = r"(?:\.(?P<language>[a-z]{2,3}(?:[-_][a-z]{2,4})?))?"
_GENERIC = lazy_pattern(rf"statement{_LANGUAGE}|question", re.IGNORECASE)
_IN_A_PACKAGE = lazy_pattern(rf"problem{_LANGUAGE}")


def is_generic_statement(name: str) -> bool:
    """Whether a file is named like `statement.md`, which does not say whose it is."""
    stem, dot, ending = name.lower().rpartition(".")
    is_text = dot + ending in _MARKUPS or (dot + ending == _PLAIN_TEXT and stem != "question")
    return is_text and bool(_GENERIC.fullmatch(stem))


def statement_owner(name: str) -> str | None:
    """Give the `a` of `a.md` or `a.statement.md`, in lower case. Other files have no owner."""
    stem, dot, ending = name.lower().rpartition(".")
    return stem.removesuffix(".statement") if stem and dot + ending in _MARKUPS else None


def may_be_statement(name: str) -> bool:
    return is_generic_statement(name) or statement_owner(name) is not None


def named_after(source: Path) -> list[Path]:
    return [source.with_suffix(ending) for ending in _MARKUPS]


def ending_for(name: str) -> str:
    """Choose an ending by which a copy of this file is found as a statement."""
    ending = Path(name).suffix.lower()
    return ending if ending in _MARKUPS else MARKDOWN


def likeliest_first(files: Iterable[Path]) -> list[Path]:
    """Sort statements. `a.md` comes before `statement.md`, and English before other languages."""

    def rank(file: Path) -> tuple[bool, int, int, str]:
        found = _GENERIC.fullmatch(file.stem) or _IN_A_PACKAGE.fullmatch(file.stem)
        language = (found["language"] or "").lower()[:2] if found else ""
        ending = (*_MARKUPS, _PLAIN_TEXT).index(file.suffix.lower())
        return bool(found), {"en": 0, "": 1}.get(language, 2), ending, file.name

    return sorted(dict.fromkeys(files), key=rank)


def package_statement(files: Iterable[Path]) -> Path | None:
    """Choose among the files of a package's statement folder."""
    named = (f for f in files if f.suffix in _MARKUPS and _IN_A_PACKAGE.fullmatch(f.stem))
    return next(iter(likeliest_first(named)), None)
