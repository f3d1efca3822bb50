"""Finds a person's turns and claims through the index, and reads them one by one."""

import os
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path

from ...notes.page_store import INDEX_PAGE
from ...notes.vault import is_untrusted
from ...operations.visible_index import Visible
from ...profile import Profile, folder_for, person_in
from ...search.query.expansion import phrase_of
from ...store.schema import PASSAGE_BITS, File
from ...text import front_matter
from ...text.passages import Passage
from ...text.projects import project_of
from ...text.tokenizer import terms, tokenize
from ..claims import Claim, claim_in, digest
from ..entries import uncommented
from ..mirror.folder import is_imported
from ..turns.journal import Journal
from ..turns.transcripts import is_transcript
from ..turns.turn import Turn, day_of_id

# A transcript has each of these once in every turn, whatever was said.
_LABELS = frozenset(terms("Person Agent session").main.split())
_TOOLS_HEADING = ("Tools", "and", "files")
# A note as it is indexed, or a bullet that the person typed.
_NOTE = re.compile(r"[-*+] (?:(?P<day>\d{4}-\d\d-\d\d): )?(?P<text>\S.*)")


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
    passage: int = 0  # the id of the passage that it was found in
    is_imported: bool = False  # from Hermes's own memory, whose pages have no subject

    @property
    def key(self) -> tuple[int, str]:
        """Tells it from all others, though two pages may have the same line."""
        return self.file.id, self.id

    @property
    def project(self) -> str:
        return self.turn.project if self.turn else project_of(self.text)

    @property
    def cites_a_document(self) -> bool:
        return bool(self.claim and not self.claim.references and " (source: " in self.text)


