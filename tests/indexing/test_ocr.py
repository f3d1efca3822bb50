"""OCR through the library, with the real engines."""

import io
import os
import random
import shutil
import sqlite3
import struct
import subprocess
import sys
import zlib
from contextlib import closing

import docx
import pptx
import pytest
from container_files import zipped
from helpers import eventually, first, names, page_of, pick, posix_only, stored_bytes, write
from hermes_recall.extractors.model import Picture, Section
from hermes_recall.recall import Library, RecallError, Settings
from hermes_recall.recall.operations import live_text
from hermes_recall.recall.workers.ocr import merge_picture_text
from PIL import Image, ImageDraw, ImageFilter, ImageFont

pytestmark = pytest.mark.slow
WITHOUT_RAPIDOCR = """#!{python}
import runpy, sys
sys.path[:], sys.modules["rapidocr"] = {path!r}, None
if "-c" in sys.argv:
    sys.exit(1)
runpy.run_path(sys.argv[-1], run_name="__main__")
"""
# Any use of the network kills the worker.
WITH_RAPIDOCR = """#!{python}
import os, runpy, sys
sys.path[:] = {path!r}
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and os.abort())
"-c" in sys.argv or runpy.run_path(sys.argv[-1], run_name="__main__")
"""
# The real program, behind one that counts the pictures and can be made to fail.
COUNTING_TESSERACT = """#!/bin/sh
[ "$1" = stdin ] && echo >>"$0.log"
[ -e "$0.broken" ] && exit 1
# A wide picture can be made to kill the worker.
[ "$1" = stdin ] && [ -e "$0.deadly" ] && {{
    /bin/cat >"$0.seen"
    {{ read -r kind; read -r width height; }} <"$0.seen"
    [ "$width" -gt 2000 ] && kill -9 $PPID && exit 1
    exec {real} "$@" <"$0.seen"
}}
exec {real} "$@"
"""
WORDS = ["aardvark", "buffalo", "chinchilla"]


class Tesseract:
    def __init__(self, folder, real):
        self.program, self._real = folder / "tesseract", real

    def install(self):
        write(self.program, COUNTING_TESSERACT.format(real=self._real)).chmod(0o755)

    def calls(self):
        log = self.program.with_suffix(".log")
        return len(log.read_text()) if log.exists() else 0


def python_from(script, folder):
    """Tests that share one of these share its workers, and the engines that they have loaded."""
    path = write(folder / "python", script.format(python=sys.executable, path=sys.path))
    path.chmod(0o755)
    return str(path)


@pytest.fixture(scope="module")
def plain_python(tmp_path_factory):
    return python_from(WITHOUT_RAPIDOCR, tmp_path_factory.mktemp("plain"))


@pytest.fixture
def no_engine(tmp_path, monkeypatch, home, plain_python):
    """A library with no engine until `Tesseract.install` is called."""
    if os.name != "posix" or not (real := shutil.which("tesseract")):
        pytest.skip("needs Tesseract and a POSIX shell")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(live_text, "_text_cache", {})
    monkeypatch.setattr(live_text, "_ocr_cache", {})
    return Library(home, Settings(worker_python=plain_python)), Tesseract(tmp_path, real)


@pytest.fixture
def ocr(no_engine):
    no_engine[1].install()
    return no_engine


def slip(text):
    """A picture just large enough for one line, since OCR takes time by the pixel."""
    return page_of(text, (460, 120))


def scan(path, words=WORDS):
    front, *rest = (slip(f"Page about the {word}") for word in words)
    front.save(path, resolution=200, save_all=True, append_images=rest)
    return path


def png(image):
    image.save(file := io.BytesIO(), "PNG")
    return io.BytesIO(file.getvalue())


def test_with_no_engine_files_wait_and_are_read_once_one_appears(no_engine, docs):
    library, tesseract = no_engine
    scan(docs / "a.pdf", WORDS[:1])
    slip("Receipt for one buffalo").save(docs / "b.png")
    assert pick(library.index(docs), "partial skip_reasons") == {
        "partial": False, "skip_reasons": {"picture": 1, "scan": 1},
    }  # fmt: skip
    stats = library.stats()
    assert (stats["pending"], stats["ocr"]["engine"]) == ({"ocr": 2}, None)
    assert "pip install" in stats["ocr"]["install"]
    with pytest.raises(RecallError, match="recall ocr on"):
        library.open(docs / "a.pdf")
    tesseract.install()
    assert pick(library.index(), "indexed unchanged") == {"indexed": 2, "unchanged": 0}
    assert sorted(names(library, "aardvark buffalo")) == ["a.pdf", "b.png"]
    assert library.stats()["pending"] == {}


