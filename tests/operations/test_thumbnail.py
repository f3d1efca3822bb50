"""Thumbnails: what is drawn, and what is never shown."""

import pytest
from helpers import page_of, stored_bytes, write
from hermes_recall.recall import Library, Settings
from hermes_recall.recall.errors import Refused
from hermes_recall.recall.operations import thumbnail as thumbnails
from hermes_recall.recall.operations.thumbnail import thumbnail
from hermes_recall.recall.profile import Profile
from images import GREEN, RED, colour_of, coloured_pdf, image_of, photo, saved
from simple_pdf import pdf_bytes

SECRET = "Password: Xk29!vbq7Lm"


def test_a_thumbnail_is_small_and_obeys_the_refusals_of_a_page(library, docs, home, monkeypatch):
    files = {
        "a.pdf": coloured_pdf(),
        "b.jpg": saved(photo(GREEN), "JPEG"),
        "later.pdf": pdf_bytes(["Welcome to the flat", SECRET]),
        "router.pdf": pdf_bytes([SECRET]),
        "Secret Santa.png": saved(photo(RED)),
        "changed.pdf": pdf_bytes(["Nothing to hide"]),
        "damaged.pdf": b"%PDF-1.4 and no more",
    }
    for name, content in files.items():
        write(docs / name, content)
    library.index(docs)
    write(docs / "changed.pdf", pdf_bytes([SECRET]))
    profile, before = Profile(home, Settings(ocr=False)), stored_bytes(home)

    made = {name: {"image": thumbnail(profile, str(docs / name))} for name in files}
    assert [name for name in files if made[name]["image"]] == ["a.pdf", "b.jpg", "later.pdf"]
    assert colour_of(made["a.pdf"]) == RED
    assert colour_of(made["b.jpg"]) == GREEN
    assert image_of(made["b.jpg"]).size == (96, 64)
    assert stored_bytes(home) == before

    # Where there is OCR, a picture waits for it. A typed page need not.
    monkeypatch.setattr(thumbnails, "engine_for", lambda _: "tesseract")
    assert thumbnail(profile, str(docs / "b.jpg")) is None
    assert thumbnail(profile, str(docs / "later.pdf"))

    library.forget(docs / "a.pdf")
    with pytest.raises(Refused, match="forgotten"):
        thumbnail(profile, str(docs / "a.pdf"))


@pytest.mark.slow
def test_what_ocr_found_when_indexing_decides_for_a_scan(home, docs):
    pytest.importorskip("rapidocr")
    write(docs / "a.png", saved(page_of(f"Router\n{SECRET}", (460, 160))))
    write(docs / "b.png", saved(page_of("Boiler service", (460, 160))))
    Library(home, Settings()).index(docs, budget_s=600)
    profile = Profile(home, Settings())
    assert thumbnail(profile, str(docs / "a.png")) is None
    assert thumbnail(profile, str(docs / "b.png"))
    other_size = Profile(home, Settings(ocr=False, chunk_chars=900))
    assert thumbnail(other_size, str(docs / "a.png")) is None
