"""A stand-in for what only Hermes after 0.19 has.

Checked against the upstream source of `agent/context_references.py`, `PluginContext` in
`hermes_cli/plugins.py`, `plugins/memory/` and `gateway/session_context.py`, as of December 2026. It
keeps the habits that matter to us: a target is one word unless quoted, trailing punctuation is
dropped, the token stays in the message, `get_config` applies no defaults, the home is a context
variable, and a plugin's context can register a memory provider too.
"""

import abc
import argparse
import asyncio
import importlib.util
import io
import json
import re
import sys
from contextlib import redirect_stdout, suppress
from contextvars import Context, ContextVar
from dataclasses import dataclass
from types import ModuleType

import hermes_recall
import timers
from helpers import ROOT

TOKEN = re.compile(r"""(?<![\w/])@recall:(`[^`\n]+`|"[^"\n]+"|'[^'\n]+'|\S+)""")


class ContextReferenceProvider(abc.ABC):
    prefix = ""
    description = ""

    @abc.abstractmethod
    async def autocomplete(self, query, *, limit=10): ...

    @abc.abstractmethod
    async def expand(self, target): ...


@dataclass
class ContextCompletionItem:
    text: str
    display: str = ""
    meta: str = ""


class MemoryProvider(abc.ABC):
    @property
    @abc.abstractmethod
    def name(self): ...

    @abc.abstractmethod
    def is_available(self): ...

    @abc.abstractmethod
    def initialize(self, session_id, **told): ...

    @abc.abstractmethod
    def get_tool_schemas(self): ...


class SessionDB:
    """Hermes's store, read from a file of JSON: its sessions, each with its `messages`."""

    def __init__(self, path, read_only):
        unset = {"parent_session_id": None, "ended_at": None, "end_reason": None}
        self.sessions = {row["id"]: unset | row for row in json.loads(path.read_bytes())}

    def list_sessions_rich(self, limit, include_children, include_archived, compact_rows):
        return list(self.sessions.values())

    def get_messages(self, session_id, include_inactive):
        rows = enumerate(self.sessions[session_id]["messages"])
        return [{"id": number, "session_id": session_id, **row} for number, row in rows]

    def list_gateway_sessions(self, platform, active_only):
        return []

    def close(self):
        pass


class ProviderContext:
    """What `register` is given by the loader of providers, which forwards all else to the host."""

    def __init__(self, host):
        self.host, self.memory_provider = host, None

    def register_memory_provider(self, provider):
        self.memory_provider = provider

    def __getattr__(self, name):
        if name.startswith("register_") or isinstance(self.host, IsolatedHermes):
            return getattr(self.host, name)
        raise AttributeError(name)


