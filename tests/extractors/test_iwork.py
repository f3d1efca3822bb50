"""Pages, Numbers and Keynote, in the current format and in that of '09."""

import gzip
import random
import struct
from datetime import datetime

import pytest
from container_files import places, png, read, zipped
from hermes_recall.extractors.model import Unreadable
from hermes_recall.recall.privacy.policy import member_test
from iwork_files import Objects, iwa, keynote, old_pages_index, pages, storage, xml

AUGUST_19 = (datetime(2026, 8, 19, 14, 5) - datetime(2001, 1, 1)).total_seconds()


def reason(data, name, **limits):
    with pytest.raises(Unreadable) as raised:
        read(data, name, **limits)
    return raised.value.reason


def test_pages_gives_each_part_its_place():
    doc = Objects()
    heading, plain = doc.add(2022, {12: {27: 0}}), doc.add(2022, {12: {27: 2**32 - 1}})
    table = doc.table("Fees", {0: ["Item", "In", "Out"], 1: ["Hall", None, (2, 380, {})]})
    used = doc.add(10143, {1: doc.text("Parish council"), 2: doc.text("Charity 1234")})
    unused = doc.add(10143, {1: doc.text("An old first page")})
    comment = doc.comment("Ann", "Too dear?", doc.comment("Bo", "No"))
    body = doc.text(
        ("Dear all\n", {5: plain, 17: doc.add(10011, {23: unused, 25: used})}),
        ("Costs\n", {5: doc.add(2022, {1: {3: heading}})}),
        ("The hall", {5: plain, 23: doc.add(2013, {1: comment})}),
        ("\x0e", {16: doc.add(2008, {2: doc.text("\ufffc With kitchen")})}),
        ("\ufffc", {9: doc.add(2003, {1: table})}),
        "\nThank you",
    )
    boxes = [{1: doc.shape("Lower", 90.0)}, {1: doc.shape("Upper", 10.0)}]
    doc.text("In the undo history")
    assert places(
        doc.file(10000, {4: body, 3: doc.add(10010, {1: {1: 1, 4: boxes}})}), "a.pages"
    ) == [
        ("", "Dear all"),
        ("section Costs", "Costs\nThe hall\nFees\nItem | In | Out\nHall | | 380\nThank you"),
        ("text boxes of page 2", "Upper\nLower"),
        ("footnote 1", "With kitchen"),
        ("comment 1", "Ann: Too dear?\nBo: No"),
        ("header", "Parish council"),
        ("footer", "Charity 1234"),
    ]


def test_deleted_struck_and_linked_text_after_an_emoji():
    doc = Objects()
    link = doc.add(2032, {2: "https://pay.example/hall"})
    body = doc.text(
        "🎉🎉 Due in ",
        ("May.\nOr in ", {22: doc.add(2060, {1: 2})}),
        "June: ",
        ("450", {8: doc.add(2021, {11: {12: 1}})}),
        " 380. ",
        ("Pay ", {11: link}),
        ("here", {11: link, 8: doc.add(2021, {11: {1: 1}})}),
        ".",
    )
    document = read(doc.file(10000, {4: body}), "a.pages")
    assert document.sections[0].text == (
        "🎉🎉 Due in June: ~~450~~ 380. Pay here <https://pay.example/hall>."
    )
    assert document.tracked == [""]


def test_lists_are_numbered_by_level_and_restart():
    doc = Objects()
    numbered = doc.add(2023, {11: [3, 3], 15: [0, 13]})
    body = doc.text(
        ("Rent\n", {7: numbered, 6: 0}),
        ("Monthly\n", {6: 1}),
        ("Pets\n", {6: 0}),
        ("Notice\n", {14: 7}),
        ("Signed", {7: doc.add(2023, {11: [0]})}),
    )
    assert places(doc.file(10000, {4: body}), "a.pages") == [
        ("", "1. Rent\n(a) Monthly\n2. Pets\n7. Notice\nSigned")
    ]


def test_a_picture_is_kept_for_ocr_or_named_as_a_gap():
    def with_members(members):
        doc = Objects()
        doc.add(11006, {4: {1: 9, 4: "reçu.png"}})
        image = doc.add(2003, {1: doc.add(3005, {11: {1: 9}})})
        return read(
            doc.file(10000, {4: doc.text("See", ("\ufffc", {9: image}))}, members), "a.pages"
        )

    assert with_members({"Data/reçu.png": png()}).sections[1].pictures[0].load().size == (40, 40)
    assert with_members({}).gaps == ["pictures"]


