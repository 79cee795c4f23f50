"""What one source says about itself. `scan` reads each file once, for every part of the judge."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from functools import cached_property, lru_cache
from glob import glob
from pathlib import Path, PurePosixPath

from judge.content import RawFile, decode
from judge.errors import JudgeError
from judge.files import file_mark
from judge.programs.language import Language
from judge.programs.scan.python import Import, Outline, imports_in, outline
from judge.programs.scan.syntax import IMPORT_WORD, REQUIRED, syntax_of, without_comments
from judge.programs.scan.wide_encodings import narrowed

_LONGEST_SOURCE = 4 << 20
_SNIFFED_BYTES = 8192
_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*(["<])([^">\n\0]+)[">]', re.MULTILINE)
_EMBEDDING = re.compile(r"\binclude_(?:str|bytes)!|^[ \t]*(?://go:|#[ \t]*)embed\b", re.MULTILINE)
_EMBEDDED_NAME = r"""(?:\binclude_(?:str|bytes)!\s*[(\[{]|#\s*embed)\s*r?#*"([^"\n]+)\""""
_GO_EMBEDDED = r"(?m)^[ \t]*//go:embed\s+(.*)"
_DEFINITION = r"\b(\w+)\s*\((?:[^(){};]|\([^(){};]*\))*\)[^(){};]{0,200}\{"
_KEYWORDS = {"if", "for", "while", "switch", "catch", "when", "main"}
_QUOTED_PATH = r"""["'](?:\./)?(\.?\w[\w./ -]{0,200})["']"""
_MOST_QUOTED = 500
_QUOTE = "[\"'`]"
# A macro that makes a file's name from its argument: `#define file(x) freopen(#x ".in", ...)`.
_FILE_MACRO = r'#\s*define\s+(\w+)\(\s*(\w+)\s*\)(?:.*\\\r?\n)*.*#\s*\2\b[\s)+]*"\.\w+"'
_PRINTS = r"console\.(?:log|info)|stdout|\b(?:print[fl]?|puts|pp?|echo)\b[ (]"
_CALL_AT_TOP = r"(?m)^(?:await )?(?!(?:if|for|while)\b)[a-zA-Z_][\w.]*\("
_PYTHON_SETUP = r"(?m)^(?:sys|logging|os)\..*"
_CODE = rb"(?m)\b(?:print|input|main|console\.log)\(|^#include|^def \w+\(|^public class "


class SourceFacts:
    """Each fact is worked out when it is first asked for."""

    def __init__(self, path: Path, raw: bytes) -> None:
        self.path = path
        self.raw = raw
        self._syntax = syntax_of(path)

    @cached_property
    def text(self) -> str:
        return decode(narrowed(self.raw))

    @cached_property
    def code(self) -> str:
        """The text without comments and #include lines."""
        return _INCLUDE.sub("", self._uncommented)

    @cached_property
    def bare_code(self) -> str:
        """The text without comments, and with empty strings."""
        return without_comments(self.text, self._syntax, keeps_strings=False)

    @cached_property
    def words(self) -> frozenset[str]:
        """The identifiers and keywords of its code."""
        return frozenset(re.findall(r"\w+", self.bare_code))

    @cached_property
    def includes(self) -> dict[str, bool]:
        """The names in its #include lines, and whether each is in quotes. `#if` is not heeded."""
        return {name: mark == '"' for mark, name in _INCLUDE.findall(self._uncommented)}

    @cached_property
    def import_lines(self) -> list[str]:
        """The lines that may load another source."""
        lines = self._uncommented.split("\n")
        return [line for line in lines if IMPORT_WORD.search(line) or line.lstrip()[:2] == ". "]

    @cached_property
    def imported_names(self) -> frozenset[str]:
        """The words on those lines."""
        return frozenset(re.findall(r"[\w-]+", " ".join(self.import_lines)))

    @cached_property
    def required_names(self) -> list[str]:
        """The strings that a script gives straight to `require` or `import`."""
        return REQUIRED.findall(self.code)

    @cached_property
    def calls(self) -> frozenset[str]:
        """The names that stand before a bracket, where they are called, declared or defined."""
        return frozenset(re.findall(r"\b(\w+)\s*\(", self.bare_code)) - _KEYWORDS

    @cached_property
    def functions(self) -> frozenset[str]:
        """The functions that it defines, in a language with braces."""
        return frozenset(re.findall(_DEFINITION, self.bare_code)) - _KEYWORDS

    @cached_property
    def python_imports(self) -> tuple[Import, ...]:
        return tuple(imports_in(self.raw)) if "import" in self.text else ()

    @cached_property
    def outline(self) -> Outline:
        return outline(self.raw)

    @cached_property
    def defines_main(self) -> bool:
        """Whether a source in a compiled language has the function that starts a program."""
        return "ain" in self.text and self.has(self._syntax.main)

    @cached_property
    def has_optional_main(self) -> bool:
        """Whether its `main` needs a macro to switch it on, as for the tests of a C library."""
        before = re.split(r"\bmain\s*\(", self.bare_code)[0] if self.defines_main else ""
        are_off: list[bool] = []
        for word, test in re.findall(r"(?m)^[ \t]*#[ \t]*(ifn?def|if|else|endif)\b(.*)", before):
            if word.startswith("if"):
                are_off.append(word != "ifndef" and not re.search(r"!|ONLINE_JUDGE|\b1\b", test))
            elif are_off:
                are_off[-1:] = [False] if word == "else" else []
        return any(are_off)

    @cached_property
    def quoted_paths(self) -> list[PurePosixPath]:
        """The strings that may be paths inside its folder."""
        names = map(PurePosixPath, dict.fromkeys(re.findall(_QUOTED_PATH, self.code)))
        return [name for name in names if ".." not in name.parts][:_MOST_QUOTED]

    @cached_property
    def names_own_place(self) -> bool:
        return self.has(self._syntax.own_place)

    @cached_property
    def may_reach_around(self) -> bool:
        """Whether it can get at files near it in a way that its source does not spell out."""
        return self.names_own_place or self.has(f"/proc/self|{self._syntax.reflection}")

    @cached_property
    def embeds_files(self) -> bool:
        return bool(_EMBEDDING.search(self.code))

    @cached_property
    def stems_in_macros(self) -> list[str]:
        """The words that a macro turns into files' names, such as `cow` in `file(cow)`."""
        return _stems_in_macros(self.code)

    @property
    def is_shell(self) -> bool:
        return self.path.suffix in (".sh", ".bash") or bool(re.match(rb"#!.*sh\b", self.raw))

    def has(self, pattern: str) -> bool:
        """Search its code for a regular expression."""
        return bool(re.search(pattern, self.code, re.MULTILINE))

    def embedded_files(self) -> list[Path]:
        """List the files that it tells its compiler to put into the program."""
        if not self.embeds_files:
            return []
        folder, names = self.path.parent, re.findall(_EMBEDDED_NAME, self.code)
        for word in " ".join(re.findall(_GO_EMBEDDED, self.code)).split():
            name = word.strip('"`').removeprefix("all:")
            found = [
                n for p in (name, f"{name}/**") for n in glob(p, root_dir=folder, recursive=True)
            ]
            names += [match for match in found if (folder / match).is_file()] or [name]
        return [Path(os.path.normpath(folder / name)) for name in names]

    def names_file(self, name: str, comments_count: bool = False) -> bool:
        """Whether it has a file's name in one string, or has both its stem and its ending."""
        stem, _, ending = name.rpartition(".")
        text = self.text if comments_count else self.code
        if name in text and re.search(rf"(?:{_QUOTE}|/){re.escape(name)}{_QUOTE}", text):
            return True
        is_own_name = stem == self.path.stem
        if not stem or not (is_own_name or stem in text):
            return False
        # As in `s + ".out"`, `f"{s}.out"`, `"%s.out"` and `s + "." + "out"`.
        dot = rf"(?:(?:{_QUOTE}|[}})]|[%$]\w+)\.|{_QUOTE})"
        if not re.search(rf"{dot}{re.escape(ending)}{_QUOTE}", text):
            return False
        return bool(
            re.search(rf"(?:{_QUOTE}|/){re.escape(stem)}(?:\.\w*)?{_QUOTE}", text)
            or stem in _stems_in_macros(text)
            or (is_own_name and (self.names_own_place or "argv[0]" in text))
        )

    def is_program(self, language: Language) -> bool:
        """Whether it seems meant to be run, unlike a library."""
        if language.family == "rust":
            from judge.programs.scan.cargo import is_program

            if is_program(self.path, self.code):
                return True
        if language.compiler:
            return self.defines_main or self.path.name == "Program.cs"
        if language.python:
            uses_aocd = any(module[:1] == ("aocd",) for _, module in self.python_imports)
            calls = re.search(_CALL_AT_TOP, re.sub(_PYTHON_SETUP, "", self.code))
            return not self.is_inert(language) or uses_aocd or bool(calls)
        is_library = self.has(r"\bexports?\b") and "main" not in self.code
        return self.has(_CALL_AT_TOP) or (self.has(_PRINTS) and not is_library)

    def is_inert(self, language: Language) -> bool:
        """Whether it would give no answer by itself, whatever it does when it is loaded."""
        if language.python:
            return not self.outline.runs and not self.outline.functions
        if language.compiler:
            return not self.defines_main or self.has_optional_main
        return not self.has(_PRINTS)

    @cached_property
    def _uncommented(self) -> str:
        return without_comments(self.text, self._syntax)


def scan(file: Path) -> SourceFacts:
    """Read a source, unless it is known and unchanged. One that cannot be read is empty."""
    return _scanned(file, file_mark(file))


@lru_cache(maxsize=8192)
def _scanned(file: Path, mark: str) -> SourceFacts:
    with suppress(JudgeError):
        if os.path.isfile(file):  # Reading a pipe would never end.
            return SourceFacts(file, RawFile(file).head(_LONGEST_SOURCE))
    return SourceFacts(file, b"")


def _stems_in_macros(code: str) -> list[str]:
    return [
        word
        for macro, parameter in re.findall(_FILE_MACRO, code)
        for word in re.findall(rf"\b{macro}\(\s*(\w+)\s*\)", code)
        if word != parameter
    ]


def looks_like_code(file: Path) -> bool:
    """Whether a `.txt` file, or one with no ending, seems to hold a program."""
    if file.suffix.lower() not in ("", ".txt") or not file.is_file():
        return False
    start = RawFile(file).head(_SNIFFED_BYTES)
    return b"\0" not in start and bool(re.search(_CODE, start))
