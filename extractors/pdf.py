"""What does a PDF say on each page, and which pages could not be read?

PDFium is not thread-safe: call `read` from one thread at a time.
"""

import ctypes
import io
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from pypdfium2 import PdfFormEnv as Form  # its own name before a bar trips Hermes's scanner

from .model import Document, Limits, Section, Unreadable

# What a page can lack; the page numbers follow.
_SCAN = "the scan or picture on"
_JUNK = "garbled text on"
_DAMAGE = "damaged"
_ATTACHMENT = "the file attached to"

# A scanner's stamp or a page number is shorter than this, and does not make a scan a typed page.
_STAMP_CHARACTERS = 100
# Frames and rules have fewer segments than a few words drawn as outlines.
_OUTLINE_SEGMENTS = 150
# An overprint lies closer to its original than this; the two l's of a small "ll" do not.
_SAME_PLACE_POINTS = 0.8

_LINE_END_HYPHEN = "\ufffe"
_NOT_A_CHARACTER = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\uffff]")
_LIGATURE = re.compile("[\u2f00-\u2fdf\ufb00-\ufdff\ufe70-\ufefc]+")  # and other glyph variants
_RIGHT_TO_LEFT = re.compile("[\u05d0-\u05ea\u0621-\u064a]")
_ALEFS = "\u0622\u0623\u0625\u0627"
_LAM = "\u0644"
_PLACEHOLDER_TITLE = re.compile(r"\W*(untitled|anonymous|unspecified|document)[\W\d]*", re.I)


@dataclass(slots=True)
class _Page:
    text: str = ""
    lacks: tuple[str, ...] = ()


def read(data: bytes, limits: Limits) -> Document:
    document = Document()
    try:
        pdf = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable("encrypted") from error
        pages = list(_pdfminer_pages(data).values())
    else:
        with closing(pdf):
            pages = _pdfium_pages(pdf, data)
            document.title = _title(pdf)
            document.gaps = list(_unread_parts(pdf))
    document.gaps[:0] = _page_gaps(pages)
    texts = _rejoin_hyphens([page.text for page in pages])
    document.sections = [Section(text, f"page {n}") for n, text in enumerate(texts, 1) if text]
    if not document.sections:
        lacks = {lack for page in pages for lack in page.lacks}
        if lacks & {_SCAN, _JUNK}:
            raise Unreadable("scan")
        if _DAMAGE in lacks or not pages:
            raise Unreadable("damaged", "no page could be read")
    return document


def _title(pdf: pdfium.PdfDocument) -> str:
    title = " ".join(_string(raw.FPDF_GetMetaText, pdf, b"Title").split())
    return "" if _PLACEHOLDER_TITLE.fullmatch(title) else title


def _unread_parts(pdf: pdfium.PdfDocument) -> Iterator[str]:
    for index in range(pdf.count_attachments()):
        name = _string(raw.FPDFAttachment_GetName, raw.FPDFDoc_GetAttachment(pdf, index))
        yield f"attachment {name}".strip()
    if pdf.get_formtype() == raw.FORMTYPE_XFA_FULL:
        yield "the contents of an XFA form"


def _page_gaps(pages: list[_Page]) -> Iterator[str]:
    for lack in (_SCAN, _JUNK, _DAMAGE, _ATTACHMENT):
        numbers = [number for number, page in enumerate(pages, 1) if lack in page.lacks]
        if numbers:
            yield f"{lack} {'pages' if len(numbers) > 1 else 'page'} {_ranges(numbers)}"


def _ranges(numbers: list[int]) -> str:
    """[1, 2, 3, 7] as "1-3, 7"."""
    grouped = groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    runs = [[number for _, number in run] for _, run in grouped]
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _pdfium_pages(pdf: pdfium.PdfDocument, data: bytes) -> list[_Page]:
    if pdf.get_formtype() != raw.FORMTYPE_XFA_FULL:
        pdf.init_forms()
    pages: dict[int, _Page] = {}
    for index in range(len(pdf)):
        try:
            with closing(pdf[index]) as page:
                pages[index] = _pdfium_page(page, pdf.formenv)
        except pdfium.PdfiumError:
            continue
    if failed := set(range(len(pdf))) - pages.keys():
        pages |= _pdfminer_pages(data, failed)
    return [pages.get(index, _Page(lacks=(_DAMAGE,))) for index in range(len(pdf))]


