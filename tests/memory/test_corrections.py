"""Forgetting one turn, withdrawing one claim, and keeping what was said again."""

import json

import pytest
from helpers import stored_bytes, write
from hermes_recall.recall import Library, Settings
from hermes_recall.recall.memory.claims import claims_in
from hermes_recall.recall.profile import Profile
from hermes_recall.recall.server.endpoints import Endpoints
from test_dream import Dreamer
from test_forgetting import kept, say_as

DENTIST, WALNUTS = "The dentist is Dr Lindqvist.", "They are allergic to walnuts."


def turn_ids(data):
    journals = sorted((data / "recall-journal").glob("*.jsonl"))
    return [json.loads(line)["id"] for path in journals for line in path.read_bytes().splitlines()]


def facts(page):
    return [claim.text for claim in claims_in(page.read_text("utf-8"))] if page.exists() else []


def adding(*lines):
    """The answer of a model that adds these lines to the page Health."""
    return lambda request: {"Health": request["pages"].get("Health", "") + "\n".join(lines)}


@pytest.fixture
def model(keeper, vault, clock):
    keeper.settings |= {"notes_path": str(vault), "auto_dream": False}
    return Dreamer(keeper)


@pytest.fixture
def page(keeper, model, vault):
    """Two claims from one turn."""
    keeper.turn("My dentist is Dr Lindqvist, and I am allergic to walnuts.", session_id="a")
    model.dream({"Health": f"# Health\n- {DENTIST} (turn TURN)\n- {WALNUTS} (turn TURN)"})
    return vault / "memory/Health.md"


def serve(home, turn):
    endpoints = Endpoints(lambda: Profile(home, Settings(memory=True)), allow_write=True)
    return endpoints.call("recall_forget", {"turn": turn})


WAYS = {
    "tool": lambda host, home, turn: host.call("forget", turn=f"(turn {turn})"),
    "slash": lambda host, home, turn: host.slash(f"forget turn {turn[-6:]}"),
    "command": lambda host, home, turn: host.command_line("forget", "--turn", turn),
    "library": lambda host, home, turn: Library(home, Settings(memory=True)).forget_conversations(
        turn=turn
    ),
    "server": lambda host, home, turn: serve(home, turn),
}


def test_one_turn_is_deleted_by_its_id(keeper, home, data):
    keeper.turn("zebra")
    for way in WAYS.values():
        keeper.turn("quagga", "Which quagga?")
        keeper.turn("okapi")
        reply = str(way(keeper, home, turn_ids(data)[-2]))
        assert "Deleted 1 turn" in reply or "'turns_removed': 1" in reply
        assert kept(data) == {"zebra", "okapi"}


def test_another_persons_turn_and_a_bad_id_delete_nothing(keeper, data):
    say_as(keeper, "", "zebra")
    say_as(keeper, "1", "okapi")
    for turn in (turn_ids(data)[0], turn_ids(data)[1][:10], "a", "2026-03-14-000000"):
        assert "error" in keeper.call("forget", turn=turn)
    assert kept(data) == {"zebra", "okapi"}


def test_an_older_journals_copy_of_the_question_goes_with_its_turn(keeper, data, clock):
    keeper.turn("hello", "Is it a quagga?")
    clock("2026-03-15 12:00")
    keeper.turn("No, a zebra.")
    journal = data / "recall-journal/2026-03-15.open.jsonl"
    write(journal, json.dumps(json.loads(journal.read_bytes()) | {"asked": "Is it a quagga?"}))
    keeper.call("forget", turn=turn_ids(data)[0])
    assert kept(data) == {"zebra"}


def by_tool(keeper, page):
    result = keeper.call("note", replaces="dentist is Dr Lindqvist")
    tools = [("recall_note", json.dumps(result))]
    keeper.turn("Forget that Lindqvist is my dentist.", session_id="b", tools=tools)


def in_an_editor(keeper, page):
    lines = page.read_text("utf-8").splitlines(keepends=True)
    write(page, "".join(line for line in lines if DENTIST not in line))


