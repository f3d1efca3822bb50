"""`recall ocr on` and its like, with real pip and real workers, and a folder of tiny wheels."""

import functools
import os
import sys

import pytest
from helpers import names, write
from hermes_recall.recall import Library, RecallError, Settings
from hermes_recall.recall.api import background
from hermes_recall.recall.cli import main
from hermes_recall.recall.indexing import ocr_setup
from hermes_recall.recall.operations import install, ocr, semantic
from hermes_recall.recall.profile import Profile
from hermes_recall.recall.store import extras
from hermes_recall.recall.store.choices import editing_choices
from hermes_recall.recall.support import pip_install, requirements, uv_settings
from hermes_recall.recall.workers import pool
from packaging.requirements import Requirement
from PIL import Image, ImageDraw
from tiny_wheels import write_ocr_wheels


@pytest.fixture(autouse=True)
def no_index_settings(monkeypatch):
    for name in [name for name in os.environ if name.startswith(("PIP_", "UV_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")


@pytest.fixture
def profile(home, tmp_path, monkeypatch):
    """That of a default install, with neither rapidocr nor Tesseract."""
    write(tmp_path / "hidden" / "rapidocr.py", "raise ImportError(name='rapidocr')")
    monkeypatch.syspath_prepend(tmp_path / "hidden")
    monkeypatch.setitem(sys.modules, "rapidocr", None)
    monkeypatch.setattr(ocr_setup, "_tesseract", lambda: "")
    monkeypatch.setattr(pool, "_pool", functools.cache(pool._pool.__wrapped__))
    return Profile(home, Settings())


def pretend_installed(data, extra):
    with extras.new_folder(data, extra) as folder:
        for each in requirements.requirements(extra):
            floor = next(part.version for part in each.specifier if part.operator == ">=")
            about = folder / f"{each.name.replace('-', '_')}-{floor}.dist-info"
            write(about / "METADATA", f"Name: {each.name}\nVersion: {floor}")
    return folder


def contents(data):
    return {path: path.is_file() and path.read_bytes() for path in data.glob("*-packages/**/*")}


@pytest.mark.slow
def test_ocr_on_installs_and_the_waiting_scan_is_found(
    profile, docs, tmp_path, monkeypatch, capsys
):
    pytest.importorskip("numpy")
    picture = Image.new("RGB", (460, 120), "white")
    ImageDraw.Draw(picture).text((20, 10), "quagga", "black", font_size=80)
    picture.save(docs / "receipt.pdf", resolution=200)
    library = Library.for_profile(profile)
    advice = "Run `recall ocr on` to install what OCR needs."
    assert library.index(docs)["note"] == f"Scans and pictures not read: 1 file. {advice}"
    assert advice in library.search("quagga")["note"]

    monkeypatch.setenv("UV_FIND_LINKS", str(write_ocr_wheels(tmp_path / "my wheels")))
    assert main(["ocr", "on"]) == 0
    printed = capsys.readouterr()
    assert printed.err.startswith("This downloads rapidocr with its models (about 150 MB")
    assert printed.out == "OCR is on, with rapidocr.\n"
    assert names(library, "quagga") == ["receipt.pdf"]

    monkeypatch.delenv("UV_FIND_LINKS")  # so that another install would fail
    assert library.ocr(False)["engine"] is None
    assert names(library, "quagga") == ["receipt.pdf"]
    assert library.ocr(True)["engine"] == "rapidocr"


def interrupt(sentence):
    if sentence == "Unpacking.":
        raise KeyboardInterrupt


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["no wheels", "broken wheel", "Ctrl-C"])
def test_a_failed_install_changes_nothing(profile, data, tmp_path, monkeypatch, fault):
    folder = pretend_installed(data, "ocr")
    before = contents(data)
    if fault != "no wheels":
        wheels = write_ocr_wheels(tmp_path / "wheels", rapidocr="raise OSError('no such library')")
        monkeypatch.setenv("PIP_FIND_LINKS", wheels.as_uri())
    with pytest.raises(KeyboardInterrupt if fault == "Ctrl-C" else RecallError) as raised:
        install.install(profile, "ocr", interrupt if fault == "Ctrl-C" else install.quietly)
    causes = {"no wheels": "No matching distribution", "broken wheel": "no such library"}
    assert causes.get(fault, "") in str(raised.value)
    assert (contents(data), extras.usable_folder(data, "ocr")) == (before, str(folder))


def test_a_second_install_is_refused_and_leaves_the_first_alone(profile, data):
    with extras.new_folder(data, "ocr") as folder:
        with pytest.raises(RecallError, match="being installed already"):
            install.install(profile, "ocr", install.quietly)
        assert folder.is_dir() and not extras.usable_folder(data, "ocr")


def test_what_a_killed_install_left_is_removed_by_the_next(data):
    left = write(data / "recall-packages" / "ocr" / "half" / "rapidocr.py")
    pretend_installed(data, "ocr")
    assert not left.parent.exists()


def test_a_new_python_is_reported_until_the_packages_are_installed_again(
    profile, data, monkeypatch
):
    old = pretend_installed(data, "ocr")
    pretend_installed(data, "semantic")
    with editing_choices(data) as choices:
        choices.semantic = True
    monkeypatch.setattr(sys, "executable", sys.executable + "-of-a-new-environment")
    assert ocr.status(profile)["engine"] == "rapidocr"

    monkeypatch.setattr(extras, "_python_tag", lambda: "newer")
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    stats = Library.for_profile(profile).stats()
    for extra in ("ocr", "semantic"):
        assert f"another version of Python. Run `recall {extra} on`" in stats[extra]["problem"]
    assert ocr.check(profile) == ocr.missing_engine_advice(profile) == stats["ocr"]["problem"]
    assert semantic.check(profile) == stats["semantic"]["problem"]

    pretend_installed(data, "ocr")
    assert "problem" not in ocr.status(profile)
    assert old.exists()  # the Python that installed it is still there, and may share the home


def test_packages_that_are_replaced_are_removed(data, monkeypatch):
    old = pretend_installed(data, "ocr")
    monkeypatch.setattr(extras, "_python_tag", lambda: "newer")
    assert pretend_installed(data, "ocr").exists() and not old.exists()


@pytest.mark.parametrize(
    ("extra", "line", "is_usable"),
    [("ocr", "rapidocr>=1", True), ("ocr", "rapidocr>=9", False), ("ocr", "another", False),
     ("", "another", True), ("", "onnxruntime>=9", False)],
)  # fmt: skip
def test_a_new_recall_keeps_the_packages_that_suit_it(data, monkeypatch, extra, line, is_usable):
    pretend_installed(data, "ocr")
    new = {"ocr": (), "": (), extra: [Requirement(line)]}
    monkeypatch.setattr(requirements, "requirements", lambda extra="": new[extra])
    assert bool(extras.usable_folder(data, "ocr")) == is_usable
    assert ("too old" in extras.why_unusable(data, "ocr")) != is_usable


def test_off_stops_tesseract_too_and_on_brings_it_back_with_no_download(profile, monkeypatch):
    monkeypatch.setattr(ocr_setup, "_tesseract", lambda: "tesseract")
    assert ocr.turn_off(profile)["install"] == "OCR is off. `recall ocr on` turns it on."
    assert ocr_setup.ocr_setup(profile) is None and not ocr.missing_engine_advice(profile)
    job = background.start_setup(profile, "ocr")
    assert (job.future.result()["engine"], job.step, job.progress()) == ("tesseract", "", "")


def test_the_setting_outranks_the_command(library):
    with pytest.raises(RecallError, match="ocr setting is off"):
        library.ocr(True)


def test_nothing_is_installed_for_a_worker_python(home, data, monkeypatch):
    monkeypatch.setattr(install, "fault", lambda *_: "tokenizers is missing")
    with pytest.raises(RecallError, match=r'"other" -m pip install "onnxruntime'):
        Library(home, Settings(worker_python="other")).semantic(True)
    assert not contents(data)


def test_uv_s_indexes_are_given_to_pip(tmp_path, monkeypatch):
    settings = """
        index = [
            {url = "https://mirror.example/simple", default = true},
            {url = "https://more.example/simple"},
            {url = "https://pinned.example/simple", explicit = true},
        ]
    """
    monkeypatch.setenv("UV_CONFIG_FILE", str(write(tmp_path / "uv.toml", settings)))
    assert uv_settings.as_pip_variables() == {
        "PIP_INDEX_URL": "https://mirror.example/simple",
        "PIP_EXTRA_INDEX_URL": "https://more.example/simple",
    }
    monkeypatch.setenv("UV_DEFAULT_INDEX", "firm=https://firm.example/simple?a=b")
    assert uv_settings.as_pip_variables()["PIP_INDEX_URL"] == "https://firm.example/simple?a=b"
    write(tmp_path / "uv.toml", "index = [")
    with pytest.raises(RecallError, match="cannot be read"):
        uv_settings.as_pip_variables()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("WARNING: Retrying (Retry(total=4)) after connection broken by", "could not be reached"),
        ("ERROR: OSError: [Errno 28] No space left on device", "disk is full"),
    ],
)
def test_pip_s_failures_are_put_in_plain_words(line, cause):
    assert cause in pip_install._cause([line, "ERROR: No matching distribution found"])
