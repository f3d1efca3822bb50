"""`recall list` and `/recall list`, here and through a server."""

import csv
import io
import json

import pytest
from helpers import posix_only, write
from hermes_recall.recall import Library, Settings
from hermes_recall.recall.cli.parser import main
from serving import serving


@pytest.fixture
def recall(capsys):
    def run(*words):
        return main(["list", *map(str, words)]), *capsys.readouterr()

    return run


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def receipt(day, total):
    return f"Corner Shop\nReceipt\nDate: {day}\nTotal £{total}\n"


def test_the_table_has_rows_groups_and_sums(recall, indexed, docs):
    library = indexed(
        {"a.txt": receipt("2025-03-14", "9.50"), "b.txt": receipt("2025-04-20", "120.00")}
    )
    status, out, _ = recall("corner", "-hotel", "--sum", "--group-by", "year")
    lines = out.splitlines()
    assert status == 0
    assert lines[0].startswith(f"2025-04-20  120.00  GBP  {docs / 'b.txt'}")
    assert lines[1].startswith(f"2025-03-14    9.50  GBP  {docs / 'a.txt'}")
    assert lines[2:] == ["", "2025  2  129.50 GBP", "", "2 documents. Total: 129.50 GBP."]
    assert "--offset 1" in recall("--limit", 1)[2]
    assert json.loads(recall("--json")[1]) == library.list()
    assert (recall("zebra")[0], recall("--sort", "size")[0], recall("--csv", "--json")[0]) == (
        1,
        2,
        2,
    )


def test_csv_has_every_row_and_nothing_else(recall, indexed):
    indexed({f"{n}.txt": f"quagga {n}" for n in range(230)})
    _, out, err = recall("--csv")
    assert len({row["path"] for row in rows_of(out)}) == len(rows_of(out)) == 230
    assert err.startswith("230 documents.")
    assert len(rows_of(recall("--csv", "--limit", 3)[1])) == 3


def test_csv_keeps_text_from_running_as_a_formula(recall, indexed):
    lines = ["=1+1 quagga", "+1 quagga", "@SUM(A1) quagga", "-2+3 quagga", 'quagga é;=1+1, "x"']
    files = {f"{n}.txt": line for n, line in enumerate(lines)}
    indexed(files | {"z.txt": "Credit note\nDate: 2025-03-14\nTotal £20.00"})
    out = recall("--csv", "--line", "quagga", "--sort", "name", "--sum")[1]
    *rows, credit = rows_of(out)
    assert [row["line"] for row in rows] == [
        *(f"'{each}" for each in lines[:4]),
        'quagga é;\'=1+1, "x"',
    ]
    assert credit["amount"] == "-20.00" and out.startswith("\ufeff")


@posix_only
def test_a_name_cannot_control_the_terminal_or_add_a_row(recall, indexed):
    indexed({"a\x1b[31m\nb.txt": "quagga"})
    for out in (recall()[1], recall("--csv")[1]):
        assert "\x1b" not in out and "a [31m b.txt" in out


def test_the_chat_command_takes_words_and_flags(host, indexed):
    files = {f"{n}.txt": receipt(f"2025-03-{n}", "1.00") for n in range(10, 31)}
    indexed(files | {"old.txt": receipt("2024-03-14", "5.00"), "guests.txt": "List of guests"})
    reply = host.slash("list corner shop —after March 2025 --sum")
    assert "21 documents, 20 shown. Total: 21.00 GBP." in reply and "--offset 20" in reply
    assert "23 documents" in host.slash("list")
    assert host.slash("list of guests").startswith("1. ")
    assert "has no --colour" in host.slash("list --colour red")


def test_a_server_gives_the_same_list_and_all_of_a_csv(recall, host, user, home, docs, monkeypatch):
    monkeypatch.setenv("RECALL_TOKEN", "our own long enough one")
    for number in range(210):
        write(docs / f"{number}.txt", f"quagga {number}")
    (laptop := Library(user / "laptop", Settings(ocr=False))).index(docs)
    with serving(user / "laptop") as served:
        host.settings["server_url"] = served.url
        assert host.call("list", words="quagga", limit="3") == laptop.list("quagga", limit=3)
        settings = {"plugins": {"entries": {"recall": {"settings": {"server_url": served.url}}}}}
        write(home / "config.yaml", json.dumps(settings))
        assert len({row["path"] for row in rows_of(recall("--csv")[1])}) == 210
