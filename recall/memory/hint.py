"""Adds turns from earlier sessions to the hint, in the room that the notes leave."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from ..hints.files import Hint, HintCandidates
from ..notes import hint as notes
from ..notes.page_store import INDEX_PAGE
from ..notes.vault import vault_relative
from ..privacy.prompt_fence import inert, one_line
from ..profile import MEMORY, Profile, folder_for
from ..store.schema import File
from ..support.paths import display_path
from ..support.wording import shortened
from ..text.passages import Passage
from .journal import Journal
from .state import load_state
from .turn import Turn, id_at

_REPLY_CHARS = 200


def hint(profile: Profile, message: str, already: str, earlier: Sequence[str] = ()) -> Hint | None:
    """The notes' hint with earlier turns added. The index page is left out of it."""
    index = Path(folder_for(MEMORY, profile.person), f"{INDEX_PAGE}.md").as_posix()

    def is_index(path: str) -> bool:
        return vault_relative(profile, path).lower() == index

    return notes.hint(profile, message, already, earlier, _earlier_turns, is_index)


def _earlier_turns(profile: Profile, candidates: HintCandidates) -> Iterator[notes.HintSection]:
    """The relevant turns of the speaker's other sessions that no dream has consolidated yet.

    The newest come first.
    """
    session = profile.speaker.session if profile.speaker else None
    consolidated = cache(lambda: load_state(profile).folded)

    @cache
    def pending_turns(day: str) -> dict[str, Turn]:
        return {
            turn.id: turn
            for turn in Journal(profile).turns(day)
            if turn.can_consolidate
            and turn.person == profile.person
            and turn.session != session
            and turn.id not in consolidated()
        }

    def is_eligible(file: File) -> bool:
        is_own = profile.is_conversation(file.path) and profile.may_see(file.path)
        return is_own and bool(pending_turns(Path(file.path).stem))

    def turn_at(file: File, passage: Passage) -> Turn | None:
        return pending_turns(day := Path(file.path).stem).get(id_at(day, passage.where))

    sections = {}
    for found in candidates.relevant_sections(is_eligible, lambda *place: bool(turn_at(*place))):
        if not (best := found.match.passage and candidates.search.passage(found)):
            continue
        _, passage = best
        if turn := turn_at(found.file, passage):
            path = display_path(found.file.path)
            place = inert(f"- {one_line(path)} (section {turn.heading}")
            text = f"They said: {turn.message} | You said: {shortened(turn.reply, _REPLY_CHARS)}"
            head = f"{place}, an earlier conversation)"
            section = notes.HintSection(path, head, " ".join(text.split()), place, passage.language)
            sections[turn.time, found.match.passage, turn.id] = section
    # A long turn has several passages, and is offered once.
    yield from {sections[key].key: sections[key] for key in sorted(sections, reverse=True)}.values()
