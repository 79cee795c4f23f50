"""The file endings of programming languages, including those that the table does not have.

They tell a source that the judge cannot run, which must be reported, from a file that is no
source at all. The names are the codes that the ICPC package format uses.
"""

from pathlib import PurePath

_ENDINGS = {
    "ada": ".adb .ads",
    "algol68": ".a68",
    "apl": ".apl",
    "bash": ".sh",
    "clojure": ".clj",
    "cobol": ".cob",
    "crystal": ".cr",
    "csharp": ".cs",
    "d": ".d",
    "dart": ".dart",
    "elixir": ".ex .exs",
    "erlang": ".erl",
    "forth": ".fth .4th .forth .frt",
    "fortran": ".f90",
    "fsharp": ".fs .fsx",
    "gerbil": ".ss",
    "haskell": ".hs",
    "julia": ".jl",
    "jupyter": ".ipynb",
    "lisp": ".lisp .cl",
    "lua": ".lua",
    "modula2": ".mod .def",
    "nim": ".nim",
    "objectivec": ".m",
    "ocaml": ".ml",
    "odin": ".odin",
    "pascal": ".pas",
    "perl": ".pm",
    "php": ".php",
    "prolog": ".pl",
    "python2": ".py2",
    "python3": ".py .py3",
    "r": ".r .R",
    "racket": ".rkt",
    "scala": ".scala",
    "scheme": ".scm",
    "simula": ".sim",
    "smalltalk": ".st",
    "snobol": ".sno",
    "swift": ".swift",
    "typescript": ".ts",
    "visualbasic": ".vb",
    "zig": ".zig",
}
LANGUAGE_CODES = {ending: code for code, endings in _ENDINGS.items() for ending in endings.split()}
HEADERS = (".h", ".hh", ".hpp", ".hxx", ".inc", ".inl", ".ipp", ".tpp")
COMPILED_MODULES = (".pyc", ".so", ".node")
ARCHIVES = (".zip", ".tar", ".gz", ".tgz", ".xz", ".bz2", ".rar", ".7z")
_IN_THE_TABLE = ".c .h .cc .cpp .cxx .hpp .rs .java .class .kt .js .go .rb .exe .o .pyc"
_DOCUMENTS = ".md .tex .pdf .html .png .jpg .svg .gif .desc .hint .interaction .log .json"
_DATA = (
    ".txt .in .out .ans .dat .input .output .expected .csv .tsv .yaml .yml .toml .ini .cfg .conf"
    " .xml .lock .mod .sum .rst .org .adoc .dot .css .h .hh .hpp .inc .pyi .iml .csproj .sln"
)


def is_data_or_document(name: str) -> bool:
    """Whether a file's ending shows that it is not a program by itself."""
    return PurePath(name).suffix.lower() in (*_DATA.split(), *_DOCUMENTS.split())


def is_program_or_document(name: str) -> bool:
    """Whether a file's ending shows that it is not test data."""
    ending = PurePath(name).suffix.lower()
    return ending in LANGUAGE_CODES or ending in (*_IN_THE_TABLE.split(), *_DOCUMENTS.split())
