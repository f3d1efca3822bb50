"""Hermes homes that keep their turns on one server."""

import datetime
import json
import os
import threading
from dataclasses import asdict, fields, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from helpers import write
from hermes_recall.recall import Library, Settings
from hermes_recall.recall.api import past_turns, remote
from hermes_recall.recall.doctor import server as doctor
from hermes_recall.recall.errors import ServerError
from hermes_recall.recall.hermes import hinting, hooks
from hermes_recall.recall.hermes.host import current_profile
from hermes_recall.recall.hermes.own_memory import import_own_memory
from hermes_recall.recall.memory import queue
from hermes_recall.recall.memory.importing import from_client
from hermes_recall.recall.memory.importing.past_turn import PastTurn
from hermes_recall.recall.memory.importing.run import import_chats
from hermes_recall.recall.memory.turns import recording
from hermes_recall.recall.memory.turns.journal import Journal
from hermes_recall.recall.memory.turns.recording import Exchange
from hermes_recall.recall.memory.turns.turn import Turn
from hermes_recall.recall.profile import Profile, Speaker
from hermes_recall.recall.server.endpoints import Endpoints
from newer_hermes import NewerHermes


class Server(ThreadingHTTPServer):
    """The real endpoints in this process, behind a network that can fail."""

    def __init__(self, home):
        super().__init__(("127.0.0.1", 0), Handler)
        self.home, self.bodies = home, []
        self.is_away = self.loses_answers = False
        self.start()

    def start(self, allow_write=True, **settings):
        self.profile = Profile(self.home, Settings(**{"memory": True, "ocr": False} | settings))
        self.endpoints = Endpoints(lambda: self.profile, allow_write=allow_write)
        self.library = Library.for_profile(self.profile)

    def turns(self):
        journal = Journal(self.profile)
        return [turn for day in journal.days() for turn in journal.turns(day)]

    def messages(self):
        return [turn.message for turn in self.turns()]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body, route = self.rfile.read(int(self.headers["Content-Length"])), self.path.split("/")[-1]
        if self.server.is_away:
            return
        self.server.bodies.append(body)
        answer = self.server.endpoints.answer(route, json.loads(body))
        if not (self.server.loses_answers and route in ("turn", "forget", "correct")):
            self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + json.dumps(answer).encode())


@pytest.fixture
def server(user, monkeypatch):
    monkeypatch.setenv("RECALL_TOKEN", "our own long enough one")
    for name in ("HINT_SECONDS", "OPENING_SECONDS"):  # a busy machine must not cost either
        monkeypatch.setattr(remote, name, 30)
    monkeypatch.setattr(hinting, "HINT_SECONDS", 60)
    monkeypatch.setattr(hooks, "OPENING_SECONDS", 60)
    for name in ("DELIVERY_SECONDS", "BRIEF_SECONDS"):
        monkeypatch.setattr(remote, name, 10)
    with Server(user / "server") as started:
        threading.Thread(target=started.serve_forever, args=[0.005], daemon=True).start()
        yield started
        started.shutdown()


@pytest.fixture
def client(server, home, monkeypatch):
    url = f"http://127.0.0.1:{server.server_port}"
    return NewerHermes(home, monkeypatch, memory=True, server_url=url, ambient=False)


def from_sender(client, message, session="t"):
    fields = {"PLATFORM": "telegram", "CHAT_TYPE": "dm", "USER_ID": "7", "CHAT_ID": "7"}
    client.session = {f"HERMES_SESSION_{name}": value for name, value in fields.items()}
    return client.turn(message, session_id=session, platform="telegram", sender="7")


def stored(data):
    return b"".join(path.read_bytes() for path in data.rglob("*") if path.is_file()).decode(
        "latin-1"
    )


def test_turns_wait_masked_and_arrive_once_in_order_with_their_times(
    client, server, data, monkeypatch
):
    assert "recall_note" in client.tools
    server.is_away, now = True, recording.now()
    then = now - datetime.timedelta(days=3)
    with monkeypatch.context() as patch:
        patch.setattr(recording, "now", lambda: then)
        client.turn("My password is hunter2-Xy9q and I keep bees")
        client.turn("They swarmed")
    assert "bees" in stored(data) and "hunter2" not in stored(data)
    assert {path.name for path in data.iterdir()} == {"recall-queue"}
    if os.name != "nt":
        assert not any(path.stat().st_mode & 0o077 for path in (data, data / "recall-queue"))
    assert "Waiting for the server: 2 turns" in client.call("stats")["error"]
    assert "2 turns" in next(doctor.queue(current_profile(client))).detail
    server.is_away, server.loses_answers = False, True
    client.turn("I caught them")
    assert len(server.turns()) == 1
    server.loses_answers = False
    assert "queue" not in client.call("stats") and "bees" not in stored(data)
    assert server.messages()[1:] == ["They swarmed", "I caught them"]
    assert server.turns()[0].time == then.isoformat(timespec="seconds")