class MemoryReader:
    """The transcripts and memory pages of one person, or of all, as an open index has them.

    `with_notes` reads the other bullets on the pages too, as claims that cite nothing, and passes
    over comments. The entries imported from Hermes are always read so. Notes that cite a document
    come only `with_sources`, to a caller that checks it.
    """

    def __init__(
        self,
        profile: Profile,
        index: Visible,
        person: str | None,
        passes: Callable[[File], bool] = lambda file: True,
        *,
        with_notes: bool = False,
        with_sources: bool = False,
    ) -> None:
        self._with_notes, self._with_sources = with_notes, with_sources
        self._profile, self._index, self._journal = profile, index, Journal(profile)
        self._days: dict[int, list[Turn]] = {}
        self._admitted: dict[int, bool] = {}
        files = self._files_under(profile.conversations, person)
        transcripts = (file for file in files if is_transcript(os.path.basename(file.path)))
        pages = filter(self._may_have_claims, self._files_under(profile.memory, person))
        # All three are by document.
        self.transcripts = {file.document or 0: file for file in transcripts if passes(file)}
        self.pages = {file.document or 0: file for file in pages if passes(file)}
        self.files = self.transcripts | self.pages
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
        return list({*found, *(n for document in pages for n in self.passages_of(document))})

    def tool_passages_with(self, forms: Collection[str]) -> list[int]:
        """The passages that have a form of a word in a turn's list of tools and files."""
        found = self._index.postings.matching(forms, self._tools_headings)
        return [passage for passage in found if passage >> PASSAGE_BITS in self.transcripts]

    def passages_of(self, document: int) -> range:
        first = document << PASSAGE_BITS
        return range(first, first + self._passage_counts.get(document, 0))

    def at(self, passage_id: int) -> list[Remembered]:
        """The turn that a passage is part of, or the claims that begin in it."""
        file = self.files.get(passage_id >> PASSAGE_BITS)
        if not (file and self._admits(file)):
            return []
        passages = self._index.documents.passages_from(passage_id)
        return self._in_passage(file, passage_id, next(passages), passages)

    def all_in(self, file: File) -> list[Remembered]:
        """Every turn of a transcript, or every claim of a page, in order."""
        if not (file.document and file.document in self.files and self._admits(file)):
            return []
        first = file.document << PASSAGE_BITS
        passages = list(self._index.documents.passages_from(first))
        items: dict[str, Remembered] = {}
        for number, passage in enumerate(passages):
            following = islice(passages, number + 1, None)
            for item in self._in_passage(file, first + number, passage, following):
                items.setdefault(item.id, item)
        return list(items.values())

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

    def replaced_on(self, turns: list[Remembered]) -> dict[str, str]:
        """The turns that are evidence of a replaced claim, with the day on which that ended."""
        if not (turns and self.pages):
            return {}
        ids = [[token.text for token in tokenize(turn.id)] for turn in turns]
        languages = self._index.documents.totals().languages
        phrases = {phrase_of(words, language) for words in ids for language in languages}
        passages = (n for n in self.passages_with(phrases) if n >> PASSAGE_BITS in self.pages)
        claims = (item.claim for passage in passages for item in self.at(passage) if item.claim)
        return {turn: claim.until for claim in claims if claim.until for _, turn in claim.citations}

    def _in_passage(
        self, file: File, passage_id: int, passage: Passage, following: Iterator[Passage]
    ) -> list[Remembered]:
        if file.document in self.pages:
            has_entries = is_imported(self._profile, file.path)
            with_notes = self._with_notes or has_entries
            items = list(_claims_in(file, passage, following, with_notes=with_notes))
            if has_entries:
                items = [replace(item, subject="", is_imported=True) for item in items]
        else:
            headings = passage.heading.split(" > ")
            turns = (turn for turn in self._turns_in(file) if turn.heading in headings)
            items = [_of_turn(turn, file, passage.language) for turn in turns]
        kept = (item for item in items if self._with_sources or not item.cites_a_document)
        return [replace(item, passage=passage_id) for item in kept]

    def _turns_in(self, transcript: File) -> list[Turn]:
        """They are read from the journal, so one that was just forgotten is never among them."""
        if transcript.id not in self._days:
            person = person_in(self._profile.conversations, transcript.path)
            turns = self._journal.turns(day_of_file(transcript))
            self._days[transcript.id] = [turn for turn in turns if turn.person == person]
        return self._days[transcript.id]

    def _files_under(self, top: str, person: str | None) -> list[File]:
        if not self._profile.settings.memory:
            return []
        return [
            file
            for file in self._index.catalog.files_under(folder_for(top, person or ""))
            if file.document and (person is None or person_in(top, file.path) == person)
        ]

    def _may_have_claims(self, file: File) -> bool:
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


def day_of_file(transcript: File) -> str:
    return transcript.path[-len("2026-03-14.md") : -len(".md")]


def _of_turn(turn: Turn, transcript: File, language: str) -> Remembered:
    text, where = f"{turn.message}\n{turn.reply}", f"section {turn.heading}"
    return Remembered(turn.id, turn.day, text, transcript, where, language, turn=turn)


def _claims_in(
    page: File, passage: Passage, following: Iterator[Passage], *, with_notes: bool
) -> Iterator[Remembered]:
    text = passage.text
    # A long line is cut between passages.
    while not text.endswith("\n") and (after := next(following, None)) and not after.lead:
        text += "".join(after.text.partition("\n")[:2])
    # Text above any heading is cited by line, and has its own first line for a heading.
    headings = [] if passage.unit else passage.heading.split(" > ")
    names = [Path(page.path).stem, *headings]
    subject = " > ".join({name.lower(): name for name in names if name}.values())
    if with_notes:
        text = uncommented(text)
        text = text if passage.start else front_matter.split(text)[1]
    for line in text.splitlines():
        if claim := claim_in(line):
            date = max(day_of_id(turn) for _, turn in claim.citations or claim.references)
        elif with_notes and (note := _NOTE.match(line)):
            claim, date = Claim(note["text"], []), note["day"] or ""
        else:
            continue
        place = page, passage.cite(), passage.language
        yield Remembered(digest(line), date, claim.text, *place, claim=claim, subject=subject)
