"""Decides which turns are recorded, masks and shortens them, and expires old ones."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...privacy.masking.commands import mask_code_in, mask_command
from ...privacy.masking.mask import mask
from ...profile import Profile
from ...support.wording import shortened
from ...text.passages import printable
from ..forgetting.withdrawn import add_asking_turn, record_deletions
from .calls import Call, without_memory_pages
from .journal import Journal
from .keep_out import kept_out_by
from .last_turn import close_gap, mark_gap, was_announced
from .turn import Offered, Turn, day_of, fingerprint

_MESSAGE_CHARS, _RESULT_CHARS = 20_000, 500
_ENCLOSED_CHARS = 4000
_MAX_TOOLS, _MAX_OFFERED = 30, 60
_COMPARED_CHARS, _NAME_CHARS = 200, 80
# Masking reads this far past a cut, so that the cut cannot leave half of a key unmasked.
_OVERLAP = 2000


def now() -> datetime.datetime:
    return datetime.datetime.now().astimezone()


def today(profile: Profile) -> str:
    return day_of(now(), profile.settings.day_end_hour)


@dataclass(frozen=True, slots=True)
class Exchange:
    """A turn as the host reports it, before it is masked and shortened."""

    platform: str
    message: str
    reply: str
    tools: Sequence[tuple[str, str]] = ()
    offered: Sequence[Offered] = ()
    reply_before: str = ""
    enclosed: str = ""
    calls: Sequence[Call] = ()  # as `kept_call` gives them
    asks_to_forget: bool = False  # such a request mentions the thing to be forgotten
    corrections: int = 0  # how many claims it corrected
    name: str = ""  # the speaker's display name
    agent: str = ""  # the agent's
    was_interrupted: bool = False


def record_turn(profile: Profile, exchange: Exchange) -> bool:
    """Appends the turn to the journal. Returns False if such a turn is not recorded."""
    if not (profile.speaker and (turn := turn_to_keep(profile, exchange))):
        return False
    record_deletions(profile, profile.person)
    turn_id = Journal(profile).append(turn, today(profile))
    if turn.kind == "person":
        close_gap(profile, profile.person, profile.speaker.session)
    if exchange.corrections:
        add_asking_turn(profile, turn_id, exchange.corrections)
    return True


def turn_to_keep(profile: Profile, exchange: Exchange) -> Turn | None:
    """The turn that has just ended, unless it is kept out. Then the chat is marked so."""
    if not (profile.speaker and (turn := turn_from(profile, exchange, now()))):
        return None
    session, is_person = profile.speaker.session, turn.kind == "person"
    scope = kept_out_by(exchange.message) if is_person else None
    if scope or exchange.asks_to_forget or (is_person and was_announced(profile)):
        mark_gap(profile, profile.person, session, keeps_next_out=scope == "next")
        return None
    return None if profile.settings.skips(exchange.message) else turn


def turn_from(profile: Profile, exchange: Exchange, moment: datetime.datetime) -> Turn | None:
    """The turn, masked and shortened, with no id yet. None if its speaker is never recorded.

    Whether its words keep it off the record is for the caller to ask, as that spans turns.
    """
    speaker = profile.speaker
    # The archivist's answer could repeat turns that are later forgotten.
    if not speaker or speaker.kind == "helper" or speaker.is_archivist:
        return None
    # Where the host names no sender, one person's turns could not be told from another's.
    is_anonymous = profile.person and ":" not in speaker.sender
    if is_anonymous or (speaker.is_shared and not profile.settings.shared_chats):
        return None
    return Turn(
        id="",
        time=moment.isoformat(timespec="seconds"),
        session=_one_word(speaker.session),
        platform=_one_word(exchange.platform),
        sender=_one_word(speaker.sender),
        person=profile.person,
        kind=speaker.kind,
        is_shared=speaker.is_shared,
        message=_masked_start(exchange.message, _MESSAGE_CHARS),
        reply=_masked_start(exchange.reply, _MESSAGE_CHARS),
        tools=[
            (_one_word(name), _result_start(without_memory_pages(profile, name, result)))
            for name, result in exchange.tools[-_MAX_TOOLS:]
        ],
        offered=[
            (_one_word(kind), " ".join(printable(name).splitlines()), score and round(score, 4))
            for kind, name, score in exchange.offered[:_MAX_OFFERED]
        ],
        enclosed=_masked_start(exchange.enclosed, _ENCLOSED_CHARS),
        calls=[call for call in exchange.calls if call["arguments"]][-_MAX_TOOLS:],
        follows=fingerprint(_masked_start(exchange.reply_before, _MESSAGE_CHARS)),
        name=_name(exchange.name) if speaker.kind == "person" else "",
        agent=_name(exchange.agent),
        was_interrupted=exchange.was_interrupted,
        project=profile.settings.project,
    )


def is_start_of(recorded: str, message: str) -> bool:
    """Whether a recorded message starts as this one does, after anything that the host added."""
    return recorded[:_COMPARED_CHARS] in _masked_start(message, _MESSAGE_CHARS)


def maintain(profile: Profile) -> None:
    """Does the background work: closes past days, expires old ones, and indexes transcripts.

    It also applies newer masking rules, and rolls back a dream that was interrupted.
    """
    # Imported here, so that recording a turn does not load the indexer.
    from ...notes.sync import sync_notes
    from ..dream.commit import recover
    from ..forgetting.forget import expire

    journal, day = Journal(profile), today(profile)
    journal.mask_again()
    journal.catch_up(day)
    profile = replace(profile)  # it may have the transcripts' old folder
    if last_day := last_expired(profile):
        expire(profile, last_day)
    recover(profile)
    sync_notes(profile, 0, force=True)


def last_expired(profile: Profile) -> str:
    """The latest day that `memory_days` no longer keeps. Empty if it keeps all."""
    if not (days := profile.settings.memory_days):
        return ""
    ordinal = datetime.date.fromisoformat(today(profile)).toordinal() - days - 1
    return datetime.date.fromordinal(max(ordinal, 1)).isoformat()


def _masked_start(text: str, limit: int) -> str:
    """The text masked, printable and cut to `limit` characters."""
    if not text:  # most of a turn's fields are empty, and masking takes time even so
        return ""
    lines = "\n".join(text[: limit + _OVERLAP].splitlines())
    masked = mask(mask_code_in(printable(lines))).strip()
    # Masking shortens the text, which could bring a key that was cut in half within the limit.
    if len(text) > limit + _OVERLAP:
        masked = masked[: max(len(masked) - _OVERLAP // 2, 0)] + "…"
    return shortened(masked, limit)


def _result_start(text: str) -> str:
    """The start of a tool's result, masked and on one line."""
    # Results are mostly JSON, whose escapes would hide a key or its label from masking.
    start = text[: _RESULT_CHARS + 2 * _OVERLAP].replace("\\n", "\n").replace('\\"', '"')
    return " ".join(_masked_start(mask_command(start), _RESULT_CHARS).split())


def _name(text: str) -> str:
    return " ".join(_masked_start(text, _NAME_CHARS).split())


def _one_word(text: str) -> str:
    """An id or a name as one printable word."""
    return "_".join(printable(text).split())[:200]
