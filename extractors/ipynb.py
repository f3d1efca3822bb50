"""Reads a Jupyter notebook's cells and their text outputs."""

import json
import re
from typing import Any

from .attachments import include
from .base64_files import Base64Files
from .common.decoding import clean_text, decode
from .html import html_sections
from .model import Document, Limits, Section

_HEADING = re.compile(r"^#{1,6} +(.+)", re.MULTILINE)
# What Python prints for something that has a richer form: "<Figure size 640x480 with 1 Axes>".
_PLACEHOLDER = re.compile(r"\[?<[^\n]*>\]?")
_PICTURE_KINDS = ("image/png", "image/jpeg", "image/gif", "image/webp", "png", "jpeg")


def read(data: bytes, limits: Limits) -> Document:
    notebook = json.loads(decode(data), strict=False)
    # Before version 4, cells were kept in worksheets.
    cells = [cell for sheet in notebook.get("worksheets", [notebook]) for cell in sheet["cells"]]
    document = Document()
    heading = ""
    for number, cell in enumerate(cells, 1):
        files = Base64Files(limits)
        source = files.take_uris(_joined(cell.get("source") or cell.get("input")))
        if cell.get("cell_type") == "markdown" and (found := _HEADING.search(source)):
            heading = found[1].strip()
            document.title = document.title or heading
        outputs = cell.get("outputs") or []
        output_text = "\n".join(filter(None, (_output_text(each, files) for each in outputs)))
        bundles = [each.get("data", each) for each in outputs]
        bundles += (cell.get("attachments") or {}).values()
        for encoded in (each[kind] for each in bundles for kind in _PICTURE_KINDS if kind in each):
            files.take_value(_joined(encoded))
        texts = [(source, ""), (files.take_uris(output_text), "output")]
        sections = [Section(text, where) for text, where in texts if text]
        include(document, files.add_to(Document(sections)), f"cell {number}", heading)
    return document


def _output_text(output: dict[str, Any], files: Base64Files) -> str:
    if "ename" in output:
        return clean_text(f"{output['ename']}: {output.get('evalue', '')}")
    forms = output.get("data", output)
    if markdown := _joined(forms.get("text/markdown")):
        return markdown
    # A table's plain form leaves out the columns that do not fit a terminal.
    if html := _joined(forms.get("text/html") or forms.get("html")):
        sections = html_sections(files.take_uris(html))
        if text := "\n".join(section.text for section in sections).strip():
            return text
    text = _joined(forms.get("text/plain") or forms.get("text"))
    if output.get("output_type") != "stream" and _PLACEHOLDER.fullmatch(text):
        return _joined(forms.get("text/latex"))
    return text


def _joined(lines: str | list[str] | None) -> str:
    return clean_text("".join(lines or "")).rstrip()