def test_a_turn_that_is_forgotten_before_it_is_sent_again_stays_away(client, server):
    server.loses_answers = True
    client.turn("I keep bees")
    server.library.forget_conversations(turn=server.turns()[0].id)
    server.loses_answers = False
    client.turn("It rains")
    assert server.messages() == ["It rains"]


def test_two_homes_and_two_senders_are_told_apart(client, server, user):
    client.turn("I keep bees")
    from_sender(client, "I keep goats")
    client.session = {}
    client.turn("a subagent's task", session_id="u", platform="subagent")
    write(user / "other/plugin-data/recall/recall-token", "a token")
    client.home.set(user / "other")
    client.histories.clear()
    client.turn("I keep hens")
    assert [turn.person for turn in server.turns()] == ["", "telegram-7", ""]
    assert client.call("forget", session="current")["turns_removed"] == 1
    assert server.messages() == ["I keep bees", "I keep goats"]


@pytest.mark.parametrize("is_away", [False, True])
def test_off_the_record_in_each_scope(client, server, data, is_away):
    client.turn("I keep bees")
    client.turn("I owe Sam money")
    server.is_away = is_away
    assert ("as soon as" if is_away else "has deleted") in client.turn("Don't remember that.")
    assert "no record" in client.turn("Don't remember that.")
    client.turn("I broke the vase")
    assert "has deleted" in client.turn("Don't remember that.")
    client.turn("Off the record: I dislike Sam")
    client.turn("Can I tell you something off the record?")
    assert "does not record" in client.turn("I am leaving my job")
    assert not any(word in stored(data) for word in ("Sam", "vase", "job"))
    server.is_away = False
    client.turn("It rains")
    assert server.messages() == ["I keep bees", "It rains"]


@pytest.mark.parametrize("what", ["conversations", "day"])
def test_forgetting_waits_and_spares_what_is_said_later(client, server, data, monkeypatch, what):
    client.turn("I keep bees")
    server.is_away = True
    client.turn("They swarmed")
    value = server.turns()[0].day if what == "day" else True
    result = client.call("forget", **{what: value})
    assert result["turns_removed"] == 1 and result["waits"] and "swarmed" not in stored(data)
    later = recording.now() + datetime.timedelta(seconds=5)
    monkeypatch.setattr(recording, "now", lambda: later)
    client.turn("It rains")
    elsewhere = replace(server.turns()[0], time=later.isoformat(), message="Said elsewhere")
    Journal(server.profile).append(elsewhere, elsewhere.day)
    server.is_away = False
    client.call("stats")
    assert sorted(server.messages()) == ["It rains", "Said elsewhere"]


def test_a_correction_waits_and_one_that_fits_nothing_is_reported(client, server, data):
    path = client.call("note", text="The dentist is Dr Lindqvist.")["path"]
    server.is_away = True
    client.turn("My cat is called Otto")
    assert client.call("note", replaces="Dr Lindqvist", text="The dentist is Dr Okafor.")["waits"]
    turn = client.call("note", replaces="cat is called Otto")["note"].split()[-1].rstrip(".")
    assert client.call("forget", turn=turn)["turns_removed"] == 1
    server.is_away = False
    assert "must be made again" in client.call("stats")["queue"]["problem"]
    assert "Okafor" in client.call("open", path=path)["text"]
    assert not server.turns() and "Otto" not in stored(data)


@pytest.mark.parametrize("was_silent", [False, True])
def test_a_chat_gets_its_opening_as_soon_as_the_server_is_back(
    client, server, data, monkeypatch, was_silent
):
    write(server.profile.data / "recall-notes/memory/profile.md", "- Keeps bees.\n")
    server.is_away = True
    assert client.turn("Hello") == ""
    server.is_away = False
    if was_silent:
        os.utime(write(data / "recall-server-down", client.settings["server_url"]), (0, 0))
    assert "Keeps bees" in client.turn("Are you there")
    monkeypatch.setattr(remote, "_MAX_ALREADY_CHARS", 10)
    assert client.turn("Good") == ""
    assert from_sender(client, "Hello") == ""


def test_the_servers_imported_entries_are_offered_to_the_owner_alone(client, server):
    write(server.home / "memories/MEMORY.md", "The boat is moored at berth 41 in Skagen.")
    import_own_memory(server.profile, is_dry=False)
    client.settings |= {"ambient": True, "readers": ["telegram:7"]}
    question = "Which berth is the boat moored at in Skagen?"
    assert "berth 41" in client.before_turn(question)
    assert "berth 41" not in from_sender(client, question)


