import pytest
from hermes_recall.extractors import markdown
from hermes_recall.extractors.common import markdown_blocks
from hermes_recall.extractors.model import Limits, Section


def read(text):
    return markdown.read(text.encode(), Limits())


def test_text_is_kept_as_written_under_its_headings():
    document = read("\nDraft\n\n# Flat\n\n## Rent\n\n**950** a month\n\nKeys\n----\nTwo\n")
    assert document.title == "Flat"
    assert document.sections == [
        Section("\nDraft", unit="line"),
        Section("# Flat\n\n## Rent\n\n**950** a month", "section Rent", heading="Flat > Rent"),
        Section("Keys\n----\nTwo", "section Keys", heading="Flat > Keys"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "```sh\n# comment\n```",
        "````\n```\n# comment\n```\n````",
        "~~~\nname\n---\n~~~",
        "    # indented code",
        "#tag",
        "- item\n---",
        "above\n\n---\n\nbelow",
        "---\n# comment\ntags: home\n---\nbody",
    ],
)
def test_what_only_looks_like_a_heading_is_cited_by_line(text):
    assert read(text).sections == [Section(text, unit="line")]


def test_front_matter_gives_the_title():
    assert read('---\ntitle: "Flat notes"\n---\n# Rent\n950').title == "Flat notes"


def test_a_heading_is_cited_without_its_markup():
    assert read("## **Use** [`C#`](a.md) ##\ntext").sections[0].where == "section Use C#"


def test_a_last_heading_with_nothing_under_it_is_kept():
    assert [section.text for section in read("# A\none\n# B\n").sections] == ["# A\none", "# B"]


def test_a_list_ten_levels_deep_hides_no_later_heading():
    outline = "".join(f"{'  ' * depth}- item\n" for depth in range(12))
    sections = read(f"# A\n{outline}\n# B\ntext").sections
    assert [section.where for section in sections] == ["section A", "section B"]


@pytest.mark.parametrize(
    ("limit", "middle"),
    [
        (("MAX_CHARACTERS", 100), "word " * 50),
        (("MAX_CPU_SECONDS", 0.2), "> # a\nb\n" * 50_000),
        (("MAX_CPU_SECONDS", 0.7), "-\n" * 300_000),
        (None, "- " * 5000 + "item"),
        (None, ">" * 5000),
    ],
    ids=["long", "slow to parse", "empty items", "deep list", "deep quotation"],
)
def test_text_past_a_limit_is_kept_and_cited_by_line(limit, middle, monkeypatch):
    if limit:
        monkeypatch.setattr(markdown_blocks, *limit)
    text = f"# A\none\n\n{middle}\n\n# B\ntwo"
    first, rest = read(text).sections
    assert (first.where, rest.where, rest.unit) == ("section A", "", "line")
    assert rest.text == text.split("\n", rest.first - 1)[-1]
    assert (first.text + rest.text).replace("\n", "") == text.replace("\n", "")
