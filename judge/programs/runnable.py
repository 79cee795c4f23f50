"""Telling a source that can be run from a library or a test."""

from __future__ import annotations

import os
import re
from pathlib import Path, PurePath

from judge.programs.entry_points import defines_main
from judge.programs.language import Language
from judge.programs.manifest import cargo
from judge.programs.named_files import without_comments
from judge.programs.repository import Repository
from judge.programs.scan.python import outline

_TEST = re.compile(r"^(?:conf)?tests?(?:$|[_.-])|[_.-](?:tests?|spec)$|[a-z\d](?:Tests?|Spec)$")
_PRINTS = re.compile(r"console\.(?:log|info)|stdout|\b(?:print[fl]?|puts|pp?|echo)\b[ (]")
_CALL_AT_TOP = re.compile(r"^(?:await )?(?!(?:if|for|while)\b)[a-zA-Z_][\w.]*\(", re.MULTILINE)
_PYTHON_SETUP = re.compile(r"^(?:sys|logging|os)\..*", re.MULTILINE)


def is_test(file: PurePath) -> bool:
    return bool(_TEST.search(file.stem))


def is_program(file: Path, language: Language, repository: Repository) -> bool:
    text = repository.text(file)
    if language.family == "rust" and cargo.is_program(file, repository):
        return True
    if language.compiler:
        return defines_main(file, text) or file.name == "Program.cs"
    if language.python:
        module = outline(os.fsencode(text))
        calls = _CALL_AT_TOP.search(_PYTHON_SETUP.sub("", text))
        return module.runs or bool(module.functions or calls) or "aocd" in module.imports
    code = without_comments(text)
    is_library = re.search(r"\bexports?\b", code) and "main" not in code
    return bool(_CALL_AT_TOP.search(code) or (_PRINTS.search(code) and not is_library))
