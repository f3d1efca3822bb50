"""A client that uses another machine's `recall serve --http` in place of a local index."""

import logging
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import wait
from contextlib import suppress
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

from ..errors import RecallError, Refused, ServerError
from ..hints.classifier import is_worth_a_search
from ..hints.cues import find_cues, trim_middle
from ..hints.files import Hint, Offer
from ..hints.sentences import exchange_if_needed, may_need_memory
from ..operations.references import opening_for
from ..privacy.masking.mask import mask
from ..privacy.prompt_fence import fenced, latest_blocks
from ..profile import QUEUE, Profile, Speaker
from ..store.atomic_files import make_private
from ..support.threads import in_thread
from ..support.wording import add_note, what_waits
from .connection import CONNECT_SECONDS, Connection
from .responses import Result
from .tools import FORGET, NOTE, STATS, Tool
from .wire import MAX_CHAT_LINES

if TYPE_CHECKING:
    from ..memory.turns.recording import Exchange
    from ..memory.turns.turn import Turn
    from ..results import QueueStatus
    from .shared_memory import SharedMemory

logger = logging.getLogger(__name__)

HINT_SECONDS, _REFERENCE_SECONDS, _TOOL_SECONDS = 1.4, 15, 240
RETRY_SECONDS = 5
OPENING_SECONDS = 2.5
DELIVERY_SECONDS = 1.0  # after a turn, since a one-shot Hermes exits at once
BRIEF_SECONDS = 0.3  # what a turn spends on a server that may be away
_CATCHING_UP_SECONDS = 5  # before a tool's call, which should find the turns that waited
_MAX_ALREADY_CHARS = 60_000
TOO_OLD = "The server is older than this. Update recall on it."
_TURNS_WAIT = "[recall] Tell the user once, briefly, what this block says about their memory."


