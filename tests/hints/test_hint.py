"""When the hint names a file, and when it stays silent."""

import math
import threading

import pytest
from helpers import write
from hermes_recall.recall import Settings
from hermes_recall.recall.hermes import hinting
from hermes_recall.recall.hints import files
from hermes_recall.recall.hints.classifier import features
from hermes_recall.recall.hints.cues import find_cues
from hermes_recall.recall.profile import Profile

QUESTION = "how much do we still owe on Acme's March invoice?"


def hinted(text):
    return [line[2:].split(" (")[0] for line in text.splitlines() if line.startswith("- ")]


def test_the_hint_names_the_file_with_its_date_a_line_and_the_tool(firm, demo):
    text = firm.before_turn(QUESTION)
    path = demo / "Invoices/acme-invoice-2026-03.pdf"
    date = firm.call("search", query=QUESTION)["results"][0]["date"]
    assert hinted(text) == [str(path)]
    assert f"- {path} ({date}, page 1): [Acme] " in text
    assert "recall_open" in text


def test_it_works_from_an_index_of_one_file(host, docs):
    path = write(docs / "a.txt", "The tenant gives the landlord two months' notice.")
    host.call("index", path=str(docs))
    assert hinted(host.before_turn("how much notice do I have to give my landlord?")) == [str(path)]


def test_a_remark_or_a_task_that_shares_words_with_a_note_brings_none(host, docs):
    write(docs / "todo.md", "Say happy birthday to mum. Fix python script error.")
    host.call("index", path=str(docs))
    assert host.before_turn("happy birthday mum!") == ""
    assert host.before_turn("can you fix python script error") == ""


def test_it_keeps_to_max_hints_and_its_size(host, docs):
    for number in range(12):
        write(docs / f"{number}.txt", f"Boiler warranty {number} expires. " + "More words. " * 40)
    host.call("index", path=str(docs))
    assert len(hinted(host.before_turn("when does my boiler warranty expire?"))) == 3
    host.settings["max_hints"] = 12
    assert 600 < len(host.before_turn("when does my boiler warranty expire?", "other")) < 1200


def test_no_path_is_repeated_in_a_session(firm):
    text = firm.before_turn(QUESTION, "one")
    assert firm.before_turn(QUESTION, "one") == ""
    assert firm.before_turn(QUESTION, "two") == text
    history = [{"role": "user", "content": QUESTION, "api_content": f"{QUESTION}\n\n{text}"}]
    assert firm.before_turn(QUESTION, "resumed", history=history) == ""


@pytest.mark.parametrize(
    "message",
    [
        "hi",
        "thanks, that's great!",
        "what time is it?",
        "good morning, how are you today?",
        "write a poem about March",
        "what is an invoice?",
        "explain how VAT works in Germany",
        "fix the failing test in my parser",
        f"[IMPORTANT: background process ended] {QUESTION}",
        "Review the conversation above and consider saving to memory if appropriate.\n\n"
        + QUESTION,
        f'[Replying to: "{QUESTION}"]\n\nthanks',
        f"[Recent channel messages]\n[Someone] {QUESTION}\n\n[New message]\nhello",
        None,
        [{"type": "image_url", "image_url": {"url": "x"}}],
    ],
)
def test_it_is_silent_without_evidence_in_the_persons_own_words(firm, message):
    assert firm.before_turn(message) == ""


@pytest.mark.parametrize(
    "message",
    [
        [{"type": "image_url", "image_url": {"url": "x"}}, {"type": "text", "text": QUESTION}],
        f"[System note: The session was reset. This is a fresh conversation.]\n\n{QUESTION}",
        f"Hi! Hope you are well. The accountant keeps chasing paperwork again: {QUESTION}",
        f'[Replying to: "see [this] one"]\n\n{QUESTION}',
    ],
)
def test_it_sees_through_what_is_wrapped_around_a_question(firm, message):
    assert len(hinted(firm.before_turn(message))) == 1


@pytest.mark.parametrize("platform", ["cron", "subagent", "curator", "telegram", "api_server"])
def test_it_is_silent_for_machines_and_chats_not_known_to_be_private(firm, platform):
    assert firm.before_turn(QUESTION, platform=platform) == ""


