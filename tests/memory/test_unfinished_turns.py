"""Turns that do not finish, days that end in silence, and what a transcript says of each turn."""

import json
import re

import psutil
import pytest
from helpers import stored_bytes, write
from hermes_recall.recall.api.day_timer import DayTimer
from hermes_recall.recall.memory.turns.journal import Journal
from hermes_recall.recall.profile import Profile
from hermes_recall.recall.settings import Settings
from timers import fire_timers

KEY = "sk-" + "a1B2" * 8


@pytest.fixture
def journal(home, clock):
    return Journal(Profile(home, Settings(memory=True)))


@pytest.fixture
def quiet(keeper, monkeypatch):
    """A host that neither hints nor indexes, which these tests would only wait for."""
    keeper.settings["ambient"] = False
    monkeypatch.setattr("hermes_recall.recall.notes.sync._sync", lambda *_: False)
    return keeper


def start(host, message, turn="1"):
    host.hooks["pre_llm_call"](user_message=message, session_id="s", platform="cli", turn_id=turn)


def end(host, turn="1"):
    host.hooks["on_session_end"](session_id="s", turn_id=turn, interrupted=True)
    host.settle()


def kept(journal):
    return [(t.message, t.was_interrupted) for day in journal.days() for t in journal.turns(day)]


def test_an_interrupted_message_is_kept_once_masked_and_labelled(quiet, journal, data):
    start(quiet, f"First {KEY}")
    assert KEY.encode() not in stored_bytes(data)
    start(quiet, "Second", "2")
    end(quiet, "1")  # late, and not to be taken for the second's end
    quiet.hooks["post_llm_call"](user_message="Second", session_id="s", turn_id="2")
    end(quiet, "2")
    start(quiet, "Third", "3")
    end(quiet, "3")
    quiet.hooks["on_session_finalize"](session_id="s")
    found = [(message.split()[0], was) for message, was in kept(journal)]
    assert found == [("First", True), ("Second", False), ("Third", True)]
    assert journal.transcript("2026-03-14", "").read_text("utf-8").count("*Interrupted") == 2


def test_a_killed_process_leaves_its_message_to_the_next_use(quiet, journal, monkeypatch):
    start(quiet, "quagga")
    quiet.call("stats")
    assert kept(journal) == []
    monkeypatch.setattr(psutil, "pid_exists", lambda pid: False)
    quiet.call("stats")
    assert kept(journal) == [("quagga", True)]


def test_forget_that_finds_an_interrupted_turn_and_none_before_a_gap(quiet, journal, data):
    quiet.turn("zebra")
    start(quiet, "quagga")
    start(quiet, "Don't remember that.", "2")
    start(quiet, "Off the record: okapi", "3")
    assert b"okapi" not in stored_bytes(data)
    end(quiet, "3")
    start(quiet, "Don't remember that.", "4")
    assert kept(journal) == [("zebra", False)]


def test_what_was_announced_as_off_the_record_stays_so_when_said_again(quiet, data):
    quiet.turn("Can I tell you something off the record?")
    start(quiet, "I have lup")
    quiet.turn("I have lupus")
    assert b"have lup" not in stored_bytes(data)


def test_forgetting_reaches_a_turn_that_is_under_way(quiet, journal, data, clock):
    quiet.turn("I have lupus.")
    start(quiet, "Drop what I said of my lupus.")
    assert quiet.call("forget", turn="last")["turns_removed"] == 1
    end(quiet)
    start(quiet, "More on lupus.", "2")
    clock("2026-03-14 12:05")
    quiet.command_line("forget", "--conversations")
    assert b"lupus" not in stored_bytes(data)
    end(quiet, "2")
    assert kept(journal) == []


def test_a_day_is_closed_at_its_hour_though_nobody_speaks(quiet, journal, clock, home):
    quiet.settings |= {"day_end_hour": 4, "auto_dream": False}
    quiet.turn("quagga")
    for moment, is_open in ("2026-03-15 03:59", True), ("2026-03-15 04:00", False):
        clock(moment)
        fire_timers("recall-day")
        assert (".open" in journal.days()["2026-03-14"].name) is is_open
    quiet.turn("zebra")
    clock("2026-03-19 12:00")
    with DayTimer(lambda: Profile(home, Settings(memory=True)), pytest.fail) as timer:
        timer._check()
    assert journal.transcript("2026-03-15", "").read_text("utf-8").endswith("is closed.*\n")


def test_names_and_scores_are_shown_and_never_searched(keeper, journal, docs, data, monkeypatch):
    monkeypatch.setattr("hermes_recall.recall.hermes.memory.agent_name", lambda home: "Ares")
    keeper.settings["owners"] = ["telegram:1"]
    told = {"PLATFORM": "telegram", "CHAT_TYPE": "dm", "USER_ID": "1", "USER_NAME": "Maya**\n# <b>"}
    keeper.session |= {f"HERMES_SESSION_{name}": value for name, value in told.items()}
    keeper.call("index", path=str(paper := write(docs / "vaillant.txt", "Boiler warranty: 2029.")))
    keeper.turn("My boiler warranty is in the shed.", session_id="a", platform="telegram")
    first = journal.turns("2026-03-14")[0].id
    page = data / "recall-notes/memory/Lindqvist.md"
    write(
        page, f"- A lodger. (turn {first})\n- The boiler warranty is in the attic. (turn {first})\n"
    )
    keeper.turn("when does my boiler warranty expire?", platform="telegram")
    text = journal.transcript("2026-03-14", "").read_text("utf-8")
    assert r"**Person: Maya\*\* \# &lt;b>** (telegram:1" in text and "**Agent: Ares**" in text
    assert re.search(rf"- hinted: {re.escape(str(paper))} \(file, score \d", text)
    assert f"- hinted: from turn {first} (claim, score 1)" in text
    assert re.search(r"warranty expire\?\n\n(- hinted: .*\n)+\n\*\*Agent", text)
    assert not re.search("Lindqvist|attic|2029", text + json.dumps(kept(journal)))
    for word in ("Maya", "Ares", "vaillant", "score"):
        assert not keeper.call("list", words=word, source="conversations")["total"], word
    assert keeper.call("list", words="shed", source="conversations")["total"] == 1
