"""English words that link a message to a remembered fact with which it shares no word.

Nobody who asks for a recipe says "vegetarian". Other languages rely on shared words and on meaning.
"""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

from ...text.languages import ENGLISH, stem
from ...text.stopwords import EVERYDAY_WORDS
from .topics import TOPICS

# The words of a group stand for one another.
_SYNONYMS = """
    mum mom mother mam; dad father daddy papa; parents mother father mum dad mom;
    grandma grandmother granny gran nan nana; grandpa grandfather grandad; wife spouse partner;
    husband spouse partner hubby; girlfriend partner fiancee; boyfriend partner fiance;
    kid child children daughter; kid child children son; baby toddler newborn; sibling sister;
    sibling brother; boss manager supervisor; colleague coworker teammate; client customer;
    job work employer occupation profession career; employer company firm; salary wage earn income;
    doctor gp physician dr; dentist dental; vet veterinary veterinarian; physio physiotherapist;
    therapist counsellor counselor therapy; optician optometrist; pharmacy chemist;
    medication medicine meds pill tablet prescription drug dose mg mcg; hairdresser barber haircut;
    lawyer solicitor attorney; landlord landlady; neighbour neighbor; flatmate roommate housemate;
    flat apartment; house home; address live; car vehicle drive; bike bicycle cycle;
    laptop computer pc macbook thinkpad; phone mobile iphone android pixel; wifi router network;
    dog puppy pup; cat kitten; film movie cinema; book novel; holiday vacation trip;
    flight fly plane airline; birthday born bday; anniversary married wedding; gift present;
    rubbish trash garbage bin recycling; fuel petrol diesel; colour color; favourite favorite;
    university uni college degree; school nursery daycare kindergarten; class lesson course;
    appointment checkup; email mail; photo picture; shop store; groceries supermarket;
    allergy intolerant intolerance; gym workout; football soccer; deadline due; cost price;
    buy purchase; choose pick decide; lend borrow; recommend suggest; owe promise"""

# Those of the facts' words that tell something lasting wherever a person uses them of themselves.
TELLING = frozenset(
    """
    allergy allergic vegetarian vegan pescatarian gluten coeliac celiac lactose halal kosher keto
    intolerant diabetes diabetic pregnant asthma migraine warfarin insulin penicillin medication
    teetotal sober decaf injured knee ankle physio dentist gp vet plumber electrician landlord
    mechanic accountant aisle passport size salary mortgage linux ubuntu fedora debian macbook
    """.split()
)

# Words of any subject. A small memory cannot show that they are common.
_GENERAL = """
    add ago allow almost alone along already always amount another answer anyone area around away
    based become begin believe best bring care case cause certain change choose clear close
    common complete consider continue correct create current date decide detail difference down
    early enough everyone everything example experience fact fast fill five follow form four free
    front full fun general given group half hand happen hard head hear high hold hour however
    important improve include information instead interest issue item kind large lead learn least
    leave less level life line list live long low main matter may might minute month move name
    near number often open order other part per person pick piece place plan play point possible
    prefer probably problem provide quick quite rather read ready real reason recent recommend
    result run second send sentence set short side simple since small soon sort stand state stay
    step stop story suggest system ten text three together top turn type under understand usual
    wait without word world write wrong"""


class Topic(NamedTuple):
    """The words of one topic."""

    facts: frozenset[str]  # those of the facts that matter most to it
    others: frozenset[str]


def is_general(word: str) -> bool:
    """Whether the word says little about a subject."""
    return stem(word, ENGLISH) in _general()


def synonyms(word: str) -> frozenset[str]:
    """The words that may stand for this one."""
    return _synonyms().get(stem(word, ENGLISH), frozenset())


def topics_of(word: str) -> list[Topic]:
    return _topics().get(stem(word, ENGLISH), [])


@cache
def _general() -> frozenset[str]:
    return frozenset(stem(word, ENGLISH) for word in [*_GENERAL.split(), *EVERYDAY_WORDS])


@cache
def _synonyms() -> dict[str, frozenset[str]]:
    table: dict[str, frozenset[str]] = defaultdict(frozenset)
    for group in map(str.split, _SYNONYMS.split(";")):
        for word in group:
            table[stem(word, ENGLISH)] |= set(group)
    return dict(table)


@cache
def _topics() -> dict[str, list[Topic]]:
    table = defaultdict(list)
    for others, _, facts in (text.partition(":") for text in TOPICS.split(";")):
        topic = Topic(frozenset(facts.split()), frozenset(others.split()))
        # "Like" and "live" mark a fact, but in a message they show no topic.
        for word in topic.others.union(w for w in topic.facts if not is_general(w)):
            table[stem(word, ENGLISH)].append(topic)
    return dict(table)
