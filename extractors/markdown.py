"""Reads a Markdown file as it was typed, with one section for each heading."""

import re
from collections.abc import Iterator

from .base64_files import Base64Files
from .common.decoding import decode
from .common.markdown_blocks import FRONT_MATTER, Heading, parse_markdown
from .common.outline import headed_section
from .model import Document, Fields, Limits, Section


def read(data: bytes, limits: Limits) -> Document:
    files = Base64Files(limits)
    text = files.take_uris(decode(data, limits.likely_encoding))
    lines, parsed = text.split("\n"), parse_markdown(text)
    sections = list(_sections(lines[: parsed.parsed_lines], parsed.headings))
    # The headings past the parser's limits are unknown, so that text is cited by line.
    if rest := "\n".join(lines[parsed.parsed_lines :]).rstrip():
        sections.append(Section(rest, unit="line", first=parsed.parsed_lines + 1))
    fields = Fields(author=_field(text, "authors?").strip("[]"), subject=_field(text, "subject"))
    return files.add_to(Document(sections, _title(text, parsed.headings), fields=fields))


def _field(text: str, key: str) -> str:
    """The value that the front matter gives on the key's own line."""
    front_matter = FRONT_MATTER.match(text)
    found = front_matter and re.search(rf"^{key} *[:=](.*)", front_matter[0], re.MULTILINE)
    return found[1].strip(" \"'") if found else ""


def _title(text: str, headings: list[Heading]) -> str:
    first_heading = headings[0].title if headings and headings[0].level == 1 else ""
    return _field(text, "title") or first_heading


def _sections(lines: list[str], headings: list[Heading]) -> Iterator[Section]:
    start, *ends = [*(heading.start for heading in headings), len(lines)]
    if opening := "\n".join(lines[:start]).rstrip():
        yield Section(opening, unit="line")
    titles: dict[int, str] = {}  # of the current heading and those above it, by level
    for heading, end in zip(headings, ends, strict=True):
        titles = {level: title for level, title in titles.items() if level < heading.level}
        titles[heading.level] = heading.title
        # A heading with no text under it joins the next section.
        if end == len(lines) or any(map(str.strip, lines[heading.end : end])):
            yield headed_section("\n".join(lines[start:end]).rstrip(), list(titles.values()))
            start = end
