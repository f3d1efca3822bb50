"""Finds a person's turns and claims through the index, and reads them one by one."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ..notes.page_store import INDEX_PAGE
from ..notes.vault import is_untrusted
from ..operations.visible_index import Visible
from ..profile import MEMORY, Profile, folder_for, person_in
from ..search.query.expansion import phrase_of
from ..store.schema import PASSAGE_BITS, File
from ..text.passages import Passage
from ..text.tokenizer import terms
from .claims import Claim, claim_in, digest
from .journal import Journal
from .turn import Turn, day_of_id, id_at

# A transcript has each of these once in every turn, whatever was said.
_LABELS = frozenset(terms("Person Agent session").main.split())
_TOOLS_HEADING = ("Tools", "and", "files")


@dataclass(frozen=True, slots=True, eq=False)
class Remembered:
    """One turn or one claim. Exactly one of `turn` and `claim` is set."""

    id: str  # a turn's id, or the digest of a claim's line
    date: str  # a turn's day, or that of the last turn that a claim cites
    text: str  # the message and the reply, or the claim without its citations
    file: File  # the transcript or the page
    where: str
    language: str
    turn: Turn | None = None
    claim: Claim | None = None
    subject: str = ""  # the name of a claim's page, and the headings above it


class MemoryReader:
    """The transcripts and memory pages of one person, or of all, as an open index has them."""

    def __init__(self, profile: Profile, index: Visible, person: str | None) -> None:
        self._profile, self._index, self._journal = profile, index, Journal(profile)
        self._days: dict[str, list[Turn]] = {}
        self._admitted: dict[int, bool] = {}
        self.transcripts = self._files_under(profile.conversations, person)
        pages = self._files_under(str(Path(profile.vault, MEMORY)), person)
        self.pages = {number: file for number, file in pages.items() if self._has_claims(file)}
        self.files = self.transcripts | self.pages  # by document
        self._passage_counts = index.documents.passage_counts(self.files)
        self.size = sum(self._passage_counts.values())  # about the number of turns and pages

    def passages_with(self, forms: Collection[str]) -> list[int]:
        """The passages that have a form of a word, outside lists of tools, or in a page's name."""
        postings = self._index.postings
        found = postings.matching_among(forms, self._tools_headings, self.files.keys())
        if labels := _LABELS.intersection(forms):
            counts = Counter(each for label in labels for each in postings.occurrences(label))
            found = [n for n in found if counts[n] != 1 or n >> PASSAGE_BITS in self.pages]
        named = set(postings.matching_files(forms, "name")) if self.pages else set()
        pages = (document for document, page in self.pages.items() if page.id in named)
        return list({*found, *(n for document in pages for n in self._passages_of(document))})

    def at(self, passage_id: int) -> list[Remembered]:
        """The turn that a passage is part of, or the claims that begin in it."""
        file = self.files.get(document := passage_id >> PASSAGE_BITS)
        if not (file and self._admits(file)):
            return []
        passages = self._index.documents.passages_from(passage_id)
        passage = next(passages)
        if document in self.pages:
            return list(_claims_in(file, passage, passages))
        turn_id = id_at(Path(file.path).stem, passage.where)
        turns = (turn for turn in self._turns_in(file) if turn.id == turn_id)
        return [_of_turn(turn, file, passage.language) for turn in turns]

    def all_in(self, file: File) -> list[Remembered]:
        """Every turn of a transcript, or every claim of a page, in order."""
        items = (item for n in self._passages_of(file.document or 0) for item in self.at(n))
        return list({item.id: item for item in items}.values())

    def neighbours(self, item: Remembered) -> tuple[Remembered | None, Remembered | None]:
        """The turns before and after a turn, in its session and on its day."""
        if not item.turn:
            return None, None
        turns = [turn for turn in self._turns_in(item.file) if turn.session == item.turn.session]
        at = [turn.id for turn in turns].index(item.id)
        before, after = (
            _of_turn(turns[n], item.file, item.language) if 0 <= n < len(turns) else None
            for n in (at - 1, at + 1)
        )
        return before, after

    def _passages_of(self, document: int) -> range:
        first = document << PASSAGE_BITS
        return range(first, first + self._passage_counts.get(document, 0))

    def _turns_in(self, transcript: File) -> list[Turn]:
        """They are read from the journal, so one that was just forgotten is never among them."""
        if (path := transcript.path) not in self._days:
            person = person_in(self._profile.conversations, path)
            turns = self._journal.turns(Path(path).stem)
            self._days[path] = [turn for turn in turns if turn.person == person]
        return self._days[path]

    def _files_under(self, top: str, person: str | None) -> dict[int, File]:
        if not self._profile.settings.memory:
            return {}
        return {
            file.document: file
            for file in self._index.catalog.files_under(folder_for(top, person or ""))
            if file.document and (person is None or person_in(top, file.path) == person)
        }

    def _has_claims(self, file: File) -> bool:
        profile, name = self._profile, Path(file.path).stem.lower()
        is_trusted = not (is_untrusted(profile, file.path) or file.target)
        return profile.is_page(file.path) and is_trusted and name != INDEX_PAGE

    def _admits(self, file: File) -> bool:
        if file.id not in self._admitted:
            self._admitted[file.id] = self._index.gate.admits(file)
        return self._admitted[file.id]

    @cached_property
    def _tools_headings(self) -> set[str]:
        languages = self._index.documents.totals().languages
        return {phrase_of(_TOOLS_HEADING, language) for language in languages}


def _of_turn(turn: Turn, transcript: File, language: str) -> Remembered:
    text, where = f"{turn.message}\n{turn.reply}", f"section {turn.heading}"
    return Remembered(turn.id, turn.day, text, transcript, where, language, turn=turn)


def _claims_in(page: File, passage: Passage, following: Iterator[Passage]) -> Iterator[Remembered]:
    text = passage.text
    # A long line is cut between passages.
    while not text.endswith("\n") and (after := next(following, None)) and not after.lead:
        text += "".join(after.text.partition("\n")[:2])
    names = [Path(page.path).stem, *passage.heading.split(" > ")]
    subject = " > ".join({name.lower(): name for name in names if name}.values())
    for line in text.splitlines():
        if claim := claim_in(line):
            date = max(day_of_id(turn) for _, turn in claim.references)
            place = page, passage.cite(), passage.language
            yield Remembered(digest(line), date, claim.text, *place, claim=claim, subject=subject)
