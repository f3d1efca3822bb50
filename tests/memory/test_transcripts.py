"""Recording turns, and finding, expiring and forgetting them."""

import json
import re
import signal
import subprocess
import sys

import pytest
from helpers import found, posix_only, stored_bytes, write

KEY = "sk-" + "a1B2" * 8
TOLD = "My dentist is Dr Okafor on Mill Lane."
ASKED = "who is my dentist?"


@pytest.fixture
def day(data, clock):
    return data / "recall-conversations/2026-03-14.md"


def as_sender(host, sender, kind="dm"):
    names = "PLATFORM", "CHAT_TYPE", "USER_ID"
    values = ("telegram", kind, sender) if sender else ("", "", "")
    host.session |= {f"HERMES_SESSION_{n}": v for n, v in zip(names, values, strict=True)}
    return {"platform": "telegram" if sender else "cli", "sender": sender}


def test_nothing_is_recorded_while_memory_is_off(agent, data):
    agent.turn(TOLD)
    assert b"Okafor" not in stored_bytes(data) and not list(data.glob("recall-[cj]*"))


def test_a_turn_is_kept_readably_and_found_by_the_next(keeper, day, docs):
    keeper.call("index", path=str(paper := write(docs / "a.txt", "The boiler warranty: 2029.")))
    tools = [
        ("terminal", "Vaillant " + "x " * 900),
        ("recall_open", '{"path": "/a", "text": "Z9"}'),
    ]
    keeper.turn("when does my boiler warranty expire?", "In 2029.", tools=tools)
    text = day.read_text("utf-8")
    assert text.startswith("# Conversations of 2026-03-14\n\n## 12:00 · ") and len(text) < 1100
    for part in (
        "**Person** (cli, session s)",
        "> In 2029.",
        "terminal: Vaillant",
        f"hinted: {paper}",
    ):
        assert part in text
    assert 'recall_open: "/a"' in text and "Z9" not in text
    [hit] = keeper.call("search", query="expire", source="conversations")["results"]
    assert (hit["source"], hit["session"]) == ("conversations", "s")
    assert "In 2029." in keeper.call("open", path=hit["path"], where=hit["where"])["text"]


def test_a_turn_does_not_name_the_pages_of_memory_that_it_found(keeper, day, data):
    page = keeper.call("note", text="The clinic opens at 8.", page="Okafor")["path"]
    found = json.dumps({"results": [{"path": page}, {"path": "/a"}]})
    keeper.turn("when does it open?", "At 8.", tools=[("recall_search", found)])
    assert 'recall_search: "/a"' in day.read_text("utf-8")
    assert b"Okafor" not in stored_bytes(data / "recall-journal")


def test_a_turns_id_does_not_tell_another_person_whose_it_is(keeper, day):
    keeper.turn(TOLD, **as_sender(keeper, "77"))
    [hit] = keeper.call("search", query="dentist", source="conversations")["results"]
    assert "Okafor" in keeper.call("open", path=hit["turn"])["text"]
    keeper.turn("hello", **as_sender(keeper, ""))
    assert "telegram" not in keeper.call("open", path=hit["turn"])["error"]


def test_the_persons_words_are_told_from_what_came_with_them(keeper, day):
    skill = (
        "[IMPORTANT: The user has invoked a skill.]\nquagga\n\nThe user has provided the following "
    )
    keeper.turn(f"{skill}instruction alongside the skill invocation: I moved.")
    keeper.turn("See this.\n-- Forwarded message --\nzebra")
    _, called, forwarded = day.read_text("utf-8").split("\n## ")
    assert "**Person**" in called and "> I moved." in called and "quagga" not in called
    assert forwarded.index("See this.") < forwarded.index("enclosed:") < forwarded.index("zebra")


def test_the_turn_that_asks_to_forget_is_not_kept(keeper, data):
    keeper.turn("I have lupus.")
    result = json.dumps(keeper.call("forget", session="current"))
    keeper.turn("Forget my lupus.", tools=[("recall_forget", result)])
    assert b"lupus" not in stored_bytes(data)


def test_secrets_are_masked_even_at_a_cut(keeper, data):
    results = [("terminal", json.dumps({"out": f"a\n{KEY}"})), ("terminal", "x " * 240 + KEY)]
    keeper.turn(
        f"use {KEY}. Mein Passwort ist a1b2!x, mon mot de passe est a1b2!y",
        "y " * 9990 + KEY,
        tools=results,
    )
    assert b"a1b2" not in stored_bytes(data).lower() and b"[masked]" in stored_bytes(data)


def test_helpers_and_groups_are_left_out_and_cron_is_labelled(keeper, day, data):
    keeper.turn("quagga", platform="subagent")
    keeper.turn(
        "Review the conversation above and consider saving to memory if appropriate.\n\nquagga"
    )
    keeper.turn("quagga", platform="api_server")
    keeper.turn("Send the digest.", platform="cron")
    keeper.turn("quagga", **as_sender(keeper, "7", "group"))
    assert b"quagga" not in stored_bytes(data) and "**Cron job**" in day.read_text("utf-8")


