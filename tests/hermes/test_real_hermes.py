"""The whole path through hermes-agent 0.19.0, installed from git. Only the model is scripted."""

import json
import re
import shutil
import sys

import pytest
from helpers import ROOT, eventually, names, page_of, posix_only, write
from hermes_recall.recall import Library
from real_hermes import RealHermes, ScriptedModel
from serving import serving

pytestmark = pytest.mark.hermes


@pytest.fixture
def hermes(home, user, repository):
    with ScriptedModel() as model:
        hermes = RealHermes(home, user, model)
        hermes.install(repository)
        yield hermes
        model.shutdown()


def test_index_a_folder_ask_with_no_path_and_get_the_page(hermes, demo):
    _, [indexed, skill] = hermes.turn(
        "index the firm's papers",
        ("recall_index", {"path": str(demo)}),
        ("skill_view", {"name": "recall:documents"}),
    )
    assert (indexed["indexed"], indexed["skip_reasons"], indexed["refused"]) == (12, {"scan": 1}, 1)
    assert "Open before quoting" in skill["content"]

    def open_what_was_hinted(messages):
        path, where = re.search(
            r"^- (.+) \(.+, (page \d)\):", messages[-1]["content"], re.M
        ).groups()
        return "recall_open", {"path": path, "where": where}

    _, [opened, search, refused, stats, forgotten] = hermes.turn(
        "how much do we still owe on Acme's March invoice?",
        open_what_was_hinted,
        ("recall_search", {"query": "zanzibarquartz", "limit": "3"}),
        ("recall_open", {"path": str(hermes.home / "config.yaml")}),
        ("recall_stats", {}),
        ("recall_forget", {"path": str(demo / "Invoices")}),
    )
    assert opened["path"] == str(demo / "Invoices/acme-invoice-2026-03.pdf")
    assert re.search(r"Balance due.*4,120\.00", opened["text"])
    assert search["count"] == 0 and "Hermes's own folder" in refused["error"]
    assert (stats["files"], forgotten["files_removed"]) == (13, 6)


def test_one_call_lists_and_totals_a_shops_receipts_for_a_year(hermes, library, docs):
    for number in range(130):
        day = f"{2024 + (number < 120)}-{number % 12 + 1:02}-{number % 28 + 1:02}"
        text = f"Corner Shop\nReceipt no. {1000 + number}\nDate: {day}\nTotal £{number + 1}.10"
        write(docs / f"{number}.txt", text)
    library.index(docs)
    asked = {"words": "corner shop", "after": "2025", "before": "2025", "sum": True, "limit": 100}
    _, [result] = hermes.turn("what did I spend at that shop in 2025?", ("recall_list", asked))
    assert (result["total"], len(result["rows"]), result["next_offset"]) == (120, 100, 100)
    assert result["sums"] == {"GBP": "7272.00", "no_amount": 0}


def test_a_reference_is_expanded_and_small_talk_is_left_alone(hermes, library, demo):
    library.index(demo)
    message, _ = hermes.turn("@recall:landlord notice period. How long is it?")
    assert message.count(f"{demo / 'Office/lease.pdf'} (page 3):") == 1
    assert hermes.turn("good morning!")[0] == "good morning!"


def test_a_new_session_refreshes_the_remembered_folders(hermes, library, docs):
    library.index(docs)
    write(docs / "new.txt", "quagga")

    def search_once_it_is_there(messages):
        eventually(lambda: names(library, "quagga"))
        return "recall_search", {"query": "quagga"}

    assert hermes.turn("hello", search_once_it_is_there)[1][0]["count"] == 1


def test_hermes_recall_is_the_same_command_line_with_hermess_settings(hermes, docs):
    write(docs / "a.txt", "quagga")
    write(docs / "b.log", "quagga too")
    hermes.run("config", "set", "plugins.entries.recall.settings.excludes", '["*.log"]')
    assert json.loads(hermes.run("recall", "index", "--json").stdout)["indexed"] == 1
    assert "[quagga]" in hermes.run("recall", "search", "quagga").stdout
    assert hermes.run("recall", "search", "zebra", check=False).returncode == 1


GATEWAY = """
import asyncio, json, os, sys
os.environ["TELEGRAM_ALLOWED_USERS"] = "1"
from gateway.config import GatewayConfig, Platform
from gateway.platforms.base import MessageEvent
from gateway.run import GatewayRunner
from gateway.session import SessionSource
from hermes_cli.plugins import discover_plugins

async def main():
    discover_plugins()
    runner, replies = GatewayRunner(GatewayConfig()), []
    for kind, text in json.loads(sys.argv[1]):
        source = SessionSource(Platform.TELEGRAM, chat_id=kind, chat_type=kind, user_id="1")
        event = MessageEvent(text=text, source=source)
        replies.append(await asyncio.create_task(runner._handle_message(event)))
    print(json.dumps(replies))

asyncio.run(main())
"""