class RemoteService:
    """Answers from the server in `server_url`. Turns do not wait for one that is silent."""

    def __init__(self, profile: Profile) -> None:
        self._profile, self._connection = profile, Connection(profile)
        # Holds the URL of a server that was silent. It is a file since a turn may be a new process.
        self._down_marker = profile.data / "recall-server-down"
        # What was queued can still be forgotten after memory is turned off.
        self._has_queue = profile.settings.memory or (profile.data / QUEUE).exists()

    def call(self, tool: Tool, arguments: Mapping[str, object]) -> Result:
        given = tool.convert(arguments) if self._has_queue and tool in (FORGET, NOTE) else {}
        if tool is FORGET and any(given.values()) and not (given.get("path") or given.get("all")):
            day, session, turn = (str(given.get(name, "")) for name in ("day", "session", "turn"))
            return self._memory().forget(day, session, turn)
        is_correction = bool(given.get("replaces", "").strip())
        try:
            self._prepare_for(tool, is_correction)
        except ServerError as error:
            if is_correction and self._profile.settings.memory:
                return self._memory(with_message=True).correct_later(given)
            if status := self.queue_status():
                raise ServerError(f"{error} {what_waits(status)}") from error
            raise
        # The command line gives every argument, and an older server remarks on those that it lacks.
        used = {k: v for k, v in arguments.items() if v is not False and v not in (None, "", [])}
        result = self._request("call", _TOOL_SECONDS, name=tool.name, arguments=used)
        if tool is STATS and (status := self.queue_status()):
            result["queue"] = status
        add_note(result, self._connection.plain_http_warning("result"))
        return result

    def _prepare_for(self, tool: Tool, is_correction: bool) -> None:
        """Sends what waits. First a ping, which gives up in seconds, where a call takes minutes."""
        is_guest_writing = tool.writes and self._profile.role != "owner"
        if self._is_marked_down() or is_correction or is_guest_writing or self.queue_status():
            has_memory = self._request("ping", CONNECT_SECONDS).get("memory")
            if is_guest_writing and not has_memory:  # it would go in the owner's notes
                raise Refused("The server keeps no memory, so only the owner can change anything.")
            self.deliver(_CATCHING_UP_SECONDS)

    def hint(self, message: str, already: str, earlier: Sequence[str] = ()) -> Hint | None:
        if not (earlier or is_worth_a_search(find_cues(message)) or may_need_memory(message)):
            return None
        if self._check_down() or self._has_unsent_forgetting():
            return None
        settings = self._profile.settings
        fields = {
            "message": trim_middle(message),
            "already": latest_blocks(already, _MAX_ALREADY_CHARS),
            "earlier": [trim_middle(each) for each in earlier],
            "exchange": exchange_if_needed(message, self._profile.last_exchange),
            "max_hints": settings.max_hints,
            "quiet_paths": [*settings.quiet_paths, *settings.excludes],
        }
        if settings.memory:
            from ..memory.offering.in_context import line_hashes

            fields["chat_lines"] = line_hashes(self._profile.chat_text)[-MAX_CHAT_LINES:]
        # Few people read the log, so a tool's result still says it too.
        if warning := self._connection.plain_http_warning("log"):
            logger.warning("%s", warning)
        reply = self._answer_within(HINT_SECONDS, "hint", fields)
        offers = [Offer(*each) for each in reply.get("offers", ())]
        return Hint(*found)._replace(offers=offers) if (found := reply.get("hint")) else None

    def attach(self, target: str, room: int, already: str) -> str:
        fields = {"target": target[:2000], "room": room, "already": already[-_MAX_ALREADY_CHARS:]}
        try:
            if self._check_down():
                raise self._connection.error("it does not answer, or did not a moment ago")
            answer = self._request("attach", _REFERENCE_SECONDS, **fields)
        except ServerError as error:
            answer = {"error": str(error)}
        return str(answer.get("text") or f"{opening_for(target)}: {answer.get('error')}")[:room]

    def complete(self, typed: str, limit: int) -> list[str]:
        if self._check_down():
            return []
        answer = self._request("complete", HINT_SECONDS, typed=typed, limit=limit)
        return list(answer.get("paths", []))

    def opening(self, already: str, room: int) -> str:
        if not self._profile.settings.memory:
            return ""
        status, notice = self.queue_status(), ""
        if status and "problem" in status and "<recall-queue>" not in already:
            notice = fenced("queue", _TURNS_WAIT, what_waits(status))
        notice = notice if self._profile.role == "owner" and len(notice) + 2 <= room else ""
        if self._check_down():
            return notice
        self.deliver(DELIVERY_SECONDS if self._has_unsent_forgetting() else BRIEF_SECONDS)
        if self._has_unsent_forgetting():
            return notice
        fields = {
            "already": latest_blocks(already, _MAX_ALREADY_CHARS),
            "room": max(room - len(notice) - 2 * bool(notice), 0),
            "profile": self._profile.name,
        }
        text = str(self._answer_within(OPENING_SECONDS, "opening", fields).get("text", ""))
        return "\n\n".join(filter(None, [text, notice]))

    def record(self, exchange: "Exchange") -> None:
        try:
            self._memory().record(exchange)
        finally:  # a queue that is full must still drain
            self.deliver(BRIEF_SECONDS if self._is_marked_down() else DELIVERY_SECONDS)

    def record_saved(self, turn: "Turn") -> None:
        try:
            self._memory().record_turn(turn, turn.message)
        finally:
            self.deliver(0)

    def forget_last(self, message_before: str) -> Result | None:
        return self._memory().forget_last(message_before)

    def deliver(self, seconds: float) -> None:
        """Starts sending what waits in the queue, and waits for that at most so long."""
        if self._has_queue:
            from .delivery import deliver

            deliver(self._profile, self._request, seconds)

    def empty_queue(self) -> None:
        """Sends all that waits. Raises if the server cannot be used, or takes no turns."""
        if problem := self.ping().get("problem", TOO_OLD):
            raise ServerError(problem)
        self.deliver(_TOOL_SECONDS)
        if (status := self.queue_status()) and (status["turns"] or status["requests"]):
            raise ServerError(f"{what_waits(status)} Try again once that is sent.")

    def import_turns(self, turns: Sequence[Result], *, is_dry: bool) -> Result:
        return self._request("import", _TOOL_SECONDS, turns=turns, dry_run=is_dry)

    def queue_status(self) -> "QueueStatus | None":
        if not self._has_queue:
            return None
        from .delivery import queue_status

        return queue_status(self._profile)

    def ping(self) -> Result:
        """What the server says of itself, with any `warning` about it. It marks nothing."""
        answer = self._post("ping", CONNECT_SECONDS, {})
        return answer | {"warning": self._connection.plain_http_warning("result")}

    def _memory(self, *, with_message: bool = False) -> "SharedMemory":
        from .shared_memory import SharedMemory

        return SharedMemory(self._profile, self._request, self._asker(with_message=with_message))

    def _asker(self, *, with_message: bool = False) -> dict[str, object]:
        """The fields of every request, which say who makes it."""
        profile, speaker = self._profile, self._profile.speaker or Speaker()
        said = speaker.message if with_message else None
        sender = speaker.sender if profile.person else ""
        speaker = replace(
            speaker, sender=sender, session_ids=(), message=said and mask(trim_middle(said))
        )
        if profile.settings.memory and speaker.session:
            from ..memory.queue import Queue

            speaker = replace(speaker, session=Queue(profile).on_server(speaker.session))
        return {"speaker": asdict(speaker), "project": profile.settings.project}

    def _has_unsent_forgetting(self) -> bool:
        """Whether the server could still offer something that it is to forget or correct."""
        status = self.queue_status()
        if not (status and status["requests"]):
            return False
        from ..memory.queue import Queue

        # If the server takes no requests, waiting for that would block every later hint.
        return self._profile.settings.memory and not Queue(self._profile).problem()

    def _answer_within(self, seconds: float, route: str, fields: Mapping[str, object]) -> Result:
        """The server's answer for a turn that waits. Empty if there is none in time."""
        # On a thread, since a socket's timeout covers neither DNS nor a response that trickles in.
        answer = in_thread("remote", lambda: self._request(route, _REFERENCE_SECONDS, **fields))
        try:
            return answer.result(seconds)
        except TimeoutError:
            logger.warning("recall has no %s, since its server did not answer in time.", route)
            self._mark_down()
        except ServerError as error:
            logger.warning("recall has no %s. %s", route, error)
        return {}

    def _request(self, route: str, seconds: float, **fields: object) -> dict[str, Any]:
        """The server's answer. Only a slow failure marks it as down: a refusal costs nothing."""
        started = time.monotonic()
        try:
            return self._post(route, seconds, fields)
        except ServerError:
            if time.monotonic() - started >= HINT_SECONDS:
                self._mark_down()
            raise
        finally:
            if time.monotonic() - started < HINT_SECONDS:
                with suppress(OSError):
                    self._down_marker.unlink()

    def _post(self, route: str, seconds: float, fields: dict[str, object]) -> dict[str, Any]:
        # Only a note is checked against the person's message. What was queued has its own asker.
        asker = self._asker(with_message=fields.get("name") == NOTE.name)
        return self._connection.post(route, seconds, asker | fields)

    def _check_down(self) -> bool:
        """Whether the server is marked as down. If a retry is due, it gets a moment to answer."""
        if self._is_marked_down() and self._claim_retry():
            wait([in_thread("remote", self._request, "ping", CONNECT_SECONDS)], BRIEF_SECONDS)
        return self._is_marked_down()

    def _is_marked_down(self) -> bool:
        with suppress(OSError, ValueError):
            return self._down_marker.read_text("utf-8") == self._connection.url
        return False

    def _claim_retry(self) -> bool:
        """Whether a retry is due. If so, the wait for the next one starts again."""
        with suppress(OSError):
            if abs(time.time() - self._down_marker.stat().st_mtime) < RETRY_SECONDS:
                return False
        self._mark_down()
        return True

    def _mark_down(self) -> None:
        with suppress(OSError, RecallError):
            make_private(self._profile.data)
            self._down_marker.write_text(self._connection.url, "utf-8")
