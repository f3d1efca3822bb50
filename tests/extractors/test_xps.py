"""XPS and OpenXPS documents."""

import io

import pytest
from container_files import places, read, zipped
from drawing_files import OPEN_XPS, XPS, glyphs, xps, xps_parts
from PIL import Image


def text_of(*drawn):
    return places(xps("".join(drawn)), "a.xps")[0][1]


def filled(source, top, height):
    area = f"0,{top},816,{height}"
    brush = f'<ImageBrush ImageSource="{source}" Viewbox="0,0,8,8" Viewport="{area}"/>'
    return f'<Path Data="M 0,{top} h 816 v {height} h -816 z"><Path.Fill>{brush}</Path.Fill></Path>'


@pytest.mark.parametrize(("name", "namespace"), [("a.xps", XPS), ("a.oxps", OPEN_XPS), ("a", XPS)])
def test_pages_and_properties(name, namespace):
    data = xps(glyphs("First", 90, 300), "", glyphs("{}{Third}", 90, 300), namespace=namespace)
    assert places(data, name) == [("page 1", "First"), ("page 3", "{Third}")]
    document = read(data, name)
    found = document.title, document.fields.author, document.created, document.pages
    assert found == ("Hall hire", "Ada", "2026-03-14", 3)


def test_a_table_that_is_drawn_by_columns_reads_by_rows():
    columns = [["Item", "Rent", "Refund", "Gas"], ["Out", "450", "", "30"], ["In", "", "12", ""]]
    drawn = [
        glyphs(cell, 100 + 150 * across, 300 + 20 * down)
        for across, column in enumerate(columns)
        for down, cell in enumerate(column)
    ]
    assert text_of(*drawn) == "Item | Out | In\nRent | 450\nRefund | | 12\nGas | 30"


@pytest.mark.parametrize(
    ("drawn", "text"),
    [
        (
            glyphs("Dep", 100, 300) + glyphs("osit", 124, 300) + glyphs("due", 160, 300),
            "Deposit due",
        ),
        (glyphs("Rentdue", 100, 300, 'Indices=";;;,130"'), "Rent due"),
        (glyphs("office", 100, 300, 'Indices=";(3:1)9,90"') + glyphs("s", 133, 300), "offices"),
        (glyphs("", 100, 300, 'Indices="42;68;86"'), "Gas"),
        (glyphs("Hall", 100, 300) + glyphs("Hall", 100.4, 300.4), "Hall"),
        (glyphs("Main", 100, 300, 'Indices=",90;,50"').replace("odttf", "lost"), "Main"),
        (glyphs("10", 100, 300) + glyphs("6", 116, 296).replace('"10"', '"6"'), "10^6"),
        (glyphs("𠮷田", 100, 300), "𠮷田"),
        (glyphs("שלום עולם", 400, 300, 'BidiLevel="1"'), "שלום עולם"),
        (glyphs("םלוע םולש", 400, 300), "שלום עולם"),
    ],
)
def test_words_are_made_from_runs_of_glyphs(drawn, text):
    assert text_of(drawn) == text


def test_transforms_and_a_page_on_its_side():
    resources = '<ResourceDictionary><MatrixTransform x:Key="up" Matrix="1,0,0,1,0,-200"/>'
    drawn = glyphs("Lower line", 100, 300)
    drawn += glyphs("Upper line", 100, 480, 'RenderTransform="{StaticResource up}"')
    assert text_of(
        f"<FixedPage.Resources>{resources}</ResourceDictionary></FixedPage.Resources>",
        f'<Canvas RenderTransform="0,1,-1,0,816,0">{drawn}</Canvas>',
    ).split("\n") == ["Upper line", "Lower line"]


def test_text_in_a_visual_brush():
    visual = f"<VisualBrush.Visual><Canvas>{glyphs('Ticket', 9, 30)}</Canvas></VisualBrush.Visual>"
    brush = f'<VisualBrush Viewbox="0,0,99,99" Viewport="90,290,99,99">{visual}</VisualBrush>'
    assert (
        text_of(f'<Path Data="M 0,0 H 400 V 400 Z"><Path.Fill>{brush}</Path.Fill></Path>')
        == "Ticket"
    )


def test_struck_text_and_links():
    text = text_of(
        glyphs("Hire 450 380", 100, 300),
        '<Path Fill="#FF000000" Data="M 140,297 L 164,297 164,297.6 140,297.6 Z"/>',
        glyphs("Pay", 100, 320, 'FixedPage.NavigateUri="https://pay.example/rent"'),
    )
    assert text == "Hire ~~450~~ 380\nPay <https://pay.example/rent>"


def test_the_strips_of_a_scan_are_one_picture():
    parts = xps_parts(filled("/black.png", 0, 528) + filled("/white.png", 528, 528))
    for colour in ("black", "white"):
        Image.new("L", (8, 8), colour).save(file := io.BytesIO(), "PNG")
        parts[f"{colour}.png"] = file.getvalue()
    (scan,) = read(zipped(parts), "a.xps", pixels=40_000).sections[0].pictures
    image = scan.load()
    shades = [image.getpixel((50, image.height * quarter // 4)) for quarter in (1, 3)]
    assert scan.is_scan and shades == [0, 255]


def test_a_part_in_pieces():
    parts = xps_parts(glyphs("Whole", 90, 300))
    page = parts.pop(name := "Doc/Pages/1.fpage")
    parts |= {f"{name}/[1].last.piece": page[99:], f"{name}/[0].piece": page[:99]}
    assert places(zipped(parts), "a.xps") == [("page 1", "Whole")]


def test_what_cannot_be_read_is_a_gap():
    outlines = '<Path Fill="#000000" Data="M 1,1 C 2,2 9,3 4,9 Z"/>' * 60
    data = xps(glyphs("Sound", 90, 300), "<Glyphs", outlines, filled("/a.wdp", 0, 999))
    assert read(data, "a.xps").gaps == [
        "damaged page 2",
        "text or drawings that are stored as shapes on page 3",
        "pictures that are missing or in JPEG XR on page 4",
    ]
