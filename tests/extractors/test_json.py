import base64
import json
import random

import pytest
from container_files import read
from hermes_recall.recall.privacy.masking.mask import mask
from simple_pdf import pdf_bytes


def text_of(source, name="a.json"):
    data = source.encode() if isinstance(source, str) else source
    return "\n".join(section.text for section in read(data, name).sections)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r'{"caf\u00e9": "\u4f1a\u8bae \ud83d\ude00"}', '{café: "会议 😀"}'),
        (r'{"a": "one\ntwo\r\nthree \/ C:\\new"}', '{a: "one two three / C:\\new"}'),
        (r'{"a": "say \"hi\""}', '{a: `say "hi"`}'),
        ('{"total":1284.50,"id":12345678901234567890,"e":1E5}',
         "{total: 1284.50,id: 12345678901234567890,e: 1E5}"),
        ('{"a": 1, "a": 2}', "{a: 1, a: 2}"),
        (r'{"body": "{\"town\": \"K\\u00f6ln\"}"}', '{body: `{town: "Köln"}`}'),
        ('// a 5" nail\n{"a": "\\u00e9", /* "b */ "c": "//x",}',
         '// a 5" nail\n{a: "é", /* "b */ c: "//x",}'),
        (r'{"a": "ni\u00f1o", "b": "ma\u00f1ana y ni\u00', '{a: "niño", b: "mañana y ni'),
        (r'{"path": "C:\Users\new\caf\u00e9"}', r'{path: "C:\Users\new\café"}'),
        (r'{"a": "pa\u00c5\u00badziernik \u00f0\u009f\u0098\u0080"}', '{a: "październik 😀"}'),
        (r'{"a": "\u00bbgro\u00df\u00ab"}', '{a: "»groß«"}'),
        (r'{"a": "CAF\u00c9\u00a0:"}', '{a: "CAFÉ\u00a0:"}'),
        ("Not JSON at all", "Not JSON at all"),
        ('{"messages": [{"sender_name": "Ola", "timestamp_ms": 1, "body": "Hi"}]}',
         '{messages: [{sender_name: "Ola", timestamp_ms: 1, body: "Hi"}]}'),
    ],
)  # fmt: skip
def test_strings_are_unescaped_and_all_else_stays_as_written(source, expected):
    assert text_of(source) == expected


@pytest.mark.parametrize("name", ["a.jsonl", "a.txt", "a", "a.geojson"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_each_record_keeps_its_line_under_any_name(name, encoding):
    source = '{"a": "x\\ny"}\r\n\r\n{"a": "\\u00e9"}\r\n'
    [section] = read(source.encode(encoding), name).sections
    assert (section.text, section.unit, section.first) == ('{a: "x y"}\n\n{a: "é"}', "line", 1)


def test_a_long_value_keeps_its_line_breaks_and_later_lines_their_numbers():
    letter = "Dear Ada,\n" + "word " * 50
    data = json.dumps({"a": 1, "letter": letter, "z": 2}, indent=0).encode()
    assert [(s.where, s.first, s.text) for s in read(data, "a.json").sections] == [
        ("", 1, "{\na: 1,"),
        ("line 3", 1, f'letter: "{letter}",'),
        ("", 4, "z: 2\n}"),
    ]


def test_json_on_one_line_is_cited_by_path():
    orders = [{"item": f"part {n}", "note": "a, b], {c}"} for n in range(300)]
    sections = read(json.dumps({"shop": {"orders": orders}}).encode(), "a.json").sections
    assert sections[0].where == "line 1" and len(sections) > 3
    for section in sections[1:]:
        number = section.text.partition('",')[0].removeprefix('{item: "part ')
        assert section.where == f"line 1, from shop.orders[{number}]"
    assert "".join(section.text for section in sections).count("item: ") == 300


def test_base64_is_read_as_a_file_or_left_out():
    values = {
        "blob": base64.b64encode(random.Random(1).randbytes(9000)).decode(),
        "filename": "bill.pdf",
        "data": base64.b64encode(pdf_bytes(["The rent is due"])).decode(),
    }
    document = read(json.dumps(values, indent=1).encode(), "a.json")
    assert [(section.where, section.text) for section in document.sections] == [
        ("", '{\n blob: [base64],\n filename: "bill.pdf",\n data: [attachment bill.pdf]\n}'),
        ("attachment bill.pdf, page 1", "The rent is due"),
    ]
    assert document.gaps == ["files held in base64"]


def test_settings_in_base64_are_not_decoded():
    settings = json.dumps({"user": "ada", "unlabelled": "quagga " * 200}).encode()
    assert text_of(json.dumps({"auth": base64.b64encode(settings).decode()})) == "{auth: [base64]}"


KEY = "PRIVATE KEY-----"
PEM = f"-----BEGIN {KEY}\n" + ("Zq9x" * 16 + "\n") * 20 + f"-----END {KEY}\n"


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "values",
    [
        {"password": "Zq9x"},
        {"password": "plain words, with Zq9x."},
        {"password": 'a"b Zq9x'},
        {"password": "Zq9x\\"},
        {"login": {"username": "ada", "password": "é\nZq9x"}},
        {"db_password": "Zq9x", "Passwort": "Zq9x-ü", "密码": "Zq9x77"},
        {"client_secret": "Zq9x7Lm2Pw", "refresh_token": "Zq9x7Lm2PwT4vB8nK1cD"},
        {"type": "service_account", "private_key": PEM},
        {"body": json.dumps({"password": "blue Zq9x horse"})},
        {"note": "Router\nPassword:\nZq9x77\nThanks"},
        {"table": "Password | Site\nZq9x | shop.example"},
        {"url": "postgres://ada:Zq9x@db.example/main"},
    ],
    ids=lambda values: next(iter(values)),
)
def test_secrets_are_masked(values, indent):
    masked = mask(text_of(json.dumps(values | {"animal": "quagga"}, indent=indent)))
    assert "Zq9x" not in masked and "[masked]" in masked and 'animal: "quagga"' in masked
