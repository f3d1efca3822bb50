"""Runs a real `hermes` in a scratch home, against a scripted model on loopback."""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import certifi
import pytest
from helpers import ROOT
from ruamel.yaml import YAML

INHERITED = ("PATH", "LANG", "LC_ALL", "TMPDIR", "TEMP", "TMP", "SYSTEMROOT")
OFFLINE = {
    "model_catalog": {"enabled": False},
    "security": {"allow_lazy_installs": False, "tirith_enabled": False},
    "auxiliary": {"title_generation": {"enabled": False}},
    "curator": {"enabled": False},
    "lsp": {"enabled": False},
    "agent": {"environment_probe": False},
}
# Set in the installed copy, so that a busy machine does not cost a test its hint.
LONGER_TIMEOUTS = [
    ("hermes/hinting.py", "HINT_SECONDS", 25),
    ("notes/vault.py", "HINT_SYNC_WAIT_SECONDS", 20),
    ("hermes/hooks.py", "OPENING_SECONDS", 25),
    ("hermes/dream_timer.py", "AFTER_TURN_SECONDS", 300),
    ("hermes/slash.py", "WAIT_SECONDS", 60),
    ("api/remote.py", "HINT_SECONDS", 14),
    ("api/remote.py", "OPENING_SECONDS", 14),
    ("api/remote.py", "DELIVERY_SECONDS", 14),
]


def hermes_programs():
    """The folder that holds `hermes` and its `python`."""
    own = ROOT / ".venv" / "hermes" / ("Scripts" if os.name == "nt" else "bin")
    for folder in (own, Path(sys.executable).parent):
        if any(folder.glob("hermes*")):
            return folder
    if os.environ.get("CI"):
        pytest.fail("hermes-agent 0.19.0 is not installed")
    return pytest.skip("needs hermes-agent 0.19.0, which scripts/run.py installs on Python < 3.14")


class ScriptedModel(ThreadingHTTPServer):
    """Makes the scripted tool calls, one a request, then says "done".

    It is also Hermes's proxy, and refuses to forward anything.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script, self.requests, self.strays = [], [], []
        self.dreamer = None  # answers a dream's messages
        self.chooser = None  # answers the messages that ask it to choose pages
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def answer(self, request):
        if request.get("tools"):
            self.requests.append(request)
        if "long-term memory" in str(request["messages"][0]["content"]) and not request.get(
            "tools"
        ):
            return {"role": "assistant", "content": self.dreamer(request["messages"])}, "stop"
        if "<recall-glimpses>" in str(request["messages"][-1]["content"]):
            return {"role": "assistant", "content": self.chooser(request["messages"])}, "stop"
        if not (self.script and request.get("tools")):
            return {"role": "assistant", "content": "done"}, "stop"
        step = self.script.pop(0)
        name, arguments = step(request["messages"]) if callable(step) else step
        function = {"name": name, "arguments": json.dumps(arguments)}
        call = {
            "index": 0,
            "id": f"c{len(self.requests)}",
            "type": "function",
            "function": function,
        }
        return {"role": "assistant", "tool_calls": [call]}, "tool_calls"


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def serve(self):
        body = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        if self.path != "/v1/chat/completions":
            self.server.strays += [] if self.path.startswith("/") else [self.path]
            return self.send_error(404)
        request = json.loads(body)
        message, finish = self.server.answer(request)
        streams = request.get("stream")
        choice = {"index": 0, "finish_reason": finish, "delta" if streams else "message": message}
        reply = json.dumps({"id": "m", "created": 0, "model": "mock", "choices": [choice]})
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if streams else "application/json")
        self.end_headers()
        return self.wfile.write(
            (f"data: {reply}\n\ndata: [DONE]\n\n" if streams else reply).encode()
        )

    do_GET = do_POST = do_CONNECT = serve


class RealHermes:
    def __init__(self, home, user, model):
        self.programs, self.home, self.user, self.model = hermes_programs(), home, user, model
        home.mkdir(parents=True, exist_ok=True)
        endpoint = {"provider": "custom", "default": "mock", "base_url": f"{model.url}/v1"}
        sizes = dict.fromkeys(["context_length", "ollama_num_ctx"], 200_000)
        config = OFFLINE | {"model": endpoint | sizes | {"api_key": "none"}}
        config["plugins"] = {"entries": {"recall": {"settings": {"ocr": False}}}}
        YAML().dump(config, home / "config.yaml")
        # Hermes loads every authority's certificate for each HTTP client, a quarter of a turn.
        first, end, _ = certifi.contents().partition("-----END CERTIFICATE-----\n")
        (home / "one.pem").write_text(first + end)
        # Two lookups have no switch, and fresh cache files keep them from being tried.
        (home / "models_dev_cache.json").write_text('{"mock": {"models": {}}}')
        stamp = {"ts": time.time(), "behind": 0, "rev": None, "ver": "0.19.0"}
        (home / ".update_check").write_text(json.dumps(stamp))

    def set(self, **settings):
        config = YAML().load(self.home / "config.yaml")
        config["plugins"]["entries"]["recall"]["settings"].update(settings)
        YAML().dump(config, self.home / "config.yaml")

    def install(self, repository):
        """Copies an earlier install, with its bytecode, since each costs as much as a turn."""
        plugin, earlier = self.home / "plugins/recall", repository.with_name("installed")
        if not earlier.exists():
            self.run_installer(repository)
            self.run(
                "-m", "compileall", "-q", plugin / "recall", plugin / "extractors", program="python"
            )
            shutil.copytree(plugin, earlier, ignore=shutil.ignore_patterns(".git"))
            return
        shutil.copytree(earlier, plugin)
        config = YAML().load(self.home / "config.yaml")
        config["plugins"].setdefault("enabled", []).append("recall")
        YAML().dump(config, self.home / "config.yaml")

    def run_installer(self, repository):
        self.run("plugins", "install", repository.as_uri(), "--enable")
        for module, name, seconds in LONGER_TIMEOUTS:
            path = self.home / "plugins/recall/recall" / module
            source = path.read_text("utf-8")
            assert re.search(rf"\b{name}\b", source), f"{module} has no {name}"
            path.write_text(f"{source}{name} = {seconds}\n", "utf-8")

    def environment(self):
        variables = {name: os.environ[name] for name in INHERITED if name in os.environ}
        variables |= dict.fromkeys(["HOME", "USERPROFILE"], str(self.user))
        variables |= dict.fromkeys(["HTTP_PROXY", "HTTPS_PROXY"], self.model.url)
        variables |= {"HERMES_HOME": str(self.home), "NO_PROXY": "127.0.0.1"}
        variables["SSL_CERT_FILE"] = str(self.home / "one.pem")
        return {**variables, "AWS_EC2_METADATA_DISABLED": "true"}

    def run(self, *words, program="hermes", check=True):
        done = subprocess.run(
            [self.programs / program, *map(str, words)],
            env=self.environment(),
            cwd=self.user,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=240,
        )
        assert not (check and done.returncode), done.stdout + done.stderr
        return done

    def python(self, code, *arguments):
        """Run code inside Hermes's interpreter, and return the JSON of its last line."""
        return json.loads(
            self.run("-c", code, *arguments, program="python").stdout.splitlines()[-1]
        )

    def turn(self, message, *script):
        """The user's message as the model saw it, and the results of the scripted calls."""
        self.model.script = list(script)
        self.run("-z", message)
        assert not self.model.script and not self.model.strays
        messages = self.model.requests[-1]["messages"]
        results = [json.loads(each["content"]) for each in messages if each["role"] == "tool"]
        return next(each["content"] for each in messages if each["role"] == "user"), results
