"""HTML as blocks: a fragment, or a whole saved page."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from lxml import etree

from judge.errors import JudgeError
from judge.statement.blocks import (
    Block,
    BlockWriter,
    Heading,
    Kind,
    Line,
    Span,
    cut_out,
    preformatted,
    spans_with_formulas,
)
from judge.statement.headings import EXAMPLE_ROLES, Role, role_of
from judge.statement.limits import MOST_DEPTH, check_length, too_deep
from judge.statement.resources import words_about_limits

Element = Any  # The library has no type annotations.

CUT_OUT = "cut-out"  # The class of a `pre` that stands for a paragraph of Markdown.
_MOST_TAGS = 100_000
_MOST_TAGS_IN_FORMULA = 60
_HIDDEN_TAGS = re.compile(
    "head|script|style|nav|footer|aside|button|select|textarea|svg|iframe|noscript|template"
    "|figcaption|del|s|strike|rt|rp"
)
# Buttons, and the pictures of formulas whose TeX is in a script beside them.
_HIDDEN_CLASSES = re.compile(
    r"MathJax(_\w+)?|MJX_Assistive_MathML|btn|btn-copy|div-btn-copy|input-output-copier|sidebar"
    r"|illustration|(in|out)put-file"
)
_BLOCK_TAGS = re.compile(
    "p|div|section|article|main|header|blockquote|center|ul|ol|dl|dt|dd|table|hr|figure|details"
    "|summary|caption|li|tr"
)
_LITERAL_TAGS = ("code", "tt", "kbd", "samp")
_SCRIPT_MARKS = {"sub": "_", "sup": "^"}
# Where sites keep the statement in a page, most exact first.
_CONTAINERS = ("problem-statement", "task-statement", "problembody", "md")
_VARIABLE = re.compile(r"[^\W\d_]{1,2}\d*'?|[A-Z]{3}")
_WORD = re.compile(r"[^\W\d_]{3}")
_SHORT_WORDS = re.compile("(?i:no|is|in|at|or|of|to|if|on|be|it|an|as|all|not|any|one|and)")


def html_blocks(text: str) -> list[Block]:
    root = _parsed(text)
    if root is None:
        return []
    _keep_one_language(root)
    reader = _Reader()
    statement = _statement_in(root)
    if statement is not root:
        reader.writer.blocks += _head_of_page(root, statement)
    check_length(sum(map(len, _inner_pieces(statement, False))))
    reader.read(statement)
    reader.writer.end_line()
    return [_with_formulas(block) for block in reader.writer.blocks]


def _parsed(text: str) -> Element | None:
    if re.search(r"(?i)<!ENTITY\s", text):
        raise JudgeError(
            "the statement declares its own HTML entities",
            hint="Write their text in their place.",
        )
    if text.count("<") > _MOST_TAGS:
        raise JudgeError(f"the statement has more than {_MOST_TAGS:,} HTML tags")
    parser = etree.HTMLParser(
        encoding="utf-8", no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(text.encode(), parser)
    except etree.LxmlError as error:
        raise JudgeError(f"the statement's HTML cannot be read: {error}") from None
    if root is not None and root.xpath("boolean(" + "/*" * MOST_DEPTH + ")"):
        raise too_deep()
    # The parser drops the rest of a page after such an error.
    for entry in parser.error_log.filter_from_fatals():
        raise JudgeError(f"the statement's HTML cannot be read: {entry.message.strip()}")
    return root


def _classes(element: Element) -> list[str]:
    return str(element.get("class", "")).split()


def _keep_one_language(root: Element) -> None:
    versions = [
        (name, element)
        for element in root.iter("span", "div")
        for name in _classes(element)
        if re.fullmatch("lang-(en|ja)", name)
    ]
    if any(name == "lang-en" and len(element) for name, element in versions):
        for name, element in versions:
            if name != "lang-en":
                element.clear(keep_tail=True)


def _statement_in(root: Element) -> Element:
    for name in _CONTAINERS:
        found = [div for div in root.iter("div") if name in (*_classes(div), div.get("id"))]
        if len(found) > 1 and name != "md":
            raise JudgeError(
                f"the page has {len(found)} statements", hint="Save the page of one problem."
            )
        # A stray closing tag may end the container before the statement ends.
        if len(found) == 1 and _count_sections(found[0]) == _count_sections(root):
            return found[0]
    return root


def _count_sections(element: Element) -> int:
    roles = (role_of(heading.text or "") for heading in element.iter("h1", "h2", "h3", "h4"))
    return sum(
        role in (Role.INPUT, Role.OUTPUT, Role.CONSTRAINTS, *EXAMPLE_ROLES) for role in roles
    )


def _head_of_page(root: Element, statement: Element) -> Iterator[Block]:
    """The title and the limits, where a page has them outside the statement."""
    if words_about_limits(_all_text(statement)):
        return
    yield Heading(" ".join(root.findtext(".//title", "").split())[:200], 1)
    for words in words_about_limits(_all_text(root))[:10]:
        yield Line((Span(Kind.TEXT, words),))


def _all_text(element: Element) -> str:
    texts = element.xpath(".//text()[not(parent::script)]")
    return " ".join(" ".join(texts).split())


def _is_hidden(element: Element) -> bool:
    return bool(_HIDDEN_TAGS.fullmatch(element.tag)) or any(
        _HIDDEN_CLASSES.fullmatch(name) for name in _classes(element)
    )


def _stored_tex(element: Element) -> str | None:
    """The TeX that MathJax or KaTeX left in a saved page."""
    if element.tag == "script" and element.get("type", "").startswith("math/tex"):
        return element.text or ""
    classes, following = _classes(element), element.getnext()
    has_no_script = "MathJax" in classes and (following is None or following.tag != "script")
    if element.tag in ("math", "mjx-container") or "katex" in classes or has_no_script:
        for annotation in element.iter("annotation"):
            return annotation.text or ""
        for math in element.iter("math"):
            return math.get("alttext") or math.get("data-latex") or _mathml(math)
    return None


def _mathml(element: Element) -> str:
    parts = [_mathml(child) for child in element]
    shapes = {
        ("msub", 2): "{}_{{{}}}",
        ("msup", 2): "{}^{{{}}}",
        ("msubsup", 3): "{}_{{{}}}^{{{}}}",
        ("munder", 2): "{}_{{{}}}",
        ("munderover", 3): "{}_{{{}}}^{{{}}}",
        ("mfrac", 2): r"\frac{{{}}}{{{}}}",
    }
    if shape := shapes.get((element.tag, len(parts))):
        return shape.format(*parts)
    inside = (element.text or "").strip() + "".join(parts)
    return rf"\sqrt{{{inside}}}" if element.tag == "msqrt" else inside


def _inner_text(element: Element, as_tex: bool) -> str:
    return "".join(_inner_pieces(element, as_tex))


def _inner_pieces(element: Element, as_tex: bool) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if (tex := _stored_tex(child)) is not None:
            yield tex
        elif child.tag == "br":
            yield "" if (child.tail or "").startswith("\n") and element.tag != "pre" else "\n"
        elif not _is_hidden(child):
            inside = _inner_text(child, as_tex)
            if as_tex and child.tag in _SCRIPT_MARKS:
                inside = _script(child.tag, inside)
            yield inside
            if child.tag in ("div", "p", "li") and not inside.endswith("\n"):
                yield "\n"
        yield child.tail or ""


def _script(tag: str, inside: str) -> str:
    inside = inside.strip()
    if not inside:
        return ""
    return _SCRIPT_MARKS[tag] + (inside if len(inside) == 1 else f"{{{inside}}}")


def _is_small(element: Element) -> bool:
    """Looking ahead into large elements would take quadratic time, where they are nested."""
    return next(islice(element.iter(), _MOST_TAGS_IN_FORMULA, None), None) is None


def _is_italic_formula(element: Element, text: str) -> bool:
    """Tell a variable in italics from a word that is stressed."""
    if next(element.iter("sub", "sup"), None) is not None:
        return len(_WORD.findall(text)) < 4 or " " not in text
    names = re.findall(r"[^\W\d_]+\d*", text)
    return (
        bool(names)
        and all(
            _VARIABLE.fullmatch(name) and name.isascii() and not _SHORT_WORDS.fullmatch(name)
            for name in names
        )
        and not re.search(r"[a-z]\.[a-z]\.", text)
    )


def _heading_level(element: Element) -> int | None:
    if re.fullmatch("h[1-6]", element.tag):
        return int(element.tag[1])
    if element.tag == "div" and {"section-title", "title"} & set(_classes(element)):
        return 2
    return None


class _Reader:
    def __init__(self) -> None:
        self.writer = BlockWriter()

    def read(self, element: Element) -> None:
        writer, tag = self.writer, element.tag
        if (tex := _stored_tex(element)) is not None:
            writer.write(tex, Kind.FORMULA)
        elif _is_hidden(element):
            return
        elif (level := _heading_level(element)) and element.find(".//pre") is None:
            writer.add(Heading(" ".join(_inner_text(element, False).split()), level))
        elif tag == "pre":
            self._preformatted(element)
        elif tag == "br":
            writer.end_line()
        elif tag in _LITERAL_TAGS or "tex-font-style-tt" in _classes(element):
            self._literal(element)
        elif tag == "var" or {"tex-span", "math", "tex2jax_process"} & set(_classes(element)):
            spans = spans_with_formulas(_inner_text(element, True))
            writer.write("".join(span.text for span in spans), Kind.FORMULA)
        elif (
            tag in ("i", "em")
            and _is_small(element)
            and _is_italic_formula(element, _inner_text(element, True))
        ):
            writer.write(_inner_text(element, True), Kind.FORMULA)
        elif tag in _SCRIPT_MARKS and _is_small(element):
            self._script(element)
        elif tag == "table" and self._examples_table(element):
            return
        elif _BLOCK_TAGS.fullmatch(tag) or level:
            writer.end_line()
            was_item = writer.is_item
            writer.is_item |= tag in ("li", "tr", "dd")
            self._children(element)
            writer.end_line()
            writer.is_item = was_item
        else:
            if tag in ("td", "th") and element.getprevious() is not None:
                writer.write(" ; ")
            self._children(element)

    def _children(self, element: Element) -> None:
        self.writer.write(element.text or "")
        for child in element:
            self.read(child)
            self.writer.write(child.tail or "")

    def _preformatted(self, element: Element) -> None:
        if len(element) and _heading_level(element[0]) and not (element.text or "").strip():
            heading = element[0]  # CodeChef puts that of the example inside the block.
            self.read(heading)
            element.text = heading.tail
            element.remove(heading)
        exact, marked = (_inner_text(element, tex).removeprefix("\n") for tex in (False, True))
        check_length(len(exact))
        is_cut_out = CUT_OUT in _classes(element)
        self.writer.add(cut_out(exact) if is_cut_out else preformatted(exact, marked))

    def _literal(self, element: Element) -> None:
        if element.find(".//pre") is not None:
            self._children(element)
        else:
            self.writer.write(_inner_text(element, True), Kind.LITERAL)

    def _script(self, element: Element) -> None:
        inside = _inner_text(element, True)
        if inside.strip() in ("st", "nd", "rd", "th"):
            self.writer.write(inside)
        elif len(inside) > 40 or not re.search(r"[a-zA-Z0-9]", inside):
            self._children(element)
        else:
            self.writer.write(_script(element.tag, inside.replace("$", "")), Kind.FORMULA)

    def _examples_table(self, table: Element) -> bool:
        """Read a table that has inputs in one column and outputs in the next."""
        rows = [row.findall("th") + row.findall("td") for row in table.xpath("tr | */tr")]
        if len(rows) < 2 or any(len(row) != 2 for row in rows) or not all(map(_is_small, rows[0])):
            return False
        roles = [role_of(_inner_text(cell, False)) for cell in rows[0]]
        if roles not in ([Role.INPUT, Role.OUTPUT], [Role.EXAMPLE_INPUT, Role.EXAMPLE_OUTPUT]):
            return False
        if roles[0] is Role.INPUT and table.find(".//pre") is None:
            return False
        for row in rows[1:]:
            for title, cell in zip(("Sample input", "Sample output"), row, strict=True):
                self.writer.add(Heading(title, 2))
                inner = cell.find(".//pre")
                self._preformatted(cell if inner is None else inner)
        return True


def _with_formulas(block: Block) -> Block:
    if not isinstance(block, Line):
        return block
    spans = (
        part
        for span in block.spans
        for part in (spans_with_formulas(span.text) if span.kind is Kind.TEXT else [span])
    )
    return block._replace(spans=tuple(span for span in spans if span.text))