class NewerHermes:
    """The context that `register` is given, and the host that then calls what was registered."""

    def __init__(self, home, monkeypatch, **settings):
        self.home = ContextVar("home", default=home)
        self.settings, self.session = {"refresh_on_start": False, "ocr": False} | settings, {}
        self.tools, self.schemas, self.hooks, self.skills = {}, {}, {}, {}
        self.histories, self.llm = {}, None
        self.config, self.memory_providers = {}, []
        modules = {
            "agent": {},
            "agent.memory_provider": {"MemoryProvider": MemoryProvider},
            "agent.context_references": {
                "ContextReferenceProvider": ContextReferenceProvider,
                "ContextCompletionItem": ContextCompletionItem,
            },
            "gateway": {},
            "gateway.session_context": {
                "get_session_env": lambda name, default="": self.session.get(name, default)
            },
            "hermes_cli": {},
            "hermes_cli.config": {
                "load_config_readonly": self.whole_config,
                "save_config": lambda config: self.config.update(config),
            },
            "hermes_state": {"SessionDB": SessionDB},
            "hermes_constants": {
                "get_hermes_home": self.home.get,
                "get_default_hermes_root": lambda: home,
            },
        }
        for name, members in modules.items():
            monkeypatch.setitem(sys.modules, name, ModuleType(name))
            vars(sys.modules[name]).update(members)
        hermes_recall.register(self)

    def get_config(self, key, default=None):
        return self.settings.get(key, default)

    def whole_config(self):
        entries = {"entries": {"recall": {"settings": self.settings}}}
        return self.config | {"plugins": self.config.get("plugins", {}) | entries}

    def register_memory_provider(self, provider):
        self.memory_providers.append(provider)

    def load_provider(self):
        """The provider, from a second copy of the code, and the modules that it imported."""
        name, context = "_hermes_user_memory.recall__source_0", ProviderContext(self)
        spec = importlib.util.spec_from_file_location(name, ROOT / "__init__.py")
        sys.modules["_hermes_user_memory"] = ModuleType("_hermes_user_memory")
        sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(sys.modules[name])
            sys.modules[name].register(context)
            context.memory_provider.is_available()
        finally:
            imported = [each for each in sys.modules if each.startswith("_hermes_user_memory")]
            for each in imported:
                del sys.modules[each]
        return context.memory_provider, [each.removeprefix(name) for each in imported]

    def register_tool(self, name, toolset, schema, handler):
        self.tools[name], self.schemas[name] = handler, schema

    def register_hook(self, name, callback):
        self.hooks[name] = callback

    def register_command(self, name, handler, description, args_hint):
        self.command = handler

    def register_cli_command(self, name, help, setup_fn, handler_fn):
        self.cli = setup_fn, handler_fn

    def register_skill(self, name, path, description):
        self.skills[name] = path

    def register_context_reference(self, provider):
        assert isinstance(provider, ContextReferenceProvider) and provider.prefix == "recall"
        self.provider = provider

    def call(self, verb, **arguments):
        return json.loads(self.tools[f"recall_{verb}"](arguments, task_id="t", session_id="s"))

    def slash(self, line, **told):
        return asyncio.run(self.command(line, **told))

    def before_turn(self, message, session_id="s", platform="cli", history=None, sender=""):
        """What the hook adds to a message. With no history given, it is what was added before."""
        if history is None:
            history = self.histories.setdefault(session_id, [])
            added = self.before_turn(message, session_id, platform, history, sender)
            history += [{"role": "user", "content": "", "api_content": added}] * bool(added)
            return added
        added = self.hooks["pre_llm_call"](
            user_message=message,
            session_id=session_id,
            platform=platform,
            conversation_history=list(history),
            is_first_turn=not history,
            sender_id=sender,
        )
        return added["context"] if added else ""

    def turn(self, message, reply="Noted.", session_id="s", platform="cli", sender="", tools=()):
        """A whole turn, with tools given as name and result. Returns what the hook added."""
        history = self.histories.setdefault(session_id, [])
        added = self.before_turn(message, session_id, platform, history, sender)
        history.append({"role": "user", "content": message})
        if added:
            history[-1]["api_content"] = f"{message}\n\n{added}"
        for name, result in tools:
            call = {"id": str(len(history)), "function": {"name": name, "arguments": "{}"}}
            history.append({"role": "assistant", "tool_calls": [call]})
            history.append({"role": "tool", "tool_call_id": call["id"], "content": result})
        history.append({"role": "assistant", "content": reply})
        self.hooks["post_llm_call"](
            user_message=message,
            assistant_response=reply,
            conversation_history=list(history),
            session_id=session_id,
            platform=platform,
        )
        self.settle()
        return added

    def settle(self):
        timers.settle()

    def command_line(self, *words):
        parser = argparse.ArgumentParser()
        self.cli[0](parser)
        with redirect_stdout(io.StringIO()) as printed, suppress(SystemExit):
            self.cli[1](parser.parse_args([*words, "--json"]))
        return json.loads(printed.getvalue())

    def expanded(self, message):
        """The message after the host has expanded its references."""
        blocks = []
        for token in TOKEN.finditer(message):
            target = token[1].rstrip(",.;!?")
            if target[0] == target[-1] and target[0] in "`\"'":
                target = target[1:-1]
            blocks.append(f"📌 {token[0]} (1 tokens)\n{asyncio.run(self.provider.expand(target))}")
        return "\n\n".join([message, "--- Attached Context ---", *blocks]) if blocks else message


class IsolatedHermes(NewerHermes):
    """With `plugins.isolation: host`, after `plugin_host*.py` and `run_inbound_hooks.py`.

    No session variable or context reaches the plugin, an event is a plain record, and a command is
    given only its arguments.
    """

    def __init__(self, home, monkeypatch, **settings):
        monkeypatch.setenv("HERMES_PLUGIN_HOST_PROCESS", "1")
        super().__init__(home, monkeypatch, **settings)

    def register_hook(self, name, callback):
        self.hooks[name] = lambda **told: Context().run(callback, **told)

    def arrive(self, text, user="1", kind="dm"):
        source = {"platform": "telegram", "chat_type": kind, "user_id": user, "chat_id": kind}
        self.hooks["pre_gateway_dispatch"](event={"text": text, "source": source}, gateway=object())

    def chat(self, text, user="1", kind="dm"):
        """A command's answer; or a message as the model sees it, and what it gets from a search."""
        self.arrive(text, user, kind)
        if text.startswith("/recall"):
            return self.slash(text.removeprefix("/recall").strip())
        message, session = self.expanded(text), f"{kind}{user}"
        added = self.before_turn(message, session, "telegram", sender=user)
        return message + added, self.tools["recall_search"]({"query": text}, session_id=session)
