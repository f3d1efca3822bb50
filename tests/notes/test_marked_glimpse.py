"""A glimpse that the page marks with a pair of comments."""

import json

import pytest
from hermes_recall.extractors import markdown
from hermes_recall.extractors.model import Limits
from hermes_recall.recall.wiki.page import extract_facts

OPEN, CLOSE = "<!-- glimpse -->", "<!-- /glimpse -->"


@pytest.mark.parametrize(
    ("page", "glimpse"),
    [
        (f"---\ndescription: Old.\n---\n# A\nFirst.\n\n{OPEN}\nOne.\n\nTwo.\n{CLOSE}", "One. Two."),
        ("First. <!--GLIMPSE-->In a [[b|line]].<!--/glimpse--> Last.", "In a line."),
        (f"{OPEN}\r\n# Title\r\nText.\r\n{CLOSE}\r\n", "Title Text."),
        (f"{OPEN}\n{'Long. ' * 60}\n{CLOSE}", ("Long. " * 60).strip()),
        (f"{OPEN}\nNever closed.\n\nSecond.", "Never closed."),
        (f"{OPEN}\n{CLOSE}\n# A\nFirst.", "First."),
        (f"Rules.\n\n```md\n{OPEN}\n\nSample.\n{CLOSE}\n```\n`{OPEN}` to `{CLOSE}`", "Rules."),
    ],
)
def test_the_marked_text_is_the_glimpse(page, glimpse):
    document = markdown.read(page.encode(), Limits())
    assert ("glimpse", "", glimpse) in extract_facts(document)
    text = "".join(section.text for section in document.sections)
    assert text.lower().count("glimpse") == 4 * ("`" in page)


def test_the_markers_never_show(pages, vault):
    page = f"---\ntitle: Uma\n---\n{OPEN}\nUma tunes our piano.\n{CLOSE}\n\n# Uma\n\nShe rows.\n"
    agent = pages({"people/uma.md": page, "people/_about.md": f"{OPEN}\nFriends.\n{CLOSE}\n# All"})
    found = agent.call("search", query="tunes piano")
    assert found["results"][0]["glimpse"] == "Uma tunes our piano."
    assert found["results"][0]["folder_glimpse"] == "Friends."
    opened, hint = agent.call("open", path="uma"), agent.before_turn("who tunes our piano?")
    assert "Uma tunes our piano." in opened["text"] and "Uma tunes our piano." in hint
    assert "<!--" not in json.dumps([found, opened, hint])
