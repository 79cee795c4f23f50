"""Whether the words of a sentence that were not read may restrict the input."""

from __future__ import annotations

import re

from judge.input_spec.from_statement.constraints.claims import Doubt
from judge.input_spec.from_statement.constraints.subjects import NUMBERS, READ, WORDS

_PROMISE = re.compile(
    r"\b(?:guaranteed|guarantees? (?:that|of)|(?:we|following|are) guarantees?"
    r"|additional constraints?|(?:may|can|safely) assume|promised?|it is (?:ensured|assured)"
    r"|always (?:exists?|be possible|possible)|(?:is|will) always (?:be )?(?:a|an|at least)"
    r"|input (?:is|will be) (?:such|chosen|generated))\b"
    r"|\b(?:is assumed|we assume|is known),? that (?:all |the )?[VE]\d+ (?:is|are)\b"
)
# For the languages that have no glossary, and for what a glossary leaves.
FOREIGN_PROMISE = re.compile(
    r"(?i)g[au]+rant|гарантир|保証|保证|保證|보장|입력으로|주어진다고|dijamin|gwarant"
)
_PROOF = re.compile(
    r"\b(?:can be (?:easily )?(?:shown|proven|proved)|we (?:can (?:show|prove)|have (?:a )?proof)"
    r"|(?:easy|not hard) to (?:show|prove|see))\b"
)
_ADVICE = (
    r"warning|caution|attention|important|notes?|hints?|be careful(?: with certain languages)?"
    r"|(?:the )?(?:input|output)(?: and output| / output)?(?: files?| data| size)?"
    r" (?:is|are|(?:can|may|might) be) (?:very |quite |rather )?(?:large|huge|big)"
    r"|(?:large|huge) (?:input|output)(?: and output| / output)?(?: files?| data)?"
    r"|(?:please |(?:it is|you are) (?:recommended|advised) to |you should )?use fast(?:er)?"
    r" (?:i / o|io|input(?: and output| / output)?)(?: methods?| routines?)?"
    r"|(?:for the purposes? of this problem, )?(?:you (?:may|can) |we )?assume that the"
    r" (?:[a-z]+ ){1,2}(?:is|are) (?:infinitely (?:long|thin|wide)|negligible)"
)
_REMARK = re.compile(rf"\W*(?:(?:{_ADVICE})\b\W*(?:so )?){{1,4}}")
DEFINITION = re.compile(
    r"(?:[^a-z]|[A-Z]\d)*(?:(?:recall|note) that |as a reminder,? )?(?:an?|the(?= permutation of))"
    r" (?:rooted |simple |binary )?(?:permutation|tree|subtree|path|cycle|leaf|subsequence)\b"
    r"[^.]{0,40}? is (?:an?|the|such|any)\b|(?:an?|the) [a-z]+ is the\b"
)
# In a story, these may describe a graph or a list of the input, or else the task.
ABOUT_GRAPH = re.compile(
    r"\b(?:connected(?! (?:by|to|with))|tree|is a forest|acyclic|simple|cycles?|loops?|reachable"
    r"|bipartite|planar|(?:any|every|all) other|(?:at most|exactly|only) one|no two|itself"
    r"|between (?:any|every|each|all)|unique)\b"
)
ABOUT_LIST = re.compile(
    r"\b(?:no two|distinct|permutations?|(?:are|all|has|have|at|an?) (?:different|unique)|sorted"
    r"|given a (?:sub)?set|convex|simple polygon|collinear|disjoint|(?:not|never) (?:overlap"
    r"|intersect|cross|touch))\b"
)
ABOUT_LETTERS = re.compile(
    r"\b(?:at least|exactly|only) one (?:of (?:\w+ ){1,2}|\w+ )?(?:is|has)\b"
)
_GIVEN = re.compile(
    r"\bgiven ((?:[^ ,.]+ ){1,5}?)"
    r"(?:matrix|matrices|graph|sequence|array|string|polygon|tree|grid|polynomial|permutation)s?\b"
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
    r"(?:first and only|(?:the|a) (?:only|single)|exactly \w+|only (?:one|a single))"
    r" (?:input )?(?:lines?|integers?|numbers?)"
    r"|^(?:please )?(?:do )?(?:note that )?(?:there (?:is|are) no (?:\w+ )?(?:limit|bound"
    r"|constraint)s? on [^,;.]*|the sum [^,;.]* is not (?:bounded|limited))"
    r"|^(?:all|each|every|the) [a-z]+ (?:is|are) (?:an? )?(?:(?:one|two) way|(?:bi|uni)directional"
    r"|(?:un)?directed|independent)(?: [a-z]+(?=[.,]))?"
    r"|\(and only\)|and only(?= line)|^all numbers are given in (?:the )?decimal notation"
    r"|it is possible (?:that|for (?:multiple|several|two|some))[^,;.()]*"
    r"|(?:not necessarily|need not be|(?:do|does) not have to be|not guaranteed)[^,;.()]*"
    r"|in (?:that|this|any|arbitrary|random|top down|no particular|the(?: same| following)?)"
    r" order[^,;.()]*"
    r"|(?:the )?same (?:line|format|way)|separated by [a-z ]*spaces?|for (?:all|each|every) [IX]\d+"
    r"|(?:should|must|need|may|is) not (?:to )?(?:be )?(?:process|a part)[^,;.()]*"
    r"|\b(?:if|when) R\d+,?|R\d+(?= (?:means|denotes|indicates|represents|implies|if|when|for))"
)
_PERMISSION = re.compile(
    r"(?:^[a-z ]*)?\b(?:may|can|might|could)(?: also)? (?:be|appear|occur|contain|have|exist"
    r"|coincide|intersect|overlap|repeat)\b(?! (?:reached|assumed|only|at most|no))[^,;.()]*"
)
_KINDS_OF_LINE = re.compile(
    r"(?:(?:is |has )?either )?(?:of|in) the form(?:at)?\b|either(?= [LEX]\d)"
    r"|one of (?:the )?(?:[a-z]+ ){0,2}?(?:forms|formats|types|events|following)"
)
_MEANS = (
    r"\b(?:denot|represent|describ|indicat|mean|correspond|encod|specif|signif|tell|giv(?:e|es"
    r"|ing)\b"
    r"|stands? for|refers? to|respectively|numbered|this is the|these are the)"
    r"|(?:[,:—-]|\b(?:is|are)|\)) the\b"
)
# "The number of different letters in the string" ties a number to the values of a list.
_MERELY_DIFFERENT = re.compile(
    r"(?<=number of )(?:distinct|different|unique) (?!(?:[a-z]+ ){1,3}(?:(?:in|among|of) "
    r"(?:V\d|the (?:list|array|string|sequence|word|grid|input))|(?:that )?(?:appear|occur|used)))"
)
_MEANING = re.compile(_MEANS)
_STRONG = re.compile(
    r"\b(?:distinct|different|unique|sorted|ordered|(?:in|de)creasing|(?:a|de)scending|permutation"
    r"|(?:counter|anti)?clockwise|chronological|convex|valid|always|never|prime|coprime|random\w*"
    r"|(?:at least|at most|exactly|than|exceed\w*|up to|multiple of|power of|divisible by)"
    r" (?:E\d+(?! th)|one|two|once)|between E\d+|positive|negative|symmetric|binary"
    r")\b"
)
# Such as "n palindromic words".
_ADJECTIVE = re.compile(
    r"\b(?<!the )(?!(?:separated|delimited|following|remaining|containing|additional"
    r"|decimal|real|initial"
    r"|integral|floating|being|having|denoting|representing|describing|giving|final|several)\b)"
    r"[a-z]{3,}(?:ic|al|ive|ed|ing|ous|ent|ant|ar) (?:integer|string|word|point|sequence)s?\b"
)
# Such as "n composite integers".
_QUALITY = re.compile(
    r"\b(?:[VE]\d+|an?|one|two|three|four) (?:~ )?(?!(?:single|more|other|only|real|decimal|whole"
    r"|integer|integral|natural|long|of|the|and|or|an?|is|are|with|has|have|contains?|additional"
    r"|following|th|st|nd|rd|text|[a-z]+ing|space|separated|lines?) )[a-z]+ (?:integer"
    r"|number|string)s?\b"
)
_WEAK = re.compile(
    r"\b(?:no|not|none|nor|neither|cannot|\w+n't|at least|at most|exactly|only|same|equal|identical"
    r"|than|exceed\w*|order|even|odd|must|exists?|possible|once|twice|either|one of|such that"
    r"|satisf\w+ [a-z]+|except|unless|of the form|inside|within|forms? an?)\b"
)
_ABOUT_LAYOUT = re.compile(
    r"\b(?:lines?|format|follows?|followed|following|lld|bit integers?|input consists"
    r"|test ?cases?|data ?sets?|eof|end of)\b"
)
_FILLER = re.compile(
    rf"{NUMBERS}|{WORDS}|[VTEIX]\d+|R\d+~|[^\w]|is|are|be|will|an?|the|all|each|every|both|and"
    r"|of|in"
    r"|input|given|it|that|guaranteed|for|where|holds?|here|any|valid|has|have|with|also|there"
    r"|graph|g|edges?|pairs?|contains?|lengths?|sum|total|absolute|coordinates?|you|may|can|assume"
    r"|constraints?|following|satisf\w+|conditions?|note|always|these|they|tests?|cases?|to|as"
    r"|sequence|array|then|does|do|inputs|additionally|furthermore|moreover|so|this|lie|lies"
    r"|only|its|their|undirected|testcases?|resulting|additional|on|addition|know|e|problem"
    r"|assumed|known|we|points?|describes?|provided|queries"
)
_HEADING = re.compile(
    r"(?:for|in) (?:each |the |an? )?(?:quer\w+|format|operations?)(?: of| type)* [LEXV]\d+ ?:?$"
    r"|\(?(?:here,? |where )?[EV]\d+(?:(?:,| and) [EV]\d+)* (?:is|are|denotes) the lengths? of.*"
)


