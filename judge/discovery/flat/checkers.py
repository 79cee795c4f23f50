"""Programs beside a source that may decide its verdicts, though no setting names them."""

from __future__ import annotations

import re
from collections.abc import Collection
from pathlib import Path

from judge.discovery.flat.folder import FlatFolder
from judge.names.sources import Purpose
from judge.programs.entry_points import source_text

_STARTS_PROGRAMS = re.compile(r"subprocess|\bsystem\(|[pP]open\(")
_READS_AN_OUTPUT = re.compile(r"def check\(|testlib|argv|args|open\(|fstream")


def unnamed_tool(
    folder: FlatFolder, key: str, purpose: Purpose, solutions: Collection[Path]
) -> Path | None:
    """Find a checker or an interactor that may be this problem's."""
    for file in folder.tools_for(key, purpose):
        if file in solutions or folder.is_script(file) or not file.is_file():
            continue
        code, is_generic = source_text(file), folder.sources[file].is_generic
        # People also give the name `check` to a stress script, or to a quick experiment.
        is_tool = purpose.name.lower() in file.stem.lower() or _READS_AN_OUTPUT.search(code)
        is_anothers = is_generic and folder.is_named_in_settings(file)
        if is_tool and not is_anothers and not _STARTS_PROGRAMS.search(code):
            return file
    return None
