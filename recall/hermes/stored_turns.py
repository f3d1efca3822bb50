"""Splits the messages that Hermes has stored into turns, and takes each turn once.

Compaction and `/branch` write copies of earlier messages, and nothing marks them as such.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from .messages import text_of, without_summary

Row = dict[str, Any]

# Under the user's role, Hermes urges the model on within a turn, and notes a cron job's delivery.
_NUDGE = re.compile(
    r"\[System: .*\]\Z|You've reached the maximum number of tool-calling iterations allowed\. ",
    re.DOTALL,
)
_DELIVERY = "[Cron delivery: "
_INTERRUPTED = re.compile(r"Operation interrupted(?:\.\Z|: | during )")
_PICTURE = re.compile(r"^\[screenshot\]$\n?", re.MULTILINE)
_HOOK_CONTEXT = re.compile(r"^(?:\[recall\] |<recall-).*", re.MULTILINE | re.DOTALL)
_PROVIDER_CONTEXT = re.compile(r"<memory-context>.*?</memory-context>", re.DOTALL)
_AT_ONCE_SECONDS = 1


@dataclass(slots=True)
class StoredTurn:
    """A message, and the rows that answer it."""

    message: str
    rows: list[Row]  # the message's own comes first
    is_undone: bool
    reply: str = ""
    is_over: bool = False

    @property
    def started(self) -> float:
        return float(self.rows[0]["timestamp"])

    @property
    def ended(self) -> float:
        return float(self.rows[-1]["timestamp"])


class TurnReader:
    """Reads a chat, and then any that were branched from it."""

    def __init__(self) -> None:
        self._answered: dict[tuple[str, str], StoredTurn] = {}
        self._times: set[tuple[str, float]] = set()
        self._messages: set[str] = set()
        self._replies: set[str] = set()

    def turns_in(self, rows: Sequence[Row], *, has_copies: bool) -> list[StoredTurn]:
        """`has_copies` says that the chat has several sessions, or a branch."""
        rows = _with_undone_told_apart(rows)
        has_copies |= any(row.get("compacted") for row in rows)
        turns: list[StoredTurn] = []
        own: set[int] = set()
        for turn in self._split(rows):
            original = self._original_of(turn) if has_copies else None
            self._times.add((turn.message, turn.started))
            if original:
                original.is_undone |= turn.is_undone and id(original) in own
                continue
            last = turns[-1] if turns and has_copies else None
            if last and not (last.is_over or last.is_undone) and last.message == turn.message:
                turn.rows = _joined(turns.pop().rows, turn.rows)  # compacted in mid-turn
            elif has_copies and not turn.reply and turn.message in self._messages:
                continue
            turns.append(turn)
            own.add(id(turn))
            self._messages.add(turn.message)
            if turn.reply:
                self._answered[_key_of(turn)] = turn
                self._replies.add(turn.reply)
        return turns

    def _original_of(self, turn: StoredTurn) -> StoredTurn | None:
        """A copy keeps the time of its message, or is written at once with its reply."""
        earlier = self._answered.get(_key_of(turn))
        if not (earlier and turn.message.endswith(earlier.message)):
            return None
        is_at_once = turn.ended - turn.started < _AT_ONCE_SECONDS and not earlier.is_undone
        has_old_time = (
            turn.started <= earlier.started or (turn.message, turn.started) in self._times
        )
        return earlier if is_at_once or has_old_time else None

    def _split(self, rows: Sequence[Row]) -> Iterator[StoredTurn]:
        turn, is_after_summary = None, False
        for row in rows:
            whole = "" if row["role"] == "tool" else _text_in(row)
            text = without_summary(whole).strip()
            is_after_summary |= text != whole
            if not _is_part_of_a_turn(row):
                continue
            if row["role"] == "user":
                if turn and _NUDGE.match(text):
                    turn.is_over = False
                elif text or not whole:
                    yield from [turn] if turn else []
                    is_a_turn = not (text.startswith(_DELIVERY) or _NUDGE.match(text))
                    turn = StoredTurn(text, [row], _is_undone(row)) if is_a_turn else None
                    is_after_summary = False
            elif turn and not turn.is_over and _is_undone(row) == turn.is_undone:
                turn.rows.append(row)
                if row["role"] == "assistant" and text and not row.get("tool_calls"):
                    # A summary can stand between the start of one turn and the end of another.
                    if is_after_summary and text in self._replies:
                        turn = None
                    else:
                        parts = turn.reply, "" if _INTERRUPTED.match(text) else text
                        turn.reply, turn.is_over = "\n".join(filter(None, parts)), True
        yield from [turn] if turn else []


def _with_undone_told_apart(rows: Sequence[Row]) -> list[Row]:
    """Newer Hermes also marks as undone a row that it has written again further on.

    A queued message, which stands in the middle of the turn before, is dropped. A row that
    compaction carried over is marked as compacted, as older Hermes does.
    """
    if not any(map(_is_undone, rows)):
        return list(rows)
    keys = [
        (row["role"], row["timestamp"], row.get("tool_call_id") or _said_in(row)) for row in rows
    ]
    last = {key: number for number, key in enumerate(keys)}
    return [
        row | {"compacted": 1} if last[key] > number and _is_undone(row) else row
        for number, (key, row, after) in enumerate(zip_longest(keys, rows, rows[1:]))
        if not _is_queued(row, after)
    ]


def _is_queued(row: Row, after: Row | None) -> bool:
    is_answer_next = after and after["role"] != "user" and not _is_undone(after)
    return bool(row["role"] == "user" and _is_undone(row) and is_answer_next)


def _is_part_of_a_turn(row: Row) -> bool:
    """Newer Hermes gives a `display_kind` to what it writes as the user or the agent."""
    kind = row.get("display_kind")
    parts = {"user": kind in (None, "steer"), "assistant": kind != "hidden", "tool": True}
    return parts.get(row["role"], False) and not row.get("observed")


def _said_in(row: Row) -> str:
    return without_summary(_text_in(row)).strip()


def _key_of(turn: StoredTurn) -> tuple[str, str]:
    """Only the last paragraph, since a copy has any unanswered message joined to its front."""
    return turn.message.rpartition("\n\n")[2], turn.reply


def _joined(first: list[Row], again: list[Row]) -> list[Row]:
    """The rows of a turn's start, and those of its copy that are new."""
    results = {row.get("tool_call_id") for row in first if row["role"] == "tool"}

    def is_new(row: Row) -> bool:
        ids = [call.get("id") for call in row.get("tool_calls") or ()]
        return results.isdisjoint([row.get("tool_call_id")] if row["role"] == "tool" else ids)

    return first + list(filter(is_new, again[1:]))


def _is_undone(row: Row) -> bool:
    return not (row.get("active", True) or row.get("compacted"))


def _text_in(row: Row) -> str:
    """The text without a hook's context, which is stored in the message only beside a picture."""
    text = _PROVIDER_CONTEXT.sub("", text_of(row["content"]))
    if isinstance(row["content"], list) or _PICTURE.search(text):
        text = _HOOK_CONTEXT.sub("", _PICTURE.sub("", text))
    return text.strip()
