"""Edits the text of a transcript, which the person may have written in. What they wrote is kept."""

import re

from ...wiki.escaping import escaped
from .turn import CLOSING, SPEAKERS, Turn, title_for

# These allow for what an editor changes: a heading's level, its dot, and the marks of a list.
_HEADING = re.compile(r"#+ \d\d:\d\d \S+ ([0-9a-f]{6})\b")
_SPEAKER = re.compile(rf"\*\*(?:{'|'.join(SPEAKERS.values())})\b.*\bsession ")
_PART_OF_TURN = re.compile(
    r"\s*>|\*\*Agent(?:: .*)?\*\*\s*$|#+ Tools and files|[-*+] hinted: |[*_]Interrupted: "
)


def rendered(day: str, turns: list[Turn]) -> str:
    return title_for(day) + "".join(turn.markdown() for turn in turns)


def with_missing(text: str, day: str, turns: list[Turn]) -> str:
    """With the turns that it lacks: in their order, or at the end if the person has edited it."""
    found = {turn.id for lines in _sections(text)[1:] if (turn := _turn_of(lines, turns))}
    written = rendered(day, [turn for turn in turns if turn.id in found])
    if text.replace("\r\n", "\n") in ("", written, written + CLOSING):
        return rendered(day, turns)
    return text + "".join(turn.markdown() for turn in turns if turn.id not in found)


def with_only(text: str, day: str, turns: list[Turn]) -> str:
    """Without any other turn. Of the lines under one, those that are the person's stay."""
    if "\0" in text:  # saved as UTF-16, in which no turn would be found
        return rendered(day, turns)
    kept, *sections = _sections(text)
    for lines in sections:
        if _turn_of(lines, turns):
            kept += lines
            continue
        for line in lines:
            is_ours = _HEADING.match(line) or _SPEAKER.match(line) or _PART_OF_TURN.match(line)
            if not is_ours and (line.strip() or "".join(kept[-1:]).strip()):
                kept.append(line)
        if lines is sections[-1] and kept and not kept[-1].strip():
            kept.pop()
    return "".join(kept)


def without_torn_end(text: str, day: str, turns: list[Turn]) -> str:
    """Without the start of a turn that a kill cut short."""
    before, mark, rest = text.rpartition("\n## ")
    end = encoded(mark + rest)
    is_torn = any(
        encoded(each).startswith(end) for each in [title_for(day), *map(Turn.markdown, turns)]
    )
    return before if is_torn else text


def edits(day: str, turns: list[Turn], text: str) -> list[str]:
    """The lines that recall did not write."""
    ours = _lines_of(day, turns)
    return [line for line in text.splitlines() if line not in ours and escaped(line) not in ours]


def escaped_again(text: str, day: str, turns: list[Turn]) -> str:
    """The first release left pictures in what it quoted, which a vault's editor would fetch."""
    ours, lines = _lines_of(day, turns), text.splitlines(keepends=True)
    return "".join(escaped(line) if escaped(line).rstrip() in ours else line for line in lines)


def encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def _lines_of(day: str, turns: list[Turn]) -> set[str]:
    return set((rendered(day, turns) + CLOSING).splitlines())


def _sections(text: str) -> list[list[str]]:
    """The lines before any turn, and those of each. Its speaker begins one that has no heading."""
    sections: list[list[str]] = [[]]
    awaits_speaker = False
    for line in text.splitlines(keepends=True):
        is_heading, is_speaker = bool(_HEADING.match(line)), bool(_SPEAKER.match(line))
        if is_heading or (is_speaker and not awaits_speaker):
            sections.append([])
        awaits_speaker = is_heading or (awaits_speaker and not is_speaker and line[0] != ">")
        sections[-1].append(line)
    return sections


def _turn_of(section: list[str], turns: list[Turn]) -> Turn | None:
    """The turn with its heading. If the person has replaced that, the one with its quotations."""
    if heading := _HEADING.match("".join(section[:1])):
        return next((turn for turn in turns if turn.id.endswith(heading[1])), None)
    quoted = _quotations(section)
    return next((t for t in turns if _quotations(t.markdown().splitlines()) == quoted), None)


def _quotations(lines: list[str]) -> list[str]:
    return [line.strip() for line in lines if line.startswith(">")]
