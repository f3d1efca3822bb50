"""The wheel's contents, and installs from the wheel and from git."""

import json
import os
import shutil
import site
import subprocess
import sys
import sysconfig
import venv
import zipfile

import pytest
from browsing import ask, fetch, recall_ui
from helpers import ROOT, write

pytestmark = pytest.mark.slow
# Read before the tests replace the home folder, where pip keeps its settings and its cache.
PIP_VARIABLES = dict(os.environ)


def pip(*words):
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *words], check=True, env=PIP_VARIABLES)


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    pip("wheel", "--no-deps", "--wheel-dir", folder, shutil.copytree(repository, folder / "source"))
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_all_the_source_under_one_name(wheel):
    members = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    source = [
        *ROOT.glob("recall/**/*.py"),
        *ROOT.glob("extractors/**/*.py"),
        *ROOT.glob("skills/*/*"),
        *(path for path in ROOT.glob("dashboard/**/*.*") if path.suffix != ".pyc"),
    ]
    source += [ROOT / name for name in ("__init__.py", "plugin.yaml", "py.typed", "pyproject.toml")]
    assert members == {f"hermes_recall/{path.relative_to(ROOT).as_posix()}" for path in source}


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_install_indexes_searches_and_serves_the_page_outside_the_checkout(
    origin, wheel, repository, demo, home, tmp_path
):
    venv.create(tmp_path / "venv", symlinks=os.name != "nt")
    places = sysconfig.get_paths(
        "venv", vars=dict.fromkeys(["base", "platbase"], tmp_path / "venv")
    )
    requirement = wheel if origin == "wheel" else f"git+{repository.as_uri()}"
    pip("--python", tmp_path / "venv", "install", "--no-deps", requirement)
    # Use this Python's dependencies, to download nothing. Its editable install is not picked up.
    write(tmp_path / places["purelib"] / "lent.pth", "\n".join(site.getsitepackages()))

    def run(program, *words):
        command = [os.path.join(places["scripts"], program), *words]
        return subprocess.check_output(command, cwd=tmp_path, text=True)

    write(home / "config.yaml", "plugins: {entries: {recall: {settings: {ocr: false}}}}")
    assert str(tmp_path) in run(
        "python", "-c", "import hermes_recall; print(hermes_recall.__file__)"
    )
    assert json.loads(run("recall", "index", demo, "--json"))["files"] == 13
    assert "lease.pdf" in run("recall", "search", "landlord", "notice")
    with recall_ui(home, [os.path.join(places["scripts"], "recall")]) as address:
        assert b"app/standalone.js" in fetch(address, "/")[1]
        assert fetch(address, "/app/views/search/view.js")[0].status == 200
        assert "lease.pdf" in ask(address, "results", query="landlord")["results"][0]["path"]
