"""Extracts a page's facts, such as its fields, links and headings. This runs in a worker."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace

from ...extractors.common.markdown_blocks import ParsedMarkdown, parse_markdown
from ...extractors.model import Document
from ..privacy.masking.mask import mask
from ..support.wording import shortened
from ..text.front_matter import comparable_fields, field, front_matter_of, split
from ..text.normalisation import normalised
from ..text.passages import printable, split_text
from . import facts
from .bullets import DATED_BULLET, Note, note_in
from .comments import marked_glimpse, without_glimpse_markers
from .links import (
    WIKILINK,
    heading_key,
    links_in,
    without_comments,
    without_inline_code,
)
from .places import BLOCK_ID

_Fact = tuple[str, str, str]

_GLIMPSE_CHARS, _MARKED_GLIMPSE_CHARS = 200, 500
_MAX_FACTS = 20_000
_DATED_BULLET = re.compile(rf"(^{DATED_BULLET}.*(?:\n[ \t].*)*\n*)", re.MULTILINE)
_TAG = re.compile(r"<[a-z][^<>]{0,500}>|(?<!\S)#([^\s!-,.:-@[-^`{-~，。、]+)")
# Paragraphs that make no glimpse: tags, pictures, rules, tables, a callout's title, HTML, and a
# note, which may go out of date.
_NOT_PROSE = re.compile(rf"(?:#\S+\s*)+$|!\[|[-*_ ]{{3,}}$|\||> *\[!|{DATED_BULLET}|<")


def extract_facts(document: Document) -> tuple[_Fact, ...]:
    """Return the page's facts, and prepare `document` for indexing.

    Its notes are rewritten in their display form, the markers of its glimpse are removed, and its
    aliases are added to its title.
    """
    notes: list[Note] = []

    def display_line(line: str) -> str:
        if not (note := note_in(line)):
            return line
        notes.append(
            note._replace(text=mask(printable(note.text)), tail=mask(printable(note.tail)))
        )
        return note.display_line()

    # The files that were pasted into the page come last. Their text makes no notes and no links.
    own = [
        replace(section, text="\n".join(map(display_line, section.text.split("\n"))))
        for section in document.sections
        if not section.where.startswith(("picture ", "attachment "))
    ]
    text = mask(printable("\n\n".join(section.text for section in own)))
    document.sections[: len(own)] = [replace(s, text=without_glimpse_markers(s.text)) for s in own]
    fields, problem = front_matter_of(text)
    # The values are masked again, because YAML escapes can spell out a secret.
    fields = [(printable(key), mask(printable(value))) for key, value in fields]
    head, body = split(text)
    parsed, body_start = parse_markdown(text), head.count("\n")
    prose = without_inline_code("\n".join(parsed.prose_lines[body_start:]))
    aliases = list(_aliases(fields, head))
    document.title = ", ".join(filter(None, [document.title, *aliases]))
    described = next((value for key, value in fields if normalised(key) == "description"), "")
    headings = [form for each in parsed.headings for form in (each.title, each.source)]
    tags = [("tags", tag) for tag in _TAG.findall(prose) if tag and not tag.isdigit()]
    marked = _as_glimpse(without_comments(marked_glimpse(body)), _MARKED_GLIMPSE_CHARS)
    glimpse = marked or _as_glimpse(described or _first_paragraph(parsed, body_start))
    found = [
        (facts.GLIMPSE, "", glimpse),
        *[(facts.PROBLEM, "", problem)] * bool(problem),
        *((facts.ALIAS, normalised(alias), alias) for alias in aliases),
        *((facts.FIELD, *pair) for pair in comparable_fields(fields + tags)),
        *((facts.NOTE, "", json.dumps(note)) for note in notes),
        *((facts.LINK, link.name, json.dumps(link)) for link in links_in(f"{head}\n{prose}")),
        *((facts.HEADING, heading_key(mask(title)), "") for title in headings),
        *((facts.HEADING, block.lower(), "") for block in BLOCK_ID.findall(prose)),
    ]
    return tuple(dict.fromkeys(found))[:_MAX_FACTS]


def cut_around_notes(text: str, size: int) -> Iterator[str]:
    """Split a page into passages. Each dated bullet is its own, as it is unrelated to the next."""
    for piece in _DATED_BULLET.split(text):
        yield from split_text(piece, size)


def _aliases(fields: list[tuple[str, str]], head: str) -> Iterator[str]:
    # Older vaults write several on a line with commas, but an item of a list may have one too.
    is_bare = re.search(r"^alias(es)? *: *[^\s[\"']", head, re.MULTILINE | re.IGNORECASE)
    for key, value in fields:
        if field(key, "")[0] == "aliases":
            yield from filter(None, map(str.strip, value.split(",") if is_bare else [value]))


def _first_paragraph(parsed: ParsedMarkdown, body_start: int) -> str:
    lines = parsed.prose_lines.copy()
    for heading in parsed.headings:
        lines[heading.start : heading.end] = [""] * (heading.end - heading.start)
    prose = without_comments("\n".join(lines[body_start:]).lstrip()[:20_000])
    paragraphs = map(str.strip, re.split(r"\n\s*\n", prose))
    return next((each for each in paragraphs if each and not _NOT_PROSE.match(each)), "")


def _as_glimpse(text: str, limit: int = _GLIMPSE_CHARS) -> str:
    text = WIKILINK.sub(lambda found: found[1].rpartition("|")[2], text[:2000])
    text = re.sub(r"\[([^][]*)\]\([^()]*\)", r"\1", text)
    return shortened(" ".join(re.sub(r"(?m)^(?:[>*-]|#+) |\*\*|`", "", text).split()), limit)
