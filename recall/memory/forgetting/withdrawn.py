"""Keeps track of withdrawn claims: those that the person removed or corrected.

Their turns stay in the journal, so something must keep the fact from being offered or written
again. A claim is recognised by short salted hashes of its words, and the words are not stored. The
claims on the pages are recorded in the same way, which shows when one is deleted in an editor.
"""

import json
import secrets
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from ...errors import RecallError, StoreError
from ...notes.page_store import PageStore, page_lock
from ...profile import SENDERS, Profile, folder_for
from ...store.atomic_files import delete_file, make_private, replace_json
from ...support import fs
from ...support.hashing import short_hash
from ...wiki.bullets import note_in
from ..claims import claim_in, digest
from ..fact_words import fact_words, has_half_of, has_most_of
from ..state import dreams_folder, load_state
from ..turns.journal import Journal
from ..turns.turn import Turn, day_of_id

_FILE_NAME = "withdrawn.json"
# The hashes of a claim's words, and the turns that it cites.
HashedFact = tuple[list[str], list[str]]


@dataclass(slots=True)
class Withdrawal:
    """One withdrawn claim. Its words are hashed."""

    words: set[str]
    own_words: set[str]  # those that tell it from the facts that stayed
    turns: list[str]  # those that it cited, and the one that asked for its withdrawal
    # The journal's last day and that day's turns, at the time.
    day: str
    turns_of_day: list[str]
    line: str = ""  # the digest of a line deleted in an editor, which may be put back

    def came_before(self, turn: str) -> bool:
        """Whether the turn is a later one, in which the person may state the fact afresh."""
        is_known = turn in self.turns or turn in self.turns_of_day
        return day_of_id(turn) >= self.day and not is_known

    def is_stated_in(self, turn: str, words: set[str]) -> bool:
        """Whether the turn, which has these words, is an earlier one that states the fact."""
        if turn in self.turns or self.came_before(turn):
            return turn in self.turns
        return self.is_among(words)

    def is_among(self, words: set[str]) -> bool:
        return has_half_of(self.words, words) and has_most_of(self.own_words, words)


@dataclass(slots=True)
class Withdrawals:
    """One person's withdrawn claims. The field names are the keys of withdrawn.json."""

    salt: str = field(default_factory=lambda: secrets.token_hex(8))
    withdrawn: list[Withdrawal] = field(default_factory=list)
    # The pages as last seen: their folder and version, and the dreams' claims by their digests.
    folder: str = ""
    version: str = ""
    on_pages: dict[str, HashedFact] = field(default_factory=dict)

    def hashed(self, text: str) -> set[str]:
        """The hashes of a text's words. They are so short that many words share each."""
        return {short_hash(f"{self.salt}{word}", 4) for word in fact_words(text)}

    def hides(self, turn: Turn) -> bool:
        """Whether the turn states a withdrawn fact, and so must not be offered."""
        words = self.hashed(f"{turn.message}\n{turn.reply}") if self.withdrawn else set()
        return any(each.is_stated_in(turn.id, words) for each in self.withdrawn)

    def is_stated_by(self, turn: Turn) -> bool:
        """Like `hides`, for a turn that was not in the journal at the time, whatever its day."""
        words = self.hashed(f"{turn.message}\n{turn.reply}") if self.withdrawn else set()
        return any(each.is_among(words) for each in self.withdrawn)

    def add(self, profile: Profile, facts: Mapping[str, HashedFact], staying: list[str]) -> None:
        """Withdraws the facts, given by `Withdrawal.line`. The `staying` ones are on the pages."""
        journal, others = Journal(profile), self.hashed("\n".join(staying))
        day = max(journal.days(), default="")
        ids = [turn.id for turn in journal.turns(day)]
        for line, (words, turns) in facts.items():
            own_words = set(words) - others or set(words)
            self.withdrawn.append(Withdrawal(set(words), own_words, turns, day, ids, line))


def withdrawals(profile: Profile, person: str) -> Withdrawals:
    """A person's withdrawals, with any claim that they have just deleted in an editor."""
    saved = load(profile, person)
    # The vault may be out of reach, or a writer at work, who looks for deletions itself.
    with suppress(RecallError, OSError):
        if dreams_folder(profile).exists():
            pages = PageStore(profile, person)
            if saved.version != _version_of(pages):
                with page_lock(profile, seconds=0), changing_pages(pages) as current:
                    return current
    return saved


def record_deletions(profile: Profile, person: str) -> None:
    """Call it before a turn is added, which then counts as said after any claim deleted by hand."""
    with suppress(StoreError):
        withdrawals(profile, person)


