"""Sends the turns of a client's import to its server, which says which of them it takes.

They need no queue: Hermes's store keeps them, and the server knows a turn that it has.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace

from ..errors import ServerError
from ..memory.importing.rules import Candidate
from ..memory.queue import Queue
from ..profile import Profile
from .remote import RemoteService
from .responses import Result

_BATCH_BYTES = 400_000  # with the largest turn on top, a request stays within its limit


def send_past(profile: Profile, candidates: Sequence[Candidate], is_dry: bool) -> None:
    """Gives each candidate that the server leaves out its reason."""
    service = RemoteService(profile)
    service.empty_queue()  # or the server would not know all that is recorded and forgotten
    for batch in _batches(Queue(profile), candidates):
        answer = service.import_turns([sent for _, sent in batch], is_dry=is_dry)
        if "reasons" not in answer:
            raise ServerError(f"The server did not take the import. {answer.get('error', '')}")
        for (candidate, _), reason in zip(batch, answer["reasons"], strict=True):
            candidate.reason = reason


def _batches(
    queue: Queue, candidates: Sequence[Candidate]
) -> Iterator[list[tuple[Candidate, Result]]]:
    batch: list[tuple[Candidate, Result]] = []
    suffix, size = queue.on_server(""), 0
    for each in candidates:
        # As with a live turn, the owner has no account on the server.
        sender = each.turn.sender if each.turn.person else ""
        turn = replace(each.turn, session=each.turn.session + suffix, sender=sender)
        # The plain ids too, since this home may have begun as a copy of the server's.
        ids = [session + end for session in each.session_ids for end in (suffix, "")]
        batch.append((each, sent := {"turn": asdict(turn), "session_ids": ids}))
        if (size := size + len(json.dumps(sent))) > _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
