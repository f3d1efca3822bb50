"""Searching single turns and claims."""

from pathlib import Path

import pytest
from helpers import write
from hermes_recall.recall import Library, Settings
from hermes_recall.recall.cli.render import render
from hermes_recall.recall.memory.searching.named_days import named_days
from hermes_recall.recall.memory.turns.recording import Exchange, record_turn
from hermes_recall.recall.profile import Profile, Speaker

SETTINGS = Settings(memory=True, ocr=False)


def profile_of(home, session="new", **speaker):
    return Profile(home, SETTINGS, speaker=Speaker(session=session, **speaker))


@pytest.fixture
def say(home, clock):
    def record(moment, message, reply="Noted.", session="s", sender="", **more):
        clock(moment)
        profile = profile_of(home, session, sender=sender)
        record_turn(profile, Exchange("cli", message, reply, **more))

    return record


@pytest.fixture
def chat(home, clock):
    """The library as the owner has it in a new chat."""
    return Library.for_profile(profile_of(home))


def said(library, query="", **options):
    """The first word of each result's message."""
    hits = library.search(query, **options)["results"]
    return [hit["snippet"].split()[1].strip("[].:") for hit in hits]


def test_each_turn_is_a_result_with_its_date_and_opens_alone(say, chat):
    say("2025-11-06 09:00", "Alpha: the boiler is leaking.", "Call Hartley.")
    say("2025-11-06 10:00", "Beta: the boiler's pressure is low.", "Top it up.")
    say("2025-11-06 11:00", "Gamma: what is for lunch?")
    for source in ("", "conversations"):
        assert said(chat, "boiler pressure", source=source) == ["Beta", "Alpha"]
    assert said(chat, "boiler", source="documents") == said(chat, "boiler", source="notes") == []
    result = chat.search("boiler pressure", limit=1, explain=True)
    [hit] = result["results"]
    assert result["has_more"] and not chat.search("boiler", limit=2)["has_more"]
    assert hit["snippet"].endswith("[pressure] is low. | Agent: Top it up.")
    assert (hit["date"], hit["modified"]) == ("2025-11-06", "2025-11-06 10:00")
    assert sum(hit["explain"].values()) == pytest.approx(hit["score"], abs=0.001)
    assert hit["turn"] in render("search", result) and "note" not in result
    for opened in (chat.open(hit["turn"]), chat.open(hit["path"], where=hit["where"])):
        assert [name in opened["text"] for name in ("Alpha", "Beta", "Gamma")] == [0, 1, 0]
    assert "Beta" in chat.open(hit["path"], offset=hit["offset"], max_chars=80)["text"]


def test_operators_and_other_wordings_apply_to_each_turn(say, chat):
    say("2025-11-06 09:00", "Alpha: I bought a red bicycle.")
    say("2025-11-06 10:00", "Beta: a bicycle in red needs helmets.")
    say(
        "2025-11-06 11:00",
        "Gamma: see this.",
        tools=[("terminal", "Vaillant")],
        offered=[("file", "/zoo", 1)],
    )
    assert said(chat, '"red bicycle"') == said(chat, "bicycle -helmet") == ["Alpha"]
    assert said(chat, 'bicycle -"red bicycle"') == said(chat, "helm*") == ["Beta"]
    assert said(chat, "what did I buy?") == said(chat, "bicylce -helm*") == ["Alpha"]
    assert said(chat, "headgear", also=["helmet"]) == ["Beta"]
    assert said(chat, "Vaillant") == ["Gamma"] and said(chat, "zoo terminal cli") == []


def test_a_day_is_asked_for_by_name_or_by_filter(say, chat, clock, docs):
    say("2024-11-06 12:00", "Old: we talked about taxes.")
    say("2025-11-06 12:00", "Alpha: the boiler is leaking.")
    say("2025-11-07 01:00", "Beta: book the flights.")
    say("2025-11-11 12:00", "Gamma: we talk of the boiler, the boiler of 6 November.")
    chat.index(write(docs / "talk.txt", "A Talk on 6 November, yesterday and last week."))
    clock("2025-11-12 12:00")
    for when in ("on 6 November", "on Nov 6th", "last week", "last Thursday", "6 days ago"):
        assert said(chat, f"What did we talk about {when}?", limit=2) == ["Alpha", "Beta"], when
    assert said(chat, "what did we discuss yesterday?", limit=1) == ["Gamma"]
    assert said(chat, "what did I say about the boiler on 2025-11-06?", limit=1) == ["Alpha"]
    only = {"source": "conversations"}
    assert said(chat, "yesterday", **only) == ["Gamma"]
    assert said(chat, "boiler", after="2025-11-07", **only) == ["Gamma"]
    assert said(chat, after="2025", before="2025-11-06", **only) == ["Beta", "Alpha"]
    nothing = chat.search("what did we talk about on 3 May?", **only)
    assert not nothing["results"] and "No conversation is kept from that time" in nothing["note"]


