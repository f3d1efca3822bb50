"""Opens the page in the person's browser, without its token on any command line."""

import html
import os
import sys
import tempfile
import webbrowser
from collections.abc import Iterator
from concurrent.futures import wait
from contextlib import contextmanager
from pathlib import Path
from threading import Event

from ..support.threads import in_thread

_SECONDS_TO_START = 60


@contextmanager
def opening(address: str, has_arrived: Event) -> Iterator[None]:
    """Starts a browser, if there is one. The caller sets `has_arrived` once the page has loaded."""
    opener = in_thread("opener", _open, address, has_arrived)
    try:
        yield
    finally:
        has_arrived.set()
        wait([opener], 1)


def _open(address: str, has_arrived: Event) -> None:
    # With no display, `webbrowser` would give the terminal to a text browser.
    has_display = any(map(os.environ.get, ["DISPLAY", "WAYLAND_DISPLAY", "BROWSER"]))
    if sys.platform == "linux" and not has_display:
        return
    # Every user can list command lines, so the browser is given a private file that redirects.
    # It is in the home, since a browser that is a snap reads no hidden or temporary folder.
    descriptor, name = tempfile.mkstemp(".html", "recall-opening-", Path.home())
    try:
        with open(descriptor, "w", encoding="utf-8") as file:
            file.write(f'<meta http-equiv="refresh" content="0;url={html.escape(address)}">')
        # On a thread, since some browsers return only when they are closed.
        in_thread("browser", _start_browser, Path(name).as_uri(), has_arrived)
        has_arrived.wait(_SECONDS_TO_START)
    finally:
        os.remove(name)


def _start_browser(url: str, has_arrived: Event) -> None:
    if not webbrowser.open(url):
        has_arrived.set()  # there is no browser to wait for
