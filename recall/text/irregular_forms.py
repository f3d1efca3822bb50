"""The forms of English words that a stemmer cannot connect, such as "buy" and "bought"."""

from functools import cache

from .languages import ENGLISH, stem

# Forms that are mostly another word, such as "left", "saw", "rose" and "lay", are left out.
_FAMILIES = """
    become/became begin/began/begun bite/bitten break/broke/broken bring/brought build/built
    buy/bought catch/caught choose/chose/chosen come/came draw/drew/drawn drink/drank/drunk
    drive/drove/driven eat/ate/eaten fall/fell/fallen feed/fed feel/felt fight/fought find/found
    fly/flew/flown forget/forgot/forgotten freeze/froze/frozen get/got/gotten give/gave/given
    go/went/gone grow/grew/grown hear/heard hide/hid/hidden hold/held keep/kept know/knew/known
    learn/learnt lend/lent lose/lost make/made meet/met pay/paid ride/rode/ridden run/ran say/said
    see/seen sell/sold send/sent sing/sang/sung sit/sat sleep/slept speak/spoke/spoken spend/spent
    steal/stole/stolen swim/swam take/took/taken teach/taught tell/told think/thought
    throw/threw/thrown wake/woke/woken wear/wore/worn win/won write/wrote/written
    child/children foot/feet man/men mouse/mice tooth/teeth wife/wives woman/women
"""


@cache
def irregular_stems() -> dict[str, frozenset[str]]:
    """Maps the stem of each form to the stems of all of that word's forms."""
    families = (
        frozenset(stem(form, ENGLISH) for form in family.split("/")) for family in _FAMILIES.split()
    )
    return {each: family for family in families for each in family}
