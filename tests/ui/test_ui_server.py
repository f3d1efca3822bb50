"""`recall ui` as a server: who is answered, with what, and what runs beside it."""

import asyncio
import json
import mimetypes
import os
import socket
import webbrowser
from pathlib import Path
from threading import Event
from urllib.request import url2pathname

import pytest
from browsing import ask, fetch, recall_ui
from helpers import eventually, posix_only, write
from hermes_recall.recall.cli import main
from hermes_recall.recall.ui import browser as opener
from hermes_recall.recall.ui import server
from hermes_recall.recall.ui.files import file_routes
from playwright.sync_api import expect
from serving import serving

slow = pytest.mark.slow


@slow
@pytest.mark.parametrize(
    ("path", "body"), [("/", None), ("/app/main.js", None), ("/api/about", "{}")]
)
def test_other_sites_are_refused_and_every_reply_has_the_policy(address, path, body):
    cases = [{}, {"Host": "rebound.example"}, {"Origin": "http://a.example"}, {"Origin": "null"}]
    responses = [fetch(address, path, body, **headers)[0] for headers in cases]
    responses += [fetch(address, "/nothing")[0], fetch(address, "/api/about", "[")[0]]
    responses += [fetch(address, "/api/about", "{}", Authorization=each)[0] for each in ("", "x")]
    assert [each.status for each in responses] == [200, 421, 403, 403, 404, 400, 401, 401]
    for response in responses:
        policy = response.headers["Content-Security-Policy"]
        assert policy.startswith("default-src 'none'") and "unsafe" not in policy
        assert "frame-ancestors 'none'" in policy and "require-trusted-types-for" in policy
        assert response.headers["Referrer-Policy"] == "no-referrer"
        assert response.headers["X-Content-Type-Options"] == "nosniff"


@slow
def test_only_the_pages_own_files_are_served(address):
    paths = "plugin_api.py manifest.json tab.js app/ ../plugin.yaml app/%2e%2e/plugin_api.py"
    assert {fetch(address, f"/{path}")[0].status for path in paths.split()} == {404}


def test_media_types_do_not_depend_on_the_system(monkeypatch):
    mimetypes.init()
    for suffix in (".js", ".css", ".svg"):
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")  # as Windows may say
    types = {
        Path(each.path).suffix: asyncio.run(each.endpoint(None)).media_type
        for each in file_routes()
    }
    assert types == {
        "": "text/html",
        ".js": "text/javascript",
        ".css": "text/css",
        ".svg": "image/svg+xml",
    }


def test_a_busy_default_port_gives_a_free_one_and_a_named_one_an_error(monkeypatch, capsys):
    async def stop_at_once(app, listener):
        pass

    monkeypatch.setattr(server, "run_app", stop_at_once)
    with socket.create_server(("127.0.0.1", 0)) as other:
        busy = other.getsockname()[1]
        monkeypatch.setattr(server, "DEFAULT_PORT", busy)
        assert main(["ui", "--no-open"]) == 0
        said, _ = capsys.readouterr().err.splitlines()
        assert said.startswith("recall is at http://127.0.0.1:") and f":{busy}/" not in said
        assert main(["ui", "--no-open", "--port", str(busy)]) == 2
        assert "Give another --port." in capsys.readouterr().err


@pytest.mark.parametrize("is_there_a_browser", [True, False])
def test_the_browser_is_given_a_private_file_and_not_the_token(
    is_there_a_browser, user, monkeypatch
):
    given, has_arrived = [], Event()

    def start_browser(url):
        file = Path(url2pathname(url.removeprefix("file://")))
        given.append((url, file.read_text("utf-8"), file.stat().st_mode & 0o077))
        return is_there_a_browser

    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr(webbrowser, "open", start_browser)
    with opener.opening("http://127.0.0.1:1/#token=quagga", has_arrived):
        [(url, text, others_may)] = eventually(lambda: given)
        assert "quagga" not in url and "#token=quagga" in text
        assert os.name == "nt" or not others_may
        if is_there_a_browser:
            has_arrived.set()
        eventually(lambda: not list(user.iterdir()))


@slow
@posix_only
def test_the_opened_file_leads_to_the_page_and_remembered_folders_stay_current(
    browser, home, docs, library, tmp_path
):
    write(home / "config.yaml", "plugins: {entries: {recall: {settings: {ocr: false}}}}")
    write(docs / "unasked.txt", "quagga")
    library.index(write(home.parent / "papers/first.txt", "okapi").parent)
    program = write(tmp_path / "browser", f'#!/bin/sh\necho "$1" > "{tmp_path}/url"')
    program.chmod(0o755)
    variables = {**os.environ, "BROWSER": str(program)}
    with recall_ui(home, variables=variables, flags=()) as address, browser.new_page() as page:
        write(home.parent / "papers/later.txt", "quagga")
        url = eventually(lambda: (tmp_path / "url").exists() and (tmp_path / "url").read_text())
        page.goto(url.strip(), wait_until="commit")
        expect(page.get_by_role("navigation", name="recall")).to_be_visible()
        eventually(lambda: not list(home.parent.glob("*.html")))
        found = eventually(lambda: ask(address, "results", query="quagga")["results"])
        assert [Path(each["path"]).name for each in found] == ["later.txt"]


@slow
def test_with_server_url_the_server_answers(papers, home):
    with serving(papers.parent / ".hermes") as served:
        settings = {"settings": {"server_url": served.url}}
        write(home / "config.yaml", json.dumps({"plugins": {"entries": {"recall": settings}}}))
        with recall_ui(home, variables={**os.environ, "RECALL_TOKEN": served.token}) as address:
            assert ask(address, "about")["is_remote"]
            assert "lease.pdf" in ask(address, "results", query="landlord")["results"][0]["path"]
    assert not list(home.rglob("*.sqlite3"))
