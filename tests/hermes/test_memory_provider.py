"""recall as `memory.provider`, and beside another provider."""

import ast
import importlib
import json
import tomllib

import hermes_recall
import pytest
from helpers import ROOT, write
from hermes_recall.recall import Settings
from hermes_recall.recall.cli import main
from hermes_recall.recall.doctor.settings import settings as check_settings
from hermes_recall.recall.doctor.settings import usable_settings
from hermes_recall.recall.hermes.config import current_settings
from hermes_recall.recall.memory.turns.journal import Journal
from hermes_recall.recall.profile import Profile
from newer_hermes import IsolatedHermes, NewerHermes, ProviderContext
from real_hermes import RealHermes, ScriptedModel
from ruamel.yaml import YAML

CHOSEN = {"memory": {"provider": "recall"}}
MARKERS = ("MemoryProvider", "register_memory_provider")


def kept(home):
    journal = Journal(Profile(home, Settings(memory=True)))
    return [turn for day in journal.days() for turn in journal.turns(day)]


@pytest.mark.parametrize(
    ("provider", "setting", "is_on"),
    [
        ("recall", None, True),
        ("recall", "", True),
        ("recall", False, False),
        ("recall", "false", False),
        ("holographic", None, False),
        ("holographic", True, True),
        (None, None, False),
    ],
)
def test_the_provider_turns_memory_on_wherever_settings_are_read(
    host, home, capsys, provider, setting, is_on
):
    host.config, host.settings = {"memory": {"provider": provider}}, {"memory": setting}
    write(home / "config.yaml", json.dumps(host.whole_config()))
    main(["config", "--json"])
    assert json.loads(capsys.readouterr().out)["settings"]["memory"] is is_on
    read = [current_settings(host), current_settings(None), usable_settings(home)]
    assert [each.memory for each in read] == [is_on] * 3
    [finding] = check_settings(Profile(home, Settings.load(home)), None)
    assert finding.fix.endswith("memory true") is (provider == "recall" and not is_on)


@pytest.mark.parametrize("kind", [NewerHermes, IsolatedHermes])
def test_listing_the_providers_registers_nothing_else_and_loads_little(kind, home, monkeypatch):
    host = kind(home, monkeypatch)
    assert host.tools and not host.memory_providers
    before = dict(host.tools), dict(host.hooks), host.command
    provider, imported = host.load_provider()
    assert (provider.name, provider.get_tool_schemas()) == ("recall", [])
    assert (host.tools, host.hooks, host.command) == before and not home.exists()
    assert not {".recall.hermes.plugin", ".recall.api", ".recall.memory"} & {*imported}
    assert not {"prefetch", "sync_turn", "system_prompt_block"} & {*dir(provider)}


def test_a_wheel_is_offered_as_a_provider_and_still_loads_as_a_plugin(host):
    groups = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["entry-points"]
    for module in (groups["hermes_agent.memory_providers"]["recall"], hermes_recall.__name__):
        importlib.import_module(module).register(context := ProviderContext(host))
        assert context.memory_provider.name == "recall"
    # Newer Hermes loads no tools from an entry point whose source has either word.
    plugin = importlib.import_module(groups["hermes_agent.plugins"]["recall"])
    source = plugin.__loader__.get_source(plugin.__name__)
    assert callable(plugin.register) and not any(word in source for word in MARKERS)


def test_newer_installers_do_not_take_it_for_a_provider_alone():
    nodes = [n for path in ROOT.glob("*.py") for n in ast.walk(ast.parse(path.read_bytes()))]
    names = {getattr(node, "attr", None) or getattr(node, "id", None) for node in nodes}
    assert names.isdisjoint(MARKERS)
    assert YAML(typ="safe").load(ROOT / "plugin.yaml")["kind"] == "standalone"


@pytest.mark.parametrize(
    ("plugins", "settings", "mending"),
    [
        ({}, {}, "hermes plugins enable recall"),
        ({"enabled": '["recall"]'}, {}, "hermes plugins enable recall"),
        ({"enabled": ["recall"], "disabled": ["recall"]}, {}, "hermes plugins enable recall"),
        ({"enabled": ["recall"]}, {"memory": False}, "settings.memory true"),
        ({"enabled": ["recall"]}, {"max_hints": "many"}, "max_hints"),
    ],
)
def test_a_provider_that_cannot_work_says_how_to_mend_it(host, capsys, plugins, settings, mending):
    host.config, host.settings = CHOSEN | {"plugins": plugins}, settings
    provider, _ = host.load_provider()
    assert not provider.is_available() and mending in provider.unavailable_reason()
    assert mending in provider.get_status_config({})["memory"]
    assert capsys.readouterr().err.count(mending) == (not settings)


