"""The `/recall` command, and the refresh between turns."""

import asyncio
import threading
from types import SimpleNamespace

import pytest
from filelock import FileLock
from helpers import eventually, write
from hermes_recall.recall.errors import InstallError
from hermes_recall.recall.hermes import hooks, slash
from hermes_recall.recall.operations import install


def test_index_prints_the_counts_then_search_and_forget_work(host, docs):
    write(docs / "My Papers/a.txt", "quagga")
    assert host.slash("index Documents/My Papers").startswith("Indexed 1 file in ")
    assert host.slash("index --rebuild").startswith("Indexed 1 file in ")
    assert "[quagga]" in host.slash("quagga")
    assert host.slash("") == host.slash("status") == host.slash("STATS")
    assert "a.txt: indexed" in host.slash(f'stats "{docs}/My Papers/a.txt"')
    assert host.slash(f"forget {docs}").startswith("Forgot 1 file.")
    assert host.slash("forget all") == "Forgot 0 files and the remembered folders."
    assert "Nothing was forgotten" in host.slash("forget lease.pdf")
    assert "no file or folder" in host.slash("index ~/nowhere")


@pytest.mark.parametrize(
    "query", ["index cards order", "indexation clause", "forget me not", "stats exam", "help desk"]
)
def test_a_query_that_merely_starts_like_a_verb_is_a_search(host, docs, query):
    write(docs / "a.txt", query)
    host.call("index", path=str(docs))
    assert host.slash(query).startswith(f"1. {docs / 'a.txt'}")


def test_a_long_job_leaves_the_loop_free_and_goes_on_to_its_end(host, docs, data, monkeypatch):
    for number in range(5):
        write(docs / f"{number}.txt", f"quagga {number}")
    host.settings["max_files"] = 2
    monkeypatch.setattr(slash, "WAIT_SECONDS", 0.3)
    data.mkdir(parents=True)

    async def ticks_while_waiting():
        reply, ticks = asyncio.ensure_future(host.command(f"index {docs}")), 0
        while not reply.done():
            ticks += await asyncio.sleep(0.01, result=1)
        return reply.result(), ticks

    with FileLock(data / "recall-run.lock"):
        reply, ticks = asyncio.run(ticks_while_waiting())
        assert "/recall stats" in reply and ticks > 1
        assert host.slash("stats").startswith("Indexing in the background: 0 files read")
    eventually(lambda: host.slash("stats").startswith("5 files, 5 passages."))


def test_the_source_that_newer_hermes_passes_is_heeded(firm):
    group = SimpleNamespace(platform="discord", chat_type="group")
    assert "shared_chats" in firm.slash("lease", platform="discord", source=group)
    firm.settings["owners"] = ["discord:1"]
    for user, is_served in {"1": True, "2": False}.items():
        source = {"chat_type": "dm", "user_id": user}
        assert ("lease.pdf" in firm.slash("lease", platform="discord", source=source)) == is_served


def settle():
    eventually(lambda: not any(t.name == "recall-refresh" for t in threading.enumerate()))


def count(host, query):
    settle()
    return host.call("search", query=query)["count"]


def test_with_no_remembered_folder_a_session_does_nothing(host, home, docs):
    write(docs / "a.txt", "quagga")
    host.settings["refresh_on_start"] = True
    host.hooks["on_session_start"](session_id="s")
    host.before_turn("where is my quagga letter?")
    settle()
    assert not home.exists()


def test_a_turn_refreshes_when_work_is_left_or_the_last_is_old(host, docs, monkeypatch):
    host.call("index", path=str(docs))
    for name in "ab":
        write(docs / f"{name}.txt", f"quagga {name}")
    host.hooks["on_session_start"](session_id="s")
    assert count(host, "quagga") == 0
    host.settings |= {"refresh_on_start": True, "refresh_max_files": 1}
    host.before_turn("hello")
    assert count(host, "quagga") == 0
    host.hooks["on_session_start"](session_id="s")
    assert count(host, "quagga") == 1
    host.before_turn("hello")
    assert count(host, "quagga") == 2
    write(docs / "c.txt", "quagga c")
    monkeypatch.setattr(hooks, "REFRESH_EVERY_SECONDS", 0)
    host.before_turn("hello")
    assert count(host, "quagga") == 3


def test_ocr_is_set_up_in_the_background_and_stats_tells_how_it_went(host, monkeypatch):
    may_end = threading.Event()

    def slow_install(profile, extra, say):
        say("Unpacking.")
        may_end.wait(30)
        raise InstallError("The disk is full.")

    host.settings["ocr"] = True
    monkeypatch.setattr(install, "is_needed", lambda *_: True)
    monkeypatch.setattr(install, "install", slow_install)
    assert host.slash("ocr on").startswith("This downloads rapidocr")
    eventually(lambda: "OCR is being set up. Unpacking." in host.slash("stats"))
    may_end.set()
    eventually(lambda: "OCR could not be set up: The disk is full." in host.slash("stats"))
    assert host.slash("OCR off").startswith("OCR is off.")