@pytest.mark.parametrize("remove", [by_tool, in_an_editor])
def test_a_removed_claim_stays_away_until_it_is_said_afresh(keeper, model, page, data, remove):
    keeper.turn("Lindqvist, my dentist, is slow. I play the oboe.", session_id="b")
    remove(keeper, page)
    assert facts(page) == [WALNUTS]
    assert "Lindqvist" not in keeper.turn("who is my dentist?", session_id="c")
    cited, pending, *_ = turn_ids(data)
    model.dream(
        adding(
            f"## Teeth\n- {DENTIST} (turn {cited})",
            f"- They see Lindqvist for their teeth. (turn {pending})",
            f"- {DENTIST} (turn {cited}, turn TURN)",
            f"## Music\n- They play the oboe. (turn {pending})",
        )
    )
    assert facts(page) == [WALNUTS, "They play the oboe."] and "Teeth" not in page.read_text()
    assert cited not in json.dumps(model.requests[-1]["evidence"])
    keeper.command_line("dream", "--undo")
    model.dream(adding(f"- {DENTIST} (turn {pending})"))
    assert facts(page) == [WALNUTS]
    keeper.turn("I am back with my dentist, Dr Lindqvist.", session_id="d")
    assert "back with" in keeper.turn("who is my dentist?", session_id="e")
    model.dream(adding(f"- {DENTIST} (turn {turn_ids(data)[-2]})"))
    assert facts(page) == [WALNUTS, DENTIST]


def test_no_word_of_a_removed_claim_is_stored_but_in_its_own_turn(keeper, page, data, vault):
    by_tool(keeper, page)
    assert b"indq" not in stored_bytes(data / "recall-dreams") + stored_bytes(vault)
    keeper.call("forget", turn=turn_ids(data)[0])
    assert b"indq" not in stored_bytes(data)


def test_a_correction_outlasts_the_turn_that_asked_for_it(keeper, model, page):
    result = keeper.call("note", text="The dentist is Dr Okafor.", replaces=DENTIST)
    tools = [("recall_note", json.dumps(result))]
    keeper.turn("My dentist isn't Dr Lindqvist but Okafor. I row.", session_id="b", tools=tools)
    walnuts = page.read_text("utf-8").splitlines()[-1]
    model.dream({"Health": f"# Health\n- {DENTIST} (turn TURN)\n{walnuts}\n- Rows. (turn TURN)"})
    assert facts(page) == [WALNUTS, "Rows."] and "Dr Okafor. <!--" in page.read_text("utf-8")
    hint = keeper.turn("who is my dentist?", session_id="c")
    assert "Okafor" in hint and "Lindqvist" not in hint


def test_a_like_fact_of_the_same_pending_turn_is_still_folded_in(keeper, model, page):
    keeper.turn("I am allergic to walnuts and to cats.", session_id="b")
    keeper.call("note", replaces=WALNUTS)
    model.dream(adding("- Has a walnut allergy. (turn TURN)", "- Allergic to cats. (turn TURN)"))
    assert facts(page) == [DENTIST, "Allergic to cats."]


def test_a_removed_note_is_not_dreamt_from_its_turn(keeper, model, vault):
    keeper.call("note", text=DENTIST)
    keeper.turn("Remember that my dentist is Dr Lindqvist.")
    keeper.call("note", replaces=DENTIST)
    assert model.dream({"Health": f"# Health\n- {DENTIST} (turn TURN)"})["turns"] == 1
    assert b"Lindqvist" not in stored_bytes(vault)


def test_replaces_changes_nothing_unless_it_fits_one_fact(keeper, model, page):
    keeper.turn("My son's dentist is Dr Okafor.", session_id="b")
    model.dream(adding("- The son's dentist is Dr Okafor. (turn TURN)"))
    write(page, before := page.read_text("utf-8").replace("walnuts", "walnuts and figs"))
    error = keeper.call("note", replaces="dentist is")["error"]
    assert DENTIST in error and "Dr Okafor" in error
    assert DENTIST in keeper.call("note", replaces="my dentist Lindqvist")["error"]
    assert "theirs to change" in keeper.call("note", replaces="walnuts")["error"]
    assert "error" in keeper.call("note", replaces="Lind")
    say_as(keeper, "1", "hello")
    assert "Lindqvist" not in keeper.call("note", replaces=DENTIST)["error"]
    assert page.read_text("utf-8") == before


def test_a_fact_on_two_pages_is_removed_from_both(keeper, model, vault):
    keeper.turn("My dentist is Dr Lindqvist.")
    model.dream(dict.fromkeys(["Health", "profile"], f"# Facts\n- {DENTIST} (turn TURN)"))
    assert keeper.call("note", replaces=DENTIST)["withdrawn"] == "removed"
    assert b"Lindqvist" not in stored_bytes(vault)


