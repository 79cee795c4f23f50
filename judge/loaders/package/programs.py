"""A package's programs as sources, with its constants and included files worked in."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Mapping
from pathlib import Path

from judge.content import RawFile
from judge.files import locked
from judge.languages.cache import key_of
from judge.languages.table import SCRIPTS, Languages, shebang_of
from judge.loaders.package.folder import Package, shelf
from judge.model.problem import Solution, Source

# The format's codes for languages, where the judge's table has another name or none.
_OWN_NAMES = {"python3": "python", "python3numpy": "python", "bash": "shell"}
_CODES = {".py": "python3", ".py3": "python3", ".py2": "python2", ".sh": "bash", ".pl": "prolog"}
_CODES |= {".cs": "csharp", ".hs": "haskell", ".ml": "ocaml", ".cl": "lisp", ".pm": "perl"}
_CODES |= {".ts": "typescript", ".jl": "julia", ".pas": "pascal", ".fs": "fsharp"}
_NOT_SOURCES = {"", ".h", ".hpp", ".hh", ".txt", ".md", ".yaml", ".in", ".ans"}


class Programs:
    def __init__(self, package: Package, languages: Languages) -> None:
        self._package = package
        self._languages = languages

    def language_code(self, files: Mapping[str, Path]) -> str:
        codes = {self._code(file) for file in files.values() if file.suffix not in _NOT_SOURCES}
        known = {code for code in codes if _OWN_NAMES.get(code, code) in self._languages.by_name}
        return " or ".join(sorted(known or codes)) or "unknown"

    def can_run(self, source: Source) -> bool:
        return source.language in (*self._languages.by_name, SCRIPTS.name)

    def tool(self, path: Path) -> Source:
        files = self._package.files(path)
        has_scripts = path.is_dir() and not {"build", "run"}.isdisjoint(files)
        code = SCRIPTS.name if has_scripts else self.language_code(files)
        return self._source(path, files, {}, code, None)

    def submission(
        self, name: str, path: Path, code: str | None = None, entry: str | None = None
    ) -> Solution:
        """Always a program that reads standard input, whatever its source looks like."""
        outside = not path.is_relative_to(self._package.root)
        files = (Package(path.resolve()) if outside else self._package).files(
            path.resolve() if outside else path
        )
        code = code or self.language_code(files)
        folders = [
            self._package.root / "include" / one
            for one in (code, *["default"] * (not self._package.legacy))
        ]
        included = next((self._package.files(folder) for folder in folders if folder.is_dir()), {})
        drives = any(Path(file).stem.strip("_").lower() == "main" for file in included)
        if included and not entry and not drives and path.is_file():
            entry = path.name
        source = self._source(path, files, included, code, entry)
        present = (
            {file: RawFile(source.path / file) for file in files | included}
            if source.path.is_dir()
            else {}
        )
        return Solution(name, source, files=present, origin=path)

    def _code(self, file: Path) -> str:
        if file.suffix == ".py" and self._package.legacy and "python2" in shebang_of(file):
            return "python2"
        known = self._languages.of_file(file) if file.suffix not in _CODES else None
        return (
            known.name if known and known.extensions else _CODES.get(file.suffix, file.suffix[1:])
        )

    def _source(
        self,
        path: Path,
        own: dict[str, Path],
        included: dict[str, Path],
        code: str,
        entry: str | None,
    ) -> Source:
        language = _OWN_NAMES.get(code, code)
        files = own | included
        raw = {name: RawFile(file).read() for name, file in files.items()}
        # Constants are for the package's own files, not for a solution from elsewhere.
        ours = [name for name, file in files.items() if file.is_relative_to(self._package.root)]
        texts = raw | {name: self._package.substituted(raw[name]) for name in ours}
        if not included and texts == raw:
            return Source(path, language, entry)
        home = shelf(key_of(sorted(texts.items()))) / path.name
        with locked(home.parent):
            if not home.exists():
                draft = Path(tempfile.mkdtemp(dir=home.parent))
                for name, text in texts.items():
                    (draft / name).parent.mkdir(parents=True, exist_ok=True)
                    (draft / name).write_bytes(text)
                    (draft / name).chmod(0o755 if os.access(files[name], os.X_OK) else 0o644)
                draft.rename(home)
        return Source(home, language, entry)
