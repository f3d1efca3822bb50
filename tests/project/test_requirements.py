"""Hermes locks our requirements together with its own, even those of extras that nobody selects."""

import tomllib

import pytest
from helpers import ROOT
from packaging.requirements import Requirement

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
GROUPS = [PROJECT["dependencies"], *PROJECT["optional-dependencies"].values()]
REQUIREMENTS = [Requirement(line) for group in GROUPS for line in group]

# What Hermes 0.19 and later hold each package to, themselves or through a package that they pin.
HERMES_VERSIONS = {
    "huggingface_hub": "1.24.0",
    "markdown-it-py": "4.0.0 4.4.0",
    "mcp": "1.26.0 2.0.0",
    "numpy": "2.4.3 2.5.4",
    "openpyxl": "3.1.5",
    "packaging": "26.0",
    "pathspec": "1.1.1",
    "pdfminer.six": "20260107",
    "Pillow": "12.2.0 12.3.0 13.0.0",
    "pillow-heif": "1.4.0",
    "psutil": "7.2.2",
    "pypdfium2": "5.14.0",
    "pytest": "9.0.2 9.1.1",
    "python-docx": "1.2.0",
    "python-pptx": "1.0.2",
    "ruamel.yaml": "0.18.17",
    "starlette": "1.0.1 1.3.1",
    "tokenizers": "0.22.2",
    "uvicorn": "0.41.0",
}


@pytest.mark.parametrize("package", HERMES_VERSIONS)
def test_our_ranges_admit_the_versions_that_hermes_holds(package):
    ranges = [each.specifier for each in REQUIREMENTS if each.name == package]
    versions = HERMES_VERSIONS[package].split()
    assert ranges and [v for v in versions if all(v in each for each in ranges)] == versions


@pytest.mark.parametrize("package", ["rapidocr", "pi-heif"])
def test_windows_on_arm_is_not_asked_for_what_has_no_wheel_there(package):
    systems = [("win32", "ARM64"), ("win32", "AMD64"), ("darwin", "arm64"), ("linux", "aarch64")]
    [marker] = [each.marker for each in REQUIREMENTS if each.name == package]
    asked = [marker.evaluate({"sys_platform": s, "platform_machine": m}) for s, m in systems]
    assert asked == [False, True, True, True]
