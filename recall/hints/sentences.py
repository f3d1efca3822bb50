"""Splits a chat message into sentences, and reads from each whether it is about the person.

It needs no index, so a server's client can use it too.
"""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from ..text.languages import ENGLISH, language_of_query, stop_words
from ..text.normalisation import is_unspaced, lower
from ..text.stopwords import REQUEST_WORDS, STOP_WORDS, UNSPACED_STOP_WORDS
from ..text.tokenizer import tokenize
from .cues import trim_middle

_MAX_SENTENCES, _MAX_EVERYDAY_WORDS, _MAX_EVERYDAY_CHARS = 8, 16, 240
_MAX_NOUN_PHRASE = 2  # words after "my" or "the"

_SENTENCE_END = re.compile(
    r"(?<=[.!?;])(?<!\b[DM]r\.)(?<!\bMrs\.)(?<!\b[A-Z]\.)\s+|(?<=[。！？])|\n"
)
_QUOTED = re.compile(r'```.*?(?:```|$)|["“][^"“”]{40,}(?:["”]|$)|^\s*>[^\n]*', re.DOTALL | re.M)
_MY = (
    r"my|our|mein\w*|unser\w*|mon|ma|mes|notre|nos|mis?|nuestr[oa]s?|mi[oae]|miei|meus?|minhas?"
    r"|mijn|onze|min[ae]?|mitt|m[oóů]j\w*|benim|saya|мо[йяеёию]\w*|наш\w*|μου|שלי|मेर[ाीे]"
)
_OWNS = re.compile(_MY, re.IGNORECASE)
# "Where do I work?" is about the person. "How do I boil an egg?" is about anyone.
_ABOUT_ONESELF = re.compile(
    rf"\b(?:{_MY}|mine|myself|ich|wir|je|j(?=['’])|nous|ik|jag|jeg|yo|soy|tengo|io|eu|я|меня|мне)\b"
    r"|(?<!how do )(?<!how can )(?<!how would )(?<!\bas )\b(?:i|we)\b"
    r"(?!(?: want| need|['’]d like| would like) (?:you|to know))"
    r"|\b(?:(?:safe|ok|okay|good|bad|right|fine|suitable) for|about|near|suits?) (?:me|us)\b"
    r"|[我私僕]|ฉัน|ผม|(?<!\w)(?:내|제|나는|저는)(?!\w)",
    re.IGNORECASE,
)
_REQUEST = re.compile(
    r"(?:please |(?:can|could) you )*(?:make|write|draft|turn|put|prepare|plan|book|order|buy|find"
    r"|send|email|text|call|add|cancel|schedule|update|start|run|deploy|check|renew|pay|help)\b",
    re.IGNORECASE,
)
_IMPLIES_I = re.compile(
    r"(?:just|been|need|got|off to|thinking|feeling|planning|heading|going|looking|having|making"
    r"|cooking|baking|flying|driving|meeting|seeing|visiting|let['’]s)\b",
    re.IGNORECASE,
)
_RECALLS = re.compile(
    r"\b(?:remember|remind me (?!to)|last time|the other day|usual|as always|again\W*$"
    r"|you (?:said|told|mentioned|recommended|suggested|gave|found)"
    r"|did you (?:say|tell|mention|recommend|suggest))",
    re.IGNORECASE,
)
_REFERS_BACK = re.compile(
    r"\b(?:he|she|him|his|hers?|they|them|their|its?|there|th(?:at|is) one|sie|ihre?[nm]?|er"
    r"|seine?[nm]?|elle|il|son|sa|ses|ella|él|sus?|su[oa]|haar|hij|он|она|е[её]|его)\b"
    r"|\bthat\W*$|[他她彼]|^\W*(?:and|(?:what|how) about|und|et|y|а|и)\b",
    re.IGNORECASE,
)
_ASKS_FOR_ADVICE = re.compile(
    r"\b(?:suggest\w*|recommend\w*|ideas?|plan|book|order|pick|find|should|safe|ok|okay"
    r"|any good|around here|tonight|weekend|tomorrow|recipes?|(?:give|make|get|quiz) me)\b",
    re.IGNORECASE,
)
# Without a word about the person, these ask about the world or about the agent.
_IMPERSONAL = re.compile(
    r"^\W*(?:what if|how to|(?:do|are|were) you (?!know)\w+|what(?: is|['’]?s) an?|tell me an?"
    r"|look up|(?:why|what (?:kinds?|types?) of|(?:what|how) (?:do|does|can|would|should)(?! i\b))"
    r"(?!.* the \w+(?: \w+)?\W*$))\b"
    r"|\b(?:your|ever|nearest|closest|given|following|highest|cheapest|facts?|jokes?)\b",
    re.IGNORECASE,
)
_PAST = re.compile(
    r"\b(?:before|previous\w*|former\w*|used? to|old|earlier|last|was|were|did|had|ago|ever|ex"
    r"|chang\w+|switch\w+|histor\w+|(?:19|20)\d\d)\b",
    re.IGNORECASE,
)
_CONTRACTION = re.compile(r"\b\w+n['’]t\b|['’](?:m|d|ll|re|ve)\b", re.IGNORECASE)
_ARTICLES = frozenset({"the", "der", "die", "das", "den", "le", "la", "el", "il", "het"})


class Kind(IntEnum):
    """How likely a sentence is to need memory, by its wording alone."""

    OTHER = 0  # part of a long task, or of pasted text
    ASIDE = 1  # about the person, but within such a task or text
    EVERYDAY = 2  # short, as "the dog is limping" is
    PERSONAL = 3  # about the person, or about what was said before