def test_nothing_is_offered_until_the_server_has_forgotten(client, server, monkeypatch):
    client.turn("My sister Ingrid lives in Tromsø and breeds huskies")
    server.is_away = True
    assert client.call("forget", conversations=True)["waits"]
    server.is_away, client.settings["ambient"] = False, True
    monkeypatch.setattr(remote, "DELIVERY_SECONDS", 0)
    with queue.Queue(current_profile(client)).sending(0):
        assert client.before_turn("Where does my sister Ingrid live?", "other") == ""
    client.settle()
    assert not server.turns()


@pytest.mark.parametrize(
    "said",
    [
        ["Off the record: what was my clinic bill in 2020?"],
        ["Can I tell you something off the record?", "What was my clinic bill in 2020?"],
        ["What was my clinic bill in 2020?", "Don't remember that."],
    ],
)
def test_no_hint_takes_to_the_server_what_is_off_the_record(client, server, said):
    client.settings["ambient"] = True
    client.turn(said[0], "The clinic charged 90.")
    if "Off the record" not in said[0]:
        server.bodies.clear()  # no one could know yet
    for message in [*said[1:], "And in 2019?", "Where is that one kept?"]:
        client.turn(message)
    assert b"kept" in b"".join(server.bodies) and b"clinic" not in b"".join(server.bodies)


def test_the_hint_offers_a_turn_only_once_the_chat_has_lost_it(client, server):
    client.turn("My sister Ingrid lives in Tromsø and breeds huskies")
    client.turn("Off the record: I dislike Sam")
    client.turn("It rains")
    client.settings["ambient"], question = True, "Where does my sister Ingrid live?"
    assert "huskies" not in client.before_turn(question, history=client.histories["s"])
    assert b"dislike" not in b"".join(server.bodies)
    assert "huskies" in client.before_turn(question, history=client.histories["s"][2:])


@pytest.mark.parametrize(
    ("options", "why"), [({"allow_write": False}, "read-only"), ({"memory": False}, "is off")]
)
def test_a_server_that_takes_no_turns_is_reported_and_the_queue_is_bounded(
    client, server, monkeypatch, options, why
):
    server.start(**options)
    monkeypatch.setattr(queue, "MAX_TURNS", 2)
    added = [client.turn(message) for message in ("One", "Two", "Three")]
    assert [why in each for each in added] == [False, True, False]
    assert why in client.slash("stats") and "1 turn went unkept" in client.slash("stats")
    assert client.call("forget", turn="last")["turns_removed"] == 0
    server.start()
    assert client.call("stats")["queue"]["missed"] == 1 and server.messages() == ["One", "Two"]


def test_a_stranger_cannot_write_in_the_notes_of_a_server_without_memory(client, server, user):
    server.start(memory=False, notes_path=str(write(user / "vault/a.md", "Bees").parent))
    from_sender(client, "Hello", "s")
    assert "only the owner" in client.call("note", text="The owner owes me money.")["error"]
    assert "error" in client.call("search", query="bees")


def test_forgetting_says_that_turns_from_before_the_server_stay(client, server, home):
    client.turn("I keep bees")
    assert "still has" not in str(client.call("forget", conversations=True))
    client.turn("I keep goats")
    Journal(Profile(home, Settings(memory=True))).add_past(server.turns())
    assert "unset server_url" in client.call("forget", conversations=True)["note"]


def test_a_bad_turn_is_set_aside_and_can_be_forgotten(client, server, data):
    server.is_away = True
    for message in ("One", "Two", "Three"):
        client.turn(message)
    first, second, _ = sorted(data.glob("recall-queue/*.turn"))
    first.write_text("{")
    second.write_text(second.read_text().replace('"reply": "Noted."', '"reply": 5'))
    server.is_away = False
    status = client.call("stats")["queue"]
    assert status["refused"] == 2 and "turn.reply" in status["problem"]
    assert server.messages() == ["Three"]
    assert client.call("forget", conversations=True)["turns_removed"] == 2
    assert "Two" not in stored(data)


def test_nothing_is_sent_once_memory_is_off(client, server, data):
    server.is_away = True
    client.turn("One")
    server.is_away, client.settings["memory"] = False, False
    client.turn("Two")
    assert "off here" in client.call("stats")["queue"]["problem"] and not server.turns()
    assert client.call("forget", conversations=True)["turns_removed"] == 1


def test_a_long_wait_is_reported_and_can_be_ended_without_the_server(client, server, data):
    server.is_away = True
    client.turn("I keep bees")
    [path] = data.glob("recall-queue/*.turn")
    os.utime(path, (0, path.stat().st_mtime - 4 * 24 * 3600))
    assert "waited for 4 days" in client.turn("It rains")
    client.settings["server_url"] = ""
    client.call("forget", conversations=True)
    assert "bees" not in stored(data)