def test_undo_does_not_restore_a_claim_deleted_from_the_page_it_moved_to(keeper, model, page):
    title, dentist, walnuts = page.read_text("utf-8").splitlines()
    keeper.turn("hello", session_id="b")
    model.dream({"Health": f"{title}\n{walnuts}", "Teeth": dentist})
    page.with_name("Teeth.md").unlink()
    keeper.command_line("dream", "--undo")
    assert facts(page) == [WALNUTS]


def test_a_claim_that_is_put_back_or_dropped_by_a_dream_is_not_withdrawn(keeper, model, page):
    text = page.read_text("utf-8")
    for version in ("", text):
        write(page, version)
        keeper.turn("hello", session_id="b")
    model.dream({"Health": ""})
    keeper.command_line("dream", "--undo")
    assert facts(page) == [DENTIST, WALNUTS]


def test_a_dream_yields_to_a_claim_removed_meanwhile(keeper, model, page, data):
    keeper.turn("My dentist, Lindqvist, is slow.", session_id="b")

    def answer(request):
        keeper.call("note", replaces=DENTIST)
        return {"Teeth": f"- {DENTIST} (turn TURN)"}

    assert "during the dream" in model.dream(answer)["error"]
    assert not page.with_name("Teeth.md").exists()


def test_what_was_said_again_outlasts_the_early_chat(keeper, model, vault, data):
    keeper.turn("I am vegan. I live in Leeds, at Quagga Mill. Maya likes Harbour.", session_id="a")
    for message in ("As a vegan I need B12.", "I live in Leeds.", "I go where Maya said.", "I row"):
        keeper.turn(message, session_id="b")
    early, vegan, leeds, maya, rows = turn_ids(data)
    lines = [
        f"- They are vegan. (turn {early}, turn {vegan})",
        f"- They live in Leeds, at Quagga Mill. (turn {early})",
        f"- They go to Harbour. (turn {maya})",
        f"- They row. (turn {rows})",
    ]
    model.dream(adding(*lines))
    assert "2 other turns" in keeper.call("forget", session="a")["note"]
    page = vault / "memory/Health.md"
    assert page.read_text("utf-8").splitlines() == [f"- They are vegan. (turn {vegan})", lines[3]]
    model.dream(adding(f"- They live in Leeds. (turn {leeds})"))
    assert [turn["id"] for turn in model.requests[-1]["turns"]] == [leeds, maya]
    stored = (stored_bytes(data) + stored_bytes(vault)).lower()
    assert b"quagga" not in stored and b"harbour" not in stored and len(facts(page)) == 3


@pytest.mark.parametrize(
    ("cited", "forgotten", "left", "waiting"),
    [
        ((0, 1), 0, [f"Formerly (noted 2026-04-01, replaced 2026-05-01): {DENTIST}"], []),
        ((0,), 0, [], [1, 2]),
        ((0,), 2, [], [0, 3]),
    ],
    ids=["cited twice", "repeated", "its end repeated"],
)
def test_a_replaced_fact_that_was_said_again(
    keeper, model, clock, vault, data, cited, forgotten, left, waiting
):
    for month, name in enumerate(["Dr Lindqvist"] * 2 + ["Harbour Dental"] * 2, start=3):
        clock(f"2026-0{month}-01 12:00")
        keeper.turn(f"My dentist is {name}.", session_id=str(month))
    ids = turn_ids(data)
    citations = ", ".join(f"turn {ids[number]}" for number in cited)
    old = f"- {DENTIST} ({citations}, replaced by turn {ids[2]})"
    model.dream(adding(f"- The dentist is Harbour Dental. (turn {ids[2]})", old))
    keeper.call("forget", turn=ids[forgotten])
    assert [fact for fact in facts(vault / "memory/Health.md") if DENTIST in fact] == left
    model.dream({})
    assert [turn["id"] for turn in model.requests[-1]["turns"]] == [ids[n] for n in waiting]


def test_no_name_of_a_forgotten_page_stays(keeper, model, data):
    keeper.turn("My quagga is called Bo, and eats oats.", session_id="a")
    model.dream({"Quagga": "- Bo is a pet. (turn TURN)\n- Bo eats oats daily. (turn TURN)"})
    assert "oats daily" in keeper.turn("Does Bo eat oats?", session_id="b")
    model.dream(lambda request: {"Quagga": "", "Pets": request["pages"]["Quagga"]})
    keeper.call("forget", session="a")
    assert b"quagga" not in stored_bytes(data).lower()
