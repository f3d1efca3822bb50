"""Sends a client's queue to its server, in order, and says what still waits."""

import logging
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import suppress
from pathlib import Path

from ..errors import Busy, ServerError, TooLarge
from ..memory.queue import KEPT_DAYS, MAX_TURNS, Queue, read_entry
from ..profile import Profile
from ..results import QueueStatus
from ..store.atomic_files import delete_file
from ..support.paths import display_path
from ..support.wording import plural
from .background import start_logged
from .responses import Result

logger = logging.getLogger(__name__)

# Takes a route, the seconds to wait and, by name, the request's fields.
Request = Callable[..., Result]

_REQUEST_SECONDS, _LOCK_SECONDS = 60, 10
_DAYS_UNTIL_REPORTED = 3
_MEMORY_OFF = "Memory is off here, so they are not sent."
_NO_SUCH_FACT = "A correction that had waited fitted no one fact, and must be made again."


def deliver(
    profile: Profile, request: Request, seconds: float, wanted: Path | None = None
) -> Result:
    """Starts sending, and waits at most `seconds`. Returns the answer to `wanted`, if it came."""
    queue, answers = Queue(profile), dict[Path | None, Result]()

    def send() -> None:
        # Whoever holds the lock sends this too, and a server that is away is tried again later.
        with suppress(Busy, ServerError), queue.sending(_LOCK_SECONDS):
            queue.expire()
            while path := _next_to_send(profile, queue):
                if (answer := _send(queue, path, request, path != wanted)) is None:
                    return
                answers[path] = answer

    if _next_to_send(profile, queue):
        wait([start_logged("memory", "recall could not send its queue", send)], seconds)
    return answers.get(wanted, {})


def _next_to_send(profile: Profile, queue: Queue) -> Path | None:
    """Forgetting goes first, as the turns that it is about have left the queue."""
    others = profile.settings.memory and queue.first("turn", "correct")
    return queue.first("forget") or others or None


def _send(queue: Queue, path: Path, request: Request, is_late: bool) -> Result | None:
    """The server's answer to one request. None if it must wait, with all that come after it."""
    if not (entry := read_entry(path)):
        queue.set_aside(path, None, "A file of the queue was damaged.")
        return {}
    key = path.stem.partition("-")[2]
    try:
        answer = request(entry.route, _REQUEST_SECONDS, key=key, is_late=is_late, **entry.request)
    except TooLarge:
        answer = {"refused": "It is too large."}
    if problem := answer.get("error"):
        if problem != queue.problem():
            logger.warning("recall's server takes no turns. %s", problem)
        queue.set_problem(str(problem))
        return None
    queue.set_problem("")
    if (refusal := answer.get("refused")) and entry.route != "forget":
        # The server's reasons about a correction quote facts, which would outlast forgetting.
        queue.set_aside(path, entry, str(refusal) if entry.route == "turn" else _NO_SUCH_FACT)
    elif refusal or answer.get("key") == key:
        delete_file(path)
    else:
        queue.set_problem("Its answer is not recall's.")
        return None
    return answer


def queue_status(profile: Profile) -> QueueStatus | None:
    """What has not reached the server. None if all has."""
    queue = Queue(profile)
    turns, requests = len(queue.waiting("turn")), len(queue.waiting("forget", "correct"))
    refused, missed = queue.refused(), queue.missed()
    if not (turns or requests or refused or missed):
        return None
    status = QueueStatus(
        path=display_path(str(queue.folder)),
        turns=turns,
        requests=requests,
        refused=len(refused),
        missed=missed,
    )
    problems = []
    if turns or requests:
        problems.append(_MEMORY_OFF if turns and not profile.settings.memory else queue.problem())
    if (days := queue.days_waited()) >= _DAYS_UNTIL_REPORTED:
        problems.append(f"The oldest has waited for {days} days. `recall doctor` says why.")
    if missed:
        problems.append(f"The queue holds {MAX_TURNS:,}, so {plural(missed, 'turn')} went unkept.")
    if refused and (last := read_entry(refused[-1])):
        count = f"{len(refused):,} refused, and set aside for {KEPT_DAYS} days"
        problems.append(f"{count}. The last: {last.refusal}")
    if problem := " ".join(filter(None, problems)):
        status["problem"] = problem
    return status
