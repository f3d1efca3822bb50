"""Prefers, among the leading matches, those that have the query's words as typed.

The index has only stems: "marketing" is "market" there, and in French "taxi" is "tax".
"""

import re
from heapq import nlargest

from ..store.index import Index
from ..text.digits import ascii_digits
from .bm25 import Bm25
from .match import Match
from .other_spellings import OTHER_SPELLING
from .query.parser import Query
from .term_stats import TermStats

# A share of the score, if every word has another ending. One word of a long query costs little.
_PENALTY = 0.55
_MAX_CHECKED = 6
_WORD = re.compile(r"[^\W\d_]+")


def favour_exact_words(
    index: Index, matches: list[Match], terms: list[TermStats], bm25: Bm25, query: Query
) -> None:
    """Lower a match whose passage has only another form of a word that a rival has as typed."""
    leading = nlargest(_MAX_CHECKED, matches, key=lambda match: match.score)
    weights = [stats.weighted_idf for stats in terms]
    total = sum(weights) or 1
    reach = _PENALTY * (sum(nlargest(2, weights)) / total) ** 2
    rivals = [each for each in leading if each.score > (1 - reach) * leading[0].score]
    if len(rivals) < 2:
        return
    found = [_forms(index, match, bm25, query) for match in rivals]
    typed = set().union(*(exact for exact, _ in found))
    for match, (_, other) in zip(rivals, found, strict=True):
        if OTHER_SPELLING in match.parts:  # it has been put in its place already
            continue
        share = sum(stats.weighted_idf for stats in terms if stats in other & typed) / total
        match.parts["other endings"] = -_PENALTY * share**2 * match.score


def _forms(
    index: Index, match: Match, bm25: Bm25, query: Query
) -> tuple[set[TermStats], set[TermStats]]:
    """The words that the match's best passage has as typed, and those that it has otherwise."""
    present = {
        stats
        for stats in bm25.terms_in(match.passage)
        if (stats.term.text.isalpha() or stats.term.text.isdecimal())
        and not (stats.term.is_intent or stats.term.is_prefix)
    }
    if not (match.passage and present):
        return set(), set()
    passage = index.documents.passage(match.passage)
    text = f"{match.files[0].path} {passage.context} {passage.text}"
    words = set(_WORD.findall(text.lower()))
    exact = {stats for stats in present if _is_as_typed(stats.term.text, words, text, query)}
    return exact, present - exact


def _is_as_typed(word: str, words: set[str], text: str, query: Query) -> bool:
    if word.isalpha():
        return not words.isdisjoint(_spellings(word))
    # A number differs only if it is written in the digits of another script.
    at = ascii_digits(query.typed).find(word)
    return query.typed[at : at + len(word)] in text or word not in ascii_digits(text)


def _spellings(word: str) -> tuple[str, ...]:
    """A plural is the same word."""
    word = word.lower()
    return word, f"{word}s", word.removesuffix("s")
