import hashlib

import pytest
from container_files import enex, evernote_note, places, png, read, zipped


def text_of(body, more=""):
    ((_, text),) = places(enex(evernote_note("Trip", body, more)), "a.enex")
    return text.removeprefix("Trip\n")


@pytest.mark.parametrize("name", ["a.enex", "a.xml", "export"])
def test_a_note_has_its_title_dates_and_tags(name):
    more = (
        "<created>20250304T101500Z</created><updated>20250501T000000Z</updated><tag>home</tag>"
        "<tag>tax</tag><note-attributes><author>Ada Reed</author></note-attributes>"
    )
    document = read(enex(evernote_note("Gas &amp; oil", "<h1>Boiler</h1>Due&nbsp;now", more)), name)
    (section,) = document.sections
    assert section.where == "note Gas & oil"
    assert section.text == (
        "Gas & oil\nCreated: 2025-03-04\nUpdated: 2025-05-01\nAuthor: Ada Reed\nTags: home, tax\n"
        "Boiler\nDue now"
    )
    assert (document.title, document.created) == ("Gas & oil", "2025-03-04")
    assert document.fields.author == "Ada Reed"


@pytest.mark.parametrize(
    ("body", "more"),
    [
        ('<div><en-todo checked="true"/>Pack</div><div><en-todo></en-todo>Go</div>', ""),
        (
            '<ul style="--en-todo:true;"><li style="--en-checked:true;"><div>Pack</div></li>'
            '<li style="--en-checked:false;"><div>Go</div></li></ul>',
            "",
        ),
        (
            '<div style="--en-task-group:true; --en-id:1"><div>Content not supported</div></div>',
            "<task><title>Pack</title><taskStatus>completed</taskStatus></task>"
            "<task><title>Go</title><taskStatus>open</taskStatus></task>",
        ),
    ],
)
def test_check_boxes_of_every_version(body, more):
    assert text_of(body, more) == "☒ Pack\n☐ Go"


def test_tables_struck_text_and_links():
    body = "<table><tr><td><div>Hire</div></td><td/><td><s>450</s> 380</td></tr></table>"
    body += '<a href="https://pay.example/hall">pay here</a>'
    assert text_of(body) == "Hire | | ~~450~~ 380\npay here <https://pay.example/hall>"


def test_encrypted_text_is_a_gap_and_its_hint_is_not_read():
    body = 'Safe: <en-crypt hint="my cat > dog" cipher="AES">RU5DMIl3</en-crypt> upstairs'
    document = read(enex(evernote_note("Codes", body)), "a.enex")
    assert document.sections[0].text == "Codes\nSafe: [encrypted] upstairs"
    assert document.gaps == ["encrypted text in note Codes"]


def test_attachments_follow_their_note_under_the_policy():
    media = f'See <en-media type="text/plain" hash="{hashlib.md5(b"Paid").hexdigest()}"/> first'
    files = [
        ("bill.txt", "text/plain", b"Paid"),
        ("secret.txt", "text/plain", b"hunter2"),
        ("scan.png", "image/png", png()),
        ("icon.png", "image/png", png(4)),
        ("lost.pdf", "application/pdf", b""),
    ]
    data = enex(evernote_note("Bills", media, files=files), evernote_note("Bills", "None"))
    document = read(zipped({"a.enex": data}), "a.zip", refuses=lambda name: "secret" in name)
    assert [
        (s.where.removeprefix("attachment a.enex, "), s.text) for s in document.sections[1:]
    ] == [
        ("note Bills", "Bills\nSee [bill.txt] first"),
        ("note Bills, attachment bill.txt", "Paid"),
        ("note Bills, attachment scan.png, picture", ""),
        ("note Bills (2)", "Bills\nNone"),
    ]
    assert [gap.partition(" in ")[0] for gap in document.gaps] == [
        "attachment secret.txt (refused by its name)",
        "attachment lost.pdf (missing from the export)",
    ]


def test_an_export_that_was_cut_short_gives_its_whole_notes():
    document = read(
        enex(evernote_note("One", "Kept"), evernote_note("Two", "Lost"))[:-60], "a.enex"
    )
    assert document.sections[0].text == "One\nKept"
    assert document.gaps == ["parts that are damaged"]
