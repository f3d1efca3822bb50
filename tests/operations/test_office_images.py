"""Word, PowerPoint and OpenDocument pages, through LibreOffice."""

import io
import os
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import docx
import pptx
import psutil
import pytest
from helpers import eventually, pick, posix_only, write
from hermes_recall.extractors.rendering import libreoffice
from hermes_recall.recall import Library, Settings
from hermes_recall.recall.errors import CannotRead, Refused
from images import BLUE, GREEN, RED, colour_of, image_of, photo, saved
from office_files import zipped

needs_libreoffice = pytest.mark.skipif(not libreoffice.find_program(), reason="needs LibreOffice")


def bytes_of(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def report():
    document = docx.Document()
    document.add_heading("Rent")
    document.add_paragraph("It is due monthly.")
    document.add_page_break()
    document.add_heading("Parking")
    document.add_paragraph("One space in the yard.")
    document.add_picture(io.BytesIO(saved(photo(BLUE))), docx.shared.Cm(15), docx.shared.Cm(18))
    document.add_page_break()
    table = document.add_table(45, 2)
    for number, row in enumerate(table.rows):
        cells = (f"Shop {number}", f"tulip{number}x") if number else ("Site", "Password")
        row.cells[0].text, row.cells[1].text = cells
    return bytes_of(document)


@pytest.mark.slow
@needs_libreoffice
def test_a_word_page_is_found_by_its_number_or_its_text(library, docs, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    path = write(docs / "a.docx", report())
    for arguments in ({"where": "page 2"}, {"where": "section Parking"}, {"find": "yard"}):
        result = library.open(path, image=True, **arguments)
        assert pick(result, "where pages images") == {
            "where": "page 2",
            "pages": 4,
            "images": ["picture 1"],
        }
        assert colour_of(result) == BLUE and "One space" in result["text"]
    for where in ("page 3", "page 4"):  # only the first has the table's headings
        with pytest.raises(Refused, match="password or key"):
            library.open(path, image=True, where=where)
    assert (os.listdir(tmp_path), os.listdir(docs)) == ([], ["a.docx"])
    commands = [each.info["cmdline"] or () for each in psutil.process_iter(["cmdline"])]
    assert not [words for words in commands if str(tmp_path) in " ".join(words)]


@pytest.mark.slow
@needs_libreoffice
def test_words_find_their_page_in_a_document_without_headings(library, docs):
    path = write(docs / "a.rtf", r"{\rtf1 Rent is due monthly.\par\page Park in the yard.\par}")
    result = library.open(path, image=True, find="yard")
    assert pick(result, "where text") == {"where": "page 2", "text": "Park in the yard."}


@pytest.mark.slow
@needs_libreoffice
def test_a_slide_keeps_its_number_after_a_hidden_one(library, docs):
    deck = pptx.Presentation()
    deck.element.set("firstSlideNum", "5")
    for title, colour in (("Sales", RED), ("Costs", GREEN), ("Outlook", BLUE)):
        slide = deck.slides.add_slide(deck.slide_layouts[5])
        slide.shapes.title.text = title
        slide.background.fill.solid()
        slide.background.fill.fore_color.rgb = pptx.dml.color.RGBColor(*colour)
    deck.slides[0].element.set("show", "0")
    result = library.open(write(docs / "a.pptx", bytes_of(deck)), image=True, where="slide 6")
    assert (colour_of(result), result["where"], result["text"]) == (GREEN, "slide 6", "Costs")


@pytest.fixture
def web():
    """A server on loopback that lists what it is asked for."""

    class Handler(BaseHTTPRequestHandler):
        def parse_request(self):
            server.asked.append(self.raw_requestline)
            return False

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked = []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def linking_document(url, picture, text, marker):
    """It links to pictures and text, on the web and on the disk, and runs a macro as it opens."""
    base = "urn:oasis:names:tc:opendocument:xmlns"
    names = {name: f"{base}:{name}:1.0" for name in "office text script manifest".split()}
    names |= {"draw": f"{base}:drawing:1.0", "svg": f"{base}:svg-compatible:1.0"}
    names |= {"xlink": "http://www.w3.org/1999/xlink", "dom": "http://www.w3.org/2001/xml-events"}
    names |= {"ooo": "http://openoffice.org/2004/office"}
    declared = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in names.items())
    frame = '<text:p><draw:frame svg:width="9cm" svg:height="9cm" text:anchor-type="as-char">'
    body = "".join(
        f'{frame}<draw:image xlink:href="{link}"/></draw:frame></text:p>'
        for link in (f"{url}/a.png", picture.as_uri())
    ) + "".join(
        f'<text:section text:name="s{n}"><text:section-source xlink:href="{link}" '
        'text:filter-name="Text"/><text:p>Saved words</text:p></text:section>'
        for n, link in enumerate((f"{url}/a.txt", text.as_uri()))
    )
    listener = (
        "<office:scripts><office:event-listeners><script:event-listener"
        ' script:language="ooo:script" script:event-name="dom:load"'
        ' xlink:href="vnd.sun.star.script:Standard.M.Main'
        '?language=Basic&amp;location=document"/></office:event-listeners></office:scripts>'
    )
    library = 'xmlns:library="http://openoffice.org/2000/library"'
    members = {
        "content.xml": f'<office:document-content {declared} office:version="1.2">{listener}'
        f"<office:body><office:text>{body}</office:text></office:body></office:document-content>",
        "Basic/script-lc.xml": f"<library:libraries {library}>"
        '<library:library library:name="Standard" library:link="false"/></library:libraries>',
        "Basic/Standard/script-lb.xml": f'<library:library {library} library:name="Standard">'
        '<library:element library:name="M"/></library:library>',
        "Basic/Standard/M.xml": '<script:module xmlns:script="http://openoffice.org/2000/script" '
        f'script:name="M" script:language="StarBasic">Sub Main\nMkDir "{marker.as_uri()}"\nEnd Sub'
        "</script:module>",
    }
    kind = "application/vnd.oasis.opendocument.text"
    entries = "".join(
        f'<manifest:file-entry manifest:full-path="{name}" manifest:media-type="{media}"/>'
        for name, media in ({"/": kind} | dict.fromkeys(members, "text/xml")).items()
    )
    manifest = f"<manifest:manifest {declared}>{entries}</manifest:manifest>"
    return zipped({"mimetype": kind, **members, "META-INF/manifest.xml": manifest})


@pytest.mark.slow
@needs_libreoffice
def test_no_link_is_followed_and_no_macro_runs(library, docs, user, web):
    linked = write(user / "a.png", saved(photo(RED))), write(user / "a.txt", "quagga")
    data = linking_document(f"http://127.0.0.1:{web.server_port}", *linked, user / "ran")
    result = library.open(write(docs / "a.odt", data), image=True)
    assert "Saved words" in result["text"] and "quagga" not in result["text"]
    colours = image_of(result).getcolors(10**6)
    assert sum(n for n, (red, green, _) in colours if red - green > 200) < 1000
    assert web.asked == [] and not (user / "ran").exists()


@posix_only
def test_a_conversion_that_hangs_is_ended_with_all_its_processes(tmp_path, monkeypatch):
    monkeypatch.setattr(libreoffice, "SECONDS", 1)
    program = write(tmp_path / "soffice", "#!/bin/sh\nsleep 600 &\necho $! > pid\nwait\n")
    program.chmod(0o755)
    with pytest.raises(libreoffice.ConversionError, match="too long"):
        libreoffice.convert(str(program), b"", "docx", tmp_path, 10**9)
    eventually(lambda: not is_running(int((tmp_path / "pid").read_text())))


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere it is found without PATH")
def test_without_libreoffice_the_pictures_are_still_shown(home, docs, tmp_path):
    python = write(tmp_path / "python", f'#!/bin/sh\nPATH= exec "{sys.executable}" "$@"\n')
    python.chmod(0o755)
    library = Library(home, Settings(ocr=False, worker_python=str(python)))
    path = write(docs / "a.docx", report())
    with pytest.raises(CannotRead, match=r"LibreOffice is installed\. It can show “picture 1”"):
        library.open(path, image=True, where="page 1")
    result = library.open(path, image=True)
    assert (colour_of(result), result["where"]) == (BLUE, "picture 1")
    assert "LibreOffice" in result["note"]


def test_it_is_found_where_its_installers_put_it(user, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("PROGRAMFILES", str(user))
    name = "soffice.exe" if os.name == "nt" else "soffice"
    for folder in ("LibreOffice/program", "Applications/LibreOffice.app/Contents/MacOS"):
        write(user / folder / name).chmod(0o755)
        found = libreoffice.find_program()
        assert os.path.samefile(found, user / folder / name) or found.startswith("/Applications")
