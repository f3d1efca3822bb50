"""Finds Hermes's own memory, for the import and for the mirror. Its files are only ever read."""

import logging
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from ..errors import BadArgument, RecallError
from ..memory.mirror.run import ImportedMemory, import_sources, is_behind, is_mirroring, mirror
from ..memory.mirror.sources import file_path, read_file, stamp_of
from ..privacy.prompt_fence import inert
from ..profile import Profile
from ..support.threads import in_thread
from .config import hermes_config, section_of

logger = logging.getLogger(__name__)

MIRROR_SECONDS = 3
_SWITCHES = {"MEMORY.md": "memory_enabled", "USER.md": "user_profile_enabled"}
_LEAST_TRUST = 0.3  # below it, the holographic provider passes over a fact


def import_own_memory(profile: Profile, *, is_dry: bool) -> list[ImportedMemory]:
    """Imports MEMORY.md, USER.md and the holographic provider's facts, and starts the mirror."""
    options = section_of(hermes_config(), "plugins", "hermes-memory-store")
    named = str(options.get("db_path") or "$HERMES_HOME/memory_store.db")
    for variable in ("${HERMES_HOME}", "$HERMES_HOME"):
        named = named.replace(variable, str(profile.home))
    try:
        least_trust = float(options.get("min_trust_threshold", _LEAST_TRUST))
    except (TypeError, ValueError):
        raise BadArgument("Hermes's min_trust_threshold must be a number.") from None
    database = Path(named).expanduser().absolute()
    return import_sources(profile, database, least_trust, _is_blocked, is_dry=is_dry)


def follow_own_memory(profile: Profile) -> None:
    """Mirrors any change to the two files. It never fails a turn, nor holds one up for long."""
    if profile.conversations and is_behind(profile):
        with suppress(TimeoutError):
            in_thread("mirror", _mirror, profile.without_speaker()).result(MIRROR_SECONDS)


def in_system_prompt(profile: Profile) -> str:
    """The mirrored entries that Hermes gives the model itself, as a hint would word them."""
    if not (profile.conversations and is_mirroring(profile)):
        return ""
    switches = section_of(hermes_config(), "memory")
    names = (name for name, switch in _SWITCHES.items() if switches.get(switch, True))
    paths = (file_path(profile.home, name) for name in names)
    return "\n".join(_entries_in(path, stamp_of(path)) for path in paths)


@lru_cache(maxsize=20)
def _entries_in(path: Path, stamp: str) -> str:
    """`stamp` serves only as a key for the cache."""
    with suppress(RecallError, OSError, UnicodeDecodeError):
        entries = read_file(path, _is_blocked).entries
        path.read_text("utf-8")  # Hermes reads no other encoding
        return inert("\n".join(entry.text for entry in entries))
    return ""


def _mirror(profile: Profile) -> None:
    try:
        mirror(profile, _is_blocked)
    except (RecallError, OSError) as error:
        logger.warning("recall could not mirror Hermes's memory. %s", error)


def _is_blocked(entry: str) -> bool:
    """Whether Hermes takes the entry for an injection, and keeps it from the model."""
    try:
        from tools.threat_patterns import scan_for_threats
    except ImportError:
        return False
    return bool(scan_for_threats(entry, scope="strict"))
