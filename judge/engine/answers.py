"""Picking one part's answer out of all that a script printed.

The rule is in docs/solutions.md. It sees the output and the part, never the expected value.
"""

from __future__ import annotations

import re
from dataclasses import dataclass

_PART_NAMES = {
    name: number
    for number, names in enumerate(
        ("one a i first silver", "two b ii second gold", "three c iii third"), 1
    )
    for name in names.split()
}
_NAME = r"\d{1,2}|one|two|three|i{1,3}|[abc]"
_LABEL = re.compile(
    rf"(?<![a-z])part[\s_#-]*({_NAME})(?![a-z\d])"
    rf"|(?<![a-z])(?:answer|ans|solution|result|star|task|p)[\s_#]*({_NAME})(?=\s*[:=>)]|\s+is\b)"
    r"|\b(first|second|third)\s+(?:part|star|answer)\b"
    r"|^(silver|gold)(?=\s*[:=])"
    r"|^(\d)>",
    re.IGNORECASE,
)
_TIMING = re.compile(
    r"(?:^|[\s,(\[])[(\[]?(?:in |took |time:? |elapsed:? )?"
    r"\d+(?:\.\d+)?(?:e-?\d+)? ?(?:[nuµμm]?s|secs?|(?:milli|micro|nano)?seconds?)[)\].]?[\s=*-]*$",
    re.IGNORECASE,
)
_CLOCK = re.compile(r"\b(?:time|took|elapsed|duration|runtime)\b[^,;]*\d\.\d", re.IGNORECASE)
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_SEPARATOR = re.compile(r"(?:[:=>]|\bis|\bare)\s+|(?<=[^\W\d])[:=]")
_NUMBER = re.compile(r"(?<![\w.])[-+]?\d+(?:[.,]\d+)*(?!\w)")
# A number that says when the answer was taken, or of what.
_CONTEXT = re.compile(r"\b(?:after|day|generation|round|step|turn)\s+[\d,_]+", re.IGNORECASE)
_LEADING_NUMBER = re.compile(_NUMBER.pattern + r"(?=[,;.]?\s)")
_WORD = re.compile(r"[-+]?\w(?:[\w,.-]*\w)?")
_LONGEST_LINE = 1000


@dataclass(frozen=True)
class Pick:
    answer: str
    line: str
    doubt: str = ""  # Why another choice might have been meant.


@dataclass(frozen=True)
class _Line:
    text: str
    part: int | None
    value: str  # Empty under a heading.
    doubt: str = ""

    def pick(self, doubt: str = "") -> Pick:
        return Pick(self.value, self.text, doubt or self.doubt)


def pick_labelled(output: str, part: int, parts: int) -> Pick | None:
    return _by_label(_lines(output), part, parts)


def pick_alone(output: str, part: int) -> Pick | None:
    """For a script that answers only this part, whatever it calls it."""
    lines = _lines(output)
    return _by_label(lines, part, 1) or _by_order(lines, 1, 1)


def pick(output: str, part: int, parts: int, finished: bool = True) -> Pick | None:
    """An unfinished run gives an answer only where there is no doubt of it."""
    lines = _lines(output if finished else output[: output.rfind("\n") + 1])
    if labelled := _by_label(lines, part, parts, finished):
        return labelled
    if labels := [(at, line.part) for at, line in enumerate(lines) if line.part]:
        start = max((at + 1 for at, other in labels if other < part), default=0)
        end = min((at for at, other in labels if other > part), default=len(lines))
        after_heading = start > 0 and not lines[start - 1].value
        unlabelled = [line for line in lines[start:end] if not line.part]
        return _by_order(unlabelled, 1, 1) if finished and not after_heading else None
    if not finished:
        printed = next(filter(None, _tiers(lines)[:2]), [])
        return printed[part - 1].pick() if part <= len(printed) < parts else None
    return _by_order(lines, part, parts)


def pick_by_pattern(
    output: str, pattern: str, part: int, parts: int, finished: bool
) -> Pick | None:
    """With `{part}` in it, a pattern finds that part's answer; without, every part's in order."""
    picks, output = [], output if finished else output[: output.rfind("\n") + 1]
    for found in re.finditer(pattern.replace("{part}", str(part)), output, re.MULTILINE):
        start, end = output.rfind("\n", 0, found.start()) + 1, output.find("\n", found.end() - 1)
        answer = next((group for group in found.groups() if group is not None), found[0])
        picks.append(Pick(answer, output[start : end if end >= 0 else None]))
    wanted = 1 if "{part}" in pattern else parts
    if len(picks) < wanted:
        return picks[part - 1] if part <= len(picks) else None
    chosen = picks[-wanted:][min(part, wanted) - 1]
    doubt = f"the pattern matches {len(picks)} times" if len(picks) > wanted else ""
    return Pick(chosen.answer, chosen.line, doubt)


