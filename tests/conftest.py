import os
import shutil
import subprocess
import sys
from datetime import datetime
from pathlib import Path

import pytest
from helpers import ROOT, write
from hermes_recall.recall import Library, Settings
from hermes_recall.recall.hermes import dream_timer, hinting
from hermes_recall.recall.memory.turns import recording
from hermes_recall.recall.notes import hint as notes_hint
from hermes_recall.recall.notes import sync
from hermes_recall.recall.workers import messages
from make_demo_corpus import make_demo_corpus
from newer_hermes import NewerHermes
from timers import cancel_timers


@pytest.fixture(autouse=True)
def user(tmp_path_factory, monkeypatch):
    """A home folder for each test, so that none can touch the real one."""
    folder = tmp_path_factory.mktemp("user").resolve()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    monkeypatch.setenv("HERMES_HOME", str(folder / ".hermes"))
    # platformdirs finds the documents folder by other means than the home.
    monkeypatch.setenv("WIN_PD_OVERRIDE_PERSONAL", str(folder / "Documents"))
    for name in ("XDG_CONFIG_HOME", "XDG_DOCUMENTS_DIR"):
        monkeypatch.delenv(name, raising=False)
    return folder


@pytest.fixture(autouse=True)
def no_timer_left(monkeypatch):
    monkeypatch.setattr(dream_timer, "AFTER_TURN_SECONDS", 300)
    yield
    cancel_timers()
    cancel_timers("recall-day")


@pytest.fixture
def home(user):
    return user / ".hermes"


@pytest.fixture
def data(home):
    return home / "plugin-data" / "recall"


@pytest.fixture
def docs(user):
    folder = user / "Documents"
    folder.mkdir()
    return folder


@pytest.fixture
def library(home):
    return Library(home, Settings(ocr=False))


@pytest.fixture
def indexed(library, docs):
    """Index files given as name and text."""

    def index(files):
        for name, text in files.items():
            write(docs / name, text)
        library.index(docs)
        return library

    return index


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The demo papers. Shared between tests, so none may change them."""
    folder = tmp_path_factory.mktemp("firm").resolve() / "papers"
    make_demo_corpus(folder)
    return folder


@pytest.fixture(scope="session")
def shared():
    folder = Path(os.environ.get("RECALL_TEST_DATA") or Path(__file__).parents[2] / "shared")
    if not (folder / "documents").is_dir():
        pytest.skip("needs the real test documents; RECALL_TEST_DATA names their folder")
    return folder


@pytest.fixture
def host(home, monkeypatch):
    monkeypatch.setattr(hinting, "HINT_SECONDS", 25)  # a busy machine must not cost a hint
    return NewerHermes(home, monkeypatch)


@pytest.fixture
def firm(host, demo):
    """The stand-in host, with the demo papers indexed."""
    host.call("index", path=str(demo))
    return host


@pytest.fixture(scope="session")
def repository(tmp_path_factory):
    """A git repository of the work tree as it is now, since installers clone."""
    if not shutil.which("git"):
        pytest.skip("needs git")
    folder = tmp_path_factory.mktemp("git") / "recall"
    left_out = shutil.ignore_patterns(
        ".git", *(ROOT / ".gitignore").read_text().replace("/", "").split()
    )
    shutil.copytree(ROOT, folder, ignore=left_out)
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for words in (["init"], ["add", "."], [*identity, "commit", "-m", "Test"]):
        subprocess.run(["git", *words], cwd=folder, check=True, capture_output=True)
    return folder


@pytest.fixture
def vault(user, monkeypatch):
    """An empty vault, which is synced before every use, with no backoff."""
    monkeypatch.setattr(sync, "BACKOFF_FACTOR", 0)
    (user / "Notes").mkdir()
    return user / "Notes"


@pytest.fixture
def agent(home, vault, monkeypatch):
    """The stand-in host with notes on. A busy machine must not cost it a hint."""
    monkeypatch.setattr(hinting, "HINT_SECONDS", 60)
    monkeypatch.setattr(notes_hint, "HINT_SYNC_WAIT_SECONDS", 60)
    return NewerHermes(home, monkeypatch, notes_path=str(vault))


@pytest.fixture
def pages(agent, vault):
    """Write pages given as name and text."""

    def write_all(files):
        for name, text in files.items():
            write(vault / name, text)
        return agent

    return write_all


@pytest.fixture
def keeper(agent, home, monkeypatch):
    """The stand-in host with memory on, in its default vault."""
    keeper = NewerHermes(home, monkeypatch, memory=True)
    yield keeper
    keeper.settle()


@pytest.fixture
def clock(monkeypatch):
    """Set the local time that memory sees."""

    def set_to(moment):
        monkeypatch.setattr(recording, "now", datetime.fromisoformat(moment).astimezone)

    set_to("2026-03-14 12:00")
    return set_to


# Runs the real worker, with a text reader that misbehaves on request.
UNRULY_PYTHON = """#!{python}
import os, runpy, sys, time
sys.path[:] = {path!r}
import chardet

detect = chardet.detect

def unruly(data, **options):
    if data == b"crash":
        os.abort()
    if data == b"slow":
        time.sleep(0.6)
    if data == b"eat":
        hoard = b"x" * 400_000_000
    while data in (b"hang", b"eat") or (data.startswith(b"/") and not os.path.exists(data)):
        time.sleep(0.02)
    print("parsers print")
    return detect(data, **options)

chardet.detect = unruly
runpy.run_path(sys.argv[-1], run_name="__main__")
"""


@pytest.fixture
def unruly(home, tmp_path):
    script = write(tmp_path / "python", UNRULY_PYTHON.format(python=sys.executable, path=sys.path))
    script.chmod(0o755)
    return Library(home, Settings(worker_python=str(script)))


@pytest.fixture(
    params=[
        ("crash", "crashed", {}),
        ("hang", "timeout", {"SECONDS_PER_FILE": 3}),
        ("eat", "memory", {"MEMORY_PER_FILE": 250_000_000}),
    ],
    ids=lambda case: case[0],
)
def fault(request, monkeypatch):
    """Each text that makes the unruly reader fail, with the reason that its file then gets."""
    text, reason, limit = request.param
    for name, value in limit.items():
        monkeypatch.setattr(messages, name, value)
    return text, reason
