"""Decides what becomes of one person's claims when some of their turns are forgotten.

A claim stays if the other turns that it cites say all of it. Otherwise it goes, and the turns that
may say a part of it wait for the next dream, which sees nothing of the forgotten ones.
"""

import re
from collections import Counter
from collections.abc import Iterable, Set
from dataclasses import dataclass, field

from ..claims import Claim
from ..fact_words import fact_words, has_half_of, has_most_of
from ..turns.calls import described
from ..turns.turn import Turn, fingerprint

_MAX_REPEATS = 5
_RARE = 3  # one shared word is enough if it is in no more turns than this
_NAME_OR_NUMBER = re.compile(r"(?<=[ \[])[^\W\da-z]\w+|\b(?!(?:19|20)\d\d\b)\d{3,}")


@dataclass(slots=True)
class Outcome:
    """The claims that change, each with what stays of it, and the turns to fold in again."""

    claims: dict[str, Claim | None] = field(default_factory=dict)  # by `Claim.line()`
    turns: set[str] = field(default_factory=set)


class SaidAgain:
    """Compares claims with a person's `turns`, in order, of which some are `forgotten`."""

    def __init__(self, turns: Iterable[Turn], forgotten: Set[str]) -> None:
        self._forgotten = forgotten
        self._turns = {turn.id: turn for turn in turns if turn.can_consolidate}
        self._position = {turn: number for number, turn in enumerate(self._turns)}
        kept = [turn for turn in self._turns.values() if turn.id not in forgotten]
        gone = [turn for turn in self._turns.values() if turn.id in forgotten]
        self._said = {turn.id: fact_words(turn.message) for turn in kept}
        self._frequency = Counter(word for words in self._said.values() for word in words)
        self._kept_answered = {fingerprint(turn.reply): turn for turn in kept}
        self._gone_answered = {fingerprint(turn.reply): turn for turn in gone}
        self._gone_words = {w for t in gone for w in fact_words(t.message) | _answer_words(t)}

    def outcome(self, claims: list[Claim]) -> Outcome:
        outcome = Outcome()
        surviving_changes = set()  # the forgotten turns whose facts were said again
        for claim in filter(self._is_affected, claims):
            if self._has_forgotten_end(claim):
                outcome.claims[claim.line()] = None
                continue
            outcome.claims[claim.line()] = remainder = self._remainder(claim)
            turns = set() if remainder else self._turns_that_repeat(claim)
            if turns and claim.replaced_by:  # without this the old fact would seem current
                turns.add(claim.replaced_by[1])
            outcome.turns |= turns
            words = fact_words(claim.fact)
            if remainder or any(has_most_of(words, self._said.get(t, set())) for t in turns):
                surviving_changes.update(claim.citations)
                surviving = {turn for _, turn in remainder.citations} if remainder else turns
                if any(other.replaced_by in claim.citations for other in claims):
                    outcome.turns |= surviving
        for claim in filter(self._has_forgotten_end, claims):
            if claim.replaced_by in surviving_changes:
                outcome.turns.update(turn for _, turn in claim.citations)
        return outcome

    def _has_forgotten_end(self, claim: Claim) -> bool:
        return bool(claim.replaced_by and claim.replaced_by[1] in self._forgotten)

    def _is_affected(self, claim: Claim) -> bool:
        cites_one = any(turn in self._forgotten for _, turn in claim.references)
        return cites_one or self._borrows(claim)

    def _borrows(self, claim: Claim) -> bool:
        """Whether the claim has a detail from a forgotten turn that it does not cite.

        That is a name or a number, or any word of an answer that the person accepted.
        """
        cited = [self._turns[turn] for _, turn in claim.citations if turn in self._turns]
        if not cited or len(cited) < len(claim.citations):
            return False  # an expired turn may have said it
        words = fact_words(claim.fact)
        details = fact_words(" ".join(_NAME_OR_NUMBER.findall(claim.fact))) & self._gone_words
        for turn in cited:
            if answer := self._gone_answered.get(turn.follows):
                details |= words & _answer_words(answer)
        for turn in cited if details else ():
            details -= fact_words(" ".join(text for _, text in turn.tools))
            if answer := self._kept_answered.get(turn.follows):
                details -= _answer_words(answer)
        return any(word not in self._frequency for word in details)

    def _remainder(self, claim: Claim) -> Claim | None:
        """The claim without its forgotten citations, if the others say all of it."""
        citations = [(kind, turn) for kind, turn in claim.citations if turn not in self._forgotten]
        said = {w for kind, turn in citations if kind == "turn" for w in self._said.get(turn, ())}
        if not (said and fact_words(claim.fact) <= said):
            return None
        bare = claim._replace(text=claim.fact, citations=citations)
        return bare if claim.is_current else bare.dated(bare.since, claim.until)

    def _turns_that_repeat(self, claim: Claim) -> set[str]:
        """The kept turns that the claim cites, and those that share the most words with it."""
        words, cited = fact_words(claim.fact), {turn for _, turn in claim.citations}
        first = min((self._position.get(turn, -1) for turn in cited), default=-1)
        ending = claim.replaced_by[1] if claim.replaced_by else ""
        last = self._position.get(ending, len(self._position))

        def repeats(turn: str) -> bool:
            shared = words & self._said[turn]
            if not first < self._position[turn] < last:  # it may state an older or a newer fact
                return has_most_of(words, shared)
            is_rare = any(self._frequency[word] <= _RARE for word in shared)
            return len(shared) > 1 or is_rare or has_half_of(words, shared)

        found = [turn for turn in self._said if turn != ending and repeats(turn)]
        found.sort(key=lambda turn: len(words & self._said[turn]))
        return {*found[-_MAX_REPEATS:], *(cited - self._forgotten)}


def _answer_words(turn: Turn) -> frozenset[str]:
    return fact_words(" ".join([turn.reply, *map(described, turn.calls)]))
