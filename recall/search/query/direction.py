"""Detects who wrote to whom in a question about mail. It knows English wordings only."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from ...text.people import compared_form, name_words
from .intent import Role

if TYPE_CHECKING:
    from .parser import Term

_MAIL = re.compile(r"(?:e-?)?mails?|messages?|reply|replies|newsletters?")
_SENT = re.compile(r"wrote|sent|(?:e-?)?mailed|replied|forwarded")
_SEND = re.compile(r"write|send|e-?mail|forward")
_ABOUT_MAIL = re.compile("|".join(each.pattern for each in (_MAIL, _SENT, _SEND)))
_DETERMINERS = frozenset("the a an my our his her their".split())
_NO_NAMES = frozenset(
    "about regarding concerning re from by to on in that did was i me we us you".split()
)
_MAX_NAME_WORDS = 4


class Direction(NamedTuple):
    """The words that may name a message's sender and its recipient. It is false without any."""

    sender: frozenset[str] = frozenset()
    recipient: frozenset[str] = frozenset()

    def __bool__(self) -> bool:
        return bool(self.sender or self.recipient)


def direction_of(terms: Sequence["Term"]) -> Direction:
    """Who wrote to whom, in a query such as "email from A to B". `terms` include stop words."""
    words = [compared_form(term.text) for term in terms]
    if not any(map(_ABOUT_MAIL.fullmatch, words)):
        return Direction()
    sender: list[Term] = []
    recipient: list[Term] = []
    for at, word in enumerate(words):
        before, after = terms[:at][::-1], terms[at + 1 :]
        if word in ("from", "by"):
            sender += _name_at(after)
        elif word == "to":
            recipient += _name_at(after)
        elif _SENT.fullmatch(word) or (_SEND.fullmatch(word) and "did" in words[:at]):
            sender += _name_at(before)
            recipient += _name_at(after)
        elif word.endswith("'s") and any(map(_MAIL.fullmatch, words[at + 1 : at + 3])):
            sender += _name_at([terms[at], *before])
    return Direction(_words_of(sender), _words_of(recipient))


def _name_at(terms: Sequence["Term"]) -> list["Term"]:
    """The first few terms, as far as they may be a name. "Will" and "April" may begin one."""
    name: list[Term] = []
    for term in terms[: _MAX_NAME_WORDS + 1]:
        word = term.text.lower()
        if not name and word in _DETERMINERS:
            continue
        is_plain = term.role is Role.CONTENT and (not term.is_stop or len(word) == 1)
        is_no_name = word in _NO_NAMES or _ABOUT_MAIL.fullmatch(word)
        if is_no_name or term.role is Role.INTENT_ONLY or (name and not is_plain):
            break
        name.append(term)
    return name


def _words_of(name: list["Term"]) -> frozenset[str]:
    return frozenset().union(*(name_words(term.text) for term in name))
