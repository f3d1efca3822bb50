"""Secrets in JSON and YAML are masked when their label is another field, or their parent."""

import pytest
from hermes_recall.recall.privacy.masking.mask import mask

RANDOM = "k29dk3m5" + "n7p1q9r2s4t6a8f3"


@pytest.mark.parametrize(
    "case",
    [
        '{"name": "password", "value": "⟦marmite⟧"}',
        '[{"key":"user","value":"jo1234"},{"key":"password","type":"text","value":"⟦a}b9Zq!⟧"}]',
        '{\n  "value": "⟦Gr4pe Soda⟧",\n  "name": "DB_PASSWORD"\n}',
        '{"ParameterKey": "DbPassword", "ParameterValue": `⟦a"b9Zq!⟧`}',
        '{"name": "PIN", "value": ⟦4821⟧}',
        f'"token": {{"expires": "2026-08-19", "value": "⟦{RANDOM}⟧"}}',
        '{"passwords": [\n"⟦marmite⟧",\n"⟦Blu3Whale#7⟧"\n], "users": ["jo1234"]}',
        '{"passwords": [{"site": "bank24", "value": "⟦marmite⟧"}]}',
        f'{{"api_keys": ["⟦{RANDOM}⟧"]}}',
        "env:\n  - name: DB_PASSWORD\n    value: ⟦marmite⟧\n  - name: HOST\n    value: db1234",
        '{passwords: [\n"⟦marmite⟧",\n"⟦Blu3Whale#7⟧"], pin: {value: ⟦4821⟧}}',
        '- name: "DB_PASSWORD"\n  value: "⟦marmite⟧"\n- name: "HOST"\n  value: "db1234"',
        '{"passwords": {"bank": "⟦hunter2⟧", "email":"⟦marmite⟧"}, "city": "Leeds1"}',
        '{"Passwords": {\n"work": {"vpn": "⟦Gr4pe Soda⟧", "user": "jo1234"},\n"user": "⟦bovril⟧"}}',
        '{"wifi_passwords": [{"home": "⟦a}b9Zq!⟧"}], "pins": {"visa": ⟦4821⟧, "amex": "⟦0042⟧"}}',
        f'{{"apiKeys": {{"maps": "⟦{RANDOM}⟧", "region": "eu-west-1"}}}}',
        '{"credentials": {"username": "jo1234", "bank": "⟦hunter2⟧"}}',
        '{"password": {"old": "⟦hunter2⟧", "strength": "middling"}}',
        "passwords: {bank: ⟦hunter2⟧, my shop: ⟦marmite⟧}\ncity: Leeds1",
        "passwords:  # mine\n  bank: ⟦hunter2⟧ # old\n\n  work:\n    vpn: '⟦marmite⟧'\nto: Leeds1",
        "a:\r\n  passwords:\r\n  - ⟦marmite⟧\r\n  - ⟦hunter2⟧\r\n  hosts:\r\n  - db1234\r\n",
        "passwords:\n  - site: bank24\n    old: ⟦marmite⟧\n  - {shop: ⟦bovril⟧}",
        "Passwörter:\n  Bank: ⟦marmite⟧\nsecrets:\n  db: ⟦hunter2⟧\n  mode: strict",
        '[passwords]\nbank = "⟦hunter2⟧"\nshop=⟦marmite⟧\n\n[hosts]\nmain = db1234',
        '{"passwords": {"reset": "Your password has been reset.", "algorithm": "bcrypt"}}',
        "Passwords:\n- Uppercase\n- must be changed every 90 days\n\nOffice: Leeds1",
        "secrets:\n  db_pw:\n    file: ./db1.txt\n    external: true\nkeys:\n  save: Ctrl+1",
        '{"tokens": {"input": 123456, "output": 2048}, "pins": {"led": 13, "sda": "GPIO21"}}',
        "secrets:\n  passwords:\n    https://bank.example: ⟦marmite⟧",
        r'{"output": "{\"passwords\": {\n \"bank\": \"⟦marmite⟧\"}, \"to\": \"Leeds1\"}"}',
        "Passwords: [see the note of 2024]",
        '[{"name": "password"}, {"name": "city", "value": "Leeds"}]',
        '{"key": "password", "value": "{{password}}"}',
        '{"name": "password_policy", "value": "strict"}',
        '{"password": {"type": "string", "title": "Choose"}, "required": ["password", "email"]}',
        '{"tokens": ["hello", "world"], "keys": ["Enter", "F12"]}',
    ],
)
def test_the_secret_in_a_record_is_masked_and_nothing_else(case):
    first, *rest = case.split("⟦")
    expected = first + "".join("[masked]" + part.partition("⟧")[2] for part in rest)
    assert mask(case.replace("⟦", "").replace("⟧", "")) == expected == mask(expected)


def test_a_postman_environment_gives_no_password(indexed):
    pair = '{"key": "password", "value": "marmite"}'
    library = indexed({"a.json": f'{{"values": [{pair}], "passwords": ["bovril", "vegemite"]}}'})
    assert "[masked]" in library.search("password")["results"][0]["snippet"]
    assert library.search("marmite bovril vegemite")["results"] == []


def test_a_map_of_passwords_is_masked_in_each_kind_of_file(indexed):
    files = {
        "a.json": '{"passwords": {"bank": "marmite", "work": {"vpn": "a\\"bovril"}}}',
        "b.yaml": "passwords:\n  bank: vegemite\ncity: Leeds\n",
    }
    library = indexed(files)
    assert library.search("passwords bank")["count"] == 2
    assert library.search("marmite bovril vegemite")["results"] == []
