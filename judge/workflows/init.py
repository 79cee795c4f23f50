"""`judge init`: start a project, without overwriting anything."""

from __future__ import annotations

from pathlib import Path

from judge.errors import JudgeError, Place
from judge.files import write_atomically

_PACKAGE = Path(__file__).parent.parent
_FOLDERS = ("cases", "solutions")


def init(root: Path, examples: bool) -> tuple[list[Path], list[Path]]:
    """Start a project. Return the files that were written, and those that were kept."""
    try:
        for name in _FOLDERS:
            (root / name).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise JudgeError(f"cannot make a project here: {error.strerror}", Place(root)) from None
    written, kept = [], []
    # A wheel carries the puzzles inside the package; in a clone they are beside it.
    home = _PACKAGE / "_examples" if (_PACKAGE / "_examples").is_dir() else _PACKAGE.parent
    for name in _FOLDERS if examples else ():
        for source in sorted((home / name).rglob("*")):
            if source.is_file() and "__pycache__" not in source.parts:
                target = root / source.relative_to(home)
                if target.exists():
                    kept.append(target)
                else:
                    write_atomically(target, source.read_bytes())
                    written.append(target)
    return written, kept
