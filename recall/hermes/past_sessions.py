"""Reads the past chats in Hermes's own store, and finds who spoke in each."""

import json
import re
import sqlite3
import sys
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..errors import StoreError
from ..memory.importing.past_turn import PastTurn
from ..profile import Profile, Speaker
from ..support.hermes_home import profile_name
from .access.chats import API_SERVER, LOCAL_PLATFORMS, Chat, chat_of, chat_of_job
from .access.roles import with_role
from .memory import exchange_of
from .messages import MACHINE_PLATFORMS, SENDERS_NAME, read_message
from .stored_turns import Row, StoredTurn, TurnReader

_FORGETS_LAST_TURN = re.compile(r"recall_forget.*turn\W+last\b", re.IGNORECASE)


def stores_of(profile: Profile) -> list[Path]:
    """A gateway that serves several profiles keeps all their sessions in its own store."""
    homes = dict.fromkeys([profile.home, profile.hermes_root or profile.home])
    return list(dict.fromkeys(p.resolve() for home in homes if (p := home / "state.db").is_file()))


def past_chats(profile: Profile) -> Iterator[list[PastTurn]]:
    """The turns of each chat, in order."""
    from hermes_state import SessionDB

    for path in stores_of(profile):
        try:
            with closing(SessionDB(path, read_only=True)) as store:
                yield from _chats_in(profile, store, path.parent)
        except sqlite3.Error as error:
            raise StoreError(
                f"Hermes's sessions in {path} cannot be read ({error}). Try `hermes doctor`."
            ) from error


def _chats_in(profile: Profile, store: Any, folder: Path) -> Iterator[list[PastTurn]]:
    listed = store.list_sessions_rich(
        limit=sys.maxsize, include_children=True, include_archived=True, compact_rows=True
    )
    is_root_store = folder == (profile.hermes_root or profile.home).resolve()
    name = profile_name(profile.home)
    sessions = _Sessions(sorted(listed, key=lambda row: row["started_at"]))
    for family in sessions.families():
        named = {_profile_of(row) for chat in family for row in chat}
        if is_root_store and named | {""} != {name, ""}:  # it is another profile's
            continue
        reader = TurnReader()
        for chat in family:
            ids = tuple(row["id"] for row in chat)
            rows = [row for each in ids for row in store.get_messages(each, include_inactive=True)]
            turns = reader.turns_in(rows, has_copies=bool(ids[1:] or family[1:]))
            if turns and chat[-1]["ended_at"]:
                turns[-1].is_over = True
            yield list(_past_turns(profile, sessions, ids, turns))


def _past_turns(
    profile: Profile, sessions: "_Sessions", ids: tuple[str, ...], turns: list[StoredTurn]
) -> Iterator[PastTurn]:
    reply_before = ""
    job = chat_of_job(profile.home, ids[0])
    for turn in turns:
        session = turn.rows[0]["session_id"]
        chat, name = sessions.chat_of(session), sessions.name_in(session)
        message = read_message(turn.message, platform := chat.platform)
        # Where several people share a session, Hermes stores only the last one's account.
        if chat.is_shared and (named := SENDERS_NAME.match(message.user_text)):
            chat, name = chat if named[1] == name else chat._replace(user=""), named[1]
        chat = job if platform == "cron" else chat
        speaker = Speaker(message.kind, chat.is_shared, chat.sender, ids[0], session_ids=ids)
        if speaker.kind == "cron":
            speaker = with_role(speaker, profile.home, profile.settings)
        exchange = exchange_of(platform, turn.message, turn.reply, turn.rows, reply_before)
        calls = (json.dumps(row.get("tool_calls")) for row in turn.rows)
        yield PastTurn(
            speaker,
            replace(
                exchange, name=name * (message.kind == "person"), was_interrupted=not turn.reply
            ),
            key=f"{session} {turn.rows[0]['id']}",
            started=turn.started,
            ended=turn.ended,
            is_undone=turn.is_undone,
            is_under_way=turn is turns[-1] and not (turn.is_over or turn.is_undone),
            forgets_last=exchange.asks_to_forget and any(map(_FORGETS_LAST_TURN.search, calls)),
        )
        reply_before = reply_before if turn.is_undone else turn.reply


