"""Counting what the user's own Python files do.

Each of those files is compiled with a counter before each statement, and with calls around the
operands of each comparison. That is several times quicker than a trace function, and PyPy still
compiles the loops. judging/profiling/counts.py describes the file that holds the counts.
"""

import _ast
import builtins
import mmap
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MOST_CONSTANTS, MOST_DIFFERENCES, MOST_SITES, MOST_TURNS = 1021, 4096, 1 << 15, 32
SITE_COUNT, CONSTANT_COUNT, DIFFERENCE_COUNT, CONSTANTS = range(4)
DIFFERENCES = CONSTANTS + MOST_CONSTANTS
SITES = DIFFERENCES + 2 * MOST_DIFFERENCES
LOCATION, COUNT, SIDES, TURNS, SITE_WORDS = range(5)
LESS, EQUAL, GREATER = 1, 2, 4
NUMBERS = (int, float)
ORDERINGS = (_ast.Lt, _ast.LtE, _ast.Gt, _ast.GtE, _ast.Eq, _ast.NotEq)
SUPPORT = os.path.dirname(os.path.abspath(__file__))
LIBRARIES = (SUPPORT + "/", os.path.dirname(os.__file__) + "/", sys.base_prefix + "/lib")


def open_table() -> "Any":
    size = 8 * (SITES + MOST_SITES * SITE_WORDS)
    with open(os.path.join(os.environ["HOME"], ".judge-counts"), "w+b") as file:
        file.truncate(size)
        return memoryview(mmap.mmap(file.fileno(), size)).cast("q")


table: "Any" = None
left_operands: "dict[int, Any]" = {}


def new_site() -> int:
    """Give the index of a site's first word. When the table is full, the rest share its last."""
    number: int = min(table[SITE_COUNT], MOST_SITES - 1)
    table[SITE_COUNT] = number + 1
    table[SITES + number * SITE_WORDS] = number
    return SITES + number * SITE_WORDS


def count(at: int) -> bool:
    table[at] += 1
    return True


def left_operand(value: "Any", site: int) -> "Any":
    left_operands[site] = value
    return value


def right_operand(right: "Any", site: int, constant_side: int) -> "Any":
    left, kind = left_operands.get(site), type(right)
    if kind is int and type(left) is int:
        if table[site + TURNS] < MOST_TURNS:
            if constant_side and not table[site + TURNS]:
                add_constant(left if constant_side < 0 else right)
            add_difference(site, left - right)
    elif not ((kind in NUMBERS and type(left) in NUMBERS) or kind is type(left) is str):
        return right  # To compare other kinds may be slow, or run the user's code again.
    table[site + SIDES] |= LESS if left < right else GREATER if left > right else EQUAL
    return right


def add_difference(site: int, value: int) -> None:
    turn, number = table[site + TURNS], table[DIFFERENCE_COUNT]
    table[site + TURNS] = turn + 1
    if number < MOST_DIFFERENCES and value.bit_length() < 64:
        table[DIFFERENCES + 2 * number] = table[site + LOCATION] * MOST_TURNS + turn
        table[DIFFERENCES + 2 * number + 1] = value
        table[DIFFERENCE_COUNT] = number + 1


def add_constant(value: int) -> None:
    number = table[CONSTANT_COUNT]
    if number < MOST_CONSTANTS and value.bit_length() < 64:
        table[CONSTANTS + number], table[CONSTANT_COUNT] = value, number + 1


