import json
from base64 import b64encode, encodebytes
from dataclasses import replace

import pytest
from container_files import message, notebook, places, png, read, zipped
from hermes_recall.recall.wiki import facts
from hermes_recall.recall.wiki.page import extract_facts

PICTURE = b64encode(png()).decode()
WRAPPED = encodebytes(png()).decode().strip()
URI = f"data:image/png;base64,{PICTURE}"
ARCHIVE = zipped({"hours.txt": "Lift hire, 3 days"})
ZIP = encodebytes(ARCHIVE).decode()
PNG_SIZE = (40, 40)


def texts_and_pictures(document):
    sizes = [picture.load().size for each in document.sections for picture in each.pictures]
    return [each.text for each in document.sections if each.text], sizes


@pytest.mark.parametrize(
    ("name", "template"),
    [
        ("a.md", "The tap ![plan]({}) is here"),
        ("a.md", "![][image1]\n\n[image1]: <{}>"),
        ("a.md", '<img src="{0}"> and again ![]({0})'),
        ("a.txt", "Pasted: {}\nNext line"),
        ("a.css", "p {{ background: url({}) }}"),
        ("a.svg", '<svg><image href="{}"/><text>Plan</text></svg>'),
    ],
)
def test_a_pasted_picture_leaves_its_place_and_goes_to_ocr(name, template):
    document = read(template.format(URI).encode(), name)
    assert texts_and_pictures(document) == ([template.format("data:…picture 1")], [PNG_SIZE])
    assert document.sections[-1].where == "picture 1"


@pytest.mark.parametrize(
    ("name", "source", "texts"),
    [
        ("a.html", f"<pre>src={URI}</pre>", ["src=data:…picture 1"]),
        ("a.html", f'<svg><image xlink:href="data:image/png;base64,{WRAPPED}"/></svg>', []),
        ("a.html", f'<img src="{URI.replace("+", "%2B").replace("=", "%3D")}">', []),
        ("a.csv", f'Name,Signature\nAda,"{URI}"', ["Name | Signature\nAda | data:…picture 1"]),
        ("a.xml", f'<a><b src="{URI}"/></a>', ["src: picture 1"]),
        ("a.xml", f"<a><Photo>{WRAPPED}</Photo></a>", ["Photo: picture 1"]),
        ("a.xml", f"<a>R & D<b>{WRAPPED}</b>", ["<a>R & D<b>…picture 1</b>"]),
        ("a.plist", f"<plist><data>\n{WRAPPED}\n</data>", ["<plist><data>…picture 1</data>"]),
        ("a.js", json.dumps(URI).replace("/P", "\\/P"), ['"data:…picture 1"']),
        ("a.ipynb", notebook({"outputs": [{"text": URI}]}).decode(), ["data:…picture 1"]),
    ],
    ids=lambda value: value[:8] if isinstance(value, str) else "",
)
def test_pictures_in_other_formats(name, source, texts):
    assert texts_and_pictures(read(source.encode(), name)) == (texts, [PNG_SIZE])


@pytest.mark.parametrize("line_break", ["\n", "\n    ", "&#10;", " "])
def test_lines_keep_their_numbers_after_a_wrapped_picture(line_break):
    wrapped = WRAPPED.replace("\n", line_break)
    source = f'<svg>\n<image href="data:image/png;base64,{wrapped}\n"/>\n<text>Plan</text>'
    document = read(source.encode(), "a.svg")
    lines = document.sections[0].text.split("\n")
    assert lines[1].startswith('<image href="data:…picture 1')
    assert lines.index("<text>Plan</text>") == source.count("\n")
    assert document.sections[1].pictures[0].load().tobytes()


def test_a_picture_pasted_into_a_plain_message():
    assert places(message(f"See {URI} here"), "a.eml")[1:] == [
        ("body", "See data:…picture 1 here"),
        ("body, picture 1", ""),
    ]


def test_the_text_of_a_pasted_picture_makes_no_links_on_a_notes_page():
    document = read(f"See [[Flat]] ![]({URI})".encode(), "a.md")
    document.sections[1] = replace(document.sections[1], text="[[Other]]")
    assert [key for kind, key, _ in extract_facts(document) if kind == facts.LINK] == ["flat"]
    assert document.sections[1].text == "[[Other]]"


