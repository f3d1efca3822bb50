"""Checks that a worker starts and reads a file, and that OCR and meaning work if they are on."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from ...extractors.rendering import libreoffice
from ..indexing.ocr_setup import engine_for, is_enabled
from ..operations import ocr, semantic
from ..profile import Profile
from ..settings import Settings
from ..store.choices import load_choices
from ..support import fs
from ..support.skip_reasons import explain
from ..workers.interpreter import obstacle, outdated
from ..workers.messages import MEMORY_PER_FILE, RemoteCall, job_for
from ..workers.pool import opening_pool
from .findings import Finding, set_command

_SAMPLE = b"""%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R
/Resources <</Font <</F <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>>>>>>>> endobj
4 0 obj <</Length 64>> stream
BT /F 12 Tf 60 780 Td (The boiler is serviced every May.) Tj ET
endstream endobj
trailer <</Root 1 0 R>>
%%EOF
"""


def worker(profile: Profile) -> Iterator[Finding]:
    pool = opening_pool(profile)
    with tempfile.TemporaryDirectory(prefix="recall-doctor-") as folder:
        (sample := Path(fs.realpath(folder), "sample.pdf")).write_bytes(_SAMPLE)
        job = job_for(str(sample), Settings(), is_page=False)
        read = pool.submit(job, lambda *question: False).result()
    # Its Python may not be this one.
    call = RemoteCall("doctor.dependencies", "problem", (), 60, MEMORY_PER_FILE)
    lacks, install = pool.call(call).result().value or ("", "")
    if read.content and read.content.characters:
        yield Finding("workers", "ok", "One started, and read a PDF.")
        if lacks and profile.settings.worker_python:
            yield Finding("workers", "note", f"In worker_python, {lacks}.", install)
    else:
        cause = read.content or read
        why = explain(read.failure or (read.content.reason if read.content else ""), cause.detail)
        fix = install or "Install recall and its dependencies again, as its README shows."
        yield Finding("workers", "fault", f"One started, but could not read a PDF: {why}.", fix)


def text_recognition(profile: Profile, recall: str) -> Iterator[Finding]:
    if not is_enabled(profile):
        fix = f"{recall} ocr on" if profile.settings.ocr else set_command("ocr", "true")
        yield Finding("ocr", "note", "It is off, so scans are found by name only.", fix)
    elif not (engine := engine_for(profile)) and not outdated(profile, "ocr"):
        detail = "It is not installed, so scans are found by name only."
        yield Finding("ocr", "note", detail, obstacle(profile, "ocr") or f"{recall} ocr on")
    elif problem := ocr.check(profile):
        yield Finding("ocr", "fault", problem)
    else:
        yield Finding("ocr", "ok", f"Its engine is {engine}.")


def meaning(profile: Profile, recall: str) -> Iterator[Finding]:
    if not load_choices(profile.data).semantic:
        yield Finding(
            "meaning", "note", "It is off, so a search goes by words.", f"{recall} semantic on"
        )
    elif problem := semantic.check(profile):
        yield Finding("meaning", "fault", problem)
    else:
        yield Finding("meaning", "ok", "The model runs.")


def office() -> Iterator[Finding]:
    if program := libreoffice.find_program():
        yield Finding("libreoffice", "ok", program)
    else:
        detail = "It is optional, and not installed. It draws the pages of Office files."
        yield Finding("libreoffice", "note", detail, "Install it from libreoffice.org")
