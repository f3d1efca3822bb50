"""Who is given a list, and what a transcript keeps of one."""

import json
from pathlib import Path

from helpers import stored_bytes, write
from hermes_recall.recall import Settings
from hermes_recall.recall.profile import Profile
from hermes_recall.recall.ui.browsing import browse

ACCOUNTS = {"owners": ["telegram:1"], "readers": ["telegram:2"]}


def speak_as(host, user):
    told = {"PLATFORM": "telegram", "CHAT_TYPE": "dm", "USER_ID": user}
    host.session = {f"HERMES_SESSION_{name}": value for name, value in told.items()}
    host.before_turn("hello", platform="telegram", sender=user)


def test_a_reader_lists_the_indexed_folders_and_a_stranger_nothing(firm, demo, docs):
    firm.settings |= ACCOUNTS
    write(docs / "private.txt", "quagga")
    speak_as(firm, "2")
    assert firm.call("list")["total"] == 13
    assert "Invoices/" in firm.call("open", path=str(demo))["text"]
    assert "keeps to the folders" in firm.call("open", path=str(docs))["error"]
    speak_as(firm, "3")
    for result in (firm.call("list", sum=True), firm.call("open", path=str(demo))):
        assert "only to their owner" in result["error"]


def test_a_stranger_with_memory_counts_only_their_own(keeper, demo):
    keeper.settings |= ACCOUNTS
    keeper.call("index", path=str(demo))
    speak_as(keeper, "3")
    keeper.turn("My dentist is Dr Lindqvist.", platform="telegram", sender="3")
    result = keeper.call("list", sum=True, source="conversations")
    assert (result["total"], result["sums"]) == (1, {"no_amount": 1})
    assert str(demo) not in str(result) and "error" in keeper.call("open", path=str(demo))


def test_memory_is_listed_only_when_it_is_asked_for(keeper, vault, home):
    keeper.settings["notes_path"] = str(vault)
    write(vault / "Trips in memory.md", "The quagga tour.")
    write(vault / "memory/inbox.md", "- 2026-03-14: The quagga tour was £40.")
    keeper.turn("Book the quagga tour.")

    def listed(**arguments):
        rows = keeper.call("list", words="quagga", **arguments)["rows"]
        return sorted(Path(row["path"]).parent.name for row in rows)

    assert listed() == listed(path="mem") == ["Notes"]
    assert listed(source="notes") == ["Notes", "memory"]
    assert listed(path=str(vault / "memory")) == ["memory"]
    assert listed(source="conversations") == ["recall-conversations"]
    browsed = browse(Profile(home, Settings(memory=True, notes_path=str(vault))), {})
    assert [Path(row["path"]).name for row in browsed["rows"]] == ["Trips in memory.md"]


def test_a_transcript_keeps_no_text_of_a_list(keeper, docs, data):
    write(docs / "a.md", "# Quagga Stores\nReceipt\nDate: 2025-03-14\nTotal £987.65")
    keeper.call("index", path=str(docs))
    result = json.dumps(keeper.call("list", line="total", sum=True))
    keeper.turn("add up my receipts", tools=[("recall_list", result)])
    kept = stored_bytes(data / "recall-conversations")
    assert "987.65" in result and b"a.md" in kept
    assert b"987.65" not in kept and b"Quagga" not in kept
