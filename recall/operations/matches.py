"""Sets out what `find` found: the best passages first, and of a table only the matching rows."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from ..support.wording import plural, shortened
from ..text.passages import Passage
from ..text.snippets import HighlightTerms, matched_keys, snippet
from ..text.tables import COLUMNS, Line, lines_of
from .excerpt import Excerpt, fitted

# A longer row keeps its first cells and those that match.
_MAX_ROW_CHARS = 2000
_FIRST_CELLS = 3
_MAX_COLUMNS_CHARS = 600


class _Match(NamedTuple):
    """A passage or a table row, as it is shown."""

    passage: Passage
    start: int
    text: str
    columns: str  # the column headings that the text needs above it
    is_row: bool = False

    @property
    def place(self) -> str:
        return self.passage.cite(max(self.start - self.passage.start, 0))


def matches_excerpt(
    passages: Iterable[Passage], ranked: Sequence[Passage], highlights: HighlightTerms, size: int
) -> Excerpt:
    """As many of `ranked` as fit. `passages` are all of the document's, for the column headings."""
    matches = _Matches(passages, ranked, highlights)
    shown: list[_Match] = []
    is_cut = False
    for match in matches:
        if is_cut := bool(shown) and len(_set_out([*shown, match])) > size:
            break
        shown.append(match)
    best, note = shown[0], f"{plural(len(ranked), 'passage')} of this document matched."
    if all(match.is_row for match in shown):
        note = f"{plural(matches.rows, 'row')} matched."
    if is_cut:
        note = f"{note[:-1]}; these are the best {len(shown)}. A higher max_chars gives more."
    if matches.lesser_rows:
        note += f" Left out: {plural(matches.lesser_rows, 'row')} with fewer of the words."
    place, text = best.place, _set_out(shown)
    if not best.is_row:
        position = snippet(best.text, highlights, best.passage.language).position
        place = best.passage.cite(position)
        if len(text) > size and text.find(best.text[position:].strip()[:80]) + 80 > size:
            text = f"[{place}]\n{best.text[position:]}"
    return Excerpt(fitted(text[:size]), best.start, None, place, note, best.passage.printed_page)


class _Matches:
    """The matches, best first. A table's rows come together, at the rank of its best passage."""

    def __init__(
        self, passages: Iterable[Passage], ranked: Sequence[Passage], highlights: HighlightTerms
    ) -> None:
        self._ranked, self._highlights = ranked, highlights
        self._by_place: dict[str, list[Passage]] = defaultdict(list)
        for passage in passages:
            self._by_place[passage.where].append(passage)
        self._lines_at = cache(lambda where: list(lines_of(self._by_place[where])))
        self.rows = self.lesser_rows = 0

    def __iter__(self) -> Iterator[_Match]:
        tables = set()
        for passage in self._ranked:
            if not self._is_table(passage):
                columns = passage.columns() or self._lines(passage)[0].columns
                yield _Match(passage, passage.start, passage.text, columns)
            elif (where := passage.where) not in tables:
                tables.add(where)
                parts = [p for p in self._ranked if p.where == where and self._is_table(p)]
                yield from map(self._row, self._best_rows(parts))

    def _lines(self, passage: Passage) -> list[Line]:
        lines = self._lines_at(passage.where)
        first, last = (
            bisect_right(lines, offset, key=lambda line: line.start)
            for offset in (passage.start, passage.start + len(passage.text) - 1)
        )
        return lines[max(first - 1, 0) : last]

    def _is_table(self, passage: Passage) -> bool:
        """Whether it is part of a sheet, or lies wholly in a wide table."""
        if passage.unit == "row":
            return bool(passage.text.strip())
        return all(line.is_wide for line in self._lines(passage))

    def _best_rows(self, passages: list[Passage]) -> list[Line]:
        """The rows that match, without those that have only some of the best one's words."""
        rows = {line.start: line for p in passages for line in self._lines(p) if _shows(p, line)}
        headings = {row.columns for row in rows.values()}
        found = [
            (row, keys)
            for row in rows.values()
            if row.role != COLUMNS
            and row.text not in headings
            and (keys := self._keys(row.text, row))
        ]
        found.sort(key=lambda each: -sum(self._highlights.weights[key] for key in sorted(each[1])))
        # If only column headings match, every row is as good as another.
        best = [row for row, keys in found if not keys < found[0][1]] or list(rows.values())
        self.rows += len(best)
        self.lesser_rows += max(len(found) - len(best), 0)
        return best

    def _keys(self, text: str, row: Line) -> set[int]:
        return set(matched_keys(text, self._highlights, row.passage.language))

    def _row(self, row: Line) -> _Match:
        if not (cells := row.labelled_cells()):
            return _Match(row.passage, row.start, row.text, row.columns, is_row=True)
        if sum(map(len, cells)) > _MAX_ROW_CHARS:
            by_need = sorted(
                range(len(cells)),
                key=lambda n: (n >= _FIRST_CELLS, -len(self._keys(cells[n], row))),
            )
            room, kept = _MAX_ROW_CHARS, list[int]()
            for number in by_need:
                kept += [number] if room > 0 or len(kept) <= _FIRST_CELLS else []
                room -= len(cells[number])
            left_out = len(cells) - len(kept)
            cells = [cells[number] for number in sorted(kept)]
            cells += [f"[{plural(left_out, 'more cell')}: open {row.place}]"] if left_out else []
        return _Match(row.passage, row.start, " | ".join(cells), "", is_row=True)


def _shows(passage: Passage, line: Line) -> bool:
    """False for an empty row, and for one that an exclusion has blanked in the passage."""
    own = passage.text[max(line.start - passage.start, 0) : line.end - passage.start]
    return bool(own.strip())


def _set_out(matches: list[_Match]) -> str:
    blocks, columns = [], ""
    for match in _joined(matches):
        needs_columns = match.columns and not (match.is_row and match.columns == columns)
        above = f"Columns: {shortened(match.columns, _MAX_COLUMNS_CHARS)}\n" * bool(needs_columns)
        blocks.append(f"[{match.place}]\n{above}{match.text.strip()}")
        columns = match.columns
    return "\n\n".join(blocks)


def _joined(matches: list[_Match]) -> list[_Match]:
    """Neighbouring passages of one place as one match, at the rank of the better."""
    runs: list[tuple[int, _Match]] = []
    for rank, match in sorted(enumerate(matches), key=lambda each: each[1].start):
        run_rank, run = runs[-1] if runs else (0, match)
        follows = runs and run.start + len(run.text) == match.start
        if follows and not (run.is_row or match.is_row):
            runs[-1] = min(rank, run_rank), run._replace(text=run.text + match.text)
        else:
            runs.append((rank, match))
    return [match for _, match in sorted(runs, key=lambda each: each[0])]
