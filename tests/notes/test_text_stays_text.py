"""Nothing that recall writes on a page, or prints of one, acts as markup or steers a terminal."""

import json
from types import SimpleNamespace

import pytest
from helpers import posix_only, write
from hermes_recall.recall.cli.parser import main
from markdown_it import MarkdownIt

TAG, PICTURE = "<img src=//example.org/a>", "![p](https://example.org/a.png)"
LIVE = [
    PICTURE,
    TAG,
    "![p][ref] and ![[Private]]",
    f"\\{PICTURE} \\\\{PICTURE}",
    "<iframe src=//example.org></iframe>",
    f"\\`{TAG}`",
    f"``{TAG}`",
    f'[a](b " `") {TAG} `',
    f"[[a `]] {TAG} ` ]]",
]


def live_markup(folder):
    text = "\n\n".join(path.read_text("utf-8") for path in folder.rglob("*.md"))
    assert "example.org" in text
    blocks = MarkdownIt().parse(text + "\n\n[ref]: https://example.org/a.png")
    tokens = [token for block in blocks for token in [block, *(block.children or ())]]
    live = [each.content for each in tokens if each.type in ("image", "html_inline", "html_block")]
    return [each for each in live if not each.startswith("<!-- recall ")] + ["![["] * (
        "![[" in text
    )


def test_a_note_has_no_live_markup_and_can_be_replaced_by_its_words(agent, vault):
    for text in LIVE:
        assert agent.call("note", text=f"See {text}")["written"]
    assert live_markup(vault) == []
    assert not agent.call("note", text=f"See {TAG}")["written"]
    assert agent.call("note", replaces=f"See {PICTURE}")["written"]


def test_code_and_links_in_a_note_stay_as_they_are(agent, vault):
    text = "[[Parser]] returns `Result<T>` if 1 < 2"
    agent.call("note", text=text)
    assert text in (vault / "memory/inbox.md").read_text("utf-8")


@posix_only
def test_a_cited_files_name_is_no_markup(agent, vault, docs):
    paper = write(docs / "<img src=example.org>\x1b[31m.txt", "The rent is 950.")
    assert agent.call("note", text="The rent is 950.", cite=str(paper))["written"]
    assert live_markup(vault) == [] and "\x1b" not in (vault / "memory/inbox.md").read_text("utf-8")


def test_a_transcript_has_no_live_markup(keeper, data):
    for text in LIVE[:3]:
        keeper.turn(text, text, tools=[("web", text)])
    assert live_markup(data / "recall-conversations") == []


def test_a_dream_writes_no_live_markup(keeper, data):
    def dream(**claims):
        def complete(messages, **_):
            turn = json.loads(messages[1]["content"])["turns"][-1]["id"]
            pages = [{"name": n, "text": f"- {c} (turn {turn})"} for n, c in claims.items()]
            return SimpleNamespace(text=json.dumps({"pages": pages}))

        keeper.llm = SimpleNamespace(complete=complete)
        return keeper.command_line("dream")

    cut_open_in_the_index = f"Use `{TAG} {'and so on ' * 20}`"
    keeper.turn(cut_open_in_the_index)
    for text in LIVE:
        assert "was rejected" in dream(A=text).get("error", ""), text
    joined_by_repair = f"[[none|!]]{PICTURE[1:]}"
    assert dream(A=joined_by_repair, B=cut_open_in_the_index)["turns"] == 1
    assert live_markup(data / "recall-notes") == []


@posix_only
@pytest.mark.parametrize("opened", ["Twin", "Folder"])
def test_a_name_cannot_steer_the_terminal(pages, vault, home, capsys, opened):
    name = "Folder/long\x1b]0;x\x07\n- forged\x9b"
    agent = pages({"a/Twin.md": "One", f"{name}/Twin.md": "Two", f"{name}.md": "Three"})
    result = agent.call("open", path=opened)
    settings = {"plugins": {"entries": {"recall": {"settings": {"notes_path": str(vault)}}}}}
    write(home / "config.yaml", json.dumps(settings))
    assert main(["open", opened]) == 0
    for shown in ("".join(capsys.readouterr()), result["text"] + result.get("note", "")):
        assert "long ]0;x  - forged" in shown and not set(shown) & set("\x1b\x07\x9b")
