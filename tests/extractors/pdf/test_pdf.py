import random

import pypdfium2
import pytest
from hermes_recall.extractors.model import Limits, Section, Unreadable
from hermes_recall.extractors.pdf import reader
from hermes_recall.extractors.pdf.ocr_layer import is_poor_ocr
from hermes_recall.extractors.pdf.text.text_layer import is_gibberish
from locked_files import locked_pdf
from simple_pdf import assemble, page_objects, pdf_bytes, stream, text_commands

PICTURE = b"q 595 0 0 842 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 ID \x80 EI Q\n"
COMPOUNDS = "opt-out on-site pre-paid check-in year-end"
OUTLINES = b"".join(b"%d 9 m %d 20 l 9 30 l f\n" % (x, x) for x in range(100))


def read(data):
    return reader.read(data, Limits())


def texts(data):
    return [section.text for section in read(data).sections]


def reason(data):
    with pytest.raises(Unreadable) as caught:
        read(data)
    return caught.value.reason


def drawn(*contents):
    return assemble(page_objects(list(contents)))


def extend(objects, number, entries):
    objects[number - 1] = objects[number - 1].removesuffix(b">>") + entries + b" >>"


def with_font_map(content, characters):
    """One page in a font whose codes stand for the given characters."""
    pairs = [f"<{ord(k):02x}> <{v.encode('utf-16-be').hex()}>" for k, v in characters.items()]
    table = f"begincmap {len(pairs)} beginbfchar {' '.join(pairs)} endbfchar endcmap"
    objects = [*page_objects([content]), stream(table.encode())]
    extend(objects, 3, b"/ToUnicode 6 0 R")
    return assemble(objects)


def test_each_page_is_cited_by_number_and_a_blank_one_is_no_gap():
    document = read(pdf_bytes(["Rent (monthly)\n950 €", "", "Notice"]))
    assert document.sections == [
        Section("Rent (monthly)\n950 €", "page 1"),
        Section("Notice", "page 3"),
    ]
    assert document.gaps == []


@pytest.mark.parametrize(
    ("lines", "text"),
    [
        ("the agree-\nment ends", "the agreement ends"),
        ("see INV-\n4471", "see INV-4471"),
        ("the Anglo-\nFrench deal", "the Anglo-French deal"),
        ("to sub-let or not to sub-\nlet", "to sub-let or not to sub-let"),
        ("a self-\nemployed, self-\nish part-\nner", "a self-employed, selfish partner"),
        ("by e-\nmail, full-\ntime", "by e-mail, full-time"),
        ("halftime or half-\ntime", "halftime or halftime"),
        (f"{COMPOUNDS} break-\neven", f"{COMPOUNDS} break-even"),
        (f"{COMPOUNDS} pay-\nment", f"{COMPOUNDS} payment"),
    ],
)
def test_words_are_rejoined_across_lines(lines, text):
    assert texts(pdf_bytes([lines])) == [text]


def test_among_many_split_words_the_documents_own_spelling_still_decides():
    pages = [
        "\n".join(f"part-\nner{letter}{page}" for letter in "abcdefghij") for page in "abcdefg"
    ]
    assert texts(pdf_bytes([*pages, "halftime, half-\ntime, full-\ntime"]))[-1] == (
        "halftime, halftime, full-time"
    )


def test_ligatures_are_spelled_out():
    assert texts(with_font_map(text_commands("oXce"), {"X": "\ufb03"})) == ["office"]


def test_chinese_is_read():
    assert texts(with_font_map(text_commands("AB"), {"A": "发", "B": "票"})) == ["发票"]


def test_arabic_is_in_reading_order():
    assert texts(with_font_map(text_commands("ABC"), {"A": "م", "B": "لا", "C": "س"})) == ["سلام"]


def test_overprinted_text_comes_once():
    words = b" ".join(b"(%s ) Tj" % word for word in b"Sum of all fees now due to us".split())
    content = b"BT /F1 11 Tf 60 700 Td %s 0.3 0 Td %s ET" % (words, words)
    assert texts(drawn(content)) == ["Sum of all fees now due to us"]


