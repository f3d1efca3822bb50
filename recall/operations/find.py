"""Ranks the passages of one document for `find`."""

import functools
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from os.path import basename

from ..errors import StoreError
from ..profile import Profile
from ..search.places.contents import TextContents
from ..search.places.ranking import PlaceRanker
from ..search.places.wordings import PlaceTerm, Wordings
from ..search.query.parser import Query, parse
from ..store.choices import load_choices
from ..store.documents import DocumentRow
from ..store.index import open_for_read
from ..text.date_order import document_order
from ..text.passages import Passage
from ..text.snippets import HighlightTerms
from ..text.tokenizer import exact_tokens, name_terms
from .live_text import Text

# So many passages are scored by their text, for each wording. Any others follow in their order.
_DEPTH = 60


def best_passages(
    passages: Iterable[Passage],
    find: str,
    also: Sequence[str] = (),
    path: str = "",
    cosines: Callable[[Query, str], dict[int, float]] | None = None,
) -> tuple[list[Passage], HighlightTerms]:
    """The passages of one document that match, best first, and what to mark.

    They hold one of the words, or are among the nearest by `cosines`.
    """
    passages = list(passages)
    query, wordings = parsed_for(passages, find, also)
    in_name = set(name_terms(basename(path)).split())

    def is_in_name(term: PlaceTerm) -> bool:
        return not in_name.isdisjoint(term.forms)

    similarity = functools.partial(cosines, query) if cosines and query.has_subject else None
    ranker = PlaceRanker(TextContents(passages, wordings), wordings, is_in_name, similarity)
    matching, among = ranker.matching(), None
    if quoted := [f" {' '.join(exact_tokens(phrase))} " for phrase in query.operators.phrases]:
        texts = {n: f" {' '.join(exact_tokens(passages[n].searched))} " for n in matching}
        matching = among = {n for n in matching if all(each in texts[n] for each in quoted)}
    places = list(ranker.places(_DEPTH, among))
    rest = sorted(matching.difference(place.number for place in places))
    if places:
        wordings.highlights.weights |= places[0].weights
    ranked = [place.passage for place in places] + [passages[number] for number in rest]
    return ranked, wordings.highlights


def parsed_for(
    passages: list[Passage], find: str, also: Sequence[str] = ()
) -> tuple[Query, Wordings]:
    """The words to find, read in the document's languages and with its order of dates."""
    languages = {passage.language for passage in passages}
    query = parse(find, languages, has_operators=True)
    query = replace(query, date_order=document_order(passages))
    return query, Wordings.of_queries([query, *(parse(each, languages) for each in also)])


def stored_cosines(
    profile: Profile, text: Text, passages: Sequence[Passage], query: Query, subject: str
) -> dict[int, float]:
    """How near these passages of a text are, if meaning is on and the index has their vectors."""
    stored = text.document
    if not (passages and isinstance(stored, DocumentRow)):
        return {}
    with suppress(StoreError):
        if not load_choices(profile.data).semantic:
            return {}
        from ..semantic.vectors import PassageVectors

        with open_for_read(profile.data) as index:
            # An index run may have replaced the document since its text was read.
            if index.documents.get(stored.id) != stored:
                return {}
            cosines = PassageVectors(profile, index, query).similarity_in(stored.id)(subject)
        first = sum(each.end <= passages[0].start for each in text.passages())
        # Rows are chosen by their words, so a sheet's passage that has none could show no row.
        return {
            number: cosines[first + number]
            for number, passage in enumerate(passages)
            if first + number in cosines and passage.unit != "row"
        }
    return {}