@pytest.mark.parametrize(
    ("cell", "shown"),
    [
        ((2, 12345678901.25, {}), "12345678901.25"),
        ((2, 1234.5, {1: 256, 2: 2, 5: 1}), "1,234.50"),
        ((2, -0.1, {1: 256, 2: 253, 4: 1}), "-0.1"),
        ((10, -1234.5, {1: 257, 2: 2, 3: "GBP", 5: 1}), "-£1,234.50"),
        ((10, -5, {1: 257, 2: 0, 3: "CHF", 4: 2}), "(CHF 5)"),
        ((2, 0.075, {1: 258, 2: 1}), "7.5%"),
        ((2, 2.75, {1: 262, 11: 2**32 - 1}), "2 3/4"),
        ((2, 1500, {1: 259, 2: 1}), "1.5E+03"),
        ((2, 7, {1: 270, 42: {3: {18: "0,000' kg'"}}}), "0007 kg"),
        ((5, AUGUST_19, {1: 261, 14: "EEE d MMMM y 'at' h:mm a"}), "Wed 19 August 2026 at 2:05 PM"),
        ((5, -4e9, {1: 261, 14: "dd/MM/yyyy"}), "31/03/1874"),
        ((5, AUGUST_19, {}), "2026-08-19 14:05"),
        ((7, 95400, {1: 268, 15: 4}), "26h 30m"),
        ((6, 1, {1: 263}), "☒"),
        ((6, 0, {1: 1}), "FALSE"),
    ],
)
@pytest.mark.parametrize("is_old", [False, True])
def test_cells_are_shown_as_displayed(cell, shown, is_old):
    doc = Objects()
    data = doc.workbook(Costs=[doc.table("Table 1", {0: ["x", cell]}, is_old=is_old)])
    assert places(data, "a.numbers") == [("sheet Costs", f"x | {shown}")]


def test_a_long_number_keeps_every_digit():
    doc = Objects()
    table = doc.table("Table 1", {0: [(2, 12345678901234567891, {1: 256, 2: 253})]})
    assert places(doc.workbook(A=[table]), "a.numbers") == [("sheet A", "12345678901234567891")]


def test_a_cell_that_cannot_be_read_costs_only_itself():
    doc = Objects()
    document = read(doc.workbook(A=[doc.table("", {0: [(5, 1e15, {}), "Rent"]})]), "a.numbers")
    assert (document.sections[0].text, document.gaps) == ("? | Rent", ["cells that are shown as ?"])


def test_each_table_of_a_sheet_counts_its_own_rows():
    doc = Objects()
    comment = doc.comment("Ann", "Paid")
    first = doc.table("Bills", {0: ["Gas", "Water"]}, commented="Water", comment=comment)
    second = doc.table("Table 2", {299: ["Late", "row"]})
    document = read(doc.workbook(May=[first, second, doc.shape("Check these")]), "a.numbers")
    assert [(each.where, each.first, each.text) for each in document.sections] == [
        ("sheet May, table Bills", 1, "Gas | Water"),
        ("sheet May, Table 2", 300, "Late | row"),
        ("sheet May, drawings", 1, "Bills\nCheck these"),
        ("sheet May, comments", 1, "Bills B1: Ann: Paid"),
    ]


def test_slides_come_in_the_order_of_the_show_without_their_masters():
    doc = Objects()
    doc.slide("Title Text")
    grid = {1: ["North"], 2: ["Q1", "Q2"], 3: {1: [{}, {1: 2.5}]}}
    last = doc.slide("Sales", doc.add(5021, {10000: {7: grid}}))
    sticky = doc.add(2014, {2: doc.comment("Ann", "Shorter")})
    group = doc.add(3008, {2: [doc.shape("In a group")]})
    first = doc.slide("Welcome", group, sticky, doc.placeholder("\ufffc"), notes="Smile")
    assert places(doc.deck(first, doc.slide("Spare", skipped=True), last), "a.key") == [
        ("slide 1", "Welcome\nIn a group"),
        ("slide 1, notes", "Smile"),
        ("slide 1, comments", "Ann: Shorter"),
        ("skipped slide 1", "Spare"),
        ("slide 2", "Sales\n| Q1 | Q2\nNorth | | 2.5"),
    ]


