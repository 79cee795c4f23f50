"""Telling whether a source names a file, in one string or in pieces."""

from __future__ import annotations

import re

_COMMENT = re.compile(r"^\s*(//(?!go:)|#(?!\s*(if|define|embed))).*|/\*.*?\*/", re.MULTILINE)
_QUOTE = "[\"'`]"
# A macro that makes a file's name from its argument: `#define file(x) freopen(#x ".in", ...)`.
_FILE_MACRO = re.compile(r'#\s*define\s+(\w+)\(\s*(\w+)\s*\)(?:.*\\\r?\n)*.*#\s*\2\b[\s)+]*"\.\w+"')
_OWN_NAME = re.compile(r"__file__|__filename|argv\[0\]|\$0", re.IGNORECASE)


def without_comments(code: str) -> str:
    return _COMMENT.sub("", code)


def stems_in_macros(code: str) -> list[str]:
    """Find the words that a macro turns into files' names, such as `cow` in `file(cow)`."""
    return [
        word
        for macro, parameter in _FILE_MACRO.findall(code)
        for word in re.findall(rf"\b{macro}\(\s*(\w+)\s*\)", code)
        if word != parameter
    ]


def names_file(code: str, source_stem: str, name: str) -> bool:
    """Whether the code has a file's name in one string, or has both its stem and its ending."""
    stem, _, ending = name.rpartition(".")
    if name in code and re.search(rf"(?:{_QUOTE}|/){re.escape(name)}{_QUOTE}", code):
        return True
    is_own_name = stem == source_stem
    if not stem or not (is_own_name or stem in code):
        return False
    # As in `s + ".out"`, `f"{s}.out"`, `"%s.out"` and `s + "." + "out"`.
    if not re.search(
        rf"(?:(?:{_QUOTE}|[}})]|[%$]\w+)\.|{_QUOTE}){re.escape(ending)}{_QUOTE}", code
    ):
        return False
    return bool(
        re.search(rf"(?:{_QUOTE}|/){re.escape(stem)}(?:\.\w*)?{_QUOTE}", code)
        or stem in stems_in_macros(code)
        or (is_own_name and _OWN_NAME.search(code))
    )
