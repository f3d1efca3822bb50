"""A client's side of a shared memory: it queues turns, and requests to forget or correct."""

import datetime
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from ..errors import BadArgument
from ..memory.fact_words import fact_words, has_most_of
from ..memory.forgetting.forgotten import editing_forgotten
from ..memory.queue import Entry, Forgetting, Queue, Route
from ..memory.turns import recording
from ..memory.turns.journal import Journal
from ..memory.turns.last_turn import mark_gap, mark_last, marked_last
from ..memory.turns.recording import Exchange
from ..memory.turns.started_turns import StartedTurns
from ..memory.turns.turn import NAMED_TURN, Turn, day_of, new_id
from ..privacy.masking.mask import mask
from ..profile import Profile
from ..support.typed_json import from_json
from ..support.wording import add_note, listed
from .delivery import Request, deliver
from .responses import Result

FORGETTING_SECONDS = 12
_LATER = "This waits for the server, which will do it as soon as it can be used."
_KEPT_HERE = (
    "This machine still has the conversations that it recorded before server_url was set. To "
    "forget those, unset server_url and ask again."
)


class SharedMemory:
    """`asker` is the part of a request that says who makes it."""

    def __init__(self, profile: Profile, request: Request, asker: Mapping[str, object]) -> None:
        self._profile, self._request, self._asker = profile, request, asker
        self._queue = Queue(profile)

    def record(self, exchange: Exchange) -> None:
        """Queues the turn, unless such a turn is not recorded."""
        if turn := recording.turn_to_keep(self._profile, exchange):
            self.record_turn(turn, exchange.message, exchange.corrections)

    def record_turn(self, turn: Turn, message: str, corrections: int = 0) -> None:
        """Queues a turn as its chat's last. `message` is as the host has it."""
        profile = self._profile
        speaker = profile.speaker if turn.kind == "person" else None
        if speaker:  # if the queue is full, no older turn may pass for the last
            mark_gap(profile, profile.person, speaker.session)
        digits = self.add_turn(turn, corrections)
        if speaker:
            mark_last(profile, speaker.session, digits, message)

    def add_turn(self, turn: Turn, corrections: int = 0) -> str:
        """Queues a turn that is already masked, and returns the last six digits of its id."""
        moment = datetime.datetime.fromisoformat(turn.time)
        day = day_of(moment, self._profile.settings.day_end_hour)
        turn = replace(turn, id=new_id(day), session=self._queue.on_server(turn.session))
        self._add("turn", turn=asdict(turn), corrections=corrections)
        return turn.id[-6:]

    def forget(self, day: str, session: str, turn: str) -> Result:
        """Deletes the turns that fit, in the queue and on the server. Empty arguments fit all."""
        speaker, named = self._profile.speaker, turn.strip().lower()
        if named in ("current", "last"):
            if not (speaker and speaker.session):
                raise BadArgument(f"The {named} turn is not known here. Name it by its id.")
            found = self.forget_last("") if named == "last" else None
            result = dict(found or {"files_removed": 0, "turns_removed": 0})
            if named == "last" and not found:
                add_note(result, "No record of the turn before was found. Search for it.")
            # The host's hook sees this result, and does not record the turn that got it.
            add_note(result, "This turn is not recorded.")
            return result
        if named:
            if not (match := NAMED_TURN.fullmatch(named)):
                raise BadArgument("turn must be one turn's id, such as 2026-03-14-7f3a9c.")
            return self._forget(Forgetting(turn=match[1]))
        sessions = [session] if (session := session.strip()) else []
        if session.lower() == "current":
            if not (speaker and speaker.session):
                raise BadArgument("The current session is not known here. Name it by its id.")
            sessions = [speaker.session, *speaker.session_ids]
        elif session:
            return self._forget(Forgetting(day, [session, self._queue.on_server(session)]))
        return self._forget(Forgetting(day, [*map(self._queue.on_server, sessions)]))

    def forget_last(self, message_before: str) -> Result | None:
        """None if the chat's turn before this one was not recorded."""
        profile = self._profile
        session = profile.speaker.session if profile.speaker else ""
        if not (digits := marked_last(profile, session, message_before)):
            return None
        result = self._forget(Forgetting(sessions=[self._queue.on_server(session)], turn=digits))
        mark_gap(profile, profile.person, session)
        return result

    def correct_later(self, arguments: Mapping[str, Any]) -> Result:
        """Queues a call of `recall_note` that corrects or removes a fact."""
        self._add("correct", arguments={name: mask(text) for name, text in arguments.items()})
        result = {"path": "", "written": False, "waits": True, "note": _LATER}
        if not arguments.get("text"):
            result["withdrawn"] = "removed"  # so that the turn which names it is not recorded
        fact, person = fact_words(arguments["replaces"]), self._profile.person
        turns = (e.request["turn"] for _, e in self._queue.turns() if e.person == person)
        stating = [t["id"] for t in turns if has_most_of(fact, fact_words(t["message"]))]
        if stating:
            add_note(
                result,
                "It is also said in conversation that has not been sent. To delete that, give "
                f"recall_forget the turn {listed(stating)}.",
            )
        return result

    def _forget(self, forgetting: Forgetting) -> Result:
        profile = self._profile

        def fits(entry: Entry) -> bool:
            turn = entry.request["turn"]
            is_own = not profile.speaker or entry.person == profile.person
            return is_own and forgetting.fits(turn["id"], turn["session"])

        def fits_started(turn: Turn) -> bool:
            is_own = not profile.speaker or turn.person == profile.person
            return is_own and forgetting.fits(turn.id, self._queue.on_server(turn.session))

        self._keep_from_import(forgetting, [e for _, e in self._queue.turns() if fits(e)])
        StartedTurns(profile).drop(fits_started)
        # The server is asked in any case, as it may have a turn whose receipt was lost.
        until = recording.now().isoformat()
        path = self._add("forget", forget=asdict(replace(forgetting, until=until)))
        removed = len(self._queue.remove_turns(fits))
        answer = deliver(profile, self._request, FORGETTING_SECONDS, path)
        if answer.get("refused") and not removed:
            raise BadArgument(answer["refused"])
        result = {"files_removed": 0, "turns_removed": 0, **answer.get("result", {})}
        result["turns_removed"] += removed
        if not answer and path.exists():
            result["waits"] = True
            add_note(result, _LATER, "The count is only of turns that had not been sent.")
            add_note(result, self._queue.problem())
        if not forgetting.turn and Journal(profile).days():
            add_note(result, _KEPT_HERE)
        return result

    def _keep_from_import(self, forgetting: Forgetting, unsent: list[Entry]) -> None:
        """Hermes's store still has what is forgotten, of which the server may never hear."""
        suffix, now = self._queue.on_server(""), recording.now().timestamp()
        with editing_forgotten(self._profile) as forgotten:
            for entry in unsent:
                with suppress(BadArgument):  # a damaged turn must still be deleted
                    turn = from_json(Turn, "turn", entry.request["turn"])
                    forgotten.add_turns(
                        [replace(turn, session=turn.session.removesuffix(suffix))], now
                    )
            for session in () if forgetting.turn else forgetting.sessions or [""]:
                forgotten.add_scope(
                    self._profile, forgetting.day, session.removesuffix(suffix), now
                )

    def _add(self, route: Route, **fields: object) -> Path:
        return self._queue.add(Entry(route, self._profile.person, {**self._asker, **fields}))
