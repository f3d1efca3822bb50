"""Times the Browse view in Chromium: its first rows, and its frames while a long list scrolls.

    python benchmarks/browse_speed.py HOME

HOME is a Hermes home with a large index, such as the FOLDER/.hermes of page_speed.py. The baseline
is the frames of the same page while nothing moves.
"""

import argparse
import sys
import time
from pathlib import Path
from statistics import median, quantiles

from playwright.sync_api import Page

sys.path.append(str(Path(__file__).parents[1] / "tests/support"))
from browsing import chromium, recall_ui, visit, watched_page

ROUNDS, FRAMES = 3, 60
PIXELS_PER_FRAME = {"idle": 0, "scrolling": 60, "every row new": 5000}
# The milliseconds between frames, while the list moves so many pixels in each.
SCROLL = """async (list, [pixels, frames]) => {
  const times = [];
  list.scrollTop = 0;
  while (times.length <= frames) {
    times.push(await new Promise(requestAnimationFrame));
    list.scrollTop += pixels;
  }
  return times.slice(1).map((time, at) => time - times[at]);
}"""


def seconds_until_rows(page: Page) -> tuple[float, float]:
    """From opening the view to its first row, and from a jump to the end to its last."""
    visit(page, "#/search")
    page.locator(".browse").wait_for(state="detached")
    start = time.perf_counter()
    visit(page, "#/browse")
    page.locator("[aria-rowindex='2'] a").wait_for()
    first = time.perf_counter() - start
    last = page.get_by_role("table").get_attribute("aria-rowcount")
    start = time.perf_counter()
    page.locator(".browse").evaluate("list => { list.scrollTop = list.scrollHeight }")
    page.locator(f"[aria-rowindex='{last}'] a").wait_for()
    return first, time.perf_counter() - start


def report_frames(page: Page) -> None:
    """The page's own processor time is given too, since a busy machine does not add to that."""
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def seconds_used() -> float:
        metrics = tools.send("Performance.getMetrics")["metrics"]
        return float(next(each["value"] for each in metrics if each["name"] == "TaskDuration"))

    frames: dict[str, list[float]] = {name: [] for name in PIXELS_PER_FRAME}
    used = dict.fromkeys(PIXELS_PER_FRAME, 0.0)
    for _ in range(ROUNDS):
        for name, pixels in PIXELS_PER_FRAME.items():
            before = seconds_used()
            frames[name] += page.locator(".browse").evaluate(SCROLL, [pixels, FRAMES])
            used[name] += seconds_used() - before
    for name, times in frames.items():
        print(
            f"{name}: median {median(times):.1f} ms, "
            f"95th percentile {quantiles(times, n=20)[-1]:.1f} ms, "
            f"processor {1000 * used[name] / len(times):.1f} ms a frame"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    home = parser.parse_args().home.resolve()
    with chromium() as browser, recall_ui(home) as address, watched_page(browser, address) as page:
        first, last = map(
            median, zip(*(seconds_until_rows(page) for _ in range(ROUNDS)), strict=True)
        )
        print(f"{page.locator('.browse h1').inner_text()}: first {first:.2f} s, last {last:.2f} s")
        report_frames(page)
        print(f"Rows in the page: {page.get_by_role('row').count()}")


if __name__ == "__main__":
    main()
