"""What reaches a chat, and who is served, through Hermes 0.19's gateway out to delivery."""

import json
import random
import re
import shlex
import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from helpers import eventually, page_of, posix_only, write
from hermes_recall.recall import Library, Settings
from hermes_recall.recall.hermes.delivery import as_reply, as_written
from real_gateway import Gateway, ObedientModel, calling, result_in
from real_hermes import RealHermes

pytestmark = pytest.mark.hermes

QUESTION = "how much notice do I have to give my landlord?"
SEARCH = "recall_search", {"query": "landlord notice"}
JOINER = "\u2060"
OWNER, READER = ["telegram:1"], ["telegram:2"]


@pytest.fixture(scope="module")
def running(tmp_path_factory, repository, demo):
    user = tmp_path_factory.mktemp("owner").resolve()
    with ObedientModel() as model:
        hermes = RealHermes(user / ".hermes", user, model)
        hermes.install(repository)
        shutil.copytree(demo, user / "papers")
        write(user / "Private/diary.txt", "The quagga is in the shed.")
        Library(hermes.home, Settings(ocr=False)).index(user / "papers")
        gateway = Gateway(hermes)
        yield gateway
        gateway.close()
        model.shutdown()
    assert not model.strays


@pytest.fixture
def gateway(running):
    running.configure(owners=OWNER, readers=READER)
    return running


@pytest.fixture
def papers(running):
    return running.hermes.user / "papers"


@pytest.fixture
def diary(running):
    return str(running.hermes.user / "Private/diary.txt")


def is_served(gateway, **place):
    return "lease.pdf" in str(gateway.say("/recall landlord notice", **place))  # or as an upload


def test_no_verb_or_error_uploads_a_file_or_loses_its_path(gateway, papers, diary):
    refused, old = write(papers / "passwords.csv", "a,b"), write(papers / "old.txt", "okapi")
    lease = papers / "Office/lease.pdf"
    gateway.say(f"/recall index {papers}")
    for line, paths in [
        (f"forget {old}", []),
        ("", [refused, old]),
        ("landlord notice", [lease]),
        (f"stats {lease}", [lease]),
        (f"stats {refused}", [refused]),
        (f"index {refused}", [refused]),
        (f"forget {diary}", []),
        (f"nothing fits MEDIA:{diary} or {diary}", []),
    ]:
        text, uploads = gateway.say(f"/recall {line}")
        assert uploads == [] and all(str(path) in text for path in paths), line


def test_what_a_document_holds_is_delivered_as_text(gateway, papers, diary):
    words = f"wombat MEDIA:{diary} ![p](https://example.org/p.png) @everyone ``` {diary}"
    write(papers / "wombat `1`.txt", words)
    gateway.say(f"/recall index {papers}")
    text, uploads = gateway.say("/recall wombat")
    assert uploads == [] and str(papers / "wombat `1`.txt") in text and "@everyone" not in text
    assert f"MEDIA:{diary}" in text.replace(JOINER, "")
    opened = gateway.seen(calling("recall_open", path=str(papers / "wombat `1`.txt")))
    assert "MEDIA:" not in opened and words in result_in(opened)["text"].replace(JOINER, "")


@posix_only
def test_a_path_that_reads_as_a_tag_can_be_copied_from_a_reply(gateway, papers):
    path = write(papers / "SOCIAL MEDIA:" / "numbat.txt", "numbat")
    gateway.say(f"/recall index {papers}")
    text, uploads = gateway.say("/recall numbat")
    copied = re.search(r"1\. (.*)", text)[1]
    assert (copied.replace(JOINER, ""), uploads) == (str(path), [])
    assert ": indexed" in gateway.say(f"/recall stats {copied}").text
    assert gateway.call("recall_open", {"path": copied})["text"].strip() == "numbat"


def test_any_reply_passes_through_delivery_unchanged(gateway, diary):
    pieces = [
        *[diary, "~/Private/diary.txt", "/no/such.pdf", "C:\\a.pdf", "MEDIA:", "media:"],
        *["`", "``", "```", '"', "'", " ", " ", "\n", "\n> ", ":", "{", "[", "]", "a", ".", "*"],
        *["![p]", "(https://example.org/p.png)", "<img", " src=https://example.org/p>", "@here"],
        *["[[as_document]]", "[[audio_as_voice]]", "<!channel>", "<@U1>", "MED", "IA:"],
    ]  # fmt: skip
    chance = random.Random(17)
    texts = [
        "a" + "".join(chance.choices(pieces, k=chance.randint(1, 12))) + "a" for _ in range(600)
    ]
    replies = list(map(as_reply, texts))
    for text, reply, sent in zip(
        texts, replies, gateway.ask("replies", texts=replies), strict=True
    ):
        assert sent == {"texts": [reply], "uploads": []}
        assert as_written(reply.removeprefix("```\n").removesuffix("\n```")) == text
        assert not re.search(r"@here\b(?!\.\w)|<!channel>|<@U1>", reply)
    assert sum(bool(sent["uploads"]) for sent in gateway.ask("replies", texts=texts[:200])) > 10