def test_objects_that_refer_in_a_circle_are_read_once():
    doc = Objects()
    group = doc.add(3008, {2: [doc.shape("Once"), {1: 999}]}, key=999)
    assert places(doc.deck(doc.slide("Loop", group)), "a.key") == [("slide 1", "Loop\nOnce")]


def style(tag, names, **numbers):
    values = "".join(f'<sf:{k}><sf:number sfa:number="{v}"/></sf:{k}>' for k, v in numbers.items())
    return f"<sf:{tag} {names}><sf:property-map>{values}</sf:property-map></sf:{tag}>"


def old_table(cells):
    grid = f'<sf:grid sf:numcols="3"><sf:datasource>{cells}</sf:datasource></sf:grid>'
    return f"<sf:tabular-info><sf:tabular-model>{grid}</sf:tabular-model></sf:tabular-info>"


def test_pages_09():
    styles = style("paragraphstyle", 'sf:ident="h"', outlineLevel=0)
    styles += style("paragraphstyle", 'sfa:ID="h2" sf:parent-ident="h"')
    styles += style("characterstyle", 'sfa:ID="out"', strikethru=1)
    table = old_table('<sf:t><sf:ct sfa:s="Hall"/></sf:t><sf:n sf:v="380"/>')
    notes = "<sf:p><sf:footnote-mark/> With kitchen</sf:p><sf:p>and chairs</sf:p>"
    beside = f'<sf:attachments><sf:attachment sfa:ID="t">{table}</sf:attachment></sf:attachments>'
    beside += f"<sf:footnotes>{storage(notes)}</sf:footnotes>"
    beside += f"<sf:annotations><sf:annotation>{storage('<sf:p>Sure?</sf:p>')}</sf:annotation>"
    body = (
        '<sf:p sf:style="h2">Costs</sf:p><sf:p><sf:change sf:kind="deletion">Not </sf:change>'
        '<sf:span sf:style="out">450</sf:span> <sf:link href="https://pay.example/">Pay</sf:link>'
        '<sf:attachment-ref sfa:IDREF="t"/></sf:p><sf:p>End</sf:p>'
    )
    index = xml(
        "sl:document",
        '<sl:metadata><sf:title><sf:string sfa:string="Hall hire"/></sf:title></sl:metadata>'
        f"<sl:section-prototypes>{storage('<sf:p>Lorem</sf:p>')}</sl:section-prototypes>"
        f"<sl:stylesheet>{styles}</sl:stylesheet>"
        f"<sf:headers><sf:header>{storage('<sf:p>Council</sf:p>')}</sf:header></sf:headers>"
        + storage(body, beside + "</sf:annotations>"),
    )
    document = read(zipped({"index.xml": index}), "a.pages")
    assert [(each.where, each.text) for each in document.sections] == [
        ("section Costs", "Costs\n~~450~~ Pay <https://pay.example/>\nHall | 380\nEnd"),
        ("footnote 1", "With kitchen\nand chairs"),
        ("comment 1", "Sure?"),
        ("header", "Council"),
    ]
    assert (document.title, document.tracked) == ("Hall hire", [""])


def test_numbers_09():
    money = '<sf:number-format sf:format-string="¤#,##0.00" sf:format-currency-code="EUR"/>'
    table = old_table(
        '<sf:t sf:ct="0"><sf:ct sfa:s="Rent"/></sf:t><sf:g/>'
        f'<sf:n sf:v="1200"><sf:cf sfa:ID="m">{money}</sf:cf></sf:n>'
        f'<sf:d sf:ct="510" sf:cell-date="{AUGUST_19}"/><sf:cb sf:v="true"/>'
        '<sf:f><sf:r><sf:rn sf:v="2.5"><sf:cf-ref sfa:IDREF="m"/></sf:rn></sf:r></sf:f>'
    )
    sheet = (
        f'<ls:workspace ls:workspace-name="May"><ls:page-info>{table}</ls:page-info></ls:workspace>'
    )
    index = xml("ls:document", f"<ls:workspace-array>{sheet}</ls:workspace-array>")
    assert places(zipped({"index.xml.gz": gzip.compress(index)}), "a.numbers") == [
        ("sheet May", "Rent | | €1,200.00\n\n2026-08-19 14:05 | ☒ | €2.50")
    ]


