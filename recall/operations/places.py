"""Finds the places to cite in each result of a search, and cuts their snippets."""

from collections.abc import Sequence
from itertools import chain, count, islice

from ..results import OtherPlace
from ..search.match import Match
from ..search.places.contents import IndexedContents, indexed_contents
from ..search.places.ranking import Place, PlaceRanker
from ..search.places.wordings import PlaceTerm
from ..search.ranking import Ranking
from ..store.index import Index
from ..store.schema import PASSAGE_BITS
from ..text.passages import Passage
from ..text.snippets import Snippet, snippet

_MAX_PLACES = 3
# How many passages of a document are read: most for the first result, and least for the later ones.
_DEPTHS = (14, 6, 4, 2)
_MIN_SCORE = 0.12  # of a further place, as a share of the best
_MAX_COLUMNS_CHARS = 200


class Places:
    """The best places of one search's matches."""

    def __init__(self, index: Index, ranking: Ranking) -> None:
        self._index, self._ranking = index, ranking
        self._contents: dict[int, IndexedContents] = {}
        self._depths: dict[int, int] = {}
        self._found: dict[int, list[Place]] = {}

    def prepare(self, matches: Sequence[Match]) -> None:
        """Look up several results together, the best first. That is quicker than one by one."""
        documents = [match.passage >> PASSAGE_BITS for match in matches if match.passage]
        ranking = self._ranking
        self._contents |= indexed_contents(
            self._index, documents, ranking.wordings, ranking.scorers
        )
        self._depths |= {
            each: _DEPTHS[min(n, len(_DEPTHS) - 1)] for n, each in enumerate(documents)
        }

    def of(self, match: Match, document: int) -> list[Place]:
        """Up to three places, each on another page. If only the name matches, it is the first."""
        if match.passage and not match.is_fixed:
            if document not in self._found:
                self._found[document] = self._best(match, document)
            if self._found[document]:
                return self._found[document]
        excluded = self._ranking.scope.excluded_passages
        candidates = chain(filter(None, [match.passage]), count(document << PASSAGE_BITS))
        passage = next(each for each in candidates if each not in excluded)
        weights = self._ranking.highlights.weights
        return [
            Place(passage % 2**PASSAGE_BITS, self._index.documents.passage(passage), 1, weights)
        ]

    def _best(self, match: Match, document: int) -> list[Place]:
        if document not in self._contents:
            self.prepare([match])

        def is_in_name(term: PlaceTerm) -> bool:
            return bool(term.stats and term.stats.is_in_path(match.files[0]))

        depth = self._depths[document]
        wordings, vectors = self._ranking.wordings, self._ranking.vectors
        similarity = vectors.similarity_in(document) if vectors else None
        ranker = PlaceRanker(self._contents[document], wordings, is_in_name, similarity)
        places: dict[object, Place] = {}
        among = self._with_the_phrase(document, depth) or self._in_the_period(document, ranker)
        for place in ranker.places(depth, among):
            if places and place.score < _MIN_SCORE * next(iter(places.values())).score:
                break
            places.setdefault(_page_of(place), place)
            if len(places) == _MAX_PLACES:
                break
        return list(places.values())

    def _with_the_phrase(self, document: int, limit: int) -> list[int] | None:
        """Some passages that have the first quoted phrase, if the query has one."""
        for phrase in self._ranking.scope.phrases:
            scores = self._ranking.bm25.passage_scores
            inside = self._ranking.scope.filter_passages(list(phrase.passages_in(document)))
            ranked = sorted(inside, key=lambda each: -scores.get(each, 0))
            if having := list(islice(filter(phrase.begins_in, ranked), limit)):
                return [each % 2**PASSAGE_BITS for each in having]
        return None

    def _in_the_period(self, document: int, ranker: PlaceRanker) -> list[int] | None:
        """The matching passages of a chat that `after` and `before` allow, if they bar any."""
        excluded, first = self._ranking.scope.excluded_passages, document << PASSAGE_BITS
        if excluded.isdisjoint(range(first, first + self._contents[document].count)):
            return None
        return [number for number in ranker.matching() if first + number not in excluded]

    def snippet(self, place: Place, width: int, has_context: bool = True) -> Snippet:
        """A row has its column headings before it, and unmarked text the heading that matched."""
        passage, ranking = place.passage, self._ranking
        highlights = ranking.highlights.weighted(place.weights)
        line = snippet(
            passage.searched,
            highlights,
            passage.language,
            width,
            ranking.query.asks_for,
            place.matches,
        )
        above = ""
        if not line.is_marked:
            heading = snippet(passage.context, highlights, passage.language, min(width, 100))
            above = heading.text if heading.is_marked else ""
        elif has_context and "|" in line.text:
            above = _columns_missed(passage, line, highlights.marks)
        return line._replace(text=f"{above}: {line.text}") if above else line

    def other(self, place: Place, width: int) -> OtherPlace:
        line = self.snippet(place, width, has_context=False)
        where = place.passage.cite(line.position)
        return OtherPlace(where=where, offset=place.passage.start, snippet=line.text)


def _page_of(place: Place) -> object:
    """What two places must not share. Text that is cited by its lines has no pages."""
    passage = place.passage
    return place.number if passage.unit else (passage.where, passage.part)


def _columns_missed(passage: Passage, line: Snippet, marks: str) -> str:
    first = passage.searched[line.position :].partition("\n")[0]
    columns = passage.columns(max(passage.text.find(first), 0)) if "|" in first else ""
    unmarked = line.text.replace(marks[0], "").replace(marks[1], "")
    is_shown = columns.rpartition(": ")[2][-30:] in unmarked
    return "" if is_shown or len(columns) > _MAX_COLUMNS_CHARS else columns
