"""Ranks the passages of one document for `find`."""

from collections.abc import Iterable, Sequence
from os.path import basename

from ..search.places.contents import TextContents
from ..search.places.ranking import PlaceRanker
from ..search.places.wordings import PlaceTerm, Wordings
from ..search.query.parser import parse
from ..text.passages import Passage
from ..text.snippets import HighlightTerms
from ..text.tokenizer import exact_tokens, name_terms

# So many passages are scored by their text, for each wording. Any others follow in their order.
_DEPTH = 60


def best_passages(
    passages: Iterable[Passage], find: str, also: Sequence[str] = (), path: str = ""
) -> tuple[list[Passage], HighlightTerms]:
    """The passages of one document that hold any of the words, best first, and what to mark."""
    passages = list(passages)
    languages = {passage.language for passage in passages}
    query = parse(find, languages, has_operators=True)
    wordings = Wordings.of_queries([query, *(parse(each, languages) for each in also)])
    in_name = set(name_terms(basename(path)).split())

    def is_in_name(term: PlaceTerm) -> bool:
        return not in_name.isdisjoint(term.forms)

    ranker = PlaceRanker(TextContents(passages, wordings), wordings, is_in_name)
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
