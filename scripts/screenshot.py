"""Make docs/screenshot.png: the demo's landlord question in `recall ui`, in Chromium.

Run it with the tests' Python, which `python scripts/run.py test` sets up under `.venv`.
"""

import io
import sys
import tempfile
from pathlib import Path

from hermes_recall.recall import Library, Settings
from PIL import Image

sys.path.append(str(Path(__file__).parents[1] / "examples"))
sys.path.append(str(Path(__file__).parents[1] / "tests" / "support"))

from browsing import chromium, recall_ui, watched_page
from helpers import ROOT
from make_demo_corpus import make_demo_corpus

PICTURE = ROOT / "docs" / "screenshot.png"
MAX_BYTES = 200_000
QUESTION = "what notice do I give my landlord?"  # short enough for the box
WINDOW = {"viewport": {"width": 1320, "height": 500}, "device_scale_factor": 2}


def photograph(user: Path) -> bytes:
    make_demo_corpus(user / "Documents")
    Library(user / ".hermes", Settings()).index(user / "Documents")
    with (
        recall_ui(user / ".hermes") as address,
        chromium() as browser,
        watched_page(browser, address, **WINDOW) as page,
    ):
        page.locator("input[type=search]").first.fill(QUESTION)
        page.locator(".result-main", has_text="lease.pdf").click()
        page.locator(".doc-picture .doc-mark").first.wait_for()
        page.mouse.move(0, 0)
        if user.name in page.locator(".app").inner_text():
            sys.exit("The page shows a path of this machine.")
        return page.screenshot(animations="disabled")


def main() -> None:
    # Not in the system's temporary folder: on Windows that is application data, and is refused.
    with tempfile.TemporaryDirectory(prefix="recall-screenshot-", dir=ROOT / ".venv") as user:
        taken = Image.open(io.BytesIO(photograph(Path(user).resolve())))
    taken.convert("RGB").quantize(256).save(small := io.BytesIO(), "PNG", optimize=True)
    if small.tell() > MAX_BYTES:
        sys.exit(f"The picture has {small.tell():,} bytes, which is over {MAX_BYTES:,}.")
    PICTURE.write_bytes(small.getvalue())
    print(f"Wrote {PICTURE}, of {small.tell():,} bytes.")


if __name__ == "__main__":
    main()
