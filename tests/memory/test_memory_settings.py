"""The settings that shape notes and memory, `recall config`, and a forced dream."""

import json
import re
from types import SimpleNamespace

import pytest
from helpers import found, stored_bytes, write
from hermes_recall.recall.errors import BadArgument
from hermes_recall.recall.privacy.untrusted import UntrustedFolders
from hermes_recall.recall.settings import Settings


class Model:
    """Files the last turn's message on one page."""

    def __init__(self):
        self.requests = []

    def complete(self, messages, **_):
        self.requests.append(request := json.loads(messages[1]["content"]))
        claims = [f"- {t['person_said']} (turn {t['id']})" for t in request["turns"][-1:]]
        pages = [{"name": "Dentist", "text": claim} for claim in claims]
        return SimpleNamespace(text=json.dumps({"pages": pages}))


@pytest.fixture
def host(keeper, vault):
    keeper.settings["notes_path"], keeper.llm = str(vault), Model()
    return keeper


@pytest.mark.parametrize(
    ("pattern", "held", "free"),
    [
        ("Clippings", "Web/CLIPPINGS/a.md", "Clippings.md"),
        ("inbox/web/", "Inbox/Web/old/a.md", "Work/Inbox/Web/a.md"),
        ("/Inbox", "Inbox/a.md", "Work/Inbox/a.md"),
        ("Inbox\\Web", "Inbox/Web/a.md", "Inbox/a.md"),
        ("{vault}/Web", "Web/a.md", "Work/Web/a.md"),
        ("raw, Web", "Web/a.md", "Website/a.md"),
        ("Smith, J", "Smith, J/a.md", "Smith, K/a.md"),
        ("[old]", "[old]/a.md", "raw/a.md"),
        ("_*", "_agent/memory/_x/a.md", "_agent/memory/a.md"),
        ("_*", "_agent/other/a.md", "a.md"),
        ("raw", "_drafts/a.md", "_Projects/a.md"),
    ],
)
def test_untrusted_folders_are_named_as_people_type_them(tmp_path, pattern, held, free):
    folders = UntrustedFolders(str(tmp_path), [pattern.format(vault=tmp_path)], "_agent/memory")
    assert folders.contains(str(tmp_path / held))
    assert not folders.contains(str(tmp_path / free))
    assert not folders.contains(str(tmp_path.parent / held))


def test_untrusted_folders_leave_the_hint_and_on_request_the_tools(host, vault):
    page = write(vault / "Web/Quince.md", "The quince jelly recipe needs two lemons.")
    question = "what does my quince jelly recipe need?"
    assert "two lemons" in host.turn(question, session_id="a")
    host.settings |= {"untrusted_folders": '["web"]'}
    assert "Third-party" in host.call("open", path="Quince")["note"]
    assert "two lemons" not in host.turn(question, session_id="b")
    host.settings["hide_untrusted"] = True
    assert not found(host, "lemons")
    assert "hide_untrusted" in host.call("open", path=str(page))["error"]
    assert "Web" not in host.call("open", path=str(vault))["text"]
    host.settings["hide_untrusted"] = False
    assert "two lemons" in host.call("open", path="Quince")["text"]


def test_the_agents_folder_holds_all_that_it_writes(host, vault):
    host.settings["memory_folder"] = "_Agent\\Memory/"
    own = write(vault / "memory/Palace.md", "My memory palace has nine rooms.")
    host.call("note", text="The boiler is serviced in May.", page="_agent/memory/House")
    host.turn("My dentist is Dr Lindqvist.", session_id="a")
    host.command_line("dream")
    written = {path.name for path in (vault / "_Agent/Memory").iterdir()}
    assert written >= {"House.md", "Dentist.md", "index.md"}
    assert list((vault / "memory").iterdir()) == [own]
    assert "Dentist]]: My dentist is Dr Lindqvist" in host.turn("hi", session_id="b")
    assert "problem" not in host.call("stats")["notes"]