@contextmanager
def changing_pages(pages: PageStore) -> Iterator[Withdrawals]:
    """Surrounds a change that recall makes to claims, so that it is not taken for the person's.

    The caller must hold the lock for writing pages. The withdrawals are saved at the end.
    """
    profile, saved = pages.profile, load(pages.profile, pages.person)
    if saved.version != _version_of(pages) and saved.folder == digest(pages.folder):
        _withdraw_deleted(saved, pages)
    # If the change is interrupted, no claim is known, and so none is missed.
    known, saved.on_pages, saved.version = saved.on_pages, {}, ""
    save(profile, pages.person, saved)
    yield saved
    if not pass_under_way(profile).exists():
        saved.folder, saved.version = digest(pages.folder), _version_of(pages)
        written = load_state(profile).written
        for line in _lines_of(pages.texts()):
            if (key := digest(line)) in written and (claim := claim_in(line)):
                turns = [turn for _, turn in claim.citations]
                saved.on_pages[key] = known.get(key) or (sorted(saved.hashed(claim.fact)), turns)
    save(profile, pages.person, saved)


def add_asking_turn(profile: Profile, turn: str, count: int) -> None:
    """Records that this turn asked for the speaker's last `count` withdrawals."""
    with page_lock(profile):
        saved = load(profile, profile.person)
        for each in [each for each in saved.withdrawn if not each.line][-count:]:
            each.turns.append(turn)
        save(profile, profile.person, saved)


def clear_withdrawals(profile: Profile) -> None:
    """Deletes the speaker's withdrawals, or with none everyone's, once their turns are all gone."""
    everyones = dreams_folder(profile).rglob(_FILE_NAME)
    for path in [_path(profile, profile.person)] if profile.speaker else list(everyones):
        delete_file(path)


def pass_under_way(profile: Profile) -> Path:
    """The record of a pass that is being saved. While it exists, the pages may be rolled back."""
    return dreams_folder(profile) / "under-way.json"


def facts_in(lines: Iterable[str]) -> list[str]:
    """The text of each claim and note among the lines."""
    found = (claim.fact if (claim := claim_in(line)) else note_in(line) for line in lines)
    return [each if isinstance(each, str) else each.text for each in found if each]


def load(profile: Profile, person: str) -> Withdrawals:
    path = _path(profile, person)
    try:
        saved = json.loads(path.read_bytes())
        withdrawn = [
            Withdrawal(**each | {name: set(each[name]) for name in ("words", "own_words")})
            for each in saved["withdrawn"]
        ]
        return Withdrawals(**saved | {"withdrawn": withdrawn})
    except FileNotFoundError:
        return Withdrawals()
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise StoreError(
            f"{path} cannot be read ({error}). Delete it, and removed claims may return."
        ) from error


def save(profile: Profile, person: str, saved: Withdrawals) -> None:
    """The caller must hold the lock for writing pages."""
    make_private(dreams_folder(profile))
    make_private((path := _path(profile, person)).parent)
    replace_json(path, saved)


def _withdraw_deleted(saved: Withdrawals, pages: PageStore) -> None:
    """Withdraws the claims that have left the pages, and reinstates those that were put back."""
    lines = _lines_of(pages.texts())
    present = set(map(digest, lines))
    saved.withdrawn = [each for each in saved.withdrawn if each.line not in present]
    # Deleting the state asks for every turn to be folded in again.
    missing = (saved.on_pages.keys() - present) & load_state(pages.profile).written
    if missing:
        deleted = {line: saved.on_pages[line] for line in sorted(missing)}
        saved.add(pages.profile, deleted, facts_in(lines))


def _lines_of(texts: Mapping[str, str]) -> list[str]:
    return [line for text in texts.values() for line in text.splitlines()]


def _version_of(pages: PageStore) -> str:
    """A hash that changes whenever a page does."""
    stamps = [pages.folder]
    for folder, subfolders, names in fs.walk(pages.folder):
        subfolders[:] = sorted(name for name in subfolders if name != SENDERS)
        for name in sorted(name for name in names if name.endswith(".md")):
            with suppress(OSError):
                status = fs.stat(str(Path(folder, name)))
                stamps.append(f"{folder} {name} {status.st_size} {status.st_mtime_ns}")
    return digest("\n".join(stamps))


def _path(profile: Profile, person: str) -> Path:
    return Path(folder_for(str(dreams_folder(profile)), person), _FILE_NAME)
