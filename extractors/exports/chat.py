"""Sets out a chat's messages by day, each as "2026-03-14 09:05 Ada: text"."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ..common.decoding import clean_text
from ..model import Section

_STRUCK = re.compile(r"(?<![^\s(*_])~([^\s~](?:[^~\n]*[^\s~])?)~(?![^\s.,;:!?)*_])")


class Message(NamedTuple):
    """One message. Its time is local."""

    sent: datetime.datetime | None
    speaker: str  # empty for the program's own notices
    text: str
    other_day: datetime.date | None = None  # its other reading, if the day and month are in doubt


def chat_sections(messages: Iterable[Message], chat: str = "") -> list[Section]:
    """A section for each day, the oldest first. `chat` is its name in a file of several chats.

    recall/text/passages.py takes a passage's day from these places, and a time from these lines.
    """
    days: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for sent, speaker, text, other_day in messages:
        if text := clean_text(text).strip():
            day = f"sent {sent.date()}" if sent else "undated"
            time = f"{sent:%Y-%m-%d %H:%M} " if sent else ""
            said = f"{' '.join(speaker.split())}: {text}" if speaker else text
            # With the month's name above it, "plumber in March" finds March's message.
            heading = f"{chat} > {sent:%B %Y}".removeprefix(" > ") if sent else chat
            days[f"{day} or {other_day}" if other_day else day, heading].append(time + said)
    prefix = f"chat {chat}, " if chat else ""
    return [
        Section("\n".join(texts), prefix + day, heading=heading)
        for (day, heading), texts in sorted(days.items())
    ]


def local_time(seconds: float) -> datetime.datetime:
    """Exports count from 1970 in UTC. People remember the time where they live."""
    return datetime.datetime.fromtimestamp(seconds)


def lines(parts: Iterable[str | None]) -> str:
    """The parts that have text, without repeats."""
    return "\n".join(dict.fromkeys(filter(None, parts)))


def attached(name: str) -> str:
    """How a file that was sent is shown. The export keeps the file itself beside the chat."""
    return f"(attached: {name.rpartition('/')[2]})"


def with_struck_text(text: str) -> str:
    """Slack and WhatsApp strike text out as ~450~."""
    return _STRUCK.sub(r"~~\1~~", text) if "~" in text else text


def texts_in(value: Any, key: str = "") -> Iterator[tuple[str, str]]:
    """Every string at any depth, with the nearest key."""
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from texts_in(inner, name)
    elif isinstance(value, list):
        for inner in value:
            yield from texts_in(inner, key)
    elif isinstance(value, str) and value:
        yield key, value


def are_records(value: Any, *keys: str) -> bool:
    """Whether this is a list of objects, most of which have all the keys."""
    if not (isinstance(value, list) and all(isinstance(each, dict) for each in value)):
        return False
    return 2 * sum(all(key in each for key in keys) for each in value) > len(value)
