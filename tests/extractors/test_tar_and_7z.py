"""tar, 7z and compressed files read as a zip does, under the same limits."""

import bz2
import gzip
import io
import lzma
import tarfile
from random import Random

import py7zr
import pytest
from container_files import message, places, read, zipped
from helpers import posix_only
from hermes_recall.extractors.archives import seven_zip
from hermes_recall.extractors.common import safe_zip
from hermes_recall.extractors.model import Unreadable
from hermes_recall.recall.privacy.policy import member_test
from hermes_recall.recall.privacy.secret_names import is_secret_name
from packed_files import seven_zipped, tarred

COMPRESSORS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lambda d: lzma.compress(d, preset=0)}
PACKERS = {
    "a.tar": tarred,
    "a.7z": seven_zipped,
    "a.tgz": lambda members: gzip.compress(tarred(members)),
    "a.tar.bz2": lambda members: bz2.compress(tarred(members)),
    "a.txz": lambda members: COMPRESSORS["xz"](tarred(members)),
}
MEMBERS = {
    "Grüße/a.txt": "Rent",
    "empty.txt": "",
    ".git/config": "junk",
    "film.mp4": "x" * 3000,
    "b.csv": "Item,Cost\nhay,2\n",
}
each_kind = pytest.mark.parametrize("name", PACKERS)


def reason(data, name, **limits):
    with pytest.raises(Unreadable) as caught:
        read(data, name, **limits)
    return caught.value.reason


@each_kind
@pytest.mark.parametrize("limits", [{}, {"members": 1}, {"nesting": 0}])
def test_an_archive_reads_as_the_same_zip(name, limits):
    expected = read(zipped(MEMBERS), "a.zip", **limits)
    for saved_as in (name, "download", "a.zip"):
        assert read(PACKERS[name](MEMBERS), saved_as, **limits) == expected


@each_kind
def test_an_archive_is_read_inside_mail(name):
    mail = message("See this", files={name: PACKERS[name]({"a.txt": "Rent"})})
    assert places(mail, "a.eml")[-1] == (f"attachment {name}, attachment a.txt", "Rent")


@each_kind
def test_a_bomb_is_refused_even_in_parts(name, monkeypatch):
    monkeypatch.setattr(safe_zip, "_RATIO_EXEMPT_BYTES", 0)
    inner = PACKERS[name]({"a.mp4": bytes(200_000)})
    bomb = lzma.compress(tarred({f"{number}/{name}": inner for number in range(9)}), preset=1)
    assert reason(bomb, "a.txz") == "too_large"


@pytest.mark.parametrize("name", ["a.tgz", "a.7z"])
def test_past_the_unpacked_size_an_archive_is_partly_read(name):
    data = PACKERS[name]({"a.txt": "Rent", "b.mp4": bytes(3_000_000), "c.txt": "Hay"})
    document = read(data, name, unpacked_bytes=2_000_000)
    assert document.sections[-1].text == "Rent"
    assert any(gap.endswith("(too large)") for gap in document.gaps)


@pytest.mark.parametrize("pack", [tarred, zipped])
def test_a_backup_of_a_home_shows_no_credentials(pack):
    refused = """
        ./.ssh/id_rsa ./.ssh/config /home/ada/.aws/config ada/.config/./gh//hosts.yml ./.env
        ada/.hermes/notes.yaml ada/.local/share/app/a.txt Ada/AppData/Roaming/app/a.txt
    """.split()
    members = dict.fromkeys(refused, "hidden") | {"./old/.env.gz": gzip.compress(b"hidden")}
    document = read(pack(members | {"./Library/a.txt": "Rent"}), "home", refuses=member_test([]))
    assert [section.text for section in document.sections] == ["Library/a.txt", "Rent"]
    assert len(document.gaps) == len(members)


def test_a_compressed_credential_is_refused_by_its_name():
    refused = "id_rsa.gz .env.gz a.pem.XZ .netrc.1.bz2 logins.csv.gz a.pem.gz.bak a.p12.p7m"
    assert all(map(is_secret_name, [*refused.split(), "auth.json (1).gz"]))
    assert not any(map(is_secret_name, ["statement.csv.gz", "cookies.tar.gz", "talk.key.zip"]))


def test_links_and_devices_are_passed_over():
    members = {"a.txt": "Rent"}
    for kind in (tarfile.SYMTYPE, tarfile.LNKTYPE, tarfile.CHRTYPE, tarfile.FIFOTYPE):
        members[kind] = info = tarfile.TarInfo(f"{kind.decode()}.txt")
        info.type, info.linkname = kind, "a.txt"
    assert [text for _, text in places(tarred(members), "a.tar")] == ["a.txt", "Rent"]


