"""Reading settings that are not plain descriptions. Every line is understood, or is an error."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from judge.errors import JudgeError
from judge.input_spec.from_statement.fitting import untyped
from judge.input_spec.from_statement.layout import Layout
from judge.input_spec.from_statement.pasted.block import has_dots, may_be_block, pasted_layout
from judge.input_spec.from_statement.pasted.breaks import unbroken
from judge.input_spec.from_statement.pasted.wording import reworded
from judge.input_spec.from_statement.sentences import Sentence
from judge.input_spec.language.constraint_parser import parse_description
from judge.input_spec.language.description import Description
from judge.input_spec.language.format_parser import parse_format
from judge.input_spec.language.notation import NAME, Clause, Passage

_MOST_LINES = 200  # Longer settings can only be plain descriptions.
_MOST_LETTERS = 20_000
_MOST_ERRORS = 20
_BULLET = re.compile(r"^(?:[-*] +|[\u2022\u30fb\u25cf\u25e6] *|[0-9]{1,2}[.)] +)")
_HEADING = re.compile(r"#* ?(?:Constraints|Input|Input Format):?", re.IGNORECASE)
_PROSE = re.compile(r"\b(?:is|are|be|there|the|no|not|if|of|each|every|all)\b", re.IGNORECASE)
_HINT = "Write it as a constraint such as `distinct(a)`. Or remove it, and check it in a validator."


class _Line(NamedTuple):
    clause: Clause
    wordings: tuple[Sequence[str], ...]  # The ways to write it as constraints, the best first.


def pasted_description(input_format: Passage, constraints: Passage) -> Description:
    """Read the two settings. It raises one JudgeError for all the lines that are wrong."""
    if len(input_format.text) + len(constraints.text) > _MOST_LETTERS:
        return parse_description(input_format, constraints)
    input_format, constraints = unbroken(input_format), unbroken(constraints)
    shown, clauses = (
        [clause for clause in passage.clauses() if not _HEADING.fullmatch(clause.text)]
        for passage in (input_format, constraints)
    )
    if not shown or len(shown) + len(clauses) > _MOST_LINES:
        return parse_description(input_format, constraints)
    sentences = [
        Sentence(_BULLET.sub("", clause.text), "constraints", number, is_item=True)
        for number, clause in enumerate(clauses)
    ]
    written, layout, errors = _format(input_format, shown, sentences)
    if layout is None:
        raise _together(errors)
    understood = reworded(layout, sentences)
    lines = [_Line(shown[0], ([rule.text],)) for rule in layout.rules] + [
        _line(clause, sentence, understood.get(sentence), layout)
        for clause, sentence in zip(clauses, sentences, strict=True)
    ]
    comments = [line for line in constraints.text.split("\n") if line.lstrip().startswith("# ")]
    # A line may fail only because a later one, which says what a variable is, is not reworded yet.
    _Attempts(written, constraints, lines, comments).settle()
    description, faults = _Attempts(written, constraints, lines, comments).settle()
    lost = {name for clause in shown if _has_error(clause, errors) for name in _names(clause.text)}
    lost -= set(untyped(layout.input_format).variables)
    errors += [fault for clause, fault in faults if lost.isdisjoint(_names(clause.text))]
    if errors or description is None:
        raise _together(errors)
    return description


def _format(
    passage: Passage, shown: Sequence[Clause], sentences: Sequence[Sentence]
) -> tuple[Passage, Layout | None, list[JudgeError]]:
    """Give the format in the judge's language, without the lines that are wrong."""
    plain, errors = _without_errors(passage)
    if may_be_block(shown) and (errors or has_dots(shown)):
        try:
            layout = pasted_layout(shown, sentences)
        except JudgeError as error:
            if errors:
                return passage, None, [error]
        else:
            lines = layout.input_format.split("\n")
            places = tuple(_source(line, shown).place for line in lines)
            return Passage(f"{layout.input_format}\n", passage.place, places), layout, []
    if plain is None:
        return passage, None, errors
    names = {name: name for name in untyped(plain.text).variables}
    return plain, Layout(plain.text, "", names), errors


def _without_errors(passage: Passage) -> tuple[Passage | None, list[JudgeError]]:
    """Put an empty line in the place of each wrong line of a format, to find the next one."""
    lines, lost = passage.text.split("\n"), set[str]()
    errors: list[JudgeError] = []
    for _ in range(_MOST_ERRORS):
        rest = passage._replace(text="\n".join(lines))
        try:
            parse_format(rest)
        except JudgeError as error:
            at = next((n for n in range(len(lines)) if rest.place_of(n) == error.place), None)
            text = "" if at is None else lines[at].strip()
            if at is None or text in ('""', "1 lines:"):
                return None, errors or [error]
            errors += [error] if lost.isdisjoint(_names(text)) else []
            lost |= _names(text) - _names(" ".join(lines[:at])) - {"lines", "tests"}
            lines[at] = lines[at].replace(text, "1 lines:" if text.endswith("s:") else '""')
        else:
            return rest, errors
    return None, errors