def test_a_clients_past_arrives_once_and_without_what_was_forgotten(client, server, monkeypatch):
    monkeypatch.setattr(from_client, "index_all", lambda profile: None)
    monkeypatch.setattr(past_turns, "_BATCH_BYTES", 1000)
    server.start(skip_messages=("ping",))
    write(server.profile.data / "recall-journal.tracked", "[0, 9e9]")
    client.settings["owners"], now = ["telegram:1"], recording.now().timestamp()
    client.turn("Sent live")
    server.is_away = True
    client.turn("Forgotten unsent")
    client.turn("Still queued")
    unsent = next(queue.Queue(current_profile(client)).turns())[1].request["turn"]["id"]
    client.call("forget", turn=unsent)

    def chat(session, start, *messages, sender=""):
        speaker = Speaker(sender=sender, session=session, session_ids=(session,))
        return [
            PastTurn(speaker, Exchange("cli", text, "Noted."), f"{session} {n}", at, at)
            for n, text in enumerate(messages)
            for at in [start + n]
        ]

    chats = [
        chat("old", 1.7e9, "Yes", "ping", "Yes", "Yes", "I keep bees", sender="telegram:1"),
        chat("guest", 1.71e9, "I row", sender="telegram:7"),
        chat("s", now - 60, "Sent live", "Forgotten unsent", "Still queued"),
    ]

    def run(**options):
        return import_chats(current_profile(client), chats, send=past_turns.send_past, **options)

    with pytest.raises(ServerError, match="does not answer"):
        run()
    server.is_away = False
    assert run(is_dry=True)["turns"] == 5 and server.messages() == ["Sent live", "Still queued"]
    result = run()
    assert result["left_out"] == {"recorded": 2, "forgotten": 1, "server_rules": 1}
    assert result["dreaming"]["turns"] == 5
    imported = [turn for turn in server.turns() if turn.is_imported]
    assert [(turn.message, turn.person) for turn in imported] == [
        *[("Yes", "")] * 3,
        ("I keep bees", ""),
        ("I row", "telegram-7"),
    ]
    server.library.forget_conversations(turn=imported[3].id)
    assert run()["left_out"] == {"recorded": 6, "forgotten": 2, "server_rules": 1}
    assert len(server.turns()) == 6
    client.call("forget", session="old")
    client.settings["server_url"] = ""
    assert import_chats(current_profile(client), chats[:1], is_dry=True)["left_out"] == {
        "forgotten": 5
    }


def test_the_server_keeps_every_field_and_applies_its_own_rules(server):
    server.start(skip_messages=("ping",))
    call = {"tool": "terminal", "arguments": {"command": "ls"}, "failed": True}
    time = "2026-03-14T12:00:00+00:00"
    turn = Turn("2026-03-14-7f3a9c", time, "s", "cli", "", "", "person", False, "Hi", "Ho")
    offered = [("file", "/a.pdf", 1.5), ("claim", "", None)]
    given = {"tools": [("terminal", "a")], "offered": offered, "calls": [call]}
    texts = {field.name: "abc" for field in fields(Turn) if field.default == ""}
    turn = replace(turn, **given, **texts, was_interrupted=True, is_imported=True)

    def send(key, speaker=(), **changes):
        request = {
            "key": key,
            "project": "abc",
            "speaker": {"kind": "person", "session": "s", **dict(speaker)},
        }
        request["turn"] = asdict(turn) | changes
        return server.endpoints.answer("turn", json.loads(json.dumps(request)))

    assert send("a", later_field=1)["key"] == "a"
    [kept] = server.turns()
    assert json.dumps(asdict(replace(kept, id=turn.id))) == json.dumps(asdict(turn))
    send("b", message="ping")
    send("c", {"is_shared": True}, message="In a group")
    send("d", message="Off the record: I dislike Sam")
    send("e", message="My password is hunter2-Xy9q", person="../x", time="2999-01-01T00:00:00Z")
    for bad in ({"time": "noon"}, {"id": "../x"}, {"calls": [{}]}, {"tools": [["a"]]}):
        assert "turn." in send("f", **bad)["refused"]
    [_, last] = server.turns()
    assert "hunter2" not in last.message and not last.person and last.time < "2999"


def test_an_interrupted_turn_arrives_once_with_what_the_server_offered(client, server, docs, data):
    server.library.index(paper := write(docs / "boiler.txt", "The boiler warranty ends in 2029."))
    client.settings["ambient"] = True
    for turn, message in enumerate(["when does my boiler warranty end?", "quagga"], 1):
        client.hooks["pre_llm_call"](user_message=message, session_id="s", turn_id=str(turn))
    client.turn("Don't remember that.")
    [kept] = server.turns()
    [(kind, name, score)] = kept.offered
    assert kept.was_interrupted and (kind, name) == ("file", str(paper)) and score > 0
    assert "quagga" not in stored(data)