def test_keynote_09_leaves_out_masters_and_placeholders_that_are_off():
    def text(words):
        return storage(f"<sf:p>{words}</sf:p>")

    index = xml(
        "key:presentation",
        f'<key:theme-list><sf:layer sfa:ID="m">{text("Title Text")}</sf:layer></key:theme-list>'
        f'<key:slide-list><key:slide><key:title-placeholder sfa:ID="t">{text("Welcome")}'
        f"</key:title-placeholder><key:body-placeholder>{text('Off')}</key:body-placeholder>"
        '<key:page><sf:proxy-master-layer><sf:layer-ref sfa:IDREF="m"/></sf:proxy-master-layer>'
        f"<sf:drawables><sf:shape>{text('A box')}</sf:shape>"
        '<sf:title-placeholder-ref sfa:IDREF="t"/></sf:drawables></key:page>'
        f"<key:notes>{text('Smile')}</key:notes></key:slide></key:slide-list>",
    )
    assert places(zipped({"index.apxl": index}), "a.key") == [
        ("slide 1", "Welcome\nA box"),
        ("slide 1, notes", "Smile"),
    ]


def test_a_password_is_reported_in_every_form():
    index = zipped({"Index/Document.iwa": b"\1" + random.Random(1).randbytes(16 * 9 + 19)})
    old = bytearray(zipped({"index.xml": b"scrambled"}))
    struct.pack_into("<H", old, old.index(b"PK\1\2") + 10, 0x636B)
    for data in (zipped({".iwpv2": b"v", "Index.zip": b"x"}), index, old):
        assert reason(data, "a.pages") == "encrypted"


def test_what_unpacks_past_the_limit_is_refused():
    inflating = zipped({"Index/Document.iwa": iwa(bytes(50_000))})
    for data in (inflating, old_pages_index("a" * 50_000)):
        assert reason(data, "a.pages", unpacked_bytes=20_000) == "too_large"


@pytest.mark.parametrize("name", ["letter", "letter.zip", "letter.docx", "letter.numbers"])
def test_the_content_shows_the_kind(name):
    assert places(pages("Dear all"), name) == [("", "Dear all")]


def test_text_under_these_extensions_is_text_unless_it_is_a_key():
    assert places(b"555 0100", "phone.numbers") == [("", "555 0100")]
    assert reason(b"MIIEvQIBADANBg and a few more words", "server.key") == "damaged"


def test_packages_and_decks_in_a_zip_are_read_and_keys_are_not():
    members = {
        "a/Letter.pages/Index.zip": pages("Dear all"),
        "a/Letter.pages/preview.png": png(),
        "Old.pages/index.xml.gz": old_pages_index("From 2009"),
        "Site.pages/index.xml": b"<feed>News</feed>",
        "Pitch.key": keynote("Welcome"),
        "server.key": b"MIIEvQIBADANBg",
        "Passwords.key": keynote("hunter2"),
        "Passwords.pages/Index.zip": pages("hunter2"),
    }
    document = read(zipped(members), "a.zip", refuses=member_test([]))
    assert [(each.where, each.text) for each in document.sections[1:]] == [
        ("attachment a/Letter.pages", "Dear all"),
        ("attachment Old.pages", "From 2009"),
        ("attachment Site.pages/index.xml", "feed: News"),
        ("attachment Pitch.key, slide 1", "Welcome"),
    ]
    assert [gap.split()[1] for gap in document.gaps if "refused" in gap] == [
        "server.key", "Passwords.key", "Passwords.pages",
    ]  # fmt: skip
    excluded = read(zipped(members), "a.zip", refuses=member_test(["*.key"]))
    assert not any("Welcome" in each.text for each in excluded.sections)


def test_a_package_that_mail_has_zipped_under_its_own_name():
    members = {"Letter.pages/Index.zip": pages("Dear all"), "Letter.pages/preview.png": png()}
    assert places(zipped(members), "Letter.pages") == [("", "Dear all")]
