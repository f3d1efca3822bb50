"""The hint over several turns of a real Hermes 0.19, at the terminal and in chats."""

import re

import pytest
from helpers import write
from hermes_recall.recall import Library, Settings
from real_gateway import Gateway, ObedientModel
from real_hermes import RealHermes
from serving import serving

pytestmark = pytest.mark.hermes

QUESTION = "how much was my electricity bill in March 2021?"


@pytest.fixture
def hermes(home, user, repository):
    with ObedientModel() as model:
        hermes = RealHermes(home, user, model)
        hermes.install(repository)
        yield hermes
        model.shutdown()


@pytest.fixture
def bills(docs):
    for kind in ("electricity", "water"):
        for year in (2019, 2021):
            write(docs / f"{kind}-{year}.txt", f"Your {kind} bill\nDate: 9 March {year}\nPay 84.10")
    return docs


def first_named(text):
    return found[1] if (found := re.search(r"^- .*[/\\](.+?)\.txt \(", text, re.M)) else ""


def test_a_resumed_session_is_told_once_how_to_index_and_follows_up(hermes, library, bills, data):
    def seen(message, *flags):
        hermes.run("chat", "-Q", *flags, "-q", message)
        return hermes.model.requests[-1]["messages"][-1]["content"]

    assert "/recall index" in seen("when does my lease end?") and not data.exists()
    assert seen(QUESTION, "--continue") == QUESTION
    library.index(bills)
    assert first_named(seen("and in 2019?", "--continue")) == "electricity-2019"


def test_follow_ups_in_chats_and_through_a_server(hermes, user, bills, request):
    Library(hermes.home, Settings(ocr=False)).index(bills)
    request.addfinalizer((gateway := Gateway(hermes)).close)
    gateway.configure(owners=["telegram:1"], shared_chats=True)

    def in_thread(text, user):
        return first_named(gateway.seen(text, user=user, kind="thread", chat="family"))

    assert in_thread(QUESTION, "1") == "electricity-2021"
    assert in_thread("and in 2019?", "2") == ""
    assert QUESTION in str(hermes.model.requests[-1]["messages"])  # they share one session
    assert in_thread("what about water?", "1") == "water-2021"
    for message in ("what is an electricity bill in general?", "return the bill from this method"):
        assert in_thread(message, "1") == ""

    Library(user / "laptop", Settings(ocr=False)).index(bills)
    with serving(user / "laptop") as served:
        token = {"RECALL_TOKEN": served.token}
        gateway.configure(token, owners=["telegram:1"], server_url=served.url)
        messages = [QUESTION, "thanks", "and in 2019?", "what about water?"]
        named = [first_named(gateway.seen(message)) for message in messages]
    assert named == ["electricity-2021", "", "electricity-2019", "water-2019"]
