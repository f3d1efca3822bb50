"""Runs a search, from the typed query to the ranked documents.

To add a ranking signal:
- from a file's properties, such as its date or type, add a line to `boosts.apply_boosts`;
- from where the query's words stand in the text, add a BM25 clause in `Candidates.collect`.

To add a filter, add a field and its SQL condition in `store/filters.py`. Step 3 applies it.

Another ranking of the same query belongs in step 6, beside other wordings and vector search. This
ranks documents; `places/` then ranks the passages within each result.
"""

from collections.abc import Callable, Container, Iterator, Sequence
from typing import Literal

from ..store.filters import Filter
from ..store.view import View
from .batches import Batches
from .bm25 import Bm25
from .boosts import apply_boosts
from .candidates import Candidates, sampling_threshold
from .closest_spelling import favour_closest_spelling
from .fusion import VectorMatches, fuse
from .mail import rank_mail
from .match import Match
from .other_spellings import put_typed_spellings_first
from .other_wordings import OtherWording, add_wordings
from .query.parser import Query, parse
from .ranking import Ranking
from .scope import Scope, find_scope
from .scoring import NameScores, score_batch
from .spelled_as_typed import favour_exact_words
from .templates import demote_templates
from .term_stats import TermLookup

# Only "search" has operators; "reference" is for `@recall:`. "lightweight" is for hints and
# completion: it corrects no typos, uses no vectors, and never goes on past the candidates.
Mode = Literal["search", "reference", "lightweight"]
VectorSearch = Callable[[Query, Scope], VectorMatches | None]


def rank(
    index: View,
    text: str,
    filters: Filter,
    limit: int,
    mode: Mode,
    vector_search: VectorSearch,
    also: Sequence[str] = (),
    templates: Container[str] | None = None,
    left_out: str = "",
) -> Ranking:
    """Rank the documents for a query, but for those in the folder `left_out`.

    `limit` is how many the caller expects to take.
    """
    is_thorough = mode != "lightweight"
    totals, file_count = index.documents.totals(), index.catalog.count_files()

    # 1. Parse: terms, operators, and what the query says about the file's date or kind.
    query = parse(text, totals.languages, has_operators=mode == "search")

    # 2. Term statistics: each term's forms in the index, its frequency and its idf.
    lookup = TermLookup(index, query, totals.passages, corrects_typos=is_thorough)
    sequence = lookup.query_terms()
    terms = list(dict.fromkeys(stats for _, stats in sequence))

    # 3. Scope: the documents that the filters, quoted phrases and exclusions allow.
    scope = find_scope(index, query, filters, terms, lookup, sampling_threshold(totals))
    scope.leave_out(index.catalog.files_under(left_out) if left_out else ())

    # 4. Candidates: documents found by their text, their names or their vectors.
    bm25, names = Bm25(totals), NameScores(terms, file_count)
    candidates = Candidates(index.postings, scope, bm25, limit)
    candidates.collect(sequence)
    vectors = vector_search(query, scope) if is_thorough and query.has_subject else None
    nearest = list(vectors.nearest) if vectors else []
    others = [OtherWording.search(index, each, scope, totals, file_count, limit) for each in also]
    batches = Batches(index, query, scope, candidates, names, nearest, others, limit, is_thorough)

    # Most searches need only the first batch, so the next is scored when the caller asks for more.
    def ranked_batches() -> Iterator[list[Match]]:
        for number, batch in enumerate(batches):
            # 5. BM25: each document's best passage, its whole text and its path.
            matches = score_batch(index, batch, terms, bm25, names)

            # 6. Fusion: other rankings join the keyword score. The first batch has all of theirs.
            if others and number == 0:
                add_wordings(index, batch, matches, terms, others)
            if vectors and number == 0:
                matches = fuse(matches, vectors, terms)

            # 7. Boosts: words as typed, mail, name, date, kind, draft or final, recency, template.
            put_typed_spellings_first(index, matches, terms, query)
            if is_thorough and number == 0:
                favour_exact_words(index, matches, terms, bm25, query)
            rank_mail(index, matches, query, terms)
            apply_boosts(matches, query, terms)
            if number == 0:
                favour_closest_spelling(index, matches, query, terms)
            if templates is not None:
                demote_templates(matches, query, templates)
            matches = [match for match in matches if match.score or not others]
            yield sorted(matches, key=lambda match: (-round(match.score, 9), match.files[0].path))

    # 8. Results: best first, once quoted phrases and prefixes are checked against the text.
    in_order = [stats for _, stats in sequence]
    return Ranking(
        query, terms, file_count, scope, bm25, batches, ranked_batches, in_order, others, vectors
    )