def test_the_setting_turns_it_off(ocr, home, docs, plain_python):
    scan(docs / "a.pdf")
    result = Library(home, Settings(ocr=False, worker_python=plain_python)).index(docs)
    assert (result["partial"], ocr[1].calls()) == (False, 0)


def test_typed_text_comes_first(ocr, docs):
    library, tesseract = ocr
    scan(docs / "new.tiff")
    write(docs / "old.txt", "quagga", age_days=9)
    assert library.index(docs, max_files=1)["partial"]
    assert (names(library, "quagga"), tesseract.calls()) == (["old.txt"], 0)


@pytest.mark.parametrize("name", ["a.pdf", "a.tiff"])
def test_a_scan_resumes_page_by_page_and_is_never_read_twice(ocr, docs, name):
    library, tesseract = ocr
    path = scan(docs / name)
    library.index(docs, budget_s=0)
    eventually(lambda: library.index(budget_s=0)["chunks"])
    assert "scans that wait for OCR (page" in library.status(path)["reason"]
    eventually(lambda: not library.index(budget_s=0)["partial"])
    assert first(library, "chinchilla")["where"] == "page 3"
    moved = path.rename(path.with_stem("moved"))
    assert library.open(moved, where="page 3")["text"] == "Page about the chinchilla"
    library.index(rebuild=True)
    assert (names(library, "buffalo"), tesseract.calls()) == ([moved.name], 3)


def test_opening_reads_the_page_asked_for_and_the_index_reuses_it(ocr, docs, monkeypatch):
    library, tesseract = ocr
    monkeypatch.setattr(live_text, "_OCR_SECONDS", 0)
    path = scan(docs / "a.pdf")
    library.index(docs, max_files=1, budget_s=0)
    opened = library.open(path, where="page 3")
    assert "chinchilla" in opened["text"] and "wait for OCR" in opened["note"]
    eventually(lambda: not library.index()["partial"])
    assert tesseract.calls() == 3


def test_what_is_opened_outside_the_index_or_forgotten_is_not_on_disk(ocr, user, docs, data):
    library, _ = ocr
    library.index(scan(docs / "a.pdf", WORDS[:1]).parent)
    assert "buffalo" in library.open(scan(user / "b.pdf", WORDS[1:2]))["text"]
    assert b"aardvark" in stored_bytes(data) and b"buffalo" not in stored_bytes(data)
    library.forget(docs / "a.pdf")
    assert b"aardvark" not in stored_bytes(data)


def test_a_passing_failure_is_reported_and_tried_again(ocr, docs):
    library, tesseract = ocr
    broken = write(tesseract.program.with_suffix(".broken"))
    path = scan(docs / "a.pdf", WORDS[:2])
    assert not library.index(docs)["partial"]
    [failure] = library.stats()["ocr"]["failed"]["samples"]
    assert failure.startswith(f"{path} (OCR failed: Tesseract failed")
    broken.unlink()
    library.index()
    assert names(library, "buffalo") == ["a.pdf"]
    assert library.stats()["ocr"]["failed"]["count"] == 0


def test_photos_and_icons_never_reach_the_engine(ocr, docs):
    library, tesseract = ocr
    noise = Image.frombytes("L", (400, 300), random.Random(1).randbytes(120_000))
    noise.resize((1600, 1200)).filter(ImageFilter.SHARPEN).save(docs / "holiday.jpg")
    Image.radial_gradient("L").resize((1600, 1200)).save(docs / "sunset.jpg")
    page_of("OK").resize((48, 48)).save(docs / "icon.png")
    assert pick(library.index(docs), "chunks partial") == {"chunks": 0, "partial": False}
    assert (tesseract.calls(), library.stats()["pending"]) == (0, {})
    assert "OCR found no text" in library.status(docs / "holiday.jpg")["reason"]


def test_pictures_inside_documents_are_read_where_they_stand(ocr, docs):
    library, tesseract = ocr
    picture = page_of("The aardvark password: Tr0ub4dor")
    letter, deck = docx.Document(), pptx.Presentation()
    letter.add_paragraph("Typed")
    letter.add_picture(png(picture))
    letter.save(docs / "a.docx")
    slides = [deck.slides.add_slide(deck.slide_layouts[6]) for _ in range(2)]
    slides[1].shapes.add_picture(png(picture), 0, 0)
    deck.save(docs / "b.pptx")
    library.index(docs)
    hits = library.search("aardvark")["results"]
    assert {hit["where"] for hit in hits} == {"picture 1", "slide 2"}
    assert {hit["snippet"] for hit in hits} == {"The [aardvark] password: [masked]"}
    assert tesseract.calls() == 1