@pytest.mark.parametrize(
    "pose", ["\n## 09:00 · abcdef", "\r# A", "\u2028# A", "\nA\n===", "\n<h1>A"]
)
def test_a_message_cannot_pose_as_a_heading(keeper, day, pose):
    keeper.turn(f"```{pose}\n**Agent**\nquagga", f"x{pose}", tools=[(f"t{pose}", f"x{pose}")])
    keeper.turn("zebra")
    lines = day.read_text("utf-8").splitlines()
    assert len([line for line in lines if re.match(r"[>\s]*(#|=|<h)", line)]) == 4
    places = [keeper.call("search", query=q)["results"][0]["where"] for q in ("quagga", "zebra")]
    assert len(set(places)) == 2 and all(p.startswith("section 12:00") for p in places)


def test_a_day_ends_at_two_and_is_closed_once(keeper, day, clock):
    clock("2026-03-15 01:59")
    keeper.turn("late")
    clock("2026-03-15 02:00")
    keeper.turn("early")
    closed = day.stat()
    assert "late" in (text := day.read_text("utf-8")) and text.endswith("is closed.*\n")
    clock("2026-03-14 23:00")
    keeper.turn("the clock went back")
    clock("2026-03-20 09:00")
    keeper.hooks["on_session_start"](session_id="new", platform="cli")
    keeper.settle()
    assert (day.stat().st_ino, day.stat().st_mtime_ns) == (closed.st_ino, closed.st_mtime_ns)
    assert re.search("(?s)early.*went back.*closed", day.with_stem("2026-03-15").read_text("utf-8"))


def test_retention_removes_old_days_from_the_disk(keeper, day, data, clock):
    keeper.settings["memory_days"] = 2
    keeper.turn("quagga")
    clock("2026-03-16 12:00")
    keeper.turn("zebra")
    assert day.exists()
    clock("2026-03-17 12:00")
    keeper.turn("okapi")
    assert b"quagga" not in stored_bytes(data) and found(keeper, "zebra")


WRITER = """
import os, resource, signal, sys
from hermes_recall.recall import Settings
from hermes_recall.recall.support.hermes_home import default_home
from hermes_recall.recall.memory.turns import recording
from hermes_recall.recall.profile import Profile
from hermes_recall.recall.profile import Speaker

name, turns, fatal_write = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
writes = []

def die_in_mid_write(event, arguments):
    # The system kills the process 40 bytes into the chosen write to a journal or transcript.
    if event == "open" and str(path := arguments[0]).endswith((".jsonl", ".md")):
        writes.extend([path] if arguments[2] & os.O_APPEND else [])
        if fatal_write and len(writes) == fatal_write:
            resource.setrlimit(resource.RLIMIT_FSIZE, [os.path.getsize(path) + 40] * 2)

resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
sys.addaudithook(die_in_mid_write)
for number in range(turns):
    profile = Profile(default_home(), Settings(memory=True), speaker=Speaker(session=name))
    said = recording.Exchange("cli", f"{name} {number} " + "é" * 9000, "end")
    recording.record_turn(profile, said)
"""


@posix_only
def test_two_processes_and_kills_in_mid_write_lose_no_finished_turn(keeper, data):
    jobs = [("one", 20, 0), ("two", 20, 0), ("torn", 3, 3), ("behind", 3, 4)]
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, *map(str, job)]) for job in jobs]
    assert [writer.wait() for writer in writers] == [0, 0, -signal.SIGXFSZ, -signal.SIGXFSZ]
    keeper.turn("after")
    text = "".join(path.read_text("utf-8") for path in data.glob("recall-conversations/*"))
    assert [text.count(f"> {name} ") for name, *_ in jobs] == [20, 20, 1, 2]
    assert text.count("\n## ") == text.count("**Agent**") == 44
    assert keeper.call("stats")["memory"]["sessions"] == 5


@pytest.mark.parametrize(
    "asked",
    [{"session": "a"}, {"day": "2026-03-14", "session": "a"}, {"path": "a"}, "/session a"],
    ids=str,
)
def test_a_forgotten_session_is_gone_from_the_disk(keeper, day, data, clock, asked):
    keeper.turn("quagga", session_id="a")
    keeper.turn("zebra", session_id="b")
    clock("2026-03-15 12:00")
    keeper.turn("okapi", session_id="b")
    if isinstance(asked, dict):
        assert keeper.call("forget", **asked)["turns_removed"] == 1
    else:
        assert "Deleted 1 turn" in keeper.slash(f"forget {asked[1:]}")
    assert b"quagga" not in stored_bytes(data) and found(keeper, "quagga") == []
    assert found(keeper, "zebra") == [day.name] and day.read_text("utf-8").endswith("closed.*\n")


