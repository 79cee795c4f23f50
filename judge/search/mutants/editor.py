"""Turning "write this in place of that" into a change, with its description."""

from __future__ import annotations

from typing import TYPE_CHECKING

from judge.search.mutants.change import Change, Edit, Kind, edited
from judge.search.mutants.switches import switch_for
from judge.search.mutants.syntax import Syntax

if TYPE_CHECKING:
    from tree_sitter import Node

_LONGEST_QUOTED = 50


class Editor:
    def __init__(self, syntax: Syntax) -> None:
        self.syntax = syntax

    def replace(
        self,
        kind: Kind,
        node: Node,
        text: str,
        within: Node | None = None,
        keeps_type: bool = True,
        description: str = "",
    ) -> Change:
        """Replace a node. If it is not an expression itself, it is `within` one."""
        whole = within or node
        end = min(node.end_byte, len(self.syntax.source))  # A fragment's last `;` is not there.
        edit = Edit(node.start_byte, end, text.encode(errors="surrogateescape"))
        if not description:
            shown = whole if len(self.syntax.text(whole)) <= _LONGEST_QUOTED else node
            new = edited(self.syntax.source, [edit], shown.start_byte, shown.end_byte)
            description = f"{self.quoted(shown)} becomes {quoted(new.decode(errors='replace'))}"
        switch = switch_for(self.syntax, whole, keeps_type)
        return Change(kind, node.start_point[0] + 1, description, (edit,), switch)

    def quoted(self, node: Node) -> str:
        return quoted(self.syntax.text(node).encode(errors="replace").decode())


def quoted(code: str) -> str:
    code = " ".join(code.split())
    half = _LONGEST_QUOTED // 2
    return f"`{code}`" if len(code) <= _LONGEST_QUOTED + 8 else f"`{code[:half]} … {code[-half:]}`"
