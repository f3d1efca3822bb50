"""Embeds of pages, sections and blocks, and the ids of blocks."""

import json

SOURCE = """---
tags: [home]
---
# Flat
Intro. %% private %%

## Keys
The spare is with Ola.

### Cellar
Its code is on the fridge.

## Rest
First line
and second. ^para

- one
- two ^item
  - nested
- three

![[plan.png]]^glued

![[Other]] ^spaced

| Room | Size |
|---|---|
| Hall | 4 |

^table

> Quoted
> twice
^quote

1. Open
2. Close

^list

```sh
ls

pwd
```

^code
"""
BLOCKS = {
    "para": "First line\nand second. ^para",
    "item": "- two ^item\n  - nested",
    "glued": "![[plan.png]]^glued",
    "spaced": "![[Other]] ^spaced",
    "table": "| Room | Size |\n|---|---|\n| Hall | 4 |\n\n^table",
    "quote": "> Quoted\n> twice\n^quote",
    "list": "1. Open\n2. Close\n\n^list",
    "code": "```sh\nls\n\npwd\n```\n\n^code",
}
QUESTION = "what is on my Lisbon packing list?"


def embedded(agent, name):
    return {each["embed"]: each["text"] for each in agent.call("open", path=name).get("embeds", [])}


def test_every_kind_of_block_is_embedded_opened_and_linted(pages):
    host = "\n\n".join(f"![[Flat#^{name}]]" for name in BLOCKS)
    agent = pages({"Flat.md": SOURCE, "Host.md": host, "Other.md": "", "plan.png": ""})
    assert embedded(agent, "Host") == {f"![[Flat#^{name}]]": text for name, text in BLOCKS.items()}
    for name, text in (BLOCKS | {"para": "and second."}).items():
        assert agent.call("open", path=f"Flat#^{name}")["text"].startswith(text)
    assert agent.command_line("lint")["dangling_links"] == []


def test_a_page_and_a_section_come_with_their_source(pages, vault):
    host = "![[Flat#Keys|keys]] ![a](Flat.md) `![[Flat#Rest]]` [[Flat#Cellar]] ![[Flat#No]] ![[No]]"
    agent = pages({"Flat.md": SOURCE, "Host.md": host})
    result = agent.call("open", path="Host")
    section, page = result["embeds"]
    assert result["text"] == host
    assert section == {
        "embed": "![[Flat#Keys|keys]]",
        "path": str(vault / "Flat.md"),
        "text": "## Keys\nThe spare is with Ola.\n\n### Cellar\nIts code is on the fridge.",
    }
    assert page["text"].startswith("# Flat\nIntro.") and "private" not in page["text"]


def test_loops_depth_and_size_are_bounded(pages):
    chain = {f"{n}.md": f"Level {n} ![[{n + 1}]] ![[0]] ![[{n}]]" for n in range(6)}
    long = {f"Long {n}.md": f"Part {n}. {'Many words. ' * 900}" for n in range(30)}
    host = "".join(f"![[{name}]]\n" for name in long) + "Own words. " * 2000
    agent = pages(chain | long | {"Host.md": host})
    assert list(embedded(agent, "0")) == ["![[1]]", "![[2]]", "![[3]]"]
    result = agent.call("open", path="Host")
    assert len(json.dumps(result)) < 36_000 and "More is embedded" in result["note"]
    assert "Cut short" in result["embeds"][0]["note"]


def test_an_embed_keeps_the_standing_of_its_page(pages, vault):
    sources = {"Bag": "passport", "raw/Blog": "sunhat", "quiet/Diary": "earplugs", "Old": "kettle"}
    host = "Lisbon packing list: " + " ".join(f"![[{name}]]" for name in sources)
    agent = pages({"Lisbon.md": host} | {f"{name}.md": text for name, text in sources.items()})
    agent.settings["quiet_paths"] = ["Notes/quiet"]
    assert len(embedded(agent, "Lisbon")) == 4
    agent.call("forget", path=str(vault / "Old.md"))
    embeds = agent.call("open", path="Lisbon")["embeds"]
    assert [(each["text"], each.get("note")) for each in embeds] == [
        ("passport", None),
        ("sunhat", "Third-party or unfinished text."),
        ("earplugs", None),
    ]
    hint = agent.before_turn(QUESTION)
    assert f"[embedded from {vault / 'Bag.md'}: passport]" in hint
    assert not any(word in hint for word in ("sunhat", "earplugs", "kettle"))
    attached = agent.before_turn(f"@recall:{vault / 'Lisbon.md'}", "other")
    assert "unfinished text: sunhat]" in attached and "kettle" not in attached


def test_another_persons_memory_is_not_embedded(keeper, pages, vault):
    keeper.settings["notes_path"] = str(vault)
    host = "Lisbon packing list: ![[Bag]] ![[Pills]]"
    pages({"Lisbon.md": host, "Bag.md": "passport", "memory/senders/sms-1/Pills.md": "insulin"})
    assert embedded(keeper, "Lisbon") == {"![[Bag]]": "passport"}
    assert "passport" in (hint := keeper.before_turn(QUESTION)) and "insulin" not in hint