class Word(NamedTuple):
    """A word of a sentence that may be about its subject."""

    text: str  # in lower case
    name: tuple[str, ...] = ()  # the capitalised words that it is one of: "Alan Turing"
    is_owned: bool = False  # "my dentist", "my weekly report"
    is_definite: bool = False  # "the boiler"


class Sentence(NamedTuple):
    """One sentence of a message."""

    text: str
    kind: Kind
    words: tuple[Word, ...]
    language: str
    stands_out: bool  # it is a short question, or most of a short message
    asks_for_advice: bool
    is_request: bool  # the whole message is one order, such as "make a study schedule"
    refers_back: bool  # "and when is her birthday?"
    may_ask_about_the_past: bool


def sentences_of(message: str) -> list[Sentence]:
    """The sentences at the two ends of a message, where a request about pasted text stands."""
    text = _QUOTED.sub("\n", trim_middle(message))
    parts = [part.strip() for part in _SENTENCE_END.split(text) if part.strip()]
    if len(parts) > _MAX_SENTENCES:
        del parts[_MAX_SENTENCES // 2 : -_MAX_SENTENCES // 2]
    is_short = len(message) <= _MAX_EVERYDAY_CHARS and "\n\n" not in message.strip()
    sentences = [_read(part, is_short, is_alone=len(parts) == 1) for part in parts]
    asides = sum(each.kind in (Kind.ASIDE, Kind.PERSONAL) for each in sentences)
    if not is_short and 2 * asides >= len(sentences) and "\n\n" not in message.strip():
        # However long it is, this is the person talking about themselves.
        return [s._replace(kind=Kind.PERSONAL) if s.kind is Kind.ASIDE else s for s in sentences]
    if is_short and any(each.kind is Kind.PERSONAL for each in sentences):
        # "I'm locked out. Does anyone have a key?"
        return [
            each._replace(kind=Kind.PERSONAL) if each.kind and part.endswith("?") else each
            for part, each in zip(parts, sentences, strict=True)
        ]
    return sentences


def may_need_memory(message: str) -> bool:
    """Whether the wording leaves a fair chance that something remembered bears on the message."""
    return any((each.kind or each.stands_out) and each.words for each in sentences_of(message))


def exchange_if_needed(message: str, exchange: Sequence[str]) -> list[str]:
    """The ends of the previous message and reply, if this message refers back to them."""
    refers_back = any(sentence.refers_back for sentence in sentences_of(message))
    return [trim_middle(text) for text in exchange[-2:]] if refers_back else []


def _read(text: str, is_in_a_short_message: bool, *, is_alone: bool) -> Sentence:
    # Beside other sentences, a remark must be shorter to be taken for everyday talk.
    most_words = _MAX_EVERYDAY_WORDS if is_alone else _MAX_EVERYDAY_WORDS // 2
    is_question = text.endswith(("?", "？")) and len(text.split()) <= _MAX_EVERYDAY_WORDS
    is_short = is_in_a_short_message and (is_question or len(text.split()) <= most_words)
    if _ABOUT_ONESELF.search(text) or _RECALLS.search(text) or _IMPLIES_I.match(text):
        kind = Kind.PERSONAL if is_in_a_short_message or is_question else Kind.ASIDE
    else:
        kind = Kind.EVERYDAY if is_short and not _IMPERSONAL.search(text) else Kind.OTHER
    language = language_of_query(re.findall(r"\w+", lower(text)), STOP_WORDS) or ENGLISH
    return Sentence(
        text=text,
        kind=kind,
        words=tuple({word.text: word for word in _words(text, language)}.values()),
        language=language,
        stands_out=is_question or (is_in_a_short_message and (is_alone or is_short)),
        asks_for_advice=is_in_a_short_message and bool(_ASKS_FOR_ADVICE.search(text)),
        is_request=is_alone and bool(_REQUEST.match(text)),
        refers_back=is_short and bool(_REFERS_BACK.search(text)),
        may_ask_about_the_past=language != ENGLISH or is_unspaced(text) or bool(_PAST.search(text)),
    )


def _words(text: str, language: str) -> Iterator[Word]:
    text, ignored = _CONTRACTION.sub("", text), stop_words(language)
    asking = {at for each in UNSPACED_STOP_WORDS.finditer(text) for at in range(*each.span())}
    names = {at: tuple(lower(text[a:b]).split()) for a, b in _names(text) for at in range(a, b)}
    determiner, distance = "", 0
    for token in tokenize(text):
        word, distance = lower(token.text), distance + 1
        if word in ignored or _OWNS.fullmatch(word):
            determiner, distance = word, 0
        elif is_unspaced(word):
            if not asking.issuperset(range(token.start, token.end)):
                yield Word(word)
        elif len(word) > 1 and word not in REQUEST_WORDS:
            before = determiner if distance <= _MAX_NOUN_PHRASE else ""
            is_owned = bool(_OWNS.fullmatch(before))
            yield Word(word, names.get(token.start, ()), is_owned, before in _ARTICLES)


def _names(text: str) -> list[tuple[int, int]]:
    """Each run of capitalised words. The first word of a sentence has a capital anyway."""
    shape = "".join("A" if c.isupper() else "a" if c.isalpha() else c for c in text)
    return [name.span() for name in re.finditer(r"(?<=\W)Aa\w*(?: Aa\w*)*", shape)]
