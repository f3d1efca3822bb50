"""Splits a page of memory into the entries that a chat may start with.

An entry is a bullet or a paragraph, with what belongs to it: indented lines, code and numbered
steps. It is shown whole or not at all, since half of a procedure is worse than none.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from ..text import front_matter
from ..wiki.bullets import note_in
from ..wiki.escaping import unescaped
from .claims import claim_in, is_heading
from .turns.turn import TURN_ID

_FENCE = r"^[ \t]*(?P<fence>```+|~~~+)[^`\n]*$.*?(?:^[ \t]*(?P=fence)[`~]*[ \t]*$|\Z)"
# Code is matched so that what looks like a comment in a command stays. The agent's notes keep
# their marker until they are parsed.
_CODE_OR_COMMENT = re.compile(
    rf"(?P<code>{_FENCE}|`[^`\n]+`)|(?<!\S)%%.*?%%|<!--(?! recall ).*?-->", re.DOTALL | re.MULTILINE
)
_LINE = re.compile(rf"{_FENCE}|^[^\n]*$", re.DOTALL | re.MULTILINE)  # fenced code counts as one
_BULLET, _STEP = re.compile(r"[-*+] "), re.compile(r"\d+[.)] ")
_CITES_A_TOOL = re.compile(rf"(?<!replaced by )tool {TURN_ID}")
_NO_ENTRY = re.compile(r"[-*_+ ]*|(?:[-*+] |\d+[.)] )?~~[^~]*~~.?(?: \(.*\))?")  # a rule, or struck
_DAY = re.compile(r"(?:^[-*+] |turn )(\d{4}-\d\d-\d\d)", re.MULTILINE)


class Entry(NamedTuple):
    """One lesson or fact, without its citations."""

    text: str
    headings: tuple[str, ...]  # those above it, other than the page's title
    day: str  # on which it was last said; empty if the person typed it


def entries_in(page: str) -> Iterator[Entry]:
    """The page's current entries, without any that came from a tool or a document."""
    headings: dict[int, str] = {}
    for number, lines in enumerate(_blocks(page)):
        if is_heading(lines[0]):
            level = lines[0].index(" ")
            headings = {above: line for above, line in headings.items() if above < level}
            headings |= {level: lines[0]} if number or level > 1 else {}
        elif text := "\n".join(_shown_lines(lines)):
            day = max(_DAY.findall("\n".join(lines)), default="")
            yield Entry(text, tuple(headings.values()), day)


def lines_in(page: str) -> list[str]:
    """The page's lines, without front matter and comments. Fenced code counts as one line."""
    body = front_matter.split(page.removeprefix("\ufeff").replace("\r\n", "\n"))[1]
    return [found[0].rstrip() for found in _LINE.finditer(uncommented(body))]


def uncommented(text: str) -> str:
    return _CODE_OR_COMMENT.sub(lambda found: found["code"] or "", text)


def is_struck(text: str) -> bool:
    """Whether a line is struck through, or is only a rule."""
    return bool(_NO_ENTRY.fullmatch(text.strip()))


def text_of(entries: list[Entry]) -> str:
    """The entries under their headings."""
    lines: list[str] = []
    above: tuple[str, ...] = ()
    for headings, group in groupby(entries, key=lambda entry: entry.headings):
        lines += [each for each in headings[:-1] if each not in above] + list(headings[-1:])
        lines += [entry.text for entry in group]
        above = headings
    return "\n".join(lines)


def _blocks(page: str) -> Iterator[list[str]]:
    """The lines of each heading and each entry."""
    block: list[str] = []
    is_after_a_blank = False
    for line in lines_in(page):
        if line:
            if block and not _continues(block, line, is_after_a_blank):
                yield block
                block = []
            block.append(line)
        is_after_a_blank = not line
    yield from filter(None, [block])


def _continues(block: list[str], line: str, is_after_a_blank: bool) -> bool:
    if is_heading(block[0]) or is_heading(line):
        return False
    if line.startswith((" ", "\t", "```", "~~~")):
        return True
    if _STEP.match(line):
        # A numbered list without a command or an introduction is a list of separate lessons.
        is_procedure = "`" in "".join([*block, line]) and any(map(_STEP.match, block))
        return is_procedure or _without_citations(block[0]).endswith(":")
    return not (is_after_a_blank or _BULLET.match(line) or _NO_ENTRY.fullmatch(line))


def _shown_lines(lines: list[str]) -> Iterator[str]:
    """Leaves out each line that may not be shown, with all that is nested in it."""
    hidden_depth = None
    for line in lines:
        depth = len(line) - len(line.lstrip())
        is_item = _BULLET.match(line, depth) or _STEP.match(line, depth)
        if hidden_depth is not None and (depth > hidden_depth or not is_item):
            continue
        hidden_depth = depth if _is_hidden(line) else None
        if hidden_depth is None:
            yield _without_citations(line)


def _is_hidden(line: str) -> bool:
    claim, note = claim_in(line), note_in(line)
    is_someone_elses = _CITES_A_TOOL.search(line) or (note and note.source)
    is_past = claim and not claim.is_current
    return bool(is_someone_elses or is_past or is_struck(line))


def _without_citations(line: str) -> str:
    """The line as it was said. Escapes that protect an editor would spoil a command."""
    if not (said := note_in(line) or claim_in(line)):
        return line
    marker = line[: line.index(" ", len(line) - len(line.lstrip()))]
    return f"{marker} {unescaped(said.text)}"
