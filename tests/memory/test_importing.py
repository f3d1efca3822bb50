"""Which past turns an import takes, and what a dream may do with them."""

import datetime
import json
import os
from dataclasses import replace

import pytest
from helpers import write
from hermes_recall.recall import Settings
from hermes_recall.recall.cli import main
from hermes_recall.recall.errors import BadArgument, ModelError
from hermes_recall.recall.hermes.stored_turns import TurnReader
from hermes_recall.recall.memory.dream import run as dreams
from hermes_recall.recall.memory.dream.imported import dream_imported
from hermes_recall.recall.memory.dream.schedule import has_turns_waiting
from hermes_recall.recall.memory.forgetting import forget
from hermes_recall.recall.memory.forgetting.forgotten import add_unless_forgotten
from hermes_recall.recall.memory.importing import run
from hermes_recall.recall.memory.importing.past_turn import PastTurn
from hermes_recall.recall.memory.turns.journal import Journal
from hermes_recall.recall.memory.turns.last_turn import last_turn
from hermes_recall.recall.memory.turns.recording import Exchange, record_turn
from hermes_recall.recall.notes import sync
from hermes_recall.recall.profile import Profile, Speaker

SUMMARY = "[CONTEXT COMPACTION — REFERENCE ONLY] Bees.\n--- END OF CONTEXT SUMMARY — go on ---"


@pytest.fixture
def profile(home, clock, monkeypatch):
    """These tests are about the journal and the pages, so they index nothing."""
    monkeypatch.setattr(sync, "_sync", lambda *_: False)
    monkeypatch.setattr(forget.forget, "erase_removed", lambda profile: {})
    return Profile(home, Settings(memory=True))


def chat(session, start, *messages, sender="", is_shared=False):
    """One turn a minute."""
    speaker = Speaker(sender=sender, is_shared=is_shared, session=session, session_ids=(session,))
    first = datetime.datetime.fromisoformat(start).timestamp()
    return [
        PastTurn(speaker, Exchange("cli", text, "Noted."), f"{session} {n}", at, at + 5)
        for n, text in enumerate(messages)
        for at in [first + 60 * n]
    ]


def turns(profile):
    return [turn for day in Journal(profile).days() for turn in Journal(profile).turns(day)]


def said(profile):
    return [turn.message for turn in turns(profile)]


def speaking(profile, session, sender=""):
    return replace(profile, speaker=Speaker(session=session, sender=sender))


def rows(*texts, start=0, step=10, **more):
    """A text that starts with ">" is the agent's."""
    return [
        {"role": "assistant" if text[0] == ">" else "user", "content": text.lstrip(">")}
        | {"timestamp": start + step * n, **more}
        for n, text in enumerate(texts)
    ]


def read(stored, has_copies=True):
    found = TurnReader().turns_in(stored, has_copies=has_copies)
    return [(turn.message, turn.reply) for turn in found if not turn.is_undone]


def test_compactions_copies_count_once_and_a_message_that_was_repeated_twice():
    first = rows("a", ">1", "b", ">2", "go on", ">ok", "c", active=0, compacted=1)
    copies = rows("a", ">1", "b", f">{SUMMARY}", ">2", "go on", ">ok", "c", start=99, step=0)
    later = rows(">3", "go on", ">ok", start=200)
    assert read(first + copies + later) == [
        *[("a", "1"), ("b", "2"), ("go on", "ok"), ("c", "3"), ("go on", "ok")]
    ]


def test_a_turn_that_is_undone_after_compaction_is_undone_before_it_too():
    first = rows("a", ">1", "b", ">2", active=0, compacted=1)
    assert read(first + rows(SUMMARY) + rows("b", ">2", start=99, step=0, active=0)) == [("a", "1")]


def test_what_hermes_wrote_as_the_user_is_no_turn():
    stored = rows(
        *["write", ">Once", "[System: Your previous response was truncated. Continue.]", ">upon"],
        *["[Cron delivery: news]\nRain.", "see\n[screenshot]\n[recall] Files: a.pdf", ">A cat."],
        *["wait", ">Operation interrupted."],
    )
    overheard = rows("lunch?", observed=1)
    assert read(stored + overheard, False) == [
        ("write", "Once\nupon"),
        ("see", "A cat."),
        ("wait", ""),
    ]