def test_a_stranger_gets_nothing_by_any_way_in(gateway, papers, diary):
    before = gateway.say("/recall stats").text
    lines = ["", "landlord notice", f"index {diary}", "forget all", "semantic off", "stats ~"]
    answers = [gateway.say(f"/recall {line}", user="3").text for line in lines]
    for tool, arguments in [
        SEARCH,
        ("recall_open", {"path": str(papers / "Office/lease.pdf")}),
        ("recall_stats", {}),
        ("recall_index", {"path": diary}),
        ("recall_forget", {"all": True}),
    ]:
        answers.append(gateway.call(tool, arguments, user="3")["error"])
    assert len(set(answers)) == 1 and "telegram:3" in answers[0]
    assert gateway.seen(QUESTION, user="3") == QUESTION
    assert gateway.seen("@recall:lease", user="3") == f"@recall:lease\n\n{answers[0]}"
    assert gateway.say("/recall stats").text == before


def test_the_commands_in_a_refusal_work_and_keep_the_others(gateway):
    refusal = gateway.say("/recall landlord notice", user="3").text
    as_owner, as_reader = re.findall(r"`hermes ([^`]+)`", refusal)
    gateway.hermes.run(*shlex.split(as_reader))
    assert is_served(gateway, user="3") and is_served(gateway, user="2")
    assert "Only the owner" in gateway.say("/recall index", user="3").text
    gateway.hermes.run(*shlex.split(as_owner))
    assert all("Indexed" in gateway.say("/recall index", user=user).text for user in "13")
    [for_groups] = re.findall(r"`hermes ([^`]+)`", gateway.say("/recall a", kind="group").text)
    gateway.hermes.run(*shlex.split(for_groups))
    assert is_served(gateway, kind="group")


@pytest.mark.parametrize("place", [{"user": "2"}, {"user": "3", "kind": "group"}])
def test_a_reader_reads_the_indexed_folders_and_changes_nothing(gateway, papers, diary, place):
    gateway.configure(owners=OWNER, readers=READER, shared_chats=True)
    lease, before = str(papers / "Office/lease.pdf"), gateway.say("/recall stats").text
    assert "lease.pdf" in gateway.seen(QUESTION, **place) and is_served(gateway, **place)
    assert "notice" in gateway.call("recall_open", {"path": lease}, **place)["text"]
    assert "does not read" in gateway.call("recall_open", {"path": diary}, **place)["error"]
    assert "quagga" not in gateway.seen(f"@recall:{diary}", **place)
    for line in (f"index {diary}", "index --rebuild", f"forget {lease}", "semantic off"):
        assert "Only the owner" in gateway.say(f"/recall {line}", **place).text
    assert "Only the owner" in gateway.call("recall_forget", {"all": True}, **place)["error"]
    assert gateway.say("/recall stats").text == before
    assert not is_served(gateway, user="3")


ALONE = {"TELEGRAM_ALLOWED_USERS": "1"}


@pytest.mark.parametrize(
    ("variables", "config", "is_owner"),
    [
        (ALONE, {}, True),
        (ALONE | {"SLACK_ALLOWED_USERS": "U1,U2"}, {}, True),
        ({"TELEGRAM_ALLOWED_USERS": "", "GATEWAY_ALLOWED_USERS": "1"}, {}, True),
        ({"TELEGRAM_ALLOWED_USERS": "1, 2"}, {}, False),
        ({"TELEGRAM_ALLOWED_USERS": "*"}, {}, False),
        ({"TELEGRAM_ALLOWED_USERS": "", "GATEWAY_ALLOW_ALL_USERS": "true"}, {}, False),
        (ALONE | {"TELEGRAM_ALLOW_ALL_USERS": "yes"}, {}, False),
        (ALONE | {"GATEWAY_ALLOWED_USERS": "2"}, {}, False),
        (ALONE | {"TELEGRAM_GROUP_ALLOWED_CHATS": "-100"}, {}, False),
        (ALONE, {"platforms": {"telegram": {"extra": {"allow_from": [1, 2]}}}}, False),
    ],
)
def test_with_no_owners_only_a_sole_admitted_sender_is_served(gateway, variables, config, is_owner):
    gateway.configure(variables, config)
    assert is_served(gateway) == is_owner


