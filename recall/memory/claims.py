"""How does a line that a dream wrote name its evidence?

    - The dentist is Dr Okafor. (turn 2026-03-14-7f3a9c, tool 2026-03-15-0b12e4)

`turn` stands for what the person said in that turn, and `tool` for what its tools returned.
"""

import hashlib
import re
from typing import NamedTuple

from .turn import TURN_ID

_CITATION = rf"(?:turn|tool) {TURN_ID}"
_CLAIM = re.compile(
    rf" {{0,8}}(?:[-*]|\d+\.) (.+?) ?[(（]({_CITATION}(?:[,;，] ?{_CITATION})*)[)）][.。]?\s*"
)
_HEADING = re.compile(r"#{1,6} ")


class Claim(NamedTuple):
    text: str
    citations: list[tuple[str, str]]  # "turn" or "tool", and an id

    @property
    def rests_on_a_tool(self) -> bool:
        return any(kind == "tool" for kind, _ in self.citations)


def claim_in(line: str) -> Claim | None:
    if not (found := _CLAIM.fullmatch(line)):
        return None
    return Claim(found[1], re.findall(rf"(turn|tool) ({TURN_ID})", found[2]))


def claims_in(page: str) -> list[Claim]:
    return list(filter(None, map(claim_in, page.splitlines())))


def digest(text: str) -> str:
    return hashlib.sha256(text.strip().encode(errors="replace")).hexdigest()[:12]


def is_heading(line: str) -> bool:
    return bool(_HEADING.match(line))


def without_claims_on(page: str, turns: set[str]) -> str:
    """Headings that are left bare go too, since they may tell as much. So may the whole page."""

    def goes(line: str) -> bool:
        claim = claim_in(line)
        return bool(claim and any(turn in turns for _, turn in claim.citations))

    lines = page.splitlines(keepends=True)
    if not any(map(goes, lines)):
        return page
    kept: list[str] = []  # from the end
    level_below = 0  # of the heading that follows; 7 for text
    for line in reversed([line for line in lines if not goes(line)]):
        level = len(line) - len(line.lstrip("#")) if is_heading(line) else 7
        if not line.strip():
            kept += [line] if kept and kept[-1].strip() else []
        elif level == 7 or level < level_below:
            kept.append(line)
            level_below = level
    return "".join(reversed(kept))