def _source(line: str, shown: Sequence[Clause]) -> Clause:
    """Find the pasted line that shows the last variable of a line of the format."""
    names = re.findall(r"(?:^| )([^\W\d]+)", line)
    pattern = rf"(?<![^\W\d]){re.escape(names[-1])}" if names else "^"
    return next((clause for clause in shown if re.search(pattern, clause.text)), shown[0])


def _line(clause: Clause, sentence: Sentence, wording: list[str] | None, layout: Layout) -> _Line:
    # In a block's own notation, `A_i` may count from 0, and one symbol may name two lists.
    is_indexed = "_" in sentence.text and not _names(sentence.text).isdisjoint(layout.first_index)
    is_shared = any(not _names(sentence.text).isdisjoint(n) for n in layout.local_names.values())
    own = [sentence.text]
    if wording is None:
        return _Line(clause, () if is_indexed else (own,))
    return _Line(clause, (wording,) if is_indexed or is_shared else (own, wording))


class _Attempts:
    """Parses again and again. Each error changes its line to the next wording, or takes it out."""

    def __init__(
        self, input_format: Passage, constraints: Passage, lines: list[_Line], comments: list[str]
    ) -> None:
        self._format, self._constraints = input_format, constraints
        self._lines, self._comments = lines, comments
        self._failed = {at for at, line in enumerate(lines) if not line.wordings}
        self._faults = [(lines[at].clause, _unread(lines[at].clause)) for at in self._failed]
        self._padding: list[str] = []

    def settle(self) -> tuple[Description | None, list[tuple[Clause, JudgeError]]]:
        while len(self._faults) < _MOST_ERRORS:
            texts = self._texts()
            places = [None if at is None else self._lines[at].clause.place for at in texts.values()]
            text = "".join(f"{text}\n" for text in texts)
            try:
                passage = Passage(text, self._constraints.place, tuple(places))
                return parse_description(self._format, passage), self._faults
            except JudgeError as error:
                if not self._recover(error, texts):
                    break
        return None, self._faults

    def _texts(self) -> dict[str, int | None]:
        texts: dict[str, int | None] = dict.fromkeys([*self._comments, *self._padding])
        for at, line in enumerate(self._lines):
            for text in () if at in self._failed else line.wordings[0]:
                texts.setdefault(text, at)
        return texts

    def _recover(self, error: JudgeError, texts: dict[str, int | None]) -> bool:
        used = (at for at in texts.values() if at is not None)
        at = next((at for at in used if self._lines[at].clause.place == error.place), None)
        if at is None or self._lines[at].clause.place in self._format.places:
            return self._pad(error, texts)
        clause, wordings = self._lines[at]
        if len(wordings) > 1:
            self._lines[at] = _Line(clause, wordings[1:])
            return True
        is_prose = _PROSE.search(clause.text) and clause.text.endswith(tuple(wordings[0]))
        self._failed.add(at)
        self._faults.append((clause, _unread(clause) if is_prose else error))
        return True

    def _pad(self, error: JudgeError, texts: dict[str, int | None]) -> bool:
        """Give a bound to the first variable that has none, so that other errors can show."""
        named = {name for text in texts if text[0] != "#" for name in re.findall(NAME, text)}
        variables = untyped(self._format.text).variables.values()
        free = next(
            (v.name for v in variables if v.name not in named and not v.slot.is_counter), ""
        )
        failed = " ".join(self._lines[at].clause.text for at in self._failed)
        if not free or not re.search(rf"(?<![^\W\d]){re.escape(free)}(?![^\W\d_]{{2}})", failed):
            self._faults.append((Clause(""), error))
        self._padding.append(f"{free} >= 0")
        return bool(free)


def _names(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", text))


def _has_error(clause: Clause, errors: Sequence[JudgeError]) -> bool:
    return any(error.place == clause.place for error in errors)


def _unread(clause: Clause) -> JudgeError:
    return clause.error("the judge does not understand this rule", _HINT)


def _together(errors: Sequence[JudgeError]) -> JudgeError:
    """Make one error of several, in the order of their lines."""
    first, *others = sorted(
        {str(error): error for error in errors}.values(),
        key=lambda error: (error.place and error.place.line) or 0,
    )
    lines = [first.hint, *(line for error in others for line in str(error).split("\n"))]
    return JudgeError(first.cause, first.place, "\n".join(filter(None, dict.fromkeys(lines))))
