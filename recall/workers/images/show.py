"""Draws one place of a file, and decides from the same bytes whether it may be shown."""

import math
import os
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

from ....extractors.attachments import include
from ....extractors.formats import extract
from ....extractors.layout.model import PlacedWord
from ....extractors.model import Document, Limits, Section, Source, Unreadable
from ....extractors.office.ooxml import Package
from ....extractors.rendering import libreoffice
from ....extractors.rendering.bitmaps import Drawing, draw_picture, encode, encode_thumbnail
from ....extractors.rendering.pdf_pages import draw_page
from ...privacy.masking.mask import mask
from ...privacy.secret_names import is_suspect_name
from ...support.skip_reasons import SECRET_CONTENT
from ...support.wording import listed, plural, shortened
from ...text.passages import printable
from ..messages import Job
from ..reading import NotRead, Parser, read
from ..suspect_files import MemberPolicy, holds_secret
from . import places, secrets
from .messages import MASKED, NO_PLACE, NOT_DRAWN, PAGED_FORMATS, UNCHECKED, Shown, Wanted
from .places import Figure, Pages, View

_TILE = re.compile(r"(?:^|,\s*)tile (\d{1,4})$", re.IGNORECASE)
# OCR reads this far beyond a tile, so that it sees the label of a value at the edge.
_TILE_CONTEXT = 400
_MAX_LISTED = 40
_NO_LIBREOFFICE = "Its pages can be shown only where LibreOffice is installed."

# The last file that LibreOffice laid out, so that paging through it does that once.
_laid_out: dict[bytes, bytes] = {}
# The last two that were parsed: a document, and the PDF that LibreOffice made of it.
_documents: dict[object, Document] = {}


class _NotShown(Exception):
    """Its arguments are the `failure` and `detail` of the reply."""


def show(job_fields: dict[str, Any], wanted_fields: dict[str, Any]) -> dict[str, Any]:
    """Takes the fields of a `Job` and a `Wanted`, and returns those of a `Shown`."""
    job = Job(**job_fields)._replace(path=os.fsdecode(job_fields["path"]))
    outcome, parse = read(job, lambda *_: None)
    if not parse:
        return Shown(failure=outcome.failure, detail=outcome.detail)._asdict()
    try:
        key = outcome.digest, job.name, job.excludes
        document = _parsed(key, parse, job.excludes)
        if job.message:
            document = _within(document, f"message {job.message[0]}")
        shown = _Request(job, Wanted(**wanted_fields), document).run()
    except NotRead as error:
        shown = Shown(failure=error.outcome.failure, detail=error.outcome.detail)
    except Unreadable as error:
        shown = Shown(failure=error.reason, detail=error.detail)
    except _NotShown as error:
        shown = Shown(failure=error.args[0], detail="".join(error.args[1:]))
    return shown._replace(digest=outcome.digest)._asdict()


def _parsed(key: object, parse: Parser, excludes: tuple[str, ...]) -> Document:
    if not (document := _documents.pop(key, None)):
        members = MemberPolicy(excludes)
        document = parse(Limits(refuses=members.refuses, keeps_sources=PAGED_FORMATS))
        members.drop_those_with_secrets(document)
    for older in list(_documents)[:-1]:
        del _documents[older]
    _documents[key] = document
    return document


def _within(message: Document, place: str) -> Document:
    """The message with its places as its mailbox cites them."""
    mailbox = Document([Section("", source=Source("", "mbox", b"", 0))])
    include(mailbox, message, place)
    return mailbox


