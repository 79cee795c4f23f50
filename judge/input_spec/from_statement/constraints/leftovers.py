"""Whether the words of a sentence that were not read may restrict the input."""

from __future__ import annotations

import re

from judge.input_spec.from_statement.constraints.claims import Doubt
from judge.input_spec.from_statement.constraints.subjects import NUMBERS, READ, WORDS

PROMISE = re.compile(
    r"\b(?:guarantee[ds]?|(?:may|can|safely) assume|promised?|it is (?:ensured|assured)"
    r"|always (?:exists?|be possible|possible)|(?:is|will) always (?:be )?(?:a|an|at least)"
    r"|input (?:is|will be) (?:such|chosen|generated))\b"
)
# In a story, these may describe a graph or a list of the input, or else the task.
ABOUT_GRAPH = re.compile(
    r"\b(?:connected(?! (?:by|to|with))|tree|is a forest|acyclic|simple|cycles?|loops?|reachable"
    r"|bipartite|planar|(?:any|every|all) other|(?:at most|exactly|only) one|no two|itself)\b"
)
ABOUT_LIST = re.compile(
    r"\b(?:no two|distinct|permutation|(?:are|all|has|have|at|an?) (?:different|unique)|sorted"
    r"|given a (?:sub)?set|convex|simple polygon|collinear|disjoint|(?:not|never) (?:overlap"
    r"|intersect|cross|touch))\b"
)
_GIVEN = re.compile(
    r"\bgiven ((?:[^ ,.]+ ){1,5}?)"
    r"(?:matrix|matrices|graph|sequence|array|string|polygon|tree|grid|polynomial)s?\b"
)
_PLAIN_QUALITY = re.compile(
    rf"[A-Z]\d+|{NUMBERS}|[~-]|(?:un)?(?:directed|weighted|rooted)|edge|vertex|square|size|length"
    r"|two|dimensional|d|following|rectangular|empty|initial|and|of|an?|the|by|x|in|with|on|long"
)
TASK = re.compile(
    r"\?|\b(?:find|print|output|compute|calculate|count|determine|decide|how many|number of|wants?"
    r"|would like|task|goal|must|should|needs?|if|whether|called|defined?|say|choose|such that"
    r"|for example|construct|make|help)\b"
)
_HARMLESS = re.compile(
    r"(?:first and only|(?:the|a) (?:only|single)|exactly \w+|only (?:one|a single)) lines?"
    r"|(?:not necessarily|need not be|(?:do|does) not have to be|not guaranteed)[^,;.()]*"
    r"|(?:^[a-z ]*)?\b(?:may|can|might|could)(?: also)? (?:be|appear|occur|contain|have|exist"
    r"|coincide)\b"
    r"(?! (?:reached|assumed|only|at most|no))[^,;.()]*"
    r"|in (?:that|this|any|arbitrary|no particular|the (?:same |following )?)order[^,;.()]*"
    r"|(?:the )?same (?:line|format|way)|separated by [a-z ]*spaces?|for (?:all|each|every) [IX]\d+"
    r"|(?:should|must|need|may|is) not (?:to )?(?:be )?(?:process|a part)[^,;.()]*"
    r"|\b(?:if|when) R\d+,?|R\d+(?= (?:means|denotes|indicates|represents|implies|if|when|for))"
)
_MEANS = (
    r"\b(?:denot|represent|describ|indicat|mean|correspond|encod|specif|signif|tell|giv(?:e|es"
    r"|ing)\b"
    r"|stands? for|refers? to|respectively|numbered|this is the|these are the)"
    r"|(?:[,:—-]|\b(?:is|are)|\)) the\b"
)
_MEANING = re.compile(_MEANS)
_STRONG = re.compile(
    r"\b(?:distinct|different|unique|sorted|ordered|(?:in|de)creasing|(?:a|de)scending|permutation"
    r"|(?:counter|anti)?clockwise|chronological|convex|valid|always|never|prime|coprime|random\w*"
    r"|(?:at least|at most|exactly|than|exceed\w*|up to|multiple of|power of|divisible by)"
    r" (?:E\d+|one|two|once)|between E\d+|positive|negative|symmetric|binary"
    r")\b"
)
# Such as "n palindromic words".
_ADJECTIVE = re.compile(
    r"\b(?!(?:separated|delimited|following|remaining|containing|additional|decimal|real|initial"
    r"|integral|floating|being|having|denoting|representing|describing|giving|final|several)\b)"
    r"[a-z]{3,}(?:ic|al|ive|ed|ing|ous|ent|ant|ar) (?:integer|string|word|point|sequence)s?\b"
)
_WEAK = re.compile(
    r"\b(?:no|not|none|nor|neither|cannot|\w+n't|at least|at most|exactly|only|same|equal|identical"
    r"|than|exceed\w*|order|even|odd|must|exists?|possible|once|twice|either|one of|such that"
    r"|satisf\w+ [a-z]+|except|unless|of the form|inside|within)\b"
)
_ABOUT_LAYOUT = re.compile(
    r"\b(?:lines?|format|follows?|following|input consists|test ?cases?|data ?sets?|eof|end of)\b"
)
_FILLER = re.compile(
    rf"{NUMBERS}|{WORDS}|[VTEIX]\d+|R\d+~|[^\w]|is|are|be|will|an?|the|all|each|every|both|and"
    r"|of|in"
    r"|input|given|it|that|guaranteed|for|where|holds?|here|any|valid|has|have|with|also|there"
    r"|graph|edges?|pairs?|contains?|lengths?|sum|total|absolute|coordinates?|you|may|can|assume"
    r"|constraints?|following|satisf\w+|conditions?|note|always|these|they|tests?|cases?|to|as"
    r"|sequence|array|then|does|do|inputs|additionally|furthermore|moreover|so|this|lie|lies"
    r"|only|its|their|undirected|testcases?|resulting"
)
_HEADING = re.compile(
    r"(?:for|in) (?:each |the |an? )?(?:quer\w+|format|operations?)(?: of| type)* [LEXV]\d+ ?:?$"
    r"|\(?(?:here,? |where )?[EV]\d+(?:(?:,| and) [EV]\d+)* (?:is|are|denotes) the lengths? of.*"
)


