"""Gives a document for the page: the text around a place, its outline, matches and caveats."""

import os
import re
from bisect import bisect_left, bisect_right
from contextlib import suppress
from functools import cache

from ....extractors.formats import PICTURES, format_of
from ....extractors.rendering.libreoffice import find_program
from ...errors import BadArgument, CannotRead, StoreError
from ...profile import Profile
from ...store.index import open_for_read
from ...support import packages
from ...support.paths import display_path, locate
from ...support.wording import shortened
from ...text.passages import Passage
from ...text.snippets import HighlightTerms, snippet
from ...workers.images.messages import PAGED_FORMATS
from ..excerpt import Excerpt, result_for
from ..find import parsed_for
from ..gate import Gate
from ..live_text import Text, current_text, offline_text
from ..mailboxes import OFFSETS_PER_MESSAGE
from ..outline import headings_of
from ..threads import add_thread
from ..where import extent_of
from .lines import Fields, set_lines
from .pieces import matches_in

SPAN_CHARS = 20_000  # the text is sent in spans of this size, by their numbers
_MAX_MATCHES = _MAX_HEADINGS = 2000
_MESSAGE = re.compile(r"messages? \d+(?:-\d+)?")
_ATTACHMENT = re.compile(r"(?:^|, )attachment (.+?\.\w{1,8}|[^,]+)(?: \(\d+\))?(?=, |$)")
_PAGE = re.compile(r"(page|slide) (\d+)")
_CHANGED = "It has changed since it was indexed. This is the file as it is now."
_OFFLINE = "The file is offline. This is its text as it was last indexed."


def view_document(profile: Profile, typed_path: str, where: str, offset: int, find: str) -> Fields:
    """All but the text outside the span that has the place. `view_span` gives the rest."""
    number, offset = divmod(offset, OFFSETS_PER_MESSAGE)
    named = _MESSAGE.match(where)
    message = f"message {number}" if number else named[0] if named else ""
    try:
        document = _Document(profile, typed_path, message, find)
    except CannotRead as error:
        if not packages.is_file(path := locate(typed_path, profile.cwd)):
            raise
        # A photograph has no text, and can still be shown.
        return {"path": display_path(path), "unread": str(error), "picture": _picture(path, "")}
    return document.view(where, offset)


def view_span(profile: Profile, typed_path: str, message: str, find: str, number: int) -> Fields:
    return _Document(profile, typed_path, message, find).span(number)


