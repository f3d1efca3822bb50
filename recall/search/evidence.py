"""Is this message about that document? The hint speaks only on a yes.

Two things count: how much of the message the match explains (cover), and how unlikely the shared
words are to be chance (mass). The wording of the message moves the bar.
"""

import math
import re

from ..text.words import terms
from .ranking import Match, Ranking, Sought

_DOCUMENT_NOUNS = (
    r"agreement|attachment|bill|certificate|contract|cv|deck|doc|document|draft|e-?mail|expenses"
    r"|file|form|handbook|invoice|itinerary|lease|letter|manual|memo|minutes|note|paper|payslip"
    r"|pdf|policy|presentation|proposal|quote|receipt|report|r[eé]sum[eé]|scan|slide|spreadsheet"
    r"|statement|ticket|transcript|warranty"
)
_NAMES_A_DOCUMENT = re.compile(
    rf"(\b(my|our|the|that|those|which|last)|\w['’]s) (\S+ ){{0,3}}({_DOCUMENT_NOUNS})s?\b"
    r"|\w\.(pdf|docx?|xlsx?|pptx?|csv|od[tsp]|md|txt|eml)\b",
    re.IGNORECASE,
)
_ASKS_OF_THEIR_OWN = re.compile(r"\b(my|our|(do|did|am|are|have|must|can) (i|we))\b", re.IGNORECASE)
_ASKS_TO_MAKE = re.compile(
    r"^\W*(please |(can|could|would) you (please )?)?(write|compose|draft|create|generate|explain"
    r"|translate|rewrite|implement|code|design|imagine|pretend|suggest|describe|solve|fix|debug)\b",
    re.IGNORECASE,
)
_QUESTION = re.compile(r"[?？]|^\W*(wh[aeioy]\w*|how|is|are|do|does|did|can|find|show)\b", re.I)
_CLAUSE_END = re.compile(r"(?<=[.!?:;])\s+|\n")

# A small index cannot know that these words are common everywhere, so it is told.
_EVERYDAY = frozenset(
    terms(
        """
        able actually ask back bad best better big bye call check come cool day different easy end
        even ever every far feel few find fine first get give go going good got great happy hello
        help hey hi idea keep kind know last later let like little long look lot love make maybe
        mean morning need never new next nice night no now oh ok okay old one people put question
        really remind right said say see set show sorry sound start sure take talk tell thank
        thanks thing think time today tomorrow try two use want way week well work yeah year yes
        yesterday
        """
    ).split()
)
_EVERYDAY_WORTH = 0.25
# Rarity is judged as if the index had at least this many passages: in a handful of files, a word
# that they all share is still more likely to be their subject than to be common.
_LEAST_PASSAGES = 200

_MASS_THAT_IS_ENOUGH = 2.5
_BAR = 0.55


def is_about(message: str, ranking: Ranking, match: Match) -> bool:
    return strength(message, ranking, match) >= _BAR


def strength(message: str, ranking: Ranking, match: Match) -> float:
    """The whole message counts, and so does any one question about their own affairs in it."""
    clauses = [
        clause
        for clause in _CLAUSE_END.split(message)
        if _QUESTION.search(clause) and _ASKS_OF_THEIR_OWN.search(clause)
    ]
    return max(_strength(text, ranking, match) for text in {message, *clauses})


def _strength(text: str, ranking: Ranking, match: Match) -> float:
    said = [each for each in ranking.sought if each.term.text in text]
    worth = {each.term.phrase: _worth(each, ranking.passages) for each in said}
    found = (match.in_passage | match.in_name).intersection(worth)
    telling = found - _EVERYDAY
    names_a_document = bool(_NAMES_A_DOCUMENT.search(text))
    is_identifier = any(re.search(r"[a-z].*\d{3}|\d{5}", phrase) for phrase in telling)
    if is_identifier or (names_a_document and match.in_name):
        needed = 1
    else:
        # Two shared words are enough for a question, but a remark needs more.
        needed = 2 if names_a_document or _QUESTION.search(text) else 3
    if len(telling) < needed:
        return 0
    mass = sum(worth[phrase] for phrase in found)
    cover = mass / sum(worth.values())
    unlikeliness = min(mass / _MASS_THAT_IS_ENOUGH, 1.5)
    if names_a_document or is_identifier:
        return cover * max(unlikeliness, 0.5) * 1.6
    if _ASKS_TO_MAKE.search(text):
        return cover * unlikeliness * 0.35
    return cover * unlikeliness * (1.2 if _ASKS_OF_THEIR_OWN.search(text) else 1)


def _worth(sought: Sought, passages: int) -> float:
    """From 0 for a word in every passage to 1 for a word in one or none."""
    total = max(passages, _LEAST_PASSAGES) + 1
    worth = math.log(total / max(sought.count, 1)) / math.log(total)
    return min(worth, _EVERYDAY_WORTH) if sought.term.phrase in _EVERYDAY else worth
