"""`open` with `image`: what is drawn, within which bounds, and what is never shown."""

import io
import random
from base64 import b64decode

import pillow_heif
import pptx
import pytest
from container_files import mbox, message, zipped
from helpers import page_of, pick, write
from hermes_recall.recall import Library, Settings
from hermes_recall.recall.cli import main
from hermes_recall.recall.errors import BadArgument, CannotRead, Refused
from hermes_recall.recall.profile import Profile, Speaker
from images import BLUE, GREEN, RED, colour_of, coloured_pdf, image_of, photo, saved
from PIL import Image
from simple_pdf import assemble, page_objects, pdf_bytes, stream, text_commands

SECRET = "Xk29!vbq7Lm"


def one_page(page=b"", text="Form", more=(), catalog=b""):
    """A PDF with further entries for its page and its catalog, and objects numbered from 6."""
    objects = [*page_objects([text_commands(text)]), *more]
    for index, entries in ((0, catalog), (3, page)):
        objects[index] = objects[index].removesuffix(b">>") + entries + b" >>"
    return assemble(objects)


def form(name, value):
    field = b"<< /Subtype /Widget /FT /Tx /F 4 /T (%b) /V (%b) /Rect [60 400 500 440] %b >>"
    style = b"/DA (/F1 24 Tf 0 g)"
    fields = b"/AcroForm << /Fields [6 0 R] /DR << /Font << /F1 3 0 R >> >> >>"
    widget = field % (name.encode(), value.encode(), style)
    return one_page(b"/Annots [6 0 R]", more=[widget], catalog=fields)


def stamp(text):
    """An annotation whose words are only in its appearance."""
    drawn = stream(b"BT /F1 20 Tf 5 10 Td (%b) Tj ET" % text.encode()).replace(
        b"<<", b"<< /Subtype /Form /BBox [0 0 440 40] /Resources << /Font << /F1 3 0 R >> >>", 1
    )
    annotation = b"<< /Subtype /Stamp /F 4 /Rect [60 400 500 440] /AP << /N 7 0 R >> >>"
    return one_page(b"/Annots [6 0 R]", more=[annotation, drawn])


@pytest.fixture
def show(library, docs):
    def show(name, content=None, **arguments):
        path = docs / name if content is None else write(docs / name, content)
        return library.open(path, image=True, **arguments)

    return show


def test_a_page_comes_with_its_own_text_and_its_place(show):
    result = show("a.pdf", coloured_pdf(), where="page 2")
    assert colour_of(result) == GREEN
    assert pick(result, "where text pages") == {"where": "page 2", "text": "Costs", "pages": 3}
    assert pick(result["image"], "mime_type height") == {"mime_type": "image/png", "height": 1600}
    assert "note" not in result
    assert colour_of(show("a.pdf", offset=result["next_offset"])) == BLUE


@pytest.mark.parametrize(
    ("arguments", "colour"),
    [({}, RED), ({"where": "3"}, BLUE), ({"where": "Page 2"}, GREEN), ({"find": "costs"}, GREEN)],
)
def test_the_arguments_choose_the_page(show, arguments, colour):
    assert colour_of(show("a.pdf", coloured_pdf(), **arguments)) == colour


def test_a_page_with_no_text_is_shown(show):
    assert colour_of(show("a.pdf", coloured_pdf(["", "", ""]), where="page 3")) == BLUE


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"where": "page 4"}, "It has 3 pages"),
        ({"where": "page 0"}, "It has 3 pages"),
        ({"where": "the chart"}, "It can show “page 1”"),
        ({"where": "page 1, tile 2"}, "has 1 tile"),
        ({"find": "quagga"}, "No text matches"),
        ({"offset": 999}, "past the end"),
        ({"outline": True}, "not both"),
    ],
)
def test_a_place_that_is_not_there_is_an_error_and_never_another_page(show, arguments, error):
    with pytest.raises(BadArgument, match=error):
        show("a.pdf", coloured_pdf(), **arguments)