def test_the_gateway_serves_a_direct_message_and_declines_a_group(hermes, demo, data):
    hermes.set(memory=True, auto_dream=False)
    hermes.model.script = [("recall_search", {"query": "lease"})]
    messages = [
        ("dm", f"/recall index {demo}"),
        ("dm", "/recall landlord notice"),
        ("group", "/recall landlord notice"),
        ("group", "how much notice do I have to give my landlord?"),
        ("dm", "how much notice do I have to give my landlord?"),
    ]
    indexed, found, declined, *_ = hermes.python(GATEWAY, json.dumps(messages))
    assert "Indexed 12 files" in indexed and "lease.pdf\n   page 3" in found
    assert "shared_chats" in declined
    in_group, in_private = (json.dumps(r["messages"][1:]) for r in hermes.model.requests[-2:])
    assert "shared_chats" in in_group and "lease.pdf" not in in_group
    assert "lease.pdf" in in_private
    [transcript] = data.glob("recall-conversations/**/*.md")
    assert transcript.parent.name == "telegram-1" and transcript.read_text().count("landlord") == 1


PROFILES = """
import json, sys, threading
from hermes_cli import plugins
from hermes_constants import set_hermes_home_override

opened = []
sys.addaudithook(lambda event, about: event == "sqlite3.connect" and opened.append(str(about[0])))
plugins.discover_plugins()
heavy = {"pypdfium2", "pdfminer", "docx", "pptx", "openpyxl", "Stemmer", "filelock"}
loaded = sorted(heavy & set(sys.modules)) + opened
replies = []
for home in sys.argv[1:]:
    set_hermes_home_override(home)
    plugins.invoke_hook("on_session_start", session_id=home, platform="cli")
for thread in threading.enumerate():
    if thread.name == "recall-refresh":
        thread.join()
for home in sys.argv[1:]:
    set_hermes_home_override(home)
    handler = plugins.get_plugin_command_handler("recall")
    replies.append(plugins.resolve_plugin_command_result(handler("quagga")))
print(json.dumps([loaded, len(opened), *replies]))
"""


def test_profiles_stay_apart_and_loading_opens_no_parser_or_database(hermes, home, user):
    homes = {name: home / "profiles" / name for name in ("work", "play")}
    for name, profile in homes.items():
        (user / name).mkdir()
        Library(profile).index(user / name)
        write(user / name / f"{name}.txt", f"quagga at {name}")
    loaded, opened_by_the_end, work, play = hermes.python(PROFILES, *homes.values())
    assert loaded == [] and opened_by_the_end
    assert "work.txt" in work and "play.txt" not in work
    assert "play.txt" in play and "work.txt" not in play


SCAN = """
import json, pathlib, re, sys
from tools import skills_guard

root, found = pathlib.Path(sys.argv[1]), []
serious = [rule for rule in skills_guard.THREAT_PATTERNS if rule[2] in ("high", "critical")]
searches = [(re.compile(rule[0], re.IGNORECASE).search, rule) for rule in serious]
for path in (path for path in root.rglob("*") if path.is_file() and ".git" not in path.parts):
    # Its own loop is slow, so it is given only the rules that match a line of this file.
    lines = set(path.read_text("utf-8", "replace").split("\\n"))
    skills_guard.THREAT_PATTERNS = [rule for search, rule in searches if any(map(search, lines))]
    found += skills_guard.scan_file(path, path.relative_to(root).as_posix())
print(json.dumps([[f.severity, f.pattern_id, f.file, f.line] for f in found]))
"""


def test_hermess_scanner_finds_nothing_high_or_critical(hermes, repository, tmp_path):
    def serious(folder):
        # Stricter than the installer, which discounts docs and tests. It allows this one in code.
        return [
            (rule, file, line)
            for severity, rule, file, line in hermes.python(SCAN, folder)
            if severity in ("high", "critical")
            and not (rule == "python_os_environ" and file.endswith(".py"))
        ]

    assert serious(repository) == []
    write(tmp_path / "bad.py", "os." + "system('ls')")
    assert serious(tmp_path) == [("python_os_system", "bad.py", 1)]


