"""Ranking single turns and claims."""

from pathlib import Path

import pytest
from helpers import write
from hermes_recall.recall import Settings
from hermes_recall.recall.memory.searching.ranking import query_terms, rank_memory
from hermes_recall.recall.memory.turns.recording import Exchange, record_turn
from hermes_recall.recall.notes.sync import sync_notes
from hermes_recall.recall.operations.visible_index import visible
from hermes_recall.recall.profile import Profile, Speaker


@pytest.fixture
def owner(home, clock):
    return Profile(home, Settings(memory=True), speaker=Speaker(session="quagga"))


def ranked(profile, text, **options):
    sync_notes(profile, 20, force=True)
    with visible(profile) as index:
        return rank_memory(profile, index, query_terms(index, text), 5, **options)


def test_only_what_was_said_counts(owner):
    record_turn(owner, Exchange("cli", "My agent found the lease.", "Good."))
    offered = [("file", "/a/lease.pdf", 1.0)]
    for _ in range(50):
        record_turn(owner, Exchange("cli", "Hello.", "Hi.", [("lease", "x")], offered))
    ranking = ranked(owner, "agent lease quagga person cli")
    [(item, _, matched)] = ranking.found
    assert (item.text, item.date) == ("My agent found the lease.\nGood.", "2026-03-14")
    assert (
        set(matched) == {"agent", "lease"} and ranking.freq["agent"] == ranking.freq["lease"] == 1
    )


def test_each_claim_is_ranked_with_its_pages_name_and_a_past_one_is_lower(owner):
    first, second = "turn 2026-03-01-aaaaaa", "turn 2026-03-09-bbbbbb"
    page = (
        f"- Formerly (noted 2026-03-01, replaced 2026-03-09): Dr Lee."
        f" ({first}, replaced by {second})\n"
        f"- It is Dr Okafor, {'who is kind and patient, ' * 2}on Mill Lane. ({second})\n"
    )
    write(Path(owner.vault, "memory/Dentist.md"), page)
    write(Path(owner.vault, "memory/Car.md"), f"- It is a Skoda. ({first})\n")
    found = [each.item for each in ranked(owner, "who is my dentist?").found]
    assert [item.claim.is_current for item in found] == [True, False]
    assert "Okafor" in found[0].text and found[0].date == "2026-03-09"


def test_each_person_gets_only_their_own(owner):
    guest = Profile(owner.home, owner.settings, speaker=Speaker(sender="telegram:7", session="g"))
    record_turn(owner, Exchange("cli", "My dentist is Okafor.", ""))
    record_turn(guest, Exchange("telegram", "My dentist is Lee.", ""))

    def names(profile, **options):
        return [each.item.text.split()[-1] for each in ranked(profile, "dentist", **options).found]

    assert names(owner) == ["Okafor."] and names(guest) == ["Lee."]
    assert names(owner.without_speaker(), person=guest.person) == ["Lee."]
    assert names(guest, person="") == names(owner, person=guest.person) == []
