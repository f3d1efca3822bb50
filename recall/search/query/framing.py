"""Finds the words of a query that frame its question, and are not its subject.

They say how to answer ("Round to two places"), which file to look in ("according to the annual
report"), or which page.
"""

import re
from collections.abc import Iterator

from ...text.snippets import AnswerKind

_SENTENCE = re.compile(r"\S.*?(?:[.?!](?=\s+\S|[A-Z][a-z])|\n|$)")
_HOW_TO_ANSWER = re.compile(
    r"(?:(?:please|and|then|only|just) )*"
    r"(?:(?:answer|reply|respond) (?:in|with|as|using|only|briefly|yes)\b|round\b"
    r"|format (?:the|it|as|your)"
    r"|(?:write|give|return|express|represent|state|list|output)\b.{0,40}\b(?:answer|format|integer"
    r"|list|float|percentage|decimal)|(?:keep|make) it\b|be (?:brief|concise|specific|precise)"
    r"|(?:your|the) answer|for example|e\.g\b|assume (?:that )?you|act as|you are an?\b|think step"
    r"|if\b.*\b(?:state|say|explain|answer|return|write|tell me)\b)",
    re.IGNORECASE,
)
# In a long question these belong to the request. In a short one, any of them may be the subject.
_REQUEST = re.compile(
    r"\b(?:answers?|answering|questions?|response|respond|please|kindly|information|provided"
    r"|details|shown|rely(?:ing)?|assum(?:e|ing)|perspective|calculate|compute|bas(?:ing|ed)"
    r"|judge?ments?|primarily|using|utili[sz]e|referencing|outlined|clearly|plainly|following"
    r"|within|integer|float|many|much)\b",
    re.IGNORECASE,
)
_LONG_QUESTION_WORDS = 12
_SOURCE = re.compile(
    r"\b(?:according to|as per|based on|in|from|of) (?:the|this|that|my|our|their|its|\w+['’]s) "
    r"(?P<words>(?:[\w-]+ ){0,3}?(?:report|document|paper|article|manual|handbook|guide(?:book)?"
    r"|filing|brochure|booklet|file|pdf))\b(?! (?:card|size|format|type|name))",
    re.IGNORECASE,
)
_PAGE = re.compile(
    r"\b(?:pages?|p\.|slides?) ?(?P<number>\d{1,5})\b"
    r"|\b(?P<nth>cover|front|title|first|second|third|last) (?:page|slide)\b",
    re.IGNORECASE,
)
_NTH = {"second": 2, "third": 3, "last": -1}
_ANSWER_KINDS: dict[AnswerKind, str] = {
    "amount": r"how much(?! (?:notice|time|longer|leave|holiday))|wie ?viel|combien|cuánto|quanto"
    r"|what(?:['’]s| is| was) (?:the|my|our) (?:total|amount|balance|cost|price)",
    "date": r"when|wann|quand|cuándo|quando|what (?:date|day)",
}

Stretch = tuple[int, int]


def instructions(text: str) -> Iterator[Stretch]:
    """The sentences and words that say how to answer."""
    sentences = list(_SENTENCE.finditer(text))
    orders = [each for each in sentences if "?" not in each[0] and _HOW_TO_ANSWER.match(each[0])]
    if len(orders) < len(sentences):
        yield from (each.span() for each in orders)
    if len(text.split()) >= _LONG_QUESTION_WORDS:
        yield from (each.span() for each in _REQUEST.finditer(text))


def descriptions_of_the_file(text: str) -> Iterator[Stretch]:
    """The words that say which file or page to look in. They need not be on that page."""
    yield from (each.span("words") for each in _SOURCE.finditer(text))
    yield from (each.span() for each in _PAGE.finditer(text))


def answer_kind(text: str) -> AnswerKind:
    """What a question asks for, where its answer can be told by its shape."""
    kinds = _ANSWER_KINDS.items()
    return next((kind for kind, words in kinds if re.search(rf"(?i)\b(?:{words})\b", text)), "")


def pages_named(text: str) -> tuple[int, ...]:
    """The numbers of the pages or slides that the text names. The last page is -1."""
    found = _PAGE.finditer(text)
    return tuple(int(each["number"] or _NTH.get(each["nth"].lower(), 1)) for each in found)
