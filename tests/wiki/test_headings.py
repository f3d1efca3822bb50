"""Citations, links and lint agree on what a heading is."""

import pytest
from hermes_recall.extractors import markdown
from hermes_recall.extractors.common.markdown_blocks import parse_markdown
from hermes_recall.extractors.model import Limits
from hermes_recall.recall.wiki import facts
from hermes_recall.recall.wiki.links import heading_key
from hermes_recall.recall.wiki.page import extract_facts

CASES = {
    "HTML comment": ("<!--\n# Old\n\nOlder\n---\n-->\n# New\ntext", ["New"]),
    "comment after a heading": ("# New <!-- omit in toc -->\ntext", ["New"]),
    "preformatted HTML": ("<pre>\n# prompt\n</pre>\n\n# New\ntext", ["New"]),
    "Obsidian comment": ("%%\n# Old\n%%\n# New\ntext", ["New"]),
    "Obsidian comment from mid-line": ("a %% b\n\n# Old\n\n%%\n# New\nc %% d %%", ["New"]),
    "percent signs in code": ("`%%`\n```\n%%\n```\n# New\n`a %%` %%", ["New"]),
    "percent signs in prose": ("100%%\n# New\n50%%", ["New"]),
    "formula": ("$$\na\n=\nb\n$$\n\n# New\ntext", ["New"]),
    "prices": ("# One $$\ntext\n# Two $$\ntext", ["One $$", "Two $$"]),
    "front matter": ("---\n# note\ntags: home\n---\n# New\ntext", ["New"]),
    "front matter after a blank line": ("---\n\ntags: home\n---\n# New\ntext", ["New"]),
    "rule under a list": ("- item\n---\ntext", []),
    "rule under a quotation": ("> words\n---\ntext", []),
    "rule under a table": ("| a |\n|---|\n| 1 |\n---\ntext", []),
    "two rules": ("text\n\n***\n---\ntext", []),
    "heading of two lines": ("Rent and\nkeys\n===\ntext", ["Rent and keys"]),
    "indented underline": ("Keys\n  ---\ntext", ["Keys"]),
    "closing hashes": ("## Keys ##\ntext", ["Keys"]),
    "fence in indented code": ("text\n\n    ```\n\n# New\ntext", ["New"]),
    "fence that ends with its quotation": ("> ```\n> code\n\n# New\ntext", ["New"]),
    "fence that ends with its list": ("- ```\n  code\n\n# New\ntext", ["New"]),
    "quoted fence in a fence": ("```\n> ```\n# comment\n```\n# New\ntext", ["New"]),
}


@pytest.mark.parametrize(("text", "titles"), CASES.values(), ids=CASES)
def test_the_reader_and_the_wiki_find_the_same_headings(text, titles):
    document = markdown.read(text.encode(), Limits())
    assert [s.where for s in document.sections if s.where] == [f"section {t}" for t in titles]
    headings = parse_markdown(text).headings
    assert [each.title for each in headings] == titles
    stored = {key for kind, key, _ in extract_facts(document) if kind == facts.HEADING}
    assert stored == {heading_key(form) for each in headings for form in (each.source, each.title)}


def test_a_link_opens_at_the_real_heading_and_lint_reports_a_commented_one(pages):
    page = "<!--\n## Rent\n## Old\n-->\nIntro.\n\n## [Rent](lease.md)\n950."
    agent = pages({"flat.md": page, "lease.md": "Words.", "index.md": "[[flat#Rent]] [[flat#Old]]"})
    assert agent.call("open", path="[[flat#Rent]]")["text"] == "## [Rent](lease.md)\n950."
    dangling = agent.call("stats", lint=True)["dangling_links"]
    assert [each["link"] for each in dangling] == ["flat#Old"]
