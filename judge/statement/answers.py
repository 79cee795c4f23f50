"""What a statement says about right answers: a tolerance, several answers, or an interaction.

A wrong fact here changes verdicts, so each pattern asks for plain words and misses the rest.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from judge.model.statement import Fact, Paragraph, Section, Tolerance

_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!i\.e\.)(?<!e\.g\.)(?<!d\.v\.s\.) +(?=[^a-z])"
    r"|(?<=\u3002)|(?<=[^\x00-\u2fff]\.)"
)

_ERROR = re.compile(
    r"(?i)\b(?:errors?|tolerance|precision|accura(?:te|cy)|noggrannhet"
    r"|\w*fel(?:et)?|erreur|précision|erro"
    r"|\w*fehler|errore|погрешност\w+|ошибк\w+|точност\w+)\b|誤差|误差|오차"
    r"|\b(?:within|differs?)\b.{0,60}\b(?:correct|exact|judge|jury|true|actual)\b"
)
# Without the word "error", a sentence must speak both of being accepted and of being near.
_ACCEPTED = re.compile(r"(?i)\baccept|\b(?:considered|deemed|judged|as) correct|\bgodkän")
_NEAR = re.compile(r"(?i)\b(?:within|differ|deviat|från det)")
_MIXED_ERROR = re.compile(r"max ?\{?(?:\\left)?\( ?1 ?,")  # As in |a - b| / max(1, |b|).
_NUMERALS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_LEAST_DECIMALS = re.compile(
    rf"(?i)\bat least \$?(?P<count>[2-9]|1\d|{'|'.join(_NUMERALS)})\$? (?:correct |exact )?"
    r"(?:decimal (?:places|digits)|decimals|(?:digits|places) after the (?:decimal|point))"
)
_KIND = re.compile(
    r"(?i)(?P<absolute>absol|assolut|абсолют|絶対|绝对|절대)(?!ute value)"
    r"|relati[vf]|относит|相対|相对|상대"
)
_SMALL_NUMBER = re.compile(
    r"(?<![\d.])(?:(?P<factor>\d(?:\.\d{1,3})?) ?(?:\\cdot|\\times|[*x]) ?)?"
    # A formula that is copied from a browser may come twice.
    r"(?P<power>10 ?(?:\^|\*\*)? ?[{(]? ?[-–] ?(?P<exponent>\d\d?))(?P=power)?(?!\d)"
    r"|(?<![\d.])(?P<decimal>\d(?:\.\d{1,3})?[eE] ?- ?\d\d?|(?:0[.,]|(?<!\w)\.)\d{1,20})(?!\d)"
    r"(?P<percent>\$? ?\\?%)?"
)
_LARGEST_TOLERANCE = 0.1

_PRINT = r"(?:print|output|display|write|report|return|give)"
_MANY = r"(?:multiple|several|many|more than one|two or more|not unique)"
_ANSWERS = r"(?:solutions?|answers?|outputs?)"
_ANY = (
    r"any(?! (?:number of|case|letter|extra|other|leading|trailing|space|white|blank|empty|more"
    r"|additional|amount|combination of (?:upper|lower)))\b"
)
_REQUEST = (
    r"(?:^|^help \w+ (?:to )?"
    r"|\b(?:task is to|you (?:can|may|must|should|(?:need|have) to)|please|just) )"
)
_NO = re.compile(r"(?i)\b(?:not|never|without|no)\b(?! unique)|n't")
_SEVERAL = re.compile(
    rf"(?i)\b{_MANY}\b.{{0,150}}\b(?:{_PRINT} (?:out )?(?:{_ANY}|an arbitrary|whichever|either)"
    rf"|{_ANY}.{{0,40}}\b(?:accept(?:ed|able)|will (?:do|suffice)"
    r"|(?:considered|is) (?:correct|fine)))"
    rf"|\b{_MANY} (?:\w+ ){{0,2}}{_ANSWERS}\b.{{0,80}}\b(?:find|choose|pick) {_ANY}"
    rf"|\b{_MANY}\b.{{0,150}}, you (?:can|may) \w+ any(?: one)?(?: of them)?\W*$"
    rf"|\b{_PRINT} any (?:one\b|of (?:them|these|those)|such|valid|correct|optimal|possible"
    r"|suitable|solution|answer|example)"
    rf"|\b(?:print|output) (?:{_ANY}|an example\b|(?:just |only )?one of them\W*$)"
    # What is found may be only a step towards the one answer.
    rf"|{_REQUEST}(?:find|construct|restore) {_ANY}(?!.*\b(?:and|then) {_PRINT} (?:its|the)\b)"
    rf"|\bany (?:(?:one )?of them|(?:\w+ ){{0,2}}{_ANSWERS})\b.{{0,60}}\baccept(?:ed|able)"
    rf"|\b(?:{_PRINT}|list)(?:ed)?(?: (?!after|when|whether|by|if|that)\w+){{0,4}}"
    r",? in (?:any|arbitrary) order"
    r"|\bflera\b.{0,100}(?:skriv|godkänn|accepter).{0,40}(?:som helst|valfri)"
    r"|\bflera\b.{0,100}(?:som helst|valfri).{0,40}(?:godkänn|accepter|godta)"
    r"|\bplusieurs\b.{0,100}(?:affich|imprim).{0,30}n.importe"
    r"|(?:выведите|вывести) люб\w\w\b|\bvarias\b.{0,100}imprim.{0,20}cualquier"
    r"|(?:どれ|いずれ|どの.{1,10})を出力しても|输出任意一|任意输出一"
)
_FREE_ORDER = re.compile(r"(?i)(?:the )?order (?:of|in which) .{1,60}(?:does not|doesn.t) matter")
_NO_OPTIMUM = re.compile(
    r"(?i)(?:not|n.t) (?:have|need|required|necessary) to (?:minimi|maximi)[sz]e\b"
)
# The sentence goes on to say which one, or is about how numbers are written.
_ONE_IS_FIXED = re.compile(
    r"(?i)lexicograph|alphabetical|dictionary order|\b(?:digits|decimals?|precision|error)\b"
)

_INTERACTIVE = re.compile(
    r"(?i)\bthis is an interactive (?:problem|task)|\b(?:problem|task) is interactive"
    r"|\bproblem(?:et)? är interaktivt|är ett interaktivt problem|problème (?:est )?interactif"
    r"|это интерактивная задача|インタラクティブな?問題|(?:这|本题)是.{0,3}交互题"
)


def sentences_in(section: Section) -> Iterator[str]:
    for block in section:
        if isinstance(block, Paragraph):
            yield from filter(None, _SENTENCE_END.split(block.text))


def tolerance_in(output: Section, elsewhere: Section) -> Fact[Tolerance] | None:
    """Outside the section on the output, an error counts only as an absolute or a relative one."""
    sentences = [*sentences_in(output), *filter(_KIND.search, sentences_in(elsewhere))]
    facts = [
        Fact(tolerance, sentence)
        for sentence in sentences
        if _is_about_error(sentence) and (tolerance := _tolerance(sentence))
    ]
    if not facts:
        return next(filter(None, map(_least_decimals, sentences_in(output))), None)
    named = [fact for fact in facts if _KIND.search(fact.words)] or facts
    return named[0] if len({fact.value for fact in named}) == 1 else None


def _least_decimals(sentence: str) -> Fact[Tolerance] | None:
    """With "at least 6 decimals", right outputs differ in the digits after those."""
    if not (found := _LEAST_DECIMALS.search(sentence)):
        return None
    word = found["count"].lower()
    decimals = _NUMERALS.index(word) + 2 if word in _NUMERALS else int(word)
    return Fact(Tolerance(absolute=float(f"1e-{decimals}")), sentence)


def _is_about_error(sentence: str) -> bool:
    words = re.sub(r'`[^`]{0,40}`|"[^"]{0,40}"', "", sentence)
    is_rounding = re.search(r"(?i)\bround", words) and not _KIND.search(words)
    is_near_enough = _ACCEPTED.search(words) and (_NEAR.search(words) or _MIXED_ERROR.search(words))
    return bool(_ERROR.search(words) or is_near_enough) and not is_rounding


def _tolerance(sentence: str) -> Tolerance | None:
    found = list(_SMALL_NUMBER.finditer(sentence))
    if any(number["percent"] for number in found):
        return None
    values = list(dict.fromkeys(map(_value, found)))
    kinds = list(
        dict.fromkeys(
            "absolute" if kind["absolute"] else "relative" for kind in _KIND.finditer(sentence)
        )
    ) or ["absolute", *(["relative"] if _MIXED_ERROR.search(sentence) else [])]
    if len(values) == 1:
        values *= len(kinds)
    if len(values) != len(kinds) or not all(0 < value <= _LARGEST_TOLERANCE for value in values):
        return None
    return Tolerance(**dict(zip(kinds, values, strict=True)))


def _value(number: re.Match[str]) -> float:
    text = number["decimal"] or f"{number['factor'] or 1}e-{number['exponent']}"
    return float(text.replace(",", ".").replace(" ", ""))


def several_answers_in(output: Section, elsewhere: Section) -> str:
    if free_order := next(filter(_FREE_ORDER.match, sentences_in(output)), ""):
        return free_order
    for sentence in sentences_in(output + elsewhere):
        if _NO_OPTIMUM.search(sentence):
            return sentence
        if found := _SEVERAL.search(sentence):
            clause = re.split("[,;]", sentence[: found.end()])[-1]
            if not _NO.search(clause) and not _ONE_IS_FIXED.search(sentence[found.start() :]):
                return sentence
    return ""


def interaction_in(section: Section) -> str:
    return next(filter(_INTERACTIVE.search, sentences_in(section)), "")