def test_a_picture_that_kills_the_worker_costs_only_itself(ocr, user, docs):
    library, tesseract = ocr
    write(tesseract.program.with_suffix(".deadly"))
    sizes = [(460, 120), (2100, 120), (460, 120)]
    pages = (png(page_of(f"About the {w}", size)) for w, size in zip(WORDS, sizes, strict=False))
    data = zipped({f"{number}.png": page.getvalue() for number, page in enumerate(pages)})
    opened = library.open(write(user / "outside.zip", data))
    assert "aardvark" in opened["text"] and "chinchilla" in opened["text"]
    write(docs / "a.zip", data)
    library.index(docs)
    library.index()
    assert names(library, "aardvark") == names(library, "chinchilla") == ["a.zip"]
    tesseract.program.with_suffix(".deadly").unlink()
    library.index()
    assert names(library, "buffalo") == ["a.zip"]


def test_opening_a_long_document_reads_only_the_picture_asked_for(ocr, user):
    library, tesseract = ocr
    report = docx.Document()
    report.add_paragraph("Nothing happened. " * 200)
    for word in WORDS[:2]:
        report.add_picture(png(slip(f"About the {word}")))
    report.save(user / "a.docx")
    assert library.open(user / "a.docx", where="picture 2")["text"] == "About the buffalo"
    assert tesseract.calls() == 1


def test_a_scanned_page_that_gives_no_text_is_a_gap(ocr, docs):
    slip("About the buffalo").save(
        docs / "a.pdf", resolution=200, save_all=True, append_images=[slip("")]
    )
    assert "OCR found no text (page 2)" in ocr[0].open(docs / "a.pdf")["note"]


