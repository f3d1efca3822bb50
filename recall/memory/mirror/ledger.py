"""Records each entry that was ever taken from Hermes, by hashes and without its words.

An entry is written once. So one that is recorded here and is not on the pages has been removed or
changed by the person, and stays away.
"""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ...profile import Profile
from ...store.atomic_files import replace_file


class Record(NamedTuple):
    key: str  # the digest of the entry's text
    source: str
    written: str  # the digest of its note's text. Empty if it never got one.
    words: list[str]  # hashed, to know it in another wording
    folder: str = ""  # the agent's folder at that time


def ledger_path(profile: Profile) -> Path:
    return profile.data / "recall-imported.jsonl"


def load_ledger(profile: Profile) -> dict[str, Record]:
    records = []
    with suppress(FileNotFoundError):
        for line in ledger_path(profile).read_bytes().splitlines():
            with suppress(ValueError, TypeError):  # a crash can leave half of a line
                records.append(Record(*json.loads(line)))
    return {record.key: record for record in records}


def append_to_ledger(profile: Profile, records: Iterable[Record]) -> None:
    """The caller must hold the lock for writing pages."""
    ledger_path(profile).touch(mode=0o600)
    with ledger_path(profile).open("ab") as file:
        file.write(_encoded(records))
        file.flush()
        os.fsync(file.fileno())


def replace_ledger(profile: Profile, records: Iterable[Record]) -> None:
    """The caller must hold the lock for writing pages."""
    replace_file(ledger_path(profile), _encoded(records))


def _encoded(records: Iterable[Record]) -> bytes:
    return "".join(f"\n{json.dumps(record)}" for record in records).encode()
