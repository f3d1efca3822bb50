"""Finds the earlier turns that the model is shown: those cited, and those found by search."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, zip_longest

from ...notes.sync import sync_notes
from ...operations.visible_index import visible
from ...profile import Profile
from ...wiki.bullets import note_in
from ..claims import claims_in
from ..forgetting.withdrawn import Withdrawals
from ..searching.ranking import query_terms, rank_memory
from ..searching.remembered import Remembered
from ..turns.turn import Turn, day_of_id
from .batches import size_of
from .context import Contexts
from .validation import stems_of

_ROOM_CHARS = 8000  # for each of: cited turns, turns on notes, and the model's own searches
_MAX_NOTES, _TURNS_PER_NOTE, _TURNS_PER_SEARCH = 20, 3, 5
_CANDIDATES = 20
_SYNC_WAIT_SECONDS = 30


class EarlierTurns:
    """What one person said in private, outside the batch that is being consolidated."""

    def __init__(
        self, profile: Profile, person: str, batch: Sequence[Turn], withdrawals: Withdrawals
    ) -> None:
        self._profile, self._person, self._contexts = profile, person, Contexts(profile)
        self._batch, self._withdrawals = {turn.id for turn in batch}, withdrawals
        self._found: dict[str, list[Turn]] = {}  # by query

    def evidence(self, unchecked: str, queries: Sequence[str]) -> list[Turn]:
        """The turns to check the text of the changed pages by, and those that the queries find.

        They come oldest first.
        """
        notes = filter(None, map(note_in, reversed(unchecked.splitlines())))
        newest = sorted(notes, key=lambda note: note.day, reverse=True)[:_MAX_NOTES]
        chosen: dict[str, Turn] = {}
        for turns in (
            self._cited_in(unchecked),
            _in_rounds(self._search(note.text)[:_TURNS_PER_NOTE] for note in newest),
            _in_rounds(self._search(query)[:_TURNS_PER_SEARCH] for query in queries),
        ):
            room = _ROOM_CHARS
            for turn in (self._contexts.of(each) for each in turns if each.id not in chosen):
                if size_of(turn) <= room:
                    room -= size_of(turn)
                    chosen[turn.id] = turn
        return sorted(chosen.values(), key=lambda turn: (turn.day, turn.time))

    def _cited_in(self, text: str) -> Iterator[Turn]:
        """Newest day first."""
        cited = {turn for claim in claims_in(text) for _, turn in claim.references}
        for day in sorted(set(map(day_of_id, cited)), reverse=True):
            turns = self._contexts.turns_of(day)
            yield from (turn for turn in turns if turn.id in cited and self._may_show(turn))

    def _search(self, query: str) -> list[Turn]:
        """The turns in which the person used the words, best first.

        The newest good match comes second, since it may correct all the others.
        """
        if query in self._found:
            return self._found[query]
        if not self._found:
            sync_notes(self._profile, _SYNC_WAIT_SECONDS, force=True)
        stems = stems_of(query)

        def keeps(item: Remembered) -> bool:
            turn = item.turn
            return bool(turn and self._may_show(turn) and stems & stems_of(turn.message))

        with visible(self._profile) as index:
            terms = query_terms(index, query)
            found = rank_memory(self._profile, index, terms, _CANDIDATES, keeps, self._person).found
        turns = [each.item.turn for each in found if each.item.turn]
        if turns[1:]:
            turns.insert(1, turns.pop(turns.index(max(turns[1:], key=lambda turn: turn.time))))
        return self._found.setdefault(query, turns)

    def _may_show(self, turn: Turn) -> bool:
        is_own = turn.person == self._person and turn.can_consolidate
        return is_own and turn.id not in self._batch and not self._withdrawals.hides(turn)


def _in_rounds(lists: Iterable[list[Turn]]) -> Iterator[Turn]:
    """The first of each list, then the second of each, so that all get some of the room."""
    return filter(None, chain(*zip_longest(*lists)))
