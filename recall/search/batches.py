"""Groups the candidate documents into batches for full scoring, the most promising first."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from heapq import nlargest
from itertools import chain, islice

from ..store.view import View
from .boosts import newest_fitting
from .candidates import Candidates
from .fusion import VECTOR_DEPTH
from .mail import more_messages
from .other_wordings import OtherWording
from .query.parser import Query
from .scope import Scope
from .scoring import Batch, NameScores

_BATCH_SIZE = 24
# A query for "the March invoice" must see every one of a long series of similar invoices.
_BATCH_SIZE_WITH_INTENT = 250
_MAX_BATCHES_MERGED = 64
# How many of the documents found by name alone are also searched for the common terms.
_NAME_MATCHES_SEARCHED = 3
# The index has stems, so checking a quoted "filing" can mean reading every passage with "file".
TIME_LIMIT_SECONDS = 10


@dataclass
class Batches:
    """An iterable of batches, in which each document appears once."""

    index: View
    query: Query
    scope: Scope
    candidates: Candidates
    names: NameScores
    nearest: list[int]  # the documents that vector search found, the nearest first
    others: list[OtherWording]
    limit: int
    is_thorough: bool
    timed_out: bool = False  # passages that may match were left unchecked
    _seen: set[int] = field(default_factory=set)

    def __iter__(self) -> Iterator[Batch]:
        self._seen.clear()
        bm25 = self.candidates.bm25
        size = _BATCH_SIZE_WITH_INTENT if self.query.intent else max(_BATCH_SIZE, 2 * self.limit)
        size = max(size, VECTOR_DEPTH) if self.nearest else size
        by_text, by_name = bm25.top_documents(size), self._files_by_name()
        documents, files = next(by_text), list(islice(by_name, size // 2))
        found = [each for other in self.others for each in other.best_documents(self.limit)]
        files += [
            each for other in self.others for each in other.best_files(self.scope, self.limit)
        ]
        documents += more_messages(self.index, documents, self.query, self.scope, self.candidates)
        yield self._load(documents, files, [*self.nearest, *found])

        deadline = time.monotonic() + TIME_LIMIT_SECONDS
        yield from self._later_batches(by_text, by_name, size, deadline)

        if self.is_thorough and not self.timed_out:
            self.candidates.collect_remaining()
            named = [phrase.named_files for phrase in self.scope.phrases] or self.names.file_sets()
            by_name = iter(sorted(self.scope.filter_files(set().union(*named))))
            yield from self._later_batches(bm25.top_documents(size), by_name, size, deadline)

    def _later_batches(
        self, by_text: Iterator[list[int]], by_name: Iterator[int], size: int, deadline: float
    ) -> Iterator[Batch]:
        """Each is twice the size of the last, because scoring one passes over all candidates."""
        merged = 1
        while not self.timed_out:
            documents = list(chain.from_iterable(islice(by_text, merged)))
            files = list(islice(by_name, merged * size // 2))
            if not (documents or files):
                return
            passing = []
            for document in (each for each in documents if each not in self._seen):
                if time.monotonic() >= deadline:
                    self.timed_out = True
                    break
                if self.scope.may_pass(document):
                    passing.append(document)
            if passing or files:
                yield self._load(passing, files)
            merged = min(2 * merged, _MAX_BATCHES_MERGED)

    def _files_by_name(self) -> Iterator[int]:
        if self.query.is_listing:
            allowed = filter(self.scope.allows, self.index.catalog.all_files())
            yield from newest_fitting(allowed, self.query.intent, _BATCH_SIZE_WITH_INTENT // 2)
        yield from self.names.top_files(self.scope)

    def _load(self, by_text: list[int], by_name: list[int], nearest: Sequence[int] = ()) -> Batch:
        """Make a batch of these documents and files, leaving out those of earlier batches."""
        documents = [*by_text, *nearest]
        batch: Batch = defaultdict(list)
        for file in self.index.catalog.files_of(documents, by_name):
            if (key := file.document or -file.id) not in self._seen and self.scope.allows(file):
                batch[key].append(file)
        self._seen.update(batch)
        # Common terms were looked up only in the passages that the rare terms found.
        name_only = [key for key in sorted(batch.keys() - documents) if key > 0]
        count = _BATCH_SIZE_WITH_INTENT if self.query.intent else _NAME_MATCHES_SEARCHED
        best_named = nlargest(count, name_only, key=lambda key: self.names.score(batch[key][0]))
        self.candidates.find_common_terms_in([*best_named, *nearest[:_BATCH_SIZE]])
        return batch
