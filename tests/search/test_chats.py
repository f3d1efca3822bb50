"""Exports and JSON through the library: places, dates and privacy."""

import json

import pytest
from container_files import zipped
from helpers import first, names, pick, stored_bytes
from hermes_recall.recall.errors import RecallError

CHAT = """14/01/2025, 09:05 - Ada: The plumber, the plumber! Call the plumber
20/03/2025, 08:00 - Bo: Good morning
20/03/2025, 18:30 - Bo: I paid
the plumber today
20/03/2025, 18:31 - Ada: The wifi password is Zq9x77ab
25/06/2025, 10:00 - Ada: Invoice total: £40.00 for the plumber and the gutter
"""
MARCH = {"after": "2025-03", "before": "2025-03"}


def test_a_message_is_cited_opened_and_filtered_by_its_own_time(indexed, docs, data):
    library = indexed({"chat.txt": CHAT, "old.zip": zipped({"_chat.txt": CHAT})})
    for ext, prefix in [("txt", ""), ("zip", "attachment _chat.txt, ")]:
        place = f"{prefix}sent 2025-03-20, 18:30"
        for query in ("plumber", '"the plumber"', "plumb*"):
            hit = first(library, query, ext=ext, **MARCH)
            assert pick(hit, "where date") == {"where": place, "date": "2025-03-20"}
            assert "more" not in hit
        for where in (place, "2025-03-20 18:30", "2025-03-20 9:00"):
            opened = library.open(hit["path"], where=where)
            assert opened["where"] == place
            assert opened["text"].startswith("2025-03-20 18:30 Bo: I paid\nthe plumber today")
    assert first(library, "", ext="txt", **MARCH)["date"] == "2025-03-20"
    assert first(library, "plumber in March", ext="txt")["date"] == "2025-03-20"
    assert names(library, "gutter", **MARCH) == []
    assert names(library, "plumber", after="2025-04", before="2025-05") == []
    [row] = library.list(ext="txt")["rows"]
    assert row["date"] == "2025-06-25" and "amount" not in row
    assert "chat.txt" in library.list(**MARCH)["note"].partition("messages in this period")[2]
    assert b"zq9x77ab" not in stored_bytes(data).lower()
    assert "is [masked]" in library.open(docs / "chat.txt")["text"]


def test_credentials_in_json_stay_refused_or_masked(indexed, docs):
    secrets = json.dumps({"animal": "quagga", "password": "Zq9x 77ab"})
    refused = ["service-account.json", "token.json", "credentials.json", "bitwarden_export_1.json"]
    files = dict.fromkeys([*refused, "settings.json"], secrets)
    library = indexed(files | {"all.zip": zipped(files)})
    assert sorted(names(library, "quagga")) == ["all.zip", "settings.json"]
    assert names(library, "Zq9x") == []
    assert library.open(docs / "all.zip")["text"].count("quagga") == 1
    assert (
        library.open(docs / "settings.json")["text"] == '{animal: "quagga", password: "[masked]"}'
    )
    for name in refused:
        with pytest.raises(RecallError):
            library.open(docs / name)
