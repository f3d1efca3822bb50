"""`recall doctor`: each fault is named with its mending, and nothing is changed."""

import json
import os
import shlex
import shutil
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from helpers import ROOT, posix_only, write
from hermes_recall.recall import Settings
from hermes_recall.recall.cli import main
from hermes_recall.recall.doctor import dependencies
from hermes_recall.recall.doctor.hermes import hermes
from hermes_recall.recall.profile import Profile
from real_hermes import OFFLINE, RealHermes, ScriptedModel


@pytest.fixture
def doctor(capsys, home, tmp_path, monkeypatch):
    """Gives the findings by check and status. There is no Hermes."""
    monkeypatch.setattr(shutil, "which", lambda *names, **options: None)

    def run(*flags, **settings):
        entries = {"recall": {"settings": {"ocr": False} | settings}}
        write(home / "config.yaml", json.dumps({"plugins": {"entries": entries}}))
        before = files_in(home)
        status = main(["doctor", "--json", *flags])
        checks = json.loads(capsys.readouterr().out)["checks"]
        assert files_in(home) == before
        assert status == (2 if any(each["status"] == "fault" for each in checks) else 0)
        return {(each["check"], each["status"]): each for each in checks}

    return run


def files_in(folder):
    return {p: (p.stat().st_mode, p.is_file() and p.read_bytes()) for p in folder.rglob("*")}


def faults(found):
    return [check for check, status in found if status == "fault"]


def test_a_new_install_and_an_offline_folder_are_no_faults(doctor, indexed, docs):
    found = doctor()
    assert not faults(found)
    assert {("workers", "ok"), ("index", "note"), ("hermes", "note")} <= found.keys()
    indexed({"a.txt": "quagga"})
    shutil.rmtree(docs)
    found = doctor()
    assert not faults(found) and "1 file in 1 folder" in found["index", "ok"]["detail"]
    assert str(docs) in found["folders", "note"]["fix"]


def test_an_old_index_is_not_migrated_and_a_newer_or_damaged_one_is_a_fault(doctor, data):
    data.mkdir(mode=0o700, parents=True)
    path = data / "recall-index.sqlite3"
    with closing(sqlite3.connect(path)) as db:
        db.executescript((ROOT / "tests/released/format_1.sql").read_text("utf-8"))
    assert "format 1" in doctor()["index", "note"]["detail"]
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 99")
    assert "newer" in doctor()["index", "fault"]["detail"]
    write(path, path.read_bytes()[:5000] + b"\xff" * 50_000)
    assert doctor()["index", "fault"]["fix"] == "recall index --rebuild"


def test_wrong_and_misspelt_settings(doctor, home, capsys):
    found = doctor(max_hints="many", max_file=3)
    assert faults(found) == ["settings"] and ("workers", "ok") in found
    assert "settings.max_hints 3" in found["settings", "fault"]["fix"]
    assert "max_files" in found["settings", "note"]["fix"]
    assert faults(doctor(worker_python=str(home / "none"))) == ["workers"]
    write(home / "config.yaml", "plugins: [\napi_key: hunter2")
    assert main(["doctor", "--install"]) == 2
    out = capsys.readouterr().out
    assert "near line" in out and "hunter2" not in out and out.endswith("1 fault found.\n")


@posix_only
def test_the_command_for_an_open_data_folder_mends_it(doctor, data):
    data.mkdir(parents=True)
    data.chmod(0o755)
    subprocess.run(shlex.split(doctor("--install")["data", "fault"]["fix"]), check=True)
    assert not faults(doctor("--install"))


def test_a_package_outside_its_range_is_named(monkeypatch):
    wanted = ["pytest<1", "no-such-package>=2", "lxml", "other; python_version < '3'"]
    monkeypatch.setattr(dependencies, "wanted", lambda: wanted)
    lacks, install = dependencies.problem()
    assert lacks == f"pytest is {pytest.__version__}, not <1, no-such-package is missing"
    assert shlex.split(install)[-2:] == wanted[:2]


