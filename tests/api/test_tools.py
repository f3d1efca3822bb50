"""The tools' arguments and the settings, as models and Hermes's configuration give them."""

import pytest
from helpers import write
from hermes_recall.recall import RecallError, Settings
from hermes_recall.recall.api.tools import TOOLS
from hermes_recall.recall.support.coercion import as_date


def test_values_are_taken_as_models_send_them(host, user):
    folders = [str(write(user / name / "a.txt", f"quagga {name}").parent) for name in ("a, b", "c")]
    assert host.call("index", path=folders[0], rebuild="false", budget_s="30")["indexed"] == 1
    assert host.call("index", paths=f'["{folders[1]}"]'.replace("\\", "/"))["indexed"] == 1
    assert host.call("search", query="quagga", limit="1", ext=".TXT", after="")["count"] == 1
    assert host.call("search", query="quagga", limit=0, path=None, ext=[])["count"] == 2
    assert host.call("search", query=4471)["query"] == "4471"


def test_non_ascii_text_is_not_escaped(host, docs):
    path = write(docs / "a.txt", "Größe 合同")
    assert "Größe 合同" in host.tools["recall_open"]({"path": str(path)})


@pytest.mark.parametrize(
    ("verb", "arguments", "cause"),
    [
        ("search", {}, "query is missing"),
        ("search", {"query": "x", "limit": "many"}, "limit must be a number"),
        ("search", {"query": "x", "after": "a while back"}, "after must be a date"),
        ("search", {"query": {"a": 1}}, "query must be text"),
        ("open", {"path": "a.txt", "offset": -1}, "offset must be a number from 0 up"),
        ("index", {"budget_s": "nan"}, "budget_s must be"),
        ("forget", {}, "either a path"),
        ("forget", {"all": "false"}, "either a path"),
        ("forget", {"all": True, "path": "x"}, "either a path"),
    ],
)
def test_a_bad_argument_is_an_error_that_names_it(host, verb, arguments, cause):
    result = host.call(verb, **arguments)
    assert list(result) == ["error"] and cause in result["error"]


def test_an_unknown_argument_is_not_ignored_silently(host):
    assert "no such argument: kind" in host.call("search", query="x", kind="pdf")["note"]


def test_the_first_sentence_of_each_description_fits_hermess_listing():
    assert [tool.name for tool in TOOLS if len(tool.summary) > 60] == []


@pytest.mark.parametrize(
    ("text", "last", "day"),
    [
        ("2024-02", True, "2024-02-29"),
        ("2026", True, "2026-12-31"),
        ("2026-12", False, "2026-12-01"),
    ],
)
def test_a_month_or_a_year_is_a_date(text, last, day):
    assert as_date("after", text, last=last).isoformat() == day


def test_settings_are_coerced_as_hermes_stores_them():
    given = {"roots": '["a, b", "c"]', "excludes": "*.log", "ambient": "no", "max_hints": "2"}
    assert Settings.from_mapping(given | {"budget_s": None, "from_the_future": 1}) == Settings(
        roots=("a, b", "c"), excludes=("*.log",), ambient=False, max_hints=2
    )


def test_a_bad_setting_is_named_rather_than_guessed_at(host):
    host.settings["excludes"] = "[private, tax]"
    assert "setting excludes must be a list" in host.call("index")["error"]


def test_settings_are_read_from_hermess_file_without_hermes(home):
    config = "plugins:\n  entries:\n    recall:\n      settings:\n        max_hints: 1\n"
    write(home / "config.yaml", config)
    assert Settings.load(home) == Settings(max_hints=1)
    write(home / "config.yaml", config + "  quagga: [")
    with pytest.raises(RecallError, match="cannot be read near line 6"):
        Settings.load(home)


@pytest.mark.parametrize(
    ("session", "declined"),
    [
        ({"HERMES_SESSION_PLATFORM": "slack", "HERMES_SESSION_CHAT_TYPE": "channel"}, True),
        ({"HERMES_SESSION_KEY": "agent:main:telegram:group:7"}, True),
        ({"HERMES_SESSION_PLATFORM": "irc"}, True),
        ({"HERMES_SESSION_PLATFORM": "slack", "HERMES_SESSION_CHAT_TYPE": "dm"}, False),
        ({"HERMES_SESSION_PLATFORM": "api_server"}, False),
        ({"HERMES_SESSION_KEY": "20261225_101500_ab12"}, False),
    ],
)
def test_in_a_shared_chat_every_surface_declines_in_one_line(firm, session, declined):
    def answers():
        tools = [tool({"query": "lease", "path": "none"}) for tool in firm.tools.values()]
        return [*tools, firm.slash("lease"), firm.expanded("@recall:lease").splitlines()[-1],
                firm.before_turn("@recall:lease")]  # fmt: skip

    firm.session.update(session)
    assert {"shared_chats" in each and "\n" not in each for each in answers()} == {declined}
    firm.settings["shared_chats"] = True
    assert not any("shared_chats" in each for each in answers())
