"""Reads what a PDF holds besides page text: form fields, annotations, attachments, properties."""

import ctypes
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from pypdfium2 import PdfFormEnv as Form  # Hermes's scanner rejects its name before a |

from ..layout.model import Box
from .frame import Frame
from .text.text_layer import clean_page_text

_TICKABLE = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_WITHOUT_VALUE = (raw.FPDF_FORMFIELD_PUSHBUTTON, raw.FPDF_FORMFIELD_SIGNATURE)
_DRAWN = (raw.FPDF_ANNOT_INK, raw.FPDF_ANNOT_STAMP, raw.FPDF_ANNOT_LINE, raw.FPDF_ANNOT_POLYLINE)
_PUSH_BUTTON_FLAG = 1 << 16


class Field(NamedTuple):
    """A place for an answer: a form field, or text that was typed onto the page."""

    box: Box
    value: str
    name: str = ""  # its tooltip, or else its name in the form
    is_ticked: bool | None = None  # None unless it is a check box or a radio button


class Link(NamedTuple):
    """An area that leads to an address outside the document."""

    box: Box
    address: str


@dataclass(slots=True)
class Annotations:
    """What lies over one page."""

    fields: list[Field] = field(default_factory=list)
    typed: list[Field] = field(default_factory=list)  # answers, or else comments
    comments: list[str] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    marks: list[Box] = field(default_factory=list)  # ink and stamps, which may tick a box
    struck: list[Box] = field(default_factory=list)
    attachments: list[pdfium.PdfAttachment] = field(default_factory=list)


def property_of(pdf: pdfium.PdfDocument, name: bytes) -> str:
    return _string(raw.FPDF_GetMetaText, pdf, name)


def page_annotations(page: pdfium.PdfPage, frame: Frame) -> Annotations:
    found = Annotations()
    for annotation in _annotations(page):
        kind, box = raw.FPDFAnnot_GetSubtype(annotation), _box(annotation, frame)
        if kind == raw.FPDF_ANNOT_WIDGET:
            found.fields += filter(None, [_field(annotation, page.pdf.formenv, box)])
        elif kind == raw.FPDF_ANNOT_LINK:
            if address := _address(annotation, page.pdf):
                found.links.append(Link(box, address))
        elif kind == raw.FPDF_ANNOT_FREETEXT and not raw.FPDFAnnot_HasKey(annotation, b"CL"):
            # One with a callout line is a comment.
            if text := _entry(annotation, b"Contents"):
                found.typed.append(Field(box, text))
        elif kind != raw.FPDF_ANNOT_POPUP:  # a popup repeats its parent
            found.comments.append(_entry(annotation, b"Contents"))
        if kind in _DRAWN:
            found.marks.append(box)
        elif kind == raw.FPDF_ANNOT_STRIKEOUT:
            found.struck += list(_marked_lines(annotation, frame)) or [box]
        elif kind == raw.FPDF_ANNOT_FILEATTACHMENT and (
            handle := raw.FPDFAnnot_GetFileAttachment(annotation)
        ):
            found.attachments.append(pdfium.PdfAttachment(handle, page.pdf))
    return found


def _annotations(page: pdfium.PdfPage) -> Iterator[object]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        if annotation := raw.FPDFPage_GetAnnot(page, index):
            try:
                if not raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN:
                    yield annotation
            finally:
                raw.FPDFPage_CloseAnnot(annotation)


def _box(annotation: object, frame: Frame) -> Box:
    rect = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(annotation, rect)
    return _around(frame, (rect.left, rect.right), (rect.bottom, rect.top))


def _marked_lines(annotation: object, frame: Frame) -> Iterator[Box]:
    quad = raw.FS_QUADPOINTSF()
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        raw.FPDFAnnot_GetAttachmentPoints(annotation, index, quad)
        xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        yield _around(frame, xs, ys)


def _around(frame: Frame, xs: tuple[float, ...], ys: tuple[float, ...]) -> Box:
    return frame.box(min(xs), min(ys), max(xs), max(ys))


def _address(link: object, pdf: pdfium.PdfDocument) -> str:
    action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(link))
    if not action or raw.FPDFAction_GetType(action) != raw.PDFACTION_URI:
        return ""
    buffer = ctypes.create_string_buffer(raw.FPDFAction_GetURIPath(pdf, action, None, 0) + 1)
    raw.FPDFAction_GetURIPath(pdf, action, buffer, len(buffer))
    return "%20".join(clean_page_text(buffer.value.decode(errors="ignore")).split())


def _field(widget: object, form: Form | None, box: Box) -> Field | None:
    kind = raw.FPDFAnnot_GetFormFieldType(form, widget) if form else -1
    if kind < 0:
        return _stray_field(widget, box)
    flags = raw.FPDFAnnot_GetFormFieldFlags(form, widget)
    if kind in _WITHOUT_VALUE or flags & raw.FPDF_FORMFLAG_TEXT_PASSWORD:
        return None
    name = _string(raw.FPDFAnnot_GetFormFieldAlternateName, form, widget)
    name = name or _string(raw.FPDFAnnot_GetFormFieldName, form, widget)
    value = _string(raw.FPDFAnnot_GetFormFieldValue, form, widget)
    if kind in _TICKABLE:
        # The buttons of a group share one value, and each has its own state.
        state = _entry(widget, b"AS")
        is_ticked = state != "Off" if state else bool(raw.FPDFAnnot_IsChecked(form, widget))
        return Field(box, clean_page_text(value), clean_page_text(name), is_ticked)
    # A list stores a code, and shows the label that goes with it.
    chosen = [
        _string(raw.FPDFAnnot_GetOptionLabel, form, widget, index)
        for index in range(raw.FPDFAnnot_GetOptionCount(form, widget))
        if raw.FPDFAnnot_IsOptionSelected(form, widget, index)
    ]
    return Field(box, clean_page_text(", ".join(chosen) or value), clean_page_text(name))


def _stray_field(widget: object, box: Box) -> Field | None:
    """A field that no form lists, as after pages were copied into another file."""
    flags = ctypes.c_float()
    raw.FPDFAnnot_GetNumberValue(widget, b"Ff", flags)
    if int(flags.value) & (raw.FPDF_FORMFLAG_TEXT_PASSWORD | _PUSH_BUTTON_FLAG):
        return None
    name, value = _entry(widget, b"TU") or _entry(widget, b"T"), _entry(widget, b"V")
    state = _entry(widget, b"AS")
    if state or _entry(widget, b"FT") == "Btn":
        return Field(box, value, name, (state or value) not in ("", "Off"))
    return Field(box, value, name)


def _entry(annotation: object, key: bytes) -> str:
    return clean_page_text(_string(raw.FPDFAnnot_GetStringValue, annotation, key))


def _string(getter: Callable[..., int], *arguments: object) -> str:
    """Call one of PDFium's functions that fill a buffer with UTF-16."""
    size = getter(*arguments, None, 0)
    if size <= 2:
        return ""
    buffer = (ctypes.c_ushort * (size // 2))()
    getter(*arguments, buffer, size)
    return bytes(buffer)[:-2].decode("utf-16-le", "ignore")
