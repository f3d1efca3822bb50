"""A client's project reaches the server."""

from test_shared_memory import client, server  # noqa: F401


def test_turns_and_notes_keep_the_project_that_they_were_said_in(client, server):  # noqa: F811
    server.start(project="servers-own")
    client.settings["project"], server.is_away = "shop", True
    client.turn("The database is Postgres.", session_id="a")
    client.settings["project"], server.is_away = "", False
    client.turn("The database is SQLite.", session_id="b")
    client.settle()
    assert [turn.project for turn in server.turns()] == ["shop", ""]
    client.settings["project"] = "shop"
    client.call("note", text="The database is backed up.")
    hits = client.call("search", query="database")["results"]
    assert [hit.get("project") for hit in hits] == ["shop", "shop", None]
