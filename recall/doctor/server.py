"""Checks the server that `server_url` names, and what waits for it."""

from collections.abc import Iterator

from ..api.remote import TOO_OLD, RemoteService
from ..profile import QUEUE, Profile
from ..support.wording import what_waits
from .findings import Finding


def server(profile: Profile) -> Iterator[Finding]:
    answer = RemoteService(profile).ping()
    yield Finding("server", "ok", f"{profile.settings.server_url} answers, and takes the token.")
    if answer["warning"]:
        yield Finding("server", "note", answer["warning"])
    if profile.settings.memory:
        if problem := answer.get("problem", TOO_OLD):
            yield Finding("server", "fault", f"It takes no turns. {problem}")
        if answer.get("note"):
            yield Finding("server", "note", answer["note"])


def queue(profile: Profile) -> Iterator[Finding]:
    if not (profile.data / QUEUE).exists():
        return
    from ..api.delivery import queue_status

    if status := queue_status(profile):
        fix = f"Set server_url again, or delete {status['path']}"
        yield Finding(
            "queue", "note", what_waits(status), "" if profile.settings.server_url else fix
        )
