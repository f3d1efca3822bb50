import pytest
from hermes_recall.extractors.common.links import added
from hermes_recall.extractors.model import Limits
from hermes_recall.extractors.pdf import reader
from simple_pdf import assemble, page_objects

FONTS = b"""/Font << /Z << /Subtype /Type1 /BaseFont /ZapfDingbats >>
/W << /Subtype /TrueType /BaseFont /Wingdings-Regular /Encoding /WinAnsiEncoding >>"""


def at(x, y, text, size=10, font=b"F1"):
    return b"BT /%b %d Tf %g %g Td (%b) Tj ET\n" % (font, size, x, y, text.encode("cp1252"))


def over(x, y, entries, width=120, height=14):
    return b"<< /Rect [%g %g %g %g] /Subtype %b >>" % (x, y, x + width, y + height, entries)


def field(x, y, value, entries=b"", **size):
    name = b"/T (Text%d%d)" % (x, y)
    return over(x, y, b"/Widget /FT /Tx %b /V (%b) %b" % (name, value.encode(), entries), **size)


def button(x, y, state, flags=0):
    entries = b"/Widget /FT /Btn /Ff %d /T (Check Box%d%d) /V /%b /AS /%b"
    return over(x, y, entries % (flags, x, y, state, state), 10, 10)


def read(content, *annotations, has_form=True, turned=False):
    content = b"0 1 -1 0 842 0 cm " * turned + b"".join(content)
    objects = page_objects([content])
    listed = b" ".join(b"%d 0 R" % (6 + n) for n in range(len(annotations)))
    objects[3] = objects[3].replace(b"/Font <<", FONTS)[:-2] + b"/Annots [%b] >>" % listed
    objects[3] = objects[3].replace(b"595 842", b"842 842")
    if has_form:
        objects[0] = objects[0][:-2] + b"/AcroForm << /Fields [%b] >> >>" % listed
    sections = reader.read(assemble([*objects, *annotations]), Limits()).sections
    return "\n".join(section.text for section in sections).replace(" | ", " ").split("\n")


@pytest.mark.parametrize("has_form", [True, False])
def test_values_stand_with_their_labels_and_a_password_never_shows(has_form):
    labels = [at(50, 700 - 20 * n, t) for n, t in enumerate(["Name:", "Town:", "PIN:", "Notes:"])]
    fields = [
        field(120, 610, "Two cats\\rand a dog", b"/Ff 4096", height=40),
        field(120, 696, "Ann Lee"),
        field(120, 676, ""),
        field(120, 656, "1234", b"/Ff 8192"),
    ]
    lines = read(labels, *fields, has_form=has_form)
    assert lines == ["Name: Ann Lee", "Town:", "PIN:", "Notes: Two cats and a dog"]


def test_a_list_shows_the_label_of_its_choice():
    choice = over(120, 696, b"/Widget /FT /Ch /T (Dropdown1) /Opt [[(2) (Second)]] /V (2)")
    assert read([at(50, 700, "Floor")], choice) == ["Floor Second"]


def test_a_value_under_its_label_is_not_the_next_labels():
    labels = [at(52, 712, "First name", 7), at(202, 712, "Middle name", 7)]
    labels += [at(352, 712, "Last name", 7), at(52, 688, "Street", 7)]
    fields = [field(x, 696, v, width=148) for x, v in [(50, "Ann"), (200, ""), (350, "Lee")]]
    text = " ".join(read(labels, *fields, field(50, 672, "4 Mill Lane", width=448)))
    for phrase in ("First name: Ann", "Last name: Lee", "Street: 4 Mill Lane"):
        assert phrase in text
    assert "Middle name:" not in text


def test_a_value_over_its_caption_is_not_the_caption_aboves():
    captions = [at(50, 688, "Tenant", 7), at(50, 660, "Witness", 7)]
    lines = read(captions, field(50, 696, "Ann Lee"), field(50, 668, "Bob Roy"))
    assert lines == ["Tenant: Ann Lee", "Witness: Bob Roy"]


