"""The usual English phrases about graphs."""

from __future__ import annotations

import re
from collections.abc import Sequence

from judge.input_spec.from_statement.constraints.phrases.reader import (
    ANY,
    INCLUSIVE,
    NUMBER,
    Match,
    Phrase,
    PhraseReader,
)
from judge.input_spec.from_statement.constraints.terms import Unreadable, symbol_term
from judge.input_spec.from_statement.constraints.tokens import DOTS

_MORE_THAN_CONNECTED = r"\b(?:always|remains?|after|strongly|binary|directed|spanning)\b"
_LOOPS = r"(?:self ?)?loops?"
_REPEATS = (
    r"(?:multiple|multi|double|parallel|duplicated?|repeated) ?"
    r"(?:edges?|roads?|connections?|links?|arcs?)"
)
_GRAPH_KIND = (
    r"(?:(?:simple|connected|undirected|weighted|unweighted|and),? ){0,4}(?:simple|connected)"
    r"(?:,? (?:undirected|directed|weighted|unweighted))* (?:graphs?|network)"
)


def _numbered(reader: PhraseReader, found: Match) -> None:
    """Read "the rooms are numbered from 1 to n", which bounds the ends of the edges."""
    if found["run"]:
        run = reader.marked.pieces[found["run"]].terms
        if len(run) < 3 or run[-2].text != DOTS:
            raise Unreadable
        low, high = [run[0]], [run[-1]]
    else:
        low, high = reader.number(found["low"]), reader.number(found["high"])
    subjects, count = reader.subjects, len(reader.claims.constraints)
    pieces = (own for marked in subjects.sentences.values() for own in marked.pieces.items())
    # A formula that was not understood may give other bounds.
    others = subjects.bounded.union(*(piece.names for mark, piece in pieces if mark[0] == "U"))
    others.update(*(() if subjects.is_graph else subjects.points()))
    ends = (name for pair in subjects.pairs if others.isdisjoint(pair) for name in pair)
    for name in ends if high[0].uses else ():
        reader.compare(low, "<=", [symbol_term([name])], "<=", high)
    reader.claims.asides.update(reader.claims.constraints[count:])


def add_graph(reader: PhraseReader, *kinds: str) -> None:
    named = [p.names for mark, p in reader.marked.pieces.items() if mark[0] == "T"]
    ends = next((n for n in named if len(n) == 2), None) or reader.subjects.edges(reader.sentence)
    if not ends:
        raise Unreadable
    if "simple" in kinds and reader.subjects.has_ordered_edges:
        kinds = (*kinds, "loopless")
    for kind in kinds:
        if kind == "loopless":
            reader.claims.constraints.append(f"{ends[0]} != {ends[1]}")
        elif kind in ("simple", "unrepeated") and reader.subjects.has_ordered_edges:
            reader.claims.constraints.append(f"distinct({ends[0]}, {ends[1]})")
        elif kind == "unrepeated":
            reader.claims.constraints.append(f"distinct_edges({ends[0]}, {ends[1]})")
        else:
            reader.claims.constraints.append(f"{kind}({ends[0]}, {ends[1]})")


def _graph_kind(reader: PhraseReader, found: Match) -> None:
    reader.check_unconditional(found)
    kinds = [kind for kind in ("simple", "connected", "tree") if kind in found[0]]
    if reader.subjects.texts and not reader.subjects.is_graph:
        raise Unreadable  # As in a map, where `*` is a tree.
    if kinds != ["simple"] and re.search(_MORE_THAN_CONNECTED, reader.text):
        raise Unreadable
    add_graph(reader, *kinds)


def _tree(reader: PhraseReader, _: Match) -> None:
    """Any mention of a tree will do, if there is one edge fewer than there are vertices."""
    trees = reader.subjects.trees()
    if not trees or reader.subjects.is_directed or re.search(_MORE_THAN_CONNECTED, reader.text):
        raise Unreadable
    reader.claims.constraints += [f"tree({u}, {v})" for u, v in trees]


def _without(reader: PhraseReader, found: Match) -> None:
    named = {"unrepeated": _REPEATS, "loopless": _LOOPS}
    kinds = [kind for kind, words in named.items() if re.search(words, found[0])]
    add_graph(reader, "simple" if len(kinds) > 1 else kinds[0])


def _unrepeated(reader: PhraseReader, _: Match) -> None:
    add_graph(reader, "unrepeated")


def _loopless(reader: PhraseReader, _: Match) -> None:
    add_graph(reader, "loopless")


def _two_ends(reader: PhraseReader, _: Match) -> None:
    """Read "two different towns", in the sentence that brings in the ends of an edge."""
    own = reader.subjects.introduced(reader.sentence)
    if not any(pair[0] in own for pair in reader.subjects.pairs):
        raise Unreadable
    add_graph(reader, "loopless")


def _reachable(reader: PhraseReader, found: Match) -> None:
    if reader.subjects.may_be_directed or re.search(r"\b(?:most|within|without|only)\b", found[0]):
        raise Unreadable
    add_graph(reader, "connected")


