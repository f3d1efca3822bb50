"""What does a question ask for? Its words become phrases of index terms."""

import re
from dataclasses import dataclass
from itertools import groupby, pairwise

from ..text.stopwords import STOP_WORDS
from ..text.words import Word, is_unspaced, joined_words, words

MOST_TERMS = 48
_LONGEST_PHRASE = 24
# After these, a stop word is a noun: "my will".
_DETERMINERS = frozenset({"my", "our", "his", "her", "their", "the"})
_ALSO_NOUNS = frozenset({"will", "can", "mine"})


@dataclass(frozen=True, slots=True)
class Term:
    """One thing sought. `INV-4471` and `o'brien` are each one, with their parts in order."""

    text: str  # as typed
    phrase: str
    is_stop: bool = False
    # Words that only punctuation joins ("rent/deposit") are sought apart if never found together.
    parts: tuple["Term", ...] = ()
    # The term that a document has only if it spells this with punctuation too.
    joined: str = ""


@dataclass(frozen=True, slots=True)
class Query:
    terms: list[Term]
    # Neighbouring terms as one phrase, with the stop words between them.
    pairs: dict[str, tuple[Term, Term]]
    is_cut_short: bool


def parse(text: str) -> Query:
    typed = _terms(text)
    content = [index for index, term in enumerate(typed) if not term.is_stop]
    sought = content or list(range(len(typed)))
    distinct: dict[str, Term] = {}
    for index in sought:
        distinct.setdefault(typed[index].phrase, typed[index])
    pairs = {}
    for first, second in pairwise(sought[:MOST_TERMS]):
        phrase = " ".join(f"{t.phrase} {t.joined}".strip() for t in typed[first : second + 1])
        if second - first <= 3 and "*" not in phrase:
            pairs[phrase] = typed[first], typed[second]
    return Query(list(distinct.values())[:MOST_TERMS], pairs, len(distinct) > MOST_TERMS)


def _terms(text: str) -> list[Term]:
    terms: list[Term] = []
    shouting = text.isupper()
    for token in text.split():
        for unspaced, group in groupby(words(token), lambda word: is_unspaced(word.term)):
            if unspaced:
                terms += _character_pairs(token, list(group))
            else:
                before = terms[-1].text.lower() if terms else ""
                terms.append(_compound(token, list(group)[:_LONGEST_PHRASE], before, shouting))
    return terms


def _compound(token: str, run: list[Word], before: str, shouting: bool) -> Term:
    text = token[run[0].start : run[-1].end]
    plain = text.lower().replace("’", "'")
    is_name = (text.isupper() and len(text) > 1 and not shouting) or (
        plain in _ALSO_NOUNS and before in _DETERMINERS
    )
    parts: tuple[Term, ...] = ()
    if len(run) > 1 and not re.search(r"\d|['’ʼ]", text):
        parts = tuple(_compound(token, [word], "", shouting) for word in run)
    phrase = " ".join(word.term for word in run)
    joined = next((word.term for word in joined_words(text) if word[1:] == (0, len(text))), "")
    return Term(text, phrase, plain in STOP_WORDS and not is_name, parts, joined)


def _character_pairs(token: str, run: list[Word]) -> list[Term]:
    terms = []
    for index, word in enumerate(run):
        text = token[word.start : word.end]
        if len(text) == 2:
            terms.append(Term(text, word.term))
        elif index == 0 or run[index - 1].end != word.end:
            terms.append(Term(text, f"{word.term}*"))  # a character alone begins many pairs
    return terms