def _by_label(lines: list[_Line], part: int, parts: int, finished: bool = True) -> Pick | None:
    answers = [line for line in lines if line.part and line.value]
    if len(answers) == parts and len({line.part for line in answers}) == 1:
        doubt = f"all {parts} answers are labelled part {answers[0].part}, so they go by order"
        return answers[min(part, parts) - 1].pick(doubt if parts > 1 else "")
    if own := [line for line in answers if line.part == part]:
        differ = len({line.value for line in own}) > 1
        return own[-1].pick(f"{len(own)} lines are labelled part {part}" if differ else "")
    for at in reversed(range(len(lines))):
        if lines[at].part == part:
            end = next((to for to in range(at + 1, len(lines)) if lines[to].part), None)
            block = lines[at + 1 : end]
            if not block or (end is None and not finished):
                continue
            if not any(_tiers(block)[:2]):  # A picture.
                return Pick("\n".join(line.text for line in block), lines[at].text)
            return _by_order(block, 1, 1)
    return None


def _tiers(lines: list[_Line]) -> list[list[_Line]]:
    """Bare numbers; those, bare words and lines that give a value; and all lines."""
    numbers = [line for line in lines if _NUMBER.fullmatch(line.text.strip())]
    values = [
        line
        for line in lines
        if _WORD.fullmatch(line.value) and (line.value == line.text.strip() or _gives_value(line))
    ]
    return [numbers, values, lines]


def _gives_value(line: _Line) -> bool:
    return bool(_NUMBER.fullmatch(line.value) or _SEPARATOR.search(line.text))


def _by_order(lines: list[_Line], part: int, parts: int) -> Pick | None:
    numbers, values, _ = _tiers(lines)
    for tier in (numbers, values):
        if len(tier) == parts:
            return tier[part - 1].pick()
    for tier in (numbers, values):
        if len(tier) > parts:
            doubt = f"{len(tier)} lines could be answers, so the last {parts} were taken"
            return tier[part - 1 - parts].pick(doubt.replace("last 1 were", "last was"))
    if len(lines) == parts and not (values and lines[part - 1].text.endswith((".", ":", "!"))):
        return lines[part - 1].pick()
    only = values or lines
    doubt = f"it printed one answer for {parts} parts" if part > 1 else ""
    return only[0].pick(doubt) if len(only) == 1 else None


def _lines(output: str) -> list[_Line]:
    texts = _COLOUR.sub("", output).replace("\r\n", "\n").split("\n")
    return [line for text in texts if text.strip() and (line := _read_line(text.rstrip(" ")))]


def _read_line(text: str) -> _Line | None:
    """None for a line that only gives a timing."""
    if len(text) > _LONGEST_LINE or text.isdigit():
        return _Line(text, None, text)
    untimed = _TIMING.sub("", text)
    if _CLOCK.search(untimed):
        return None
    part, rest = None, untimed.strip()
    if label := _LABEL.search(rest):
        name = next(filter(None, label.groups())).lower()
        part, rest = _PART_NAMES.get(name) or int(name), rest[label.end() :]
        rest = re.sub(r"^[\s)\]]*(?:[:=>]+|-+>|- )?", "", rest) if re.search(r"\w", rest) else ""
    value, doubt = _value_in(rest.strip(), part is not None)
    if untimed != text and not (part and re.search(r"\d", value)):
        return None
    return _Line(text, part, value, doubt)


def _value_in(text: str, labelled: bool) -> tuple[str, str]:
    if not re.search(r"[^\W\d_]", text) and not _SEPARATOR.search(text):
        return text, ""
    if text.endswith(":"):
        return "", ""
    if labelled and (leading := _LEADING_NUMBER.match(text)):
        others = _NUMBER.findall(_CONTEXT.sub("", text[leading.end() :]))
        return leading[0], "the line holds several numbers" if others else ""
    tail = _SEPARATOR.split(text)[-1].strip()
    if " " not in tail or not re.search(r"[^\W\d_]", tail):
        return tail.removesuffix(".") if tail != text and tail[-2:-1].isalnum() else tail, ""
    if numbers := _NUMBER.findall(_CONTEXT.sub("", tail)):
        return numbers[-1], "the line holds several numbers" if len(numbers) > 1 else ""
    return ("" if _CONTEXT.search(tail) else tail), ""
