"""English words that link a message to a remembered fact with which it shares no word.

Nobody who asks for a recipe says "vegetarian". Other languages rely on shared words and on meaning.
"""

from collections import defaultdict
from functools import cache

from ..text.languages import ENGLISH, stem
from ..text.stopwords import EVERYDAY_WORDS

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

# A message with a word before the colon may need a fact with a word after it.
_TOPICS = """
    eat food meal dinner lunch breakfast brunch supper snack recipe cook bake restaurant takeaway
    takeout menu dish dessert cake groceries hungry ingredient picnic barbecue bbq pizza pasta curry
    soup salad sandwich sushi steak burger sauce pesto cookie biscuit brownie chocolate cheese bread
    pie fry roast chicken beef pork bacon lamb fish prawn shrimp seafood nut satay cream diet
    : allergy allergic vegetarian vegan pescatarian gluten coeliac celiac lactose dairy halal kosher
    intolerant diabetes diabetic diet keto eat food meat spicy coriander cilantro;
    restaurant table reservation dine takeaway takeout : restaurant cafe bistro cuisine takeaway;
    coffee tea drink cafe espresso latte : coffee tea drink caffeine decaf latte espresso;
    wine beer cocktail alcohol pub bar champagne : alcohol sober teetotal drink wine beer pregnant;
    doctor medicine medication pill painkiller antibiotic ibuprofen aspirin paracetamol amoxicillin
    prescribe prescription pharmacy supplement vitamin vaccine surgery sick ill fever headache pain
    dizzy cough symptom health medical hospital refill
    : allergy allergic medication mg mcg penicillin asthma diabetes migraine pregnant diagnosed
    warfarin inhaler insulin blood gp doctor health condition;
    tooth teeth toothache filling gum molar cavity braces : dentist dental orthodontist;
    eye glasses lenses vision : optician optometrist glasses lenses;
    workout exercise gym run jog hike marathon 5k 10k fitness squat yoga stretch sport
    : injury injured knee ankle shoulder hip physio asthma gym run marathon exercise fitness yoga;
    flight fly airline airport seat : seat aisle flight airline airport passport flyer;
    trip travel holiday vacation pack hotel abroad visa itinerary getaway
    : trip travel holiday vacation hotel passport flight visit stay;
    weather forecast nearby near commute taxi : live address based moved;
    commute : office train bus cycle drive;
    gift present surprise christmas : love like enjoy collect hobby fan favourite birthday;
    book read novel author audiobook : read novel author fiction book genre;
    film movie watch series tv netflix : film movie series horror comedy documentary genre watch;
    music song playlist album concert gig listen : music band jazz album singer listen;
    instrument rehearsal practise practice
    : piano guitar violin cello drums flute saxophone bass choir quartet band orchestra;
    language vocabulary vocab grammar phrase
    : learn speak fluent spanish french german italian portuguese japanese mandarin;
    hobby weekend bored : hobby enjoy play club;
    pet dog cat puppy kitten vet
    : pet vet dog cat puppy kitten rabbit beagle labrador retriever terrier spaniel collie poodle;
    car tyre tire brake engine garage mechanic mot fuel parking
    : car drive garage mechanic mot;
    heating radiator thermostat boiler : boiler heating furnace thermostat plumber landlord;
    leak tap faucet toilet drain pipe sink shower : plumber landlord;
    socket fuse wiring outlet : electrician landlord;
    lease tenancy rent deposit : landlord rent lease tenancy;
    afford budget spend money savings invest loan mortgage finances
    : budget saving salary income debt loan mortgage rent invest pension;
    bank transfer : bank account; tax : accountant tax freelance;
    install laptop computer terminal shell upgrade editor
    : linux ubuntu fedora debian arch macos mac macbook windows thinkpad vim neovim emacs editor;
    script code function program : python typescript javascript rust java code programming;
    family relatives : wife husband partner daughter son mother father sister brother mum mom dad;
    homework teacher pickup school : school teacher nursery;
    job cv resume linkedin bio signature profession : work job role engineer manager team;
    meeting schedule calendar availability : meeting standup hours schedule timezone;
    shoes boots trainers sneakers shirt jacket jeans dress clothes coat : size wear;
    plant garden flowers : garden allotment balcony plant pollen;
    sleep bed bedtime alarm wake : sleep bed wake insomnia;
    old age : born birthday aged"""

# Those of the facts' words that tell something lasting wherever a person uses them of themselves.
TELLING = frozenset(
    """
    allergy allergic vegetarian vegan pescatarian gluten coeliac celiac lactose halal kosher keto
    intolerant diabetes diabetic pregnant asthma migraine warfarin insulin penicillin medication
    teetotal sober decaf injured knee ankle physio dentist gp vet plumber electrician landlord
    mechanic accountant aisle passport salary mortgage linux ubuntu fedora debian macbook
    """.split()
)

# Words of any subject. A small memory cannot show that they are common.
_GENERAL = """
    add ago allow almost alone along already always amount another answer anyone area around away
    based become begin believe best bring care case cause certain change choose clear close common
    complete consider continue correct create current date decide detail difference down early
    enough everyone everything example experience fact fast fill follow form free front full fun
    general group half hand happen hard head hear high hold hour however important improve include
    information instead interest issue item kind large lead learn least leave less level life line
    list live long low main matter may might minute month move name near number often open order
    part per person pick piece place plan play point possible prefer probably problem provide quick
    quite rather read ready real reason recent result run second send sentence set short side simple
    since small soon sort stand state stay step stop story system text three top turn type under
    understand usual wait without word world write wrong suggest recommend four five ten"""


def is_general(word: str) -> bool:
    """Whether the word says little about a subject."""
    return stem(word, ENGLISH) in _general()


def synonyms(word: str) -> frozenset[str]:
    """The words that may stand for this one."""
    return _synonyms().get(stem(word, ENGLISH), frozenset())


def topic_words(word: str) -> frozenset[str]:
    """The words of the facts that may matter to a message with this word."""
    return _topics().get(stem(word, ENGLISH), frozenset())


@cache
def _general() -> frozenset[str]:
    return frozenset(stem(word, ENGLISH) for word in [*_GENERAL.split(), *EVERYDAY_WORDS])


@cache
def _synonyms() -> dict[str, frozenset[str]]:
    return _by_stem([(group, group) for group in _SYNONYMS.split(";")])


@cache
def _topics() -> dict[str, frozenset[str]]:
    return _by_stem([topic.partition(":")[::2] for topic in _TOPICS.split(";")])


def _by_stem(pairs: list[tuple[str, str]]) -> dict[str, frozenset[str]]:
    table: dict[str, frozenset[str]] = defaultdict(frozenset)
    for words, related in pairs:
        for word in words.split():
            table[stem(word, ENGLISH)] |= set(related.split())
    return dict(table)
