"""Adds vector similarity to the keyword score. It fuses normalised scores, not ranks."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from .match import Match
from .places.meaning import Similarity
from .term_stats import TermStats

VECTOR_DEPTH = 100  # how many documents vector search returns

# The weight of similarity, as a share of the best keyword score, when that score equals one
# occurrence of each term. Stronger keyword matches lower it: the model blurs terms and figures.
_WEIGHT, _MAX_WEIGHT = 0.16, 3.0
# Some document is always nearest. One that shares no term must be this similar to be a result.
_MIN_COSINE = 0.2


class VectorMatches(NamedTuple):
    """The outcome of a vector search."""

    nearest: dict[int, tuple[int, float]]  # by document: its nearest passage, and the cosine
    embedded_among: Callable[[Collection[int]], set[int]]  # those documents that have vectors
    similarity_in: Callable[[int], Similarity]  # for the passages of one document


def fuse(matches: list[Match], vectors: VectorMatches, terms: list[TermStats]) -> list[Match]:
    """Add a "meaning" part to each score, and return the matches that score above zero."""
    if not matches:
        return []
    cosines = [cosine for _, cosine in vectors.nearest.values()]
    # In a small index even the farthest document may be relevant, so it cannot set the zero.
    floor = min(cosines) if len(cosines) >= VECTOR_DEPTH else min(*cosines, 0.1)
    spread = max(max(cosines) - floor, 0.1)
    best = max(matches, key=lambda match: match.score)
    query_idf = sum(stats.weighted_idf for stats in terms)
    matched_idf = sum(stats.weighted_idf for stats in best.terms if not stats.corrected_from)
    keyword_strength = (best.score / query_idf) ** 2 * matched_idf / query_idf
    weight = _WEIGHT / max(keyword_strength, _WEIGHT / _MAX_WEIGHT)
    scale = weight * (best.score or 1)
    embedded = vectors.embedded_among([match.files[0].document or 0 for match in matches])
    for match in matches:
        document = match.files[0].document or 0
        if document not in embedded:
            # It awaits its vectors, or the model lacks its language: use its keyword score instead.
            match.parts["meaning"] = weight * match.score
        elif document in vectors.nearest:
            passage, cosine = vectors.nearest[document]
            if match.score or cosine >= _MIN_COSINE:
                match.parts["meaning"] = scale * (cosine - floor) / spread
                match.passage = match.passage or passage
    return [match for match in matches if match.score]
