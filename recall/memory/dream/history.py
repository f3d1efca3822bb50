"""Keeps replaced claims at the foot of their page, with their dates.

The model only adds "replaced by turn ID" to a claim's citations. The rest is done here.
"""

from collections.abc import Mapping, Set

from ...notes.page_store import PAST_HEADING
from ...wiki.bullets import note_in, note_key
from ..claims import Claim, claim_in, digest, is_heading

# The most that a page keeps. The claims that were replaced longest ago go first.
MAX_HISTORY_CHARS = 3000


def without_history(text: str) -> str:
    """The page without its replaced claims and their heading."""
    lines = text.splitlines(keepends=True)
    return "".join(line for line in lines if line.strip() != PAST_HEADING and not _replaced(line))


def with_history_filed(text: str, shown: Mapping[str, str], written: Set[str]) -> str:
    """A proposed page with its replaced claims dated and moved to its foot, newest first.

    `shown` has the pages as they were. A line that the person edited is kept whatever its age.
    """
    replaced = {line: claim for line in text.splitlines() if (claim := _replaced(line))}
    if not replaced:
        return text
    old = {line.rstrip() for page in shown.values() for line in page.splitlines()}
    noted_on = {note_key(note.text): note.day for note in filter(None, map(note_in, old))}
    history: dict[str, str] = {}  # the day on which each line was replaced
    for line, claim in replaced.items():
        if line.rstrip() in old or not claim.replaced_by:
            history[line] = claim.until
        else:  # any dates that the model wrote give way to those of the evidence
            bare = claim._replace(text=claim.fact)
            since = bare.since or noted_on.get(note_key(bare.text), "")
            history[bare.dated(since, bare.until).line()] = bare.until
    kept, room = [], MAX_HISTORY_CHARS
    for line in sorted(history, key=history.__getitem__, reverse=True):
        is_the_persons = line.rstrip() in old and digest(line) not in written
        if is_the_persons or (room := room - len(line) - 1) >= 0:
            kept.append(line)
    rest, typed = _typed_as_past(text)
    current = without_history(rest).rstrip().splitlines()
    return "\n".join([*current, *[""] * bool(current), PAST_HEADING, *kept, *typed, ""])


def _typed_as_past(text: str) -> tuple[str, list[str]]:
    """The page without the lines that the person typed among the replaced claims, and those."""
    rest: list[str] = []
    typed: list[str] = []
    is_past = False
    for line in text.splitlines():
        if is_heading(line):
            is_past = line.strip() == PAST_HEADING
        is_typed = line.strip() and not (is_heading(line) or claim_in(line) or note_in(line))
        (typed if is_past and is_typed else rest).append(line)
    return "\n".join(rest), typed


def _replaced(line: str) -> Claim | None:
    claim = claim_in(line)
    return claim if claim and not claim.is_current else None
