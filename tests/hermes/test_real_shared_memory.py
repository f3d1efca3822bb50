"""Two homes of hermes-agent 0.19.0, and a server that is stopped and started between turns."""

import shutil
import socket
import subprocess

import pytest
from helpers import RECALL, write
from hermes_recall.recall import Settings
from hermes_recall.recall.memory.turns.journal import Journal
from hermes_recall.recall.profile import Profile
from real_hermes import RealHermes, ScriptedModel
from serving import serving

pytestmark = pytest.mark.hermes

SAID, ASKED = "My sister Ingrid breeds huskies.", "What does my sister Ingrid do?"


def test_two_homes_share_one_memory(user, repository):
    server, settings = user / "server", "{memory: true, ocr: false}"
    write(server / "config.yaml", f"plugins: {{entries: {{recall: {{settings: {settings}}}}}}}")
    write(server / "plugin-data/recall/recall-notes/memory/profile.md", "- Ida is a nurse.")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with ScriptedModel() as model:
        laptop, desktop = (RealHermes(user / name, user, model) for name in ("laptop", "desktop"))
        laptop.install(repository)
        laptop.set(memory=True, server_url=f"http://127.0.0.1:{port}")
        for home in (server, laptop.home):
            write(home / "plugin-data/recall/recall-token", "a long enough token")
        shutil.copytree(laptop.home, desktop.home, dirs_exist_ok=True)
        laptop.turn(SAID)
        with serving(server, "--allow-write", port=port):
            stats = subprocess.check_output([*RECALL, "stats"], env=laptop.environment(), text=True)
        assert "1 session kept" in stats and "`hermes recall serve`" in stats
        with serving(server, "--allow-write", port=port):
            message, _ = desktop.turn(ASKED)
        model.shutdown()
    assert "Ida is a nurse" in message and "huskies" in message
    journal = Journal(Profile(server, Settings(memory=True)))
    assert [turn.message for day in journal.days() for turn in journal.turns(day)] == [SAID, ASKED]
    assert [each.name for each in (desktop.home / "plugin-data/recall").glob("*/")] == [
        "recall-queue"
    ]