def test_what_has_nothing_to_show_says_so(show):
    with pytest.raises(BadArgument, match="Read its text"):
        show("a.txt", "Only words")
    with pytest.raises(CannotRead, match="no file"):
        show("missing.pdf")
    with pytest.raises(CannotRead, match="damaged"):
        show("cut.png", saved(photo(RED))[:200])


@pytest.mark.parametrize(
    "pdf", [form("Name", "Ada Lovelace"), stamp("Approved")], ids=["form", "stamp"]
)
def test_form_values_and_annotations_are_drawn(show, pdf):
    field = image_of(show("a.pdf", pdf)).convert("L").crop((110, 760, 950, 845))
    assert field.getextrema() == (0, 255)


def test_a_turned_page_is_turned(show):
    assert image_of(show("a.pdf", one_page(b"/Rotate 90"))).width == 1600


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "HEIF"])
def test_a_photograph_is_upright_and_has_no_metadata(show, kind):
    pillow_heif.register_heif_opener()
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010F: "Quagga Camera"})
    wide = photo(RED, (1000, 500))
    data = saved(wide, kind, exif=exif.tobytes(), comment="Quagga", icc_profile=b"Quagga" * 30)
    result = show(f"a.{kind.lower()}", data)
    assert image_of(result).size == (500, 1000) and colour_of(result) == RED
    assert b"Quagga" not in b64decode(result["image"]["data"])
    assert not {"exif", "icc_profile", "comment"} & set(image_of(result).info)
    assert "OCR has not checked" in result["note"]


def test_a_tiff_has_pages(show):
    data = saved(photo(RED), "TIFF", save_all=True, append_images=[photo(BLUE)])
    result = show("fax.tif", data, where="page 2")
    assert (colour_of(result), result["images"]) == (BLUE, ["page 1"])


@pytest.mark.parametrize(("ink", "paper"), [(0, 255), (255, 0)])
def test_transparent_print_gets_a_ground_that_shows_it(show, ink, paper):
    logo = Image.new("LA", (800, 800), (ink, 0))
    logo.paste((ink, 255), (300, 300, 500, 500))
    shown = image_of(show("a.png", saved(logo))).convert("L")
    assert (shown.getpixel((400, 400)), shown.getpixel((9, 9))) == (ink, paper)


def test_sixteen_bits_are_not_clipped_to_white(show):
    scan = Image.new("I;16", (800, 800), 60_000)
    scan.paste(Image.new("I;16", (100, 100), 15_000))
    assert image_of(show("a.png", saved(scan))).convert("L").getextrema() == (63, 255)


def test_a_small_picture_is_enlarged_and_noise_stays_within_a_megabyte(show):
    assert image_of(show("a.png", saved(photo(RED, (200, 300))))).height == 800
    noise = Image.frombytes("RGB", (1600, 1600), random.Random(1).randbytes(3 * 1600**2))
    result = show("b.bmp", saved(noise, "BMP"))
    assert image_of(result).size == (1600, 1600)
    assert len(b64decode(result["image"]["data"])) <= 1_000_000


def test_a_long_screenshot_comes_in_legible_tiles(show):
    long = Image.new("RGB", (900, 12_000), RED)
    long.paste(BLUE, (0, 10_000, 900, 12_000))
    top = show("a.png", saved(long))
    assert top["where"] == "picture, tile 1" and "“picture, tile 2”" in top["note"]
    assert colour_of(top) == RED and image_of(top).width > 650
    assert colour_of(show("a.png", where="picture, tile 6")) == BLUE


def test_a_poster_comes_whole_and_then_in_tiles(show):
    poster = coloured_pdf(["Poster"]).replace(b"[0 0 595 842]", b"[0 0 1190 1684]")
    whole = show("a.pdf", poster)
    assert (whole["where"], image_of(whole).height) == ("page 1", 1600)
    assert "4 tiles, 2 across" in whole["note"]
    assert colour_of(show("a.pdf", where="page 1, tile 3")) == RED
    assert colour_of(show("a.pdf", where="page 1, tile 2")) == (255, 255, 255)