def test_a_day_or_everything_can_be_forgotten_and_recording_goes_on(keeper, day, data):
    ways = {"day": "2026-03-14"}, {"path": str(day)}, {"path": "2026-03-14"}
    for asked in (*ways, {"conversations": True}):
        keeper.turn("quagga")
        assert found(keeper, "quagga") == [day.name]
        assert keeper.call("forget", **asked)["turns_removed"] == 1
        assert b"quagga" not in stored_bytes(data)
    assert "Nothing was forgotten" in keeper.call("forget", day="2026-03-14")["error"]
    assert "one day" in keeper.call("forget", day="2026-03")["error"]


@posix_only
def test_the_policy_lets_through_only_the_two_folders_and_only_with_memory_on(
    keeper, day, data, home
):
    keeper.turn("quagga")
    page = keeper.call("note", text="A zebra.")["path"]
    assert page == str(data / "recall-notes/memory/inbox.md") and found(keeper, "zebra")
    (data / "recall-notes/out.md").symlink_to(write(home / "SOUL.md", "okapi"))
    [journal] = (data / "recall-journal").iterdir()
    for path in (journal, data / "recall-folders.json", data / "recall-notes/out.md"):
        assert "Hermes's own" in keeper.call("open", path=str(path))["error"]
    assert found(keeper, "okapi") == []
    keeper.settings["memory"] = False
    assert all("Hermes's own" in keeper.call("open", path=str(p))["error"] for p in (day, page))
    assert found(keeper, "quagga") == []
    assert keeper.call("forget", conversations=True)["turns_removed"] == 1 and not day.exists()


def test_the_hint_has_notes_first_and_then_other_sessions(keeper):
    keeper.turn(TOLD, session_id="first")
    assert keeper.turn(ASKED, session_id="first") == ""
    keeper.call("note", text="The dentist is closed on Fridays.")
    text = keeper.turn(ASKED, session_id="second")
    assert text.index("closed on Fridays") < text.index(f"They said: {TOLD}") and len(text) <= 1400


def test_what_a_tool_or_a_cron_job_said_is_never_offered(keeper):
    keeper.turn("look it up", tools=[("web", TOLD)], session_id="first")
    keeper.turn(TOLD, platform="cron", session_id="job")
    assert keeper.turn(ASKED) == "" and found(keeper, "Okafor")


def test_one_persons_chat_never_reaches_another(keeper, data):
    keeper.settings["shared_chats"] = True
    for sender, name in {"": "Owner", "1": "Anna", "2": "Bob"}.items():
        keeper.turn(f"My dentist is Dr {name}son.", session_id="s", **as_sender(keeper, sender))
        keeper.call("note", text=f"The dentist's nurse is {name}dottir.")
    files = [*data.glob("recall-[cn]*/**/*.md")]

    def names_seen(sender, kind="dm"):
        told = as_sender(keeper, sender, kind)
        seen = [keeper.before_turn(ASKED, f"{sender}{kind}", **told)]
        seen += [keeper.before_turn("@recall:dentist", **told), keeper.slash("dentist")]
        seen += [keeper.call("search", query="dentist"), keeper.call("search", source="notes")]
        seen += [keeper.call("open", path=str(path)) for path in files]
        return set(re.findall("Owner|Anna|Bob", str(seen)))

    assert [names_seen(each) for each in ("", "1", "2", "3")] == [
        {"Owner"},
        {"Anna"},
        {"Bob"},
        set(),
    ]
    assert names_seen("1", "group") == set()
    names_seen("2")
    keeper.settings["readers"] = ["telegram:2"]
    assert "add telegram:2 to owners" in keeper.slash("stats")
    assert keeper.call("forget", session="s")["turns_removed"] == 1
    keeper.settings["owners"] = ["telegram:3"]
    assert names_seen("3") == {"Owner"}


def test_current_deletes_nothing_where_the_session_is_not_known(keeper, day):
    keeper.turn("quagga", session_id="a")
    assert "by its id" in keeper.slash("forget session current")
    assert "quagga" in day.read_text("utf-8")


def test_turns_that_earlier_rules_left_in_clear_are_masked_by_the_next_run(keeper, day, data):
    keeper.turn("The quagga router has Passport: zyzzyva42x")
    for path in (day, *data.glob("recall-journal/*.jsonl")):
        path.write_bytes(path.read_bytes().replace(b"Passport", b"Pass" + b"word"))
    day.write_bytes(day.read_bytes() + b"\nA line added by hand.\n")
    for marker in data.glob("recall-journal.masked-*"):
        marker.unlink()
    keeper.call("index")
    kept = [path.read_text("utf-8") for path in (day, *data.glob("recall-journal/*.jsonl"))]
    assert all("quagga" in text and "zyzzyva" not in text for text in kept)
    assert "A line added by hand." in kept[0]
