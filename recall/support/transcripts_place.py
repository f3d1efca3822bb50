"""Reads the record of where the transcripts are, which changes only as they are moved."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

# Wherever they are, transcripts have a folder of this name to themselves. A number follows it if
# the name was taken. The policy refuses every such folder but the one in use.
CONVERSATIONS = "recall-conversations"
IN_TRANSCRIPTS = re.compile(rf"/{CONVERSATIONS}(-\d+)?/")
# Outside the data folder, this file in it has the id of the journal that it belongs to.
OWNER_FILE = ".recall-transcripts"
PLACE_FILE = "recall-transcripts.json"


@dataclass(slots=True)
class Place:
    """The field names are the keys of the file."""

    id: str = ""
    data: str = ""  # the data folder that saved this
    named: str = ""  # the setting that led here
    folder: str = ""  # empty for the one in the data folder
    device: int = 0
    left: list[str] = field(default_factory=list)  # earlier folders that are not emptied yet


def load_place(data: Path) -> Place:
    with suppress(OSError, ValueError, TypeError):
        place = Place(**json.loads((data / PLACE_FILE).read_bytes()))
        original = Path(place.data, PLACE_FILE)
        # A clone of a profile must not write to the folder of the original.
        if not original.exists() or original.samefile(data / PLACE_FILE):
            return place
    return Place()
