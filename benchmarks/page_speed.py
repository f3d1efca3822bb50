"""Types into the page in Chromium, over 40,000 files, and times each key against the bare search.

    python benchmarks/page_speed.py FOLDER [--files N]

The files and their index are made once, in FOLDER. Needs Chromium on PATH.
"""

import argparse
import datetime
import os
import sys
import time
from itertools import count, islice
from pathlib import Path, PurePosixPath
from statistics import median, quantiles
from typing import Any

sys.path.append(str(Path(__file__).parents[1] / "examples"))
sys.path.append(str(Path(__file__).parents[1] / "tests" / "support"))

import list_speed
from browsing import chromium, recall_ui, watched_page
from hermes_recall.recall import Library, Settings
from household.folder import documents
from household.writers import file_bytes
from labelled_sets import index_whole
from playwright.sync_api import Page

TODAY = datetime.date(2026, 6, 1)
SLOW_TO_WRITE = (".docx", ".xlsx", ".pptx")
QUERIES = [
    "boiler service",
    "hazel compost receipt",
    "electricity bill 2019",
    "passport renewal",
]
QUICK_KEY_MS = 60  # 200 words a minute
# Records each key, each change of the list with the query that it answers, and each long task.
WATCH = """() => {
  const root = document.getElementById("recall").shadowRoot;
  const [box, list] = [".search-box input", ".results"].map((each) => root.querySelector(each));
  const seen = (window.seen = { waits: [], shown: 0, stale: 0, longest: 0, at_once: 0 });
  let pressed, answered, open = 0;
  const send = window.fetch;
  window.fetch = async (url, options) => {
    if (!url.endsWith("/results")) return send(url, options);
    seen.at_once = Math.max(seen.at_once, ++open);
    const response = await send(url, options);
    const body = await response.json();
    response.json = async () => body;
    [answered, open] = [JSON.parse(options.body).query ?? "", open - 1];
    return response;
  };
  box.addEventListener("keydown", (event) => (pressed = event.timeStamp));
  new MutationObserver(() => {
    seen.shown += 1;
    seen.stale += answered !== box.value;
    const since = pressed;
    // After the frame that draws it.
    requestAnimationFrame(() => setTimeout(() => seen.waits.push(performance.now() - since)));
  }).observe(list.parentNode, { childList: true, subtree: true });
  new PerformanceObserver((tasks) => {
    seen.longest = Math.max(seen.longest, ...tasks.getEntries().map((task) => task.duration));
  }).observe({ type: "longtask" });
}"""
SETTLED = """async () => {
  const root = document.getElementById("recall").shadowRoot;
  do await new Promise((done) => requestAnimationFrame(() => setTimeout(done, 5)));
  while (root.querySelector(".search-found[aria-busy]") || seen.waits.length < seen.shown);
  return seen;
}"""


def write_papers(folder: Path, total: int) -> None:
    """Half are receipts. The rest are the household's papers, again for each earlier month."""
    list_speed.write(folder / "Receipts", list(list_speed.receipts(total // 2)))
    days = (TODAY - datetime.timedelta(30 * number) for number in count())
    papers = ((day, document) for day in days for document in documents(day))
    for number, (day, document) in enumerate(islice(papers, total - total // 2)):
        name = PurePosixPath(document.path)
        name = name.with_suffix(".txt") if name.suffix in SLOW_TO_WRITE else name
        text = f"{document.text}\nOur reference: {500_000 + number}"
        path = folder / f"Backup {day}" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(file_bytes(document._replace(path=str(name), text=text, attachments=())))
        saved = datetime.datetime.combine(document.day, datetime.time(12)).timestamp()
        os.utime(path, (saved, saved))


def build(kept: Path, total: int) -> Library:
    folder, home = kept / "papers", kept / ".hermes"
    if not folder.exists():
        write_papers(folder, total)
        home.mkdir()
        (home / "config.yaml").write_text("plugins: {entries: {recall: {settings: {ocr: false}}}}")
    index_whole(library := Library(home, Settings(ocr=False)), [folder])
    return library


def type_and_wait(page: Page, text: str, delay: int = 0) -> float:
    """The milliseconds from the last key to its results on the screen."""
    page.keyboard.type(text[:-1], delay=delay)
    page.keyboard.type(text[-1])
    return float(page.evaluate(SETTLED)["waits"][-1])


def clear(page: Page) -> None:
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.press("Backspace")
    page.evaluate(SETTLED)


def bare_search(library: Library, typed: str) -> float:
    """The milliseconds of `recall_search` for the same text, with its last word as a prefix."""
    query = f"{typed}*" if typed[-2:].isalnum() and len(typed) > 1 else typed
    started = time.perf_counter()
    library.search(query)
    return (time.perf_counter() - started) * 1000


def measure(library: Library, page: Page) -> None:
    page.locator(".result").first.wait_for()
    page.evaluate(WATCH)
    bare, each_key, last_key = [], [], []
    for query in QUERIES:
        bare_search(library, query)
        # In turns, since a shared machine's speed drifts from minute to minute.
        for end, key in enumerate(query, 1):
            each_key.append(type_and_wait(page, key))
            bare.append(bare_search(library, query[:end]))
        clear(page)
        last_key.append(type_and_wait(page, query, QUICK_KEY_MS))
        clear(page)
    report({"bare search": bare, "each key": each_key, "last quick key": last_key})
    seen: dict[str, Any] = page.evaluate(SETTLED)
    longest = f"{seen['longest']:.0f} ms" if seen["longest"] else "under 50 ms"
    print(f"Longest task on the main thread: {longest}")
    print(f"Stale results: {seen['stale']} of {seen['shown']} shown")
    print(f"Most searches on the server at once: {seen['at_once']}")


def report(rows: dict[str, list[float]]) -> None:
    print(f"{'':16}{'keys':>6}{'median ms':>11}{'ratio':>7}{'p95 ms':>9}{'ratio':>7}")
    baseline = None
    for label, times in rows.items():
        middle, high = median(times), quantiles(times, n=20, method="inclusive")[-1]
        baseline = baseline or (middle, high)
        figures = f"{middle:11.0f}{middle / baseline[0]:7.1f}{high:9.0f}{high / baseline[1]:7.1f}"
        print(f"{label:16}{len(times):6}{figures}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--files", type=int, default=40_000)
    given = parser.parse_args()
    # The server's home folder too. With another, each bare search would check every path again.
    os.environ |= dict.fromkeys(["HOME", "USERPROFILE"], str(given.folder.resolve()))
    built = build(given.folder.resolve(), given.files)
    print(f"{built.stats()['files']:,} files")
    with (
        chromium() as browser,
        recall_ui(given.folder.resolve() / ".hermes") as address,
        watched_page(browser, address) as opened,
    ):
        measure(built, opened)
