"""The calls behind the document pane."""

import io
import os
import shutil
from base64 import b64decode

import pytest
from container_files import mbox, message, zipped
from helpers import pick, posix_only, write
from hermes_recall.extractors.layout.model import Box, Word
from hermes_recall.extractors.ocr.lines import Line, Reading, placed_words
from hermes_recall.recall import Settings
from hermes_recall.recall.errors import BadArgument, CannotRead, Refused
from hermes_recall.recall.operations import save
from hermes_recall.recall.profile import Profile, Speaker
from hermes_recall.recall.ui.calls import CALLS
from PIL import Image, ImageDraw, ImageOps
from simple_pdf import pdf_bytes

SECRET = "Xk29!vbq7Lm"


@pytest.fixture
def call(home, docs):
    def run(name, file, content=None, **arguments):
        path = docs / file if content is None else write(docs / file, content)
        profile = Profile(home, Settings(ocr=False), speaker=Speaker())
        return CALLS[name](profile, {"path": str(path), **arguments})

    return run


def words(pieces):
    return "".join(piece["text"] for piece in pieces)


def test_lines_are_set_as_what_they_are_with_the_forms_of_a_word_marked(call):
    text = "# Move\n\n- [x] Pay ~~450~~ **deposits** <https://a.example/b>\n\n"
    text += "| A | B |\n|---|---|\n| Van | 12 |"
    found = call("document", "a.md", text, find="deposit")
    heading, item, columns, row = (
        x for x in found["span"]["lines"] if x["kind"] not in ("blank", "sign")
    )
    assert (heading["kind"], words(heading["pieces"])) == ("heading", "Move")
    assert (item["tick"], words(item["pieces"])) == ("☒", "Pay 450 deposits <https://a.example/b>")
    assert [piece for piece in item["pieces"] if len(piece) > 1] == [
        {"text": "450", "struck": True},
        {"text": "deposits", "bold": True, "match": found["matches"][0]["start"]},
        {"text": "https://a.example/b", "link": "https://a.example/b"},
    ]
    assert [list(map(words, each["cells"])) for each in (columns, row)] == [
        ["A", "B"],
        ["Van", "12"],
    ]


def test_the_spans_of_a_long_sheet_have_each_row_once_under_its_headings(call):
    rows = [f"Item number {n},{n}.50" for n in range(2, 2001)]
    found = call("document", "a.csv", "\n".join(["Name,Cost", *rows]), where="row 1500")
    assert (found["at"]["where"], found["span"]["number"]) == ("row 1500", 1)
    spans = [call("document_span", "a.csv", number=n) for n in range(found["spans"])]
    _, *lines = (line for span in spans for line in span["lines"] if line["kind"] == "row")
    assert [",".join(map(words, line["cells"])) for line in lines] == rows
    assert pick(lines[-1], "number columns") == {"number": 2000, "columns": ["Name", "Cost"]}


@pytest.mark.parametrize("rotation", [0, 90])
def test_a_box_covers_its_word_on_the_picture(call, rotation):
    pdf = pdf_bytes(["Deposits"]).replace(b"/MediaBox", b"/Rotate %d /MediaBox" % rotation)
    found = call("document_picture", "a.pdf", pdf, where="page 1", find="deposit")
    image = Image.open(io.BytesIO(b64decode(found["image"]["data"]))).convert("L")
    ink = [
        edge / side
        for edge, side in zip(ImageOps.invert(image).getbbox(), image.size * 2, strict=True)
    ]
    assert found["marks"] == [[pytest.approx(ink, abs=0.01)]]
    assert found["text"] == "Deposits"


@pytest.mark.parametrize(("turn", "skew"), [(0, 0), (90, 0), (184, 0), (0, 3)])
def test_a_word_that_ocr_read_turned_and_enlarged_is_placed_on_the_picture_as_given(turn, skew):
    image = Image.new("L", (400, 200))
    ImageDraw.Draw(image).rectangle((40, 20, 80, 30), 255)
    seen = image.resize((800, 400)).rotate(turn, expand=True)
    box = Box(*seen.rotate(skew).getbbox())
    reading = Reading([Line([Word("a", *box, 10)], box, 1, True)], seen, skew, turn)
    [word] = placed_words(reading, image.size)
    assert word[1:] == pytest.approx((0.1, 0.1, 0.2, 0.15), abs=0.025)