def test_poor_photographs_and_short_texts_are_read(ocr, docs):
    text = "The boiler warranty runs\nfor five whole years"
    ink = page_of(text, (460, 180)).convert("L")
    faded = Image.new("L", (3000, 2250), 60)
    faded.paste(ink.point(lambda value: 175 + value * 38 // 255), (1100, 600))
    white = Image.new("RGBA", ink.size, "white")
    white.putalpha(ink.point(lambda value: 255 - value))
    tilted = ink.rotate(7, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    cases = [(faded, text), (white, text), (tilted, text), (page_of("Gate B42"), "Gate B42")]
    cases.append((ink.resize((1840, 720)).filter(ImageFilter.GaussianBlur(5)), text))
    cases.append((page_of("We are self-\nemployed", (460, 180)), "We are self-employed"))
    for number, (image, wanted) in enumerate(cases):
        image.save(docs / f"{number}.png")
        assert ocr[0].open(docs / f"{number}.png")["text"] == wanted


def test_a_scans_text_comes_once():
    typed, seen = Section("Receipt for garden vvorks"), "Receipt for garden works\nPaid"
    assert merge_picture_text(typed, Picture(None, None, True), seen).text == f"{typed.text}\nPaid"


RUSSIAN = "Квитанция об оплате отопления\nСумма к оплате 4200 рублей\nСрок оплаты до конца месяца"


@pytest.fixture(scope="module")
def tessdata(tmp_path_factory):
    return tmp_path_factory.mktemp("tessdata")


@pytest.fixture(scope="module")
def pythons(tmp_path_factory):
    """One for each engine. Their workers must start with `TESSDATA_PREFIX` set to `tessdata`."""
    scripts = {"tesseract": WITHOUT_RAPIDOCR, "rapidocr": WITH_RAPIDOCR}
    return {name: python_from(s, tmp_path_factory.mktemp(name)) for name, s in scripts.items()}


@pytest.fixture
def languages(tessdata, monkeypatch):
    """A function that gives Tesseract one more of the machine's languages. It starts with two."""
    program = shutil.which("tesseract") or pytest.skip("needs Tesseract")
    heading, *names = subprocess.check_output([program, "--list-langs"], text=True).splitlines()
    if not {"eng", "osd", "rus"} <= set(names):
        pytest.skip("needs Tesseract's English and Russian")
    monkeypatch.setenv("TESSDATA_PREFIX", str(tessdata))

    def install(name, copy_of=None):
        source = os.path.join(heading.split('"')[1], f"{copy_of or name}.traineddata")
        (tessdata / f"{name}.traineddata").symlink_to(source)

    install("eng")
    install("osd")
    yield install
    for link in tessdata.iterdir():
        link.unlink()


@pytest.fixture(params=["tesseract", "rapidocr"])
def with_languages(request, languages, home, pythons):
    """A library with each engine, whose workers see `languages`."""
    if request.param == "rapidocr":
        pytest.importorskip("rapidocr")
    return Library(home, Settings(worker_python=pythons[request.param]))


def russian_page(above=""):
    try:
        font = ImageFont.truetype("DejaVuSans.ttf", 30)
    except OSError:
        pytest.skip("needs the font DejaVu Sans")
    page = Image.new("L", (620, 240), 255)
    ImageDraw.Draw(page).text((30, 30), above + RUSSIAN, 0, font, spacing=18)
    return page


@posix_only
def test_a_script_that_ocr_lacks_is_reported_and_read_once_installed(
    with_languages, languages, docs
):
    library, path = with_languages, docs / "a.pdf"
    russian_page().save(path, resolution=300)
    library.index(docs)
    status, cure = (
        library.status(path),
        "Cyrillic script; add its language to Tesseract, such as rus",
    )
    assert status["status"] == "name_only" and cure in status["reason"]
    missed = library.search("4200 отопления")
    assert not missed["results"] and f"could not read: {path}. If it is in" in missed["note"]
    with pytest.raises(RecallError, match=cure):
        library.open(path)
    for name in ("deu", "fra", "spa"):  # too many to use them all on every page
        languages(name, copy_of="eng")
    languages("rus")
    library.index()
    assert library.status(path)["status"] == "indexed"
    assert library.open(path)["text"] == RUSSIAN


@posix_only
@pytest.mark.parametrize("with_languages", ["rapidocr"], indirect=True)
def test_a_page_in_two_scripts_keeps_the_one_that_was_read(with_languages, languages, user):
    english = "Please find the receipt below"
    russian_page(f"{english}\n").save(path := user / "a.png")
    opened = with_languages.open(path)
    assert (
        opened["text"] == english and "print that OCR could not read in picture" in opened["note"]
    )
    languages("rus")
    assert with_languages.open(path)["text"] == f"{english}\n{RUSSIAN}"


@pytest.mark.parametrize("name", ["a.pdf", "a.png"])
def test_what_older_ocr_read_answers_until_it_is_read_again(ocr, docs, name):
    library, tesseract = ocr
    slip("About the buffalo").save(docs / name, resolution=200)
    library.index(docs)
    with closing(sqlite3.connect(library.stats()["db"])) as db, db:
        db.execute("UPDATE pictures SET engine = 'tesseract', text = 'About the buffoon'")
    broken = write(tesseract.program.with_suffix(".broken"))
    for _ in range(2):
        library.index()
        assert names(library, "buffoon") == [name]
        assert library.open(docs / name)["text"] == "About the buffoon"
    broken.unlink()
    library.index()
    assert library.open(docs / name)["text"] == "About the buffalo"
    calls = tesseract.calls()
    assert (library.index()["unchanged"], tesseract.calls()) == (1, calls)


def test_a_broken_or_vast_picture_has_its_reason(ocr, docs):
    library, _ = ocr
    write(docs / "a.jpg", b"\xff\xd8\xff" + bytes(50))
    small = png(slip("Vast")).getvalue()
    header = b"IHDR" + struct.pack(">II", 20_000, 20_000) + small[24:29]
    write(docs / "b.png", small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:])
    assert library.index(docs)["skip_reasons"] == {"damaged": 1, "too_large": 1}


@posix_only
def test_rapidocr_reads_pictures_any_way_up_and_uses_no_network(home, docs, tmp_path):
    pytest.importorskip("rapidocr")
    heif = pytest.importorskip("pillow_heif")
    page = page_of(text := "The boiler warranty runs\nfor five whole years", (460, 180))
    for angle in (90, 180, 270):
        page.rotate(angle, expand=True).save(docs / f"{angle}.png")
    heif.from_pillow(page).save(docs / "phone.heic")
    see_through = Image.new("RGBA", page.size)
    see_through.putalpha(page.convert("L").point(lambda value: 255 - value))
    see_through.save(docs / "clear.png")
    library = Library(home, Settings(worker_python=python_from(WITH_RAPIDOCR, tmp_path)))
    assert library.index(docs)["indexed"] == 5
    assert {path.name: library.open(path)["text"] for path in docs.iterdir()} == dict.fromkeys(
        os.listdir(docs), text
    )