def test_a_former_agents_folder_stays_private_and_can_be_forgotten(host, vault):
    write(vault / "memory/senders/telegram-7/Health.md", "- Bo has gout. (turn 2026-01-01-abcdef)")
    host.turn("My dentist is Dr Lindqvist.", session_id="a")
    host.command_line("dream")
    host.settings["memory_folder"] = "Agent"
    assert "gout" not in str(host.call("search", query="Bo gout")["results"])
    assert "Move" in host.call("stats")["notes"]["problem"]
    host.command_line("forget", "--session", "a")
    assert b"Lindqvist" not in stored_bytes(vault)


def test_the_hint_and_the_opening_keep_to_their_sizes(host, vault):
    claims = "".join(
        f"- Quince tree {n} bore {n} kilos. (turn 2026-01-01-abcdef)\n" for n in range(99)
    )
    write(vault / "memory/Garden.md", claims)
    write(vault / "memory/lessons.md", claims.replace("Quince", "Prune"))
    write(vault / "Quince.md", "My quince trees bore well, and " * 30)

    def sizes(session):
        text = host.turn("what did my quince trees bear?", session_id=session)
        blocks = re.finditer(r"(?s)\[recall\] [^\n]*\n<recall-(\w+)>.*?</recall-\1>", text)
        return {block[1]: len(block[0]) for block in blocks}

    usual = sizes("a")
    assert usual["notes"] > 600 and usual["remembered"] > 600 and usual["lessons"] > 1500
    host.settings |= {"notes_hint_chars": 600, "memory_hint_chars": 600, "opening_chars": 1500}
    small = sizes("b")
    assert small.pop("notes") <= 600 and small.pop("remembered") <= 600
    assert 0 < sum(small.values()) <= 1500
    host.settings |= {"notes_hint_chars": 0, "memory_hint_chars": 0, "opening_chars": 0}
    assert sizes("c") == {}


def test_a_skipped_message_is_neither_recorded_nor_given_a_hint(host, vault):
    write(vault / "Quince.md", "The quince jelly recipe needs two lemons.")
    host.settings["skip_messages"] = ["[Ping] *", "ok?"]
    assert "lemons" not in host.turn("[ping]  what does my quince\njelly recipe need?")
    host.turn("OK?")
    assert host.call("stats")["memory"]["sessions"] == 0
    host.turn("oks")
    assert host.call("stats")["memory"]["sessions"] == 1


def test_a_forced_dream_goes_over_pages_that_have_not_changed(host):
    host.turn("My dentist is Dr Lindqvist.")
    host.command_line("dream")
    host.llm.requests.clear()
    assert "--force" in host.command_line("dream")["note"] and not host.llm.requests
    host.command_line("dream", "--force")
    assert [list(request["check"]) for request in host.llm.requests] == [["Dentist"]]


def test_config_tells_what_is_in_force(host, vault):
    host.settings |= {"dream_turns": "5", "excludes": '["*.log"]', "opening_chars": 20_000}
    result = host.command_line("config")
    assert result["settings"]["opening_chars"] == 9000
    assert result["settings"]["excludes"] == ["*.log"] and result["settings"]["max_hints"] == 3
    assert {"dream_turns", "memory"} <= set(result["changed"]) and "max_hints" not in result[
        "changed"
    ]
    assert result["folders"]["memory"] == str(vault / "memory")
    host.settings["server_url"] = "http://ida:hunter2pass@laptop:7733"
    assert "hunter2pass" not in str(host.command_line("config"))


@pytest.mark.parametrize(
    "wrong",
    [{"memory_folder": each} for each in ("../x", "/x", "~/x", "C:\\x", ".", "a//b", ".x")]
    + [{"day_end_hour": 24}, {"dream_turns": 0}],
)
def test_a_value_that_cannot_be_used_is_refused_by_name(wrong):
    with pytest.raises(BadArgument, match=next(iter(wrong))):
        Settings.from_mapping(wrong)
