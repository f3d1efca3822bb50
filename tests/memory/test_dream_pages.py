"""Which pages and earlier turns reach the model, and how it asks for more."""

import json

import pytest
from helpers import write
from test_dream import Dreamer

CITED = "(turn 2025-01-01-abcdef)"


@pytest.fixture
def model(keeper, vault):
    keeper.settings["notes_path"] = str(vault)
    return Dreamer(keeper)


def page(vault, name, *claims):
    padding = [f"Lorem ipsum {'dolor ' * 80}"] * 8
    write(vault / f"memory/{name}.md", "".join(f"- {c} {CITED}\n" for c in [*claims, *padding]))


@pytest.fixture
def crowded(vault):
    """Twice as many pages as a request has room for. They sort before all others."""
    for number in range(20):
        page(vault, f"A{number}", f"The red ladder of shed{number} is tall, wooden and heavy.")


def asking(*answers):
    """A model that gives these answers in turn, and then the last again."""
    queue = [each if callable(each) else json.dumps(each) for each in answers]

    def answer(request):
        reply = queue.pop(0) if queue[1:] else queue[0]
        return reply(request) if callable(reply) else reply

    return answer


def said(request):
    return [turn["person_said"] for turn in request["evidence"]]


@pytest.mark.parametrize(
    ("name", "fact", "clue"),
    [
        ("Dentist", "It is Dr Lindqvist.", "recommends Harbour Dental"),
        ("Teeth", "The dentist is Dr Lindqvist.", "recommends Harbour Dental"),
        ("Teeth", "It is Dr Lindqvist.", "recommends [[Teeth|Harbour]]"),
        ("Teeth", "It is Dr Lindqvist, whom [[Maya]] dislikes.", "recommends Harbour"),
        ("Teeth", "It is Dr Lindqvist, whom Maya dislikes.", "recommends Harbour"),
    ],
    ids=["name", "word", "link", "backlink", "mention"],
)
def test_a_clue_leads_to_the_page_that_changes(keeper, model, vault, crowded, name, fact, clue):
    page(vault, name, fact)
    page(vault, "people/Maya", f"The sister {clue}.")
    keeper.turn(f"Is the red ladder tall or heavy in {' '.join(f'shed{n}' for n in range(20))}?")
    keeper.turn("We took my sister's advice.")
    model.dream({})
    assert {name, "people/Maya"} <= set(model.requests[0]["pages"])


@pytest.mark.parametrize("clue", ["Has a spare [[Wheels|one]].", "Has given up driving."])
def test_every_line_of_a_page_that_is_named_is_followed(keeper, model, vault, crowded, clue):
    page(vault, "Wheels", "They drive a Volvo.")
    page(vault, "Father", "Likes rhubarb.", clue)
    keeper.turn("I took over Dad's.")
    model.dream({})
    assert {"Wheels", "Father"} <= set(model.requests[0]["pages"])


def test_the_profile_the_lessons_and_the_lines_of_other_pages_are_shown(
    keeper, model, vault, crowded
):
    page(vault, "profile", "Is a nurse.")
    page(vault, "lessons", "Be brief.")
    write(vault / "memory/Web.md", "- A ladder. (tool 2025-01-01-abcdef)\n" + "Lorem.\n" * 2000)
    keeper.turn("The ladder broke.")
    model.dream({})
    (request,) = model.requests
    assert {"profile", "lessons"} <= set(request["pages"]) and "Web" in request["other_pages"]
    ladders = {f"A{number}" for number in range(20)} - set(request["pages"])
    assert ladders and set(request["lines_of_other_pages"]) == ladders
    assert all("red ladder" in line for (line,) in request["lines_of_other_pages"].values())


def test_the_model_reads_pages_of_this_memory_by_name(keeper, model, vault, crowded):
    page(vault, "people/Zadie", "Zadie is an optician.")
    write(vault / "Diary.md", "Private.")
    write(vault / "memory/senders/anna/Health.md", "Private.")
    keeper.turn("The ladder broke.")
    refused = ["../Diary", "Diary", "senders/anna/Health", str(vault / "Diary.md")]
    assert model.dream(asking({"read": ["[[zadie]]", *refused]}, {"pages": []}))["turns"] == 1
    first, second = model.requests
    assert "people/Zadie" in set(second["pages"]) - set(first["pages"])
    assert second["not_available"] == refused and "Private." not in str(second)


@pytest.mark.parametrize(("read", "calls"), [([f"A{n}" for n in range(20)], 5), ([["A1"]], 3)])
def test_asking_is_bounded(keeper, model, crowded, read, calls):
    keeper.turn("The ladder broke.")
    assert "was rejected" in model.dream(asking({"read": read, "search": ["(*"]}))["error"]
    assert len(model.requests) == calls
    assert all(sum(map(len, request["pages"].values())) < 49_000 for request in model.requests)


def test_a_searched_turn_of_this_person_can_be_cited(keeper, model, vault):
    keeper.turn("Our honeymoon was at the Belvedere, room 412.", session_id="a")
    keeper.turn("Honeymoon offers of the day.", session_id="job", platform="cron")
    keeper.session |= {"HERMES_SESSION_PLATFORM": "telegram", "HERMES_SESSION_CHAT_TYPE": "dm"}
    keeper.turn("My honeymoon was in Oslo.", session_id="b", platform="telegram", sender="1")
    keeper.session.clear()
    model.dream({})
    keeper.turn("We booked our honeymoon room again.", session_id="c")

    def citing(request):
        return {"Trip": f"- Room 412 is booked. (turn {request['evidence'][0]['id']}, turn TURN)"}

    model.dream(asking({"search": ["honeymoon"]}, citing))
    assert said(model.requests[-1]) == ["Our honeymoon was at the Belvedere, room 412."]
    assert "Room 412" in (vault / "memory/Trip.md").read_text("utf-8")


def test_a_dream_yields_when_a_searched_turn_is_forgotten_meanwhile(keeper, model, vault):
    keeper.turn("Our honeymoon was at the Belvedere.", session_id="a")
    model.dream({})
    keeper.turn("We booked it again.", session_id="c")

    def citing(request):
        keeper.call("forget", session="a")
        return {"Trip": f"- It is the Belvedere. (turn {request['evidence'][0]['id']})"}

    assert "forgotten during" in model.dream(asking({"search": "honeymoon"}, citing))["error"]
    assert not (vault / "memory/Trip.md").exists()


def test_a_new_note_is_checked_against_the_turns_that_mention_it(keeper, model, clock):
    for number in range(5):
        keeper.turn(f"The rent for the flat is 950 a month, as I said {number} times.")
    clock("2026-04-01 12:00")
    keeper.turn("They put my rent up to 990.")
    keeper.turn("I like rhubarb.", "And your rent is 950.")
    model.dream({})
    keeper.call("note", text="The rent for the flat is 950 a month.", page="Home")
    model.dream({})
    evidence = said(model.requests[-1])
    assert "950" in evidence[0] and evidence[-1] == "They put my rent up to 990."
    assert "rhubarb" not in str(evidence) and model.requests[-1]["turns"] == []
