"""Text with no markup as blocks. Most often it was copied from a page in a browser."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from judge.statement.blocks import (
    LOWEST_LEVEL,
    Block,
    Heading,
    Kind,
    Line,
    Span,
    cut_out,
    spans_with_formulas,
)
from judge.statement.copied import (
    has_katex_breaks,
    has_trimmed_scripts,
    whole_lines,
    with_script_marks,
)
from judge.statement.copied_outputs import output_lines
from judge.statement.headings import EXAMPLE_ROLES, Role, is_heading, names_format, role_of

# The head of a Codeforces problem names the streams, with the words of headings.
_STREAMS = re.compile(
    r"(?im)^[ \t]*+(?:input|output|ввод|вывод)[:\s]{0,3}"
    r"(?:standard (?:in|out)put|stdin|stdout|стандартный \w+|\w+\.txt)[ \t]*+$"
)
_LIMIT = re.compile(r"(?im)^(?=(?:cpu )?(?:time|memory) limit|ограничение по)")
_LONGEST_DESCRIPTION = 2000
_LABELLED = re.compile(r"([^\W\d][\w ]{1,30}?) ?[:\uff1a] *(\S.*)")
_LABELS = (Role.INPUT, Role.OUTPUT, Role.CONSTRAINTS, Role.EXPLANATION)
_SIDE_BY_SIDE = re.compile(r"(.{5,30}?)(?:\t| {2}|(?<=\d) )\s*+(.{5,30})")
_PROSE = re.compile(r"(?:\b[A-Za-z][a-z]++\b.*?){3}|[\u3040-\u30ff\u4e00-\u9fff]")


def plain_blocks(text: str) -> list[Block]:
    text = _without_margins(text)
    is_katex, is_trimmed = has_katex_breaks(text), has_trimmed_scripts(text)
    runs = list(_runs(_LIMIT.sub("\n", _STREAMS.sub("", text)).split("\n")))
    blocks: list[Block] = []
    described = ""  # What the statement says about the output.
    in_examples = False
    for number, (heading, lines) in enumerate(runs):
        role = role_of(heading)
        if _is_side_by_side(heading):
            blocks += _side_by_side(lines)
            continue
        if heading:
            blocks.append(Heading(heading, LOWEST_LEVEL))
        is_repeated = role in (Role.INPUT, Role.OUTPUT) and bool(described)
        in_examples = role in EXAMPLE_ROLES or (
            role in (Role.INPUT, Role.OUTPUT)
            and (in_examples or is_repeated)
            and not names_format(heading)
        )
        if not in_examples or role is Role.EXAMPLES:
            blocks += _lines(with_script_marks(lines) if is_trimmed else lines, is_katex)
            if role is Role.OUTPUT:
                described = " ".join(lines)[:_LONGEST_DESCRIPTION] or " "
            continue
        data = _data(lines)
        is_last = number == len(runs) - 1  # Then the foot of the page may follow.
        is_explained = not is_last and role_of(runs[number + 1][0]) is Role.EXPLANATION
        may_go_on = is_last if role is Role.OUTPUT else role is Role.EXAMPLE_OUTPUT
        if data and may_go_on and not is_explained:
            data = _data(output_lines(data, described) or ())
        if data:
            blocks.append(cut_out("\n".join(data)))
    return blocks


def _without_margins(text: str) -> str:
    """A space at either end of a line shows a false break, but not if all lines have one."""
    lines = text.split("\n")
    if all(line.endswith((" ", "\t")) for line in lines[:-1] if line):
        lines = [line.rstrip() for line in lines]
    filled = [line for line in lines if line.strip()]
    margin = min((len(line) - len(line.lstrip()) for line in filled), default=0)
    return "\n".join(line[margin:] for line in lines)


def _runs(lines: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Each heading, with the lines under it."""
    heading = ""
    run: list[str] = []
    awaits_data = in_examples = False
    for line in lines:
        words = line.strip()
        labelled = _LABELLED.fullmatch(words)
        role = role_of(words)
        if awaits_data and role not in (*EXAMPLE_ROLES, Role.INPUT, Role.OUTPUT):
            run.append(line)
            awaits_data = words in ("", "Copy")
            continue
        if (is_heading(words) and not (in_examples and role is Role.STORY)) or _is_side_by_side(
            words
        ):
            yield heading, run
            heading, run = words, []
            in_examples = role in EXAMPLE_ROLES or (in_examples and not names_format(words))
            awaits_data = in_examples and role in (*EXAMPLE_ROLES[1:], Role.INPUT, Role.OUTPUT)
        elif labelled and _is_label(labelled[1], in_examples):
            yield heading, run
            heading, run = labelled[1], [labelled[2]]
        else:
            run.append(line)
    yield heading, run


def _is_label(words: str, in_examples: bool) -> bool:
    """Whether the words before a colon start a section, as in `Input: one integer`."""
    role = role_of(words)
    return words[0].isupper() and (role is Role.EXPLANATION if in_examples else role in _LABELS)


def _is_side_by_side(heading: str) -> bool:
    found = _SIDE_BY_SIDE.fullmatch(heading)
    return found is not None and tuple(map(role_of, found.groups())) == EXAMPLE_ROLES[1:]


def _side_by_side(lines: list[str]) -> Iterator[Block]:
    """A copied table gives the input and then the output. Often nothing shows where they meet."""
    data = _data(lines)
    cuts = [index for index, line in enumerate(data) if line == "\t"]
    yield Heading("Examples", LOWEST_LEVEL)
    if len(cuts) == 1:
        cells = _data(data[: cuts[0]]), _data(data[cuts[0] + 1 :])
    elif len(data) == 2 and not re.search(r"\t| {2}", "".join(data)):
        cells = data[:1], data[1:]
    else:
        return
    if not any(_PROSE.search(line[:200]) for line in cells[1][1:]):
        for title, cell in zip(("Sample input", "Sample output"), cells, strict=True):
            yield Heading(title, LOWEST_LEVEL)
            yield cut_out("\n".join(cell))


def _lines(lines: list[str], is_katex: bool) -> Iterator[Line]:
    for text, is_item in whole_lines(lines, is_katex):
        if text.strip() and not re.fullmatch(r"\s*+(?:[-=_*]{3,}+|Copy)\s*+", text):
            yield Line(tuple(_spans(text)), is_item)


def _spans(text: str) -> Iterator[Span]:
    for number, piece in enumerate(re.split(r"`([^`]{1,80})`", text)):
        spans = [Span(Kind.LITERAL, piece)] if number % 2 else spans_with_formulas(piece)
        yield from (span for span in spans if span.text)


def _data(lines: Sequence[str]) -> list[str]:
    """The lines of an example, without the blank ones and the button around them."""
    filled = [index for index, line in enumerate(lines) if line.strip()]
    if filled and lines[filled[0]].strip() in ("Copy", "Скопировать"):
        del filled[0]
    return list(lines[filled[0] : filled[-1] + 1]) if filled else []
