"""Adds memory's block to the hint: the claims and earlier turns that bear on a message."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from ...errors import RecallError
from ...hints.cues import trim_middle
from ...hints.files import Hint, joined
from ...notes import hint as notes
from ...notes.page_store import INDEX_PAGE
from ...notes.preference import Preference
from ...operations.visible_index import visible
from ...privacy.policy import PathPatterns
from ...profile import Profile, folder_for
from ...support.deadline import Deadline
from ...support.paths import folded
from ...wiki.links import links_in
from ..claims import Claim, claim_in
from ..entries import is_struck
from ..fact_words import fact_words
from ..forgetting.withdrawn import withdrawals
from ..mirror.folder import is_imported
from ..searching.favoured import gains_of, states
from ..searching.named_days import named_days
from ..searching.remembered import MemoryReader, Remembered
from ..turns.recording import today
from .gate import MemoryGate, Relevant, best_of, in_context
from .hint_block import key_of, memory_block
from .in_context import is_in_context

logger = logging.getLogger(__name__)

# From the hint's start. Hermes's hook waits 1.5 seconds for the whole of it.
MEANING_SECONDS = 1.0
_MAX_CLAIMS, _MAX_PAST_CLAIMS, _MAX_TURNS = 14, 3, 10
# The best few claims bring others on their subject, and on the subjects that they link to.
_MAX_LEADS, _MAX_ON_A_SUBJECT, _MAX_LINKED = 3, 6, 3


def hint(profile: Profile, message: str, already: str, earlier: Sequence[str] = ()) -> Hint | None:
    """The hint with files and notes, and then memory's block. The index page is left out."""
    deadline = Deadline(MEANING_SECONDS)
    index = Path(folder_for(profile.memory, profile.person), f"{INDEX_PAGE}.md")

    def is_left_out(path: str) -> bool:
        return folded(path) == folded(str(index)) or is_imported(profile, path)

    def is_claim(path: str, line: str) -> bool:
        return profile.is_in_memory(path) and bool(claim_in(line))

    first = notes.hint(profile, message, already, earlier, is_left_out, is_claim)
    already = f"{already}\n{first.text}" if first else already
    try:
        second = _remembered(profile, message, already, deadline)
    except RecallError as error:  # the files are still worth offering
        logger.warning("recall has no hint from memory. %s", error)
        return first
    return joined(first, second)


def _remembered(profile: Profile, message: str, already: str, deadline: Deadline) -> Hint | None:
    if not (sentences := in_context(message, profile.last_exchange)):
        return None
    wants_past = any(sentence.may_ask_about_the_past for sentence in sentences)
    quiet = PathPatterns(profile.settings.quiet_paths)
    withdrawn = withdrawals(profile, profile.person)

    def may_offer(item: Remembered) -> bool:
        if quiet.match(item.file.path):
            return False
        if not (turn := item.turn):
            return not is_struck(item.text)
        return turn.can_consolidate and not (is_in_context(profile, turn) or withdrawn.hides(turn))

    with visible(profile) as index:
        reader = MemoryReader(profile, index, profile.person, with_notes=True)
        languages = list(index.documents.totals().languages)
        days = named_days(trim_middle(message), today(profile)) if wants_past else None
        gate = MemoryGate(reader, sentences, languages, days)
        relevant = gate.relevant(may_offer)
        if index.gate.choices.semantic:
            from .meaning import near_in_meaning

            near = near_in_meaning(profile, index, reader, sentences, deadline)
            relevant = best_of([*relevant, *(each for each in near if may_offer(each.item))])
        # The gains only reorder. What comes along with the best claims is chosen without them.
        best = [each for each in relevant if each.item.claim and each.item.claim.is_current]
        items = [each.item for each in relevant]
        preference = Preference(profile, trim_middle(message))
        if any(gains := gains_of(preference, reader, lambda person: withdrawn, items)):
            relevant = best_of(
                each._replace(score=each.score * (1 + sum(shares.values())))
                for each, shares in zip(relevant, gains, strict=True)
            )
        claims = list(filter(may_offer, _claims(reader, relevant, best, wants_past)))
        turns = _turns(relevant, claims)
        outdated = reader.replaced_on(turns)
    claims = [item for item in claims if key_of(item) not in already][:_MAX_CLAIMS]
    turns = [item for item in turns if key_of(item) not in already]
    limit, project = profile.settings.memory_hint_chars, profile.settings.project
    scores = {each.item.id: each.score for each in relevant}
    return memory_block(claims, turns, outdated, gate.highlights(), limit, scores, project)


def _claims(
    reader: MemoryReader, relevant: list[Relevant], best: list[Relevant], wants_past: bool
) -> list[Remembered]:
    """The current claims, any past ones that are asked for, and then others on their subjects."""
    current = [each for each in relevant if each.item.claim and each.item.claim.is_current]
    past = [each for each in relevant if each.item.claim and not each.item.claim.is_current]
    if not wants_past:
        past = [old for old in past if not any(old.words <= new.words for new in current)]
    leads = [each.item for each in best[:_MAX_LEADS] if each.words and not each.item.is_imported]
    related = (item for lead in leads for item in _related(reader, lead))
    items = [each.item for each in current]
    items[_MAX_LEADS:_MAX_LEADS] = [each.item for each in past[:_MAX_PAST_CLAIMS]]
    items += [item for item in related if item.claim and item.claim.is_current]
    return list({item.text: item for item in items}.values())


def _related(reader: MemoryReader, lead: Remembered) -> Iterator[Remembered]:
    """The word "sister" finds the claim that names her, and the next claim has her birthday."""
    beside = [item for item in reader.all_in(lead.file) if item.subject == lead.subject]
    at = next((n for n, item in enumerate(beside) if item.id == lead.id), 0)
    yield from beside[max(min(at, len(beside) - _MAX_ON_A_SUBJECT), 0) :][:_MAX_ON_A_SUBJECT]
    names = {Path(link.target).name.lower() for link in links_in(lead.text)}
    for page in reader.pages.values() if names else ():
        if Path(page.path).stem.lower() in names:
            yield from reader.all_in(page)[:_MAX_LINKED]


def _turns(relevant: list[Relevant], claims: list[Remembered]) -> list[Remembered]:
    """The turns that no claim covers."""
    found = list({e.item.text: e for e in relevant if e.item.turn}.values())[: 2 * _MAX_TURNS]
    matching = [(each.item.claim, each.words) for each in relevant if each.item.claim]
    offered = [item.claim for item in claims if item.claim]

    current = fact_words(" ".join(claim.text for claim in offered if claim.is_current))

    def is_covered(turn: Relevant) -> bool:
        if any(states(turn.item, claim, current) for claim, _ in matching if not claim.is_current):
            return True
        cited = {w for claim, words in matching if _cites(claim, turn.item.id) for w in words}
        return turn.words <= cited and any(_cites(claim, turn.item.id) for claim in offered)

    return [each.item for each in found if not is_covered(each)][:_MAX_TURNS]


def _cites(claim: Claim, turn_id: str) -> bool:
    return ("turn", turn_id) in claim.citations