def test_it_runs_with_no_dependency_installed(home):
    write(home / "config.yaml", "{}")
    code = f"""if True:
        import sys, types
        sys.modules["plugin"] = plugin = types.ModuleType("plugin")
        plugin.__path__ = [{str(ROOT)!r}]
        from plugin.recall.cli import main
        sys.exit(main(["doctor", "--json"]))"""
    done = subprocess.run([sys.executable, "-S", "-c", code], capture_output=True, text=True)
    [fault] = [each for each in json.loads(done.stdout)["checks"] if each["status"] == "fault"]
    assert (done.returncode, done.stderr, fault["check"]) == (2, "", "dependencies")
    assert "pypdfium2>=" in fault["fix"]


def test_a_server_takes_the_place_of_the_index(doctor, monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(200 if self.headers["Authorization"] == "Bearer right" else 401)
            self.end_headers()
            self.wfile.write(b"{}")

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        found = {}
        for token in ("right", "wrong"):
            threading.Thread(target=server.handle_request, daemon=True).start()
            monkeypatch.setenv("RECALL_TOKEN", token)
            found |= doctor(server_url=f"http://127.0.0.1:{server.server_port}")
    assert ("server", "ok") in found and "RECALL_TOKEN" in found["server", "fault"]["detail"]
    assert not {"index", "workers"} & {check for check, _ in found}


@posix_only
def test_what_hermes_says_of_the_plugin(home, tmp_path, monkeypatch):
    program = write(tmp_path / "hermes", f'#!/bin/sh\necho "[other] hello"; cat "{tmp_path}/$1"')
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")

    def view(status, source="git", **config):
        plugin = {"name": "recall", "status": status, "version": "0.1.0", "source": source}
        write(tmp_path / "plugins", json.dumps([plugin] if status else [], indent=2))
        write(home / "config.yaml", json.dumps({"model": "any"} | config))
        return [(each.status, each.fix) for each in hermes(Profile(home, Settings()))]

    assert [status for status, _ in view("")] == ["note"]
    assert [status for status, _ in view("", memory={"provider": "recall"})] == ["fault"]
    assert view("disabled") == [("fault", "hermes plugins enable recall")]
    assert view("enabled")[0] == ("fault", "hermes plugins update recall")
    check = {"check": "dependencies", "status": "fault", "detail": "", "fix": "its command"}
    write(tmp_path / "recall", json.dumps({"version": "0.1.0", "checks": [check]}))
    assert view("enabled")[0] == ("fault", "its command")
    write(tmp_path / "recall", json.dumps({"version": "0.1.0", "checks": []}))
    *found, tab = view(
        "enabled",
        "entrypoint",
        agent={"disabled_toolsets": ["recall"]},
        known_plugin_toolsets={"slack": ["recall"], "cli": ["recall"]},
        platform_toolsets={"cli": ["recall"]},
    )
    assert found == [
        ("ok", ""),
        ("fault", "hermes tools enable recall"),
        ("note", "hermes tools enable recall --platform slack"),
    ]
    assert tab[0] == "note" and "hermes plugins install" in tab[1]
    write(home / "plugins/recall/plugin.yaml", "name: recall\nauthor: another")
    [(status, fix)] = view("enabled")
    assert status == "fault" and fix.startswith("hermes plugins remove recall\n")


@pytest.mark.hermes
def test_real_hermes_answers_for_its_own_python(home, user, repository, monkeypatch):
    with ScriptedModel() as model:
        real = RealHermes(home, user, model)
        shutil.copytree(repository, home / "plugins/recall", ignore=shutil.ignore_patterns(".git"))
        write(home / "config.yaml", json.dumps(OFFLINE | {"plugins": {"enabled": ["recall"]}}))
        for name, value in (real.environment() | {"PATH": str(real.programs)}).items():
            monkeypatch.setenv(name, value)
        found = [each[:2] for each in hermes(Profile(home, Settings()))]
        model.shutdown()
    assert found == [("hermes", "ok"), ("dashboard", "ok")]
