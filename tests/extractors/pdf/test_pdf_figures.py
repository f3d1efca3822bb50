import pytest
from hermes_recall.extractors.model import Limits
from hermes_recall.extractors.pdf import reader
from simple_pdf import assemble, page_objects

PROSE = "Most of the tenants that we asked were content with their homes this year"


def at(x, y, text, size=8):
    return b"BT /F1 %d Tf %g %g Td (%b) Tj ET\n" % (size, x, y, text.encode())


def shaded(x, y, width, height=12, grey=0.8):
    return b"q %g g %g %g %g %g re f Q " % (grey, x, y, width, height)


def image(width, height):
    return b"q %d 0 0 %d 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 ID \x80 EI Q\n" % (width, height)


def text_of(*content):
    [section] = reader.read(assemble(page_objects([b"".join(content)])), Limits()).sections
    return section.text


def notes(*content):
    text = text_of(at(50, 780, PROSE, 11), at(50, 765, PROSE, 11), *content)
    return [line.split()[0] for line in text.split("\n") if "recall_open" in line]


ROWS = [(600, "Leeds", 70), (580, "York", 45), (560, "Hull", 20)]
LABELS = [at(260, y + 3, town) + at(304, y + 3, str(share)) for y, town, share in ROWS]
BARS = [shaded(300, y, 2 * share) for y, _, share in ROWS]


@pytest.mark.parametrize(
    "drawn",
    [
        BARS,
        [shaded(300 + 30 * n, 560, 20, share) for n, (_, _, share) in enumerate(ROWS)],
        [shaded(300, y, n) + shaded(300 + n, y, 100 - n, grey=0.5) for y, _, n in ROWS],
        [
            b"300 560 m "
            + b"".join(b"%d %d l " % (310 + 15 * n, 570 + n % 3 * 20) for n in range(9)),
            b"S",
        ],
    ],
    ids="bars columns stacked line".split(),
)
def test_a_chart_points_to_the_pages_image(drawn):
    assert notes(*LABELS, *drawn) == ["[Chart"]


@pytest.mark.parametrize(
    "drawn",
    [
        [shaded(250, y, 200) for y, _, _ in ROWS],
        [shaded(250, y, n) + shaded(250 + n, y, 200 - n) for y, _, n in ROWS],
        [b"250 550 200 70 re S 250 620 m 330 580 l S"],
        [b"500 800 m 510 830 530 830 540 800 c 530 790 510 790 500 800 c f"],
        [image(90, 60)],
    ],
    ids="rows merged-cells split-cell logo small-picture".split(),
)
def test_tables_and_logos_are_no_charts(drawn):
    assert notes(*drawn, *LABELS) == []


def test_a_charts_labels_stay_out_of_the_prose_beside_it():
    prose = [at(50, 603 - 20 * n, f"and the text goes on in line {n}", 11) for n in range(3)]
    values = [at(304, y + 3, str(share)) for y, _, share in ROWS[::-1]]
    towns = [at(260, y + 3, town) for y, town, _ in ROWS]
    lines = text_of(*BARS, *values, *prose, *towns).replace(" | ", " ").split("\n")
    assert [line for line in lines if line[0].isupper()] == ["Leeds 70", "York 45", "Hull 20"]


def test_a_columns_value_stands_with_its_category():
    drawn = [
        shaded(300 + 40 * n, 500, 20, value)
        + at(305 + 40 * n, 503 + value, str(value))
        + at(301 + 40 * n, 488, str(2020 + n))
        for n, value in enumerate([30, 80, 55])
    ]
    assert text_of(*drawn).split("\n")[0] == "2020: 30; 2021: 80; 2022: 55"


def test_a_label_of_two_lines_stands_with_its_bars_value():
    drawn = [
        shaded(300, y, 2 * value)
        + at(304, y + 3, str(value))
        + at(250, y + 8, "Rent in")
        + at(250, y - 2, town)
        for y, town, value in [(600, "Leeds", 70), (570, "York", 45), (540, "Hull", 20)]
    ]
    lines = text_of(*drawn).replace(" | ", " ").split("\n")
    assert lines[:3] == ["Rent in Leeds 70", "Rent in York 45", "Rent in Hull 20"]


def test_a_pair_of_bars_shares_its_label():
    drawn = []
    for y, town, pair in [(600, "Leeds", (70, 61)), (560, "York", (45, 33))]:
        for below, value, words in zip((0, 12), pair, ("Rent", f"in {town}"), strict=True):
            drawn += shaded(300, y - below, 2 * value), at(304, y - below + 3, str(value))
            drawn.append(at(255, y - below + 3, words))
    lines = text_of(*drawn).replace(" | ", " ").split("\n")
    assert lines[:4] == [
        "Rent in Leeds 70",
        "Rent in Leeds 61",
        "Rent in York 45",
        "Rent in York 33",
    ]


def test_a_large_picture_points_to_the_pages_image():
    assert notes(image(400, 300)) == ["[Picture:"]


def test_a_background_that_is_stored_in_strips_is_no_picture():
    strips = [b"q 1 0 0 1 0 %d cm %b Q " % (y, image(595, 211)) for y in range(0, 842, 211)]
    assert notes(*strips, at(50, 750, PROSE, 11)) == []


def test_a_note_gives_no_text_to_a_scan():
    assert text_of(image(595, 842)) == ""
    assert text_of(image(595, 842), at(50, 20, "Scanned")) == "Scanned"


def plotted(*values):
    first, *others = (b"%d %d" % (200 + 100 * n, 400 + 4 * v) for n, v in enumerate(values))
    return first + b" m " + b"".join(point + b" l " for point in others) + b"S\n"


SCALE = [at(130, 397 + 4 * value, str(value)) for value in range(10, 80, 10)]
TOWNS = [at(192 + 100 * n, 388, town) for n, town in enumerate(["York", "Hull", "Bath"])]
AXIS = b"150 400 m 450 400 l S\n"


@pytest.mark.parametrize("values", [(12, 45, 33), (20, 60), (30, 33, 31)])
def test_one_short_line_beside_a_scale_is_a_chart(values):
    assert notes(*SCALE, *TOWNS, AXIS, plotted(*values)) == ["[Chart"]


@pytest.mark.parametrize("scale", [SCALE, []], ids=["scale", "no-scale"])
def test_a_line_charts_values_stand_with_their_categories(scale):
    series = [(12, 45, 33), (27, 18, 61)]
    values = [at(202 + 100 * n, 398 + 4 * v, str(v)) for s in series for n, v in enumerate(s)]
    text = text_of(*scale, *TOWNS, AXIS, *values, *(plotted(*each) for each in series))
    assert "York: 12, 27; Hull: 45, 18; Bath: 33, 61" in text
    assert "[Chart" in text
