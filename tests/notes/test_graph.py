"""A page's neighbours, the hubs, and the route between two pages."""

import os

import pytest
from helpers import write
from hermes_recall.recall.notes import graph

EVERYTHING = "[[Car]] [[Garage]] [[Anna]] [[Choir]] [[Lonely]]"


@pytest.fixture
def wiki(pages):
    return pages(
        {
            "things/Car.md": "A red Volvo.\n\n[[Garage]] [[Car]] [[Nowhere]] ![[logo.png]]",
            "Garage.md": "Mends cars.\n\n[the car](things/Car.md) [[Annie]]",
            "Anna.md": "---\naliases: [Annie]\n---\nThe mechanic.",
            "Choir.md": "Sings on Fridays.\n\n[[Anna]] ![[logo.png]]",
            "Lonely.md": "Alone.",
            "logo.png": b"picture",
            "raw/clip.md": "Clipped.\n\n[[Car]] [[Choir]]",
            "memory/index.md": EVERYTHING,
            "Forms/Day.md": EVERYTHING,
            ".obsidian/templates.json": '{"folder": "Forms"}',
            "passwords.md": EVERYTHING,
        }
    )


def steps(entries):
    return [(os.path.basename(e["path"]), e["direction"], e["distance"]) for e in entries]


def test_neighbours_route_and_hubs_follow_only_the_links_that_relate_pages(wiki, vault):
    near = wiki.call("open", path="car", neighbours=True, depth=2)
    assert (near["glimpse"], near["text"]) == ("A red Volvo.", "")
    assert steps(near["neighbours"]) == [
        ("Garage.md", "both", 1),
        ("logo.png", "link", 1),
        ("clip.md", "backlink", 1),
        ("Anna.md", "link", 2),
    ]
    *_, clip, anna = near["neighbours"]
    assert (anna["via"], anna["glimpse"]) == (str(vault / "Garage.md"), "The mechanic.")
    assert "Third-party" in clip["note"]

    route = wiki.call("open", path="Car", path_to="[[Choir]]")["route"]
    assert steps(route) == [
        ("Garage.md", "both", 1),
        ("Anna.md", "link", 2),
        ("Choir.md", "backlink", 3),
    ]
    apart = wiki.call("open", path="Car", path_to="Lonely")
    assert apart["route"] == [] and "No chain" in apart["note"]
    assert len(wiki.call("open", path="memory/index", neighbours=True)["neighbours"]) == 5

    hubs = wiki.call("stats", hubs=True)["hubs"]
    counts = [(os.path.basename(h["path"]), h["neighbours"], h["backlinks"]) for h in hubs]
    assert counts == [("Anna.md", 2, 2), ("Garage.md", 2, 1), ("Choir.md", 1, 0), ("Car.md", 1, 1)]
    assert len(wiki.call("stats", hubs=True, path="things")["hubs"]) == 1
    assert f"1. {vault / 'Anna.md'} (2 neighbours: 0 out, 2 in)" in wiki.slash("hubs")

    for wrong, cause in (
        ({"depth": 9}, "1 to 3"),
        ({"path_to": "Car"}, "same page"),
        ({"path_to": "Nowhere"}, "no file or page"),
        ({"path_to": str(vault / "passwords.md")}, "passwords.md"),
        ({"neighbours": True, "find": "red"}, "cannot go with"),
    ):
        assert cause in wiki.call("open", path="Car", **wrong)["error"]

    wiki.call("forget", path=str(vault / "Garage.md"))
    assert wiki.call("open", path="Car", path_to="Choir")["route"] == []
    assert [hub["neighbours"] for hub in wiki.call("stats", hubs=True)["hubs"]] == [1, 1]


def test_daily_notes_do_not_crowd_out_the_other_neighbours(pages, monkeypatch):
    monkeypatch.setattr(graph, "_MAX_PAGES", 2)
    days = {f"Daily/{day}.md": "[[Anna]]" for day in range(3)}
    agent = pages({"Anna.md": "[[Zoo]]", "Zoo.md": "Lemurs.", "Work/Team.md": "[[Anna]]", **days})
    near = agent.call("open", path="Anna", neighbours=True)
    assert steps(near["neighbours"]) == [("Zoo.md", "link", 1), ("Team.md", "backlink", 1)]
    assert "more" in near["note"]
    assert agent.call("open", path="Zoo", neighbours=False, depth=1)["text"] == "Lemurs."


def test_another_persons_pages_are_not_named_counted_or_passed_through(keeper, vault):
    keeper.settings["notes_path"] = str(vault)
    write(vault / "Car.md", "Red.")
    write(vault / "Choir.md", "Sings.")
    theirs = write(vault / "memory/senders/telegram-7/Plans.md", "[[Car]] [[Choir]]")
    assert len(keeper.command_line("open", "Car", "--path-to", "Choir")["route"]) == 2
    keeper.before_turn("hello")
    assert keeper.call("open", path="Car", path_to="Choir")["route"] == []
    assert keeper.call("open", path="Car", depth=3)["neighbours"] == []
    assert keeper.call("stats", hubs=True)["hubs"] == []
    assert "error" in keeper.call("open", path=str(theirs), neighbours=True)