def test_a_store_of_newer_hermes_gives_each_turn_once(profile, host, home):
    def said_at(start, *texts, **more):
        return rows(*texts, start=1_770_000_000 + start, **more)

    compacted = [
        *said_at(0, "a", ">1", active=0, compacted=1),
        *said_at(20, "carried", ">2", "carried, then undone", ">3", active=0),
        *said_at(60, SUMMARY, display_kind="hidden"),
        *said_at(20, "carried", ">2"),
        *said_at(40, "carried, then undone", ">3", active=0),
    ]
    queued = [*said_at(100, "slow"), *said_at(105, "queued", active=0), *said_at(110, ">4")]
    queued += [*said_at(105, "queued", ">5"), *said_at(130, "A widget.", display_kind="hidden")]
    after_new = {"parent_session_id": "a", "model_config": '{"_reset_from": "a"}'}
    sessions = [
        {"id": "a", "source": "cli", "started_at": 0, "messages": compacted},
        {"id": "b", "source": "cli", "started_at": 1, "messages": queued, **after_new},
        {"id": "c", "source": "oneshot", "started_at": 2, "messages": said_at(200, "once", ">6")},
    ]
    write(home / "state.db", json.dumps(sessions))
    host.config = {"memory": {"provider": "recall"}}
    assert host.command_line("import")["left_out"] == {"undone": 1}
    assert [(turn.message, turn.reply) for turn in turns(profile)] == [
        *[("a", "1"), ("carried", "2"), ("slow", "4"), ("queued", "5"), ("once", "6")]
    ]


def test_the_rules_of_live_turns_apply(profile, data):
    profile = replace(
        profile, settings=Settings(memory=True, memory_days=60, skip_messages=("ping",))
    )
    own = chat(
        *["s", "2026-02-01 10:00", "I keep bees.", "Off the record: I smoke.", "I owe money."],
        *["Don't remember that.", "Can I tell you something off the record?", "I am ill.", "ping"],
        *["The password is hunter2hunter2", "And now"],
    )
    own[-1] = replace(own[-1], is_under_way=True)
    chats = [
        own,
        chat("old", "2025-02-01 10:00", "Long ago."),
        chat("group", "2026-02-01 11:00", "Hello all.", sender="telegram:1", is_shared=True),
        chat("guest", "2026-02-03 01:00", "I row.", sender="telegram:2"),
    ]
    dry = run.import_chats(profile, chats, is_dry=True)
    assert not data.exists()
    assert run.import_chats(profile, chats) == dry | {"dry_run": False}
    left_out = {"off_the_record": 5, "skipped": 1, "under_way": 1, "expired": 1, "shared_chat": 1}
    assert dry["left_out"] == left_out and "of telegram:2 count as other" in dry["note"]
    bees, password, guest = turns(profile)
    assert (bees.time[:16], guest.person, guest.day) == (
        "2026-02-01T10:00",
        "telegram-2",
        "2026-02-02",
    )
    assert "hunter2" not in password.message
    assert not has_turns_waiting(profile) and not last_turn(speaking(profile, "s"))


def test_neither_a_live_turn_nor_an_imported_one_is_taken_again(profile, clock, monkeypatch):
    chats = [chat("a", "2026-03-01 10:00", "one"), chat("s", "2026-03-14 11:58", "ok", "ok", "ok")]
    record_turn(speaking(profile, "s"), Exchange("cli", "ok", "Noted.\n\n(a footer)"))
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Journal, "mask_again", lambda _: (_ for _ in ()).throw(KeyboardInterrupt))
        run.import_chats(profile, chats)
    assert [run.import_chats(profile, chats)["turns"] for _ in range(2)] == [2, 0]
    assert [(t.time[11:16], t.is_imported) for t in turns(profile)[1:]] == [
        *[("11:58", True), ("11:59", True), ("12:00", False)]
    ]


def test_a_forgotten_turn_from_a_clock_that_was_ahead_is_not_imported(profile, clock):
    record_turn(speaking(profile, "live"), Exchange("cli", "A secret.", "Noted."))
    clock("2026-03-14 11:55")
    forget.forget_turn(profile, turns(profile)[0].id)
    clock("2026-03-14 13:00")
    result = run.import_chats(profile, [chat("live", "2026-03-14 11:59", "A secret.")])
    assert result["left_out"] == {"forgotten": 1}


def test_nothing_forgotten_comes_back_even_if_it_had_not_been_imported(profile, data, clock):
    chats = [
        chat(name, f"2026-03-0{n} 10:00", f"Fact {name}.") for n, name in enumerate("abcdef", 1)
    ]
    chats += [chat("live", "2026-03-14 11:59", "A secret.")]
    record_turn(speaking(profile, "live"), Exchange("cli", "A secret.", "Noted."))
    [secret] = turns(profile)
    for day, session in [("2026-03-02", ""), ("", "c")]:
        with pytest.raises(BadArgument, match="none that fits will be imported"):
            forget.forget_some(profile, day, session)
    with pytest.raises(BadArgument):  # nobody forgets another person's
        forget.forget_some(speaking(profile, "x", "telegram:2"), "2026-03-06", "")
    forget.forget_turn(profile, secret.id)
    run.import_chats(profile, chats)
    forget.forget_turn(profile, turns(profile)[1].id)
    forget.expire(profile, "2026-03-01")
    assert run.import_chats(profile, chats)["left_out"] == {"forgotten": 5, "recorded": 2}
    assert said(profile) == ["Fact e.", "Fact f."] and not add_unless_forgotten(profile, [secret])
    assert not {"secret", "2026", "live"} & set(
        (data / "recall-forgotten.json").read_text("utf-8").split('"')
    )
    forget.forget_all_conversations(profile)
    clock("2026-03-15 12:00")
    chats += [chat("g", "2026-01-01 10:00", "Before."), chat("h", "2026-03-15 10:00", "After.")]
    run.import_chats(profile, chats)
    assert said(profile) == ["After."]


