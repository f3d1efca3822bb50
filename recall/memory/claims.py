"""Parses claims, which are the lines that a dream writes, and removes them from a page.

A claim is a bullet that ends by citing its evidence:

    - The dentist is Dr Okafor. (turn 2026-03-14-7f3a9c, tool 2026-03-15-0b12e4)

`turn` cites what the person said in that turn, and `tool` what its tools returned. A claim
that has been replaced starts with its dates, and also names the turn that replaced it:

    - Formerly (noted 2026-03-14, replaced 2026-09-02): The dentist is Dr Okafor. (turn
      2026-03-14-7f3a9c, replaced by turn 2026-09-02-51d0aa)
"""

import re
from collections.abc import Callable, Set
from typing import NamedTuple

from ..support.hashing import short_hash
from .turns.turn import TURN_ID, day_of_id

_CITATION = rf"(?:turn|tool) {TURN_ID}"
_REFERENCE = rf"(?:replaced by )?{_CITATION}"
_CLAIM = re.compile(
    rf" {{0,8}}(?:[-*]|\d+\.) (.+?) ?[(（]({_REFERENCE}(?:[,;，] ?{_REFERENCE})*)[)）][.。]?\s*"
)
_DAY = r"\d{4}-\d\d-\d\d"
_DATES = re.compile(rf"Formerly \((?:noted (?P<since>{_DAY}), )?replaced (?P<until>{_DAY})\): ")
_HEADING = re.compile(r"#{1,6} ")
_TEXT_LEVEL = 7  # below every level of heading


class Claim(NamedTuple):
    """A fact on a page, with the turns that it cites."""

    text: str  # as on the page, so that of a replaced claim says that it is past, and when
    citations: list[tuple[str, str]]  # its evidence: "turn" or "tool", and the turn's id
    replaced_by: tuple[str, str] | None = None  # the citation that ended it

    @property
    def cites_a_tool(self) -> bool:
        return any(kind == "tool" for kind, _ in self.citations)

    @property
    def references(self) -> list[tuple[str, str]]:
        """Its evidence, and the citation that ended it."""
        return [*self.citations, *filter(None, [self.replaced_by])]

    @property
    def fact(self) -> str:
        """The text without the dates of a replaced claim."""
        return self.text[dates.end() :] if (dates := _DATES.match(self.text)) else self.text

    @property
    def since(self) -> str:
        """The day on which it was first said. Empty if that is not known."""
        if (dates := _DATES.match(self.text)) and dates["since"]:
            return dates["since"]
        return min((day_of_id(turn) for _, turn in self.citations), default="")

    @property
    def until(self) -> str:
        """The day on which it was replaced. Empty while it is current."""
        if dates := _DATES.match(self.text):
            return dates["until"]
        return day_of_id(self.replaced_by[1]) if self.replaced_by else ""

    @property
    def is_current(self) -> bool:
        return not self.until

    def dated(self, since: str, until: str) -> "Claim":
        """The claim with the text of a replaced one."""
        noted = f"noted {since}, " if since else ""
        return self._replace(text=f"Formerly ({noted}replaced {until}): {self.fact}")

    def line(self) -> str:
        """The bullet as it is written on a page."""
        references = [" ".join(citation) for citation in self.citations]
        if self.replaced_by:
            references.append(f"replaced by {' '.join(self.replaced_by)}")
        return f"- {self.text} ({', '.join(references)})"


def claim_in(line: str) -> Claim | None:
    if not (match := _CLAIM.fullmatch(line)):
        return None
    found = re.findall(rf"(replaced by )?(\w+) ({TURN_ID})", match[2])
    citations = [(kind, turn) for ends_it, kind, turn in found if not ends_it]
    endings = ((kind, turn) for ends_it, kind, turn in found if ends_it)
    return Claim(match[1], citations, next(endings, None))


def claims_in(page: str) -> list[Claim]:
    return list(filter(None, map(claim_in, page.splitlines())))


def digest(text: str) -> str:
    """A short hash of a line or a page. It shows later whether someone has edited the text."""
    return short_hash(text.strip())


def is_heading(line: str) -> bool:
    return bool(_HEADING.match(line))


def heading_digest(page: str, line: str) -> str:
    """A hash of a heading with its page's name, since the person may write it on another page."""
    return digest(f"{page}\n{line}")


class Remainder(NamedTuple):
    """What is left of a page once some claims are removed."""

    text: str
    spared: list[str]  # lines that stay only because the person wrote or edited them


def without_lines(
    page: str, text: str, is_unwanted: Callable[[str], bool], written: Set[str]
) -> Remainder:
    """Removes the unwanted lines, and any headings that are left empty.

    The headings go because one may reveal as much as a claim. Only lines that a dream wrote are
    removed: `written` has their digests.
    """
    if not any(map(is_unwanted, text.splitlines())):
        return Remainder(text, [])
    kept: list[str] = []  # in reverse order
    spared: list[str] = []
    level_below = 0  # the level of the nearest kept line below
    is_above_a_removal = False
    for line in reversed(text.splitlines(keepends=True)):
        if not line.strip():
            if not is_above_a_removal or (kept and kept[-1].strip()):
                kept.append(line)
            continue
        level = len(line) - len(line.lstrip("#")) if is_heading(line) else _TEXT_LEVEL
        is_affected = (
            is_unwanted(line.rstrip("\r\n")) if level == _TEXT_LEVEL else level >= level_below
        )
        line_digest = digest(line) if level == _TEXT_LEVEL else heading_digest(page, line)
        if is_above_a_removal := is_affected and line_digest in written:
            continue
        if is_affected:
            spared.append(line.strip())
        kept.append(line)
        level_below = level
    remaining = "".join(reversed(kept))
    return Remainder(remaining if remaining.strip() else "", spared[::-1])
