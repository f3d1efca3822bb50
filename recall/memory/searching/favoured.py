"""Gives turns and claims the gains of a `Preference`. One that is outdated gets none."""

from collections.abc import Callable, Sequence

from ...notes.preference import Preference
from ...text.projects import project_of
from ..claims import Claim
from ..fact_words import fact_words, has_half_of
from ..forgetting.withdrawn import Withdrawals
from .remembered import MemoryReader, Remembered


def gains_of(
    preference: Preference,
    reader: MemoryReader,
    withdrawals_of: Callable[[str], Withdrawals],
    found: Sequence[Remembered],
) -> list[dict[str, float]]:
    """For each of the `found`, the shares to add to its score, by their labels."""
    gains = [preference.gains(i.id if i.turn else i.file.path, i.project) for i in found]
    turns = [item for item, gain in zip(found, gains, strict=True) if gain and item.turn]
    replaced = reader.replaced_on(turns)
    claims = [item for item in found if item.claim] if turns else []
    past = [item.claim for item in claims if item.claim and not item.claim.is_current]
    current = fact_words(" ".join(i.text for i in claims if i.claim and i.claim.is_current))

    def is_outdated(item: Remembered) -> bool:
        if not item.turn:
            return bool(item.claim and not item.claim.is_current)
        is_ended = item.id in replaced or withdrawals_of(item.turn.person).hides(item.turn)
        return is_ended or any(states(item, claim, current) for claim in past)

    return [{} if g and is_outdated(item) else g for item, g in zip(found, gains, strict=True)]


def states(turn: Remembered, past: Claim, current: frozenset[str]) -> bool:
    """Whether a turn states a fact that was replaced later. A claim cites only some that do.

    The words of the `current` claims show nothing, since both facts are about the same thing.
    """
    if turn.date > past.until or past.replaced_by == ("turn", turn.id):
        return False
    if turn.project and project_of(past.text) not in ("", turn.project):
        return False
    own_words = fact_words(past.fact) - current
    return ("turn", turn.id) in past.citations or has_half_of(own_words, fact_words(turn.text))
