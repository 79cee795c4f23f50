"""A package's programs as sources, with its constants and included files worked in."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path

from judge.building.table import SCRIPTS, Languages, shebang_of
from judge.content import Bytes, Content, RawFile
from judge.formats.cached import prepared_copies
from judge.formats.icpc.folder import Package, unsupported
from judge.formats.icpc.metadata import Metadata
from judge.model.gaps import Gap
from judge.model.problem import Solution, Source
from judge.programs.extensions import LANGUAGE_CODES
from judge.programs.scan.python import is_python2, names_python2
from judge.programs.staging import staged_in_cache

# The format's codes for languages, where the judge's table has another name.
_OWN_NAMES = {"python3": "python", "python3numpy": "python", "bash": "shell"}


class Programs:
    def __init__(self, package: Package, metadata: Metadata, languages: Languages) -> None:
        self._package = package
        self._metadata = metadata
        self._languages = languages

    def language_code(self, files: Mapping[str, Path]) -> str:
        """The format's code for the language of these files, or nothing if none is a source."""
        codes = set(filter(None, map(self._code, files.values())))
        for python in ("python2", "pypy"):  # Its helper modules do not say so themselves.
            if python in codes:
                codes.discard("python3")
        known = {code for code in codes if _OWN_NAMES.get(code, code) in self._languages.by_name}
        return " or ".join(sorted(known or codes))

    def can_run(self, source: Source) -> bool:
        return source.path.suffix == ".ctd" or source.language in (
            *self._languages.by_name,
            SCRIPTS.name,
        )

    def tool(self, path: Path) -> Source:
        files = self._package.files(path)
        has_scripts = path.is_dir() and not {"build", "run"}.isdisjoint(files)
        code = SCRIPTS.name if has_scripts else self.language_code(files) or "unknown"
        return self._source(path, files, {}, code, None)

    def submission(
        self, name: str, path: Path, entry: str | None = None, language: str | None = None
    ) -> Solution:
        """Make a submission. It is always run as a program that reads standard input."""
        outside = not path.is_relative_to(self._package.root)
        files = (Package(path.resolve()) if outside else self._package).files(
            path.resolve() if outside else path
        )
        code = language or self.language_code(files)
        included_code = "python3" if code == "pypy" else code or "default"
        folders = [
            self._package.root / "include" / name
            for name in ([included_code] if self._package.legacy else [included_code, "default"])
        ]
        included = next((self._package.files(folder) for folder in folders if folder.is_dir()), {})
        drives = any(Path(file).stem.strip("_").lower() == "main" for file in included)
        if included and not entry and not drives and path.is_file():
            entry = path.name
        source = self._source(path, files, included, code, entry)
        has_folder = source.path.is_dir() or not self._package.legacy
        present = self.files_of(source) if has_folder else {}
        title = self._languages.title_of(source)
        gaps = tuple(self._broken_rules(path, included_code, files))
        return Solution(name, source, language_title=title, files=present, origin=path, gaps=gaps)

    def _broken_rules(self, path: Path, code: str, files: Mapping[str, Path]) -> Iterator[Gap]:
        """Find why a contest would refuse a submission without running it."""
        allowed, most = self._metadata.languages, self._metadata.code_bytes
        if {"all", _OWN_NAMES.get(code, code)}.isdisjoint(_OWN_NAMES.get(c, c) for c in allowed):
            yield unsupported(
                path, f"it is judged, but the problem allows only {', '.join(allowed)}"
            )
        if most and sum(file.stat().st_size for file in files.values()) > most:
            yield unsupported(
                path, "it is judged, but it is larger than the problem's limit on code"
            )

    def files_of(self, source: Source) -> dict[str, Content]:
        """A program's own files, for its working folder."""
        path = source.path.resolve()
        owner = self._package if path.is_relative_to(self._package.root) else Package(path)
        found = owner.files(path) if path.is_dir() else {source.path.name: path}
        return {name: RawFile(file) for name, file in found.items()}

    def _code(self, file: Path) -> str:
        if file.suffix == ".py":
            return self._python_code(file)
        known = self._languages.of_file(file)
        own = known.name if known and known.extensions else ""
        return LANGUAGE_CODES.get(file.suffix, own) if own in ("", *_OWN_NAMES.values()) else own

    def _python_code(self, file: Path) -> str:
        """Tell which Python a file is for.

        In the legacy format `.py` may be Python 2, and many such files have no `#!` line.
        """
        shebang = shebang_of(file)
        if self._package.legacy and "python3" not in shebang and "pypy3" not in shebang:
            is_old = names_python2(shebang) or is_python2(RawFile(file).read())
            if is_old:
                return "python2"
        return "pypy" if "pypy" in shebang else "python3"

    def _source(
        self,
        path: Path,
        own: dict[str, Path],
        included: dict[str, Path],
        code: str,
        entry: str | None,
    ) -> Source:
        language = _OWN_NAMES.get(code, code) or None
        files = own | included
        raw = {name: RawFile(file).read() for name, file in files.items()}
        # Constants are for the package's own files, not for a solution from elsewhere.
        ours = [name for name, file in files.items() if file.is_relative_to(self._package.root)]
        texts = raw | {name: self._package.substituted(raw[name]) for name in ours}
        if not included and texts == raw:
            return Source(path, language, entry)
        tree: dict[str, Content] = {
            f"{path.name}/{name}": RawFile(files[name]) if text == raw[name] else Bytes(text)
            for name, text in texts.items()
        }
        return Source(staged_in_cache(tree, prepared_copies()) / path.name, language, entry)