def is_promise(text: str) -> bool:
    """What can be proved needs no promise."""
    return bool(_PROMISE.search(text)) and ("guarantee" in text or not _PROOF.search(text))


def is_remark(text: str) -> bool:
    """Whether a whole sentence is advice for the solver, which no input can break."""
    return bool(_REMARK.fullmatch(text.lower().replace("$", "").replace("/", " / ")))


def _without_harmless(text: str) -> str:
    """In a promise, "it can be done" is no mere permission."""
    text = _HARMLESS.sub(" ", text)
    if not is_promise(text):
        return _PERMISSION.sub(" ", text)
    promise, *rest = re.split(r"\b(?:but|however|although|though)\b", text, maxsplit=1)
    return promise + _PERMISSION.sub(" ", "".join(rest).removeprefix(","))


def gives_special_object(text: str) -> bool:
    """Whether a task gives something like "a triangular matrix"."""
    qualities = (word for found in _GIVEN.finditer(text) for word in found[1].split())
    return not all(map(_PLAIN_QUALITY.fullmatch, qualities))


def doubt_about_constraint(text: str) -> Doubt:
    """Judge what is left of a sentence that is there to restrict the input."""
    text = _HEADING.sub("", text)
    if re.search(r"\bU\d|\bR\d+\b(?!~)", text):
        return Doubt.CERTAIN
    rest = _without_harmless(text)
    words = [word for word in re.findall(r"R\d+~|\w+|\S", rest) if not _FILLER.fullmatch(word)]
    if not words:
        is_read = READ in text or rest != text or re.search(r"integer|follow|^\W*$", text)
        is_counted = re.search(r"\b(?:is|are|be|has|have|contains?) (?:the )?[EVX]\d", rest)
        return Doubt.NONE if is_read and not is_counted else Doubt.LIKELY
    return Doubt.CERTAIN


