"""`--version`, the links that a terminal gets, and `recall open 2`."""

import json
import os
import re
import sys
import tomllib

import pytest
from helpers import ROOT, posix_only, stored_bytes, write
from hermes_recall.recall.cli.parser import main
from hermes_recall.recall.cli.render import render
from simple_pdf import pdf_bytes

LINK = re.compile("\x1b]8;;([!-~]+)\x1b\\\\(.*?)\x1b]8;;\x1b\\\\")
MAIL = "From a@b.c Mon Jan  5 10:00:00 2026\nFrom: a@b.c\nSubject: {0}\n\nAbout the {0}.\n\n"


@pytest.fixture
def recall(capsys, indexed, home, user, monkeypatch):
    monkeypatch.chdir(user)
    write(home / "config.yaml", "plugins: {entries: {recall: {settings: {ocr: false}}}}")
    indexed(
        {
            "a lease.pdf": pdf_bytes(["The rent is due monthly.", "No quagga may be kept."]),
            "pets.md": "# Cats\n\nThey sleep.\n\n# Okapi\n\nThe okapi is shy.",
            "mail.mbox": MAIL.format("boiler") + MAIL.format("gutter"),
        }
    )
    return lambda *words: (main([str(word) for word in words]), *capsys.readouterr())


def test_the_version_is_the_projects(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert capsys.readouterr().out == f"recall {project['version']}\n"


def test_only_a_capable_terminal_gets_links(recall, docs, monkeypatch):
    lease = docs / "a lease.pdf"
    assert "\x1b" not in recall("search", "quagga")[1]
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "dumb")
    assert "\x1b" not in recall("search", "quagga")[1]
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", "1")
    assert LINK.findall(recall("search", "quagga")[1]) == [(f"{lease.as_uri()}#page=2", str(lease))]
    assert LINK.findall(recall("list", "rent")[1]) == [(lease.as_uri(), str(lease))]
    assert "\x1b" not in recall("list", "--csv")[1] + recall("search", "rent", "--json")[1]


@pytest.mark.skipif(sys.platform != "linux", reason="needs a name that is not UTF-8")
def test_a_name_cannot_end_its_link(indexed, docs):
    library = indexed({os.fsdecode(b"\xe9\x1b\\\x07\n#?.txt"): "quagga"})
    for verb, result in [("search", library.search("quagga")), ("list", library.list("quagga"))]:
        text = render(verb, result, links=True)
        assert LINK.search(text)[1] == f"{docs.as_uri()}/%E9%1B%5C%07%0A%23%3F.txt"
        assert not set(LINK.sub(r"\2", text)) & set("\x1b\x07")


def test_a_number_opens_a_result_at_its_place(recall, user):
    def opened(*words):
        return json.loads(recall("open", *words, "--json")[1])

    assert "`recall search` first" in opened(1)["error"]
    hits = json.loads(recall("search", "quagga", "gutter", "--json")[1])["results"]
    numbers = {hit["name"]: number for number, hit in enumerate(hits, 1)}
    lease, mail = numbers["a lease.pdf"], numbers["mail.mbox"]
    assert opened(lease)["where"] == "page 2" and "rent" not in opened(lease)["text"]
    assert "rent" in opened(lease, "--where", "page 1")["text"]
    assert "rent" in opened(lease, "--find", "rent")["text"]
    assert opened(lease, "--image", "page.png")["where"] == "page 2"
    assert "gutter" in opened(mail)["text"] and "boiler" not in opened(mail)["text"]
    assert "About the" in opened(mail, "--find", "gutter")["text"]
    assert "had 2 results" in opened(3)["error"]
    write(user / "2", "A file wins.")
    assert opened(2)["text"] == "A file wins."
    recall("search", "zzzz")
    assert "error" in opened(1)


@posix_only
def test_what_is_kept_is_private_has_no_text_and_is_forgotten(recall, library, host, data, docs):
    recall("search", "okapi")
    kept = data / "recall-last-search.json"
    [[path, offset]] = json.loads(kept.read_text())
    assert (path, type(offset), kept.stat().st_mode & 0o077) == (str(docs / "pets.md"), int, 0)
    assert "error" in host.call("open", path="1")
    host.call("search", query="quagga")
    assert "okapi is shy" in recall("open", 1)[1]
    library.forget(docs / "pets.md")
    assert not kept.exists() and b"okapi" not in stored_bytes(data).lower()
