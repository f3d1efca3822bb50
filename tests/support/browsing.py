"""Runs a real `recall ui`, and looks at it in headless Chromium."""

import http.client
import json
import os
import re
import shutil
import subprocess
from contextlib import closing, contextmanager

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
_BLOCKED = re.compile("Content Security Policy|Trusted(HTML|Script)")
_BROWSERS = [
    "google-chrome",
    "chromium",
    "chromium-browser",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
]
_OFFLINE = "background-networking component-update sync quic gpu".split()


def missing(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    program = next(filter(None, map(shutil.which, _BROWSERS)), None) or missing(
        "Chromium or Chrome"
    )
    with sync_playwright() as driver:
        options = [f"--disable-{each}" for each in _OFFLINE]
        yield driver.chromium.launch(executable_path=program, args=options)


@contextmanager
def recall_ui(home, program=RECALL, variables=None, flags=("--no-open",)):
    """The address that `recall ui` prints for this Hermes home."""
    variables = {**(variables or os.environ), "HERMES_HOME": str(home)}
    variables |= dict.fromkeys(["HOME", "USERPROFILE"], str(home.parent))
    command = [*program, "ui", "--port", "0", *flags]
    with subprocess.Popen(command, env=variables, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http\S+", process.stderr.readline())[0]
        finally:
            process.terminate()


def fetch(address, path, body=None, **headers):
    """The response of the `recall ui` at this address, and its body. A `body` makes it a POST."""
    host, token = re.fullmatch(r"http://(.*)/#token=(.*)", address).groups()
    headers = {"Authorization": f"Bearer {token}"} | headers
    with closing(http.client.HTTPConnection(host)) as connection:
        connection.request("GET" if body is None else "POST", path, body, headers)
        response = connection.getresponse()
        return response, response.read()


def ask(address, name, **arguments):
    return json.loads(fetch(address, f"/api/{name}", json.dumps(arguments))[1])


@contextmanager
def watched_page(browser, address, **options):
    """A page that fails its test if a script breaks or alerts, or anything else is requested."""
    faults, origin = [], re.match(r"http://[^/]+", address)[0]
    # Without motion, since text that is fading in has too little contrast for a moment.
    usual = {"viewport": WIDE, "locale": "en-GB", "reduced_motion": "reduce"}
    with browser.new_context(**usual | options) as context:
        context.set_default_timeout(60_000)
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda line: _BLOCKED.search(line.text) and faults.append(line.text))
        ours = (origin, f"blob:{origin}", "data:")
        page.on("request", lambda each: each.url.startswith(ours) or faults.append(each.url))
        page.goto(address)
        yield page
    assert faults == [], faults


def visit(page, address):
    """Go to an address such as "#/search?q=lease"."""
    page.evaluate("address => { location.hash = address }", address)


def serious_faults(page):
    """What axe-core finds serious or critical on the page as it is."""
    if not AXE.exists():
        missing("axe-core, which scripts/run.py installs with npm")
    page.evaluate(AXE.read_text("utf-8") + ";null")
    # To preload, axe would copy the styles inline, which the content policy forbids.
    options = {"resultTypes": ["violations"], "preload": False}
    found = page.evaluate("options => axe.run('#recall', options)", options)["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    return [(each["id"], each["nodes"][0]["html"][:200]) for each in serious]
