"""Names the folder of pages that hold what was imported from Hermes's own memory.

The agent wrote those entries, perhaps from a web page or another sender's chat. So no dream reads
or writes the pages, and nothing on them can become a lesson or a part of the profile.
"""

import os

from ...profile import Profile
from ...support.paths import folded, within

FOLDER = "from-hermes"
FACTS_FOLDER = f"{FOLDER}/facts"


def is_imported(profile: Profile, path: str, folder: str = FOLDER) -> bool:
    return within(folded(path), folded(os.path.join(profile.memory, *folder.split("/"))), "/")
