"""Finds the words of a query that frame its question, and are not its subject.

They say how to answer ("Round to two places"), which file to look in ("according to the annual
report"), or which page.
"""

import re
from collections.abc import Iterator

from ...text.snippets import AnswerKind

_SENTENCE = re.compile(r"\S.*?(?:[.?!](?=\s+\S|[A-Z][a-z])|\n|$)")
_HOW_TO_ANSWER = re.compile(
    r"(?:(?:please|and|then|only|just) )*(?:"
    r"(?:answer|reply|respond) (?:in|with|as|using|only|briefly|yes)\b"
    r"|round (?:your|the|it|off|to)\b|format (?:it|as|your|the \w+ as)\b"
    r"|(?:write|give|return|express|represent|state|list|output)\b.{0,40}"
    r"\b(?:answer|an integer|(?:in|as an?) (?:\w+ )?(?:format|list|float|percentage|decimal))\b"
    r"|(?:keep|make) it (?:short|brief)|be (?:brief|concise|specific|precise)|(?:your|the) answer\b"
    r"|assume (?:that )?you|act as|you are an?\b|think step"
    r"|if\b.*(?:\bnot|n['’]t)\b.*\b(?:state|say|answer|return|write)\b)",
    re.IGNORECASE,
)
# In a long question these belong to the request. In a short one, any of them may be the subject.
_REQUEST = re.compile(
    r"\b(?:please|kindly|answer(?:ing)? (?:the|this)(?: following)?(?: question)?"
    r"|following question|(?:a response|respond) to the question"
    r"|(?:your )?(?:judge?ments?|answers?) (?=off|on|by)"
    r"|(?:information|details) (?:\w+ ){0,2}(?:provided|shown|outlined|stated)|rely(?:ing)? on"
    r"|assuming the perspective|calculate|compute|bas(?:ing|ed on)|primarily|using|utili[sz]e"
    r"|referencing|clearly|plainly|within|(?<=how )many|(?<=how )much)\b",
    re.IGNORECASE,
)
_LONG_QUESTION_WORDS, _MIN_WORDS_LEFT = 12, 4
_SOURCE = re.compile(
    r"\b(?:according to|as per|based on|in|from|of) (?:the|this|that|my|our|their|its|\w+['’]s) "
    r"(?P<words>(?:[\w-]+ ){0,3}?(?:report|document|paper|article|manual|handbook|guide(?:book)?"
    r"|filing|brochure|booklet|file|pdf))"
    # Not "in the manual gearbox".
    r"(?=\W*$|[.,?!:;]| (?:of|for|on|from|about|dated|by|that|which|is|are|was|how|what|and)\b)",
    re.IGNORECASE,
)
_PAGE = re.compile(
    r"\b(?:pages?|p\.|slides?) ?(?P<number>\d{1,5})\b"
    r"|\b(?:on|in|at|of|from) (?:the|its|\w+['’]s) "
    r"(?P<nth>cover|front|title|first|second|third|last) (?:page|slide)\b",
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
    if sum(len(each[0].split()) for each in sentences if each not in orders) >= _MIN_WORDS_LEFT:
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
