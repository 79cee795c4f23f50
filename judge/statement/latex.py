"""LaTeX as blocks, in the styles of problemtools, BAPCtools and Polygon."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from pylatexenc import latex2text, latexwalker, macrospec

from judge.errors import JudgeError
from judge.statement.blocks import Block, BlockWriter, Heading, Kind, Line, Span, preformatted
from judge.statement.latex_macros import expanded
from judge.statement.limits import too_deep

Node = Any  # The library has no type annotations.

_SECTION_LEVELS = {"section": 2, "subsection": 3, "subsubsection": 4, "paragraph": 5}
_HEADING_MACROS = {
    "InputFile": "Input",
    "OutputFile": "Output",
    "Example": "Examples",
    "Examples": "Examples",
    "Note": "Notes",
    "Notes": "Notes",
    "Explanation": "Explanation",
    "Explanations": "Explanation",
    "Scoring": "Scoring",
    "Interaction": "Interaction",
    "Constraints": "Constraints",
}
_SECTION_ENVIRONMENTS = ("Input", "Output", "Interaction")
_LITERAL_MACROS = ("texttt", "t", "lstinline", "code")
# Each macro with the arguments that it takes.
_HIDDEN_MACROS = {
    "illustration": "[{{{",
    "includegraphics": "*[{",
    "caption": "*[{",
    "label": "{",
    "ref": "{",
    "vspace": "*{",
    "hspace": "*{",
    "setlength": "{{",
    "usepackage": "[{",
    "documentclass": "[{",
    "tikzset": "{",
    "color": "[{",
    "cline": "{",
    "epigraph": "{{",
    "exmpfile": "{{",
    "displaysample": "{",
    "rule": "[{{",
}
# Only the last argument of these is text.
_WRAPPING_MACROS = {
    **dict.fromkeys(("textbf", "textit", "emph", "underline", "textrm", "textsf", "textsc"), "{"),
    **dict.fromkeys(("text", "mbox", "textnormal", "textsl", "url", "centerline"), "{"),
    "href": "{{",
    "textcolor": "[{{",
    "multicolumn": "{{{",
    "multirow": "{{{",
    "parbox": "[{{",
}
_OTHER_MACROS = {
    **dict.fromkeys((*_LITERAL_MACROS, "problemname", "footnote"), "{"),
    **dict.fromkeys(("textsuperscript", "textsubscript", "ensuremath", "num"), "{"),
    **dict.fromkeys(_SECTION_LEVELS, "*[{"),
    "exmp": "{{",
}
_ENVIRONMENTS = {"problem": "{{{{{", "minipage": "[{", "wrapfigure": "[{{", "tabular": "[{"}
_HIDDEN_ENVIRONMENTS = ("figure", "wrapfigure", "tikzpicture", "picture")
_MATH_ENVIRONMENTS = re.compile("equation|align|eqnarray|gather|displaymath|math|multline")
_TABLES = ("tabular", "tabularx", "longtable")
_LISTS = ("itemize", "enumerate", "description", "compactitem")
_SPECIALS = {"``": '"', "''": '"', "~": " ", "&": " ; ", "--": "–", "---": "—"}
_CHARACTERS = {"textbackslash": "\\", "ldots": "...", "dots": "...", "textasciitilde": "~"}
_CHARACTERS |= {character: character for character in "%$&#_{}"}


def latex_blocks(text: str, path: Path | None) -> list[Block]:
    walker = latexwalker.LatexWalker(expanded(text, path), _context(), tolerant_parsing=True)
    reader = _Reader()
    try:
        reader.read(_nodes(walker))
        reader.end_paragraph()
    except RecursionError:
        raise too_deep() from None
    return reader.writer.blocks


def _nodes(walker: Any) -> Any:
    try:
        return walker.get_latex_nodes()[0]
    # The library raises the last three for some commands that lack their arguments.
    except (latexwalker.LatexWalkerError, IndexError, AttributeError, TypeError):
        raise JudgeError(
            "the statement's LaTeX cannot be read", hint="Look for a command that is not complete."
        ) from None


@cache
def _context() -> Any:
    context = latexwalker.get_default_latex_context_db()
    macros = _HIDDEN_MACROS | _WRAPPING_MACROS | _OTHER_MACROS
    context.add_context_category(
        "statements",
        prepend=True,
        macros=[macrospec.MacroSpec(*entry) for entry in macros.items()],
        environments=[macrospec.EnvironmentSpec(*entry) for entry in _ENVIRONMENTS.items()],
    )
    return context


@cache
def _converter() -> Any:
    return latex2text.LatexNodes2Text()


def _arguments(node: Node) -> list[Node]:
    return [argument for argument in getattr(node.nodeargd, "argnlist", ()) if argument]


def _source(node: Node) -> str:
    """The LaTeX inside a group, a formula or an environment."""
    if not hasattr(node, "nodelist"):
        return str(node.latex_verbatim())
    return "".join(child.latex_verbatim() for child in node.nodelist if child)


def _plain(nodes: Iterable[Node]) -> str:
    reader = _Reader(is_literal=True)
    reader.read(nodes)
    reader.end_paragraph()
    return " ".join(block.text for block in reader.writer.blocks if isinstance(block, Line))


class _Reader:
    def __init__(self, is_literal: bool = False) -> None:
        self.writer = BlockWriter()
        self._is_literal = is_literal
        self._footnotes: list[Node] = []

    def read(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            if isinstance(node, latexwalker.LatexCharsNode):
                self._characters(node.chars)
            elif isinstance(node, latexwalker.LatexMathNode):
                self._formula(node)
            elif isinstance(node, latexwalker.LatexSpecialsNode):
                marks = node.specials_chars
                is_kept = self._is_literal and marks != "~"
                self.writer.write(marks if is_kept else _SPECIALS.get(marks, marks))
            elif isinstance(node, latexwalker.LatexGroupNode):
                self._group(node.nodelist)
            elif isinstance(node, latexwalker.LatexMacroNode):
                self._macro(node)
            elif isinstance(node, latexwalker.LatexEnvironmentNode):
                self._environment(node)

    def end_paragraph(self) -> None:
        self.writer.end_line()
        footnotes, self._footnotes = self._footnotes, []
        for footnote in footnotes:
            self.read([footnote])
            self.end_paragraph()

    def _characters(self, text: str) -> None:
        for number, paragraph in enumerate(re.split(r"\n[ \t]*+\n", text.replace("`", "'"))):
            if number:
                self.end_paragraph()
            self.writer.write(paragraph)

    def _formula(self, node: Node) -> None:
        tex = _source(node)
        # After a missing dollar sign, words and formulas would change places.
        if not node.latex_verbatim().endswith(tex + node.delimiters[1]) or r"\section" in tex:
            raise JudgeError(f"a formula in the statement is never closed: {tex.strip()[:30]!r}")
        self.writer.write(tex, Kind.FORMULA)

    def _group(self, nodes: list[Node]) -> None:
        if nodes and getattr(nodes[0], "macroname", "") in ("tt", "ttfamily"):
            self.writer.write(_plain(nodes[1:]), Kind.LITERAL)
        else:
            self.read(nodes)

    def _heading(self, text: str, level: int) -> None:
        self.end_paragraph()
        self.writer.add(Heading(text, level))

    def _macro(self, node: Node) -> None:
        name, arguments, writer = node.macroname, _arguments(node), self.writer
        last = arguments[-1:]
        if name in _HIDDEN_MACROS:
            return
        if name in _SECTION_LEVELS or name == "problemname":
            self._heading(_plain(last), _SECTION_LEVELS.get(name, 1))
        elif name in _HEADING_MACROS:
            self._heading(_HEADING_MACROS[name], 2)
        elif name in _WRAPPING_MACROS:
            self.read(last)
        elif name in _LITERAL_MACROS:
            writer.write(_plain(last), Kind.LITERAL)
        elif name == "verb":
            writer.write(getattr(node.nodeargd, "verbatim_text", ""), Kind.LITERAL)
        elif name in ("ensuremath", "num"):
            writer.write("".join(map(_source, last)), Kind.FORMULA)
        elif name in ("textsuperscript", "textsubscript"):
            self._script("^" if name == "textsuperscript" else "_", _plain(last))
        elif name == "footnote":
            self._footnotes += last
        elif name == "exmp":
            for title, argument in zip(("Sample input", "Sample output"), arguments, strict=False):
                self._heading(title, 2)
                text = re.sub(r"\\([#$%&_{}])", r"\1", _source(argument).removeprefix("\n"))
                writer.add(preformatted(text))
        elif name in ("item", "par"):
            self.end_paragraph()
            self.read(child for label in last for child in getattr(label, "nodelist", ()))
            writer.write(" ")
        elif name in ("\\", "newline"):
            writer.end_line()
        else:
            self._symbol(node, arguments)

    def _script(self, mark: str, text: str) -> None:
        if text.isalpha() and len(text) > 1:  # An ordinal, as in 1st.
            self.writer.write(text)
        else:
            self.writer.write(f"{mark}{{{text}}}", Kind.FORMULA)

    def _symbol(self, node: Node, arguments: list[Node]) -> None:
        name = node.macroname
        if name in _CHARACTERS:
            self.writer.write(_CHARACTERS[name] + node.macro_post_space)
        elif arguments and len(name) == 1 and re.fullmatch(r"\\?\w", _source(arguments[0])):
            self.writer.write(_converter().node_to_text(node))  # A letter with an accent.
        elif arguments:
            self.read(arguments)
        else:
            text = getattr(_converter().latex_context.get_macro_spec(name), "simplify_repl", None)
            if isinstance(text, str) and not re.search("%[s(]", text):
                self.writer.write(text)

    def _environment(self, node: Node) -> None:
        name, writer = node.environmentname.rstrip("*"), self.writer
        if name in _HIDDEN_ENVIRONMENTS:
            return
        if _MATH_ENVIRONMENTS.fullmatch(name):
            for row in _source(node).split("\\\\"):
                writer.write(row.replace("&", " "), Kind.FORMULA)
                writer.write(" ; ")
            writer.spans.pop()
        elif name in ("verbatim", "Verbatim", "lstlisting"):
            text = getattr(node.nodeargd, "verbatim_text", None) or _source(node)
            writer.add(preformatted(text.removeprefix("\n")))
        elif name in _SECTION_ENVIRONMENTS:
            self._heading(name, 2)
            self.read(node.nodelist)
            self._heading("", 2)
        else:
            if name == "problem":
                self._polygon_header([_plain([argument]) for argument in _arguments(node)])
            self.end_paragraph()
            was_item = writer.is_item
            writer.is_item |= name in _TABLES or name in _LISTS
            self.read(node.nodelist)
            self.end_paragraph()
            writer.is_item = was_item

    def _polygon_header(self, fields: list[str]) -> None:
        self._heading("".join(fields[:1]), 1)
        for label, value in zip(("Time limit", "Memory limit"), fields[3:], strict=False):
            self.writer.add(Line((Span(Kind.TEXT, f"{label}: {value}"),)))