class Instrumenter:
    """Adds the counters to one file's tree. Importing `ast` would take longer than most runs."""

    def __init__(self, module: "Any") -> None:
        self._constant_names: set[str] = set()
        for statement in module.body:
            if isinstance(statement, _ast.Assign) and self._is_constant(statement.value):
                names = (getattr(target, "id", "") for target in statement.targets)
                self._constant_names.update(filter(str.isupper, names))

    def visit(self, node: "Any") -> None:
        for field in node._fields:
            value = getattr(node, field, None)
            for child in value if type(value) is list else (value,):
                if isinstance(child, _ast.AST) and child._fields:
                    self.visit(child)
            if type(value) is list and value and isinstance(value[0], _ast.stmt):
                value[:] = [own for statement in value for own in self._counted(statement)]
        if isinstance(node, _ast.comprehension):
            node.ifs.insert(0, call("count", node.iter, new_site() + COUNT))
        elif isinstance(node, _ast.Compare):
            self._watch(node)

    def _counted(self, statement: "Any") -> "list[Any]":
        is_docstring = isinstance(statement, _ast.Expr) and self._is_constant(statement.value)
        if is_docstring or getattr(statement, "module", "") == "__future__":
            return [statement]  # Nothing may come before these.
        place = place_of(statement)
        index: Any = _ast.Constant(new_site() + COUNT, **place)
        if sys.version_info < (3, 9):  # noqa: UP036 (it runs on the user's Python)
            index = _ast.Index(index)
        words = _ast.Name("__judge_table__", _ast.Load(), **place)
        counter = _ast.Subscript(words, index, _ast.Store(), **place)
        return [_ast.AugAssign(counter, _ast.Add(), _ast.Constant(1, **place), **place), statement]

    def _watch(self, node: "Any") -> None:
        operands = [node.left, *node.comparators]
        are_constant = list(map(self._is_constant, operands))
        for left, operator in enumerate(node.ops):
            if isinstance(operator, ORDERINGS):
                at, right = new_site(), left + 1
                side = are_constant[right] - are_constant[left]
                operands[left] = call("left_operand", operands[left], operands[left], at)
                operands[right] = call("right_operand", operands[right], operands[right], at, side)
        node.left, *node.comparators = operands

    def _is_constant(self, node: "Any") -> bool:
        if isinstance(node, _ast.BinOp):
            return self._is_constant(node.left) and self._is_constant(node.right)
        if isinstance(node, _ast.UnaryOp):
            return self._is_constant(node.operand)
        return isinstance(node, _ast.Constant) or getattr(node, "id", "") in self._constant_names


def place_of(node: "Any") -> "dict[str, Any]":
    return {name: getattr(node, name) for name in node._attributes}


def call(name: str, near: "Any", *arguments: "Any") -> "Any":
    place = place_of(near)
    nodes: Any = [_ast.Constant(own, **place) if type(own) is int else own for own in arguments]
    return _ast.Call(_ast.Name(f"__judge_{name}__", _ast.Load(), **place), nodes, [], **place)


def is_own(path: object) -> bool:
    is_file = isinstance(path, str) and path.startswith("/")
    return is_file and not str(path).startswith(LIBRARIES) and "-packages/" not in str(path)


def instrument_own_files() -> None:
    for name in ("table", "count", "left_operand", "right_operand"):
        setattr(builtins, f"__judge_{name}__", globals()[name])
    plain_compile = builtins.compile
    loader = sys.modules["_frozen_importlib_external"].SourceFileLoader
    cached_code = loader.get_code

    def counting_compile(source: "Any", *arguments: "Any", **options: "Any") -> "Any":
        if type(source) is bytes and arguments[1:] == ("exec",) and is_own(arguments[0]):
            source = plain_compile(source, arguments[0], "exec", _ast.PyCF_ONLY_AST, True)
            Instrumenter(source).visit(source)
        return plain_compile(source, *arguments, **options)

    def get_code(self: "Any", name: str) -> "Any":
        if is_own(self.path):
            return counting_compile(self.get_data(self.path), self.path, "exec")
        return cached_code(self, name)

    builtins.compile, loader.get_code = counting_compile, get_code


def main() -> None:
    global table
    del sys.argv[0]
    script, table = sys.argv[0], open_table()
    instrument_own_files()
    sys.path[0] = os.path.dirname(os.path.realpath(script))
    module = sys.modules["__main__"] = type(sys)("__main__")
    module.__file__ = script
    with open(script, "rb") as source:
        code = compile(source.read(), os.path.abspath(script), "exec")
    sys.setrecursionlimit(sys.getrecursionlimit() + 10)  # For the calls that were added.
    exec(code, vars(module))