@posix_only
def test_a_link_in_a_7z_is_passed_over(tmp_path):
    (tmp_path / "a.txt").write_text("Rent")
    (tmp_path / "0.txt").symlink_to("a.txt")
    with py7zr.SevenZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writeall(tmp_path, "d")
    assert [text for _, text in places(saved.getvalue(), "a.7z")] == ["d/a.txt", "Rent"]


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("latin-1", "Kündigung für März.txt"),
        ("cp1251", "Договор аренды квартиры.txt"),
        ("koi8-r", "Договор аренды квартиры.txt"),
        ("euc_jp", "請求書のまとめ.txt"),
    ],
)
def test_names_in_an_old_encoding(encoding, name):
    assert places(tarred({name: "Rent"}, encoding=encoding), "a.tar")[0][1] == name


@pytest.mark.parametrize("name", ["a.tar", "a.tgz"])
def test_an_archive_that_is_cut_short_gives_its_whole_members(name):
    data = PACKERS[name]({"a.txt": "Rent", "b.txt": Random(1).randbytes(30_000).hex()})
    document = read(data[: len(data) // 2], name)
    assert [section.text for section in document.sections] == ["a.txt", "Rent"]
    assert document.gaps == ["the rest of the archive (damaged)"]


@pytest.mark.parametrize("kind", COMPRESSORS)
def test_one_compressed_file_is_read_as_its_kind(kind):
    data = COMPRESSORS[kind](b"Item,Cost\nhay,2\n")
    for name in (f"statement.csv.{kind}", f"statement.csv (1).{kind}"):
        [section] = read(data + b"\r\n" * 20, name).sections
        assert (section.where, section.unit) == ("attachment statement.csv", "row")
    assert reason(data[:-9], f"a.csv.{kind}") == "damaged"
    assert reason(data, f"a.csv.{kind}", unpacked_bytes=5) == "too_large"


def test_a_compressed_message_keeps_its_fields():
    document = read(gzip.compress(bytes(message("Hello"))), "a.eml.gz")
    assert document.title == document.fields.subject == "Rent"


def test_gzip_may_hold_the_name_and_may_have_been_unpacked_already():
    with gzip.GzipFile("a.csv", "wb", fileobj=(saved := io.BytesIO())) as file:
        file.write(b"Rent")
    assert places(saved.getvalue(), "export.gz") == places(b"Rent", "a.csv.gz")
    assert places(tarred(MEMBERS), "a.tar.gz") == places(tarred(MEMBERS), "a.tar")


def test_a_credential_is_known_by_the_name_that_gzip_kept():
    with gzip.GzipFile(".env", "wb", fileobj=(saved := io.BytesIO())) as file:
        file.write(b"hidden")
    with pytest.raises(Unreadable, match="refused by its name"):
        read(saved.getvalue(), "backup.txt.gz", refuses=member_test([]))


def test_a_programs_own_compressed_format_is_not_read():
    assert reason(gzip.compress(b"<Ableton/>"), "song.als") == "unknown_type"


def test_an_encrypted_7z_needs_a_password():
    filters = [{"id": py7zr.FILTER_COPY}, {"id": py7zr.FILTER_CRYPTO_AES256_SHA256}]
    for hides_names in (False, True):
        options = {"filters": filters, "password": "x", "header_encryption": hides_names}
        assert reason(seven_zipped({"a.txt": "Rent"}, **options), "a.7z") == "encrypted"


def test_a_solid_block_is_unpacked_once(monkeypatch):
    started, real = [], seven_zip.SevenZipDecompressor
    monkeypatch.setattr(
        seven_zip, "SevenZipDecompressor", lambda *a, **k: started.append(1) or real(*a, **k)
    )
    members = {f"{number}.txt": f"Page {number}" for number in range(20)}
    assert [text for _, text in places(seven_zipped(members), "a.7z")[1:]] == [*members.values()]
    assert len(started) == 1


def test_a_damaged_member_of_a_7z_costs_only_itself():
    data = seven_zipped({"a.txt": "Rent 950", "b.txt": "Hay"}, filters=[{"id": py7zr.FILTER_COPY}])
    document = read(data.replace(b"Rent 950", b"Rent 150"), "a.7z")
    assert (document.sections[1].text, document.gaps) == ("Hay", ["attachment a.txt (damaged)"])
