"""Reads the events of an iCalendar file, or the contacts of a vCard file."""

import quopri
import re
from base64 import b64decode
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from functools import partial
from typing import NamedTuple

from ..attachments import attach, include
from ..common.decoding import decode
from ..html import html_sections
from ..model import Document, Limits, Section
from .eml import decode_as

_KINDS = {"VEVENT": "event", "VTODO": "task", "VJOURNAL": "note", "VCARD": "contact"}
_LABELS = {
    "FN": "Name",
    "N": "Name",
    "ORG": "Organisation",
    "TEL": "Phone",
    "ADR": "Address",
    "BDAY": "Birthday",
    "DTSTART": "Start",
    "DTEND": "End",
    "RRULE": "Repeats",
    "RDATE": "Also on",
    "EXDATE": "Except",
    "URL": "URL",
    "X-ALT-DESC": "Description",
    "X-ABDATE": "Date",
    "X-ABRELATEDNAMES": "Related",
    "X-ABLABEL": "Label",
}
_TECHNICAL_PROPERTY = re.compile(
    r"X-(?!ANNIVERSARY|SPOUSE|MANAGER|ASSISTANT|SKYPE|SOCIALPROFILE|PHONETIC|MAIDEN)"
    r"|(?:VERSION|PRODID|UID|REV|DTSTAMP|CREATED|LAST-MODIFIED|SEQUENCE|TRANSP|CLASS|PRIORITY"
    r"|RECURRENCE-ID|PHOTO|LOGO|SOUND|KEY|CLIENTPIDMAP)$"
)
_DATED = frozenset("DTSTART DTEND DUE COMPLETED BDAY ANNIVERSARY RDATE EXDATE RRULE".split())
_CONTACT_TYPES = ("home", "work", "cell", "fax")
# A line may be folded in the middle of a UTF-8 character. Such a fold is removed before decoding.
_FOLD_IN_CHARACTER = re.compile(rb"(?<=[\x80-\xff])\r?\n[ \t](?=[\x80-\xbf])")
_PROPERTY = re.compile(r'(?:[\w-]+\.)?([\w-]+)((?:;(?>(?:"[^"]*"|[^":])*))?):(.*)', re.DOTALL)
_PARAMETER = re.compile(r';([\w-]+)=("[^"]*"|[^;]*)')
_ESCAPE = re.compile(r"\\(.)")
_COMPONENT = re.compile(r"((?>(?:\\.|[^\\;])*)\\?)(?:;|$)", re.DOTALL)
_DATE = re.compile(r"\b(\d{4})-?(\d\d)-?(\d\d)(?:T(\d\d):?(\d\d)(?::?\d\d)?(Z)?)?\b")
_HTML = re.compile(r"<(?:html|br|p|div|a href)\b", re.IGNORECASE)


class _Property(NamedTuple):
    name: str
    parameters: str
    value: str

    def parameter(self, *names: str) -> str:
        found = _PARAMETER.findall(self.parameters)
        return next((str(value).strip('"') for key, value in found if key.upper() in names), "")


class _Card(NamedTuple):
    kind: str
    properties: list[_Property]


def read(data: bytes, limits: Limits) -> Document:
    text = decode(_FOLD_IN_CHARACTER.sub(b"", data))
    document = Document()
    counts: Counter[str] = Counter()
    for card in _cards(text):
        if kind := _KINDS.get(card.kind):
            counts[kind] += 1
            include(document, _document(card, limits), f"{kind} {counts[kind]}")
        elif card.kind == "VCALENDAR":
            names = (each.value for each in card.properties if each.name == "X-WR-CALNAME")
            document.title = _unescaped(next(names, document.title))
    # A file with no cards is read as text: .vcf is also the Variant Call Format of genetics.
    return document if counts else Document([Section(text.rstrip(), unit="line")])


def _cards(text: str) -> list[_Card]:
    cards: list[_Card] = []
    unfinished: list[_Card] = []
    for line in _unfolded(text):
        if not (found := _PROPERTY.match(line)):
            # Some programs break a long note without folding it.
            if unfinished and (properties := unfinished[-1].properties):
                properties.append(_Property("", "", line))
        elif (name := found[1].upper()) == "BEGIN":
            cards.append(_Card(found[3].strip().upper(), []))
            unfinished.append(cards[-1])
        elif unfinished and name == "END":
            unfinished.pop()
        elif unfinished:
            unfinished[-1].properties.append(_Property(name, found[2], found[3]))
    return cards


