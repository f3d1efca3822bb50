"""Finds the claims and recent turns that are near a message in meaning, if that is quick enough.

The index has a vector for each passage, which holds several claims. So the claims of the nearest
passages are embedded singly, and compared again.
"""

from contextlib import suppress
from itertools import chain, islice

from ...errors import RecallError
from ...hints.sentences import Kind, Sentence
from ...operations.visible_index import Visible
from ...profile import Profile
from ...semantic.vectors import QuickComparison
from ...store.schema import PASSAGE_BITS
from ...support.deadline import Deadline
from ..searching.remembered import MemoryReader, Remembered, day_of_file
from .gate import Relevant

_MIN_COSINE = {Kind.PERSONAL: 0.3, Kind.EVERYDAY: 0.43}
_MORE_FOR_A_TURN = 0.12  # there are more of them, so more are near by chance
_MAX_SENTENCES, _MAX_CLAIMS, _MAX_TURNS, _MAX_TAKEN = 2, 30, 5, 4
_RECENT_DAYS = 30
_TEXT_CHARS = 400


def near_in_meaning(
    profile: Profile,
    index: Visible,
    reader: MemoryReader,
    sentences: list[Sentence],
    deadline: Deadline,
) -> list[Relevant]:
    """Whatever is found by the deadline. If the model is missing or fails, that is nothing."""
    by_day = sorted(reader.transcripts, key=lambda each: day_of_file(reader.transcripts[each]))
    documents = [*reader.pages, *by_day[-_RECENT_DAYS:]]
    asking = sorted(
        (s for s in reversed(sentences) if s.kind in _MIN_COSINE), key=lambda s: -s.kind
    )
    found: list[Relevant] = []
    with suppress(RecallError, TimeoutError):
        for sentence in asking[:_MAX_SENTENCES]:
            comparison = QuickComparison(profile, sentence.text, sentence.language, deadline)
            items = _items_in(reader, comparison.nearest_passages(index, documents))
            texts = [(f"{i.subject} {i.text[:_TEXT_CHARS]}", i.language) for i in items]
            near = [
                Relevant(item, cosine, frozenset())
                for item, cosine in zip(items, comparison.cosines(texts), strict=True)
                if cosine >= _MIN_COSINE[sentence.kind] + _MORE_FOR_A_TURN * bool(item.turn)
            ]
            found += sorted(near, key=lambda each: -each.score)[:_MAX_TAKEN]
    return found


def _items_in(reader: MemoryReader, passages: list[int]) -> list[Remembered]:
    """The first claims and the first turns of these passages."""
    items: list[Remembered] = []
    for documents, limit in (reader.pages, _MAX_CLAIMS), (reader.transcripts, _MAX_TURNS):
        groups = (reader.at(each) for each in passages if each >> PASSAGE_BITS in documents)
        items += islice(chain.from_iterable(groups), limit)
    return items
