"""Finds all the session ids of one chat.

Unless `compression.in_place` is on, Hermes gives a chat a new id each time that it compacts it.
"""

import logging
import sqlite3
from contextlib import closing
from functools import lru_cache
from pathlib import Path

from ..support.hermes_home import default_home

logger = logging.getLogger(__name__)


def session_ids(home: Path, session: str) -> tuple[str, ...]:
    """The ids that this session's chat has had, the first one first."""
    # A gateway that serves several profiles may keep all sessions in its own profile's database.
    for database in dict.fromkeys([home / "state.db", default_home() / "state.db"]):
        try:
            if database.exists() and (ids := _lineage(database, session)):
                return ids
        except sqlite3.Error as error:
            logger.warning("recall could not read the sessions in %s: %s", database, error)
    return (session,)


@lru_cache(maxsize=1000)
def _lineage(database: Path, session: str) -> tuple[str, ...]:
    from hermes_state import SessionDB

    with closing(SessionDB(database, read_only=True)) as sessions:
        return tuple(sessions.get_compression_lineage(session))
