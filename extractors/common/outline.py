"""Groups headings and paragraphs into sections."""

from collections.abc import Iterable

from ..model import Section
from .links import without_addresses

Block = tuple[str, int]  # a paragraph and its heading level, which is 0 for body text

BODY_TEXT = 9  # Word's outline level that means "not a heading"
_MAX_CITED_HEADING = 80


def heading_level(outline: int) -> int:
    """The heading level for one of Word's outline levels, which count from 0."""
    return outline + 1 if 0 <= outline < BODY_TEXT else 0


def outline_sections(blocks: Iterable[Block]) -> list[Section]:
    """Text is cited by the heading above it, and by paragraph number before the first heading."""
    sections: list[Section] = []
    titles: dict[int, str] = {}  # of the current heading and those above it, by level
    lines: list[str] = []
    has_body = False
    for text, level in blocks:
        if not (one_line := " ".join(text.split())):
            continue
        if level:
            # A heading with no text under it joins the next section.
            if has_body:
                sections.append(_section(lines, titles))
                lines = []
            titles = {above: title for above, title in titles.items() if above < level}
            titles[level] = one_line
        # A heading, and a paragraph that is cited by its number, must be one line.
        lines.append(text.strip("\n") if titles and not level else one_line)
        has_body = not level
    return [*sections, _section(lines, titles)] if lines else sections


def _section(lines: list[str], titles: dict[int, str]) -> Section:
    text = "\n".join(lines)
    return headed_section(text, [*titles.values()]) if titles else Section(text, unit="paragraph")


def headed_section(text: str, headings: list[str]) -> Section:
    """A section cited by the last of `headings`, which run from the outermost inwards."""
    headings = [without_addresses(heading) for heading in headings]
    cited = headings[-1]
    if len(cited) > _MAX_CITED_HEADING:
        cited = cited[:_MAX_CITED_HEADING].rsplit(" ", 1)[0] + "…"
    return Section(text, f"section {cited}", heading=" > ".join(headings))