def test_attachments_and_members_are_shown_at_the_place_that_a_search_gives(show, library, docs):
    files = {"dog.png": saved(photo(BLUE)), "in.zip": zipped({"a/plan.pdf": coloured_pdf()})}
    write(docs / "a.mbox", mbox(message("Hello"), message("See these", files=files)))
    library.index(docs)
    [hit] = library.search("costs")["results"]
    result = show("a.mbox", where=hit["where"])
    assert pick(result, "where text") == {"where": hit["where"], "text": "Costs"}
    assert colour_of(result) == GREEN
    assert result["images"] == ["message 2, attachment dog.png, picture"]
    for where in (result["images"][0], "message 2, attachment dog.png", "message 2", ""):
        assert colour_of(show("a.mbox", where=where)) == BLUE
    with pytest.raises(BadArgument, match="no page or picture at “message 1”"):
        show("a.mbox", where="message 1")


def test_each_picture_on_a_slide_has_a_place(show):
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[6])
    for colour in (RED, BLUE):
        slide.shapes.add_picture(io.BytesIO(saved(photo(colour))), 0, 0)
    deck.save(file := io.BytesIO())
    result = show("a.pptx", file.getvalue(), where="slide 1, picture 2")
    assert (colour_of(result), result["images"]) == (BLUE, ["slide 1, picture 1"])
    with pytest.raises(BadArgument, match="“slide 1, picture 2”"):
        show("a.pptx", where="slide 1, picture 3")


KEY = ["-----BEGIN RSA " + "PRIVATE KEY-----", "-----END RSA " + "PRIVATE KEY-----"]
KEY_LINES = "\n".join(random.Random(n).randbytes(24).hex() for n in range(5))


@pytest.mark.parametrize(
    "pdf",
    [
        pdf_bytes([f"Password: {SECRET}"]),
        form("Password", SECRET),
        stamp(f"Password: {SECRET}"),
        one_page(b"/Annots [<< /Subtype /FreeText /Contents (PIN: 4821) /Rect [0 0 99 99] >>]"),
    ],
    ids=["text", "field", "appearance", "comment"],
)
def test_a_page_with_a_secret_is_refused(show, pdf):
    with pytest.raises(Refused, match=r"“page 1”.*password or key"):
        show("a.pdf", pdf)
    with pytest.raises(Refused, match="password or key"):
        show("a.zip", zipped({"a.pdf": pdf}))


@pytest.mark.parametrize(
    "pages",
    [
        ["Welcome to the flat.\nThe WiFi password is:", f"{SECRET}\nBins go out on Monday."],
        [f"{KEY[0]}\n{KEY_LINES}", KEY_LINES[::-1], f"{KEY_LINES.upper()}\n{KEY[1]}"],
    ],
    ids=["label", "key"],
)
def test_a_secret_that_began_on_the_page_before_is_refused(show, pages):
    with pytest.raises(Refused, match="“page 2”"):
        show("a.pdf", pdf_bytes([*pages, "The end"]), where="page 2")
    assert show("a.pdf", where=f"page {len(pages) + 1}")["text"] == "The end"


def test_the_present_bytes_decide_and_not_the_index(show, library, docs):
    write(docs / "a.pdf", pdf_bytes(["Nothing to hide"]))
    library.index(docs)
    assert show("a.pdf")["text"] == "Nothing to hide"
    with pytest.raises(Refused):
        show("a.pdf", pdf_bytes([f"Password: {SECRET}"]))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["a.png", "a.pdf"])
def test_ocr_finds_the_secret_in_a_picture_or_a_scan(home, docs, name):
    pytest.importorskip("rapidocr")
    library, kind = Library(home, Settings()), name[2:].upper()
    write(
        docs / name, saved(page_of(f"Router\nPassword: {SECRET}", (460, 160)), kind, resolution=200)
    )
    with pytest.raises(Refused, match="password or key"):
        library.open(docs / name, image=True)
    write(docs / name, saved(page_of("Boiler service", (460, 160)), kind, resolution=200))
    result = library.open(docs / name, image=True)
    assert (result["text"], result.get("note")) == ("Boiler service", None)


