"""Picking one part's answer out of all that a script printed.

Timings, lines about an example and remarks are left out. A label such as `Part 1:` decides. With no
labels, the answers are taken in order. Of several possible answers the last is taken, with a doubt.
The choice sees the output and the part, never the expected value.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from judge.judging.answers.lines import SECONDS, Kind, Line, read_lines, shown_rows, without_timings
from judge.user_patterns import SlowPattern, UserPattern

_VALUES = (Kind.ANSWER, Kind.NUMBER, Kind.VALUE)
# The kinds of unlabelled line that may be the answers, from the likeliest.
_PREFERENCE = ((Kind.ANSWER,), (Kind.NUMBER,), _VALUES, (*_VALUES, Kind.PICTURE))
_LONGEST_SEARCHED = 160
_MOST_SEEN = 10
_LISTED = re.compile(r"""[(\[]?((?:['"]?[-+\w.]+['"]?(?:,? +|\t|(?=[)\]]?$)))+)[)\]]?""")


@dataclass(frozen=True)
class Pick:
    answer: str
    line: str
    doubt: str = ""  # Why another choice might have been meant,
    seen: tuple[str, ...] = ()  # and the lines that it was made among.
    is_labelled: bool = False  # A label told its part, in the output of all parts.


def pick(
    output: str, part: int, parts: int, finished: bool = True, mixed_rows: bool = True
) -> Pick | None:
    """Pick one part's answer from a script that prints all parts. It is None if no line fits."""
    lines = read_lines(output if finished else output[: output.rfind("\n") + 1], mixed_rows)
    real = [line for line in lines if not line.is_example]
    if found := _pick_among(real, part, parts, finished):
        return found
    found = _pick_among(lines, part, parts, finished) if finished and real != lines else None
    return found and replace(found, doubt="its line speaks of an example or a test")


def pick_labelled(output: str, part: int, parts: int, mixed_rows: bool = True) -> Pick | None:
    """Pick the answer of a script that is told the part. It is None if no line has a label."""
    return _by_label(_without_examples(read_lines(output, mixed_rows)), part, parts)


def pick_alone(output: str, part: int, mixed_rows: bool = True) -> Pick | None:
    """Pick the answer of a script that solves only this part, whatever label it uses."""
    lines = _without_examples(read_lines(output, mixed_rows))
    return _by_label(lines, part, 1) or _by_order(lines, 1, 1)


def pick_by_pattern(
    output: str, pattern: str, part: int, parts: int, finished: bool
) -> Pick | None:
    """Pick an answer with the user's pattern.

    If the pattern has `{part}` in it, it finds that part's answer. If not, its matches are the
    parts in order.
    """
    output = output if finished else output[: output.rfind("\n") + 1]
    compiled = UserPattern(pattern.replace("{part}", str(part)), re.MULTILINE)
    matches, picks = list(compiled.finditer(output)), []
    for found in matches[-max(parts, _MOST_SEEN) :]:
        start, end = output.rfind("\n", 0, found.start()) + 1, output.find("\n", found.end() - 1)
        answer = next((group for group in found.groups() if group is not None), found[0])
        picks.append(Pick(answer, output[start : end if end >= 0 else None]))
    if "{part}" in pattern:
        return picks[-1] if picks else None
    if len(matches) <= parts:
        return picks[min(part, parts) - 1] if min(part, parts) <= len(picks) else None
    chosen, seen = picks[-parts:][min(part, parts) - 1], tuple(picked.line for picked in picks)
    return replace(chosen, doubt=f"the pattern matches {len(matches)} times", seen=seen)


def prints_nothing_for(output: str, part: int, others: Mapping[int, Pick]) -> bool:
    """Whether nothing is printed in a part's place among the answers to the other parts."""
    rows = shown_rows(output)
    places = {row: at for at, row in enumerate(rows)}
    taken = {other: places[found.line] for other, found in others.items()}
    start = max((at + 1 for other, at in taken.items() if other < part), default=0)
    end = min((at for other, at in taken.items() if other > part), default=len(rows))
    if any(re.search(r"\d", without_timings(row)) for row in rows[start:end]):
        return False
    lines = read_lines("\n".join(rows[start:end]))
    return not any(line.kind is Kind.PICTURE or re.search(r"\w", line.text) for line in lines)


def picks_of(output: str, parts: int, only_part: int | None = None) -> dict[int, Pick | None]:
    """Give what the rule takes for each part that a script prints."""
    if only_part:
        return {only_part: pick_alone(output, only_part)}
    return {part: pick(output, part, parts) for part in range(1, parts + 1)}


def deciding_pattern(output: str, parts: int, only_part: int | None = None) -> str | None:
    """An `answer` pattern that takes the same answers as the rule does, and leaves no doubt.

    `only_part` is given for a script that prints just that part.
    """
    if any(len(line) > _LONGEST_SEARCHED for line in output.split("\n")):
        return None  # The patterns would take minutes to fail on such lines.
    printed = picks_of(output, parts, only_part)
    picks = list(filter(None, printed.values()))
    for pattern in _patterns(picks) if len(picks) == len(printed) else ():
        again = (pick_by_pattern(output, pattern, part, len(printed), True) for part in printed)
        try:
            settled = [found and (found.answer, found.doubt) for found in again]
        except SlowPattern:
            return None
        if settled == [(found.answer, "") for found in picks]:
            return pattern
    return None


def _patterns(picks: Sequence[Pick]) -> Iterator[str]:
    starts = [picked.line[: max(picked.line.rfind(picked.answer), 0)] for picked in picks]
    starts = [re.sub(r"[][\\.^$*+?{}|()]", r"\\\g<0>", start) for start in starts]
    value = r"(-?\d+)" if all(picked.answer.lstrip("-").isdigit() for picked in picks) else r"(\S+)"
    if "1" in starts[0]:
        yield "^" + "{part}".join(starts[0].rsplit("1", 1)) + value
    distinct = list(dict.fromkeys(starts))
    start = "^" + (distinct[0] if len(distinct) == 1 else f"(?:{'|'.join(distinct)})")
    yield f"{start}{value}$"
    yield start + value
    yield rf"{start}{value}(?=.*(?:\n.*){{0,{len(picks)}}}\Z)"  # In the last lines alone.


def _without_examples(lines: list[Line]) -> list[Line]:
    """Leave out the lines about examples. If every line is one, they stay, with a doubt."""
    doubt = "its line speaks of an example or a test"
    real = [line for line in lines if not line.is_example]
    return real or [replace(line, doubt=doubt) for line in lines]


def _pick_among(lines: list[Line], part: int, parts: int, finished: bool) -> Pick | None:
    if labelled := _by_label(lines, part, parts, finished):
        return replace(labelled, is_labelled=True)
    if labels := [(at, line.part) for at, line in enumerate(lines) if line.part]:
        start = max((at + 1 for at, other in labels if other < part), default=0)
        end = min((at for at, other in labels if other > part), default=len(lines))
        # Lines under another part's heading are that part's, and lines above its own are nobody's.
        has_heading = any(other == part for _, other in labels)
        is_claimed = has_heading or (start > 0 and not lines[start - 1].value)
        unlabelled = [line for line in lines[start:end] if not line.part]
        return _by_order(unlabelled, 1, 1) if finished and not is_claimed else None
    if finished:
        return _by_order(lines, part, parts)
    printed = next(filter(None, (_of_kind(lines, kinds) for kinds in _PREFERENCE[:-1])), [])
    return _taken(printed[part - 1]) if part <= len(printed) < parts else None


def _by_label(lines: list[Line], part: int, parts: int, finished: bool = True) -> Pick | None:
    answers = [line for line in lines if line.part and line.value]
    if len(answers) == parts and len({line.part for line in answers}) == 1:
        doubt = f"all {parts} answers are labelled part {answers[0].part}, so they go by order"
        chosen = answers[min(part, parts) - 1]
        return _taken(chosen, doubt, answers) if parts > 1 else _last_labelled([chosen], lines, 1)
    if own := [line for line in answers if line.part == part]:
        return _last_labelled(own, lines, parts)
    found = []
    headings = [at for at, line in enumerate(lines) if line.part]
    for at, end in zip(headings, [*headings[1:], None], strict=False):
        block = lines[at + 1 : end]
        if lines[at].part == part and block and (end is not None or finished):
            found.append(_by_order(block, 1, 1) or _whole_block(block, lines[at]))
    if len({picked.answer for picked in found}) > 1:
        doubt = f"{len(found)} headings name part {part}"
        return replace(found[-1], doubt=doubt, seen=tuple(picked.line for picked in found))
    return found[-1] if found else None


def _whole_block(block: list[Line], heading: Line) -> Pick:
    return Pick("\n".join(line.text for line in block), heading.text)


def _last_labelled(own: list[Line], lines: list[Line], parts: int) -> Pick:
    chosen = own[-1]
    if len({line.value for line in own}) > 1:
        return _taken(chosen, f"{len(own)} lines are labelled part {chosen.part}", own)
    last = max(at for at, line in enumerate(lines) if line.part)
    labelled = {line.value for line in lines if line.part}
    others = _of_kind(lines if chosen.is_variable else lines[last + 1 :], _VALUES[:2])
    others = [
        line for line in others if line.value not in labelled and not SECONDS.fullmatch(line.value)
    ]
    # A part that has no label, or only a heading, has its answer among the others.
    room = parts - len({line.part for line in lines if line.part and line.value})
    if len(others) > max(room, 0) and (lines[last].value or chosen.is_variable):
        return _taken(chosen, "lines without a label could be answers too", [chosen, *others])
    return _taken(chosen)


def _by_order(lines: list[Line], part: int, parts: int) -> Pick | None:
    untimed = [line for line in lines if not SECONDS.fullmatch(line.value)]
    if len(_of_kind(untimed, _PREFERENCE[-1])) >= parts:
        lines = untimed
    elif 0 < len(untimed) < len(lines):
        doubt = "its line could be a timing"
        lines = [
            replace(line, doubt=doubt) if SECONDS.fullmatch(line.value) else line for line in lines
        ]
    for kinds in _PREFERENCE:
        if len(fitting := _of_kind(lines, kinds)) >= parts:
            return _among_last(fitting[-parts:], lines, part)
    listed = [values for line in lines[-1:] if len(values := _values_in(line)) == parts > 1]
    if len(lines) == parts and not (fitting and lines[part - 1].text.endswith((".", ":", "!"))):
        doubt = f"the last line could hold all {parts} answers" if listed and fitting else ""
        return _taken(lines[part - 1], doubt, lines)
    if listed:
        rivals = [line for line in lines[:-1] if _could_be_answer(line)]
        doubt = "other lines could be answers too" if rivals else ""
        return _taken(replace(lines[-1], value=listed[0][part - 1]), doubt, [*rivals, lines[-1]])
    if len(only := fitting or lines) == 1:
        return _taken(only[0], f"it printed one answer for {parts} parts" if part > 1 else "")
    return None


def _among_last(chosen: list[Line], lines: list[Line], part: int) -> Pick:
    """Pick among the last lines that fit.

    The pick is sure only if no other value follows the first answer, and the values before it are
    too few to be the answers.
    """
    taken = set(map(id, chosen))
    first = next(at for at, line in enumerate(lines) if id(line) in taken)
    before = _of_kind(lines[:first], _VALUES)
    after = [line for line in lines[first:] if id(line) not in taken and _could_be_answer(line)]
    after = [
        line for line in after if not (line is lines[-1] and line.text == "None")
    ]  # print(main())
    alike = any(line.kind is chosen_line.kind for line in before for chosen_line in chosen)
    if not after and not alike and len(before) < len(chosen):
        return _taken(chosen[part - 1])
    rivals = set(map(id, [*before, *after])) | taken
    seen = [line for line in lines if id(line) in rivals]
    return _taken(chosen[part - 1], f"{len(seen):,} lines could be answers", seen)


def _could_be_answer(line: Line) -> bool:
    return line.kind is not Kind.OTHER or bool(re.search(r"\d", line.value))


def _values_in(line: Line) -> list[str]:
    """The values of a line such as `325 999` or `(325, 999)`."""
    found = _LISTED.fullmatch(line.value) if len(line.value) < 200 else None
    values = [word.strip("'\",") for word in found[1].split()] if found else []
    is_sentence = any(value.isalpha() and value.islower() for value in values)
    return [] if is_sentence and line.value[:1] not in "([" else values


def _of_kind(lines: Sequence[Line], kinds: Sequence[Kind]) -> list[Line]:
    return [line for line in lines if line.kind in kinds and not line.part]


def _taken(line: Line, doubt: str = "", among: Sequence[Line] = ()) -> Pick:
    if not line.value and (numbers := re.findall(r"\d+", line.text)):  # As in `after 382 steps`.
        line = replace(line, value=numbers[-1], doubt="its number may only say when, or where")
    seen = among if doubt and among else [line]
    return Pick(line.value, line.text, doubt or line.doubt, tuple(shown.text for shown in seen))
