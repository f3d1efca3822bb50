"""`recall serve`, through the official client."""

import asyncio
import json
import os
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from helpers import RECALL, eventually, names, pick, posix_only, write
from hermes_recall.recall import Settings
from hermes_recall.recall.api.tools import SEARCH
from hermes_recall.recall.profile import Profile
from hermes_recall.recall.server import guard
from hermes_recall.recall.server.endpoints import Endpoints
from hermes_recall.recall.server.guard import MAX_CONCURRENT_REQUESTS, Guard
from real_hermes import hermes_programs
from serving import call, over_http, over_stdio, serving


@pytest.fixture(params=["current", pytest.param("Hermes's", marks=pytest.mark.hermes)])
def program(request, user, monkeypatch):
    """With each major version of the SDK."""
    if request.param == "current":
        return RECALL
    (user / "hermes_recall").symlink_to(request.config.rootpath)
    monkeypatch.setenv("PYTHONPATH", str(user))
    return [hermes_programs() / "python", *RECALL[1:]]


@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_the_official_client_searches_and_opens(library, home, user, demo, transport, program):
    library.index(demo)

    async def use(connecting):
        async with connecting as session:
            tools = [t.model_dump(by_alias=True) for t in (await session.list_tools()).tools]
            assert [t["name"] for t in tools] == [
                "recall_search",
                "recall_list",
                "recall_open",
                "recall_stats",
            ]
            assert tools[0]["inputSchema"] == SEARCH.schema(Settings())["parameters"]
            [hit] = (await call(session, "search", query="landlord notice", limit="1"))["results"]
            opened = await call(session, "open", path=hit["path"], where=hit["where"])
            assert opened == library.open(demo / "Office/lease.pdf", where="page 3")
            rows = (await call(session, "list", words="acme"))["rows"]
            assert rows and rows == library.list("acme")["rows"]
            outside = await call(session, "open", path=str(write(user / "a.txt", "quagga")))
            assert "keeps to the folders" in outside["error"]
            assert "--allow-write" in (await call(session, "forget", all=True))["error"]

    if transport == "stdio":
        asyncio.run(use(over_stdio(program)))
    else:
        with serving(home, program=program) as served:
            asyncio.run(use(over_http(served)))


@pytest.mark.slow
def test_it_keeps_the_index_current_from_before_there_is_a_folder(library, home, docs):
    with serving(home):
        library.index(docs)
        write(docs / "new.txt", "quagga")
        assert eventually(lambda: names(library, "quagga")) == ["new.txt"]


@pytest.mark.slow
def test_the_watcher_does_what_a_clients_run_leaves(library, home, docs):
    for number in range(5):
        write(docs / f"{number}.txt", f"quagga {number}")
    library.index(docs)

    async def rebuild(served):
        async with over_http(served) as session:
            assert "no file or folder" in (await call(session, "index", path=f"{docs}/x"))["error"]
            return await call(session, "index", rebuild=True, max_files=1)

    with serving(home, "--allow-write") as served:
        write(docs / "new.txt", "zebra")
        eventually(lambda: names(library, "zebra"))  # so the watcher's own first run is over
        assert asyncio.run(rebuild(served))["partial"]
        eventually(lambda: not library.stats()["pending"])


def test_an_empty_server_says_where_a_folder_can_be_named(home):
    endpoints = Endpoints(lambda: Profile(home, Settings()), allow_write=False)
    assert "`recall index` on the server" in endpoints.call("recall_search", {"query": "x"})["note"]


def test_a_spelling_correction_shows_no_word_of_a_hidden_file(indexed, home):
    indexed({"open.txt": "zebra wildebeest", "hidden.txt": "quagga"})
    endpoints = Endpoints(lambda: Profile(home, Settings(excludes=("hidden",))), allow_write=False)
    result = endpoints.call("recall_search", {"query": "quaga wildebeast"})
    assert result["count"] == 1 and "“wildebeest” instead of" in result["note"]
    assert "quagga" not in str(result)


@posix_only
def test_clients_reach_nothing_outside_even_with_allow_write(library, home, user, docs, vault):
    outside = write(user / "Other/a.txt", "quagga")
    for name in ("a.txt", "sub/b.txt", "private/c.txt", ".git/config"):
        write(docs / name, f"zebra {name}")
    (docs / "link.txt").symlink_to(outside)
    (docs / "door").symlink_to(outside.parent)
    library.index(docs)
    library.forget(docs / "private")
    settings = Settings(ocr=False, notes_path=str(vault))
    endpoints = Endpoints(lambda: Profile(home, settings), allow_write=True)
    assert (
        len(endpoints.tools()) == 7
        and endpoints.call("recall_note", {"text": "A fact."})["written"]
    )
    before = library.stats()["roots"]
    ways = ["link.txt", "door/a.txt", "door", "../Other/a.txt", "..", "private", ".git/config"]
    for path in [*(f"{docs}/{way}" for way in ways), "~/Other/absent.txt", "~/Documents-2"]:
        for name in ("open", "index", "forget", "stats"):
            assert "keeps to the folders" in str(
                endpoints.call(f"recall_{name}", {"path": path})
            ), path
        assert (
            "keeps to" in endpoints.call("recall_note", {"text": "Another.", "cite": path})["error"]
        )
        assert "keeps to" in endpoints.answer("attach", {"target": path})["text"]
    assert endpoints.call("recall_search", {"query": "quagga"})["count"] == 0
    assert "quagga" not in str(endpoints.call("recall_search", {"query": "quaga"}))
    assert "private" not in str(endpoints.call("recall_stats", {}))
    assert endpoints.call("recall_index", {"path": str(docs / "sub")})["roots"] == [str(docs)]
    assert library.stats()["roots"] == before
    endpoints.call("recall_forget", {"all": True})
    assert endpoints.call("recall_index", {})["roots"] == [str(vault)]


