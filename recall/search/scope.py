"""Works out which documents the filters, the quoted phrases and the excluded words allow."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ..store.filters import Filter
from ..store.schema import PASSAGE_BITS, File
from ..store.view import View
from ..text.normalisation import is_unspaced
from ..text.tokenizer import tokenize
from .exact_match import ExactMatcher, Phrase, Prefix, find_phrase, find_prefix, stemmed_phrases
from .query.expansion import COMPOUND_PART_WEIGHT
from .query.operators import PREFIX
from .query.parser import Query, Term
from .term_stats import TermLookup, TermStats


@dataclass
class Scope:
    """What a search may return. The sets of ids come from the index; the matchers read the text."""

    phrases: list[Phrase]  # all are required
    excluded_text: list[ExactMatcher]
    excluded_documents: set[int]
    excluded_files: set[int] = field(default_factory=set)
    excluded_passages: set[int] = field(default_factory=set)  # a chat's, outside the period
    files: set[int] | None = None  # None allows all
    documents: set[int] | None = None  # None allows all
    # The prefixes that must be checked against the text.
    prefixes: dict[TermStats, Prefix] = field(default_factory=dict)
    needs_a_prefix: bool = False  # the query has nothing else that could match

    def leave_out(self, files: Iterable[File]) -> None:
        for file in files:
            self.excluded_files.add(file.id)
            self.excluded_documents.update(filter(None, [file.document]))

    def filter_passages(self, passages: list[int]) -> list[int]:
        if (allowed := self.documents) is not None:
            passages = [each for each in passages if each >> PASSAGE_BITS in allowed]
        if excluded := self.excluded_documents:
            passages = [each for each in passages if each >> PASSAGE_BITS not in excluded]
        if self.excluded_passages:
            passages = [each for each in passages if each not in self.excluded_passages]
        return passages

    def filter_files(self, files: set[int]) -> set[int]:
        return (files if self.files is None else files & self.files) - self.excluded_files

    def allows(self, file: File) -> bool:
        return (
            (self.files is None or file.id in self.files)
            and (self.documents is None or (file.document or 0) in self.documents)
            and file.id not in self.excluded_files
            and file.document not in self.excluded_documents
        )

    def may_pass(self, document: int) -> bool:
        """Whether a document's text can pass the exact checks, so that it is worth scoring."""
        prefixes = self.prefixes.values()
        return (
            all(phrase.may_be_in(document) for phrase in self.phrases)
            and (not self.needs_a_prefix or any(each.may_be_in(document) for each in prefixes))
            and not any(each.is_in_text(document) for each in self.excluded_text)
        )

    def has_excluded_text(self, file: File) -> bool:
        return any(e.is_in_name(file) or e.is_in_text(file.document) for e in self.excluded_text)


def find_scope(
    index: View,
    query: Query,
    filters: Filter,
    terms: list[TermStats],
    lookup: TermLookup,
    common_freq: int,
) -> Scope:
    """Apply the filters and operators. A phrase in `common_freq` passages is only checked later."""
    operators = query.operators
    scope = Scope(
        [find_phrase(index, text, query, common_freq) for text in operators.phrases],
        [find_phrase(index, text, query, common_freq) for text in operators.excluded_phrases],
        set(index.hidden_documents),
    )
    if filters != Filter():
        passing = index.passing(filters)
        scope.files, scope.documents = set(passing), set(passing.values())
        scope.excluded_passages = index.passages_of_other_days(filters)
    for phrase in (each for each in scope.phrases if not each.is_common):
        having = phrase.named_documents.union(each >> PASSAGE_BITS for each in phrase.passages)
        scope.documents = having if scope.documents is None else scope.documents & having
    if not scope.phrases:
        present = [stats for stats in terms if not stats.is_absent]
        for stats in filter(_has_shorter_stems, present):
            scope.prefixes[stats] = find_prefix(index, stats.term.text, stats.expansions, query)
        scope.needs_a_prefix = 0 < len(scope.prefixes) == len(present)
    for text in operators.excluded_words:
        _exclude_word(scope, text, index, query, lookup)
    return scope


def _exclude_word(scope: Scope, text: str, index: View, query: Query, lookup: TermLookup) -> None:
    typed = list(tokenize(text))
    if any(is_unspaced(word.text) for word in typed):
        forms = stemmed_phrases(typed, query.languages)
    else:
        term = Term(text[typed[0].start : typed[-1].end], is_prefix=bool(PREFIX.fullmatch(text)))
        stats = lookup.as_typed(term)
        forms = [form for form, weight in stats.expansions.items() if weight > COMPOUND_PART_WEIGHT]
        if _has_shorter_stems(stats):
            scope.excluded_text.append(find_prefix(index, term.text, stats.expansions, query))
            forms = [form for form in forms if form.endswith("*")]
    scope.excluded_documents.update(index.postings.matching_documents(forms))
    scope.excluded_files.update(index.postings.matching_files(forms))


def _has_shorter_stems(stats: TermStats) -> bool:
    """Whether it is a prefix that is longer than the stems of some words that begin with it."""
    return stats.term.is_prefix and not all(form.endswith("*") for form in stats.expansions)
