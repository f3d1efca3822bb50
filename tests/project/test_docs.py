"""The manifest and the docs are held to what the code declares."""

import json
import re
import tomllib
from dataclasses import fields

import hermes_recall.recall
import pytest
from helpers import ROOT, write
from hermes_recall.extractors.formats import FORMATS
from hermes_recall.recall import Settings, results
from hermes_recall.recall.api.tools import TOOLS
from hermes_recall.recall.cli import main
from hermes_recall.recall.privacy.policy import RULES
from hermes_recall.recall.support.skip_reasons import REASONS
from newer_hermes import NewerHermes
from ruamel.yaml import YAML

MANIFEST = YAML(typ="safe").load(ROOT / "plugin.yaml")
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
DEFAULTS = json.loads(json.dumps({each.name: each.default for each in fields(Settings)}))


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def section(text, heading):
    return text.split(f"# {heading}\n")[1].split("\n#")[0]


def unmentioned(words, text):
    return [word for word in words if f"`{word}`" not in text]


def test_the_manifest_lists_what_is_registered(home, user, monkeypatch):
    host = NewerHermes(home, monkeypatch, notes_path=str(user), memory=True)
    assert MANIFEST["provides_tools"] == list(host.tools)
    assert MANIFEST["provides_hooks"] == list(host.hooks)
    assert sorted(host.skills.values()) == sorted(ROOT.glob("skills/*/SKILL.md"))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    tab = json.loads((ROOT / "dashboard/manifest.json").read_text("utf-8"))
    assert MANIFEST["version"] == tab["version"] == project["version"]


def test_the_manifest_and_the_reference_have_every_setting_with_its_default():
    assert {key: each["default"] for key, each in MANIFEST["config_schema"].items()} == DEFAULTS
    rows = re.findall(r"^\| `(\w+)` \| `(.*?)` \|", section(page("reference.md"), "Settings"), re.M)
    assert {key: json.loads(default) for key, default in rows} == DEFAULTS


@pytest.mark.parametrize("tool", TOOLS, ids=lambda tool: tool.name)
def test_the_reference_has_every_argument_and_field(tool):
    text = section(page("reference.md"), f"`{tool.name}`")
    shapes = {
        "index": [results.IndexResult],
        "search": [results.SearchResult, results.Hit],
        "list": [results.ListResult, results.Row, results.Group],
        "open": [results.OpenResult],
        "stats": [results.Stats, results.PathStatus, results.Lint],
        "forget": [results.ForgetResult],
        "note": [results.NoteResult],
    }[tool.verb]
    keys = {key for shape in shapes for key in shape.__annotations__} - {"note"}
    assert unmentioned([*keys, *(each.name for each in tool.arguments)], text) == []


def test_every_format_reason_and_rule_is_documented():
    assert [f for f in FORMATS if f"| {f.extensions} |" not in page("formats.md")] == []
    assert unmentioned(REASONS, page("formats.md")) == []
    assert unmentioned(RULES, page("privacy.md")) == []


def test_the_python_example_runs_and_the_public_names_are_as_said(library, docs, capsys):
    text = section(page("reference.md"), "Python")
    write(docs / "a.txt", "The boiler warranty runs for five years.")
    exec(re.search(r"```python\n(.*?)```", text, re.S)[1])
    assert capsys.readouterr().out == "The boiler warranty runs for five years.\n"
    assert unmentioned(hermes_recall.recall.__all__, text) == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for target, anchor in re.findall(
        r"\]\((?!https?:|file:)([^)#]*)#?([^)]*)\)", path.read_text("utf-8")
    ):
        text = (path.parent / (target or path.name)).read_text("utf-8", "replace")  # or a picture
        headings = re.findall(r"^#+ (.*)", text.lower(), re.M)
        assert not anchor or anchor in [re.sub(r"[',`]", "", h).replace(" ", "-") for h in headings]


def test_the_reference_has_every_command_with_its_flags(capsys):
    def help_of(*words):
        with pytest.raises(SystemExit):
            main([*words, "--help"])
        return capsys.readouterr().out

    verbs = re.findall(r"^    (\w+)", help_of(), re.M)
    assert {"search", "serve"} <= set(verbs)
    for verb in verbs:
        [usage] = re.findall(rf"^(?:hermes )?recall {verb}\b.*", page("reference.md"), re.M)
        flags = re.findall(r"\[(--[\w-]+)", help_of(verb))
        assert re.findall(r"--[\w-]+", usage) == [flag for flag in flags if flag != "--json"]