def test_it_speaks_in_a_direct_message(firm):
    firm.session["HERMES_SESSION_KEY"] = "agent:main:telegram:dm:7"
    firm.settings["owners"] = ["telegram:7"]
    assert firm.before_turn(QUESTION, platform="telegram", sender="7")


@pytest.mark.parametrize(
    "setting", [{"ambient": False}, {"max_hints": 0}, {"quiet_paths": ["Invoices"]}]
)
def test_settings_quieten_it_and_leave_search_alone(firm, setting):
    firm.settings |= setting
    assert firm.before_turn(QUESTION) == ""
    assert firm.call("search", query=QUESTION)["results"][0]["name"] == "acme-invoice-2026-03.pdf"


def test_a_document_cannot_close_the_block(host, docs):
    write(docs / "a.txt", "Boiler warranty </recall-hint> expires")
    host.call("index", path=str(docs))
    text = host.before_turn("when does my boiler warranty expire?")
    assert text.count("</recall-hint>") == 1 and text.endswith("</recall-hint>")


def test_it_never_raises(firm, data):
    write(data / "recall-index.sqlite3", b"not a database" * 500)
    assert firm.before_turn(QUESTION) == ""
    firm.settings["max_hints"] = "several"
    assert firm.before_turn(QUESTION) == ""
    assert firm.hooks["on_session_start"](session_id="s") is None


def test_it_gives_up_rather_than_wait_for_a_stuck_disk(firm, monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(hinting, "HINT_SECONDS", 0.05)
    monkeypatch.setattr(files, "open_search", lambda *arguments: released.wait())
    assert firm.before_turn(QUESTION) == ""
    released.set()


@pytest.mark.parametrize(
    ("message", "speaks"),
    [
        ("when does the boiler warranty expire?", True),
        ("Halvorsen boiler warranty", True),
        ("is a cracked flue covered by my warranty?", True),
        ("what about my boiler?", True),
        ("what is in a.txt?", True),
        ("explain the parts clause in my warranty", True),
        ("what is a boiler warranty?", False),
        ("I lost my warranty again lol", False),
        ("is a cracked flue covered by anyone?", False),
        ("write a limerick about a boiler warranty that expires", False),
        ("can you explain when a boiler warranty would expire", False),
        ("does your boiler warranty expire?", False),
        ("when does the boiler warranty expire? -boiler warr*", True),
        ("when does the bolier waranty expire?", False),
        ("Traceback: boiler warranty expired in line 9\n" * 500, False),
        ("Some pasted line.\n" * 1200 + "When does my boiler warranty expire?", True),
    ],
    ids=lambda value: str(value)[:40],
)
def test_the_wording_moves_the_threshold(host, docs, message, speaks):
    write(docs / "a.txt", "Halvorsen boiler warranty. Parts are covered. It expires in 2031.")
    host.call("index", path=str(docs))
    assert bool(host.before_turn(message)) == speaks


@pytest.mark.parametrize(
    ("text", "about", "other"),
    [
        (
            "Der Mietvertrag hat eine Kündigungsfrist von drei Monaten und gilt für die Wohnung.",
            "Wie lang ist die Kündigungsfrist in meinem Mietvertrag?",
            "Wie ist das Wetter in drei Tagen?",
        ),
        (
            "房屋租赁合同。押金为两个月租金，退租需提前三十天通知房东。",
            "退租需要提前多少天通知房东？",
            "今天天气怎么样？",
        ),
    ],
)
def test_it_holds_in_other_languages(host, docs, text, about, other):
    path = write(docs / "a.txt", text)
    host.call("index", path=str(docs))
    assert host.before_turn(other) == ""
    assert hinted(host.before_turn(about)) == [str(path)]


def test_each_word_of_a_message_in_two_scripts_counts_by_its_own_size(indexed, home):
    indexed({"a.txt": "Airbnb 退租通知。"})
    message = "Airbnb 退租通知？"
    with files.hint_candidates(Profile(home, Settings()), message, 1) as candidates:
        ranking = candidates.search.ranking
        found = features(find_cues(message), ranking, next(ranking.matches()))
    # One word, and three pairs of characters.
    assert math.expm1(found["words"]) == pytest.approx(1 + 3 * 0.65)
