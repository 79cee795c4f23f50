"""The table of attacks. Each has its sign in a source, its inputs, its name and its usual cure."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from judge.model.verdict import Verdict
from judge.search.attacks import graphs, hash_tables, many_tests, orders, strings
from judge.search.attacks.code import Code
from judge.search.attacks.draft import Fill
from judge.search.attacks.targets import Targets


class Cause(NamedTuple):
    name: str
    cure: str


@dataclass(frozen=True, eq=False)
class Attack:
    signs: tuple[str, ...]  # Patterns that a source must all have.
    fills: Callable[[Code, Targets], Iterator[Fill]]
    causes: Mapping[Verdict, Cause]  # RE stands for a stack that overflows.
    runtimes: tuple[str, ...] = ()  # The only ones that it harms.
    reads_constants: bool = False  # Then each solution needs inputs of its own.
    is_local: bool = False  # The time must be spent near its first sign.

    @property
    def needs_answer(self) -> bool:
        """Whether it aims at a wrong answer, and so needs a reference and no large input."""
        return Verdict.WA in self.causes

    def is_suggested_by(self, code: Code) -> bool:
        is_exposed = not self.runtimes or code.runtime in self.runtimes
        return is_exposed and all(map(code.has, self.signs))


def _slow(name: str, cure: str) -> dict[Verdict, Cause]:
    return {Verdict.TLE: Cause(name, cure)}


def _slow_or_deep(name: str, cure: str) -> dict[Verdict, Cause]:
    return dict.fromkeys((Verdict.TLE, Verdict.RE, Verdict.MLE), Cause(name, cure))


_DICT = r"\b(?:\w*[dD]ict|Counter|lru_cache|cache)\b|\{\s*\}|\{[^{}]{1,99}:"
_SET = r"\b(?:frozen)?set\b|\{[^{}:]{1,99}\}"
_PYTHON_CURE = "Use `x ^ R` as the key, with a random number R, or use `str(x)`, or sort instead."
_HASH_CURE = "Choose the base at random when the program starts, and work modulo 2^61 - 1."
_QUICKSORT = r"(?i)pivot|quick_?s|\bq_?sort\w* ?\([^;{}]{0,99}[{:]|\bpartition ?\(|\bqs ?\("
_OVERFLOWS = r"(?i)unsigned|\bu?int64|\b(?:ull|u64|u32|uint\w*|ulong|size_t)\b|hash|mask|& ?[0(]"
_OWN_PARENT = r"\w\[(\w+)\] ?[=!]=+ ?\1\b|\b(\w+) ?[=!]=+ ?[\w.]+\[\2\]|\w\[\w+\] ?(?:<|>=) ?0"
_RELAXES = r"\] ?> ?[\w.\[\]]{1,40} ?\+|\+ ?[\w.\[\]]{1,40} ?< ?\w+\[|(?i:dist|\bdis\b|spfa)"
_FIFO = r"(?is)spfa|\bin_?q|\A(?!.*(?:priority_?queue|heap)).*?(?:queue|deque|LinkedList)"
_RECURSES = r"\b(?!if|for|while)(\w{1,30}) ?\([^;{}\n]{0,200}[{:](?s:.{0,600}?)\b\1 ?\("
_CLIMBS = r"(?i)dfs|depth|\bdep\b|lca|parent|\b(?:par|fa|up)\[|self ?\(self"
_COMPARES_PARTS = (
    r"(?i)\b(?:r?find|substr\w*|startswith|starts_with|str(?:str|n?cmp)|memcmp|index_?of|compare"
    r"|contains|count)\b|\[[^\[\]\n]{0,40}(?::|\.\.)|\] ?[=!]=+ ?\w+\[|charAt"
)
_CLEARS = (
    r"\b(?:memset|fill|fill_n|assign|bzero|reset|clear)\b|\] ?\* ?[\w(]|new \w+\[|vec!|vector ?<"
)

# The cheapest come first.
ATTACKS = (
    Attack(
        (r"\*|mul|hashCode",),
        strings.against_fixed_hash,
        {Verdict.WA: Cause("a collision in a string hash with a fixed base", _HASH_CURE)},
        reads_constants=True,
    ),
    Attack(
        (r"\*|mul", _OVERFLOWS),
        strings.against_overflow,
        {
            Verdict.WA: Cause(
                "a collision in a string hash modulo 2^64 or 2^32",
                "No base is safe there, so work modulo 2^61 - 1, with a random base.",
            )
        },
    ),
    Attack(
        (r"\bunordered_(?:multi)?(?:map|set)\b",),
        hash_tables.against_unordered_map,
        _slow(
            "collisions in unordered_map or unordered_set",
            "Give the table a hash with a random seed, such as splitmix64, or use map or sort.",
        ),
        ("cpp",),
        reads_constants=True,
    ),
    Attack(
        (r"\b(?:gp|cc)_hash_table\b",),
        hash_tables.against_pb_ds,
        _slow(
            "collisions in a hash table of pb_ds",
            "Give the table a hash with a random seed, such as splitmix64.",
        ),
        ("cpp",),
    ),
    Attack(
        (_DICT,), hash_tables.against_dict, _slow("collisions in a dict", _PYTHON_CURE), ("python",)
    ),
    Attack(
        (_SET,), hash_tables.against_set, _slow("collisions in a set", _PYTHON_CURE), ("python",)
    ),
    Attack(
        (f"{_DICT}|{_SET}",),
        hash_tables.against_pypy,
        _slow("collisions in a dict or a set", _PYTHON_CURE),
        ("pypy",),
    ),
    Attack(
        (_QUICKSORT,),
        orders.against_pivots,
        _slow_or_deep(
            "an order that defeats a quicksort",
            "Choose the pivot at random, or use the sort of the standard library.",
        ),
        is_local=True,
    ),
    Attack(
        (_QUICKSORT,),
        orders.equal_values,
        _slow_or_deep(
            "many equal values",
            "In a quicksort, split into three parts: smaller than the pivot, equal and larger.",
        ),
        is_local=True,
    ),
    Attack(
        (_OWN_PARENT, r"(?i)find|root|leader|dsu|union|unite|\bget\w* ?\("),
        graphs.union_chains,
        _slow_or_deep(
            "a long chain in a union-find",
            "Put the smaller set below the larger one, and shorten the path in each find.",
        ),
    ),
    Attack(
        (_FIFO, _RELAXES),
        graphs.against_spfa,
        _slow(
            "a graph against SPFA",
            "Use Dijkstra's algorithm with a heap, if no weight is negative.",
        ),
    ),
    Attack(
        (f"{_CLIMBS}|{_RECURSES}",),
        graphs.deep_trees,
        dict.fromkeys(
            (Verdict.RE, Verdict.MLE),
            Cause("a deep tree", "If recursion overflows, use a loop with a stack of your own."),
        )
        | _slow(
            "a deep tree",
            "Do not walk or copy a whole path for each vertex: use binary lifting, or merge the"
            " smaller part into the larger.",
        ),
    ),
    Attack(
        (_COMPARES_PARTS,),
        strings.periodic,
        _slow(
            "periodic strings",
            "Do not compare from the start at each position: use KMP or the Z-function.",
        ),
    ),
    Attack(
        (_CLEARS,),
        many_tests.tiny_tests,
        _slow(
            "a fixed cost for each test",
            "Clear or make only as much of each array as the test uses, not its largest size.",
        ),
    ),
)