class _Sessions:
    """The rows of Hermes's sessions, oldest first, and how they are related."""

    def __init__(self, rows: list[Row]) -> None:
        self._chats: dict[str, Chat] = {}
        self._names: dict[str, str] = {}
        self._rows = {row["id"]: row for row in rows}
        self._children: dict[str, list[Row]] = {}
        for row in rows:
            # Newer Hermes links the chat that /new starts to the one before.
            parent = "" if _names_parent(row, "_reset_from") else row["parent_session_id"]
            self._children.setdefault(parent if parent in self._rows else "", []).append(row)

    def families(self) -> Iterator[list[list[Row]]]:
        """Each chat as its sessions, together with the chats that came from it."""
        for first in self._children.get("", ()):
            self._find_chat(first, None, is_helper=False)
            family = [[first]]
            for chat in family:  # both lists grow
                for row in chat:
                    children = self._children.get(row["id"], [])
                    unmarked = [each for each in children if not _mark_of(each)]
                    continuing = unmarked[-1:] if row["end_reason"] == "compression" else []
                    for child in children:
                        is_apart = child not in continuing
                        self._find_chat(child, row, is_helper=is_apart and _is_helper(child, row))
                        family += [[child]] * is_apart
                    chat += continuing
            yield family

    def chat_of(self, session: str) -> Chat:
        return self._chats[session]

    def name_in(self, session: str) -> str:
        return self._names[session]

    def _find_chat(self, row: Row, parent: Row | None, *, is_helper: bool) -> None:
        origin, key = _object_in(row.get("origin_json")), (row.get("session_key") or "").split(":")
        platform = "cli" if row["source"] == "oneshot" else row["source"]  # newer `hermes -z`
        chat = chat_of({**origin, **{k: v for k, v in row.items() if v}, "platform": platform})
        # A client of the API server chooses its own key, which therefore proves nothing.
        if key[0] == "agent" and key[3:] and chat.platform != API_SERVER:
            chat = chat._replace(kind=chat.kind or key[3], id=chat.id or "".join(key[4:5]))
        name = str(origin.get("user_name") or "")
        if parent:
            above = self._chats[parent["id"]]
            is_helper |= above.platform == "subagent"
            if above.platform == chat.platform and chat.user in ("", above.user):
                chat = Chat(*(own or theirs for own, theirs in zip(chat, above, strict=True)))
                name = name or self._names[parent["id"]]
        if not (name or chat.is_shared or chat.platform in {*LOCAL_PLATFORMS, *MACHINE_PLATFORMS}):
            name = row.get("display_name") or ""  # the chat's, which in private is the person's
        is_helper |= _mark_of(row) == "helper"
        self._chats[row["id"]] = Chat("subagent") if is_helper else chat
        self._names[row["id"]] = name


def _mark_of(row: Row) -> str:
    """Whether Hermes has marked the session as a "helper" or a "branch"."""
    config = _object_in(row.get("model_config"))
    if config.get("_delegate_from") or MACHINE_PLATFORMS.get(row["source"]) == "helper":
        return "helper"
    return "branch" if _names_parent(row, "_branched_from") else ""


def _names_parent(row: Row, mark: str) -> bool:
    """A session that compaction starts inherits its parent's marks, which name an earlier one."""
    named = _object_in(row.get("model_config")).get(mark)
    return bool(named and named == row["parent_session_id"])


def _is_helper(child: Row, parent: Row) -> bool:
    """Older Hermes left no mark, but only a subagent starts while its parent goes on."""
    has_ended = parent["ended_at"] and parent["ended_at"] <= child["started_at"]
    return not (has_ended or _mark_of(child))


def _profile_of(row: Row) -> str:
    """The name of the session's Hermes profile. Empty for the default one."""
    key = (row.get("session_key") or "").split(":")
    in_key = key[1] if key[0] == "agent" and key[3:] and row["source"] != API_SERVER else ""
    names = (row.get("profile_name"), in_key)
    return next((str(n) for n in names if n and n not in ("main", "default", "custom")), "")


def _object_in(text: str | None) -> Mapping[str, Any]:
    with suppress(ValueError, TypeError):
        return dict(json.loads(text or ""))
    return {}