class _Document:
    def __init__(self, profile: Profile, typed_path: str, message: str, find: str) -> None:
        offline = offline_text(profile, typed_path, message)
        self._path, self._text = offline or current_text(profile, typed_path, message, find)
        self._profile, self._message, self._is_offline = profile, message, bool(offline)
        self._passages = list(self._text.passages())
        self._starts = [passage.start for passage in self._passages]
        self._headings = list(headings_of(self._passages))
        self._highlights = (
            parsed_for(self._passages, find)[1].highlights if find else HighlightTerms([])
        )
        if not self._passages:
            raise CannotRead(f"No text of {display_path(self._path)} has been read.")

    def view(self, where: str, offset: int) -> Fields:
        text, notices = self._text, self._notices()
        matches = [
            passage.start + start
            for passage in self._passages
            for start, _ in matches_in(passage.text, self._highlights, passage.language)
        ]
        if (at := self._find_place(where, offset)) is None:
            notices += [f"It has no text at “{shortened(where, 200)}”."] if where else []
            at = matches[0] if matches else self._starts[0]
        first = max(bisect_left(matches, at) - _MAX_MATCHES // 2, 0)
        thread = result_for(self._path, Excerpt("", 0), 0)
        add_thread(self._profile, text.document, thread)
        return {
            "path": display_path(self._path),
            "message": self._message,
            "is_mailbox": len(text.messages) > 1,
            "is_offline": self._is_offline,
            "notices": notices,
            "pages": text.pages,
            "at": self._place(at),
            "outline": [
                self._place(start) | {"title": shortened(title, 120), "level": level}
                for title, level, _, start in self._headings[:_MAX_HEADINGS]
            ],
            "match_count": len(matches),
            "matches_before": first,
            "matches": list(map(self._place, matches[first : first + _MAX_MATCHES])),
            "thread": thread.get("thread", []),
            "spans": self._starts[-1] // SPAN_CHARS + 1,
            "span": self.span(self._place(at)["span"]),
        }

    def span(self, number: int) -> Fields:
        span = range(number * SPAN_CHARS, (number + 1) * SPAN_CHARS)
        is_markdown = format_of(self._path).name == "markdown"
        lines = set_lines(
            self._passages, span, self._headings, self._highlights, is_markdown=is_markdown
        )
        places = {p.where: self._about(p) for p in reversed(self._passages) if p.start in span}
        version = f"{self._text.digest.hex()[:16]} {self._text.characters}"
        return {"number": number, "version": version, "lines": lines, "places": places}

    def _place(self, start: int) -> Fields:
        """An offset, with its citation, the page or section that has it, and its span's number."""
        passage = self._passage_at(start)
        where, span = passage.cite(start - passage.start), passage.start // SPAN_CHARS
        return {"start": start, "where": where, "place": passage.where, "span": span}

    def _about(self, passage: Passage) -> Fields:
        where = passage.where
        inside = [*_ATTACHMENT.finditer(where.partition("section ")[0])]
        picture = _picture(inside[-1][1] if inside else self._path, where, self._text)
        return {
            "is_new": bool(passage.lead) or not passage.start,
            "printed_page": passage.printed_page,
            "attachment": where[: inside[-1].end()] if inside else "",
            "picture": "" if self._is_offline else picture,
        }

    def _passage_at(self, offset: int) -> Passage:
        return self._passages[max(bisect_right(self._starts, offset) - 1, 0)]

    def _find_place(self, where: str, offset: int) -> int | None:
        """An offset gives the passage, and `where` may give the row or line in it."""
        named = _start_of(self._text, where) if where else None
        if not 0 < offset < self._text.characters:
            start = named
        elif named is not None and self._passage_at(named) is self._passage_at(offset):
            start = max(named, offset)
        else:
            start = offset
        if start is None:
            return None
        passage = self._passage_at(start)
        if start <= passage.start and self._highlights.keys and not passage.unit:
            return (
                passage.start + snippet(passage.text, self._highlights, passage.language).position
            )
        return max(start, passage.start)

    def _notices(self) -> list[str]:
        text = self._text
        notices = [each for each in text.caveats if each != text.note]
        if text.note:
            notices.append(f"Only {len(text.messages)} of this mailbox's messages are shown.")
        if self._is_offline:
            return [_OFFLINE, *notices]
        with suppress(StoreError), open_for_read(self._profile.data) as index:
            number = text.messages[0].number if len(text.messages) == 1 else 0
            file, gate = index.catalog.file(self._path, number), Gate(self._profile)
            if file and gate.admits(file) and gate.state(file) == "changed":
                return [_CHANGED, *notices]
        return notices


def _start_of(text: Text, where: str) -> int | None:
    with suppress(BadArgument):
        return extent_of(text, where).start
    return None


@cache
def _has_libreoffice() -> bool:
    return bool(find_program())


def _picture(name: str, where: str, text: Text | None = None) -> str:
    """How a place in a file of this name is drawn: "quick", "slow" by LibreOffice, or not."""
    kind = format_of(os.path.basename(name))
    is_pdf_page = text and text.has_pdf and _PAGE.search(where) and kind.name not in PAGED_FORMATS
    if kind is PICTURES or kind.name == "pdf" or is_pdf_page:
        return "quick"
    is_sheet = name.lower().endswith((".ods", ".ots"))
    return "slow" if kind.name in PAGED_FORMATS and not is_sheet and _has_libreoffice() else ""
