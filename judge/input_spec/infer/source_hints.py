"""What the text of some programs suggests about their input."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass

_DIRECTIVE = re.compile(r"^[ \t]*#(?!\s*define).*", re.MULTILINE)
_TEXT = re.compile(r'"([^"\\\n]{1,40})(?:\\n)?"' + r"|'([^'\\\n]{1,40})'")
_NUMBER = re.compile(
    r"(?<![\w.])(?:(?P<factor>\d{1,3}) *\* *)?10 *(?:\*\*|\^) *(?P<power>\d{1,2})\b"
    r"|\b1(?:[lL]{2})? *<< *(?P<shift>\d{1,2})\b"
    r"|(?<![\w.])(?P<digits>\d[\d_']{0,24})(?:[eE]\+?(?P<exponent>\d{1,2}))?(?![\d.])"
)
_NAMES = r"\w+(?: *, *\w+)*"
_READ = re.compile(
    r"\bcin\s*>>(?P<stream>[^;)]*)"
    r'|\bscanf\s*\(\s*"[^"]*"\s*,(?P<scanned>[^;)]*)'
    rf"|(?P<assigned>{_NAMES})[)\]]? *=[^=;\n]*?(?:input\(|readline|read_?[iI]nt|next(?:Int|Long))"
)
_LOOP = re.compile(r"\b(?:for|while|rep|REP|FOR|forn)\b(?:\s*\((?:[^()]|\([^()]*\))*\)|[^\n]*)")
_ARRAY_SIZE = re.compile(r"\b(?:int|long|ll|char|double|bool) +[^;(){}]*?\[ *(\w+)[^\]]*\]")
_NEAR = 120


@dataclass(frozen=True)
class SourceHints:
    first_names: tuple[str, ...] = ()  # Of the first values that a program reads.
    loop_bounds: frozenset[str] = frozenset()  # Names in the heads of loops that read.
    numbers: tuple[int, ...] = ()
    words: tuple[str, ...] = ()
    array_size: int | None = None  # Of the largest array with a fixed size.
    reads_64_bits: bool = False


def hints_from(sources: Iterable[str]) -> SourceHints:
    """Gather hints from sources without comments. The names come from the first that has any."""
    codes = [_DIRECTIVE.sub("", source) for source in sources]
    reader = next((code for code in codes if _first_names(code)), "")
    loops = (loop for loop in _LOOP.finditer(reader) if _reads_in(loop, reader))
    texts = (
        double_quoted or other for code in codes for double_quoted, other in _TEXT.findall(code)
    )
    return SourceHints(
        _first_names(reader),
        frozenset(name for loop in loops for name in re.findall(r"[a-z]\w*", loop[0].lower())),
        tuple(sorted({number for code in codes for number in _numbers(code)})),
        tuple(dict.fromkeys(text for text in texts if "%" not in text and "__" not in text)),
        min(filter(None, map(_array_size, codes)), default=None),
        any(
            re.search(rf"\b(?:long|ll|LL|u?int64_t)\b[\w, ]*\b{name}\b *[,;]", reader, re.I)
            for name in _first_names(reader)[:1]
        ),
    )


def _reads_in(loop: re.Match[str], code: str) -> bool:
    near = code[loop.start() : loop.end() + _NEAR]
    line = code[code.rfind("\n", 0, loop.start()) + 1 : loop.end()]
    return bool(_READ.search(near)) or "input(" in line


def _first_names(code: str) -> tuple[str, ...]:
    names: list[str] = []
    start = max(code.find("main("), 0)
    for found in _READ.finditer(code, start if _READ.search(code, start) else 0):
        for written in re.split(
            ">>|,", found["stream"] or found["scanned"] or found["assigned"] or ""
        ):
            name = written.strip(" &\t\n").lower()
            if not re.fullmatch(r"[a-z][a-z0-9]{0,9}", name) or name in names:
                return tuple(names)
            names.append(name)
    return tuple(names)


def _numbers(code: str) -> Iterable[int]:
    for found in _NUMBER.finditer(code):
        if found["power"]:
            yield int(found["factor"] or 1) * 10 ** int(found["power"])
        elif found["shift"]:
            yield 1 << int(found["shift"])
        else:
            yield int(re.sub("[_']", "", found["digits"])) * 10 ** int(found["exponent"] or 0)


def _array_size(code: str) -> int | None:
    sizes = []
    for size in _ARRAY_SIZE.findall(code):
        defined = re.search(rf"\b{size}\b *=? *\(?(\d[^;,\n]*)", code)
        sizes += list(_numbers(size if size[0].isdigit() or not defined else defined[1]))[:1]
    return max((size for size in sizes if size > 9), default=None)