class _Request:
    def __init__(self, job: Job, wanted: Wanted, document: Document) -> None:
        self._job, self._wanted, self._document = job, wanted, document
        self._views = places.views_of(document)
        self._ocr = secrets.PictureReader(job)
        self._program = "" if wanted.is_thumbnail else libreoffice.find_program()
        self._encode = encode_thumbnail if wanted.is_thumbnail else encode
        tile = _TILE.search(wanted.where)
        self._where, self._tile = _TILE.sub("", wanted.where), int(tile[1]) if tile else None
        self._notes: list[str] = []

    def run(self) -> Shown:
        view, where = self._choose()
        self._check_suspect_files(view.where)
        if isinstance(view, Figure):
            drawing, shown = draw_picture(view.picture), Shown(view.where, view.text_at)
            shown = shown._replace(series=places.pages_with(self._views, view))
            before, after = self._scans_before(view), ""
        else:
            drawing, shown, before, after = self._page(view, where)
        tile = self._choose_tile(drawing, shown.where)
        words = list(drawing.on_tile(tile, drawing.words))
        if not drawing.is_all_typed:
            seen = self._ocr.read_image(drawing.tile(tile, _TILE_CONTEXT))
            if secrets.has_secret(seen) or secrets.has_secret_between(before, seen, after):
                raise _NotShown(MASKED, shown.where)
            shown = shown._replace(text=shown.text or printable(seen))
            if self._wanted.with_words:
                words += _not_among(
                    words, drawing.on_tile(tile, self._ocr.last_words, _TILE_CONTEXT)
                )
        if tile:
            tiles = range(1, math.prod(drawing.grid) + 1)
            shown = shown._replace(series=[places.joined(shown.where, f"tile {n}") for n in tiles])
        if self._ocr.has_missed_print and not self._wanted.allows_unchecked:
            raise _NotShown(UNCHECKED)
        others = [each.where for each in self._views if each is not view and each.where]
        if len(others) > _MAX_LISTED:
            self._notes.append(f"`images` has the first {_MAX_LISTED} of {len(others):,}.")
        return shown._replace(
            where=places.joined(shown.where, f"tile {tile}" if tile else ""),
            image=self._encode(drawing.tile(tile))._asdict(),
            words=[word[:] for word in words],
            others=others[:_MAX_LISTED],
            is_checked=not self._ocr.has_missed_print,
            note=" ".join(self._notes),
        )

    def _candidates(self) -> Iterator[tuple[View | None, str]]:
        """What the caller may mean, likeliest first, each with the place that leads to it."""
        views, where, text_at = self._views, self._where, self._wanted.text_at
        if where:
            yield places.named(views, where), where
        if where or not self._wanted.passage:
            yield places.first_within(views, where), ""
        if text_at:
            yield places.named(views, text_at), text_at
        if self._wanted.passage:
            yield places.containing(views, text_at), text_at
        if text_at:
            yield places.first_within(views, text_at), ""

    def _choose(self) -> tuple[View, str]:
        view, where = next((each for each in self._candidates() if each[0]), (None, ""))
        if not view:
            raise _NotShown(NO_PLACE, self._what_there_is())
        if isinstance(view, Figure) or view.is_pdf or self._program:
            return view, where
        figures: list[View] = [each for each in self._views if isinstance(each, Figure)]
        if not (figure := places.first_within(figures, where or view.where)):
            raise _NotShown(NOT_DRAWN, f"{_NO_LIBREOFFICE} {self._what_there_is()}")
        self._notes.append(f"This is only a picture from the document. {_NO_LIBREOFFICE}")
        return figure, ""

    def _what_there_is(self) -> str:
        names = [
            f"“{view.place(1) if isinstance(view, Pages) else view.where}”"
            for view in self._views
            if isinstance(view, Figure) or view.is_pdf or self._program
        ]
        return f"It can show {shortened(listed(names, 10), 1500)}." if names else "Read its text."

    def _check_suspect_files(self, where: str) -> None:
        """A file whose name suggests a credential is refused whole if any part of it holds one."""
        sections = self._document.sections
        for start in sections:
            is_around = start.source and places.is_within(where, mask(start.where))
            if start.source and is_around and is_suspect_name(start.source.name):
                own = [each for each in sections if places.is_within(each.where, start.where)]
                read = (self._ocr.read(picture) for each in own for picture in each.pictures)
                if holds_secret(own) or any(map(secrets.has_secret, read)):
                    raise _NotShown(SECRET_CONTENT)
                self._wanted = self._wanted._replace(allows_unchecked=False)

    def _scans_before(self, figure: Figure) -> str:
        """The text of the page before, if this is a page of a TIFF."""
        for first, second in pairwise(self._views):
            if second is figure and isinstance(first, Figure) and figure.picture.is_scan:
                return self._ocr.read(first.picture)
        return ""

    def _page(self, file: Pages, where: str) -> tuple[Drawing, Shown, str, str]:
        """The page, once its typed text has passed, with the text before it and after it."""
        pdf = file if file.is_pdf else self._as_pdf(file)
        count, first = pdf.source.pages, _first_number(file)
        pages: list[list[Section]] = [[] for _ in range(count)]
        for section in pdf.sections:
            if 1 <= (number := pdf.number_in(mask(section.where)) or 0) <= count:
                pages[number - 1].append(section)
        if (asked := file.number_in(where)) is not None:
            index = asked - first
        else:
            index = 0 if file.is_pdf else _page_with(self._wanted.passage, pages)
        if not 0 <= index < count:
            raise _NotShown(NO_PLACE, f"It has {plural(count, file.unit)}.")
        place, own = file.place(index + first), pages[index]
        drawing = draw_page(
            pdf.source.data,
            index,
            is_thumbnail=self._wanted.is_thumbnail,
            with_words=self._wanted.with_words,
        )
        text = "\n".join(section.text for section in own)
        earlier = [section for page in pages[:index][-20:] for section in page]
        later = [section for page in pages[index + 1 :][:20] for section in page]
        scans = [p for s in (pages[index - 1] if index else []) for p in s.pictures if p.is_scan]
        before = "\n".join(
            [secrets.body_of(earlier), *map(self._ocr.read, scans if self._job.ocr else ())]
        )
        after = secrets.body_of(later)
        if (
            any(map(secrets.has_secret, (text, drawing.typed_text)))
            or secrets.has_secret_between(before, secrets.body_of(own), after)
            or _continues_secret_column(own)
            or (pdf is not file and secrets.repeats_secret(drawing.typed_text, file.sections))
        ):
            raise _NotShown(MASKED, place)
        if any(section.pictures for section in own):  # such as a font whose codes mean nothing
            drawing = drawing._replace(is_all_typed=False)
        if any(picture.replaces_text for section in own for picture in section.pictures):
            drawing = drawing._replace(words=())
        shown = Shown(place, pages=count, series=[file.place(n + first) for n in range(count)])
        if file.is_pdf or file.unit == "slide":
            return drawing, shown._replace(text_at=place), before, after
        self._notes.append("LibreOffice laid it out, so its pages may differ from the author's.")
        return drawing, shown._replace(text=mask(printable(text))), before, after

    def _as_pdf(self, file: Pages) -> Pages:
        _, extension, data, _ = file.source
        if data not in _laid_out:
            folder = Path(os.fsdecode(self._wanted.folder))
            try:
                pdf = libreoffice.convert(self._program, data, extension, folder, self._job.memory)
            except (libreoffice.ConversionError, OSError) as error:
                raise _NotShown(NOT_DRAWN, f"LibreOffice failed: {error}.") from error
            _laid_out.clear()
            _laid_out[data] = pdf
        parse = partial(extract, _laid_out[data], "document.pdf")
        converted = places.views_of(_parsed(_laid_out[data], parse, ()))[0]
        assert isinstance(converted, Pages)
        return converted

    def _choose_tile(self, drawing: Drawing, where: str) -> int:
        columns, rows = drawing.grid
        count = columns * rows
        tile = int(drawing.is_long) if self._tile is None else self._tile
        if self._tile is not None and not 1 <= tile <= count:
            raise _NotShown(NO_PLACE, f"“{where}” has {plural(count, 'tile')}.")
        if count > 1:
            self._notes.append(
                f"In full detail it is {count} tiles, {columns} across and {rows} down: "
                f"give `where` as “{where}, tile {tile % count + 1}”."
            )
        return tile