def _pdfium_page(page: pdfium.PdfPage, form: Form | None) -> _Page:
    with closing(page.get_textpage()) as layer:
        text = layer.get_text_range()
        right_to_left = _RIGHT_TO_LEFT.search(text)
        if right_to_left or _is_overprinted(text, layer):
            text = _text_by_position(layer)
        elif _LINE_END_HYPHEN in text:
            text = _mark_lost_glyphs(text, layer)
    if right_to_left:
        # Where the direction changes, PDFium misplaces the space; a vowel mark comes too early.
        text = re.sub(f"(?<=[A-Za-z])(?={_RIGHT_TO_LEFT.pattern})", " ", text)
        text = re.sub(r" ([\u064b-\u0652]+)(\w)", r"\2\1", text)
    result = _typed_page(text)
    if len(result.text) < _STAMP_CHARACTERS and _is_picture(page, stamped=bool(result.text)):
        result.lacks += (_SCAN,)
    notes = []
    for annotation in _annotations(page):
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        if kind == raw.FPDF_ANNOT_WIDGET:
            notes.append(_field(annotation, form))
        elif kind not in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP):  # a popup repeats its parent
            notes.append(_string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents"))
        if kind == raw.FPDF_ANNOT_FILEATTACHMENT:
            result.lacks += (_ATTACHMENT,)
    result.text = "\n".join(filter(None, [result.text, *map(_tidy, dict.fromkeys(notes))]))
    return result


def _pdfminer_pages(data: bytes, only: set[int] | None = None) -> dict[int, _Page]:
    """Pages by index, from the second reader: slower, but it takes files that PDFium refuses."""
    from pdfminer.converter import PDFPageAggregator
    from pdfminer.layout import LAParams, LTContainer, LTItem, LTTextBox
    from pdfminer.pdfdocument import PDFEncryptionError
    from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
    from pdfminer.pdfpage import PDFPage

    def text_of(item: LTItem) -> str:
        if isinstance(item, LTTextBox):
            return re.sub(r"\(cid:\d+\)", "\ufffd", item.get_text())
        return "".join(map(text_of, item)) if isinstance(item, LTContainer) else ""

    resources = PDFResourceManager()
    # Working out the flow of boxes takes quadratic time, half a minute on one large table.
    device = PDFPageAggregator(resources, laparams=LAParams(boxes_flow=None, all_texts=True))
    pages: dict[int, _Page] = {}
    # On a broken file pdfminer raises errors of every kind; each costs only what follows it.
    index = -1
    try:
        for index, page in enumerate(PDFPage.get_pages(io.BytesIO(data))):
            if only is not None and index not in only:
                continue
            try:
                PDFPageInterpreter(resources, device).process_page(page)
                text = text_of(device.get_result())
            except Exception:  # noqa: BLE001
                text = ""
            text = re.sub(r"(?<=\w)-\n(?=\w)", _LINE_END_HYPHEN, text)
            pages[index] = _typed_page(text) if text.strip() else _Page(lacks=(_DAMAGE,))
    except PDFEncryptionError as error:
        raise Unreadable("encrypted") from error
    except Exception:  # noqa: BLE001
        if only is None:
            pages[index + 1] = _Page(lacks=(_DAMAGE,))
    return pages


def _typed_page(text: str) -> _Page:
    """A font with no map to Unicode gives codes that are not characters. A few are bullets."""
    junk = len(_NOT_A_CHARACTER.findall(text)) + text.count("\ufffd")
    if junk < 10 or junk < 0.1 * len(text):
        return _Page(_tidy(text))
    # The rest may be in a sound font, and is kept if it has words.
    return _Page(_tidy(text) if re.search(r"[^\W\d_]{4} [^\W\d_]{2}", text) else "", (_JUNK,))


def _tidy(text: str) -> str:
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    text = re.sub(r"\xad\s*", "", _NOT_A_CHARACTER.sub(" ", text))
    return "\n".join(filter(None, map(str.strip, text.splitlines())))


def _rejoin_hyphens(texts: list[str]) -> list[str]:
    """Mend words split at a line's end. "INV-4471" and "sub-let" keep the hyphen they came with."""
    if not any(_LINE_END_HYPHEN in text for text in texts):
        return texts
    words = (word for text in texts for word in text.lower().split() if "-" in word)
    compounds = {pair for word in words for pair in re.findall(r"\b(\w+)-(?=(\w+))", word)}

    def rejoin(text: str) -> str:
        first, *rest = text.split(_LINE_END_HYPHEN)
        parts = [first]
        for part in rest:
            before = re.split(r"\W", parts[-1][-30:])[-1]
            after = re.split(r"\W", part[:30])[0]
            own_hyphen = (
                not (before[-1:] + after[:1]).isalpha()
                or (before[-1:].islower() and after[:1].isupper())
                or (before.lower(), after.lower()) in compounds
            )
            parts += ["-" if own_hyphen else "", part]
        return "".join(parts)

    return [rejoin(text) for text in texts]


def _mark_lost_glyphs(text: str, layer: pdfium.PdfTextPage) -> str:
    """PDFium writes a glyph that has no character as it writes a line-end hyphen."""

    def mark(found: re.Match[str]) -> str:
        index = raw.FPDFText_GetCharIndexFromTextIndex(layer, found.start())
        return found[0] if raw.FPDFText_GetUnicode(layer, index) else "\ufffd"

    return re.sub(_LINE_END_HYPHEN, mark, text)


def _is_overprinted(text: str, layer: pdfium.PdfTextPage) -> bool:
    """Whether some words come twice running in one place, which is one way to make bold type.

    Asking for every character's position would take ten times as long as reading the page.
    """
    words = text.split()
    offsets: list[int] = []
    last_seen: dict[str, int] = {}

    def place(word: int) -> tuple[float, float]:
        x, y = ctypes.c_double(), ctypes.c_double()
        index = raw.FPDFText_GetCharIndexFromTextIndex(layer, offsets[word])
        raw.FPDFText_GetCharOrigin(layer, index, x, y)
        return x.value, y.value

    for index, word in enumerate(words):
        start = last_seen.get(word, -100)
        last_seen[word] = index
        if index - start < 30 and words[start:index] == words[index : 2 * index - start]:
            offsets = offsets or [found.start() for found in re.finditer(r"\S+", text)]
            if math.dist(place(start), place(index)) < _SAME_PLACE_POINTS:
                return True
    return False


def _text_by_position(layer: pdfium.PdfTextPage) -> str:
    """The text without overprinted characters, and with Arabic lam-alef the right way round."""
    handle, x, y = layer.raw, ctypes.c_double(), ctypes.c_double()
    printed: dict[tuple[str, int], list[tuple[float, float]]] = defaultdict(list)
    kept: list[str] = []
    previous = None
    dropping = False
    for index in range(layer.count_chars()):
        code = raw.FPDFText_GetUnicode(handle, index)
        character = chr(code) if 0 < code <= 0x10FFFF else "\ufffd"
        if code == 2 and raw.FPDFText_IsHyphen(handle, index):
            character = _LINE_END_HYPHEN
        if character.isspace():
            if not (dropping and character == " " and kept[-1] == " "):
                kept.append(character)
            continue
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        here = x.value, y.value
        # The letters of a ligature share one position, and are kept or dropped together.
        same_glyph, previous = here == previous, here
        if not same_glyph:
            # Filed under both columns it could be looked for in, so that one look is enough.
            column = int(x.value // 2)
            earlier = printed[character, int((x.value - 1) // 2)]
            dropping = any(math.dist(here, other) < _SAME_PLACE_POINTS for other in earlier)
            printed[character, column - 1].append(here)
            printed[character, column].append(here)
        if dropping:
            continue
        swapped = same_glyph and character == _LAM and kept[-1] in _ALEFS
        kept.insert(len(kept) - swapped, character)
    # Characters beyond the basic plane may arrive as two surrogates.
    return "".join(kept).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")


def _is_picture(page: pdfium.PdfPage, stamped: bool) -> bool:
    """Whether a page with next to no text shows a picture, or text drawn as outlines."""
    covered = 0.0
    segments = 0
    for item in page.get_objects():
        if item.type == raw.FPDF_PAGEOBJ_PATH:
            segments += raw.FPDFPath_CountSegments(item)
        elif item.type == raw.FPDF_PAGEOBJ_IMAGE:
            left, bottom, right, top = item.get_bounds()
            covered += (right - left) * (top - bottom)
    if not stamped:
        return covered > 0 or segments > _OUTLINE_SEGMENTS
    # A logo beside a title is no scan.
    width, height = page.get_size()
    return bool(covered > 0.25 * width * height or segments > 20 * _OUTLINE_SEGMENTS)


def _annotations(page: pdfium.PdfPage) -> Iterator[object]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        if annotation := raw.FPDFPage_GetAnnot(page, index):
            try:
                if not raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN:
                    yield annotation
            finally:
                raw.FPDFPage_CloseAnnot(annotation)


def _field(widget: object, form: Form | None) -> str:
    """A filled form field as "name: value"."""
    if form is None or raw.FPDFAnnot_GetFormFieldType(form, widget) < 0:
        name = _string(raw.FPDFAnnot_GetStringValue, widget, b"T")
        value = _string(raw.FPDFAnnot_GetStringValue, widget, b"V")
    elif raw.FPDFAnnot_GetFormFieldFlags(form, widget) & raw.FPDF_FORMFLAG_TEXT_PASSWORD:
        return ""
    else:
        name = _string(raw.FPDFAnnot_GetFormFieldAlternateName, form, widget)
        name = name or _string(raw.FPDFAnnot_GetFormFieldName, form, widget)
        # A list stores a code, and shows the label that goes with it.
        chosen = [
            _string(raw.FPDFAnnot_GetOptionLabel, form, widget, index)
            for index in range(raw.FPDFAnnot_GetOptionCount(form, widget))
            if raw.FPDFAnnot_IsOptionSelected(form, widget, index)
        ]
        value = ", ".join(chosen) or _string(raw.FPDFAnnot_GetFormFieldValue, form, widget)
    if value.strip() in ("", "Off"):
        return ""
    return f"{name}: {value}" if name else value


def _string(getter: Callable[..., int], *arguments: object) -> str:
    """Call one of PDFium's functions that fill a buffer with UTF-16."""
    size = getter(*arguments, None, 0)
    if size <= 2:
        return ""
    buffer = (ctypes.c_ushort * (size // 2))()
    getter(*arguments, buffer, size)
    return bytes(buffer)[:-2].decode("utf-16-le", "ignore")
