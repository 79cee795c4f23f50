"""Putting the usual words of Swedish and French statements into English, which the judge reads.

Only the words that tell of an input are known. The others stay, so such a sentence never counts as
wholly understood. Each language needs its words for "not", "if", "or" and "may", since those keep
a phrase from being taken for a rule.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import cache

# Each key is a pattern for whole words. Where several match at one place, the longest is taken.
_SWEDISH = {
    "inte|ej|icke(?!-? ?(?:neg|tom|avtag|minsk))": "not",
    "ingen|inget|inga": "no",
    "aldrig": "never",
    "om|ifall|när|såvida|förutom|utom|annars": "if",
    "eller": "or",
    "kan|får|kanske|möjligen|eventuellt": "may",
    "något av|någon av": "one of",
    "någon|något|några|vissa": "some",
    "(?:det )?(?:är )?(?:också |även )?garanter(?:at|as|ad|ade)": "it is guaranteed",
    "(?:du )?(?:kan|får) (?:du )?anta": "you may assume",
    "alltid": "always",
    "att|som": "that",
    "och|samt": "and",
    "men": "but",
    "är|vara": "is",
    "kommer(?: att)?(?= vara| innehålla| bestå| ha)": "will",
    "det finns|finns det": "there is",
    "har": "has",
    "innehåller|innehålla|innehållande": "contains",
    "består|bestå|bestående": "consists",
    "följer": "follows",
    "följande|nästa|nästkommande": "next",
    "därefter|sedan|sen": "then",
    "följt av|följda av": "followed by",
    "endast|bara|enbart": "only",
    "antingen": "either",
    "varje|vardera": "each",
    "alla|samtliga": "all",
    "dessa": "these",
    "den|det|de": "the",
    "där": "where",
    "av": "of",
    "med": "with",
    "på": "on",
    "i(?= [a-zåäö]{2})": "in",
    "från": "from",
    "till(?: och med)?": "to",
    "mellan": "between",
    "inklusive": "inclusive",
    "en|ett": "one",
    "två": "two",
    "tre": "three",
    "fyra": "four",
    "fem": "five",
    "första": "first",
    "sista": "last",
    "exakt|precis": "exactly",
    "(?:som )?högst(?! upp)|som mest|maximalt|max|upp till": "at most",
    "(?:som )?minst|åtminstone": "at least",
    "mindre än eller lika med": "at most",
    "större än eller lika med": "at least",
    "mindre än|färre än": "less than",
    "större än|mer än|fler än": "more than",
    "antal(?:et)?": "the number of",
    "summan": "the sum",
    "längd(?:en)?": "length",
    "totala|sammanlagda": "total",
    "rad(?:en)?": "line",
    "rader(?:na)?": "lines",
    "kolumner(?:na)?": "columns",
    "(?:mellanslags|blankstegs)separerade": "space-separated",
    "heltal(?:et)?|talet": "integer",
    "heltalen|tal(?:en)?": "integers",
    "(?:flyt|decimal)tal(?:et|en)?|reella tal|reellt tal": "real numbers",
    "decimaler": "decimals",
    "sträng(?:en)?": "string",
    "strängar(?:na)?": "strings",
    "ord(?:et)?": "word",
    "namn(?:et|en)?": "name",
    "tecken|tecknen|karaktärer(?:na)?": "characters",
    "tecknet|karaktär(?:en)?": "character",
    "bokstav(?:en)?": "letter",
    "bokstäver(?:na)?": "letters",
    "siffror(?:na)?": "digits",
    "siffra": "digit",
    "ettor och nollor|nollor och ettor": "zeros and ones",
    "små|liten|gemena": "lowercase",
    "stora|stor": "uppercase",
    "gemener": "lowercase letters",
    "versaler": "uppercase letters",
    "engelska|latinska": "english",
    "alfabetet": "alphabet",
    "lång|långt|långa": "long",
    "ruta|rutan": "square",
    "rutnät(?:et)?": "grid",
    "positiv[at]?": "positive",
    "icke-? ?negativ[at]?": "non-negative",
    "udda": "odd",
    "jämn[at]?": "even",
    "primtal(?:et)?": "prime",
    "delbar[at]? med": "divisible by",
    "olika|distinkta|unika": "distinct",
    "parvis": "pairwise",
    "samma": "same",
    "sorterad[e]?": "sorted",
    "strikt": "strictly",
    "stigande|ökande|växande": "increasing",
    "icke-? ?(?:avtagande|minskande)": "non-decreasing",
    "fallande|avtagande|minskande": "decreasing",
    "ordning": "order",
    "graf(?:en)?": "graph",
    "träd(?:et)?": "tree",
    "kant(?:en)?|bro(?:n)?|väg(?:en)?": "edge",
    "kanter(?:na)?|broar(?:na)?|vägar(?:na)?": "edges",
    "sammanhängande": "connected",
    "riktade?|enkelriktade?": "directed",
    "oriktade?|dubbelriktade?": "undirected",
    "numrerade|numreras": "numbered",
    "sig själv[at]?": "itself",
    "testfall(?:et|en)?": "test cases",
}
_FRENCH = {
    "ne|n'|pas|non(?![- ](?:n[eé]g|orient|vide|nul))|sans": "not",
    "aucune?": "no",
    "jamais": "never",
    "si|s'(?=il)|lorsque|quand|sauf|sinon": "if",
    "ou": "or",
    "peut|peuvent|éventuellement|potentiellement": "may",
    "certaine?s|l'une? des?": "some",
    "(?:il )?est (?:aussi |également )?garantie?|on garantit": "it is guaranteed",
    "(?:on peut|vous pouvez) supposer": "you may assume",
    "toujours": "always",
    "que|qui|qu'": "that",
    "et": "and",
    "mais": "but",
    "est|sera": "is",
    "sont|seront": "are",
    "il y a|il existe": "there is",
    "contient|contiennent|contenant": "contains",
    "consiste en|(?:composée?s?|constituée?s?) (?:de|d')": "consists of",
    "suivie?s? (?:de|d'|par)": "followed by",
    "suivante?s?": "next",
    "ensuite|puis": "then",
    "uniquement|seulement": "only",
    "chaque|chacune?": "each",
    "tou(?:te)?s": "all",
    "le|la|les|l'": "the",
    "où": "where",
    "de|d'|du|des": "of",
    "avec": "with",
    "dans": "in",
    "à": "to",
    "(?:comprise?s? )?entre": "between",
    "inclus": "inclusive",
    "une?": "one",
    "deux à deux": "pairwise",
    "deux": "two",
    "trois": "three",
    "quatre": "four",
    "cinq": "five",
    "première": "first",
    "exactement": "exactly",
    "au plus|au maximum": "at most",
    "au moins|au minimum": "at least",
    "nombre (?:de|d')": "number of",
    "somme": "sum",
    "longueur|taille": "length",
    "ligne": "line",
    "lignes": "lines",
    "colonnes": "columns",
    "(?:entiers|nombres) (?:distincts|différents)": "distinct integers",
    "entiers? strictement positifs?": "positive integers",
    "entier impair": "odd integer",
    "entier pair": "even integer",
    "(?:nombre )?entier": "integer",
    "(?:nombres )?entiers|nombres": "integers",
    "cha[iî]ne(?: de caractères?)?": "string",
    "cha[iî]nes(?: de caractères?)?": "strings",
    "mot": "word",
    "nom": "name",
    "caractère": "character",
    "caractères": "characters",
    "lettres? (?:de l'alphabet )?(?:majuscules? (?:ou|et) minuscules?|minuscules? (?:ou|et)"
    " majuscules?)": "english letters",
    "lettres? (?:de l'alphabet )?(?:latine?s? |en )?minuscules?": "lowercase letters",
    "lettres? (?:de l'alphabet )?(?:latine?s? |en )?majuscules?": "uppercase letters",
    "lettre": "letter",
    "lettres": "letters",
    "chiffres": "digits",
    "grille": "grid",
    "impaire?s?": "odd",
    "(?<=est )pair": "even",
    "(?<=sont )(?:tou(?:te)?s )?(?:distincte?s|différente?s|uniques)": "distinct",
    "triée?s?": "sorted",
    "(?:par |dans l')ordre croissant": "in non-decreasing order",
    "graphe": "graph",
    "arbre": "tree",
    "arête|liaison|route": "edge",
    "arêtes|liaisons|routes": "edges",
    "connexe": "connected",
    "non[- ]orientée?s?|bidirectionnel(?:le)?s?": "undirected",
    "orientée?s?|dirigée?s?|unidirectionnel(?:le)?s?|sens unique": "directed",
    "numérotée?s?": "numbered",
    "cas de tests?": "test cases",
}
_LEAST_SHARE = 0.25  # Of a statement's words. Other languages have a few of these words too.
_WORD = re.compile(r"(?<![\w\\-])[^\W\d_]+")
_SAMPLED = 1500  # The letters that tell the language.


class Glossary:
    def __init__(self, entries: Mapping[str, str]) -> None:
        self._entries = [
            (re.compile(rf"(?:{key})(?:(?<=')|(?![\w']))", re.IGNORECASE), english)
            for key, english in entries.items()
        ]

    def _known(self, text: str) -> Iterator[tuple[int, int, str]]:
        """Yield where each known phrase starts and ends, and its English."""
        end = 0
        for word in _WORD.finditer(text):
            is_symbol = len(word[0]) == 1 and word[0].isupper() and text[word.end() :][:1] != "'"
            if word.start() >= end and not is_symbol:
                found = ((own.match(text, word.start()), new) for own, new in self._entries)
                if ends := [(own.end(), new) for own, new in found if own]:
                    end, english = max(ends)
                    yield word.start(), end, english

    def share_of(self, text: str) -> float:
        return sum(1 for _ in self._known(text)) / max(len(_WORD.findall(text)), 1)

    def in_english(self, words: str) -> str:
        """Translate what is known of some running text that has no formulas."""
        words, pieces, at = words.replace("\u2019", "'"), [], 0
        for start, end, english in self._known(words):
            pieces += [words[at:start], english, " " * (words[end - 1] == "'")]
            at = end
        return "".join([*pieces, words[at:]])


def glossary_for(words: str) -> Glossary | None:
    shares = {own: own.share_of(words[:_SAMPLED]) for own in _glossaries()}
    best = max(shares, key=shares.__getitem__)
    return best if shares[best] >= _LEAST_SHARE else None


@cache
def _glossaries() -> list[Glossary]:
    return [Glossary(_SWEDISH), Glossary(_FRENCH)]
