"""Files of every format, cut and corrupted: each gives text or a reason, and the run goes on."""

import io
import random
import zipfile

import container_files
import drawing_files
import iwork_files
import legacy_files
import onenote_files
import packed_files
import pytest
from helpers import names, page_of, write
from hermes_recall.extractors.formats import FORMATS, format_of
from hermes_recall.recall import Library, Settings
from hermes_recall.recall.store.index import open_for_read
from office_files import opendocument, zipped

DAMAGES_OF_EACH = 12
TEXTS = {
    "a.txt": "A quagga\ngrazes\n",
    "a.csv": "Animal;Count\nquagga;2\n",
    "a.html": "<html><h1>Herd</h1><table><tr><td>quagga</td></tr></table></html>",
    "a.json": '[{"type": "message", "ts": "1741080000.000200", "text": "A qu\\u0061gga"}]',
    "chat.txt": "14/03/2025, 09:05 - Ada: A quagga\n15/03/2025, 10:00 - Bo: Where?\n",
    "a.srt": "1\n00:00:01,000 --> 00:00:02,000\nA quagga.\n",
}


@pytest.fixture(scope="module")
def samples(demo):
    page_of("A quagga grazes on the plain").save(picture := io.BytesIO(), "PNG")
    return {
        **{f"a{path.suffix}": path.read_bytes() for path in sorted(demo.glob("*/*"))},
        "a.pdf": (demo / "Office/lease.pdf").read_bytes(),
        "a.odt": opendocument("text", "<text:p>A quagga</text:p>"),
        "a.png": picture.getvalue(),
        **{name: text.encode() for name, text in TEXTS.items()},
        **iwork_files.SAMPLES,
        "a.wpd": legacy_files.wordperfect("A quagga"),
        **legacy_files.SAMPLES,
        **container_files.SAMPLES,
        **drawing_files.SAMPLES,
        **onenote_files.SAMPLES,
        **packed_files.SAMPLES,
    }


def damaged(data, generator):
    if zipfile.is_zipfile(io.BytesIO(data)) and generator.random() < 0.5:
        # Checksums would stop most damage from ever reaching the parser inside.
        archive = zipfile.ZipFile(io.BytesIO(data))
        members = {name: archive.read(name) for name in archive.namelist()}
        name = generator.choice([name for name, content in members.items() if content])
        return zipped(members | {name: damaged(members[name], generator)})
    at = generator.randrange(len(data))
    how = generator.choice(["cut", "flip", "zero", "drop"])
    if how == "flip":
        spots = set(generator.choices(range(len(data)), k=8))
        return bytes(generator.randrange(256) if n in spots else b for n, b in enumerate(data))
    return (
        data[:at] + {"cut": b"", "zero": bytes(64) + data[at + 64 :], "drop": data[at + 9 :]}[how]
    )


def test_there_is_a_sample_of_every_format(samples):
    assert set(FORMATS) - {format_of(name) for name in samples} == set()


@pytest.mark.parametrize("seed", [1, 2])
def test_each_broken_file_gives_text_or_a_reason(home, data, docs, samples, seed):
    generator = random.Random(seed)
    paths = [
        write(docs / str(number) / name, damaged(sample, generator))
        for name, sample in samples.items()
        for number in range(2 if name == "a.wpd" else DAMAGES_OF_EACH)  # LibreOffice starts slowly
    ]
    write(docs / "sound.txt", "zebra", age_days=1)
    library = Library(home, Settings(budget_s=600))
    result = library.index(docs)
    with open_for_read(data) as index:
        rows = list(index.catalog.all_files())
    assert {row.path for row in rows} == set(map(str, [*paths, docs / "sound.txt"]))
    files_and_messages = sum(not row.is_mailbox for row in rows)
    assert not result["partial"] and result["indexed"] + result["skipped"] == files_and_messages
    assert {"damaged"} <= set(result["skip_reasons"]) <= {
        "damaged", "empty", "encrypted", "picture", "scan", "too_large", "unknown_type",
    }  # fmt: skip
    assert library.stats()["pending"] == {}
    assert names(library, "zebra") == ["sound.txt"]
