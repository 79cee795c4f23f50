"""What Competitive Companion posts, which is also what CPH keeps in a .prob file."""

from __future__ import annotations

import re

from judge.formats.importers.draft import Draft, Sample, one_line
from judge.formats.importers.json_values import Value
from judge.judging.checkers.builtin import TRIMMED
from judge.units import count, parse_bytes, parse_seconds, show_limit

_PLAIN_FILE_NAME = re.compile(r"\w[\w.+-]{0,59}")


def read_companion(problem: Value) -> Draft:
    samples = [
        Sample(
            f"sample-{number}",
            test.field("input").content(),
            # CPH saves an empty output for a test whose answer was not typed in.
            test.field("output").content() if test.field("output").text("") else None,
        )
        for number, test in enumerate(problem.field("tests").items(), start=1)
    ]
    # For a problem made by hand, CPH puts a local path here.
    url = one_line(problem.field("url").text(""))
    warnings: list[str] = []
    unanswered = sum(sample.expected is None for sample in samples)
    if unanswered and not problem.field("interactive").flag():
        warnings.append(f"{count(unanswered, 'sample')} came with no expected output")
    return Draft(
        title=one_line(problem.field("name").text("")),
        samples=samples,
        url=url if url.startswith(("http://", "https://")) else "",
        settings=_limits(problem, warnings) | _file_io(problem, warnings) | _checker(problem),
        interactive=problem.field("interactive").flag(),
        warnings=warnings,
        unknown_checker=one_line(problem.field("customCheckerPath").text(""))[:200],
    )


def _checker(problem: Value) -> dict[str, str]:
    """CPH trims each line before it compares, so people save untidy answers."""
    answers = (test.field("output").text("") for test in problem.field("tests").items())
    is_untidy = any(re.search(r"\A\s|\n[ \t]|\t\r?$", text, re.MULTILINE) for text in answers)
    return {"checker": TRIMMED} if is_untidy and problem.field("srcPath").text("") else {}


def _limits(problem: Value, warnings: list[str]) -> dict[str, str]:
    settings = {}
    for key, field, unit, parse in (
        ("time_limit", "timeLimit", "ms", parse_seconds),
        ("memory_limit", "memoryLimit", "MB", parse_bytes),
    ):
        if (value := problem.field(field)).data is None:
            continue
        text = f"{value.number():.12g}{unit}"
        try:
            amount = parse(text)
        except ValueError:
            warnings.append(f"a {field} of {text} is out of range, so the default holds")
        else:
            settings[key] = show_limit(amount) if unit == "ms" and 1 <= amount < 1000 else text
    return settings


def _file_io(problem: Value, warnings: list[str]) -> dict[str, str]:
    settings = {}
    for side, stream in (("input", "stdin"), ("output", "stdout")):
        kind = problem.field(side).field("type").text(stream)
        name = problem.field(side).field("fileName").text("")
        if kind == "file" and _PLAIN_FILE_NAME.fullmatch(name):
            settings[f"{side}_file"] = name
        elif kind != stream:
            given = f"file '{name[:80]}'" if kind == "file" else f"of type '{kind[:80]}'"
            warnings.append(f"the {side} {given} is not a plain file name: {side}_file is left out")
    return settings
