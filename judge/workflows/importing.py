"""`judge import`: adding problems to a project. Nothing is added twice, or overwritten."""

from __future__ import annotations

import os
import shutil
import signal
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from judge.content import Content, RawFile, protected
from judge.errors import JudgeError, Place
from judge.files import locked, state_folder, write_atomically
from judge.formats.importers.case_file import ProblemFiles, as_files, fingerprint_in
from judge.formats.importers.draft import Draft, check_chosen_name, problem_name, variants
from judge.formats.project import ProjectFiles
from judge.formats.registry import read_import
from judge.formats.templates import start_solutions
from judge.model.gaps import Gap
from judge.units import KB
from judge.workflows.init import init

_MARK_WITHIN = 64 * KB
_DRAFT_FOLDER = ".importing"


class Imported(NamedTuple):
    name: str
    path: Path
    new: bool
    cases: int = 0
    warnings: tuple[str, ...] = ()
    solution: Path | None = None  # A copy of the user's template.
    gaps: tuple[Gap, ...] = ()


def import_file(root: Path, file: Path, name: str | None) -> Iterator[Imported]:
    """Import a file's problems. The whole file is read first, so a bad one adds nothing."""
    if name is not None:
        check_chosen_name(name)
    with tempfile.TemporaryDirectory(prefix="judge-import-") as scratch:
        drafts = read_import(file, Path(scratch))
        if name and len(drafts) > 1:
            cause = f"--name is for one problem, and this holds {len(drafts)}"
            raise JudgeError(cause, Place(file))
        for draft in drafts:
            yield import_draft(root, draft, name)._replace(gaps=draft.gaps)


def import_draft(root: Path, draft: Draft, chosen_name: str | None = None) -> Imported:
    fingerprint = draft.fingerprint()
    init(root, examples=False)
    with locked(root / "cases"):
        receipts = state_folder(root) / "imported"
        if earlier := _earlier_import(root, receipts, fingerprint):
            return earlier
        wanted = chosen_name or problem_name(draft)
        name = _free_name(root, wanted)
        path = root / "cases" / f"{name}.yaml"
        _write(path, as_files(draft, name, fingerprint))
        solution = start_solutions(root, name)
        write_atomically(receipts / name, fingerprint.encode())
    warnings = list(draft.warnings)
    if program := draft.unknown_checker:
        warnings.append(f"its checker, {program}, is not imported. Name yours with `checker:`")
    if name != wanted:
        warnings.append(f"the name '{wanted}' is taken")
    if draft.interactive:
        warnings.append("it is interactive, so it needs `interactor:`; its samples are not cases")
    elif not draft.samples:
        warnings.append("it came with no samples")
    cases = 0 if draft.interactive else len(draft.samples)
    return Imported(name, path, new=True, cases=cases, warnings=tuple(warnings), solution=solution)


def _earlier_import(root: Path, receipts: Path, fingerprint: str) -> Imported | None:
    """Find this problem, if it was imported before.

    The mark in its case file survives a rename or a clone. The receipt in `.judge/` survives a
    rewrite.
    """
    for name, paths in ProjectFiles(root).paths.items():
        files = (path / "problem.yaml" if path.is_dir() else path for path in paths)
        found = next(filter(None, (fingerprint_in(_start_of(file)) for file in files)), None)
        if paths and (found or _start_of(receipts / name).decode(errors="replace")) == fingerprint:
            return Imported(name, paths[0], new=False)
    return None


def _start_of(path: Path) -> bytes:
    """Read the start of a file.

    Another problem's unreadable file is no reason to refuse this one.
    """
    try:
        return RawFile(path).head(_MARK_WITHIN) if path.is_file() else b""
    except JudgeError:
        return b""


def _free_name(root: Path, wanted: str) -> str:
    # Some file systems ignore case, and a project may be cloned onto one.
    entries = {entry.casefold() for entry in os.listdir(root / "cases")}

    def is_free(name: str) -> bool:
        solutions = root / "solutions" / name
        blocked = os.path.lexists(solutions) and not solutions.is_dir()
        forms = (name.casefold() + suffix for suffix in ("", ".yaml", ".yml"))
        return entries.isdisjoint(forms) and not blocked

    return next(filter(is_free, variants(wanted)))


def _write(path: Path, problem: ProblemFiles) -> None:
    """Prepare the problem in a hidden folder, and then move it in, so that half is never there."""
    draft = path.with_name(_DRAFT_FOLDER)
    shutil.rmtree(draft, ignore_errors=True)  # A judge that was killed may have left one.
    try:
        (draft / "texts").mkdir(parents=True)
        for name, content in problem.files.items():
            _write_text(draft / "texts" / name, content)
        write_atomically(draft / "case file", problem.case_file.encode())
        with _signals_held():
            # The case file names every text, so without them it is an error, and cannot pass.
            (draft / "case file").rename(path)
            if problem.files:
                (draft / "texts").rename(path.with_suffix(""))
    finally:
        shutil.rmtree(draft, ignore_errors=True)


@contextmanager
def _signals_held() -> Iterator[None]:
    before = signal.pthread_sigmask(
        signal.SIG_BLOCK, (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    )
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _write_text(path: Path, content: Content) -> None:
    if isinstance(content, RawFile):
        shutil.copyfile(content.path, path)
    else:
        write_atomically(path, protected(content.read()))
