"""A draft as a case file, and the files for the texts that YAML cannot hold well."""

from __future__ import annotations

import re
import textwrap
from typing import NamedTuple

from judge.content import Content
from judge.formats.importers.draft import Draft, Sample, distinct, slug
from judge.units import KB, MB
from judge.yaml_io.writing import entry, word

_LARGEST_INLINE = 4 * KB
_MOST_INLINE = MB  # In all, so that a zip of many small cases still gives a file that loads.
_MARK = re.compile(rb"^# import-id: ([0-9a-f]{16})\b", re.MULTILINE)
_INTERACTIVE = (
    "# This problem is interactive: it needs `interactor:`, the program that talks to solutions.\n"
    "# Its samples are dialogues, not inputs and answers, so they are comments.\n"
)


class ProblemFiles(NamedTuple):
    case_file: str
    files: dict[str, Content]  # By their names in cases/NAME/.


def fingerprint_in(case_file: bytes) -> str | None:
    found = _MARK.search(case_file)
    return found[1].decode() if found else None


def as_files(draft: Draft, name: str, fingerprint: str) -> ProblemFiles:
    lines = [f"# {draft.url}\n"] if draft.url else []
    lines.append(f"# import-id: {fingerprint}\n")
    settings = {"title": draft.title or name} | draft.all_settings
    lines += [f"{key}: {word(value)}\n" for key, value in settings.items()]
    if draft.interactive:
        lines.append(_INTERACTIVE)
    lines.append("cases:\n")
    files: dict[str, Content] = {}
    case_names = distinct(sample.name for sample in draft.samples)
    stems = distinct(slug(case_name) or "case" for case_name in case_names)
    room = _MOST_INLINE
    for sample, case_name, stem in zip(draft.samples, case_names, stems, strict=True):
        # The loader passes over a name with `_` first, and would take any other for a case.
        stem = f"_{stem}" if draft.interactive else stem
        case = f"  - name: {word(case_name)}\n"
        case += _texts(sample, name, stem, _LARGEST_INLINE if room > 0 else 0, files)
        room -= len(case)
        lines.append(textwrap.indent(case, "# ") if draft.interactive else case)
    return ProblemFiles("".join(lines), files)


def _texts(sample: Sample, folder: str, stem: str, largest: int, files: dict[str, Content]) -> str:
    """Write a case's input and output as YAML. A text that cannot be inline goes into `files`."""

    def in_a_file(key: str, content: Content, suffix: str) -> str:
        files[stem + suffix] = content
        return f"    {key}_from: {word(f'{folder}/{stem}{suffix}')}\n"

    text, expected = sample.input.short_text(largest), ""
    if sample.expected is not None:
        if (answer := sample.expected.short_text(largest)) is not None:
            expected = _inline("expected", answer)
        else:
            text = None  # A .out file belongs beside its .in.
            expected = in_a_file("expected", sample.expected, ".out")
    # An inline input would lose its CRLF, and gain a final newline.
    if text is None or "\r\n" in text or text[-1:] not in ("", "\n"):
        return in_a_file("input", sample.input, ".in") + expected
    return _inline("input", text) + expected


def _inline(key: str, text: str) -> str:
    is_bare_line = text.endswith("\n") and word(text[:-1]) == text[:-1]
    return f"    {key}: {text}" if is_bare_line else entry(key, text, 4)
