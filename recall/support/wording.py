"""Formats counts, times, lists and advice for messages to the user."""

import datetime
from collections.abc import Mapping, Sequence
from typing import Any

# Hermes's gateway uploads the file that a bare path names, and cuts the path from the reply.
HOW_TO_CITE = (
    "Put paths in backticks: a bare path sends the file, so give one only if they want it."
)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str], limit: int = 5) -> str:
    """Such as "a, b and 3 more"."""
    more = f" and {len(items) - limit} more" if len(items) > limit else ""
    return ", ".join(items[:limit]) + more


def counted(counts: Mapping[str, int]) -> str:
    """Such as "2 too large, 1 encrypted"."""
    return ", ".join(f"{count:,} {name.replace('_', ' ')}" for name, count in counts.items())


def local_time(seconds: float) -> str:
    try:
        return datetime.datetime.fromtimestamp(seconds).isoformat(" ", "minutes")
    except (OSError, OverflowError, ValueError):
        return "1970-01-01 00:00"  # Windows has no local time before that


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def what_waits(queue: Mapping[str, Any]) -> str:
    """What a client's queue holds, from its status."""
    turns, requests = queue["turns"], queue["requests"]
    counts = [turns and plural(turns, "turn")]
    counts.append(requests and f"{plural(requests, 'request')} to forget or correct")
    waiting = " and ".join(filter(None, counts))
    parts = [waiting and f"Waiting for the server: {waiting}.", queue.get("problem")]
    return " ".join(filter(None, parts))


def add_note(result: Any, *sentences: str) -> None:
    """Add to a result's `note`."""
    if note := " ".join(filter(None, [result.get("note"), *sentences])):
        result["note"] = note
