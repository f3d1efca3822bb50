"""Visio drawings."""

import pytest
from container_files import places, read
from drawing_files import cells, shape, vsdx


def lines(*shapes, **options):
    return places(vsdx({"P": "".join(shapes)}, **options), "a.vsdx")[0][1].split("\n")


def section(name, **rows):
    body = "".join(f'<Row IX="{key[1:]}">{row}</Row>' for key, row in rows.items())
    return f'<Section N="{name}">{body}</Section>'


@pytest.mark.parametrize("name", ["a.vsdx", "a.vsdm", "a.vstx", "a.zip", "a"])
def test_pages_comments_and_properties(name):
    comments = (
        '<AuthorEntry ID="1" Name="Bo"/><CommentEntry AuthorID="1" PageID="1">Wider?</CommentEntry>'
    )
    data = vsdx({"Ground floor": shape("Hall"), "Loft": shape("Tank")}, comments=comments)
    assert places(data, name) == [
        ("page Ground floor", "Hall"),
        ("page Loft", "Tank"),
        ("page Loft, comments", "Bo: Wider?"),
    ]
    assert (read(data, name).title, read(data, name).fields.author) == ("Hall hire", "Ada")


def test_shapes_are_read_from_the_top_and_a_group_stays_together():
    group = shape("Team", 1, 5, inside=shape("Cy", 0, -3) + shape("Bo", 0, -1))
    drawn = shape("Foot", 1, 1), shape("Right", 5, 5.2), group, shape("Head", 3, 9)
    assert lines(*drawn) == ["Head", "Team", "Bo", "Cy", "Right", "Foot"]


def test_a_masters_text_is_read_only_where_it_is_shown():
    masters = [shape("Server", inside=shape("Port", ID=6), ID=5), shape("Never used")]
    assert lines(
        shape(y=9, Master=0, inside=shape(MasterShape=6)),
        shape("Mail", y=7, Master=0, inside=shape(MasterShape=6, Del=1)),
        shape("", y=5, Master=0),
        shape(y=3, Master=0, more=cells(HideText=1)),
        shape("On a hidden layer", more=cells(LayerMember=0)),
        masters=masters,
        sheet=section("Layer", r0=cells(Visible=0)),
    ) == ["Server", "Port", "Mail"]


def test_a_field_and_shape_data_have_the_shapes_own_values():
    def data(**rows):
        body = "".join(f'<Row N="{name}">{row}</Row>' for name, row in rows.items())
        return f'<Section N="Property">{body}</Section>'

    labels = data(A=cells(Label="Phone"), B=cells(Value="Default"), C=cells(Invisible=1))
    own = data(A=cells(Value="555 0100"), C=cells(Value="Internal"))
    own += section("Field", r0=cells(Value="Ada"))
    masters = [shape('<fld IX="0">Name</fld>', more=labels)]
    assert lines(shape(Master=0, more=own), masters=masters) == ["Ada", "Phone: 555 0100"]


def test_struck_text_and_links():
    more = section("Character", r1=cells(Strikethru=1))
    more += section("Hyperlink", r0=cells(Address="https://pay.example/rent"))
    text = '<cp IX="1"/>450<cp IX="0"/> 380'
    assert lines(shape(text, more=more)) == ["~~450~~ 380 <https://pay.example/rent>"]


def test_connectors_say_what_leads_to_what():
    connects = '<Connect FromSheet="3" FromCell="EndX" ToSheet="2"/>'
    connects += '<Connect FromSheet="3" FromCell="BeginX" ToSheet="1"/>'
    drawn = (
        shape("Paid?", y=9, ID=1),
        shape("Ship", ID=2),
        shape("Yes", 1, 5, cells(EndArrow=4), ID=3),
    )
    assert lines(*drawn, connects=connects)[-2:] == ["Connections:", "Paid? → Ship (Yes)"]
