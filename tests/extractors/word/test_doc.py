from itertools import accumulate
from struct import pack

import pytest
from hermes_recall.extractors.model import Unreadable
from legacy_files import (
    compound_file,
    doc,
    drawing,
    group,
    png,
    positions,
    record,
    run,
    shape,
    stored_picture,
    summary,
    wide,
)
from office_files import places, read

IN_TABLE = pack("<HB", 0x2416, 1)
ROW_END = run("\x07", paragraph=IN_TABLE + pack("<HB", 0x2417, 1))
DELETED, INSERTED, HIDDEN = (pack("<HB", code, 1) for code in (0x0800, 0x0801, 0x083C))


def cell(text):
    return run(f"{text}\x07", paragraph=IN_TABLE)


def counted(text):
    return pack("<H", len(text)) + wide(text)


def test_text_is_cited_by_the_heading_above_it():
    file = doc("Intro\r", run("Rules\r", style=1), "Be kind.\r", run("Cars\r", style=2), "Slow.\r")
    assert [(s.where, s.heading, s.text) for s in read(file, "a.doc").sections] == [
        ("", "", "Intro"),
        ("section Rules", "Rules", "Rules\nBe kind."),
        ("section Cars", "Rules > Cars", "Cars\nSlow."),
    ]


def test_a_table_row_is_one_line_even_with_an_empty_cell():
    file = doc(
        cell("Tea"), cell(""), cell("hot\rsweet"), ROW_END, cell("a"), cell("b"), ROW_END, "End\r"
    )
    assert places(file, "a.doc") == [("", "Tea | | hot sweet\na | b\nEnd")]


def test_insertions_are_read_but_not_deletions_or_hidden_text():
    file = doc("𐌲 pay ", run("ten", DELETED), run("five", INSERTED), run(" secret", HIDDEN), "\r")
    assert places(file, "a.doc") == [("", "𐌲 pay five")]


def test_fields_give_their_results():
    file = doc("See \x13 IF \x13 REF a \x14inner\x15 \x14“this”\x15.\r", narrow=True)
    assert places(file, "a.doc") == [("", "See “this”.")]


def test_a_drop_down_list_gives_its_choice():
    form = pack("<IH62xIH4x", 0, 68, 0xFFFFFFFF, 1 << 2 | 2) + bytes(26)
    form += pack("<3H", 0xFFFF, 2, 0) + counted("Tea") + counted("Coffee")
    mark = run("\x01", pack("<HI", 0x6A03, 0))
    file = doc("Drink: \x13 FORMDROPDOWN ", mark, "\x15\r", streams={"Data": form})
    assert places(file, "a.doc") == [("", "Drink: Coffee")]


def test_list_items_carry_their_numbers():
    level = pack("<IB23x", 3, 4) + counted("(\0)")
    tables = {73: pack("<HI22xBx", 1, 7, 1) + level, 74: pack("<2I16x", 1, 7)}
    item = pack("<2H", 0x460B, 1)
    file = doc(run("Rent\r", paragraph=item), run("Food\r", paragraph=item), tables=tables)
    assert places(file, "a.doc") == [("", "(c) Rent\n(d) Food")]


def test_notes_comments_and_margins_have_places_of_their_own():
    file = doc(
        "Body\x02\x02\x05\r",
        stories={
            1: ["\x02 Foot\r"],
            2: [*[""] * 7, "Top\r", "", "Bottom\r", "Top\r", "Page 2\r"],
            4: ["\x05Why?\r"],
            5: ["\x02 End\r"],
        },
        tables={
            2: positions([4, 8], [b"\1\0"]),
            46: positions([5, 8], [b"\1\0"]),
            4: positions([6, 8], [bytes(30)]),
            36: counted("Ann"),
        },
    )
    assert places(file, "a.doc") == [
        ("", "Body"),
        ("footnote 1", "Foot"),
        ("endnote 1", "End"),
        ("comment 1", "Ann: Why?"),
        ("header", "Top"),
        ("footer", "Bottom"),
    ]


def test_grouped_text_boxes_and_word_art_follow_their_anchor():
    shapes = drawing(group(shape(number=9), shape(number=1025), shape(word_art="Sale")))
    tables = {40: positions([3, 9], [pack("<I22x", 9)]), 50: record(0xF000) + b"\0" + shapes}
    file = doc("One\x08\rTwo\r", stories={6: ["Boxed\r"]}, tables=tables)
    assert places(file, "a.doc") == [("", "One\nBoxed\nSale\nTwo")]