@pytest.mark.parametrize("text", ["99999 months ago", "last few weeks", "on Monday 3", "it may be"])
def test_words_that_name_no_day(text, clock):
    assert named_days(text, "2026-03-14") == ((), text)


def test_a_long_day_is_shown_by_the_start_of_each_chat(say, chat):
    for hour, session in enumerate("aaab", 10):
        say(f"2025-11-06 {hour}:00", f"T{hour}: hello.", session=session)
    assert said(chat, "what did we talk about on 6 November?", limit=3) == ["T10", "T11", "T13"]


def test_last_time_is_the_last_other_chat(say, chat):
    for hour, session in enumerate(["a", "b", "b", "new"], 10):
        say(f"2025-11-06 {hour}:00", f"T{hour}: the last boiler.", session=session)
    for query in ("what did we talk about last time?", "what was our last conversation about?"):
        assert said(chat, query) == ["T11", "T12"]
    assert len(said(chat, "what did I say last time about the boiler?")) == 4


def test_each_claim_is_a_result_and_a_replaced_one_is_marked(chat, home):
    old, new = "2026-03-01-aaaaaa", "2026-03-09-bbbbbb"
    write(
        Path(profile_of(home).vault, "memory/Health.md"),
        f"- The dentist is Dr Okafor. (turn {new})\n- Walnuts cause a rash. (turn {old})\n"
        "\nMy own line on physiotherapy.\n\n## No longer true\n\n"
        f"- Formerly (noted 2026-03-01, replaced 2026-03-09): The dentist is Dr Lee."
        f" (turn {old}, replaced by turn {new})\n",
    )
    for source in ("", "notes", "conversations"):
        now, past = chat.search("who is my dentist?", source=source)["results"]
        assert (now["snippet"], now["turn"]) == ("The [dentist] is Dr Okafor.", new)
        assert (now["date"], past["date"]) == ("2026-03-09", "2026-03-01")
        assert "past" not in now and past["past"] and past["snippet"].startswith("Formerly (")
    assert chat.search("dentist", before="2026-03-05")["count"] == 1
    [page] = chat.search("physiotherapy")["results"]
    assert page["snippet"] == "My own line on [physiotherapy]." and "turn" not in page


def test_turns_and_documents_do_not_crowd_each_other_out(say, chat, docs):
    for number in range(12):
        say(f"2025-11-06 09:{number:02}", f"The landlord, the landlord! {number}")
        write(docs / f"bill{number}.txt", f"Paid to the plumber for job {number}.")
    say("2025-11-07 09:00", "The plumber is called Ravi.")
    write(docs / "lease.txt", "Give the landlord three months of notice. " + "Clause. " * 300)
    chat.index(docs)

    def sources(query):
        hits = chat.search(query)["results"]
        assert [hit["score"] for hit in hits] == sorted((h["score"] for h in hits), reverse=True)
        return [hit["source"] for hit in hits]

    assert sources("landlord notice")[:2] == ["documents", "conversations"]
    assert "documents" in sources("landlord")[:2]
    assert sources("plumber Ravi")[:2] == ["conversations", "documents"]


def test_nobody_gets_another_persons_turns(say, chat, home):
    say("2025-11-06 09:00", "Owner: my dentist is Okafor.")
    say("2025-11-06 10:00", "Guest: my dentist is Lee.", sender="telegram:7")
    guest = Library.for_profile(profile_of(home, sender="telegram:7", role="stranger"))
    group = Library.for_profile(profile_of(home, is_shared=True))
    for query in ("dentist", "what did we talk about on 6 November?", ""):
        seen = [said(each, query, after="2025") for each in (chat, guest, group)]
        assert seen == [["Owner"], ["Guest"], []]
    assert sorted(said(Library(home, SETTINGS), "dentist")) == ["Guest", "Owner"]
