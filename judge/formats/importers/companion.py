"""What Competitive Companion posts, which is also what CPH keeps in a .prob file."""

from __future__ import annotations

import re

from msgspec import Struct

from judge.content import Bytes
from judge.formats.importers.draft import Draft, Sample, check_texts, one_line
from judge.judging.checkers.builtin import TRIMMED
from judge.units import count, parse_bytes, parse_seconds, show_limit

_PLAIN_FILE_NAME = re.compile(r"\w[\w.+-]{0,59}")
_UNTIDY = re.compile(r"\A\s|\n[ \t]|\t\r?$", re.MULTILINE)


class _Test(Struct):
    input: str
    output: str | None = None  # CPH saves an empty one if no answer was typed in.

    def __post_init__(self) -> None:
        check_texts(self.input, self.output)


class _Stream(Struct, rename="camel"):
    type: str | None = None
    file_name: str | None = None


class CompanionProblem(Struct, rename="camel"):
    tests: list[_Test]
    name: str | None = None
    url: str | None = None  # For a problem made by hand, CPH puts a local path here.
    time_limit: float | None = None
    memory_limit: float | None = None
    interactive: bool | None = None
    input: _Stream | None = None
    output: _Stream | None = None
    src_path: str | None = None  # Only CPH sets it.
    custom_checker_path: str | None = None

    def draft(self) -> Draft:
        samples = [
            Sample(
                f"sample-{number}",
                Bytes(test.input.encode()),
                Bytes(test.output.encode()) if test.output else None,
            )
            for number, test in enumerate(self.tests, start=1)
        ]
        url, warnings = one_line(self.url or ""), []
        unanswered = sum(sample.expected is None for sample in samples)
        if unanswered and not self.interactive:
            warnings.append(f"{count(unanswered, 'sample')} came with no expected output")
        settings = self._limits(warnings) | self._file_io(warnings)
        # CPH trims each line before it compares, so people save untidy answers.
        if self.src_path and any(_UNTIDY.search(test.output or "") for test in self.tests):
            settings["checker"] = TRIMMED
        return Draft(
            title=one_line(self.name or ""),
            samples=samples,
            url=url if url.startswith(("http://", "https://")) else "",
            settings=settings,
            interactive=bool(self.interactive),
            warnings=warnings,
            unknown_checker=one_line(self.custom_checker_path or "")[:200],
        )

    def _limits(self, warnings: list[str]) -> dict[str, str]:
        settings = {}
        for key, field, value, unit, parse in (
            ("time_limit", "timeLimit", self.time_limit, "ms", parse_seconds),
            ("memory_limit", "memoryLimit", self.memory_limit, "MB", parse_bytes),
        ):
            if value is None:
                continue
            text = f"{value:.12g}{unit}"
            try:
                amount = parse(text)
            except ValueError:
                warnings.append(f"a {field} of {text} is out of range, so the default holds")
            else:
                settings[key] = show_limit(amount) if unit == "ms" and 1 <= amount < 1000 else text
        return settings

    def _file_io(self, warnings: list[str]) -> dict[str, str]:
        settings = {}
        for side, stream, usual in (
            ("input", self.input, "stdin"),
            ("output", self.output, "stdout"),
        ):
            if not stream or stream.type is None or stream.type == usual:
                continue
            kind, name = stream.type, stream.file_name or ""
            if kind == "file" and _PLAIN_FILE_NAME.fullmatch(name):
                settings[f"{side}_file"] = name
            else:
                given = f"file '{name[:80]}'" if kind == "file" else f"of type '{kind[:80]}'"
                warnings.append(
                    f"the {side} {given} is not a plain file name: {side}_file is left out"
                )
        return settings
