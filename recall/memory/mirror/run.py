"""Runs an import of Hermes's stores, and afterwards the mirror of its two files."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypedDict

from ...errors import BadArgument, Busy
from ...profile import Profile
from ...support.paths import display_path
from ..claims import digest
from .sources import FILES, Source, file_path, read_facts, read_file, stamp_of

logger = logging.getLogger(__name__)


class ImportedMemory(TypedDict, total=False):
    """What an import did with the entries of one of Hermes's stores, or else its `problem`."""

    path: str
    added: int
    removed: int  # since they have left the store
    forgotten: int  # left out, since the person removed them in recall
    distrusted: int  # left out, since Hermes would not use them
    problem: str


def import_sources(
    profile: Profile,
    database: Path,
    least_trust: float,
    is_blocked: Callable[[str], bool],
    *,
    is_dry: bool,
) -> list[ImportedMemory]:
    """A result for each store that exists. One that cannot be read holds up no other."""
    from ...notes.sync import index_now
    from .update import update_pages

    profile, stamps = profile.without_speaker(), _stamps(profile)
    paths = (file_path(profile.home, name) for name in FILES)
    readers = {path: partial(read_file, path, is_blocked) for path in paths}
    readers[database] = partial(read_facts, database, least_trust)
    sources: dict[Path, Source] = {}
    results = []
    for path in filter(stamp_of, readers):
        try:
            sources[path] = readers[path]()
        except (BadArgument, Busy) as error:
            results.append(ImportedMemory(path=display_path(str(path)), problem=str(error)))
    outcome = update_pages(profile, list(sources.values()), is_dry=is_dry)
    if not is_dry:
        _save_stamps(profile, stamps)
        index_now(profile, outcome.paths)
    return results + [
        ImportedMemory(
            path=display_path(str(path)),
            added=outcome.added[source.name],
            removed=outcome.removed[source.name],
            forgotten=outcome.kept_out[source.name],
            distrusted=source.distrusted,
        )
        for path, source in sources.items()
    ]


def is_mirroring(profile: Profile) -> bool:
    return _stamps_path(profile).exists()


def is_behind(profile: Profile) -> bool:
    """Whether there has been an import, and a file or the vault has changed since then."""
    with suppress(OSError):
        return _stamps_path(profile).read_bytes() != _stamps(profile)
    return False


def mirror(profile: Profile, is_blocked: Callable[[str], bool]) -> None:
    """A file that is missing or cannot be read leaves its entries as they are."""
    from ...notes.sync import index_now
    from .update import update_pages

    stamps, sources = _stamps(profile), []
    for path in filter(stamp_of, (file_path(profile.home, name) for name in FILES)):
        try:
            sources.append(read_file(path, is_blocked))
        except BadArgument as error:
            logger.warning("recall does not mirror this file. %s", error)
    paths = update_pages(profile, sources).paths
    _save_stamps(profile, stamps)
    if paths:
        index_now(profile, paths)


def _stamps(profile: Profile) -> bytes:
    stamps = (stamp_of(file_path(profile.home, name)) for name in FILES)
    return "\n".join([*stamps, digest(profile.memory)]).encode()


def _save_stamps(profile: Profile, stamps: bytes) -> None:
    """They were taken before the files were read, so at worst a file is read once more."""
    _stamps_path(profile).write_bytes(stamps)


def _stamps_path(profile: Profile) -> Path:
    return profile.data / "recall-mirrored"
