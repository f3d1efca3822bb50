"""Tables, receipts and columns in a scan, with each of the real engines."""

import shutil
from functools import partial

import pytest
from hermes_recall.extractors.model import Picture
from hermes_recall.extractors.ocr import engines, reader, tesseract
from PIL import Image, ImageDraw, ImageFont

pytestmark = pytest.mark.slow
STATEMENT = [
    "Date | Description | Paid out | Paid in | Balance",
    "March | Opening balance | | | 250.00",
    "April | Northgate Water | 42.50 | | 207.50",
    "May | Salary | | 700.00 | 907.50",
    "June | Rent | 650.00 | | 257.50",
]


@pytest.fixture(params=["rapidocr", "tesseract"])
def read(request):
    if request.param == "rapidocr":
        pytest.importorskip("rapidocr")
        chosen = engines.choose("", ())
    else:
        program = shutil.which("tesseract") or pytest.skip("needs Tesseract")
        chosen = engines.Engines(partial(tesseract.read, program, ["eng"]), program, ["eng"], False)
    return lambda page: reader.recognise(Picture(lambda: page, None, True), lambda: chosen).text


def table(rows, edges, is_ruled=False, degrees=0):
    page = Image.new("L", (1500, 70 * len(rows) + 200), 255)
    draw, bottom = ImageDraw.Draw(page), 100 + 70 * len(rows)
    for top, row in zip(range(100, bottom, 70), rows, strict=True):
        for left, cell in zip(edges, row.split("|"), strict=False):
            draw.text((left + 20, top + 14), cell.strip(), 0, ImageFont.load_default(34))
    if is_ruled:
        for x in edges:
            draw.line((x, 100, x, bottom), 0, 3)
        for y in range(100, bottom + 1, 70):
            draw.line((edges[0], y, edges[-1], y), 0, 3)
    return page.rotate(degrees, Image.Resampling.BICUBIC, fillcolor=255)


@pytest.mark.parametrize(("is_ruled", "degrees"), [(False, -3), (True, 0.7)])
def test_a_table_keeps_its_rows_and_blank_cells(read, is_ruled, degrees):
    page = table(STATEMENT, [60, 260, 700, 940, 1180, 1420], is_ruled, degrees)
    assert read(page).split("\n") == STATEMENT


def test_an_item_stays_on_one_line_with_its_price(read):
    rows = ["Milk | 3.20", "Green tea | 2.50", "Brown bread | 4.00", "Total | 9.70"]
    assert read(table(rows, [100, 1100], degrees=2)).split("\n") == rows


def test_columns_of_prose_are_read_down(read):
    left = [
        "the tenant shall pay the rent on",
        "the first day of every month and",
        "shall keep the garden in good",
        "order for the whole of the term",
    ]
    right = [
        "the landlord shall mend the roof",
        "and the boiler when they need it",
        "and shall give two months of",
        "notice before any change is made",
    ]
    page = Image.new("L", (1400, 400), 255)
    for x, lines in ((80, left), (720, right)):
        ImageDraw.Draw(page).text(
            (x, 80), "\n".join(lines), 0, ImageFont.load_default(34), spacing=14
        )
    assert read(page).split("\n") == left + right
