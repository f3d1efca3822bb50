"""The text that a scanner's own OCR has put on a page."""

import pytest
from hermes_recall.extractors.model import Limits
from hermes_recall.extractors.pdf import reader
from simple_pdf import assemble, page_objects, stream

# These are Tesseract's readings of generated pictures of one typewritten letter.
GOOD = """Dear Mr Harrison, Further to eur conversation of 12 March
1974, I write to confirm that the tenancy of the cottage
at Millbrook will continue for a further three years. The
rent is to be 14 pounds a month, payable in advance on the"""
WORN = """Dear Mr Hartacon. Fascher to ovr conversation of 22 Maret:,
V9Fs, Toweeees to comtarm that the cenancy of tua ocorlage
st Milibs ok wil: continues for a further chree years The
rect ig t. be 34 pounds a4 tectn, payobia in aivance mn the
first das You Aunt gave two months 2074. @ in writirg of
YOU woe to leave. ane to@ ga:dien ia to be kep. an gocd"""
SIDEWAYS = """G OG 16 Gy Pal 40H WU & O GT Oo Geo O p = G + O our pn nn Go Vp
NpHyosgsg - 4d 0 8 OAH GH 00 GHPxH OG WH A OH pu oo PrP YUpeas"""
UPSIDE_DOWN = """04 4T uarnjZeaT pue Adod psesoTouse sy ubTs sseeTq esuedxse
Aw 3e TOAUTM 9YyQ SsTOJEq peATedez eq TTIM jJoor sul *Aepz0S"""
# Made up: it is also what a font with a wrong map gives, and such text would be kept.
NO_VOWELS = """Thc tnnt shll py th rnt n th frst dy f vry mnth
nd shll kp th grdn n gd rdr fr th whl f th trm"""
IMAGE = b"q 595 0 0 842 0 0 cm /I Do Q "


def scan(text, hidden_by):
    lines = b" T* ".join(b"(%b) Tj" % line.encode() for line in text.split("\n"))
    typed = b"BT /F1 12 Tf 16 TL 70 600 Td %b ET " % lines
    content = {
        "mode": IMAGE + b"3 Tr " + typed,
        "image": typed + IMAGE,
        "transparency": IMAGE + b"/Clear gs " + typed,
        "nothing": IMAGE + typed,
    }[hidden_by]
    objects = page_objects([content])
    named = b"/ExtGState << /Clear << /ca 0 >> >> /XObject << /I %d 0 R >> /Font <<"
    image = b"<< /Subtype /Image /Width 40 /Height 40 /ColorSpace /DeviceGray /BitsPerComponent 8"
    pixels = stream(bytes(range(200)) * 8).replace(b"<<", image, 1)
    objects = [each.replace(b"/Font <<", named % (len(objects) + 1)) for each in objects]
    [page] = reader.read(assemble([*objects, pixels]), Limits()).sections
    return page


@pytest.mark.parametrize("hidden_by", ["mode", "image", "transparency"])
@pytest.mark.parametrize("junk", [WORN, SIDEWAYS, UPSIDE_DOWN, NO_VOWELS], ids=range(4))
def test_a_junk_layer_is_dropped_and_its_page_waits_for_ocr(junk, hidden_by):
    page = scan(junk, hidden_by)
    assert (page.text, [picture.is_scan for picture in page.pictures]) == ("", [True])


@pytest.mark.parametrize("hidden_by", ["mode", "image", "transparency"])
def test_a_good_layer_is_kept_and_needs_no_ocr(hidden_by):
    page = scan(GOOD, hidden_by)
    assert (page.text, page.pictures) == (GOOD, ())


def test_text_that_shows_is_kept_however_odd():
    assert scan(UPSIDE_DOWN, "nothing").text.startswith(UPSIDE_DOWN)