def gives_special_object(text: str) -> bool:
    """Whether a task gives something like "a triangular matrix"."""
    qualities = (word for found in _GIVEN.finditer(text) for word in found[1].split())
    return not all(map(_PLAIN_QUALITY.fullmatch, qualities))


def doubt_about_constraint(text: str) -> Doubt:
    """Judge what is left of a sentence that is there to restrict the input."""
    text = _HEADING.sub("", text)
    if re.search(r"\bU\d|\bR\d+\b(?!~)", text):
        return Doubt.CERTAIN
    rest = _HARMLESS.sub("", text)
    words = [word for word in re.findall(r"R\d+~|\w+|\S", rest) if not _FILLER.fullmatch(word)]
    if not words:
        is_read = READ in text or rest != text or re.search(r"integer|follow|^\W*$", text)
        is_counted = re.search(r"\b(?:is|are|be|has|have|contains?) (?:the )?[EVX]\d", rest)
        return Doubt.NONE if is_read and not is_counted else Doubt.LIKELY
    return Doubt.CERTAIN


def doubt_about_input(text: str, introduces: bool, has_graph: bool) -> Doubt:
    """Judge what is left of a sentence of the input section, which may only explain values."""
    if PROMISE.search(text):
        return doubt_about_constraint(text)
    rest = _HARMLESS.sub(" ", text)
    meaning = _MEANING.search(rest)
    if re.search(r"\bU\d|\bR\d+\b(?!~)", rest) or _STRONG.search(rest):
        return Doubt.CERTAIN
    if _ADJECTIVE.search(rest) or (has_graph and ABOUT_GRAPH.search(rest)):
        return Doubt.LIKELY
    if _WEAK.search((rest[: meaning.start()] if meaning else rest).replace(f"only {READ}", "")):
        return Doubt.LIKELY
    if introduces or meaning or _ABOUT_LAYOUT.search(rest):
        return Doubt.NONE
    if re.fullmatch(r"[a-zV\d ]{0,40}~[ ~.]*", rest) and not re.search(r"\b(?:and|but)\b", rest):
        return Doubt.NONE  # Only the subject of what was read is left.
    is_about_case = re.match(r"if [RU]\d", text)
    is_permission = rest != text and len(rest.split()) < 8
    if is_about_case or is_permission:
        return Doubt.NONE
    return min(doubt_about_constraint(text), Doubt.POSSIBLE)
