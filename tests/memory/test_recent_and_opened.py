"""The most recent memories, and what opening one does."""

import pytest
from helpers import write
from hermes_recall.recall import Library, Settings
from hermes_recall.recall.operations import opened
from hermes_recall.recall.profile import Profile, Speaker
from test_dream import Dreamer
from test_replaced_facts import OLD, replacing


@pytest.fixture
def model(keeper, vault):
    keeper.settings["notes_path"] = str(vault)
    return Dreamer(keeper)


def results(host, query="", **options):
    return host.call("search", query=query, **options)["results"]


def test_no_query_lists_the_askers_memories_by_when_they_were_said(keeper, model, clock, vault):
    assert "remembered yet" in keeper.call("search")["note"]
    keeper.turn("My dentist is Dr Lindqvist.", session_id="a")
    model.dream({"Dentist": f"# Dentist\n- {OLD} (turn TURN)"})
    clock("2026-09-02 12:00")
    keeper.turn("Our dentist is Harbour Dental now.", session_id="b")
    clock("2026-09-02 13:00")
    keeper.turn("The boiler is loud.", session_id="b")
    model.dream(
        lambda request: {
            "Dentist": replacing("The dentist is Harbour Dental.")(request)["Dentist"].replace(
                "TURN", request["turns"][0]["id"]
            )
        }
    )
    write(vault / "memory/Flat.md", "- 2026-05-01: The rent is 950.\n- 2026-19-01: No day.\n- Tip.")
    write(vault / "memory/senders/telegram-7/Flat.md", "- 2026-12-01: Their rent is 400.")
    write(vault / "Car.md", "Red.")
    for hits in (results(keeper), keeper.command_line("search")["results"]):
        assert [(h["date"][5:], h["name"][:4], "turn" in h, "past" in h) for h in hits] == [
            ("09-02", "2026", True, False),
            ("09-02", "Dent", True, False),
            ("09-02", "2026", True, False),
            ("05-01", "Flat", False, False),
            ("03-14", "Dent", True, True),
            ("03-14", "2026", True, False),
        ]
    assert keeper.call("search", limit=2)["has_more"] and "boiler" in keeper.slash("recent")
    (note,) = results(keeper, source="conversations", after="2026-04", before="2026-08")
    assert note["snippet"] == "The rent is 950."

    # Opening the old fact's page and turn helps neither it nor the turn.
    old_turn = results(keeper)[-1]["turn"]
    keeper.call("open", path=old_turn)
    keeper.call("open", path="Dentist")
    hits = results(keeper, "dentist", explain=True)
    assert sum("turn" in hit for hit in hits) == 4
    assert [h["snippet"] for h in hits if "opened" in h["explain"]] == [
        "The [dentist] is Harbour Dental."
    ]


def test_opening_decides_a_tie_fades_and_goes_with_what_is_forgotten(
    keeper, model, vault, data, monkeypatch
):
    keeper.turn("My plumber is Okafor.", session_id="a")
    keeper.turn("My plumber is Moreau.", session_id="b")
    page = write(vault / "memory/Boiler.md", "- The boiler is new. (turn 2026-01-05-abcdef)")
    _, second = results(keeper, "plumber", limit=2)
    record = data / "recall-opened.json"
    keeper.before_turn("who is my plumber?", "c")
    settings = Settings(memory=True, notes_path=str(vault))
    for speaker in (Speaker("cron"), Speaker("helper"), Speaker("automatic")):
        Library.for_profile(Profile(keeper.home.get(), settings, speaker=speaker)).open("Boiler")
    assert not record.exists()

    for place in ({"path": second["turn"]}, {"path": second["path"], "where": second["where"]}):
        keeper.call("open", **place)
    keeper.call("open", path="Boiler")
    first, _ = results(keeper, "plumber", limit=2, explain=True)
    assert first["turn"] == second["turn"]
    assert first["explain"]["opened"] / first["explain"]["words and dates"] == pytest.approx(
        0.04, abs=0.001
    )
    hint = keeper.before_turn("who is my plumber?", "d").split("<recall-remembered>")[1]
    assert second["turn"] in hint.splitlines()[1] and "boiler" not in hint

    profile, start = Profile(keeper.home.get(), settings), opened.today()
    for days, gain in ((30, 0.02), (200, 0)):
        monkeypatch.setattr(opened, "today", lambda days=days: start + days)
        assert opened.gains(profile).get(second["turn"], 0) == pytest.approx(gain)
    for days in range(1, 4):
        monkeypatch.setattr(opened, "today", lambda days=days: start + days)
        keeper.call("open", path="Boiler")
    assert opened.gains(profile)[str(page)] == 0.1

    keeper.call("forget", turn=second["turn"])
    assert list(opened.gains(profile)) == [str(page)]
    keeper.call("forget", path=str(page))
    assert record.read_text("utf-8") == "[]"
    record.unlink()
    record.mkdir()
    assert "My plumber" in keeper.call("open", path=results(keeper, "plumber")[0]["turn"])["text"]
