"""How does nearness in meaning join the keyword score? By normalised score, not by rank."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import ClassVar

from .match import Match

_SHARE = 0.35
# Something is always nearest. A document that shares no word must be this near to be a result.
_LEAST_COSINE = 0.3


@dataclass(frozen=True, slots=True)
class Meaning:
    DEPTH: ClassVar[int] = 100

    nearest: dict[int, tuple[int, float]]  # by document: its nearest passage, and the cosine
    # Of some documents, those that have vectors.
    embedded_among: Callable[[Collection[int]], set[int]]

    def fuse(self, batch: list[Match]) -> None:
        """Add meaning to each score, and drop the matches that have neither words nor meaning."""
        cosines = [cosine for _, cosine in self.nearest.values()]
        if not (cosines and batch):
            return
        # With few documents, the farthest of them says nothing of what far is.
        far = min(cosines) if len(cosines) >= self.DEPTH else min(*cosines, 0.1)
        spread = max(max(cosines) - far, 0.1)
        unit = (max(match.score for match in batch) or 1) * _SHARE / (1 - _SHARE)
        embedded = self.embedded_among([match.files[0].document or 0 for match in batch])
        for match in batch:
            document = match.files[0].document or 0
            if document not in embedded:
                # Not judged yet, or in a language that the model lacks: its words stand in.
                match.parts["meaning"] = match.score * _SHARE / (1 - _SHARE)
            elif document in self.nearest:
                passage, cosine = self.nearest[document]
                if match.score or cosine >= _LEAST_COSINE:
                    match.parts["meaning"] = unit * (cosine - far) / spread
                    match.passage = match.passage or passage
        batch[:] = [match for match in batch if match.score]