def doubt_about_input(text: str, introduces: bool, has_graph: bool, has_kinds: bool) -> Doubt:
    """Judge what is left of a sentence of the input section, which may only explain values."""
    if is_promise(text):
        return doubt_about_constraint(text)
    if _PROOF.search(text) and not introduces:
        return Doubt.NONE
    for beside_bounds in re.findall(r"\((R\d+~[^()]*)\)", text):
        if doubt_about_constraint(_MEANING.split(beside_bounds)[0]) is Doubt.CERTAIN:
            return Doubt.CERTAIN
    if introduces:
        text = re.sub(r"\b(?:is equal to|equals) the\b", "is the", text)
        text = _MERELY_DIFFERENT.sub("", text)
    if has_kinds:
        text = _KINDS_OF_LINE.sub("in the format", text)
    rest = _without_harmless(re.sub(r": [^:]*\?$", ": the question", text))
    meaning = _MEANING.search(rest)
    before_meaning = rest[: meaning.start()] if meaning else rest
    if re.search(r"\bU\d|\bR\d+\b(?!~)", rest) or _STRONG.search(rest):
        return Doubt.CERTAIN
    if _ADJECTIVE.search(rest) or (has_graph and ABOUT_GRAPH.search(rest)):
        return Doubt.LIKELY
    if _QUALITY.search(before_meaning) or _WEAK.search(before_meaning.replace(f"only {READ}", "")):
        return Doubt.LIKELY
    if introduces or meaning or _ABOUT_LAYOUT.search(rest):
        return Doubt.NONE
    if re.fullmatch(r"[a-zV\d ]{0,40}~[ ~.]*", rest) and not re.search(r"\b(?:and|but)\b", rest):
        return Doubt.NONE  # Only the subject of what was read is left.
    is_about_case = re.match(r"if (?:[RU]\d|the E\d+ th [^,]* is [LE]\d+,)", text)
    is_permission = rest != text and len(rest.split()) < 8
    if is_about_case or is_permission:
        return Doubt.NONE
    return min(doubt_about_constraint(text), Doubt.POSSIBLE)
