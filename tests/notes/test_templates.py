"""The templates that a vault's Obsidian settings name."""

import json

import pytest

TEMPLATE = """---
created: {{date}} {{time}}
---
# Boiler service
Boiler service engineer: [[{{engineer}}]]. Boiler service cost: [[<% tp.file.title %>]]
"""
NOTE = "# March\nMany errands. The engineer came for the boiler, and its service cost 90.\n"
TEMPLATER = "plugins/templater-obsidian/data.json"
NAMING = {
    "core": ("templates.json", {"folder": "Meta/Forms"}),
    "slashes and case": ("templates.json", {"folder": "/meta/forms/"}),
    "templater": (TEMPLATER, {"templates_folder": "Meta/Forms"}),
    "for a folder": (
        TEMPLATER,
        {"folder_templates": [{"folder": "Log", "template": "Meta/Forms/Boiler service.md"}]},
    ),
    "daily": ("daily-notes.json", {"folder": "Log", "template": "Meta/Forms/Boiler service"}),
}
PAGES = {"Meta/Forms/Boiler service.md": TEMPLATE, "Log/March.md": NOTE, "index.md": "[[March]]"}


def names(result):
    return [hit["name"] for hit in result["results"]]


@pytest.mark.parametrize(("name", "settings"), NAMING.values(), ids=NAMING)
def test_a_template_ranks_last_and_is_neither_hinted_nor_linted(pages, name, settings):
    agent = pages(PAGES | {f".obsidian/{name}": json.dumps(settings)})
    result = agent.call("search", query="boiler service cost")
    assert names(result) == ["March.md", "Boiler service.md"]
    assert "is a template" in result["results"][1]["note"]
    hint = agent.before_turn("what did my boiler service cost?")
    assert "cost 90" in hint and "Forms" not in hint
    assert not any(agent.command_line("lint").values())
    assert agent.call("stats")["notes"]["broken_front_matter"]["count"] == 0
    assert names(agent.call("search", query="boiler service template"))[0] == "Boiler service.md"
    assert "{{engineer}}" in agent.call("open", path="Boiler service")["text"]


@pytest.mark.parametrize(
    "settings",
    ['{"folder": "/"}', '{"folder": "Meta/Form"}', '{"folder": 3}', "[", "[" * 9000],
    ids=range(5),
)
def test_settings_that_name_no_folder_make_no_template(pages, settings):
    agent = pages(PAGES | {".obsidian/templates.json": settings})
    assert names(agent.call("search", query="boiler service"))[0] == "Boiler service.md"
    assert len(agent.command_line("lint")["dangling_links"]) == 2