def test_word_6_text_is_in_the_code_page_of_the_file():
    text = "Привет\r".encode("cp1251")
    main = pack("<2H20xI24xI", 0xA5DC, 101, 1024, len(text)).ljust(1024, b"\0") + text
    file = compound_file({"WordDocument": main, "\x05SummaryInformation": summary("Отчёт", 1251)})
    assert places(file, "a.doc") == [("", "Привет")]
    assert read(file, "a.doc").title == "Отчёт"


def word_6(runs, fonts=(), language=0x409, style_font=0):
    """Each run is its bytes and its font's number, or None for that of the style."""
    text = b"".join(data for data, _ in runs) + b"\r"
    main = bytearray(
        pack("<2H2xH16xI24xI", 0xA5DC, 101, language, 1024, len(text)).ljust(1024, b"\0")
    )
    main += text.ljust(512, b"\0")
    bounds = accumulate((len(data) for data, _ in runs), initial=1024)
    page = pack(f"<{len(runs) + 1}I", *bounds)
    page += bytes(0 if font is None else 128 + 2 * n for n, (_, font) in enumerate(runs))
    page = page.ljust(256, b"\0") + b"".join(pack("<2BH", 3, 93, font or 0) for _, font in runs)
    main += page.ljust(511, b"\0") + bytes([len(runs)])
    style = pack("<4HB7s3HBHx", 0, 0xFFF1, 2, 0, 6, b"Normal", 2, 0, 3, 93, style_font)
    listed = (pack("<B3xBx", len(name) + 6, charset) + name + b"\0" for name, charset in fonts)
    for number, table in {
        1: pack("<4H", 4, 1, 8, len(style)) + style,
        12: pack("<2IH", 1024, 1024 + len(text), 3),
        15: b"\0\0" + b"".join(listed),
    }.items():
        main[0x58 + 8 * number : 0x60 + 8 * number] = pack("<2I", len(main), len(table))
        main += table
    return compound_file({"WordDocument": bytes(main)})


def test_word_6_text_is_in_the_code_page_of_each_font():
    fonts = [(b"Arial", 0), (b"Arial", 238), (b"Arial Cyr", 0), (b"Mincho", 128), (b"Arial", 161)]
    runs = [
        ("crème sø".encode("cp1252"), 0),
        ("ř".encode("cp1250"), 1),
        ("è ".encode("cp1252"), 0),
        ("счёт ".encode("cp1251"), 2),
        ("表示ア ".encode("cp932"), 3),
        ("νερό".encode("cp1253"), None),
    ]
    assert places(word_6(runs, fonts, style_font=4), "a.doc") == [
        ("", "crème søřè счёт 表示ア νερό")
    ]


@pytest.mark.parametrize(
    ("language", "codec", "text"),
    [(0x405, "cp1250", "před lety"), (0x404, "cp950", "發票"), (0x40C, "cp1252", "crème")],
)
def test_word_6_without_properties_is_in_the_code_page_of_its_language(language, codec, text):
    assert places(word_6([(text.encode(codec), None)], language=language), "a.doc") == [("", text)]


@pytest.mark.parametrize(
    ("code", "word"),
    [
        (r'EQ \* jc2 \* "Font:Mincho (Body)" \* hps10 \o\ad(\s\up 9(とうきょう),東京)', "東京"),
        (r" eq \o(\s\up 11(a\)b);c\,d) ", "c,d"),
        (r"EQ \f(1,2)", ""),
    ],
)
def test_the_word_under_a_pronunciation_guide_is_read(code, word):
    assert places(doc(f"明日\x13{code}\x15へ\r"), "a.doc") == [("", f"明日{word}へ")]


def test_pictures_are_offered_once_and_icons_never():
    data = stored_picture(png()) * 2 + stored_picture(png(4))
    (section,) = read(doc("\x01\r", streams={"Data": data}), "a.doc").sections
    assert (section.where, section.pictures[0].load().size) == ("picture 1", (40, 40))


def test_an_embedded_object_is_a_gap():
    file = doc("Sums \x13 EMBED Excel.Sheet.8 \x14\x01\x15\r")
    assert read(file, "a.doc").gaps == ["embedded objects"]


def test_a_password_is_reported():
    with pytest.raises(Unreadable, match="encrypted"):
        read(doc("Secret\r", flags=0x100), "a.doc")


def test_an_exponent_is_marked():
    file = doc("10", run("12", pack("<HB", 0x2A48, 1)), " of 345\r")
    assert places(file, "a.doc")[0][1] == "10^12 of 345"
