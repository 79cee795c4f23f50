"""What the reader refuses, and that nothing but a refusal comes out of it."""

import os
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.errors import JudgeError
from judge.input_spec.from_statement.sentences import FORMULA, LITERAL
from judge.model.statement import Paragraph
from judge.statement.reader import parse_statement, read_statement

TEX = "\\section*{Input}\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("word " * 50_000, "longer than 200,000 characters"),
        ("<p>" + "word " * 50_000, "longer than 200,000 characters"),
        ("<p>" * 100_001, "HTML tags"),
        ("<div>" * 300 + "</div>", "nested too deeply"),
        ("## Input\n" + "> " * 50 + "n", "nested too deeply"),
        (TEX + "{" * 2000, "nested too deeply"),
        (TEX + r"\def\a{\a}\a", r"\a expands too many times"),
        (TEX + r"\def\a#1{\a{#1#1#1#1}}\a{x}", "longer than"),
        (TEX + r"\def\a{}\def\b{" + r"\a" * 200 + "}" + r"\b" * 200, "expands too many times"),
        (TEX + "Read $n and $m$.", "never closed"),
        (TEX + r"\input{rules}", "needs the file 'rules'"),
        ('<!DOCTYPE html [<!ENTITY a "b">]><p>&a;</p>', "entities"),
        ('<div class="problem-statement"></div>' * 2, "has 2 statements"),
    ],
    ids=range(13),
)
def test_a_text_past_a_limit_is_refused(text, cause):
    with pytest.raises(JudgeError) as refusal:
        parse_statement(text)
    assert cause in refusal.value.cause


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (rb"\input{a}", "includes itself"),
        (rb"\input{../outside}", "outside its folder"),
        (rb"\input{link}", "outside its folder"),
        (rb"\input{absent}", "not in its folder"),
        (rb"\input{empty}" * 51, "more than 50 files"),
        (b"%PDF-1.7", "PDF"),
        (rb"{\rtf1 Input}", "RTF"),
    ],
    ids=range(7),
)
def test_a_file_is_refused_with_its_path(tmp_path, content, cause):
    path = tmp_path / "folder" / "a.tex"
    path.parent.mkdir()
    path.write_bytes(content)
    (tmp_path / "outside.tex").write_text("Private.")
    (path.parent / "empty.tex").touch()
    (path.parent / "link.tex").symlink_to(tmp_path / "outside.tex")
    with pytest.raises(JudgeError) as refusal:
        read_statement(path)
    assert cause in refusal.value.cause
    assert refusal.value.place.path == path


def test_a_pipe_is_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "a.md")
    with pytest.raises(JudgeError, match="not a regular file"):
        read_statement(tmp_path / "a.md")


PIECES = [
    *"$`\\{}[]()<>|_^,.:-&%#* \n1na≤…\u200b",
    *(
        r"\verb",
        r"\item",
        r"\texttt",
        r"\begin{tabular}",
        r"\end{Input}",
        r"\exmp",
        r"\"",
        r"\def\a",
    ),
    *(
        "<var>",
        "<pre>",
        "<sup>",
        "</p>",
        "<code>",
        "&#0;",
        "```",
        "\nOutput\n",
        "\nSample Input 1\n",
    ),
]


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from([TEX, "## Input\n", "<h2>Input</h2>", "Input\n"]),
    st.lists(st.sampled_from(PIECES), max_size=25),
)
def test_any_text_gives_closed_formulas_or_a_refusal(start, pieces):
    try:
        statement = parse_statement(start + "".join(pieces))
    except JudgeError:
        return
    for block in statement.input:
        if isinstance(block, Paragraph):
            assert not re.search("[$`\n]", re.sub(rf"{FORMULA}|{LITERAL}|\\[$`]", "", block.text))


def test_a_file_is_parsed_again_only_if_it_or_a_file_that_it_needs_has_changed(tmp_path):
    (path := tmp_path / "a.md").write_text("## Input\n\nOne word.\n")
    assert read_statement(path) is read_statement(path)
    path.write_text("## Input\n\nTwo words.\n")
    assert read_statement(path).input[0].text == "Two words."
    path.write_text(r"\section*{Input} \input{rest}")
    for words in ("One word.", "Two words."):
        (tmp_path / "rest.tex").write_text(words)
        assert read_statement(path).input[0].text == words
