"""Scores the passages of one document by their vectors, to make up for words that it lacks."""

from collections.abc import Callable
from statistics import fmean

# Gives the cosine of a text with each passage, by its number. Empty if that cannot be known.
Similarity = Callable[[str], dict[int, float]]

# The nearest passage's score if none of the words is found. The best by keyword scores about 1.
_WEIGHT = 1.0
_MIN_SCORE = 0.05
# Some passage is always nearest, and the longer the document, the nearer by chance.
_MIN_COSINE = 0.25
_MIN_SPREAD = 0.1


def meaning_scores(similarity: Similarity, subject: str, coverage: float) -> dict[int, float]:
    """What meaning adds to the passages' scores. `coverage` is the share of the words found.

    Where one passage has most of the words, they are better evidence than a small model's.
    """
    weight = _WEIGHT * (1 - coverage) ** 2
    if weight < _MIN_SCORE or not (cosines := similarity(subject)):
        return {}
    usual = fmean(cosines.values())
    spread = max(max(cosines.values()) - usual, _MIN_SPREAD)
    return {
        number: score
        for number, cosine in cosines.items()
        if cosine >= max(usual, _MIN_COSINE)
        and (score := weight * ((cosine - usual) / spread) ** 2) >= _MIN_SCORE
    }
