"""Turns a PDF's pages into sections, with what is known of their lines from the whole document."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from ...common.hyphens import LINE_END_HYPHEN, rejoin_hyphens
from ...layout.model import Table
from ...layout.page import text_of
from ...model import Role, Section, Span
from ..links import add_addresses
from ..page import Page
from .contents import find_contents
from .headings import Heading, find_headings
from .navigation import Bookmark, Tag
from .running import Margins, find_margins

_MAX_FRONT_PAGES = 10

# Consecutive lines with one role, or with none, and their text. The span has no lines yet.
_Block = tuple[Span | None, str]


def page_sections(
    pages: list[Page],
    bookmarks: Sequence[Bookmark] = (),
    tags: Sequence[Tag] = (),
    labels: Sequence[str] = (),
) -> list[Section]:
    margins = find_margins(pages)
    printed = list(labels) or [each.number for each in margins]
    last_page = max([len(pages), *(int(each) for each in printed if each.isdecimal())])
    contents = find_contents(pages, [each.roles for each in margins], last_page)
    skipped: list[Container[int]] = [
        # A chapter's title may run over its later pages, and is a heading on the first.
        {*entries, *(n for n, role in each.roles.items() if role == "repeat" or not bookmarks)}
        for each, entries in zip(margins, contents, strict=True)
    ]
    front = next((at for at, entries in enumerate(contents[:_MAX_FRONT_PAGES]) if entries), -1)
    headings = find_headings(pages, skipped, list(bookmarks), list(tags), front)
    for page in pages:
        add_addresses(page.lines, page.links)
    _join_split_words(pages, margins)
    tables: set[Table] = set()
    blocks = [
        list(_blocks(page, margins[at], contents[at], headings.get(at, []), tables))
        for at, page in enumerate(pages)
    ]
    texts = [text for each in blocks for span, lines in each for text in (lines, _label(span))]
    mended = iter(rejoin_hyphens(texts))
    sections: list[Section] = []
    for number, (page, each) in enumerate(zip(pages, blocks, strict=True), 1):
        section = _section([(span, next(mended), next(mended)) for span, _ in each])
        own_number = printed[number - 1] if printed[number - 1] != str(number) else ""
        section = replace(section, where=f"page {number}", printed_page=own_number)
        text = "\n".join(filter(None, [section.text, page.notes]))
        sections.append(replace(section, text=text, pictures=page.pictures))
    return [section for section in sections if section.text or section.pictures]


def _label(span: Span | None) -> str:
    return span.label if span else ""


def _join_split_words(pages: list[Page], margins: list[Margins]) -> None:
    """Move the end of a word that is hyphenated over a page break to the page where it begins."""
    bodies = [
        [line for n, line in enumerate(page.lines) if n not in each.roles and not line.is_note]
        for page, each in zip(pages, margins, strict=True)
    ]
    for before, after in pairwise(bodies):
        if before and after and not (before[-1].table or after[0].table):
            last, first = before[-1], after[0]
            is_split = last.text[-1:] in (LINE_END_HYPHEN, "-") and last.text[-2:-1].isalpha()
            if is_split and first.text[:1].islower():
                ending, _, first.text = first.text.partition(" ")
                last.text = last.text[:-1] + LINE_END_HYPHEN + ending


def _blocks(
    page: Page, margins: Margins, contents: range, headings: list[Heading], tables: set[Table]
) -> Iterator[_Block]:
    """`tables` has those that began earlier, and gains this page's."""
    in_heading = {n: each for each in headings for n in range(each.first, each.end)}
    unprinted: dict[int, list[Heading]] = {}
    for heading in headings:
        if heading.first == heading.end:
            unprinted.setdefault(heading.first, []).append(heading)
    latest = 0

    def kind(index: int) -> tuple[int, Heading | Table | Role | None]:
        nonlocal latest
        latest = index if index in unprinted else latest
        line = page.lines[index]
        role = "note" if line.is_note else in_heading.get(index) or margins.roles.get(index)
        return latest, role or ("contents" if index in contents else line.table)

    for (_, what), group in groupby(range(len(page.lines)), kind):
        indexes = list(group)
        yield from ((_heading_span(each), "") for each in unprinted.pop(indexes[0], []))
        text = text_of(line for n in indexes if (line := page.lines[n]).text)
        text = text[:-1] + "-" if text.endswith(LINE_END_HYPHEN) else text
        if isinstance(what, Table):
            yield Span("rows" if what in tables else "table", 0, 0, what.headings), text
            tables.add(what)
        elif isinstance(what, Heading):
            yield _heading_span(what), text
        else:
            yield Span(what, 0, 0) if what else None, text
    yield from ((_heading_span(each), "") for rest in unprinted.values() for each in rest)


def _heading_span(heading: Heading) -> Span:
    return Span("heading", 0, 0, heading.title, heading.level)


def _section(blocks: list[tuple[Span | None, str, str]]) -> Section:
    """A page from the span, text and label of each of its blocks."""
    spans, line = [], 0
    for span, text, label in blocks:
        first, line = line, line + (text.count("\n") + 1 if text else 0)
        spans += [Span(span.role, first, line, label, span.level)] if span else []
    return Section("\n".join(text for _, text, _ in blocks if text), spans=tuple(spans))
