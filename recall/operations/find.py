"""Ranks the passages of one document for `find`."""

from collections import Counter
from collections.abc import Iterable, Sequence

from ..search.query.expansion import expand
from ..search.query.parser import parse
from ..search.term_stats import idf
from ..text.passages import Passage
from ..text.snippets import HighlightTerms, matched_keys
from ..text.tokenizer import exact_tokens


def best_passages(
    passages: Iterable[Passage], find: str, also: Sequence[str] = ()
) -> tuple[list[Passage], HighlightTerms]:
    """The passages of one document that hold any of the words, best first, and what to mark."""
    passages = list(passages)
    query = parse(find, {passage.language for passage in passages}, has_operators=True)
    terms = [each for term in query.terms for each in (term, *term.parts)]
    expansions = [
        [phrase for each in expand(term, query) for phrase in each]
        for term in terms
        if not term.is_stop or all(each.is_stop for each in terms)
    ]
    highlights = HighlightTerms((phrases, 1) for phrases in expansions)
    quoted = [f" {' '.join(exact_tokens(phrase))} " for phrase in query.operators.phrases]
    matching = [
        (passage, found)
        for passage in passages
        if (found := _keys_in(passage, highlights))
        and all(phrase in f" {' '.join(exact_tokens(passage.searched))} " for phrase in quoted)
    ]
    # A table of contents is no answer beside a passage that has all the same words.
    answered = {found for passage, found in matching if not passage.is_contents}
    matching = [
        (passage, found)
        for passage, found in matching
        if not (passage.is_contents and any(found <= other for other in answered))
    ]
    passage_freqs = Counter(key for _, found in matching for key in found)
    highlights.weights |= {key: idf(freq, len(passages)) for key, freq in passage_freqs.items()}
    matching.sort(key=lambda each: -sum(highlights.weights[key] for key in sorted(each[1])))
    return [passage for passage, _ in matching], highlights


def _keys_in(passage: Passage, highlights: HighlightTerms) -> frozenset[int]:
    """The words that a passage has. If it has any, those of its columns' headings count too."""
    keys = matched_keys(passage.searched, highlights, passage.language)
    if keys and passage.spans:
        keys += matched_keys(passage.columns(), highlights, passage.language)
    return frozenset(keys)
