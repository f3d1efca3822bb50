"""The page inside a real Hermes, with recall installed from git."""

import re
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from browsing import (
    HOSTILE_NAME,
    HOSTILE_TEXT,
    ask,
    recall_ui,
    serious_faults,
    watched_page,
)
from helpers import write
from hermes_recall.recall import Library, Settings
from playwright.sync_api import expect
from real_hermes import RealHermes, ScriptedModel
from ruamel.yaml import YAML

pytestmark = [pytest.mark.hermes, pytest.mark.slow]

# Background and text: Hermes's light theme, and someone's own that has no contrast.
THEMES = {"light": ("#e8f2fd", "#0053fd"), "dark": ("#707070", "#808060")}
SET_THEME = """([background, text]) => {
    document.documentElement.style.setProperty("--background-base", background);
    document.documentElement.style.setProperty("--midground-base", text);
}"""


@contextmanager
def dashboard(hermes):
    words = "dashboard --host 127.0.0.1 --port 0 --no-open --skip-build".split()
    variables = {**hermes.environment(), "PYTHONUNBUFFERED": "1"}
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(
        [hermes.programs / "hermes", *words], env=variables, cwd=hermes.user, **pipes
    ) as process:
        try:
            lines = (re.search(r"http://127.0.0.1:\d+", line) for line in process.stdout)
            yield next(filter(None, lines))[0]
        finally:
            process.terminate()


@pytest.fixture
def hermes(home, user, repository, library, docs, demo):
    """Three profiles: one with memory, one with other files, and one without recall."""
    write(docs / HOSTILE_NAME, HOSTILE_TEXT)
    shutil.copy(demo / "Office/lease.pdf", docs)
    library.index(docs)
    for name in ("quagga at work.txt", "quagga private.txt"):
        write(user / "Work" / name, name)
    Library(home / "profiles/work", Settings(ocr=False)).index(user / "Work")
    with ScriptedModel() as model:
        RealHermes(home / "profiles/bare", user, model)
        work = RealHermes(home / "profiles/work", user, model)
        work.set(excludes=["private"])
        config = YAML().load(work.home / "config.yaml")
        config["plugins"]["enabled"] = ["recall"]
        YAML().dump(config, work.home / "config.yaml")
        hermes = RealHermes(home, user, model)
        hermes.install(repository)
        hermes.set(memory=True)
        yield hermes
        model.shutdown()
    assert model.strays == []


def test_the_dashboards_tab_and_hermes_recall_ui(hermes, browser):
    with dashboard(hermes) as origin, watched_page(browser, f"{origin}/recall") as page:
        use_every_view(page)
        follow_the_theme(page)
        leave_and_return(page)
        switch_profiles(page)
        check_the_route(page, origin)
    with recall_ui(hermes.home, [hermes.programs / "hermes", "recall"], hermes.environment()) as ui:
        assert ask(ui, "about")["memory"]
        assert ask(ui, "results", query="landlord")["results"][0]["path"].endswith("lease.pdf")


def choose_view(page, name):
    page.locator("#recall .top").get_by_role("link", name=name).click()


def use_every_view(page):
    app = page.locator("#recall")
    expect(app.get_by_text("Profile: default")).to_be_visible()
    box = app.bounding_box()
    assert 0 <= page.viewport_size["height"] - box["y"] - box["height"] < 50
    app.get_by_role("searchbox").first.fill("quagga")
    expect(app.get_by_role("list", name="Results")).to_contain_text(HOSTILE_NAME)
    expect(app.locator(".doc")).to_contain_text("<script>alert(1)</script>")
    with page.expect_download() as saved:
        app.get_by_role("button", name="Download the file").click()
    assert saved.value.path().read_text("utf-8") == HOSTILE_TEXT
    assert serious_faults(page) == []

    choose_view(page, "Browse")
    expect(app.get_by_role("table")).to_contain_text(HOSTILE_NAME)
    app.get_by_role("link", name="lease.pdf").click()
    expect(app.locator(".doc img").first).to_be_visible()
    page.go_back()
    expect(app.get_by_role("table")).to_be_visible()

    choose_view(page, "Memory")
    expect(app.get_by_role("heading", name="Nothing")).to_be_visible()
    choose_view(page, "Folders")
    expect(app.get_by_role("list", name="Indexed folders")).to_contain_text("Documents")


def follow_the_theme(page):
    for scheme, colours in THEMES.items():
        before = page.locator("#recall .app").evaluate("app => getComputedStyle(app).background")
        page.evaluate(SET_THEME, colours)
        expect(page.locator("#recall .app")).to_have_css("color-scheme", scheme)
        expect(page.locator("#recall .app")).not_to_have_css("background", before)
        assert serious_faults(page) == []


def leave_and_return(page):
    page.get_by_role("link", name="Logs").click()
    expect(page.locator("#recall")).to_have_count(0)
    calls = []
    page.on("request", lambda each: "/api/plugins/recall/" in each.url and calls.append(each.url))
    with page.expect_request("**/api/status*"):
        page.evaluate("location.hash = '#/browse'; setTimeout(() => fetch('/api/status'), 50)")
    assert calls == []
    page.go_back()
    page.go_back()
    expect(page.get_by_role("list", name="Indexed folders")).to_be_visible()


def switch_profiles(page):
    app = page.locator("#recall")
    page.get_by_role("combobox").first.click()
    page.get_by_role("option", name="work").click()
    expect(app.get_by_text("Profile: work")).to_be_visible()
    app.get_by_role("searchbox").first.fill("quagga")
    expect(app.locator(".result")).to_have_text([re.compile("quagga at work")])
    assert "profile=work" in page.url
    page.get_by_role("combobox").first.click()
    page.get_by_role("option", name="bare").click()
    expect(app.get_by_role("alert")).to_contain_text("not enabled in this profile")


def check_the_route(page, origin):
    route = f"{origin}/api/plugins/recall/about"
    assert page.request.post(route, data={}).status == 401
    headers = {"X-Hermes-Session-Token": page.evaluate("__HERMES_SESSION_TOKEN__")}
    for name in ("..", "work/..", "nobody"):
        answer = page.request.post(route, data="{}", params={"profile": name}, headers=headers)
        assert "no profile called" in answer.json()["error"]
