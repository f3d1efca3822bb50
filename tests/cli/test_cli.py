"""The `recall` command: its output, its exit statuses and Ctrl-C."""

import json
import os
import signal
import subprocess
import sys

import pytest
from helpers import RECALL, ROOT, eventually, posix_only, write
from hermes_recall.recall.cli.parser import main


@pytest.fixture
def recall(capsys):
    def run(*words):
        return main([str(word) for word in words]), *capsys.readouterr()

    return run


def test_exit_statuses(recall, docs, user):
    write(docs / "a.txt", "quagga")
    assert recall("index", docs)[0] == 0
    assert recall("search", "the", "quagga")[0] == 0
    assert recall("search", "zebra")[0] == 1
    assert recall("open", docs / "a.txt") == (0, "quagga\n", "")
    assert recall("open", docs / "a.txt", "--find", "zebra")[0] == 1
    assert recall("open", docs / "b.txt")[:2] == (2, "")
    assert recall("index", user / ".ssh")[0] == 2
    assert recall("forget")[0] == 2
    assert recall("forget", "--all")[0] == 0


def test_json_is_the_tools_own_result(recall, library, demo):
    library.index(demo)
    status, out, _ = recall("search", "acme", "--json", "--limit", "1", "--ext", "pdf")
    assert (status, json.loads(out)) == (0, library.search("acme", limit=1, ext="pdf"))
    assert list(json.loads(recall("search", "x", "--after", "soon", "--json")[1])) == ["error"]


def test_index_runs_to_the_end_unless_given_a_limit(recall, home, docs):
    settings = {"plugins": {"entries": {"recall": {"settings": {"max_files": 1, "budget_s": 0}}}}}
    write(home / "config.yaml", json.dumps(settings))
    for number in range(4):
        write(docs / f"{number}.txt", str(number))
    assert json.loads(recall("index", "--max-files", "1", "--json")[1])["partial"]
    assert json.loads(recall("index", "--json")[1])["indexed"] == 3


@posix_only
def test_a_document_cannot_steer_the_terminal(recall, docs):
    write(docs / "a\x1b]0;x\x07\nb.txt", "quagga \x9b31m " + "text " * 50)
    recall("index", docs)
    out = recall("search", "quagga")[1]
    assert len(out.splitlines()) == 3 and not set(out) & set("\x1b\x07\x9b")


@posix_only
@pytest.mark.slow
def test_a_terminal_gets_a_progress_bar_and_highlights(demo, home, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    write(home / "config.yaml", "plugins: {entries: {recall: {settings: {ocr: false}}}}")

    def on_a_terminal(*words):
        import pty
        import termios

        ours, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, (24, 100))
        subprocess.run([*RECALL, *words], stdout=theirs, stderr=theirs, check=True)
        shown = os.read(ours, 100_000).decode(errors="replace")  # it may end mid-character
        os.close(ours)
        os.close(theirs)
        return shown

    assert "Reading:" in on_a_terminal("index", demo)
    assert "\x1b[1;33m[landlord]\x1b[0m" in on_a_terminal("search", "landlord")


@posix_only
@pytest.mark.slow
def test_ctrl_c_keeps_what_is_done(library, docs):
    for number in range(3000):
        write(docs / f"{number}.txt", f"quagga {number} " * 200)
    with subprocess.Popen([*RECALL, "index", docs], stderr=subprocess.PIPE, text=True) as process:
        eventually(lambda: library.stats()["chunks"])
        process.send_signal(signal.SIGINT)
        assert "is kept" in process.stderr.read()
    assert process.returncode == 130
    result = library.index()
    assert result["unchanged"] > 0 and result["indexed"] + result["unchanged"] == 3000


@pytest.mark.slow
def test_the_selftest_passes():
    done = subprocess.run(
        [sys.executable, ROOT / "tests/selftest.py"], capture_output=True, text=True
    )
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "recall works."), done
