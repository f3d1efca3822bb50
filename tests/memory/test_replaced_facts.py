"""A fact that has changed stays on its page as past, with its dates."""

import pytest
from helpers import stored_bytes, write
from hermes_recall.recall.memory.claims import claim_in, claims_in
from hermes_recall.recall.wiki.bullets import Note
from test_dream import Dreamer

OLD = "The dentist is Dr Lindqvist."


def replacing(new):
    """The answer of a model that marks the page's first claim as replaced, and adds a new one."""

    def answer(request):
        title, first, *rest = request["pages"]["Dentist"].splitlines()
        ended = f"{first[:-1]}, replaced by turn TURN)"
        return {"Dentist": "\n".join([title, ended, f"- {new} (turn TURN)", *rest])}

    return answer


@pytest.fixture
def model(keeper, vault):
    keeper.settings["notes_path"] = str(vault)
    return Dreamer(keeper)


@pytest.fixture
def page(keeper, model, clock, vault):
    """The dentist was named in March. In September, a change waits for its dream."""
    keeper.turn("My dentist is Dr Lindqvist.", session_id="a")
    model.dream({"Dentist": f"# Dentist\n- {OLD} (turn TURN)"})
    clock("2026-09-02 12:00")
    keeper.turn("We go to Harbour Dental now.", session_id="b")
    return vault / "memory/Dentist.md"


def test_a_replaced_fact_is_dated_and_filed_below_the_current_one(keeper, model, page, vault):
    before = page.read_bytes()
    model.dream(replacing("The dentist is [[Harbour Dental]]."))
    new, old = claims_in(text := page.read_text("utf-8"))
    assert (new.text, new.since, new.is_current) == (
        "The dentist is Harbour Dental.",
        "2026-09-02",
        1,
    )
    assert (old.fact, old.since, old.until, old.is_current) == (OLD, "2026-03-14", "2026-09-02", 0)
    assert f"## No longer true\n- Formerly (noted 2026-03-14, replaced 2026-09-02): {OLD}" in text
    assert "Lindqvist" not in (vault / "memory/index.md").read_text("utf-8")
    assert keeper.call("stats", lint=True)["dangling_links"] == []
    hint = keeper.turn("who was my dentist before?", session_id="c")
    assert hint.count(OLD) == hint.count(f"replaced 2026-09-02): {OLD}") == 1
    keeper.command_line("dream", "--undo")
    assert page.read_bytes() == before


def test_the_dates_come_from_the_evidence_and_not_from_the_model(model, page):
    (claim,) = claims_in(page.read_text("utf-8"))
    cited, past = " ".join(claim.citations[0]), "Formerly (noted 2020-01-01, replaced 2021-01-01):"
    for unsound in (
        f"- {past} {OLD} ({cited})",
        f"- {OLD} ({cited}, replaced by turn 2026-09-02-abcdef)",
        f"- {OLD} (turn TURN, replaced by {cited})",
    ):
        assert "was rejected" in model.dream({"Dentist": unsound})["error"]
    model.dream({"Dentist": f"- {past} {OLD} ({cited}, replaced by turn TURN)"})
    (claim,) = claims_in(page.read_text("utf-8"))
    assert (claim.fact, claim.since, claim.until) == (OLD, "2026-03-14", "2026-09-02")


def test_a_replaced_note_keeps_its_date(keeper, model, clock, vault):
    write(
        page := vault / "memory/Rent.md",
        Note("2026-01-05", "The rent is 950.").line(),
    )
    keeper.turn("The rent has gone up.")
    model.dream({"Rent": "- The rent is 950. (replaced by turn TURN)"})
    assert "(noted 2026-01-05, replaced 2026-03-14): The rent is 950." in page.read_text("utf-8")


def test_history_gives_way_oldest_first_but_for_what_the_person_edited(keeper, model, clock, page):
    model.dream(replacing("The dentist is Harbour Dental."))
    write(page, page.read_text("utf-8").replace("Lindqvist", "Lindgren"))
    for day in range(10, 18):
        clock(f"2026-09-{day} 12:00")
        keeper.turn("Another dentist.")
        assert model.dream(replacing(f"Dentist {day}. {'Far away. ' * 50}"))["turns"] == 1
    facts = [claim.fact.partition(".")[0] for claim in claims_in(page.read_text("utf-8"))]
    assert facts == [*(f"Dentist {day}" for day in range(17, 12, -1)), "The dentist is Dr Lindgren"]
    keeper.turn("More.")
    more = "".join(f"- Fact {number}. {'Words. ' * 60}(turn TURN)\n" for number in range(15))
    assert model.dream(lambda request: {"Dentist": more + request["pages"]["Dentist"]})["turns"]


def test_forgetting_the_change_neither_tells_of_it_nor_revives_the_old_fact(
    keeper, model, page, vault
):
    model.dream(replacing("The dentist is Harbour Dental."))
    keeper.call("forget", session="b")
    assert not any(
        word in stored_bytes(vault) for word in (b"Harbour", b"2026-09-02", b"Lindqvist")
    )


def test_a_released_claim_is_current_from_its_first_turn():
    claim = claim_in("* Formerly a nurse. (turn 2026-03-20-0b12e4; tool 2026-03-14-7f3a9c).")
    assert (claim.fact, claim.since, claim.is_current) == ("Formerly a nurse.", "2026-03-14", True)


def test_a_new_note_is_current_and_what_the_person_filed_stays_past(keeper, model, vault):
    page = write(vault / "memory/Home.md", "- Has a garden.\n\n## No longer true\n- Smokes.\n")
    keeper.call("note", text="Lives in York.", page="Home")
    assert "York" in page.read_text("utf-8").partition("\n\n## No longer true")[0]
    keeper.turn("I have moved.")
    text = "- Has a garden.\n- Lives in York. (replaced by turn TURN)\n## No longer true\n- Smokes."
    model.dream(lambda request: {"Home": text} if request["turns"] else {})
    current, _, past = page.read_text("utf-8").partition("## No longer true")
    assert current == "- Has a garden.\n\n" and "York" in past and "- Smokes." in past
