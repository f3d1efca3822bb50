"""Chooses which of a document's link addresses are shown, so that they do not fill its text."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ..model import Section
from .links import ADDED, ADDED_MARK, without_addresses

# How many characters the addresses of one host may take. All long addresses count as one host's.
# Web pages and mail have less, as most of their links come from a template.
DOCUMENT_ALLOWANCE, WEB_ALLOWANCE = 8000, 1000
_LONG = 120
# Of a host with more than that, only the links to something that a person may have to do.
_ACTIONS_ALLOWANCE = 3000
_PAY_OR_TRACK = re.compile(
    r"\b(?:pay(?:ments?)?|track(?:ing)?|invoices?|bills?|receipts?|parcels?|shipments?|(?:be)?zahl"
    r"(?:en|ung)|rechnung|sendung\w*|paiement|payer|régler|factu\w+|suiv(?:i|re)|colis|pag(?:ar?|o"
    r"|are|amento)|seguimiento|rastre\w+|fattura|traccia\w*|betal\w+|faktur\w+|volg je|spåra"
    r"|zapłać|оплат\w+|отслед\w+)\b|支払|追跡|請求書|付款|支付|결제",
    re.IGNORECASE,
)
_OTHER_ACTION = re.compile(
    r"\b(?:(?:your|my|view|manage) (?:order|booking|reservation|delivery|appointment|statement)"
    r"|tickets?|boarding pass|check.in|download|join|rsvp|confirm|cancel|reschedule|renew|return"
    r"|review (?:and sign|document)|bestellung|buchung|commande|pedido|reserva)\b",
    re.IGNORECASE,
)
_SMALL_PRINT = re.compile(
    r"(?:unsubscribe|opt.out|preferences|privacy|terms of|browser|view online|facebook|twitter"
    r"|instagram|linkedin|abmelden|abbestellen|désinscri|désabonn)[^|.]{0,20}\Z",
    re.IGNORECASE,
)
_HOST = re.compile(r"\w+:(?://)?([^/?#]*)")
_LABEL_CHARS, _SENTENCE_CHARS = 30, 100


class _Link(NamedTuple):
    address: str
    place: tuple[int, int]  # its section, and its offset there
    before: str  # the words on its line, back to the link before
    after: str

    @property
    def action(self) -> int:
        """How surely it leads to something to do, from 0 to 3."""
        label = self.before[-_LABEL_CHARS:]
        if _PAY_OR_TRACK.search(label):
            return 3
        if _PAY_OR_TRACK.search(f"{self.before} {self.after}"):
            return 2
        return int(bool(_OTHER_ACTION.search(label)))


def names_an_action(label: str) -> bool:
    return bool(_PAY_OR_TRACK.search(label) or _OTHER_ACTION.search(label))


def with_chosen_addresses(sections: list[Section], allowance: int) -> list[Section]:
    """The sections with the addresses that are worth showing, and with none in their places."""
    if not any(ADDED_MARK in section.text for section in sections):
        return sections
    by_host: dict[str, list[_Link]] = defaultdict(list)
    for link in _links(sections):
        host = _HOST.match(link.address)
        by_host[host[1] if host and len(link.address) <= _LONG else ""].append(link)
    shown = {link.place for links in by_host.values() for link in _chosen(links, allowance)}
    return [_finished(section, number, shown) for number, section in enumerate(sections)]


def _links(sections: list[Section]) -> Iterator[_Link]:
    for number, section in enumerate(sections):
        text, done = section.text, 0
        for found in ADDED.finditer(text) if section.unit != "row" else ():
            start, end = found.span()
            before = text[max(start - _SENTENCE_CHARS, done) : start].rpartition("\n")[2]
            after = re.split(r"[\n<.|]", text[end : end + _LABEL_CHARS])[0]
            link, done = _Link(found[1], (number, start), before, after), end
            if len(link.address) <= _LONG // 2 or link.action or not _SMALL_PRINT.search(before):
                yield link


def _chosen(links: list[_Link], allowance: int) -> Iterator[_Link]:
    """An address is given once in a section, after the label that best says what it is for."""
    is_crowded = sum(map(len, {link.address for link in links})) > allowance
    room, given = max(allowance, _ACTIONS_ALLOWANCE), set()
    for link in sorted(links, key=lambda link: -link.action):
        if (link.address, link.place[0]) in given:
            continue
        if not is_crowded or (link.action and (room := room - len(link.address)) >= 0):
            given.add((link.address, link.place[0]))
            yield link


def _finished(section: Section, number: int, shown: set[tuple[int, int]]) -> Section:
    def chosen(found: re.Match[str]) -> str:
        # In a sheet, each link is a value of its row.
        is_shown = section.unit == "row" or (number, found.start()) in shown
        return f" <{found[1]}>" if is_shown else ""

    text = ADDED.sub(chosen, section.text).replace(ADDED_MARK, "")
    where, heading = without_addresses(section.where), without_addresses(section.heading)
    return replace(section, text=text, where=where, heading=heading)
