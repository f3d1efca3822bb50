"""One chat of many days in Hermes 0.19's gateway, with its own compaction."""

import json
import re
import sqlite3
from contextlib import closing

import pytest
from helpers import write
from hermes_recall.recall import Library, Settings
from real_gateway import Gateway, ObedientModel
from real_hermes import RealHermes

pytestmark = pytest.mark.hermes

SUMMARY = "They chatted about quaggas."
BILL = "how much was my electricity bill in March 2021?"
KEY = "where is the spare key to my shed?"


class Model(ObedientModel):
    """Also summarises, keeping no fact, and dreams, keeping only the allergy."""

    def answer(self, request):
        if request.get("tools"):
            return super().answer(request)
        text, messages = SUMMARY, request["messages"]
        if "long-term memory" in str(messages[0]["content"]):
            turns = json.loads(messages[1]["content"])["turns"]
            self.dreamt += [turn["person_said"] for turn in turns]
            pages = [
                {
                    "name": "profile",
                    "text": f"- The person is allergic to walnuts. (turn {t['id']})",
                }
                for t in turns
                if "walnuts" in t["person_said"]
            ]
            text = json.dumps({"pages": pages})
        return {"role": "assistant", "content": text}, "stop"


@pytest.fixture
def gateway(home, user, repository, docs):
    write(docs / "electricity.txt", "Your electricity bill\nDate: 9 March 2021\nPay 84.10")
    with Model() as model:
        model.dreamt, hermes = [], RealHermes(home, user, model)
        hermes.install(repository)
        Library(home, Settings(ocr=False)).index(docs)
        with closing(Gateway(hermes)) as gateway:
            yield gateway
        model.shutdown()


def test_a_chat_of_many_days_dreams_and_still_knows_its_first_day(gateway, home, data):
    model = gateway.hermes.model

    def configure(**compression):
        config = {"compression": {"protect_first_n": 0, "protect_last_n": 2} | compression}
        gateway.configure(config=config, owners=["telegram:1"], memory=True, auto_dream=True)

    def added_to(message):
        return gateway.seen(message, chat="ours").partition(message)[2]

    def context():
        return str(model.requests[-1]["messages"][1:])

    def paste_long_texts(count, words):
        for number in range(count):
            gateway.say(f"Paste {number}: " + "lorem ipsum " * words, chat="ours")

    configure()
    gateway.ask("wait_until", moment="2026-03-01 09:00")
    added_to("I am allergic to walnuts.")
    added_to("The spare key to my shed is under the blue flowerpot.")
    assert "electricity.txt" in added_to(BILL)
    gateway.ask("wait_until", moment="2026-03-01 09:30")
    assert len(model.dreamt) == 3  # though nobody spoke again

    gateway.ask("wait_until", moment="2026-03-02 09:00")
    assert "allergic to walnuts" in added_to("Good morning.")
    assert "electricity.txt" not in added_to(BILL)
    assert "flowerpot" not in added_to(KEY)
    gateway.say("/undo", chat="ours")

    # The window fills, and Hermes compacts by itself, under the same session id.
    gateway.ask("wait_until", moment="2026-03-06 09:00")
    paste_long_texts(4, 14_000)
    gateway.ask("wait_until", moment="2026-03-11 09:00")
    added_to("Good morning.")
    assert SUMMARY in context() and "I am allergic" not in context()
    assert context().count("allergic to walnuts") == 1 and "flowerpot" not in context()
    assert "flowerpot" in added_to(KEY) and "flowerpot" not in added_to(KEY)
    assert "electricity.txt" in added_to(BILL)

    # `/compress` gives the chat a new id.
    configure(in_place=False)
    paste_long_texts(4, 4000)
    gateway.say("/compress", chat="ours")
    assert "flowerpot" in added_to(KEY) and context().count("allergic to walnuts") == 1
    with closing(sqlite3.connect(home / "state.db")) as sessions:
        assert sessions.execute("SELECT count(*) FROM sessions").fetchone() == (2,)

    transcripts = [path.read_text("utf-8") for path in data.glob("recall-conversations/*.md")]
    assert len(transcripts) == 4 and SUMMARY not in str(transcripts)
    assert len(set(re.findall(r"session (\S+)\)", str(transcripts)))) == 1
    gateway.call("recall_forget", {"session": "current"}, chat="ours")
    assert not [*data.glob("recall-conversations/*.md"), *data.glob("recall-notes/*/profile.md")]