@pytest.mark.slow
def test_ocr_finds_a_secret_that_is_on_a_page_and_not_in_its_text(home, docs):
    pytest.importorskip("rapidocr")
    picture = page_of(f"Password: {SECRET}").convert("L").tobytes().hex().encode()
    # Too small on the page for the reader to send it to OCR.
    small = b"q 120 0 0 52 60 400 cm BI /W 700 /H 300 /CS /G /BPC 8 /F /AHx ID %b> EI Q\n" % picture
    pdf = assemble(page_objects([small + text_commands("Welcome to the flat.\n" * 9)]))
    library = Library(home, Settings())
    assert "[masked]" not in library.open(write(docs / "a.pdf", pdf), where="page 1")["text"]
    with pytest.raises(Refused, match="password or key"):
        library.open(docs / "a.pdf", image=True)


def test_without_ocr_a_suspect_name_is_refused(show):
    with pytest.raises(Refused, match="OCR cannot check it"):
        show("Secret Santa.png", saved(photo(RED)))
    with pytest.raises(Refused, match="OCR cannot check it"):
        show("a.zip", zipped({"Secret Santa.png": saved(photo(RED))}))


def test_a_reader_sees_typed_pages_in_the_indexed_folders_and_nothing_unchecked(
    library, home, user, docs
):
    write(docs / "a.pdf", coloured_pdf())
    write(docs / "a.png", saved(photo(RED)))
    library.index(docs)
    speaker = Speaker(sender="telegram:2", role="reader")
    reader = Library.for_profile(Profile(home, Settings(ocr=False), speaker=speaker))
    assert colour_of(reader.open(docs / "a.pdf", image=True)) == RED
    with pytest.raises(Refused, match="OCR cannot check it"):
        reader.open(docs / "a.png", image=True)
    with pytest.raises(Refused, match="keeps to the folders"):
        reader.open(write(user / "b.pdf", coloured_pdf()), image=True)


def test_what_the_policy_refuses_is_never_shown(show, library, docs):
    picture = saved(photo(RED))
    with pytest.raises(Refused):
        show("recovery codes.png", picture)
    members = {
        "recovery codes.png": picture,
        "Secret Santa.pdf": pdf_bytes(["Gifts", f"Password: {SECRET}"]),
        "dog.png": saved(photo(BLUE)),
    }
    result = show("a.zip", zipped(members))
    assert colour_of(result) == BLUE and "images" not in result
    for where in ("attachment recovery codes.png", "attachment Secret Santa.pdf, page 1"):
        with pytest.raises(BadArgument):
            show("a.zip", where=where)
    library.index(docs)
    library.forget(docs / "a.zip")
    with pytest.raises(Refused, match="forgotten"):
        show("a.zip")


def test_a_picture_in_the_notes_is_shown_by_its_name(home, vault):
    write(vault / "dog.png", saved(photo(BLUE)))
    library = Library(home, Settings(ocr=False, notes_path=str(vault)))
    assert colour_of(library.open("![[dog.png]]", image=True)) == BLUE


def test_the_command_saves_to_a_new_file_only(docs, user, capsys):
    pdf, target = write(docs / "a.pdf", coloured_pdf()), user / "page.png"
    assert main(["open", str(pdf), "--where", "page 3", "--image", str(target)]) == 0
    assert Image.open(target).getpixel((500, 800)) == BLUE
    assert f"Saved page 3 to {target}" in capsys.readouterr().err
    assert main(["open", str(pdf), "--image", str(user / "page.JPG")]) == 0
    assert Image.open(user / "page.JPG").format == "JPEG"
    assert main(["open", str(pdf), "--image", str(pdf)]) == 2
    assert "exists already" in capsys.readouterr().err and pdf.read_bytes() == coloured_pdf()
