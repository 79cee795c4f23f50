"""What is written differently in each language: comments, strings, and a few telling words."""

from __future__ import annotations

import re
from pathlib import PurePath
from typing import NamedTuple

# Each closing mark is optional, so that a search is linear also where one is missing.
_DOUBLE = r'"(?:\\.|[^"\\\n])*"?'
_SINGLE = r"'(?:\\.|[^'\\\n])*'?"
_LETTER = r"'(?:\\.[^'\n]{0,8}|[^'\\\n])'"
_LONG = r'""".*?(?:"""|\Z)'
_LONG_SINGLE = r"'''.*?(?:'''|\Z)"
_RAW = r'\bR"(?P<mark>\w{0,16})\(.*?(?:\)(?P=mark)"|\Z)'
_BACKTICKS = r"`[^`]*`?"
_SLASHES = r"//(?!go:| \+build)[^\n]*|/\*.*?(?:\*/|\Z)"  # Go's directives look like comments.
_HASH = r"(?<!\S)#[^\n]*"
# How scripts load other files: a word on such a line, and the quoted name itself.
IMPORT_WORD = re.compile(
    r"""\b(?:import|require\w*|include(?:_once)?|load|source|mod|sys\.path)\b|\bfrom *["']"""
)
REQUIRED = re.compile(r"""\b(?:require(?:_relative)?|import|from)\s*\(?\s*["']([^"'\n\0]*)["']""")


class Syntax(NamedTuple):
    """Regular expressions for one family of languages."""

    strings: str
    comments: str
    own_place: str  # How a source names its own path.
    # Other ways to learn where it is, or to load code by a name that it computes.
    reflection: str = "(?!)"
    main: str = r'^(?![ \t]*[#*])[^/"\n]*(?<![\w.:>])main\s*\('  # Its type may have any name.


_C = Syntax(f"{_RAW}|{_DOUBLE}|{_LETTER}", _SLASHES, "__FILE__", "__BASE_FILE__|source_location")
_JAVA = Syntax(f"{_LONG}|{_DOUBLE}|{_LETTER}", _SLASHES, "(?!)", main=r"\bvoid\s+main\s*\(")
_JAVASCRIPT = Syntax(
    f"{_BACKTICKS}|{_DOUBLE}|{_SINGLE}",
    _SLASHES,
    r"__dirname|__filename|import\.meta|process\.argv\[1\]",
    r"\b(?:process|Deno)\.mainModule|\bBun\.main|process\.argv(?!\[[2-9]|\.slice\([2-9]|\.length"
    r"""|\.includes)|\bmodule\.(?!exports)|\brequire\.|\b(?:require|import)\s*\("""
    r"""(?!\s*["'][^"']*["']\s*\))""",
)
_PYTHON = Syntax(
    f"{_LONG}|{_LONG_SINGLE}|{_DOUBLE}|{_SINGLE}",
    r"#[^\n]*",
    r"__file__|sys\.path\[0\]|\bargv\[0\]",
    r"__(?:import|spec|loader|path)__|\bsys\.(?:path|modules)|(?<!len\()(?<!in )\bsys\.argv\b"
    r"(?!\[-?[1-9])|\bin sys\.argv\[0|from sys import .*(?:path|argv|\*)|import sys as"
    r"|\b(?:importlib|inspect|runpy|pkgutil|co_filename|orig_argv|exec|pickle|joblib|getattr\(sys)\b",
)
_RUBY = Syntax(
    f"{_DOUBLE}|{_SINGLE}",
    _HASH,
    r"__dir__|__FILE__|\$0|\$PROGRAM_NAME",
    r"\bcaller|source_location|\$LOAD_PATH|\$:"
    r"""|require_relative(?!\s*\(?\s*["'][^"'#]*["']\s*\)?\s*$)""",
)
_PHP = Syntax(
    f"{_DOUBLE}|{_SINGLE}",
    f"{_SLASHES}|{_HASH}",
    r"__(?:DIR|FILE)__|\$argv\[0\]",
    r"\$argv\b(?!\[[1-9])|\$_SERVER|\b(?:require|include)(?:_once)?\b",
)
_SHELL = Syntax(f"{_DOUBLE}|{_SINGLE}", _HASH, r"\$\{?0|BASH_SOURCE", r"BASH_ARGV|\bcaller\b|\$_\b")
_SCRIPTS = (_JAVASCRIPT, _PYTHON, _RUBY, _PHP, _SHELL)
# Only a whole line is surely a comment in a language that is not known.
_ANY = Syntax(
    _DOUBLE,
    r"^[ \t]*(?://|#(?![ \t]*(?:if|endif|define|embed|include)))[^\n]*",
    "|".join(syntax.own_place for syntax in _SCRIPTS),
    "|".join(syntax.reflection for syntax in _SCRIPTS),
)
_FAMILIES = {
    ".c .cc .cpp .cxx .c++ .h .hh .hpp .hxx .inl .ipp .tpp": _C,
    ".cs": _JAVA._replace(main=r"\bstatic\b.*\bMain\s*\("),
    ".go": Syntax(
        f"{_BACKTICKS}|{_DOUBLE}|{_LETTER}", _SLASHES, r"runtime\.Caller", main=r"^func main\("
    ),
    ".hs": Syntax(f"{_DOUBLE}|{_LETTER}", r"(?<!\S)--(?!\S)[^\n]*", "(?!)", main=r"^main\b"),
    ".java": _JAVA,
    ".js .mjs .cjs .ts .mts .cts": _JAVASCRIPT,
    ".kt": _JAVA._replace(main=r"\bfun main\("),
    ".php": _PHP,
    ".py .py2 .py3 .pypy": _PYTHON,
    ".rb": _RUBY,
    ".rs": Syntax(
        f"{_DOUBLE}|{_LETTER}", _SLASHES, r"\bfile!|CARGO_MANIFEST_DIR", main=r"\bfn main\("
    ),
    ".sh .bash": _SHELL,
}
_BY_ENDING = {end: syntax for ends, syntax in _FAMILIES.items() for end in ends.split()}


def syntax_of(file: PurePath) -> Syntax:
    return _BY_ENDING.get(file.suffix.lower(), _ANY)


def without_comments(text: str, syntax: Syntax, keeps_strings: bool = True) -> str:
    """Remove the comments, and perhaps what is in the strings. Each line keeps its number."""

    def kept(token: re.Match[str]) -> str:
        if token["comment"] is not None:
            return "\n" * token[0].count("\n")
        return token[0] if keeps_strings else '""' + "\n" * token[0].count("\n")

    tokens = rf"(?P<comment>{syntax.comments})|{syntax.strings}|\\."
    return re.sub(tokens, kept, text, flags=re.DOTALL | re.MULTILINE)
