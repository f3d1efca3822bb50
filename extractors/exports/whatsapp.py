"""Reads a chat that WhatsApp has exported as text, on iOS or Android."""

import datetime
import re
from itertools import islice

from ..model import Document
from .chat import Message, chat_sections, with_struck_text
from .whatsapp_times import days_of, stamp_of

_DIRECTION_MARKS = "\u200e\u200f\u061c\u202a\u202b\u202c\u2066\u2067\u2068\u2069\ufeff"
_DIRECTION_MARK = re.compile(f"[{_DIRECTION_MARKS}]")
_OPENING = re.compile(rf"[\s{_DIRECTION_MARKS}]*+(?P<bracket>\[)?[{_DIRECTION_MARKS}]*+\d")
_IOS = re.compile(r"^\[(\d[^\]\n]{8,50})\][ \xa0]", re.MULTILINE)
_ANDROID = re.compile(r"^(\d[^\n]{8,50}?)[ \xa0][-–][ \xa0]", re.MULTILINE)
_SPEAKER = re.compile(r"([^:\n]{1,80}):(?:[ \xa0]|$)", re.MULTILINE)
# A program's log has the same shape, with a level or a module where the speaker would be.
_LOGGER = re.compile(
    r"\b(?:TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|FATAL|CRITICAL)\b|\w\[\d+\]|\w=\w"
    r"|^(?i:debug|info|warn(?:ing)?|error)$"
)
_LOG_TIME = re.compile(r"\d{4}[-/]\d\d[-/]\d\d \d\d:\d\d:\d\d")
_EXPORT_NAME = re.compile(r"whatsapp|_chat", re.IGNORECASE)
_SAMPLED = 200


def read(text: str, name: str) -> Document | None:
    """None if the text is not such a chat."""
    if not (opening := _OPENING.match(text)):
        return None
    pattern = _IOS if opening["bracket"] else _ANDROID
    # iOS puts a direction mark before each of its notices.
    shows_origin = "\u200e" in text or _EXPORT_NAME.search(name)
    text = _DIRECTION_MARK.sub("", text).lstrip()
    if not ((first := pattern.match(text)) and (model := stamp_of(first[1]))):
        return None
    if _LOG_TIME.match(first[1]) and not shows_origin:
        return None
    # A date that someone typed or pasted at the start of a line is seldom in the export's style.
    headers = [
        (each, stamp)
        for each in pattern.finditer(text)
        if (stamp := stamp_of(each[1])) and stamp.style == model.style
    ]
    sampled = (_SPEAKER.match(text, header.end()) for header, _ in islice(headers, _SAMPLED))
    speakers = [found[1] for found in sampled if found]
    is_chat = 4 * len(speakers) > min(len(headers), _SAMPLED) or len(speakers) > 20
    if not is_chat or 4 * sum(bool(_LOGGER.search(each)) for each in speakers) > len(speakers):
        return None
    days = days_of([stamp for _, stamp in headers])
    dated = [
        (header, datetime.datetime.combine(day, stamp.time), other)
        for (header, stamp), (day, other) in zip(headers, days, strict=True)
        if day
    ]
    if not dated or dated[0][0].start():
        return None
    ends = [*(header.start() for header, _, _ in dated[1:]), len(text)]
    messages = (
        Message(sent, *_speaker_and_text(text[header.end() : end]), other)
        for (header, sent, other), end in zip(dated, ends, strict=True)
    )
    return Document(chat_sections(messages))


def _speaker_and_text(message: str) -> tuple[str, str]:
    speaker = _SPEAKER.match(message)
    text = with_struck_text(message[speaker.end() :] if speaker else message)
    return speaker[1] if speaker else "", text