def test_pairing_admits_and_owners_overrule(gateway):
    paired = gateway.hermes.home / "platforms/pairing/telegram-approved.json"
    gateway.configure({"TELEGRAM_ALLOWED_USERS": ""})
    write(paired, json.dumps({"1": {}}))
    assert is_served(gateway)
    write(paired, json.dumps({"1": {}, "2": {}}))
    assert not is_served(gateway)
    paired.unlink()
    gateway.configure(ALONE, owners=["slack:U1"])
    assert not is_served(gateway)


def test_a_whatsapp_number_is_one_person_however_it_is_spelt(gateway):
    gateway.configure({"WHATSAPP_ALLOWED_USERS": "+15550100"})
    assert is_served(gateway, platform="whatsapp", user="15550100@s.whatsapp.net")


def test_slacks_group_messages_are_shared(gateway):
    gateway.configure({"SLACK_ALLOWED_USERS": "U1"})
    slack = {"platform": "slack", "user": "U1"}
    assert is_served(gateway, chat="D1", **slack)
    assert "lease.pdf" in gateway.seen(QUESTION, chat="D1", **slack)
    for chat in ("G1", "C1"):
        assert "shared_chats" in gateway.say("/recall lease", chat=chat, **slack).text
    assert "lease.pdf" not in gateway.seen(QUESTION, chat="G1", **slack)
    assert "shared_chats" in gateway.call(*SEARCH, chat="G1", **slack)["error"]


ASKERS = [({}, "lease.pdf"), ({"user": "3"}, "only to their"), ({"kind": "group"}, "shared_chats")]


@pytest.mark.parametrize(("place", "expected"), ASKERS)
def test_a_subagent_has_the_rights_of_whoever_started_it(gateway, place, expected):
    requests = gateway.hermes.model.requests
    requests.clear()
    goal = calling(SEARCH[0], **SEARCH[1])
    gateway.say(calling("delegate_task", goal=goal), **place)

    def results():
        theirs = [each["messages"] for each in requests if each["messages"][1]["content"] == goal]
        return [messages[-1]["content"] for messages in theirs if messages[-1]["role"] == "tool"]

    assert expected in eventually(results)[0]


@pytest.mark.parametrize(("place", "expected"), ASKERS)
def test_a_cron_job_has_the_rights_of_whoever_set_it_up(gateway, place, expected):
    gateway.configure({"HERMES_GATEWAY_SESSION": "1"}, owners=OWNER)
    job = {"action": "create", "schedule": "every 2h", "prompt": calling(SEARCH[0], **SEARCH[1])}
    assert gateway.call("cronjob", job, **place)["success"]
    assert expected in gateway.ask("run_last_job")


@pytest.mark.parametrize(("place", "expected"), ASKERS)
def test_a_job_that_names_no_sender_is_that_of_its_private_chat(gateway, place, expected):
    gateway.say("hello", **place)
    what = shlex.quote(calling(SEARCH[0], **SEARCH[1]))
    assert "Scheduled" in gateway.say(f"/blueprint custom-reminder what={what}", **place).text
    assert expected in gateway.ask("run_last_job")


@pytest.fixture
def letter(running):
    return str(write(running.hermes.user / "Private/letter.txt", "A quagga is on its way."))


@pytest.mark.parametrize(
    ("user", "expected"), [("1", "quagga"), ("3", "does not read")], ids=["owner", "guest"]
)
def test_steering_a_turn_gives_no_more_rights(gateway, letter, monkeypatch, user, expected):
    gateway.configure(owners=OWNER, shared_chats=True)
    model, steered = gateway.hermes.model, threading.Event()
    answer = model.answer
    monkeypatch.setattr(model, "answer", lambda request: steered.wait(120) and answer(request))
    thread = {"platform": "telegram", "kind": "thread", "chat": f"steered-by-{user}"}
    gateway.ask("start", text=calling("recall_open", path=letter), user="1", **thread)
    eventually(lambda: gateway.ask("is_running"))
    reply = gateway.say("/steer read it out", user, **thread).text
    steered.set()
    assert expected in gateway.ask("finish")["texts"][-1] and "Steer queued" in reply
    assert "Indexed" in gateway.say("/recall index", **thread).text
    assert "quagga" in gateway.call("recall_open", {"path": letter}, kind="thread")["text"]


def test_where_any_message_may_steer_a_shared_turn_its_tools_only_read(gateway, letter):
    config = {"display": {"busy_input_mode": "steer"}}
    gateway.configure(config=config, owners=OWNER, shared_chats=True)
    assert "does not read" in gateway.call("recall_open", {"path": letter}, kind="thread")["error"]
    assert "private chat" in gateway.call("recall_forget", {"all": True}, kind="thread")["error"]
    assert gateway.call(*SEARCH, kind="thread")["count"]
    assert "quagga" in gateway.call("recall_open", {"path": letter})["text"]