def test_a_word_after_a_picture_and_a_short_example_stay():
    source = (
        f"data:image/png;base64,{WRAPPED.rstrip('=')[:770]}\nThanks, data:text/plain;base64,SGk="
    )
    assert places(source.encode(), "a.txt")[0][1].endswith("\nThanks, data:text/plain;base64,SGk=")


def test_a_huge_picture_does_not_cost_the_headings_after_it():
    source = f"![]({URI.rstrip('=')}{'A' * 4_000_000})\n# Water\nThe tap"
    assert ("section Water", "# Water\nThe tap") in places(source.encode(), "a.md")


@pytest.mark.parametrize(
    ("name", "source", "attached"),
    [
        ("a.xml", f'<a><Object mimeCode="x" filename="s.zip">{ZIP}</Object></a>', "s.zip"),
        (
            "a.xml",
            f"<A><NomeAttachment>s.zip</NomeAttachment><Attachment>{ZIP}</Attachment></A>",
            "s.zip",
        ),
        ("a.xml", f"<a><blob>{ZIP}</blob></a>", "unnamed.zip"),
        (
            "a.html",
            f'<a download="s.zip" href="data:application/zip;base64,{ZIP}">Get</a>',
            "s.zip",
        ),
        ("a.md", f"[Get](data:application/octet-stream;base64,{ZIP})", "unnamed.zip"),
    ],
    ids=["ubl", "fatturapa", "any", "html", "markdown"],
)
def test_a_known_file_is_an_attachment(name, source, attached):
    first, *_, last = places(source.encode(), name)
    assert ZIP[:40] not in first[1]
    assert last == (f"attachment {attached}, attachment hours.txt", "Lift hire, 3 days")
    refusing = read(source.encode(), name, refuses=lambda member: member == attached)
    assert refusing.gaps == [f"attachment {attached} (refused by its name)"]


def test_text_is_decoded_only_where_it_is_named_as_a_file():
    encoded = b64encode(b"Day,Hours\nMonday,8\nTuesday,6\nFriday,2").decode()
    assert (
        places(f'<a filename="h.csv">{encoded}</a>'.encode(), "a.xml")[1][0] == "attachment h.csv"
    )
    digest = "da39a3ee5e6b4b0d3255bfef95601890afd80709"
    for source in (f'<a name="db.password">{encoded}</a>', f'<a name="h.csv">{digest}</a>'):
        ((_, text),) = places(source.encode(), "a.xml")
        assert text.endswith((encoded, digest))


def test_xml_lines_keep_their_numbers_after_an_attachment():
    source = f"<a>\n<file>{ZIP}</file>\n<total>12</total></a>"
    section = read(source.encode(), "a.xml").sections[0]
    assert section.first + section.text.split("\n").index("total: 12") == source.count("\n") + 1


def test_word_2003_xml_gives_its_pictures():
    source = (
        '<w:wordDocument xmlns:w="http://schemas.microsoft.com/office/word/2003/wordml"><w:p>'
        f'<w:t>Plan</w:t><w:binData w:name="wordml://1.png">{WRAPPED}</w:binData></w:p></w:wordDocument>'
    )
    assert texts_and_pictures(read(source.encode(), "a.xml")) == (["Plan"], [PNG_SIZE])


def test_flat_opendocument_gives_its_text_and_pictures():
    spaces = (
        f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for prefix, name in {"o": "office", "t": "text", "d": "drawing"}.items()
    )
    source = (
        f'<o:document {" ".join(spaces)} o:mimetype="application/vnd.oasis.opendocument.text">'
        f"<o:body><o:text><t:p>Plan<d:frame><d:image><o:binary-data>{WRAPPED}</o:binary-data>"
        "</d:image></d:frame></t:p></o:text></o:body></o:document>"
    )
    assert texts_and_pictures(read(source.encode(), "a.fodt")) == (["Plan"], [PNG_SIZE])
