"""Signs that an example was not cut out of its statement at the right places."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from judge.content import Bytes
from judge.judging.checkers.registry import compare
from judge.model.problem import Checker
from judge.model.statement import Example, Section, Statement, speaks_of_empty_lines
from judge.statement.comments import uncommented
from judge.statement.source_text import text_of_file

if TYPE_CHECKING:
    from judge.input_spec.from_statement.layout import StatedInput

_LOOKED_AT = 200  # Characters of a line.
_QUOTED = 40
_WORD = re.compile(r"[^\W\d_]{2,}")
# Of comments, of markup, and of notes such as `n = 5`.
_MARKS = re.compile(
    r"^\s*+(?://+ |# \w|\*/\s*$|\"{3}|'{3}|`|\$.+\$)|</[a-z]+>|<br\b|&[a-z]+;|\*\*\w+\*\*"
    r"|[A-Za-z\]] = [-\d\[{'\"]"
)
_HAS_TEXT = re.compile(
    r"(?i)string|text|word|name|sentence|character|letter|command|quer|operation|expression"
    r"|code|program|instruction|title|message|phrase|`|\""
)
_DECISIONS = {"yes", "no", "possible", "impossible", "true", "false", "none"}


def sign_of_misreading(
    statement: Statement, example: Example, output: str | None, checker: Checker
) -> str:
    """Say why a failure may be the example's fault. After a crash, `output` is None."""
    is_cut_out = example in statement.cut_out_examples
    if is_cut_out and output and (sign := _sign_in_output(statement, example, output, checker)):
        return sign
    has_gaps = "\n\n" in example.input and not speaks_of_empty_lines(statement.input)
    if is_cut_out and has_gaps and output is None:
        return "its input has an empty line, and the statement speaks of none"
    return _sign_in_input(statement, example)


def _sign_in_output(statement: Statement, example: Example, output: str, checker: Checker) -> str:
    told = _text_of(statement.story + statement.output)
    got, wanted = _filled_lines(output), _filled_lines(example.output)
    if got == wanted:
        return "the outputs differ only in empty lines or indentation, which copying may change"
    if (
        got[: len(wanted)] == wanted
        and _WORD.search(extra := got[len(wanted)])
        and _has_lines(statement, got)
    ):
        return f"the statement goes on with {_quoted(extra)}, as the output does"
    words, printed = list(re.finditer(r"\S+", example.output)), len(output.split())
    if not 0 < printed < len(words):
        return ""
    end = words[printed - 1].end()
    if not checker.sources and compare(
        checker, Bytes(f"{example.output[:end]}\n".encode()), Bytes(output.encode())
    ):
        return ""
    following = _filled_lines(example.output[end:])[0][:_LOOKED_AT]
    if not _is_foreign(following, example.input, output, told):
        return ""
    return f"the output is the start of the expected text, which goes on with {_quoted(following)}"


def _has_lines(statement: Statement, lines: Sequence[str]) -> bool:
    whole = uncommented(text_of_file(statement.path)) if statement.path else ""
    return "\n".join(["", *lines, ""]) in "\n".join(["", *_filled_lines(whole), ""])


def _is_foreign(line: str, given: str, output: str, told: str) -> bool:
    """Whether a line is words or marks that neither the data nor the statement account for."""
    data = f"{given} {output}"
    known = {word.lower() for word in _WORD.findall(data)} | _DECISIONS
    words = _WORD.findall(line)
    if not words:
        is_rule = line.startswith("---") and "--" not in data
        return is_rule or not set(re.sub(r"[\w\s.+-]", "", line)) <= set(data + told)
    is_told = " ".join(words) in " ".join(_WORD.findall(told))
    if is_told or all(word.lower() in known for word in words):
        return False
    # One word may be an answer, unless it looks like a heading among numbers.
    is_heading = (line.istitle() and not _WORD.search(output)) or not line.isalnum()
    return len(words) > 1 or is_heading


@lru_cache(maxsize=64)
def _sign_in_input(statement: Statement, example: Example) -> str:
    told = _text_of(statement.story + statement.input + statement.constraints)
    rules = _text_of(statement.input + statement.constraints)
    may_hold_text = not statement.is_english or _HAS_TEXT.search(rules)
    for line in (line[:_LOOKED_AT] for line in _filled_lines(example.input)):
        mark = _MARKS.search(line)
        is_mark = mark is not None and not _may_be_data(mark[0], told)
        # Even among lines of text, a sentence that ends with a colon only leads in the data.
        leads_in = line.endswith(":") and example in statement.cut_out_examples
        is_prose = (leads_in or not may_hold_text) and len(re.findall(r"[a-z]{2,}", line)) > 2
        if is_mark or is_prose:
            if _fits(statement, example):
                return ""
            return f"its input does not fit the statement's format, and has {_quoted(line)}"
    others = [other for other in statement.examples if other != example]
    if example not in statement.cut_out_examples or not others or _fits(statement, example):
        return ""
    if (stated := _stated(statement, others)) and not stated.unread:
        return "its input does not fit the statement's format, though the other examples do"
    return ""


def _may_be_data(mark: str, told: str) -> bool:
    """Whether the statement shows such marks itself, as one about comments or about HTML does."""
    symbols = re.sub(r"[\w\s`$]", "", mark)
    return "=" not in symbols and bool(symbols) and symbols in told


def _fits(statement: Statement, example: Example) -> bool:
    """Whether a format fits it as stated, and not only with parts that come from the example."""
    stated = _stated(statement, [example])
    return bool(stated and not stated.layout.unread and all(rule.words for rule in stated.unread))


def _stated(statement: Statement, examples: Sequence[Example]) -> StatedInput | None:
    from judge.input_spec.from_statement.joining import stated_input
    from judge.input_spec.infer.samples import Sample
    from judge.input_spec.infer.source_hints import SourceHints

    samples = [Sample(given.encode(), len(answer.splitlines())) for given, answer in examples]
    return stated_input(statement, samples, SourceHints())


def _text_of(section: Section) -> str:
    return " ".join(block.text for block in section)


def _filled_lines(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line.strip()]


def _quoted(line: str) -> str:
    return f"`{line[:_QUOTED]}{'…' if len(line) > _QUOTED else ''}`"
