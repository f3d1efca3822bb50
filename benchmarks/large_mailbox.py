"""Measures how time and memory grow with a mailbox's size, and what one more message costs.

    python benchmarks/large_mailbox.py [MEGABYTES]

Indexes a generated mbox of that size (2,000 by default), and one of a tenth of it. One message in
eight has a PDF or a photograph attached, and those hold most of the bytes, as in real mail. OCR is
off. Time is the processor's, and memory the peak, both of the indexer and its workers together.
"""

import base64
import io
import json
import random
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from email.utils import formatdate
from pathlib import Path

import psutil
from hermes_recall.recall import Library, Settings
from PIL import Image

sys.path.append(str(Path(__file__).parent.parent / "examples"))
from simple_pdf import pdf_bytes

RANDOM = random.Random(1)
VOCABULARY = ["".join(RANDOM.choices("aeioubcdlmnrst", k=6)) for _ in range(20_000)]


def lines(count: int) -> str:
    return "\n".join(" ".join(RANDOM.choices(VOCABULARY, k=11)) for _ in range(count))


def attachment(number: int) -> tuple[str, bytes]:
    if number % 16:
        return f"report-{number}.pdf", pdf_bytes([lines(40) for _ in range(3)])
    side, photo = RANDOM.randrange(500, 1500), io.BytesIO()
    noise = Image.frombytes("L", (side, side), RANDOM.randbytes(side * side))
    noise.save(photo, "JPEG", quality=90)
    return f"photo-{number}.jpg", photo.getvalue()


def message(number: int) -> bytes:
    sent = 1_400_000_000 + 3600 * number
    head = (
        f"From - {time.asctime(time.gmtime(sent))}\nMessage-ID: <{number}@example.com>\n"
        f"From: person{number % 300}@example.com\nTo: me@example.com\nDate: {formatdate(sent)}\n"
        f"Subject: {lines(1)[:27]}\n"
    )
    body = f"Reference ref{number}x.\n{lines(RANDOM.randrange(3, 50))}"
    if number % 8:
        return f"{head}\n{body}\n\n".encode()
    name, data = attachment(number)
    return (
        f"{head}Content-Type: multipart/mixed; boundary=part\n\n--part\n\n{body}\n--part\n"
        f"Content-Type: application/octet-stream; name={name}\n"
        "Content-Transfer-Encoding: base64\n\n"
        f"{base64.encodebytes(data).decode()}--part--\n\n"
    ).encode()


def processes() -> list[psutil.Process]:
    return [psutil.Process(), *psutil.Process().children()]


def index(library: Library, box: Path) -> tuple[int, float]:
    """How many messages were read, and the processor's seconds."""

    def used() -> float:
        return sum(sum(each.cpu_times()[:4]) for each in processes())

    before = used()
    result = library.index(box, budget_s=36_000, max_files=10**9)
    assert not (result["partial"] or result["errors"]), result
    return result["indexed"], used() - before


def measure(box: Path, count: int) -> dict[str, float]:
    """Run in a fresh process."""
    library, peak = Library(box.with_suffix(".home"), Settings(ocr=False)), [0]

    def sample() -> None:
        while True:
            with suppress(psutil.Error):
                peak[0] = max(peak[0], sum(each.memory_info().rss for each in processes()))
            time.sleep(0.1)

    threading.Thread(target=sample, daemon=True).start()
    read, first = index(library, box)
    assert read == count, read
    with box.open("ab") as stream:
        stream.write(message(count + 1))
    read, again = index(library, box)
    [hit] = library.search(f'"ref{count + 1}x"')["results"]
    assert read == 1 and hit["where"].startswith(f"message {count + 1},"), hit
    return {"first": first, "again": again, "memory": peak[0] / 1e6}


def main(scratch: Path, largest: int) -> None:
    rates = []
    for megabytes in (largest // 10, largest):
        box, count = scratch / f"{megabytes}.mbox", 0
        with box.open("wb") as stream:
            while stream.tell() < megabytes * 10**6:
                stream.write(message(count := count + 1))
        command = [sys.executable, __file__, str(box), str(count)]
        first, again, memory = json.loads(subprocess.check_output(command)).values()
        rates.append(first / megabytes)
        print(
            f"{megabytes:,} MB, {count:,} messages: {first:.1f} s in {memory:.0f} MB; "
            f"one more message {again:.2f} s, {again / first:.1%}"
        )
    print(f"Time for each megabyte, large against small: {rates[1] / rates[0]:.2f} times")


if __name__ == "__main__":
    if sys.argv[2:]:
        print(json.dumps(measure(Path(sys.argv[1]), int(sys.argv[2]))))
    else:
        with tempfile.TemporaryDirectory() as temporary:
            main(Path(temporary), int(sys.argv[1]) if sys.argv[1:] else 2000)
