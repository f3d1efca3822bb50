"""Who is served what: in the plugin host, in notes and memory, and through a server."""

import asyncio

import pytest
from helpers import write
from hermes_recall.recall import Library, Settings
from hermes_recall.recall.hermes import hinting
from newer_hermes import IsolatedHermes
from serving import serving

QUESTION = "how much notice do I have to give my landlord?"
ACCOUNTS = {"owners": ["telegram:1"], "readers": ["telegram:2"]}
REFUSED = "only to their owner"


def speak_as(host, user):
    told = {"PLATFORM": "telegram", "CHAT_TYPE": "dm", "USER_ID": user}
    host.session = {f"HERMES_SESSION_{name}": value for name, value in told.items()}
    host.before_turn("hello", platform="telegram", sender=user)


@pytest.fixture
def isolated(home, monkeypatch, library, demo):
    monkeypatch.setattr(hinting, "HINT_SECONDS", 25)
    library.index(demo)
    return IsolatedHermes(home, monkeypatch, **ACCOUNTS)


def test_the_plugin_host_serves_private_chats_and_no_group_or_stranger(isolated):
    for user, kind, is_served in [
        ("1", "dm", True),
        ("1", "group", False),
        ("3", "dm", False),
        ("2", "dm", True),
    ]:
        answers = [isolated.chat("/recall landlord notice", user, kind)]
        answers += [
            *isolated.chat(QUESTION, user, kind),
            *isolated.chat("@recall:lease", user, kind),
        ]
        assert ["lease.pdf" in answer for answer in answers] == [is_served] * 5, (user, kind)


def test_the_plugin_host_serves_the_machine_itself(isolated):
    assert "lease.pdf" in isolated.slash("landlord notice")
    assert "lease.pdf" in isolated.before_turn(isolated.expanded("@recall:lease"))
    assert isolated.call("search", query="lease")["count"]
    assert asyncio.run(isolated.provider.autocomplete("lease"))


def test_the_plugin_host_declines_what_it_cannot_trace(isolated):
    for user in "31":
        isolated.arrive("/recall lease", user)
    assert not any("lease.pdf" in isolated.slash(line) for line in ("lease", "lease", "landlord"))
    assert "error" in isolated.call("search", query="lease")
    for kind in ("dm", "group"):
        isolated.arrive(QUESTION, kind=kind)
    assert isolated.before_turn(QUESTION, "new", "telegram", sender="1") == ""


def test_the_plugin_host_tells_interleaved_chats_apart(isolated):
    isolated.arrive(QUESTION)
    isolated.arrive("what does the lease say about my landlord?", kind="group")
    isolated.arrive("/recall lease", user="3")
    assert "lease.pdf" in isolated.before_turn(QUESTION, "private", "telegram", sender="1")
    assert REFUSED in isolated.slash("lease")
    isolated.before_turn("[Heartbeat — recurring instruction]", "private", "telegram")
    assert "lease.pdf" in isolated.tools["recall_search"]({"query": "lease"}, session_id="private")


@pytest.mark.parametrize("backend", ["local", "docker", "modal"])
def test_only_an_agent_whose_terminal_is_here_opens_any_path(firm, docs, monkeypatch, backend):
    monkeypatch.setenv("TERMINAL_ENV", backend)
    path = write(docs / "a.txt", "quagga")
    assert ("text" in firm.call("open", path=str(path))) == (backend == "local")
    assert "quagga" in firm.before_turn(f'@recall:"{path}"')


def test_completion_is_for_those_who_may_read(firm):
    firm.settings |= ACCOUNTS
    for user, is_served in {"2": True, "3": False}.items():
        speak_as(firm, user)
        assert bool(asyncio.run(firm.provider.autocomplete("lease"))) == is_served