def test_lines_that_are_each_drawn_in_one_go_and_then_again_come_once():
    lines = "\n".join(f"Fee{n} due{n}" for n in range(8))
    assert texts(drawn(text_commands(lines) + b"\n" + text_commands(lines))) == [lines]


def test_words_overprinted_by_one_command_come_once():
    content = b"BT /F1 11 Tf 60 700 Td [(Total due ) 4420 (Total due )] TJ ET"
    assert texts(drawn(content)) == ["Total due"]


def test_a_label_that_one_command_overprints_comes_once_with_its_value():
    content = b"BT /F1 11 Tf 60 700 Td [(Our Total due ) 4420 (Total due ) (is 950)] TJ ET"
    assert texts(drawn(content)) == ["Our Total due is 950"]


def test_a_line_that_one_command_draws_three_times_comes_once():
    again = b"4420 (Total due ) "
    content = b"BT /F1 11 Tf 60 700 Td [(Total due ) %s] TJ ET" % (2 * again)
    assert texts(drawn(text_commands("Invoice") + b"\n" + content)) == ["Invoice\nTotal due"]


def test_overprinted_words_within_a_line_come_once():
    content = b"BT /F1 11 Tf 60 700 Td (Pay the ) Tj 45 0 Td %s 0.3 0 Td %s 90 0 Td (today) Tj ET"
    words = b" ".join(b"(%s) Tj" % piece for piece in b"fu|ll |am|ou|nt |d|ue ".split(b"|"))
    assert texts(drawn(content % (words, words))) == ["Pay the full amount due today"]


def test_words_that_are_really_repeated_stay():
    assert texts(pdf_bytes(["Paid Paid in full, ill will"])) == ["Paid Paid in full, ill will"]


def test_form_values_and_comments_follow_the_page_text():
    objects = page_objects([text_commands("Application")])
    annotations = [
        b"/Widget /FT /Tx /T (f1) /TU (Town) /V (Westmere)",
        b"/Widget /FT /Ch /T (Floor) /Opt [[(2) (Second)]] /V (2)",
        b"/Widget /FT /Btn /T (Pets) /V /Off",
        b"/Widget /FT /Tx /Ff 8192 /T (PIN) /V (1234)",
        b"/Text /Contents (Check the date)",
        b"/Text /F 2 /Contents (Hidden)",
    ]
    objects += [b"<< /Rect [9 9 90 30] /Subtype %s >>" % entries for entries in annotations]
    extend(objects, 1, b"/AcroForm << /Fields [6 0 R 7 0 R 8 0 R 9 0 R] >>")
    extend(objects, 4, b"/Annots [6 0 R 7 0 R 8 0 R 9 0 R 10 0 R 11 0 R]")
    assert texts(assemble(objects)) == [
        "Application\nTown: Westmere\nFloor: Second\nCheck the date"
    ]


def test_attachments_are_read_whether_on_the_file_or_on_a_page():
    objects = page_objects([text_commands("Cover")])
    objects += [stream(pdf_bytes(["One", "Two"])), stream(b"Pinned")]
    names = b"(q) << /F (quote.pdf) /EF << /F 6 0 R >> >> (z) << /F (lost.txt) >>"
    extend(objects, 1, b"/Names << /EmbeddedFiles << /Names [%b] >> >>" % names)
    clip = b"/Subtype /FileAttachment /FS << /F (note.txt) /EF << /F 7 0 R >> >>"
    extend(objects, 4, b"/Annots [<< %b >>]" % clip)
    document = read(assemble(objects))
    assert [(section.where, section.text) for section in document.sections] == [
        ("page 1", "Cover"),
        ("attachment quote.pdf, page 1", "One"),
        ("attachment quote.pdf, page 2", "Two"),
        ("attachment note.txt", "Pinned"),
    ]
    assert document.gaps == ["attachment lost.txt (damaged)"]


@pytest.mark.parametrize(("title", "kept"), [(b"Lease", "Lease"), (b"Untitled-1", "")])
def test_the_title_is_kept_unless_it_is_a_placeholder(title, kept):
    objects = [*page_objects([text_commands("Text")]), b"<< /Title (%s) >>" % title]
    assert read(assemble(objects, b"/Info 6 0 R")).title == kept


