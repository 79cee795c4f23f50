"""Leaving out what a section says about subtasks, since their bounds are not the problem's."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from judge.model.statement import Paragraph, Verbatim

_POINTS = r"\d\$? ?(?:points?|pts|marks|poäng)\b"
_TESTS = r"\b(?:tests?|test ?(?:cases?|sets?|data)|data ?sets?|inputs?|testfall\w*|cases)\b"
_SCORING = re.compile(
    r"(?i)\b(?:sub-?tasks?|test ?groups?|groups? of test|partial (?:scor|point|credit)|testgrupp"
    r"|delpoäng|sous-tâche|subtarea|subtarefa|teilaufgabe|подзадач)"
    r"|部分点|小課題|子任务|配点|点分|点満点|採点用データのうち"
    rf"|{_TESTS}.{{0,30}}(?:\bworth|värda).{{0,30}}{_POINTS}"
    rf"|{_POINTS}.{{0,40}}\b(?:awarded|given|granted) for.{{0,30}}{_TESTS}"
    rf"|^(?:for|för) (?:an? |another |additional |the |full )*+\$?\d*{_POINTS},"
    rf"|^\(\$?\d*{_POINTS}\)|^score ?: ?\$?\d*{_POINTS}"
    rf"|(?<!\d)\d\d? ?\\?%\$? ?(?:of.{{0,20}}(?:{_TESTS}|points|score)|的|のテスト)"
    r"|^(?:group|grupp|groupe)\b.{0,10} ; "
)
_ALL_SUBTASKS = re.compile(r"(?i)^(?:in|for) (?:all|every|each) (?:sub-?tasks?|test ?groups?)\b")
_SENTENCE_END = re.compile(
    r"\\[$`]|\$(?:[^$\\]|\\.)*+\$|`(?:[^`\\]|\\.)*+`|(?P<end>[.!?] +(?=[A-Z(])|\u3002)"
)


def without_subtasks(
    blocks: Iterable[Paragraph | Verbatim], ends_with_them: bool
) -> Iterator[Paragraph | Verbatim]:
    in_subtasks = False
    for block in blocks:
        if isinstance(block, Paragraph) and (start := _start_of_scoring(block.text)) is not None:
            if start and not in_subtasks:
                yield Paragraph(block.text[:start].strip(), block.is_item)
            # An item that names its subtask and its bounds says nothing about the next item.
            is_complete = block.is_item and re.search(r"\\[lg]e|[<>=]", block.text[start:])
            in_subtasks |= ends_with_them or not is_complete
            continue
        if isinstance(block, Paragraph) and _ALL_SUBTASKS.match(block.text):
            in_subtasks = False
        elif in_subtasks and not ends_with_them:
            in_subtasks = isinstance(block, Verbatim) or block.is_item or _has_bound(block.text)
        if not in_subtasks:
            yield block


def _has_bound(text: str) -> bool:
    return not re.search(r"(?i)\b(?:100 ?\\?%|all)", text) and bool(
        re.search(r"\\[lg]e|[<>=]|^\$?\d|(?i:no (?:additional|further))", text)
    )


def _start_of_scoring(paragraph: str) -> int | None:
    starts = [0, *(mark.end() for mark in _SENTENCE_END.finditer(paragraph) if mark["end"])]
    for start, end in zip(starts, [*starts[1:], None], strict=True):
        sentence = paragraph[start:end]
        if _SCORING.search(sentence) and not _ALL_SUBTASKS.match(sentence):
            return start
    return None