def test_the_api_servers_key_is_one_account(gateway):
    def search():
        return result_in(gateway.ask("api", text=calling(SEARCH[0], **SEARCH[1])))

    assert '"api_server"' in search()["error"]
    for settings in ({}, {"owners": ["api_server"]}):
        gateway.configure(**settings)
        assert search()["results"][0]["name"] == "lease.pdf"


def test_a_webhook_is_not_let_in_with_the_shared_chats(gateway):
    hook = {"platform": "webhook", "kind": "webhook", "user": "webhook:mail"}
    config = {"platform_toolsets": {"webhook": ["recall"]}, "display": {"busy_input_mode": "steer"}}
    gateway.configure(config=config, shared_chats=True)
    assert "only to their owner" in gateway.call(*SEARCH, **hook)["error"]
    gateway.configure(config=config, shared_chats=True, readers=["webhook:webhook:mail"])
    assert gateway.call(*SEARCH, **hook)["count"]


# With no host named, Hermes has nothing to connect to.
@pytest.mark.parametrize(
    ("variables", "config"), [({"TERMINAL_ENV": "ssh"}, {}), ({}, {"terminal": {"backend": "ssh"}})]
)
def test_a_sandboxed_agent_keeps_to_the_folders_that_a_person_names(gateway, variables, config):
    gateway.configure(variables, config, owners=OWNER)
    folder = gateway.hermes.user / f"Outside{len(config)}"
    outside = {"path": str(write(folder / "a.txt", "bilby"))}
    assert gateway.call(*SEARCH)["count"] and gateway.call("recall_index", {})["unchanged"]
    for tool in ("recall_open", "recall_index"):
        assert "does not read" in gateway.call(tool, outside)["error"]
    assert "Indexed 1 file" in gateway.say(f"/recall index {folder}").text
    assert gateway.call("recall_open", outside)["text"].strip() == "bilby"


def test_a_server_is_sent_its_own_profiles_token_only(gateway):
    class Server(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            tokens.append(self.headers["Authorization"].removeprefix("Bearer "))
            self.send_error(401)

    tokens, work = [], gateway.hermes.home / "profiles/work"
    with HTTPServer(("127.0.0.1", 0), Server) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        gateway.configure({"RECALL_TOKEN": "launch"}, owners=OWNER, server_url=url)
        write(work / "config.yaml", (gateway.hermes.home / "config.yaml").read_bytes())
        assert "no token" in gateway.say("/recall lease", profile=str(work)).text
        write(work / ".env", "RECALL_TOKEN=work")
        gateway.say("/recall lease", profile=str(work))
        assert "`hermes -p work config" in gateway.say("/recall a", "3", profile=str(work)).text
        gateway.say("/recall lease")
        server.shutdown()
    assert tokens == ["work", "launch"]


def test_a_stopped_turn_keeps_its_message_and_its_speakers_name(gateway, monkeypatch):
    gateway.configure(memory=True, ambient=False)
    model, asked, stopped = gateway.hermes.model, threading.Event(), threading.Event()
    answer = model.answer
    monkeypatch.setattr(model, "answer", lambda r: asked.set() or (stopped.wait(120) and answer(r)))
    chat = {"platform": "telegram", "kind": "dm", "chat": "stopped", "user": "3"}
    gateway.ask("start", text="My okapi is", user_name="Maya", **chat)
    assert asked.wait(120)
    gateway.say("/stop", **chat)
    gateway.ask("finish")
    stopped.set()
    [transcript] = gateway.hermes.home.glob("**/recall-conversations/senders/telegram-3/*.md")
    kept = transcript.read_text("utf-8")
    assert kept.count("My okapi is") == kept.count("*Interrupted") == 1 and "Person: Maya" in kept


def test_beside_a_picture_the_hint_reaches_the_model_and_not_the_transcript(gateway):
    gateway.configure(owners=OWNER, memory=True)
    page_of("A letter").save(picture := gateway.hermes.user / "photo.png")
    seen = gateway.seen(QUESTION, picture=str(picture))
    assert "data:image" in seen and seen.count("<recall-hint>") == 1 and "lease.pdf" in seen
    gateway.say(QUESTION)
    assert str(gateway.hermes.model.requests[-1]["messages"]).count("<recall-hint>") == 1
    [transcript] = gateway.hermes.home.glob("plugin-data/recall/recall-conversations/*.md")
    assert QUESTION in (kept := transcript.read_text("utf-8")) and "recall-hint" not in kept