def test_an_owner_password_does_not_stop_reading():
    assert texts(locked_pdf("Statement", b"")) == ["Statement"]


def test_a_user_password_is_reported():
    assert reason(locked_pdf("Statement", b"open")) == "encrypted"


def for_ocr(data):
    """Each place that has a picture, its typed text, and whether the picture is the whole page."""
    return [(s.where, s.text, p.is_scan) for s in read(data).sections for p in s.pictures]


def test_scanned_pages_among_typed_and_blank_ones_go_to_ocr():
    typed, stamped = text_commands("Typed"), PICTURE + text_commands("Scanned with a phone")
    assert for_ocr(drawn(typed, PICTURE, stamped, b"", OUTLINES)) == [
        ("page 2", "", True),
        ("page 3", "Scanned with a phone", True),
        ("page 5", "", True),
    ]


def test_a_figure_on_a_typed_page_goes_to_ocr_alone_and_a_logo_does_not():
    shown = b"q 288 0 0 144 50 50 cm /I Do Q q 40 0 0 40 9 9 cm /I Do Q "
    objects = page_objects([shown + text_commands("Typed words. " * 10)])
    image = b"<< /Subtype /Image /Width 1 /Height 1 /ColorSpace /DeviceGray /BitsPerComponent 8"
    objects.append(image + b" /Length 1 >>\nstream\n\x80\nendstream")
    objects[3] = objects[3].replace(b"/Font", b"/XObject << /I 6 0 R >> /Font")
    [picture] = read(assemble(objects)).sections[0].pictures
    assert (picture.is_scan, picture.load().size) == (False, (1200, 600))
    assert picture.load().getpixel((5, 5)) == 0x80


@pytest.mark.parametrize("character", ["\ue001", "\0"])
def test_a_junk_text_layer_counts_as_a_scan(character):
    data = with_font_map(text_commands("AAAAAA AAAAAA"), {"A": character})
    assert for_ocr(data) == [("page 1", "", True)]


@pytest.mark.parametrize(
    ("text", "is_junk"),
    [
        ("7KH WHQDQW PXVW JLYH WKH ODQGORUG WKUHH PRQWKV ZULWWHQ QRWLFH", True),
        ('!"#$% &"* @#^!? <>{}" #&*!@ ~^"#!', True),
        ("Smlouva vzniká přistoupením čtvrté strany, zvlášť při změně vlastnictví", False),
    ],
)
def test_real_characters_in_no_languages_proportions_go_to_ocr_too(text, is_junk):
    assert is_gibberish(text) is is_junk


def test_sound_words_on_a_garbled_page_are_kept():
    data = with_font_map(text_commands("Rent book\n" + "A" * 20), {"A": "\ue001"})
    assert for_ocr(data) == [("page 1", "Rent book", True)]


def test_pdfminer_reads_a_file_that_pdfium_refuses():
    data = pdf_bytes(["The agree-\nment", "Two"]).replace(b"%PDF", b"%XXX")
    assert texts(data) == ["The agreement", "Two"]


def test_pdfminer_reads_a_page_that_pdfium_refuses(monkeypatch):
    get_page = pypdfium2.PdfDocument.get_page
    monkeypatch.setattr(pypdfium2.PdfDocument, "get_page", lambda d, i: get_page(d, i and 99))
    assert texts(pdf_bytes(["One", "Two"])) == ["One", "Two"]


def test_a_page_that_neither_can_read_is_a_gap():
    document = read(pdf_bytes(["One", "Two"]).replace(b"6 0 R]", b"9 0 R]"))
    assert (document.sections, document.gaps) == ([Section("One", "page 1")], ["damaged page 2"])


def test_a_file_that_neither_can_read_is_damaged():
    assert reason(b"%PDF-1.4\nnothing more") == "damaged"


def at(x, y, text, mode=0):
    return b"BT /F1 11 Tf %d Tr %d %d Td (%b) Tj ET\n" % (mode, x, y, text.encode())


def column(x, lines, mode=0):
    return [at(x, 700 - 14 * number, line, mode) for number, line in enumerate(lines)]