def test_a_reader_has_the_vault_but_not_what_the_agent_noted_for_the_owner(pages, vault):
    agent = pages({"Boiler.md": "The boiler warranty expires in May 2029."})
    agent.settings |= ACCOUNTS
    noted = agent.call("note", text="The boiler cost too much.")["path"]
    speak_as(agent, "2")
    assert [hit["name"] for hit in agent.call("search", query="boiler")["results"]] == ["Boiler.md"]
    assert "error" in agent.call("open", path=noted)
    assert "Only the owner" in agent.call("note", text="The boiler is fine.")["error"]
    speak_as(agent, "3")
    assert REFUSED in agent.call("open", path="Boiler")["error"]
    assert agent.before_turn("when does the boiler warranty expire?", platform="telegram") == ""


def test_a_stranger_keeps_their_own_memory_and_learns_nothing_else(keeper, docs, data):
    keeper.settings |= ACCOUNTS
    letter = str(write(docs / "okafor.txt", "My dentist is Dr Okafor."))
    write(data / "recall-notes/Okafor.md", "My dentist is Dr Okafor.")
    keeper.call("index", path=str(docs))
    speak_as(keeper, "3")
    keeper.turn("My dentist is Dr Lindqvist.", platform="telegram", sender="3")
    assert keeper.call("note", text="The dentist's nurse is Bea.")["written"]
    seen = [keeper.before_turn("who is my dentist?", "later", "telegram", sender="3")]
    seen += [keeper.call("search", query="dentist"), keeper.call("search", source="notes")]
    seen += [keeper.call("open", path=path) for path in (letter, "Okafor", data / "recall-notes")]
    assert "Lindqvist" in seen[0] and "Bea" in str(seen[1]) and "okafor" not in str(seen).lower()
    assert keeper.call("search", query="Okafor") == keeper.call("search", query="quagga")
    assert "error" in keeper.call("note", text="My dentist is known.", cite=letter)
    for arguments in ({"all": True}, {"path": letter}):
        assert REFUSED in keeper.call("forget", **arguments)["error"]
    assert keeper.call("forget", conversations=True)["turns_removed"] == 1


def test_the_roles_hold_through_a_server(host, user, demo, monkeypatch):
    monkeypatch.setenv("RECALL_TOKEN", "our own long enough one")
    Library(user / "laptop", Settings(ocr=False)).index(demo)
    with serving(user / "laptop", "--allow-write") as served:
        host.settings |= ACCOUNTS | {"server_url": served.url}
        speak_as(host, "3")
        assert REFUSED in host.slash("lease") and REFUSED in host.expanded("@recall:lease")
        assert host.before_turn(QUESTION, platform="telegram", sender="3") == ""
        speak_as(host, "2")
        assert "lease.pdf" in host.slash("lease")
        assert all("Only the owner" in host.slash(line) for line in ("index", "forget all"))
        assert "Only the owner" in host.slash("ocr on")
        speak_as(host, "1")
        assert host.slash("forget all").count("Forgot 13 files") == 1


def test_all_that_shows_the_model_a_path_asks_for_backticks(pages, demo):
    agent = pages({"Boiler.md": "The boiler warranty expires in May 2029."})
    agent.call("index", path=str(demo))
    messages = QUESTION, "when does the boiler warranty expire?", "@recall:lease"
    told = [agent.before_turn(message).partition("<recall-")[0] for message in messages]
    told += [agent.schemas[name]["description"] for name in ("recall_search", "recall_open")]
    told += [path.read_text("utf-8") for path in agent.skills.values()]
    assert all("in backticks" in text and "bare path" in text for text in told)
    assert all("in backticks" in schema["description"] for schema in agent.schemas.values())


def test_our_part_of_a_message_with_a_picture_is_not_kept_as_the_persons(keeper, demo, data):
    keeper.call("index", path=str(demo))
    parts = [{"type": "text", "text": QUESTION}, {"type": "image_url", "image_url": {"url": ""}}]
    hint = keeper.before_turn(parts, history=[{"role": "user", "content": parts}])
    assert "lease.pdf" in hint
    parts.append({"type": "text", "text": hint})  # as current Hermes does
    keeper.hooks["post_llm_call"](user_message=parts, assistant_response="Soon.", session_id="s")
    keeper.settle()
    [transcript] = data.glob("recall-conversations/*.md")
    assert QUESTION in (kept := transcript.read_text("utf-8")) and "recall-hint" not in kept
