"""Gives each candidate document its keyword score: BM25 on its text, plus the words in its path."""

from ..store.index import Index
from ..store.schema import File
from ..store.text_blocks import CONTENTS_TERM
from .bm25 import Bm25
from .match import Match
from .scope import Scope
from .term_stats import TermStats, idf

# The files of each document. A file with no text has no document; its key is its id, negated.
Batch = dict[int, list[File]]

# Relative to one occurrence of the word in the text.
_COLUMN_WEIGHTS = {"name": 1.5, "folder": 0.6}
# Once there are more candidates than the minimum, a term that would take them past the maximum only
# adds to the scores of those that have it.
_MIN_NAME_CANDIDATES, _MAX_NAME_CANDIDATES = 24, 2000


class NameScores:
    """Scores files by the query's terms in their names and folders."""

    def __init__(self, terms: list[TermStats], file_count: int) -> None:
        def score(stats: TermStats, column: str, files: set[int]) -> float:
            term_idf = min(idf(len(files), file_count), stats.idf)
            return _COLUMN_WEIGHTS[column] * (stats.weight * term_idf)

        self._postings = [
            (column, files, score(stats, column, files))
            for stats in terms
            for column, files in stats.named_files.items()
        ]

    def file_sets(self) -> list[set[int]]:
        return [files for _, files, _ in self._postings]

    def parts(self, file: File) -> dict[str, float]:
        """Return the file's score for each of "name" and "folder" that has a term."""
        parts: dict[str, float] = {}
        for column, files, score in self._postings:
            if file.id in files:
                parts[column] = parts.get(column, 0) + score
        return parts

    def score(self, file: File) -> float:
        return sum(self.parts(file).values())

    def top_files(self, scope: Scope) -> list[int]:
        """Return file ids, the best first. As in the text, the rare terms choose the candidates."""
        scores: dict[int, float] = {}
        for _, files, score in sorted(self._postings, key=lambda posting: len(posting[1])):
            is_common = len(scores) > max(_MIN_NAME_CANDIDATES, _MAX_NAME_CANDIDATES - len(files))
            for file in files & scores.keys() if is_common else scope.filter_files(files):
                scores[file] = scores.get(file, 0) + score
        return sorted(sorted(scores), key=scores.__getitem__, reverse=True)


def score_batch(
    index: Index, batch: Batch, terms: list[TermStats], bm25: Bm25, names: NameScores
) -> list[Match]:
    """Return a match with its keyword score for each document of the batch."""
    features = index.documents.ranking_features(key for key in batch if key > 0)
    bm25.lower_contents(index.postings.matching_in([CONTENTS_TERM], features))
    text_scores = bm25.score_documents({key: each.characters for key, each in features.items()})
    content = [stats for stats in terms if not (stats.is_absent or stats.term.is_intent)]
    total_idf = sum(stats.weighted_idf for stats in content)
    matches = []
    for key, files in batch.items():
        # Of several copies, show the best named; then a real file before a link, then the shortest.
        if len(files) > 1:
            files.sort(key=lambda f: (-names.score(f), bool(f.target), len(f.path), f.path))
        match = Match(files, features[key].likeness if key in features else b"")
        match.terms = {stats for stats in terms if stats.is_in_path(files[0])}
        if text := text_scores.get(key):
            match.passage, match.parts = text.passage, text.parts
            match.terms.update(text.terms)
        missing = (stats for stats in content if stats not in match.terms)
        match.coverage -= sum(stats.weighted_idf / total_idf for stats in missing)
        # A name that has one word of a long query often has it by chance.
        trust = 0.5 + 0.5 * match.coverage
        match.parts |= {column: trust * part for column, part in names.parts(files[0]).items()}
        matches.append(match)
    return matches