def with_image(*contents, seed=1):
    """Pages on which /I is one image of noise."""
    objects = page_objects(list(contents))
    named = b"/XObject << /I %d 0 R >> /Font <<" % (len(objects) + 1)
    image = b"<< /Subtype /Image /Width 40 /Height 40 /ColorSpace /DeviceGray /BitsPerComponent 8"
    pixels = stream(random.Random(seed).randbytes(1600)).replace(b"<<", image, 1)
    return assemble([*(each.replace(b"/Font <<", named) for each in objects), pixels])


def pictures(data):
    return [picture for section in read(data).sections for picture in section.pictures]


SCAN, FIGURE = b"q 595 0 0 842 0 0 cm /I Do Q ", b"q 200 0 0 90 50 650 cm /I Do Q "
SOUND = ["The tenant shall pay a deposit of 1,450.00 pounds"] * 3
POOR = ["l1ie tcnaut sliall pav l,45O.OO ,. tvvo rnonlhs iu advaucc"] * 3
STAMPS = at(30, 825, "Case 1:24-cv-01234 Document 17-2 " * 2) + at(30, 12, "Envelope 3F2A " * 4)


@pytest.mark.parametrize(
    ("content", "kinds"),
    [
        ([SCAN, STAMPS], [(True, False)]),
        ([SCAN, *column(60, SOUND)], [(False, False)]),
        ([SCAN, *column(60, [SOUND[0] * 2] * 45)], []),
        ([SCAN, STAMPS, *column(60, SOUND, mode=3)], []),
        ([FIGURE, *column(60, SOUND, mode=3)], []),
        ([SCAN, *column(60, POOR, mode=3)], [(True, True)]),
        ([b"q 300 0 0 20 50 99 cm /I Do Q ", *column(60, SOUND)], [(False, False)]),
    ],
    ids="stamped captioned stationery searchable searchable-part misread pasted-line".split(),
)
def test_an_image_goes_to_ocr_unless_its_text_is_there(content, kinds):
    found = pictures(with_image(b"".join(content)))
    assert [(each.is_scan, each.replaces_text) for each in found] == kinds


@pytest.mark.parametrize(
    "text",
    [
        "Objet : l'avis du 1er mai ; « 1 450,00 € » ! Il l'a signé ?",
        "Die GmbH zahlt 10 kW, 1,5 l und 20 mA ... davvero ovvio",
        "Договор аренды № 15 , подписан 3 марта 2025 г. в городе Москве и вступает в силу",
        "租赁合同于2025年3月签订，押金为1,450元。",
    ],
)
def test_a_good_hidden_layer_is_trusted_in_any_language(text):
    assert not is_poor_ocr(f"{text}\n" * 20)


def test_a_picture_is_known_by_its_content_and_drawn_without_the_text_over_it():
    typed = b"".join(column(60, SOUND))
    moved, cropped = FIGURE.replace(b"650", b"200"), b"q 50 650 99 90 re W n %b Q " % FIGURE
    a, b, c = pictures(with_image(FIGURE + typed, moved + typed, cropped + typed))
    assert a.identity() == b.identity() != c.identity()
    assert a.load().histogram() == pytest.approx(b.load().histogram(), abs=300)
    scans = [with_image(SCAN), with_image(b"", SCAN + STAMPS), with_image(SCAN, seed=2)]
    first, resaved, other = (pictures(each)[0].identity() for each in scans)
    assert first == resaved != other


@pytest.mark.parametrize("drawn_as", ["A (BC) D", "A )BC( D"])
def test_hebrew_brackets_open_before_they_close(drawn_as):
    letters = dict(zip("ABCD", "דגבא", strict=True))
    assert texts(with_font_map(text_commands(drawn_as), letters)) == ["א (בג) ד"]


def test_attachments_of_one_name_are_both_read():
    objects = [*page_objects([text_commands("Cover")]), stream(b"One"), stream(b"Two")]
    names = b"".join(b"(%d) << /F (n.txt) /EF << /F %d 0 R >> >>" % (n, n) for n in (6, 7))
    extend(objects, 1, b"/Names << /EmbeddedFiles << /Names [%b] >> >>" % names)
    assert [(each.where, each.text) for each in read(assemble(objects)).sections[1:]] == [
        ("attachment n.txt", "One"),
        ("attachment n.txt (2)", "Two"),
    ]
