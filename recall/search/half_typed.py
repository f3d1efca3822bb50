"""Lets the last word of a query that is still being typed match the words that it begins."""

from dataclasses import replace

from ..store.index import Index
from ..text.normalisation import is_unspaced
from .query.operators import PREFIX
from .query.parser import Term, parse
from .term_stats import TermLookup

# A word that is in the index is taken as whole, unless longer words are this many times as common.
_LIKELY_UNFINISHED = 2


def completed(index: Index, text: str) -> str:
    """The query with `word*` for its last word, or beside it. A space after the word ends it."""
    totals = index.documents.totals()
    query = parse(text, totals.languages, has_operators=True)
    before, space, token = text.rpartition(" ")
    word = token.lstrip('"“„«(')
    if not query.terms or (last := query.terms[-1]).text != word or is_unspaced(word):
        return text
    is_in_a_number = any(last in number.parts for number in query.numbers)
    if last.is_intent or is_in_a_number:
        return text
    lookup = TermLookup(index, query, totals.passages, corrects_typos=False)

    def frequency(term: Term) -> int:
        stats = lookup.as_typed(term)
        return stats.passage_freq + sum(map(len, stats.named_files.values()))

    as_whole = frequency(last)
    if not PREFIX.fullmatch(f"{word}*"):
        # One letter begins too many words to say anything yet.
        return before if len(word) == 1 and not as_whole else text
    if as_whole and not word.isalpha():
        return text
    as_start = frequency(replace(last, is_prefix=True))
    if not as_whole:
        return f"{before}{space}{word}*" if as_start else text
    is_unfinished = last.is_stop or as_start >= _LIKELY_UNFINISHED * as_whole
    return f"{text} {word}*" if is_unfinished else text
