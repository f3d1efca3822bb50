"""What both of iWork's formats are read into, and how that becomes sections."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from ..common.numerals import column_letters
from ..common.outline import Block, outline_sections
from ..common.tables import Row, row_text, sheet_sections, table_row
from ..images import picture_sections
from ..model import Picture, Section
from ..office.collector import header_footer_section, word_sections
from ..office.slides import Slide

# Gives the picture in a member of the file, once, if it may show text.
PictureLoader = Callable[[str], list[Picture]]

_DEFAULT_TABLE_NAME = re.compile(r"(Tab(le|la|el|elle|ela|ella|leau|ell) \d+|Unnamed Table)?")


class Table(NamedTuple):
    name: str
    shows_name: bool
    rows: dict[int, Row]  # both counted from 0


@dataclass(slots=True)
class Content:
    """All that is on a page, sheet or slide, or in a piece of text."""

    items: list[Block | Table] = field(default_factory=list)
    footnotes: list[str] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)

    def aside(self) -> "Content":
        """For text that is kept apart, but whose comments and pictures belong here."""
        return Content([], self.footnotes, self.comments, self.pictures)

    def blocks(self) -> list[Block]:
        blocks: list[Block] = []
        for item in self.items:
            if isinstance(item, Table):
                blocks += [(line, 0) for line in _table_lines(item)]
            else:
                blocks.append(item)
        return blocks

    def lines(self) -> list[str]:
        return [line for text, _ in self.blocks() if (line := text.strip())]

    def add_cell_comment(self, table: str, row: int, column: int, text: str) -> None:
        cell = f"{table} {column_letters(column + 1)}{row + 1}".lstrip()
        self.comments.append(f"{cell}: {' '.join(text.split())}")


def _table_lines(table: Table) -> list[str]:
    columns = sorted({column for row in table.rows.values() for column in row})
    rows = (row for _, row in sorted(table.rows.items()))
    return [table.name * table.shows_name] + [
        table_row(row.get(column, "") for column in columns) for row in rows
    ]


def text_sections(
    body: Content, floating: dict[int, Content], headers: list[str], footers: list[str]
) -> list[Section]:
    """A document of Pages. `floating` has what is placed on each page, apart from the body.

    The file does not say where the body's pages begin. A page layout has no body.
    """
    place = "text boxes of page" if body.lines() else "page"
    pages = [Section("\n".join(floating[n].lines()), f"{place} {n}") for n in sorted(floating)]
    stories = {"footnote": body.footnotes, "comment": body.comments}
    return [
        *outline_sections(body.blocks()),
        *pages,
        *word_sections([], {**stories, "header": headers, "footer": footers}),
        *picture_sections(body.pictures),
    ]


def canvas_sections(
    name: str, sheet: Content, headers: list[str], footers: list[str]
) -> list[Section]:
    """A sheet of Numbers. Each of its tables counts its own rows, so several are cited by name."""
    tables = [item for item in sheet.items if isinstance(item, Table) and item.rows]
    sections, titles = [], []
    for table in tables:
        label = table.name if table.name.lower().startswith("table ") else f"table {table.name}"
        rows = ((number + 1, row) for number, row in sorted(table.rows.items()))
        sections += sheet_sections(rows, f"{name}, {label}" if len(tables) > 1 else name)
        if table.shows_name and not _DEFAULT_TABLE_NAME.fullmatch(table.name):
            titles.append(table.name)
    drawn = titles + Content([item for item in sheet.items if not isinstance(item, Table)]).lines()
    place, pictures = f"sheet {name}", tuple(sheet.pictures)
    return [
        *sections,
        Section("\n".join(drawn), f"{place}, drawings", heading=name, pictures=pictures),
        Section("\n".join(sheet.comments), f"{place}, comments", heading=name),
        header_footer_section([row_text(headers)], f"{place}, header"),
        header_footer_section([row_text(footers)], f"{place}, footer"),
    ]


def slide_of(title: Content, body: Content, notes: Content) -> Slide:
    return Slide(title.lines(), body.lines(), [], notes.lines(), body.comments, (*body.pictures,))


def deck_sections(slides: Iterable[tuple[Slide, bool]]) -> list[Section]:
    """Takes each slide and whether it is skipped. Keynote gives a skipped slide no number."""
    counts = {"slide": 0, "skipped slide": 0}
    sections = []
    for slide, is_skipped in slides:
        kind = "skipped slide" if is_skipped else "slide"
        counts[kind] += 1
        sections += slide.sections(f"{kind} {counts[kind]}", set())
    return sections
