import pytest
from legacy_files import png
from office_files import places, read


def rtf(body):
    return b"{\\rtf1\\ansi " + body.replace("^", "\\").encode("latin-1") + b"}"


# A caret stands for a backslash.
@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("caf^'e9 ^{a^} ^^ b^emdash c^-d", "café {a} \\ b—cd"),
        ("^ansicpg1250 ^'b3", "ł"),
        ("{^fonttbl{^f0^fcharset0 A;}{^f1^fcharset204 B;}}{^f1^'e4^'e0} ^'e4", "да ä"),
        ("^deff1{^fonttbl^f1^fcharset128 A;}^'93^'fa\r\n^'96^{^'95^^^'83A", "日本表ア"),
        ("{^fonttbl{^f1^fcharset2 Symbol;}{^f2^fcharset2 Wingdings;}}5{^f1 m}m{^f2 J}", "5μm"),
        ("^u8364?5 {^uc2^u26085^'93^'fa}^u-10179?^u-8704?{^uc0^u233 t}", "€5 日😀ét"),
        ("10{^super 6} m^super 2^nosupersub  15", "10^6 m2 15"),
        ("{^upr{old}{^*^ud{new}}}", "new"),
        ("pay {^deleted ten}{^revised five}^v  secret^v0 .", "pay five."),
        ('{^field{^*^fldinst HYPERLINK "x"}{^fldrslt link}}{^*^unknown no}{^xe no}', "link"),
        ("{^field{^*^fldinst{^*^formfield{^fftype1^ffres1}}}{^fldrslt}} yes", "☒ yes"),
        ("{^listtext 2.^tab}Two^par{^listtext ^'b7^tab}Dot", "2. Two\nDot"),
        ("a{^*^objdata^bin3 }}{}b", "ab"),
        ("first^par}^pard after a stray brace^par", "first\nafter a stray brace"),
        ("a{^field{^*^fldinst EQ ^^o^^ad(^^s^^up 9(^u12392?),^u26481?)}{^fldrslt}}b", "a東b"),
        (
            "{^fonttbl^f1^fcharset128 A;}{^field{^*^fldinst EQ ^^o(^^s^^up 9(x),{^f1^'93^'fa})}}",
            "日",
        ),
        ("{{never closed", "never closed"),
    ],
)
def test_text_is_read_as_shown(body, text):
    assert places(rtf(body), "a.rtf") == [("", text)]


def test_text_is_cited_by_the_heading_above_it():
    styles = "{^stylesheet{Normal;}{^s1^b heading 1;}}{^info{^title Lease}{^author Ann}}"
    body = "^s1 Rules^par^pard Be kind.^par^outlinelevel1 Cars^par^pard Slow."
    document = read(rtf(styles + body), "a.rtf")
    assert document.title == "Lease"
    assert [(s.where, s.heading, s.text) for s in document.sections] == [
        ("section Rules", "Rules", "Rules\nBe kind."),
        ("section Cars", "Rules > Cars", "Cars\nSlow."),
    ]


def test_a_table_row_is_one_line_with_any_table_inside_it():
    inner = "^itap2 x^nestcell y^nestcell{^*^nesttableprops^nestrow}{^nonesttables^par}"
    body = f"^intbl Tea^cell hot^par sweet^cell^row a^cell{inner}^itap1^cell^row^pard End"
    assert places(rtf(body), "a.rtf") == [("", "Tea | hot sweet\na | x | y\nEnd")]


def test_notes_comments_and_margins_have_places_of_their_own():
    body = (
        "{^header Top}{^headerf Top}{^footer Bottom}Bo{^footnote^chftn Foot}{^footnote^ftnalt End}"
        "{^*^atnauthor Ann}{^*^annotation Why?}{^deleted{^footnote gone}}dy"
    )
    assert places(rtf(body), "a.rtf") == [
        ("", "Body"),
        ("footnote 1", "Foot"),
        ("endnote 1", "End"),
        ("comment 1", "Ann: Why?"),
        ("header", "Top"),
        ("footer", "Bottom"),
    ]


def test_a_text_box_follows_its_paragraph_once():
    box = "{^shp{^*^shpinst{^sp{^sn fillColor}{^sv 255}}{^shptxt Boxed}}{^shprslt Boxed}}"
    assert places(rtf(f"O{box}ne^par Two"), "a.rtf") == [("", "One\nBoxed\nTwo")]


@pytest.mark.parametrize("stored", [png().hex("\n", 40), "binary"], ids=["hex", "binary"])
def test_pictures_are_offered(stored):
    content = b"\\bin%d %b" % (len(png()), png()) if stored == "binary" else stored.encode()
    file = b"{\\rtf1{\\*\\shppict{\\pict{\\*\\blipuid 00ff}\\pngblip\\picw40 %b}}}" % content
    (section,) = read(file, "a.rtf").sections
    assert (section.where, section.pictures[0].load().size) == ("picture 1", (40, 40))


def test_an_embedded_object_is_a_gap():
    file = rtf("{^object^objemb{^*^objdata 0105}{^result Sums}}")
    assert read(file, "a.rtf").gaps == ["embedded objects"]
