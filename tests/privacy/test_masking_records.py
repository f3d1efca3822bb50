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
