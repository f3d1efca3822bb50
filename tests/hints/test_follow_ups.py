"""The hint for a message that only makes sense after the one before it."""

import datetime
import re

import pytest
from helpers import write

YEAR = datetime.date.today().year - 2
QUESTION = f"how much was my electricity bill in March {YEAR}?"


def first_named(text):
    return found[1] if (found := re.search(r"^- .*[/\\](.+?)\.\w+ \(", text, re.M)) else ""


@pytest.fixture
def bills(host, docs):
    for kind in ("electricity", "water"):
        for year in (YEAR - 1, YEAR, YEAR + 1):
            for month in ("March", "April"):
                text = f"Your {kind} bill\nBill date: 9 {month} {year}\nTotal to pay: 84.10"
                write(docs / f"{kind} {month} {year}.txt", text)
    host.call("index", path=str(docs))
    return host


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        (["and in April?"], f"electricity April {YEAR}"),
        ([f"and in {YEAR - 1}?"], f"electricity March {YEAR - 1}"),
        ([f"how much was it in {YEAR - 1}?"], f"electricity March {YEAR - 1}"),
        (["and the one from last year?"], f"electricity March {YEAR + 1}"),
        ([f"and FY{(YEAR - 1) % 100}?"], f"electricity March {YEAR - 1}"),
        (["and the year before?"], f"electricity March {YEAR - 1}"),
        (["and the month after?"], f"electricity April {YEAR}"),
        (["what about water?"], f"water March {YEAR}"),
        (["what about water in April?"], f"water April {YEAR}"),
        (["and April?", "und im März?"], f"electricity March {YEAR}"),
        (["what about water?", "thanks!", "and April?", f"{YEAR - 1}?"], f"water April {YEAR - 1}"),
        (["thanks"], ""),
        (["and you?"], ""),
        (["what about lunch?"], ""),
        (["see you in April"], ""),
        (["and in 2003?"], ""),
        (["how warm is Crete in March?", "and in April?"], ""),
        (["and what about the weather?", "and in April?"], ""),
    ],
    ids=str,
)
def test_a_follow_up_replaces_the_date_or_the_subject(bills, messages, expected):
    assert first_named(bills.turn(QUESTION)) == f"electricity March {YEAR}"
    hints = [bills.turn(message) for message in messages]
    assert first_named(hints[-1]) == expected


def test_another_session_does_not_continue_it(bills):
    bills.turn(QUESTION)
    assert bills.turn("and in April?", session_id="other") == ""


def test_a_kept_conversation_does_not_get_in_the_way(bills):
    bills.settings |= {"memory": True, "auto_dream": False}
    bills.turn(QUESTION, reply=f"Your electricity bill in March {YEAR} was 84.10.")
    assert first_named(bills.turn("what about water?")) == f"water March {YEAR}"


def test_it_reaches_the_notes(host, user):
    page = "# Boiler\nThe boiler warranty expires in May.\n# Oven\nThe oven warranty expires soon."
    write(user / "Notes/House.md", page)
    host.settings["notes_path"] = str(user / "Notes")
    host.call("search", query="warranty")
    assert "(section Boiler)" in host.turn("when does my boiler warranty expire?")
    assert "(section Oven)" in host.turn("and the oven?", session_id="s")


def test_in_a_shared_chat_each_person_continues_only_their_own_question(bills):
    bills.session["HERMES_SESSION_KEY"] = "agent:main:telegram:group:9"
    bills.settings["shared_chats"] = True

    def say(name, text):
        return first_named(bills.turn(f"[{name}] {text}", platform="telegram", sender=name))

    assert say("ann", QUESTION) == f"electricity March {YEAR}"
    assert say("bob", "and in April?") == ""
    assert say("bob", QUESTION.replace("electricity", "water")) == f"water March {YEAR}"
    assert say("ann", "and in April?") == f"electricity April {YEAR}"


def test_another_page_of_a_file_that_was_named_is_named_too(firm):
    assert re.search(r"lease\.pdf \(.*, page 3\)", firm.turn("how much notice does my lease need?"))
    assert re.search(r"lease\.pdf \(.*, page [12]\)", firm.turn("what is the rent in my lease?"))
    assert "page 3" not in firm.turn("how much notice do I have to give my landlord?")


@pytest.mark.parametrize(
    ("message", "speaks"),
    [("and may I ask why?", False), ("and why, if I may?", False), ("and may?", True)],
)
def test_the_verb_may_is_not_the_month(bills, docs, message, speaks):
    text = f"Your electricity bill\nBill date: 9 May {YEAR}\nTotal to pay: 84.10"
    bills.call("index", path=str(write(docs / f"electricity May {YEAR}.txt", text)))
    bills.turn(QUESTION)
    assert ("electricity May" in bills.turn(message)) == speaks


def test_last_year_brings_no_other_years_file(bills):
    bills.turn(f"how much was my electricity bill in April {YEAR}?")
    hint = bills.turn("and March last year?")
    assert set(re.findall(r"March (\d+)\.txt", hint)) == {str(YEAR + 1)}
