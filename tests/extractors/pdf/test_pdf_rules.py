import pypdfium2
import pytest
from hermes_recall.extractors.pdf.drawing.graphics import page_graphics
from hermes_recall.extractors.pdf.drawing.rules import page_rules, visible_shapes
from hermes_recall.extractors.pdf.frame import Frame
from simple_pdf import assemble, page_objects, stream

LINE = [(100, 142, 300, 142)]
CELL = [(100, 102, 100, 142), (100, 102, 300, 102), (100, 142, 300, 142), (300, 102, 300, 142)]


def graphics(content, form=b""):
    objects = page_objects([content])
    objects[3] = objects[3].replace(b"/Font", b"/XObject << /X 6 0 R >> /Font")
    entries = b"<< /Subtype /Form /BBox [0 0 200 200] /Matrix [2 0 0 2 0 0]"
    objects.append(stream(form).replace(b"<<", entries, 1))
    page = pypdfium2.PdfDocument(assemble(objects))[0]
    return page_graphics(page, Frame(0, page.get_bbox()))


def rules(content, form=b""):
    shapes = visible_shapes(graphics(content, form).shapes)
    return sorted(page_rules(shapes, Frame(0, (0, 0, 595, 842)).bounds))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"100 700 m 300 700 l S", LINE),
        (b"100 700 200 0.5 re f", LINE),
        (b"100 700 200 40 re S", CELL),
        (b"100 700 m 300 700 l 300 740 l 100 740 l s", CELL),
        (b"0.9 g 100 700 200 40 re f 105 705 190 12 re f", CELL),
        (b"1 g 100 700 200 40 re f 1 G 100 600 m 300 600 l S", []),
        (b"0.9 g 0 0 595 842 re f 1 G 100 700 m 300 700 l S", LINE),
        (b"100 600 200 200 re W n 0 700 m 500 700 l S 100 300 m 300 300 l S", LINE),
        (b"200 0 0 1 100 700 cm BI /W 1 /H 1 /CS /G /BPC 8 ID \0 EI", LINE),
        (b"".join(b"%d 700 1 1 re f " % x for x in range(100, 300, 3)), LINE),
        (b"".join(b"%d 700 1 1 re " % x for x in range(100, 300, 3)) + b"f", LINE),
        (b"100 700 m 300 600 l S", []),
    ],
    ids="stroked filled frame closed shaded white on-grey clipped image dots path slant".split(),
)
def test_the_rules_are_those_that_show(content, expected):
    assert rules(content) == [pytest.approx(each, abs=1.5) for each in expected]


def test_rules_in_an_embedded_drawing_are_where_it_is_placed():
    found = rules(b"1 0 0 1 80 680 cm /X Do", b"0.2 w 10 10 m 110 10 l S")
    assert found == [pytest.approx(LINE[0], abs=1)]


def test_only_part_of_a_map_is_read():
    found = graphics(b"10 10 m 20 30 l 40 35 l S " * 30_000)
    assert found.is_partial
    assert 0 < len(found.shapes) < 15_000