@pytest.mark.slow
def test_only_the_token_from_a_known_name_gets_in(home, data, program):
    with serving(home, "--allow-host", "NAS.example", program=program) as served:
        for path in ("/mcp", "/recall/v1/ping"):
            for headers, status in [
                ({}, 200),
                ({"Origin": served.url}, 200),
                ({"Host": "nas.example:443"}, 200),
                ({"Authorization": None}, 401),
                ({"Authorization": "Bearer "}, 401),
                ({"Authorization": f"Bearer {served.token[:-1]}é"}, 401),
                ({"Authorization": f"Basic {served.token}"}, 401),
                ({"Origin": "https://example.org"}, 403),
                ({"Origin": "http://localhost:1"}, 403),
                ({"Origin": "null"}, 403),
                ({"Host": "example.org", "Origin": "http://example.org"}, 421),
                ({"Host": "127.0.0.1.example.org"}, 421),
                ({"Content-Length": "1000001"}, 413),
            ]:
                assert served.status(path=path, **headers) == status, headers
        assert served.status(iter([b" " * 1_000_001])) == 413
        assert served.status("[", "/recall/v1/call") == served.status("[") == 400
        assert served.status(None, f"/mcp?{served.token}", "GET") == 405
        taken = [*RECALL, "serve", "--http", "--port", str(served.port)]
        assert "cannot listen" in subprocess.run(taken, capture_output=True, text=True).stderr
        assert served.token not in served.stop() and len(served.token) > 40
    assert os.name != "posix" or (data / "recall-token").stat().st_mode & 0o77 == 0
    with serving(home) as again:
        assert again.token == served.token


def test_each_refusal_has_its_status_message_and_header(home, program):
    with serving(home, program=program) as served:
        for request, status, message, header in [
            ({"path": "/"}, 404, "MCP is at /mcp.", {}),
            ({"path": "/mcp/tools"}, 404, "MCP is at /mcp.", {}),
            ({"path": "/recall/v1"}, 404, "MCP is at /mcp.", {}),
            ({"path": "/recall/v1/a/b"}, 200, "does not know that request", {}),
            ({"path": "/recall/v1/ping", "body": "[]"}, 400, "not a JSON object", {}),
            ({"path": "/recall/v1/ping", "body": "[" * 100_000}, 400, "not a JSON object", {}),
            ({"path": "/", "Authorization": None}, 401, "token", {"www-authenticate": "Bearer"}),
            ({"path": "/", "method": "GET", "body": None}, 405, "Use POST", {"allow": "POST"}),
        ]:
            response, body = served.request(**request)
            assert response.status == status and message in json.loads(body)["error"], request
            expected = header | {"content-type": "application/json"}
            assert {name: response.getheader(name) for name in expected} == expected
        assert served.status(path="/mcp/") == 200


def status_from_guard(bound_to, host, method):
    """Runs the guard alone, with no socket, on a request whose body never comes."""
    sent = []

    async def send(message):
        sent.append(message)

    headers = [(b"host", host.encode()), (b"authorization", b"Bearer t")]
    scope = {"type": "http", "headers": headers, "method": method}
    asyncio.run(Guard(None, "t", bound_to, [])(scope, asyncio.Event().wait, send))
    return sent[0]["status"]


def test_a_body_that_never_arrives_is_refused(monkeypatch):
    monkeypatch.setattr(guard, "BODY_TIMEOUT_SECONDS", 0)
    assert status_from_guard("127.0.0.1", "localhost", "POST") == 408


@pytest.mark.parametrize(("host", "status"), [("192.0.2.7:7733", 405), ("example.org", 421)])
def test_off_loopback_an_address_passes_and_a_strange_name_does_not(host, status):
    assert status_from_guard("0.0.0.0", host, "GET") == status


def test_too_many_at_once_are_turned_away_until_there_is_room(home, data, monkeypatch):
    monkeypatch.setenv("RECALL_TOKEN", "our own long enough one")
    with serving(home) as served:
        head = f"POST /mcp HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {served.token}\r\n"
        with ExitStack() as stack:
            for _ in range(MAX_CONCURRENT_REQUESTS):
                slow = stack.enter_context(socket.create_connection(("127.0.0.1", served.port)))
                slow.sendall(f"{head}Content-Length: 9\r\n\r\n".encode())
            eventually(lambda: served.status() == 503)
            assert served.request()[0].getheader("retry-after") == "1"
        eventually(lambda: served.status() == 200)
        assert "Traceback" not in served.stop()  # for the clients that hung up
    assert not (data / "recall-token").exists()


@pytest.mark.slow
def test_sixteen_clients_search_during_an_index_run(library, home, docs):
    library.index(write(docs / "first.txt", "quagga").parent)
    for number in range(300):
        write(docs / f"{number}.txt", f"zebra {number} " * 200)

    async def client(served):
        async with over_http(served) as session:
            return [(await call(session, "search", query="quagga"))["count"] for _ in range(10)]

    async def all_clients(served):
        return await asyncio.gather(*(client(served) for _ in range(16)))

    with serving(home) as served, ThreadPoolExecutor() as pool:
        rebuilding = pool.submit(library.index, rebuild=True)
        assert asyncio.run(all_clients(served)) == [[1] * 10] * 16
    assert pick(rebuilding.result(), "errors partial") == {"errors": 0, "partial": False}
