"""Gives what differs between two documents, each change under its place in both."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest

from ..errors import BadArgument
from ..privacy.masking.mask import MASK
from ..profile import Profile
from ..results import OpenResult
from ..support.paths import display_path
from ..support.wording import add_note, listed, plural, shortened
from ..text.differences import Change, are_unrelated, differences
from ..text.drafts import Draft
from ..text.running_text import body_and_margins, with_part_names
from ..text.tables import Line
from .excerpt import MOST_CHARS, READING_CHARS, Excerpt, fitted, result_for
from .live_text import Text, current_text
from .open import Selection

# About 1,200 pages.
_MAX_CHARACTERS = 5_000_000
# Unrelated documents that are longer than this together are not listed.
_MAX_UNRELATED_CHARS = 1000
_MOVED_CHARS = 240
_MAX_COLUMNS_CHARS = 300
_MAX_NOTE_CHARS = 2500

# The report on the last pair, so that paging through it compares them once.
_last_report: dict[tuple[int, int], tuple[str, int, list[str]]] = {}


def compare(profile: Profile, typed_path: str, other_path: str, selection: Selection) -> OpenResult:
    both = (path, old), (_, new) = [
        current_text(profile, each) for each in (typed_path, other_path)
    ]
    for name, text in both:
        if text.characters > _MAX_CHARACTERS:
            raise BadArgument(
                f"{display_path(name)} is too long to compare: it has {text.characters:,} "
                f"characters, and the limit is {_MAX_CHARACTERS:,}."
            )
    pair = hash(tuple(old.blocks)), hash(tuple(new.blocks))
    if not (made := _last_report.get(pair)):
        _last_report.clear()
        made = _last_report[pair] = _report(old, new)
    report, count, notes = made
    if selection.offset > len(report):
        raise BadArgument(
            f"offset {selection.offset} is past the end: the differences have {len(report)}."
        )
    result = result_for(path, _page(report, selection), len(report))
    result["changes"] = count
    caveats = [
        f"`{argument}`: {caveat}"
        for argument, text in (("path", old), ("compare", new))
        for caveat in text.caveats
    ]
    add_note(result, shortened(" ".join([*notes, *caveats]), _MAX_NOTE_CHARS))
    return result


def _page(report: str, selection: Selection) -> Excerpt:
    """Ends between two changes if it can."""
    start, size = selection.offset, min(selection.max_chars or READING_CHARS, MOST_CHARS)
    page = fitted(report[start : start + size])
    if start + len(page) < len(report):
        cuts = (page.rfind(gap, len(page) // 2) + len(gap) for gap in ("\n\n", "\n"))
        page = page[: next((cut for cut in cuts if cut > 1), len(page))]
    return Excerpt(page, start, start + len(page))


def _report(old_text: Text, new_text: Text) -> tuple[str, int, list[str]]:
    """The differences as text, their number, and notes on them."""
    texts = old_text, new_text
    # A PDF's text has its links, and empty cells that are inferred. Its source may have neither.
    are_alike = old_text.has_pdf == new_text.has_pdf
    bodies, margins = zip(*(body_and_margins(t.passages(), are_alike) for t in texts), strict=True)
    # What one format knows to be a header, another may have in its text.
    either = {line for lines in margins for line in lines}
    lines = [[line for line in body if line.text not in either] for body in bodies]
    old, new = _drafts(texts, lines, are_alike)
    if not (old.words and new.words):
        old, new = _drafts(texts, bodies, are_alike)
    if not (old.words and new.words):
        raise BadArgument("One of the two has no words to compare. Open each by itself.")
    unrelated = "They have almost no wording in common, and are not drafts of one document."
    notes = [unrelated] if are_unrelated(old, new) else []
    if notes and old_text.characters + new_text.characters > _MAX_UNRELATED_CHARS:
        return "", 1, [*notes, "Open each by itself."]
    found = differences(old, new)
    changes, margins_note = found.changes, _margins_note(margins, bodies)
    if changes:
        notes.append(
            f"{plural(len(changes), 'change')}, each under [its place in `path` → in `compare`]. "
            "A - line is only in `path`, a + line only in `compare`."
        )
    elif found.restyled or margins_note:
        notes.append("The body has the same wording, but the two are not the same.")
    else:
        notes.append(_no_changes_note(*texts))
    if found.restyled:
        pairs = [f"{shortened(a, 80)} → {shortened(b, 80)}" for a, b in found.restyled]
        notes.append(
            f"Not listed: changed list numbers, page references or links ({listed(pairs, 12)})."
        )
    notes += margins_note
    if all(any(MASK in line.text for line in body) for body in bodies):
        notes.append("Masked passwords and keys are not compared.")
    return _set_out(old, new, changes), len(changes), notes


def _drafts(texts: Sequence[Text], bodies: Sequence[list[Line]], are_alike: bool) -> list[Draft]:
    named = [with_part_names(body) for body in bodies]
    # A CSV file or a PDF has no name for the sheet that it was made from.
    if all(len(each) > len(body) for each, body in zip(named, bodies, strict=True)):
        bodies = named
    return [Draft(body, are_alike, t.has_pdf) for t, body in zip(texts, bodies, strict=True)]


def _no_changes_note(old: Text, new: Text) -> str:
    """Only the very same text is called identical. Otherwise it names the marks that differ."""
    one, other = (" ".join("".join(p.text for p in t.passages()).split()) for t in (old, new))
    unseen = "Pictures, formatting and hidden text are not compared."
    if one == other:
        return f"No differences: the text is identical. {unseen}"
    counts = Counter(one), Counter(other)
    uneven = (counts[0] - counts[1]) + (counts[1] - counts[0])
    marks = [mark for mark in uneven if mark.isprintable() and not (mark.isalnum() or mark == " ")]
    ignored = f", and differences in these marks: {' '.join(marks[:20])} " if marks else ""
    return (
        "No differences in wording were found. Taken for styling were layout, list and page "
        f"numbers and headings in capitals{ignored}. {unseen}"
    )


def _margins_note(margins: Sequence[list[str]], bodies: Sequence[list[Line]]) -> list[str]:
    anywhere = [
        {*lines, *(line.text for line in body)} for lines, body in zip(margins, bodies, strict=True)
    ]
    unshared = [
        [f"“{shortened(line, 80)}”" for line in dict.fromkeys(own) if line and line not in other]
        for own, other in zip(margins, reversed(anywhere), strict=True)
    ]
    old, new = (listed(lines, 3) if lines else "nothing" for lines in unshared)
    return [f"Their headers or footers differ: {old} → {new}."] if any(unshared) else []


def _set_out(old: Draft, new: Draft, changes: list[Change]) -> str:
    blocks: list[str] = []
    last_places = last_columns = ""
    for change in changes:
        for places, columns, lines in _blocks(old, new, change):
            if columns and columns != last_columns:
                lines = [f"Columns: {shortened(columns, _MAX_COLUMNS_CHARS)}", *lines]
            blocks.append("\n".join(lines if places == last_places else [places, *lines]))
            last_places, last_columns = places, columns
    return "\n\n".join(blocks)


def _blocks(old: Draft, new: Draft, change: Change) -> Iterator[tuple[str, str, list[str]]]:
    """The places, column headings and lines of a change: one block for each place that it spans."""
    old_line, new_line = old.line_of(change.old_at), new.line_of(change.new_at)
    if change.is_move:
        text, half = " ".join(map(new.text_of, change.added)), _MOVED_CHARS // 2
        text = text if len(text) <= _MOVED_CHARS else f"{text[:half]} … {text[-half:]}"
        yield f"[{old_line.place} → {new_line.place}]", "", [f"Moved, unchanged: {text}"]
        return
    for removed, added in zip_longest(
        _by_place(old, change.removed), _by_place(new, change.added), fillvalue=list[range]()
    ):
        old_line = old.line_of(removed[0].start) if removed else old_line
        new_line = new.line_of(added[0].start) if added else new_line
        row = new_line if added else old_line
        lines = [f"- {old.text_of(sentence)}" for sentence in removed]
        lines += [f"+ {new.text_of(sentence)}" for sentence in added]
        columns = "" if row.labelled_cells() else row.columns
        yield f"[{old_line.place} → {new_line.place}]", columns, lines


def _by_place(draft: Draft, sentences: list[range]) -> list[list[range]]:
    def place(sentence: range) -> str:
        line = draft.line_of(sentence.start)
        return line.place if line.passage.unit == "row" else line.passage.where

    return [list(group) for _, group in groupby(sentences, place)]