def _not_among(typed: list[PlacedWord], seen: Iterable[PlacedWord]) -> list[PlacedWord]:
    """The words that OCR saw where nothing is typed."""

    def is_typed(word: PlacedWord) -> bool:
        x, y = (word.left + word.right) / 2, (word.top + word.bottom) / 2
        return any(each.top < y < each.bottom and each.left < x < each.right for each in typed)

    return [word for word in seen if not is_typed(word)]


def _first_number(file: Pages) -> int:
    """PowerPoint lets a deck's numbers start anywhere."""
    if (
        file.unit != "slide"
        or not file.source.data.startswith(b"PK")
        or file.source.extension[0] == "o"
    ):
        return 1
    return int(Package(file.source.data, Limits()).main.xml().get("firstSlideNum", 1))


def _continues_secret_column(sections: list[Section]) -> bool:
    """Whether the page has rows of a table whose headings, pages earlier, say they are secret."""
    return any(
        secrets.has_secret_between(
            span.label, "\n".join(s.text.split("\n")[span.first : span.end]), ""
        )
        for s in sections
        for span in s.spans or ()
        if span.role == "rows"
    )


def _page_with(passage: str, pages: list[list[Section]]) -> int:
    """The index of the page with the longest opening of a passage, then most of its words."""
    words = re.findall(r"[^\W\u2e80-\u9fff]+|\w", passage.casefold())  # Chinese has no spaces

    def fit(index: int) -> tuple[int, int]:
        letters = re.sub(r"\W", "", "".join(each.text for each in pages[index]).casefold())
        return sum(each in letters for each in accumulate(words)), sum(w in letters for w in words)

    return max(range(len(pages)), key=fit, default=0)
