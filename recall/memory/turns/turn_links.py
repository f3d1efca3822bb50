"""Maps a claim's citation to its place in a transcript."""

import re

from ...errors import CannotRead
from ...profile import Profile
from .journal import Journal
from .turn import TURN_ID, day_of_id


def place_of(profile: Profile, citation: str) -> tuple[str, str] | None:
    """The transcript's path and the place for a citation. None if the text is no citation."""
    if not (match := re.fullmatch(rf"\(?(?:turn |tool )?({TURN_ID})\)?", citation.strip())):
        return None
    journal, turn_id = Journal(profile), match[1]
    for turn in journal.turns(day_of_id(turn_id)):
        # The path of another person's transcript would name their account.
        if turn.id == turn_id and (not profile.speaker or turn.person == profile.person):
            return str(journal.transcript(turn.day, turn.person)), f"section {turn.heading}"
    raise CannotRead(f"The turn {turn_id} is no longer kept, or is another person's or profile's.")
