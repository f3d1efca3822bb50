"""What is inside archives, winmail.dat and signed files is found, opened, summed and saved."""

import gzip
from pathlib import Path

from container_files import message
from helpers import first, names
from packed_files import seven_zipped, signed, tarred, winmail
from simple_pdf import pdf_bytes

BILL = pdf_bytes(["Invoice 17\nInvoice date: 3 March 2026\nBoiler service\nTotal due: EUR 140.00"])
WINMAIL = winmail({}, [(b"ROOF.TXT", b"Slates", {})])
FILES = {
    "a.tgz": gzip.compress(tarred({"./d/x.txt": "Hay", "./d/plan.txt": "Pergola"})),
    "b.7z": seven_zipped({"x.txt": "Hay", "fence.txt": "Larch"}),
    "c.eml": bytes(message("Hello", files={"winmail.dat": WINMAIL})),
    "bill.pdf.p7m": signed(BILL),
    "pond.txt.gz": gzip.compress(b"Newts"),
    "server.pem.gz": gzip.compress(b"Newts"),
}
PLACES = {
    "pergola": ("a.tgz", "attachment d/plan.txt", b"Pergola"),
    "larch": ("b.7z", "attachment fence.txt", b"Larch"),
    "slates": ("c.eml", "attachment ROOF.TXT", b"Slates"),
    "boiler": ("bill.pdf.p7m", "attachment bill.pdf", BILL),
    "newts": ("pond.txt.gz", "attachment pond.txt", b"Newts"),
}


def test_members_are_found_opened_and_saved(indexed):
    library = indexed(FILES)
    for word, (name, place, content) in PLACES.items():
        hit = first(library, word)
        assert names(library, word) == [name] and hit["where"].startswith(place)
        assert word in library.open(hit["path"], where=hit["where"])["text"].lower()
        saved = library.open(hit["path"], where=hit["where"], save=True)["saved"]
        assert Path(saved).expanduser().read_bytes() == content
    [row] = library.list("boiler", sum=True)["rows"]
    assert (row["date"], row["amount"], row["currency"]) == ("2026-03-03", "140.00", "EUR")
