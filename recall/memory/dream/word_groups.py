"""Lists everyday English words that belong together, for finding a page that shares no word.

They only help to choose which pages a dream is shown, so they are looser than the hint's topics.
"""

from collections import defaultdict
from functools import cache

from ...text.languages import ENGLISH
from ...text.tokenizer import stem_term
from ..searching.related_words import synonyms

_GROUPS = """
    work job employer company office interview hire career salary colleague
    manager boss report team supervisor promotion
    live home flat apartment town city address hometown
    rent landlord lease tenant flat building
    car drive vehicle garage parking
    commute office bike cycle train bus tram drive
    doctor gp dentist dental clinic surgery hospital
    medicine prescription pharmacy pill dose
    bank account savings loan mortgage pension retirement
    tax accountant bookkeeping
    insurance insurer policy renewal quote premium
    electricity gas energy heating tariff supplier
    internet broadband provider wifi router
    school class teacher lesson pupil
    university course study degree thesis lecturer professor
    child kid son daughter girl boy babysitter nursery
    pet cat dog vet
    phone mobile laptop computer tablet upgrade
    code software editor programming
    server database host website backup
    gym sport exercise run swim training fitness
    food meal groceries shopping supermarket diet
    drink coffee tea wine beer cafe restaurant
    music song instrument piano guitar band
    hair haircut hairdresser barber salon
    holiday vacation trip travel flight hotel
    wedding married honeymoon wife husband anniversary
"""
_GROUP_WEIGHT = 0.5


def related_to(word: str) -> dict[str, float]:
    """The stems that go with this word, each with a weight of at most 1."""
    grouped = dict.fromkeys(_groups().get(stem_term(word, ENGLISH), ()), _GROUP_WEIGHT)
    return grouped | {stem_term(each, ENGLISH): 1 for each in synonyms(word)}


@cache
def _groups() -> dict[str, set[str]]:
    table: defaultdict[str, set[str]] = defaultdict(set)
    for group in _GROUPS.splitlines():
        stems = {stem_term(word, ENGLISH) for word in group.split()}
        for stem in stems:
            table[stem] |= stems
    return dict(table)