def test_a_page_with_a_secret_is_only_given_as_masked_text(call):
    pdf = pdf_bytes(["Welcome", f"Password: {SECRET}"])
    assert call("document_picture", "a.pdf", pdf, where="page 1")["series"] == ["page 1", "page 2"]
    refused = call("document_picture", "a.pdf", where="page 2")
    assert list(refused) == ["refusal"]
    assert "password or key" in refused["refusal"]
    text = str(call("document", "a.pdf", where="page 2"))
    assert "Password" in text
    assert SECRET not in text


def test_it_says_when_the_file_has_changed_or_is_offline(call, indexed, docs):
    indexed({"a.txt": "The rent is 900."})
    assert call("document", "a.txt")["notices"] == []
    assert "has changed" in call("document", "a.txt", "The rent is 1,000.")["notices"][0]
    shutil.rmtree(docs)
    found = call("document", "a.txt")
    assert "offline" in found["notices"][0]
    assert words(found["span"]["lines"][0]["pieces"]) == "The rent is 900."


def test_a_file_and_an_attachment_are_downloaded_without_a_copy(call, data):
    assert call("download", "my café.txt", b"Rent\r\n") == ("my café.txt", b"Rent\r\n")
    mail = mbox(message("Hello"), message("See", files={"a, b.txt": b"One", "c.bin": b"\0\1"}))
    lines = call("document", "a.mbox", mail, where="message 2")["span"]["lines"]
    [attachments] = (line["attachments"] for line in lines if "attachments" in line)
    files = [call("download", "a.mbox", where=each["where"]).data for each in attachments]
    assert files == [b"One", b"\0\1"]
    assert not (data / "recall-saved").exists()


def test_a_download_is_refused_for_credentials_size_and_what_is_forgotten(
    call, library, docs, monkeypatch
):
    suspect = f"Password: {SECRET}"
    for name, content in {
        ".env": "A=1",
        "passwords.txt": suspect,
        "a.zip": zipped({".env": b"A=1"}),
    }.items():
        with pytest.raises(Refused):
            call("download", name, content)
    monkeypatch.setattr(save, "MAX_DOWNLOAD_BYTES", 4)
    with pytest.raises(CannotRead, match="large"):
        call("download", "b.txt", "12345")
    library.index(docs)
    library.forget(docs / "b.txt")
    for name in ("download", "document", "document_picture"):
        with pytest.raises(Refused):
            call(name, "b.txt")


@posix_only
def test_a_file_that_is_swapped_for_a_link_is_not_downloaded(call, docs, user, monkeypatch):
    def swap(*_):
        os.remove(docs / "a.txt")
        os.symlink(write(user / ".ssh/id_rsa", "key"), docs / "a.txt")

    monkeypatch.setattr(save, "require_readable", swap)
    with pytest.raises(CannotRead, match="changed as it was being opened"):
        call("download", "a.txt", "Rent")


def test_changes_have_their_words_marked_and_no_advice_for_a_model(call, docs):
    text = "The rent is {} a month.\nNotice is two months."
    later = write(docs / "b.txt", text.format(950))
    found = call("document_changes", "a.txt", text.format(900), compare=str(later), offset=0)
    [change] = found["changes"]
    marked = [[x["text"] for x in change[side] if x["is_changed"]] for side in ("removed", "added")]
    assert (marked, change["places"], found["note"]) == ([["900"], ["950"]], ["line 1"] * 2, "")


def test_a_comparison_needs_a_second_document(call):
    with pytest.raises(BadArgument, match="compare"):
        call("document_changes", "a.txt", "Rent", compare=" ")


def test_a_reader_cannot_download(home, docs, library):
    path = write(docs / "a.txt", "Rent")
    library.index(docs)
    reader = Profile(home, Settings(ocr=False), speaker=Speaker(role="reader"))
    with pytest.raises(Refused, match="for the owner"):
        save.download(reader, str(path), "")
