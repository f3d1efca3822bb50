"""The old formats that LibreOffice converts."""

import os
import subprocess
import time

import pytest
from helpers import RECALL, names, posix_only, write
from hermes_recall.extractors.rendering import libreoffice
from legacy_files import wordperfect
from office_files import places, zipped

needs_libreoffice = pytest.mark.skipif(not libreoffice.find_program(), reason="needs LibreOffice")
KIND = "application/vnd.sun.xml.writer"
MANIFEST = f"""<manifest:manifest xmlns:manifest="http://openoffice.org/2001/manifest">
<manifest:file-entry manifest:media-type="{KIND}" manifest:full-path="/"/>
<manifest:file-entry manifest:media-type="text/xml" manifest:full-path="content.xml"/>
</manifest:manifest>"""
CONTENT = """<?xml version="1.0"?>
<office:document-content xmlns:office="http://openoffice.org/2000/office"
 xmlns:text="http://openoffice.org/2000/text" office:class="text" office:version="1.0">
<office:body><text:h text:level="1">Keys</text:h><text:p>Two are handed over.</text:p></office:body>
</office:document-content>"""


@pytest.mark.slow
@needs_libreoffice
def test_an_openoffice_1_text_keeps_its_headings():
    data = zipped({"mimetype": KIND, "content.xml": CONTENT, "META-INF/manifest.xml": MANIFEST})
    assert "Two are handed over." in dict(places(data, "no extension"))["section Keys"]


@pytest.mark.slow
@needs_libreoffice
def test_a_file_waits_for_libreoffice_and_says_so(library, docs, monkeypatch, tmp_path):
    letter = write(docs / "letter.doc", wordperfect("The quagga grazes."))
    with monkeypatch.context() as without:
        without.setenv("PATH", str(tmp_path))
        if libreoffice.find_program():
            pytest.skip("LibreOffice is installed outside PATH")
        index = [*RECALL, "index", docs]
        subprocess.run(index, check=True, capture_output=True)
        assert "if LibreOffice were installed" in library.status(letter)["reason"]
    library.index()
    assert names(library, "quagga") == ["letter.doc"]


@posix_only
@pytest.mark.slow
@pytest.mark.parametrize("ended", ["the command", "its worker"])
def test_no_copy_is_left_by_a_conversion_that_is_cut_short(library, docs, tmp_path, ended):
    write(docs / "letter.wpd", wordperfect("The quagga grazes."))
    (temporary := tmp_path / "temporary").mkdir()
    # A stand-in that ends the worker which started it, or else the command above that.
    victim = "$PPID" if ended == "its worker" else '"$(cat ../../pid)"'
    script = f"#!/bin/sh\ntouch ../../started\nkill {victim}\nexec sleep 2\n"
    (program := write(tmp_path / "bin/soffice", script)).chmod(0o755)
    path = f"{program.parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "TMPDIR": str(temporary)}
    with subprocess.Popen([*RECALL, "index", docs], env=environment) as command:
        write(tmp_path / "pid", str(command.pid))
    for _ in range(100):
        if not any(temporary.iterdir()):
            break
        time.sleep(0.05)
    assert (tmp_path / "started").exists() and not any(temporary.iterdir())


def test_a_public_key_is_no_publisher_file():
    assert "ssh-ed25519" in str(places(b"ssh-ed25519 AAAA anna@laptop\n", "deploy.pub"))