def _unfolded(text: str) -> Iterator[str]:
    pieces: list[str] = []
    is_quoted = False
    for line in filter(None, text.split("\n")):
        if is_quoted and pieces[-1].endswith("=") and line.upper() != "END:VCARD":
            pieces[-1:] = [pieces[-1][:-1], line]
        elif pieces and line[0] in " \t":
            pieces.append(line[1:])
        else:
            yield "".join(pieces)
            pieces = [line.lstrip()]
            is_quoted = "QUOTED-PRINTABLE" in line.partition(":")[0].upper()
    yield "".join(pieces)


def _document(card: _Card, limits: Limits) -> Document:
    names = {each.name for each in card.properties if each.value}
    duplicates = {a for a, b in (("N", "FN"), ("X-ALT-DESC", "DESCRIPTION")) if b in names}
    attachments, lines, heading, is_shown = Document(), [], "", True
    for each in card.properties:
        if each.name:
            is_shown = each.name in _LABELS or not _TECHNICAL_PROPERTY.match(each.name)
            is_shown &= each.name not in duplicates
        if not is_shown:
            continue
        if "BASE64" in each.parameters.upper() or each.parameter("ENCODING").upper() == "B":
            name = each.parameter("FILENAME", "X-FILENAME", "X-APPLE-FILENAME") or "unnamed"
            attach(attachments, name, len(each.value), partial(b64decode, each.value), limits)
        elif value := _value(each):
            lines.append(f"{_label(each)}: {value}" if each.name else value)
            if each.name in ("SUMMARY", "FN", "N"):
                heading = " ".join(value.split())
    own = Section("\n".join(lines), heading=heading)
    return Document([own, *attachments.sections], gaps=attachments.gaps)


def _label(field: _Property) -> str:
    label = _LABELS.get(field.name) or field.name.removeprefix("X-").capitalize()
    if field.name not in ("TEL", "EMAIL", "ADR", "LABEL"):
        return label
    places = ", ".join(place for place in _CONTACT_TYPES if place in field.parameters.lower())
    return f"{label} ({places})" if places else label


def _value(field: _Property) -> str:
    value = field.value
    if "QUOTED-PRINTABLE" in field.parameters.upper():
        value = decode_as(quopri.decodestring(value.encode()), field.parameter("CHARSET"))
    if field.name in _DATED:
        return _dates(field)
    if field.name in ("N", "ADR", "ORG"):
        parts = [_unescaped(part).strip() for part in _COMPONENT.findall(value)]
        if field.name == "N":  # family, given, middle, prefix, suffix
            return " ".join(filter(None, [*parts[3:4], *parts[1:3], *parts[:1], *parts[4:]]))
        return ", ".join(filter(None, parts))
    value = re.sub(r"(?i)^(?:mailto|tel):|^_\$!<|>!\$_$", "", _unescaped(value)).strip()
    if _HTML.search(value):
        value = "\n".join(each.text for each in html_sections(value.replace("\n", "<br>")))
    person = field.parameter("CN")
    return f"{person} <{value}>" if person and person != value else value


def _unescaped(value: str) -> str:
    return _ESCAPE.sub(lambda found: "\n" if found[1] in "nN" else found[1], value)


def _dates(field: _Property) -> str:
    def rewrite(found: re.Match[str]) -> str:
        year, month, day, hour, minute, is_utc = found.groups()
        if hour:
            zone = "UTC" if is_utc else field.parameter("TZID")
            return f"{year}-{month}-{day} {hour}:{minute} {zone}".rstrip()
        if field.name == "DTEND":  # an all-day event stores the day after its last
            with suppress(ValueError, OverflowError):
                return str(date(int(year), int(month), int(day)) - timedelta(days=1))
        return f"{year}-{month}-{day}"

    value = _DATE.sub(rewrite, field.value)
    if field.name != "RRULE":
        return value
    return value.replace("FREQ=", "").replace("=", " ").replace(";", ", ").lower()
