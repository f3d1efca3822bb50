"""Finds the passage of a document that a new note is based on, and fingerprints it."""

import re

from ..operations.find import best_passages
from ..operations.live_text import current_text
from ..operations.open import passages_in
from ..operations.where import extent_of
from ..profile import Profile
from ..support import packages
from ..support.paths import display_path
from ..text.passages import Passage
from ..text.snippets import HighlightTerms, matched_keys
from ..wiki import fingerprints
from ..wiki.bullets import Note

# A line after which a new sentence begins: blank, a heading, a rule, or one that ends a sentence.
_SENTENCE_END = re.compile(r"(?:^|[.!?。！？][\"'”’)]?|^#.*|^---)\s*$")


def with_citation(profile: Profile, note: Note, source: str, where: str) -> Note:
    """The note with its source, its place in the source, and a fingerprint of the cited text.

    The cited text is the row or the sentences that match the note's words. If none match, it is all
    of the place `where`, or all of the file.
    """
    path, text = current_text(profile, source, where)
    candidates = passages = list(text.passages())
    if where:
        offset, stop, _ = extent = extent_of(text, where)
        first = next(p for p in passages if p.start + len(p.text) > offset)
        candidates = [passage for passage in passages if passage.where == first.where]
        if stop is not None:
            candidates = list(passages_in(text, extent))
        elif first.unit and re.search(rf"(?i){first.unit} \d+$", where):
            line = first.text[offset - first.start :].partition("\n")[0]
            candidates = [first._replace(start=offset, text=line)]
    ranked, highlights = best_passages(candidates, note.text.replace('"', " ").replace(" -", " "))
    start, end = candidates[0].start, candidates[-1].start + len(candidates[-1].text)
    if ranked:
        start, end = _matching_span(ranked[0], highlights)
        where = where or ranked[0].cite(start - ranked[0].start)
    # Offsets into `whole` are one higher. The whitespace on either side is part of the cited text,
    # so that 950 is not later found inside 9500.
    whole = fingerprints.text_of(passages)
    start, end = start + 1, start + 1 + len(whole[start + 1 : end + 1].rstrip())
    before, after = whole[start - 1].isspace(), re.match(r"\s*", whole[end:])
    cited = whole[start - before : end] + (after[0] if after else "")
    digest = text.digest if text.has_pdf else b""
    fingerprint = fingerprints.fingerprint(cited, packages.stat(path).st_size, digest)
    return note._replace(source=display_path(path), place=where, fingerprint=fingerprint)


def _matching_span(passage: Passage, highlights: HighlightTerms) -> tuple[int, int]:
    """The offsets in the document of the fewest lines that hold all of the passage's matches.

    A table gives its one best row. In other text, the lines are widened to whole sentences.
    """
    lines = [line + "\n" for line in passage.text.split("\n")]
    keys = [set(matched_keys(line, highlights, passage.language)) for line in lines]
    uncovered, chosen = set().union(*keys), []

    def gain(line_number: int) -> float:
        return sum(highlights.weights[key] for key in keys[line_number] & uncovered)

    while gain(best := max(range(len(lines)), key=gain)):
        chosen.append(best)
        uncovered -= keys[best]
        if passage.unit == "row":  # the remaining matches are the headings of the columns
            break
    first, last = min(chosen, default=0), max(chosen, default=len(lines) - 1)
    if passage.unit != "row":
        while first and not _SENTENCE_END.search(lines[first - 1]):
            first -= 1
        while last + 1 < len(lines) and not _SENTENCE_END.search(lines[last]):
            last += 1
    end = min(len("".join(lines[: last + 1])), len(passage.text))
    return passage.start + len("".join(lines[:first])), passage.start + end
