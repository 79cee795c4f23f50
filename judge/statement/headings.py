"""What a heading means, in the languages that statements are commonly written in."""

from __future__ import annotations

import re
import unicodedata
from enum import Enum, auto


class Role(Enum):
    STORY = auto()
    INPUT = auto()
    OUTPUT = auto()
    CONSTRAINTS = auto()
    CONSTRAINTS_AND_SCORING = auto()
    SCORING = auto()
    INTERACTION = auto()
    EXAMPLES = auto()
    EXAMPLE_INPUT = auto()
    EXAMPLE_OUTPUT = auto()
    EXPLANATION = auto()
    NOTES = auto()


EXAMPLE_ROLES = (Role.EXAMPLES, Role.EXAMPLE_INPUT, Role.EXAMPLE_OUTPUT)

_INPUT = (
    "inputs?|indata|inndata|inndatum|syöte|inntak|entrées?|entrada|eingabe|ingresso|invoer|wejście"
    "|vstup|bemenet|date de intrare|girdi|dữ liệu(?: vào)?|(?:входные|исходные) данные"
    "|входных данных|ввода?|вхідні дані|入力|输入|輸入|입력"
)
_OUTPUT = (
    "out?puts?|utdata|uddata|tuloste|úttak|sorties?|salida|saída|ausgabe|uscita|uitvoer|wyjście"
    "|výstup|kimenet|date de ieșire|ç\u0131kt\u0131|kết quả|выходные данные|выходных данных|вывода?"
    "|результат|вихідні дані|出力|输出|輸出|출력"
)
_EXAMPLE = (
    "sa(?:mp|pm)les?|examples?|exempel(?:fall)?|eksempel|esimerkki|exemples?|ejemplos?|exemplos?"
    "|beispiele?|esempio?|voorbeeld|przykłady?|примеры?|приклади?|サンプル|例|样例|樣例|示例|範例"
    "|예제"
)
_CONSTRAINTS = (
    "constra[int]{1,4}s?|limits|limitations|restrictions|bounds|begränsningar|gränser"
    "|begrensninger|rajat|contraintes|restricciones|límites|restrições|beschränkungen|limiti"
    "|assunzioni|ograniczenia|restricții|ограничения|обмеження|制約(?:条件|と注意)?|制限|数据范围"
    "|约束|제한"
)
_SCORING = (
    "scoring|scores?|subscores?|partial (?:scores?|points?)|points|grading|subtasks?|test groups?"
    "|test sets?|poängsättning|poäng|delpoäng|pisteytys|sous tâches?|barème|subtareas?|puntuación"
    "|subtarefas?|pontuação|teilaufgaben?|bewertung|podzadania|ocenianie|система оцен(?:ки|ивания)"
    "|подзадач[аи]|部分点|小課題|配点|採点基準|子任务|서브태스크"
)
# Words that change nothing, as in "Input format" and "Output for the Sample Input".
_FILLER = (
    "(?:the|for|of|to|de|d|du|для|format[oe]?|формат|specifications?|description|data|file"
    "|standard|section|形式|仕様|格式|描述|に関する|の)"
)
_DETAILS = f"(?:{_EXAMPLE})?(?:{_INPUT}|{_OUTPUT}|{_EXAMPLE})(?:details?|explanations?)"
_BOTH = f"(?:(?:{_INPUT})(?:and|et|och|y|и|と)?(?:{_OUTPUT})|入出力|io)"


def _any_order(first: str, second: str) -> str:
    gap = f"{_FILLER}{{0,2}}"
    return f"(?:{first}){gap}(?:{second})|(?:{second}){gap}(?:{first})"


_PATTERNS = {
    Role.INPUT: f"{_INPUT}|{_BOTH}",
    Role.OUTPUT: _OUTPUT,
    Role.CONSTRAINTS: f"{_CONSTRAINTS}|{_any_order(_INPUT, _CONSTRAINTS)}",
    Role.CONSTRAINTS_AND_SCORING: _any_order(f"(?:{_CONSTRAINTS})(?:and|och|et|и)?", _SCORING)
    + f"|(?:{_SCORING})and(?:{_CONSTRAINTS})",
    Role.SCORING: f"(?:{_SCORING})(?:points|pts|点)?",
    Role.INTERACTION: "interaction(?:protocol)?|interactivity|interaktion|interacción"
    "|протокол взаимодействия|交互(?:方式)?",
    Role.EXAMPLE_INPUT: _any_order(_EXAMPLE, _INPUT),
    Role.EXAMPLE_OUTPUT: _any_order(_EXAMPLE, _OUTPUT)
    + f"|(?:{_OUTPUT}){_FILLER}{{0,2}}(?:{_EXAMPLE})(?:{_INPUT})|expected output",
    Role.EXAMPLES: f"(?:{_EXAMPLE})(?:tests?|cases?|testcases?|interaction)?"
    f"|{_any_order(_EXAMPLE, _BOTH)}",
    Role.EXPLANATION: f"(?:{_EXAMPLE})?(?:explanations?|förklaring(?:ar)?|explications?"
    f"|explicación|пояснени[ея]|説明|解説|解释|说明)(?:(?:{_FILLER}|av|des?|к){{0,2}}"
    f"(?:{_OUTPUT})?(?:for)?(?:{_EXAMPLE})(?:{_INPUT}|{_OUTPUT}|cases?)?)?|{_DETAILS}",
    Role.NOTES: "notes?|hints?|remarks?|remarques?|notas?|примечани[ея]|замечани[ея]|注意|注記|補足"
    "|ヒント|提示",
    Role.STORY: "problem|problem statement|statement|task|description|story|background|legend"
    "|uppgift|énoncé|условие|問題文?|課題|题目描述|문제",
}
_ROLES = {
    role: re.compile(f"{_FILLER}{{0,2}}(?:{words}){_FILLER}{{0,2}}".replace(" ", ""))
    for role, words in _PATTERNS.items()
}
_LONGEST = 60


def role_of(heading: str) -> Role | None:
    if not 0 < len(heading) <= _LONGEST:
        return None
    words = unicodedata.normalize("NFKC", heading).lower()
    words = re.sub(r"\(.*\)|copy\s*$|복사|скопировать|[\W\d_]", "", words)
    return next((role for role, pattern in _ROLES.items() if pattern.fullmatch(words)), None)


def detailed_role(heading: str) -> Role | None:
    """The section that a heading such as `Input details` says more about."""
    found = re.match(r"(?i)\W*(input|output) (?:detail|explanation)", heading)
    return role_of(found[1]) if found else None


def names_format(heading: str) -> bool:
    """Whether it is like `Input Format`, which never stands above the data of an example."""
    return re.search(r"(?i)format|specification|description|формат|形式|格式", heading) is not None


def is_heading(line: str) -> bool:
    """Whether a line with no markup is a heading, and not a word of a sentence or of some data."""
    role = role_of(line)
    if role is None or re.search(r"[.,;=<>\u3002]$|: *\d|^[(\[]?\d+$|\d +\d", line):
        return False
    return not line[0].islower() or role in (Role.INPUT, Role.OUTPUT, *EXAMPLE_ROLES[1:])