def test_setup_enables_the_plugin_and_leaves_the_rest(host, home, capsys):
    plugins = {"enabled": ["other"], "disabled": ["recall", "unwanted"]}
    host.config = {"memory": {"provider": "honcho", "nudge_interval": 5}, "plugins": plugins}
    provider, _ = host.load_provider()
    assert capsys.readouterr().err == ""
    provider.post_setup(str(home), host.whole_config())
    assert host.config["memory"] == {"provider": "recall", "nudge_interval": 5}
    assert host.config["plugins"]["enabled"] == ["other", "recall"]
    assert host.config["plugins"]["disabled"] == ["unwanted"]
    assert provider.is_available() and "It replaces honcho" in capsys.readouterr().out
    host.turn("My dentist is Dr Okafor.")
    assert [turn.message for turn in kept(home)] == ["My dentist is Dr Okafor."]
    host.settings["server_url"] = "http://127.0.0.1:1"
    provider.post_setup(str(home), host.whole_config())
    assert "sent to the server" in capsys.readouterr().out
    host.settings["memory"] = False
    provider.post_setup(str(home), host.whole_config())
    assert "remembers nothing" in capsys.readouterr().out and host.settings["memory"] is False


BESIDE_AND_THEN_CHOSEN = """
import contextlib, io, json, sys
from hermes_cli.config import load_config, save_config
from hermes_cli.memory_setup import cmd_setup_provider, cmd_status
from hermes_cli.plugins import discover_plugins
from plugins.memory.holographic.store import MemoryStore
from run_agent import AIAgent

def printed(command, argument=None):
    with contextlib.redirect_stdout(io.StringIO()) as text:
        command(argument)
    return text.getvalue()

discover_plugins()
MemoryStore().add_fact("The dentist has a zanzibar parrot")
for message in ("My dentist is Dr Okafor.", "Who is my dentist?"):
    agent = AIAgent(base_url=sys.argv[1], api_key="none", model="mock", quiet_mode=True)
    agent.run_conversation(message)
said = [printed(cmd_status)]
config = load_config()
config["memory"]["provider"], config["plugins"]["enabled"] = "recall", []
del config["plugins"]["entries"]["recall"]["settings"]["memory"]
save_config(config)
said += [printed(cmd_status), printed(cmd_setup_provider, "recall"), printed(cmd_status)]
print(json.dumps(said))
"""


@pytest.mark.hermes
def test_real_hermes_beside_holographic_and_then_in_its_place(
    home, user, repository, library, demo
):
    library.index(demo)
    with ScriptedModel() as model:
        hermes = RealHermes(home, user, model)
        hermes.set(memory=True, auto_dream=False)
        with (home / "config.yaml").open("a") as config:
            config.write("memory: {provider: holographic}\n")
        hermes.run_installer(repository)
        beside, by_hand, setup, chosen = hermes.python(BESIDE_AND_THEN_CHOSEN, f"{model.url}/v1")
        both = model.requests[-1]
        question = "Who is my dentist? And how much do we still owe on Acme's March invoice?"
        sent, [found] = hermes.turn(question, ("recall_search", {"query": "landlord"}))
        alone = model.requests[-1]
        model.shutdown()
    assert "holographic  (local) ← active" in beside and "• recall" in beside
    assert "not available" in by_hand and "hermes plugins enable recall" in by_hand
    assert "are on" in setup and "memory: on" in chosen and "available ✓" in chosen

    assert all(w in both["messages"][-1]["content"] for w in ("zanzibar parrot", "Dr Okafor"))
    assert {"fact_store", "recall_search"} <= {each["function"]["name"] for each in both["tools"]}
    assert [turn.message for turn in kept(home)] == [
        "My dentist is Dr Okafor.",
        "Who is my dentist?",
        question,
    ]
    assert "zanzibar" not in str(kept(home))

    assert sent.count("Dr Okafor") == 1 and "acme-invoice-2026-03.pdf" in sent and found["count"]
    assert "<memory-context>" not in sent and "Okafor" not in alone["messages"][0]["content"]
    tools = [each["function"]["name"] for each in alone["tools"]]
    assert tools.count("recall_note") == 1 and "fact_store" not in tools
