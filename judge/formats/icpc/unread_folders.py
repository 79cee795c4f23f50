"""The folders of a package that look as if they decide verdicts, and that nothing reads."""

from __future__ import annotations

import difflib
import re

from judge.building.table import Languages
from judge.errors import suggest
from judge.formats.icpc.folder import Package
from judge.formats.loaded import IntendedAs
from judge.programs.extensions import LANGUAGE_CODES

_READ = (
    *("data", "submissions", "include", "answer_validators"),
    *("input_validators", "input_format_validators", "output_validator", "output_validators"),
)
# `graders` counts only where a group asks for it, which is noted there.
_WITHOUT_EFFECT = re.compile(r"graders|.*visuali[sz]er.*|.*generator.*|.*disabled")
_TOOL = re.compile("validat|checker|interactor|grader")


def note_unread_folders(package: Package, languages: Languages) -> None:
    for path in filter(lambda path: path.is_dir(), sorted(package.root.iterdir())):
        name = path.name.lower()
        if path.name in _READ or name[0] == "." or _WITHOUT_EFFECT.fullmatch(name):
            continue
        if name.startswith("static_validator"):
            package.unsupported(path, "static validators are not supported")
        elif _TOOL.search(name) or difflib.get_close_matches(name, _READ, cutoff=0.8):
            step = f"Rename it, or move it away. {suggest(name, _READ)}"
            package.miss(path, "the format has no such folder", IntendedAs.VALIDATOR, step)
    codes = {*LANGUAGE_CODES.values(), *languages.by_name, "python2", "python3"} - {"python"}
    codes |= set() if package.legacy else {"default"}
    for path in package.entries(package.root / "include"):
        if path.name not in codes and (path.is_dir() or languages.of_file(path)):
            step = "Put included files in a folder such as include/cpp/ or include/python3/."
            package.miss(path, "it is not the folder of a language", IntendedAs.VALIDATOR, step)
