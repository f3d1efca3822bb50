"""The British and American spellings of English words.

Only -ise and -ize follow a rule. The rest are listed, since rules would pair "four" with "for".
"""

import re
from collections.abc import Iterator
from functools import cache

from .languages import ENGLISH, stem

# Parts of words, so that "colour" also serves "discoloured".
_OUR = """
    arbour ardour armour behaviour candour clamour colour demeanour enamour endeavour favour fervour
    flavour glamour harbour honour humour labour neighbour odour parlour rancour rigour rumour
    saviour savour splendour succour tumour valour vapour vigour
"""
_RE = """
    calibre centre fibre goitre litre lustre meagre metre mitre ochre sabre sceptre sepulchre sombre
    spectre theatre louvre
"""
_LIGATURES = """
    aemi aesthe aetiol amoeb apnoea archaeo caesar caesium coeliac faec foet gynaec haem homoeo
    mediaev oedem oesoph oestr paedi paedo palaeo rrhoea dyspnoea
"""
_OTHERS = """
    defenc/defens offenc/offens licenc/licens pretenc/pretens practis/practic
    alogue/alog aloguing/aloging alogued/aloged programme/program gramme/gram
    centred/centered centring/centering manoeuvre/maneuver manoeuvred/maneuvered
    manoeuvring/maneuvering manoeuvra/maneuvera mitred/mitered
    jewellery/jewelry jeweller/jeweler counsellor/counselor councillor/councilor
    woollen/woolen libellous/libelous medallist/medalist panellist/panelist tranquilli/tranquili
    skilful/skillful wilful/willful instalment/installment chilli/chili marvellous/marvelous
    aluminium/aluminum aeroplane/airplane ageing/aging artefact/artifact cosy/cozy cosie/cozie
    grey/gray judgement/judgment acknowledgement/acknowledgment mould/mold moult/molt
    moustache/mustache omelette/omelet plough/plow pyjama/pajama sceptic/skeptic smoulder/smolder
    speciality/specialty specialities/specialties sulph/sulf yoghurt/yogurt doughnut/donut
    liquorice/licorice furore/furor adviser/advisor aerofoil/airfoil rouble/ruble
    chequebook/checkbook paycheque/paycheck chequered/checkered carburettor/carburetor
    mollusc/mollusk pedlar/peddler titbit/tidbit whisky/whiskey dialled/dialed dialling/dialing
    trialled/trialed trialling/trialing
"""
# These count only as whole words: "tired" has nothing to do with "tyre".
_WHOLE = """
    cheque/check tyre/tire kerb/curb draught/draft storey/story storeys/stories mum/mom axe/ax
    dependant/dependent gaol/jail
"""
# Spellings whose stems other words have too, as "literal" has that of "liter".
_WITH_SHARED_STEM = frozenset(
    word + plural
    for word in """
        adviser analog arbor caliber calibre check curb defense dependent draft liter meter offense
        practice practiced practicing pretense skillful specialities speciality specialties
        specialty skillfully tire willful willfully
    """.split()
    for plural in ("", "s")
)
# These are mostly other words than the British one.
_DOUBTFUL = frozenset("check curb dependent draft meter stories story".split())
_ENDING = r"(?=(?:e[ds]?|ers?|ing(?:ly)?|abl[ey]|ability|ation(?:s|al|ally)?|ance|ant|ement)$)"
# Three letters must come before it, which rules out "prise" and "seize".
_ISE = re.compile(rf"(?:(?<=[a-z]{{3}}i)|(?<=[a-z]{{2}}ly))[sz]{_ENDING}")
SPELLING_SUFFIX = "."  # no other term ends with it


def spelling_term(word: str, own_stem: str) -> str:
    """An extra index term for a spelling that its stem would not tell from other words, or "".

    With it, "tyre" finds "tires" but not "tired", and "authorise" "authorize" but not "author".
    """
    if word in _WITH_SHARED_STEM or ("iz" in word and "iz" not in own_stem and _ISE.search(word)):
        return own_stem + SPELLING_SUFFIX
    return ""


def other_spellings(word: str) -> Iterator[tuple[str, bool]]:
    """The index terms of a lower-case word's other spellings, and whether each surely is one."""
    own = stem(word, ENGLISH)
    for spelling in sorted(_respelt(word)):
        if (other := stem(spelling, ENGLISH)) != own:
            is_sure = _DOUBTFUL.isdisjoint([spelling, spelling.removesuffix("s")])
            yield spelling_term(spelling, other) or other, is_sure


def _respelt(word: str) -> set[str]:
    """Some are no words, such as "labouratory", and those find nothing."""
    pattern, others = _listed()
    swapped = pattern.sub(lambda part: others[part[0]], word)
    return {
        spelling
        for each in (word, swapped)
        for spelling in (each, _ISE.sub("s", each), _ISE.sub("z", each))
    }


@cache
def _listed() -> tuple[re.Pattern[str], dict[str, str]]:
    """A pattern for the listed spellings, and the other spelling of each."""
    parts = _both_ways(
        [
            *(f"{part}/{part.replace('our', 'or')}" for part in _OUR.split()),
            *(f"{part}/{part[:-2]}er" for part in _RE.split()),
            *(f"{part}/{re.sub('[ao]e', 'e', part, count=1)}" for part in _LIGATURES.split()),
            *_OTHERS.split(),
        ]
    )
    whole = _both_ways(_WHOLE.split())
    longest_first = sorted(parts, key=len, reverse=True)
    return re.compile("|".join([f"^(?:{'|'.join(whole)})(?=s?$)", *longest_first])), parts | whole


def _both_ways(pairs: list[str]) -> dict[str, str]:
    american = dict(pair.split("/") for pair in pairs)
    return american | {other: british for british, other in american.items()}
