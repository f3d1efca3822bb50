"""Runs a real `recall ui`, and looks at it in headless Chromium."""

import os
import re
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from helpers import RECALL, ROOT

AXE = ROOT / ".venv/axe/node_modules/axe-core/axe.min.js"
WIDE, PHONE = {"width": 1280, "height": 800}, {"width": 390, "height": 800}
HOSTILE_NAME = (
    "quagga &lt;b&gt; 'x' {{7}} %s.txt"
    if os.name == "nt"
    else "quagga <img src=x onerror=alert(1)>.txt"
)
HOSTILE_TEXT = """quagga <script>alert(1)</script>
<img src="http://127.0.0.1:9/a.png" onerror="alert(1)">
![a](http://127.0.0.1:9/b.png) [b](javascript:alert(1)) =1+1"""
_OFFLINE = "background-networking component-update sync quic gpu".split()


def missing(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    programs = map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])
    program = next(filter(None, programs), None) or missing("Chromium on PATH")
    with sync_playwright() as driver:
        options = [f"--disable-{each}" for each in _OFFLINE]
        yield driver.chromium.launch(executable_path=program, args=options)


@contextmanager
def recall_ui(home):
    """The address that `recall ui` prints for this Hermes home."""
    variables = os.environ | {"HERMES_HOME": str(home)}
    variables |= dict.fromkeys(["HOME", "USERPROFILE"], str(home.parent))
    command = [*RECALL, "ui", "--port", "0", "--no-open"]
    with subprocess.Popen(command, env=variables, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http\S+", process.stderr.readline())[0]
        finally:
            process.terminate()


@contextmanager
def watched_page(browser, address, **options):
    """A page that fails its test if a script breaks or alerts, or anything else is requested."""
    faults, origin = [], re.match(r"http://[^/]+", address)[0]
    with browser.new_context(**{"viewport": WIDE, "locale": "en-GB"} | options) as context:
        context.set_default_timeout(60_000)
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        ours = (origin, f"blob:{origin}", "data:")
        page.on("request", lambda each: each.url.startswith(ours) or faults.append(each.url))
        page.goto(address)
        yield page
    assert faults == []


def visit(page, address):
    """Go to an address such as "#/search?q=lease"."""
    page.evaluate("address => { location.hash = address }", address)


def serious_faults(page):
    """What axe-core finds serious or critical on the page as it is."""
    if not AXE.exists():
        missing("axe-core, which scripts/run.py installs with npm")
    page.evaluate(AXE.read_text("utf-8") + ";null")
    found = page.evaluate("axe.run('#recall', {resultTypes: ['violations']})")["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    return [(each["id"], each["nodes"][0]["html"][:200]) for each in serious]