def _acyclic(reader: PhraseReader, found: Match) -> None:
    reader.check_unconditional(found)
    add_graph(reader, "acyclic" if reader.subjects.is_directed else "forest")


PHRASES: Sequence[Phrase] = (
    (
        r"(?:each|every|a|all) [a-z]+ (?:always )?(?:is (?:bidirectional|two way) and )?"
        r"(?:is|are|will be(?: [a-z]+)?|connects?|joins?)"
        r"(?: between)? two (?:different|distinct) [a-z]+|from an? [a-z]+ to another [a-z]+\.",
        _loopless,
    ),
    (r"(?<=two )(?:distinct|different)(?= [a-z]+s\b)", _two_ends),
    (
        r"(?:(?:and )?the [a-z]+(?: and [a-z]+)? (?:are|is) )?"
        rf"(?:numbered|labell?ed|indexed)(?: with)?(?: integers)?(?: from| between)?"
        rf" (?:(?P<low>{NUMBER}) (?:to|through|and) (?P<high>{NUMBER}){INCLUSIVE}|(?P<run>E\d+))",
        _numbered,
    ),
    (
        r"(?<=is )(?:acyclic|a forest|a dag)|(?:an? )?(?:directed acyclic|acyclic directed) graph"
        r"|(?:no|without|not (?:contain|have)(?: any)?) (?:directed )?cycles?"
        r"(?: in the (?:[a-z]+ )?(?:graph|network))?(?! (?:of|with|whose|that))",
        _acyclic,
    ),
    (
        rf"(?:no|neither|without|not (?:contain|have)(?: any)?) (?:{_LOOPS}|{_REPEATS})"
        rf"(?:,? (?:or|nor|and)(?: no)? (?:{_LOOPS}|{_REPEATS}))?(?: between {ANY}+)?",
        _without,
    ),
    (rf"no {ANY}{{1,60}} (?:to|with|and) itself", _loopless),
    (
        rf"(?:for|between) (?:each|every|any) (?:(?:ordered )?pair of|two) {ANY}{{1,40}}"
        rf" at most one {ANY}+"
        rf"|at most one [a-z ]{{1,40}} (?:between|connect\w+)"
        rf" (?:each|every|any|the same|a|two) {ANY}+"
        rf"|(?:each|every) (?:pair|edge|road) {ANY}{{0,40}}(?:listed|given|appears?|occurs?)"
        r" (?:exactly|at most|only) once"
        r"|the same (?:pair|edge)[a-z ]{0,30} (?:not|never) (?:appears?|occurs?|be given|given)"
        r" (?:twice|more than once)"
        r"|no (?:pairs? of|two) [a-z]+ (?:that )?(?:is|are) connected by more than one [a-z]+"
        r"|(?:each|every|any) pair of [a-z]+ ha(?:s|ve) (?:at most|no more than) one [a-z]+"
        r" (?:between|connecting) them"
        r"|(?:at most|(?:never|not?) more than) one [a-z]+ (?:between (?:any )?two [a-z ]+(?=\.|$)"
        r"|(?:from|between) V\d+ (?:to|and) V\d+)"
        r"|no two [a-z]+ connect the same (?:pair of|two) [a-z]+",
        _unrepeated,
    ),
    (
        rf"{_GRAPH_KIND}"
        r"|(?:(?<=graph is )|(?<=graph will be )|(?<=network is )"
        r"|(?<=graph is guaranteed to be ))(?:simple|connected)(?: and "
        r"(?:simple|connected))?"
        r"|(?:is|are|forms?|given|be)(?: an?)?(?: undirected| weighted| unweighted)* trees?"
        r"(?: (?:of|on|with) V\d+ (?:nodes|vertices))?",
        _graph_kind,
    ),
    (
        r"(?:possible to|(?:one |you )?can) (?:travel|get|go|reach|walk|move)[a-z ]{0,20}"
        r" (?:any|every|each|all)"
        rf" [a-z ]{{1,30}}(?:any|every|each|all) other{ANY}*"
        rf"|(?:any|every|each) [a-z]+ (?:can be reached|is reachable) from (?:any|every) {ANY}+"
        rf"|from (?:any|every|each) [a-z]+,? (?:(?:you|one) can|it is possible to) (?:go|get)"
        rf" to any other{ANY}*"
        rf"|possible to (?:travel|get|go|walk|move|send \w+) between (?:any|every|each|all) {ANY}+"
        rf"|possible to reach (?:any|every|each|all) [a-z]+ from {ANY}+(?:E\d+)?"
        rf"|(?:is|exists) a (?:road )?(?:path|route) between (?:any|every|each) {ANY}+",
        _reachable,
    ),
    (
        r"(?:(?:the|a) )?trees?|(?:exactly one|a unique) (?:simple )?(?:path|route|way)"
        rf" (?:between|from) (?:each|every|any) {ANY}+",
        _tree,
    ),
)
# What a task says about the graph that it gives.
GIVEN: Sequence[Phrase] = (("trees?", _tree), (rf"given an? {_GRAPH_KIND}", _graph_kind))
