"""Takes out of a proposal the new claims that would bring back a withdrawn one."""

from collections.abc import Mapping, Set
from functools import cache, cached_property

from ...notes.page_store import PageStore
from ..claims import Claim, claim_in, digest, heading_digest, without_lines
from ..fact_words import has_half_of, has_most_of
from ..forgetting.withdrawn import Withdrawal, Withdrawals, facts_in
from ..turns.journal import Journal
from ..turns.turn import Turn, day_of_id


class ReturningClaims:
    """Compares proposed pages with the `existing` ones, by path, and with what was withdrawn."""

    def __init__(self, pages: PageStore, existing: Mapping[str, str], saved: Withdrawals) -> None:
        self._pages, self._existing, self._saved = pages, existing, saved
        journal = Journal(pages.profile)
        self._turns_of = cache(lambda day: {turn.id: turn for turn in journal.turns(day)})
        self._words = cache(saved.hashed)

    def taken_from(self, proposed: dict[str, str]) -> dict[str, str]:
        """The proposed pages without such claims, and with the lines that those displaced."""
        if not self._saved.withdrawn:
            return proposed
        lines = {line for text in proposed.values() for line in text.splitlines()}
        new = {line: claim for line in lines - self._old_lines if (claim := claim_in(line))}
        if not (returning := {line for line, claim in new.items() if self._returns(claim)}):
            return proposed
        words = self._words("\n".join(new[line].fact for line in returning))
        cited = {citation for line in returning for citation in new[line].citations}
        returning |= {
            line
            for line, claim in new.items()
            if claim.replaced_by in cited and words & self._words(claim.fact)
        }
        kept = [*map(self._words, facts_in(lines - returning))]
        return {
            path: self._mended(path, text, returning, words, kept)
            for path, text in proposed.items()
        }

    def _mended(
        self, path: str, text: str, returning: Set[str], words: Set[str], kept: list[set[str]]
    ) -> str:
        """The page without the `returning` lines, and with its dropped facts on their `words`."""
        before, lines = self._existing.get(path, ""), text.splitlines()
        displaced = [
            line
            for line in before.splitlines()
            for fact in map(self._words, facts_in([line]))
            if fact & words and not any(fact <= each for each in kept)
        ]
        at = next((n for n, line in enumerate(lines) if line in returning), len(lines))
        lines[at:at] = displaced
        newline, name = "\r\n" if "\r\n" in before else "\n", self._pages.name_of(path)
        added = set(lines) - set(before.splitlines())
        removable = {*map(digest, returning), *(heading_digest(name, line) for line in added)}
        text = "".join(line + newline for line in lines)
        return without_lines(name, text, returning.__contains__, removable).text

    def _returns(self, claim: Claim) -> bool:
        words = self._words(claim.fact)
        if not claim.is_current and words in self._standing:
            return False  # a fact that is on the pages has only been dated
        return any(self._repeats(each, claim, words) for each in self._saved.withdrawn)

    def _repeats(self, withdrawal: Withdrawal, claim: Claim, words: set[str]) -> bool:
        shared = words & withdrawal.words
        if not shared or self._is_stated_afresh(withdrawal, claim, shared):
            return False
        if has_most_of(withdrawal.words, words) and has_most_of(withdrawal.own_words, words):
            return True
        # In other words: it takes from a turn that stated the fact nothing but that fact.
        said = {turn: self._evidence(kind, turn) for kind, turn in claim.citations}
        return (
            any(withdrawal.is_stated_in(turn, each) for turn, each in said.items())
            and all(words & each <= shared for each in said.values())
            and bool(words & withdrawal.own_words or has_half_of(withdrawal.words, words))
            and not any(shared <= fact for fact in self._standing)
        )

    def _is_stated_afresh(self, withdrawal: Withdrawal, claim: Claim, shared: set[str]) -> bool:
        """Whether the claim rests on what the person has said since the withdrawal."""
        later = [
            id for kind, id in claim.citations if kind == "turn" and withdrawal.came_before(id)
        ]
        turns = [turn for turn in map(self._turn, later) if turn]
        if len(turns) < len(later):
            return True  # the turn has expired, so the claim is not new
        if later and len(later) == len(claim.citations):
            words = self._words(claim.fact)
            return any(words & self._words(f"{turn.message}\n{turn.reply}") for turn in turns)
        return has_most_of(shared, self._words("\n".join(turn.message for turn in turns)))

    def _evidence(self, kind: str, turn_id: str) -> set[str]:
        if not (turn := self._turn(turn_id)):
            return set()
        results = "\n".join(text for _, text in turn.tools)
        return self._words(turn.message if kind == "turn" else results)

    def _turn(self, turn_id: str) -> Turn | None:
        return self._turns_of(day_of_id(turn_id)).get(turn_id)

    @cached_property
    def _old_lines(self) -> set[str]:
        return {line for text in self._existing.values() for line in text.splitlines()}

    @cached_property
    def _standing(self) -> list[set[str]]:
        """The words of each fact that is on the pages."""
        return [*map(self._words, facts_in(self._old_lines))]
