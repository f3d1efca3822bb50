"""Lets the last word of a query that is still being typed match the words that it begins."""

from dataclasses import replace
from itertools import islice

from ..store.index import Index
from ..text.languages import ENGLISH
from ..text.normalisation import is_unspaced
from .exact_match import ExactMatcher, find_phrase, find_prefix
from .query.operators import PREFIX
from .query.parser import parse
from .term_stats import TermLookup

# A whole word that is also searched for as a prefix counts twice against the query's other words.
# So beside others it is taken as finished, unless longer words are this many times as common.
_LIKELY_UNFINISHED = 3
_MAX_READ = 40  # passages, or names


def completed(index: Index, text: str) -> str:
    """The query with `word*` for its last word, or beside it. A space after the word ends it."""
    totals = index.documents.totals()
    query = parse(text, totals.languages, has_operators=True)
    before, space, token = text.rpartition(" ")
    word = token.lstrip('"“„«(')
    if not query.terms or (last := query.terms[-1]).text != word or is_unspaced(word):
        return text
    if last.is_intent or any(last in number.parts for number in query.numbers):
        return text
    lookup = TermLookup(index, query, totals.passages, corrects_typos=False)
    whole = lookup.as_typed(last)
    if not PREFIX.fullmatch(f"{word}*"):
        # One letter begins too many words to say anything yet.
        return before if len(word) == 1 and whole.is_absent else text
    if not (whole.is_absent or word.isalpha()):
        return text
    start = lookup.as_typed(replace(last, is_prefix=True))
    may_be_whole = not (whole.is_absent or (last.is_stop and query.language == ENGLISH))
    # The index has stems, so only the text tells "serv" from "serve".
    if may_be_whole and _is_written(index, find_phrase(index, word, query, totals.passages + 1)):
        ratio = _LIKELY_UNFINISHED if len(query.terms) > 1 else 1
        is_both = start.passage_freq > ratio * whole.passage_freq and not last.is_stop
        return f"{text} {word}*" if is_both else text
    begins_a_word = _is_written(index, find_prefix(index, word, start.expansions, query))
    return f"{before}{space}{word}*" if begins_a_word else text


def _is_written(index: Index, matcher: ExactMatcher) -> bool:
    step = len(matcher.passages) // _MAX_READ + 1
    named = index.catalog.files_of([], islice(matcher.named_files, _MAX_READ))
    return (
        any(matcher.checked.values())
        or any(map(matcher.begins_in, matcher.passages[::step]))
        or any(map(matcher.is_in_name, named))
    )
