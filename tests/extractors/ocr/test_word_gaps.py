"""Where rapidocr's words begin and end."""

import pytest
from hermes_recall.extractors.model import Picture
from hermes_recall.extractors.ocr import engines, reader
from hermes_recall.extractors.ocr.word_gaps import Character, LineInk
from PIL import Image, ImageDraw, ImageFont

FONT = ImageFont.load_default(40)


def draw_spaced(image, y, text, spacing):
    """Returns the middle of each character."""
    x, middles = 20, []
    for character in text:
        ImageDraw.Draw(image).text((x, y), character, 0, FONT)
        middles.append(x + FONT.getlength(character) / 2)
        x += FONT.getlength(character) + spacing
    return middles


def words(printed, recognised, spacing=0):
    line = Image.new("L", (1200, 60), 255)
    middles = zip(draw_spaced(line, 4, printed, spacing), printed, strict=True)
    places = (x for x, character in middles if character != " ")
    characters = [
        Character(character, next(places), recognised[n - 1 : n] == " ")
        for n, character in enumerate(recognised)
        if character != " "
    ]
    return " ".join(word.text for word in LineInk(line).words(characters))


@pytest.mark.parametrize(
    ("printed", "recognised", "spacing"),
    [
        ("CITY GENERAL HOSPITAL", "CITYGENERALHOSPITAL", 6),
        ("CITY GENERAL HOSPITAL", "C I TY G E N E R A L HOS P I TA L", 16),
        ("GB29NWBK60161331926819", "GB29NWBK60161331926819", 0),
        ("INV-1171 for 1,114.10", "INV-1171 for 1,114.10", 0),
        ("A B C D E F G H", "A B C D E F G H", 0),
        ("120        450", "120450", 0),
    ],
)
def test_words_end_where_the_print_has_gaps(printed, recognised, spacing):
    assert words(printed, recognised, spacing) == " ".join(printed.split())


def test_chinese_gets_no_spaces():
    assert words("HH HH", "租赁合同", spacing=6) == "租赁合同"


@pytest.mark.slow
def test_a_letterhead_in_spaced_capitals_is_read_as_words():
    pytest.importorskip("rapidocr")
    lines = ["CITY GENERAL HOSPITAL", "ROYAL AVIATION TAX AUTHORITY", "NOTICE TO QUIT"] * 2
    page = Image.new("L", (1400, 700), 255)
    for number, line in enumerate(lines):
        draw_spaced(page, 40 + 100 * number, line, spacing=16 if number < 3 else 22)
    found = reader.recognise(Picture(lambda: page, None), lambda: engines.choose("", ()))
    assert (found.text, found.unread) == ("\n".join(lines), "")