def test_worker_python_brings_ocr_to_a_hermes_that_lacks_the_extra(hermes, docs):
    pytest.importorskip("rapidocr")
    page_of("Boiler warranty certificate").save(docs / "scan.pdf")
    hermes.set(ocr=True, worker_python=sys.executable, budget_s=200)
    _, [_, stats, found] = hermes.turn(
        "index my documents",
        ("recall_index", {}),
        ("recall_stats", {}),
        ("recall_search", {"query": "boiler"}),
    )
    assert stats["ocr"]["engine"] == "rapidocr"
    assert found["results"][0]["snippet"] == "[Boiler] warranty certificate"


def test_the_selftest_checks_the_installed_folder(hermes, home):
    done = hermes.run(home / "plugins/recall/tests/selftest.py", program="python")
    assert done.stdout.endswith("recall works.\n")


def test_a_turn_writes_a_note_that_the_next_session_is_offered(hermes, user, demo):
    vault = shutil.copytree(ROOT / "examples" / "vault", user / "Notes")
    hermes.set(notes_path=str(vault))
    fact = "Moving out needs three months' written notice to the landlord."
    _, [written, opened, skill] = hermes.turn(
        "remember what it takes to move out",
        ("recall_note", {"text": fact, "page": "Flat", "cite": str(demo / "Office/lease.pdf")}),
        ("recall_open", {"path": "[[heating#Service]]"}),
        ("skill_view", {"name": "recall:notes"}),
    )
    assert written == {"path": str(vault / "memory/Flat.md"), "written": True}
    assert opened["text"].startswith("## Service") and "When to write a note" in skill["content"]
    message, _ = hermes.turn("how much notice do I have to give my landlord?")
    assert f"{fact} (source: {demo / 'Office/lease.pdf'}, page 3)" in message


def test_two_sessions_and_a_dream_leave_the_new_fact_for_a_third(hermes, data):
    hermes.set(memory=True, auto_dream=False)
    hermes.turn("My dentist is Dr Lindqvist. My sister keeps recommending Harbour Dental.")
    hermes.turn("We go to the place my sister recommended now.", ("recall_stats", {}))
    [transcript] = (data / "recall-conversations").iterdir()
    assert "Dr Lindqvist" in transcript.read_text() and "> recall_stats" in transcript.read_text()

    def dreamer(messages):
        cited = ", ".join(
            f"turn {turn['id']}" for turn in json.loads(messages[1]["content"])["turns"]
        )
        text = f"# Dentist\n\n- The dentist is Harbour Dental. ({cited})"
        return json.dumps({"pages": [{"name": "Dentist", "text": text}]})

    hermes.model.dreamer = dreamer
    assert "2 turns folded in, 0 pending" in hermes.run("recall", "dream").stdout
    message, _ = hermes.turn("who is my dentist?")
    assert message.count("The dentist is Harbour Dental.") == 1 and "[[memory/Dentist]]" in message
    assert "Lindqvist" not in message


@posix_only
def test_the_consolidation_benchmark_runs_on_hermess_model(hermes, user):
    def dreamer(messages):
        [turn, *more] = json.loads(messages[1]["content"])["turns"]
        text = (
            f"- The dentist is {'Dr Lindqvist' if more else 'Harbour Dental'}. (turn {turn['id']})"
        )
        return json.dumps({"pages": [{"name": "Dentist", "text": text}]})

    hermes.model.dreamer = dreamer
    (user / "hermes_recall").symlink_to(ROOT)
    code = f"""
import json, pathlib, sys
sys.path.append({str(ROOT / "benchmarks")!r})
from consolidation import CASES, hermes_model, play
print(json.dumps([play(CASES[n], pathlib.Path(str(n)), hermes_model)[0] for n in (0, 1)]))"""
    assert hermes.python(code) == ["right", "lacks “Skoda”"]


def test_a_second_home_gets_a_hint_and_opens_the_file_through_server_url(hermes, user, demo, data):
    write(user / "laptop/config.yaml", (hermes.home / "config.yaml").read_bytes())
    Library(user / "laptop").index(demo)
    with serving(user / "laptop") as served:
        write(hermes.home / ".env", f"RECALL_TOKEN={served.token}\n")
        hermes.set(server_url=served.url)
        lease = str(demo / "Office/lease.pdf")
        old, new = (str(write(user / f"{n}.txt", f"The rent is {n}.")) for n in (950, 975))
        Library(user / "laptop").index([old, new])
        message, [opened, compared] = hermes.turn(
            "how much notice do I have to give my landlord?",
            ("recall_open", {"path": lease, "where": "pages 2-3"}),
            ("recall_open", {"path": old, "compare": new}),
        )
    assert compared["text"].endswith("- The rent is 950.\n+ The rent is 975.")
    assert f"- {lease} (" in message and "three months" in opened["text"] and not data.exists()
