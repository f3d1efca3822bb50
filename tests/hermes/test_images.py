"""A page's image reaches a model through Hermes, an MCP client, and a client of a server."""

import asyncio
import json

import pytest
from helpers import RECALL, pick, write
from images import GREEN, colour_of, coloured_pdf
from newer_hermes import NewerHermes
from real_hermes import RealHermes, ScriptedModel
from ruamel.yaml import YAML
from serving import over_stdio, serving


@pytest.fixture
def arguments(docs, library):
    path = write(docs / "a.pdf", coloured_pdf())
    library.index(docs)
    return {"path": str(path), "where": "page 2", "image": True}


def colour_in(part):
    heading, data = part["image_url"]["url"].split(",")
    assert heading == "data:image/png;base64"
    return colour_of({"image": {"data": data}})


@pytest.mark.hermes
@pytest.mark.parametrize("can_see", [True, False])
def test_a_real_turn_delivers_the_page_or_says_that_it_cannot(
    home, user, data, repository, arguments, can_see
):
    with ScriptedModel() as model:
        hermes = RealHermes(home, user, model)
        hermes.install(repository)
        hermes.set(memory=True, auto_dream=False)
        config = YAML().load(home / "config.yaml")
        config["model"]["supports_vision"] = can_see
        YAML().dump(config, home / "config.yaml")
        model.script = [("recall_open", arguments)]
        hermes.run("-z", "what does the chart on the second page show?")
        model.shutdown()
    [content] = [m["content"] for m in model.requests[-1]["messages"] if m["role"] == "tool"]
    result = json.loads(content[0]["text"] if can_see else content)
    assert pick(result, "where text") == {"where": "page 2", "text": "Costs"}
    if can_see:
        assert colour_in(content[1]) == GREEN
        assert "note" not in result and "data" not in result["image"]
    else:
        assert "cannot see" in result["note"] and "image" not in result
    kept = "".join(path.read_text("utf-8") for path in data.glob("recall-conversations/**/*.md"))
    assert "a.pdf" in kept and "base64" not in kept and "Costs" not in kept


def test_an_mcp_client_gets_image_content(arguments):
    async def use():
        async with over_stdio(RECALL) as session:
            return (await session.call_tool("recall_open", arguments)).model_dump(by_alias=True)

    text, image = asyncio.run(use())["content"]
    assert pick(image, "type mimeType") == {"type": "image", "mimeType": "image/png"}
    assert colour_of({"image": image}) == GREEN
    assert json.loads(text["text"])["where"] == "page 2" and image["data"] not in text["text"]


def test_a_client_of_a_server_gets_the_image(home, user, arguments, monkeypatch):
    with serving(home) as served:
        write(user / "client/plugin-data/recall/recall-token", served.token)
        client = NewerHermes(user / "client", monkeypatch, server_url=served.url)
        result = client.tools["recall_open"](arguments)
    assert colour_in(result["content"][1]) == GREEN
