"""Defines a recorded turn, and renders it as Markdown for the day's transcript."""

import datetime
import re
import secrets
from dataclasses import dataclass, field

from ...support.hashing import short_hash
from ...text.passages import TRANSCRIPT_TITLE
from ...wiki.escaping import escaped
from .calls import Call, described

TURN_ID = r"\d{4}-\d\d-\d\d-[0-9a-f]{6}"
# An id as a claim cites it, or its last six digits as in a transcript's heading.
NAMED_TURN = re.compile(
    rf"\(?(?:turn |tool |(?:section )?\d\d:\d\d · )?({TURN_ID}|[0-9a-f]{{6}})\)?"
)
CLOSING = "\n*This day is closed.*\n"

_FINGERPRINTED_CHARS = 200
SPEAKERS = {"person": "Person", "cron": "Cron job", "automatic": "Automatic message"}
_BLOCK_MARKUP = re.compile(r"^([\s>]*(?:(?:[-*+]|\d+[.)])\s+)*)(#|[=-]+\s*$|```|~~~)")
_INLINE_MARKUP = re.compile(r"[\\`*[\]#$]")
_INTERRUPTED = "*Interrupted: this turn did not finish.*"

Offered = tuple[str, str, float | None]  # a line of the hint, as `hints.files.Offer`


@dataclass(frozen=True, slots=True)
class Turn:
    """A message and the agent's reply. The field names are the keys in the journal."""

    id: str  # its day, and six hexadecimal digits
    time: str  # local, with its offset
    session: str
    platform: str
    sender: str
    person: str  # the name of the person's folder under senders/; empty for the owner
    kind: str  # "person", "cron" or "automatic"
    is_shared: bool
    message: str
    reply: str
    # Each tool's name and the start of its result.
    tools: list[tuple[str, str]] = field(default_factory=list)
    hinted: list[str] = field(default_factory=list)  # in older journals, in place of `offered`
    enclosed: str = ""  # what was attached or forwarded, and so is not the person's words
    calls: list[Call] = field(default_factory=list)
    follows: str = ""  # the fingerprint of the reply that the message came after
    name: str = ""  # the speaker's display name
    was_interrupted: bool = False
    project: str = ""
    agent: str = ""  # the agent's display name
    offered: list[Offered] = field(default_factory=list)
    is_imported: bool = False  # taken from the host's store, and dreamt only on request

    @property
    def timestamp(self) -> float:
        return datetime.datetime.fromisoformat(self.time).timestamp()

    @property
    def day(self) -> str:
        return day_of_id(self.id)

    @property
    def heading(self) -> str:
        return f"{self.time[11:16]} · {self.id[11:]}"

    @property
    def can_consolidate(self) -> bool:
        """Only what a person said in private is consolidated, or offered in a later hint."""
        return self.kind == "person" and not self.is_shared and bool(self.message)

    def markdown(self) -> str:
        """`Passage.searched` knows the names and the offers by their form, and leaves them out."""
        details = [self.sender or self.platform, "shared chat" * self.is_shared]
        details += [f"project {self.project}"] * bool(self.project)
        label = escaped(", ".join(filter(None, [*details, f"session {self.session}"])))
        parts = [
            f"## {self.heading}",
            f"**{_named(SPEAKERS[self.kind], self.name)}** ({label})",
            _quoted(self.message),
        ]
        parts += filter(None, ["\n".join(_offered_line(*each) for each in self.offered)])
        parts += [f"**{_named('Agent', self.agent)}**"]
        parts += [_quoted(self.reply)] * (bool(self.reply) or not self.was_interrupted)
        parts += [_INTERRUPTED] * self.was_interrupted
        lines = [f"enclosed: {self.enclosed}"] if self.enclosed else []
        lines += [f"called {described(call)}" for call in self.calls]
        lines += [f"{name}: {result}" for name, result in self.tools]
        lines += [f"hinted: {path}" for path in self.hinted]
        if lines:
            parts += ["### Tools and files", *map(_quoted, lines)]
        return "\n" + "\n\n".join(parts) + "\n"


def day_of(moment: datetime.datetime, end_hour: int) -> str:
    """The day that a moment belongs to. Someone who talks past midnight still calls it today.

    An end after noon is the evening of that date, and an earlier one is the next morning.
    """
    hours = end_hour if end_hour <= 12 else end_hour - 24
    return (moment - datetime.timedelta(hours=hours)).date().isoformat()


def new_id(day: str) -> str:
    return f"{day}-{secrets.token_hex(3)}"


def id_for(day: str, key: str) -> str:
    """An id that is the same whenever a turn with this key is recorded."""
    return f"{day}-{short_hash(key, 6)}"


def day_of_id(turn_id: str) -> str:
    return turn_id[: len("2026-03-14")]


def fingerprint(reply: str) -> str:
    """A hash by which a reply is found again. It is of the start, as the host may add a footer."""
    start = "".join(reply.split())[:_FINGERPRINTED_CHARS]
    return short_hash(start, 8) if start else ""


def title_for(day: str) -> str:
    return f"# {TRANSCRIPT_TITLE}{day}\n"


def _named(role: str, name: str) -> str:
    """Anyone can choose any name, so the role comes first, and no name can act as markup."""
    plain = escaped(_INLINE_MARKUP.sub(r"\\\g<0>", name))
    return f"{role}: {plain}" if name else role


def _offered_line(kind: str, name: str, score: float | None) -> str:
    name = f"from turn {name}" if name and kind == "claim" else name or "from memory"
    ranked = "not ranked" if score is None else f"score {score:g}"
    return escaped(f"- hinted: {name} ({kind}, {ranked})")


def _quoted(text: str) -> str:
    """The text as a block quote, in which nothing can pose as a heading or as another speaker."""
    lines = (_BLOCK_MARKUP.sub(r"\1\\\2", escaped(line)) for line in text.splitlines() or [""])
    return "\n".join(f"> {line}".rstrip() for line in lines)
