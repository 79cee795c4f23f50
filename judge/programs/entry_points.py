"""Telling the file that starts a program from the helpers around it."""

from __future__ import annotations

import re
from collections.abc import Collection
from pathlib import Path

from judge.content import RawFile, decode
from judge.programs.scan.text import narrowed

_LONGEST_SOURCE = 1 << 20
_IMPORT_LINE = re.compile(
    r"^.*\b(?:import|require\w*|source|load|sys\.path|include|mod)\b.*", re.MULTILINE
)
_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n\0]+)[">]', re.MULTILINE)
_MAIN_FUNCTION = re.compile(r"\bmain\s*\(")
_MAINS = {
    ".c": r'^(?![ \t]*[#*])[^/"\n]*(?<![\w.:>])main\s*\(',  # Its type may have any name.
    ".cs": r"^[^/\n]*\bstatic\b.*\bMain\s*\(",
    ".go": r"^func main\(",
    ".hs": r"^main\b",
    ".java": r"^[^/\n]*\bvoid\s+main\s*\(",
    ".kt": r"^[^/\n]*\bfun main\(",
    ".rs": r"^[^/\n]*\bfn main\(",
}
_NEEDS_MAIN = (".c", ".cpp", ".cc", ".cxx", ".c++", ".C", ".rs", ".go", ".java", ".kt")


def source_text(file: Path) -> str:
    """The text of a source, or the start of a very large one."""
    return decode(narrowed(RawFile(file).head(_LONGEST_SOURCE)))


def imported_names(text: str) -> set[str]:
    """The words on a source's import and include lines, which are what it may load."""
    return set(re.findall(r"[\w-]+", " ".join(_IMPORT_LINE.findall(text))))


def included_names(text: str) -> list[str]:
    """The names in a C source's #include lines, also those that the preprocessor would skip."""
    return _INCLUDE.findall(text)


def defines_main(file: Path, text: str) -> bool:
    """Whether a source in a compiled language has the function that starts a program."""
    pattern = _MAINS.get(file.suffix, _MAINS[".c"])
    return "ain" in text and bool(re.search(pattern, text, re.MULTILINE))


def starting_file(files: Collection[Path]) -> Path | None:
    """The one source that can start a program and that no other loads, if there is just one."""
    texts = {file: source_text(file) for file in files}
    starts = [
        file
        for file, text in texts.items()
        if text.strip() and (file.suffix not in _NEEDS_MAIN or _MAIN_FUNCTION.search(text))
    ]
    if len(starts) > 1:
        loaded = {
            name for file, text in texts.items() for name in imported_names(text) - {file.stem}
        }
        starts = [file for file in starts if file.stem not in {*loaded, "__init__"}]
    named_main = [file for file in starts if file.stem.lower().strip("_") == "main"]
    starts = named_main or starts
    return starts[0] if len(starts) == 1 else None
