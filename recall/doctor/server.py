"""Checks the server that `server_url` names."""

from collections.abc import Iterator

from ..api.remote import RemoteService
from ..profile import Profile
from .findings import Finding


def server(profile: Profile) -> Iterator[Finding]:
    warning = RemoteService(profile).ping()
    yield Finding("server", "ok", f"{profile.settings.server_url} answers, and takes the token.")
    if warning:
        yield Finding("server", "note", warning)
