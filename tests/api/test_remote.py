"""A Hermes whose `server_url` names a server."""

import socket
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from helpers import eventually, write
from hermes_recall.recall import Library, Settings
from hermes_recall.recall.api import connection, remote
from hermes_recall.recall.hermes import hinting
from serving import serving

QUESTION = "how much notice do I have to give my landlord?"


@pytest.fixture
def laptop(user, demo, monkeypatch):
    """The home on the other machine."""
    monkeypatch.setenv("RECALL_TOKEN", "our own long enough one")
    monkeypatch.setattr(remote, "HINT_SECONDS", 30)  # a busy machine must not cost a hint
    monkeypatch.setattr(hinting, "HINT_SECONDS", 60)
    Library(user / "laptop", Settings(ocr=False)).index(demo)
    return user / "laptop"


@contextmanager
def fake_server(answer):
    """A server that is not recall. Yields its URL and the paths that it is asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.body = self.rfile.read(int(self.headers["Content-Length"]))
            asked.append(self.path)
            answer(self)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def test_everything_goes_to_the_server_and_no_index_is_made(host, laptop, demo, data, monkeypatch):
    lease = str(demo / "Office/lease.pdf")
    with serving(laptop) as served:
        host.settings |= {"server_url": f"{served.url}/mcp", "refresh_on_start": True}
        host.settings |= {"roots": [str(demo)]}
        host.hooks["on_session_start"](session_id="s", platform="cli")
        assert lease in host.turn(QUESTION) and host.turn(QUESTION) == ""
        assert lease in host.before_turn(f"{'A long paste. ' * 90_000}\n{QUESTION}", "paste")
        assert "three months" in host.call("open", path=lease, where="page 3")["text"]
        assert lease in host.slash("landlord") and "13 files" in host.slash("stats")
        assert lease in host.expanded("@recall:landlord") and lease in host.turn("@recall:notice")
        assert host.command_line("search", "landlord")["results"][0]["path"] == lease
        assert "--allow-write" in host.slash("index") and "on the server" in host.slash(
            "semantic on"
        )
        host.settings["quiet_paths"] = ["Office"]
        assert host.before_turn(QUESTION, "other") == ""
        assert {path.stem for path in data.iterdir()} == {"recall-last-search"}
        monkeypatch.setenv("RECALL_TOKEN", "wrong")
        assert "does not accept the token" in host.call("stats")["error"]
        monkeypatch.delenv("RECALL_TOKEN")
        assert "no token here" in host.call("stats")["error"]
        write(data / "recall-token", served.token + "\r\n")
        assert host.call("stats")["files"] == 13


def test_a_silent_server_is_waited_for_once(host, laptop, monkeypatch):
    monkeypatch.setattr(remote, "HINT_SECONDS", 0.2)
    monkeypatch.setattr(remote, "RETRY_SECONDS", 600)
    over = threading.Event()
    with fake_server(lambda handler: over.wait()) as (url, asked):
        host.settings["server_url"] = url
        assert [host.before_turn(QUESTION) for _ in range(5)] == [""] * 5
        assert host.before_turn(host.expanded("@recall:lease")) == ""
        assert eventually(lambda: asked) == ["/recall/v1/hint"]
        over.set()


def test_a_server_that_is_down_is_named_and_used_again_when_it_is_back(host, laptop):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = host.settings["server_url"] = f"http://127.0.0.1:{port}"
    assert host.before_turn(QUESTION) == ""
    for said in (host.call("stats")["error"], host.slash("lease"), host.before_turn("@recall:a b")):
        assert f"{url} cannot be used: it does not answer" in said
    with serving(laptop, port=port):
        assert "lease.pdf" in host.before_turn(QUESTION)


def test_the_token_follows_no_redirect(host, laptop):
    def redirect(handler):
        handler.send_response(307)
        handler.send_header("Location", f"{elsewhere}/")
        handler.end_headers()

    with fake_server(redirect) as (elsewhere, reached), fake_server(redirect) as (url, _):
        host.settings["server_url"] = url
        assert "redirects" in host.call("stats")["error"] and reached == []


def test_what_is_not_a_recall_or_not_an_address_says_so(host, laptop):
    with fake_server(lambda handler: handler.send_error(500)) as (url, _):
        host.settings["server_url"] = url
        assert "is not recall's" in host.call("stats")["error"]
    for url in ("laptop:7733", "ftp://localhost", "http://localhost:x", "http://a:b@localhost"):
        host.settings["server_url"] = url
        assert "must be like" in host.call("stats")["error"]


def test_plain_http_off_loopback_is_warned_of_once(host, laptop, monkeypatch):
    with serving(laptop) as served:
        host.settings["server_url"] = served.url
        assert "note" not in host.call("stats")
        monkeypatch.setattr(connection, "is_loopback", lambda host: False)
        assert host.before_turn(QUESTION)
        assert "plain HTTP" in host.call("stats")["note"] and "note" not in host.call("stats")


def test_nothing_else_that_is_attached_goes_to_the_server(host, laptop):
    bodies = []

    def answer(handler):
        bodies.append(handler.body)
        handler.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n{}")

    with fake_server(answer) as (url, _):
        host.settings["server_url"] = url
        host.before_turn("@recall:lease terms\n--- Attached Context ---\ndiary")
        earlier = {"role": "user", "content": "<recall-hint>\nold\n</recall-hint> diary"}
        host.before_turn(QUESTION, history=[earlier])
    assert len(bodies) == 2 and b"old" in bodies[1] and b"diary" not in b"".join(bodies)