def test_fields_under_column_headings_are_rows():
    rows = [(696, "Tom", "7"), (680, "Eve", "9")]
    fields = [field(x, y, v) for y, *row in rows for x, v in zip((50, 172), row, strict=True)]
    assert read([at(52, 714, "Child"), at(174, 714, "Age")], *fields) == [
        "Child Age",
        "Tom 7",
        "Eve 9",
    ]


def test_a_name_serves_as_a_label_only_if_it_means_something():
    names = [b"form1[0].Page1[0].f1_07[0]", b"txtPolicyNumber", b"Text Field 3"]
    fields = [
        over(50, 100 * n, b"/Widget /FT /Tx /T (%b) /V (v%d)" % (name, n))
        for n, name in enumerate(names, 1)
    ]
    assert read([at(50, 700, "Claim")], *fields) == ["Claim", "v1", "Policy Number: v2", "v3"]


@pytest.mark.parametrize("flags", [0, 1 << 15], ids=["check", "radio"])
@pytest.mark.parametrize("places", [(150, 200), (184, 231)], ids=["before", "after"])
def test_buttons_come_before_their_labels(places, flags):
    printed = [at(50, 700, "Do you smoke?"), at(164, 700, "Yes"), at(214, 700, "No")]
    buttons = button(places[0], 699, b"Off", flags), button(places[1], 699, b"On", flags)
    assert read(printed, *buttons) == ["Do you smoke? ☐ Yes ☒ No"]


@pytest.mark.parametrize("blank", ["_" * 30, "." * 60])
def test_text_typed_over_a_blank_takes_its_place(blank):
    form = [at(50, 700, f"Name:{blank} Age: {blank}"), at(50, 680, f"Town: {blank}")]
    filled, empty = read([*form, at(90, 703, "Ann Lee"), at(290, 703, "41")])
    assert (filled, empty.rstrip("_. ")) == ("Name: Ann Lee Age: 41", "Town:")


def test_a_text_box_is_an_answer_at_a_label_and_a_comment_elsewhere():
    prose = "The tenant gives notice in writing and pays the rent until it ends"
    answer = over(100, 696, b"/FreeText /Contents (Ann Lee)")
    comment = over(400, 656, b"/FreeText /Contents (Is this legal)")
    lines = read(
        [at(50, 700, "Name:"), at(50, 660, prose), at(50, 648, "in May.")], comment, answer
    )
    assert lines == ["Name: Ann Lee", prose, "in May.", "Is this legal"]


def square(x, y=699):
    return b"%g %g 10 10 re S " % (x, y)


def four_lines(x):
    sides = (x, 699, 10, 0.5), (x, 709, 10, 0.5), (x, 699, 0.5, 10), (x + 9.5, 699, 0.5, 10)
    return b"".join(b"%g %g %g %g re f " % side for side in sides)


def circle(x, radius=5, paint=b"S"):
    path = (
        b"1 0 m 1 .55 .55 1 0 1 c -.55 1 -1 .55 -1 0 c -1 -.55 -.55 -1 0 -1 c .55 -1 1 -.55 1 0 c"
    )
    return b"q %g 0 0 %g %g 704 cm .15 w %b %b Q " % (radius, radius, x + 5, path, paint)


QUESTION = [at(50, 700, "Damp found?"), at(164, 700, "Yes"), at(214, 700, "No")]


@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize(
    ("box", "mark"),
    [
        (square, b"200 699 m 210 709 l 200 709 m 210 699 l S"),
        (square, b"202 704 m 204 701 l 212 712 l S"),
        (square, b"200 699 10 10 re f"),
        (square, at(201.5, 700.5, "X")),
        (square, at(201, 700, "4", font=b"Z")),
        (four_lines, b"202 704 m 204 701 l 209 708 l S"),
        (circle, circle(200, 2.5, b"f")),
        (circle, b"q 0 .5 1 rg %b Q " % circle(200, 3.5, b"f")),
    ],
    ids="cross tick fill typed dingbat lines dot blue-dot".split(),
)
def test_drawn_boxes_are_ticked_or_empty(box, mark, turned):
    lines = read([*QUESTION, box(150), box(200), mark], turned=turned)
    assert lines == ["Damp found? ☐ Yes ☒ No"]