@pytest.mark.parametrize("kept", [["Kept."], []])
def test_nothing_is_taken_from_the_time_that_an_earlier_release_recorded(
    profile, data, clock, kept
):
    record_turn(speaking(profile, "kept"), Exchange("cli", "Kept.", "Noted."))
    for path in ["recall-journal.tracked", "recall-journal/2026-03-14.open.jsonl"][: 2 - len(kept)]:
        (data / path).unlink()
    (data / "recall-journal.lock").touch()  # Windows deletes it
    for name, day in [("recall-journal.lock", 12), ("recall-journal", 16)]:
        os.utime(data / name, (datetime.datetime(2026, 3, day, 12).timestamp(),) * 2)
    chats = [chat(str(day), f"2026-03-{day} 09:00", f"On {day}.") for day in (10, 12, 16, 18)]
    dry = run.import_chats(profile, chats, is_dry=True)
    clock("2026-03-20 12:00")
    record_turn(speaking(profile, "new"), Exchange("cli", "Updated.", "Noted."))
    assert run.import_chats(profile, chats)["left_out"] == {"untracked": 3 - len(kept)}
    assert said(profile) == ["On 10."] * len(kept) + [*kept, "On 18.", "Updated."]
    assert ("from 2026-03-12 00:00" in dry["note"]) == bool(kept)


def answering(*texts):
    """A model that proposes each text as the page "Dentist", and then nothing."""
    pages = [[{"name": "Dentist", "text": text}] for text in texts]

    def model(messages):
        model.sent.append(messages)
        return json.dumps({"pages": pages.pop(0) if pages else []})

    model.sent = []
    return model


def test_an_old_turn_neither_overturns_a_newer_fact_nor_restores_a_withdrawn_one(profile):
    record_turn(speaking(profile, "s"), Exchange("cli", "My dentist is Dr Okafor.", "Noted."))
    run.import_chats(profile, [chat("a", "2026-03-14 09:00", "My dentist is Dr Lind.")])
    old, new = (f"turn {turn.id}" for turn in turns(profile))
    current, former = f"- The dentist is Dr Okafor. ({new})", f"- The dentist is Dr Lind. ({old})"
    assert dreams.dream(profile, answering(current))["turns"] == 1
    overturning = [
        former,
        f"{former}\n{current[:-1]}, replaced by {old})",
        f"{former[:-1]}, {new})",
    ]
    with pytest.raises(ModelError, match="is newer than these turns"):
        dream_imported(profile, answering(*overturning), 1, print, is_dry=False)
    model = answering(f"{current}\n{former[:-1]}, replaced by {new})")
    assert dream_imported(profile, model, 1, print, is_dry=False)["turns"] == 1
    page = profile.data / "recall-notes/memory/Dentist.md"
    assert page.read_text("utf-8").startswith(f"{current}\n\n## No longer true\n- Formerly")
    page.write_text(page.read_text("utf-8").replace(current, ""))
    again = chat("b", "2026-03-14 11:00", "Dr Okafor is my dentist now.", "I keep bees.")
    assert run.import_chats(profile, [again])["left_out"] == {"withdrawn": 1}


def test_the_cost_is_that_of_the_dream_which_goes_pass_by_pass(profile):
    past = chat(
        "s", "2026-03-01 10:00", *(f"Fact {n}. {'Extraordinary. ' * 235}" for n in range(30))
    )
    past[3] = replace(
        past[3], exchange=replace(past[3].exchange, tools=[("web", "It opens at 8.")])
    )
    cost, model = run.import_chats(profile, [past])["dreaming"], answering()
    assert dreams.dream(profile, model)["turns"] == 0 and not model.sent
    left = [dream_imported(profile, model, 1, print, is_dry=False)["turns_pending"] for _ in "ab"]
    assert left == [6, 0] and (cost["passes"], cost["calls"]) == (2, len(model.sent))
    sent = sum(len(message["content"]) for call in model.sent for message in call) / 4
    assert cost["least_tokens"] == pytest.approx(sent, rel=0.02)


def test_the_plain_command_says_where_to_import(capsys):
    assert main(["import"]) == 2
    assert "`hermes recall import`" in capsys.readouterr().err
