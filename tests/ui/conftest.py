import shutil

import pytest
from browsing import HOSTILE_NAME, HOSTILE_TEXT, chromium, recall_ui, watched_page
from helpers import write
from hermes_recall.recall import Library, Settings
from playwright.sync_api import expect

NO_OCR = "plugins: {entries: {recall: {settings: {ocr: false}}}}"
expect.set_options(timeout=60_000)  # a busy machine must not fail a test


@pytest.fixture(scope="module")
def browser():
    """For one module only: while Playwright runs, no other test can call `asyncio.run`."""
    with chromium() as running:
        yield running


@pytest.fixture(scope="session")
def papers(tmp_path_factory, demo):
    """The demo papers and a hostile file, indexed. No test may change them."""
    user = tmp_path_factory.mktemp("ui").resolve()
    folder = shutil.copytree(demo, user / "papers")
    write(folder / HOSTILE_NAME, HOSTILE_TEXT)
    home = user / ".hermes"
    write(home / "config.yaml", NO_OCR)
    Library(home, Settings(ocr=False)).index(folder)
    return folder


@pytest.fixture(scope="session")
def address(papers):
    with recall_ui(papers.parent / ".hermes") as printed:
        yield printed


@pytest.fixture
def page(browser, address):
    with watched_page(browser, address) as opened:
        yield opened