def test_a_white_tick_on_a_coloured_square_needs_no_empty_box_beside_it():
    box = b"q 0 .5 1 rg 150 699 10 10 re f 1 G 152 704 m 154 701 l 158 707 l S Q "
    assert read([box, at(164, 700, "I agree")]) == ["☒ I agree"]


def test_a_box_that_wraps_to_the_next_line_stays_with_its_label():
    printed = [at(50, 712, "Has the tenant paid? Yes"), at(64, 700, "No")]
    lines = read(printed, button(50, 699, b"On"), button(80, 699, b"Off"))
    assert lines == ["Has the tenant paid? ☒ Yes", "☐ No"]


@pytest.mark.parametrize("mark", [b"/Ink", b"/Stamp", b"/FreeText /Contents (X)"])
def test_an_annotation_ticks_a_box(mark):
    lines = read([*QUESTION, square(150), square(200)], over(199, 698, mark, 13, 13))
    assert lines == ["Damp found? ☐ Yes ☒ No"]


@pytest.mark.parametrize(("empty", "ticked"), ["ox", "¨þ", "qý"])
def test_wingdings_boxes_are_read(empty, ticked):
    boxes = [at(150, 700, empty, font=b"W"), at(200, 700, ticked, font=b"W")]
    assert read([*QUESTION, *boxes]) == ["Damp found? ☐ Yes ☒ No"]


@pytest.mark.parametrize(
    "drawn",
    [
        b"150 699 10 10 re f 200 699 10 10 re f",
        b"1 0 0 rg 150 699 10 10 re B 1 g 200 699 10 10 re B",
        circle(150) + circle(200),
        at(150, 700, "q", font=b"W"),
    ],
    ids="bullets legend rings glyph".split(),
)
def test_bullets_and_legends_are_no_boxes(drawn):
    text = "".join(read([at(164, 700, "Apples"), at(214, 700, "Pears"), drawn]))
    assert "Apples" in text
    assert not {"☒", "☐"} & set(text)


def test_struck_words_are_marked_and_underlined_ones_are_not():
    printed = [at(50, 700, "Rent"), at(75, 700, "450"), at(96, 700, "475"), at(50, 680, "No pets")]
    lines = b"75 703 m 92 703 l S 96 698.5 m 113 698.5 l S"
    annotation = over(50, 678, b"/StrikeOut", 36, 11)
    assert read([*printed, lines], annotation) == ["Rent ~~450~~ 475", "~~No pets~~"]


def link(y, address):
    return over(72, y - 2, b"/Link /A << /S /URI /URI (%b) >>" % address, 36, 11)


def test_a_links_address_follows_its_label_unless_it_is_printed():
    printed = [at(50, 700, "Read the rules first."), at(50, 680, "See example.org/fees")]
    links = link(700, b"https://example.org/rules"), link(680, b"https://www.example.org/fees/")
    assert read(printed, *links, link(700, b"javascript:print")) == [
        "Read the rules" + added("https://example.org/rules") + " first.",
        "See example.org/fees",
    ]


def test_an_address_follows_the_last_line_of_its_label_and_the_right_one_of_equal_words():
    printed = [at(50, 700, "Read the rules"), at(50, 688, "here or here, or else here.")]
    links = (
        link(700, b"https://example.org/a"),
        over(84, 686, b"/Link /A << /S /URI /URI (https://example.org/a) >>", 20, 11),
    )
    assert read(printed, *links) == [
        "Read the rules",
        "here or here" + added("https://example.org/a") + ", or else here.",
    ]


def test_links_do_not_flood_a_page():
    links = [link(100, b"https://example.org/%d" % n) for n in range(40)]
    lines = read([at(50, 700, "Index")], *links)
    assert (len(lines), lines[-1]) == (13, "[Link]" + added("https://example.org/11"))
